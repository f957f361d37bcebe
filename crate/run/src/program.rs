//! A compiled program, both as it was written and as it ends.

use shaderlens_base::Span;
use shaderlens_check::lowered;
use shaderlens_driver::{
    Compilation, File, Format, Host, Options, RESHAPING_PASSES, Request, RequestError, Shader, compile_with,
};
use shaderlens_interpret::{Error, ErrorKind, Inputs, Job, Role, Settings};

/// A program that is compiled for running.
#[derive(Debug)]
pub struct Runnable {
    source: Compilation,
    /// Precision is lost in the text and not in the tree, so GLSL output is read again, as a driver would read it.
    reread: Option<Compilation>,
}

impl Runnable {
    /// Compiles `request`. Of a file with several entry points it takes the first of each stage, unless told which.
    pub fn compile(mut request: Request, host: Host<'_>) -> Result<Self, RequestError> {
        request.options.picks_entries = true;
        if request.options.format == Some(Format::Preprocessed) {
            return Err(RequestError("that format leaves nothing to run".into()));
        }
        let traced =
            |request: &Request, host| compile_with(request, Host { trace: Host::untimed().trace, ..host });
        let source = traced(&request, host)?;
        if request.options.format != Some(Format::Glsl) || source.has_errors() {
            return Ok(Self { source, reread: None });
        }
        let file = |shader: &Shader| {
            let name = format!("<{} output of {}>", shader.language.stage, request.files[shader.file].name);
            File::shader(name, shader.text().unwrap_or_default(), shader.language.stage)
        };
        let output =
            Request { files: source.shaders.iter().map(file).collect(), options: Options::default() };
        Ok(Self { reread: Some(traced(&output, Host::default())?), source })
    }

    /// The compile of the source. It has the errors, if there are any.
    pub fn source(&self) -> &Compilation {
        &self.source
    }

    /// The compile that [`job`](Self::job) runs, into whose sources its errors and findings point.
    pub fn output(&self) -> &Compilation {
        self.reread.as_ref().unwrap_or(&self.source)
    }

    /// The program before its passes, which has the names and initialisers that its author knows.
    pub fn as_written(&self, inputs: &Inputs, settings: &Settings) -> Result<Job, Error> {
        job(&self.source, |_| 0, inputs, settings)
    }

    /// The program after its passes, ready to [run](Job::run). What a recipe knows of a uniform is its default.
    pub fn job(&self, inputs: &Inputs, settings: &Settings) -> Result<Job, Error> {
        let mut inputs = inputs.clone();
        for (name, numbers) in self.source.known_uniforms() {
            inputs.values.entry(name).or_insert(numbers);
        }
        // A uniform loses its initialiser when it moves into a block.
        for leaf in
            self.as_written(&inputs, settings)?.interface().iter().filter(|leaf| leaf.role == Role::Uniform)
        {
            inputs.values.insert(leaf.name.clone(), leaf.values.clone());
        }
        job(self.output(), last_runnable, &inputs, settings)
    }
}

/// The last step, or for WGSL, MSL and HLSL the last at which inputs still have the names that they are given by.
fn last_runnable(shader: &Shader) -> usize {
    let runnable = shader.steps.iter().take_while(|step| !RESHAPING_PASSES.contains(&step.kind.name()));
    runnable.count().saturating_sub(1)
}

/// Runs each stage as it is after the step that `step` chooses.
fn job(
    compilation: &Compilation,
    step: fn(&Shader) -> usize,
    inputs: &Inputs,
    settings: &Settings,
) -> Result<Job, Error> {
    if compilation.has_errors() {
        let message = "the program has errors".into();
        return Err(Error { kind: ErrorKind::Unsupported, message, span: Span::NONE });
    }
    let modules = compilation.shaders.iter().map(|shader| lowered(compilation, shader, step(shader)));
    let modules = modules.collect::<Result<Vec<_>, _>>()?;
    Job::new(&Vec::from_iter(modules.iter().map(AsRef::as_ref)), inputs, settings)
}
