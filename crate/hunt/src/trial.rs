//! One program's trial: it is run as it is written, and then as our compiler and the opponent leave it.

use std::panic::{AssertUnwindSafe, catch_unwind};

use shaderlens_ast::Ast;
use shaderlens_base::{Diagnostics, Severity};
use shaderlens_check::Baseline;
use shaderlens_driver::{
    Compilation, File, Format, Host, Options, Phase, RESHAPING_PASSES, Request, Shader, SourceLanguage, Step,
    compile, compile_with,
};
use shaderlens_ir::Module;
use shaderlens_reduce::Reference;
use shaderlens_share::Link;

use crate::case::Case;
use crate::{Fault, Opponent, Symptom};

/// What the opponent is to do.
#[derive(Clone, Debug)]
pub enum Question {
    /// Compile each of these files, which have a name and contents.
    Compile(Vec<(String, Vec<u8>)>),
    /// Draw the program with the inputs and at the size of its preview: its output if it has a format, or else its source.
    Draw(Box<Link>),
}

/// What the opponent did.
#[derive(Clone, Debug)]
pub enum Answer {
    /// It compiled each file: to SPIR-V as a binary or as text, to GLSL or to WGSL.
    Compiled(Vec<Vec<u8>>),
    /// It took the files, and there is no output to look at.
    Accepted,
    /// It drew this 8-bit RGBA picture over zeros. The row of `gl_FragCoord.y` = 0.5 comes first.
    Drawn(Vec<u8>),
    /// It failed in this way, and said this.
    Failed(Symptom, String),
}

/// Why a trial did not end in agreement.
pub(crate) enum Trouble {
    Fault(Fault),
    /// The program shows nothing either way, for this reason.
    Skip(String),
}

impl Trouble {
    pub fn into_fault(self) -> Option<Fault> {
        if let Self::Fault(fault) = self { Some(fault) } else { None }
    }
}

/// A trial that awaits the opponent's answer.
pub(crate) struct Pending {
    request: Request,
    /// What the opponent's output must compute, if that can be given the inputs.
    baseline: Option<Baseline>,
}

/// What the opponent is given.
struct Output {
    /// The name and the contents of each stage.
    files: Vec<(String, Vec<u8>)>,
    takes_the_inputs: bool,
}

fn ours(symptom: Symptom, message: impl ToString) -> Trouble {
    Trouble::Fault(Fault { symptom, is_ours: true, pass: None, message: message.to_string() })
}

fn theirs(symptom: Symptom, message: impl ToString) -> Trouble {
    Trouble::Fault(Fault { symptom, is_ours: false, pass: None, message: message.to_string() })
}

/// Makes a fault of a panic in `work`, where panics unwind.
pub(crate) fn guarded<T>(work: impl FnOnce() -> Result<T, Trouble>) -> Result<T, Trouble> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let text =
            panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        Err(ours(Symptom::Crash, format!("panicked: {}", text.unwrap_or_default())))
    })
}

fn first_error(compilation: &Compilation) -> Option<&str> {
    compilation.diagnostics.iter().find(|it| it.severity == Severity::Error).map(|it| it.message.as_str())
}

/// The modules of `files` with no pass run on them, or the first error.
fn as_written(files: Vec<File>) -> Result<Vec<Module>, String> {
    let compilation = compile(&Request { files, options: Options::default() }).map_err(|error| error.0)?;
    first_error(&compilation).map_or(Ok(()), Err)?;
    lowered(&compilation, Shader::ast)
}

/// The module for the tree that `tree` gives of each stage.
fn lowered(compilation: &Compilation, tree: fn(&Shader) -> Option<&Ast>) -> Result<Vec<Module>, String> {
    let module = |shader: &Shader| {
        let mut diagnostics = Diagnostics::default();
        let lowered = tree(shader)
            .and_then(|tree| shaderlens_lower::lower(tree, &Default::default(), &mut diagnostics));
        lowered
            .or_else(|| shader.module().cloned())
            .ok_or_else(|| shaderlens_check::refusal(&diagnostics).message)
    };
    compilation.shaders.iter().map(module).collect()
}

/// Runs the program and our output for it. If those agree and there is an opponent, gives the question for that.
pub(crate) fn begin(
    case: &Case,
    request: &Request,
    opponent: Opponent,
) -> Result<Option<(Pending, Question)>, Trouble> {
    // One compile gives the program both as it was written and as it ends.
    let options = Options { keeps_parsed: true, ..request.options.clone() };
    let compilation = compile(&Request { files: request.files.clone(), options })
        .map_err(|error| Trouble::Skip(error.0))?;
    let modules = match compilation.shaders.first().and_then(|shader| shader.parsed.as_ref()) {
        Some(_) => lowered(&compilation, |shader| shader.parsed.as_ref()),
        None => as_written(request.files.clone()),
    };
    let modules = modules.map_err(|message| ours(Symptom::Refusal, message))?;
    let baseline = Baseline::new(modules, &case.inputs).map_err(|error| ours(Symptom::Undefined, error))?;
    baseline.undefined().map_or(Ok(()), |cause| Err(ours(Symptom::Undefined, cause)))?;
    let output = match request.options.format {
        Some(format) => own_output(request, &compilation, format, &baseline)
            .map_err(|trouble| blamed(trouble, request, &baseline))?,
        None => {
            let files = request.files.iter().map(|file| (file.name.clone(), file.contents().to_vec()));
            Output { files: files.collect(), takes_the_inputs: true }
        }
    };
    let question = match opponent {
        Opponent::Passes => return Ok(None),
        Opponent::Compiler => Question::Compile(output.files),
        Opponent::Gpu => Question::Draw(Box::new(case.link(request))),
    };
    let baseline = output.takes_the_inputs.then_some(baseline);
    Ok(Some((Pending { request: request.clone(), baseline }, question)))
}

/// Our output, once it is seen to be valid and to compute what it should.
fn own_output(
    request: &Request,
    compilation: &Compilation,
    format: Format,
    baseline: &Baseline,
) -> Result<Output, Trouble> {
    if let Some(message) = first_error(compilation) {
        let takes_all =
            matches!(format, Format::Spirv | Format::SpirvAsm) && request.options.vulkan.is_none();
        let is_fair =
            compilation.failure == Some(Phase::Output) && !takes_all && unsound_step(message).is_none();
        return Err(if is_fair { Trouble::Skip(message.into()) } else { ours(Symptom::Refusal, message) });
    }
    let file = |shader: &Shader| {
        // Other compilers go by the last extension, which for GLSL must be the stage's.
        let extension =
            if format == Format::Glsl { String::new() } else { format!(".{}", format.extension()) };
        (format!("generated.{}{extension}", shader.language.stage), shader.output().unwrap_or_default())
    };
    let files: Vec<_> = compilation.shaders.iter().map(file).collect();
    let is_read_back = matches!(format, Format::Spirv | Format::SpirvAsm | Format::Glsl);
    let modules = match is_read_back {
        true => read_back(&files).map_err(|message| ours(Symptom::InvalidOutput, message))?,
        // Nothing here runs the other languages, but the passes on the way to them can be checked.
        false => compilation.shaders.iter().filter_map(|shader| shader.module().cloned()).collect(),
    };
    let difference = baseline.difference(modules);
    if !is_read_back && !matches!(difference, Ok(None)) && is_only_reshaped(request, baseline) {
        return Ok(Output { files, takes_the_inputs: false });
    }
    match difference.map_err(|error| Trouble::Skip(error.message))? {
        Some(difference) => Err(ours(Symptom::WrongResult, difference)),
        None => Ok(Output { files, takes_the_inputs: true }),
    }
}

/// Whether a pass gives the inputs another shape, which their values no longer fit, and all before it is right.
fn is_only_reshaped(request: &Request, baseline: &Baseline) -> bool {
    let Ok(traced) = compile_with(request, Host::untimed()) else { return false };
    let reshapes = |step: &Step| step.changed && RESHAPING_PASSES.contains(&step.kind.name());
    let first = traced.shaders.iter().filter_map(|shader| shader.steps.iter().position(reshapes)).min();
    first.is_some_and(|first| baseline.first_difference(&traced).is_none_or(|(_, step, _)| step >= first))
}

/// Validates the output of any compiler, whose language its contents tell.
fn read_back(output: &[(String, Vec<u8>)]) -> Result<Vec<Module>, String> {
    if output.iter().all(|(_, bytes)| shaderlens_read::is_binary(bytes)) {
        return output
            .iter()
            .map(|(_, bytes)| shaderlens_read::binary(bytes).map_err(|error| error.to_string()))
            .collect();
    }
    let file = |(name, bytes): &(String, Vec<u8>)| {
        let (text, stem) =
            (String::from_utf8_lossy(bytes), Vec::from_iter(name.split('.').take(2)).join("."));
        let extension = match SourceLanguage::of_text(&text) {
            SourceLanguage::Glsl => "",
            SourceLanguage::Spirv => ".spvasm",
            SourceLanguage::Wgsl => ".wgsl",
        };
        File::new(stem + extension, &*text)
    };
    as_written(output.iter().map(file).collect())
}

/// The step that the verifier's `message` is about.
fn unsound_step(message: &str) -> Option<&str> {
    message.strip_prefix('`')?.split_once("` left a ").map(|(step, _)| step)
}

/// Finds the first step at fault, by verifying and running the program after each.
fn blamed(trouble: Trouble, request: &Request, baseline: &Baseline) -> Trouble {
    let Trouble::Fault(mut fault) = trouble else { return trouble };
    let host = Host { verify: true, ..Host::untimed() };
    let Ok(compilation) = compile_with(request, host) else { return Trouble::Fault(fault) };
    if let Some((step, message)) =
        first_error(&compilation).and_then(|message| Some((unsound_step(message)?, message)))
    {
        fault = Fault {
            symptom: Symptom::InvalidOutput,
            pass: Some(step.into()),
            message: message.into(),
            ..fault
        };
    } else if fault.symptom == Symptom::WrongResult
        && let Some((shader, step, difference)) = baseline.first_difference(&compilation)
    {
        let kind = compilation.shaders[shader].steps[step].kind;
        if kind.pass().is_some_and(|pass| pass.changes_results) {
            return Trouble::Skip(format!("`{}` is meant to change results", kind.name()));
        }
        fault = Fault { pass: Some(kind.name().into()), message: difference.to_string(), ..fault };
    }
    Trouble::Fault(fault)
}

impl Pending {
    pub fn finish(self, case: &Case, question: &Question, answer: Answer) -> Result<(), Trouble> {
        let difference = match (question, answer) {
            (_, Answer::Failed(symptom, message)) => return Err(theirs(symptom, message)),
            (Question::Compile(files), Answer::Compiled(products)) => {
                let output: Vec<_> = files.iter().map(|(name, _)| name.clone()).zip(products).collect();
                let modules =
                    read_back(&output).map_err(|message| theirs(Symptom::InvalidOutput, message))?;
                let reshaped =
                    || Trouble::Skip("the output is valid, but its inputs have another shape".into());
                let difference = self
                    .baseline
                    .ok_or_else(reshaped)?
                    .difference(modules)
                    .map_err(|error| Trouble::Skip(error.message))?;
                difference.map(|difference| difference.to_string())
            }
            (Question::Draw(_), Answer::Drawn(picture)) => {
                let reference = Reference::new(&self.request, &case.inputs);
                let reference = reference.ok_or_else(|| Trouble::Skip("the program draws nothing".into()))?;
                reference.disagreement(&picture).map(|disagreement| disagreement.to_string())
            }
            (_, Answer::Accepted) => None,
            _ => return Err(Trouble::Skip("the answer is to another kind of question".into())),
        };
        difference.map_or(Ok(()), |message| Err(theirs(Symptom::WrongResult, message)))
    }
}
