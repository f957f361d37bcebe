//! The words that declarations are made of.

use std::fmt;

use shaderlens_base::{Span, named_enum};

use super::Register;

named_enum! {
    /// A kind of shader.
    pub enum Stage {
        Vertex = "VERT",
        Fragment = "FRAG",
    }
}

named_enum! {
    /// Something that holds for a whole shader.
    pub enum Property {
        /// The fragment's `y` counts from the first row in memory.
        FirstRowIsZero = "FS_COORD_ORIGIN UPPER_LEFT",
        /// The fragment's position has no halves added.
        IntegerPixelCenters = "FS_COORD_PIXEL_CENTER INTEGER",
        /// The first colour goes to every colour buffer, as `gl_FragColor` does.
        BroadcastsColor = "FS_COLOR0_WRITES_ALL_CBUFS 1",
    }
}

/// What an input or output means. Two stages are connected where their semantics are equal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Semantic {
    /// `gl_Position` and `gl_FragCoord`. The `z` of a fragment shader's output is `gl_FragDepth`.
    Position,
    /// `gl_PointSize`, in `x`.
    PointSize,
    /// The colour for this colour buffer.
    Color(u32),
    /// The varying in this slot.
    Generic(u32),
    /// An `x` that is positive for a front face.
    Face,
    /// `gl_PointCoord`
    PointCoord,
    /// `gl_VertexID`, a system value.
    VertexId,
    /// `gl_InstanceID`, a system value.
    InstanceId,
}

impl fmt::Display for Semantic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Color(index) => return write!(f, "COLOR[{index}]"),
            Self::Generic(index) => return write!(f, "GENERIC[{index}]"),
            Self::Position => "POSITION",
            Self::PointSize => "PSIZE",
            Self::Face => "FACE",
            Self::PointCoord => "PCOORD",
            Self::VertexId => "VERTEXID",
            Self::InstanceId => "INSTANCEID",
        })
    }
}

named_enum! {
    /// How a fragment shader's input is found from those at the vertices.
    pub enum Interpolation {
        Perspective = "PERSPECTIVE",
        PerspectiveCentroid = "PERSPECTIVE, CENTROID",
        Linear = "LINEAR",
        LinearCentroid = "LINEAR, CENTROID",
        Flat = "CONSTANT",
    }
}

named_enum! {
    /// A kind of texture. The depth that a shadow lookup compares with follows its coordinates.
    pub enum TextureTarget {
        Flat = "2D",
        Volume = "3D",
        Cube = "CUBE",
        Array = "2D_ARRAY",
        ShadowFlat = "SHADOW2D",
        ShadowCube = "SHADOWCUBE",
        ShadowArray = "SHADOW2D_ARRAY",
    }
}

named_enum! {
    /// What the channels of a texture hold.
    pub enum Channel {
        Float = "FLOAT",
        Int = "SINT",
        Uint = "UINT",
    }
}

/// A run of registers that starts at `first`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Declaration {
    pub first: Register,
    pub count: u32,
    pub details: Details,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Details {
    None,
    Varying { semantic: Semantic, interpolation: Option<Interpolation>, is_invariant: bool },
    View(TextureTarget, Channel),
}

/// Up to four pooled values.
#[derive(Clone, Debug)]
pub(crate) struct Immediate {
    pub is_float: bool,
    pub values: arrayvec::ArrayVec<u32, 4>,
}
