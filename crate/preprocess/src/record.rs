//! What the preprocessor did to the text, for those who explain a compile.

use std::ops::Range;

use shaderlens_base::{Diagnostic, Sources, Span};

use crate::shadertoy::Epilogue;

/// One use of a macro in the user's text. Macros that it uses in turn are not listed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Expansion {
    /// The name, with the arguments if it takes any.
    pub span: Span,
    /// The name in the `#define`.
    pub definition: Span,
}

/// One `#define`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Definition {
    /// The macro's name there.
    pub name: Span,
    /// The whole directive.
    pub line: Span,
    /// The indices of the tokens between it and its `#undef`.
    pub tokens: Range<u32>,
}

/// Where macros were defined and expanded, and what was skipped.
#[derive(Clone, Debug, Default)]
pub struct Record {
    /// The definitions, in order.
    pub definitions: Vec<Definition>,
    /// The expansions. One that is in another's arguments comes after it.
    pub expansions: Vec<Expansion>,
    /// The text that conditionals ruled out, each range from the end of a directive to the `#` of the next.
    pub skipped: Vec<Span>,
    pub(crate) epilogue: Option<Epilogue>,
}

impl Record {
    /// Relates `diagnostic` to what the user wrote: it names the macro that the tokens at fault came from, and moves
    /// out of the epilogue of Shadertoy code.
    pub fn explain(&self, diagnostic: &mut Diagnostic, sources: &Sources) {
        if let Some(epilogue) = self.epilogue.filter(|epilogue| epilogue.span.contains(diagnostic.span)) {
            return epilogue.relocate(diagnostic, sources);
        }
        let Some(expansion) = self.expansions.iter().find(|expansion| expansion.span == diagnostic.span)
        else {
            return;
        };
        if diagnostic.notes.iter().all(|note| note.span != expansion.definition) {
            let name = sources.text(expansion.definition);
            diagnostic.note_at(expansion.definition, format!("in the expansion of the macro `{name}`"));
        }
        // A fix for a token of the body would overwrite the invocation.
        diagnostic.fix.take_if(|fix| fix.span == expansion.span);
    }
}
