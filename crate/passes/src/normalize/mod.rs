//! Passes that bring statements and expressions into simpler forms.

mod defer_global_initializers;

pub(crate) use defer_global_initializers::defer_global_initializers;
