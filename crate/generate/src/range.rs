//! Sets of numbers, and the arithmetic on them that shows what an operation can give.

use shaderlens_types::Scalar;

/// The finest grid that any number lies on.
pub const FINEST: f64 = 1.0 / 4096.0;

/// What every component of a value is known, or required, to be.
///
/// An exact value is a multiple of `step`, and has the same bits on every GPU. Only such a value may decide
/// anything. A loose one has no step: its true value lies in the range, and a GPU's is within `slack` of that.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Range {
    pub low: f64,
    pub high: f64,
    /// A power of two, or zero.
    pub step: f64,
    pub slack: f64,
}

/// The greatest power of two that is at most `number`.
pub fn power_below(number: f64) -> f64 {
    f64::from_bits(number.to_bits() & 0x7ff << 52)
}

/// The number from `low` to `high` that lies on the coarsest grid.
pub fn simplest(low: f64, high: f64) -> Option<f64> {
    if low <= 0.0 && 0.0 <= high {
        return Some(0.0);
    }
    let steps = std::iter::successors(Some(power_below(low.abs().max(high.abs()))), |step| Some(step / 2.0));
    steps.take_while(|&step| step >= FINEST).map(|step| (low / step).ceil() * step).find(|&it| it <= high)
}

impl Range {
    pub const BOOL: Self = Self::whole(0.0, 1.0);

    pub const fn exact(low: f64, high: f64, step: f64) -> Self {
        Self { low, high, step, slack: 0.0 }
    }

    pub const fn whole(low: f64, high: f64) -> Self {
        Self::exact(low, high, 1.0)
    }

    pub const fn loose(low: f64, high: f64, slack: f64) -> Self {
        Self { low, high, step: 0.0, slack }
    }

    /// One number, on the coarsest grid that holds it.
    pub fn point(number: f64) -> Self {
        let step = FINEST * (1u64 << ((number / FINEST) as i64).trailing_zeros().min(40)) as f64;
        // The grid of a number that is too fine only has to be finer than any that is allowed.
        Self::exact(number, number, if (number / FINEST).fract() == 0.0 { step } else { FINEST / 2.0 })
    }

    /// Every value of an `int` or a `uint`.
    pub fn full(scalar: Scalar) -> Self {
        match scalar {
            Scalar::Uint => Self::whole(0.0, u32::MAX.into()),
            _ => Self::whole(i32::MIN.into(), i32::MAX.into()),
        }
    }

    pub fn is_full(self) -> bool {
        self.width() == f64::from(u32::MAX)
    }

    pub fn is_exact(self) -> bool {
        self.step > 0.0
    }

    pub fn width(self) -> f64 {
        self.high - self.low
    }

    pub fn magnitude(self) -> f64 {
        self.low.abs().max(self.high.abs())
    }

    /// One less than the number of its values, which is infinite if it is loose.
    pub fn steps(self) -> f64 {
        if self.is_exact() { self.width() / self.step } else { f64::INFINITY }
    }

    /// Whether a value in `other` is sure to be in this.
    pub fn contains(self, other: Self) -> bool {
        self.low <= other.low
            && other.high <= self.high
            && other.step >= self.step
            && other.slack <= self.slack
    }

    /// The same kind of range between other bounds, which move inwards to its grid.
    pub fn between(self, low: f64, high: f64) -> Option<Self> {
        let step = self.step.max(FINEST);
        // Adding zero turns a negative zero into the plain one.
        let (low, high) = ((low / step).ceil() * step + 0.0, (high / step).floor() * step + 0.0);
        (low <= high).then_some(Self { low, high, ..self })
    }

    /// Its multiples of `step`.
    pub fn on_grid(self, step: f64) -> Option<Self> {
        Self::exact(0.0, 0.0, step.max(self.step)).between(self.low, self.high)
    }

    /// What meets both.
    pub fn intersect(self, other: Self) -> Option<Self> {
        let kind = Self { step: self.step.max(other.step), slack: self.slack.min(other.slack), ..self };
        kind.between(self.low.max(other.low), self.high.min(other.high))
    }

    /// The same with a share of the slack.
    pub fn tightened(self, share: f64) -> Self {
        Self { slack: self.slack * share, ..self }
    }

    pub fn negated(self) -> Self {
        Self { low: 0.0 - self.high, high: 0.0 - self.low, ..self }
    }

    /// The sums of a value of each, before they are rounded.
    pub fn plus(self, other: Self) -> Self {
        Self {
            low: self.low + other.low,
            high: self.high + other.high,
            step: self.step.min(other.step),
            slack: self.slack + other.slack,
        }
    }

    /// The products of a value of each, before they are rounded.
    pub fn times(self, other: Self) -> Self {
        let corners =
            [self.low * other.low, self.low * other.high, self.high * other.low, self.high * other.high];
        Self {
            low: corners.into_iter().fold(f64::INFINITY, f64::min) + 0.0,
            high: corners.into_iter().fold(f64::NEG_INFINITY, f64::max) + 0.0,
            step: self.step * other.step,
            slack: (self.magnitude() + self.slack) * other.slack + other.magnitude() * self.slack,
        }
    }

    /// The sums of `count` values.
    pub fn repeated(self, count: f64) -> Self {
        Self { low: self.low * count, high: self.high * count, slack: self.slack * count, ..self }
    }
}

#[test]
fn a_grid_is_the_coarsest_that_holds_the_number() {
    assert_eq!([6.0, -0.75, 0.1].map(|number| Range::point(number).step), [2.0, 0.25, FINEST / 2.0]);
    assert_eq!(
        [simplest(2.5, 7.0), simplest(-0.7, -0.6), simplest(0.1, 0.1)],
        [Some(4.0), Some(-0.625), None]
    );
}
