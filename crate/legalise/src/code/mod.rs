//! The passes on constants and single instructions.

mod adapt_lookups;
mod expand_instructions;
mod freeze_expressions;
mod hide_constants;
mod match_signedness;
mod merge_barriers;
mod routine;

pub use adapt_lookups::adapt_lookups;
pub use expand_instructions::expand_instructions;
pub use freeze_expressions::freeze_expressions;
pub use hide_constants::hide_constants;
pub use match_signedness::match_signedness;
pub use merge_barriers::merge_barriers;
