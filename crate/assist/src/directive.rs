//! What can be typed on a directive's line.

use shaderlens_base::{Extension, Language};
use shaderlens_preprocess::{Behavior, DirectiveName};

use crate::Completions;

/// The kind of word that comes next.
#[derive(Clone, Copy)]
pub enum Expected {
    Directive,
    Extension,
    Behavior,
    Macro,
    /// The body of a macro.
    Code,
    Nothing,
}

/// What follows `line`, the text between the `#` and the word at the caret.
pub fn expected_after(line: &str) -> Expected {
    let mut words = line.split([' ', '\t', '(']).filter(|word| !word.is_empty());
    let Some(name) = words.next() else { return Expected::Directive };
    let has_operand = words.next().is_some();
    match DirectiveName::from_name(name) {
        Some(DirectiveName::Extension) if line.trim_end().ends_with(':') => Expected::Behavior,
        Some(DirectiveName::Extension) if !has_operand => Expected::Extension,
        Some(DirectiveName::Define) if has_operand => Expected::Code,
        Some(DirectiveName::If | DirectiveName::Elif) => Expected::Macro,
        Some(DirectiveName::Ifdef | DirectiveName::Ifndef | DirectiveName::Undef) => Expected::Macro,
        _ => Expected::Nothing,
    }
}

impl Expected {
    /// Adds the words, if they are the language's own.
    pub fn suggest(self, language: &Language, out: &mut Completions) {
        match self {
            Self::Directive => out.add_keywords(DirectiveName::ALL.iter().map(|name| name.name())),
            Self::Behavior => out.add_keywords(Behavior::ALL.iter().map(|behavior| behavior.name())),
            Self::Extension => {
                let names = Extension::ALL.iter().flat_map(|extension| extension.names());
                out.add_keywords(
                    names.filter(|row| row.versions.contains(language.version)).map(|row| row.name),
                )
            }
            Self::Macro | Self::Code | Self::Nothing => {}
        }
    }
}
