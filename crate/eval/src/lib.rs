//! The one evaluator, which gives each operator, constructor and built-in function its meaning.
//!
//! A constant is a flat list of [`Value`]s, and results are appended to a list that the caller keeps. Every step is
//! rounded or wrapped to the width of its type, and gives the same bits on every machine. An operation that the
//! specification leaves [`Undefined`] still has a result. The arithmetic itself is in [`kernel`], on plain numbers.

mod call;
mod domain;
pub mod kernel;
mod number;
mod operator;
mod packing;
mod vector;

pub use call::{NotConstant, call};
pub use domain::{Undefined, outside_domain};
pub use number::{convert, from_bits, to_bits, to_f64};
pub use operator::{binary, construct, unary};
use shaderlens_types::{Scalar, Type, Value};

/// A constant with its type.
#[derive(Clone, Copy, Debug)]
pub struct Operand<'a> {
    /// Its type.
    pub ty: Type,
    /// Its components: vectors by component, matrices by column, arrays by element and structs by member.
    pub values: &'a [Value],
}

impl Operand<'_> {
    /// The component in `lane`. A scalar is the same in every lane.
    fn at(self, lane: usize) -> Value {
        self.values.get(lane).or(self.values.first()).copied().unwrap_or(Value::Int(0))
    }

    fn scalar(self) -> Scalar {
        self.ty.scalar().unwrap_or(Scalar::Int)
    }

    fn real(self, lane: usize) -> number::Rounded {
        number::Rounded::new(number::to_f64(self.at(lane)), self.scalar())
    }

    fn bits(self, lane: usize) -> u64 {
        number::to_bits(self.at(lane), self.scalar())
    }
}
