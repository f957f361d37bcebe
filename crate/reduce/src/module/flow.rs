//! Removing and unwrapping selections and loops, and joining blocks.

use shaderlens_ir::spirv::Op;
use shaderlens_ir::{Block, BlockId, Flow, Id, Module, Operand};
use shaderlens_opt::Inspect;
use shaderlens_opt::branches::{drop_merge, jump, redirect};

use super::code::is_flow;
use super::{Draft, Offers, code_backwards};

/// The headers that can be reached, the last first, each before those inside it.
fn headers(flow: &Flow) -> Vec<BlockId> {
    let (mut ordered, mut inner) = (Vec::new(), Vec::new());
    for block in flow.blocks().rev().filter(|&block| flow[block].is_reachable && flow[block].merge.is_some())
    {
        inner.push(block);
        if flow[block].depth == 0 {
            inner.sort_by_key(|&block| flow[block].depth);
            ordered.append(&mut inner);
        }
    }
    ordered
}

/// Offers to go from a header straight to its merge block.
pub fn skip_constructs(module: &Module, offers: &mut Offers) {
    skip(module, offers, false);
}

pub fn skip_empty_constructs(module: &Module, offers: &mut Offers) {
    skip(module, offers, true);
}

fn skip(module: &Module, offers: &mut Offers, if_empty: bool) {
    let flow = Flow::new(module);
    for header in headers(&flow) {
        let Block { label, merge: Some(merge), .. } = flow[header] else { continue };
        let mut inside = flow.construct(header).skip(1).flat_map(|block| module.children(flow[block].label));
        if !if_empty || inside.all(|id| is_flow(module, id)) {
            let merge = flow[merge].label;
            offers.offer(move |draft| go_to(draft, label, merge));
        }
    }
}

/// Offers to have both arms of a selection be its merge block, which SPIR-V allows before 1.6.
pub fn empty_selections(module: &Module, offers: &mut Offers) {
    let flow = Flow::new(module);
    for header in headers(&flow).into_iter().filter(|_| module.version.0 < 6) {
        let Block { label, merge: Some(merge), continue_target: None, is_switch: false, .. } = flow[header]
        else {
            continue;
        };
        let (branch, merge) = (module.terminator(label), flow[merge].label);
        let operands = [module.operands(branch)[0], merge.into(), merge.into()];
        offers.offer(move |draft| {
            go_to(draft, label, merge);
            draft.define(branch, Op::BranchConditional, None, &operands);
        });
    }
}

/// Offers to have a loop stay one, but be left before its first trip.
pub fn empty_loops(module: &Module, offers: &mut Offers) {
    let flow = Flow::new(module);
    for header in headers(&flow) {
        if let Block { label, merge: Some(merge), continue_target: Some(_), .. } = flow[header] {
            let merge = flow[merge].label;
            offers.offer(move |draft| {
                jump(draft, label, merge);
                draft.needs_repair = true;
            });
        }
    }
}

fn go_to(draft: &mut Draft, label: Id, target: Id) {
    drop_merge(draft, label);
    jump(draft, label, target);
    let end = draft.terminator(target);
    if draft[end].op == Op::Unreachable {
        let value = draft.parent(target).and_then(|function| draft.null_like(function));
        let op = if value.is_some() { Op::ReturnValue } else { Op::Return };
        draft.define(end, op, None, &Vec::from_iter(value.map(Operand::Id)));
    }
    draft.needs_repair = true;
}

/// Offers to keep one arm of a selection, one trip of a loop, or the exit of a conditional jump.
pub fn unwrap(module: &Module, offers: &mut Offers) {
    let flow = Flow::new(module);
    for block in flow.blocks().rev().filter(|&block| flow[block].is_reachable) {
        let Block { label, merge, continue_target, .. } = flow[block];
        if let (Some(merge), Some(_)) = (merge.map(|merge| flow[merge].label), continue_target) {
            let inside: Vec<_> = flow.construct(block).map(|inner| flow[inner].label).collect();
            offers.offer(move |draft| {
                pass_on_last_values(draft, &inside);
                run_once(draft, &inside, merge);
            });
            continue;
        }
        let is_choice = module[module.terminator(label)].op != Op::Branch;
        for &next in flow.successors(block).iter().filter(|_| is_choice) {
            let target = flow[next].label;
            if merge.is_some() || flow[next].named_by.is_some_and(|header| flow[header].merge == Some(next)) {
                offers.offer(move |draft| go_to(draft, label, target));
            }
        }
    }
}

/// Has the code after a loop take, in the place of each phi of the header, the value that a trip gives it.
fn pass_on_last_values(draft: &mut Draft, inside: &[Id]) {
    let mut outside = code_backwards(draft);
    outside.retain(|&id| draft.parent(id).is_some_and(|label| !inside.contains(&label)));
    for phi in draft.phis(inside[0]) {
        let last = draft.incoming(phi).find(|(_, from)| inside.contains(from));
        if let Some((value, _)) = last {
            outside.iter().for_each(|&id| redirect(draft, id, phi, value));
        }
    }
}

/// `inside` are the blocks of a loop, its header first.
fn run_once(draft: &mut Draft, inside: &[Id], merge: Id) {
    drop_merge(draft, inside[0]);
    for &label in inside {
        let end = draft.terminator(label);
        redirect(draft, end, inside[0], merge);
        let targets: Vec<_> = draft.successors(label).collect();
        if targets.len() > 1 && draft.merge_instruction(label).is_none() && targets.contains(&merge) {
            jump(draft, label, targets.into_iter().find(|&target| target != merge).unwrap_or(merge));
        }
    }
    draft.needs_repair = true;
}

/// Offers to move a block into the only one that leads to it.
pub fn join_blocks(module: &Module, offers: &mut Offers) {
    let flow = Flow::new(module);
    for block in flow.blocks().rev().filter(|&block| flow[block].is_reachable) {
        let branch = module.terminator(flow[block].label);
        let (&[next], Op::Branch) = (flow.successors(block), module[branch].op) else { continue };
        let Block { label: follower, named_by: None, continue_target: None, .. } = flow[next] else {
            continue;
        };
        // A block has one merge instruction at most, and that of a loop stands before a branch.
        let fits =
            flow[block].merge.is_none() || flow[next].merge.is_none() && !flow.successors(next).is_empty();
        if fits && flow.predecessors(next).len() == 1 {
            offers.offer(move |draft| join(draft, branch, follower));
        }
    }
}

fn join(draft: &mut Draft, branch: Id, follower: Id) {
    let Some(label) = draft.parent(branch) else { return };
    let loop_merge = draft.merge_instruction(label);
    if loop_merge.is_some() && draft.merge_instruction(follower).is_some() {
        return;
    }
    draft.remove(branch);
    while let Some(id) = draft.first(follower) {
        draft.remove(id);
        match draft.argument(id, 0).filter(|_| draft[id].op == Op::Phi) {
            Some(value) => draft.replace(id, value),
            None => draft.append(label, id),
        }
    }
    if let Some(instruction) = loop_merge {
        draft.remove(instruction);
        let before_end = draft.previous(draft.terminator(label));
        draft.insert(label, before_end, instruction);
    }
    draft.replace(follower, label);
}

/// After edges have changed: removes the blocks that cannot be reached, gives phis the edges that there are, and puts
/// null for the values that are gone.
pub fn repair(draft: &mut Draft) {
    let flow = Flow::new(draft);
    for block in flow.blocks().filter(|&block| !flow[block].is_reachable) {
        let label = flow[block].label;
        let Some(header) = flow[block].named_by.filter(|&header| flow[header].is_reachable) else {
            draft.remove(label);
            continue;
        };
        // A block that a header names must stay, with the least that SPIR-V asks of it.
        draft.children(label).collect::<Vec<_>>().into_iter().for_each(|id| draft.remove(id));
        let back = [flow[header].label.into()];
        let (op, operands) = if flow[header].merge == Some(block) {
            (Op::Unreachable, &[][..])
        } else {
            (Op::Branch, &back[..])
        };
        draft.push(label, op, None, operands, Default::default());
    }
    let flow = Flow::new(draft);
    for block in flow.blocks() {
        for phi in draft.phis(flow[block].label) {
            let mut operands = Vec::new();
            for from in flow.predecessors(block).iter().map(|&from| flow[from].label) {
                let known = draft.incoming(phi).find(|&(_, label)| label == from).map(|(value, _)| value);
                operands.extend([
                    known.or_else(|| draft.null_like(phi)).unwrap_or(phi).into(),
                    Operand::Id(from),
                ]);
            }
            draft.set_operands(phi, &operands);
        }
    }
    let lost: Vec<_> = code_backwards(draft)
        .into_iter()
        .flat_map(|id| draft.operand_ids(id))
        .filter(|&used| !draft.contains(used))
        .collect();
    for value in lost {
        draft.null_like(value).into_iter().for_each(|null| draft.replace(value, null));
    }
}
