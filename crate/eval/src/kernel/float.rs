//! Functions of floating-point scalars, by the formulas of the specification.

use shaderlens_builtins::Function;

use super::{Real, quick};

/// The exact function that `function` rounds, if it takes one floating-point number and gives one.
#[inline]
pub fn elementary(function: Function) -> Option<fn(f64) -> f64> {
    Some(match function {
        Function::Radians => f64::to_radians,
        Function::Degrees => f64::to_degrees,
        Function::Sin => |x| or_else(quick::sin(x), || libm::sin(x)),
        Function::Cos => |x| or_else(quick::cos(x), || libm::cos(x)),
        Function::Tan => libm::tan,
        Function::Asin => libm::asin,
        Function::Acos => libm::acos,
        Function::Atan => libm::atan,
        Function::Sinh => libm::sinh,
        Function::Cosh => libm::cosh,
        Function::Tanh => libm::tanh,
        Function::Asinh => libm::asinh,
        Function::Acosh => libm::acosh,
        Function::Atanh => libm::atanh,
        Function::Exp => quick::exp,
        Function::Log => |x| or_else(quick::log(x), || libm::log(x)),
        Function::Exp2 => quick::exp2,
        Function::Log2 => |x| or_else(quick::log2(x), || libm::log2(x)),
        Function::Sqrt => f64::sqrt,
        Function::Inversesqrt => |x| 1.0 / x.sqrt(),
        Function::Abs => f64::abs,
        Function::Sign => |x| if x == 0.0 { 0.0 } else { x.signum() },
        Function::Floor => libm::floor,
        Function::Ceil => libm::ceil,
        Function::Trunc => libm::trunc,
        // `round` may take a half either way, and GPUs take it to the even neighbour.
        Function::Round | Function::RoundEven => libm::rint,
        Function::Fract => |x| x - libm::floor(x),
        _ => return None,
    })
}

/// What a function of [`quick`] gave, unless that is outside its range.
#[inline]
fn or_else(quick: f64, general: impl FnOnce() -> f64) -> f64 {
    if quick.is_nan() { general() } else { quick }
}

/// `atan(y, x)`
#[inline]
pub fn atan2<R: Real>(y: R, x: R) -> R {
    y.like(libm::atan2(y.get(), x.get()))
}

/// `pow(x, y)`
#[inline]
pub fn pow<R: Real>(x: R, y: R) -> R {
    x.like(or_else(quick::pow(x.get(), y.get()), || libm::pow(x.get(), y.get())))
}

/// `ldexp(x, exponent)`
#[inline]
pub fn ldexp<R: Real>(x: R, exponent: i32) -> R {
    x.like(libm::ldexp(x.get(), exponent))
}

/// `mod(x, y)`, which has the sign of `y`.
#[inline]
pub fn modulo<R: Real>(x: R, y: R) -> R {
    x - y * (x / y).map(libm::floor)
}

/// `min(x, y)`, for integers too.
#[inline]
pub fn min<T: PartialOrd>(x: T, y: T) -> T {
    if y < x { y } else { x }
}

/// `max(x, y)`, for integers too.
#[inline]
pub fn max<T: PartialOrd>(x: T, y: T) -> T {
    if x < y { y } else { x }
}

/// `clamp(x, low, high)`, for integers too.
#[inline]
pub fn clamp<T: PartialOrd>(x: T, low: T, high: T) -> T {
    min(max(x, low), high)
}

/// `mix(x, y, a)`
#[inline]
pub fn mix<R: Real>(x: R, y: R, a: R) -> R {
    x * (a.like(1.0) - a) + y * a
}

/// `step(edge, x)`
#[inline]
pub fn step<R: Real>(edge: R, x: R) -> R {
    x.like(if x < edge { 0.0 } else { 1.0 })
}

/// `smoothstep(low, high, x)`
#[inline]
pub fn smoothstep<R: Real>(low: R, high: R, x: R) -> R {
    let t = clamp((x - low) / (high - low), x.like(0.0), x.like(1.0));
    t * t * (x.like(3.0) - x.like(2.0) * t)
}

/// `x` as a normalised integer of `bits` bits, as `packUnorm2x16` and its kin store it.
#[inline]
pub fn quantize(x: f32, bits: u32, signed: bool) -> i32 {
    let scaled = x.clamp(if signed { -1.0 } else { 0.0 }, 1.0) * largest(bits, signed);
    libm::rint(scaled.into()) as i32
}

/// The number that a normalised integer of `bits` bits stands for.
#[inline]
pub fn dequantize(stored: i32, bits: u32, signed: bool) -> f32 {
    (stored as f32 / largest(bits, signed)).max(-1.0)
}

fn largest(bits: u32, signed: bool) -> f32 {
    ((1u32 << (bits - u32::from(signed))) - 1) as f32
}
