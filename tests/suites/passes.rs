//! The passes that are meant to keep results do so: alone, all together, as presets, and in seeded selections.
//!
//! A usual run draws a sample of the Khronos cases. The ignored tests draw them all.

use std::collections::HashSet;

use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};
use shaderlens_driver::{Format, Level, Options, PASSES, PRESETS, Target};
use shaderlens_judges::corpus::{self, Case};
use shaderlens_judges::{Picture, Scene, Shader, Stage, Suite, Verdict, gl, spirv_tools, vulkan};

use crate::{compiler, draw, khronos, script, threejs};

/// Draws a program that has been compiled.
pub type Draw<'a> = &'a dyn Fn(&Scene) -> Verdict<Picture>;

/// A generator whose numbers depend only on `seed`.
pub fn random(seed: &str) -> TestRng {
    let mut bytes = [0u8; 32];
    seed.bytes().enumerate().for_each(|(index, byte)| bytes[index % 32] ^= byte);
    TestRng::from_seed(RngAlgorithm::ChaCha, &bytes)
}

/// The passes on the tree that are meant to keep results.
pub fn keeping_results(format: Format) -> Vec<String> {
    let target = Target { format, glsl_version: None };
    let fits = |pass: &&shaderlens_driver::Pass| {
        pass.level() == Level::Ast && pass.targets.includes(target) && !pass.changes_results && !pass.faulty
    };
    PASSES.iter().filter(fits).map(|pass| pass.name.to_owned()).collect()
}

/// The options that choose every pass which keeps results.
pub fn all(format: Format) -> Options {
    Options { passes: keeping_results(format), ..compiler::to(format) }
}

/// All passes, each preset, a seeded selection, and a seeded pipeline in any order and with repeats.
pub fn combinations(format: Format, seed: &str) -> Vec<Options> {
    let (names, mut random) = (keeping_results(format), random(seed));
    let some = names.iter().filter(|_| random.next_u32().is_multiple_of(2)).cloned().collect();
    let shuffled =
        (0..names.len()).map(|_| names[random.next_u32() as usize % names.len()].clone()).collect();
    let plain = || compiler::to(format);
    let mut choices = vec![
        all(format),
        Options { passes: some, ..plain() },
        Options { pipeline: Some(shuffled), ..plain() },
    ];
    choices.extend(PRESETS.iter().map(|preset| Options { preset: Some(preset.name.into()), ..plain() }));
    choices
}

/// Each pass alone, and the combinations.
pub fn choices(format: Format, seed: &str) -> Vec<Options> {
    let alone = keeping_results(format)
        .into_iter()
        .map(|pass| Options { passes: vec![pass], ..compiler::to(format) });
    alone.chain(combinations(format, seed)).collect()
}

/// Compiles `shaders` with each of `choices`, and gives every different output to `judge`.
pub fn judge_each(shaders: &[Shader], choices: Vec<Options>, judge: &dyn Fn(Draw<'_>) -> Verdict) -> Verdict {
    let mut seen = HashSet::new();
    choices.into_iter().try_for_each(|options| {
        let chosen = format!("{:?} {:?} {:?}", options.preset, options.passes, options.pipeline);
        let is_glsl = options.format == Some(Format::Glsl);
        let verdict = compiler::build(shaders, options).and_then(|compilation| {
            if is_glsl {
                let texts = compiler::texts(&compilation)?;
                let whole: String = texts.iter().map(|shader| shader.text.as_str()).collect();
                let is_new = seen.insert(whole.clone().into_bytes());
                if is_new {
                    judge(&|scene| gl::draw(&texts, scene)).map_err(|fault| format!("{fault}\n{whole}"))
                } else {
                    Ok(())
                }
            } else {
                let modules = compiler::modules(&compilation)?;
                if !seen.insert(modules.iter().flatten().flat_map(|word| word.to_le_bytes()).collect()) {
                    return Ok(());
                }
                modules.iter().try_for_each(|module| spirv_tools::validate(module))?;
                judge(&|scene| vulkan::draw(&modules, scene))
            }
        });
        verdict.map_err(|fault| {
            let (kind, details) = fault.split_once('\n').unwrap_or((&fault, ""));
            format!("{kind}\nwith {chosen}\n{details}")
        })
    })
}

fn stays_white(format: Format, sample: usize) {
    Suite::new(khronos::drawn()).sample(sample).run(|case| {
        judge_each(&case.shaders, choices(format, &case.name), &|draw| khronos::is_white(case, draw))
    });
}

#[test]
fn some_khronos_glsl_stays_white() {
    stays_white(Format::Glsl, 80);
}

#[test]
fn some_khronos_spirv_stays_white() {
    stays_white(Format::Spirv, 20);
}

#[test]
#[ignore = "draws every case several times"]
fn all_khronos_glsl_stays_white() {
    stays_white(Format::Glsl, usize::MAX);
}

#[test]
#[ignore = "draws every case several times"]
fn all_khronos_spirv_stays_white() {
    stays_white(Format::Spirv, usize::MAX);
}

fn stays_green(case: &Case, format: Format) -> Verdict {
    judge_each(&case.shaders, choices(format, &case.name), &|draw| draw::is_right(case, draw))
}

#[test]
fn own_glsl_stays_green() {
    Suite::new(draw::cases().filter(Case::is_valid).filter(script::suits_peers))
        .run(|case| stays_green(case, Format::Glsl));
}

#[test]
fn own_spirv_stays_green() {
    Suite::new(draw::cases().filter(Case::is_valid)).run(|case| stays_green(case, Format::Spirv));
}

#[test]
fn threejs_keeps_its_pictures() {
    Suite::new(corpus::threejs()).sample(8).run(|case| {
        judge_each(&case.shaders, combinations(Format::Glsl, &case.name), &|draw| {
            threejs::draws_as_source(case, draw)
        })
    });
}

/// These use the whole language, but cannot be drawn.
#[test]
fn glslang_cases_stay_valid() {
    let compiles = |case: &Case| compiler::gives_valid_spirv(&case.shaders).is_ok();
    Suite::new(corpus::glslang().into_iter().chain(corpus::own("compute"))).sample(160).run(|case| {
        if !compiles(case) {
            return Ok(());
        }
        combinations(Format::Glsl, &case.name).into_iter().try_for_each(|options| {
            let texts = compiler::texts(&compiler::build(&case.shaders, options)?)?;
            compiler::gives_valid_spirv(&texts).map_err(|fault| format!("{fault}\n{}", texts[0].text))
        })
    });
}

/// Draws a fragment shader with `passes` through GLSL and through SPIR-V, and checks that both pictures are green.
fn turns_green(text: &str, passes: &[&str]) {
    let shaders = [Shader::new(
        Stage::Fragment,
        format!("#version 300 es\nprecision highp float;\nout vec4 color;\n{text}"),
    )];
    let passes: Vec<_> = passes.iter().map(ToString::to_string).collect();
    let choices = [Format::Glsl, Format::Spirv]
        .map(|format| Options { passes: passes.clone(), ..compiler::to(format) });
    judge_each(&shaders, choices.into(), &|draw| draw(&Scene::covering(4, 4))?.is_all(Picture::GREEN))
        .unwrap();
}

#[test]
fn what_was_undefined_has_a_value() {
    let text = "uniform int zero;
        struct Big { vec4 rows[20]; };
        float unfinished(out float never) { if (zero > 0) return 1.0; }
        void main() {
            Big big;
            float never = 5.0, cells[3] = float[3](1.0, 2.0, 3.0);
            bool ok = unfinished(never) == 0.0 && never == 0.0 && big.rows[zero + 19] == vec4(0.0);
            cells[zero + 1000] = 4.0;
            if (ok && cells[zero - 1000] == 1.0 && cells[2] == 4.0) color.ga = vec2(1.0);
        }";
    turns_green(
        text,
        &["initialize-variables", "initialize-outputs", "add-default-returns", "clamp-indirect-indices"],
    );
}

#[test]
fn emulated_built_ins_agree_with_the_real_ones() {
    let text = "uniform float zero;
        void main() {
            vec4 y = vec4(1, 1, -1, -1) + zero, x = vec4(1, -1, -1, 0) + zero;
            bool ok = distance(degrees(atan(y, x)), vec4(45, 135, -135, -90)) < 0.1 && abs(ivec2(x)) == ivec2(1);
            color = vec4(0, ok && !any(isnan(x)), 0, 1);
        }";
    turns_green(text, &["emulate-builtins"]);
}

#[test]
fn flip_y_turns_the_picture_over() {
    let vertex = "#version 300 es
        in vec4 dEQP_Position;
        out float height;
        void main() { gl_Position = dEQP_Position; height = dEQP_Position.y; }";
    let fragment = "#version 300 es
        precision highp float;
        in float height;
        out vec4 color;
        void main() { color = vec4(gl_FragCoord.xy, height, dFdy(height)); }";
    let shaders = [Shader::new(Stage::Vertex, vertex), Shader::new(Stage::Fragment, fragment)];
    let scene = Scene::covering(4, 4).set("framebufferHeight", &[4.0]);
    let mut expected = gl::draw(&shaders, &scene).unwrap();
    expected.pixels = expected.pixels.chunks(4).rev().flatten().copied().collect();
    let choices = [Format::Glsl, Format::Spirv]
        .map(|format| Options { passes: vec!["flip-y".into()], ..compiler::to(format) });
    judge_each(&shaders, choices.into(), &|draw| draw(&scene)?.matches(&expected, 1e-5, 0)).unwrap();
}
