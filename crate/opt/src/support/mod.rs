//! Analyses and edits that several passes share.

pub mod calls;
pub mod effect;
pub mod fold;
pub mod inspect;
pub mod memory;
pub mod table;
