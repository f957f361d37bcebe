//! Every pass, in the order in which they run.

use crate::pass::Run;
use crate::{Pass, Targets, tidy};

/// Every pass, in the order in which they run.
pub static PASSES: &[Pass] = &[Pass {
    name: "prune-unused-functions",
    summary: "Removes the functions that `main` never reaches.",
    reason: "Shaders built from libraries call few of the functions that they hold.",
    needs: &[],
    targets: Targets::all(),
    default_for: Targets::VULKAN,
    required_for: Targets::empty(),
    changes_results: false,
    faulty: false,
    run: Run::Shader(tidy::prune_unused_functions),
}];
