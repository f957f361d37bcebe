//! Turns nodes into the tree's statements, and names each variable where it is declared.

use shaderlens_ast::{self as ast, Condition, ExprId, LoopKind, StmtId, StmtKind, VariableId};
use shaderlens_base::Span;
use smallvec::SmallVec;

use super::Node;
use super::declare::{Declaration, Form};
use super::node::{If, Jump, Loop, Switch};
use crate::lifter::Lifter;

type Statements = SmallVec<[StmtId; 8]>;

/// How far the walk is. It numbers the nodes as `declare` does.
struct Cursor<'d> {
    number: u32,
    declarations: &'d [Declaration],
}

impl Lifter<'_> {
    /// The block that is a function's body.
    pub(crate) fn write_body(&mut self, mut nodes: Vec<Node>, span: Span) -> StmtId {
        let declarations = self.declarations(&mut nodes);
        self.write_block(&nodes, span, &mut Cursor { number: 0, declarations: &declarations })
    }

    fn write_block(&mut self, nodes: &[Node], span: Span, cursor: &mut Cursor) -> StmtId {
        let (scope, mut stmts) = (self.names.enter(), Statements::with_capacity(nodes.len()));
        self.write_all(nodes, &mut stmts, cursor);
        self.names.leave(scope);
        self.ast.build(span).block(&stmts)
    }

    fn write_all(&mut self, nodes: &[Node], stmts: &mut Statements, cursor: &mut Cursor) {
        // What the next loop declares in its header.
        let mut start = None;
        for (position, node) in nodes.iter().enumerate() {
            cursor.number += 1;
            let mut is_written = false;
            let is_due = |next: &&Declaration| next.node == cursor.number;
            while let Some(&Declaration { variable, form, .. }) = cursor.declarations.first().filter(is_due) {
                cursor.declarations = &cursor.declarations[1..];
                let (init, span) = match (form, node) {
                    (Form::Joined | Form::JoinedForLoop, &Node::Assign(_, value, span)) => {
                        is_written = true;
                        (Some(value.expr), span)
                    }
                    _ => (self.ast[variable].init, self.ast[variable].span),
                };
                let user = match form {
                    Form::JoinedForLoop => nodes.get(position + 1),
                    Form::InLoop => Some(node),
                    _ => None,
                };
                if start.is_none() && init.is_some() && user.is_some_and(|user| self.steps(user, variable)) {
                    start = Some((variable, init, span));
                } else {
                    stmts.push(self.write_declaration(variable, init, span));
                }
            }
            if let Node::Loop(shape) = node {
                let scope = self.names.enter();
                let init =
                    start.take().map(|(variable, init, span)| self.write_declaration(variable, init, span));
                stmts.push(self.write_loop(shape, init, cursor));
                self.names.leave(scope);
            } else if !is_written {
                stmts.push(self.write_statement(node, cursor));
            }
        }
    }

    /// Whether `node` is a loop whose step changes `variable`.
    fn steps(&self, node: &Node, variable: VariableId) -> bool {
        let changes = |step: &Node| matches!(*step, Node::Assign(target, ..) if self.ast.root_variable(target) == Some(variable));
        matches!(node, Node::Loop(shape) if shape.step.iter().any(changes))
    }

    fn write_declaration(&mut self, variable: VariableId, init: Option<ExprId>, span: Span) -> StmtId {
        self.name_local(variable);
        self.ast.build(span).declare(variable, init)
    }

    pub(crate) fn name_local(&mut self, variable: VariableId) {
        let slot = *self.slot(variable);
        let wanted = slot.named.and_then(|id| self.module.name(id));
        self.ast[variable].name = Some(self.names.local(&mut self.ast, wanted, slot.is_counter));
    }

    fn write_statement(&mut self, node: &Node, cursor: &mut Cursor) -> StmtId {
        let (kind, span) = match *node {
            Node::If(ref chain) => self.write_if(chain, cursor),
            Node::Switch(ref switch) => (self.write_switch(switch, cursor), switch.span),
            Node::Demote(span) => (StmtKind::Demote, span),
            Node::Leave(kind, span) => (kind, span),
            Node::Jump(Jump::Break(_), span) => (StmtKind::Break, span),
            Node::Jump(Jump::Continue(_), span) => (StmtKind::Continue, span),
            _ => self
                .write_expression(node)
                .map_or((StmtKind::Empty, Span::NONE), |it| (StmtKind::Expr(it), self.ast[it].span)),
        };
        self.ast.build(span).stmt(kind)
    }

    fn write_expression(&mut self, node: &Node) -> Option<ExprId> {
        match *node {
            Node::Assign(target, value, span) => {
                self.span = span;
                Some(self.shortest_assignment(target, value.expr))
            }
            Node::Evaluate(expr) => Some(expr),
            _ => None,
        }
    }

    fn write_if(&mut self, chain: &If, cursor: &mut Cursor) -> (StmtKind, Span) {
        let (mut arms, span) =
            (Vec::with_capacity(chain.arms.len()), chain.arms.last().map_or(Span::NONE, |arm| arm.span));
        for arm in chain.arms.iter().rev() {
            let body = self.write_block(&arm.body, arm.span, cursor);
            arms.push(ast::Arm { condition: arm.condition.expr, body, hint: arm.hint });
        }
        let otherwise =
            (!chain.otherwise.is_empty()).then(|| self.write_block(&chain.otherwise, span, cursor));
        (StmtKind::If { arms: self.ast.arms.add(arms), otherwise }, span)
    }

    fn write_switch(&mut self, switch: &Switch, cursor: &mut Cursor) -> StmtKind {
        let (scope, mut stmts) = (self.names.enter(), Statements::new());
        for case in &switch.cases {
            stmts.extend(
                case.labels.iter().map(|&label| self.ast.build(switch.span).stmt(StmtKind::Label(label))),
            );
            self.write_all(&case.body, &mut stmts, cursor);
        }
        self.names.leave(scope);
        StmtKind::Switch {
            selector: switch.selector,
            body: self.ast.stmt_lists.add(stmts),
            hint: switch.hint,
        }
    }

    fn write_loop(&mut self, shape: &Loop, init: Option<StmtId>, cursor: &mut Cursor) -> StmtId {
        let &Loop { kind, hint, span, .. } = shape;
        let steps: Vec<_> = shape.step.iter().filter_map(|node| self.write_expression(node)).collect();
        let body = self.write_block(&shape.body, span, cursor);
        let build = self.ast.build(span);
        let step = steps.split_last().map(|(&last, others)| build.sequence(others, last));
        let condition = shape.condition.or_else(|| (kind != LoopKind::For).then(|| build.bool(true)));
        build.stmt(StmtKind::Loop(ast::Loop {
            kind,
            init,
            condition: condition.map(Condition::Expr),
            step,
            body,
            hint,
        }))
    }
}
