//! Analyses and edits that several passes share.

pub mod branches;
pub mod calls;
pub mod copy;
pub mod effect;
pub mod fold;
pub mod index;
pub mod inspect;
pub mod locals;
pub mod memory;
pub mod query;
pub mod rule;
pub mod table;
