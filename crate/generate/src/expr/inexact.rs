//! Built-in functions that a GPU only approximates. Each is used where it is smooth and well inside its domain.

use shaderlens_types::{Precision, Scalar, Type};

use super::Want;
use crate::Language::{self, Es100, Es300};
use crate::code::Expr;
use crate::fit::loose_scale;
use crate::generator::Generator;
use crate::range::Range;

/// A function, with what is known of it on some part of its domain.
struct Known {
    name: &'static str,
    since: Language,
    /// Whether it makes one number from vectors.
    is_measure: bool,
    /// The least and the greatest result.
    result: [f64; 2],
    /// The most that a `highp` result is off by.
    error: f64,
    /// For each operand its bounds, and the most that the result changes for each unit of it.
    operands: &'static [[f64; 3]],
}

/// What Vulkan allows `sin` and `cos`, and about what it allows the inverse functions.
const ROUGH: f64 = 1.0 / 2048.0;
const FINE: f64 = 1.0 / 16384.0;

/// The most slack of an operand, which keeps it clear of its domain's ends.
const MOST_SLACK: f64 = 1.0 / 64.0;

const fn known(
    name: &'static str,
    since: Language,
    result: [f64; 2],
    error: f64,
    operands: &'static [[f64; 3]],
) -> Known {
    Known { name, since, is_measure: false, result, error, operands }
}

const KNOWN: &[Known] = &[
    known("sin", Es100, [-1.0, 1.0], ROUGH, &[[-3.0, 3.0, 1.0]]),
    known("cos", Es100, [-1.0, 1.0], ROUGH, &[[-3.0, 3.0, 1.0]]),
    known("tan", Es100, [-1.0, 1.0], 3.0 * ROUGH, &[[-0.75, 0.75, 2.0]]),
    known("asin", Es100, [-0.875, 0.875], 2.0 * ROUGH, &[[-0.75, 0.75, 1.6]]),
    known("acos", Es100, [0.5, 2.5], 3.0 * ROUGH, &[[-0.75, 0.75, 1.6]]),
    known("atan", Es100, [-1.25, 1.25], 2.0 * ROUGH, &[[-3.0, 3.0, 1.0]]),
    known("atan", Es100, [-1.125, 1.125], 2.0 * ROUGH, &[[-1.0, 1.0, 2.1], [0.5, 2.0, 1.1]]),
    known("sinh", Es300, [-1.625, 1.625], FINE, &[[-1.25, 1.25, 2.0]]),
    known("cosh", Es300, [1.0, 2.375], FINE, &[[-1.5, 1.5, 2.2]]),
    known("tanh", Es300, [-1.0, 1.0], FINE, &[[-2.0, 2.0, 1.0]]),
    known("asinh", Es300, [-1.5, 1.5], FINE, &[[-2.0, 2.0, 1.0]]),
    known("acosh", Es300, [0.625, 1.875], FINE, &[[1.25, 3.0, 1.4]]),
    known("atanh", Es300, [-1.0, 1.0], FINE, &[[-0.75, 0.75, 2.5]]),
    known("exp", Es100, [0.0, 2.75], FINE, &[[-2.0, 1.0, 2.8]]),
    known("exp2", Es100, [0.0, 4.0], FINE, &[[-2.0, 2.0, 2.9]]),
    known("log", Es100, [-0.75, 1.5], FINE, &[[0.5, 4.0, 2.1]]),
    known("log2", Es100, [-1.0, 2.0], FINE, &[[0.5, 4.0, 3.0]]),
    known("sqrt", Es100, [0.5, 2.0], FINE, &[[0.25, 4.0, 1.1]]),
    known("inversesqrt", Es100, [0.5, 2.0], FINE, &[[0.25, 4.0, 4.5]]),
    known("pow", Es100, [0.0, 1.0], FINE, &[[0.25, 1.0, 3.2], [0.5, 3.0, 0.8]]),
    known("radians", Es100, [-1.625, 1.625], FINE, &[[-90.0, 90.0, 0.02]]),
    known("degrees", Es100, [-4.0, 4.0], FINE, &[[-0.0625, 0.0625, 58.0]]),
    known("mod", Es100, [0.25, 1.75], FINE, &[[4.75, 5.75, 1.0], [2.0, 2.25, 2.0]]),
    known("smoothstep", Es100, [0.0, 1.0], FINE, &[[0.0, 0.25, 3.3], [0.75, 1.0, 3.3], [-0.25, 1.25, 3.3]]),
    known("normalize", Es100, [0.0, 1.0], FINE, &[[0.25, 2.0, 4.5]]),
    known("reflect", Es100, [-3.0, 3.0], FINE, &[[-1.0, 1.0, 3.2], [-0.5, 0.5, 8.5]]),
    known("faceforward", Es100, [-1.0, 1.0], FINE, &[[-1.0, 1.0, 1.0], [0.25, 1.0, 1.0], [0.25, 1.0, 1.0]]),
    Known { is_measure: true, ..known("length", Es100, [0.25, 2.0], FINE, &[[0.25, 1.0, 2.0]]) },
    Known {
        is_measure: true,
        ..known("distance", Es100, [0.0, 4.0], FINE, &[[0.25, 1.0, 2.0], [-1.0, 0.0, 2.0]])
    },
];

impl Generator {
    pub(super) fn inexact(&mut self, want: Want) -> Option<Expr> {
        let known = &KNOWN[self.random.below(KNOWN.len() as u32) as usize];
        let size = if known.is_measure { self.random.between(2, 4) as u8 } else { want.size() };
        (known.since <= self.rules.language && (!known.is_measure || want.size() == 1)).then_some(())?;
        let result = spare(known.result, want)?;
        let error = match self.rules.precision {
            Precision::High => known.error.max(8.0 * self.rules.rounding(result)),
            _ => (16.0 * known.error).max(12.0 * self.rules.rounding(result)),
        };
        let share =
            Some((result.slack - error) / known.operands.len() as f64).filter(|&share| share > 0.0)?;
        let operand = |&[low, high, slope]: &[f64; 3]| {
            let range = Range::loose(low, high, (share / slope).min(MOST_SLACK));
            Some((Type::vector(Scalar::Float, size), self.rules.admit(Scalar::Float, range)?))
        };
        let operands: Vec<_> = known.operands.iter().map(operand).collect::<Option<_>>()?;
        let fit = self.fit(Scalar::Float, result, want)?;
        Some(fit.apply(Expr::call(known.name, self.operands(want, &operands)), want.size()))
    }
}

/// A result between `bounds`, with the slack that it may have if it is then scaled to what is wanted.
pub(super) fn spare([low, high]: [f64; 2], want: Want) -> Option<Range> {
    let slack = 0.8 * want.range.slack / loose_scale(high - low, want.range);
    (slack > 0.0).then_some(Range::loose(low, high, slack))
}
