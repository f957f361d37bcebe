//! The passes.

mod faulty;
mod freeze_constants;
mod number_values;
mod remove_dead_code;

pub use faulty::*;
pub use freeze_constants::freeze_constants;
pub use number_values::number_values;
pub use remove_dead_code::remove_dead_code;
