//! Sums, products and quotients, of scalars, vectors and matrices.

use shaderlens_types::{Scalar, Type};

use super::Want;
use crate::Feature;
use crate::code::Expr;
use crate::generator::Generator;
use crate::range::{Range, power_below};

impl Generator {
    /// Ranges for `a` and `b` such that `a + b`, or `a - b`, is in `range`. Unless the sum is moved, so is `a`.
    pub fn terms(&mut self, scalar: Scalar, range: Range, how: Sum) -> Option<(Range, Range)> {
        let share = self.random.pick(&[0.5, 0.5, 0.25]) / how.count;
        let unit = power_below(range.width() / 2.0).max(range.step);
        let offset =
            if how.is_moved { self.random.pick(&[-2.0, -1.0, -0.5, 0.0, 0.0, 1.0]) * unit } else { 0.0 };
        let second = range.tightened(0.5 / how.count).between(offset, offset + range.width() * share)?;
        let second = self.rules.admit(scalar, second).filter(|it| it.width() > 0.0)?;
        let added = if how.is_difference { second.negated() } else { second }.repeated(how.count);
        let first = range.tightened(0.5).between(range.low - added.low, range.high - added.high)?;
        let first = self.rules.admit(scalar, first)?;
        (range.contains(first.plus(added)) && (how.is_moved || range.contains(first)))
            .then_some((first, second))
    }

    /// Ranges for `a` and `b` such that `a * b` is in `range`.
    pub fn factors(&mut self, scalar: Scalar, range: Range) -> Option<(Range, Range)> {
        let is_float = scalar == Scalar::Float;
        let most = self.random.pick(if is_float { &[0.5, 1.0, 2.0, 4.0] } else { &[2.0, 3.0, 4.0, 7.0] });
        let step = if is_float { most / self.random.pick(&[2.0, 4.0, 4.0, 8.0]) } else { 1.0 };
        let is_about_zero =
            range.low.abs().min(range.high.abs()) * 4.0 >= range.width() && range.low * range.high < 0.0;
        let least = match () {
            _ if is_about_zero && self.random.chance(50) => -most,
            _ if range.low <= 0.0 && 0.0 <= range.high => step,
            _ => most - step,
        };
        self.factors_with(scalar, range, Range::exact(least, most, step))
    }

    /// The same where `b` has the bounds of `second`, which is positive or else as large on both sides of zero.
    fn factors_with(&mut self, scalar: Scalar, range: Range, second: Range) -> Option<(Range, Range)> {
        let (least, most) = (second.low, second.high);
        let (low, high) = match range.low.abs().min(range.high.abs()) / most {
            bound if least < 0.0 => (-bound, bound),
            _ => ((range.low / least).max(range.low / most), (range.high / least).min(range.high / most)),
        };
        let kind = Range { step: range.step / second.step, slack: range.slack * 0.45 / most, ..range };
        let first = self.rules.admit(scalar, kind.between(low, high)?).filter(|it| it.steps() >= 2.0)?;
        let loose = Range::loose(least, most, range.slack * 0.45 / (first.magnitude() + first.slack));
        let second = self.rules.admit(scalar, if range.is_exact() { second } else { loose })?;
        range.contains(first.times(second)).then_some((first, second))
    }

    /// The same for a sum of `count` products.
    fn factors_of_sum(&mut self, range: Range, count: u8) -> Option<(Range, Range)> {
        let count = f64::from(count);
        let range = self.before_rounding(range, count)?;
        let term = range.tightened(0.99 / count).between(range.low / count, range.high / count)?;
        self.factors(Scalar::Float, term)
    }

    pub(super) fn sum(&mut self, want: Want) -> Option<Expr> {
        let how = Sum { is_difference: self.random.chance(40), is_moved: true, count: 1.0 };
        let (first, second) = self.terms(want.scalar, want.range, how)?;
        let ty = self.same_or_scalar(want);
        Some(self.operation(want, (want.ty, first), if how.is_difference { "-" } else { "+" }, (ty, second)))
    }

    pub(super) fn product(&mut self, want: Want) -> Option<Expr> {
        let (first, second) = self.factors(want.scalar, want.range)?;
        let ty = if want.is_matrix() { Type::FLOAT } else { self.same_or_scalar(want) };
        Some(self.operation(want, (want.ty, first), "*", (ty, second)))
    }

    pub(super) fn negation(&mut self, want: Want) -> Option<Expr> {
        let range = self.rules.admit(want.scalar, want.range.negated())?;
        Some(self.operand(want, want.ty, range).prefixed("-"))
    }

    pub(super) fn quotient(&mut self, want: Want) -> Option<Expr> {
        if want.scalar != Scalar::Float {
            return self.integer_quotient(want);
        }
        // No GPU has to divide exactly, not even by two.
        let range = self.before_rounding(want.range, 4.0).filter(|range| !range.is_exact())?;
        let most = self.random.pick(&[0.5, 1.0, 2.0]);
        let least = most * self.random.pick(&[0.25, 0.5, 0.8]);
        let (dividend, inverse) = self.factors_with(want.scalar, range, Range::exact(least, most, most))?;
        let divisor = Range::loose(
            1.0 / inverse.high,
            1.0 / inverse.low,
            inverse.slack.min(0.01) / (most * most) / 2.0,
        );
        let (divisor, ty) = (self.rules.admit(want.scalar, divisor)?, self.same_or_scalar(want));
        Some(self.operation(want, (want.ty, dividend), "/", (ty, divisor)))
    }

    /// `dot` or `cross`.
    pub(super) fn vector_product(&mut self, want: Want) -> Option<Expr> {
        let (name, size, (first, second)) = match want.size() {
            1 => {
                let size = self.random.between(2, 4) as u8;
                ("dot", size, self.factors_of_sum(want.range, size)?)
            }
            3 => {
                let bound = want.range.high.min(-want.range.low);
                ("cross", 3, self.factors_of_sum(want.range.between(-bound, bound)?, 2)?)
            }
            _ => return None,
        };
        let ty = Type::Vector(Scalar::Float, size);
        Some(Expr::call(name, self.operands(want, &[(ty, first), (ty, second)])))
    }

    /// A matrix times a vector or a matrix, or a vector times a matrix.
    pub(super) fn matrix_product(&mut self, want: Want) -> Option<Expr> {
        let matrix = |columns, rows| Type::Matrix(Scalar::Float, columns, rows);
        let (inner, left, right) = match want.ty {
            Type::Vector(scalar, size) => {
                let inner = self.other_side(size);
                match self.random.chance(60) {
                    true => (inner, matrix(inner, size), Type::Vector(scalar, inner)),
                    false => (inner, Type::Vector(scalar, inner), matrix(size, inner)),
                }
            }
            Type::Matrix(_, columns, rows) => {
                let inner = self.other_side(rows);
                (inner, matrix(inner, rows), matrix(columns, inner))
            }
            _ => return None,
        };
        let (first, second) = self.factors_of_sum(want.range, inner)?;
        self.operands(want, &[(left, first), (right, second)]).into_iter().reduce(|a, b| a.binary("*", b))
    }

    pub(super) fn matrix_function(&mut self, want: Want) -> Option<Expr> {
        let Type::Matrix(scalar, columns, rows) = want.ty else { return None };
        let choices = if self.rules.is_modern() && self.rules.has(Feature::Matrices) { 3 } else { 1 };
        let choice = self.random.below(choices);
        if choice == 2 {
            return Some(Expr::call(
                "transpose",
                [self.operand(want, Type::Matrix(scalar, rows, columns), want.range)],
            ));
        }
        let (first, second) = self.factors(scalar, want.range)?;
        let (name, left, right) = match choice {
            0 => ("matrixCompMult", want.ty, want.ty),
            _ => ("outerProduct", Type::Vector(scalar, rows), Type::Vector(scalar, columns)),
        };
        Some(Expr::call(name, self.operands(want, &[(left, first), (right, second)])))
    }
}

/// The form of a sum.
#[derive(Clone, Copy)]
pub struct Sum {
    pub is_difference: bool,
    /// Whether the second operand may lie anywhere, and not only from zero on.
    pub is_moved: bool,
    /// How often the second operand is added.
    pub count: f64,
}
