//! Textures, and reading them as a GPU does.

mod cube;
mod lookup;
mod sample;

use shaderlens_types::{Dim, Image, Scalar, Value};

pub(crate) use self::lookup::{Arguments, Lookup, Query};
use crate::word;

/// How texels are mixed, within a level and between levels. Integers are never mixed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Filter {
    /// The nearest texel of the nearest level.
    Nearest,
    /// A blend of the neighbouring texels in the two nearest levels.
    Linear,
}

/// What lies beyond the edges. The faces of a cube continue on their neighbours instead.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wrap {
    /// The texture again.
    Repeat,
    /// The texels at the edge.
    Clamp,
}

/// One mipmap level.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Level {
    /// The width, the height, and the depth or the number of layers. A cube has six layers.
    pub size: [u32; 3],
    /// The bits of each texel's four 32-bit channels, layer by layer and row by row. A depth is in the first.
    pub texels: Vec<[u32; 4]>,
}

/// A texture with the state of its sampler, or the contents of a storage image. Depths compare with `<=`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Texture {
    /// The levels, from the largest.
    pub levels: Vec<Level>,
    /// How texels are mixed.
    pub filter: Filter,
    /// What lies beyond the edges.
    pub wrap: Wrap,
}

impl Texture {
    /// A texture for the type `image` from a picture whose first row has the lowest `t`. A cube has it on each
    /// face. Floats run from 0 to 1, and integers from 0 to 255.
    pub fn from_rgba8(image: Image, [width, height]: [u32; 2], bytes: &[u8]) -> Self {
        let pixels = bytes.as_chunks::<4>().0;
        let layers = if image.dim == Dim::Cube { 6 } else { 1 };
        let scale = if image.scalar.is_float() { 255.0 } else { 1.0 };
        Self::from_fn(image, [width, height, layers], &|[x, y, _]| {
            let pixel = pixels.get(y as usize * width as usize + x as usize);
            pixel.unwrap_or(&[0; 4]).map(|byte| f64::from(byte) / scale)
        })
    }

    /// A texture for the type `image` with the texels that `texel` gives, and all its mipmaps. It is filtered
    /// linearly, and repeats unless it is a rectangle.
    pub fn from_fn(image: Image, size: [u32; 3], texel: &dyn Fn([u32; 3]) -> [f64; 4]) -> Self {
        let scalar = if image.scalar.is_float() { Scalar::Float } else { image.scalar };
        let encode = |number| word::encode(Value::Float(number), scalar).next().unwrap_or(0);
        let mut levels = vec![Level::from_fn(size, &|at| texel(at).map(encode))];
        let has_levels = !image.multisampled && !matches!(image.dim, Dim::Rect | Dim::Buffer);
        while let Some(smaller) = levels.last().filter(|_| has_levels).and_then(|last| last.halved(image)) {
            levels.push(smaller);
        }
        Self {
            levels,
            filter: Filter::Linear,
            wrap: if image.dim == Dim::Rect { Wrap::Clamp } else { Wrap::Repeat },
        }
    }
}

impl Level {
    fn from_fn(size: [u32; 3], texel: &dyn Fn([u32; 3]) -> [u32; 4]) -> Self {
        let [width, height, depth] = size;
        let rows = (0..depth).flat_map(|z| (0..height).map(move |y| (y, z)));
        Self { size, texels: rows.flat_map(|(y, z)| (0..width).map(move |x| texel([x, y, z]))).collect() }
    }

    /// The texel at a position inside the level.
    #[inline]
    pub(crate) fn texel(&self, [x, y, z]: [u32; 3]) -> [u32; 4] {
        let index = (z * self.size[1] + y) * self.size[0] + x;
        self.texels.get(index as usize).copied().unwrap_or_default()
    }

    /// The next level, unless this is the last. Floats are averaged.
    fn halved(&self, image: Image) -> Option<Self> {
        let shrinks = |axis: usize| u32::from(self.size[axis] > 1 && (axis < 2 || image.dim == Dim::D3));
        let steps = [0, 1, 2].map(shrinks);
        let texel = |at: [u32; 3]| {
            let corner = |corner: u32| {
                self.texel([0, 1, 2].map(|axis| (at[axis] << steps[axis]) + (corner >> axis & steps[axis])))
            };
            if !image.scalar.is_float() {
                return corner(0);
            }
            let add = |sum: [f32; 4], texel: [u32; 4]| {
                [0, 1, 2, 3].map(|channel| sum[channel] + f32::from_bits(texel[channel]) / 8.0)
            };
            (0..8).map(corner).fold([0.0; 4], add).map(f32::to_bits)
        };
        (steps != [0; 3]).then(|| Self::from_fn([0, 1, 2].map(|axis| self.size[axis] >> steps[axis]), &texel))
    }
}
