//! What a program is given. Everything goes by name and not by bytes, so all forms of a shader take the same inputs.

use std::collections::BTreeMap;
use std::sync::Arc;

use shaderlens_base::named_enum;
use shaderlens_types::Type;

use crate::Texture;

named_enum! {
    /// How a [`Leaf`] reaches the shader.
    pub enum Role {
        /// : an input of the first stage, with a value for each vertex.
        Attribute = "attribute",
        /// : a value that the shader only reads.
        Uniform = "uniform",
        /// : a member of a storage block, or an atomic counter.
        Buffer = "buffer",
        /// : a texture, a storage image or a subpass input.
        Texture = "texture",
    }
}

/// One scalar, vector, matrix or texture that a program takes.
#[derive(Clone, Debug, PartialEq)]
pub struct Leaf {
    /// Its name as OpenGL spells it: `lights[2].color`, or `Block.member` where the block has an instance name.
    /// Textures and blocks have one index, after the name: the sampler `lights[1].map` is `lights.map[1]`.
    pub name: String,
    /// The block that holds it, with its index if there are several.
    pub block: Option<String>,
    /// Its type. A `bool` in a block is a `uint`.
    pub ty: Type,
    /// How it reaches the shader.
    pub role: Role,
    /// The numbers that it starts with, column by column. Attributes and textures have none here.
    pub values: Vec<f64>,
}

impl Leaf {
    /// Its name without that of its block.
    pub fn member(&self) -> &str {
        let inside = |block: &String| self.name.strip_prefix(block.as_str())?.strip_prefix('.');
        self.block.as_ref().and_then(inside).unwrap_or(&self.name)
    }
}

/// The vertices of a draw.
#[derive(Clone, Debug, PartialEq)]
pub struct Mesh {
    /// The position of each vertex, from which the attributes that have no value follow.
    pub positions: Vec<[f64; 3]>,
    /// Whether each vertex is a point. Otherwise each three are a triangle.
    pub is_points: bool,
}

/// The values that a program runs on. Whatever is not set follows from its name and type.
#[derive(Clone, Debug)]
pub struct Inputs {
    /// The width and height of the picture.
    pub size: [u32; 2],
    /// The number of workgroups.
    pub groups: [u32; 3],
    /// The number of elements in each array that has no size.
    pub runtime_length: u32,
    /// The time in seconds, for uniforms such as `iTime`.
    pub time: f64,
    /// With a seed, what is not set is random, even if it has an initialiser. Without one it is chosen to show
    /// something: matrices are the identity, `iResolution` is the size, and buffers are zero.
    pub seed: Option<u64>,
    /// Numbers by [`Leaf::name`], column by column, and for an attribute vertex by vertex. The name of an array
    /// sets its first elements.
    pub values: BTreeMap<String, Vec<f64>>,
    /// Textures and images by [`Leaf::name`].
    pub textures: BTreeMap<String, Arc<Texture>>,
    /// The vertices. Without them there is a mesh that covers the picture.
    pub mesh: Option<Mesh>,
}

impl Default for Inputs {
    fn default() -> Self {
        Self {
            size: [256, 256],
            groups: [1; 3],
            runtime_length: 64,
            time: 0.0,
            seed: None,
            values: BTreeMap::new(),
            textures: BTreeMap::new(),
            mesh: None,
        }
    }
}

/// How floating-point numbers are computed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Arithmetic {
    /// As constant expressions are, bit for bit.
    #[default]
    Exact,
    /// With 16 bits wherever the precision is `mediump` or `lowp`, as on a phone. This covers integers too.
    Mediump,
    /// With each result moved by about as much as Vulkan allows, in a way that this seed decides. How far the
    /// outputs then move tells how much of a difference rounding can explain.
    Jittered(u32),
}

/// One run of one shader.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Invocation {
    /// The vertex with this index.
    Vertex(u32),
    /// The pixel at this column and row, as `gl_FragCoord` counts them.
    Pixel([u32; 2]),
    /// The compute invocation with this `gl_GlobalInvocationID`.
    Compute([u32; 3]),
}

/// How a program is run.
#[derive(Clone, Copy, Debug)]
pub struct Settings {
    /// How floating-point numbers are computed.
    pub arithmetic: Arithmetic,
    /// Whether to follow undefined values and look for NaNs, which takes about half as long again.
    pub checks: bool,
    /// The invocation whose values are recorded. Of a picture, only the tile with that pixel is then drawn.
    pub watch: Option<Invocation>,
    /// The steps that 64 invocations may take together. A step is about one operation on one component.
    pub budget: u64,
}

impl Default for Settings {
    fn default() -> Self {
        Self { arithmetic: Arithmetic::Exact, checks: false, watch: None, budget: 20_000_000 }
    }
}
