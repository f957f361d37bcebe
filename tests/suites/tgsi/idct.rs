//! Both forms of the inverse DCT against its definition, in double precision.

#[path = "../../../crate/tgsi/examples/idct.rs"]
#[allow(dead_code, reason = "the example's `main`")]
mod example;

use std::f64::consts::PI;

use shaderlens_generate::Random;
use shaderlens_judges::virgl::{self, Draw, Image};
use shaderlens_judges::{Kind, Scene, Shader, Stage, Texture, TextureShape};

use crate::compiler;

/// The blocks along a side of the picture.
const BLOCKS: usize = 6;
const SIDE: usize = BLOCKS * 8;

fn reference(coefficients: &[f32], x: usize, y: usize) -> f64 {
    let wave = |frequency: usize, position: usize| {
        let scale = if frequency == 0 { 0.5_f64.sqrt() } else { 1.0 };
        scale * ((2 * (position % 8) + 1) as f64 * frequency as f64 * PI / 16.0).cos()
    };
    let term = |(u, v): (usize, usize)| {
        f64::from(coefficients[(y / 8 * 8 + v) * SIDE + x / 8 * 8 + u]) * wave(u, x) * wave(v, y)
    };
    (0..64).map(|index| term((index % 8, index / 8))).sum::<f64>() / 4.0
}

/// The largest error of two draws of `stage`, on blocks with MPEG's range of coefficients.
fn largest_error(stage: &virgl::Stage) -> f64 {
    let mut random = Random::new(8);
    let coefficients: Vec<f32> = (0..SIDE * SIDE).map(|_| random.below(4096) as f32 - 2048.0).collect();
    let size = [SIDE as u32 / 4, SIDE as u32, 1];
    let pass = |numbers: &[f32]| {
        let levels = vec![(size, numbers.iter().map(|number| number.to_bits()).collect())];
        let textures =
            vec![Image { unit: 0, texture: Texture::new(TextureShape::Flat, Kind::Float, false), levels }];
        let draw =
            Draw::of_fragment(virgl::Stage { textures, ..stage.clone() }, &Scene::covering(size[0], size[1]));
        draw.run().unwrap_or_else(|message| panic!("{message}\n{}", stage.text)).pixels.into_flattened()
    };
    let pixels = pass(&pass(&coefficients));
    let error =
        |(index, &pixel)| (f64::from(pixel) - reference(&coefficients, index % SIDE, index / SIDE)).abs();
    let largest = pixels.iter().enumerate().map(error).max_by(f64::total_cmp).expect("pixels");
    println!("the largest error is {largest}");
    largest
}

#[test]
fn from_glsl() {
    let source = [Shader::new(Stage::Fragment, include_str!("../../../public/examples/idct.frag"))];
    let text = compiler::texts(&compiler::build(&source, super::plain()).unwrap()).unwrap().remove(0).text;
    assert!(largest_error(&virgl::Stage::new(text)) < 1.0);
}

#[test]
fn on_the_builder() {
    let constants = vec![example::basis().as_flattened().iter().map(|weight| weight.to_bits()).collect()];
    let stage = virgl::Stage { constants, ..virgl::Stage::new(example::pass().unwrap().to_string()) };
    assert!(largest_error(&stage) < 1.0);
}
