//! Wrong on purpose: a shift rounds a negative number down, where division rounds it towards zero.

use shaderlens_ir::Value;
use spirv::Op;

use crate::editor::{Editor, change};
use crate::support::inspect::Inspect;

/// Replaces the division of a signed scalar by a power of two with a shift.
pub fn shift_signed_division(editor: &mut Editor<'_>) {
    for id in editor.code() {
        if editor[id].op == Op::SDiv
            && let (Some(ty), Some(left), Some(right)) =
                (editor[id].ty, editor.argument(id, 0), editor.argument(id, 1))
            && let Some(Value::Int(divisor @ 2..)) = editor.number(right).filter(|_| editor.is_known(right))
            && divisor.count_ones() == 1
        {
            change!(editor, id, "the division by {divisor} is now a shift");
            let bits = editor.constant(ty, Value::Int(divisor.trailing_zeros().into()));
            editor.rewrite(id, Op::ShiftRightArithmetic, &[left.into(), bits.into()]);
        }
    }
}
