//! Adding steps, with what the settings ask for around each.

use shaderlens_ir::Marks;
use shaderlens_types::{Scalar, Type};

use super::{Decoder, Slot, Slots, TRUE, ZERO};
use crate::code::{Action, Step};
use crate::evaluation::Evaluation;
use crate::kernel::{self, Accuracy, Kernel};
use crate::lanes::Lanes;
use crate::{Arithmetic, Cause, word};

/// The bits of fraction that a 16-bit float lacks.
pub const HALF: Slot = Slot::Constant(13);

impl Decoder<'_> {
    pub(super) fn step_into(&mut self, action: Action, results: &[Slot], arguments: &[Slot]) {
        let first_result = self.operands.len() as u32;
        self.operands.extend(results.iter().chain(arguments));
        let (first_argument, end) = (first_result + results.len() as u32, self.operands.len() as u32);
        self.program.steps.push(Step { action, first_result, first_argument, end, span: self.span });
    }

    /// Adds a step with `count` new results.
    pub(super) fn step(&mut self, action: Action, count: u32, arguments: &[Slot]) -> Slots {
        let results: Slots = (self.temporaries..self.temporaries + count).map(Slot::Temporary).collect();
        self.temporaries += count;
        self.step_into(action, &results, arguments);
        results
    }

    /// The first of `count` new registers that are neighbours.
    pub(super) fn reserve(&mut self, count: u32) -> u32 {
        let first = self.program.registers;
        self.program.registers = first.saturating_add(count as usize).min(u32::MAX as usize / 2);
        first as u32
    }

    /// What `value` is now, whatever is written to its registers later.
    pub(super) fn snapshot(&mut self, value: &[Slot]) -> Slots {
        let copy = |&slot: &Slot| match slot {
            Slot::Fixed(_) => self.step(Action::Copy, 1, &[slot])[0],
            _ => slot,
        };
        value.iter().map(copy).collect()
    }

    /// Writes `value` to the registers from `first` on, in the running lanes.
    pub(super) fn assign(&mut self, first: u32, value: &[Slot]) {
        for (register, &word) in (first..).zip(value) {
            self.step_into(Action::Assign, &[Slot::Fixed(register)], &[word]);
        }
    }

    /// The result of `kernel`, as the arithmetic of the settings has it.
    pub(super) fn apply(&mut self, kernel: Kernel, arguments: &[Slot]) -> Slot {
        let padded = [0, 1, 2].map(|position| arguments.get(position).copied().unwrap_or(ZERO));
        let result = match padded.map(Slot::known) {
            [Some(first), Some(second), Some(third)] => {
                let mut result = Lanes::splat(0);
                (kernel.run)(&mut result, &Lanes::splat(first), &Lanes::splat(second), &Lanes::splat(third));
                Slot::Constant(result.0[0])
            }
            _ => self.step(Action::Kernel(kernel.run), 1, &padded)[0],
        };
        self.disturb(result, kernel.accuracy)
    }

    /// `kernel` for each component of the first of the longest arguments. A scalar serves them all.
    pub(super) fn apply_each(&mut self, kernel: Kernel, arguments: &[&[Slot]]) -> Slots {
        let count = arguments.iter().map(|argument| argument.len()).max().unwrap_or(0);
        (0..count).map(|index| self.apply(kernel, &component(arguments, index))).collect()
    }

    pub(super) fn select(&mut self, choice: Slot, yes: Slot, no: Slot) -> Slot {
        match choice.known() {
            Some(0) => no,
            Some(_) => yes,
            None => self.step(Action::Select, 1, &[choice, yes, no])[0],
        }
    }

    /// The `count` words that `evaluation` gives for the words of its arguments.
    pub(super) fn evaluate(&mut self, evaluation: Evaluation, count: u32, arguments: &[Slot]) -> Slots {
        if let Some(words) = arguments.iter().map(|slot| slot.known()).collect::<Option<Vec<_>>>() {
            let (mut words, undefined) = evaluation.apply(&words);
            words.resize(count as usize, 0);
            let value: Slots = words.into_iter().map(Slot::Constant).collect();
            return match undefined {
                Some(undefined) => self.undefine(Cause::Domain(undefined), TRUE, &value),
                None => value,
            };
        }
        self.program.evaluations.push(evaluation);
        self.step(Action::Evaluate(self.program.evaluations.len() as u32 - 1), count, arguments)
    }

    /// Whether the instruction at hand computes with 16 bits.
    pub(super) fn is_short(&self) -> bool {
        self.settings.arithmetic == Arithmetic::Mediump && self.marks.contains(Marks::RELAXED)
    }

    /// `value`, of type `ty`, in 16 bits if the instruction at hand computes so.
    pub(super) fn shorten(&mut self, ty: Type, value: Slots) -> Slots {
        match word::scalar(ty) {
            _ if !self.is_short() || ty.scalar().is_none() => value,
            Scalar::Float => self.apply_each(kernel::SHORTEN, &[&value, &[HALF]]),
            Scalar::Int => self.apply_each(kernel::INT_SHORTEN, &[&value]),
            Scalar::Uint => self.apply_each(kernel::AND, &[&value, &[Slot::Constant(0xffff)]]),
            _ => value,
        }
    }

    /// A computed float as the arithmetic of the settings has it.
    pub(super) fn disturb(&mut self, result: Slot, accuracy: Accuracy) -> Slot {
        let (kernel, absolute) = match accuracy {
            Accuracy::Exact => return result,
            _ if self.is_short() => return self.apply(kernel::SHORTEN, &[result, HALF]),
            Accuracy::Rounded if self.marks.contains(Marks::NO_CONTRACTION) => return result,
            Accuracy::Rounded => (kernel::JITTER_IF_INEXACT, 0.0),
            Accuracy::Approximate => (kernel::JITTER, 0.0),
            Accuracy::Logarithm => (kernel::JITTER, 1.0 / (1 << 21) as f32),
            Accuracy::Sine => (kernel::JITTER, 1.0 / (1 << 11) as f32),
        };
        let Arithmetic::Jittered(seed) = self.settings.arithmetic else { return result };
        self.apply(kernel, &[result, Slot::Constant(seed.wrapping_mul(0x2545_f491)), Slot::float(absolute)])
    }

    /// `value`, which is undefined where `condition` holds, if checks are on.
    pub(super) fn undefine(&mut self, cause: Cause, condition: Slot, value: &[Slot]) -> Slots {
        if !self.settings.checks || condition == ZERO {
            return value.to_vec();
        }
        value.iter().map(|&word| self.step(Action::Undefine(cause), 1, &[condition, word])[0]).collect()
    }

    /// Reports the lanes in which `condition` holds.
    pub(super) fn warn(&mut self, cause: Cause, condition: Slot) {
        if condition != ZERO {
            self.step(Action::Warn(cause), 0, &[condition]);
        }
    }
}

/// One component of each argument, where a scalar stands for any.
pub fn component(arguments: &[&[Slot]], index: usize) -> Slots {
    arguments
        .iter()
        .map(|argument| argument.get(index).or(argument.first()).copied().unwrap_or(ZERO))
        .collect()
}
