//! Takes one whole expression apart.

use shaderlens_ast::{Ast, Constness, Expr, ExprId, ExprKind, StmtId, VariableId};
use shaderlens_types::{BinaryOp, Direction, Flags, Storage, Type, UnaryOp};

use super::Finish;
use super::facts::{Fact, Facts};
use crate::support::edit::{can_copy, operands};
use crate::support::effects::direction;
use crate::support::opaque::is_non_uniform;

/// The statements that run before what is left of an expression.
pub(crate) struct Prelude<'a> {
    pub(super) output: &'a mut Vec<StmtId>,
    pub(super) facts: &'a mut Facts,
}

impl Prelude<'_> {
    /// Adds a statement.
    pub fn emit(&mut self, stmt: StmtId) {
        self.output.push(stmt);
    }

    /// Evaluates `expr` now into a temporary, and makes it a use of that.
    pub fn save(&mut self, ast: &mut Ast, expr: ExprId) -> VariableId {
        let temporary = temporary_for(ast, expr);
        ast.replace_expr(expr, |build, old| {
            self.emit(build.declare(temporary, Some(old)));
            build.variable(temporary)
        });
        self.facts.set(expr, self.facts.get(expr) & Fact::HAD_EFFECT);
        temporary
    }

    /// Makes `expr` cheap to copy, by saving it unless it is a constant or a variable.
    pub fn simplify(&mut self, ast: &mut Ast, expr: ExprId) {
        if ast[expr].constness == Constness::Runtime && !matches!(ast[expr].kind, ExprKind::Variable(_)) {
            self.save(ast, expr);
        }
    }

    /// Evaluates `expr` now as a statement. Its value is then what `result` holds, or else is saved.
    pub fn run(&mut self, ast: &mut Ast, expr: ExprId, result: Option<VariableId>) {
        if result.is_none() && ast[expr].ty != Type::Void {
            self.save(ast, expr);
            return;
        }
        ast.replace_expr(expr, |build, old| {
            self.emit(build.evaluate(old));
            result.map_or_else(|| build.bool(false), |result| build.variable(result))
        });
        self.facts.set(expr, self.facts.get(expr) & Fact::HAD_EFFECT);
    }

    /// Says that the side effects of `expr` are now in statements. Unless it `is_temporary`, later ones can still
    /// change what it reads.
    pub fn settle(&mut self, expr: ExprId, is_temporary: bool) {
        let unstable = if is_temporary { Fact::empty() } else { Fact::UNSTABLE };
        self.facts.set(expr, self.facts.get(expr) & Fact::HAD_EFFECT | unstable);
    }

    /// Saves what must be evaluated now of the value `expr`, given whether side effects come before its use.
    fn pin_value(&mut self, ast: &mut Ast, expr: ExprId, effects_follow: bool) {
        let unstable = if effects_follow { Fact::UNSTABLE } else { Fact::empty() };
        if !self.facts.has(expr, Fact::HAS_EFFECT | unstable) {
            return;
        }
        let is_read_only = |variable: VariableId| {
            matches!(ast[variable].qualifiers.storage, Storage::Input | Storage::Uniform)
        };
        if ast.root_variable(expr).is_some_and(is_read_only) || !can_copy(ast, ast[expr].ty) {
            self.pin_parts(ast, expr, effects_follow);
        } else {
            self.save(ast, expr);
        }
    }

    /// Fixes which place `expr` names, and leaves reading or writing it for later.
    fn pin_place(&mut self, ast: &mut Ast, expr: ExprId, effects_follow: bool) {
        match ast[expr].kind {
            ExprKind::Variable(_) => {}
            ExprKind::Index(..) | ExprKind::Member(..) | ExprKind::Swizzle(..) | ExprKind::NonUniform(_) => {
                self.pin_parts(ast, expr, effects_follow);
            }
            _ => self.pin_value(ast, expr, effects_follow),
        }
    }

    fn pin_parts(&mut self, ast: &mut Ast, expr: ExprId, effects_follow: bool) {
        self.pin_operands(ast, expr, &operands(ast, expr), usize::MAX, effects_follow);
        self.facts.refresh(ast, expr);
    }

    fn pin_operands(
        &mut self,
        ast: &mut Ast,
        parent: ExprId,
        operands: &[ExprId],
        count: usize,
        effects_follow: bool,
    ) {
        let last_effect = operands.iter().rposition(|&operand| self.facts.has(operand, Fact::HAS_EFFECT));
        for (position, &operand) in operands.iter().enumerate().take(count) {
            self.pin_operand(ast, parent, position, operand, effects_follow || Some(position) < last_effect);
        }
    }

    fn pin_operand(
        &mut self,
        ast: &mut Ast,
        parent: ExprId,
        position: usize,
        operand: ExprId,
        effects_follow: bool,
    ) {
        let is_base = position == 0
            && !matches!(ast[operand].ty, Type::Reference(_))
            && matches!(
                ast[parent].kind,
                ExprKind::Index(..)
                    | ExprKind::Member(..)
                    | ExprKind::Swizzle(..)
                    | ExprKind::Length(_)
                    | ExprKind::NonUniform(_)
            );
        if is_base || direction(ast, parent, position) != Direction::In {
            self.pin_place(ast, operand, effects_follow);
        } else {
            self.pin_value(ast, operand, effects_follow);
        }
    }
}

/// A local variable, not yet declared, that can hold the value of `expr`.
pub(crate) fn temporary_for(ast: &mut Ast, expr: ExprId) -> VariableId {
    let node = ast[expr];
    let temporary = ast.build(node.span).fresh_variable("temp", Storage::Local, node.ty, node.precision);
    if is_non_uniform(ast, expr) {
        ast[temporary].qualifiers.flags |= Flags::NONUNIFORM;
    }
    temporary
}

pub(super) struct Lifter<'a> {
    pub prelude: Prelude<'a>,
    pub finish: &'a mut Finish<'a>,
}

impl Lifter<'_> {
    fn has(&self, expr: ExprId, any: Fact) -> bool {
        self.prelude.facts.has(expr, any)
    }

    /// Emits all of `expr`, whose value nobody uses.
    pub fn discard(&mut self, ast: &mut Ast, expr: ExprId) {
        self.lift_as(ast, expr, false);
        if self.has(expr, Fact::HAS_EFFECT) {
            self.prelude.emit(ast.build(ast[expr].span).evaluate(expr));
        }
    }

    /// Emits what has to be a statement, and leaves in `expr` what remains to be evaluated after that.
    pub fn lift(&mut self, ast: &mut Ast, expr: ExprId) {
        self.lift_as(ast, expr, true);
    }

    fn lift_as(&mut self, ast: &mut Ast, expr: ExprId, is_used: bool) {
        if !self.has(expr, Fact::HOLDS_WANTED) {
            return;
        }
        let (first, operators) = ast.binary_chain(expr, |inner| self.has(inner, Fact::HOLDS_WANTED));
        if operators.is_empty() {
            return self.node(ast, first, is_used);
        }
        self.lift(ast, first);
        let mut decision = None;
        for operator in operators {
            let is_wanted = self.has(operator, Fact::WANTED);
            match ast[operator].kind {
                ExprKind::Binary(op, left, right)
                    if op.short_circuits() && (is_wanted || self.has(right, Fact::HOLDS_WANTED)) =>
                {
                    decision = Some(self.short_circuit(ast, operator, (op, left, right), decision));
                }
                _ => self.operation(ast, operator),
            }
            self.conclude(ast, operator, is_wanted);
        }
    }

    fn node(&mut self, ast: &mut Ast, expr: ExprId, is_used: bool) {
        let is_wanted = self.has(expr, Fact::WANTED);
        match ast[expr].kind {
            ExprKind::Sequence(list) => {
                (0..list.len() - 1).for_each(|index| self.discard(ast, ast[list][index]));
                let last = ast[list][list.len() - 1];
                self.lift_as(ast, last, is_used);
                ast[expr] = Expr { span: ast[expr].span, ..ast[last] };
            }
            ExprKind::Conditional(condition, then, otherwise)
                if is_wanted || [then, otherwise].iter().any(|&arm| self.has(arm, Fact::HOLDS_WANTED)) =>
            {
                self.conditional(ast, expr, condition, [then, otherwise], is_used);
            }
            _ => self.operation(ast, expr),
        }
        self.conclude(ast, expr, is_wanted);
    }

    fn conclude(&mut self, ast: &mut Ast, expr: ExprId, is_wanted: bool) {
        self.prelude.facts.refresh(ast, expr);
        if is_wanted {
            (self.finish)(ast, expr, &mut self.prelude);
        }
    }

    /// Lifts the operands of an operation that evaluates all of them.
    fn operation(&mut self, ast: &mut Ast, expr: ExprId) {
        let operands = operands(ast, expr);
        let last_wanted = operands.iter().rposition(|&operand| self.has(operand, Fact::HOLDS_WANTED));
        let pinned = if self.has(expr, Fact::WANTED) { operands.len() } else { last_wanted.unwrap_or(0) };
        let reached = &operands[..operands.len().min(pinned + 1)];
        let last_effect = reached.iter().rposition(|&operand| self.has(operand, Fact::HAD_EFFECT));
        let mut copies = Vec::new();
        for (position, &operand) in reached.iter().enumerate() {
            self.lift(ast, operand);
            let effects_follow = Some(position) < last_effect;
            if position < pinned {
                self.prelude.pin_operand(ast, expr, position, operand, effects_follow);
            }
            // An `inout` argument is read in its turn, which is now.
            if effects_follow
                && matches!(ast[expr].kind, ExprKind::Call(..))
                && direction(ast, expr, position) == Direction::InOut
                && can_copy(ast, ast[operand].ty)
            {
                copies.push((ast.copy_expr(operand), operand));
                self.prelude.save(ast, operand);
            }
        }
        if !copies.is_empty() {
            self.call_now(ast, expr, &operands, &copies);
        }
    }

    /// Emits a call, some of whose arguments stand in for the places in `copies`, and then writes all results back
    /// in order.
    fn call_now(&mut self, ast: &mut Ast, call: ExprId, arguments: &[ExprId], copies: &[(ExprId, ExprId)]) {
        self.prelude.pin_operands(ast, call, arguments, arguments.len(), true);
        let mut results = Vec::new();
        for (position, &argument) in arguments.iter().enumerate() {
            let mut place = copies.iter().find(|&&(_, copy)| copy == argument).map(|&(place, _)| place);
            if place.is_none()
                && direction(ast, call, position) != Direction::In
                && can_copy(ast, ast[argument].ty)
            {
                place = Some(ast.copy_expr(argument));
                self.prelude.save(ast, argument);
            }
            let build = ast.build(ast[argument].span);
            results.extend(place.map(|place| build.set(place, build.copy(argument))));
        }
        self.prelude.run(ast, call, None);
        self.prelude.output.extend(results);
    }

    /// Turns `left && right` or `left || right` into an `if`, and returns the temporary with the result. The
    /// operators of one chain share `decision`.
    fn short_circuit(
        &mut self,
        ast: &mut Ast,
        expr: ExprId,
        (op, left, right): (BinaryOp, ExprId, ExprId),
        decision: Option<VariableId>,
    ) -> VariableId {
        let shared = decision.filter(|&decision| ast[left].kind == ExprKind::Variable(decision));
        let result = shared.unwrap_or_else(|| self.prelude.save(ast, left));
        let then = self.arm(ast, right, Some(result));
        ast.replace_expr(expr, |build, _| {
            let undecided = if op == BinaryOp::And { left } else { build.unary(UnaryOp::Not, left) };
            self.prelude.emit(build.branch(undecided, &then, &[]));
            build.variable(result)
        });
        result
    }

    fn conditional(
        &mut self,
        ast: &mut Ast,
        expr: ExprId,
        condition: ExprId,
        arms: [ExprId; 2],
        is_used: bool,
    ) {
        self.lift(ast, condition);
        let result = is_used.then(|| temporary_for(ast, expr));
        let [then, otherwise] = arms.map(|arm| self.arm(ast, arm, result));
        ast.replace_expr(expr, |build, _| {
            self.prelude.output.extend(result.map(|result| build.declare(result, None)));
            self.prelude.emit(build.branch(condition, &then, &otherwise));
            result.map_or_else(|| build.bool(false), |result| build.variable(result))
        });
    }

    /// The statements that evaluate `expr`, and store it in `result` if there is one.
    fn arm(&mut self, ast: &mut Ast, expr: ExprId, result: Option<VariableId>) -> Vec<StmtId> {
        let start = self.prelude.output.len();
        if let Some(result) = result {
            self.lift(ast, expr);
            let build = ast.build(ast[expr].span);
            self.prelude.emit(build.set(build.variable(result), expr));
        } else {
            self.discard(ast, expr);
        }
        self.prelude.output.split_off(start)
    }
}
