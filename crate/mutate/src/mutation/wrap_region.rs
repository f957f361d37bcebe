//! Putting a region into a construct that runs it exactly once.
//!
//! A region is the code from one instruction up to another. It is entered only at its start, and left only at its
//! end or by leaving the function.

use serde::{Deserialize, Serialize};
use shaderlens_base::limits;
use shaderlens_ir::{BlockId, Id, Role};
use shaderlens_opt::Inspect;
use spirv::Op;

use super::{Effect, Mutate, effect, require};
use crate::proposer::Proposer;
use crate::recipe::Ref;
use crate::variant::Variant;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Region {
    first: Ref,
    /// The instruction that follows it.
    end: Ref,
}

/// The blocks around a region that has been split off.
struct Parts {
    head: Id,
    body: Id,
    /// The region's last block.
    last: Id,
    tail: Id,
}

impl Region {
    fn find(&self, variant: &Variant) -> Option<(Id, Id)> {
        let (first, end) = (variant.find_split(self.first)?, variant.find_split(self.end)?);
        require(variant.is_available(first, end))?;
        let (flow, start) = variant.reachable(variant.home(first))?;
        let stop = flow.block_of(variant, end)?;
        require(flow[start].construct == flow[stop].construct)?;
        let (sources, targets) = (start..stop, |block: &BlockId| start < *block && *block <= stop);
        for block in flow.blocks().filter(|block| (start..=stop).contains(block)) {
            let is_left_well = block == stop || flow.successors(block).iter().all(targets);
            let is_entered_well = flow
                .predecessors(block)
                .iter()
                .chain(&flow[block].named_by)
                .all(|from| sources.contains(from));
            require(
                is_left_well
                    && (block == start || is_entered_well)
                    && (flow[block].depth as usize) < limits::NESTING,
            )?;
        }
        Some((first, end))
    }

    fn propose(proposer: &mut Proposer<'_>) -> Option<Self> {
        let first = proposer.place()?;
        let (flow, mut block) = proposer.reachable(proposer.home(first))?;
        let start = block;
        for _ in 0..proposer.random.below(6) {
            let next = flow[block].merge.or(flow.successors(block).first().copied());
            block = next.filter(|&next| flow[next].construct == flow[start].construct).unwrap_or(block);
        }
        let from = if block == start { proposer.next(first) } else { proposer.first(flow[block].label) };
        let ends = Vec::from_iter(std::iter::successors(from, |&id| proposer.next(id)).take(32));
        let end = proposer.choose(&ends)?;
        Some(Self { first: proposer.refer(first), end: proposer.refer(end) })
    }
}

fn split_off(variant: &mut Variant, (first, end): (Id, Id), roles: [Role; 2]) -> Parts {
    let head = variant.home(first);
    let body = variant.split(first, roles[0]);
    let last = variant.home(end);
    Parts { head, body, last, tail: variant.split(end, roles[1]) }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct WrapInSelection {
    #[serde(flatten)]
    region: Region,
    condition: bool,
}

impl Mutate for WrapInSelection {
    fn check(&self, variant: &Variant) -> Option<Effect<'_>> {
        let region = self.region.find(variant)?;
        // All paths from a continue target must lead to the back edge, and the other arm may lead nowhere.
        let (flow, block) = variant.reachable(variant.home(region.0))?;
        require(!flow.is_in_continue_construct(block))?;
        effect(move |variant| {
            let Parts { head, body, last, tail } = split_off(variant, region, [Role::Then, Role::IfEnd]);
            let condition = variant.declare_truth(self.condition);
            variant.begin_selection(head, tail);
            // What the region defines for later code must stay on the only way there.
            let other = if defines_for_later(variant, body, tail) {
                let dead = variant.add_dead_block(last);
                variant.emit_last(dead, Op::Unreachable, None, &[]);
                dead
            } else {
                tail
            };
            variant.end_with_test(head, (condition, self.condition), body, other)
        })
    }

    fn propose(proposer: &mut Proposer<'_>) -> Option<Id> {
        let (region, condition) = (Region::propose(proposer)?, proposer.random.chance(50));
        let branch = proposer.attempt(Self { region, condition })?;
        proposer.obscure_operand(branch, 0)
    }
}

fn defines_for_later(variant: &Variant, body: Id, tail: Id) -> bool {
    let flow = variant.flow(variant.home(body));
    let Some((start, stop)) = flow.block(body).zip(flow.block(tail)) else { return true };
    variant.is_used_from(&flow, stop, &|value| {
        flow.block_of(variant, value).is_some_and(|home| (start..stop).contains(&home))
    })
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct WrapInSwitch {
    #[serde(flatten)]
    region: Region,
}

impl Mutate for WrapInSwitch {
    fn check(&self, variant: &Variant) -> Option<Effect<'_>> {
        let region = self.region.find(variant)?;
        effect(move |variant| {
            let Parts { head, body, tail, .. } = split_off(variant, region, [Role::Default, Role::SwitchEnd]);
            let selector = variant.declare_uint(0);
            variant.begin_selection(head, tail);
            variant.end_with(head, Op::Switch, &[selector.into(), body.into()])
        })
    }

    fn propose(proposer: &mut Proposer<'_>) -> Option<Id> {
        let region = Region::propose(proposer)?;
        proposer.attempt(Self { region })
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct WrapInLoop {
    #[serde(flatten)]
    region: Region,
    condition: bool,
}

impl Mutate for WrapInLoop {
    fn check(&self, variant: &Variant) -> Option<Effect<'_>> {
        let region = self.region.find(variant)?;
        effect(move |variant| {
            let Parts { head, body, last, tail } =
                split_off(variant, region, [Role::LoopBody, Role::LoopEnd]);
            let latch = variant.split(variant.terminator(last), Role::LoopContinue);
            let header = variant.begin_loop(head, body, latch, tail);
            let condition = variant.declare_truth(self.condition);
            variant.end_with_test(latch, (condition, self.condition), tail, header)
        })
    }

    fn propose(proposer: &mut Proposer<'_>) -> Option<Id> {
        let (region, condition) = (Region::propose(proposer)?, proposer.random.chance(50));
        let branch = proposer.attempt(Self { region, condition })?;
        proposer.obscure_operand(branch, 0)
    }
}
