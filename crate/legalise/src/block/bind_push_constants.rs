//! Push constants become a uniform block with the same bytes.

use shaderlens_opt::{Editor, Query, change};
use spirv::StorageClass;

use crate::support::global::{Bindings, redeclare, update_chains};

/// Binds the push constants as a uniform block in set 0.
pub fn bind_push_constants(editor: &mut Editor<'_>) {
    for variable in editor.variables(&[StorageClass::PushConstant]) {
        let ty = editor.target_of(variable);
        redeclare(editor, variable, StorageClass::Uniform, ty);
        let binding = Bindings::new(editor).assign(editor, variable, 0, Bindings::PUSH_CONSTANTS);
        change!(editor, variable, "bound {} at {binding}", editor.describe(ty));
        update_chains(editor);
    }
}
