//! Other ways to write one instruction.

use serde::{Deserialize, Serialize};
use shaderlens_ir::{Id, Operand};
use shaderlens_opt::{Inspect, Operands};
use spirv::Op;

use super::{Effect, Mutate, effect, require};
use crate::proposer::Proposer;
use crate::recipe::Ref;
use crate::variant::{Slot, Variant};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SwapBranchOperands {
    branch: Ref,
}

impl Mutate for SwapBranchOperands {
    fn check(&self, variant: &Variant) -> Option<Effect<'_>> {
        let branch = variant.find_op(self.branch, Op::BranchConditional)?;
        let Slot { value, ty, before, .. } = variant.slot(branch, 0)?;
        effect(move |variant| {
            let negated = variant.compute(before, Op::LogicalNot, ty, &[value]);
            let operands = variant.operands_mut(branch);
            operands[0] = negated.into();
            // The targets, and their weights if there are any.
            operands[1..].chunks_mut(2).for_each(<[Operand]>::reverse);
            let function = variant.function_of(branch);
            variant.forget_flow(function);
            branch
        })
    }

    fn propose(proposer: &mut Proposer<'_>) -> Option<Id> {
        let branch = proposer.any(Op::BranchConditional)?;
        proposer.attempt(Self { branch: proposer.refer(branch) })
    }
}

/// Comparisons of which exactly one holds, also for a NaN.
const OPPOSITES: [[Op; 2]; 10] = [
    [Op::IEqual, Op::INotEqual],
    [Op::ULessThan, Op::UGreaterThanEqual],
    [Op::UGreaterThan, Op::ULessThanEqual],
    [Op::SLessThan, Op::SGreaterThanEqual],
    [Op::SGreaterThan, Op::SLessThanEqual],
    [Op::FOrdEqual, Op::FUnordNotEqual],
    [Op::FOrdLessThan, Op::FUnordGreaterThanEqual],
    [Op::FOrdGreaterThan, Op::FUnordLessThanEqual],
    [Op::FOrdLessThanEqual, Op::FUnordGreaterThan],
    [Op::FOrdGreaterThanEqual, Op::FUnordLessThan],
];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct InvertComparison {
    comparison: Ref,
}

impl Mutate for InvertComparison {
    fn check(&self, variant: &Variant) -> Option<Effect<'_>> {
        let id = variant.find_place(self.comparison)?;
        let opposite = OPPOSITES.as_flattened().iter().position(|&op| op == variant[id].op)? ^ 1;
        effect(move |variant| {
            let (copy, label, previous) = (variant.copy(id), variant.home(id), variant.previous(id));
            variant[copy].op = OPPOSITES.as_flattened()[opposite];
            variant.admit(label, previous, copy);
            variant.rewrite(id, Op::LogicalNot, &[copy.into()]);
            id
        })
    }

    fn propose(proposer: &mut Proposer<'_>) -> Option<Id> {
        let id = proposer.sample(|proposer| {
            let op = proposer.random.pick(OPPOSITES.as_flattened());
            proposer.any(op)
        })?;
        proposer.attempt(Self { comparison: proposer.refer(id) })
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MakeVectorOperationDynamic {
    instruction: Ref,
}

impl Mutate for MakeVectorOperationDynamic {
    fn check(&self, variant: &Variant) -> Option<Effect<'_>> {
        use Operand::Literal;
        let id = variant.find(self.instruction)?;
        let (op, vector, component, index) = match (variant[id].op, variant.operands(id)) {
            (Op::CompositeExtract, &[vector, Literal(index)]) => {
                (Op::VectorExtractDynamic, vector, None, index)
            }
            (Op::CompositeInsert, &[part, vector, Literal(index)]) => {
                (Op::VectorInsertDynamic, vector, Some(part), index)
            }
            _ => return None,
        };
        require(variant.plain_type_of(vector.id()?).is_some() && index < variant.vector_size(vector.id()?)?)?;
        effect(move |variant| {
            let index = variant.declare_uint(index).into();
            variant.rewrite(
                id,
                op,
                &Operands::from_iter([vector].into_iter().chain(component).chain([index])),
            );
            id
        })
    }

    fn propose(proposer: &mut Proposer<'_>) -> Option<Id> {
        let op = proposer.random.pick(&[Op::CompositeExtract, Op::CompositeInsert]);
        let id = proposer.any(op)?;
        proposer.attempt(Self { instruction: proposer.refer(id) })?;
        proposer.obscure_operand(id, proposer.operands(id).len() - 1)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ToggleAccessChain {
    chain: Ref,
}

impl Mutate for ToggleAccessChain {
    fn check(&self, variant: &Variant) -> Option<Effect<'_>> {
        let chain = variant.find(self.chain)?;
        let op = match variant[chain].op {
            Op::AccessChain if variant.access(chain).is_some() => Op::InBoundsAccessChain,
            Op::InBoundsAccessChain => Op::AccessChain,
            _ => return None,
        };
        effect(move |variant| {
            let operands = Operands::from(variant.operands(chain));
            variant.rewrite(chain, op, &operands);
            chain
        })
    }

    fn propose(proposer: &mut Proposer<'_>) -> Option<Id> {
        let op = proposer.random.pick(&[Op::AccessChain, Op::AccessChain, Op::InBoundsAccessChain]);
        let chain = proposer.any(op)?;
        proposer.attempt(Self { chain: proposer.refer(chain) })
    }
}
