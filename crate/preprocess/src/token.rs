//! Tokens, as the parser receives them.

use shaderlens_base::{Span, Symbol, named_enum};

/// A token after macro expansion.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Token {
    /// What it is.
    pub kind: TokenKind,
    /// Where the user sees it. A token from a macro's body has the range of the outermost invocation, and a token
    /// from an argument keeps its own.
    pub span: Span,
}

/// The kinds of token.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    /// An identifier or a keyword; which, depends on the version.
    Name(Symbol),
    /// The spelling of a number, with any letters that are stuck to it. It need not be a valid literal.
    Number(Symbol),
    /// The text between the quotes of a string.
    String(Symbol),
    /// An operator or a separator.
    Punct(Punct),
    /// Text that is no token. The preprocessor has reported it.
    Invalid,
    /// The end of the shader.
    End,
}

named_enum! {
    /// An operator or a separator.
    pub enum Punct {
        LeftParen = "(",
        RightParen = ")",
        LeftBracket = "[",
        RightBracket = "]",
        LeftBrace = "{",
        RightBrace = "}",
        Dot = ".",
        Comma = ",",
        Colon = ":",
        Semicolon = ";",
        Question = "?",
        Plus = "+",
        Minus = "-",
        Star = "*",
        Slash = "/",
        Percent = "%",
        Bang = "!",
        Tilde = "~",
        Less = "<",
        Greater = ">",
        LessEqual = "<=",
        GreaterEqual = ">=",
        EqualEqual = "==",
        BangEqual = "!=",
        Amp = "&",
        Caret = "^",
        Bar = "|",
        AmpAmp = "&&",
        CaretCaret = "^^",
        BarBar = "||",
        ShiftLeft = "<<",
        ShiftRight = ">>",
        PlusPlus = "++",
        MinusMinus = "--",
        Equal = "=",
        PlusEqual = "+=",
        MinusEqual = "-=",
        StarEqual = "*=",
        SlashEqual = "/=",
        PercentEqual = "%=",
        ShiftLeftEqual = "<<=",
        ShiftRightEqual = ">>=",
        AmpEqual = "&=",
        CaretEqual = "^=",
        BarEqual = "|=",
        Hash = "#",
        HashHash = "##",
    }
}
