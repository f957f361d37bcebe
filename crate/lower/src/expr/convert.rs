//! Conversions between component types.

use shaderlens_base::Extension;
use shaderlens_ir::Id;
use shaderlens_types::{Scalar, Type, Value};
use spirv::Op;

use crate::{Lowerer, Target};

/// The 32-bit type of the same kind.
fn widened(scalar: Scalar) -> Scalar {
    match scalar {
        _ if scalar.is_float() => Scalar::Float,
        _ if scalar.is_signed() => Scalar::Int,
        _ => Scalar::Uint,
    }
}

impl Lowerer<'_> {
    /// `value`, which is a scalar, vector or matrix of type `from`, with each component converted to `to`.
    pub(crate) fn convert(&mut self, value: Id, from: Type, to: Scalar) -> Id {
        let Some(source) = from.scalar().filter(|&source| source != to) else { return value };
        let ty = from.with_scalar(to);
        if let Some(between) = self.stepping_stone(source, to) {
            let value = self.convert(value, from, between);
            return self.convert(value, from.with_scalar(between), to);
        }
        let op = match (source, to) {
            (Scalar::Bool, _) => {
                let (one, zero) = (self.filled(ty, 1), self.filled(ty, 0));
                return self.op(Op::Select, ty, &[value, one, zero]);
            }
            (_, Scalar::Bool) => {
                let zero = self.filled(from, 0);
                return self.op(
                    if source.is_float() { Op::FUnordNotEqual } else { Op::INotEqual },
                    ty,
                    &[value, zero],
                );
            }
            _ if source.is_float() && to.is_float() => Op::FConvert,
            _ if source.is_float() && to.is_signed() => Op::ConvertFToS,
            _ if source.is_float() => Op::ConvertFToU,
            _ if to.is_float() && source.is_signed() => Op::ConvertSToF,
            _ if to.is_float() => Op::ConvertUToF,
            _ if source.bits() == to.bits() => Op::Bitcast,
            _ if source.is_signed() || to.bits() < source.bits() && to.is_signed() => Op::SConvert,
            _ if self.site.specializing && self.target < Target::Vulkan12 => {
                return self.zero_extend(value, from, ty);
            }
            _ => Op::UConvert,
        };
        self.by_columns(op, ty, &[(value, from)])
    }

    /// The type to convert to first, when one instruction cannot do it.
    fn stepping_stone(&self, from: Scalar, to: Scalar) -> Option<Scalar> {
        // Without arithmetic on a narrow type, only its width may change.
        let is_storage_only = |scalar: Scalar| {
            let arithmetic = match scalar {
                Scalar::Half => Extension::Float16,
                Scalar::Int16 | Scalar::Uint16 => Extension::Int16,
                Scalar::Int8 | Scalar::Uint8 => Extension::Int8,
                _ => return false,
            };
            !self.ast.language.enables(arithmetic)
        };
        if is_storage_only(from) && to != widened(from) {
            Some(widened(from))
        } else if is_storage_only(to) && from != widened(to) {
            Some(widened(to))
        } else {
            (from.is_unsigned() && to.is_signed() && to.bits() > from.bits())
                .then(|| Scalar::integer(to.bits(), false))
        }
    }

    /// Does the work of `OpUConvert`, which specialisation constants have only from SPIR-V 1.4 on.
    fn zero_extend(&mut self, value: Id, from: Type, to: Type) -> Id {
        let bits = |ty: Type| ty.scalar().map_or(0, Scalar::bits);
        let extended = self.op(Op::SConvert, to, &[value]);
        if bits(to) < bits(from) {
            return extended;
        }
        let mask = self.constant(to, &[Value::Uint((1 << bits(from)) - 1); 4][..to.components()]);
        self.op(Op::BitwiseAnd, to, &[extended, mask])
    }
}
