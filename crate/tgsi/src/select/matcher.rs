//! Matching the [patterns](super::pattern) against the IR.
//!
//! Every instruction is covered as it comes, also one that a larger pattern then reaches over. What that leaves unread
//! is pruned afterwards.

use arrayvec::ArrayVec;
use shaderlens_ir::{Id, Marks, Module, Operation};
use shaderlens_opt::is_commutative;
use spirv::Op;

use super::Selector;
use super::pattern::{Argument, Cover, LETTERS, PATTERNS, Pattern, Tree};
use crate::builder::{Fault, Opcode};
use crate::machine::{Lane, Lanes, Place};
use crate::phase::remark;

type Bindings = [Option<Id>; LETTERS];

/// What `id` does, as the patterns spell it.
pub fn operation(module: &Module, id: Id) -> Operation {
    match module.operation(id).0 {
        Operation::Core(Op::VectorTimesScalar) => Operation::Core(Op::FMul),
        other => other,
    }
}

impl Selector<'_, '_> {
    /// Covers `id`, taken as `operation` on its operands. Gives nothing if no pattern is for that.
    pub(super) fn cover(&mut self, id: Id, operation: Operation) -> Result<Option<Lanes>, Fault> {
        for pattern in PATTERNS {
            let Tree::Apply(own, parts) = pattern.tree else { continue };
            if own != operation {
                continue;
            }
            // A product that only this uses disappears, so it goes before one that other sums need too.
            let bind = |may_share| self.bind_operands(id, parts, Bindings::default(), may_share);
            let Some(bindings) = bind(false).or_else(|| bind(true)) else { continue };
            if let Some(arguments) = self.arguments(pattern, &bindings)? {
                return self.apply(id, pattern, &arguments, &bindings).map(Some);
            }
        }
        Ok(None)
    }

    fn bind_operands(&self, id: Id, parts: &[Tree], bindings: Bindings, may_share: bool) -> Option<Bindings> {
        let in_order = |operands: &[shaderlens_ir::Operand]| {
            let mut pairs = parts.iter().zip(operands);
            pairs.try_fold(bindings, |bindings, (&part, operand)| {
                self.bind(part, operand.id()?, id, bindings, may_share)
            })
        };
        let operands = self.module.operation(id).1;
        in_order(operands).or_else(|| match (operands, operation(self.module, id)) {
            (&[left, right], Operation::Core(op)) if is_commutative(op) => in_order(&[right, left]),
            _ => None,
        })
    }

    fn bind(
        &self,
        tree: Tree,
        value: Id,
        user: Id,
        mut bindings: Bindings,
        may_share: bool,
    ) -> Option<Bindings> {
        let module = self.module;
        match tree {
            Tree::Any(letter) => {
                (*bindings[usize::from(letter)].get_or_insert(value) == value).then_some(bindings)
            }
            Tree::Filled(bits) => (self.lanes(value).ok()? == [Lane::immediate(bits); 4]).then_some(bindings),
            Tree::Apply(own, parts) => {
                let uses = self.uses.get(value);
                let is_absorbed = uses.all == 1
                    || may_share && uses.all == uses.in_sums && own == Operation::Core(Op::FMul);
                let is_precise = (module[value].marks | module[user].marks).contains(Marks::NO_CONTRACTION);
                // What is in another block may run less often than its user.
                let is_near = module.parent(value) == module.parent(user);
                let fits = own == operation(module, value) && is_absorbed && is_near && !is_precise;
                fits.then(|| self.bind_operands(value, parts, bindings, may_share))?
            }
        }
    }

    /// The sources that `pattern` asks for, unless they are not as it needs them.
    fn arguments(&self, pattern: &Pattern, bindings: &Bindings) -> Result<Option<ArrayVec<Lanes, 3>>, Fault> {
        let lanes = |letter: u8| {
            bindings[usize::from(letter)].map_or(Ok(Lanes::default()), |value| self.lanes(value))
        };
        let mut arguments = ArrayVec::new();
        for &argument in pattern.arguments {
            arguments.push(match argument {
                Argument::Value(letter) => lanes(letter)?,
                Argument::Negated(letter) => lanes(letter)?.map(Lane::negated),
                Argument::Absolute(letter) => lanes(letter)?.map(Lane::absolute),
                Argument::Filled(bits) => [Lane::immediate(bits); 4],
                Argument::Opposite(letter) => match lanes(letter)? {
                    all if all.iter().any(|lane| lane.origin.place != Place::Immediate) => return Ok(None),
                    all => all.map(|lane| Lane::immediate(lane.pick.wrapping_neg())),
                },
                Argument::Joined(letters) => {
                    let mut joined = lanes(letters[0])?;
                    for (position, &letter) in letters.iter().enumerate() {
                        let own = lanes(letter)?;
                        if own != [own[0]; 4] || own[0].origin != joined[0].origin {
                            return Ok(None);
                        }
                        joined[position..].fill(own[0]);
                    }
                    joined
                }
            });
        }
        Ok(Some(arguments))
    }

    fn apply(
        &mut self,
        id: Id,
        pattern: &Pattern,
        arguments: &[Lanes],
        bindings: &Bindings,
    ) -> Result<Lanes, Fault> {
        let is_large = matches!(pattern.tree, Tree::Apply(_, parts) if parts.iter().any(|it| matches!(it, Tree::Apply(..))));
        let span = self.module[id].span;
        self.pattern = pattern.text;
        Ok(match pattern.cover {
            Cover::Forward => {
                remark!(self.remarks, span, "`{}` goes into the operands that use it", pattern.text);
                arguments[0]
            }
            Cover::Saturate => self.saturate(arguments[0]),
            Cover::Dot => {
                let size = bindings[0].map_or(Ok(4), |vector| self.width(vector))?;
                self.compute([Opcode::Dp2, Opcode::Dp3, Opcode::Dp4][size.saturating_sub(2)], arguments)
            }
            Cover::With(opcode) => {
                if is_large {
                    remark!(self.remarks, span, "`{}` is one `{}`", pattern.text, opcode.name());
                }
                self.compute(opcode, arguments)
            }
        })
    }
}
