//! Gives every path the end that a language with statements needs, and puts blocks in the order that they are written.

use shaderlens_ir::{BlockId, Flow, Id, Role};
use shaderlens_opt::branches::clear_unreachable;
use shaderlens_opt::{Editor, Inspect, Query, change};
use spirv::{Op, SelectionControl};

use crate::support::builder::{add_block, add_function};

/// Removes unreachable code, returns where a function has no end, and leaves one kind of `discard`.
pub fn complete_exits(editor: &mut Editor<'_>) {
    let flow = Flow::new(editor);
    for (function, blocks) in flow.functions(editor) {
        if !editor.blocks(function).eq(blocks.clone().map(|block| flow[block].label)) {
            change!(editor, function, "put the blocks of {} in order", editor.describe(function));
            blocks.clone().for_each(|block| editor.move_to_end(function, flow[block].label));
        }
        for block in blocks {
            if !flow[block].is_reachable {
                clear_unreachable(editor, &flow, block);
            }
            if editor.parent(flow[block].label).is_some() {
                complete(editor, &flow, function, block);
            }
        }
    }
    call_discard(editor);
}

fn complete(editor: &mut Editor<'_>, flow: &Flow, function: Id, block: BlockId) {
    let (terminator, result) = (editor.terminator(flow[block].label), editor.type_of(function));
    match editor[terminator].op {
        Op::TerminateInvocation => {
            change!(editor, terminator, "made `OpKill` of `OpTerminateInvocation`");
            editor[terminator].op = Op::Kill;
        }
        Op::BranchConditional if let Some(onward) = after_break(flow, block) => {
            change!(editor, terminator, "made an `if` of a conditional `break`");
            let operands = [flow[onward].label.into(), SelectionControl::NONE.into()];
            editor.emit_before(terminator, Op::SelectionMerge, None, &operands);
        }
        Op::Unreachable if !flow.is_in_continue_construct(block) => {
            change!(editor, terminator, "returned from where no path should lead");
            match editor[result].op {
                Op::TypeVoid => editor[terminator].op = Op::Return,
                _ => {
                    let zero = editor.intern(Op::ConstantNull, Some(result), &[]);
                    editor.rewrite(terminator, Op::ReturnValue, &[zero.into()]);
                }
            }
        }
        _ => {}
    }
}

/// Where `block` goes unless it breaks, if that is no merge block yet. naga would nest all that follows each such
/// `break`, which takes quadratic time and a deep stack. A loop's own test is left as it is.
fn after_break(flow: &Flow, block: BlockId) -> Option<BlockId> {
    let exit = flow[flow.breakable_around(block)?].merge.filter(|&exit| flow.predecessors(exit).len() > 1)?;
    let onward = match *flow.successors(block) {
        [first, second] if first == exit => second,
        [first, second] if second == exit => first,
        _ => return None,
    };
    let is_own = flow[onward].named_by.is_none() && flow.predecessors(onward) == [block];
    (is_own && flow[block].merge.is_none()).then_some(onward)
}

/// `discard` goes on as a helper in these languages, so a function that discards and returns is a demotion.
fn call_discard(editor: &mut Editor<'_>) {
    let mut discard = None;
    for id in editor.code() {
        if editor[id].op == Op::DemoteToHelperInvocation {
            change!(editor, id, "called a function that discards");
            let void = editor.intern(Op::TypeVoid, None, &[]);
            let function = *discard.get_or_insert_with(|| {
                let (function, _) = add_function(editor, void, &[], editor[id].span);
                let (_, end) = add_block(editor, function, Role::Entry);
                editor.set_name(function, "demote_to_helper");
                editor[end].op = Op::Kill;
                function
            });
            editor.define(id, Op::FunctionCall, Some(void), &[function.into()]);
        }
    }
}
