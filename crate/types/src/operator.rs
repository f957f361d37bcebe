//! Operators, and the types of their results.

use shaderlens_base::named_enum;

use crate::{Scalar, Type};

named_enum! {
    /// An operator with one operand.
    pub enum UnaryOp {
        Plus = "+",
        Negate = "-",
        Not = "!",
        Complement = "~",
        PreIncrement = "++",
        PreDecrement = "--",
        PostIncrement = "++",
        PostDecrement = "--",
    }
}

impl UnaryOp {
    /// Whether the operator changes its operand.
    pub fn writes(self) -> bool {
        self >= Self::PreIncrement
    }

    /// Whether the operator follows its operand.
    pub fn is_postfix(self) -> bool {
        self >= Self::PostIncrement
    }
}

named_enum! {
    /// An operator with two operands, other than assignment and the comma. All group from the left.
    pub enum BinaryOp {
        Multiply = "*",
        Divide = "/",
        Modulo = "%",
        Add = "+",
        Subtract = "-",
        ShiftLeft = "<<",
        ShiftRight = ">>",
        Less = "<",
        Greater = ">",
        LessEqual = "<=",
        GreaterEqual = ">=",
        Equal = "==",
        NotEqual = "!=",
        BitAnd = "&",
        BitXor = "^",
        BitOr = "|",
        And = "&&",
        Xor = "^^",
        Or = "||",
    }
}

impl BinaryOp {
    /// How tightly the operator binds, from 1 for `||` to 11 for `*`.
    #[inline]
    pub const fn precedence(self) -> u8 {
        match self {
            Self::Multiply | Self::Divide | Self::Modulo => 11,
            Self::Add | Self::Subtract => 10,
            Self::ShiftLeft | Self::ShiftRight => 9,
            Self::Less | Self::Greater | Self::LessEqual | Self::GreaterEqual => 8,
            Self::Equal | Self::NotEqual => 7,
            Self::BitAnd => 6,
            Self::BitXor => 5,
            Self::BitOr => 4,
            Self::And => 3,
            Self::Xor => 2,
            Self::Or => 1,
        }
    }

    /// Whether the right operand is evaluated only when the left does not decide the result.
    pub fn short_circuits(self) -> bool {
        matches!(self, Self::And | Self::Or)
    }

    /// The type of the result, if the operator takes these scalars, vectors or matrices without a conversion.
    #[inline]
    pub fn numeric_result(self, left: Type, right: Type) -> Option<Type> {
        use BinaryOp::*;
        let (scalar, other) = (left.scalar()?, right.scalar()?);
        match self {
            ShiftLeft | ShiftRight => {
                let fits = matches!(right, Type::Scalar(_)) || right.components() == left.components();
                (scalar.is_integer() && other.is_integer() && fits).then_some(left)
            }
            _ if scalar != other => None,
            Equal | NotEqual => (left == right).then_some(Type::BOOL),
            And | Xor | Or => (left == Type::BOOL && right == Type::BOOL).then_some(Type::BOOL),
            _ if scalar == Scalar::Bool => None,
            Multiply => product(left, right),
            Add | Subtract | Divide => componentwise(left, right),
            Less | Greater | LessEqual | GreaterEqual => {
                (left == Type::Scalar(scalar) && left == right).then_some(Type::BOOL)
            }
            Modulo | BitAnd | BitXor | BitOr => componentwise(left, right).filter(|_| scalar.is_integer()),
        }
    }

    /// The type of the result for any operands that the operator takes, arrays, structs and references included.
    pub fn result(self, left: Type, right: Type) -> Type {
        self.numeric_result(left, right).unwrap_or(match (self, left, right) {
            (Self::Equal | Self::NotEqual, ..) => Type::BOOL,
            (_, Type::Reference(_), Type::Reference(_)) => Type::Scalar(Scalar::Int64),
            (_, _, Type::Reference(_)) => right,
            _ => left,
        })
    }
}

/// The result of an operator that works component by component, where a scalar can stand for all of them.
#[inline]
fn componentwise(left: Type, right: Type) -> Option<Type> {
    match (left, right) {
        (Type::Scalar(_), other) | (other, Type::Scalar(_)) => Some(other),
        _ => (left == right).then_some(left),
    }
}

#[inline]
fn product(left: Type, right: Type) -> Option<Type> {
    match (left, right) {
        (Type::Matrix(scalar, inner, rows), Type::Matrix(_, columns, size)) => {
            (inner == size).then_some(Type::Matrix(scalar, columns, rows))
        }
        (Type::Matrix(scalar, inner, outer), Type::Vector(_, size))
        | (Type::Vector(scalar, size), Type::Matrix(_, outer, inner)) => {
            (inner == size).then_some(Type::Vector(scalar, outer))
        }
        _ => componentwise(left, right),
    }
}
