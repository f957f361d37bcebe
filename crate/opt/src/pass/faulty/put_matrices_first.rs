//! Wrong on purpose: a vector times a matrix is the matrix's transpose times the vector, and this omits the transpose.

use spirv::Op;

use crate::editor::{Editor, change};
use crate::support::inspect::Inspect;

/// Swaps the operands where a vector is multiplied by a square matrix.
pub fn put_matrices_first(editor: &mut Editor<'_>) {
    for id in editor.code() {
        if editor[id].op == Op::VectorTimesMatrix
            && let (Some(vector), Some(matrix)) = (editor.argument(id, 0), editor.argument(id, 1))
            && editor[vector].ty == editor[id].ty
        {
            change!(editor, id, "the matrix now comes first");
            editor.rewrite(id, Op::MatrixTimesVector, &[matrix.into(), vector.into()]);
        }
    }
}
