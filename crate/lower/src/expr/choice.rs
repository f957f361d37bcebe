//! `&&`, `||` and `?:`, which evaluate an operand only sometimes.

use shaderlens_ast::{Constness, ExprId, ExprKind};
use shaderlens_ir::{Id, Operand, Role};
use shaderlens_types::{BinaryOp, Flags, Scalar, Storage, Type};
use spirv::Op;

use crate::{Lowerer, Target};

/// The most nodes that are evaluated regardless, to save a branch.
const EAGER_NODES: u32 = 8;

impl Lowerer<'_> {
    pub(super) fn short_circuit(&mut self, op: BinaryOp, left: Id, right: ExprId) -> Id {
        if self.is_harmless(right, &mut { EAGER_NODES }) {
            let right = self.typed(right);
            return self.binary(op, Type::BOOL, (left, Type::BOOL), right);
        }
        let (before, undecided, end) =
            (self.frame.block, self.label(Role::Right), self.label(Role::LogicEnd));
        let targets = if op == BinaryOp::And { [undecided, end] } else { [end, undecided] };
        self.select(left, targets, end, None);
        let (right, right_end) = self.arm_value(undecided, right, end);
        self.start(end);
        self.op(Op::Phi, Type::BOOL, &[left, before, right, right_end])
    }

    pub(super) fn conditional(&mut self, ty: Type, condition: ExprId, arms: [ExprId; 2]) -> Id {
        let mut condition = self.value(condition);
        let selects_anything = self.target >= Target::Vulkan12;
        let is_selectable = matches!(ty, Type::Scalar(_) | Type::Vector(..))
            || selects_anything && matches!(ty, Type::Matrix(..) | Type::Array(_) | Type::Struct(_));
        let mut budget = EAGER_NODES;
        if is_selectable && arms.iter().all(|&arm| self.is_harmless(arm, &mut budget)) {
            let [then, otherwise] = arms.map(|arm| self.value(arm));
            if !selects_anything {
                condition = self.splat(condition, ty.with_scalar(Scalar::Bool));
            }
            return self.op(Op::Select, ty, &[condition, then, otherwise]);
        }
        let [then, otherwise, end] = [Role::Then, Role::Else, Role::IfEnd].map(|role| self.label(role));
        self.select(condition, [then, otherwise], end, None);
        let (first, first_end) = self.arm_value(then, arms[0], end);
        let (second, second_end) = self.arm_value(otherwise, arms[1], end);
        self.start(end);
        if ty == Type::Void {
            return condition;
        }
        let ty = self.ty(ty);
        self.emit(Op::Phi, ty, &[first, first_end, second, second_end].map(Operand::Id))
    }

    /// Evaluates `expr` from the block `label` on, and returns its value and the block in which it ended.
    fn arm_value(&mut self, label: Id, expr: ExprId, end: Id) -> (Id, Id) {
        self.start(label);
        let value = self.value(expr);
        let last = self.frame.block;
        self.branch(end);
        (value, last)
    }

    /// Whether evaluating `expr` when it is not asked for costs little, changes nothing and cannot go wrong.
    fn is_harmless(&self, expr: ExprId, budget: &mut u32) -> bool {
        let ast = self.ast;
        if ast[expr].constness != Constness::Runtime {
            return true;
        }
        let Some(left) = budget.checked_sub(1) else { return false };
        *budget = left;
        let is_small = |operand: ExprId| matches!(ast[operand].ty, Type::Scalar(_) | Type::Vector(..));
        match ast[expr].kind {
            ExprKind::Variable(variable) => {
                let qualifiers = ast[variable].qualifiers;
                !matches!(qualifiers.storage, Storage::Buffer | Storage::Shared)
                    && !qualifiers.flags.contains(Flags::VOLATILE)
            }
            ExprKind::Member(base, _) | ExprKind::Swizzle(base, _) | ExprKind::Convert(base) => {
                !matches!(ast[base].ty, Type::Reference(_)) && self.is_harmless(base, budget)
            }
            ExprKind::Index(base, index) => {
                let is_fixed = !ast.facts(ast[base].ty).has_open_size;
                is_fixed && ast.constant(index).is_some() && self.is_harmless(base, budget)
            }
            ExprKind::Unary(op, operand) => !op.writes() && self.is_harmless(operand, budget),
            ExprKind::Binary(op, left, right) => {
                !matches!(
                    op,
                    BinaryOp::Divide | BinaryOp::Modulo | BinaryOp::ShiftLeft | BinaryOp::ShiftRight
                ) && is_small(left)
                    && self.is_harmless(left, budget)
                    && self.is_harmless(right, budget)
            }
            _ => false,
        }
    }
}
