//! What a shader shows to the API: where block members lie in memory, which locations inputs and outputs take,
//! and the reflection that lists it all.
//!
//! Arithmetic saturates, and each struct is measured once, so any tree is safe to ask about. Arrays sized by a
//! specialisation constant count at their default size.

mod feedback;
mod location;
mod memory;
mod reflect;
mod reflection;

pub use feedback::Capture;
pub use location::{
    Slots, component_count, location_count, slots, uniform_location_count, variable_locations,
};
pub use memory::{Extent, Layouts, Placement, Rules, matrix_stride};
pub use reflect::reflect;
pub use reflection::*;
