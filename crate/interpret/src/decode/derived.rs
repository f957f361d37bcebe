//! Operations that GLSL has no word for, and that only other compilers write. Each is spelt out in those that it has.

use shaderlens_ir::Operation::{self, Core, Glsl};
use shaderlens_types::{Scalar, Type};
use spirv::{GlslStd450Op as Function, Op};

use super::memory::space_of;
use super::{Call, Decoder, Slot, Slots};
use crate::word;

/// A scalar or a vector.
#[derive(Clone)]
struct Typed {
    ty: Type,
    words: Slots,
}

impl Decoder<'_> {
    pub(super) fn derived(
        &mut self,
        operation: Operation,
        types: &[Type],
        arguments: &[&[Slot]],
        result: Type,
    ) -> Option<Slots> {
        let typed = types.iter().zip(arguments).map(|(&ty, words)| Typed { ty, words: words.to_vec() });
        let value = match (operation, typed.collect::<Vec<_>>().as_slice()) {
            _ if types.iter().chain([&result]).any(|ty| ty.scalar().is_none()) => return None,
            (Core(Op::SRem), [x, y]) => {
                let quotient = self.typed(Core(Op::SDiv), &[x, y], result)?;
                let whole = self.typed(Core(Op::IMul), &[&quotient, y], result)?;
                self.typed(Core(Op::ISub), &[x, &whole], result)
            }
            (Core(Op::FRem), [x, y]) => {
                let quotient = self.typed(Core(Op::FDiv), &[x, y], result)?;
                let quotient = self.typed(Glsl(Function::Trunc), &[&quotient], result)?;
                let whole = self.typed(Core(Op::FMul), &[&quotient, y], result)?;
                self.typed(Core(Op::FSub), &[x, &whole], result)
            }
            (Core(op @ (Op::FOrdNotEqual | Op::FUnordEqual)), [x, y]) => {
                let less = self.typed(Core(Op::FOrdLessThan), &[x, y], result)?;
                let greater = self.typed(Core(Op::FOrdGreaterThan), &[x, y], result)?;
                let join = if op == Op::FOrdNotEqual { Op::LogicalNotEqual } else { Op::LogicalEqual };
                self.typed(Core(join), &[&less, &greater], result)
            }
            (Core(Op::QuantizeToF16), [x]) => {
                let half = self.typed(Core(Op::FConvert), &[x], result.with_scalar(Scalar::Half))?;
                self.typed(Core(Op::FConvert), &[&half], result)
            }
            (Core(op @ (Op::SDot | Op::UDot | Op::SUDot)), [x, y, ..]) => {
                self.integer_dot(op, [x, y], result)
            }
            (Glsl(Function::NMin), [x, y]) => self.passing_over_nan(Function::FMin, x, y),
            (Glsl(Function::NMax), [x, y]) => self.passing_over_nan(Function::FMax, x, y),
            (Glsl(Function::NClamp), [x, low, high]) => {
                let raised = self.passing_over_nan(Function::FMax, x, low)?;
                self.passing_over_nan(Function::FMin, &raised, high)
            }
            _ => None,
        };
        Some(value?.words)
    }

    fn typed(&mut self, operation: Operation, arguments: &[&Typed], ty: Type) -> Option<Typed> {
        let (types, words): (Vec<_>, Vec<_>) =
            arguments.iter().map(|it| (it.ty, it.words.as_slice())).unzip();
        Some(Typed { ty, words: self.compute(operation, &types, &words, ty, word::size(ty) as u32)? })
    }

    /// `function` of `x` and `y`, of which each stands in for the other where that is a NaN.
    fn passing_over_nan(&mut self, function: Function, x: &Typed, y: &Typed) -> Option<Typed> {
        let mut or_else = |value: &Typed, other: &Typed| {
            let is_nan = self.typed(Core(Op::IsNan), &[value], value.ty.with_scalar(Scalar::Bool))?.words;
            let size = word::count(word::scalar(value.ty));
            let pairs = other.words.iter().zip(&value.words).enumerate();
            let words =
                pairs.map(|(at, (&other, &own))| self.select(is_nan[at / size], other, own)).collect();
            Some(Typed { ty: value.ty, words })
        };
        let (left, right) = (or_else(x, y)?, or_else(y, x)?);
        self.typed(Glsl(function), &[&left, &right], x.ty)
    }

    /// A scalar operand holds four bytes.
    fn integer_dot(&mut self, op: Op, operands: [&Typed; 2], result: Type) -> Option<Typed> {
        let mut widen = |value: &Typed, is_signed: bool| {
            let vector = match value.ty {
                Type::Scalar(_) => self.typed(Core(Op::Bitcast), &[value], Type::Vector(Scalar::Uint8, 4))?,
                _ => value.clone(),
            };
            let conversion = if is_signed { Op::SConvert } else { Op::UConvert };
            self.typed(Core(conversion), &[&vector], vector.ty.with_scalar(result.scalar()?))
        };
        let (x, y) = (widen(operands[0], op != Op::UDot)?, widen(operands[1], op == Op::SDot)?);
        let products = self.typed(Core(Op::IMul), &[&x, &y], x.ty)?.words;
        let mut terms =
            products.chunks(word::size(result)).map(|words| Typed { ty: result, words: words.to_vec() });
        let first = terms.next()?;
        terms.try_fold(first, |sum, term| self.typed(Core(Op::IAdd), &[&sum, &term], result))
    }

    /// `Modf` or `Frexp`, which store their second result through a pointer.
    pub(super) fn split_into_memory(&mut self, call: Call, function: Function) -> Option<Slots> {
        let (class, pointee) = self.module.pointee(self.type_of(call.at(1))?)?;
        let (ty, value) = (self.numeric(call.ty), self.value(call.at(0)));
        let whole = if function == Function::Modf { Function::ModfStruct } else { Function::FrexpStruct };
        let count = value.len() as u32 + self.sizes.words(pointee);
        let mut first = self.compute(Glsl(whole), &[ty], &[&value], Type::Void, count)?;
        let (second, address) = (first.split_off(value.len()), self.word(call.at(1)));
        self.store(space_of(class), address, &second);
        Some(first)
    }
}
