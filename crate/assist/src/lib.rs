//! What an editor asks about a place in GLSL: what is here, where was it declared, and what could be typed here.
//!
//! The answers come from the compiler's own preprocessor and front end, which give a tree for any text. A `file` is
//! a position in the request's files, and an `offset` is a byte in that file's text.

mod analysis;
mod complete;
mod describe;
mod directive;
mod hover;
mod scope;
mod target;

pub use analysis::Analysis;
pub use complete::{Completions, Suggestion, SuggestionKind, complete};
pub use hover::Hover;
