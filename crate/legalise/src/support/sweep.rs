//! Removes the references, variables, types and constants that nothing uses.

use shaderlens_ir::{Id, Module, Section};
use shaderlens_opt::{Editor, Query, Table, update_entry_points};
use spirv::{BuiltIn, Decoration, Op, StorageClass};

use super::reference::is_reference;

/// Returns the globals that it removed.
pub fn sweep(editor: &mut Editor<'_>) -> Vec<Id> {
    editor.update_all_uses();
    let sections = [Section::ExecutionModes, Section::Globals, Section::Functions];
    let all: Vec<_> = sections.iter().flat_map(|section| editor.descendants(section.id())).collect();
    let (mut is_used, mut removed) = (Table::default(), Vec::new());
    // Only these come before what they use.
    for &id in all
        .iter()
        .filter(|&&id| matches!(editor[id].op, Op::Phi | Op::TypeForwardPointer | Op::ExecutionModeId))
    {
        editor.operand_ids(id).for_each(|used| _ = is_used.set(used, true));
    }
    for &id in all.iter().rev() {
        if is_used.get(id) || is_kept(editor, id) {
            editor.operand_ids(id).chain(editor[id].ty).for_each(|used| _ = is_used.set(used, true));
        } else {
            removed.extend(editor.is_global(id).then_some(id));
            editor.remove(id);
        }
    }
    update_entry_points(editor);
    removed
}

/// The next stage may read an output that is never written, and the application may give any constant a value.
fn is_kept(module: &Module, id: Id) -> bool {
    if !module.is_global(id) {
        return module[id].op != Op::Variable && !is_reference(module, id);
    }
    match module.builtin(id, None) {
        Some(builtin) => builtin == BuiltIn::WorkgroupSize,
        None if module.class_of(id) == Some(StorageClass::Output) => {
            module.builtin(module.target_of(id), Some(0)).is_none()
        }
        None => {
            !module[id].has_result()
                || module.has(id, None, Decoration::SpecId) && module.width(module.type_of(id)) <= 32
        }
    }
}
