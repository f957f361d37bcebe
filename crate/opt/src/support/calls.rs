//! The call graph.

use shaderlens_ir::{Id, Module, Section};
use spirv::{Decoration, Op};

use super::inspect::Inspect;
use super::locals::named_by_globals;
use super::table::Table;
use crate::editor::{Editor, change};

/// The functions that must stay even if nothing calls them: the entry points, those that are linked, and those that
/// a global speaks of.
pub fn roots(module: &Module) -> impl Iterator<Item = Id> {
    let is_linked =
        |&function: &Id| module.decoration(function, None, Decoration::LinkageAttributes).is_some();
    let described = named_by_globals(module).filter(|&id| module[id].op == Op::Function);
    module.entry_functions().chain(module.section(Section::Functions).filter(is_linked)).chain(described)
}

/// The functions that `id` calls, or hands to something that does.
pub fn mentioned_functions(module: &Module, id: Id) -> impl Iterator<Item = Id> {
    let op = module[id].op;
    let can_mention = matches!(op, Op::FunctionCall | Op::ExtInst) || op as u32 > Op::PtrDiff as u32;
    let operands = if can_mention { module.operands(id) } else { &[] };
    operands.iter().filter_map(|operand| operand.id()).filter(|&used| module[used].op == Op::Function)
}

/// Whether `function` has an instruction that must stay in its first block, and that passes do not know.
pub fn is_pinned(module: &Module, function: Id) -> bool {
    module.blocks(function).take(1).flat_map(|label| module.children(label)).any(|id| {
        module[id].op == Op::UntypedVariableKHR || mentioned_functions(module, id).any(|it| it == function)
    })
}

/// The functions that the [`roots`] reach, each after all that it calls.
pub fn callees_first(module: &Module) -> Vec<Id> {
    let mut stack: Vec<_> = roots(module).map(|function| (function, false)).collect();
    let (mut seen, mut order) = (Table::default(), Vec::new());
    while let Some((function, is_finished)) = stack.pop() {
        if is_finished {
            order.push(function);
        } else if !seen.set(function, true) {
            stack.push((function, true));
            let callees = module.descendants(function).flat_map(|id| mentioned_functions(module, id));
            stack.extend(callees.map(|callee| (callee, false)));
        }
    }
    order
}

/// Removes the functions that no entry point reaches.
pub fn remove_uncalled_functions(editor: &mut Editor<'_>) {
    let functions: Vec<_> = editor.section(Section::Functions).collect();
    if functions.len() == 1 {
        return;
    }
    let mut is_called = Table::default();
    callees_first(editor).into_iter().for_each(|function| _ = is_called.set(function, true));
    for function in functions.into_iter().filter(|&function| !is_called.get(function)) {
        change!(editor, function, "removed {}, which nothing calls", editor.describe(function));
        editor.remove(function);
    }
}
