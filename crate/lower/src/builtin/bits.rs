//! The functions on the bits of integers. Vulkan has their instructions for 32 bits only, so narrower integers are
//! widened, and 64-bit ones are worked on in halves or with shifts.

use shaderlens_builtins::Function;
use shaderlens_ir::Id;
use shaderlens_types::{Scalar, Type};
use spirv::{GlslStd450Op as Glsl, Op};

use super::Call;
use crate::Lowerer;

impl Lowerer<'_> {
    pub(super) fn bits_call(&mut self, call: Call) -> Option<Id> {
        use Function::{BitCount, BitfieldExtract, BitfieldInsert, BitfieldReverse, FindLSB, FindMSB};
        if !matches!(
            call.function,
            BitCount | BitfieldExtract | BitfieldInsert | BitfieldReverse | FindLSB | FindMSB
        ) {
            return None;
        }
        let (from, to) = (call.first.scalar()?, call.result.scalar()?);
        let mut values = self.values(call.arguments);
        Some(match from.bits() {
            32 => self.on_words(call.function, from.is_signed(), call.result, &values),
            64 if values.len() > 1 => self.long_field(call, &values),
            64 => self.on_halves(call, values[0], to),
            bits => {
                let word = if from.is_signed() { Scalar::Int } else { Scalar::Uint };
                let (ty, count) =
                    (call.first.with_scalar(word), if call.function == BitfieldInsert { 2 } else { 1 });
                values[..count].iter_mut().for_each(|value| *value = self.convert(*value, call.first, word));
                // At the top of the word, the bits have no copies of their sign beside them.
                if matches!(call.function, BitCount | BitfieldReverse) {
                    values[0] = self.with_constant(Op::ShiftLeftLogical, ty, values[0], 32 - bits as i8);
                }
                let result = self.on_words(call.function, from.is_signed(), ty, &values);
                self.convert(result, ty, to)
            }
        })
    }

    fn on_words(&mut self, function: Function, signed: bool, result: Type, values: &[Id]) -> Id {
        match function {
            Function::BitfieldExtract if signed => self.op(Op::BitFieldSExtract, result, values),
            Function::BitfieldExtract => self.op(Op::BitFieldUExtract, result, values),
            Function::BitfieldInsert => self.op(Op::BitFieldInsert, result, values),
            Function::BitfieldReverse => self.op(Op::BitReverse, result, values),
            Function::BitCount => self.op(Op::BitCount, result, values),
            Function::FindLSB => self.glsl(Glsl::FindILsb, result, values),
            _ => self.glsl(if signed { Glsl::FindSMsb } else { Glsl::FindUMsb }, result, values),
        }
    }

    /// A function of one 64-bit operand, from its results for the two halves.
    fn on_halves(&mut self, call: Call, mut value: Id, to: Scalar) -> Id {
        let (long, word) = (call.first, call.first.with_scalar(Scalar::Int));
        if call.function == Function::FindMSB && long.scalar() == Some(Scalar::Int64) {
            let sign = self.with_constant(Op::ShiftRightArithmetic, long, value, 63);
            value = self.op(Op::BitwiseXor, long, &[value, sign]);
        }
        let upper = self.with_constant(Op::ShiftRightLogical, long, value, 32);
        let [low, high] = [value, upper].map(|half| {
            let half = self.convert(half, long, Scalar::Int);
            self.on_words(call.function, false, word, &[half])
        });
        let whole = match call.function {
            Function::BitCount => self.op(Op::IAdd, word, &[low, high]),
            Function::BitfieldReverse => {
                let [top, bottom] = [low, high].map(|half| {
                    let half = self.convert(half, word, to);
                    self.with_constant(Op::ShiftLeftLogical, long, half, 32)
                });
                let bottom = self.with_constant(Op::ShiftRightLogical, long, bottom, 32);
                return self.op(Op::BitwiseOr, long, &[top, bottom]);
            }
            // A half with no bit set gives -1, which this leaves alone, and which loses in either comparison.
            function => {
                let high = self.with_constant(Op::BitwiseOr, word, high, 32);
                self.glsl(
                    if function == Function::FindLSB { Glsl::UMin } else { Glsl::SMax },
                    word,
                    &[low, high],
                )
            }
        };
        self.convert(whole, word, to)
    }

    /// `bitfieldExtract` or `bitfieldInsert` on 64 bits.
    fn long_field(&mut self, call: Call, values: &[Id]) -> Id {
        let (long, word) = (call.result, call.result.with_scalar(Scalar::Int));
        let [offset, count] = [2, 1].map(|from_end| self.splat(values[values.len() - from_end], word));
        // The count can be 64, which is too far for one shift.
        let first_step = self.with_constant(Op::ShiftRightLogical, word, count, 1);
        let steps = [first_step, self.op(Op::ISub, word, &[count, first_step])];
        let ones = self.filled(long, -1);
        let above = steps.iter().fold(ones, |bits, &step| self.op(Op::ShiftLeftLogical, long, &[bits, step]));
        let mask = self.op(Op::Not, long, &[above]);
        if call.function == Function::BitfieldInsert {
            let [mask, field] =
                [mask, values[1]].map(|bits| self.op(Op::ShiftLeftLogical, long, &[bits, offset]));
            let differences = self.op(Op::BitwiseXor, long, &[values[0], field]);
            let changes = self.op(Op::BitwiseAnd, long, &[differences, mask]);
            return self.op(Op::BitwiseXor, long, &[values[0], changes]);
        }
        let shifted = self.op(Op::ShiftRightLogical, long, &[values[0], offset]);
        let field = self.op(Op::BitwiseAnd, long, &[shifted, mask]);
        if long.scalar() == Some(Scalar::Uint64) {
            return field;
        }
        // Flipping the field's top bit and subtracting it copies that bit upwards.
        let below_sign = self.with_constant(Op::ShiftRightLogical, long, mask, 1);
        let sign = self.op(Op::BitwiseXor, long, &[mask, below_sign]);
        let flipped = self.op(Op::BitwiseXor, long, &[field, sign]);
        self.op(Op::ISub, long, &[flipped, sign])
    }

    fn with_constant(&mut self, op: Op, ty: Type, value: Id, constant: i8) -> Id {
        let constant = self.filled(ty, constant);
        self.op(op, ty, &[value, constant])
    }
}
