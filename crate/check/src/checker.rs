//! Goes through the passes of each shader and the samples of each pass, one run at a time.

use std::mem;

use shaderlens_base::Stage;
use shaderlens_driver::{
    Compilation, FREEZE, Level, Options, PRUNE_VARYINGS, Pass, RESHAPING_PASSES, StepKind,
};
use shaderlens_interpret::{Error, ErrorKind};

use crate::compare::compare;
use crate::run::{Run, Subject};
use crate::sample::Sample;
use crate::trial::Trial;
use crate::{Count, Difference, Mark, Reason, Verdict, explain};

/// A pass is not called the same if rounding has to explain a gross difference in more than one result of this many.
const UNSTABLE_SHARE: usize = 20;

/// The usual budget of a run. It keeps a slice short, even when a loop is endless.
const BUDGET: u64 = 4_000_000;

/// What one slice of a check gave.
#[derive(Debug)]
pub enum Progress {
    /// Nothing yet.
    Working,
    /// The next mark.
    Marked(Mark),
    /// Every pass has had its mark.
    Done,
}

/// A check in progress. It can be dropped at any time.
pub struct Checker {
    has_constants: bool,
    budget: u64,
    shader: usize,
    step: usize,
    /// The position of the sample in hand.
    sample: usize,
    /// For each sample, the run of the shader before the step; for those that are done, after it.
    runs: [Option<Result<Run, Error>>; Sample::ALL.len()],
    trial: Option<Trial>,
    tally: Tally,
}

/// What matters here about a step that gets a mark: a pass, or lifting.
#[derive(Clone, Copy, Default)]
struct Edit {
    changes_results: bool,
    is_program_wide: bool,
    is_on_ir: bool,
    freezes: bool,
    reshapes: bool,
}

impl Edit {
    fn of(kind: StepKind) -> Option<Self> {
        let of_pass = |pass: &Pass| Self {
            changes_results: pass.changes_results || pass.name == PRUNE_VARYINGS,
            is_program_wide: pass.is_program_wide(),
            is_on_ir: pass.level() == Level::Ir,
            freezes: pass.name == FREEZE,
            reshapes: RESHAPING_PASSES.contains(&pass.name),
        };
        kind.pass().map(of_pass).or(matches!(kind, StepKind::Lift).then(Self::default))
    }
}

/// What the samples of one pass have shown so far.
#[derive(Default)]
struct Tally {
    /// Whether the shader is the same module before and after, so that one run stands for both.
    is_identical: Option<bool>,
    count: Count,
    difference: Option<Difference>,
    /// Why a sample could not run before the pass.
    refused_before: Option<Error>,
    /// Why one that could no longer can.
    refused_after: Option<Error>,
}

impl Checker {
    /// Starts on a compile that was traced with `options`.
    pub fn new(options: &Options) -> Self {
        Self {
            has_constants: !options.constants.is_empty(),
            budget: BUDGET,
            shader: 0,
            step: 0,
            sample: 0,
            runs: Default::default(),
            trial: None,
            tally: Tally::default(),
        }
    }

    /// Sets the steps that 64 invocations may take together.
    pub fn with_budget(self, budget: u64) -> Self {
        Self { budget, ..self }
    }

    /// Does all that is left, and gives the marks.
    pub fn finish(mut self, compilation: &Compilation) -> Vec<Mark> {
        let mut marks = Vec::new();
        loop {
            match self.advance(compilation) {
                Progress::Working => {}
                Progress::Marked(mark) => marks.push(mark),
                Progress::Done => return marks,
            }
        }
    }

    /// Does one slice, which is at most one run on a small sample. `compilation` must be the same every time.
    pub fn advance(&mut self, compilation: &Compilation) -> Progress {
        let Some(shader) = compilation.shaders.get(self.shader) else { return Progress::Done };
        let Some(step) = shader.steps.get(self.step) else {
            (self.shader, self.step, self.runs) = (self.shader + 1, 0, Default::default());
            return Progress::Working;
        };
        let verdict = match Edit::of(step.kind) {
            None => None,
            Some(_) if !step.changed => Some(Verdict::Unchanged),
            Some(pass) if self.sample < Sample::ALL.len() && self.tally.difference.is_none() => {
                self.work_on_sample(compilation, pass);
                return Progress::Working;
            }
            Some(pass) => Some(self.conclude(pass)),
        };
        let mark = verdict.map(|verdict| Mark { shader: self.shader, step: self.step, verdict });
        self.step += 1;
        mark.map_or(Progress::Working, Progress::Marked)
    }

    fn work_on_sample(&mut self, compilation: &Compilation, pass: Edit) {
        let subject = Subject {
            shader: self.shader,
            step: self.step - 1,
            sample: Sample::ALL[self.sample],
            budget: self.budget,
        };
        if !self.is_worth_running(compilation, pass, subject.sample) {
            self.sample += 1;
            return;
        }
        let is_identical = subject.sample != Sample::Linked
            && *self
                .tally
                .is_identical
                .get_or_insert_with(|| subject.is_identical_at(compilation, self.step));
        let slot = &mut self.runs[self.sample];
        let later = match (&*slot, &mut self.trial) {
            (None, _) => return *slot = Some(subject.run(compilation)),
            (Some(Err(error)), _) => {
                self.tally.refused_before.get_or_insert_with(|| error.clone());
                // An endless loop is slow to find, and only a pass that changes results can end it.
                (error.kind == ErrorKind::Endless && !pass.changes_results).then(|| Err(error.clone()))
            }
            (Some(Ok(before)), None) if is_identical => {
                self.tally.count += compare(&before.results, &before.results).0;
                slot.take()
            }
            (Some(Ok(before)), None) => {
                // The whole budget is spent first, since a pass can make work of what the interpreter had folded.
                let was_quick = before.endless_after().is_some_and(|limit| limit < self.budget);
                let modules = Subject { step: self.step, ..subject }.modules(compilation);
                match modules.and_then(|modules| before.later(modules, self.budget)) {
                    Ok(after) => {
                        return self.trial = Some(Trial::new(before, after, pass.is_on_ir));
                    }
                    Err(error) if error.kind == ErrorKind::Endless && was_quick => {
                        self.tally.difference = Some(explain::endless(before));
                        None
                    }
                    Err(error) => {
                        self.tally.refused_after.get_or_insert_with(|| error.clone());
                        Some(Err(error))
                    }
                }
            }
            (Some(Ok(before)), Some(trial)) => {
                match trial.advance(before) {
                    None => return,
                    Some(Ok(count)) => self.tally.count += count,
                    Some(Err(difference)) => self.tally.difference = Some(difference),
                }
                self.trial.take().map(|trial| Ok(trial.after))
            }
        };
        // Passes on the other stage come in between, so a linked run is never kept.
        *slot = later.filter(|_| subject.sample != Sample::Linked);
        self.sample += 1;
    }

    fn is_worth_running(&self, compilation: &Compilation, pass: Edit, sample: Sample) -> bool {
        if sample == Sample::Linked {
            let stages = compilation.shaders[..=self.shader].iter().map(|shader| shader.language.stage);
            return pass.is_program_wide && stages.eq([Stage::Vertex, Stage::Fragment]);
        }
        // A shader that takes nothing does the same on every sample.
        self.sample == 0 || !matches!(&self.runs[0], Some(Ok(run)) if run.job.interface().is_empty())
    }

    fn conclude(&mut self, pass: Edit) -> Verdict {
        // The samples after a difference were not run, so their runs are of the shader as it was.
        self.runs[mem::take(&mut self.sample)..].fill_with(|| None);
        let tally = mem::take(&mut self.tally);
        if pass.changes_results || pass.freezes && self.has_constants {
            return Verdict::Meant(tally.difference);
        }
        if pass.reshapes && tally.difference.is_some() {
            return Verdict::Unchecked(Reason::Reshaped);
        }
        tally.verdict()
    }
}

impl Tally {
    fn verdict(self) -> Verdict {
        let Self { count, difference, refused_before, refused_after, .. } = self;
        if let Some(difference) = difference {
            return Verdict::Differs(difference);
        }
        Verdict::Unchecked(match refused_after.or(refused_before.filter(|_| count.compared == 0)) {
            Some(error) => Reason::Refused(error),
            None if count.compared == 0 && count.undefined > 0 => Reason::Undefined,
            None if count.compared == 0 => Reason::NoResults,
            None if count.unstable * UNSTABLE_SHARE > count.compared => Reason::Unstable,
            None => return Verdict::Same(count),
        })
    }
}
