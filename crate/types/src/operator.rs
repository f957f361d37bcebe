//! Operators.

use shaderlens_base::named_enum;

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
}
