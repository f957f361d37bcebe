//! What the reducer offers is valid for spirv-val and for glslang, whether or not the test then holds.
//!
//! Each case's test is that one of its calls or instructions stays, which makes every strategy work around it.

use shaderlens_driver::{File, Request};
use shaderlens_interpret::Inputs;
use shaderlens_judges::corpus::{self, Case};
use shaderlens_judges::foreign::{self, Build};
use shaderlens_judges::{Shader, Suite, Verdict, glslang, spirv_tools, tools};
use shaderlens_reduce::{Candidate, Reducer, Settings, Stop};

use crate::compiler;

fn cases() -> impl Iterator<Item = Case> {
    let own = ["bench/shaders", "compute"].into_iter().flat_map(corpus::own);
    own.chain(corpus::glslang().into_iter().filter(|case| case.extensions.is_empty()))
}

/// Reduces to the end, unless `judge` refuses a candidate. Every other case is watched for undefined behaviour.
/// In half of each kind no isolated instructions hold, so that every later strategy has work to do.
fn reduce(
    case: &Case,
    files: Vec<File>,
    judge: &mut dyn FnMut(&Candidate) -> Verdict<bool>,
) -> Verdict<Candidate> {
    let inputs = case.name.len().is_multiple_of(2).then(|| Inputs { size: [4, 4], ..Inputs::default() });
    let mut reducer =
        Reducer::new(Request { files, ..Request::default() }, Settings { inputs, ..Settings::default() });
    while reducer.stop().is_none() {
        if let Some(verdict) = reducer.candidate().map(&mut *judge) {
            let holds = verdict.map_err(|message| format!("{message}\nwhile {}", reducer.activity()))?;
            let is_vetoed = case.name.len() % 4 < 2 && reducer.activity() == "isolating instructions";
            reducer.tell(holds && !is_vetoed);
        }
    }
    match reducer.stop() {
        Some(Stop::Minimal) => Ok(reducer.best().clone()),
        other => Err(format!("it stopped with {other:?}")),
    }
}

/// glslang is slow to start, so it sees the result and one candidate in `stride`.
fn glsl_stays_valid(case: &Case, stride: usize) -> Verdict {
    let Ok(printed) = compiler::glsl(&case.shaders, None) else { return Ok(()) };
    if compiler::gives_valid_spirv(&case.shaders).is_err() || glslang::compile(&case.shaders).is_err() {
        return Ok(());
    }
    let code = printed.iter().flat_map(|shader| shader.text.lines()).filter(|line| line.starts_with(' '));
    let words = code.flat_map(|line| line.split("//").take(1)).flat_map(|line| line.split_inclusive('('));
    let calls: Vec<_> =
        words.filter(|word| word.ends_with('(')).filter_map(|word| word.rsplit(' ').next()).collect();
    let is_in = |shaders: &[Shader], call: &str| shaders.iter().any(|shader| shader.text.contains(call));
    let call = case.pick(&calls).filter(|call| is_in(&case.shaders, call)).unwrap_or("main");
    let shaders_of = |candidate: &Candidate| {
        let stage = |file: &File| shaderlens_driver::stage_of_name(&file.name).expect("a stage's extension");
        Vec::from_iter(candidate.request.files.iter().map(|file| Shader::new(stage(file), &*file.text)))
    };
    let by_glslang = |shaders: &[Shader]| {
        let texts = || shaders.iter().map(|shader| shader.text.as_str()).collect::<String>();
        glslang::compile(shaders).map(drop).map_err(|message| format!("{message}\n{}", texts()))
    };
    let file = |shader: &Shader| File::new(format!("case.{}", shader.stage), shader.text.as_str());
    let mut count = 0_usize;
    let best = reduce(case, case.shaders.iter().map(file).collect(), &mut |candidate| {
        let shaders = shaders_of(candidate);
        compiler::spirv(&shaders)?.iter().try_for_each(|module| spirv_tools::validate(module))?;
        count += 1;
        if count.is_multiple_of(stride) {
            by_glslang(&shaders)?;
        }
        Ok(is_in(&shaders, call))
    })?;
    by_glslang(&shaders_of(&best))
}

fn spirv_stays_valid(case: &Case, build: Build) -> Verdict {
    let module = foreign::modules(case, build).ok().and_then(|mut modules| modules.pop());
    let Some(module) = module.filter(|module| spirv_tools::validate(module).is_ok()) else { return Ok(()) };
    if shaderlens_read::binary(&tools::bytes(&module)).is_err() {
        return Ok(());
    }
    let mut choices = tools::code(&module);
    choices.sort_unstable();
    choices.dedup();
    let opcode = case.pick(&choices).ok_or("there is no function")?;
    let best = reduce(case, vec![File::spirv("case.spv", tools::bytes(&module))], &mut |candidate| {
        let words = tools::words(candidate.shaders()[0].1);
        spirv_tools::validate(&words)?;
        Ok(tools::code(&words).contains(&opcode))
    })?;
    // The largest that is right is a lookup with all that its operands need.
    let left = tools::code(&tools::words(best.shaders()[0].1)).len();
    if left <= 30 { Ok(()) } else { Err(format!("too much is left\n{left} instructions for {opcode:?}")) }
}

#[test]
fn glsl_candidates_are_valid() {
    Suite::new(cases()).sample(8).run(|case| glsl_stays_valid(case, 40));
}

#[test]
fn spirv_candidates_are_valid() {
    let build = |case: &Case| case.pick(&Build::ALL).unwrap_or(Build::Plain);
    Suite::new(cases()).sample(24).run(|case| spirv_stays_valid(case, build(case)));
}

#[test]
#[ignore = "takes minutes"]
fn every_glsl_candidate_is_valid() {
    Suite::new(cases()).run(|case| glsl_stays_valid(case, 40));
}

#[test]
#[ignore = "takes minutes"]
fn every_spirv_candidate_is_valid() {
    Suite::new(cases())
        .run(|case| Build::ALL.into_iter().try_for_each(|build| spirv_stays_valid(case, build)));
}
