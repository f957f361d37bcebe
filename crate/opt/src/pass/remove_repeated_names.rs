//! Promotion, inlining and unrolling give one variable's name to many values. Only the first keeps an `OpName`;
//! listings still show the others under the name.

use shaderlens_base::Interner;

use crate::editor::{Editor, change};

/// Has each name written once for all that is in functions.
pub fn remove_repeated_names(editor: &mut Editor<'_>) {
    let mut written = Interner::with_capacity(0);
    for id in editor.code() {
        let Some(name) = editor.name(id).filter(|_| editor[id].is_name_written) else { continue };
        if written.get(name).is_none() {
            written.intern(name);
        } else {
            change!(editor, id, "an earlier value has the name {}", editor.describe(id));
            editor[id].is_name_written = false;
        }
    }
}
