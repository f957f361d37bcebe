//! The vocabulary that the tree, the built-in tables and the evaluator share: types, qualifiers, operators and
//! scalar values. Everything here is small, `Copy`, and usable in static tables.

mod image;
mod operator;
mod qualifier;
mod ty;
mod value;

pub use image::{Dim, Image, ImageFormat, ImageKind};
pub use operator::{BinaryOp, UnaryOp};
pub use qualifier::{Direction, Flags, Precision, Storage};
pub use ty::{ArrayId, Scalar, StructId, Type};
pub use value::Value;
