//! The passes.

mod convert_ifs;
mod faulty;
mod forward_stores;
mod freeze_constants;
mod hoist_invariants;
mod inline_functions;
mod merge_returns;
mod number_values;
mod promote_variables;
mod propagate_constants;
pub(crate) mod reduce_strength;
mod remove_dead_code;
mod remove_dead_components;
pub(crate) mod simplify_algebra;
mod simplify_composites;
mod simplify_control_flow;
mod split_aggregates;
mod unroll_loops;

pub use convert_ifs::convert_ifs;
pub use faulty::*;
pub use forward_stores::forward_stores;
pub use freeze_constants::freeze_constants;
pub use hoist_invariants::hoist_invariants;
pub use inline_functions::inline_functions;
pub use merge_returns::merge_returns;
pub use number_values::number_values;
pub use promote_variables::promote_variables;
pub use propagate_constants::propagate_constants;
pub use reduce_strength::reduce_strength;
pub use remove_dead_code::remove_dead_code;
pub use remove_dead_components::remove_dead_components;
pub use simplify_algebra::simplify_algebra;
pub use simplify_composites::simplify_composites;
pub use simplify_control_flow::simplify_control_flow;
pub use split_aggregates::split_aggregates;
pub use unroll_loops::unroll_loops;
