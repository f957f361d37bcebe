//! Inlining without the optimiser's caution: virglrenderer has no `CAL`, so every call must go.

use shaderlens_base::limits;
use shaderlens_ir::{Id, Role, Section};
use shaderlens_opt::{Editor, Inspect, branches, change, inline_regardless};
use spirv::Op;

/// Inlines every function that has one exit, or reports that the result would be too large.
pub fn inline_everything(editor: &mut Editor<'_>) {
    let merges = editor.code().into_iter().filter(|&id| editor[id].op == Op::LoopMerge);
    merges.collect::<Vec<_>>().into_iter().for_each(|merge| _ = empty_header(editor, merge));
    inline_regardless(editor, limits::TGSI_INLINED_INSTRUCTIONS);
    if editor.section(Section::Functions).nth(1).is_none() {
        return;
    }
    let has_one_exit = |function| editor.blocks(function).filter(|&label| editor.returns(label)).count() == 1;
    let mut calls =
        editor.descendants(Section::Functions.id()).filter(|&id| editor[id].op == Op::FunctionCall);
    let Some(call) = calls.next() else { return };
    let message = if editor.argument(call, 0).is_some_and(has_one_exit) {
        let most = limits::TGSI_INLINED_INSTRUCTIONS;
        format!(
            "TGSI has no calls, and inlining them all would add more than the limit of {most} instructions"
        )
    } else {
        "TGSI has no calls, and this one cannot be inlined unless `merge-returns` gives its function one exit"
            .into()
    };
    let span = editor[call].span;
    drop(calls);
    editor.diagnostics.error(span, message);
}

/// A loop's header is one block, so it has no room for a function's control flow. If the header of `merge` has a call,
/// its code and its branch go into a new block after it.
fn empty_header(editor: &mut Editor<'_>, merge: Id) -> Option<()> {
    let header = editor.parent(merge)?;
    let call = editor.children(header).find(|&id| editor[id].op == Op::FunctionCall)?;
    change!(editor, call, "moved a call out of the header of a loop");
    let body = editor.new_label(Role::LoopTest, editor[header].span);
    editor.move_after(header, body);
    let code: Vec<_> =
        editor.children(header).filter(|&id| id != merge && editor[id].op != Op::Phi).collect();
    code.into_iter().for_each(|id| editor.move_to_end(body, id));
    editor.emit_last(header, Op::Branch, &[body.into()]);
    let phis: Vec<_> = editor.successors(body).flat_map(|next| editor.phis(next)).collect();
    // A header that was its own continue target hands that part on as well.
    phis.into_iter().chain([merge]).for_each(|id| branches::redirect(editor, id, header, body));
    Some(())
}
