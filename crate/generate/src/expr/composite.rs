//! Vectors and matrices, put together and taken apart.

use shaderlens_types::Type;

use super::Want;
use crate::Feature;
use crate::code::Expr;
use crate::generator::Generator;
use crate::place::Swizzle;
use crate::range::Range;

impl Generator {
    pub(super) fn constructor(&mut self, want: Want) -> Option<Expr> {
        let types = match want.ty {
            Type::Vector(scalar, size) => {
                let (mut types, mut left) = (Vec::new(), size);
                while left > 0 {
                    let size = self.random.pick(&[1, 1, 2, 3]).min(left).min(size - 1);
                    types.push(Type::vector(scalar, size));
                    left -= size;
                }
                types
            }
            Type::Matrix(scalar, columns, rows) => match self.random.below(6) {
                // The rest is zero, or else that of the identity.
                0 if want.range.contains(Range::point(0.0)) => vec![Type::Scalar(scalar)],
                1 if want.range.contains(Range::BOOL) && self.rules.is_modern() => {
                    vec![Type::Matrix(scalar, self.other_side(columns), self.other_side(rows))]
                }
                _ => vec![Type::Vector(scalar, rows); columns.into()],
            },
            _ => return None,
        };
        let operands: Vec<_> = types.into_iter().map(|ty| (ty, want.range)).collect();
        Some(Expr::call(want.ty, self.operands(want, &operands)))
    }

    /// Some components of a vector that is no variable.
    pub(super) fn selection(&mut self, want: Want) -> Option<Expr> {
        let size = self.random.between(2, want.size().max(3).into()) as u8;
        let ty = Type::Vector(want.scalar, size);
        if want.size() == 1
            && self.rules.has(Feature::Arrays)
            && !self.frame.is_in_index
            && self.random.chance(50)
        {
            return Some(self.unordered(|this| {
                let index = this.index(size.into());
                this.expr(ty, want.range, want.depth - 1).indexed(index)
            }));
        }
        let swizzle = Swizzle::new(&self.shuffled(size, 0), want.size());
        Some(swizzle.apply(self.expr(ty, want.range, want.depth - 1)))
    }
}
