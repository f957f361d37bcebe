//! Splits any text into code, directives and comments, and weighs it.

use std::ops::Range;

use shaderlens_base::{Dialect, Language, Stage, Version};
use shaderlens_preprocess::{Punct, Shape, first_token};

/// A line ends with either of these, or with both.
pub const LINE_ENDS: [char; 2] = ['\r', '\n'];

/// A token as it was written.
#[derive(Clone, Copy)]
pub struct Token<'a> {
    pub shape: Shape,
    pub text: &'a str,
    pub start: usize,
}

impl Token<'_> {
    pub fn end(self) -> usize {
        self.start + self.text.len()
    }

    pub fn range(self) -> Range<usize> {
        self.start..self.end()
    }
}

/// The range from the first of `tokens` to the last, of which there is at least one.
pub fn range_of(tokens: &[Token<'_>]) -> Range<usize> {
    tokens[0].start..tokens[tokens.len() - 1].end()
}

/// A text's tokens.
pub struct Lexed<'a> {
    text: &'a str,
    /// Those outside directives.
    pub code: Vec<Token<'a>>,
    /// Those of each directive, from its `#` on.
    pub directives: Vec<Vec<Token<'a>>>,
    pub comments: Vec<Token<'a>>,
}

impl<'a> Lexed<'a> {
    pub fn new(text: &'a str) -> Self {
        let mut lexed = Self { text, code: Vec::new(), directives: Vec::new(), comments: Vec::new() };
        let (mut start, mut starts_line, mut is_in_directive) = (0, true, false);
        while start < text.len() {
            start += match text.as_bytes()[start..] {
                [b'\\', b'\r', b'\n', ..] => 3,
                [b'\\', b'\n' | b'\r', ..] => 2,
                [b'\n' | b'\r', ..] => {
                    (starts_line, is_in_directive) = (true, false);
                    1
                }
                [0xef, 0xbb, 0xbf, ..] if start == 0 => '\u{feff}'.len_utf8(),
                [first, ..] if first.is_ascii_whitespace() => 1,
                _ => {
                    let (shape, length) = first_token(&text[start..]);
                    let token =
                        Token { shape, text: &text[start..text.ceil_char_boundary(start + length)], start };
                    if let Shape::Comment | Shape::UnclosedComment = shape {
                        lexed.comments.push(token);
                    } else {
                        if std::mem::take(&mut starts_line) && token.text == "#" {
                            lexed.directives.push(Vec::new());
                            is_in_directive = true;
                        }
                        lexed
                            .directives
                            .last_mut()
                            .filter(|_| is_in_directive)
                            .unwrap_or(&mut lexed.code)
                            .push(token);
                    }
                    token.text.len()
                }
            };
        }
        lexed
    }

    pub fn text(&self) -> &'a str {
        self.text
    }

    /// The tokens of the directives, and then those of the code.
    pub fn tokens(&self) -> impl Iterator<Item = Token<'a>> {
        self.directives.iter().flatten().chain(&self.code).copied()
    }
}

/// The word that says what a directive is, such as `define`.
pub fn word_of<'a>(directive: &[Token<'a>]) -> &'a str {
    directive.get(1).map_or("", |word| word.text)
}

/// Whether `name` is a keyword or a type in the newest language.
pub fn is_keyword(name: &str) -> bool {
    let Some(version) = Version::from_number(460) else { return false };
    let language = Language {
        version,
        stage: Stage::Fragment,
        dialect: Dialect::Vulkan,
        extensions: Default::default(),
    };
    shaderlens_front::is_keyword(name, &language)
}

/// How much there is to read. Lines weigh most. A name weighs more than `vec4(1.0)`, since it needs a declaration,
/// and a small type or a plain number less than others.
pub fn weight(text: &str) -> usize {
    let of_token = |token: Token<'_>| match token.shape {
        Shape::Punct(Punct::Semicolon | Punct::LeftBrace | Punct::Hash) => 24,
        Shape::Punct(Punct::Equal) | Shape::Other => 1,
        Shape::Punct(_) => token.text.len(),
        Shape::Number if matches!(token.text, "0" | "1" | "0.0" | "1.0" | "0u" | "1u") => 1,
        Shape::Name if is_keyword(token.text) => match token.text.bytes().last() {
            Some(size @ b'2'..=b'4') => usize::from(size - b'0'),
            _ => 1,
        },
        Shape::Name => 8,
        _ => 2,
    };
    let lexed = Lexed::new(text);
    lexed.tokens().map(of_token).sum::<usize>()
        + lexed.comments.len()
        + usize::from(!text.is_empty() && !text.ends_with(LINE_ENDS))
}
