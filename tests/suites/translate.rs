//! Translation between versions. Mesa draws OpenGL's GLSL; glslang and lavapipe take Vulkan's.

use shaderlens_driver::GlslVersion::{self, Desktop330, Desktop450, Es100, Es300, Es310, Es320, Vulkan};
use shaderlens_judges::corpus::{self, Case};
use shaderlens_judges::{Picture, Scene, Shader, Suite, Verdict, gl, glslang, vulkan};

use crate::{compiler, draw, khronos, script, threejs};

/// How many Khronos cases go to each target that has no promise for all of them.
const SAMPLE: usize = 400;

/// Extensions of WebGL 1 that not every Mesa has.
const MESA_LACKS: [&str; 2] = ["GL_EXT_shadow_samplers", "GL_EXT_shader_texture_lod"];

/// Gives the translation to a judge, and adds it to a refusal.
fn judged(case: &Case, version: GlslVersion, judge: &dyn Fn(&[Shader]) -> Verdict) -> Verdict {
    let output = compiler::glsl(&case.shaders, Some(version))?;
    judge(&output).map_err(|message| {
        let short = output.iter().filter(|shader| shader.text.len() < 16_384);
        short.fold(format!("{version}: {message}"), |message, shader| format!("{message}\n{}", shader.text))
    })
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

fn is_webgl(case: &Case) -> bool {
    case.name.starts_with("es2.") || case.name.starts_with("es3.")
}

fn draws_white(case: &Case, version: GlslVersion) -> impl Fn(&[Shader]) -> Verdict {
    move |ours| khronos::is_white(case, |scene| picture(ours, version, scene))
}

fn webgl_draws_white(version: GlslVersion, sample: usize) {
    let cases = Suite::new(khronos::drawn().filter(is_webgl)).sample(sample);
    cases.run(|case| judged(case, version, &draws_white(case, version)));
}

#[test]
fn webgl_to_310es() {
    webgl_draws_white(Es310, usize::MAX);
}

#[test]
fn webgl_to_330() {
    webgl_draws_white(Desktop330, usize::MAX);
}

#[test]
fn webgl_to_450() {
    webgl_draws_white(Desktop450, usize::MAX);
}

#[test]
fn webgl_to_300es() {
    webgl_draws_white(Es300, SAMPLE);
}

#[test]
fn webgl_to_vulkan() {
    webgl_draws_white(Vulkan, SAMPLE);
}

#[test]
fn es3_to_100() {
    let cases = Suite::new(khronos::drawn().filter(|case| case.name.starts_with("es3."))).sample(SAMPLE);
    cases.run(|case| judged_unless_refused(case, Es100, &draws_white(case, Es100)));
}

#[test]
fn later_versions_to_others() {
    Suite::new(khronos::drawn().filter(|case| !is_webgl(case))).sample(SAMPLE / 4).run(|case| {
        let check = |version| judged_unless_refused(case, version, &draws_white(case, version));
        [Es100, Es300, Es320, Desktop330, Desktop450, Vulkan].into_iter().try_for_each(check)
    });
}

#[test]
fn threejs_draws_as_source() {
    Suite::new(corpus::threejs()).run(|case| {
        [Es310, Desktop330, Desktop450].into_iter().try_for_each(|version| {
            judged(case, version, &|ours| threejs::draws_as_source(case, |scene| gl::draw(ours, scene)))
        })?;
        judged_unless_refused(case, Es100, &gl::link)?;
        judged(case, Vulkan, &|ours| glslang::compile(ours).map(drop))
    });
}

#[test]
fn own_programs_draw_the_same() {
    let cases = ["draw", "regressions"].into_iter().flat_map(corpus::own);
    Suite::new(cases.filter(Case::is_valid).filter(script::suits_peers)).run(|case| {
        [Es100, Es300, Es320, Desktop330, Desktop450].into_iter().try_for_each(|version| {
            judged_unless_refused(case, version, &|ours| draw::is_right(case, |scene| gl::draw(ours, scene)))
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

/// Whatever is asked of it, translation ends in text or in a message of its own, and never in a faulty tree.
#[test]
fn glslang_shaders_are_translated_or_refused() {
    let is_valid =
        |case: &Case| compiler::build(&case.shaders, compiler::to(shaderlens_driver::Format::Glsl)).is_ok();
    Suite::new(corpus::glslang().into_iter().filter(is_valid)).run(|case| {
        [Es100, Es300, Es320, Desktop330, Desktop450].into_iter().try_for_each(|version| {
            match judged_unless_refused(case, version, &|_| Ok(())) {
                Err(message) if message.starts_with("error: OpenGL ") => Ok(()),
                verdict => verdict,
            }
        })
    });
}
