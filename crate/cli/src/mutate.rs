//! `mutate` and `replay`, with their flags. The doc comments on those are the text of `--help`.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use clap::Args;
use shaderlens_base::{Stage, closest_name, limits};
use shaderlens_driver::{Format, Mutating, Replayed, compile_with};
use shaderlens_mutate::{KINDS, Kind, KnownUniform};

use crate::arguments::{Source, Target, named_numbers, stages};
use crate::compile::{report_diagnostics, warn_of_idle_flags};
use crate::destination::Destination;
use crate::failure::Failure;
use crate::input::Input;
use crate::{output, report, stages, terminal};

#[derive(Args)]
pub struct Mutate {
    /// What decides the random choices
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// The number of mutations
    #[arg(long, value_name = "K", default_value_t = 100, value_parser = clap::value_parser!(u32).range(..=limits::MUTATIONS as i64))]
    steps: u32,
    /// Write the variant to this file, or with several shaders into this folder [default: standard output]
    #[arg(short, long, value_name = "PATH")]
    output: Option<PathBuf>,
    /// Write the recipe to this file
    #[arg(long, value_name = "JSON")]
    recipe: Option<PathBuf>,
    /// Promise that a uniform has this value in every run, as in tint=1,0.5,0, so that it can hide constants
    #[arg(long = "uniform", value_name = "NAME=VALUE", value_parser = named_numbers)]
    uniforms: Vec<(String, Vec<f64>)>,
    /// Leave these kinds of mutation out
    #[arg(long, value_name = "A,B", value_delimiter = ',', value_parser = kind)]
    without: Vec<&'static Kind>,
    /// The stage of a program that is mutated [default: the last]
    #[arg(long, value_name = "STAGE", value_parser = stages())]
    in_stage: Option<Stage>,
    /// List the kinds of mutation
    #[arg(long, exclusive = true)]
    list: bool,
    #[command(flatten)]
    source: Source,
    #[command(flatten)]
    target: Target,
}

#[derive(Args)]
#[command(override_usage = "shaderlens replay [OPTIONS] <FILE>... <RECIPE>")]
#[command(mut_arg("files", |files| files.help("The stages of one program and then the recipe, or a link that holds both")))]
pub struct Replay {
    /// Write the variant to this file, or with several shaders into this folder [default: standard output]
    #[arg(short, long, value_name = "PATH")]
    output: Option<PathBuf>,
    #[command(flatten)]
    source: Source,
    #[command(flatten)]
    target: Target,
}

fn kind(name: &str) -> Result<&'static Kind, String> {
    Kind::named(name.trim()).ok_or_else(|| {
        match closest_name(name, &mut KINDS.iter().map(|kind| kind.name)) {
            Some(close) => format!("did you mean `{close}`?"),
            None => "`shaderlens mutate --list` lists the kinds".to_owned(),
        }
    })
}

pub fn mutate(arguments: &Mutate) -> Result<(), Failure> {
    if arguments.list {
        let mut text = String::new();
        KINDS.iter().for_each(|kind| _ = writeln!(text, "{}\n    {}", kind.name, kind.summary));
        return output::print(text.as_bytes());
    }
    let mut uniforms: Vec<KnownUniform> = Vec::new();
    for (name, values) in arguments.uniforms.iter().cloned() {
        uniforms.retain(|earlier| earlier.name != name);
        uniforms.push(KnownUniform { name, values });
    }
    let mutating = Mutating {
        seed: arguments.seed,
        steps: arguments.steps as usize,
        stage: arguments.in_stage,
        options: shaderlens_mutate::Options { uniforms, skipped: arguments.without.clone() },
    };
    let input = Input::read_keeping_binaries(&arguments.source)?;
    let (output, recipe) = (arguments.output.as_deref(), arguments.recipe.as_deref());
    let made = write_variant(input, &arguments.target, output, Some(mutating), recipe)?;
    if let Some(Replayed { records, .. }) = made.filter(|made| made.records < arguments.steps as usize) {
        report::warning(&format!("only {records} mutations could be made"));
    }
    Ok(())
}

pub fn replay(mut arguments: Replay) -> Result<(), Failure> {
    let files = &mut arguments.source.files;
    let path = (files.len() > 1).then(|| files.pop()).flatten();
    let mut input = Input::read_keeping_binaries(&arguments.source)?;
    input.read_recipe(path.as_deref())?;
    if input.link.program.options.recipe.is_none() {
        return Err(Failure::Call("RECIPE is missing: name it after the shader".into()));
    }
    let replayed = write_variant(input, &arguments.target, arguments.output.as_deref(), None, None)?;
    if let Some(Replayed { records, skipped, .. }) = replayed {
        terminal::say(&format!(
            "applied {} of {records} records, and skipped {skipped}\n",
            records - skipped
        ));
    }
    Ok(())
}

/// The format that the extension of `path` stands for, in any letter case.
fn format_of(path: &Path) -> Option<Format> {
    let extension = path.extension().filter(|_| !path.is_dir())?;
    Format::ALL.iter().copied().find(|format| extension.eq_ignore_ascii_case(format.extension()))
}

/// Writes the variant that `mutating` makes, or else that of the input's recipe, and the recipe to `recipe`.
fn write_variant(
    mut input: Input,
    target: &Target,
    output: Option<&Path>,
    mutating: Option<Mutating>,
    recipe: Option<&Path>,
) -> Result<Option<Replayed>, Failure> {
    let options = &mut input.link.program.options;
    if let Some(format) = output.and_then(format_of) {
        options.to = Some(format.name().into());
    }
    target.apply(options);
    let mut request = input.request()?;
    let format = *request.options.format.get_or_insert(Format::Spirv);
    if format == Format::Preprocessed {
        return Err(Failure::Call(
            "mutations come after the preprocessor, so `--to preprocessed` shows none".into(),
        ));
    }
    warn_of_idle_flags(target, format);
    let destination = stages::destination(output, &request, format)?;
    request.options.mutating = mutating;
    let compilation = compile_with(&request, input.host())?;
    report_diagnostics(&compilation)?;
    let replayed = compilation.shaders.iter().find_map(|shader| shader.replayed.clone());
    let mut files = stages::files(destination, &request, &compilation.shaders, format);
    if let Some((path, replayed)) = recipe.zip(replayed.as_ref()) {
        files.push((Destination::of_one(Some(path)).path().to_owned(), replayed.recipe.as_bytes().to_vec()));
    }
    output::write(destination.folder(), &files, &input.paths(&compilation.sources))?;
    Ok(replayed)
}
