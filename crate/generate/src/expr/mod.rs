//! Expressions. Each is made to have a type and to lie in a range, by a rule that is drawn by weight and that
//! works out what to ask of the operands. Operands are generated from the last to the first.

mod aggregate;
mod arithmetic;
mod builtin;
mod composite;
mod effect;
mod inexact;
mod integer;
mod leaf;
mod logic;
mod texture;

use shaderlens_types::{Precision, Scalar, Type};

pub use self::arithmetic::Sum;

use crate::Feature::{
    self, Bits, Branches, Builtins, Division, Effects, Functions, Matrices, Textures, Transcendentals,
};
use crate::code::{Expr, scalar_of};
use crate::fit::Fit;
use crate::generator::Generator;
use crate::range::Range;

/// What an expression is asked to be.
#[derive(Clone, Copy)]
pub struct Want {
    pub ty: Type,
    pub scalar: Scalar,
    pub range: Range,
    /// The operations that may lie between it and a leaf.
    pub depth: u32,
}

/// A way to make an expression. If it gives none, it has changed no demand.
type Rule = fn(&mut Generator, Want) -> Option<Expr>;

/// Each rule with the feature that it needs, and its weights for floats, integers, booleans and matrices.
const RULES: &[(Rule, Option<Feature>, [u32; 4])] = &[
    (Generator::sum, None, [16, 16, 0, 8]),
    (Generator::product, None, [8, 6, 0, 4]),
    (Generator::negation, None, [2, 2, 0, 1]),
    (Generator::refitted, None, [12, 10, 0, 0]),
    (Generator::constructor, None, [14, 14, 4, 16]),
    (Generator::selection, None, [2, 2, 1, 0]),
    (Generator::quotient, Some(Division), [3, 6, 0, 0]),
    (Generator::remainder, Some(Division), [0, 3, 0, 0]),
    (Generator::bitwise, Some(Bits), [0, 8, 0, 0]),
    (Generator::wrapping, Some(Bits), [0, 14, 0, 0]),
    (Generator::shift, Some(Bits), [0, 3, 0, 0]),
    (Generator::bit_function, Some(Bits), [0, 3, 0, 0]),
    (Generator::bound, Some(Builtins), [5, 4, 0, 0]),
    (Generator::stepped, Some(Builtins), [3, 1, 0, 0]),
    (Generator::blend, Some(Builtins), [3, 1, 0, 0]),
    (Generator::vector_product, Some(Builtins), [3, 0, 0, 0]),
    (Generator::matrix_product, Some(Matrices), [4, 0, 0, 6]),
    (Generator::matrix_function, Some(Builtins), [0, 0, 0, 5]),
    (Generator::inexact, Some(Transcendentals), [14, 0, 0, 0]),
    (Generator::lookup, Some(Textures), [10, 0, 0, 0]),
    (Generator::choice, Some(Branches), [4, 4, 1, 2]),
    (Generator::comparison, None, [0, 0, 30, 0]),
    (Generator::connective, None, [0, 0, 12, 0]),
    (Generator::equality, None, [0, 0, 3, 0]),
    (Generator::summary, Some(Builtins), [0, 0, 3, 0]),
    (Generator::foregone, None, [0, 0, 1, 0]),
    (Generator::call, Some(Functions), [6, 6, 3, 2]),
    (Generator::increment, Some(Effects), [2, 5, 0, 0]),
    (Generator::assignment, Some(Effects), [2, 2, 1, 0]),
    (Generator::sequence, Some(Effects), [1, 1, 1, 0]),
];

/// The rules that are tried before an expression becomes a leaf.
const ATTEMPTS: u32 = 8;

impl Want {
    pub fn size(self) -> u8 {
        self.ty.components() as u8
    }

    pub fn is_matrix(self) -> bool {
        matches!(self.ty, Type::Matrix(..))
    }
}

impl Generator {
    /// An expression whose precision affects no operation around it, and is at most `ceiling`.
    pub fn root(&mut self, ty: Type, range: Range, ceiling: Precision, depth: u32) -> Expr {
        let lower = self.random.pick(&[Precision::Low, Precision::Medium, Precision::Medium]).min(ceiling);
        let lowered = self
            .rules
            .at(lower)
            .admit(scalar_of(ty), range)
            .filter(|it| it.steps() >= range.steps().min(32.0));
        let (precision, range) = match lowered {
            Some(lowered) if self.rules.has(Feature::Precision) && self.random.chance(25) => (lower, lowered),
            _ => (ceiling, range),
        };
        let want = Want { ty, scalar: scalar_of(ty), range, depth };
        self.at_precision(precision, |this| {
            this.bit_count(want).unwrap_or_else(|| this.expr(ty, range, depth))
        })
    }

    /// An expression in `range`, which must hold at the present precision.
    pub fn expr(&mut self, ty: Type, range: Range, depth: u32) -> Expr {
        let scalar = scalar_of(ty);
        debug_assert!(self.rules.holds(scalar, range), "no {} {ty} holds {range:?}", self.rules.precision);
        let want = Want { ty, scalar, range: self.before_rounding(range, 1.0).unwrap_or(range), depth };
        let column = match scalar {
            _ if want.is_matrix() => 3,
            Scalar::Float => 0,
            Scalar::Bool => 2,
            _ => 1,
        };
        let rules = self.rules;
        let weight = |position: usize| {
            let (_, feature, weights) = RULES[position];
            if feature.is_none_or(|feature| rules.has(feature)) { weights[column] } else { 0 }
        };
        let attempts = if depth == 0 || want.range.width() == 0.0 { 0 } else { ATTEMPTS };
        let mut attempt = |_| RULES[self.random.weighted(RULES.len(), &weight)?].0(self, want);
        (0..attempts).find_map(&mut attempt).unwrap_or_else(|| self.leaf(want))
    }

    /// What a value must be so that it is in `range` after being rounded `count` times.
    pub fn before_rounding(&self, range: Range, count: f64) -> Option<Range> {
        if range.is_exact() {
            return Some(range);
        }
        let slack = range.slack - count * self.rules.rounding(range);
        (slack >= 0.0).then(|| self.rules.admit(Scalar::Float, Range { slack, ..range }))?
    }

    /// An operand of the expression that `want` describes.
    fn operand(&mut self, want: Want, ty: Type, range: Range) -> Expr {
        let depth = if self.random.chance(55) { want.depth - 1 } else { self.random.below(want.depth) };
        self.expr(ty, range, depth)
    }

    /// Operands that may be evaluated in any order.
    fn operands(&mut self, want: Want, wanted: &[(Type, Range)]) -> Vec<Expr> {
        let last_first = wanted.iter().rev();
        let mut operands: Vec<_> =
            self.unordered(|this| last_first.map(|&(ty, range)| this.operand(want, ty, range)).collect());
        operands.reverse();
        operands
    }

    /// `left OPERATOR right`, where the right one is at times a constant.
    fn operation(&mut self, want: Want, left: (Type, Range), operator: &str, right: (Type, Range)) -> Expr {
        self.unordered(|this| {
            let second = match this.random.chance(20) {
                true => this.literal(right.0, right.1),
                false => this.operand(want, right.0, right.1),
            };
            let first = this.operand(want, left.0, left.1);
            let is_swapped = matches!(operator, "+" | "*" | "&" | "|" | "^") && this.random.chance(30);
            if is_swapped { second.binary(operator, first) } else { first.binary(operator, second) }
        })
    }

    /// The wanted type, or at times its scalar, which many operations take as their second operand.
    fn same_or_scalar(&mut self, want: Want) -> Type {
        if self.random.chance(25) { Type::Scalar(want.scalar) } else { want.ty }
    }

    /// The way from a value in `range` to what is wanted.
    pub fn fit(&mut self, scalar: Scalar, range: Range, want: Want) -> Option<Fit> {
        Fit::plan(self.rules, &mut self.random, (scalar, range), (want.scalar, want.range))
    }

    /// A value of any type and a range of its own, brought into the wanted one. This keeps ranges from shrinking.
    fn refitted(&mut self, want: Want) -> Option<Expr> {
        let scalar = if self.random.chance(6) { Scalar::Bool } else { self.any_scalar() };
        let range = self.any_range(scalar);
        let fit = self.fit(scalar, range, want)?;
        Some(fit.apply(self.expr(Type::vector(scalar, want.size()), range, want.depth - 1), want.size()))
    }

    /// Runs `generate` for an operand that may not be evaluated.
    pub fn conditionally<T>(&mut self, generate: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.frame.is_conditional, true);
        let result = generate(self);
        self.frame.is_conditional = outer;
        result
    }
}
