//! Changing an order that means nothing.

use serde::{Deserialize, Serialize};
use shaderlens_ir::Id;
use shaderlens_opt::is_commutative;
use spirv::Op;

use super::{Effect, Mutate, effect, require};
use crate::proposer::Proposer;
use crate::recipe::Ref;
use crate::variant::Variant;

/// The effect of putting `id` behind `next`, which follows it.
fn swap_with(id: Id, next: Id) -> Option<Effect<'static>> {
    effect(move |variant| {
        variant.move_before(id, next);
        id
    })
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MoveBlockDown {
    block: Ref,
}

impl Mutate for MoveBlockDown {
    fn check(&self, variant: &Variant) -> Option<Effect<'_>> {
        let label = variant.find(self.block)?;
        let ((flow, block), next) = (variant.reachable(label)?, variant.next(label)?);
        require(
            flow.block(next).is_some_and(|next| flow[next].is_reachable && !flow.dominates(block, next)),
        )?;
        swap_with(label, next)
    }

    fn propose(proposer: &mut Proposer<'_>) -> Option<Id> {
        proposer.sample(|proposer| {
            let label = proposer.any(Op::Label)?;
            proposer.attempt(Self { block: proposer.refer(label) })
        })
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MoveInstructionDown {
    instruction: Ref,
}

impl Mutate for MoveInstructionDown {
    fn check(&self, variant: &Variant) -> Option<Effect<'_>> {
        let id = variant.find_place(self.instruction)?;
        let next = variant
            .next(id)
            .filter(|&next| variant.next(next).is_some_and(|after| variant.is_place(after)))?;
        require(
            (variant.is_pure(id) || variant.is_pure(next)) && !variant.operands(next).contains(&id.into()),
        )?;
        swap_with(id, next)
    }

    fn propose(proposer: &mut Proposer<'_>) -> Option<Id> {
        proposer.sample(|proposer| {
            let id = proposer.any_code()?;
            proposer.attempt(Self { instruction: proposer.refer(id) })
        })
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MoveFunctionDown {
    function: Ref,
}

impl Mutate for MoveFunctionDown {
    fn check(&self, variant: &Variant) -> Option<Effect<'_>> {
        let function = variant.find_op(self.function, Op::Function)?;
        // Functions without a body stand first.
        variant.blocks(function).next()?;
        swap_with(function, variant.next(function)?)
    }

    fn propose(proposer: &mut Proposer<'_>) -> Option<Id> {
        let function = proposer.any(Op::Function)?;
        proposer.attempt(Self { function: proposer.refer(function) })
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SwapCommutableOperands {
    instruction: Ref,
}

impl Mutate for SwapCommutableOperands {
    fn check(&self, variant: &Variant) -> Option<Effect<'_>> {
        let id = variant.find(self.instruction).filter(|&id| is_commutative(variant[id].op))?;
        effect(move |variant| {
            variant.operands_mut(id).reverse();
            id
        })
    }

    fn propose(proposer: &mut Proposer<'_>) -> Option<Id> {
        let id =
            proposer.sample(|proposer| proposer.any_code().filter(|&id| is_commutative(proposer[id].op)))?;
        proposer.attempt(Self { instruction: proposer.refer(id) })
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SwapPhiOperands {
    phi: Ref,
    /// The pair, from 0, that changes places with the first.
    pair: u32,
}

impl Mutate for SwapPhiOperands {
    fn check(&self, variant: &Variant) -> Option<Effect<'_>> {
        let (phi, pair) = (variant.find_op(self.phi, Op::Phi)?, self.pair as usize);
        require((1..variant.operands(phi).len() / 2).contains(&pair))?;
        effect(move |variant| {
            variant.operands_mut(phi).as_chunks_mut::<2>().0.swap(0, pair);
            phi
        })
    }

    fn propose(proposer: &mut Proposer<'_>) -> Option<Id> {
        let phi = proposer.any(Op::Phi)?;
        let last = (proposer.operands(phi).len() as u32 / 2).saturating_sub(1);
        let pair = proposer.random.between(1, last);
        proposer.attempt(Self { phi: proposer.refer(phi), pair })
    }
}
