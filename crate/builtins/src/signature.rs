//! One concrete overload of a built-in function.

use std::fmt;

use arrayvec::ArrayVec;
use shaderlens_types::{Direction, Precision, Type};

/// An overload, with every type known.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Signature {
    /// The type that it returns.
    pub result: Type,
    /// Its parameters.
    pub parameters: ArrayVec<Parameter, 8>,
    /// Where the result's precision comes from.
    pub precision: ResultPrecision,
}

/// A parameter of a built-in function.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Parameter {
    /// Its type; for an array, that of the elements.
    pub ty: Type,
    /// Which way its value travels.
    pub direction: Direction,
    /// Its length if it is an array, else 0.
    pub array_len: u8,
    /// What its argument must be, beyond having the type.
    pub rule: ArgumentRule,
}

/// What an argument must be, beyond having the right type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ArgumentRule {
    /// Any expression.
    Any,
    /// A constant expression.
    Constant,
    /// A constant from `gl_MinProgramTexelOffset` to `gl_MaxProgramTexelOffset`.
    TexelOffset,
    /// A constant, unless the language is ES 3.20 or desktop 4.00 or later, or has `gpu_shader5`.
    GatherOffset,
    /// A constant from 0 to 3.
    GatherComponent,
    /// A constant power of two.
    ClusterSize,
    /// A buffer or shared variable, or part of one.
    AtomicMemory,
    /// An input of the stage, or part of one.
    Interpolant,
    /// An image that is not `writeonly`.
    ImageRead,
    /// An image that is not `readonly`.
    ImageWrite,
    /// An image that can be read and written, with one 32-bit component in its format.
    ImageAtomic,
}

/// The precision of a call's result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ResultPrecision {
    /// The highest among the arguments whose bit is set.
    Arguments(u8),
    /// This one, whatever the arguments.
    Fixed(Precision),
}

/// As in a declaration: `out vec2`, `ivec2[4]`.
impl fmt::Display for Parameter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.direction != Direction::In {
            write!(f, "{} ", self.direction)?;
        }
        self.ty.fmt(f)?;
        if self.array_len > 0 { write!(f, "[{}]", self.array_len) } else { Ok(()) }
    }
}
