//! Passes that move a shader between the coordinate systems of different APIs.

mod flip_y;
mod remap_depth;

pub(crate) use flip_y::flip_y;
pub(crate) use remap_depth::remap_depth;
