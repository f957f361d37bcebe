//! SPIR-V can leave a loop from inside a switch, where `break` leaves only the switch.
//!
//! Such a branch sets a flag and leaves the switch, after which the flag is tested.

use shaderlens_ir::{BlockId, Flow, Id, Role};
use shaderlens_opt::branches::{end_of_code, jump, redirect};
use shaderlens_opt::{Editor, Inspect, Kind, Query, change};
use spirv::{Op, SelectionControl};

use crate::support::builder::Builder;

/// Leaves no branch from a switch to the end of the loop around it. There must be no phis.
pub fn relay_breaks(editor: &mut Editor<'_>) {
    if !editor.code().into_iter().any(|id| editor[id].op == Op::Switch) {
        return;
    }
    let flow = Flow::new(editor);
    // Inner switches first, since the test after one is in the next.
    for header in flow.blocks().rev().filter(|&header| flow[header].is_switch) {
        let end_of_loop = flow[header].enclosing_loop.and_then(|around| flow[around].merge);
        if let Some((end, merge)) = end_of_loop.zip(flow[header].merge) {
            relay(editor, &flow, header, flow[merge].label, flow[end].label);
        }
    }
}

fn relay(editor: &mut Editor<'_>, flow: &Flow, header: BlockId, merge: Id, end_of_loop: Id) {
    let mut labels: Vec<_> = flow.construct(header).map(|block| flow[block].label).collect();
    // The tests after inner switches are new, and are their merge blocks.
    let inner = labels[1..].iter().filter_map(|&label| editor.argument(editor.merge_instruction(label)?, 0));
    labels.extend(inner.filter(|&label| flow.block(label).is_none()).collect::<Vec<_>>());
    let leaving: Vec<_> = labels[1..]
        .iter()
        .copied()
        .filter(|&label| editor.successors(label).any(|to| to == end_of_loop))
        .collect();
    if leaving.is_empty() {
        return;
    }
    let start = end_of_code(editor, flow[header].label);
    change!(editor, start, "left the loop around a switch through a flag");
    let (ty, no, yes) = (editor.number_type(Kind::Bool, 1), editor.boolean(false), editor.boolean(true));
    let mut builder = Builder::before(editor, start);
    let flag = builder.variable(ty);
    builder.set_name(flag, "leaves_loop");
    builder.store(flag, no);
    for label in leaving {
        let branch = editor.terminator(label);
        let mut builder = Builder::before(editor, end_of_code(editor, label));
        let leaves = match *builder.operand_ids(branch).collect::<Vec<_>>() {
            [condition, then, otherwise, ..] if then != otherwise && then == end_of_loop => condition,
            [condition, then, otherwise, ..] if then != otherwise => {
                builder.op(Op::LogicalNot, ty, &[condition])
            }
            _ => yes,
        };
        builder.store(flag, leaves);
        redirect(editor, branch, end_of_loop, merge);
        if editor.merge_instruction(label).is_none() && editor.successors(label).all(|to| to == merge) {
            jump(editor, label, merge);
        }
    }
    let test = editor.new_label(Role::SwitchEnd, editor[start].span);
    editor.move_before(merge, test);
    for id in labels.into_iter().map(|label| editor.terminator(label)).chain([start]).collect::<Vec<_>>() {
        redirect(editor, id, merge, test);
    }
    let branch = editor.emit_last(test, Op::BranchConditional, &[]);
    let mut builder = Builder::before(editor, branch);
    let leaves = builder.load(flag);
    builder.emit(Op::SelectionMerge, None, &[merge.into(), SelectionControl::NONE.into()]);
    editor.set_operands(branch, &[leaves.into(), end_of_loop.into(), merge.into()]);
}
