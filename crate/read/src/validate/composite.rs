//! The instructions that build composites, take them apart, and point into them.

use shaderlens_ir::{Id, Operand};
use spirv::Op;

use super::instruction::Call;
use super::types::Class;
use super::{Validator, Verdict, require};

/// The component of a shuffle that is left undefined.
const NO_COMPONENT: u32 = u32::MAX;

impl Validator<'_> {
    pub(super) fn composite(&self, op: Op, call: Call<'_>) -> Verdict {
        let module = self.module;
        let (Some(result), mut types) = (call.result, call.ids().filter_map(|used| module[used].ty)) else {
            return Ok(());
        };
        let literals = || call.operands.iter().filter_map(|operand| operand.word());
        match (op, types.next(), types.next()) {
            (Op::CompositeConstruct | Op::ConstantComposite | Op::SpecConstantComposite, ..) => {
                self.construction(op, result, call)
            }
            (Op::CompositeExtract, Some(whole), _) => self.leads_to(whole, &mut literals(), result),
            (Op::CompositeInsert, Some(part), _) => self.leads_to(result, &mut literals(), part),
            (Op::VectorExtractDynamic, Some(vector), _) => require(
                self.shapes[vector].scalar == Some(result),
                "needs the type of a component as its result",
            ),
            (Op::VectorShuffle, Some(left), Some(right)) => {
                let [result, left, right] = [result, left, right].map(|ty| self.shapes[ty]);
                require(
                    left.scalar == result.scalar && right.scalar == result.scalar,
                    "mixes types of components",
                )?;
                require(
                    literals().count() == result.rows.into(),
                    "must pick as many components as its result has",
                )?;
                let is_there = |lane| lane < u32::from(left.rows + right.rows) || lane == NO_COMPONENT;
                require(literals().all(is_there), "picks a component that its vectors do not have")
            }
            (Op::CopyLogical, Some(from), _) => {
                require(self.match_logically(from, result), "needs types that match")
            }
            (Op::AccessChain | Op::InBoundsAccessChain, Some(base), _) => self.chain(base, call, 1, result),
            (Op::PtrAccessChain, Some(base), _) => self.chain(base, call, 2, result),
            (Op::ArrayLength, Some(pointer), _) => {
                let block =
                    module.pointee(pointer).map(|(_, ty)| ty).filter(|&ty| module[ty].op == Op::TypeStruct);
                let array =
                    block.zip(literals().next()).and_then(|(block, member)| module.part_type(block, member));
                require(
                    array.is_some_and(|ty| module[ty].op == Op::TypeRuntimeArray),
                    "needs a block's runtime array",
                )
            }
            _ => Ok(()),
        }
    }

    /// The number of parts of `ty`, unless it is known only when the shader runs. Other types have none.
    fn part_count(&self, ty: Id) -> Option<u32> {
        let module = self.module;
        match (module[ty].op, module.operands(ty)) {
            (Op::TypeVector | Op::TypeMatrix, &[_, count]) => count.word(),
            (Op::TypeArray, &[_, Operand::Id(length)]) => module.constant_index(length),
            (Op::TypeRuntimeArray, _) => None,
            (Op::TypeStruct, members) => Some(members.len() as u32),
            _ => Some(0),
        }
    }

    fn construction(&self, op: Op, ty: Id, call: Call<'_>) -> Verdict {
        let module = self.module;
        let is_composite =
            matches!(module[ty].op, Op::TypeVector | Op::TypeMatrix | Op::TypeArray | Op::TypeStruct);
        require(is_composite, "needs a vector, matrix, array or struct as its result")?;
        let takes_vectors = op == Op::CompositeConstruct && module[ty].op == Op::TypeVector;
        let mut count = 0;
        for part in call.ids() {
            let shape = self.shape_of(part);
            let is_vector = takes_vectors && shape.columns == 1 && shape.scalar == self.shapes[ty].scalar;
            if !is_vector && module.part_type(ty, count).is_some_and(|wanted| module[part].ty != Some(wanted))
            {
                return Err(format!("needs {} to have the type of the part that it fills", self.show(part)));
            }
            count += if is_vector { shape.rows.into() } else { 1 };
        }
        match self.part_count(ty) {
            Some(wanted) if wanted != count => {
                Err(format!("gives {count} parts to a type that has {wanted}"))
            }
            _ => Ok(()),
        }
    }

    fn part(&self, ty: Id, index: u32) -> Result<Id, String> {
        let part = self
            .module
            .part_type(ty, index)
            .filter(|_| self.part_count(ty).is_none_or(|count| index < count));
        part.ok_or_else(|| format!("asks for part {index} of {}, which has no such part", self.show(ty)))
    }

    fn leads_to(&self, mut ty: Id, path: &mut dyn Iterator<Item = u32>, part: Id) -> Verdict {
        let whole = ty;
        for index in path {
            ty = self.part(ty, index)?;
        }
        require(ty != whole, "needs at least one index")?;
        require(ty == part, "has indices that lead to a part of another type")
    }

    /// The ids from `first_index` on choose a part of what `base` points to.
    fn chain(&self, base: Id, call: Call<'_>, first_index: usize, result: Id) -> Verdict {
        let module = self.module;
        let Some((class, mut ty)) = module.pointee(base) else { return Ok(()) };
        for (position, index) in call.ids().enumerate().skip(1) {
            let shape = self.shape_of(index);
            require(shape.class == Class::Int && shape.rows == 1, "needs integers as its indices")?;
            ty = match module[ty].op {
                _ if position < first_index => ty,
                Op::TypeStruct => {
                    self.part(ty, module.constant_index(index).ok_or("needs a constant to choose a member")?)?
                }
                _ => self.part(ty, 0)?,
            };
        }
        require(
            module.pointee(result) == Some((class, ty)),
            "needs a pointer to the chosen part as its result",
        )
    }

    fn match_logically(&self, left: Id, right: Id) -> bool {
        let module = self.module;
        let members = if module[left].op == Op::TypeStruct { usize::MAX } else { 1 };
        let mut pairs = module.operand_ids(left).zip(module.operand_ids(right)).take(members);
        left == right
            || matches!(module[left].op, Op::TypeStruct | Op::TypeArray)
                && module[left].op == module[right].op
                && self.part_count(left) == self.part_count(right)
                && pairs.all(|(left, right)| self.match_logically(left, right))
    }
}
