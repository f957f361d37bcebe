//! Passes that take away what a shader does not need.

mod prune_unused_functions;

pub(crate) use prune_unused_functions::prune_unused_functions;
