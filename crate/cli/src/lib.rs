#![doc = include_str!("../../../docs/library.md")]

pub use shaderlens_base::{Diagnostic, Dialect, Listing, Severity, Sources, Span, Stage, Version};
pub use shaderlens_driver::{
    Compilation, EntryPoint, File, Format, GlslVersion, Host, Level, Options, PASSES, PRESETS, Pass, Phase,
    Reflection, Request, RequestError, Role, Shader, SourceLanguage, Specialization, Step, StepKind, VERSION,
    VulkanVersion, compile, compile_with,
};
pub use {
    shaderlens_check as check, shaderlens_run as run, shaderlens_share as link, shaderlens_tgsi as tgsi,
};

/// Compiles `request`, and keeps each step with its time in [`Shader::steps`].
pub fn trace(request: &Request) -> Result<Compilation, RequestError> {
    let start = std::time::Instant::now();
    compile_with(request, Host { trace: Some(&|| start.elapsed()), ..Host::default() })
}
