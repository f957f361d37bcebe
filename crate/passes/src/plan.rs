//! Turns a target and the user's choices into the steps of a compile.

use std::fmt;

use shaderlens_ast::Ast;
use shaderlens_base::{Diagnostics, Remark, Span, closest_name};

use crate::machine::MACHINE_SCHEDULE;
use crate::optimizer::{FREEZE, SCHEDULE};
use crate::registry::FIRST_FINISHING;
use crate::{Code, Context, Level, PASSES, PRESETS, Pass, Preset, Target, Targets};

/// The user's choices. The default is the target's own passes.
#[derive(Clone, Copy, Debug, Default)]
pub struct Selection<'a> {
    /// `--preset`: a set of passes to add.
    pub preset: Option<&'a str>,
    /// `--passes`: passes to add.
    pub passes: &'a [String],
    /// `--skip`: passes to leave out.
    pub skip: &'a [String],
    /// `--pipeline`: the passes in order, in place of the target's own. Only what one of them or the target
    /// cannot do without is added.
    pub pipeline: Option<&'a [String]>,
    /// `-O`: whether the optimiser's schedule is added.
    pub optimize: bool,
    /// Whether `--constant` gives any values, which takes a pass.
    pub has_constants: bool,
    /// Whether the source is SPIR-V or WGSL, and so starts as the IR.
    pub starts_as_ir: bool,
    /// Whether mutations are replayed, so that even GLSL is made through the IR.
    pub has_recipe: bool,
}

/// Why a [`Selection`] makes no sense. It is the call's fault, not the shader's.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PlanError(pub String);

impl fmt::Display for PlanError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for PlanError {}

/// What the driver is to do.
#[derive(Clone, Debug, Default)]
pub struct Plan {
    /// The steps in order. The driver lowers or lifts wherever the level changes.
    pub steps: Vec<Step>,
    /// The position among them at which a recipe is replayed: before the first on the IR.
    pub first_on_ir: usize,
    /// Whether GLSL is printed without comments and needless white space.
    pub compact: bool,
}

/// One pass in a [`Plan`].
#[derive(Clone, Copy, Debug)]
pub struct Step {
    /// The pass.
    pub pass: &'static Pass,
    /// Set when the user skipped the pass although the target, or the pass named here, needs it. Such a step
    /// changes nothing and has no place in a trace: it reports an error if the pass would have had work to do.
    pub skipped_despite: Option<&'static str>,
}

impl Step {
    /// Runs the step on the stages of one program, which are in pipeline order and free of errors. Returns
    /// whether it changed anything.
    #[inline]
    pub fn run(&self, code: &Code, shaders: &mut [Ast], context: &mut Context<'_>) -> bool {
        match self.skipped_despite {
            None => code.run(self.pass, shaders, context),
            Some(dependant) => self.try_out(dependant, code, shaders, context),
        }
    }

    fn try_out(&self, dependant: &str, code: &Code, shaders: &[Ast], context: &mut Context<'_>) -> bool {
        let (mut diagnostics, mut remarks) = (Diagnostics::default(), Vec::new());
        let mut trial =
            Context { target: context.target, diagnostics: &mut diagnostics, remarks: Some(&mut remarks) };
        if code.run(self.pass, &mut shaders.to_vec(), &mut trial) || diagnostics.has_errors() {
            self.refuse_skipping(dependant, &remarks, context.diagnostics);
        }
        false
    }

    /// Reports that the step is skipped although it has work to do, of which `remarks` tell.
    pub fn refuse_skipping(&self, dependant: &str, remarks: &[Remark], diagnostics: &mut Diagnostics) {
        let span = remarks.iter().map(|remark| remark.span).find(|span| !span.is_none());
        let message = format!("`{}` is skipped, but {dependant} needs it for this shader", self.pass.name);
        diagnostics.error(span.unwrap_or(Span::NONE), message).note(self.pass.reason);
    }
}

/// The steps that `selection` means for `target`.
pub fn plan(target: Target, selection: &Selection<'_>) -> Result<Plan, PlanError> {
    let preset = selection.preset.map(find_preset).transpose()?;
    let skipped = selection.skip.iter().map(|name| find_pass(name)).collect::<Result<_, _>>()?;
    let mut planner = Planner { target, skipped, steps: Vec::with_capacity(40) };
    let added = planner.choose(selection.passes)?;
    for (flag, is_given) in [("-O", selection.optimize), ("--constant", selection.has_constants)] {
        if is_given && !Targets::THROUGH_IR.includes(target) {
            return Err(PlanError(format!(
                "`{flag}` works on the IR, and is not for {} output",
                target.format
            )));
        }
    }
    match selection.pipeline {
        Some(_) if preset.is_some() || !added.is_empty() || selection.optimize => {
            return Err(PlanError(
                "a pipeline names every pass, so it takes no `-O`, preset or added passes".into(),
            ));
        }
        Some(pipeline) => planner.follow(&planner.choose(pipeline)?),
        None => planner.extend_defaults(&added, preset),
    }
    if Targets::TGSI.includes(target) && selection.pipeline.is_none() {
        planner.add_machine_schedule(selection.optimize)?;
    } else if selection.optimize {
        planner.add_schedule()?;
    }
    if selection.has_constants {
        planner.add_freezing()?;
    }
    if Targets::NAGA.includes(target) {
        planner.legalise_last();
    }
    let mut steps = planner.steps;
    let first_on_ir = arrange(&mut steps, target, selection);
    Ok(Plan { steps, first_on_ir, compact: preset.is_some_and(|preset| preset.compact) })
}

/// The targets whose own passes on the tree have nothing to do for a source that is SPIR-V already.
const NEED_NO_TREE: Targets = Targets::SPIRV.union(Targets::TGSI);

/// Puts the passes on the IR together, and returns where they start.
fn arrange(steps: &mut Vec<Step>, target: Target, selection: &Selection<'_>) -> usize {
    let is_on_tree = |step: &Step| step.pass.level() == Level::Ast;
    let is_own = |step: &Step| step.pass.default_for.includes(target);
    if selection.starts_as_ir
        && NEED_NO_TREE.includes(target)
        && steps.iter().filter(|step| is_on_tree(step)).all(is_own)
    {
        steps.retain(|step| !is_on_tree(step));
    }
    // A module is lifted to Vulkan's GLSL, so there is nothing to translate.
    let names_none = selection.pipeline.is_none() && selection.passes.is_empty();
    if selection.starts_as_ir && Targets::VULKAN_GLSL.includes(target) && names_none {
        steps.retain(|step| !Targets::TRANSLATED.contains(step.pass.targets));
    }
    let is_lifted = Targets::GLSL.union(Targets::TREE).includes(target)
        && (selection.starts_as_ir || selection.has_recipe || !steps.iter().all(is_on_tree));
    // What is lifted can hold copies of whole arrays, which the source's own version may lack.
    if is_lifted && Targets::SAME_GLSL.includes(target) && !selection.starts_as_ir {
        let first_finishing = steps.iter().position(|step| step.pass.position >= FIRST_FINISHING);
        let copying = Pass::named("copy-arrays").map(|pass| Step { pass, skipped_despite: None });
        copying.into_iter().for_each(|step| steps.insert(first_finishing.unwrap_or(steps.len()), step));
    }
    let follows_lifting =
        |pass: &Pass| selection.starts_as_ir || pass.is_on_text || pass.position >= FIRST_FINISHING;
    let turn = |step: &Step| match step.pass.level() {
        Level::Ast if is_lifted && follows_lifting(step.pass) => 2,
        Level::Ast => 0,
        Level::Ir => 1,
    };
    shaderlens_base::sort_by_key(steps, turn);
    steps.partition_point(|step| turn(step) == 0)
}

struct Planner {
    target: Target,
    skipped: Vec<usize>,
    steps: Vec<Step>,
}

/// Why a pass is in a plan.
#[derive(Clone, Copy, PartialEq)]
enum Demand {
    Wanted,
    NeededBy(&'static str),
}

impl Planner {
    /// The registry positions of the passes that the user asked for by name.
    fn choose(&self, names: &[String]) -> Result<Vec<usize>, PlanError> {
        let choose = |name: &String| {
            let index = find_pass(name)?;
            if self.skipped.contains(&index) {
                return Err(PlanError(format!("`{name}` is both chosen and skipped")));
            }
            let targets = PASSES[index].targets;
            if !targets.includes(self.target) {
                let formats: Vec<_> = targets.formats().map(|format| format.name()).collect();
                let (format, formats) = (self.target.format, formats.join(", "));
                return Err(PlanError(format!(
                    "`{name}` is not for this {format} output; it is for {formats}"
                )));
            }
            Ok(index)
        };
        names.iter().map(choose).collect()
    }

    /// Plans the target's own passes together with `added` and the preset's, in the registry's order.
    fn extend_defaults(&mut self, added: &[usize], preset: Option<&Preset>) {
        // A target's own passes include what they need, so a plain compile looks up no names.
        if added.is_empty() && preset.is_none() && self.skipped.is_empty() {
            let group = Targets::of(self.target);
            let own = PASSES.iter().filter(|pass| pass.default_for.intersects(group));
            return own.for_each(|pass| self.steps.push(Step { pass, skipped_despite: None }));
        }
        let mut demands: Vec<Option<Demand>> = vec![None; PASSES.len()];
        for (index, pass) in PASSES.iter().enumerate().rev() {
            let in_preset = preset.is_some_and(|preset| preset.passes.contains(&pass.name));
            if pass.required_for.includes(self.target) {
                demands[index] = Some(Demand::NeededBy("the target"));
            } else if pass.default_for.includes(self.target)
                || added.contains(&index)
                || in_preset && pass.targets.includes(self.target)
            {
                demands[index].get_or_insert(Demand::Wanted);
            }
            if demands[index].is_some() && !self.skipped.contains(&index) {
                needs_of(pass).for_each(|need| demands[need] = Some(Demand::NeededBy(pass.name)));
            }
        }
        for (index, demand) in demands.into_iter().enumerate() {
            demand.into_iter().for_each(|demand| self.push(index, demand));
        }
    }

    /// Plans `pipeline`, and then each pass that the target requires, unless it already ran late enough.
    fn follow(&mut self, pipeline: &[usize]) {
        pipeline.iter().for_each(|&index| self.push_with_needs(index, Demand::Wanted));
        for (index, pass) in PASSES.iter().enumerate() {
            let is_not_later =
                |step: &&Step| PASSES[..=index].iter().any(|other| other.name == step.pass.name);
            let has_run =
                self.steps.iter().rfind(is_not_later).is_some_and(|step| step.pass.name == pass.name);
            if pass.required_for.includes(self.target) && !has_run {
                self.push_with_needs(index, Demand::NeededBy("the target"));
            }
        }
    }

    /// Puts the schedule of `-O` last. A pass that is in it runs only where the schedule has it.
    fn add_schedule(&mut self) -> Result<(), PlanError> {
        self.steps.retain(|step| !SCHEDULE.contains(&step.pass.name));
        SCHEDULE.iter().try_for_each(|name| find_pass(name).map(|index| self.push(index, Demand::Wanted)))
    }

    /// Puts the schedule for TGSI last. A pass that was chosen also runs where only `-O` would have it.
    fn add_machine_schedule(&mut self, optimize: bool) -> Result<(), PlanError> {
        let is_scheduled = |step: &Step| MACHINE_SCHEDULE.iter().any(|&(name, _)| name == step.pass.name);
        let planned: Vec<_> = self.steps.extract_if(.., |step| is_scheduled(step)).collect();
        for &(name, is_for_o) in MACHINE_SCHEDULE {
            let is_chosen =
                |step: &Step| step.pass.name == name && !step.pass.default_for.includes(self.target);
            if !is_for_o || optimize || planned.iter().any(is_chosen) {
                self.push(find_pass(name)?, Demand::Wanted);
            }
        }
        Ok(())
    }

    /// Any later pass could undo what these do, and each counts on those before it.
    fn legalise_last(&mut self) {
        let legalises = |pass: &Pass| pass.level() == Level::Ir && Targets::NAGA.contains(pass.targets);
        self.steps.retain(|step| !legalises(step.pass));
        for pass in PASSES.iter().filter(|pass| legalises(pass) && pass.targets.includes(self.target)) {
            let skipped_despite = self.skipped.contains(&pass.position).then_some("the target");
            self.steps.push(Step { pass, skipped_despite });
        }
    }

    fn add_freezing(&mut self) -> Result<(), PlanError> {
        let index = find_pass(FREEZE)?;
        if self.skipped.contains(&index) {
            return Err(PlanError(format!("`{FREEZE}` is skipped, but `--constant` needs it")));
        }
        if !self.steps.iter().any(|step| step.pass.name == FREEZE) {
            self.steps.insert(0, Step { pass: &PASSES[index], skipped_despite: None });
        }
        Ok(())
    }

    fn push_with_needs(&mut self, index: usize, demand: Demand) {
        for need in needs_of(&PASSES[index]) {
            if !self.steps.iter().any(|step| step.pass.name == PASSES[need].name) {
                self.push_with_needs(need, Demand::NeededBy(PASSES[index].name));
            }
        }
        self.push(index, demand);
    }

    fn push(&mut self, index: usize, demand: Demand) {
        let skipped_despite = match demand {
            _ if !self.skipped.contains(&index) => None,
            // A pass on the IR does less without those that it needs, but nothing wrong.
            Demand::NeededBy(dependant) if PASSES[index].level() == Level::Ast => Some(dependant),
            _ => return,
        };
        self.steps.push(Step { pass: &PASSES[index], skipped_despite });
    }
}

fn needs_of(pass: &Pass) -> impl Iterator<Item = usize> {
    pass.needs.iter().filter_map(|name| find_pass(name).ok())
}

fn find_pass(name: &str) -> Result<usize, PlanError> {
    PASSES.iter().position(|pass| pass.name == name).ok_or_else(|| {
        let mut names = PASSES.iter().map(|pass| pass.name);
        let nearest = closest_name(name, &mut names.clone())
            .or_else(|| names.find(|known| !name.is_empty() && known.contains(name)));
        PlanError(match nearest {
            Some(nearest) => format!("there is no pass `{name}`; did you mean `{nearest}`?"),
            None => format!("there is no pass `{name}`; `shaderlens passes` lists them"),
        })
    })
}

fn find_preset(name: &str) -> Result<&'static Preset, PlanError> {
    PRESETS.iter().find(|preset| preset.name == name).ok_or_else(|| {
        let names: Vec<_> = PRESETS.iter().map(|preset| preset.name).collect();
        PlanError(format!("there is no preset `{name}`; the presets are {}", names.join(", ")))
    })
}
