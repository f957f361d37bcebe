//! Built-in functions that add no error of their own.

use shaderlens_types::{Scalar, Type};

use super::Want;
use crate::Language;
use crate::code::Expr;
use crate::generator::Generator;
use crate::range::Range;

impl Generator {
    /// `abs`, `min`, `max` or `clamp`.
    pub(super) fn bound(&mut self, want: Want) -> Option<Expr> {
        (want.scalar == Scalar::Float || self.rules.is_modern()).then_some(())?;
        let Range { low, high, .. } = want.range;
        let (quarter, rules, other) = (want.range.width() / 4.0, self.rules, self.same_or_scalar(want));
        let span = |ty, low, high| Some((ty, rules.admit(want.scalar, want.range.between(low, high)?)?));
        let (name, operands): (_, &[_]) = match self.random.below(4) {
            0 if low <= 0.0 && high > quarter && want.scalar != Scalar::Uint => {
                ("abs", &[span(want.ty, -high, high)?])
            }
            1 => ("min", &[span(want.ty, low, high + quarter)?, span(other, low + quarter, high)?]),
            2 => ("max", &[span(want.ty, low - quarter, high)?, span(other, low, high - quarter)?]),
            // The bounds must not cross, however they are rounded.
            _ if want.range.slack < quarter / 2.0 => {
                let value = span(want.ty, low - quarter, high + quarter)?;
                ("clamp", &[value, span(other, low, low + quarter)?, span(other, high - quarter, high)?])
            }
            _ => return None,
        };
        Some(Expr::call(name, self.operands(want, operands)))
    }

    /// The functions that jump from one whole number to the next. `round` is left out, as halves may go either way.
    pub(super) fn stepped(&mut self, want: Want) -> Option<Expr> {
        let names = ["floor", "floor", "ceil", "step", "step", "sign", "trunc", "roundEven"];
        let name = self.random.pick(&names[..if self.rules.is_modern() { 8 } else { 6 }]);
        let is_integer_sign = name == "sign" && want.scalar == Scalar::Int && self.rules.is_modern();
        let scalar = if is_integer_sign { Scalar::Int } else { Scalar::Float };
        let high = want.range.steps().min(self.random.pick(&[4.0, 8.0, 32.0]));
        let low = -(high / 2.0).floor();
        let (result, operand) = match name {
            "sign" => (Range::whole(-1.0, 1.0), Range::whole(-2.0, 2.0)),
            "step" => (Range::BOOL, self.any_range(scalar)),
            _ => (Range::whole(low, low + high), Range::exact(low, low + high, 0.25)),
        };
        let operand = (Type::vector(scalar, want.size()), self.rules.admit(scalar, operand)?);
        let fit = self.fit(scalar, result, want)?;
        let operands = self.operands(want, &[operand; 2][usize::from(name != "step")..]);
        Some(fit.apply(Expr::call(name, operands), want.size()))
    }

    /// `mix`, by a share or by a choice.
    pub(super) fn blend(&mut self, want: Want) -> Option<Expr> {
        if want.range.is_exact() {
            let first = if want.scalar == Scalar::Float { Language::Es300 } else { Language::Es310 };
            let (value, choice) = ((want.ty, want.range), (want.ty.with_scalar(Scalar::Bool), Range::BOOL));
            return (self.rules.language >= first)
                .then(|| Expr::call("mix", self.operands(want, &[value, value, choice])));
        }
        let range = self.before_rounding(want.range, 4.0)?.tightened(0.45);
        let value = (want.ty, self.rules.admit(want.scalar, range)?);
        let share = Range::loose(0.0, 1.0, (range.slack / range.width()).min(1.0 / 64.0));
        let share = (self.same_or_scalar(want), self.rules.admit(want.scalar, share)?);
        (!range.is_exact()).then(|| Expr::call("mix", self.operands(want, &[value, value, share])))
    }
}
