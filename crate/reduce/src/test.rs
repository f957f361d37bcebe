//! The tests that need nothing but the compiler.

use shaderlens_check::{Baseline, Checker, Progress, Verdict, lowered};
use shaderlens_driver::{
    Compilation, Host, PRUNE_VARYINGS, Request, Shader, StepKind, compile, compile_with,
};
use shaderlens_interpret::Inputs;

/// A built-in test. It compiles a candidate with the candidate's own options.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Test {
    /// The pass of this name changes what the program computes.
    PassChanges(String),
    /// An error or a warning holds this text.
    Error(String),
    /// The output holds this text. Binary SPIR-V is searched as its text.
    Output(String),
}

impl Test {
    /// Whether it holds for `request`.
    pub fn holds(&self, request: &Request) -> bool {
        self.holds_on(request, None)
    }

    /// The same, where a pass may also change a result on `inputs`, and not only on those that the check samples.
    pub fn holds_on(&self, request: &Request, inputs: Option<&Inputs>) -> bool {
        match self {
            Self::PassChanges(pass) => changing_pass(request, Some(pass), inputs).is_some(),
            Self::Error(text) => compile(request).is_ok_and(|compilation| {
                compilation.diagnostics.iter().any(|diagnostic| diagnostic.message.contains(text))
            }),
            Self::Output(text) => compile(request).is_ok_and(|compilation| has_output(&compilation, text)),
        }
    }

    /// The test for the first pass that changes what `request` computes although it is not meant to.
    pub fn for_first_wrong_pass(request: &Request, inputs: Option<&Inputs>) -> Option<Self> {
        changing_pass(request, None, inputs).map(|pass| Self::PassChanges(pass.into()))
    }
}

fn has_output(compilation: &Compilation, text: &str) -> bool {
    compilation.shaders.iter().any(|shader| match (shader.text(), shader.spirv().and(shader.module())) {
        (Some(output), _) => output.contains(text),
        (None, module) => module.is_some_and(|module| module.to_listing().text.contains(text)),
    })
}

/// The first step after which the program computes something else on `inputs`.
fn first_change(compilation: &Compilation, inputs: &Inputs) -> Option<StepKind> {
    let earliest = |shader: &Shader| {
        (0..shader.steps.len()).find_map(|step| Some(lowered(compilation, shader, step).ok()?.into_owned()))
    };
    let modules = compilation.shaders.iter().map(earliest).collect::<Option<_>>()?;
    let (shader, step, _) = Baseline::new(modules, inputs).ok()?.first_difference(compilation)?;
    Some(compilation.shaders[shader].steps[step].kind)
}

/// The first pass that changes a result: one called `wanted`, or else any that should not.
fn changing_pass(request: &Request, wanted: Option<&str>, inputs: Option<&Inputs>) -> Option<&'static str> {
    let compilation = compile_with(request, Host::untimed()).ok()?;
    let is_wanted = |name| wanted.is_none_or(|wanted| wanted == name);
    let mut steps = compilation.shaders.iter().flat_map(|shader| &shader.steps);
    steps.find(|step| step.changed && is_wanted(step.kind.name()))?;
    if let Some(kind) = inputs.and_then(|inputs| first_change(&compilation, inputs)) {
        let is_meant = kind.pass().is_some_and(|pass| pass.changes_results || pass.name == PRUNE_VARYINGS);
        if wanted.map_or(!is_meant, |wanted| wanted == kind.name()) {
            return Some(kind.name());
        }
    }
    let mut checker = Checker::new(&request.options);
    loop {
        match checker.advance(&compilation) {
            Progress::Working => {}
            Progress::Marked(mark) => {
                let name = compilation.shaders[mark.shader].steps[mark.step].kind.name();
                let is_excused = wanted.is_none() && matches!(mark.verdict, Verdict::Meant(_));
                if is_wanted(name) && !is_excused && mark.verdict.difference().is_some() {
                    return Some(name);
                }
            }
            Progress::Done => return None,
        }
    }
}
