//! Wrong on purpose: reuses a load until a store to the same variable, and forgets that a call can store too.

use shaderlens_ir::Id;
use spirv::Op;

use crate::editor::{Editor, change};
use crate::support::inspect::Inspect;
use crate::support::table::Table;

/// Replaces the load of a whole variable by an earlier one in the same block.
pub fn reuse_loads(editor: &mut Editor<'_>) {
    let mut loaded = Table::<Option<Id>>::default();
    for id in editor.code() {
        let Some(pointer) = editor.argument(id, 0) else { continue };
        match editor[id].op {
            Op::Load if editor[pointer].op == Op::Variable => match loaded.get(pointer) {
                Some(earlier) if editor.parent(earlier) == editor.parent(id) => {
                    change!(editor, id, "{} was already loaded", editor.describe(pointer));
                    editor.replace(id, earlier);
                }
                _ => _ = loaded.set(pointer, Some(id)),
            },
            // Something may be stored through a pointer to a part.
            Op::Store | Op::AccessChain => _ = loaded.set(pointer, None),
            _ => {}
        }
    }
}
