//! Short questions about instructions and blocks.

use shaderlens_ir::{Id, Module, Operand, Section};
use spirv::Op;

/// Questions that passes ask of a module.
pub trait Inspect {
    /// The operand at `position`, if it is an id.
    fn argument(&self, id: Id, position: usize) -> Option<Id>;
    /// The instruction that ends the block `label`.
    fn terminator(&self, label: Id) -> Id;
    /// Whether the block `label` ends with a return.
    fn returns(&self, label: Id) -> bool;
    /// The phis of the block `label`.
    fn phis(&self, label: Id) -> Vec<Id>;
    /// The values of a phi, each with the label of the block that it comes from.
    fn incoming(&self, phi: Id) -> impl Iterator<Item = (Id, Id)>;
    /// Whether `id` is a constant that cannot be specialised.
    fn is_known(&self, id: Id) -> bool;
    /// Whether `id` has a decoration that passes do not know.
    fn is_decorated(&self, id: Id) -> bool;
    /// The number of parts of the composite type `ty`, if that is fixed.
    fn part_count(&self, ty: Id) -> Option<u32>;
    /// The number of components of `value`, if it is a vector.
    fn vector_size(&self, value: Id) -> Option<u32>;
    /// The functions at which the shader starts.
    fn entry_functions(&self) -> impl Iterator<Item = Id>;
}

impl Inspect for Module {
    #[inline]
    fn argument(&self, id: Id, position: usize) -> Option<Id> {
        self.operands(id).get(position)?.id()
    }

    #[inline]
    fn terminator(&self, label: Id) -> Id {
        self.last(label).unwrap_or(label)
    }

    fn returns(&self, label: Id) -> bool {
        matches!(self[self.terminator(label)].op, Op::Return | Op::ReturnValue)
    }

    fn phis(&self, label: Id) -> Vec<Id> {
        self.children(label).take_while(|&id| self[id].op == Op::Phi).collect()
    }

    fn incoming(&self, phi: Id) -> impl Iterator<Item = (Id, Id)> {
        self.operands(phi).as_chunks().0.iter().filter_map(|[value, label]| value.id().zip(label.id()))
    }

    #[inline]
    fn is_known(&self, id: Id) -> bool {
        use Op::*;
        matches!(self[id].op, ConstantTrue | ConstantFalse | Constant | ConstantComposite | ConstantNull)
    }

    #[inline]
    fn is_decorated(&self, id: Id) -> bool {
        self.annotations(id).next().is_some()
    }

    fn part_count(&self, ty: Id) -> Option<u32> {
        match (self[ty].op, self.operands(ty)) {
            (Op::TypeVector | Op::TypeMatrix, &[_, Operand::Literal(count)]) => Some(count),
            (Op::TypeArray, &[_, Operand::Id(length)]) => self.constant_index(length),
            (Op::TypeStruct, members) => Some(members.len() as u32),
            _ => None,
        }
    }

    fn vector_size(&self, value: Id) -> Option<u32> {
        self.part_count(self[value].ty.filter(|&ty| self[ty].op == Op::TypeVector)?)
    }

    fn entry_functions(&self) -> impl Iterator<Item = Id> {
        self.section(Section::EntryPoints).filter_map(|entry| self.argument(entry, 1))
    }
}

/// Whether the two operands of `op` can change places.
pub fn is_commutative(op: Op) -> bool {
    use Op::*;
    matches!(op, IAdd | FAdd | IMul | FMul | Dot | BitwiseOr | BitwiseXor | BitwiseAnd)
        || matches!(op, LogicalEqual | LogicalNotEqual | LogicalOr | LogicalAnd)
        || matches!(op, IEqual | INotEqual | FOrdEqual | FUnordEqual | FOrdNotEqual | FUnordNotEqual)
}
