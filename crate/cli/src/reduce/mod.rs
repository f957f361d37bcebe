//! `reduce`: drives the reducer with a test, and saves each step.

mod arguments;
mod judge;
mod progress;
mod recipe;
mod save;

use std::path::PathBuf;

use shaderlens_driver::{File, Options, Request, Role, SourceLanguage, compile_with};
use shaderlens_interpret::Inputs;
use shaderlens_reduce::{Reducer, Settings, Stop, Test};
use shaderlens_share::Preview;

pub use arguments::Reduce;
use judge::{Judge, Verdict};
use progress::{Progress, size};
use save::Saver;

use crate::failure::Failure;
use crate::input::{Input, STANDARD_INPUT};
use crate::{interrupt, report, terminal};

/// The picture on which undefined behaviour is looked for.
const SIZE: [u32; 2] = [24, 16];

/// The names that are listed when some could not be stripped, and the characters of each. A string can hold a source.
const SHOWN_WORDS: usize = 20;
const SHOWN_CHARACTERS: usize = 40;

pub fn reduce(arguments: &Reduce) -> Result<(), Failure> {
    let mut input = Input::read_keeping_binaries(&arguments.source)?;
    arguments.target.apply(&mut input.link.program.options);
    input.read_recipe(arguments.recipe.as_deref())?;
    let (mut request, read) = whole_request(&input)?;
    let inputs = inputs(&input.link.preview);
    if request.options.recipe.is_some() {
        return recipe::shrink_recipe(arguments, request, &inputs, read);
    }
    let mut judge = Judge::new(arguments, &mut request, &inputs)?;
    let is_about_results = matches!(judge, Judge::Command(_) | Judge::BuiltIn(Test::PassChanges(_), _));
    let settings = Settings {
        inputs: (is_about_results && !arguments.allow_undefined).then_some(inputs),
        // A command that is given fewer files could fail for that reason alone, which may be what it tests.
        drops_stages: arguments.test.is_none(),
        allows_invalid: arguments.allow_invalid,
        strips_names: arguments.strip,
        budget: arguments.max_tests.map(Into::into),
    };
    let mut reducer = Reducer::new(request, settings);
    let original = reducer.best().clone();
    let mut saver = Saver::new(arguments.output.as_deref(), &original, read)?;
    interrupt::watch();
    let mut progress = Progress::new();
    let ending = drive(&mut reducer, &mut judge, &mut saver, &mut progress, arguments);
    progress.clear();
    let (stop, last) = ending?;
    if stop == Stop::DoesNotHold {
        return Err(judge.refusal(&original.request, last));
    }
    if progress.has_held && (stop != Stop::Flaky || progress.has_improved) {
        saver.finish(reducer.best())?;
    }
    let (tests, time) = (reducer.tests(), progress.start.elapsed().as_secs_f64());
    let sizes = format!("{} to {}", size(&original), size(reducer.best()));
    terminal::say(&format!("reduced {sizes} with {tests} tests in {time:.1} s; stopped because {stop}\n"));
    if arguments.strip {
        warn_of_private_words(&reducer.private_words());
    }
    interrupt::pass_on();
    if stop == Stop::Flaky {
        return Err(Failure::Input(
            "the test must give one verdict for one program, so the result may not show the fault".into(),
        ));
    }
    Ok(())
}

/// Gives why it stopped, and the last verdict.
fn drive(
    reducer: &mut Reducer,
    judge: &mut Judge,
    saver: &mut Saver<'_>,
    progress: &mut Progress,
    arguments: &Reduce,
) -> Result<(Stop, Option<Verdict>), Failure> {
    let mut last = None;
    loop {
        if let Some(stop) = reducer.stop() {
            return Ok((stop, last));
        }
        for verdict in judge.test(&reducer.candidates(arguments.jobs.get().into()))? {
            // A command that was cut short has given no verdict.
            if interrupt::is_requested() {
                break;
            }
            progress.has_held |= verdict.holds;
            if reducer.tell(last.insert(verdict).holds) {
                progress.has_improved = true;
                saver.update(reducer.best())?;
                break;
            }
        }
        if interrupt::is_requested() {
            reducer.halt(Stop::Interrupted);
        } else if arguments.max_time.is_some_and(|limit| progress.start.elapsed() >= limit) {
            reducer.halt(Stop::Budget);
        }
        progress.show(reducer);
    }
}

/// The program with the files that it includes, and with a name for standard input that a command can go by; and
/// the paths that were read for it.
fn whole_request(input: &Input) -> Result<(Request, Vec<PathBuf>), Failure> {
    let mut request = input.request()?;
    let included = std::cell::RefCell::new(Vec::new());
    let read = |path: &str| {
        let text = input.host().read.map_or(Ok(None), |read| read(path))?;
        let name = shaderlens_driver::included_path("", path);
        included
            .borrow_mut()
            .extend(text.clone().map(|text| File { role: Some(Role::Include), ..File::new(name, text) }));
        Ok(text)
    };
    let options = Options { format: None, ..request.options.clone() };
    let host = shaderlens_driver::Host { read: Some(&read), ..input.host() };
    let compilation = compile_with(&Request { files: request.files.clone(), options }, host)?;
    for shader in &compilation.shaders {
        let file = &mut request.files[shader.file];
        let extension = match shader.source {
            SourceLanguage::Glsl => shader.language.stage.name(),
            SourceLanguage::Spirv if file.binary.is_some() => "spv",
            SourceLanguage::Spirv => "spvasm",
            SourceLanguage::Wgsl => "wgsl",
        };
        if file.name == STANDARD_INPUT {
            file.name = format!("stdin.{extension}");
        }
    }
    for file in included.into_inner() {
        if request.files.iter().all(|known| known.name != file.name) {
            request.files.push(file);
        }
    }
    Ok((request, input.paths(&compilation.sources)))
}

/// What `run` would give the program, with a link's values, on a small picture.
fn inputs(preview: &Preview) -> Inputs {
    let values = preview.values.iter().map(|value| (value.name.clone(), value.numbers.clone())).collect();
    Inputs { size: SIZE, time: preview.time, values, ..Inputs::default() }
}

fn warn_of_private_words(words: &[String]) {
    let shown: Vec<_> =
        words.iter().take(SHOWN_WORDS).map(|word| format!("`{word:.SHOWN_CHARACTERS$}`")).collect();
    if !shown.is_empty() {
        let rest = if words.len() > shown.len() { " and more" } else { "" };
        report::warning(&format!("these could not be stripped: {}{rest}", shown.join(", ")));
    }
}
