//! Putting values together and taking them apart. Constants stay constants.

use shaderlens_ir::{Id, Operand};
use shaderlens_types::Type;
use smallvec::SmallVec;
use spirv::Op;

use crate::Lowerer;
use crate::lowerer::{Operands, with_ids};

impl Lowerer<'_> {
    /// The value of type `ty` that consists of `parts`. Those of a vector may be vectors.
    pub(crate) fn construct(&mut self, ty: Type, parts: &[Id]) -> Id {
        let type_id = self.ty(ty);
        let operands = with_ids(&[], parts);
        match ty {
            Type::Vector(_, size) if parts.len() != size.into() => {
                self.emit(Op::CompositeConstruct, type_id, &operands)
            }
            _ => self.construct_as(type_id, &operands),
        }
    }

    /// The value of the SPIR-V type `ty`, from one operand for each of its parts.
    pub(crate) fn construct_as(&mut self, ty: Id, parts: &[Operand]) -> Id {
        let mut op = Op::ConstantComposite;
        for part in parts.iter().filter_map(|part| part.id()) {
            match self.module[part].op {
                Op::Constant
                | Op::ConstantTrue
                | Op::ConstantFalse
                | Op::ConstantComposite
                | Op::ConstantNull => {}
                other if other.is_constant() => op = Op::SpecConstantComposite,
                _ => {
                    self.check_length(parts.len());
                    return self.emit(Op::CompositeConstruct, ty, parts);
                }
            }
        }
        self.composite_constant(op, ty, parts)
    }

    /// The vector of type `to` with the scalar `value` in each component, or `value` if it needs no widening.
    pub(crate) fn splat(&mut self, value: Id, to: Type) -> Id {
        match to {
            Type::Vector(_, size) if Some(self.ty(to)) != self.module[value].ty => {
                self.construct(to, &[value; 4][..size.into()])
            }
            _ => value,
        }
    }

    /// The part of `value` at `indices`, which has the type `ty`.
    pub(crate) fn extract(&mut self, ty: Type, value: Id, indices: &[u32]) -> Id {
        let ty = self.ty(ty);
        let indices: SmallVec<[Operand; 2]> = indices.iter().copied().map(Operand::Literal).collect();
        self.extract_as(ty, value, &indices)
    }

    pub(crate) fn extract_as(&mut self, ty: Id, mut value: Id, mut indices: &[Operand]) -> Id {
        while let [Operand::Literal(index), rest @ ..] = indices
            && matches!(self.module[value].op, Op::ConstantComposite | Op::SpecConstantComposite)
            && let Some(&Operand::Id(part)) = self.module.operands(value).get(*index as usize)
        {
            (value, indices) = (part, rest);
        }
        if indices.is_empty() {
            return value;
        }
        let mut operands = Operands::from_slice(&[value.into()]);
        operands.extend_from_slice(indices);
        self.emit(Op::CompositeExtract, ty, &operands)
    }

    /// The components `lanes` of `value`, which is a scalar or vector of type `from`.
    pub(crate) fn shuffle(&mut self, value: Id, from: Type, lanes: &[u8]) -> Id {
        let Some(scalar) = from.scalar() else { return value };
        let ty = Type::vector(scalar, lanes.len() as u8);
        match (from, lanes) {
            (Type::Scalar(_), _) => self.splat(value, ty),
            _ if lanes.iter().copied().eq(0..from.components() as u8) => value,
            (_, &[lane]) => self.extract(ty, value, &[lane.into()]),
            _ if self.module[value].op == Op::ConstantComposite => {
                let part = |&lane: &u8| self.extract(Type::Scalar(scalar), value, &[lane.into()]);
                let parts: SmallVec<[Id; 4]> = lanes.iter().map(part).collect();
                self.construct(ty, &parts)
            }
            _ => {
                let mut operands = with_ids(&[], &[value, value]);
                operands.extend(lanes.iter().map(|&lane| Operand::Literal(lane.into())));
                let ty = self.ty(ty);
                self.emit(Op::VectorShuffle, ty, &operands)
            }
        }
    }
}
