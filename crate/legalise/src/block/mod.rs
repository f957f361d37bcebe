//! The passes on uniform and storage blocks.

mod access;
mod bind_push_constants;
mod repack_blocks;
mod shape;

pub use bind_push_constants::bind_push_constants;
pub use repack_blocks::repack_blocks;
