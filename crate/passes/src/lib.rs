//! The passes, and the registry from which the command line, the page and `docs/passes.md` are made.
//!
//! [`plan`] turns a target and the user's choices into steps, and the driver runs them. A pass is one file with
//! one public function, which returns whether it changed anything, and one row in [`PASSES`].

mod code;
mod context;
mod coordinates;
mod faulty;
mod legalising;
mod machine;
mod minify;
mod normalize;
mod optimizer;
mod pass;
mod plan;
mod preset;
mod registry;
mod safety;
mod support;
mod target;
mod tidy;
mod translate;
mod verify;
mod vulkan;
mod workaround;

pub use code::{ALL_CODE, Code, PLAIN_CODE};
pub use context::Context;
pub use legalising::RESHAPING_PASSES;
pub use machine::PRUNE_VARYINGS;
pub use optimizer::{FREEZE, REMOVE_DEBUG_INFO};
pub use pass::{Level, Pass};
pub use plan::{Plan, PlanError, Selection, Step, plan};
pub use preset::{PRESETS, Preset};
pub use registry::PASSES;
pub use target::{Format, GlslVersion, Target, Targets};
pub use verify::{Violation, verify};
pub use workaround::with_printed_precision;
