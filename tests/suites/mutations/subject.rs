//! A program with its results, against which variants of its stages are judged.

use shaderlens_driver::Format;
use shaderlens_generate::Random;
use shaderlens_interpret::{Arithmetic, Inputs, Job, Leaf, Outcome, Output, Role, Settings};
use shaderlens_ir::Module;
use shaderlens_judges::{Verdict, spirv_tools};
use shaderlens_mutate::KnownUniform;
use shaderlens_types::Value;

use crate::compiler;

/// What the optimiser's rules may change a number by, against its size.
const TOLERANCE: f64 = 1e-3;

/// The steps that a program may take. Its variants may take many times as much.
const BUDGET: u64 = 1_000_000;

pub struct Subject {
    pub modules: Vec<Module>,
    inputs: Inputs,
    leaves: Vec<Leaf>,
    /// There is none if the interpreter does not run the program, or if it branches on what is undefined.
    outcome: Option<Outcome>,
}

impl Subject {
    pub fn new(modules: Vec<Module>, inputs: Inputs) -> Verdict<Self> {
        modules.iter().try_for_each(validate)?;
        let job = Job::new(&Vec::from_iter(&modules), &inputs, &Settings::default());
        let leaves = job.map(|job| job.interface().to_vec()).unwrap_or_default();
        let mut subject = Self { leaves, modules, inputs, outcome: None };
        let settings = Settings { checks: true, budget: BUDGET, ..Settings::default() };
        subject.outcome =
            subject.run(0, &subject.modules[0], settings).ok().filter(|outcome| !goes_astray(outcome));
        Ok(subject)
    }

    pub fn runs(&self) -> bool {
        self.outcome.is_some()
    }

    /// Some of the uniforms of a stage, with the values that they have here.
    pub fn known_uniforms(&self, stage: usize, random: &mut Random) -> Vec<KnownUniform> {
        let mut leaves = Vec::from_iter(self.leaves.iter().filter(|leaf| leaf.role == Role::Uniform));
        random.shuffle(&mut leaves);
        let known = leaves
            .into_iter()
            .map(|leaf| KnownUniform { name: leaf.name.clone(), values: leaf.values.clone() });
        known.filter_map(|known| known.checked(&self.modules[stage]).ok()).take(6).collect()
    }

    fn run(&self, stage: usize, module: &Module, settings: Settings) -> Verdict<Outcome> {
        let mut modules = Vec::from_iter(&self.modules);
        modules[stage] = module;
        Job::new(&modules, &self.inputs, &settings).and_then(|job| job.run()).map_err(|error| error.message)
    }

    /// Checks that `variant` is valid, and that with it for a stage the program gives the same: bit for bit if
    /// `is_exact`, and otherwise as far as rounding lets one tell.
    pub fn accepts(&self, stage: usize, variant: &Module, is_exact: bool) -> Verdict {
        variant.verify().map_err(|fault| fault.describe(variant))?;
        validate(variant)?;
        let Some(expected) = &self.outcome else { return Ok(()) };
        let found = self.run(stage, variant, Settings { checks: true, ..Settings::default() })?;
        if goes_astray(&found) {
            return Err(format!("the variant does something undefined\n{:?}", found.findings));
        }
        let mut differences = differences(expected, &found, is_exact)?;
        for jitter in (0..8).filter(|_| !is_exact) {
            if !differences.is_empty() {
                let settings = Settings { arithmetic: Arithmetic::Jittered(jitter), ..Settings::default() };
                let moved = self::differences(expected, &self.run(0, &self.modules[0], settings)?, false)?;
                differences.retain(|(place, _)| moved.iter().all(|(other, _)| other != place));
            }
        }
        differences
            .first()
            .map_or(Ok(()), |(place, values)| Err(format!("a result differs\n{place:?}: {values:?}")))
    }
}

fn validate(module: &Module) -> Verdict {
    spirv_tools::validate_with_scalar_layout(&module.to_words())
}

fn goes_astray(outcome: &Outcome) -> bool {
    use shaderlens_interpret::Sink::{Branch, Index};
    outcome.findings.iter().any(|finding| matches!(finding.reached, Some((Branch | Index, _))))
}

fn outputs(outcome: &Outcome) -> impl Iterator<Item = &Output> {
    [&outcome.vertices, &outcome.pixels, &outcome.buffers].into_iter().flatten()
}

/// A component of an output, and its value before and after, if that is defined.
type Difference = ((String, usize), (Value, Option<Value>));

/// Where `found` has not what is defined in `expected`.
fn differences(expected: &Outcome, found: &Outcome, is_exact: bool) -> Verdict<Vec<Difference>> {
    if is_exact && expected.drawn != found.drawn {
        return Err("other pixels are drawn".into());
    }
    let is_same = |old, new| match (old, new) {
        (Value::Float(old), Value::Float(new)) if is_exact => {
            old.to_bits() == new.to_bits() || old.is_nan() && new.is_nan()
        }
        (Value::Float(old), Value::Float(new)) => {
            !old.is_finite() || (old - new).abs() <= TOLERANCE * old.abs().max(1.0)
        }
        _ => old == new,
    };
    let mut differences = Vec::new();
    for old in outputs(expected) {
        let Some(new) = outputs(found).find(|new| (&new.name, &new.block) == (&old.name, &old.block)) else {
            // The optimiser removes what a shader does not use.
            if is_exact {
                return Err(format!("an output is missing\n{}", old.name));
            }
            continue;
        };
        for (at, (before, after)) in old.values().zip(new.values()).enumerate() {
            let after = Some(after).filter(|_| !new.is_undefined(at));
            if !old.is_undefined(at) && !after.is_some_and(|after| is_same(before, after)) {
                differences.push(((old.name.clone(), at), (before, after)));
            }
        }
    }
    Ok(differences)
}

/// `module` after `-O`, by way of its binary.
pub fn optimized(module: &Module) -> Verdict<Module> {
    compiler::rebuilt(&module.to_words(), compiler::optimized(Format::Spirv))
}
