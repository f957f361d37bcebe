//! Prints a tree: as GLSL, or node by node. Every printer takes trees with errors too, and maps its text back to
//! the source.

mod glsl;
mod number;
mod tree;

pub use glsl::{Options, glsl, storage_keyword};
pub use tree::{constant_text, precision_origin, tree, tree_json, tree_rows};
