//! What only integers do: remainders, shifts, masks, and arithmetic that wraps.

use shaderlens_types::{Precision, Scalar, Type};

use super::Want;
use crate::code::Expr;
use crate::fit::Fit;
use crate::generator::Generator;
use crate::range::{Range, power_below};
use crate::{Feature, Language};

impl Generator {
    /// ES 1.00 lets integers be divided as floats, which is not exact.
    pub(super) fn integer_quotient(&mut self, want: Want) -> Option<Expr> {
        let Range { low, high, .. } = want.range;
        let least = self.random.pick(&[1.0, 2.0, 2.0, 3.0, 4.0, 7.0, 8.0]);
        let most = if low <= 0.0 && 0.0 <= high { least + self.random.pick(&[0.0, 0.0, 3.0]) } else { least };
        // The quotient is rounded towards zero.
        let (low, high) = (
            low * least - f64::from(low < 0.0) * (least - 1.0),
            high * least + f64::from(high >= 0.0) * (least - 1.0),
        );
        let dividend = if want.range.is_full() { want.range } else { Range::whole(low, high) };
        let dividend = self.rules.admit(want.scalar, dividend).filter(|_| self.rules.is_modern())?;
        let ty = self.same_or_scalar(want);
        Some(self.operation(want, (want.ty, dividend), "/", (ty, Range::whole(least, most))))
    }

    /// A remainder is undefined if either operand is negative.
    pub(super) fn remainder(&mut self, want: Want) -> Option<Expr> {
        let most = want.range.width().min(200.0) + 1.0;
        let fit =
            self.fit(want.scalar, Range::whole(0.0, most - 1.0), want).filter(|_| self.rules.is_modern())?;
        let dividend = self.rules.admit(want.scalar, Range::whole(0.0, most * 8.0))?;
        let (divisor, ty) = (Range::whole((most / 2.0).floor() + 1.0, most), self.same_or_scalar(want));
        Some(fit.apply(self.operation(want, (want.ty, dividend), "%", (ty, divisor)), want.size()))
    }

    /// `&`, `|` or `^`, which give no more digits than they take.
    pub(super) fn bitwise(&mut self, want: Want) -> Option<Expr> {
        let range = if want.range.is_full() {
            want.range
        } else {
            Range::whole(0.0, power_below(want.range.width() + 1.0) - 1.0)
        };
        let range = self.rules.admit(want.scalar, range)?;
        let fit = self.fit(want.scalar, range, want)?;
        let (operator, ty) = (self.random.pick(&["^", "^", "^", "^", "&", "|"]), self.same_or_scalar(want));
        let first = if operator == "&" { self.any_range(want.scalar) } else { range };
        Some(fit.apply(self.operation(want, (want.ty, first), operator, (ty, range)), want.size()))
    }

    /// Operations on all 32 bits.
    pub(super) fn wrapping(&mut self, want: Want) -> Option<Expr> {
        let full = Range::full(want.scalar);
        (want.range.is_full() || self.random.chance(25)).then_some(())?;
        let fit = self.rules.admit(want.scalar, full).and_then(|full| self.fit(want.scalar, full, want))?;
        let ty = self.same_or_scalar(want);
        let value = match self.random.pick(&["+", "+", "-", "*", "^", "<<", ">>", "~"]) {
            "~" => self.operand(want, want.ty, full).prefixed("~"),
            shift @ ("<<" | ">>") => {
                // A long shift loses most of the value, so it is the rare one.
                let most = self.random.pick(&[3.0, 3.0, 7.0, 31.0]);
                self.operation(want, (want.ty, full), shift, (ty, Range::whole(0.0, most)))
            }
            operator => self.operation(want, (want.ty, full), operator, (ty, full)),
        };
        Some(fit.apply(value, want.size()))
    }

    /// A shift that loses no high digits.
    pub(super) fn shift(&mut self, want: Want) -> Option<Expr> {
        let Range { low, high, .. } = want.range;
        let most = self.random.between(1, 3);
        let least = if low <= 0.0 && 0.0 <= high { self.random.below(most + 1) } else { most };
        let [near, far] = [least, most].map(|places| f64::from(1 << places));
        let (operator, range) = match self.random.chance(50) {
            true => ("<<", want.range.between(low / far, high / far)?),
            false => (">>", Range::whole(low * near, high * near + near - 1.0)),
        };
        let range = self.rules.admit(want.scalar, range).filter(|range| range.width() > 0.0)?;
        let ty = self.same_or_scalar(want);
        Some(self.operation(want, (want.ty, range), operator, (ty, Range::whole(least.into(), most.into()))))
    }

    fn has_bit_functions(&self) -> bool {
        let rules = self.rules;
        rules.has(Feature::Bits)
            && rules.has(Feature::Builtins)
            && rules.language >= Language::Es310
            && rules.precision == Precision::High
    }

    pub(super) fn bit_function(&mut self, want: Want) -> Option<Expr> {
        self.has_bit_functions().then_some(())?;
        let (full, count) = ((want.ty, Range::full(want.scalar)), self.random.between(4, 12));
        let [offset, bits] = [(0, 32 - count), (count - 3, count)]
            .map(|(low, high)| (Type::INT, Range::whole(low.into(), high.into())));
        let half = f64::from(1 << (count - 1));
        let field = if want.scalar == Scalar::Int {
            Range::whole(-half, half - 1.0)
        } else {
            Range::whole(0.0, 2.0 * half - 1.0)
        };
        let (name, result, operands): (_, _, &[_]) = match self.random.below(3) {
            0 => ("bitfieldExtract", field, &[full, offset, bits]),
            1 => ("bitfieldInsert", full.1, &[full, full, offset, bits]),
            _ => ("bitfieldReverse", full.1, &[full]),
        };
        let fit = self.fit(want.scalar, result, want)?;
        Some(fit.apply(Expr::call(name, self.operands(want, operands)), want.size()))
    }

    /// These give `lowp`, and so must not be an operand.
    pub(super) fn bit_count(&mut self, want: Want) -> Option<Expr> {
        (want.scalar == Scalar::Int && want.depth > 0 && self.has_bit_functions() && self.random.chance(6))
            .then_some(())?;
        let counted = (Scalar::Int, Range::whole(-1.0, 32.0));
        let fit =
            Fit::plan(self.rules.at(Precision::Low), &mut self.random, counted, (want.scalar, want.range))?;
        let operand = self.operand(want, want.ty, Range::full(want.scalar));
        Some(
            fit.apply(
                Expr::call(self.random.pick(&["bitCount", "findLSB", "findMSB"]), [operand]),
                want.size(),
            ),
        )
    }
}
