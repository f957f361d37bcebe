//! Debug information from other compilers, such as `NonSemantic.Shader.DebugInfo.100`. The other passes leave it
//! alone, and with it every variable and function that it describes.

use shaderlens_ir::{Id, Module, Section};
use spirv::Op;

use crate::editor::{Editor, change};
use crate::support::table::Table;

/// Removes the instructions that describe the source for a debugger. Names and `OpLine` stay.
pub fn remove_debug_info(editor: &mut Editor<'_>) {
    let all = Section::ALL.into_iter().flat_map(|section| editor.descendants(section.id()));
    let (debug, others): (Vec<Id>, Vec<Id>) = all.partition(|&id| editor.is_debug_info(id));
    let mut is_used = Table::default();
    others.into_iter().flat_map(|id| uses(editor, id)).for_each(|used| _ = is_used.set(used, true));
    // Only another tool's instructions could use these, and nothing is known about what they need.
    if debug.iter().any(|&id| is_used.get(id)) {
        return;
    }
    for id in debug {
        change!(editor, id, "removed debug information");
        let is_its_own =
            |&used: &Id| matches!(editor[used].op, Op::String | Op::ExtInstImport) && !is_used.get(used);
        let own: Vec<_> = editor.operand_ids(id).filter(is_its_own).collect();
        own.into_iter().chain([id]).for_each(|id| editor.remove(id));
    }
}

/// The ids in `id`, in its decorations and in its line.
fn uses(module: &Module, id: Id) -> impl Iterator<Item = Id> {
    let line = module.origin(id).line.map_or(&[][..], |line| module.operands(line));
    let decorations = module.annotations(id).flat_map(|annotation| annotation.operands);
    module.operands(id).iter().chain(line).chain(decorations).filter_map(|operand| operand.id())
}
