//! The steps of a traced compile, and what can be seen at each.

use std::borrow::Cow;
use std::ops::Range;
use std::time::Duration;

use shaderlens_ast::Ast;
use shaderlens_base::{Diagnostics, Listing, Remark};
use shaderlens_ir::Module;
use shaderlens_mutate::Kind;
use shaderlens_passes::{Level, Pass, with_printed_precision};
use shaderlens_print as print;
use shaderlens_tgsi as tgsi;

use crate::compile::Driver;
use crate::diff::diff;
use crate::{Compilation, Phase, Shader};

/// What a [`Step`] does.
#[derive(Clone, Copy, Debug)]
pub enum StepKind {
    /// Preprocesses, parses and checks the source.
    Parse,
    /// Reads and validates SPIR-V, or WGSL by way of it.
    Read,
    /// Runs a pass.
    Pass(&'static Pass),
    /// Applies one record of a recipe, or skips it.
    Mutation(&'static Kind),
    /// Applies all the records that are left, once there are too many to keep a module for each.
    Replay,
    /// Turns the tree into the IR.
    Lower,
    /// Turns the IR into a tree.
    Lift,
    /// Runs a phase of the back end for TGSI. The module stays as the last pass left it.
    Machine(&'static tgsi::Phase),
}

impl StepKind {
    /// The step's name, which links hold.
    pub fn name(self) -> &'static str {
        match self {
            Self::Parse => "parse",
            Self::Pass(pass) => pass.name,
            Self::Mutation(kind) => kind.name,
            Self::Replay => "replay",
            Self::Lower => "lower",
            Self::Read => "read",
            Self::Lift => "lift",
            Self::Machine(phase) => phase.name,
        }
    }

    /// The pass, if the step is one.
    pub fn pass(self) -> Option<&'static Pass> {
        match self {
            Self::Pass(pass) => Some(pass),
            _ => None,
        }
    }

    /// Whether the step edits what the one before it left, and so has a diff. The others start a new text.
    pub fn is_edit(self) -> bool {
        match self {
            Self::Machine(phase) => *phase != tgsi::PHASES[0],
            _ => matches!(self, Self::Pass(_) | Self::Mutation(_) | Self::Replay),
        }
    }

    /// What the step leaves behind.
    pub fn level(self) -> Level {
        match self {
            Self::Parse | Self::Lift => Level::Ast,
            Self::Pass(pass) => pass.level(),
            Self::Mutation(_) | Self::Replay | Self::Read | Self::Lower | Self::Machine(_) => Level::Ir,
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
    /// How long it took. For a pass that sees all stages at once, this is its whole time.
    pub time: Duration,
    /// The tree's nodes or the module's instructions afterwards.
    pub size: u32,
    /// The changes that it made.
    pub remarks: Vec<Remark>,
    /// The shader afterwards, unless it is as it was.
    snapshot: Option<Snapshot>,
    /// For a phase of the back end, the TGSI afterwards.
    machine_code: Option<Box<(Listing, tgsi::Chart)>>,
}

impl Step {
    /// For a phase of the back end, what can be drawn beside its [text](Compilation::step_text).
    pub fn chart(&self) -> Option<&tgsi::Chart> {
        self.machine_code.as_ref().map(|code| &code.1)
    }
}

#[derive(Clone, Debug)]
enum Snapshot {
    Tree(Box<Ast>),
    Module(Box<Module>),
}

impl Driver<'_> {
    /// Adds the step that made the tree of shader `index`, if anyone is tracing.
    pub(crate) fn trace_tree(&mut self, index: usize, kind: StepKind, start: Duration) {
        if self.host.trace.is_some() {
            let time = self.now().saturating_sub(start);
            self.push_tree_step(index, kind, time, true, Vec::new());
        }
    }

    /// Adds one run of a pass to each shader that it ran on.
    pub(crate) fn trace_pass(
        &mut self,
        shaders: Range<usize>,
        kind: StepKind,
        start: Duration,
        changed: bool,
        remarks: Vec<Remark>,
    ) {
        let time = self.now().saturating_sub(start);
        if shaders.len() == 1 {
            return self.push_tree_step(shaders.start, kind, time, changed, remarks);
        }
        // The pass saw all stages at once. A remark is about each, unless it lies in the main file of another.
        for index in shaders {
            let owner = |span| self.trees.iter().position(|tree| tree.span.contains(span));
            let is_own = |remark: &&Remark| owner(remark.span).is_none_or(|owner| owner == index);
            let own: Vec<_> = remarks.iter().filter(is_own).cloned().collect();
            self.push_tree_step(index, kind, time, changed, own);
            if let Some(step) = self.shaders[index].steps.last_mut() {
                step.changed &= remarks.is_empty() || !step.remarks.is_empty();
            }
        }
    }

    fn push_tree_step(
        &mut self,
        index: usize,
        kind: StepKind,
        time: Duration,
        changed: bool,
        remarks: Vec<Remark>,
    ) {
        let (tree, steps) = (&self.trees[index], &mut self.shaders[index].steps);
        let size = steps.last().filter(|_| !changed).map_or_else(|| node_count(tree), |before| before.size);
        let snapshot = changed.then(|| Snapshot::Tree(Box::new(tree.clone())));
        steps.push(Step { kind, changed, time, size, remarks, snapshot, machine_code: None });
    }

    /// Adds a step on the IR, if anyone is tracing. `changed` is the module, unless the step left it as it was.
    pub(crate) fn trace_module(
        &mut self,
        index: usize,
        kind: StepKind,
        start: Duration,
        changed: Option<&Module>,
        remarks: Vec<Remark>,
    ) {
        if self.host.trace.is_some() {
            let time = self.now().saturating_sub(start);
            let steps = &mut self.shaders[index].steps;
            let size = changed.map(|module| module.code_size() as u32).or(steps.last().map(|step| step.size));
            let snapshot = changed.map(|module| Snapshot::Module(Box::new(module.clone())));
            steps.push(Step {
                kind,
                changed: changed.is_some(),
                time,
                size: size.unwrap_or(0),
                remarks,
                snapshot,
                machine_code: None,
            });
        }
    }
}

fn node_count(tree: &Ast) -> u32 {
    let (mut statements, mut expressions) = (0, 0);
    for &item in &tree.items {
        tree.walk_stmt(item, &mut |statement| {
            statements += 1;
            tree.for_each_expr(statement, |root| {
                tree.walk_expr(root, |_| {
                    expressions += 1;
                    true
                });
            });
        });
    }
    statements + expressions
}

impl Shader {
    pub(crate) fn add_machine_step(
        &mut self,
        phase: &'static tgsi::Phase,
        time: Duration,
        after: tgsi::Snapshot,
    ) {
        let tgsi::Snapshot { listing, size, remarks, chart } = after;
        let before = self.steps.last().and_then(|step| step.machine_code.as_deref());
        let changed = before.is_none_or(|before| before.0.text != listing.text || before.1 != chart);
        let (kind, machine_code) = (StepKind::Machine(phase), Some(Box::new((listing, chart))));
        self.steps.push(Step { kind, changed, time, size, remarks, snapshot: None, machine_code });
    }

    /// What the steps up to `step` left, the latest first.
    fn snapshots(&self, step: usize) -> impl Iterator<Item = &Snapshot> {
        self.steps.get(..=step).unwrap_or_default().iter().rev().filter_map(|step| step.snapshot.as_ref())
    }

    /// The tree after a step. For a step on the IR, it is the tree that was lowered.
    pub fn tree_at(&self, step: usize) -> Option<&Ast> {
        self.snapshots(step).find_map(|snapshot| match snapshot {
            Snapshot::Tree(tree) => Some(&**tree),
            Snapshot::Module(_) => None,
        })
    }

    /// That tree as it will run. Where the output is GLSL, a folded constant's precision is lost on the way.
    pub fn tree_to_run(&self, step: usize) -> Option<Cow<'_, Ast>> {
        let tree = self.tree_at(step)?;
        Some(if self.is_printed { with_printed_precision(tree) } else { Cow::Borrowed(tree) })
    }

    /// The module after a step, if the shader is lowered by then.
    pub fn module_at(&self, step: usize) -> Option<&Module> {
        match self.snapshots(step).next()? {
            Snapshot::Module(module) => Some(module),
            Snapshot::Tree(_) => None,
        }
    }
}

impl Compilation {
    /// The shader after a step as a module, for which a tree is lowered. If a tree without errors has none,
    /// `diagnostics` says why.
    pub fn lowered_at<'a>(
        &self,
        shader: &'a Shader,
        step: usize,
        diagnostics: &mut Diagnostics,
    ) -> Option<Cow<'a, Module>> {
        match shader.snapshots(step).next()? {
            Snapshot::Tree(_) if matches!(self.failure, Some(Phase::Compile | Phase::Link)) => None,
            Snapshot::Tree(_) => {
                let tree = shader.tree_to_run(step)?;
                shaderlens_lower::lower(&tree, &Default::default(), diagnostics).map(Cow::Owned)
            }
            Snapshot::Module(module) => Some(Cow::Borrowed(module)),
        }
    }

    /// For each step, the instructions in the functions of [`lowered_at`](Self::lowered_at), or in the TGSI.
    pub fn instruction_counts(&self, shader: &Shader) -> Vec<Option<u32>> {
        let mut count = None;
        let after = |(index, step): (usize, &Step)| {
            if step.snapshot.is_some() {
                let module = self.lowered_at(shader, index, &mut Diagnostics::default());
                count = module.map(|module| module.code_size() as u32);
            }
            if step.machine_code.is_some() { Some(step.size) } else { count }
        };
        shader.steps.iter().enumerate().map(after).collect()
    }

    /// The tree after a step, with a line of tab-separated columns for each node. Until there is one, WGSL shows
    /// naga's module, and SPIR-V the tree that it lifts to.
    pub fn tree_rows(&self, shader: &Shader, step: usize) -> Option<Listing> {
        let lifted = || Some(print::tree_rows(&shader.lift?(shader.module_at(step)?)?));
        shader.tree_at(step).map(print::tree_rows).or_else(|| shader.outline.clone()).or_else(lifted)
    }

    /// The shader after a step: GLSL for a tree, SPIR-V for the IR, TGSI for a phase of its back end. A tree with errors has no text.
    pub fn step_text(&self, shader: &Shader, step: usize) -> Option<Listing> {
        if let Some(code) = &shader.steps.get(step)?.machine_code {
            return Some(code.0.clone());
        }
        match shader.snapshots(step).next()? {
            Snapshot::Tree(_) if self.failure == Some(Phase::Compile) => None,
            Snapshot::Tree(tree) => {
                Some(print::glsl(tree, &self.sources, &print::Options { compact: false }))
            }
            Snapshot::Module(module) => Some(module.to_listing()),
        }
    }

    /// How a pass or a mutation changed that text, as a unified diff. Other steps have none, since they start a new text.
    pub fn step_diff(&self, shader: &Shader, step: usize) -> Option<Listing> {
        if !shader.steps.get(step).filter(|step| step.kind.is_edit())?.changed {
            return Some(Listing::default());
        }
        Some(diff(&self.step_text(shader, step.checked_sub(1)?)?, &self.step_text(shader, step)?))
    }
}
