//! Statements while they can still change their shape. Nothing is declared yet, and a jump names what it leaves.

use shaderlens_ast::{ControlHint, ExprId, LoopKind, StmtKind};
use shaderlens_base::Span;
use shaderlens_ir::BlockId;

use super::{PendingId, Tally};

/// An expression, with what it does and how large it is.
#[derive(Clone, Copy)]
pub(crate) struct Counted {
    pub expr: ExprId,
    pub tally: Tally,
}

/// A jump, with the header of its construct.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Jump {
    Break(BlockId),
    Continue(BlockId),
}

#[derive(Clone)]
pub(crate) enum Node {
    /// The place of a value, which gets a statement unless it moves to its uses.
    Define(PendingId),
    Assign(ExprId, Counted, Span),
    Evaluate(ExprId),
    Demote(Span),
    /// `return`, `discard` or `terminateInvocation`.
    Leave(StmtKind, Span),
    Jump(Jump, Span),
    If(Box<If>),
    Switch(Box<Switch>),
    Loop(Box<Loop>),
}

#[derive(Clone)]
pub(crate) struct Arm {
    pub condition: Counted,
    pub body: Vec<Node>,
    pub hint: Option<ControlHint>,
    pub span: Span,
}

#[derive(Clone)]
pub(crate) struct If {
    /// The last first, since a chain is put together from its end.
    pub arms: Vec<Arm>,
    pub otherwise: Vec<Node>,
    pub height: usize,
}

#[derive(Clone)]
pub(crate) struct Case {
    /// `None` is `default`.
    pub labels: Vec<Option<ExprId>>,
    pub body: Vec<Node>,
}

#[derive(Clone)]
pub(crate) struct Switch {
    pub selector: ExprId,
    pub cases: Vec<Case>,
    pub hint: Option<ControlHint>,
    pub span: Span,
    pub height: usize,
}

#[derive(Clone)]
pub(crate) struct Loop {
    pub kind: LoopKind,
    pub condition: Option<ExprId>,
    /// Assignments and other expressions.
    pub step: Vec<Node>,
    pub body: Vec<Node>,
    pub hint: Option<ControlHint>,
    pub span: Span,
    pub height: usize,
}

/// How many levels of statements the deepest of `nodes` has inside it.
pub(crate) fn height(nodes: &[Node]) -> usize {
    let height = |node: &Node| match node {
        Node::If(inner) => inner.height,
        Node::Switch(inner) => inner.height,
        Node::Loop(inner) => inner.height,
        _ => 0,
    };
    nodes.iter().map(height).max().unwrap_or(0)
}

/// Whether the end of `nodes` is never reached.
pub(crate) fn leaves(nodes: &[Node]) -> bool {
    match nodes.last() {
        Some(Node::Leave(..) | Node::Jump(..)) => true,
        Some(Node::If(chain)) => leaves(&chain.otherwise) && chain.arms.iter().all(|arm| leaves(&arm.body)),
        _ => false,
    }
}

/// Whether there is a jump in `nodes`, outside any loop, for which `test` holds.
pub(crate) fn has_jump(nodes: &[Node], test: &dyn Fn(Jump) -> bool) -> bool {
    nodes.iter().any(|node| match node {
        Node::Jump(jump, _) => test(*jump),
        Node::If(chain) => chain.bodies().any(|body| has_jump(body, test)),
        Node::Switch(switch) => switch.cases.iter().any(|case| has_jump(&case.body, test)),
        _ => false,
    })
}

/// Puts statements before each jump in `nodes` that is outside any loop or switch. `prepare` appends them, and may
/// change the jump.
pub(crate) fn prepare_jumps(nodes: &mut Vec<Node>, prepare: &mut dyn FnMut(&mut Jump, Span, &mut Vec<Node>)) {
    for node in nodes.iter_mut() {
        if let Node::If(chain) = node {
            chain.bodies_mut().for_each(|body| prepare_jumps(body, prepare));
        }
    }
    if let Some(&Node::Jump(mut jump, span)) = nodes.last() {
        nodes.pop();
        prepare(&mut jump, span, nodes);
        nodes.push(Node::Jump(jump, span));
    }
}

impl Node {
    /// `if (arm) ... else otherwise`, as it is.
    pub fn branch(arm: Arm, otherwise: Vec<Node>) -> Self {
        let height = height(&arm.body).max(height(&otherwise)) + 1;
        Self::If(Box::new(If { arms: vec![arm], otherwise, height }))
    }

    /// The condition, if this is `if (condition) jump;`.
    pub fn guard(&self, jump: Jump) -> Option<ExprId> {
        let Self::If(chain) = self else { return None };
        let [arm] = &chain.arms[..] else { return None };
        let is_guard =
            chain.otherwise.is_empty() && matches!(arm.body[..], [Self::Jump(own, _)] if own == jump);
        is_guard.then_some(arm.condition.expr)
    }

    /// Whether it can be written as an expression.
    pub fn is_expression(&self) -> bool {
        matches!(self, Self::Define(_) | Self::Assign(..) | Self::Evaluate(_))
    }
}

impl If {
    /// The bodies in their order, with the `else` even if that is empty.
    pub fn bodies(&self) -> impl Iterator<Item = &Vec<Node>> {
        self.arms.iter().rev().map(|arm| &arm.body).chain([&self.otherwise])
    }

    pub fn bodies_mut(&mut self) -> impl Iterator<Item = &mut Vec<Node>> {
        self.arms.iter_mut().rev().map(|arm| &mut arm.body).chain([&mut self.otherwise])
    }
}
