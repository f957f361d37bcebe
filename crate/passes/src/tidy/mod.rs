//! Passes that take away what a shader does not need.

mod fold_constants;
mod prune_unused_functions;
mod prune_unused_variables;

pub(crate) use fold_constants::fold_constants;
pub(crate) use prune_unused_functions::prune_unused_functions;
pub(crate) use prune_unused_variables::prune_unused_variables;
