//! `--to tgsi`, drawn on virglrenderer. A usual run takes samples, and the ignored tests take everything.

mod accuracy;
mod idct;
mod judge;

use std::ops::Range;

use shaderlens_driver::{Compilation, File, Format, Host, Options, Request};
use shaderlens_generate::{self as generate, Kind, Language};
use shaderlens_judges::corpus::{self, Case};
use shaderlens_judges::foreign::{self, Build};
use shaderlens_judges::{Picture, Scene, Shader, Stage, Suite, Verdict, gl, spirv_tools, tools, virgl};

use crate::{check, compiler, draw, khronos, limits, threejs};

fn plain() -> Options {
    compiler::to(Format::Tgsi)
}

fn optimizing() -> Options {
    Options { optimize: true, ..plain() }
}

/// Only the passes that the target cannot do without, which leaves every variable in an array.
fn bare() -> Options {
    Options { pipeline: Some(Vec::new()), ..plain() }
}

/// Draws a compilation, with its inputs placed as its bindings say.
fn picture_of(compilation: &Compilation, scene: &Scene) -> Verdict<Picture> {
    let mut stages = Vec::new();
    for shader in &compilation.shaders {
        let bindings = serde_json::to_value(shader.tgsi_bindings()).map_err(|error| error.to_string())?;
        stages.push((shader.text().ok_or("there is no TGSI")?, bindings));
    }
    virgl::draw(&stages, scene)
}

fn picture(shaders: &[Shader], options: Options, scene: &Scene) -> Verdict<Picture> {
    picture_of(&compiler::build(shaders, options)?, scene)
}

/// Gives `judge` the program as each of `ways` compiles it, unless an earlier one gave the same.
fn in_each(ways: &[fn() -> Options], case: &Case, judge: impl Fn(&Compilation) -> Verdict) -> Verdict {
    let mut seen = Vec::new();
    for (number, way) in ways.iter().enumerate() {
        let judged = |compilation: Compilation| {
            let is_new = !seen.contains(&compilation.output_hash());
            seen.push(compilation.output_hash());
            if is_new { judge(&compilation) } else { Ok(()) }
        };
        compiler::build(&case.shaders, way())
            .and_then(judged)
            .map_err(|message| format!("{message}\nin way {number}"))?;
    }
    Ok(())
}

fn is_webgl(case: &Case) -> bool {
    case.name.starts_with("es2.") || case.name.starts_with("es3.")
}

fn are_white(sample: usize) {
    Suite::new(khronos::drawn().filter(is_webgl)).sample(sample).run(|case| {
        in_each(&[plain, optimizing], case, |ours| khronos::is_white(case, |scene| picture_of(ours, scene)))
    });
}

#[test]
fn some_es_cases_are_white() {
    are_white(100);
}

#[test]
#[ignore = "slow"]
fn all_es_cases_are_white() {
    are_white(usize::MAX);
}

/// Whether a program is refused for what it uses, with a line. A fault of ours has another message.
fn is_refused(case: &Case) -> bool {
    let compilation = compiler::compile(&case.shaders, plain());
    let is_clear = |error: &shaderlens_base::Diagnostic| {
        error.message.starts_with("TGSI output") && !error.span.is_none()
    };
    compilation.has_errors() && compilation.diagnostics.iter().any(is_clear)
}

#[test]
#[ignore = "slow"]
fn later_cases_are_white_or_refused() {
    let cases = khronos::drawn().filter(|case| !is_webgl(case) && !is_refused(case));
    Suite::new(cases).run(|case| khronos::is_white(case, |scene| picture(&case.shaders, plain(), scene)));
}

/// The programs of `tests/draw` that need more than ES 3.00 has.
const BEYOND: [&str; 3] = ["draw.five-stages", "draw.textures-gather", "draw.varyings"];

fn own() -> impl Iterator<Item = Case> {
    draw::cases().chain(corpus::own("tgsi")).filter(Case::is_valid)
}

#[test]
fn own_programs_are_green_or_refused() {
    // Its doubles are all constants, so whether any is left depends on the passes.
    let cases = own().filter(|case| case.name != "draw.float-literal-to-double");
    Suite::new(cases).run(|case| match BEYOND.contains(&case.name.as_str()) {
        true => is_refused(case).then_some(()).ok_or_else(|| "it is not refused".into()),
        false => in_each(&[plain, optimizing, bare], case, |ours| {
            draw::is_right(case, |scene| picture_of(ours, scene))
        }),
    });
}

#[test]
fn own_programs_for_this_target_are_right_on_mesa() {
    Suite::new(corpus::own("tgsi")).run(|case| draw::is_right(case, |scene| gl::draw(&case.shaders, scene)));
}

/// Those of them that are valid for Vulkan as they stand, and so for glslang and spirv-val.
fn for_vulkan() -> impl Iterator<Item = Case> {
    corpus::own("tgsi").into_iter().filter(|case| case.shaders[0].text.starts_with("#version 310 es"))
}

fn draws_from_modules(modules: &[Vec<u32>], scene: &Scene) -> Verdict<Picture> {
    let file = |(index, words): (usize, &Vec<u32>)| File::spirv(format!("{index}.spv"), tools::bytes(words));
    let request = Request { files: modules.iter().enumerate().map(file).collect(), options: plain() };
    let compilation = shaderlens_driver::compile_with(&request, Host { verify: true, ..Host::default() });
    let compilation = compilation.map_err(|error| error.to_string())?;
    match compilation.diagnostics.first() {
        Some(error) => Err(compiler::describe(&compilation, error)),
        None => picture_of(&compilation, scene),
    }
}

#[test]
fn spirv_from_glslang_is_green() {
    Suite::new(for_vulkan()).run(|case| {
        [Build::Plain, Build::Optimized].into_iter().try_for_each(|build| {
            let modules = foreign::modules(case, build)?;
            draw::is_right(case, |scene| draws_from_modules(&modules, scene))
        })
    });
}

#[test]
fn each_pass_leaves_a_valid_module_that_computes_the_same() {
    Suite::new(own().filter(|case| !BEYOND.contains(&case.name.as_str())))
        .sample(24)
        .run(|case| check::raises_no_alarm(case, plain(), &Default::default()));
    Suite::new(for_vulkan()).run(|case| {
        let host = Host::untimed();
        for shader in &compiler::build_with(&case.shaders, plain(), host)?.shaders {
            for (index, step) in shader.steps.iter().enumerate().filter(|(_, step)| step.changed) {
                let module = shader.module_at(index).filter(|_| step.kind.pass().is_some());
                let verdict = module.map_or(Ok(()), |module| spirv_tools::validate(&module.to_words()));
                verdict.map_err(|message| format!("after {}: {message}", step.kind.name()))?;
            }
        }
        Ok(())
    });
}

fn threejs_draws_as_source(sample: usize) {
    Suite::new(corpus::threejs()).sample(sample).run(|case| {
        in_each(&[plain, optimizing], case, |ours| {
            threejs::draws_as_source(case, |scene| picture_of(ours, scene))
        })
    });
}

/// Mesa 22.3's totals for softpipe, which the benchmark's `tgsi` table measures.
#[test]
#[ignore = "slow"]
fn threejs_is_no_larger_than_from_mesa() {
    let compilations: Vec<_> =
        corpus::threejs().iter().map(|case| compiler::build(&case.shaders, plain()).unwrap()).collect();
    let programs = || compilations.iter().flat_map(|all| &all.shaders).filter_map(|shader| shader.tgsi());
    assert!(programs().map(|program| program.instruction_count()).sum::<u32>() <= 10_647);
    assert!(programs().map(|program| program.temporary_count()).sum::<u32>() <= 541);
}

#[test]
fn some_of_threejs_draws_as_source() {
    threejs_draws_as_source(4);
}

#[test]
#[ignore = "slow"]
fn all_of_threejs_draws_as_source() {
    threejs_draws_as_source(usize::MAX);
}

/// A program for a seed, with its scene and its tolerance: self-contained, or one or two stages in one of the two versions.
fn generated(seed: u64) -> (Case, Scene, f32) {
    let options = |kind, language| generate::Options { language, ..generate::Options::new(kind) };
    let options = match seed % 4 {
        0 => options(Kind::Pair, Language::Es100),
        1 => options(Kind::Pair, Language::Es300),
        2 => options(Kind::Fragment, Language::Es300),
        _ => generate::Options::self_contained(),
    };
    let program = generate::generate(seed, &options);
    let scene = crate::generated::scene_of(&program);
    let shaders =
        program.shaders.iter().map(|shader| Shader::new(shader.stage, shader.text.as_str())).collect();
    (Case::new(format!("seed {seed}."), shaders), scene, program.tolerance as f32)
}

/// Mesa 22.3's llvmpipe gets these wrong, though only where neighbouring pixels leave a loop after different numbers of
/// trips: what the loop computed for a pixel that has left is overwritten by the trips of the others. The driver's own
/// optimiser takes away any copy that would prevent that.
const MISDRAWN_TOGETHER: [&str; 3] = ["seed 130.", "seed 270.", "seed 415."];

/// Draws a fragment shader whose only input is its position once for each pixel, with all pixels given that position.
fn pixel_by_pixel(compilation: &Compilation, scene: &Scene) -> Verdict<Picture> {
    let shader = &compilation.shaders[0];
    let text = shader.text().ok_or("there is no TGSI")?;
    let bindings = serde_json::to_value(shader.tgsi_bindings()).map_err(|error| error.to_string())?;
    let is_heading =
        |line: &&str| ["FRAG", "PROPERTY", "DCL", "IMM"].iter().any(|word| line.starts_with(word));
    let (heading, code): (Vec<_>, Vec<_>) = text.lines().partition(is_heading);
    let position = format!("IMM[{}]", heading.iter().filter(|line| line.starts_with("IMM")).count());
    let (heading, code) = (heading.join("\n"), code.join("\n").replace("IN[0]", &position));
    let pixel = |index: u32| {
        let (x, y) = (index % scene.width, index / scene.width);
        let text = format!("{heading}\n{position} FLT32 {{{x}.5, {y}.5, 0.5, 1.0}}\n{code}\n");
        Ok(virgl::draw(&[(&text, bindings.clone())], scene)?.pixels[index as usize])
    };
    Ok(Picture {
        width: scene.width,
        pixels: (0..scene.width * scene.height).map(pixel).collect::<Verdict<_>>()?,
    })
}

fn generated_programs_draw_as_source(seeds: Range<u64>) {
    let all: Vec<_> = seeds.map(generated).collect();
    Suite::new(all.iter().map(|program| program.0.clone())).run(|case| {
        let (position, (_, scene, tolerance)) =
            all.iter().enumerate().find(|(_, it)| it.0.name == case.name).expect("a case");
        let expected = crate::interpreter::picture(case, crate::interpreter::Form::Source, scene)?;
        let way = if position / 4 % 2 == 0 { plain } else { optimizing };
        let draw = if MISDRAWN_TOGETHER.contains(&case.name.as_str()) { pixel_by_pixel } else { picture_of };
        draw(&compiler::build(&case.shaders, way())?, scene)?.matches(&expected, *tolerance, 0)
    });
}

#[test]
fn some_generated_programs_draw_as_source() {
    generated_programs_draw_as_source(0..24);
}

#[test]
#[ignore = "slow"]
fn many_generated_programs_draw_as_source() {
    generated_programs_draw_as_source(0..1000);
}

/// The compute shaders of the `limits` suite, as fragment shaders.
#[test]
fn long_chains_need_little_stack() {
    Suite::new(limits::chains()).run(|case| {
        let (_, code) = case.shaders[0].text.split_once("};").expect("a block of results");
        let text = format!("#version 450\nflat in int x;\nout int result;\n{code}");
        limits::on_small_stack(|| {
            compiler::build(&[Shader::new(Stage::Fragment, text.as_str())], plain()).map(drop)
        })
    });
}
