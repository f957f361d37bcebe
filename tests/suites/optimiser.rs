//! After `-O`, every case is still right on lavapipe, and spirv-val accepts the module after every pass. The passes
//! also work in any order, leave no more instructions than `spirv-opt -O`, and let no input explode.
//!
//! A usual run takes samples of the corpora and of the random programs. The ignored tests take many more.

pub mod programs;

use std::collections::{BTreeMap, BTreeSet};

use proptest::prelude::Rng;
use shaderlens_driver::{FREEZE, Format, Host, Level, Options, PASSES, Specialization};
use shaderlens_judges::corpus::{self, Case};
use shaderlens_judges::interface::Interface;
use shaderlens_judges::{Scene, Shader, Stage, Suite, Verdict, spirv_opt, vulkan};

use crate::{compiler, compute, draw, khronos, limits, passes, threejs};

fn optimizing_passes() -> impl Iterator<Item = &'static str> {
    let sound = PASSES.iter().filter(|pass| pass.level() == Level::Ir && !pass.faulty);
    let for_spirv = sound.filter(|pass| pass.targets.formats().any(|format| format == Format::Spirv));
    for_spirv.map(|pass| pass.name).filter(|&name| name != FREEZE)
}

/// The passes on the IR in an order that depends on `seed`, with repeats.
pub fn shuffled(seed: &str) -> Options {
    let (all, mut random) = (optimizing_passes().collect::<Vec<_>>(), passes::random(seed));
    let pipeline = (0..all.len() * 3).map(|_| all[random.next_u32() as usize % all.len()].to_owned());
    Options { pipeline: Some(pipeline.collect()), ..compiler::to(Format::Spirv) }
}

/// The modules of a program, once spirv-val has accepted them after each pass that changed them.
fn checked(shaders: &[Shader], options: Options) -> Verdict<Vec<Vec<u32>>> {
    let compilation = compiler::build_with(shaders, options, Host::untimed())?;
    for shader in &compilation.shaders {
        for (index, step) in shader.steps.iter().enumerate().filter(|(_, step)| step.changed) {
            let Some(module) = shader.module_at(index) else { continue };
            compiler::validate(shaders, &module.to_words())
                .map_err(|fault| format!("after `{}`: {fault}", step.kind.name()))?;
        }
    }
    compiler::modules(&compilation)
}

fn optimized(case: &Case) -> Verdict<Vec<Vec<u32>>> {
    checked(&case.shaders, compiler::optimized(Format::Spirv))
}

/// Gives `judge` the modules from `-O`, and those from a shuffled pipeline.
fn in_both_orders(case: &Case, judge: impl Fn(&[Vec<u32>]) -> Verdict) -> Verdict {
    [compiler::optimized(Format::Spirv), shuffled(&case.name)].into_iter().try_for_each(|options| {
        let flag =
            options.pipeline.as_ref().map_or("-O".into(), |names| format!("--pipeline {}", names.join(",")));
        checked(&case.shaders, options)
            .and_then(|modules| judge(&modules))
            .map_err(|fault| format!("{fault}\nwith {flag}"))
    })
}

fn stays_white(sample: usize) {
    Suite::new(khronos::drawn()).sample(sample).run(|case| {
        let modules = optimized(case)?;
        khronos::is_white(case, |scene| vulkan::draw(&modules, scene))
    });
}

#[test]
fn some_khronos_cases_stay_white() {
    stays_white(100);
}

#[test]
#[ignore = "draws every case"]
fn all_khronos_cases_stay_white() {
    stays_white(usize::MAX);
}

#[test]
fn own_pictures_stay_right() {
    Suite::new(draw::cases().filter(Case::is_valid)).run(|case| {
        in_both_orders(case, |modules| draw::is_right(case, |scene| vulkan::draw(modules, scene)))
    });
}

#[test]
fn own_results_stay_right() {
    Suite::new(corpus::own("compute"))
        .run(|case| in_both_orders(case, |modules| compute::is_right(case, modules)));
}

#[test]
fn threejs_keeps_its_pictures_and_its_interface() {
    let interface = |module: &Vec<u32>| Interface::of(module);
    Suite::new(corpus::threejs()).run(|case| {
        let (plain, modules) = (compiler::spirv(&case.shaders)?, optimized(case)?);
        if !plain.iter().map(interface).eq(modules.iter().map(interface)) {
            return Err("the interface changed".into());
        }
        threejs::draws_as_source(case, |scene| vulkan::draw(&modules, scene))
    });
}

#[test]
fn constants_take_the_values_that_are_given() {
    let text = "#version 450
// expect Data.sum = 11
layout(local_size_x_id = 3) in;
layout(constant_id = 0) const int STEP = 1;
layout(constant_id = 1) const int START = 2;
layout(binding = 0) buffer Data { int sum; };
void main() { atomicAdd(sum, gl_LocalInvocationIndex == 0u ? START : STEP); }";
    let constants = [(3, "4"), (0, "3")].map(|(id, value)| Specialization { id, value: value.into() });
    Suite::new([Case::new("optimiser.constants", vec![Shader::new(Stage::Compute, text)])]).run(|case| {
        compute::is_right(
            case,
            &checked(
                &case.shaders,
                Options { constants: constants.to_vec(), ..compiler::optimized(Format::Spirv) },
            )?,
        )
    });
}

/// These use the whole language, but cannot be drawn.
fn glslang_cases_stay_valid(sample: usize) {
    Suite::new(corpus::glslang()).sample(sample).run(|case| {
        if compiler::spirv(&case.shaders).is_err() {
            return Ok(());
        }
        in_both_orders(case, |_| Ok(()))?;
        checked(&case.shaders, Options { passes: vec![FREEZE.into()], ..compiler::optimized(Format::Spirv) })
            .map(drop)
    });
}

#[test]
fn some_glslang_cases_stay_valid() {
    glslang_cases_stay_valid(100);
}

#[test]
#[ignore = "validates every case after some hundred passes"]
fn all_glslang_cases_stay_valid() {
    glslang_cases_stay_valid(usize::MAX);
}

/// What a random program leaves in its buffer.
pub fn results(modules: &[Vec<u32>]) -> Verdict<BTreeMap<String, Vec<f64>>> {
    let scene = Scene::covering(1, 1).set("seed", &[-3.0]);
    Ok(vulkan::dispatch(&modules[0], &scene, [1; 3])?.values)
}

pub fn has_results(modules: &[Vec<u32>], expected: &BTreeMap<String, Vec<f64>>) -> Verdict {
    let found = results(modules)?;
    match expected.iter().find(|&(place, values)| found.get(place) != Some(values)) {
        Some((place, values)) => {
            Err(format!("a result changed\n{place} was {values:?}, and is {:?}", found.get(place)))
        }
        None => Ok(()),
    }
}

#[test]
fn random_programs_give_the_passes_work_and_show_a_wrong_one() {
    let (mut working, mut is_caught) = (BTreeSet::new(), false);
    for case in (0..16).map(programs::program) {
        let compilation =
            compiler::build_with(&case.shaders, compiler::optimized(Format::Spirv), Host::untimed()).unwrap();
        let changing = compilation.shaders[0].steps.iter().filter(|step| step.changed);
        working.extend(changing.map(|step| step.kind.name()));
        let wrong = Options { passes: vec!["reuse-loads".into()], ..compiler::to(Format::Spirv) };
        let run = |options| results(&built(&case, options).unwrap()).unwrap();
        is_caught = is_caught || run(wrong) != run(compiler::optimized(Format::Spirv));
    }
    // Only modules from other compilers have debug information.
    working.insert("remove-debug-info");
    let idle: Vec<_> = optimizing_passes().filter(|name| !working.contains(name)).collect();
    assert_eq!((idle, is_caught), (Vec::new(), true));
}

fn random_programs_keep_their_results(seeds: std::ops::Range<usize>) {
    Suite::new(seeds.map(programs::program)).run(|case| {
        let expected = results(&compiler::spirv(&case.shaders)?)?;
        in_both_orders(case, |modules| has_results(modules, &expected))
    });
}

#[test]
fn some_random_programs_keep_their_results() {
    random_programs_keep_their_results(0..16);
}

#[test]
#[ignore = "runs a thousand programs three times"]
fn many_random_programs_keep_their_results() {
    random_programs_keep_their_results(16..1000);
}

/// The instructions in the functions of `modules`, and those in all their parts.
fn sizes(modules: &[Vec<u32>]) -> [usize; 2] {
    [0, 1].map(|kind| modules.iter().map(|module| spirv_opt::count_instructions(module)[kind]).sum())
}

fn built(case: &Case, options: Options) -> Verdict<Vec<Vec<u32>>> {
    compiler::modules(&compiler::build(&case.shaders, options)?)
}

fn leaves_no_more_than_spirv_opt(cases: impl IntoIterator<Item = Case>) {
    let (mut ours, mut theirs) = (Vec::new(), Vec::new());
    for case in cases {
        let Ok(plain) = compiler::spirv(&case.shaders) else { continue };
        if let Ok(peers) = plain.iter().map(|module| spirv_opt::optimize(module)).collect::<Verdict<Vec<_>>>()
        {
            theirs.extend(peers);
            ours.extend(built(&case, compiler::optimized(Format::Spirv)).expect("a valid case"));
        }
    }
    let (ours, theirs) = (sizes(&ours), sizes(&theirs));
    eprintln!("instructions in functions and in all: {ours:?} after -O, {theirs:?} after spirv-opt");
    assert!(ours[0] <= theirs[0] && ours[1] <= theirs[1]);
}

#[test]
fn threejs_is_no_longer_than_after_spirv_opt() {
    leaves_no_more_than_spirv_opt(corpus::threejs());
}

#[test]
fn glslang_cases_are_no_longer_than_after_spirv_opt() {
    leaves_no_more_than_spirv_opt(corpus::glslang());
}

/// Shaders that would grow without bound if all were inlined, unrolled, split or promoted.
fn explosive() -> Vec<Case> {
    use limits::{case, repeat};
    let doubling = repeat(40, |n| {
        format!("int f{n}(int n) {{ return n > 0 ? f{0}(n) : f{0}(n + 1) * f{0}(n + 2); }}\n", n - 1)
    });
    let guards =
        repeat(2000, |n| format!("int f{n}(int n) {{ if (n < 0) return 0; return f{}(n) + 1; }}\n", n - 1));
    let variables = repeat(1500, |n| format!("int v{n} = 0;\n"));
    let cases = repeat(1500, |n| format!("case {n}: v{n} = {n}; break;\n"));
    let loops = repeat(12, |n| format!("[[unroll]] for (int i{n} = 0; i{n} < 16; i{n}++)\n"));
    let shapes = repeat(3, |n| format!("struct S{n} {{ S{} a[16]; }};\n", n - 1));
    vec![
        case("call-tree", &format!("int f0(int n) {{ return n; }}\n{doubling}"), "r = f40(x);", 1),
        case("loops", "#extension GL_EXT_control_flow_attributes : require", &format!("{loops} r += x;"), 0),
        case("guarded-calls", &format!("int f0(int n) {{ return n; }}\n{guards}"), "r = f2000(x);", 2001),
        case(
            "variables",
            "",
            &format!("{variables}switch (x) {{\n{cases}}}\nr = 0{};", repeat(1500, |n| format!(" + v{n}"))),
            1,
        ),
        case(
            "copies",
            &format!("struct S0 {{ int n; }};\n{shapes}"),
            &format!(
                "S3 s, t;\n{}",
                "s.a[1].a[2].a[3].n = x; t = s; r += t.a[1].a[2].a[3].n; s = t;\n".repeat(300)
            ),
            300,
        ),
    ]
}

fn stays_small(case: &Case) -> Verdict<Vec<Vec<u32>>> {
    let modules = limits::on_small_stack(|| built(case, compiler::optimized(Format::Spirv)))?;
    let ([before, _], [after, _]) = (sizes(&compiler::spirv(&case.shaders)?), sizes(&modules));
    if after <= before * 2 + 60_000 {
        Ok(modules)
    } else {
        Err(format!("{before} instructions became {after}"))
    }
}

#[test]
fn call_trees_and_nests_of_loops_stay_small() {
    Suite::new(explosive().into_iter().take(2)).run(|case| stays_small(case).map(drop));
}

#[test]
#[ignore = "optimises shaders of tens of thousands of instructions"]
fn no_input_explodes_or_needs_much_stack() {
    Suite::new(explosive()).run(|case| stays_small(case).map(drop));
    Suite::new(limits::chains().into_iter().chain(limits::nests(200)))
        .run(|case| compute::is_right(case, &stays_small(case)?));
}
