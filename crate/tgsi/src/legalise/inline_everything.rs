//! Inlining without the optimiser's caution: virglrenderer has no `CAL`, so every call must go.

use shaderlens_base::limits;
use shaderlens_ir::Section;
use shaderlens_opt::{Editor, Inspect, inline_regardless};
use spirv::Op;

/// Inlines every function that has one exit, or reports that the result would be too large.
pub fn inline_everything(editor: &mut Editor<'_>) {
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
