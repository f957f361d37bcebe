//! Wrong on purpose: the two kinds of comparison differ only where the highest bit of one operand is set.

use spirv::Op;

use crate::editor::{Editor, change};

/// Replaces each comparison of unsigned integers by that of signed ones.
pub fn compare_as_signed(editor: &mut Editor<'_>) {
    for id in editor.code() {
        let signed = match editor[id].op {
            Op::ULessThan => Op::SLessThan,
            Op::ULessThanEqual => Op::SLessThanEqual,
            Op::UGreaterThan => Op::SGreaterThan,
            Op::UGreaterThanEqual => Op::SGreaterThanEqual,
            _ => continue,
        };
        change!(editor, id, "the comparison is now signed");
        let operands = editor.operands(id).to_vec();
        editor.rewrite(id, signed, &operands);
    }
}
