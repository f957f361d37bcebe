//! The steps of a traced compile, and what can be seen at each.

use std::time::Duration;

use shaderlens_base::{Listing, Remark};
use shaderlens_passes::{Level, Pass};

use crate::diff::diff;
use crate::{Compilation, Shader};

/// What a [`Step`] does.
#[derive(Clone, Copy, Debug)]
pub enum StepKind {
    /// Preprocesses, parses and checks the source.
    Parse,
    /// Runs a pass.
    Pass(&'static Pass),
    /// Turns the tree into the IR.
    Lower,
}

impl StepKind {
    /// The step's name, which links hold.
    pub fn name(self) -> &'static str {
        match self {
            Self::Parse => "parse",
            Self::Pass(pass) => pass.name,
            Self::Lower => "lower",
        }
    }

    /// The pass, if the step is one.
    pub fn pass(self) -> Option<&'static Pass> {
        match self {
            Self::Pass(pass) => Some(pass),
            Self::Parse | Self::Lower => None,
        }
    }

    /// What the step leaves behind.
    pub fn level(self) -> Level {
        match self {
            Self::Parse => Level::Ast,
            Self::Pass(pass) => pass.level(),
            Self::Lower => Level::Ir,
        }
    }
}

/// One thing that was done to one shader.
#[derive(Clone, Debug)]
pub struct Step {
    /// What it was.
    pub kind: StepKind,
    /// Whether it changed this shader.
    pub changed: bool,
    /// How long it took. A pass runs on all stages at once, and this is its whole time.
    pub time: Duration,
    /// The tree's nodes or the module's instructions afterwards.
    pub size: u32,
    /// The changes that it made.
    pub remarks: Vec<Remark>,
}

impl Compilation {
    /// The tree at a step as the page's rows.
    pub fn tree_rows(&self, _shader: &Shader, _step: usize) -> Option<Listing> {
        None
    }

    /// The shader after a step: GLSL for a tree, SPIR-V for the IR.
    pub fn step_text(&self, _shader: &Shader, _step: usize) -> Option<Listing> {
        None
    }

    /// How a step changed that text. There is no diff for a step that makes the first of its level.
    pub fn step_diff(&self, shader: &Shader, step: usize) -> Option<Listing> {
        Some(diff(&self.step_text(shader, step.checked_sub(1)?)?, &self.step_text(shader, step)?))
    }
}
