//! Keeps each operation at its precision.
//!
//! In SPIR-V an instruction says whether it may be less precise. In GLSL an operation is as precise as its most
//! precise operand, and a literal has no precision. So an operand may have to pass through a variable first.

use shaderlens_ast::{Constness, ExprId, ExprKind};
use shaderlens_builtins::Signature;
use shaderlens_eval::to_f64;
use shaderlens_ir::Id;
use shaderlens_types::{Direction, Precision, Value};

use super::Exprs;
use crate::lifter::Lifter;

/// Whether `precision` has room for `value`, and if `exactly` also for all its digits.
fn holds(precision: Precision, value: Value, exactly: bool) -> bool {
    let size = to_f64(value).abs();
    match (precision, value) {
        (Precision::High, _) => true,
        (Precision::Medium, Value::Float(_)) => {
            let has_ten_bits = size.to_bits().trailing_zeros() >= f64::MANTISSA_DIGITS - 11;
            size == 0.0 || (1.0 / 16384.0..=16384.0).contains(&size) && (has_ten_bits || !exactly)
        }
        (Precision::Low, Value::Float(_)) => size < 2.0 && (size * 256.0 % 1.0 == 0.0 || !exactly),
        (Precision::Medium, _) => size < 32768.0,
        (Precision::Low, _) => size < 256.0,
    }
}

impl Lifter<'_> {
    /// The least precision at which the instruction `id` can be computed, where that matters.
    pub(super) fn precision_of(&self, id: Id) -> Option<Precision> {
        let matters = self.module[id].ty.is_some() && !self.analysis.facts[id].is_repeated;
        let best = self.best_precision.filter(|_| matters)?;
        Some(if self.is_relaxed(id) { Precision::Medium } else { best })
    }

    fn highest(&self, operands: &[ExprId]) -> Option<Precision> {
        operands.iter().filter_map(|&operand| self.ast.own_precision(operand)).max()
    }

    /// Makes sure that an operation on `operands` is as precise as the instruction in hand.
    pub(crate) fn raise(&mut self, operands: &mut [ExprId]) {
        let Some(wanted) = self.body.precision else { return };
        let is_enough = match self.highest(operands) {
            Some(highest) => highest >= wanted,
            // It takes the precision of what uses it, or else the default.
            None => {
                wanted < Precision::High || !self.analysis.has_relaxed && !self.ast.language.version.is_es()
            }
        };
        let can_raise = |operand: &&mut ExprId| {
            let operand = &self.ast[**operand];
            operand.constness == Constness::Runtime && self.ast.innermost(operand.ty).takes_precision()
        };
        if !is_enough && let Some(operand) = operands.iter_mut().find(can_raise) {
            *operand = self.spill(*operand, Some(wanted));
        }
    }

    /// Whether an operation that only moves `operands`, and should have the precision `wanted`, loses nothing.
    pub(crate) fn keeps_literals(&self, operands: &[ExprId], wanted: Option<Precision>) -> bool {
        self.fit(operands, wanted, true)
    }

    fn fit(&self, operands: &[ExprId], wanted: Option<Precision>, exactly: bool) -> bool {
        let Some(highest) = self.highest(operands).filter(|&highest| Some(highest) < wanted) else {
            return true;
        };
        operands.iter().all(|&operand| match self.ast.constant(operand) {
            _ if self.ast.own_precision(operand).is_some() || !self.ty_of(operand).takes_precision() => true,
            Some(values) => values.iter().all(|&value| holds(highest, value, exactly)),
            None => matches!(self.ast[operand].kind, ExprKind::Construct(list) if list.len() == 1),
        })
    }

    /// [Raises](Self::raise) an operation that only moves `operands`, if a literal among them needs that.
    pub(crate) fn protect_literals(&mut self, operands: &mut [ExprId]) {
        if !self.fit(operands, self.body.precision, true) {
            self.raise(operands);
        }
    }

    /// The same for a comparison, which SPIR-V never marks. That of a loop's counter is left as it was written.
    pub(crate) fn protect_range(&mut self, operands: &mut [ExprId]) {
        let is_counter = |this: &mut Self, operand| {
            this.ast.root_variable(operand).is_some_and(|it| this.slot(it).is_counter)
        };
        if !self.fit(operands, self.body.precision, false)
            && !operands.iter().any(|&operand| is_counter(self, operand))
        {
            self.raise(operands);
        }
    }

    /// Raises a call whose precision is that of the arguments in `mask`, and gives that.
    pub(super) fn raise_arguments(
        &mut self,
        arguments: &mut [ExprId],
        mask: u8,
        signature: &Signature,
    ) -> Option<Precision> {
        let counts = |&position: &usize| {
            mask >> position & 1 != 0 && signature.parameters[position].direction == Direction::In
        };
        let mut counted: Exprs =
            (0..arguments.len()).filter(counts).map(|position| arguments[position]).collect();
        match counted.first() {
            Some(&first) if self.ty_of(first).is_opaque() => {}
            _ if signature.result.takes_precision() => self.raise(&mut counted),
            _ => self.protect_range(&mut counted),
        }
        (0..arguments.len())
            .filter(counts)
            .zip(&counted)
            .for_each(|(position, &raised)| arguments[position] = raised);
        self.highest(&counted)
    }
}
