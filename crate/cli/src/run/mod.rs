//! `run`: compiles a program, interprets it on all cores, and writes its picture or its buffers.

mod inputs;

use std::fmt::Write as _;
use std::io::{self, IsTerminal};
use std::path::Path;
use std::sync::atomic::{AtomicU32, Ordering};
use std::thread;

use shaderlens_base::{Diagnostics, Stage};
use shaderlens_driver::{Compilation, Format};
use shaderlens_run::{
    Arithmetic, Error, ErrorKind, Inputs, Invocation, Job, Outcome, Runnable, Settings, json, warnings,
};

use crate::arguments::Run;
use crate::compile::report_diagnostics;
use crate::failure::Failure;
use crate::input::Input;
use crate::{output, report};

/// How many shares of a picture each thread takes on average. Rows differ in cost, so one each would be uneven.
const SHARES: u32 = 8;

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

    let path = arguments.output.as_deref().filter(|path| !matches!(path.to_str(), Some("-" | "/dev/stdout")));
    let is_json =
        arguments.json || path.and_then(Path::extension).is_some_and(|it| it.eq_ignore_ascii_case("json"));
    let bytes = if arguments.inputs {
        json::interface(job.interface()).into_bytes()
    } else if stage == Stage::Fragment && !is_json && settings.watch.is_none() {
        if path.is_none() && io::stdout().is_terminal() {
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
    let Some(path) = path else { return output::print(&bytes) };
    let shaders = source.sources.files().filter(|_| !input.is_link).map(|(_, file)| Path::new(&file.name));
    let read: Vec<_> = shaders.chain(arguments.textures.iter().map(|(_, file)| Path::new(file))).collect();
    output::write(None, &[(path.to_owned(), bytes)], &read)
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

/// The same outcome as one thread gives, as the shares are joined in order.
fn run_on_threads(job: &Job, threads: Option<u32>) -> Result<Outcome, Error> {
    let cores = || thread::available_parallelism().map_or(1, |cores| cores.get() as u32);
    let (parts, next) = (job.parts(), AtomicU32::new(0));
    let threads = threads.unwrap_or_else(cores).min(parts);
    if threads <= 1 {
        return job.run();
    }
    let size = parts.div_ceil(threads * SHARES);
    let work = || {
        let mut done = Vec::new();
        while let Some(first) = Some(next.fetch_add(size, Ordering::Relaxed)).filter(|&first| first < parts) {
            let outcome = job.run_parts(first..parts.min(first + size));
            if outcome.is_err() {
                next.store(parts, Ordering::Relaxed);
            }
            done.push((first, outcome));
        }
        done
    };
    let mut shares = thread::scope(|scope| {
        // Whatever threads the system refuses, this one is left to do the work.
        let others: Vec<_> =
            (1..threads).flat_map(|_| thread::Builder::new().spawn_scoped(scope, work)).collect();
        let mut shares = work();
        for other in others {
            shares.extend(other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        }
        shares
    });
    shares.sort_by_key(|(first, _)| *first);
    let mut outcomes = shares.into_iter().map(|(_, outcome)| outcome);
    let mut whole = outcomes.next().transpose()?.unwrap_or_default();
    outcomes.try_for_each(|share| share.map(|share| whole.append(share)))?;
    Ok(whole)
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
