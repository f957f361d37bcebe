//! Gives a program the scene's values. TGSI has no names, so this goes by the JSON of its bindings, as a user would.

use serde_json::Value;

use super::{Draw, Image, Stage};
use crate::{Field, Kind, Picture, Scene, Shape, Texture, TextureShape, Verdict, tools};

/// OpenGL's state, which an application of TGSI supplies itself.
const DEPTH_RANGE: [(&str, f64); 3] =
    [("gl_DepthRange.near", 0.0), ("gl_DepthRange.far", 1.0), ("gl_DepthRange.diff", 1.0)];

/// Draws a scene with the text and the bindings of each stage. A lone fragment shader gets a vertex shader that passes
/// positions on.
pub fn draw(shaders: &[(&str, Value)], scene: &Scene) -> Verdict<Picture> {
    let scene = &DEPTH_RANGE.iter().fold(scene.clone(), |scene, &(name, value)| scene.set(name, &[value]));
    match shaders {
        [fragment] => Draw::of_fragment(stage(fragment, scene)?, scene),
        [vertex, fragment] => {
            let stages = [stage(vertex, scene)?, stage(fragment, scene)?];
            Draw { scene: scene.clone(), stages, attributes: attributes(&vertex.1, scene)? }
        }
        _ => return Err("virglrenderer is given a vertex and a fragment shader".into()),
    }
    .run()
}

fn list<'a>(bindings: &'a Value, key: &str) -> impl Iterator<Item = &'a Value> {
    bindings[key].as_array().into_iter().flatten()
}

fn text<'a>(binding: &'a Value, key: &str) -> &'a str {
    binding[key].as_str().unwrap_or_default()
}

fn number(binding: &Value, key: &str) -> usize {
    binding[key].as_u64().unwrap_or(0) as usize
}

fn shape(ty: &str) -> Shape {
    let mut sizes = ty.chars().filter_map(|character| Some(character.to_digit(10)? as usize));
    let (first, second) = (sizes.next().unwrap_or(1), sizes.next());
    match ty.chars().next() {
        Some('m') => Shape::new(Kind::Float, first, second.unwrap_or(first)),
        Some('i') => Shape::new(Kind::Int, 1, first),
        Some('u' | 'b') => Shape::new(Kind::Uint, 1, first),
        _ => Shape::new(Kind::Float, 1, first),
    }
}

fn attributes(bindings: &Value, scene: &Scene) -> Verdict<Vec<(Kind, Vec<u32>)>> {
    let unused = (Kind::Float, vec![0; scene.vertices.len() * 4]);
    let mut attributes = vec![unused.clone()];
    for input in list(bindings, "inputs") {
        let Some(index) = text(input, "slot").strip_prefix("IN[") else { continue };
        let first: usize = index.trim_end_matches(']').parse().map_err(|_| format!("no slot in {input}"))?;
        let shape = shape(text(input, "type"));
        attributes.resize(attributes.len().max(first + shape.columns), unused.clone());
        for (slot, column) in attributes[first..].iter_mut().zip(scene.attribute(text(input, "name"), shape))
        {
            *slot = (shape.kind, column);
        }
    }
    Ok(attributes)
}

fn stage((tgsi, bindings): &(&str, Value), scene: &Scene) -> Verdict<Stage> {
    let mut buffers = Vec::<Vec<u8>>::new();
    for uniform in list(bindings, "uniforms") {
        let field = Field {
            name: text(uniform, "name").to_owned(),
            shape: shape(text(uniform, "type")),
            offset: number(uniform, "offset"),
            matrix_stride: number(uniform, "matrixStride"),
            row_major: uniform["rowMajor"] == true,
        };
        let index = number(uniform, "buffer");
        buffers.resize(buffers.len().max(index + 1), Vec::new());
        let length = buffers[index].len().max(field.end().next_multiple_of(16));
        buffers[index].resize(length, 0);
        scene.fill_block(&[field], &mut buffers[index]);
    }
    Ok(Stage {
        text: (*tgsi).to_owned(),
        constants: buffers.iter().map(|bytes| tools::words(bytes)).collect(),
        textures: list(bindings, "samplers").map(|sampler| image(sampler, scene)).collect::<Verdict<_>>()?,
    })
}

fn image(sampler: &Value, scene: &Scene) -> Verdict<Image> {
    let target = text(sampler, "target");
    let shape = match target.trim_start_matches("SHADOW") {
        "2D" => TextureShape::Flat,
        "3D" => TextureShape::Volume,
        "CUBE" => TextureShape::Cube,
        "2D_ARRAY" => TextureShape::Array,
        _ => return Err(format!("cannot feed a texture of the kind `{target}`")),
    };
    let kind = match text(sampler, "channels") {
        "SINT" => Kind::Int,
        "UINT" => Kind::Uint,
        _ => Kind::Float,
    };
    let texture = Texture::new(shape, kind, target.starts_with("SHADOW"));
    let level = |level| (texture.size(level), scene.texels(text(sampler, "name"), texture, level));
    Ok(Image {
        unit: number(sampler, "unit") as u32,
        texture,
        levels: (0..Texture::LEVELS).map(level).collect(),
    })
}
