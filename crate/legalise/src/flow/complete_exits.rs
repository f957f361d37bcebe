//! Gives every path the end that a language with statements needs, and puts blocks in the order that they are written.

use shaderlens_ir::{BlockId, Flow, Id, Role};
use shaderlens_opt::{Editor, Inspect, change};
use spirv::Op;

use crate::support::builder::{add_block, add_function};
use crate::support::query::Query;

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
                empty_block(editor, &flow, block);
            }
            if editor.parent(flow[block].label).is_some() {
                complete(editor, &flow, function, block);
            }
        }
    }
    call_discard(editor);
}

/// A block that a reachable header names has to stay.
fn empty_block(editor: &mut Editor<'_>, flow: &Flow, block: BlockId) {
    let label = flow[block].label;
    let Some(header) = flow[block].named_by.filter(|&header| flow[header].is_reachable) else {
        change!(editor, label, "removed a block that nothing reaches");
        return editor.remove(label);
    };
    let terminator = editor.terminator(label);
    let (op, back) = match flow[header].continue_target == Some(block) {
        true => (Op::Branch, Some(flow[header].label.into())),
        false => (Op::Unreachable, None),
    };
    if editor.first(label) != Some(terminator)
        || editor[terminator].op != op
        || editor.operands(terminator) != back.as_slice()
    {
        change!(editor, label, "emptied a block that nothing reaches");
        while let Some(id) = editor.previous(terminator) {
            editor.remove(id);
        }
        editor.rewrite(terminator, op, back.as_slice());
    }
}

fn complete(editor: &mut Editor<'_>, flow: &Flow, function: Id, block: BlockId) {
    let (terminator, result) = (editor.terminator(flow[block].label), editor.type_of(function));
    match editor[terminator].op {
        Op::TerminateInvocation => {
            change!(editor, terminator, "made `OpKill` of `OpTerminateInvocation`");
            editor[terminator].op = Op::Kill;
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
