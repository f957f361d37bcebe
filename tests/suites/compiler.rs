//! Calls the compiler for the suites, and turns its errors into verdicts.

use shaderlens_base::{Diagnostic, Severity};
use shaderlens_driver::{Compilation, File, Format, GlslVersion, Host, Options, Request};
use shaderlens_judges::corpus::{Case, Expect};
use shaderlens_judges::{Shader, Verdict, spirv_tools};

/// Compiles a program, verifying the result of every pass.
pub fn compile(shaders: &[Shader], options: Options) -> Compilation {
    compile_with(shaders, options, Host::default())
}

/// The same, with what `host` lends.
pub fn compile_with(shaders: &[Shader], options: Options, host: Host<'_>) -> Compilation {
    let file =
        |shader: &Shader| File::shader(format!("case.{}", shader.stage), shader.text.as_str(), shader.stage);
    let request = Request { files: shaders.iter().map(file).collect(), options };
    shaderlens_driver::compile_with(&request, Host { verify: true, ..host }).expect("a sensible request")
}

/// The default options for a format.
pub fn to(format: Format) -> Options {
    Options { format: Some(format), ..Options::default() }
}

/// Compiles a program that must have no errors.
pub fn build(shaders: &[Shader], options: Options) -> Verdict<Compilation> {
    build_with(shaders, options, Host::default())
}

/// The same, with what `host` lends.
pub fn build_with(shaders: &[Shader], options: Options, host: Host<'_>) -> Verdict<Compilation> {
    let compilation = compile_with(shaders, options, host);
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

/// Our SPIR-V for a program.
pub fn spirv(shaders: &[Shader]) -> Verdict<Vec<Vec<u32>>> {
    modules(&build(shaders, to(Format::Spirv))?)
}

/// Checks that spirv-val accepts a program's modules, and that spirv-as makes the same modules from their text.
pub fn gives_valid_spirv(shaders: &[Shader]) -> Verdict {
    let compilation = build(shaders, to(Format::SpirvAsm))?;
    let needs_scalar_layout = shaders.iter().any(|shader| shader.text.contains("GL_EXT_scalar_block_layout"));
    let validate =
        if needs_scalar_layout { spirv_tools::validate_with_scalar_layout } else { spirv_tools::validate };
    compilation.shaders.iter().zip(modules(&compilation)?).try_for_each(|(shader, module)| {
        validate(&module)?;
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

/// Gives our GLSL to a judge, and adds that GLSL to a refusal.
pub fn with_glsl<T>(shaders: &[Shader], judge: impl FnOnce(&[Shader]) -> Verdict<T>) -> Verdict<T> {
    let output = glsl(shaders, None)?;
    judge(&output).map_err(|message| {
        let short = output.iter().filter(|shader| shader.text.len() < 4096);
        short.fold(message, |message, shader| format!("{message}\n--- our {}\n{}", shader.stage, shader.text))
    })
}
