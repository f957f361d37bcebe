//! Walks statements in the order that they run, keeping track of what can be reached.

use shaderlens_ast::{Arm, Condition, ExprId, FunctionId, Loop, LoopKind, StmtId, StmtKind};
use shaderlens_base::{List, Span};
use shaderlens_types::{Type, Value};

use crate::Linter;
use crate::written::{Ending, Fork};

/// A stretch of code in which, once its start is reached, everything runs. A branch starts a new one, and so does
/// the code after a branch that may have jumped away.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Region(u32);

/// A loop that is being walked.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct OpenLoop {
    pub stmt: StmtId,
    /// The region in which its first trip starts.
    pub entry: Region,
}

#[derive(Default)]
pub(crate) struct Flow {
    pub unreachable: bool,
    pub in_main: bool,
    pub region: Region,
    pub loops: Vec<OpenLoop>,
    regions: u32,
    /// How many jumps have been walked, and how many of them were `break` or `continue`.
    jumps: u32,
    local_jumps: u32,
    /// Whether the innermost loop or switch is left by a `break`, and the innermost loop has a `continue`.
    breaks: bool,
    continues: bool,
}

impl Flow {
    fn start_region(&mut self) {
        self.regions += 1;
        self.region = Region(self.regions);
    }
}

impl Linter<'_> {
    pub fn function(&mut self, id: FunctionId) {
        let function = self.ast[id];
        let Some(body) = function.body else { return };
        self.flow.in_main = Some(id) == self.ast.main;
        self.flow.start_region();
        self.ast[function.parameters].iter().for_each(|&parameter| self.declare(parameter));
        self.statement(body);
        if !std::mem::take(&mut self.flow.unreachable) && function.result != Type::Void {
            let (name, end) = (&self.ast[function.name], self.ast[body].span.end);
            self.diagnostics
                .warning(function.span, format!("`{name}` can reach its end without returning a value"))
                .note_at(
                    Span::new(end.saturating_sub(1), end),
                    "its result is then undefined, and differs between GPUs",
                );
        }
    }

    pub fn statement(&mut self, stmt: StmtId) {
        let ast = self.ast;
        match ast[stmt].kind {
            _ if self.flow.unreachable => {}
            StmtKind::Expr(expr) => self.value(expr),
            StmtKind::Declare { variables, .. } => {
                ast[variables].iter().for_each(|&variable| self.declare(variable))
            }
            StmtKind::Block(body) => ast[body].iter().for_each(|&inner| self.statement(inner)),
            StmtKind::If { arms, otherwise } => self.if_chain(arms, otherwise),
            StmtKind::Switch { selector, body, .. } => self.switch(selector, body),
            StmtKind::Loop(header) => self.repeat(stmt, header),
            StmtKind::Return(value) => {
                value.into_iter().for_each(|value| self.value(value));
                self.jump();
            }
            StmtKind::Break => {
                self.flow.breaks = true;
                self.flow.local_jumps += 1;
                self.jump();
            }
            StmtKind::Continue => {
                self.flow.continues = true;
                self.flow.local_jumps += 1;
                self.jump();
            }
            StmtKind::Discard | StmtKind::TerminateInvocation => self.jump(),
            _ => {}
        }
    }

    fn jump(&mut self) {
        self.flow.unreachable = true;
        self.flow.jumps += 1;
    }

    /// Walks code that may not run.
    pub fn conditionally(&mut self, walk: impl FnOnce(&mut Self)) {
        let (outer, jumps) = (self.flow.region, self.flow.jumps);
        self.flow.start_region();
        walk(self);
        if self.flow.jumps == jumps {
            self.flow.region = outer;
        } else {
            self.flow.start_region();
        }
    }

    /// The value of a condition that is a constant expression.
    pub fn known(&self, condition: ExprId) -> Option<bool> {
        self.ast.constant(condition).map(|value| value == [Value::Bool(true)])
    }

    fn if_chain(&mut self, arms: List<Arm>, otherwise: Option<StmtId>) {
        let arms = &self.ast[arms];
        self.value(arms[0].condition);
        let mut fork = self.written.fork();
        self.conditionally(|this| {
            let mut last = otherwise;
            for (index, arm) in arms.iter().enumerate() {
                if index > 0 {
                    this.value(arm.condition);
                }
                match this.known(arm.condition) {
                    Some(false) => {}
                    Some(true) => {
                        last = Some(arm.body);
                        break;
                    }
                    None => this.branch(&mut fork, Some(arm.body)),
                }
            }
            this.branch(&mut fork, last);
        });
        self.flow.unreachable = fork.arrivals == 0;
        self.join(fork, self.ast[arms[0].condition].span);
    }

    fn branch(&mut self, fork: &mut Fork, body: Option<StmtId>) {
        self.written.start_branch(fork);
        let local_jumps = self.flow.local_jumps;
        if let Some(body) = body {
            self.flow.start_region();
            self.statement(body);
        }
        let ending = match std::mem::take(&mut self.flow.unreachable) {
            false => Ending::Arrives,
            true if self.flow.local_jumps == local_jumps => Ending::LeavesFunction,
            true => Ending::Jumps,
        };
        self.written.end_branch(fork, ending);
    }

    fn switch(&mut self, selector: ExprId, body: List<StmtId>) {
        self.value(selector);
        let outer_breaks = std::mem::take(&mut self.flow.breaks);
        let mut has_default = false;
        self.conditionally(|this| {
            for &stmt in &this.ast[body] {
                if let StmtKind::Label(value) = this.ast[stmt].kind {
                    has_default |= value.is_none();
                    this.flow.unreachable = false;
                    this.flow.start_region();
                }
                this.statement(stmt);
            }
        });
        let breaks = std::mem::replace(&mut self.flow.breaks, outer_breaks);
        self.flow.unreachable &= has_default && !breaks;
    }

    /// The body is taken to run at least once, as it nearly always does.
    fn repeat(&mut self, stmt: StmtId, header: Loop) {
        header.init.into_iter().for_each(|init| self.statement(init));
        let outer = (std::mem::take(&mut self.flow.breaks), std::mem::take(&mut self.flow.continues));
        self.flow.loops.push(OpenLoop { stmt, entry: self.flow.region });
        let tests_first = header.kind != LoopKind::DoWhile;
        let mut is_endless = tests_first && self.loop_condition(header.condition);
        self.statement(header.body);
        let comes_round = !std::mem::take(&mut self.flow.unreachable) || self.flow.continues;
        if comes_round {
            header.step.into_iter().for_each(|step| self.value(step));
        }
        if !tests_first {
            is_endless = !comes_round || self.loop_condition(header.condition);
        }
        self.flow.loops.pop();
        self.flow.unreachable = is_endless && !self.flow.breaks;
        (self.flow.breaks, self.flow.continues) = outer;
    }

    /// Walks a loop's test, and returns whether it always holds.
    fn loop_condition(&mut self, condition: Option<Condition>) -> bool {
        match condition {
            None => true,
            Some(Condition::Expr(expr)) => {
                self.value(expr);
                self.known(expr) == Some(true)
            }
            Some(Condition::Declare(variable)) => {
                self.declare(variable);
                false
            }
        }
    }
}
