//! `discard` does not end an invocation in these languages: it goes on as a helper, whose writes are dropped.
//!
//! The entry point can return straight after one. When another function does, its callers go on with a value that
//! was never meant to be used, and may loop for ever on it. So such a discard sets a flag, which ends every loop.

use shaderlens_ir::{Id, Role};
use shaderlens_opt::{Editor, Inspect, Kind, Query, change};
use spirv::{Op, StorageClass};

use crate::support::builder::Builder;
use crate::support::global::add_variable;

/// Ends the loops of an invocation that has discarded in a function. There must be no phis.
pub fn stop_after_discard(editor: &mut Editor<'_>) {
    let (main, code) = (editor.entry_functions().next(), editor.code());
    let is_inner_discard = |&&id: &&Id| {
        matches!(editor[id].op, Op::Kill | Op::TerminateInvocation)
            && editor.parent(id).and_then(|label| editor.parent(label)) != main
    };
    let discards: Vec<_> = code.iter().filter(is_inner_discard).copied().collect();
    let loops: Vec<_> = code.into_iter().filter(|&id| editor[id].op == Op::LoopMerge).collect();
    let (Some(&first), false) = (discards.first(), loops.is_empty()) else { return };
    let (ty, span, yes, no) =
        (editor.number_type(Kind::Bool, 1), editor[first].span, editor.boolean(true), editor.boolean(false));
    let flag = add_variable(editor, StorageClass::Private, ty, "has_discarded", span);
    editor.set_operands(flag, &[StorageClass::Private.into(), no.into()]);
    discards.into_iter().for_each(|discard| Builder::before(editor, discard).store(flag, yes));
    loops.into_iter().for_each(|merge| test_first(editor, merge, flag));
}

/// Moves the code of a loop's header into a block of its own, and has the header test `flag`.
fn test_first(editor: &mut Editor<'_>, merge: Id, flag: Id) {
    let (Some(header), Some(end)) = (editor.parent(merge), editor.argument(merge, 0)) else { return };
    change!(editor, merge, "ended a loop once the invocation has discarded");
    let rest = editor.new_label(Role::LoopTest, editor[header].span);
    editor.move_after(header, rest);
    for id in editor.children(header).filter(|&id| id != merge).collect::<Vec<_>>() {
        editor.move_to_end(rest, id);
    }
    if editor.argument(merge, 1) == Some(header) {
        editor.operands_mut(merge)[1] = rest.into();
    }
    let has_discarded = Builder::before(editor, merge).load(flag);
    editor.emit_last(header, Op::BranchConditional, &[has_discarded.into(), end.into(), rest.into()]);
}
