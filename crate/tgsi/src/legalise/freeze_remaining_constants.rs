//! TGSI cannot be specialised, so the constants that were given no value keep their defaults.

use shaderlens_opt::{Editor, freeze_chosen};

/// Makes ordinary constants of all specialisation constants.
pub fn freeze_remaining_constants(editor: &mut Editor<'_>) {
    freeze_chosen(editor, &|_| true);
}
