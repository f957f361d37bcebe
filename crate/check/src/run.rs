//! Runs a shader as it is after some step, on inputs that mean the same at every step.

use std::borrow::Cow;

use shaderlens_base::{Diagnostics, Span};
use shaderlens_driver::{Compilation, Shader};
use shaderlens_interpret::{Error, ErrorKind, Inputs, Job, Leaf, Outcome, Role, Settings};
use shaderlens_ir::Module;

use crate::pairing::{Entry, pair};
use crate::results::Results;
use crate::sample::{Sample, numbers};

/// The module of `shader` after a step, for which a tree is lowered.
pub fn lowered<'a>(
    compilation: &Compilation,
    shader: &'a Shader,
    step: usize,
) -> Result<Cow<'a, Module>, Error> {
    let mut diagnostics = Diagnostics::default();
    compilation.lowered_at(shader, step, &mut diagnostics).ok_or_else(|| refusal(&diagnostics))
}

/// Why a shader that got no module cannot run, given what lowering said.
pub fn refusal(diagnostics: &Diagnostics) -> Error {
    let first = diagnostics.as_slice().first().map(|first| (first.message.clone(), first.span));
    let (message, span) = first.unwrap_or(("the program has errors".into(), Span::NONE));
    Error { kind: ErrorKind::Unsupported, message, span }
}

/// A job that runs `modules` on what `earlier` runs on, which is the same program before some passes, on `inputs`.
/// Where a pass has renamed an input or dropped its initialiser, `inputs` gets its value under the new name.
pub fn job_like(
    earlier: &Job,
    modules: &[&Module],
    inputs: &mut Inputs,
    settings: &Settings,
) -> Result<Job, Error> {
    // The mesh would change with the last attribute that a pass removes, and textures are slow to make again.
    inputs.mesh.get_or_insert_with(|| earlier.mesh().clone());
    let texture = |leaf: &Leaf| Some((leaf.name.clone(), earlier.texture(leaf)?));
    inputs
        .textures
        .extend(earlier.interface().iter().filter(|leaf| leaf.role == Role::Texture).filter_map(texture));
    let job = Job::new(modules, inputs, settings)?;
    let mut is_stale = false;
    let pairs = pair(&entries(earlier.interface()), &entries(job.interface()));
    let mut origins = vec![None; job.interface().len()];
    for (old, position) in earlier.interface().iter().zip(pairs) {
        position.into_iter().for_each(|position| origins[position] = Some(old));
    }
    for (new, origin) in job.interface().iter().zip(origins) {
        let Some(old) = origin.or_else(|| twin(earlier, new)) else { continue };
        if old.role == Role::Texture {
            if let Some(texture) = earlier.texture(old).filter(|old| job.texture(new).as_ref() != Some(old)) {
                inputs.textures.insert(new.name.clone(), texture);
                is_stale = true;
            }
        } else if let numbers = (numbers(earlier, old), numbers(&job, new))
            && numbers.0 != numbers.1
        {
            inputs.values.insert(new.name.clone(), numbers.0);
            is_stale = true;
        }
    }
    if is_stale { Job::new(modules, inputs, settings) } else { Ok(job) }
}

/// The texture that `new` is a second name for. One that is used with two samplers becomes two uniforms in OpenGL,
/// of which the second has a suffix.
fn twin<'a>(earlier: &'a Job, new: &Leaf) -> Option<&'a Leaf> {
    fn split(leaf: &Leaf) -> Option<(&str, &str)> {
        (leaf.role == Role::Texture)
            .then(|| leaf.name.split_at(leaf.name.find('[').unwrap_or(leaf.name.len())))
    }
    let (name, index) = split(new)?;
    let is_origin = |old: &&Leaf| split(old).is_some_and(|old| name.starts_with(old.0) && index == old.1);
    earlier.interface().iter().filter(is_origin).max_by_key(|old| old.name.len())
}

fn entries(leaves: &[Leaf]) -> Vec<Entry<'_>> {
    let entries = leaves.iter().map(|leaf| Entry {
        name: &leaf.name,
        block: leaf.block.as_deref(),
        ty: leaf.ty,
        kind: leaf.role.name(),
    });
    entries.collect()
}

/// What is run: one shader after one step, on one sample.
#[derive(Clone, Copy)]
pub(crate) struct Subject {
    pub shader: usize,
    pub step: usize,
    pub sample: Sample,
    /// As [`Settings::budget`].
    pub budget: u64,
}

impl Subject {
    pub fn settings(self) -> Settings {
        Settings { checks: true, budget: self.budget, ..Settings::default() }
    }

    /// Whether the shader gives the very same module after `step`, as it does after many passes on the tree.
    pub fn is_identical_at(self, compilation: &Compilation, step: usize) -> bool {
        let words =
            |step| Some(lowered(compilation, &compilation.shaders[self.shader], step).ok()?.to_words());
        words(self.step).is_some_and(|before| Some(before) == words(step))
    }

    /// The modules that run. The shader's own is the last.
    pub fn modules(self, compilation: &Compilation) -> Result<Vec<Module>, Error> {
        let shaders = (self.sample == Sample::Linked).then_some(0).into_iter().chain([self.shader]);
        shaders
            .map(|shader| Ok(lowered(compilation, &compilation.shaders[shader], self.step)?.into_owned()))
            .collect()
    }

    /// Runs the shader on its sample.
    pub fn run(self, compilation: &Compilation) -> Result<Run, Error> {
        let (modules, mut inputs, settings) =
            (self.modules(compilation)?, self.sample.inputs(), self.settings());
        let mut job = Job::new(&Vec::from_iter(&modules), &inputs, &settings)?;
        let is_stale = self.sample.adjust(&modules[0], &job, &mut inputs);
        let mut known = compilation.known_uniforms().peekable();
        if is_stale || known.peek().is_some() {
            inputs.values.extend(known);
            job = Job::new(&Vec::from_iter(&modules), &inputs, &settings)?;
        }
        Run::finish(modules, inputs, settings, job)
    }
}

/// A finished run.
pub(crate) struct Run {
    pub modules: Vec<Module>,
    pub inputs: Inputs,
    pub settings: Settings,
    pub job: Job,
    pub results: Results,
    pub steps: u64,
}

impl Run {
    /// Runs `job`, which is made of the other three.
    pub fn finish(modules: Vec<Module>, inputs: Inputs, settings: Settings, job: Job) -> Result<Self, Error> {
        let outcome = job.run()?;
        Ok(Self {
            results: Results::new(&outcome, &job),
            steps: outcome.steps,
            modules,
            inputs,
            settings,
            job,
        })
    }

    /// Runs a later form of the program on the same values.
    pub fn later(&self, modules: Vec<Module>, budget: u64) -> Result<Self, Error> {
        let (mut inputs, settings) = (self.inputs.clone(), Settings { budget, ..self.settings });
        let job = job_like(&self.job, &Vec::from_iter(&modules), &mut inputs, &settings)?;
        Self::finish(modules, inputs, settings, job)
    }

    /// Runs it again in another way.
    pub fn again(&self, settings: &Settings) -> Result<Outcome, Error> {
        Job::new(&Vec::from_iter(&self.modules), &self.inputs, settings)?.run()
    }

    /// The steps after which a later form counts as endless. A run that went astray says nothing of that.
    pub fn endless_after(&self) -> Option<u64> {
        (!self.results.is_astray).then_some(self.steps * 32 + 50_000)
    }
}
