//! The operands for which the specification promises no result.

use shaderlens_base::named_enum;
use shaderlens_builtins::Function;
use shaderlens_types::Scalar;

use crate::kernel::{Real, geometry};
use crate::number::to_f64;
use crate::{Operand, vector};

named_enum! {
    /// Why a result may differ between GPUs. It is spelt as a sentence for a warning.
    pub enum Undefined {
        DivisionByZero = "division by zero is undefined",
        NegativeRemainder = "the remainder is undefined when an operand is negative",
        NegativeShift = "a shift by a negative count is undefined",
        ShiftTooFar = "a shift by as many bits as the type has, or more, is undefined",
        OutsideUnitRange = "the arc sine and arc cosine are undefined outside -1 to 1",
        AngleOfOrigin = "the arc tangent is undefined when both arguments are zero",
        BelowOne = "the inverse hyperbolic cosine is undefined below 1",
        NotInsideUnitRange = "the inverse hyperbolic tangent is undefined unless its argument is between -1 and 1",
        NegativeBase = "a power of a negative number is undefined, even with a whole exponent",
        PowerOfZero = "a power of zero is undefined unless the exponent is positive",
        LogarithmNotPositive = "the logarithm is undefined unless its argument is positive",
        NegativeRoot = "the square root of a negative number is undefined",
        InverseRootNotPositive = "the inverse square root is undefined unless its argument is positive",
        ReversedBounds = "clamping is undefined when the lower bound is above the upper",
        ReversedEdges = "a smooth step is undefined unless the first edge is below the second",
        ExponentTooLarge = "scaling by a power of two that the type cannot hold is undefined",
        FieldOutsideWord = "a bit field is undefined unless it lies within the bits of its integer",
        ZeroVector = "normalising a vector of length zero is undefined",
        SingularMatrix = "the inverse of a matrix whose determinant is zero is undefined",
    }
}

/// Why a call is undefined whatever its other arguments are, judging by those that are known.
pub fn outside_domain(function: Function, arguments: &[Option<Operand>]) -> Option<Undefined> {
    check(function.canonical(), &|index| *arguments.get(index)?)
}

pub(crate) fn check<'a>(
    function: Function,
    argument: &dyn Fn(usize) -> Option<Operand<'a>>,
) -> Option<Undefined> {
    let whole = argument(0).filter(|operand| operand.ty.components() > 0);
    match function {
        Function::Normalize => vector::reals(whole?)
            .iter()
            .all(|component| component.get() == 0.0)
            .then_some(Undefined::ZeroVector),
        Function::Inverse => {
            let determinant = geometry::determinant(&vector::reals(whole?), vector::rows(whole?));
            (determinant.get() == 0.0).then_some(Undefined::SingularMatrix)
        }
        _ => (0..4).find_map(|lane| {
            // An unknown argument is a NaN, for which no comparison holds.
            let numbers =
                [0, 1, 2, 3].map(|index| argument(index).map_or(f64::NAN, |known| to_f64(known.at(lane))));
            check_lane(function, numbers, whole.map(Operand::scalar))
        }),
    }
}

fn check_lane(function: Function, [x, y, z, w]: [f64; 4], scalar: Option<Scalar>) -> Option<Undefined> {
    let width = f64::from(scalar.map_or(64, Scalar::bits));
    let is_outside_word =
        |offset: f64, count: f64| offset < 0.0 || count < 0.0 || offset.max(0.0) + count.max(0.0) > width;
    let largest_exponent = if scalar == Some(Scalar::Float) { 128.0 } else { 1024.0 };
    Some(match function {
        Function::Asin | Function::Acos if x.abs() > 1.0 => Undefined::OutsideUnitRange,
        Function::Atan if x == 0.0 && y == 0.0 => Undefined::AngleOfOrigin,
        Function::Acosh if x < 1.0 => Undefined::BelowOne,
        Function::Atanh if x.abs() >= 1.0 => Undefined::NotInsideUnitRange,
        Function::Pow if x < 0.0 => Undefined::NegativeBase,
        Function::Pow if x == 0.0 && y <= 0.0 => Undefined::PowerOfZero,
        Function::Log | Function::Log2 if x <= 0.0 => Undefined::LogarithmNotPositive,
        Function::Sqrt if x < 0.0 => Undefined::NegativeRoot,
        Function::Inversesqrt if x <= 0.0 => Undefined::InverseRootNotPositive,
        Function::Mod if y == 0.0 => Undefined::DivisionByZero,
        Function::Clamp if y > z => Undefined::ReversedBounds,
        Function::Smoothstep if x >= y => Undefined::ReversedEdges,
        Function::Ldexp if y > largest_exponent => Undefined::ExponentTooLarge,
        Function::BitfieldExtract if is_outside_word(y, z) => Undefined::FieldOutsideWord,
        Function::BitfieldInsert if is_outside_word(z, w) => Undefined::FieldOutsideWord,
        _ => return None,
    })
}
