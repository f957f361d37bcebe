//! The functions that compute a value from their arguments alone.

use shaderlens_builtins::Function;
use shaderlens_ir::Id;
use shaderlens_types::{BinaryOp, Scalar, Type};
use spirv::{GlslStd450Op as Glsl, Op};

use super::{Call, Values};
use crate::Lowerer;
use crate::expr::opcode;

impl Lowerer<'_> {
    pub(super) fn math_call(&mut self, call: Call) -> Option<Id> {
        if let Some(instruction) = extended_instruction(call) {
            let values = self.widened_values(call);
            return Some(self.glsl(instruction, call.result, &values));
        }
        if let Some(op) = core_instruction(call) {
            let values = self.widened_values(call);
            return Some(self.op(op, call.result, &values));
        }
        Some(match call.function {
            Function::Mix => {
                let values = self.values(call.arguments);
                if self.ast[call.arguments[2]].ty.scalar() == Some(Scalar::Bool) {
                    self.op(Op::Select, call.result, &[values[2], values[1], values[0]])
                } else {
                    let weight = self.splat(values[2], call.result);
                    self.glsl(Glsl::FMix, call.result, &[values[0], values[1], weight])
                }
            }
            Function::MatrixCompMult => {
                let factors = [0, 1].map(|index| self.typed(call.arguments[index]));
                self.by_columns(Op::FMul, call.result, &factors)
            }
            Function::Modf => self.split_float(call, Glsl::ModfStruct, call.result),
            Function::Frexp => {
                self.split_float(call, Glsl::FrexpStruct, call.result.with_scalar(Scalar::Int))
            }
            Function::UaddCarry => self.extended_arithmetic(call, Op::IAddCarry),
            Function::UsubBorrow => self.extended_arithmetic(call, Op::ISubBorrow),
            Function::UmulExtended => self.extended_arithmetic(call, Op::UMulExtended),
            Function::ImulExtended => self.extended_arithmetic(call, Op::SMulExtended),
            // Drivers have always given zero, and since 4.40 the specification says so.
            Function::Noise1 | Function::Noise2 | Function::Noise3 | Function::Noise4 => {
                self.values(call.arguments);
                self.filled(call.result, 0)
            }
            _ => return None,
        })
    }

    /// The arguments, where a scalar that stands for a whole vector has been made one.
    fn widened_values(&mut self, call: Call) -> Values {
        use Function::{Clamp, Max, Min, Mod, Smoothstep, Step};
        let mut values = self.values(call.arguments);
        if matches!(call.function, Min | Max | Clamp | Mod | Step | Smoothstep) {
            values.iter_mut().for_each(|value| *value = self.splat(*value, call.result));
        }
        values
    }

    /// `modf` and `frexp`, which return one part and write the other, of type `written`.
    fn split_float(&mut self, call: Call, instruction: Glsl, written: Type) -> Id {
        let whole = self.value(call.arguments[0]);
        let place = self.place(call.arguments[1]);
        let pair_type = self.pair_type(call.result, written);
        let pair = self.glsl_as(instruction, pair_type, &[whole]);
        let part = self.extract(written, pair, &[1]);
        self.write_back(&place, part, written);
        self.extract(call.result, pair, &[0])
    }

    /// Arithmetic with a result of twice the width. The first `out` operand gets the high half, and the low half
    /// goes to the second one or is returned.
    fn extended_arithmetic(&mut self, call: Call, op: Op) -> Id {
        let values = self.values(&call.arguments[..2]);
        let ty = self.ast[call.arguments[0]].ty;
        let high_place = self.place(call.arguments[2]);
        let low_place = call.arguments.get(3).map(|&argument| self.place(argument));
        let pair_type = self.pair_type(ty, ty);
        let pair = self.emit(op, pair_type, &[values[0].into(), values[1].into()]);
        let [low, high] = [0, 1].map(|member| self.extract(ty, pair, &[member]));
        self.write_back(&high_place, high, ty);
        if let Some(place) = low_place {
            self.write_back(&place, low, ty);
        }
        low
    }
}

/// The instruction of `GLSL.std.450` that takes the call's arguments as they are.
fn extended_instruction(call: Call) -> Option<Glsl> {
    Some(match call.function {
        Function::Radians => Glsl::Radians,
        Function::Degrees => Glsl::Degrees,
        Function::Sin => Glsl::Sin,
        Function::Cos => Glsl::Cos,
        Function::Tan => Glsl::Tan,
        Function::Asin => Glsl::Asin,
        Function::Acos => Glsl::Acos,
        Function::Atan if call.arguments.len() == 2 => Glsl::Atan2,
        Function::Atan => Glsl::Atan,
        Function::Sinh => Glsl::Sinh,
        Function::Cosh => Glsl::Cosh,
        Function::Tanh => Glsl::Tanh,
        Function::Asinh => Glsl::Asinh,
        Function::Acosh => Glsl::Acosh,
        Function::Atanh => Glsl::Atanh,
        Function::Pow => Glsl::Pow,
        Function::Exp => Glsl::Exp,
        Function::Log => Glsl::Log,
        Function::Exp2 => Glsl::Exp2,
        Function::Log2 => Glsl::Log2,
        Function::Sqrt => Glsl::Sqrt,
        Function::Inversesqrt => Glsl::InverseSqrt,
        Function::Abs => call.choose(&[Glsl::FAbs, Glsl::SAbs]),
        Function::Sign => call.choose(&[Glsl::FSign, Glsl::SSign]),
        Function::Floor => Glsl::Floor,
        Function::Ceil => Glsl::Ceil,
        Function::Trunc => Glsl::Trunc,
        Function::Round => Glsl::Round,
        Function::RoundEven => Glsl::RoundEven,
        Function::Fract => Glsl::Fract,
        Function::Min => call.choose(&[Glsl::FMin, Glsl::SMin, Glsl::UMin]),
        Function::Max => call.choose(&[Glsl::FMax, Glsl::SMax, Glsl::UMax]),
        Function::Clamp => call.choose(&[Glsl::FClamp, Glsl::SClamp, Glsl::UClamp]),
        Function::Step => Glsl::Step,
        Function::Smoothstep => Glsl::SmoothStep,
        Function::Fma => Glsl::Fma,
        Function::Ldexp => Glsl::Ldexp,
        Function::Length => Glsl::Length,
        Function::Distance => Glsl::Distance,
        Function::Cross => Glsl::Cross,
        Function::Normalize => Glsl::Normalize,
        Function::Faceforward => Glsl::FaceForward,
        Function::Reflect => Glsl::Reflect,
        Function::Refract => Glsl::Refract,
        Function::Determinant => Glsl::Determinant,
        Function::Inverse => Glsl::MatrixInverse,
        Function::PackUnorm2x16 => Glsl::PackUnorm2x16,
        Function::PackSnorm2x16 => Glsl::PackSnorm2x16,
        Function::PackUnorm4x8 => Glsl::PackUnorm4x8,
        Function::PackSnorm4x8 => Glsl::PackSnorm4x8,
        Function::PackHalf2x16 => Glsl::PackHalf2x16,
        Function::UnpackUnorm2x16 => Glsl::UnpackUnorm2x16,
        Function::UnpackSnorm2x16 => Glsl::UnpackSnorm2x16,
        Function::UnpackUnorm4x8 => Glsl::UnpackUnorm4x8,
        Function::UnpackSnorm4x8 => Glsl::UnpackSnorm4x8,
        Function::UnpackHalf2x16 => Glsl::UnpackHalf2x16,
        _ => return None,
    })
}

/// The instruction of SPIR-V itself that takes the call's arguments as they are.
fn core_instruction(call: Call) -> Option<Op> {
    let compare = |operator| Some(opcode(operator, call.first.scalar()?));
    Some(match call.function {
        Function::Mod => Op::FMod,
        Function::Dot if call.first == call.result => Op::FMul,
        Function::Dot => Op::Dot,
        Function::OuterProduct => Op::OuterProduct,
        Function::Transpose => Op::Transpose,
        Function::Isnan => Op::IsNan,
        Function::Isinf => Op::IsInf,
        Function::LessThan => compare(BinaryOp::Less)?,
        Function::LessThanEqual => compare(BinaryOp::LessEqual)?,
        Function::GreaterThan => compare(BinaryOp::Greater)?,
        Function::GreaterThanEqual => compare(BinaryOp::GreaterEqual)?,
        Function::Equal => compare(BinaryOp::Equal)?,
        Function::NotEqual => compare(BinaryOp::NotEqual)?,
        Function::Any => Op::Any,
        Function::All => Op::All,
        Function::Not => Op::LogicalNot,
        Function::SparseTexelsResidentARB => Op::ImageSparseTexelsResident,
        function if function.reinterprets_bits() => Op::Bitcast,
        _ => return None,
    })
}
