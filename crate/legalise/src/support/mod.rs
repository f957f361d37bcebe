//! Questions and edits that several passes share.

pub mod builder;
pub mod global;
pub mod reference;
pub mod sink;
pub mod sweep;
