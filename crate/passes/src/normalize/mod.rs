//! Passes that bring statements and expressions into simpler forms.

mod defer_global_initializers;
mod remove_array_length;
mod separate_declarations;
mod simplify_loop_conditions;
mod split_sequences;

pub(crate) use defer_global_initializers::defer_global_initializers;
pub(crate) use remove_array_length::remove_array_length;
pub(crate) use separate_declarations::separate_declarations;
pub(crate) use simplify_loop_conditions::simplify_loop_conditions;
pub(crate) use split_sequences::split_sequences;
