//! SPIR-V from other producers is read and written back whole, stays valid under `-O`, and runs as on lavapipe.

mod content;

use shaderlens_base::Diagnostics;
use shaderlens_driver::{File, Format, Host, Options, Request};
use shaderlens_ir::Module;
use shaderlens_judges::corpus::{self, Case};
use shaderlens_judges::foreign::{self, Build};
use shaderlens_judges::spirv_tools::{self, validate_with_scalar_layout as validate};
use shaderlens_judges::{Suite, Verdict, tools};
use shaderlens_read as read;

use crate::compiler;

fn from_binary(bytes: &[u8]) -> Verdict<Module> {
    read::binary(bytes).map_err(|error| format!("{}\nat byte {}", error.message, error.offset))
}

fn from_text(text: &str) -> Verdict<Module> {
    let mut diagnostics = Diagnostics::default();
    read::text(text, 1, &mut diagnostics).ok_or_else(|| {
        let error = &diagnostics.as_slice()[0];
        format!(
            "{}\n{}",
            error.message,
            text[error.span.start as usize - 1..].lines().next().unwrap_or_default()
        )
    })
}

/// The module that the driver makes of `module`, with the verifier on.
fn compiled(module: &[u32], options: Options) -> Verdict<Module> {
    let request = Request { files: vec![File::spirv("case.spv", tools::bytes(module))], options };
    let compilation = shaderlens_driver::compile_with(&request, Host { verify: true, ..Host::default() });
    let compilation = compilation.expect("a sensible request");
    match compilation.shaders[0].module().filter(|_| !compilation.has_errors()) {
        Some(module) => Ok(module.clone()),
        None => Err(compiler::describe(&compilation, &compilation.diagnostics[0])),
    }
}

fn optimized(module: &[u32]) -> Verdict<Module> {
    compiled(module, Options { optimize: true, ..compiler::to(Format::Spirv) })
}

/// Every way in gives the same module, and both ways out give back what came in.
fn is_kept(module: &[u32]) -> Verdict {
    let bytes = tools::bytes(module);
    let ours = from_binary(&bytes)?;
    let written = ours.to_words();
    validate(&written)?;
    content::is_same(module, &written)?;
    spirv_tools::round_trips(&ours.to_listing().text, &written)?;
    let swapped: Vec<_> = module.iter().flat_map(|word| word.to_be_bytes()).collect();
    let others = [
        ("the other byte order", from_binary(&swapped)),
        ("our own binary", from_binary(&ours.to_bytes())),
        ("spirv-dis's text", from_text(&spirv_tools::friendly_text(module)?)),
        ("our own text", from_text(&read::disassemble(&bytes).map_err(|error| error.message)?)),
    ];
    others.into_iter().try_for_each(|(way, other)| match other {
        Ok(other) if other.to_words() == written => Ok(()),
        Ok(other) => {
            Err(format!("{way} gives another module\n{:?}", content::is_same(&written, &other.to_words())))
        }
        Err(fault) => Err(format!("{way}: {fault}")),
    })
}

/// Judges each valid module that a case becomes. A few of glslang's debug builds and of spirv-opt's results are not
/// valid; those only have to be refused or optimised without a panic.
fn in_each_build(case: &Case, judge: impl Fn(&[u32]) -> Verdict) -> Verdict {
    Build::ALL.into_iter().try_for_each(|build| {
        let module = foreign::modules(case, build).map(|mut modules| modules.remove(0));
        match module.as_ref().map(|module| (module, validate(module))) {
            Ok((module, Ok(()))) => judge(module).map_err(|fault| format!("{fault}\nwith {build:?}")),
            _ if build == Build::Plain => Err("glslang's own module is not valid".into()),
            Ok((module, Err(_))) => optimized(module).map(drop).or(Ok(())),
            Err(_) => Ok(()),
        }
    })
}

fn stays_valid(module: &[u32]) -> Verdict {
    let words = optimized(module)?.to_words();
    validate(&words).map_err(|fault| format!("after -O: {fault}"))?;
    from_binary(&tools::bytes(&words)).map(drop).map_err(|fault| format!("after -O: {fault}"))
}

#[test]
fn some_glslang_modules_are_kept_and_optimised() {
    let judge = |module: &[u32]| is_kept(module).and_then(|()| stays_valid(module));
    Suite::new(corpus::glslang()).sample(12).run(|case| in_each_build(case, judge));
}

#[test]
#[ignore = "builds every case in four ways"]
fn all_glslang_modules_are_kept() {
    Suite::new(corpus::glslang()).run(|case| in_each_build(case, is_kept));
}

#[test]
#[ignore = "builds every case in four ways"]
fn all_glslang_modules_stay_valid_when_optimised() {
    Suite::new(corpus::glslang()).run(|case| in_each_build(case, stays_valid));
}
