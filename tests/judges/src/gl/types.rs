//! What the type codes that GL reports mean.

use crate::{Kind, Shape, Texture, TextureShape, Verdict};

/// The shape of a scalar, vector or matrix type.
pub(super) fn shape(code: u32) -> Verdict<Shape> {
    let vector = |kind, first: u32| Shape::new(kind, 1, (code - first) as usize + 2);
    let matrix = |(columns, rows)| Shape::new(Kind::Float, columns, rows);
    Ok(match code {
        0x1404 => Shape::new(Kind::Int, 1, 1),
        0x1405 | 0x8b56 => Shape::new(Kind::Uint, 1, 1),
        0x1406 => Shape::new(Kind::Float, 1, 1),
        0x8b50..=0x8b52 => vector(Kind::Float, 0x8b50),
        0x8b53..=0x8b55 => vector(Kind::Int, 0x8b53),
        0x8b57..=0x8b59 => vector(Kind::Uint, 0x8b57),
        0x8dc6..=0x8dc8 => vector(Kind::Uint, 0x8dc6),
        0x8b5a..=0x8b5c => matrix([(2, 2), (3, 3), (4, 4)][code as usize - 0x8b5a]),
        0x8b65..=0x8b6a => matrix([(2, 3), (2, 4), (3, 2), (3, 4), (4, 2), (4, 3)][code as usize - 0x8b65]),
        _ => return Err(format!("cannot feed GL type {code:#x}")),
    })
}

/// The texture that a sampler type reads.
pub(super) fn texture(code: u32) -> Option<Texture> {
    const SHAPES: [TextureShape; 4] =
        [TextureShape::Flat, TextureShape::Volume, TextureShape::Cube, TextureShape::Array];
    const SAMPLERS: [(Kind, bool, [u32; 4]); 4] = [
        (Kind::Float, false, [0x8b5e, 0x8b5f, 0x8b60, 0x8dc1]),
        (Kind::Int, false, [0x8dca, 0x8dcb, 0x8dcc, 0x8dcf]),
        (Kind::Uint, false, [0x8dd2, 0x8dd3, 0x8dd4, 0x8dd7]),
        (Kind::Float, true, [0x8b62, 0, 0x8dc5, 0x8dc4]),
    ];
    SAMPLERS.iter().find_map(|&(kind, is_depth, codes)| {
        let index = codes.iter().position(|&candidate| candidate == code)?;
        Some(Texture::new(SHAPES[index], kind, is_depth))
    })
}

/// The code of a scalar type.
pub(super) fn scalar_code(kind: Kind) -> u32 {
    match kind {
        Kind::Int => 0x1404,
        Kind::Uint => 0x1405,
        Kind::Float => 0x1406,
    }
}
