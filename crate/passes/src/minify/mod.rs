//! Passes that make GLSL shorter.

mod shorten_names;
mod shorten_statements;

pub(crate) use shorten_names::shorten_names;
pub(crate) use shorten_statements::shorten_statements;
