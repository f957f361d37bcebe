//! Parses and checks a preprocessed shader, in one walk over its tokens.
//!
//! The parser (`parse`) knows the grammar and recovers from syntax errors. For each construct that it has read it
//! calls the checker (`check`), which applies the language's rules and builds the typed node. Nodes are thus
//! checked from the leaves up as they are read, and the checker never has to walk the tree.

mod check;
mod parse;
mod word;

use shaderlens_ast::Ast;
use shaderlens_base::{Diagnostics, Language, Sources, Stage};
use shaderlens_preprocess::{IncludeRequest, Options, preprocess};

pub use parse::parse;
pub use word::{Words, words};

/// Adds `text` to `sources`, then preprocesses and parses it with default options and no included files.
pub fn parse_text(sources: &mut Sources, text: &str, stage: Stage, diagnostics: &mut Diagnostics) -> Ast {
    let file = sources.add(format!("shader.{stage}"), text);
    let options = Options { stage: Some(stage), ..Options::default() };
    let mut includer = |_: IncludeRequest<'_>| Err("there are no other files".to_owned());
    parse(preprocess(sources, file, &options, &mut includer, diagnostics), diagnostics)
}

/// Whether `name` is a keyword or a reserved word in `language`, so that nothing can be named by it.
pub fn is_keyword(name: &str, language: &Language) -> bool {
    word::classify(name, language) != word::Word::Name
}
