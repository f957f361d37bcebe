//! What may be written, and what the weakest correct GPU computes exactly.

use shaderlens_types::{Precision, Scalar};

use crate::range::{FINEST, Range, power_below};
use crate::{Feature, Features, Language};

/// The language, and the precision that the expression in hand is sure to be computed with.
#[derive(Clone, Copy)]
pub struct Rules {
    pub language: Language,
    pub features: Features,
    pub precision: Precision,
}

/// What a precision holds. Each figure is well within the specification's, so that a driver may also reorder a sum.
struct Limits {
    magnitude: f64,
    /// The most steps from zero to an exact float.
    steps: f64,
    finest: f64,
    /// The most that one operation moves a float, relative to its size.
    rounding: f64,
    integer: f64,
}

const LOW: Limits =
    Limits { magnitude: 1.75, steps: 128.0, finest: 1.0 / 64.0, rounding: 1.0, integer: 255.0 };
const MEDIUM: Limits =
    Limits { magnitude: 512.0, steps: 512.0, finest: 1.0 / 1024.0, rounding: 1.0 / 1024.0, integer: 32767.0 };
const HIGH: Limits = Limits {
    magnitude: 4096.0,
    steps: 32768.0,
    finest: FINEST,
    rounding: 1.0 / 1048576.0,
    integer: f64::MAX,
};
/// ES 1.00 promises less.
const OLD_MEDIUM: Limits = Limits { integer: 512.0, ..MEDIUM };
const OLD_HIGH: Limits = Limits { rounding: 1.0 / 32768.0, integer: 32767.0, ..HIGH };

impl Rules {
    pub fn has(self, feature: Feature) -> bool {
        self.features.has(feature)
    }

    /// Whether the language is more than ES 1.00.
    pub fn is_modern(self) -> bool {
        self.language > Language::Es100
    }

    pub fn at(self, precision: Precision) -> Self {
        Self { precision, ..self }
    }

    fn limits(self) -> &'static Limits {
        match (self.precision, self.is_modern()) {
            (Precision::Low, _) => &LOW,
            (Precision::Medium, true) => &MEDIUM,
            (Precision::Medium, false) => &OLD_MEDIUM,
            (Precision::High, true) => &HIGH,
            (Precision::High, false) => &OLD_HIGH,
        }
    }

    /// The most that rounding moves a float in `range`. Small numbers may be flushed to zero.
    pub fn rounding(self, range: Range) -> f64 {
        self.limits().rounding * range.magnitude().max(1.0 / 16.0)
    }

    /// The finest grid on which floats as large as those of `range` are exact.
    fn finest(self, range: Range) -> f64 {
        let limits = self.limits();
        limits.finest.max(power_below(2.0 * range.magnitude() / limits.steps))
    }

    /// Whether a value can be computed to lie in `range`.
    pub fn holds(self, scalar: Scalar, range: Range) -> bool {
        let (limits, magnitude) = (self.limits(), range.magnitude());
        match scalar {
            Scalar::Bool => true,
            Scalar::Float if range.is_exact() => {
                magnitude <= limits.magnitude.min(range.step * limits.steps) && range.step >= limits.finest
            }
            // A loose range must leave the way open to an exact one.
            Scalar::Float => {
                magnitude <= limits.magnitude
                    && range.slack >= 2.0 * self.rounding(range)
                    && range.width() >= 2.0 * self.finest(range)
            }
            _ => magnitude <= limits.integer && Range::full(scalar).contains(range),
        }
    }

    /// `range` if it [holds](Self::holds), or else an exact part of a loose one.
    pub fn admit(self, scalar: Scalar, range: Range) -> Option<Range> {
        let range = range.between(range.low, range.high)?;
        let held =
            if range.is_exact() || self.holds(scalar, range) { range } else { self.made_exact(range)? };
        self.holds(scalar, held).then_some(held)
    }

    /// Some hundreds of the floats in `range`.
    fn made_exact(self, range: Range) -> Option<Range> {
        range.on_grid(self.finest(range).max(power_below(range.width() / 128.0)))
    }
}
