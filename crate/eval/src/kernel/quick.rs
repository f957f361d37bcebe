//! The commonest transcendental functions without branches or tables, so that a loop over lanes vectorises.
//!
//! GLSL has them for 32 bits at most, and they are right to about 36. Each gives a NaN outside the range that it
//! handles, where [`float`](super::float) turns to `libm`.

use std::f64::consts::{FRAC_1_PI, FRAC_1_SQRT_2, LN_2, LOG2_E};

/// Adding this rounds a number to an integer, and leaves that in the low bits.
const ROUNDER: f64 = (3u64 << 51) as f64;
/// The first 25 bits of π, whose multiples are exact.
const PI_HIGH: f64 = 3.141_592_621_803_283_7;
const PI_LOW: f64 = 3.178_650_954_705_639e-8;
const LARGEST_ANGLE: f64 = (1 << 27) as f64;

/// The polynomial with these coefficients, from the lowest.
#[inline(always)]
fn polynomial<const N: usize>(x: f64, coefficients: [f64; N]) -> f64 {
    let mut sum = coefficients[N - 1];
    for index in (0..N - 1).rev() {
        sum = sum * x + coefficients[index];
    }
    sum
}

/// Taylor's coefficients 1/n!, for n from `first` in steps of `step`, and each `sign` times the one before.
const fn taylor<const N: usize>(first: usize, step: usize, sign: f64) -> [f64; N] {
    let (mut coefficients, mut term, mut n) = ([1.0; N], 1.0, first);
    while n < first + (N - 1) * step {
        n += 1;
        term /= n as f64;
        if (n - first).is_multiple_of(step) {
            term *= sign;
            coefficients[(n - first) / step] = term;
        }
    }
    coefficients
}

/// The sine of `x` plus `shift` times π.
#[inline(always)]
fn shifted_sine(x: f64, shift: f64) -> f64 {
    let rounded = x * FRAC_1_PI + shift + ROUNDER;
    let half_turns = rounded - ROUNDER - shift;
    let rest = x - half_turns * PI_HIGH - half_turns * PI_LOW;
    let sine = rest * polynomial(rest * rest, const { taylor::<8>(1, 2, -1.0) });
    if x.abs() < LARGEST_ANGLE { f64::from_bits(sine.to_bits() ^ rounded.to_bits() << 63) } else { f64::NAN }
}

/// `sin(x)`
#[inline(always)]
pub fn sin(x: f64) -> f64 {
    shifted_sine(x, 0.0)
}

/// `cos(x)`
#[inline(always)]
pub fn cos(x: f64) -> f64 {
    shifted_sine(x, 0.5)
}

/// `exp2(x)`. What is beyond the range of 32 bits stays so, but is not exact.
#[inline(always)]
pub fn exp2(x: f64) -> f64 {
    let x = x.clamp(-200.0, 200.0);
    let rounded = x + ROUNDER;
    let whole_power = f64::from_bits(rounded.to_bits().wrapping_add(1023) << 52);
    whole_power * polynomial((x - (rounded - ROUNDER)) * LN_2, const { taylor::<10>(0, 1, 1.0) })
}

/// `exp(x)`
#[inline(always)]
pub fn exp(x: f64) -> f64 {
    exp2(x * LOG2_E)
}

/// `log2(x)`
#[inline(always)]
pub fn log2(x: f64) -> f64 {
    // The significand is taken from √½ to √2, where the series of the inverse hyperbolic tangent is short.
    let shifted = x.to_bits().wrapping_add(1f64.to_bits() - FRAC_1_SQRT_2.to_bits());
    let exponent = f64::from_bits(ROUNDER.to_bits() | shifted >> 52) - (ROUNDER + 1023.0);
    let significand = f64::from_bits((shifted & ((1 << 52) - 1)) + FRAC_1_SQRT_2.to_bits());
    let ratio = (significand - 1.0) / (significand + 1.0);
    let series = [1.0, 1.0 / 3.0, 1.0 / 5.0, 1.0 / 7.0, 1.0 / 9.0, 1.0 / 11.0, 1.0 / 13.0, 1.0 / 15.0];
    let logarithm = exponent + 2.0 * LOG2_E * ratio * polynomial(ratio * ratio, series);
    if (x > 0.0) & (x < f64::INFINITY) { logarithm } else { f64::NAN }
}

/// `log(x)`
#[inline(always)]
pub fn log(x: f64) -> f64 {
    log2(x) * LN_2
}

/// `pow(x, y)`
#[inline(always)]
pub fn pow(x: f64, y: f64) -> f64 {
    let power = exp2(y * log2(x));
    if (x == 0.0) & (y > 0.0) { 0.0 } else { power }
}

#[cfg(test)]
mod tests {
    /// Floats of both signs and every size, and many near 1.
    fn samples() -> impl Iterator<Item = f64> {
        let all = (0..u32::MAX).step_by(200_003).map(f32::from_bits);
        all.chain((-2000..2000).map(|step| step as f32 / 64.0)).map(f64::from)
    }

    fn assert_rounds_alike(quick: impl Fn(f64) -> f64, exact: impl Fn(f64) -> f64) {
        let mut handled = 0;
        for x in samples().filter(|&x| !quick(x).is_nan()) {
            let (found, wanted) = (quick(x), exact(x));
            let is_close = found as f32 == wanted as f32 || (found - wanted).abs() < wanted.abs() * 1e-10;
            assert!(is_close, "{x} gives {found}, not {wanted}");
            handled += 1;
        }
        assert!(handled > 10_000, "only {handled} samples are in range");
    }

    #[test]
    fn each_is_far_closer_than_a_float_can_tell() {
        assert_rounds_alike(super::sin, libm::sin);
        assert_rounds_alike(super::cos, libm::cos);
        assert_rounds_alike(super::exp, libm::exp);
        assert_rounds_alike(super::exp2, |x| libm::pow(2.0, x));
        assert_rounds_alike(super::log, libm::log);
        assert_rounds_alike(super::log2, libm::log2);
        for y in [-3.0, 0.0, 0.4545, 2.0, 50.0] {
            assert_rounds_alike(|x| super::pow(x, y), |x| libm::pow(x, y));
        }
    }
}
