//! Arithmetic: by kernels on 32-bit scalars, and else by the evaluator.

use shaderlens_ir::{Meaning, Operation};
use shaderlens_types::{Scalar, Type};
use spirv::{GlslStd450Op as Glsl, Op};

use super::emit::component;
use super::{Call, Decoder, Slot, Slots, TRUE, ZERO};
use crate::evaluation::{Evaluation, Formula};
use crate::kernel::{self, Accuracy, Kernel};
use crate::{Error, word};

impl Decoder<'_> {
    pub(super) fn arithmetic(&mut self, call: Call, operation: Operation) -> Result<Slots, Error> {
        if let Operation::Glsl(
            function @ (Glsl::InterpolateAtCentroid | Glsl::InterpolateAtSample | Glsl::InterpolateAtOffset),
        ) = operation
        {
            return self.interpolate(call, function);
        }
        if let Operation::Glsl(function @ (Glsl::Modf | Glsl::Frexp)) = operation {
            let value = self.split_into_memory(call, function);
            return value.ok_or_else(|| Error::unsupported(&format!("`{function:?}` here"), self.span));
        }
        let result = self.numeric(call.ty);
        let types: Vec<Type> =
            call.operands.iter().map(|&operand| self.numeric(self.type_of(operand))).collect();
        // The integer functions that give a `lowp` result take all bits of their arguments.
        let argument = |(&operand, &ty): (_, &Type)| {
            let value = self.value(operand);
            if word::scalar(ty).is_float() && word::scalar(result).is_float() {
                self.shorten(ty, value)
            } else {
                value
            }
        };
        let arguments: Vec<Slots> = call.operands.iter().zip(&types).map(argument).collect();
        let arguments: Vec<&[Slot]> = arguments.iter().map(Vec::as_slice).collect();
        let count = call.ty.map_or(0, |ty| self.sizes.words(ty));
        let value = self.compute(operation, &types, &arguments, result, count).ok_or_else(|| {
            let name = match operation {
                Operation::Core(_) if self.module[call.id].op != Op::SpecConstantOp => {
                    self.module.op_name(call.id).to_string()
                }
                Operation::Core(op) => format!("Op{op:?}"),
                Operation::Glsl(function) => format!("{function:?}"),
            };
            Error::unsupported(&format!("`{name}`"), self.span)
        })?;
        let value = self.shorten(result, value);
        // An exact operation only passes a NaN on, and bits that are read as one were never a number.
        if operation != Operation::Core(Op::Bitcast)
            && kernel_of(operation).is_none_or(|kernel| kernel.accuracy != Accuracy::Exact)
        {
            self.look_for_nan(result, &value);
        }
        Ok(value)
    }

    /// The `count` words of what `operation` gives for `arguments`, which have `types`.
    pub(super) fn compute(
        &mut self,
        operation: Operation,
        types: &[Type],
        arguments: &[&[Slot]],
        result: Type,
        count: u32,
    ) -> Option<Slots> {
        let has_words = types.iter().chain([&result]).all(|&ty| word::scalar(ty).bits() == 32);
        has_words
            .then(|| self.with_kernels(operation, arguments, result))
            .flatten()
            .or_else(|| self.by_component(operation, types, arguments, result))
            .or_else(|| self.with_evaluator(operation, types, &arguments.concat(), result, count))
            .or_else(|| self.derived(operation, types, arguments, result))
    }

    fn with_kernels(&mut self, operation: Operation, arguments: &[&[Slot]], result: Type) -> Option<Slots> {
        let one = |this: &mut Self, index| {
            let arguments = component(arguments, index);
            Some(match (operation, &*arguments) {
                // As choices, they are defined when the first operand decides, whatever the second is.
                (Operation::Core(Op::LogicalAnd), &[first, second]) => this.select(first, second, ZERO),
                (Operation::Core(Op::LogicalOr), &[first, second]) => this.select(first, TRUE, second),
                _ => {
                    let result = this.apply(kernel_of(operation)?, &arguments);
                    this.check_domain(operation, &arguments, result)
                }
            })
        };
        let each: Option<Slots> = (0..result.components()).map(|index| one(self, index)).collect();
        each.filter(|value| !value.is_empty())
            .or_else(|| self.geometry(operation, arguments, result))
            .or_else(|| self.extended(operation, arguments))
    }

    /// The integer operations that give a low and a high part.
    fn extended(&mut self, operation: Operation, arguments: &[&[Slot]]) -> Option<Slots> {
        let (Operation::Core(op), &[first, _]) = (operation, arguments) else { return None };
        let (low, high) = match op {
            Op::UMulExtended => (kernel::INTEGER_MULTIPLY, kernel::UINT_HIGH_PRODUCT),
            Op::SMulExtended => (kernel::INTEGER_MULTIPLY, kernel::INT_HIGH_PRODUCT),
            Op::IAddCarry => (kernel::INTEGER_ADD, kernel::UINT_GREATER),
            Op::ISubBorrow => (kernel::INTEGER_SUBTRACT, kernel::UINT_LESS),
            _ => return None,
        };
        let low = self.apply_each(low, arguments);
        let mut high = if op == Op::IAddCarry {
            self.apply_each(high, &[first, &low])
        } else {
            self.apply_each(high, arguments)
        };
        if matches!(op, Op::IAddCarry | Op::ISubBorrow) {
            high = self.apply_each(kernel::INTEGER_NEGATE, &[&high]);
        }
        Some([low, high].concat())
    }

    /// With checks the evaluator gets one component at a time, so that an undefined one does not spoil the others.
    fn by_component(
        &mut self,
        operation: Operation,
        types: &[Type],
        arguments: &[&[Slot]],
        result: Type,
    ) -> Option<Slots> {
        use Glsl::{Cross, FaceForward, Normalize, Reflect, Refract};
        let Type::Vector(scalar, size) = result else { return None };
        let is_alike = |ty: &Type| matches!(*ty, Type::Vector(_, own) if own == size);
        let is_geometric =
            matches!(operation, Operation::Glsl(Cross | FaceForward | Normalize | Reflect | Refract));
        let has_shape = types.iter().any(is_alike)
            && types.iter().all(|ty| is_alike(ty) || matches!(ty, Type::Scalar(_)));
        if !self.settings.checks || is_geometric || !has_shape {
            return None;
        }
        let (scalars, one) =
            (Vec::from_iter(types.iter().map(|&ty| Type::Scalar(word::scalar(ty)))), Type::Scalar(scalar));
        let mut value = Slots::new();
        for index in 0..usize::from(size) {
            let own = arguments
                .iter()
                .zip(&scalars)
                .filter_map(|(words, &ty)| words.chunks(word::size(ty)).cycle().nth(index));
            let words = Vec::from_iter(own.flatten().copied());
            value.extend(self.with_evaluator(operation, &scalars, &words, one, word::size(one) as u32)?);
        }
        Some(value)
    }

    fn with_evaluator(
        &mut self,
        operation: Operation,
        arguments: &[Type],
        words: &[Slot],
        result: Type,
        count: u32,
    ) -> Option<Slots> {
        let is_rounded = result.scalar() == Some(Scalar::Float) && operation != Operation::Core(Op::Bitcast);
        let (formula, result) = match operation {
            _ if arguments.contains(&Type::Void) => return None,
            Operation::Glsl(Glsl::ModfStruct) => (Formula::Modf, *arguments.first()?),
            Operation::Glsl(Glsl::FrexpStruct) => (Formula::Frexp, *arguments.first()?),
            _ => (Formula::Meaning(Meaning::of(operation)?), result),
        };
        let value =
            self.evaluate(Evaluation { formula, arguments: arguments.to_vec(), result }, count, words);
        Some(
            value
                .into_iter()
                .map(|word| if is_rounded { self.disturb(word, Accuracy::Rounded) } else { word })
                .collect(),
        )
    }
}

/// The kernel of an operation that works component by component.
fn kernel_of(operation: Operation) -> Option<Kernel> {
    match operation {
        Operation::Core(op) => core_kernel(op),
        Operation::Glsl(function) => glsl_kernel(function),
    }
}

fn core_kernel(op: Op) -> Option<Kernel> {
    use kernel::*;
    Some(match op {
        Op::FAdd => ADD,
        Op::FSub => SUBTRACT,
        Op::FMul | Op::VectorTimesScalar | Op::MatrixTimesScalar => MULTIPLY,
        Op::FDiv => DIVIDE,
        Op::FMod => MODULO,
        Op::FNegate => NEGATE,
        Op::FOrdEqual => EQUAL,
        Op::FUnordNotEqual => NOT_EQUAL,
        Op::FOrdLessThan => LESS,
        Op::FOrdLessThanEqual => LESS_EQUAL,
        Op::FOrdGreaterThan => GREATER,
        Op::FOrdGreaterThanEqual => GREATER_EQUAL,
        Op::IsNan => IS_NAN,
        Op::IsInf => IS_INFINITE,
        Op::ConvertFToS => FLOAT_TO_INT,
        Op::ConvertFToU => FLOAT_TO_UINT,
        Op::ConvertSToF => INT_TO_FLOAT,
        Op::ConvertUToF => UINT_TO_FLOAT,
        Op::IAdd => INTEGER_ADD,
        Op::ISub => INTEGER_SUBTRACT,
        Op::IMul => INTEGER_MULTIPLY,
        Op::SNegate => INTEGER_NEGATE,
        Op::IEqual | Op::LogicalEqual => INTEGER_EQUAL,
        Op::INotEqual | Op::LogicalNotEqual => INTEGER_NOT_EQUAL,
        Op::BitwiseAnd => AND,
        Op::BitwiseOr => OR,
        Op::BitwiseXor => XOR,
        Op::Not | Op::LogicalNot => NOT,
        Op::ShiftLeftLogical => SHIFT_LEFT,
        Op::ShiftRightArithmetic => INT_SHIFT_RIGHT,
        Op::ShiftRightLogical => UINT_SHIFT_RIGHT,
        Op::SDiv => INT_DIVIDE,
        Op::SMod => INT_MODULO,
        Op::SLessThan => INT_LESS,
        Op::SLessThanEqual => INT_LESS_EQUAL,
        Op::SGreaterThan => INT_GREATER,
        Op::SGreaterThanEqual => INT_GREATER_EQUAL,
        Op::UDiv => UINT_DIVIDE,
        Op::UMod => UINT_MODULO,
        Op::ULessThan => UINT_LESS,
        Op::ULessThanEqual => UINT_LESS_EQUAL,
        Op::UGreaterThan => UINT_GREATER,
        Op::UGreaterThanEqual => UINT_GREATER_EQUAL,
        _ => return None,
    })
}

fn glsl_kernel(function: Glsl) -> Option<Kernel> {
    use kernel::*;
    Some(match function {
        Glsl::Fma => MULTIPLY_ADD,
        Glsl::FAbs => ABS,
        Glsl::FSign => SIGN,
        Glsl::Floor => FLOOR,
        Glsl::Ceil => CEIL,
        Glsl::Trunc => TRUNC,
        Glsl::Round | Glsl::RoundEven => ROUND,
        Glsl::Fract => FRACT,
        Glsl::FMin => MIN,
        Glsl::FMax => MAX,
        Glsl::FClamp => CLAMP,
        Glsl::FMix => MIX,
        Glsl::Step => STEP,
        Glsl::SmoothStep => SMOOTHSTEP,
        Glsl::Sqrt => SQRT,
        Glsl::InverseSqrt => INVERSE_SQRT,
        Glsl::Radians => RADIANS,
        Glsl::Degrees => DEGREES,
        Glsl::Sin => SIN,
        Glsl::Cos => COS,
        Glsl::Tan => TAN,
        Glsl::Asin => ASIN,
        Glsl::Acos => ACOS,
        Glsl::Atan => ATAN,
        Glsl::Atan2 => ATAN2,
        Glsl::Tanh => TANH,
        Glsl::Exp => EXP,
        Glsl::Exp2 => EXP2,
        Glsl::Log => LOG,
        Glsl::Log2 => LOG2,
        Glsl::Pow => POW,
        Glsl::SAbs => INT_ABS,
        Glsl::SMin => INT_MIN,
        Glsl::SMax => INT_MAX,
        Glsl::SClamp => INT_CLAMP,
        Glsl::UMin => UINT_MIN,
        Glsl::UMax => UINT_MAX,
        Glsl::UClamp => UINT_CLAMP,
        _ => return None,
    })
}
