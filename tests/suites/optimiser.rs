//! After `-O`, every case is still right on lavapipe, and spirv-val accepts the module after every pass. The passes
//! also work in any order, leave no more instructions than `spirv-opt -O`, and let no input explode.
//!
//! A usual run takes samples of the Khronos cases and of the random programs. The ignored tests take many more.

mod programs;

use std::time::Duration;

use proptest::prelude::Rng;
use shaderlens_driver::{Compilation, FREEZE, Format, Host, Level, Options, PASSES, Specialization};
use shaderlens_judges::corpus::{self, Case};
use shaderlens_judges::interface::Interface;
use shaderlens_judges::{Scene, Shader, Stage, Suite, Verdict, spirv_opt, spirv_tools, vulkan};

use crate::{compiler, compute, draw, khronos, limits, passes, threejs};

fn with_optimizer() -> Options {
    Options { optimize: true, ..compiler::to(Format::Spirv) }
}

/// The passes on the IR in an order that depends on `seed`, with repeats.
fn shuffled(seed: &str) -> Options {
    let keeps_results =
        |pass: &&shaderlens_driver::Pass| pass.level() == Level::Ir && !pass.faulty && pass.name != FREEZE;
    let (all, mut random) = (PASSES.iter().filter(keeps_results).collect::<Vec<_>>(), passes::random(seed));
    let pipeline = (0..all.len() * 3).map(|_| all[random.next_u32() as usize % all.len()].name.to_owned());
    Options { pipeline: Some(pipeline.collect()), ..compiler::to(Format::Spirv) }
}

/// The modules of a program, once spirv-val has accepted them after each pass that changed them.
fn checked(shaders: &[Shader], options: Options) -> Verdict<Vec<Vec<u32>>> {
    let compilation =
        compiler::build_with(shaders, options, Host { trace: Some(&|| Duration::ZERO), ..Host::default() })?;
    let has_scalar_layout = shaders.iter().any(|shader| shader.text.contains("GL_EXT_scalar_block_layout"));
    let validate =
        if has_scalar_layout { spirv_tools::validate_with_scalar_layout } else { spirv_tools::validate };
    for shader in &compilation.shaders {
        for (index, step) in shader.steps.iter().enumerate().filter(|(_, step)| step.changed) {
            let Some(module) = shader.module_at(index) else { continue };
            validate(&module.to_words()).map_err(|fault| format!("after `{}`: {fault}", step.kind.name()))?;
        }
    }
    compiler::modules(&compilation)
}

fn optimized(case: &Case) -> Verdict<Vec<Vec<u32>>> {
    checked(&case.shaders, with_optimizer())
}

/// Gives `judge` the modules from `-O`, and those from a shuffled pipeline.
fn in_both_orders(case: &Case, judge: impl Fn(&[Vec<u32>]) -> Verdict) -> Verdict {
    [with_optimizer(), shuffled(&case.name)].into_iter().try_for_each(|options| {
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
    stays_white(300);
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
            &checked(&case.shaders, Options { constants: constants.to_vec(), ..with_optimizer() })?,
        )
    });
}

fn valid_glslang_cases() -> impl Iterator<Item = Case> {
    corpus::glslang().into_iter().filter(|case| compiler::spirv(&case.shaders).is_ok())
}

/// These use the whole language, but cannot be drawn.
#[test]
fn glslang_cases_stay_valid() {
    Suite::new(valid_glslang_cases()).run(|case| {
        in_both_orders(case, |_| Ok(()))?;
        checked(&case.shaders, Options { passes: vec![FREEZE.into()], ..with_optimizer() }).map(drop)
    });
}

fn random_programs_keep_their_results(seeds: std::ops::Range<usize>) {
    Suite::new(seeds.map(programs::program)).run(|case| {
        let scene = Scene::covering(1, 1).set("seed", &[-3.0]);
        let run = |modules: &[Vec<u32>]| {
            vulkan::dispatch(&modules[0], &scene, [1; 3]).map(|storage| storage.values)
        };
        let expected = run(&compiler::spirv(&case.shaders)?)?;
        in_both_orders(case, |modules| {
            let found = run(modules)?;
            match expected.iter().find(|&(place, values)| found.get(place) != Some(values)) {
                Some((place, values)) => {
                    Err(format!("a result changed\n{place} was {values:?}, and is {:?}", found[place]))
                }
                None => Ok(()),
            }
        })
    });
}

#[test]
fn some_random_programs_keep_their_results() {
    random_programs_keep_their_results(0..40);
}

#[test]
#[ignore = "runs a thousand programs three times"]
fn many_random_programs_keep_their_results() {
    random_programs_keep_their_results(40..1000);
}

fn code_size(compilation: &Compilation) -> usize {
    compilation
        .shaders
        .iter()
        .filter_map(|shader| shader.spirv())
        .map(|module| spirv_opt::count_instructions(module)[0])
        .sum()
}

#[test]
fn no_more_instructions_are_left_than_by_spirv_opt() {
    for cases in [corpus::threejs(), valid_glslang_cases().collect()] {
        let (mut ours, mut theirs) = (0, 0);
        for case in &cases {
            let plain = compiler::spirv(&case.shaders).expect("a valid case");
            let Ok(peers) =
                plain.iter().map(|module| spirv_opt::optimize(module)).collect::<Verdict<Vec<_>>>()
            else {
                continue;
            };
            theirs += peers.iter().map(|module| spirv_opt::count_instructions(module)[0]).sum::<usize>();
            ours += code_size(&compiler::build(&case.shaders, with_optimizer()).expect("a valid case"));
        }
        assert!(ours <= theirs, "{ours} instructions are left, and by spirv-opt {theirs}");
    }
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
        case("guarded-calls", &format!("int f0(int n) {{ return n; }}\n{guards}"), "r = f2000(x);", 2001),
        case(
            "variables",
            "",
            &format!("{variables}switch (x) {{\n{cases}}}\nr = 0{};", repeat(1500, |n| format!(" + v{n}"))),
            1,
        ),
        case("loops", "#extension GL_EXT_control_flow_attributes : require", &format!("{loops} r += x;"), 0),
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

#[test]
fn no_input_explodes_or_needs_much_stack() {
    Suite::new(limits::chains().into_iter().chain(limits::nests(200)).chain(explosive())).run(|case| {
        let before = code_size(&compiler::build(&case.shaders, compiler::to(Format::Spirv))?);
        let after = code_size(&limits::on_small_stack(|| compiler::build(&case.shaders, with_optimizer()))?);
        if after <= before * 2 + 60_000 {
            Ok(())
        } else {
            Err(format!("{before} instructions became {after}"))
        }
    });
}

#[test]
fn long_chains_keep_their_values() {
    Suite::new(limits::chains().into_iter().chain(limits::nests(200))).run(|case| {
        compute::is_right(case, &compiler::modules(&compiler::build(&case.shaders, with_optimizer())?)?)
    });
}
