//! Sets a large array to zero with a loop, where a constant would fill pages.

use shaderlens_ast::{ArraySize, ExprId};
use shaderlens_types::Type;

use super::Node;
use super::node::{Loop, height};
use crate::lifter::Lifter;

const MOST_SCALARS: u64 = 16;

impl Lifter<'_> {
    /// Whether zero of type `ty` is better not written as a constant.
    pub(crate) fn is_bulky(&self, ty: Type) -> bool {
        let facts = self.ast.facts(ty);
        facts.has_open_size || facts.has_array && facts.scalars > MOST_SCALARS
    }

    /// Sets all of `place`, which can be copied, to zero.
    pub(crate) fn clear(&mut self, place: ExprId) -> Option<()> {
        let ty = self.ty_of(place);
        self.spend_parts(1)?;
        match ty {
            Type::Array(array) if self.is_bulky(ty) => {
                let end = match self.ast[array].size {
                    ArraySize::Fixed(count) => self.build().int(count),
                    _ => {
                        let whole = self.ast.copy_expr(place);
                        self.build().length(whole)
                    }
                };
                let (counter, shape) = self.count_to(end, false);
                let (start, build) = (self.body.sequence.nodes.len(), self.ast.build(self.span));
                let element = build.index(place, build.variable(counter));
                self.clear(element)?;
                let body = self.body.sequence.nodes.split_off(start);
                self.push(Node::Loop(Box::new(Loop { height: height(&body) + 1, body, ..shape })));
            }
            Type::Struct(_) if self.is_bulky(ty) => {
                for member in 0..self.part_count(ty)? {
                    let part = self.part_of_copy(place, member)?;
                    self.clear(part)?;
                }
            }
            _ => {
                let zero = self.zero(ty)?;
                self.assign(place, zero);
            }
        }
        Some(())
    }
}
