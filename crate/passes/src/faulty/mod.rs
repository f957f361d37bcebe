//! Passes that are wrong on purpose, each in a way that is easy to believe. They show what the per-pass check is
//! for, and test it. What they leave is still a sound tree.

mod close_cases;
mod evaluate_both_sides;
mod expand_compound_assignments;
mod invert_comparisons;
mod merge_swizzles;
mod regroup_differences;
mod rotate_loops;
mod share_out_temporaries;

pub(crate) use close_cases::close_cases;
pub(crate) use evaluate_both_sides::evaluate_both_sides;
pub(crate) use expand_compound_assignments::expand_compound_assignments;
pub(crate) use invert_comparisons::invert_comparisons;
pub(crate) use merge_swizzles::merge_swizzles;
pub(crate) use regroup_differences::regroup_differences;
pub(crate) use rotate_loops::rotate_loops;
pub(crate) use share_out_temporaries::share_out_temporaries;
