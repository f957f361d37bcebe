//! The passes on textures, samplers and arrays of resources.

mod declare_access;
mod separate_bindings;
mod specialize_functions;
mod split_resource_arrays;
mod split_samplers;

pub use declare_access::declare_access;
pub use separate_bindings::separate_bindings;
pub use specialize_functions::specialize_functions;
pub use split_resource_arrays::split_resource_arrays;
pub use split_samplers::split_samplers;
