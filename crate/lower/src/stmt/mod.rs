//! Statements.

mod flow;

use shaderlens_ast::{Arm, Condition, ControlHint, ExprId, Loop, LoopKind, StmtId, StmtKind};
use shaderlens_ir::{Id, Operand, Role};
use shaderlens_types::{Flags, Type};
use smallvec::SmallVec;
use spirv::{Capability, LoopControl, Op};

use crate::lowerer::{Operands, Site};
use crate::{Lowerer, Place, Target};

/// The most arms of an `if` chain that nest in one another.
const NESTED_ARMS: usize = 32;

/// From this depth on no arms nest. Statements then add two levels each at most, and expressions one, which
/// keeps any shader within SPIR-V's 1,023 levels of control flow.
const DEEP: usize = 96;

const NO_FLAGS: Flags = Flags::empty();

impl Lowerer<'_> {
    pub(crate) fn statement(&mut self, stmt: StmtId) {
        if !self.frame.is_reachable {
            return;
        }
        let ast = self.ast;
        let outer = std::mem::replace(&mut self.site, Site { span: ast[stmt].span, ..Site::default() });
        match ast[stmt].kind {
            StmtKind::Expr(expr) => self.evaluate(expr),
            // A built-in constant can be given a `constant_id`.
            StmtKind::Declare { variables, .. } | StmtKind::Requalify(NO_FLAGS, variables) => {
                ast[variables].iter().for_each(|&variable| self.declare(variable))
            }
            StmtKind::Block(body) => ast[body].iter().for_each(|&inner| self.statement(inner)),
            StmtKind::If { arms, otherwise } => self.if_chain(&ast[arms], otherwise),
            StmtKind::Switch { selector, body, hint } => self.switch(selector, &ast[body], hint),
            StmtKind::Loop(header) => self.repeat(header),
            StmtKind::Break => self.jump(self.frame.break_to),
            StmtKind::Continue => self.jump(self.frame.continue_to),
            StmtKind::Return(value) => self.leave(value),
            // `OpKill` is deprecated from SPIR-V 1.6 on, which has an instruction that means the same.
            StmtKind::Discard if self.target < Target::Vulkan13 => self.terminate(Op::Kill, &[]),
            StmtKind::Discard | StmtKind::TerminateInvocation => {
                self.require_extension("SPV_KHR_terminate_invocation", Some(Target::Vulkan13));
                self.terminate(Op::TerminateInvocation, &[]);
            }
            StmtKind::Demote => {
                self.require(Capability::DemoteToHelperInvocation);
                self.effect(Op::DemoteToHelperInvocation, &[]);
            }
            _ => {}
        }
        self.site = outer;
    }

    fn jump(&mut self, target: Option<Id>) {
        if let Some(target) = target {
            self.branch(target);
        }
    }

    fn leave(&mut self, result: Option<ExprId>) {
        let value = result.map(|expr| self.typed(expr)).filter(|&(_, ty)| ty != Type::Void);
        let Some((value, _)) = value else { return self.terminate(Op::Return, &[]) };
        if self.frame.result_flags.contains(Flags::PRECISE) {
            self.pending.precise.push(value);
        }
        self.terminate(Op::ReturnValue, &[value.into()]);
    }

    /// A long chain is cut into groups that follow one another. A flag says that no arm so far was taken.
    fn if_chain(&mut self, arms: &[Arm], otherwise: Option<StmtId>) {
        let mut groups = arms.chunks(if self.frame.depth < DEEP { NESTED_ARMS } else { 1 }).peekable();
        let undecided = (groups.len() > 1).then(|| self.temporary(Type::BOOL, false));
        let mut guard = None;
        while let Some(group) = groups.next() {
            if let Some(undecided) = &undecided {
                let no = self.filled(Type::BOOL, 0);
                self.store(undecided, no);
            }
            let later = undecided.as_ref().filter(|_| groups.peek().is_some());
            self.nested_arms(group, otherwise, later);
            if let Some(end) = guard.take() {
                self.frame.depth -= 1;
                self.continue_at(end);
            }
            if let Some(undecided) = later {
                let (then, end) = (self.label(Role::Else), self.label(Role::IfEnd));
                let condition = self.load(undecided);
                self.select(condition, [then, end], end, None);
                self.start(then);
                self.frame.depth += 1;
                guard = Some(end);
            }
        }
    }

    /// When no arm is taken, `undecided` is set if there is one, and else `otherwise` runs.
    fn nested_arms(&mut self, arms: &[Arm], otherwise: Option<StmtId>, undecided: Option<&Place>) {
        let mut ends = SmallVec::<[Id; 4]>::new();
        for (position, arm) in arms.iter().enumerate() {
            let condition = self.value(arm.condition);
            let (then, end) = (self.label(Role::Then), self.label(Role::IfEnd));
            let has_else = position + 1 < arms.len() || otherwise.is_some() || undecided.is_some();
            let other = if has_else { self.label(Role::Else) } else { end };
            self.select(condition, [then, other], end, arm.hint);
            self.frame.depth += 1;
            ends.push(end);
            self.start(then);
            self.statement(arm.body);
            self.branch(end);
            if has_else {
                self.start(other);
            }
        }
        match (undecided, otherwise) {
            (Some(undecided), _) => {
                let yes = self.filled(Type::BOOL, 1);
                self.store(undecided, yes);
            }
            (None, Some(otherwise)) => self.statement(otherwise),
            (None, None) => {}
        }
        self.frame.depth -= ends.len();
        ends.into_iter().rev().for_each(|end| self.continue_at(end));
    }

    fn switch(&mut self, selector: ExprId, body: &[StmtId], hint: Option<ControlHint>) {
        let ast = self.ast;
        let (selector, ty) = self.typed(selector);
        let end = self.label(Role::SwitchEnd);
        let mut operands = Operands::from_slice(&[selector.into(), end.into()]);
        // The block that starts at each run of labels, with the position of the run's first.
        let mut cases = SmallVec::<[(usize, Id); 8]>::new();
        for (position, &stmt) in body.iter().enumerate() {
            let StmtKind::Label(value) = ast[stmt].kind else { continue };
            if position == 0 || !matches!(ast[body[position - 1]].kind, StmtKind::Label(_)) {
                cases.push((position, self.label(if value.is_some() { Role::Case } else { Role::Default })));
            }
            let target = self.reach(cases[cases.len() - 1].1);
            let Some(value) = value else {
                operands[1] = target;
                continue;
            };
            let bits = ast.constant_integer(value).unwrap_or(0) as u64;
            operands.push(Operand::Literal(bits as u32));
            if ty.scalar().is_some_and(|scalar| scalar.bits() == 64) {
                operands.push(Operand::High((bits >> 32) as u32));
            }
            operands.push(target);
        }
        if operands[1] == end.into() {
            self.reach(end);
        }
        self.selection_merge(end, hint);
        self.terminate(Op::Switch, &operands);
        let outer = self.frame.break_to.replace(end);
        self.frame.depth += 1;
        self.cases(body, &cases);
        self.frame.depth -= 1;
        self.frame.break_to = outer;
        self.continue_at(end);
    }

    fn cases(&mut self, body: &[StmtId], mut cases: &[(usize, Id)]) {
        for (position, &stmt) in body.iter().enumerate() {
            if let [(start, label), rest @ ..] = cases
                && *start == position
            {
                self.continue_at(*label);
                self.module[*label].span = self.ast[stmt].span;
                cases = rest;
            }
            if let StmtKind::Declare { variables, .. } = self.ast[stmt].kind {
                // Later cases see these variables without passing their declaration.
                self.ast[variables].iter().for_each(|&variable| self.declare_for_later_cases(variable));
            }
            self.statement(stmt);
        }
    }

    fn repeat(&mut self, Loop { kind, init, condition, step, body, hint }: Loop) {
        init.into_iter().for_each(|init| self.statement(init));
        let [header, first, next, end] =
            [Role::Loop, Role::LoopBody, Role::LoopContinue, Role::LoopEnd].map(|role| self.label(role));
        let control = match hint {
            Some(ControlHint::Unroll) => LoopControl::UNROLL,
            Some(ControlHint::DontUnroll) => LoopControl::DONT_UNROLL,
            _ => LoopControl::NONE,
        };
        let (test_before, test_after) =
            if kind == LoopKind::DoWhile { (None, condition) } else { (condition, None) };
        self.continue_at(header);
        self.effect(Op::LoopMerge, &[end.into(), next.into(), control.into()]);
        if let Some(condition) = test_before {
            // The test may hold control flow of its own, so it cannot be in the header.
            let test = self.label(Role::LoopTest);
            self.continue_at(test);
            self.test(condition, first, end);
        }
        self.continue_at(first);

        let outer = (self.frame.break_to.replace(end), self.frame.continue_to.replace(next));
        self.frame.depth += 1;
        self.statement(body);
        self.frame.depth -= 1;
        (self.frame.break_to, self.frame.continue_to) = outer;

        self.branch(next);
        if self.open(next) {
            step.into_iter().for_each(|step| self.evaluate(step));
            test_after.into_iter().for_each(|condition| self.test(condition, header, end));
        }
        self.branch(header);
        self.start(end);
    }

    fn test(&mut self, condition: Condition, then: Id, otherwise: Id) {
        let value = match condition {
            Condition::Expr(expr) => self.value(expr),
            Condition::Declare(variable) => {
                self.declare(variable);
                let place = self.bound_place(variable);
                self.load(&place)
            }
        };
        self.branch_if(value, then, otherwise);
    }
}
