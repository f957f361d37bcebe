//! What a program is fed. Every value follows from a name alone, so any translation of a program, on any driver,
//! gets the same inputs wherever it keeps them.

use shaderlens_base::split_mix;

use crate::{Field, Kind, Shape};

/// The attributes that get the mesh's positions.
const POSITION_NAMES: &[&str] = &["position", "dEQP_Position"];

/// What inputs hold when a scene does not set them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fill {
    /// Numbers are zero. A texel is `(x, y, layer, level)`, and a depth texel is `(x + 0.5) / width`.
    Plain,
    /// Floats are 128ths between 0.2 and 0.9, integers are 0 or 1, and matrices are near the identity.
    Seeded(u64),
}

/// What the vertices make.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Primitive {
    /// A triangle from each three.
    Triangles,
    /// A point from each.
    Points,
}

/// A target, a mesh and the values of a program's inputs.
#[derive(Clone, Debug)]
pub struct Scene {
    /// The target's width.
    pub width: u32,
    /// The target's height.
    pub height: u32,
    /// The position of each vertex.
    pub vertices: Vec<[f64; 3]>,
    /// What the vertices make.
    pub primitive: Primitive,
    /// What inputs hold unless they are set.
    pub fill: Fill,
    values: Vec<(String, Vec<f64>)>,
}

impl Scene {
    /// One triangle that covers the target, with plain inputs.
    pub fn covering(width: u32, height: u32) -> Self {
        let vertices = vec![[-1.0, -1.0, 0.0], [3.0, -1.0, 0.0], [-1.0, 3.0, 0.0]];
        Self {
            width,
            height,
            vertices,
            primitive: Primitive::Triangles,
            fill: Fill::Plain,
            values: Vec::new(),
        }
    }

    /// Four triangles that meet near the middle, two facing each way, with seeded inputs.
    pub fn seeded(size: u32, seed: u64) -> Self {
        let middle = [0.113, -0.071, -0.6];
        let corners = [[-0.93, -0.97, 0.1], [0.95, -0.91, -0.3], [0.98, 0.94, 0.4], [-0.96, 0.92, -0.1]];
        let triangle = |(from, to): (usize, usize)| [middle, corners[from], corners[to]];
        let vertices = [(0, 1), (1, 2), (3, 2), (0, 3)].into_iter().flat_map(triangle).collect();
        Self { vertices, fill: Fill::Seeded(seed), ..Self::covering(size, size) }
    }

    /// Sets the input with this path, such as `lights[1].color`, column by column. An attribute may have a value for
    /// each vertex.
    pub fn set(mut self, name: &str, values: &[f64]) -> Self {
        self.values.push((name.to_owned(), values.to_vec()));
        self
    }

    /// The scalars of a uniform, column by column.
    pub fn uniform(&self, name: &str, shape: Shape) -> Vec<f64> {
        self.value(name, shape, 0)
    }

    /// Stores the value of each field in a block's bytes.
    pub fn fill_block(&self, fields: &[Field], block: &mut [u8]) {
        for field in fields {
            field.write(block, &self.uniform(&field.name, field.shape));
        }
    }

    /// For each column of an attribute, four 32-bit scalars for each vertex.
    pub fn attribute(&self, name: &str, shape: Shape) -> Vec<Vec<u32>> {
        let column = |column: usize| {
            let scalars = self.vertices.iter().enumerate().flat_map(move |(vertex, &[x, y, z])| {
                if POSITION_NAMES.contains(&name) {
                    return [x, y, z, 1.0];
                }
                let mut padded = [0.0; 4];
                let values = self.value(name, shape, vertex as u64);
                padded[..shape.rows].copy_from_slice(&values[column * shape.rows..][..shape.rows]);
                padded
            });
            scalars.map(|scalar| shape.kind.bits(scalar)).collect()
        };
        (0..shape.columns).map(column).collect()
    }

    /// The 32-bit scalars of one level of a texture: all layers, row by row.
    pub fn texels(&self, name: &str, texture: Texture, level: u32) -> Vec<u32> {
        let [width, height, layers] = texture.size(level);
        let mut random = self.random(name, level.into());
        let mut scalars = Vec::new();
        for index in 0..width * height * layers {
            let (x, y, layer) = (index % width, index / width % height, index / (width * height));
            let texel = match &mut random {
                None if texture.is_depth => [(f64::from(x) + 0.5) / f64::from(width); 4],
                None => [x, y, layer, level].map(f64::from),
                Some(random) if texture.kind == Kind::Float => [(); 4].map(|()| random.fraction()),
                Some(random) => [(); 4].map(|()| random.fraction() * 100.0),
            };
            scalars.extend(texel[..texture.channels].iter().map(|&scalar| texture.kind.bits(scalar)));
        }
        scalars
    }

    fn value(&self, name: &str, shape: Shape, vertex: u64) -> Vec<f64> {
        let count = shape.columns * shape.rows;
        if let Some((_, values)) = self.values.iter().rfind(|(set, _)| set == name) {
            let is_per_vertex = values.len() == count * self.vertices.len();
            assert!(is_per_vertex || values.len() == count, "`{name}` is set to the wrong number of scalars");
            return values[if is_per_vertex { vertex as usize * count } else { 0 }..][..count].to_vec();
        }
        let Some(mut random) = self.random(name, vertex) else { return vec![0.0; count] };
        let scalar = |index: usize| match shape.kind {
            Kind::Float if shape.columns > 1 => {
                f64::from(index / shape.rows == index % shape.rows) + (random.fraction() - 0.5) / 8.0
            }
            Kind::Float => (26.0 + 90.0 * random.fraction()).floor() / 128.0,
            Kind::Int | Kind::Uint => random.fraction().round(),
        };
        (0..count).map(scalar).collect()
    }

    fn random(&self, name: &str, index: u64) -> Option<Random> {
        let Fill::Seeded(seed) = self.fill else { return None };
        let absorb = |state: u64, part: u64| split_mix(&mut (state ^ part));
        Some(Random(name.bytes().map(u64::from).chain([index]).fold(seed, absorb)))
    }
}

/// SplitMix64, so that a seed means the same inputs whatever the versions of other crates.
struct Random(u64);

impl Random {
    fn fraction(&mut self) -> f64 {
        (split_mix(&mut self.0) >> 40) as f64 / (1 << 24) as f64
    }
}

/// The dimensions of a texture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TextureShape {
    /// One square.
    Flat,
    /// Three squares.
    Array,
    /// A cube of texels.
    Volume,
    /// Six faces.
    Cube,
}

/// The type of a texture or image. Every one has sides of [`Texture::SIDE`] and all its mipmap levels. Floats are
/// filtered linearly within a level and between levels, coordinates repeat, and depths compare with `<=`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Texture {
    /// The dimensions.
    pub shape: TextureShape,
    /// The kind of each channel.
    pub kind: Kind,
    /// The number of 32-bit channels: 1 or 4.
    pub channels: usize,
    /// Whether it is for a shadow sampler.
    pub is_depth: bool,
}

impl Texture {
    /// The length of each side of level 0.
    pub const SIDE: u32 = 8;
    /// The number of mipmap levels.
    pub const LEVELS: u32 = Self::SIDE.ilog2() + 1;

    /// The texture for a sampler.
    pub fn new(shape: TextureShape, kind: Kind, is_depth: bool) -> Self {
        Self { shape, kind, channels: if is_depth { 1 } else { 4 }, is_depth }
    }

    /// The width, height, and depth or number of layers, of a level.
    pub fn size(self, level: u32) -> [u32; 3] {
        let side = Self::SIDE >> level;
        let layers = match self.shape {
            TextureShape::Flat => 1,
            TextureShape::Array => 3,
            TextureShape::Volume => side,
            TextureShape::Cube => 6,
        };
        [side, side, layers]
    }
}
