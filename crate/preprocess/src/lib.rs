//! Turns source text into the tokens that the parser reads.
//!
//! One pass over the text lexes it, obeys directives and expands macros. What the caller left open (stage,
//! dialect, whether this is Shadertoy code) is then told from the tokens, and the pass runs again only when the
//! answer changes what a macro means.

mod channel;
mod conditional;
mod define;
mod detect;
mod directive;
mod expand;
mod expression;
mod extension;
mod include;
mod lexer;
mod line;
mod listing;
mod predefined;
mod preprocessor;
mod record;
mod scan;
mod shadertoy;
mod stray;
mod token;
mod version;

use shaderlens_base::{
    Comment, Diagnostics, Dialect, Extension, FileId, Interner, Sources, Span, Stage, Symbol, Version,
    named_enum,
};

pub use directive::Keyword as DirectiveName;
use preprocessor::{Preprocessor, Setup};
pub use record::{Definition, Expansion, Record};
pub use scan::{Shape, first_token};
pub use stray::explain_pasted;
pub use token::{Punct, Token, TokenKind};

/// What the caller decides about a shader.
#[derive(Clone, Copy, Debug, Default)]
pub struct Options<'a> {
    /// The stage, or `None` to tell it from what the source uses.
    pub stage: Option<Stage>,
    /// The dialect, or `None` to tell it from what the source uses.
    pub dialect: Option<Dialect>,
    /// The version of a source without `#version`, or `None` for ES 1.00.
    pub default_version: Option<Version>,
    /// Macros to define first, each as `NAME`, `NAME=BODY` or `NAME(a,b)=BODY`.
    pub defines: &'a [String],
}

/// What an `#include` asks for.
#[derive(Clone, Copy, Debug)]
pub struct IncludeRequest<'a> {
    /// The text between the quotes or angle brackets.
    pub path: &'a str,
    /// Whether it was in angle brackets.
    pub angled: bool,
    /// The name of the file that holds the directive.
    pub from: &'a str,
}

/// Finds an included file and returns its name and text, or says why it cannot. One file must always get one name.
pub type Includer<'a> = dyn FnMut(IncludeRequest<'_>) -> Result<(String, std::sync::Arc<str>), String> + 'a;

/// A shader after preprocessing.
#[derive(Clone, Debug)]
pub struct Preprocessed {
    /// The version.
    pub version: Version,
    /// The `#version` directive, if there is one.
    pub version_span: Option<Span>,
    /// The stage.
    pub stage: Stage,
    /// The dialect.
    pub dialect: Dialect,
    /// The range of the main file.
    pub span: Span,
    /// The text of names and numbers.
    pub names: Interner,
    /// The tokens. The last, and only the last, is [`TokenKind::End`].
    pub tokens: Vec<Token>,
    /// The directives that the parser acts on, in order.
    pub directives: Vec<Directive>,
    /// The comments, in order.
    pub comments: Vec<Comment>,
    /// Where macros were expanded and what was skipped. Take it before the parser consumes the rest.
    pub record: Record,
    /// For Shadertoy code, the files that were put before and after it.
    pub shadertoy: Option<[FileId; 2]>,
}

/// An `#extension` or `#pragma`.
#[derive(Clone, Copy, Debug)]
pub struct Directive {
    /// What it says.
    pub kind: DirectiveKind,
    /// Its line.
    pub span: Span,
    /// The index of the first token after it.
    pub before_token: u32,
}

/// The kinds of [`Directive`].
#[derive(Clone, Copy, Debug)]
pub enum DirectiveKind {
    /// `#extension`, for `all` or for a name that exists in this version. Others are reported and dropped.
    Extension {
        /// The extension, or `None` for `all`.
        extension: Option<Extension>,
        /// The name as written.
        name: Symbol,
        /// What to do with it.
        behavior: Behavior,
    },
    /// `#pragma`, with the rest of its line: the tokens, with one space wherever the source has white space.
    Pragma(Symbol),
}

named_enum! {
    /// What `#extension` asks for.
    pub enum Behavior {
        Require = "require",
        Enable = "enable",
        Warn = "warn",
        Disable = "disable",
    }
}

/// Preprocesses `file`, adding the files that it includes to `sources`. There is a result even after errors.
/// After one that would only set off others, such as a missing file or extension, the result has no tokens.
pub fn preprocess(
    sources: &mut Sources,
    file: FileId,
    options: &Options<'_>,
    includer: &mut Includer<'_>,
    diagnostics: &mut Diagnostics,
) -> Preprocessed {
    let mut setup = Setup::new(sources, file, options);
    loop {
        let mut pass = Preprocessor::new(sources, includer, setup);
        pass.run();
        if let Some(revised) = pass.revised_setup() {
            setup = revised;
        } else {
            return pass.finish(diagnostics);
        }
    }
}
