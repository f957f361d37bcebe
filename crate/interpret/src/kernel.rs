//! The operations on 32-bit scalars, each a loop over all lanes that the compiler turns into vector instructions.
//!
//! They give the same bits as the evaluator, whose formulas they use wherever those vectorise.

use shaderlens_builtins::Function;
use shaderlens_eval::kernel::{Real, float, integer, quick};

use crate::lanes::{self, LANES, Lanes};

/// How far Vulkan lets a result stray from the exact one.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Accuracy {
    /// Not at all, or it is no floating-point number.
    Exact,
    /// It is rounded correctly, but may be fused with or moved past its neighbours.
    Rounded,
    /// By a few units in the last place.
    Approximate,
    /// By those, or by 2⁻²¹.
    Logarithm,
    /// By 2⁻¹¹.
    Sine,
}

/// The loop of a [`Kernel`]: the result, and three operands, of which it may ignore some.
pub type Loop = fn(&mut Lanes, &Lanes, &Lanes, &Lanes);

/// An operation on up to three registers.
#[derive(Clone, Copy)]
pub struct Kernel {
    pub run: Loop,
    pub accuracy: Accuracy,
}

/// What a lane can be read as.
trait Word {
    fn read(word: u32) -> Self;
    fn write(self) -> u32;
}

macro_rules! words {
    ($($ty:ty: |$word:ident| $read:expr, |$value:ident| $write:expr;)*) => {$(
        impl Word for $ty {
            #[inline(always)]
            fn read($word: u32) -> Self {
                $read
            }

            #[inline(always)]
            fn write(self) -> u32 {
                let $value = self;
                $write
            }
        }
    )*};
}

words! {
    u32: |word| word, |value| value;
    i32: |word| word as i32, |value| value as u32;
    f32: |word| f32::from_bits(word), |value| value.to_bits();
    bool: |word| word != 0, |value| if value { u32::MAX } else { 0 };
}

/// Each row is a name, the operands, the accuracy unless it is exact, and what one lane computes. After an
/// arrow comes a slower formula for the lanes in which the first gives a NaN.
macro_rules! kernels {
    (@mend $out:ident, $operands:tt,) => {};
    (@mend $out:ident, ($($operand:ident: $ty:ty),*), $general:expr) => {
        for lane in lanes::each($out.nans()) {
            $(let $operand = <$ty>::read($operand.0[lane]);)*
            $out.0[lane] = Word::write($general);
        }
    };
    ($($name:ident($($operand:ident: $ty:ty),*) $($accuracy:ident)? = $result:expr $(=> $general:expr)?;)*) => {$(
        pub const $name: Kernel = {
            fn run(out: &mut Lanes, first: &Lanes, second: &Lanes, third: &Lanes) {
                let [$($operand,)* ..] = [first, second, third];
                for lane in 0..LANES {
                    $(let $operand = <$ty>::read($operand.0[lane]);)*
                    out.0[lane] = Word::write($result);
                }
                kernels!(@mend out, ($($operand: $ty),*), $($general)?);
            }
            Kernel { run, accuracy: [$(Accuracy::$accuracy,)? Accuracy::Exact][0] }
        };
    )*};
}

kernels! {
    ADD(x: f32, y: f32) Rounded = x + y;
    SUBTRACT(x: f32, y: f32) Rounded = x - y;
    MULTIPLY(x: f32, y: f32) Rounded = x * y;
    MULTIPLY_ADD(x: f32, y: f32, z: f32) Rounded = x * y + z;
    DIVIDE(x: f32, y: f32) Approximate = x / y;
    MODULO(x: f32, y: f32) Approximate = x - y * floor(x / y);
    NEGATE(x: f32) = -x;
    ABS(x: f32) = x.abs();
    SIGN(x: f32) = if x == 0.0 { 0.0 } else { x.signum() };
    FLOOR(x: f32) = floor(x);
    CEIL(x: f32) = -floor(-x);
    TRUNC(x: f32) = floor(x.abs()).copysign(x);
    ROUND(x: f32) = round(x);
    FRACT(x: f32) = x - floor(x);
    MIN(x: f32, y: f32) = float::min(x, y);
    MAX(x: f32, y: f32) = float::max(x, y);
    CLAMP(x: f32, low: f32, high: f32) = float::clamp(x, low, high);
    MIX(x: f32, y: f32, a: f32) Rounded = float::mix(x, y, a);
    STEP(edge: f32, x: f32) = float::step(edge, x);
    SMOOTHSTEP(low: f32, high: f32, x: f32) Approximate = float::smoothstep(low, high, x);
    SQRT(x: f32) Approximate = x.sqrt();
    INVERSE_SQRT(x: f32) Approximate = elementary(Function::Inversesqrt, x);
    RADIANS(x: f32) Approximate = elementary(Function::Radians, x);
    DEGREES(x: f32) Approximate = elementary(Function::Degrees, x);
    SIN(x: f32) Sine = quick::sin(x.into()) as f32 => elementary(Function::Sin, x);
    COS(x: f32) Sine = quick::cos(x.into()) as f32 => elementary(Function::Cos, x);
    TAN(x: f32) Sine = elementary(Function::Tan, x);
    ASIN(x: f32) Sine = elementary(Function::Asin, x);
    ACOS(x: f32) Sine = elementary(Function::Acos, x);
    ATAN(x: f32) Sine = elementary(Function::Atan, x);
    ATAN2(y: f32, x: f32) Sine = float::atan2(y, x);
    TANH(x: f32) Logarithm = elementary(Function::Tanh, x);
    EXP(x: f32) Approximate = quick::exp(x.into()) as f32;
    EXP2(x: f32) Approximate = quick::exp2(x.into()) as f32;
    LOG(x: f32) Logarithm = quick::log(x.into()) as f32 => elementary(Function::Log, x);
    LOG2(x: f32) Logarithm = quick::log2(x.into()) as f32 => elementary(Function::Log2, x);
    POW(x: f32, y: f32) Approximate = quick::pow(x.into(), y.into()) as f32 => float::pow(x, y);

    EQUAL(x: f32, y: f32) = x == y;
    NOT_EQUAL(x: f32, y: f32) = x != y;
    LESS(x: f32, y: f32) = x < y;
    LESS_EQUAL(x: f32, y: f32) = x <= y;
    GREATER(x: f32, y: f32) = x > y;
    GREATER_EQUAL(x: f32, y: f32) = x >= y;
    IS_NAN(x: f32) = x.is_nan();
    IS_INFINITE(x: f32) = x.is_infinite();
    IS_OUTSIDE(x: f32, low: f32, high: f32) = !((x > low) & (x < high));

    FLOAT_TO_INT(x: f32) = x as i32;
    FLOAT_TO_UINT(x: f32) = x as u32;
    INT_TO_FLOAT(x: i32) = x as f32;
    UINT_TO_FLOAT(x: u32) = x as f32;

    INTEGER_ADD(x: u32, y: u32) = x.wrapping_add(y);
    INTEGER_SUBTRACT(x: u32, y: u32) = x.wrapping_sub(y);
    INTEGER_MULTIPLY(x: u32, y: u32) = x.wrapping_mul(y);
    INTEGER_NEGATE(x: u32) = x.wrapping_neg();
    INTEGER_EQUAL(x: u32, y: u32) = x == y;
    INTEGER_NOT_EQUAL(x: u32, y: u32) = x != y;
    AND(x: u32, y: u32) = x & y;
    OR(x: u32, y: u32) = x | y;
    XOR(x: u32, y: u32) = x ^ y;
    NOT(x: u32) = !x;
    COPY(x: u32) = x;
    SELECT(choice: u32, yes: u32, no: u32) = yes & choice | no & !choice;
    SHIFT_LEFT(x: u32, count: u32) = x.wrapping_shl(count);

    INT_DIVIDE(x: i32, y: i32) = integer::divide(x as u64, y as u64, true) as u32;
    INT_MODULO(x: i32, y: i32) = integer::modulo(x as u64, y as u64, true) as u32;
    INT_SHIFT_RIGHT(x: i32, count: u32) = x.wrapping_shr(count);
    INT_HIGH_PRODUCT(x: i32, y: i32) = ((i64::from(x) * i64::from(y)) >> 32) as u32;
    INT_ABS(x: i32) = x.wrapping_abs();
    INT_MIN(x: i32, y: i32) = x.min(y);
    INT_MAX(x: i32, y: i32) = x.max(y);
    INT_CLAMP(x: i32, low: i32, high: i32) = float::clamp(x, low, high);
    INT_LESS(x: i32, y: i32) = x < y;
    INT_LESS_EQUAL(x: i32, y: i32) = x <= y;
    INT_GREATER(x: i32, y: i32) = x > y;
    INT_GREATER_EQUAL(x: i32, y: i32) = x >= y;

    UINT_DIVIDE(x: u32, y: u32) = integer::divide(x.into(), y.into(), false) as u32;
    UINT_MODULO(x: u32, y: u32) = integer::modulo(x.into(), y.into(), false) as u32;
    UINT_SHIFT_RIGHT(x: u32, count: u32) = x.wrapping_shr(count);
    UINT_HIGH_PRODUCT(x: u32, y: u32) = ((u64::from(x) * u64::from(y)) >> 32) as u32;
    UINT_MIN(x: u32, y: u32) = x.min(y);
    UINT_MAX(x: u32, y: u32) = x.max(y);
    UINT_CLAMP(x: u32, low: u32, high: u32) = float::clamp(x, low, high);
    UINT_LESS(x: u32, y: u32) = x < y;
    UINT_LESS_EQUAL(x: u32, y: u32) = x <= y;
    UINT_GREATER(x: u32, y: u32) = x > y;
    UINT_GREATER_EQUAL(x: u32, y: u32) = x >= y;

    // An address with all bits set is nowhere, and stays so.
    OFFSET(index: u32, length: u32, stride: u32) = if index < length { index.wrapping_mul(stride) } else { u32::MAX };
    ADVANCE(address: u32, offset: u32) = address.saturating_add(offset);

    // The masks of subgroups, as their two words.
    BALLOT_BIT(low: u32, high: u32, lane: u32) = join(low, high).unbounded_shr(lane) & 1 != 0;
    BALLOT_COUNT_BELOW(low: u32, high: u32, lane: u32) = (join(low, high) & integer::low_bits(lane)).count_ones();
    BALLOT_LOWEST(low: u32, high: u32) = integer::lowest_bit(join(low, high)) as u32;
    BALLOT_HIGHEST(low: u32, high: u32) = integer::highest_bit(join(low, high), false) as u32;

    SHORTEN(x: f32, dropped: u32) = shorten(x, dropped);
    QUANTIZE(x: f32, bits: u32, is_signed: bool) =
        float::dequantize(float::quantize(x, bits, is_signed), bits, is_signed);
    INT_SHORTEN(x: i32) = i32::from(x as i16);
    JITTER(x: f32, seed: u32, absolute: f32) = jitter(x, seed, absolute);
    JITTER_IF_INEXACT(x: f32, seed: u32) = if x.to_bits().trailing_zeros() < 8 { jitter(x, seed, 0.0) } else { x };
}

#[inline(always)]
fn elementary(function: Function, x: f32) -> f32 {
    float::elementary(function).map_or(x, |exact| x.map(exact))
}

#[inline(always)]
fn join(low: u32, high: u32) -> u64 {
    u64::from(high) << 32 | u64::from(low)
}

/// The nearest integer, or the even one. The oldest vector instructions cannot round, but adding 2²³ does.
#[inline(always)]
fn round(x: f32) -> f32 {
    const WHOLE: f32 = 8_388_608.0;
    if x.abs() < WHOLE { (x.abs() + WHOLE - WHOLE).copysign(x) } else { x }
}

#[inline(always)]
pub fn floor(x: f32) -> f32 {
    let nearest = round(x);
    nearest - if nearest > x { 1.0 } else { 0.0 }
}

/// `x` as a float with 5 bits of exponent that has `dropped` fewer bits of fraction: 13 for a 16-bit one.
#[inline(always)]
fn shorten(x: f32, dropped: u32) -> f32 {
    let exponent = (x.to_bits() >> 23 & 0xff).clamp(127 - 14, 127 + 16);
    let coarse = f32::from_bits(exponent.wrapping_add(dropped) << 23);
    let rounded = x.abs() + coarse - coarse;
    if rounded > 65504.0 { f32::INFINITY } else { rounded }.copysign(x)
}

/// `x` moved by a few units in the last place and up to `absolute`. Equal numbers move alike, as they do on a GPU.
#[inline(always)]
fn jitter(x: f32, seed: u32, absolute: f32) -> f32 {
    let mixed = (x.to_bits() ^ seed).wrapping_mul(0x9e37_79b1);
    let mixed = (mixed ^ mixed >> 15).wrapping_mul(0x85eb_ca6b);
    // Between a half and one, with either sign.
    let share = f32::from_bits(mixed & 0x8000_0000 | 0x3f00_0000 | mixed >> 8 & 0x007f_ffff);
    if x.is_finite() { x + share * (x.abs() * (2.5 * f32::EPSILON) + absolute) } else { x }
}
