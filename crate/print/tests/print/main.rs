//! Text in, text out.

mod corpus;
mod edited;
mod glsl;
mod tree;

use shaderlens_ast::Ast;
use shaderlens_base::{Diagnostics, Sources, Stage};
use shaderlens_print::Options;

/// A tree with its source.
struct Parsed {
    ast: Ast,
    sources: Sources,
    first_error: Option<String>,
}

impl Parsed {
    fn new(text: &str, stage: Stage) -> Self {
        let (mut sources, mut diagnostics) = (Sources::default(), Diagnostics::default());
        let ast = shaderlens_front::parse_text(&mut sources, text, stage, &mut diagnostics);
        let mut errors = diagnostics.as_slice().iter().filter(|found| found.severity.name() == "error");
        let first_error =
            errors.next().map(|error| format!("{}\nat `{}`", error.message, sources.text(error.span)));
        Self { ast, sources, first_error }
    }

    /// A fragment shader that must have no errors.
    fn valid(text: &str) -> Self {
        let parsed = Self::new(text, Stage::Fragment);
        assert_eq!(parsed.first_error, None, "in\n{text}");
        parsed
    }

    fn glsl(&self) -> String {
        shaderlens_print::glsl(&self.ast, &self.sources, &Options::default()).text
    }

    fn compact(&self) -> String {
        shaderlens_print::glsl(&self.ast, &self.sources, &Options { compact: true }).text
    }

    /// The GLSL, which must be valid and print as itself.
    fn stable_glsl(&self) -> String {
        let text = self.glsl();
        assert_eq!(Self::valid(&text).glsl(), text, "a second print differs");
        text
    }
}
