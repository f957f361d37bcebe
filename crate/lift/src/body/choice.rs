//! The shape of a branch: `if`, a chain of `else if`, or one of the operators `?:`, `&&` and `||`.

use shaderlens_ast::{ExprKind, VariableId};
use shaderlens_ir::{BlockId, Id};
use shaderlens_types::{Flags, Type};
use spirv::Op;

use super::node::{Arm, Jump, has_jump, height, leaves};
use super::{Counted, Node};
use crate::lifter::Lifter;

/// The most nodes in a `?:` that takes the place of an `if`, and in an `&&` or `||`.
const CONDITIONAL_NODES: u32 = 24;
const LOGICAL_NODES: u32 = 120;

/// From this height on, a chain in the first arm is turned round, so that it can be flat.
const DEEP: usize = 8;

/// The most levels that are added to do without a jump.
const ADDED_LEVELS: usize = 6;

impl Lifter<'_> {
    /// Ends a branch whose arms meet at `merge`.
    pub(super) fn close_branch(&mut self, arm: Arm, otherwise: Vec<Node>, merge: Option<BlockId>) {
        let mut nodes = std::mem::take(&mut self.body.sequence.nodes);
        let chosen = self.add_branch(&mut nodes, arm, otherwise);
        self.body.sequence.nodes = nodes;
        // A variable that only these arms set is a value like any other.
        if let Some((result, uses)) =
            chosen.zip(merge).and_then(|(variable, merge)| self.sole_result(variable, merge))
            && let Some(Node::Assign(_, value, _)) = self.body.sequence.nodes.pop()
        {
            self.body.clock.tick(value.tally.effects);
            self.hold(result, value, uses);
        }
    }

    /// The instruction whose value `variable` holds at `merge` and its uses, if one assignment is all that it has.
    fn sole_result(&mut self, variable: VariableId, merge: BlockId) -> Option<(Id, u32)> {
        let (slot, analysis) = (*self.slot(variable), self.analysis);
        let result = slot.result.filter(|_| slot.assignments == 1)?;
        let (user, uses) = match self.module[result].op {
            Op::Phi if !slot.is_carried && analysis.flow[merge].continue_target.is_none() => {
                (result, analysis.facts[result].uses)
            }
            Op::Variable => (analysis.reader(result)?, 1),
            _ => return None,
        };
        (self.module.parent(user) == Some(analysis.flow[merge].label)).then_some((result, uses))
    }

    /// Appends `if (arm) ... else otherwise` in its best shape. If that is one assignment, returns its variable.
    fn add_branch(
        &mut self,
        nodes: &mut Vec<Node>,
        mut arm: Arm,
        mut otherwise: Vec<Node>,
    ) -> Option<VariableId> {
        self.span = arm.span;
        if let Some((variable, assignment)) = self.chosen_value(&arm, &otherwise) {
            nodes.push(assignment);
            return Some(variable);
        }
        let is_chain = |nodes: &[Node]| matches!(nodes, [Node::If(_)]);
        let is_better_turned = match (&arm.body[..], &otherwise[..]) {
            ([], []) => {
                nodes.extend(
                    (arm.condition.tally.effects.writes != 0).then_some(Node::Evaluate(arm.condition.expr)),
                );
                return None;
            }
            (then, [Node::If(_)]) => then.is_empty() && height(&otherwise) < DEEP,
            (_, []) => false,
            ([], _) => true,
            (then, [.., Node::Jump(..) | Node::Leave(..)]) if !leaves(then) => otherwise.len() <= 2,
            (then, _) => is_chain(then) && height(then) > DEEP,
        };
        if is_better_turned {
            arm.condition.expr = self.negate(arm.condition.expr);
            std::mem::swap(&mut arm.body, &mut otherwise);
        }
        match &mut otherwise[..] {
            [Node::If(chain)] => {
                chain.height = chain.height.max(height(&arm.body) + 1);
                chain.arms.push(arm);
            }
            _ if leaves(&arm.body) => nodes.push(Node::branch(arm, Vec::new())),
            _ => {
                nodes.push(Node::branch(arm, otherwise));
                return None;
            }
        }
        nodes.append(&mut otherwise);
        None
    }

    /// The one assignment that does what both arms do, if each only sets the same variable of a compiler's.
    fn chosen_value(&mut self, arm: &Arm, otherwise: &[Node]) -> Option<(VariableId, Node)> {
        let (&[Node::Assign(target, yes, _)], &[Node::Assign(other, no, _)]) = (&arm.body[..], otherwise)
        else {
            return None;
        };
        let ExprKind::Variable(variable) = self.ast[target].kind else { return None };
        let mut tally = arm.condition.tally;
        [yes.tally, no.tally].into_iter().for_each(|part| tally.add(part));
        let ty = self.ast[variable].ty;
        let fits = self.ast[other].kind == self.ast[target].kind
            && self.slot(variable).result.is_some()
            && !self.ast[variable].qualifiers.flags.contains(Flags::PRECISE)
            && arm.hint.is_none()
            && ty.scalar().is_some()
            && tally.size <= if ty == Type::BOOL { LOGICAL_NODES } else { CONDITIONAL_NODES }
            && self.keeps_literals(&[yes.expr, no.expr], self.ast[variable].qualifiers.precision);
        fits.then(|| {
            self.slot(variable).assignments = self.slot(variable).assignments.saturating_sub(1);
            let expr = self.conditional(arm.condition.expr, yes.expr, no.expr);
            (variable, Node::Assign(target, Counted { expr, tally }, arm.span))
        })
    }

    /// `nodes` without `jump`, which goes to their end, if moving statements into arms can do that.
    pub(super) fn without_jump(&mut self, nodes: &mut Vec<Node>, jump: Jump) -> bool {
        let is_gone = !has_jump(nodes, &|other| other == jump);
        is_gone
            || nest(nodes.clone(), jump, 0)
                .map(|nested| *nodes = self.reshaped(nested, ADDED_LEVELS))
                .is_some()
    }

    /// Gives the branches that [`nest`] changed their best shapes again.
    fn reshaped(&mut self, nodes: Vec<Node>, levels: usize) -> Vec<Node> {
        let mut shaped = Vec::with_capacity(nodes.len());
        let count = nodes.len();
        for (position, node) in nodes.into_iter().enumerate() {
            let Node::If(chain) = node else {
                shaped.push(node);
                continue;
            };
            if position + 1 < count {
                shaped.push(Node::If(chain));
                continue;
            }
            let inner =
                |this: &mut Self, body| if levels == 0 { body } else { this.reshaped(body, levels - 1) };
            let mut rest = inner(self, chain.otherwise);
            for arm in chain.arms {
                let (arm, otherwise) =
                    (Arm { body: inner(self, arm.body), ..arm }, std::mem::take(&mut rest));
                self.add_branch(&mut rest, arm, otherwise);
            }
            shaped.append(&mut rest);
        }
        shaped
    }
}

/// Moves what follows an `if` that holds `jump` into the one arm that goes on, and so makes each jump come last.
fn nest(mut nodes: Vec<Node>, jump: Jump, level: usize) -> Option<Vec<Node>> {
    let holds_jump = |node| has_jump(std::slice::from_ref(node), &|other| other == jump);
    let Some(position) = nodes.iter().position(holds_jump) else { return Some(nodes) };
    let mut rest = nodes.split_off(position + 1);
    match nodes.last_mut()? {
        Node::Jump(..) => drop(nodes.pop()),
        Node::If(chain) if level < ADDED_LEVELS => {
            if !rest.is_empty() && chain.bodies().filter(|body| !leaves(body)).count() > 1 {
                return None;
            }
            for body in chain.bodies_mut() {
                if !leaves(body) {
                    body.append(&mut rest);
                }
                *body = nest(std::mem::take(body), jump, level + 1)?;
            }
        }
        _ => return None,
    }
    Some(nodes)
}
