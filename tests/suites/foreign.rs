//! WGSL, MSL and HLSL out, and WGSL in. WebGPU in Chromium runs the WGSL, and glslang compiles the HLSL for lavapipe.
//! What WGSL cannot express is in `wgsl-misses.txt`, with the message that says so.

use std::cell::RefCell;
use std::collections::HashMap;

use shaderlens_driver::{File, Format, Host, Options, Request};
use shaderlens_judges::corpus::{self, Case, Expect};
use shaderlens_judges::foreign::{self, Build};
use shaderlens_judges::webgpu::{self, Wgsl};
use shaderlens_judges::{Picture, Scene, Shader, Stage, Suite, Verdict, glslang, spirv_tools, tools, vulkan};

use crate::{compiler, compute, draw, limits, script, threejs};

/// The message with which `case` must be refused, if it must.
fn expected_refusal(case: &Case) -> Option<&'static str> {
    let mut message = "";
    include_str!("wgsl-misses.txt").lines().find_map(|line| {
        message = line.strip_prefix("# ").unwrap_or(message);
        (line == case.name).then_some(message)
    })
}

/// Runs `check` on the cases that WGSL can express, and holds the others to their messages.
fn run(suite: Suite<'_>, check: impl Fn(&Case) -> Verdict) {
    suite.run(|case| match (expected_refusal(case), check(case)) {
        (None, verdict) => verdict,
        (Some(expected), Err(message))
            if message.lines().next().is_some_and(|first| first.contains(expected)) =>
        {
            Ok(())
        }
        (Some(expected), verdict) => {
            Err(format!("not refused as listed\nwith `{expected}`, but {verdict:?}"))
        }
    });
}

fn options(format: Format, optimize: bool) -> Options {
    Options { optimize, ..compiler::to(format) }
}

fn stages(compilation: &shaderlens_driver::Compilation) -> Vec<Wgsl> {
    let stage = |shader: &shaderlens_driver::Shader| Wgsl {
        stage: shader.language.stage,
        text: shader.text().unwrap_or_default().into(),
        bindings: serde_json::json!(shader.bindings),
    };
    compilation.shaders.iter().map(stage).collect()
}

fn wgsl(shaders: &[Shader], optimize: bool) -> Verdict<Vec<Wgsl>> {
    compiler::build(shaders, options(Format::Wgsl, optimize)).map(|compilation| stages(&compilation))
}

/// Compiles files of any language.
fn build(files: Vec<File>, options: Options) -> Verdict<shaderlens_driver::Compilation> {
    let request = Request { files, options };
    let compilation = shaderlens_driver::compile_with(&request, Host { verify: true, ..Host::default() })
        .expect("a sensible request");
    match compilation.diagnostics.first().filter(|_| compilation.has_errors()) {
        Some(error) => Err(compiler::describe(&compilation, error)),
        None => Ok(compilation),
    }
}

/// The program with OpenGL's clip space turned into WebGPU's, which the compiler leaves to the application.
fn in_webgpu_clip_space(shaders: &[Shader]) -> Vec<Shader> {
    const MAIN: &str = "\nvoid main() { drawn(); gl_Position.yz = vec2(-gl_Position.y, (gl_Position.z + gl_Position.w) / 2.0); }";
    let turn = |shader: &Shader| match shader.stage {
        Stage::Vertex => Shader::new(shader.stage, shader.text.replace("void main", "void drawn") + MAIN),
        _ => shader.clone(),
    };
    shaders.iter().map(turn).collect()
}

/// The ES 3.00 and 3.10 cases that draw.
fn conformance() -> Suite<'static> {
    let is_wanted = |case: &Case| {
        matches!(case.expect, Expect::White { .. })
            && ["es3.", "es31."].iter().any(|suite| case.name.starts_with(suite))
    };
    Suite::new(corpus::khronos().into_iter().filter(is_wanted))
}

fn conformance_is_white(suite: Suite<'_>) {
    // The optimiser leaves many cases the same few lines.
    let verdicts = RefCell::new(HashMap::new());
    run(suite, |case| {
        let Expect::White { width } = case.expect else { unreachable!() };
        let modules = compiler::spirv(&case.shaders)?;
        [false, true].into_iter().try_for_each(|optimize| {
            let program = wgsl(&case.shaders, optimize)?;
            let key = (width, program.iter().map(|stage| stage.text.clone()).collect::<Vec<_>>());
            let draw =
                || webgpu::draw(&program, &modules, &Scene::covering(width, 1))?.is_all(Picture::WHITE);
            verdicts.borrow_mut().entry(key).or_insert_with(draw).clone()
        })
    });
}

#[test]
fn conformance_sample_is_white() {
    conformance_is_white(conformance().sample(25));
}

#[test]
#[ignore = "a sweep"]
fn all_conformance_is_white() {
    conformance_is_white(conformance());
}

/// The programs in `tests/foreign`, which are made for the legalising passes.
fn own(is_compute: bool) -> impl Iterator<Item = Case> {
    corpus::own("foreign")
        .into_iter()
        .filter(move |case| (case.shaders[0].stage == Stage::Compute) == is_compute)
}

#[test]
fn own_programs_are_green() {
    are_green(Suite::new(own(false).chain(corpus::own("regressions")).filter(Case::is_valid)));
}

#[test]
fn own_compute_shaders_give_their_values() {
    give_their_values(Suite::new(own(true)));
}

/// With `-O` the returns are `break`s to one phi, whose value stays the same until the last of them.
#[test]
fn early_returns_give_their_value() {
    let exits = limits::repeat(200, |n| format!("if (n == {n}) return 1;\n"));
    let function = format!("int f(int n) {{\n{exits}return n; }}");
    let case = limits::case("returns", &function, "for (int i = 199; i < 202; i++) r += f(i * x);", 203);
    give_their_values(Suite::new([case]));
}

/// naga's memory grows with the product of the functions and the constants.
#[test]
#[ignore = "a sweep"]
fn thousands_of_functions_are_inlined_or_refused() {
    let compile = |calls: usize| {
        let functions =
            limits::repeat(6000, |n| format!("int f{n}(int a) {{ return {n}{}; }}\n", " ^ a".repeat(10)));
        let body = limits::repeat(6000, |n| format!("r += f{n}(x);\n").repeat(calls));
        wgsl(&limits::case("functions", &functions, &body, 0).shaders, false)
    };
    assert!(!compile(1).unwrap()[0].text.contains("fn f1"));
    assert!(compile(2).unwrap_err().contains("functions times constants"));
}

#[test]
#[ignore = "a sweep"]
fn all_drawn_programs_are_green() {
    are_green(Suite::new(corpus::own("draw").into_iter().filter(Case::is_valid)));
}

#[test]
#[ignore = "a sweep"]
fn all_compute_shaders_give_their_values() {
    give_their_values(Suite::new(corpus::own("compute")));
}

fn are_green(suite: Suite<'_>) {
    run(suite, |case| {
        let (modules, turned) = (compiler::spirv(&case.shaders)?, in_webgpu_clip_space(&case.shaders));
        [false, true].into_iter().try_for_each(|optimize| {
            let program = wgsl(&turned, optimize)?;
            draw::is_right(case, |scene| webgpu::draw(&program, &modules, scene))
        })
    });
}

fn give_their_values(suite: Suite<'_>) {
    run(suite, |case| {
        let modules = compiler::spirv(&case.shaders)?;
        [false, true].into_iter().try_for_each(|optimize| {
            let program = wgsl(&case.shaders, optimize)?;
            compute::holds(
                case,
                &webgpu::dispatch(&program[0], &modules[0], &script::scene(case), script::groups(case))?,
            )
        })
    });
}

/// A point is one pixel wide in WebGPU, so this program is built and run, but its picture is not held to Mesa's.
const UNLIKE_MESA: &str = "threejs.points";

/// Where a program magnifies the little in which the drivers differ, with what both are given there in its place.
const MAGNIFIERS: &[(&str, &str, &str)] = &[
    // Hashes that are made of the last bits of a sine.
    ("threejs.post-film", "fract( sin( sn ) * c )", "sin( sn )"),
    ("threejs.post-halftone", "fract( sin( dot( seed.xy, vec2( 12.9898, 78.233 ) ) ) * 43758.5453 )", "0.25"),
    // Thresholds on filtered texels.
    (
        "threejs.post-fxaa",
        "textureLod( tex2D, uv, 0.0 )",
        "fract( uv.xyyx * 7.3 + uv.yxxy * uv.xxyy * 11.7 )",
    ),
    // Clouds that follow the varyings finely, so the vertices must lie where neither driver moves them.
    (
        "threejs.sky-2",
        "gl_Position.z = gl_Position.w;",
        "gl_Position = vec4( round( position.xy * 16.0 ) / 16.0, 1.0, 1.0 );",
    ),
];

fn without_magnifier(case: &Case) -> Vec<Shader> {
    let Some(&(_, old, new)) = MAGNIFIERS.iter().find(|row| row.0 == case.name) else {
        return case.shaders.clone();
    };
    case.shaders.iter().map(|shader| Shader::new(shader.stage, shader.text.replace(old, new))).collect()
}

/// glslang cannot cast 0 to an array, and takes a call in a global's initialiser for recursion. HLSL allows both.
const BEYOND_GLSLANG: &[&str] = &[
    "threejs.lambert-maps-shadows-3",
    "threejs.phong-maps-shadows",
    "threejs.standard-maps-shadows",
    "threejs.physical-full-3",
    "threejs.post-fxaa",
    "regressions.compound-assign-order",
    "regressions.ternary-matrix",
    // It also folds `asuint` of a constant vector as if that held floats.
    "regressions.inout-swizzle",
];

/// SwiftShader places edges and filters textures more coarsely than Mesa, so the pictures are compared loosely.
fn threejs_draws_as_source(suite: Suite<'_>) {
    suite.run(|case| {
        let tamed = without_magnifier(case);
        let (modules, turned) = (compiler::spirv(&tamed)?, in_webgpu_clip_space(&tamed));
        let (scene, name) = (threejs::scene(case, 1), case.name.as_str());
        let source = shaderlens_judges::gl::draw(&tamed, &scene)?;
        if !BEYOND_GLSLANG.contains(&name) {
            hlsl_modules(&case.shaders, false)?;
        }
        [false, true].into_iter().try_for_each(|optimize| {
            for format in [Format::Msl, Format::Hlsl] {
                compiler::build(&case.shaders, options(format, optimize))?;
            }
            let picture = webgpu::draw(&wgsl(&turned, optimize)?, &modules, &scene)?;
            let verdict = picture.matches(&source, 0.02, source.pixels.len() / 32);
            verdict.or_else(
                |message| {
                    if name == UNLIKE_MESA { Ok(()) } else { Err(format!("{name}: {message}")) }
                },
            )
        })
    });
}

#[test]
fn threejs_sample_draws_as_source() {
    threejs_draws_as_source(Suite::new(corpus::threejs()).sample(2));
}

#[test]
#[ignore = "a sweep"]
fn all_threejs_draws_as_source() {
    threejs_draws_as_source(Suite::new(corpus::threejs()));
}

/// Proves the cases themselves.
#[test]
fn own_programs_are_right_in_spirv() {
    Suite::new(own(false))
        .run(|case| draw::is_right(case, |scene| vulkan::draw(&compiler::spirv(&case.shaders)?, scene)));
    Suite::new(own(true)).run(|case| compute::is_right(case, &compiler::spirv(&case.shaders)?));
}

#[test]
fn legalised_modules_are_valid() {
    Suite::new(corpus::own("foreign")).run(|case| {
        [false, true].into_iter().try_for_each(|optimize| {
            let compilation = compiler::build(&case.shaders, options(Format::Wgsl, optimize))?;
            let mut modules = compilation.shaders.iter().filter_map(|shader| shader.module());
            modules.try_for_each(|module| spirv_tools::validate_with_scalar_layout(&module.to_words()))
        })
    });
}

#[test]
fn refusals_are_at_their_lines() {
    let text =
        "#version 450\nuniform sampler2D map;\nout vec2 c;\nvoid main() {\nc = textureQueryLod(map, c);\n}";
    let refusal =
        |options| compiler::build(&[Shader::new(Stage::Fragment, text)], options).map(drop).unwrap_err();
    let expected =
        "error: `textureQueryLod` cannot be written in MSL\ncase.frag:5: c = textureQueryLod(map, c);";
    assert_eq!(refusal(compiler::to(Format::Msl)), expected);
    let skipping = Options { skip: vec!["split-samplers".into()], ..compiler::to(Format::Wgsl) };
    assert!(refusal(skipping).ends_with("needs it for this shader\ncase.frag:2: uniform sampler2D map;"));
}

/// glslang's SPIR-V for our HLSL.
fn hlsl_modules(shaders: &[Shader], optimize: bool) -> Verdict<Vec<Vec<u32>>> {
    let compilation = compiler::build(shaders, options(Format::Hlsl, optimize))?;
    compiler::texts(&compilation)?.iter().map(glslang::compile_hlsl).collect()
}

/// naga writes loops in MSL and HLSL alike, and otherwise than in WGSL.
#[test]
fn regressions_are_green_from_hlsl() {
    let is_alone =
        |case: &Case| case.is_valid() && case.shaders.len() == 1 && !case.shaders[0].text.contains("uniform");
    Suite::new(corpus::own("regressions").into_iter().filter(is_alone)).known_failures(BEYOND_GLSLANG).run(
        |case| {
            [false, true].into_iter().try_for_each(|optimize| {
                let modules = hlsl_modules(&case.shaders, optimize)?;
                draw::is_right(case, |scene| vulkan::draw(&modules, scene))
            })
        },
    );
}

/// Our WGSL is read back, and its SPIR-V must be valid and draw the same.
#[test]
fn regressions_are_green_from_wgsl() {
    let is_alone =
        |case: &Case| case.is_valid() && case.shaders.len() == 1 && !case.shaders[0].text.contains("uniform");
    Suite::new(corpus::own("regressions").into_iter().filter(is_alone)).run(|case| {
        let file = File::new("case.wgsl", wgsl(&case.shaders, false)?[0].text.as_str());
        [false, true].into_iter().try_for_each(|optimize| {
            let modules = compiler::modules(&build(vec![file.clone()], options(Format::Spirv, optimize))?)?;
            spirv_tools::validate(&modules[0])?;
            draw::is_right(case, |scene| vulkan::draw(&modules, scene))
        })
    });
}

/// glslang's tests that name no extension, in the stages that WGSL has.
fn ordinary_glslang_cases() -> Suite<'static> {
    let is_ordinary = |case: &Case| {
        case.extensions.is_empty()
            && matches!(case.shaders[0].stage, Stage::Vertex | Stage::Fragment | Stage::Compute)
    };
    Suite::new(corpus::glslang().into_iter().filter(is_ordinary))
}

/// From glslang's SPIR-V, plain and after spirv-opt. What only dead code needs may be refused before it and not after.
fn glslang_modules_become_wgsl(suite: Suite<'_>) {
    run(suite, |case| {
        [Build::Plain, Build::Optimized].into_iter().try_for_each(|way| {
            let file = File::spirv("case.spv", tools::bytes(&foreign::modules(case, way)?[0]));
            webgpu::validate(&stages(&build(vec![file], compiler::to(Format::Wgsl))?)[0].text)
        })
    });
}

#[test]
fn glslang_sample_becomes_wgsl() {
    glslang_modules_become_wgsl(ordinary_glslang_cases().sample(10));
}

#[test]
#[ignore = "a sweep"]
fn all_glslang_becomes_wgsl() {
    glslang_modules_become_wgsl(ordinary_glslang_cases());
}
