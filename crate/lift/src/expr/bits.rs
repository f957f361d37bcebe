//! The same bits as another type, and buffer references as numbers.

use shaderlens_ast::ExprId;
use shaderlens_base::Extension;
use shaderlens_builtins::Function;
use shaderlens_types::{Scalar, Type};

use super::convert::with_sign;
use super::{Exprs, Operands};
use crate::lifter::Lifter;

const ADDRESS: Type = Type::Vector(Scalar::Uint, 2);

impl Lifter<'_> {
    pub(super) fn bitcast(&mut self, it: Operands) -> Option<ExprId> {
        let (id, from) = (it.id(0)?, self.type_of(it.id(0)?)?);
        let (Some(source), Some(target)) = (from.scalar(), it.ty.scalar()) else {
            let value = self.value_as(id, with_sign(from, false))?;
            return self.reference_cast(value, it.ty);
        };
        let mut value = [self.value(id)?];
        if self.ty_of(value[0]).scalar() == Some(Scalar::Bool) {
            value[0] = self.convert(value[0], from)?;
        }
        if source.bits() == target.bits() {
            if source.is_integer() && target.is_integer() {
                self.raise(&mut value);
            }
            return self.reinterpret(value[0], target);
        }
        if source.bits() as usize * from.components() != target.bits() as usize * it.ty.components() {
            return None;
        }
        let ([value], count) = (value, from.components().min(it.ty.components()) as u8);
        if count == 1 {
            return self.repack(value, it.ty);
        }
        let (whole, step) = (self.stable(value), from.components() as u8 / count);
        let mut pieces = Exprs::new();
        for piece in 0..count {
            let copy = self.ast.copy_expr(whole);
            let part = self.swizzle(copy, &[0, 1, 2, 3][usize::from(piece * step)..][..step.into()])?;
            pieces.push(self.repack(part, Type::vector(target, it.ty.components() as u8 / count))?);
        }
        self.vector(target, &pieces)
    }

    /// `value` with the bits of each component read as a `to`, which is as wide.
    fn reinterpret(&mut self, value: ExprId, to: Scalar) -> Option<ExprId> {
        use Function::*;
        let function = match (self.ty_of(value).scalar()?, to) {
            (Scalar::Float, Scalar::Int) => FloatBitsToInt,
            (Scalar::Float, Scalar::Uint) => FloatBitsToUint,
            (Scalar::Int, Scalar::Float) => IntBitsToFloat,
            (Scalar::Uint, Scalar::Float) => UintBitsToFloat,
            (Scalar::Double, Scalar::Int64) => DoubleBitsToInt64,
            (Scalar::Double, Scalar::Uint64) => DoubleBitsToUint64,
            (Scalar::Int64, Scalar::Double) => Int64BitsToDouble,
            (Scalar::Uint64, Scalar::Double) => Uint64BitsToDouble,
            (Scalar::Half, Scalar::Int16) => Float16BitsToInt16,
            (Scalar::Half, Scalar::Uint16) => Float16BitsToUint16,
            (Scalar::Int16, Scalar::Half) => Int16BitsToFloat16,
            (Scalar::Uint16, Scalar::Half) => Uint16BitsToFloat16,
            _ => return Some(self.cast(value, to)),
        };
        self.call(function, &[value])
    }

    /// The bits of a vector as one scalar, or those of a scalar as a vector.
    fn repack(&mut self, value: ExprId, to: Type) -> Option<ExprId> {
        use Function::*;
        use Scalar::{Double, Half, Int8, Int16, Uint};
        let (from, target) = (self.ty_of(value).scalar()?, to.scalar()?);
        let is_signed = from.is_signed() || target.is_signed();
        let by_sign = |signed, unsigned| {
            (if is_signed { signed } else { unsigned }, Scalar::integer(from.bits(), is_signed))
        };
        let (function, source) = match (from.bits(), target.bits()) {
            (32, 64) if target == Double => (PackDouble2x32, Uint),
            (64, 32) if from == Double => (UnpackDouble2x32, Double),
            (16, 32) if from == Half => (PackFloat2x16, Half),
            (32, 16) if target == Half => (UnpackFloat2x16, Uint),
            (32, 64) => by_sign(PackInt2x32, PackUint2x32),
            (64, 32) => by_sign(UnpackInt2x32, UnpackUint2x32),
            (16, 32) => by_sign(PackInt2x16, PackUint2x16),
            (32, 16) => by_sign(UnpackInt2x16, UnpackUint2x16),
            (16, 64) => by_sign(PackInt4x16, PackUint4x16),
            (64, 16) => by_sign(UnpackInt4x16, UnpackUint4x16),
            (8, 16) => by_sign(Pack16, Pack16),
            (8, 32) => by_sign(Pack32, Pack32),
            _ => by_sign(Unpack8, Unpack8),
        };
        // A float of 16 or 64 bits passes through the integer of its width.
        for scalar in [from, target].into_iter().filter(|_| !matches!(source, Half | Double)) {
            match scalar {
                Half if function != UnpackFloat2x16 => self.require_arithmetic(Type::Scalar(Int16)),
                Double if function != PackDouble2x32 => self.require_arithmetic(Type::Scalar(Scalar::Int64)),
                Int8 | Scalar::Uint8 => self.require_arithmetic(Type::Scalar(Int8)),
                _ => {}
            }
        }
        let value = self.reinterpret(value, source)?;
        let packed = self.call(function, &[value])?;
        self.reinterpret(packed, target)
    }

    /// A conversion to or from a reference. Numbers go by way of an address of 64 bits.
    pub(crate) fn reference_cast(&mut self, mut value: ExprId, to: Type) -> Option<ExprId> {
        let number = [self.ty_of(value), to].into_iter().find(|ty| ty.scalar().is_some());
        let address = match number {
            Some(Type::Vector(..)) => ADDRESS,
            Some(_) => Type::Scalar(Scalar::Uint64),
            None => return Some(self.build().construct(to, &[value])),
        };
        if address == ADDRESS {
            self.require(Extension::BufferReferenceUvec2)
        } else {
            self.require_arithmetic(address)
        }
        if to.scalar().is_some() {
            value = self.build().construct(address, &[value]);
            return self.convert(value, to);
        }
        value = self.convert(value, address)?;
        // glslang takes a reference that is made from a constant for one itself, and then fails on its members.
        if self.literal_values(value).is_some() {
            value = self.spill(value, None);
        }
        Some(self.build().construct(to, &[value]))
    }
}
