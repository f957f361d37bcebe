//! Splitting a block, and joining two.

use serde::{Deserialize, Serialize};
use shaderlens_ir::{Id, Role};
use shaderlens_opt::{Inspect, Operands};
use spirv::Op;

use super::{Effect, Mutate, effect, require};
use crate::proposer::Proposer;
use crate::recipe::Ref;
use crate::variant::Variant;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SplitBlock {
    before: Ref,
}

impl Mutate for SplitBlock {
    fn check(&self, variant: &Variant) -> Option<Effect<'_>> {
        let place = variant.find_split(self.before)?;
        effect(move |variant| {
            variant.split(place, Role::Body);
            place
        })
    }

    fn propose(proposer: &mut Proposer<'_>) -> Option<Id> {
        let place = proposer.place()?;
        proposer.attempt(Self { before: proposer.refer(place) })
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MergeBlocks {
    /// The block that takes in its successor.
    block: Ref,
}

impl Mutate for MergeBlocks {
    fn check(&self, variant: &Variant) -> Option<Effect<'_>> {
        let label = variant.find(self.block)?;
        let ((flow, block), successor) = (variant.reachable(label)?, variant.sole_successor(label)?);
        let next = flow.block(successor)?;
        require(
            flow.predecessors(next) == [block]
                && flow[next].named_by.is_none()
                && flow[next].continue_target.is_none(),
        )?;
        effect(move |variant| {
            for phi in variant.phis(successor) {
                let value = Operands::from_iter(variant.operands(phi).first().copied());
                variant.rewrite(phi, Op::CopyObject, &value);
            }
            let (function, branch) = (variant.home(label), variant.terminator(label));
            while let Some(id) = variant.first(successor) {
                variant.move_before(branch, id);
            }
            variant.remove(branch);
            variant.remove(successor);
            variant.hand_over_edges(successor, label);
            variant.forget_flow(function);
            variant.terminator(label)
        })
    }

    fn propose(proposer: &mut Proposer<'_>) -> Option<Id> {
        proposer.sample(|proposer| {
            let branch = proposer.any(Op::Branch)?;
            proposer.attempt(Self { block: proposer.refer(proposer.home(branch)) })
        })
    }
}
