//! Calls the compiler for the suites, and turns its errors into verdicts.

use shaderlens_base::{Diagnostic, Severity};
use shaderlens_driver::{Compilation, File, Format, GlslVersion, Host, Options, Request};
use shaderlens_ir::Module;
use shaderlens_judges::corpus::{Case, Expect};
use shaderlens_judges::{Shader, Verdict, spirv_tools, tools};

/// Compiles a program, verifying the result of every pass.
pub fn compile(shaders: &[Shader], options: Options) -> Compilation {
    compile_with(shaders, options, Host::default())
}

/// The same, with what `host` lends.
pub fn compile_with(shaders: &[Shader], options: Options, host: Host<'_>) -> Compilation {
    let file =
        |shader: &Shader| File::shader(format!("case.{}", shader.stage), shader.text.as_str(), shader.stage);
    verified(shaders.iter().map(file).collect(), options, host)
}

fn verified(files: Vec<File>, options: Options, host: Host<'_>) -> Compilation {
    shaderlens_driver::compile_with(&Request { files, options }, Host { verify: true, ..host })
        .expect("a sensible request")
}

/// The default options for a format.
pub fn to(format: Format) -> Options {
    Options { format: Some(format), ..Options::default() }
}

/// The same with `-O`.
pub fn optimized(format: Format) -> Options {
    Options { optimize: true, ..to(format) }
}

/// Compiles a program that must have no errors.
pub fn build(shaders: &[Shader], options: Options) -> Verdict<Compilation> {
    build_with(shaders, options, Host::default())
}

/// The same, with what `host` lends.
pub fn build_with(shaders: &[Shader], options: Options, host: Host<'_>) -> Verdict<Compilation> {
    without_errors(compile_with(shaders, options, host))
}

/// Compiles SPIR-V modules that must have no errors.
pub fn build_spirv(modules: &[Vec<u32>], options: Options) -> Verdict<Compilation> {
    let file =
        |(index, module): (usize, &Vec<u32>)| File::spirv(format!("{index}.spv"), tools::bytes(module));
    without_errors(verified(modules.iter().enumerate().map(file).collect(), options, Host::default()))
}

/// What the driver makes of one SPIR-V module.
pub fn rebuilt(module: &[u32], options: Options) -> Verdict<Module> {
    ir(&build_spirv(&[module.to_vec()], options)?).pop().ok_or_else(|| "there is no module".into())
}

fn without_errors(compilation: Compilation) -> Verdict<Compilation> {
    match compilation.diagnostics.iter().find(|diagnostic| diagnostic.severity == Severity::Error) {
        Some(error) => Err(describe(&compilation, error)),
        None => Ok(compilation),
    }
}

/// A diagnostic's message, and the line that it is about.
pub fn describe(compilation: &Compilation, diagnostic: &Diagnostic) -> String {
    let place = compilation.sources.locate(diagnostic.span).map(|(file, range)| {
        let file = &compilation.sources[file];
        let line = file.text[..range.start].matches('\n').count();
        let text: String = file.text.lines().nth(line).unwrap_or_default().trim().chars().take(160).collect();
        format!("\n{}:{}: {text}", file.name, line + 1)
    });
    format!("{}: {}{}", diagnostic.severity, diagnostic.message, place.unwrap_or_default())
}

/// Checks that a case is accepted, or refused at the right point.
pub fn gives_verdict(case: &Case) -> Verdict {
    use shaderlens_driver::Phase::{Compile, Link};
    if case.is_valid() {
        return build(&case.shaders, Options::default()).map(drop);
    }
    let compilation = compile(&case.shaders, Options::default());
    // Cases with one prefix break the same kind of rule, so it makes a useful heading.
    let family = case.name.split('.').skip(1).take(2).collect::<Vec<_>>().join(".");
    match (case.expect, compilation.failure) {
        (Expect::CompileFails, Some(Compile)) | (Expect::LinkFails, Some(Link)) => Ok(()),
        (Expect::CompileOrLinkFails, Some(_)) => Ok(()),
        (expect, None) => Err(format!("accepted, but {expect:?}: {family}")),
        (expect, Some(phase)) => Err(format!(
            "{expect:?}, but refused in {phase:?}: {}",
            describe(&compilation, &compilation.diagnostics[0])
        )),
    }
}

/// One module for each stage.
pub fn modules(compilation: &Compilation) -> Verdict<Vec<Vec<u32>>> {
    let module = |shader: &shaderlens_driver::Shader| shader.spirv().map(<[u32]>::to_vec);
    compilation.shaders.iter().map(module).collect::<Option<_>>().ok_or_else(|| "there is no SPIR-V".into())
}

/// The IR of each stage that has some.
pub fn ir(compilation: &Compilation) -> Vec<Module> {
    compilation.shaders.iter().filter_map(|shader| shader.module().cloned()).collect()
}

/// Our SPIR-V for a program.
pub fn spirv(shaders: &[Shader]) -> Verdict<Vec<Vec<u32>>> {
    modules(&build(shaders, to(Format::Spirv))?)
}

/// Asks spirv-val about a module of `shaders`, on a device that has scalar block layout only if they ask for it.
pub fn validate(shaders: &[Shader], module: &[u32]) -> Verdict {
    match shaders.iter().any(|shader| shader.text.contains("GL_EXT_scalar_block_layout")) {
        true => spirv_tools::validate_with_scalar_layout(module),
        false => spirv_tools::validate(module),
    }
}

/// Checks that spirv-val accepts a program's modules, and that spirv-as makes the same modules from their text.
pub fn gives_valid_spirv(shaders: &[Shader]) -> Verdict {
    let compilation = build(shaders, to(Format::SpirvAsm))?;
    compilation.shaders.iter().zip(modules(&compilation)?).try_for_each(|(shader, module)| {
        validate(shaders, &module)?;
        spirv_tools::round_trips(shader.text().ok_or("there is no text")?, &module)
    })
}

/// Our GLSL for a program, in `version` or else in its own.
pub fn glsl(shaders: &[Shader], version: Option<GlslVersion>) -> Verdict<Vec<Shader>> {
    texts(&build(shaders, Options { glsl_version: version, ..to(Format::Glsl) })?)
}

/// The text of each stage.
pub fn texts(compilation: &Compilation) -> Verdict<Vec<Shader>> {
    let output =
        |shader: &shaderlens_driver::Shader| Some(Shader::new(shader.language.stage, shader.text()?));
    compilation.shaders.iter().map(output).collect::<Option<_>>().ok_or_else(|| "there is no GLSL".into())
}

/// Gives our GLSL for a program to a judge.
pub fn with_glsl<T>(shaders: &[Shader], judge: impl FnOnce(&[Shader]) -> Verdict<T>) -> Verdict<T> {
    judged(&glsl(shaders, None)?, judge)
}

/// Gives `output` to a judge, and adds its text to a refusal.
pub fn judged<T>(output: &[Shader], judge: impl FnOnce(&[Shader]) -> Verdict<T>) -> Verdict<T> {
    judge(output).map_err(|message| {
        let short = output.iter().filter(|shader| shader.text.len() < 16_384);
        short.fold(message, |message, shader| format!("{message}\n--- our {}\n{}", shader.stage, shader.text))
    })
}
