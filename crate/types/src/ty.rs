//! Types. Built-in ones are plain values that need no table; arrays and structs are ids into a tree's tables.

use std::fmt;

use shaderlens_base::{id, named_enum};

use crate::Image;

id! {
    /// An interned array type: equal ids mean equal element types and sizes.
    pub struct ArrayId;
    /// A struct or an interface block. Each declaration is a type of its own.
    pub struct StructId;
}

named_enum! {
    /// The type of one component.
    pub enum Scalar {
        Bool = "bool",
        Int8 = "int8_t",
        Uint8 = "uint8_t",
        Int16 = "int16_t",
        Uint16 = "uint16_t",
        Int = "int",
        Uint = "uint",
        Int64 = "int64_t",
        Uint64 = "uint64_t",
        Half = "float16_t",
        Float = "float",
        Double = "double",
    }
}

impl Scalar {
    /// The integer type with 8, 16 or 64 bits, or else with 32.
    pub const fn integer(bits: u32, is_signed: bool) -> Self {
        let [unsigned, signed] = match bits {
            8 => [Self::Uint8, Self::Int8],
            16 => [Self::Uint16, Self::Int16],
            64 => [Self::Uint64, Self::Int64],
            _ => [Self::Uint, Self::Int],
        };
        if is_signed { signed } else { unsigned }
    }

    /// The width in bits. A `bool` takes 32 in a block.
    pub const fn bits(self) -> u32 {
        match self {
            Self::Int8 | Self::Uint8 => 8,
            Self::Int16 | Self::Uint16 | Self::Half => 16,
            Self::Bool | Self::Int | Self::Uint | Self::Float => 32,
            Self::Int64 | Self::Uint64 | Self::Double => 64,
        }
    }

    /// Whether this is a floating-point type of any width.
    pub const fn is_float(self) -> bool {
        matches!(self, Self::Half | Self::Float | Self::Double)
    }

    /// Whether this is a signed integer type of any width.
    pub const fn is_signed(self) -> bool {
        matches!(self, Self::Int8 | Self::Int16 | Self::Int | Self::Int64)
    }

    /// Whether this is an unsigned integer type of any width.
    pub const fn is_unsigned(self) -> bool {
        matches!(self, Self::Uint8 | Self::Uint16 | Self::Uint | Self::Uint64)
    }

    /// Whether this is a signed or unsigned integer type.
    pub const fn is_integer(self) -> bool {
        self.is_signed() || self.is_unsigned()
    }

    /// What stands before `vec`, `mat` or `sampler` in a type's name.
    pub const fn prefix(self) -> &'static str {
        ["b", "i8", "u8", "i16", "u16", "i", "u", "i64", "u64", "f16", "", "d"][self as usize]
    }
}

/// A GLSL type, without qualifiers or precision. Equal values are the same type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    /// The type of something already reported as wrong. It raises no further errors.
    Error,
    /// `void`
    Void,
    /// A scalar.
    Scalar(Scalar),
    /// A vector of 2 to 4 components.
    Vector(Scalar, u8),
    /// A matrix, with its number of columns and then of rows.
    Matrix(Scalar, u8, u8),
    /// A combined sampler, a separate texture, a storage image or a subpass input.
    Image(Image),
    /// Vulkan's `sampler`, or `samplerShadow`.
    Sampler {
        /// Whether it compares depths.
        shadow: bool,
    },
    /// `atomic_uint`
    AtomicCounter,
    /// `accelerationStructureEXT`
    AccelerationStructure,
    /// `rayQueryEXT`
    RayQuery,
    /// The format argument of `debugPrintfEXT`.
    String,
    /// An array.
    Array(ArrayId),
    /// A struct, or the members of an interface block.
    Struct(StructId),
    /// A pointer to a `buffer_reference` block.
    Reference(StructId),
}

impl Type {
    /// `bool`
    pub const BOOL: Self = Self::Scalar(Scalar::Bool);
    /// `int`
    pub const INT: Self = Self::Scalar(Scalar::Int);
    /// `uint`
    pub const UINT: Self = Self::Scalar(Scalar::Uint);
    /// `float`
    pub const FLOAT: Self = Self::Scalar(Scalar::Float);
    /// `vec4`
    pub const VEC4: Self = Self::Vector(Scalar::Float, 4);

    /// The vector of `size` components, or the scalar when `size` is 1.
    #[inline]
    pub const fn vector(scalar: Scalar, size: u8) -> Self {
        if size == 1 { Self::Scalar(scalar) } else { Self::Vector(scalar, size) }
    }

    /// The component type of a scalar, vector or matrix.
    #[inline]
    pub const fn scalar(self) -> Option<Scalar> {
        match self {
            Self::Scalar(scalar) | Self::Vector(scalar, _) | Self::Matrix(scalar, ..) => Some(scalar),
            _ => None,
        }
    }

    /// The same shape with another component type. Other types stay as they are.
    #[inline]
    pub const fn with_scalar(self, scalar: Scalar) -> Self {
        match self {
            Self::Scalar(_) => Self::Scalar(scalar),
            Self::Vector(_, size) => Self::Vector(scalar, size),
            Self::Matrix(_, columns, rows) => Self::Matrix(scalar, columns, rows),
            other => other,
        }
    }

    /// The number of components of a scalar, vector or matrix; 0 for other types.
    #[inline]
    pub const fn components(self) -> usize {
        match self {
            Self::Scalar(_) => 1,
            Self::Vector(_, size) => size as usize,
            Self::Matrix(_, columns, rows) => (columns * rows) as usize,
            _ => 0,
        }
    }

    /// Whether this is a handle that a shader can pass around but not compute with.
    #[inline]
    pub const fn is_opaque(self) -> bool {
        matches!(
            self,
            Self::Image(_)
                | Self::Sampler { .. }
                | Self::AtomicCounter
                | Self::AccelerationStructure
                | Self::RayQuery
        )
    }

    /// Whether a precision qualifier means anything for this type.
    #[inline]
    pub const fn takes_precision(self) -> bool {
        matches!(self.scalar(), Some(Scalar::Int | Scalar::Uint | Scalar::Float))
            || matches!(self, Self::Image(_) | Self::Sampler { .. } | Self::AtomicCounter)
    }
}

/// The keyword of a built-in type. Arrays and structs need their tree for a name, and show only their kind.
impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match *self {
            Self::Vector(scalar, size) => return write!(f, "{}vec{size}", scalar.prefix()),
            Self::Matrix(scalar, columns, rows) if columns == rows => {
                return write!(f, "{}mat{rows}", scalar.prefix());
            }
            Self::Matrix(scalar, columns, rows) => {
                return write!(f, "{}mat{columns}x{rows}", scalar.prefix());
            }
            Self::Image(image) => return image.fmt(f),
            Self::Scalar(scalar) => scalar.name(),
            Self::Error => "?",
            Self::Void => "void",
            Self::Sampler { shadow: false } => "sampler",
            Self::Sampler { shadow: true } => "samplerShadow",
            Self::AtomicCounter => "atomic_uint",
            Self::AccelerationStructure => "accelerationStructureEXT",
            Self::RayQuery => "rayQueryEXT",
            Self::String => "string",
            Self::Array(_) => "array",
            Self::Struct(_) => "struct",
            Self::Reference(_) => "reference",
        })
    }
}
