//! One component of a constant.

/// A scalar value, already wrapped or rounded to the width of its type. A constant of any type is a flat list of
/// these: vectors by component, matrices by column, arrays by element and structs by member.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Value {
    /// A `bool`.
    Bool(bool),
    /// A signed integer of any width.
    Int(i64),
    /// An unsigned integer of any width.
    Uint(u64),
    /// A floating-point number of any width.
    Float(f64),
}

impl Value {
    /// The value of a signed or unsigned integer.
    pub fn as_integer(self) -> Option<i128> {
        match self {
            Self::Int(value) => Some(value.into()),
            Self::Uint(value) => Some(value.into()),
            Self::Bool(_) | Self::Float(_) => None,
        }
    }
}
