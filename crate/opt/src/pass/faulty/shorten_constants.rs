//! Wrong on purpose: it moves a result by about one part in 10,000, which no eye sees and no rounding explains.

use shaderlens_ir::{Marks, Value};
use spirv::Op;

use crate::editor::{Editor, change};
use crate::support::inspect::Inspect;

/// The bits of an `f64` that are below the 10 after the point that a 16-bit float has.
const DROPPED: u64 = (1 << 42) - 1;

/// Cuts the scalar constants in sums and products to the digits of a 16-bit float.
pub fn shorten_constants(editor: &mut Editor<'_>) {
    for id in editor.code() {
        let is_wanted = matches!(editor[id].op, Op::FAdd | Op::FSub | Op::FMul | Op::VectorTimesScalar)
            && !editor[id].marks.contains(Marks::RELAXED);
        for position in (0..2).filter(|_| is_wanted) {
            if let Some(constant) = editor.argument(id, position).filter(|&operand| editor.is_known(operand))
                && let (Some(ty), Some(Value::Float(number))) = (editor[constant].ty, editor.number(constant))
                && number.is_finite()
                && number.to_bits() & DROPPED != 0
            {
                change!(editor, id, "a constant now has 11 significant bits");
                let short = editor.constant(ty, Value::Float(f64::from_bits(number.to_bits() & !DROPPED)));
                editor.operands_mut(id)[position] = short.into();
            }
        }
    }
}
