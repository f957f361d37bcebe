//! Passes that take away what a shader does not need.

mod fold_constants;
mod prune_empty_cases;
mod prune_inactive_uniforms;
mod prune_no_ops;
mod prune_unused_functions;
mod prune_unused_variables;
mod prune_unused_varyings;

pub(crate) use fold_constants::fold_constants;
pub(crate) use prune_empty_cases::prune_empty_cases;
pub(crate) use prune_inactive_uniforms::prune_inactive_uniforms;
pub(crate) use prune_no_ops::prune_no_ops;
pub(crate) use prune_unused_functions::prune_unused_functions;
pub(crate) use prune_unused_variables::prune_unused_variables;
pub(crate) use prune_unused_varyings::prune_unused_varyings;
