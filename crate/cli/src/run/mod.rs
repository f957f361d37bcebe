//! `run`: compiles a program, interprets it on all cores, and writes its picture or its buffers.

mod arguments;
mod inputs;
mod threads;

use std::fmt::Write as _;
use std::path::PathBuf;

use shaderlens_base::{Diagnostics, Stage};
use shaderlens_driver::{Compilation, Format};
use shaderlens_run::{
    Arithmetic, Error, ErrorKind, Inputs, Invocation, Outcome, Runnable, Settings, json, warnings,
};

pub use self::arguments::Run;
use self::threads::run_on_threads;
use crate::compile::report_diagnostics;
use crate::destination::Destination;
use crate::failure::Failure;
use crate::input::Input;
use crate::report;

pub fn run(arguments: &Run) -> Result<(), Failure> {
    let mut input = Input::read(&arguments.source)?;
    input.read_recipe(arguments.recipe.path.as_deref())?;
    let options = &mut input.link.program.options;
    arguments.target.apply(options);
    if arguments.target.chooses_passes() || options.recipe.is_some() {
        options.to.get_or_insert_with(|| Format::Spirv.name().into());
    }
    let program = Runnable::compile(input.request()?, input.host())?;
    let (source, compilation) = (program.source(), program.output());
    report_diagnostics(source)?;
    if compilation.has_errors() {
        report_diagnostics(compilation)?;
    }

    let preview = &input.link.preview;
    let stage = compilation.shaders.last().map_or(Stage::Fragment, |shader| shader.language.stage);
    let settings = Settings {
        arithmetic: if arguments.mediump || preview.mediump {
            Arithmetic::Mediump
        } else {
            Arithmetic::Exact
        },
        checks: !arguments.unchecked,
        watch: arguments.watch.map(|at| invocation(stage, at)),
        budget: arguments.budget,
    };
    let as_written =
        |inputs: &Inputs| program.as_written(inputs, &settings).map_err(|error| refuse(source, error));
    let inputs = inputs::gather(arguments, preview, &as_written)?;
    let job = program.job(&inputs, &settings).map_err(|error| refuse(compilation, error))?;
    let result = || run_on_threads(&job, arguments.threads).map_err(|error| refuse(compilation, error));

    let destination = Destination::of_one(arguments.output.as_deref());
    let is_json =
        arguments.json || destination.path().extension().is_some_and(|it| it.eq_ignore_ascii_case("json"));
    let bytes = if arguments.inputs {
        json::interface(job.interface()).into_bytes()
    } else if stage == Stage::Fragment && !is_json && settings.watch.is_none() {
        if destination.is_terminal() {
            return Err(Failure::Call(
                "a picture is binary: name a file with `-o`, or read it with `--json`".into(),
            ));
        }
        let picture = report_findings(compilation, result()?).to_png(inputs.size);
        picture.map_err(|error| Failure::Call(format!("cannot make the picture: {error}")))?
    } else {
        let outcome = report_findings(compilation, result()?);
        if settings.watch.is_some() { observations(compilation, &outcome) } else { json::outcome(&outcome) }
            .into_bytes()
    };
    let mut read = input.paths(&source.sources);
    read.extend(arguments.textures.iter().map(|(_, file)| PathBuf::from(file)));
    destination.write(bytes, &read)
}

fn refuse(compilation: &Compilation, error: Error) -> Failure {
    if error.kind == ErrorKind::Input {
        return Failure::Call(error.message);
    }
    let mut diagnostics = Diagnostics::default();
    let diagnostic = diagnostics.error(error.span, error.message);
    if error.kind == ErrorKind::Endless {
        diagnostic.note("`--budget` allows more steps");
    }
    report::diagnostics(diagnostics.as_slice(), &compilation.sources);
    Failure::Shaders
}

fn invocation(stage: Stage, [x, y, z]: [u32; 3]) -> Invocation {
    match stage {
        Stage::Fragment => Invocation::Pixel([x, y]),
        Stage::Compute => Invocation::Compute([x, y, z]),
        _ => Invocation::Vertex(x),
    }
}

fn report_findings(compilation: &Compilation, outcome: Outcome) -> Outcome {
    report::diagnostics(&warnings(&outcome), &compilation.sources);
    outcome
}

/// A line for each value in the watched invocation, with the source that gave it.
fn observations(compilation: &Compilation, outcome: &Outcome) -> String {
    /// The characters of an expression that are shown.
    const LONGEST: usize = 60;
    if outcome.observations.is_empty() {
        report::warning("the watched invocation did not run, or computed nothing");
    }
    let (mut text, mut lines) = (String::new(), report::Lines::new(&compilation.sources));
    for observation in &outcome.observations {
        let Some((file, range)) = compilation.sources.locate(observation.span) else { continue };
        let (place, file) = (lines.place(observation.span).unwrap_or_default(), &compilation.sources[file]);
        let source: String =
            file.text[range].lines().next().unwrap_or_default().chars().take(LONGEST).collect();
        let values = json::components(observation.ty, observation.values.iter().copied().map(Some));
        let undefined =
            observation.undefined.map(|cause| format!(" (undefined: {cause})")).unwrap_or_default();
        writeln!(text, "{place}: {source} is {values}{undefined}").ok();
    }
    text
}
