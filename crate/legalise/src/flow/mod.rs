//! The passes on control flow.

mod complete_exits;
mod leave_ssa;
mod relay_breaks;
mod remove_fall_through;
mod stop_after_discard;

pub use complete_exits::complete_exits;
pub use leave_ssa::leave_ssa;
pub use relay_breaks::relay_breaks;
pub use remove_fall_through::remove_fall_through;
pub use stop_after_discard::stop_after_discard;
