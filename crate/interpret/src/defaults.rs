//! The values of inputs that nobody set. Each follows from its name, so all forms of a shader get the same.

use shaderlens_types::{Dim, Image, Type};

use crate::{Inputs, Mesh, Role, Texture, word};

/// The side of a texture.
const SIDE: u32 = 32;
/// The side of a volume, and of a cube's face.
const SMALL_SIDE: u32 = 8;
/// The layers of an array of textures.
const LAYERS: u32 = 4;
/// The cells along each side of the mesh.
const CELLS: u32 = 4;

struct Random(u64);

impl Random {
    fn new(seed: Option<u64>, name: &str) -> Self {
        Self(name.bytes().fold(seed.unwrap_or(0), |state, byte| Self(state ^ u64::from(byte)).next()))
    }

    fn next(&mut self) -> u64 {
        shaderlens_base::split_mix(&mut self.0)
    }

    fn below(&mut self, limit: u64) -> f64 {
        (self.next() % limit) as f64
    }

    /// A 256th from 0.2 to 0.9: few enough bits to be exact at any precision.
    fn fraction(&mut self) -> f64 {
        (52.0 + self.below(180)) / 256.0
    }
}

/// Whether `name` holds one of `words`, in any letter case.
fn mentions(name: &str, words: &[&str]) -> bool {
    let name = name.to_ascii_lowercase();
    words.iter().any(|word| name.contains(word))
}

/// The components of a uniform, or of a member of a buffer. A `bool` gets what a `uint` would, as it is one in a block.
pub fn value(name: &str, ty: Type, role: Role, inputs: &Inputs) -> Vec<f64> {
    let mut random = Random::new(inputs.seed, name);
    let (is_seeded, is_float) = (inputs.seed.is_some(), word::scalar(ty).is_float());
    let [width, height] = inputs.size.map(f64::from);
    let is_vector = ty.components() > 1;
    let component = |index: usize| match ty {
        _ if role == Role::Buffer && !is_seeded => 0.0,
        _ if role == Role::Buffer && !is_float => random.below(32),
        _ if role == Role::Buffer => random.below(1024) / 256.0 - 2.0,
        Type::Matrix(.., rows) => {
            let disturbance = if is_seeded { (random.fraction() - 0.5) / 8.0 } else { 0.0 };
            f64::from(index / usize::from(rows) == index % usize::from(rows)) + disturbance
        }
        _ if name.starts_with("iChannelResolution") => [SIDE, SIDE, 1, 1][index].into(),
        _ if is_vector && mentions(name, &["resolution", "viewport", "screensize"]) => {
            [width, height, 1.0, 1.0][index]
        }
        _ if name.starts_with("gl_DepthRange") => f64::from(!name.ends_with("near")),
        _ if name == "gl_NumSamples" => 1.0,
        _ if is_seeded && !is_float => random.below(4),
        _ if is_seeded => random.fraction(),
        _ => well_known(name, inputs).unwrap_or_else(|| match index {
            _ if !is_float => {
                4.0 * f64::from(mentions(name, &["count", "num", "steps", "iterations", "octaves"]))
            }
            _ if index == 3 || mentions(name, &["opacity", "scale", "exposure", "intensity"]) => 1.0,
            _ => random.fraction(),
        }),
    };
    (0..ty.components()).map(component).collect()
}

/// The uniforms of Shadertoy and its like that have one number for all their components.
fn well_known(name: &str, inputs: &Inputs) -> Option<f64> {
    Some(match name {
        "iFrame" => libm::floor(inputs.time * 60.0),
        "iFrameRate" => 60.0,
        "iSampleRate" => 44100.0,
        _ if mentions(name, &["delta"]) => 1.0 / 60.0,
        _ if mentions(name, &["time", "idate"]) => inputs.time,
        _ if mentions(name, &["mouse", "alphatest"]) => 0.0,
        _ => return None,
    })
}

/// The components of an attribute at the vertex with this position. They change linearly across the picture.
pub fn attribute(name: &str, ty: Type, [x, y, z]: [f64; 3], inputs: &Inputs) -> Vec<f64> {
    if !matches!(ty, Type::Scalar(scalar) | Type::Vector(scalar, _) if scalar.is_float()) {
        return value(name, ty, Role::Attribute, inputs);
    }
    let mut random = Random::new(inputs.seed, name);
    let (u, v) = (x / 2.0 + 0.5, y / 2.0 + 0.5);
    let components = match () {
        _ if mentions(name, &["normal"]) => [x / 2.0, y / 2.0, 1.0, 0.0],
        _ if mentions(name, &["bitangent"]) => [0.0, 1.0, -y / 2.0, 1.0],
        _ if mentions(name, &["tangent"]) => [1.0, 0.0, -x / 2.0, 1.0],
        _ if mentions(name, &["uv", "tex"]) => [u, v, 0.0, 1.0],
        _ if mentions(name, &["pos", "vertex", "corner"]) => [x, y, z, 1.0],
        _ if mentions(name, &["weight"]) => [0.5, 0.25, 0.125, 0.125],
        _ if mentions(name, &["index", "joint", "bone"]) => [0.0, 1.0, 0.0, 1.0],
        _ if ty.components() == 2 => [u, v, 0.0, 1.0],
        _ => [u, v, 1.0 - u, 1.0].map(|share| random.fraction() * (1.0 - share) + share),
    };
    components[..ty.components()].to_vec()
}

/// One triangle that covers the picture.
pub fn triangle() -> Mesh {
    Mesh { positions: vec![[-1.0, -1.0, 0.0], [3.0, -1.0, 0.0], [-1.0, 3.0, 0.0]], is_points: false }
}

impl Mesh {
    /// A grid that covers the picture, on which a shader that moves vertices has something to show.
    pub fn grid() -> Self {
        let place = |index: u32| f64::from(index) * 2.0 / f64::from(CELLS) - 1.0;
        let corners = [[0, 0], [1, 0], [0, 1], [0, 1], [1, 0], [1, 1]];
        let cell = |cell: u32| corners.map(|[x, y]| [place(cell % CELLS + x), place(cell / CELLS + y), 0.0]);
        Self { positions: (0..CELLS * CELLS).flat_map(cell).collect(), is_points: false }
    }
}

/// A texture of coloured checks, with noise if there is a seed.
pub fn texture(name: &str, image: Image, inputs: &Inputs) -> Texture {
    // A pass turns rectangles into plain textures, and both must get the same.
    let image = if image.dim == Dim::Rect { Image { dim: Dim::D2, ..image } } else { image };
    let layers = if image.arrayed { LAYERS } else { 1 };
    let size = match image.dim {
        Dim::D1 | Dim::Buffer => [SIDE, 1, layers],
        Dim::D3 => [SMALL_SIDE; 3],
        Dim::Cube => [SMALL_SIDE, SMALL_SIDE, 6 * layers],
        _ => [SIDE, SIDE, layers],
    };
    let mut random = Random::new(inputs.seed, name);
    let (tint, start) = ([(); 4].map(|()| random.fraction()), random.next());
    let scale = if image.scalar.is_float() { 1.0 } else { 16.0 };
    Texture::from_fn(image, size, &|[x, y, z]| {
        if inputs.seed.is_some() {
            let mut random = Random(start ^ u64::from(z << 16 | y << 8 | x));
            return [(); 4].map(|()| random.fraction() * scale);
        }
        let [u, v, w] =
            [(x, 0), (y, 1), (z, 2)].map(|(at, axis)| (f64::from(at) + 0.5) / f64::from(size[axis]));
        let shade = if (x / 4 + y / 4 + z / 4) % 2 == 0 { 0.5 } else { 0.35 };
        [(tint[0] + u) * shade, (tint[1] + v) * shade, (tint[2] + w) * shade, 1.0]
            .map(|channel| channel * scale)
    })
}
