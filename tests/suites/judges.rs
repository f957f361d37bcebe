//! Proves the judges without our compiler: they pass what is right, and they fail what is wrong.

use shaderlens_judges::corpus::{self, Case};
use shaderlens_judges::{Picture, Scene, Shader, Stage, Suite, Verdict, gl, glslang, spirv_tools, vulkan};

use crate::{compute, draw, khronos, threejs};

fn fragment(body: &str) -> Vec<Shader> {
    let header = "#version 310 es\nprecision highp float;\nout vec4 color;\nuniform sampler2D map;\nuniform vec4 tint;";
    vec![Shader::new(Stage::Fragment, format!("{header}\nvoid main() {{ {body} }}"))]
}

fn both_pictures(shaders: &[Shader], scene: &Scene) -> [Picture; 2] {
    [
        gl::draw(shaders, scene).unwrap(),
        vulkan::draw(&glslang::compile_relaxed(shaders).unwrap(), scene).unwrap(),
    ]
}

#[track_caller]
fn assert_refused<T: std::fmt::Debug>(verdict: Verdict<T>, words: &str) {
    let message = verdict.expect_err("the judge must refuse this");
    assert!(message.contains(words), "{message}");
}

#[test]
fn mesa_draws_khronos_sources_white() {
    Suite::new(khronos::drawn())
        .sample(60)
        .run(|case| khronos::is_white(case, |scene| gl::draw(&case.shaders, scene)));
}

#[test]
fn mesa_gives_khronos_verdicts() {
    Suite::new(corpus::khronos()).sample(150).run(|case| match (gl::link(&case.shaders), case.is_valid()) {
        (Ok(()), false) => Err("Mesa accepts it".into()),
        (Err(_), false) => Ok(()),
        (verdict, true) => verdict,
    });
}

#[test]
fn glslang_draws_threejs_as_source() {
    // glslang numbers each stage's varyings by itself, so it serves only for programs where that happens to agree.
    let chosen = ["threejs.post-film", "threejs.sky", "threejs.standard-maps-shadows"];
    Suite::new(corpus::threejs().into_iter().filter(|case| chosen.contains(&case.name.as_str()))).run(
        |case| {
            let modules = glslang::compile_relaxed(
                &case.shaders.iter().map(glslang::edit_threejs).collect::<Vec<_>>(),
            )?;
            threejs::draws_as_source(case, |scene| vulkan::draw(&modules, scene))
        },
    );
}

#[test]
fn glslang_miscompiles_one_regression() {
    let cases = corpus::own("regressions").into_iter().filter(Case::is_valid);
    Suite::new(cases)
        .known_failures(&["regressions.macro-expanded-once"])
        .run(|case| draw::is_right(case, |scene| vulkan::draw(&glslang::compile(&case.shaders)?, scene)));
}

#[test]
fn one_wrong_or_missing_pixel_fails() {
    for last_pixel in ["color.b = 0.99;", "color.a = 0.0;", "discard;", "color.r = sqrt(tint.r - 1.0);"] {
        let shaders = fragment(&format!("color = vec4(1); if (gl_FragCoord.x > 2.0) {last_pixel}"));
        for picture in both_pictures(&shaders, &Scene::covering(3, 1)) {
            assert_refused(picture.is_all(Picture::WHITE), "(2, 0)");
        }
    }
}

#[test]
fn both_drivers_get_the_same_seeded_inputs() {
    let shaders =
        fragment("color = texture(map, gl_FragCoord.xy / 16.0) * tint * (gl_FrontFacing ? 1.0 : 0.5);");
    let [on_gl, on_vulkan] = both_pictures(&shaders, &Scene::seeded(16, 1));
    assert!(on_gl.colours() > 100);
    on_vulkan.matches(&on_gl, 0.001, 0).unwrap();
    for other in [Scene::seeded(16, 2), Scene::seeded(16, 1).set("tint", &[1.0; 4])] {
        for picture in both_pictures(&shaders, &other) {
            assert_refused(picture.matches(&on_gl, 0.01, 8), "pixels differ");
        }
    }
}

#[test]
fn a_wrong_or_missing_value_fails() {
    let run = |expectation: &str| {
        let text = format!(
            "#version 450\n// expect {expectation}\nbuffer B {{ vec2 v; }};\nvoid main() {{ v.y = 2; }}"
        );
        let case = Case::new("case", vec![Shader::new(Stage::Compute, text)]);
        compute::is_right(&case, &glslang::compile(&case.shaders)?)
    };
    run("B.v = 0 2").and(run("B@4 = 2")).unwrap();
    assert_refused(run("B.v = 2 0"), "is [0.0, 2.0]");
    assert_refused(run("B@0 = 2"), "is [0.0]");
    assert_refused(run("B.w = 0"), "there is no");
}

#[test]
fn mesa_refuses_bad_glsl() {
    assert_refused(gl::link(&fragment("color = 1;")), "does not compile");
    let unlinked =
        "#version 300 es\nin lowp vec4 absent;\nout lowp vec4 color;\nvoid main() { color = absent; }";
    assert_refused(gl::link(&[Shader::new(Stage::Fragment, unlinked)]), "does not link");
}

#[test]
fn spirv_tools_refuse_bad_modules_and_text() {
    let module = glslang::compile_relaxed(&fragment("color = tint + tint.x;")).unwrap().remove(0);
    let text = spirv_tools::disassemble(&module).unwrap();
    spirv_tools::validate(&module).and(spirv_tools::round_trips(&text, &module)).unwrap();

    let mistyped = spirv_tools::assemble(&text.replace("OpFAdd", "OpIAdd"), module[1]).unwrap();
    assert_refused(spirv_tools::validate(&mistyped), "IAdd");
    assert_refused(vulkan::draw(&[mistyped], &Scene::covering(1, 1)), "IAdd");
    assert_refused(spirv_tools::round_trips(&text.replace("OpFAdd", "OpFSub"), &module), "OpFSub");
    assert_refused(spirv_tools::round_trips("OpNothing", &module), "spirv-as");
}

#[test]
#[should_panic = "x panicked at"]
fn a_panic_fails_even_a_known_failure() {
    // The name is whatever `CASE` asks for, so that the case is always chosen.
    let name = std::env::var("CASE").unwrap_or_default();
    Suite::new([Case::new(&name, fragment(""))]).known_failures(&[&name]).run(|_| panic!("on purpose"));
}
