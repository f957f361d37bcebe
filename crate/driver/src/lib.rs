//! The one driver. It takes a [`Request`] and returns a [`Compilation`], and it alone orders, times, verifies and
//! snapshots the steps between them.
//!
//! It does no I/O and has no clock: a [`Host`] lends it those. A plain compile pays for no tracing, and a traced
//! one keeps trees and modules, which are printed only when someone looks.

mod compilation;
mod compile;
mod diff;
mod entry;
mod files;
mod foreign;
mod glsl;
mod language;
mod lift;
mod mend;
mod optimize;
mod output;
mod replay;
mod request;
mod spirv;
mod task;
mod tgsi;
mod trace;
mod translator;
mod wgsl;

pub use compilation::{Compilation, Phase, Shader};
pub use compile::{compile, compile_plain, compile_with};
pub use files::{included_path, stage_of_name};
pub use language::SourceLanguage;
pub use replay::{Mutating, Replayed};
pub use request::{Clock, File, Host, Options, Reader, Request, RequestError, Role};
pub use shaderlens_foreign::Override;
pub use shaderlens_interface::Reflection;
pub use shaderlens_lower::Target as VulkanVersion;
pub use shaderlens_opt::Specialization;
pub use shaderlens_passes::{
    FREEZE, Format, GlslVersion, Level, PASSES, PRESETS, PRUNE_VARYINGS, Pass, Preset, RESHAPING_PASSES,
    Target,
};
pub use shaderlens_read::EntryPoint;
pub use shaderlens_tgsi::{Chart, ChartLine, LiveRange, PHASES as MACHINE_PHASES};
pub use trace::{Step, StepKind};
pub use translator::set_translator;

/// The compiler's release.
pub const VERSION: &str = env!("CARGO_PKG_VERSION");
