//! Removing and unwrapping selections and loops, and joining blocks.

use shaderlens_ir::spirv::Op;
use shaderlens_ir::{Block, Flow, Id, Module, Operand};
use shaderlens_opt::Inspect;
use shaderlens_opt::branches::{drop_merge, jump, redirect};

use super::{Draft, Offers, code_backwards};

/// The headers that can be reached, the last first, each before those inside it.
fn headers(flow: &Flow) -> Vec<Block> {
    let (mut ordered, mut inner) = (Vec::new(), Vec::new());
    for block in
        flow.blocks().rev().map(|block| flow[block]).filter(|it| it.is_reachable && it.merge.is_some())
    {
        inner.push(block);
        if block.depth == 0 {
            inner.sort_by_key(|block| block.depth);
            ordered.append(&mut inner);
        }
    }
    ordered
}

/// Offers to go from a header straight to its merge block.
pub fn skip_constructs(module: &Module, offers: &mut Offers) {
    let flow = Flow::new(module);
    for Block { label, merge, .. } in headers(&flow) {
        let Some(merge) = merge.map(|merge| flow[merge].label) else { continue };
        offers.offer(move |draft| go_to(draft, label, merge));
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
            offers.offer(move |draft| run_once(draft, &inside, merge));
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
    for block in flow.blocks().rev().filter(|&block| flow[block].is_reachable && flow[block].merge.is_none())
    {
        let branch = module.terminator(flow[block].label);
        let (&[next], Op::Branch) = (flow.successors(block), module[branch].op) else { continue };
        let Block { label: follower, named_by: None, continue_target: None, .. } = flow[next] else {
            continue;
        };
        if flow.predecessors(next).len() == 1 {
            offers.offer(move |draft| join(draft, branch, follower));
        }
    }
}

fn join(draft: &mut Draft, branch: Id, follower: Id) {
    let Some(label) = draft.parent(branch) else { return };
    draft.remove(branch);
    while let Some(id) = draft.first(follower) {
        draft.remove(id);
        match draft.argument(id, 0).filter(|_| draft[id].op == Op::Phi) {
            Some(value) => draft.replace(id, value),
            None => draft.append(label, id),
        }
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
