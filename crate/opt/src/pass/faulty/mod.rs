//! Passes that are wrong on purpose, each in a way that is easy to believe. They show what the per-pass check is
//! for, and test it. What they leave is still a sound module.

mod reuse_loads;
mod shift_signed_division;
mod shorten_constants;

pub use reuse_loads::reuse_loads;
pub use shift_signed_division::shift_signed_division;
pub use shorten_constants::shorten_constants;
