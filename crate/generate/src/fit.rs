//! Brings a value whose range is already settled into the range that is wanted, by converting, wrapping, scaling
//! and moving it.

use shaderlens_types::{Scalar, Type};

use crate::code::Expr;
use crate::range::{Range, power_below, simplest};
use crate::rules::Rules;
use crate::{Feature, Random};

/// The most steps that an integer keeps when it becomes a float.
const FLOAT_STEPS: f64 = 255.0;

enum Step {
    Convert(Scalar),
    /// An operator with a number on its right.
    Operate(&'static str, Scalar, f64),
    Call(&'static str),
}

/// The steps from one range to another.
pub struct Fit {
    steps: Vec<Step>,
    rules: Rules,
    /// The type and the range after the steps so far.
    scalar: Scalar,
    range: Range,
}

/// The factor, of few digits, that spreads a loose or a finely graded `width` over most of `wanted`.
pub fn loose_scale(width: f64, wanted: Range) -> f64 {
    let ratio = wanted.width() / width;
    let unit = power_below(ratio) / 4.0;
    if (1.0..1.5).contains(&ratio) { 1.0 } else { (ratio / unit).floor() * unit }
}

impl Fit {
    /// The way from `from` to `to`, if there is one that `rules` allow. Nothing becomes a `bool`.
    pub fn plan(
        rules: Rules,
        random: &mut Random,
        from: (Scalar, Range),
        to: (Scalar, Range),
    ) -> Option<Self> {
        let (mut fit, (scalar, wanted)) =
            (Self { steps: Vec::new(), rules, scalar: from.0, range: from.1 }, to);
        if scalar == Scalar::Bool {
            return (from.0 == Scalar::Bool).then_some(fit);
        }
        if fit.range.width() == 0.0 || wanted.width() == 0.0 || wanted.is_exact() && !fit.range.is_exact() {
            return None;
        }
        if fit.scalar == Scalar::Bool {
            fit.convert(scalar)?;
        }
        let is_floated = scalar == Scalar::Float && fit.scalar != scalar;
        let most = if is_floated { wanted.steps().min(FLOAT_STEPS) } else { wanted.steps() };
        if fit.range.steps() > most {
            fit.wrap(random, most)?;
        }
        if fit.scalar != scalar {
            fit.convert(scalar)?;
        }
        fit.spread(wanted)?;
        fit.shift(wanted)?;
        wanted.contains(fit.range).then_some(fit)
    }

    /// Takes the steps on a value with `size` components.
    pub fn apply(&self, value: Expr, size: u8) -> Expr {
        self.steps.iter().fold(value, |value, step| match *step {
            Step::Convert(scalar) => Expr::call(Type::vector(scalar, size), [value]),
            Step::Operate(operator, scalar, number) => value.binary(operator, Expr::number(scalar, number)),
            Step::Call(name) => Expr::call(name, [value]),
        })
    }

    /// Whether the value needs no step.
    pub fn is_empty(&self) -> bool {
        self.steps.is_empty()
    }

    /// Adds a step that gives `range`, unless it cannot be computed.
    fn push(&mut self, step: Step, range: Range) -> Option<()> {
        self.steps.push(step);
        self.range = range;
        if self.rules.holds(self.scalar, range) && range.is_exact() {
            return Some(());
        }
        self.range = Range::loose(range.low, range.high, range.slack + self.rules.rounding(range));
        (self.scalar == Scalar::Float && self.rules.holds(self.scalar, self.range.tightened(2.0)))
            .then_some(())
    }

    fn operate(&mut self, operator: &'static str, number: f64, range: Range) -> Option<()> {
        self.rules.holds(self.scalar, Range::point(number)).then_some(())?;
        self.push(Step::Operate(operator, self.scalar, number), range)
    }

    fn multiply(&mut self, factor: f64) -> Option<()> {
        if factor == 1.0 {
            Some(())
        } else {
            self.operate("*", factor, self.range.times(Range::point(factor)))
        }
    }

    fn add(&mut self, term: f64) -> Option<()> {
        let (operator, range) = (if term < 0.0 { "-" } else { "+" }, self.range.plus(Range::point(term)));
        if term == 0.0 { Some(()) } else { self.operate(operator, term.abs(), range) }
    }

    fn convert(&mut self, scalar: Scalar) -> Option<()> {
        let mut range = self.range;
        if range.is_full() {
            range = Range::full(scalar);
        } else if scalar != Scalar::Float {
            if self.scalar == Scalar::Float {
                self.multiply(1.0 / range.step)?;
            }
            if scalar == Scalar::Uint && self.range.low < 0.0 {
                self.add(-self.range.low)?;
            }
            range = self.range;
        }
        self.scalar = scalar;
        self.push(Step::Convert(scalar), range)
    }

    /// Leaves at most `most` steps. Low digits are kept rather than high ones, as any change shows in those.
    fn wrap(&mut self, random: &mut Random, most: f64) -> Option<()> {
        let (range, levels) = (self.range, power_below(most + 1.0));
        if self.scalar == Scalar::Float {
            self.multiply(1.0 / (range.step * levels))?;
            self.range.is_exact().then_some(())?;
            return self.push(Step::Call("fract"), Range::exact(0.0, 1.0 - 1.0 / levels, 1.0 / levels));
        }
        let has_bits = self.rules.has(Feature::Bits);
        let may_divide = self.rules.has(Feature::Division) && self.rules.is_modern() && range.low >= 0.0;
        if may_divide && (!has_bits || random.chance(40)) {
            return self.operate("%", most + 1.0, Range::whole(0.0, most));
        }
        has_bits.then_some(())?;
        if range.is_full() && levels <= 256.0 && random.chance(30) {
            self.operate(">>", random.between(1, 8).into(), range)?;
        }
        self.operate("&", levels - 1.0, Range::whole(0.0, levels - 1.0))
    }

    /// Scales the value to cover as much of `wanted` as it can.
    fn spread(&mut self, wanted: Range) -> Option<()> {
        let range = self.range;
        if !wanted.is_exact() {
            return self.multiply(loose_scale(range.width(), wanted));
        }
        if wanted.contains(range) && range.width() * 3.0 > wanted.width() {
            return Some(());
        }
        // An odd multiple keeps the lowest digit in play.
        let multiple = ((wanted.steps() / range.steps() - 1.0) / 2.0).floor() * 2.0 + 1.0;
        let step = if self.scalar == Scalar::Float { range.step } else { 1.0 };
        // Any wrapping is as good as another where every integer is allowed.
        if wanted.is_full() {
            return self.operate("*", (multiple / 4.0).floor() * 2.0 + 1.0, wanted);
        }
        self.multiply(if range.step == step { multiple } else { 1.0 } * wanted.step / step)
    }

    fn shift(&mut self, wanted: Range) -> Option<()> {
        let (least, most) = (wanted.low - self.range.low, wanted.high - self.range.high);
        (least <= most).then_some(())?;
        self.add(simplest(least, most)?)
    }
}
