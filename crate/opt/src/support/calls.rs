//! The call graph.

use shaderlens_ir::{Id, Module, Section};
use spirv::Op;

use super::inspect::Inspect;
use super::table::Table;
use crate::editor::{Editor, change};

/// The functions that an entry point reaches, each after all that it calls.
pub fn callees_first(module: &Module) -> Vec<Id> {
    let mut stack: Vec<_> = module.entry_functions().map(|function| (function, false)).collect();
    let (mut seen, mut order) = (Table::default(), Vec::new());
    while let Some((function, is_finished)) = stack.pop() {
        if is_finished {
            order.push(function);
        } else if !seen.set(function, true) {
            stack.push((function, true));
            let calls = module.descendants(function).filter(|&id| module[id].op == Op::FunctionCall);
            stack.extend(calls.filter_map(|call| Some((module.argument(call, 0)?, false))));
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
