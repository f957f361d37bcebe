//! Reading and editing the ends of blocks.

use shaderlens_base::Id as _;
use shaderlens_ir::{Block, BlockId, Flow, Id, Module, Operand};
use spirv::Op;

use super::inspect::Inspect;
use crate::editor::{Editor, change};

/// Where the conditional branch or switch `terminator` goes when it tests the constant `value`.
pub fn chosen_target(module: &Module, terminator: Id, value: Id) -> Option<Id> {
    let number = module.number(value)?;
    if module[terminator].op == Op::BranchConditional {
        return module.argument(terminator, if module[value].op == Op::ConstantTrue { 1 } else { 2 });
    }
    let ty = module[value].ty?;
    let mut cases = module.operands(terminator).get(2..)?.split_inclusive(|operand| operand.id().is_some());
    match cases.find(|case| module.decode(ty, case) == Some(number)) {
        Some(case) => case.last()?.id(),
        None => module.argument(terminator, 1),
    }
}

/// The labels that the block `label` branches to, or names as a header.
pub fn named_labels(module: &Module, label: Id) -> impl Iterator<Item = Id> {
    let ends = module.merge_instruction(label).into_iter().chain([module.terminator(label)]);
    ends.flat_map(|id| module.operand_ids(id)).filter(|&id| module[id].op == Op::Label)
}

/// Ends the block `label` with a branch to `target`, in place of its terminator.
pub fn jump(module: &mut Module, label: Id, target: Id) {
    let terminator = module.terminator(label);
    module.define(terminator, Op::Branch, None, &[target.into()]);
}

/// Makes the block `label` an ordinary one, if it is a header.
pub fn drop_merge(module: &mut Module, label: Id) {
    if let Some(instruction) = module.merge_instruction(label) {
        module.remove(instruction);
    }
}

/// The instruction before which code goes that is to run last in the block `label`.
pub fn end_of_code(module: &Module, label: Id) -> Id {
    module.merge_instruction(label).unwrap_or(module.terminator(label))
}

/// Has the operands of `id` that are `old` be `new`.
pub fn redirect(module: &mut Module, id: Id, old: Id, new: Id) {
    for operand in module.operands_mut(id).iter_mut().filter(|operand| **operand == Operand::Id(old)) {
        *operand = new.into();
    }
}

/// Lays each function of `flow` out in structured order, if it has a block that stands before its dominator. That
/// can come of removing an edge, since other producers need not write blocks in structured order.
pub fn put_dominators_first(module: &mut Module, flow: &Flow) {
    let mut is_placed = vec![false; flow.blocks().len()];
    for (function, blocks) in flow.functions(module) {
        let is_in_order = module.blocks(function).filter_map(|label| flow.block(label)).all(|block| {
            is_placed[block.index()] = true;
            flow[block].dominator.is_none_or(|dominator| is_placed[dominator.index()])
        });
        for block in blocks.filter(|_| !is_in_order) {
            module.remove(flow[block].label);
            module.append(function, flow[block].label);
        }
    }
}

/// Removes an unreachable block. One that a header names must stay, with the least that SPIR-V asks of it.
pub fn clear_unreachable(editor: &mut Editor<'_>, flow: &Flow, block: BlockId) {
    let Block { label, named_by, .. } = flow[block];
    let Some(header) = named_by.filter(|&header| flow[header].is_reachable) else {
        change!(editor, label, "removed a block that cannot be reached");
        return editor.remove(label);
    };
    let back = [Operand::Id(flow[header].label)];
    let (op, operands) =
        if flow[header].merge == Some(block) { (Op::Unreachable, &[][..]) } else { (Op::Branch, &back[..]) };
    let terminator = editor.terminator(label);
    if editor.first(label) != Some(terminator)
        || editor[terminator].op != op
        || editor.operands(terminator) != operands
    {
        change!(editor, label, "emptied a block that cannot be reached");
        while let Some(id) = editor.previous(terminator) {
            editor.remove(id);
        }
        editor.rewrite(terminator, op, operands);
    }
}
