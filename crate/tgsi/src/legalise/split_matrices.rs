//! Matrices into columns: each operation on a matrix becomes operations on its vectors.
//!
//! A transpose or an inverse is known by its rows, and gathering its columns from those would cost a copy for each
//! element. So a product with one is written in terms of the rows.

use shaderlens_ir::{Id, Operation};
use shaderlens_opt::{Editor, Table, change};
use smallvec::SmallVec;
use spirv::{GlslStd450Op as Glsl, Op};

use super::term::{Term, replace_with};

type Vectors<'a, 'b> = SmallVec<[Term<'a, 'b>; 4]>;

/// For a matrix that was made from its rows, those.
type Rows = Table<[Option<Id>; 4]>;

pub(crate) fn is_on_matrices(operation: Operation) -> bool {
    use Op::*;
    matches!(
        operation,
        Operation::Core(
            MatrixTimesScalar
                | VectorTimesMatrix
                | MatrixTimesVector
                | MatrixTimesMatrix
                | OuterProduct
                | Transpose
        ) | Operation::Glsl(Glsl::Determinant | Glsl::MatrixInverse)
    )
}

/// Replaces the arithmetic on matrices. They are then only put together and taken apart.
pub fn split_matrices(editor: &mut Editor<'_>) {
    let mut known = Rows::default();
    for id in editor.code() {
        editor.update_uses(id);
        let operation = editor.operation(id).0;
        if is_on_matrices(operation) {
            change!(editor, id, "{} now works on vectors", editor.describe(id));
            replace_with(editor, id, |arguments| split(operation, arguments, &mut known));
        }
    }
}

fn split<'a, 'b>(operation: Operation, arguments: &[Term<'a, 'b>], known: &mut Rows) -> Term<'a, 'b> {
    let (left, right) = (arguments[0], arguments[arguments.len() - 1]);
    let by_columns = |of: Term<'a, 'b>, column: &dyn Fn(Term<'a, 'b>) -> Term<'a, 'b>| {
        Term::composite(left.result_type(), &of.parts().into_iter().map(column).collect::<Vectors<'_, '_>>())
    };
    match operation {
        Operation::Core(Op::MatrixTimesScalar) => by_columns(left, &|column| column * right),
        Operation::Core(Op::OuterProduct) => by_columns(right, &|factor| left * factor),
        Operation::Core(Op::MatrixTimesVector) => Matrix::of(left, known).times(right),
        Operation::Core(Op::VectorTimesMatrix) => Matrix::of(right, known).transposed().times(left),
        Operation::Core(Op::MatrixTimesMatrix) => {
            let matrix = Matrix::of(left, known);
            by_columns(right, &|column| matrix.times(column))
        }
        Operation::Core(_) => Matrix::of(left, known).transposed().write(known),
        // Neither cares whether the vectors are rows or columns.
        Operation::Glsl(Glsl::Determinant) => adjugate(&Matrix::of(left, known).vectors).1,
        Operation::Glsl(_) => {
            let matrix = Matrix::of(left, known);
            let (vectors, determinant) = adjugate(&matrix.vectors);
            let scale = determinant.like(1.0) / determinant;
            Matrix { vectors: vectors.into_iter().map(|vector| vector * scale).collect(), ..matrix }
                .transposed()
                .write(known)
        }
    }
}

struct Matrix<'a, 'b> {
    vectors: Vectors<'a, 'b>,
    is_by_rows: bool,
}

impl<'a, 'b> Matrix<'a, 'b> {
    fn of(value: Term<'a, 'b>, known: &Rows) -> Self {
        let rows: Vectors<'_, '_> =
            known.get(value.id).into_iter().flatten().map(|row| value.other(row)).collect();
        if rows.is_empty() {
            Self { vectors: value.parts(), is_by_rows: false }
        } else {
            Self { vectors: rows, is_by_rows: true }
        }
    }

    fn transposed(self) -> Self {
        Self { is_by_rows: !self.is_by_rows, ..self }
    }

    fn times(&self, vector: Term<'a, 'b>) -> Term<'a, 'b> {
        if self.is_by_rows {
            return Term::vector(
                &self.vectors.iter().map(|row| row.dot(vector)).collect::<Vectors<'_, '_>>(),
            );
        }
        let terms = self.vectors.iter().zip(0..).map(|(&column, index)| column * vector.part(index));
        terms.reduce(|sum, term| sum + term).unwrap_or(vector)
    }

    /// Makes this the result of the instruction.
    fn write(&self, known: &mut Rows) -> Term<'a, 'b> {
        let (vectors, ty) = (&self.vectors, self.vectors[0].result_type());
        if !self.is_by_rows {
            return Term::composite(ty, vectors);
        }
        let column =
            |index| Term::vector(&vectors.iter().map(|row| row.part(index)).collect::<Vectors<'_, '_>>());
        let matrix = Term::composite(ty, &(0..vectors[0].size()).map(column).collect::<Vectors<'_, '_>>());
        known.set(matrix.id, std::array::from_fn(|index| vectors.get(index).map(|row| row.id)));
        matrix
    }
}

/// The rows of the adjugate of a square matrix, and its determinant, from its columns.
fn adjugate<'a, 'b>(columns: &[Term<'a, 'b>]) -> (Vectors<'a, 'b>, Term<'a, 'b>) {
    let rows: Vectors<'_, '_> = match *columns {
        [a, b, c] => smallvec::smallvec![b.cross(c), c.cross(a), a.cross(b)],
        // Laplace's expansion by pairs of columns. The minors of a pair are two vectors of three.
        [a, b, c, d] => {
            let [(a, aw), (b, bw), (c, cw), (d, dw)] =
                [a, b, c, d].map(|it| (it.swizzle(&[0, 1, 2]), it.part(3)));
            let (first, second) = (a.cross(b), c.cross(d));
            let (first_w, second_w) = (a * bw - b * aw, c * dw - d * cw);
            smallvec::smallvec![
                Term::vector(&[b.cross(second_w) + second * bw, -b.dot(second)]),
                Term::vector(&[second_w.cross(a) - second * aw, a.dot(second)]),
                Term::vector(&[d.cross(first_w) + first * dw, -d.dot(first)]),
                Term::vector(&[first_w.cross(c) - first * cw, c.dot(first)]),
            ]
        }
        _ => {
            let (a, b) = (columns[0], columns[1]);
            smallvec::smallvec![
                Term::vector(&[b.part(1), -b.part(0)]),
                Term::vector(&[-a.part(1), a.part(0)])
            ]
        }
    };
    let determinant = rows[0].dot(columns[0]);
    (rows, determinant)
}
