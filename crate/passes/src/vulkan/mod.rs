//! Passes that turn OpenGL's resources and built-ins into those that Vulkan has.

mod assign_bindings;
mod assign_locations;
mod flatten_opaque_arrays;
mod gather_uniforms;
mod lift_struct_samplers;
mod monomorphize_functions;
mod replace_atomic_counters;
mod replace_frag_color;
mod replace_gl_samplers;
mod replace_legacy_builtins;

pub(crate) use assign_bindings::assign_bindings;
pub(crate) use assign_locations::assign_locations;
pub(crate) use flatten_opaque_arrays::flatten_opaque_arrays;
pub(crate) use gather_uniforms::gather_uniforms;
pub(crate) use lift_struct_samplers::lift_struct_samplers;
pub(crate) use monomorphize_functions::monomorphize_functions;
pub(crate) use replace_atomic_counters::replace_atomic_counters;
pub(crate) use replace_frag_color::replace_frag_color;
pub(crate) use replace_gl_samplers::replace_gl_samplers;
pub(crate) use replace_legacy_builtins::replace_legacy_builtins;
