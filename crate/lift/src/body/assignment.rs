//! The short forms of assignment: `v.xy = a`, `x += y` and `i++`.

use shaderlens_ast::{ExprId, ExprKind};
use shaderlens_types::{BinaryOp, Type, UnaryOp, Value};
use smallvec::SmallVec;

use crate::lifter::Lifter;

impl Lifter<'_> {
    pub(super) fn shortest_assignment(&mut self, target: ExprId, value: ExprId) -> ExprId {
        use BinaryOp::{
            Add, BitAnd, BitOr, BitXor, Divide, Modulo, Multiply, ShiftLeft, ShiftRight, Subtract,
        };
        let (target, value) = self.changed_components(target, value).unwrap_or((target, value));
        let (op, change) = match self.ast[value].kind {
            ExprKind::Binary(
                op @ (Add | Subtract | Multiply | Divide | Modulo | ShiftLeft | ShiftRight | BitAnd | BitOr
                | BitXor),
                old,
                change,
            ) if self.are_same(old, target) => (op, change),
            _ => return self.build().assign(None, target, value),
        };
        match (op, self.ast.constant(change)) {
            (Add, Some([Value::Int(1) | Value::Uint(1)])) => {
                self.build().unary(UnaryOp::PostIncrement, target)
            }
            (Subtract, Some([Value::Int(1) | Value::Uint(1)])) => {
                self.build().unary(UnaryOp::PostDecrement, target)
            }
            _ => self.build().assign(Some(op), target, change),
        }
    }

    /// If `value` keeps some components of the vector `target`: the others, and their values.
    fn changed_components(&mut self, target: ExprId, value: ExprId) -> Option<(ExprId, ExprId)> {
        let (ExprKind::Construct(parts), Type::Vector(scalar, size)) =
            (self.ast[value].kind, self.ty_of(value))
        else {
            return None;
        };
        let (mut lanes, mut changed, mut next) =
            (SmallVec::<[u8; 4]>::new(), SmallVec::<[ExprId; 4]>::new(), 0);
        for &part in &self.ast[parts] {
            let own = next..next + self.ty_of(part).components() as u8;
            next = own.end;
            let is_kept = matches!(self.ast[part].kind, ExprKind::Swizzle(base, swizzle)
                if swizzle.lanes().iter().copied().eq(own.clone()) && self.are_same(base, target));
            if !is_kept {
                lanes.extend(own);
                changed.push(part);
            }
        }
        let is_shorter = next == size && (1..size.into()).contains(&lanes.len());
        if !is_shorter || parts.len() == 1 || !self.keeps_literals(&changed, self.ast[value].precision) {
            return None;
        }
        let value = match changed[..] {
            [only] => only,
            _ => self
                .ast
                .build(self.ast[value].span)
                .construct(Type::vector(scalar, lanes.len() as u8), &changed),
        };
        Some((self.swizzle(target, &lanes)?, value))
    }
}
