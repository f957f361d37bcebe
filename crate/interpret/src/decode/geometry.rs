//! Operations on whole vectors and matrices, spelt out in the order in which the evaluator rounds them.

use shaderlens_eval::Undefined;
use shaderlens_ir::Operation::{self, Core, Glsl};
use shaderlens_types::Type;
use spirv::{GlslStd450Op as Function, Op};

use super::{Decoder, Slot, Slots, TRUE, ZERO};
use crate::Cause;
use crate::kernel::{self, Kernel};

impl Decoder<'_> {
    pub(super) fn geometry(
        &mut self,
        operation: Operation,
        arguments: &[&[Slot]],
        result: Type,
    ) -> Option<Slots> {
        let rows = match result {
            Type::Matrix(.., rows) => rows.into(),
            _ => result.components(),
        };
        Some(match (operation, arguments) {
            (Core(Op::Dot), &[x, y]) => vec![self.dot(x, y)],
            (Core(Op::Any), &[x]) => {
                vec![x.iter().copied().reduce(|any, next| self.select(any, TRUE, next))?]
            }
            (Core(Op::All), &[x]) => {
                vec![x.iter().copied().reduce(|all, next| self.select(all, next, ZERO))?]
            }
            (Core(Op::VectorTimesMatrix), &[x, y]) => self.product(x, y, 1),
            (Core(Op::MatrixTimesVector | Op::MatrixTimesMatrix | Op::OuterProduct), &[x, y]) => {
                self.product(x, y, rows)
            }
            (Core(Op::Transpose), &[x]) => {
                (0..x.len()).map(|index| x[index % rows * (x.len() / rows) + index / rows]).collect()
            }
            (Glsl(Function::Length), &[x]) => vec![self.length(x)],
            (Glsl(Function::Distance), &[_, _]) => {
                let difference = self.apply_each(kernel::SUBTRACT, arguments);
                vec![self.length(&difference)]
            }
            (Glsl(Function::Normalize), &[x]) => self.normalize(x),
            (Glsl(Function::Cross), &[x @ [_, _, _], y @ [_, _, _]]) => {
                let turned = |vector: &[Slot], by: usize| [0, 1, 2].map(|axis| vector[(axis + by) % 3]);
                let first = self.apply_each(kernel::MULTIPLY, &[&turned(x, 1), &turned(y, 2)]);
                let second = self.apply_each(kernel::MULTIPLY, &[&turned(y, 1), &turned(x, 2)]);
                self.apply_each(kernel::SUBTRACT, &[&first, &second])
            }
            (Glsl(Function::FaceForward), &[normal, incident, reference]) => {
                let cosine = self.dot(reference, incident);
                let (faces, away) =
                    (self.apply(kernel::LESS, &[cosine, ZERO]), self.apply_each(kernel::NEGATE, &[normal]));
                normal.iter().zip(away).map(|(&towards, away)| self.select(faces, towards, away)).collect()
            }
            (Glsl(Function::Reflect), &[incident, normal]) => {
                let cosine = self.dot(normal, incident);
                let twice = self.apply(kernel::ADD, &[cosine, cosine]);
                let bounce = self.apply_each(kernel::MULTIPLY, &[&[twice], normal]);
                self.apply_each(kernel::SUBTRACT, &[incident, &bounce])
            }
            (Glsl(Function::Refract), &[incident, normal, &[eta]]) => self.refract(incident, normal, eta),
            _ => return None,
        })
    }

    /// `kernel` over all `words`, from the first.
    pub(super) fn reduce(&mut self, kernel: Kernel, words: &[Slot]) -> Slot {
        words.iter().copied().reduce(|all, next| self.apply(kernel, &[all, next])).unwrap_or(ZERO)
    }

    fn dot(&mut self, x: &[Slot], y: &[Slot]) -> Slot {
        let add = |sum: Option<Slot>, (&x, &y): (&Slot, &Slot)| match sum {
            None => Some(self.apply(kernel::MULTIPLY, &[x, y])),
            Some(sum) => Some(self.apply(kernel::MULTIPLY_ADD, &[x, y, sum])),
        };
        x.iter().zip(y).fold(None, add).unwrap_or(ZERO)
    }

    /// The product of matrices, of which the left has so many `rows`.
    fn product(&mut self, left: &[Slot], right: &[Slot], rows: usize) -> Slots {
        let row = |row: usize| left.iter().copied().skip(row).step_by(rows).collect::<Slots>();
        let pairs =
            right.chunks(left.len() / rows).flat_map(|column| (0..rows).map(move |row| (row, column)));
        pairs.map(|(index, column)| self.dot(&row(index), column)).collect()
    }

    fn length(&mut self, x: &[Slot]) -> Slot {
        if x.len() == 1 {
            return self.apply(kernel::ABS, x);
        }
        let square = self.dot(x, x);
        self.apply(kernel::SQRT, &[square])
    }

    fn normalize(&mut self, x: &[Slot]) -> Slots {
        let length = self.length(x);
        let is_zero = self.apply(kernel::EQUAL, &[length, ZERO]);
        let length = self.undefine(Cause::Domain(Undefined::ZeroVector), is_zero, &[length]);
        self.apply_each(kernel::DIVIDE, &[x, &length])
    }

    fn refract(&mut self, incident: &[Slot], normal: &[Slot], eta: Slot) -> Slots {
        let one_minus_product = |this: &mut Self, x, y| {
            let product = this.apply(kernel::MULTIPLY, &[x, y]);
            this.apply(kernel::SUBTRACT, &[Slot::float(1.0), product])
        };
        let (cosine, eta_squared) = (self.dot(normal, incident), self.apply(kernel::MULTIPLY, &[eta, eta]));
        let sine_squared = one_minus_product(self, cosine, cosine);
        let k = one_minus_product(self, eta_squared, sine_squared);
        let (root, is_reflected) = (self.apply(kernel::SQRT, &[k]), self.apply(kernel::LESS, &[k, ZERO]));
        let bend = self.apply(kernel::MULTIPLY_ADD, &[eta, cosine, root]);
        let along = self.apply_each(kernel::MULTIPLY, &[&[eta], incident]);
        let across = self.apply_each(kernel::MULTIPLY, &[&[bend], normal]);
        let refracted = self.apply_each(kernel::SUBTRACT, &[&along, &across]);
        refracted.into_iter().map(|component| self.select(is_reflected, ZERO, component)).collect()
    }
}
