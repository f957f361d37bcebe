//! Walks over the tree. None recurses along a chain of operators, so its length cannot exhaust the stack.

use smallvec::SmallVec;

use crate::{Ast, Condition, ExprId, ExprKind, StmtId, StmtKind};

impl Ast {
    /// Calls `visit` with each direct operand of `expr`, in the order of evaluation.
    #[inline]
    pub fn for_each_operand(&self, expr: ExprId, mut visit: impl FnMut(ExprId)) {
        match self[expr].kind {
            ExprKind::Literal(_) | ExprKind::String(_) | ExprKind::Variable(_) => {}
            ExprKind::Unary(_, operand)
            | ExprKind::Member(operand, _)
            | ExprKind::Swizzle(operand, _)
            | ExprKind::Length(operand)
            | ExprKind::Convert(operand)
            | ExprKind::NonUniform(operand) => visit(operand),
            ExprKind::Binary(_, left, right)
            | ExprKind::Assign(_, left, right)
            | ExprKind::Index(left, right) => {
                [left, right].into_iter().for_each(visit);
            }
            ExprKind::Conditional(condition, then, otherwise) => {
                [condition, then, otherwise].into_iter().for_each(visit)
            }
            ExprKind::Error(list)
            | ExprKind::Sequence(list)
            | ExprKind::Call(_, list)
            | ExprKind::Builtin { arguments: list, .. }
            | ExprKind::Construct(list)
            | ExprKind::InitializerList(list) => self[list].iter().copied().for_each(visit),
        }
    }

    /// Calls `enter` with `root` and the expressions inside it, parents first and operands from left to right.
    /// The operands of an expression are skipped when `enter` returns false for it.
    pub fn walk_expr(&self, root: ExprId, mut enter: impl FnMut(ExprId) -> bool) {
        self.walk_from(root, &mut enter);
    }

    #[inline(always)]
    fn walk_from(&self, expr: ExprId, enter: &mut dyn FnMut(ExprId) -> bool) {
        if enter(expr) && !matches!(self[expr].kind, ExprKind::Literal(_) | ExprKind::Variable(_)) {
            self.walk_operands(expr, enter);
        }
    }

    /// Recursion takes half the time of a stack of our own, so that is kept for chains.
    fn walk_operands(&self, expr: ExprId, enter: &mut dyn FnMut(ExprId) -> bool) {
        match self[expr].kind {
            ExprKind::Binary(_, left, _) if matches!(self[left].kind, ExprKind::Binary(..)) => {
                self.walk_chain(expr, enter)
            }
            _ => self.for_each_operand(expr, |operand| self.walk_from(operand, enter)),
        }
    }

    #[inline(never)]
    fn walk_chain(&self, mut expr: ExprId, enter: &mut dyn FnMut(ExprId) -> bool) {
        let mut rights = SmallVec::<[ExprId; 8]>::new();
        while let ExprKind::Binary(_, left, right) = self[expr].kind {
            rights.push(right);
            if !matches!(self[left].kind, ExprKind::Binary(..)) {
                self.walk_from(left, enter);
            } else if !enter(left) {
                break;
            }
            expr = left;
        }
        rights.iter().rev().for_each(|&right| self.walk_from(right, enter));
    }

    /// Flattens the left-leaning run of binary operators at `expr`: its first operand, and then its operator
    /// nodes from the innermost outwards. The run stops at an operator for which `descend` is false.
    pub fn binary_chain(
        &self,
        mut expr: ExprId,
        descend: impl Fn(ExprId) -> bool,
    ) -> (ExprId, SmallVec<[ExprId; 8]>) {
        let mut operators = SmallVec::new();
        while let ExprKind::Binary(_, left, _) = self[expr].kind
            && (operators.is_empty() || descend(expr))
        {
            operators.push(expr);
            expr = left;
        }
        operators.reverse();
        (expr, operators)
    }

    /// Calls `visit` with each statement directly inside `stmt`, a function's body included.
    pub fn for_each_child(&self, stmt: StmtId, mut visit: impl FnMut(StmtId)) {
        match self[stmt].kind {
            StmtKind::Block(body) | StmtKind::Switch { body, .. } => {
                self[body].iter().copied().for_each(visit)
            }
            StmtKind::If { arms, otherwise } => {
                self[arms].iter().map(|arm| arm.body).chain(otherwise).for_each(visit)
            }
            StmtKind::Loop(header) => header.init.into_iter().chain([header.body]).for_each(visit),
            StmtKind::Function(function) => {
                if let Some(body) = self[function].body {
                    visit(body);
                }
            }
            _ => {}
        }
    }

    /// Calls `visit` with `root` and every statement inside it, parents first.
    pub fn walk_stmt(&self, root: StmtId, visit: &mut impl FnMut(StmtId)) {
        visit(root);
        self.for_each_child(root, |child| self.walk_stmt(child, visit));
    }

    /// Calls `visit` with each whole expression that belongs to `stmt` itself, initialisers included.
    pub fn for_each_expr(&self, stmt: StmtId, mut visit: impl FnMut(ExprId)) {
        match self[stmt].kind {
            StmtKind::Expr(expr)
            | StmtKind::Switch { selector: expr, .. }
            | StmtKind::Label(Some(expr))
            | StmtKind::Return(Some(expr)) => visit(expr),
            StmtKind::Declare { variables, .. } => {
                self[variables].iter().filter_map(|&variable| self[variable].init).for_each(visit);
            }
            StmtKind::If { arms, .. } => self[arms].iter().map(|arm| arm.condition).for_each(visit),
            StmtKind::Loop(header) => {
                let condition = header.condition.and_then(|condition| match condition {
                    Condition::Expr(expr) => Some(expr),
                    Condition::Declare(variable) => self[variable].init,
                });
                condition.into_iter().chain(header.step).for_each(visit);
            }
            _ => {}
        }
    }

    /// Applies [`walk_expr`](Self::walk_expr) to every whole expression in `root` and the statements inside it.
    pub fn walk_exprs_in(&self, root: StmtId, mut enter: impl FnMut(ExprId) -> bool) {
        self.walk_stmt(root, &mut |stmt| self.for_each_expr(stmt, |expr| self.walk_expr(expr, &mut enter)));
    }
}
