//! What an instruction can ask of the type of its result or of an operand.

use shaderlens_ir::Id;
use spirv::Op;

use super::Validator;
use super::types::Class;

#[derive(Clone, Copy)]
pub enum Want {
    Any,
    /// A scalar or a vector.
    Some(Class),
    Scalar(Class),
    Vector(Class),
    /// Of this width and this number of components.
    Exactly(Class, u8, u8),
    /// With as many components as the result.
    AsMany(Class),
    Matrix,
    SquareMatrix,
    AnyVector,
    /// A scalar or a vector of anything.
    Plain,
    /// A type with this opcode, and how to say so.
    Declared(Op, &'static str),
    /// The type of the result.
    Same,
    /// The same, but for the sign of integers.
    Like,
    /// Like the first operand.
    LikeFirst,
    /// The type of the result's components.
    Component,
    /// A pointer to the type of the result.
    PointerToSame,
}

/// The types that wishes are measured against.
#[derive(Clone, Copy)]
pub struct Context {
    pub result: Option<Id>,
    pub first: Option<Id>,
}

impl Validator<'_> {
    #[inline]
    pub(super) fn satisfies(&self, ty: Id, want: Want, context: Context) -> bool {
        let shape = self.shapes[ty];
        let is = |class| shape.class == class && shape.columns == 1;
        let is_like = |other: Option<Id>| {
            other == Some(ty)
                || other.map(|other| self.shapes[other]).is_some_and(|other| {
                    is(Class::Int)
                        && (other.class, other.width, other.rows) == (Class::Int, shape.width, shape.rows)
                })
        };
        match want {
            Want::Any => true,
            Want::Some(class) => is(class),
            Want::Scalar(class) => is(class) && shape.rows == 1,
            Want::Vector(class) => is(class) && shape.rows > 1,
            Want::Exactly(class, width, rows) => is(class) && (shape.width, shape.rows) == (width, rows),
            Want::AsMany(class) => {
                is(class) && context.result.is_some_and(|it| self.shapes[it].rows == shape.rows)
            }
            Want::Matrix => shape.columns > 1,
            Want::SquareMatrix => shape.columns > 1 && shape.columns == shape.rows,
            Want::AnyVector => shape.columns == 1 && shape.rows > 1,
            Want::Plain => shape.columns == 1,
            Want::Declared(op, _) => self.module[ty].op == op,
            Want::Same => context.result == Some(ty),
            Want::Like => is_like(context.result),
            Want::LikeFirst => is_like(context.first),
            Want::Component => context.result.is_some_and(|it| self.shapes[it].scalar == Some(ty)),
            Want::PointerToSame => {
                self.module.pointee(ty).is_some_and(|(_, pointee)| context.result == Some(pointee))
            }
        }
    }
}

impl Want {
    /// Goes on from "must be".
    #[cold]
    pub fn describe(self) -> String {
        let noun = |class| match class {
            Class::Bool => "a boolean",
            Class::Int => "an integer",
            Class::Float | Class::Other => "a floating-point",
        };
        match self {
            Self::Any => "a value".into(),
            Self::Some(class) => format!("{} scalar or vector", noun(class)),
            Self::Scalar(class) => format!("{} scalar", noun(class)),
            Self::Vector(class) => format!("{} vector", noun(class)),
            Self::Exactly(class, width, 1) => format!("{} scalar of {width} bits", noun(class)),
            Self::Exactly(class, width, rows) => {
                format!("{} vector of {rows} times {width} bits", noun(class))
            }
            Self::AsMany(class) => format!("{} value with as many components as the result", noun(class)),
            Self::Matrix => "a matrix".into(),
            Self::SquareMatrix => "a square matrix".into(),
            Self::AnyVector => "a vector".into(),
            Self::Plain => "a scalar or a vector".into(),
            Self::Declared(_, description) => description.into(),
            Self::Same | Self::Like => "of the result's type".into(),
            Self::LikeFirst => "of the first operand's type".into(),
            Self::Component => "of the type of the result's components".into(),
            Self::PointerToSame => "a pointer to the result's type".into(),
        }
    }
}
