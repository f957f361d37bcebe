//! Expressions that write a variable while they give a value.

use shaderlens_types::{Scalar, Type};

use super::Want;
use crate::code::{Expr, scalar_of};
use crate::generator::Generator;
use crate::place::Place;
use crate::range::Range;

impl Generator {
    /// A live place with as many components as are wanted, and precise enough to be an operand.
    fn written_operand(&mut self, want: Want) -> Option<(Place, Range)> {
        let suits = |this: &Self, cell: usize| {
            let size = match this.cells[cell].leaf.ty {
                Type::Matrix(.., rows) => rows.into(),
                ty => ty.components(),
            };
            size >= want.size().into() && this.owner(cell).precision >= this.rules.precision
        };
        let cell = self.live_cell(&suits)?;
        Some((self.part_of(cell, want.size(), self.cells[cell].live), self.cells[cell].range?))
    }

    /// `++` or `--`, before or after.
    pub fn increment(&mut self, want: Want) -> Option<Expr> {
        let (place, range) = self.written_operand(want)?;
        let (scalar, (operator, change)) =
            (scalar_of(place.ty), self.random.pick(&[("++", 1.0), ("++", 1.0), ("--", -1.0)]));
        let (before, after) = if range.is_full() {
            (range, range)
        } else {
            let is_possible =
                scalar != Scalar::Bool && range.is_exact() && range.step <= 1.0 && range.width() > 2.0;
            (is_possible && self.may_narrow_before_write(place.cell)).then_some(())?;
            let before = range.intersect(range.plus(Range::point(-change)))?;
            (before, before.plus(Range::point(change)))
        };
        let is_prefix = self.random.chance(35);
        let fit = self.fit(scalar, if is_prefix { after } else { before }, want)?;
        let (target, ()) = self.write(place, Some(before), false, |_| ());
        Some(fit.apply(
            if is_prefix { target.prefixed(operator) } else { target.suffixed(operator) },
            want.size(),
        ))
    }

    pub(super) fn assignment(&mut self, want: Want) -> Option<Expr> {
        let (place, range) = self.written_operand(want)?;
        let fit = self.fit(scalar_of(place.ty), range, want)?;
        Some(fit.apply(self.change(place, range, want.depth - 1), want.size()))
    }

    /// `(x = ..., value)`
    pub(super) fn sequence(&mut self, want: Want) -> Option<Expr> {
        let value = self.expr(want.ty, want.range, want.depth - 1);
        let Some(cell) = self.live_cell(&|_, _| true) else { return Some(value) };
        let (place, Some(range)) = (self.live_part(cell), self.cells[cell].range) else { return Some(value) };
        Some(self.change(place, range, want.depth - 1).binary(",", value))
    }

    /// A plain or a compound assignment.
    fn change(&mut self, place: Place, range: Range, depth: u32) -> Expr {
        let update = if self.random.chance(50) { self.update(place, depth) } else { None };
        update.unwrap_or_else(|| self.assign(place, range, self.is_certain(), depth))
    }
}
