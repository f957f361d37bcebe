//! Passes that are wrong on purpose, each in a way that is easy to believe. They show what the per-pass check is
//! for, and test it. What they leave is still a sound module.

mod compare_as_signed;
mod put_matrices_first;
mod reuse_loads;
mod shift_signed_division;
mod shorten_constants;

pub use compare_as_signed::compare_as_signed;
pub use put_matrices_first::put_matrices_first;
pub use reuse_loads::reuse_loads;
pub use shift_signed_division::shift_signed_division;
pub use shorten_constants::shorten_constants;
