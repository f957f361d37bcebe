//! Single values: rounding and wrapping to a type's width, conversions, and the bits that encode them.

use std::ops::{Add, Div, Mul, Neg, Sub};

use half::f16;
use shaderlens_types::{Scalar, Value};

use crate::kernel::Real;

/// A floating-point number that is rounded to the width of its type after every operation.
///
/// An `f64` has more than twice the digits of the narrower types, so for the basic operations rounding twice gives
/// the same as computing in the narrow type.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(crate) struct Rounded {
    value: f64,
    scalar: Scalar,
}

impl Rounded {
    pub fn new(value: f64, scalar: Scalar) -> Self {
        let value = match scalar {
            // The sign and payload of a computed NaN differ between machines.
            _ if value.is_nan() => f64::NAN,
            Scalar::Half => f16::from_f64(value).into(),
            Scalar::Float => (value as f32).into(),
            _ => value,
        };
        Self { value, scalar }
    }
}

impl Real for Rounded {
    fn get(self) -> f64 {
        self.value
    }

    fn like(self, value: f64) -> Self {
        Self::new(value, self.scalar)
    }
}

macro_rules! arithmetic {
    ($($operator:ident $method:ident),*) => {$(
        impl $operator for Rounded {
            type Output = Self;

            fn $method(self, other: Self) -> Self {
                self.like(self.value.$method(other.value))
            }
        }
    )*};
}

arithmetic!(Add add, Sub sub, Mul mul, Div div);

impl Neg for Rounded {
    type Output = Self;

    fn neg(self) -> Self {
        self.like(-self.value)
    }
}

impl From<Rounded> for Value {
    fn from(rounded: Rounded) -> Self {
        Self::Float(rounded.value)
    }
}

/// `value` as a number. True is 1.
pub fn to_f64(value: Value) -> f64 {
    match value {
        Value::Bool(value) => u8::from(value).into(),
        Value::Int(value) => value as f64,
        Value::Uint(value) => value as f64,
        Value::Float(value) => value,
    }
}

/// The encoding of `value`, whose type is `scalar`. A signed integer's sign fills the upper bits.
pub fn to_bits(value: Value, scalar: Scalar) -> u64 {
    match (value, scalar) {
        (Value::Bool(value), _) => value.into(),
        (Value::Int(value), _) => value as u64,
        (Value::Uint(value), _) => value,
        (Value::Float(value), Scalar::Half) => f16::from_f64(value).to_bits().into(),
        (Value::Float(value), Scalar::Float) => (value as f32).to_bits().into(),
        (Value::Float(value), _) => value.to_bits(),
    }
}

/// The value of type `scalar` that the low end of `bits` encodes.
pub fn from_bits(bits: u64, scalar: Scalar) -> Value {
    let spare = 64 - scalar.bits();
    match scalar {
        Scalar::Bool => Value::Bool(bits != 0),
        Scalar::Half => Value::Float(f16::from_bits(bits as u16).into()),
        Scalar::Float => Value::Float(f32::from_bits(bits as u32).into()),
        Scalar::Double => Value::Float(f64::from_bits(bits)),
        _ if scalar.is_signed() => Value::Int((bits << spare) as i64 >> spare),
        _ => Value::Uint(bits << spare >> spare),
    }
}

/// `value` as the constructor of `to` gives it. Integers wrap; a float loses its fraction, and one that no integer
/// of that width can hold gives the nearest that can.
pub fn convert(value: Value, to: Scalar) -> Value {
    match (value, to) {
        (_, Scalar::Bool) => Value::Bool(to_f64(value) != 0.0),
        (Value::Float(value), _) if to.is_integer() => truncate(value, to),
        (_, _) if to.is_integer() => from_bits(to_bits(value, to), to),
        // A NaN keeps its payload, which shaders use to carry bits.
        (Value::Float(nan), _) if nan.is_nan() => value,
        // Through an `f64`, a 64-bit integer would be rounded twice.
        (Value::Int(value), Scalar::Float) => Value::Float((value as f32).into()),
        (Value::Uint(value), Scalar::Float) => Value::Float((value as f32).into()),
        _ => Rounded::new(to_f64(value), to).into(),
    }
}

fn truncate(value: f64, to: Scalar) -> Value {
    let spare = 64 - to.bits();
    if to.is_signed() {
        Value::Int((value as i64).clamp(i64::MIN >> spare, i64::MAX >> spare))
    } else {
        Value::Uint((value as u64).min(u64::MAX >> spare))
    }
}
