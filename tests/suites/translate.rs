//! Translation between versions. Mesa draws OpenGL's GLSL; glslang and lavapipe take Vulkan's.

use shaderlens_driver::GlslVersion::{self, Desktop330, Desktop450, Es100, Es300, Es310, Es320, Vulkan};
use shaderlens_judges::corpus::{self, Case};
use shaderlens_judges::{Picture, Scene, Shader, Suite, Verdict, gl, glslang, vulkan};

use crate::{compiler, draw, khronos, script, threejs};

const FOR_OPENGL: [GlslVersion; 5] = [Es100, Es300, Es320, Desktop330, Desktop450];

/// Extensions of WebGL 1 that not every Mesa has.
const MESA_LACKS: [&str; 2] = ["GL_EXT_shadow_samplers", "GL_EXT_shader_texture_lod"];

/// Gives the translation to a judge.
fn judged(case: &Case, version: GlslVersion, judge: &dyn Fn(&[Shader]) -> Verdict) -> Verdict {
    let output = compiler::glsl(&case.shaders, Some(version))?;
    compiler::judged(&output, judge).map_err(|message| format!("{version}: {message}"))
}

/// Like [`judged`], but the translation may be refused for what the target cannot express.
fn judged_unless_refused(case: &Case, version: GlslVersion, judge: &dyn Fn(&[Shader]) -> Verdict) -> Verdict {
    match judged(case, version, judge) {
        Err(message) if message.starts_with("error: this cannot be translated") => Ok(()),
        Err(message) if MESA_LACKS.iter().any(|name| message.contains(&format!("`{name}' unsupported"))) => {
            Ok(())
        }
        verdict => verdict,
    }
}

fn picture(shaders: &[Shader], version: GlslVersion, scene: &Scene) -> Verdict<Picture> {
    match version {
        Vulkan => vulkan::draw(&glslang::compile(shaders)?, scene),
        _ => gl::draw(shaders, scene),
    }
}

fn draws_white(case: &Case, version: GlslVersion) -> impl Fn(&[Shader]) -> Verdict {
    move |ours| khronos::is_white(case, |scene| picture(ours, version, scene))
}

fn webgl_draws_white(versions: &[GlslVersion], sample: usize) {
    for &version in versions {
        let cases = Suite::new(khronos::drawn().filter(Case::is_webgl)).sample(sample);
        cases.run(|case| judged(case, version, &draws_white(case, version)));
    }
}

fn es3_goes_down(sample: usize) {
    let cases = Suite::new(khronos::drawn().filter(|case| case.name.starts_with("es3."))).sample(sample);
    cases.run(|case| judged_unless_refused(case, Es100, &draws_white(case, Es100)));
}

fn later_versions_go_anywhere(sample: usize) {
    Suite::new(khronos::drawn().filter(|case| !case.is_webgl())).sample(sample).run(|case| {
        let check = |version| judged_unless_refused(case, version, &draws_white(case, version));
        FOR_OPENGL.into_iter().chain([Vulkan]).try_for_each(check)
    });
}

fn threejs_draws_as_source(sample: usize) {
    Suite::new(corpus::threejs()).sample(sample).run(|case| {
        [Es310, Desktop330, Desktop450].into_iter().try_for_each(|version| {
            judged(case, version, &|ours| threejs::draws_as_source(case, |scene| gl::draw(ours, scene)))
        })?;
        judged_unless_refused(case, Es100, &gl::link)?;
        judged(case, Vulkan, &|ours| glslang::compile(ours).map(drop))
    });
}

fn own_programs_draw_the_same(sample: usize) {
    Suite::new(draw::cases().filter(Case::is_valid).filter(script::suits_peers)).sample(sample).run(|case| {
        FOR_OPENGL.into_iter().try_for_each(|version| {
            judged_unless_refused(case, version, &|ours| draw::is_right(case, |scene| gl::draw(ours, scene)))
        })
    });
}

/// Whatever is asked of it, translation ends in text or in a message of its own, and never in a faulty tree.
fn glslang_shaders_are_translated_or_refused(sample: usize) {
    Suite::new(corpus::glslang()).sample(sample).run(|case| {
        if compiler::glsl(&case.shaders, None).is_err() {
            return Ok(());
        }
        FOR_OPENGL.into_iter().try_for_each(|version| {
            match judged_unless_refused(case, version, &|_| Ok(())) {
                Err(message) if message.starts_with("error: OpenGL ") => Ok(()),
                verdict => verdict,
            }
        })
    });
}

/// The programs in `tests/translate` draw green as they are, and in each version that they name.
#[test]
fn what_a_target_lacks_is_rewritten() {
    Suite::new(corpus::own("translate")).run(|case| {
        draw::is_right(case, |scene| vulkan::draw(&compiler::spirv(&case.shaders)?, scene))?;
        script::targets(case).try_for_each(|name| {
            let version = GlslVersion::from_name(name).expect("a version");
            judged(case, version, &|ours| draw::is_right(case, |scene| picture(ours, version, scene)))
        })
    });
}

#[test]
fn samples() {
    webgl_draws_white(&[Es300, Es310, Desktop330, Desktop450], 40);
    webgl_draws_white(&[Vulkan], 6);
    es3_goes_down(40);
    later_versions_go_anywhere(8);
    threejs_draws_as_source(2);
    own_programs_draw_the_same(8);
    glslang_shaders_are_translated_or_refused(40);
}

#[test]
#[ignore = "draws every case three times"]
fn all_webgl_cases_go_up() {
    webgl_draws_white(&[Es310, Desktop330, Desktop450], usize::MAX);
}

#[test]
#[ignore = "takes minutes"]
fn many_cases_go_anywhere() {
    webgl_draws_white(&[Es300, Vulkan], 400);
    es3_goes_down(400);
    later_versions_go_anywhere(400);
    threejs_draws_as_source(usize::MAX);
    own_programs_draw_the_same(usize::MAX);
    glslang_shaders_are_translated_or_refused(usize::MAX);
}
