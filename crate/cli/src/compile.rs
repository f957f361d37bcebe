//! `check` and `compile`.

use std::time::Instant;

use shaderlens_driver::{Compilation, Format, Host, Request, Shader, SourceLanguage, compile_with};

use crate::arguments::{Check, Compile, Target};
use crate::failure::Failure;
use crate::input::Input;
use crate::{marks, output, report, stages, trace};

pub fn check(arguments: &Check) -> Result<(), Failure> {
    let input = Input::read_keeping_binaries(&arguments.source)?;
    let mut request = input.request()?;
    (request.options.format, request.options.no_link) = (None, arguments.no_link);
    let requests =
        if arguments.no_link && request.language().is_err() { by_language(&request) } else { vec![request] };
    let mut verdict = Ok(());
    for request in requests {
        verdict = verdict.and(report_diagnostics(&compile_with(&request, input.host())?));
    }
    verdict
}

/// Files that are not linked need not be in one language, but those of one request must.
fn by_language(request: &Request) -> Vec<Request> {
    let part = |&language: &SourceLanguage| Request {
        files: request.files.iter().filter(|file| file.language() == language).cloned().collect(),
        options: request.options.clone(),
    };
    SourceLanguage::ALL.iter().map(part).filter(|part| !part.files.is_empty()).collect()
}

pub fn compile(arguments: &Compile) -> Result<(), Failure> {
    let mut input = Input::read_keeping_binaries(&arguments.source)?;
    let shared = input.link.hash.take().map(|hash| (hash, input.link.program.options.clone()));
    arguments.target.apply(&mut input.link.program.options);
    input.read_recipe(arguments.recipe.path.as_deref())?;
    let request = input.request()?;
    let format = request.options.format.ok_or_else(|| {
        let formats: Vec<_> = Format::ALL.iter().map(|format| format.name()).collect();
        Failure::Call(format!("`--to FORMAT` is missing; the formats are {}", formats.join(", ")))
    })?;
    warn_of_idle_flags(&arguments.target, format);
    let format = if arguments.reflect { Format::Reflection } else { format };
    let destination = stages::destination(arguments.output.as_deref(), &request, format)?;

    let start = Instant::now();
    let clock = || start.elapsed();
    let is_traced = arguments.trace || arguments.check;
    let host = Host { trace: if is_traced { Some(&clock) } else { None }, ..input.host() };
    let mut compilation = compile_with(&request, host)?;
    if arguments.trace {
        trace::show(&request, &compilation);
    }
    report_diagnostics(&compilation)?;
    if arguments.check {
        marks::show(&request, &compilation)?;
    }
    if let Some((hash, options)) = shared
        && options == input.link.program.options
        && !arguments.source.changes_a_link()
        && Some(hash) != compilation.output_hash()
    {
        let release = input.link.compiler.as_deref().unwrap_or("unknown");
        report::warning(&format!(
            "the output differs from what the link's sender saw, with release {release}"
        ));
    }
    if arguments.reflect && !compilation.shaders.iter_mut().all(Shader::show_reflection) {
        return Err(Failure::Call("this output has no reflection for `--reflect` to write".into()));
    }
    let files = stages::files(destination, &request, &compilation.shaders, format);
    output::write_quickly(destination.folder(), &files, &input.paths(&compilation.sources))
}

pub fn report_diagnostics(compilation: &Compilation) -> Result<(), Failure> {
    report::diagnostics(&compilation.diagnostics, &compilation.sources);
    if compilation.has_errors() { Err(Failure::Shaders) } else { Ok(()) }
}

pub fn warn_of_idle_flags(flags: &Target, format: Format) {
    let is_spirv = matches!(format, Format::Spirv | Format::SpirvAsm);
    let idle = [
        ("--glsl-version", flags.glsl_version.is_some() && format != Format::Glsl),
        ("--target", flags.target.is_some() && !is_spirv),
        ("-g", flags.debug && !is_spirv),
    ];
    for (flag, _) in idle.into_iter().filter(|&(_, is_idle)| is_idle) {
        report::warning(&format!("`{flag}` has no effect with `--to {format}`"));
    }
}
