//! The 31 programs that three.js gives to WebGL 2, drawn with seeded attributes, uniforms and textures.

use shaderlens_driver::Options;
use shaderlens_judges::corpus::{self, Case};
use shaderlens_judges::{Picture, Primitive, Scene, Suite, Verdict, gl, vulkan};

use crate::compiler;

const SIDE: u32 = 32;
pub const SEEDS: [u64; 2] = [1, 2];
const IDENTITY: [f64; 16] = [1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0];

/// Inputs whose seeded values would hide most of a picture, or be outside a built-in function's domain.
const SETTINGS: &[(&str, &[f64])] = &[
    ("alphaTest", &[0.1]),
    ("receiveShadow", &[1.0]),
    ("fogDensity", &[1.2]),
    ("nearDistance", &[0.1]),
    ("farDistance", &[3.0]),
    ("dashSize", &[0.06]),
    ("totalSize", &[0.1]),
    ("size", &[5.0]),
    ("pointLights[0].distance", &[10.0]),
    ("spotLights[0].distance", &[10.0]),
    ("spotLights[0].coneCos", &[0.1]),
    ("spotLights[0].penumbraCos", &[0.9]),
    ("ior", &[1.5]),
    ("iridescenceIOR", &[1.3]),
    ("iridescenceThicknessMaximum", &[400.0]),
    ("transmissionSamplerSize", &[8.0, 8.0]),
    ("morphTargetsTextureSize", &[8.0, 8.0]),
    ("morphTargetInfluences[0]", &[0.05]),
    ("u_size", &[8.0, 8.0, 8.0]),
    ("u_clim", &[0.0, 1.0]),
];

pub fn scene(case: &Case, seed: u64) -> Scene {
    let mut scene =
        SETTINGS.iter().fold(Scene::seeded(SIDE, seed), |scene, (name, values)| scene.set(name, values));
    if case.name == "threejs.points" {
        let place = |index: u32| f64::from(index) * 0.41 - 0.63;
        scene.vertices = (0..16).map(|index| [place(index % 4), place(index / 4), 0.0]).collect();
        scene.primitive = Primitive::Points;
    } else if case.name.starts_with("threejs.post-") {
        // Their noise magnifies the last bit of a varying, so this mesh is one that interpolates without rounding.
        scene.vertices = Scene::covering(SIDE, SIDE).vertices;
        scene = scene.set("modelViewMatrix", &IDENTITY).set("projectionMatrix", &IDENTITY);
    }
    scene
}

/// Checks that `draw` gives the picture that the source gives on Mesa, and that this is not flat.
pub fn draws_as_source(case: &Case, draw: impl Fn(&Scene) -> Verdict<Picture>) -> Verdict {
    // This sprite has no texture, so all that it can show is its shape.
    let fewest_colours = if case.name == "threejs.sprite" { 2 } else { 12 };
    // The two drivers end a few of this ray marcher's rays at different steps, from glslang's SPIR-V too.
    let outliers = if case.name == "threejs.post-volume" { 20 } else { 0 };
    let defined_part = |mut picture: Picture| {
        // Its alpha comes from adding to `transmittedLight.a`, which it never initialises.
        if case.name == "threejs.physical-full-3" {
            picture.pixels.iter_mut().for_each(|pixel| pixel[3] = 1.0);
        }
        picture
    };
    SEEDS.iter().try_for_each(|&seed| {
        let scene = scene(case, seed);
        let source = defined_part(gl::draw(&case.shaders, &scene)?);
        if source.colours() < fewest_colours {
            return Err(format!(
                "the source's picture is flat\nseed {seed} gives {} colours",
                source.colours()
            ));
        }
        if source.pixels.as_flattened().iter().any(|channel| channel.is_nan()) {
            return Err(format!(
                "the source's picture has NaN, which would hide any fault\nwith seed {seed}"
            ));
        }
        defined_part(draw(&scene)?).matches(&source, 1.0 / 255.0, outliers)
    })
}

#[test]
fn spirv_is_valid() {
    Suite::new(corpus::threejs()).run(|case| {
        compiler::gives_valid_spirv(&case.shaders)?;
        case.shaders.chunks(1).try_for_each(compiler::gives_valid_spirv)
    });
}

#[test]
fn only_the_one_true_fault_is_warned_about() {
    Suite::new(corpus::threejs()).run(|case| {
        let compilation = compiler::compile(&case.shaders, Options::default());
        match (case.name.as_str(), compilation.diagnostics.as_slice()) {
            // It adds to an alpha that it never set.
            ("threejs.physical-full-3", [only]) if only.message.starts_with("`transmittedLight` is read") => {
                Ok(())
            }
            (_, [first, ..]) => Err(compiler::describe(&compilation, first)),
            ("threejs.physical-full-3", []) => Err("no warning".into()),
            (_, []) => Ok(()),
        }
    });
}

#[test]
fn spirv_draws_as_source() {
    Suite::new(corpus::threejs()).run(|case| {
        let modules = compiler::spirv(&case.shaders)?;
        draws_as_source(case, |scene| vulkan::draw(&modules, scene))
    });
}

#[test]
fn glsl_draws_as_source() {
    Suite::new(corpus::threejs()).run(|case| {
        compiler::with_glsl(&case.shaders, |ours| draws_as_source(case, |scene| gl::draw(ours, scene)))
    });
}
