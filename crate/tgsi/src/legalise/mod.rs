//! The passes that leave only what TGSI has. Like the optimiser's, each takes any sound module and leaves a sound one
//! that computes the same. Their rows and their order are in `shaderlens-passes`.

mod copy_interface;
mod expand_builtins;
mod freeze_remaining_constants;
mod inline_everything;
mod lower_switches;
mod packing;
mod select_components;
mod split_matrices;
mod split_wide_values;
mod term;

pub use copy_interface::copy_interface;
pub use expand_builtins::expand_builtins;
pub(crate) use expand_builtins::is_expanded;
pub use freeze_remaining_constants::freeze_remaining_constants;
pub use inline_everything::inline_everything;
pub use lower_switches::lower_switches;
pub use select_components::select_components;
pub(crate) use split_matrices::is_on_matrices;
pub use split_matrices::split_matrices;
pub use split_wide_values::split_wide_values;
