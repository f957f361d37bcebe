//! The passes that make a module fit for WGSL, MSL and HLSL. Their rows are in `shaderlens-passes`.
//!
//! naga writes those languages. Each pass removes something that one of them lacks, that naga refuses, or that it
//! would silently get wrong. They take a module with one entry point, and run last and in the registry's order.

mod block;
mod code;
mod flow;
mod interface;
mod resource;
mod support;

pub use block::*;
pub use code::*;
pub use flow::*;
pub use interface::*;
pub use resource::*;
