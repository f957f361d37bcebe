//! Plain and compound assignments.

use shaderlens_types::{Scalar, Type};

use crate::Feature;
use crate::code::{Expr, scalar_of};
use crate::expr::Sum;
use crate::generator::Generator;
use crate::place::Place;
use crate::range::{Range, power_below};
use crate::scope::all_parts;

/// A compound assignment.
#[derive(Clone, Copy)]
pub struct Update {
    pub operator: &'static str,
    /// What the variable must be in before it.
    pub before: Range,
    pub operand: Range,
}

impl Generator {
    /// Takes note of a write to `place`, and gives its text and what `value` generates. `before` is the range in
    /// which the write also reads it. Unless `is_certain`, the write may not be reached.
    pub fn write<T>(
        &mut self,
        place: Place,
        before: Option<Range>,
        is_certain: bool,
        value: impl FnOnce(&mut Self) -> T,
    ) -> (Expr, T) {
        self.note_write(place.cell, if is_certain { self.cover(place) } else { 0 });
        before.into_iter().for_each(|range| self.require(place, range));
        self.frame.locked.push(self.cells[place.cell].variable);
        let both = |this: &mut Self| {
            let value = value(this);
            (this.spell(place), value)
        };
        let result = if self.has_index(place) { self.unordered(both) } else { both(self) };
        self.frame.locked.pop();
        result
    }

    /// `place = ...`, with a value in `range`.
    pub fn assign(&mut self, place: Place, range: Range, is_certain: bool, depth: u32) -> Expr {
        let precision = self.owner(place.cell).precision;
        let (target, value) =
            self.write(place, None, is_certain, |this| this.root(place.ty, range, precision, depth));
        target.binary("=", value)
    }

    /// `place += ...` or its like, if there is one that leaves it in its range.
    pub fn update(&mut self, place: Place, depth: u32) -> Option<Expr> {
        let update = self.at_precision(self.owner(place.cell).precision, |this| this.plan_update(place))?;
        Some(self.apply_update(place, update, depth))
    }

    pub fn apply_update(&mut self, place: Place, update: Update, depth: u32) -> Expr {
        let is_scalar =
            self.random.chance(20) || update.operator == "*=" && matches!(place.ty, Type::Matrix(..));
        let ty = if is_scalar { Type::Scalar(scalar_of(place.ty)) } else { place.ty };
        let precision = self.owner(place.cell).precision;
        let operand = |this: &mut Self| this.root(ty, update.operand, precision, depth);
        let (target, operand) = self.write(place, Some(update.before), false, operand);
        target.binary(update.operator, operand)
    }

    fn plan_update(&mut self, place: Place) -> Option<Update> {
        let (scalar, range) = (scalar_of(place.ty), self.cells[place.cell].range?);
        let may_narrow = scalar != Scalar::Bool && self.may_narrow_before_write(place.cell);
        if scalar.is_integer() && (!may_narrow || range.is_full() || self.random.chance(40)) {
            return self.closed_update(range);
        }
        may_narrow.then_some(())?;
        if self.random.chance(75) {
            return self.plan_sum(scalar, range, 1);
        }
        let (before, operand) = self.factors(scalar, self.before_rounding(range, 1.0)?)?;
        // Other components, and other paths, keep what the variable held before.
        let before = self.rules.admit(scalar, before.intersect(range)?)?;
        Some(Update { operator: "*=", before, operand })
    }

    /// `+=` or `-=` that leaves a value in `range` however often it runs, up to `count` times.
    pub fn plan_sum(&mut self, scalar: Scalar, range: Range, count: u32) -> Option<Update> {
        let how = Sum { is_difference: self.random.chance(30), is_moved: false, count: count.into() };
        let (before, operand) = self.terms(scalar, self.before_rounding(range, how.count)?, how)?;
        Some(Update { operator: if how.is_difference { "-=" } else { "+=" }, before, operand })
    }

    /// An operation on integers that takes no value out of `range`.
    fn closed_update(&mut self, range: Range) -> Option<Update> {
        let has_bits = self.rules.has(Feature::Bits);
        let is_mask = range.low == 0.0 && power_below(range.high + 1.0) == range.high + 1.0;
        let has_zero = range.low <= 0.0 && 0.0 <= range.high;
        let may_divide = has_zero && self.rules.has(Feature::Division) && self.rules.is_modern();
        let operator =
            self.random.pick(&["+=", "+=", "-=", "*=", "^=", "^=", "^=", "|=", "&=", "<<=", ">>=", "/="]);
        let operand = match operator {
            "+=" | "-=" | "*=" if range.is_full() => range,
            "^=" | "|=" | "&=" if has_bits && (is_mask || range.is_full()) => range,
            "<<=" if range.is_full() => Range::whole(0.0, 3.0),
            ">>=" if has_bits && has_zero && self.random.chance(30) => Range::BOOL,
            "/=" if may_divide && self.random.chance(30) => Range::whole(1.0, 2.0),
            _ => return None,
        };
        Some(Update { operator, before: range, operand })
    }

    pub(super) fn assignment_statement(&mut self) -> Option<String> {
        let cell = self.live_cell(&|_, _| true)?;
        let (place, range, depth) = (self.live_part(cell), self.cells[cell].range?, self.any_depth());
        // Unless a pass of a loop builds on the one before, only the last would matter.
        if self.random.chance(if self.frame.loops > 0 { 75 } else { 25 }) {
            self.frame.preferred = Some(cell);
        }
        Some(self.assign(place, range, true, depth).statement())
    }

    pub(super) fn update_statement(&mut self) -> Option<String> {
        let cell = self.live_cell(&|_, _| true)?;
        let (place, depth) = (self.live_part(cell), self.any_depth());
        self.update(place, depth).map(Expr::statement)
    }

    /// Assigns a whole struct or array.
    pub(super) fn whole_assignment(&mut self) -> Option<String> {
        let cell = self.live_cell(&|this, cell| this.owner(cell).shape.as_basic().is_none())?;
        let variable = self.cells[cell].variable;
        // In a loop, code that is yet to be generated may read a member that does not matter so far.
        for cell in self.variables[variable].cells.clone() {
            let any = self.any_range(scalar_of(self.cells[cell].leaf.ty));
            self.cells[cell].range.get_or_insert(any);
        }
        let demand = self.demand_of(variable);
        for cell in self.variables[variable].cells.clone() {
            self.note_write(cell, all_parts(self.cells[cell].leaf.ty));
        }
        self.frame.locked.push(variable);
        let value = self.value(&demand, self.budget.depth);
        self.frame.locked.pop();
        Some(Expr::atom(self.variables[variable].name.clone()).binary("=", value).statement())
    }
}
