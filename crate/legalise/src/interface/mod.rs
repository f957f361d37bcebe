//! The passes on what a stage declares.

mod adapt_entry_point;
mod check_wgsl;
mod drop_point_size;
mod flatten_interface;
mod match_stages;
mod remove_unused_declarations;

pub use adapt_entry_point::adapt_entry_point;
pub use check_wgsl::check_wgsl;
pub use drop_point_size::drop_point_size;
pub use flatten_interface::flatten_interface;
pub use match_stages::match_stages;
pub use remove_unused_declarations::remove_unused_declarations;
