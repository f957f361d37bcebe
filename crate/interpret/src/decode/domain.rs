//! The operands for which a kernel's result is undefined, as tests on all lanes at once.

use shaderlens_eval::Undefined;
use shaderlens_ir::Operation::{self, Core, Glsl};
use spirv::{GlslStd450Op as Function, Op};

use super::{Decoder, Slot, ZERO};
use crate::Cause;
use crate::kernel::{self, Kernel};

impl Decoder<'_> {
    /// `result`, which is undefined where `operation` promises nothing for `arguments`, if checks are on.
    pub(super) fn check_domain(&mut self, operation: Operation, arguments: &[Slot], result: Slot) -> Slot {
        if !self.settings.checks {
            return result;
        }
        let [x, y, z] = [0, 1, 2].map(|position| arguments.get(position).copied().unwrap_or(ZERO));
        let mut result = result;
        let mut refuse = |this: &mut Self, cause: Cause, test: Kernel, operands: &[Slot]| {
            let condition = this.apply(test, operands);
            result = this.undefine(cause, condition, &[result])[0];
        };
        let mut outside = |this: &mut Self, why: Undefined, test: Kernel, operands: &[Slot]| {
            refuse(this, Cause::Domain(why), test, operands);
        };
        match operation {
            Core(Op::SDiv | Op::UDiv | Op::UMod) => {
                outside(self, Undefined::DivisionByZero, kernel::INTEGER_EQUAL, &[y, ZERO])
            }
            Core(Op::SMod) => {
                outside(self, Undefined::DivisionByZero, kernel::INTEGER_EQUAL, &[y, ZERO]);
                let signs = self.apply(kernel::OR, &[x, y]);
                outside(self, Undefined::NegativeRemainder, kernel::INT_LESS, &[signs, ZERO]);
            }
            Core(Op::FMod) => outside(self, Undefined::DivisionByZero, kernel::EQUAL, &[y, ZERO]),
            Core(Op::ShiftLeftLogical | Op::ShiftRightLogical | Op::ShiftRightArithmetic) => {
                outside(self, Undefined::NegativeShift, kernel::INT_LESS, &[y, ZERO]);
                outside(self, Undefined::ShiftTooFar, kernel::INT_GREATER, &[y, Slot::Constant(31)]);
            }
            Core(op @ (Op::ConvertFToS | Op::ConvertFToU)) => {
                let (low, high) = match op {
                    Op::ConvertFToS => ((i32::MIN as f32).next_down(), i32::MAX as f32),
                    _ => (-1.0, u32::MAX as f32),
                };
                refuse(
                    self,
                    Cause::ConversionOutOfRange,
                    kernel::IS_OUTSIDE,
                    &[x, Slot::float(low), Slot::float(high)],
                );
            }
            Glsl(Function::Asin | Function::Acos) => {
                let size = self.apply(kernel::ABS, &[x]);
                outside(self, Undefined::OutsideUnitRange, kernel::GREATER, &[size, Slot::float(1.0)]);
            }
            Glsl(Function::Atan2) => {
                let either = self.apply(kernel::OR, &[x, y]);
                outside(self, Undefined::AngleOfOrigin, kernel::EQUAL, &[either, ZERO]);
            }
            Glsl(Function::Pow) => {
                outside(self, Undefined::NegativeBase, kernel::LESS, &[x, ZERO]);
                let tests =
                    [self.apply(kernel::EQUAL, &[x, ZERO]), self.apply(kernel::LESS_EQUAL, &[y, ZERO])];
                outside(self, Undefined::PowerOfZero, kernel::AND, &tests);
            }
            Glsl(Function::Log | Function::Log2) => {
                outside(self, Undefined::LogarithmNotPositive, kernel::LESS_EQUAL, &[x, ZERO])
            }
            Glsl(Function::Sqrt) => outside(self, Undefined::NegativeRoot, kernel::LESS, &[x, ZERO]),
            Glsl(Function::InverseSqrt) => {
                outside(self, Undefined::InverseRootNotPositive, kernel::LESS_EQUAL, &[x, ZERO])
            }
            Glsl(Function::FClamp) => outside(self, Undefined::ReversedBounds, kernel::GREATER, &[y, z]),
            Glsl(Function::SClamp) => outside(self, Undefined::ReversedBounds, kernel::INT_GREATER, &[y, z]),
            Glsl(Function::UClamp) => outside(self, Undefined::ReversedBounds, kernel::UINT_GREATER, &[y, z]),
            // Many shaders reverse the edges on purpose, and most GPUs follow the formula. So the result stays usable.
            Glsl(Function::SmoothStep) => {
                outside(self, Undefined::ReversedEdges, kernel::EQUAL, &[x, y]);
                let is_reversed = self.apply(kernel::GREATER, &[x, y]);
                self.warn(Cause::Domain(Undefined::ReversedEdges), is_reversed);
            }
            _ => {}
        }
        result
    }
}
