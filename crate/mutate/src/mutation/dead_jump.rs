//! A `break` or `continue` under a constant condition that never takes it.

use serde::{Deserialize, Serialize};
use shaderlens_ir::{BlockId, Flow, Id, Role};

use super::{Effect, Mutate, effect, require};
use crate::proposer::Proposer;
use crate::recipe::Ref;
use crate::variant::Variant;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AddDeadBreak {
    /// The jump goes in front of this instruction.
    before: Ref,
    /// The merge block of the innermost loop, switch or selection.
    target: Ref,
    condition: bool,
}

impl Mutate for AddDeadBreak {
    fn check(&self, variant: &Variant) -> Option<Effect<'_>> {
        jump(variant, self.before, self.target, self.condition, break_targets)
    }

    fn propose(proposer: &mut Proposer<'_>) -> Option<Id> {
        let (before, target, condition) = choose(proposer, break_targets)?;
        let branch = proposer.attempt(Self { before, target, condition })?;
        proposer.obscure_operand(branch, 0)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AddDeadContinue {
    before: Ref,
    /// The continue target of the innermost loop.
    target: Ref,
    condition: bool,
}

impl Mutate for AddDeadContinue {
    fn check(&self, variant: &Variant) -> Option<Effect<'_>> {
        jump(variant, self.before, self.target, self.condition, continue_targets)
    }

    fn propose(proposer: &mut Proposer<'_>) -> Option<Id> {
        let (before, target, condition) = choose(proposer, continue_targets)?;
        let branch = proposer.attempt(Self { before, target, condition })?;
        proposer.obscure_operand(branch, 0)
    }
}

type Targets = fn(&Flow, BlockId) -> Vec<BlockId>;

fn break_targets(flow: &Flow, block: BlockId) -> Vec<BlockId> {
    let headers = [flow[block].construct, flow.breakable_around(block), flow[block].enclosing_loop];
    headers.into_iter().filter_map(|header| flow[header?].merge).collect()
}

fn continue_targets(flow: &Flow, block: BlockId) -> Vec<BlockId> {
    flow[block].enclosing_loop.and_then(|header| flow[header].continue_target).into_iter().collect()
}

fn choose(proposer: &mut Proposer<'_>, targets: Targets) -> Option<(Ref, Ref, bool)> {
    proposer.sample(|proposer| {
        let place = proposer.any_code()?;
        let (flow, block) = proposer.reachable(proposer.home(place))?;
        let target = proposer.choose(&targets(&flow, block))?;
        Some((proposer.refer(place), proposer.refer(flow[target].label), proposer.random.chance(50)))
    })
}

fn jump(
    variant: &Variant,
    before: Ref,
    target: Ref,
    value: bool,
    targets: Targets,
) -> Option<Effect<'static>> {
    let (place, target) = (variant.find_split(before)?, variant.find(target)?);
    let head = variant.home(place);
    let (flow, from) = variant.reachable(head)?;
    let to = flow.block(target).filter(|to| targets(&flow, from).contains(to) && flow[*to].is_reachable)?;
    require(from < to && !flow.is_in_continue_construct(from) && variant.has_plain_phis(target))?;
    require(keeps_dominance(variant, &flow, place, to))?;
    effect(move |variant| {
        let tail = variant.split(place, Role::Body);
        let condition = variant.declare_truth(value);
        variant.add_edge(head, target);
        variant.end_with_test(head, (condition, value), tail, target)
    })
}

/// Whether an edge from in front of `place` to the later block `to` passes by no definition that is needed from
/// there on.
fn keeps_dominance(variant: &Variant, flow: &Flow, place: Id, to: BlockId) -> bool {
    let Some(from) = flow.block_of(variant, place) else { return false };
    if flow[to].dominator.is_some_and(|dominator| dominator != from && flow.dominates(dominator, from)) {
        return true;
    }
    !variant.is_used_from(flow, to, &|value| {
        let home = flow.block_of(variant, value);
        home.is_some_and(|home| home != to && flow.dominates(home, to)) && !variant.is_available(value, place)
    })
}
