//! Conditions, and the choice between two values.

use shaderlens_types::{Scalar, Type};

use super::Want;
use crate::Feature;
use crate::code::Expr;
use crate::generator::Generator;
use crate::range::Range;

/// Each comparison as an operator, and as the function for vectors.
const COMPARISONS: [(&str, &str); 6] = [
    ("<", "lessThan"),
    ("<=", "lessThanEqual"),
    (">", "greaterThan"),
    (">=", "greaterThanEqual"),
    ("==", "equal"),
    ("!=", "notEqual"),
];

impl Generator {
    /// A `bool` that decides something.
    pub fn condition(&mut self, depth: u32) -> Expr {
        self.root(Type::BOOL, Range::BOOL, self.rules.precision, depth)
    }

    pub(super) fn choice(&mut self, want: Want) -> Option<Expr> {
        let [no, yes] = self.conditionally(|this| [(); 2].map(|()| this.operand(want, want.ty, want.range)));
        Some(self.condition(want.depth.min(2) - 1).choose(yes, no))
    }

    /// So few values that two of them are often the same.
    fn few(&mut self, scalar: Scalar) -> Range {
        let step = if scalar == Scalar::Float { 0.25 } else { 1.0 };
        Range::exact(0.0, self.random.pick(&[1.0, 2.0, 3.0, 3.0]) * step, step)
    }

    pub(super) fn comparison(&mut self, want: Want) -> Option<Expr> {
        let (position, scalar) = (self.random.pick(&[0, 0, 1, 2, 2, 3, 4, 5]), self.any_scalar());
        let range =
            if position >= 4 || self.random.chance(25) { self.few(scalar) } else { self.any_range(scalar) };
        // A bound near the middle leaves both outcomes likely.
        let third = if position >= 4 { 0.0 } else { (range.steps() / 3.0).floor() * range.step };
        let middle = range.between(range.low + third, range.high - third)?;
        let (ty, (operator, function)) = (Type::vector(scalar, want.size()), COMPARISONS[position]);
        if want.size() > 1 {
            return Some(Expr::call(function, self.operands(want, &[(ty, range), (ty, middle)])));
        }
        Some(match self.random.chance(35) {
            true => self.operand(want, ty, range).binary(operator, self.literal(ty, middle)),
            false => self.operation(want, (ty, range), operator, (ty, range)),
        })
    }

    /// `&&`, `||`, `^^` or a negation.
    pub(super) fn connective(&mut self, want: Want) -> Option<Expr> {
        let operator = self.random.pick(&["&&", "&&", "||", "||", "^^", "!", "!"]);
        let (operand, depth) = ((want.ty, want.range), want.depth - u32::from(self.random.chance(60)));
        Some(match operator {
            _ if want.size() > 1 => Expr::call("not", [self.expr(want.ty, want.range, want.depth - 1)]),
            "!" => self.expr(want.ty, want.range, depth).prefixed("!"),
            "^^" => self.operation(want, operand, operator, operand),
            _ => {
                let right = self.conditionally(|this| this.expr(want.ty, want.range, depth));
                self.expr(want.ty, want.range, want.depth - 1).binary(operator, right)
            }
        })
    }

    /// `==` or `!=` on whole vectors, structs or arrays.
    pub(super) fn equality(&mut self, want: Want) -> Option<Expr> {
        (want.size() == 1).then_some(())?;
        let (operator, scalar) = (self.random.pick(&["==", "!="]), self.any_scalar());
        let has_aggregates = self.rules.has(Feature::Structs) || self.rules.has(Feature::Arrays);
        if has_aggregates && self.random.chance(40) {
            return self.aggregate_equality(Type::Scalar(scalar), operator);
        }
        let operand = (Type::Vector(scalar, 2), Range::BOOL);
        Some(self.operation(want, operand, operator, operand))
    }

    /// `any`, `all`, or a conversion to `bool`.
    pub(super) fn summary(&mut self, want: Want) -> Option<Expr> {
        if want.size() > 1 || self.random.chance(25) {
            let scalar = self.any_scalar();
            let range = self.few(scalar);
            return Some(Expr::call(want.ty, [self.operand(want, Type::vector(scalar, want.size()), range)]));
        }
        let ty = Type::Vector(Scalar::Bool, self.random.pick(&[2, 2, 3, 4]));
        let operand = self.expr(ty, want.range, want.depth);
        Some(Expr::call(self.random.pick(&["any", "all"]), [operand]))
    }

    /// A comparison of loose values that lie too far apart for rounding to matter. A compiler cannot see that.
    pub(super) fn foregone(&mut self, want: Want) -> Option<Expr> {
        let [low, high] =
            [-1.0, 0.25].map(|low| self.rules.admit(Scalar::Float, Range::loose(low, low + 1.0, 0.0625)));
        let (low, high) = ((Type::FLOAT, low?), (Type::FLOAT, high?));
        let operator = COMPARISONS[self.random.below(6) as usize].0;
        (want.size() == 1).then(|| self.operation(want, low, operator, high))
    }
}
