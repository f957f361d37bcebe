//! GLSL that is lifted from the IR. With `-O --to glsl` a shader keeps its version, its interface and its results.
//! `foreign` has the modules of other compilers.
//!
//! A usual run takes samples. The ignored tests take every case.

mod foreign;

use shaderlens_driver::{Format, Options};
use shaderlens_judges::corpus::{self, Case};
use shaderlens_judges::{Scene, Shader, Suite, Verdict, gl, vulkan};

use crate::optimiser::{self, programs};
use crate::{compiler, compute, draw, effects, khronos, limits, lookups, overloads, script, threejs};

/// Lifting straight after lowering, with every variable and function still there.
fn unoptimized() -> Options {
    Options { passes: vec!["remove-repeated-names".into()], ..compiler::to(Format::Glsl) }
}

fn lifted<T>(case: &Case, options: Options, judge: impl FnOnce(&[Shader]) -> Verdict<T>) -> Verdict<T> {
    compiler::judged(&compiler::texts(&compiler::build(&case.shaders, options)?)?, judge)
}

/// Judges the GLSL after `-O`, after no optimising, and after the passes on the IR in a seeded order.
fn in_every_way(case: &Case, judge: impl Fn(&[Shader]) -> Verdict) -> Verdict {
    let shuffled = Options { format: Some(Format::Glsl), ..optimiser::shuffled(&case.name) };
    [
        ("-O", compiler::optimized(Format::Glsl)),
        ("no optimising", unoptimized()),
        ("a seeded pipeline", shuffled),
    ]
    .into_iter()
    .try_for_each(|(way, options)| {
        lifted(case, options, &judge).map_err(|fault| format!("{fault}\nwith {way}"))
    })
}

fn stay_white(sample: usize) {
    Suite::new(khronos::drawn()).sample(sample).run(|case| {
        lifted(case, compiler::optimized(Format::Glsl), |ours| {
            khronos::is_white(case, |scene| gl::draw(ours, scene))
        })
    });
}

#[test]
fn some_khronos_cases_stay_white() {
    stay_white(80);
}

#[test]
#[ignore = "draws every case"]
fn all_khronos_cases_stay_white() {
    stay_white(usize::MAX);
}

#[test]
#[ignore = "links every case"]
fn all_undrawn_khronos_cases_still_link() {
    let undrawn = corpus::khronos().into_iter().filter(|case| case.expect == corpus::Expect::Builds);
    Suite::new(undrawn).run(|case| lifted(case, compiler::optimized(Format::Glsl), gl::link));
}

#[test]
fn own_pictures_stay_right() {
    Suite::new(draw::cases().filter(Case::is_valid)).run(|case| {
        in_every_way(case, |ours| match script::suits_peers(case) {
            true => draw::is_right(case, |scene| gl::draw(ours, scene)),
            false => draw::is_right(case, |scene| vulkan::draw(&compiler::spirv(ours)?, scene)),
        })
    });
}

#[test]
fn own_results_stay_right() {
    Suite::new(corpus::own("compute")).run(|case| {
        if script::suits_peers(case) {
            lifted(case, compiler::optimized(Format::Glsl), |ours| {
                compute::is_right_through_glslang(case, ours)
            })?;
        }
        in_every_way(case, |ours| compute::is_right(case, &compiler::spirv(ours)?))
    });
}

#[test]
#[ignore = "draws every lookup twice"]
fn lookups_draw_the_same() {
    lookups::judge(|case, scene| {
        lifted(case, compiler::optimized(Format::Glsl), |ours| gl::draw(ours, scene))
    });
}

/// The reflection of each stage, without the built-in variables that its code mentions.
fn interface(shaders: &[Shader]) -> Verdict<String> {
    let compilation = compiler::build(shaders, Options::default())?;
    let reflections = compilation.shaders.iter().filter_map(|shader| shader.reflection());
    let declared = reflections.map(|mut reflection| {
        reflection.builtins.clear();
        reflection
    });
    Ok(format!("{:#?}", declared.collect::<Vec<_>>()))
}

fn keeps_interface(case: &Case, ours: &[Shader]) -> Verdict {
    let (before, after) = (interface(&case.shaders)?, interface(ours)?);
    match before.lines().zip(after.lines()).find(|(before, after)| before != after) {
        Some((before, after)) => Err(format!("the interface changed\n{before}\nis now\n{after}")),
        None => Ok(()),
    }
}

fn threejs_stays_the_same(sample: usize) {
    Suite::new(corpus::threejs()).sample(sample).run(|case| {
        lifted(case, compiler::optimized(Format::Glsl), |ours| {
            keeps_interface(case, ours)?;
            threejs::draws_as_source(case, |scene| gl::draw(ours, scene))
        })
    });
}

#[test]
fn some_of_threejs_keeps_its_interface_and_its_pictures() {
    threejs_stays_the_same(4);
}

#[test]
#[ignore = "draws every program four times"]
fn all_of_threejs_keeps_its_interface_and_its_pictures() {
    threejs_stays_the_same(usize::MAX);
}

/// These use the whole language, but cannot be drawn.
fn stay_valid(cases: Vec<Case>, sample: usize) {
    // The optimiser removes the only variable index into one of its arrays of descriptors, which so gets a size.
    Suite::new(cases).sample(sample).known_failures(&["glslang.spv.nonuniform.frag"]).run(|case| {
        if compiler::spirv(&case.shaders).is_err() {
            return Ok(());
        }
        in_every_way(case, |ours| keeps_interface(case, ours).and_then(|()| compiler::spirv(ours).map(drop)))
    });
}

#[test]
fn some_glslang_cases_stay_valid() {
    stay_valid(corpus::glslang(), 40);
}

#[test]
#[ignore = "lifts every case three times"]
fn all_glslang_cases_stay_valid() {
    stay_valid(corpus::glslang(), usize::MAX);
}

#[test]
#[ignore = "lifts every overload three times"]
fn every_builtin_stays_valid() {
    // Functions on the bits of narrow integers are lowered to those on `int`, which 1.40 has no way to get.
    let can_be_lifted =
        |case: &Case| !(case.name.starts_with("140.") && case.shaders[0].text.contains("bitfieldExtract"));
    stay_valid(overloads::cases().into_iter().filter(can_be_lifted).collect(), usize::MAX);
}

fn random_programs_keep_their_results(seeds: std::ops::Range<usize>) {
    Suite::new(seeds.clone().map(programs::program)).run(|case| {
        let expected = optimiser::results(&compiler::spirv(&case.shaders)?)?;
        in_every_way(case, |ours| optimiser::has_results(&compiler::spirv(ours)?, &expected))
    });
    Suite::new(seeds.map(effects::case)).run(|case| {
        let scene = Scene::covering(32, 1);
        let expected = vulkan::draw(&compiler::spirv(&case.shaders)?, &scene)?;
        in_every_way(case, |ours| vulkan::draw(&compiler::spirv(ours)?, &scene)?.matches(&expected, 0.0, 0))
    });
}

#[test]
fn some_random_programs_keep_their_results() {
    random_programs_keep_their_results(0..6);
}

#[test]
#[ignore = "runs hundreds of programs four times"]
fn many_random_programs_keep_their_results() {
    random_programs_keep_their_results(6..300);
}

#[test]
#[ignore = "lifts shaders of tens of thousands of instructions"]
fn long_chains_need_little_stack() {
    Suite::new(limits::chains().into_iter().chain(limits::nests(200))).run(|case| {
        [compiler::optimized(Format::Glsl), unoptimized()].into_iter().try_for_each(|options| {
            let ours = limits::on_small_stack(|| lifted(case, options, |ours| Ok(ours.to_vec())))?;
            compute::is_right(case, &compiler::spirv(&ours)?)
        })
    });
}
