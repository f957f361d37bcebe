//! Compares whole programs on inputs that the caller chooses, and forgives what the per-pass check does.

use shaderlens_driver::{Compilation, Shader};
use shaderlens_interpret::{Cause, Error, ErrorKind, Inputs, Job, Settings};
use shaderlens_ir::Module;

use crate::run::{Run, lowered};
use crate::trial::Trial;
use crate::{Difference, explain};

/// What a program computes on some inputs, which other forms of it must compute too.
pub struct Baseline(Run);

impl Baseline {
    /// Runs the stages of a program.
    pub fn new(modules: Vec<Module>, inputs: &Inputs) -> Result<Self, Error> {
        let settings = Settings { checks: true, ..Settings::default() };
        let job = Job::new(&Vec::from_iter(&modules), inputs, &settings)?;
        Run::finish(modules, inputs.clone(), settings, job).map(Self)
    }

    /// The first undefined behaviour, or NaN, that the program met.
    pub fn undefined(&self) -> Option<Cause> {
        self.0.results.first_cause
    }

    /// A result that is not the same in another form of the program. That form may assume all numbers to be finite.
    pub fn difference(&self, modules: Vec<Module>) -> Result<Option<Difference>, Error> {
        let (before, limit) = (&self.0, self.0.endless_after());
        let mut trial = match before.later(modules, limit.unwrap_or(before.settings.budget)) {
            Ok(after) => Trial::new(before, after, true),
            Err(error) if error.kind == ErrorKind::Endless && limit.is_some() => {
                return Ok(Some(explain::endless(before)));
            }
            Err(error) => return Err(error),
        };
        loop {
            if let Some(conclusion) = trial.advance(before) {
                return Ok(conclusion.err());
            }
        }
    }

    /// The first step of a traced compile after which the program differs, as the positions of a shader that it
    /// changed and of the step. Steps after which the program cannot run are passed over.
    pub fn first_difference(&self, compilation: &Compilation) -> Option<(usize, usize, Difference)> {
        let steps = compilation.shaders.iter().map(|shader| shader.steps.len()).max()?;
        // All stages move on together, since one pass may change how they meet.
        (0..steps).find_map(|step| {
            let is_changed = |shader: &Shader| shader.steps.get(step).is_some_and(|step| step.changed);
            let shader = compilation.shaders.iter().rposition(is_changed)?;
            let module = |shader: &Shader| {
                Some(
                    lowered(compilation, shader, step.min(shader.steps.len().checked_sub(1)?))
                        .ok()?
                        .into_owned(),
                )
            };
            let modules = compilation.shaders.iter().map(module).collect::<Option<_>>()?;
            Some((shader, step, self.difference(modules).ok()??))
        })
    }
}
