//! Switches, and the constructs that run once only so that `break` can leave them.

use shaderlens_ast::{ExprId, LoopKind, VariableId};
use shaderlens_base::Id as _;
use shaderlens_base::{Span, sort_by_key};
use shaderlens_ir::{BlockId, Id, Operand};
use shaderlens_opt::Inspect;
use shaderlens_types::{BinaryOp, Scalar, Type};

use super::node::{Arm, Case, Jump, Loop, Switch, has_jump, height, prepare_jumps};
use super::structure::{Next, Open};
use super::{Counted, Effects, Node, Tally};
use crate::lifter::{Lifter, is_es100};

/// A block that a switch goes to.
struct Target {
    block: BlockId,
    labels: Vec<Option<ExprId>>,
    falls_into: Option<BlockId>,
}

/// A switch whose cases are being lifted.
pub(super) struct Cases {
    header: BlockId,
    switch: Switch,
    /// The last first.
    rest: Vec<Target>,
}

impl Lifter<'_> {
    pub(super) fn switch(&mut self, header: BlockId, terminator: Id) -> Option<Next> {
        let (module, flow) = (self.module, &self.analysis.flow);
        let (selector, default) =
            (module.argument(terminator, 0)?, flow.block(module.argument(terminator, 1)?)?);
        self.moves(header, header)?;
        self.visit(terminator);
        if flow.successors(header).len() == 1 {
            self.open(Open::Once(header), flow[header].merge);
            return self.jump(header, default);
        }
        let scalar = self.type_of(selector)?.scalar()?;
        if scalar.bits() > 32 && self.origin.is_none() {
            return self.refuse("a switch on 64 bits");
        }
        let ty = Type::Scalar(Scalar::integer(scalar.bits().max(32), scalar.is_signed()));
        let mut labels = vec![(default, None)];
        for case in module.operands(terminator)[2..].split_inclusive(|operand| operand.id().is_some()) {
            let (Some(&Operand::Id(target)), Some(number)) =
                (case.last(), module.decode(module[selector].ty?, case))
            else {
                return None;
            };
            labels.push((flow.block(target)?, Some(self.number(ty, number))));
        }
        labels.rotate_left(1);
        // It is widened with the sign that the IR gives it.
        let selector = self.exact_value(selector)?;
        let selector = self.convert(selector, ty)?;
        let selector = self.end(selector, Effects::NONE).expr;
        let switch =
            Switch { selector, cases: Vec::new(), hint: self.hint(header), span: self.span, height: 0 };
        let rest = self.ordered_targets(header, labels)?;
        self.next_case(Box::new(Cases { header, switch, rest }), None)
    }

    /// The targets in reverse. Each comes straight after the one that falls into it, and `default` as late as can be.
    fn ordered_targets(
        &self,
        header: BlockId,
        mut labels: Vec<(BlockId, Option<ExprId>)>,
    ) -> Option<Vec<Target>> {
        let flow = &self.analysis.flow;
        sort_by_key(&mut labels, |label| label.0.index() as u64);
        let groups: Vec<_> = labels.chunk_by(|left, right| left.0 == right.0).collect();
        let (mut next, mut is_fallen_into) = (vec![None; groups.len()], vec![false; groups.len()]);
        for (index, block) in groups.iter().map(|group| group[0].0).enumerate() {
            let is_inside = Some(block) < flow[header].merge;
            let is_case = |&&from: &&BlockId| header < from && from < block && flow[from].is_reachable;
            if let Some(&from) = flow.predecessors(block).iter().find(is_case).filter(|_| is_inside) {
                next[groups.partition_point(|group| group[0].0 <= from).checked_sub(1)?] = Some(index);
                is_fallen_into[index] = true;
            }
        }
        let chain = |first: usize| std::iter::successors(Some(first), |&index| next[index]);
        let mut firsts: Vec<_> = (0..groups.len()).filter(|&index| !is_fallen_into[index]).collect();
        let has_default = |index: usize| groups[index].iter().any(|label| label.1.is_none());
        sort_by_key(&mut firsts, |&first| chain(first).any(has_default).into());
        let target = |index: usize| Target {
            block: groups[index][0].0,
            labels: groups[index].iter().map(|label| label.1).collect(),
            falls_into: next[index].map(|next| groups[next][0].0),
        };
        let mut targets: Vec<_> = firsts.into_iter().flat_map(chain).map(target).collect();
        targets.reverse();
        (targets.len() == groups.len()).then_some(targets)
    }

    /// Goes on after the statements of a case, or with the first.
    pub(super) fn next_case(&mut self, mut cases: Box<Cases>, done: Option<Vec<Node>>) -> Option<Next> {
        let header = cases.header;
        if let Some((case, nodes)) = cases.switch.cases.last_mut().zip(done) {
            case.body = self.pruned(nodes);
        }
        if let Some(Target { block, labels, falls_into }) = cases.rest.pop() {
            cases.switch.cases.push(Case { labels, body: Vec::new() });
            self.open(Open::Case(cases), falls_into);
            return self.jump(header, block);
        }
        let mut switch = cases.switch;
        let only_breaks =
            |case: &Case| matches!(case.body[..], [Node::Jump(jump, _)] if jump == Jump::Break(header));
        match &mut switch.cases[..] {
            [.., last] if last.body.is_empty() => {
                last.body.push(Node::Jump(Jump::Break(header), switch.span))
            }
            [.., before, last]
                if only_breaks(last) && last.labels == [None] && super::node::leaves(&before.body) =>
            {
                switch.cases.pop();
            }
            _ => {}
        }
        let escapes = self.route_escapes(header, switch.cases.iter_mut().map(|case| &mut case.body), false);
        switch.height = switch.cases.iter().map(|case| height(&case.body)).max().unwrap_or(0) + 1;
        self.push_with_escapes(Node::Switch(Box::new(switch)), escapes);
        Some(self.after(header))
    }

    /// Ends a construct that runs once.
    pub(super) fn close_once(&mut self, header: BlockId, mut body: Vec<Node>) {
        if self.without_jump(&mut body, Jump::Break(header)) {
            return self.body.sequence.nodes.append(&mut body);
        }
        let span = self.loop_hint(header).1;
        self.span = span;
        let is_loop = is_es100(&self.ast) || !has_jump(&body, &|jump| matches!(jump, Jump::Continue(_)));
        let escapes = self.route_escapes(header, [&mut body].into_iter(), is_loop);
        let height = height(&body) + 1;
        let node = if !is_loop {
            let (selector, cases) = (self.build().int(0), vec![Case { labels: vec![None], body }]);
            Node::Switch(Box::new(Switch { selector, cases, hint: None, span, height }))
        } else if is_es100(&self.ast) {
            // WebGL 1 takes no other loop.
            let one = self.build().int(1);
            Node::Loop(Box::new(Loop { body, height, ..self.count_to(one, true).1 }))
        } else {
            let (kind, condition) = (LoopKind::DoWhile, Some(self.build().bool(false)));
            Node::Loop(Box::new(Loop { kind, condition, step: Vec::new(), body, hint: None, span, height }))
        };
        self.push_with_escapes(node, escapes);
    }

    /// Starts a counter at zero. Returns it with a loop, as yet without a body, that counts it up to `end`.
    pub(super) fn count_to(&mut self, end: ExprId, is_relaxed: bool) -> (VariableId, Loop) {
        let counter = self.local(Type::INT, is_relaxed, None);
        self.slot(counter).is_counter = true;
        let build = self.ast.build(self.span);
        let (zero, test) = (build.int(0), build.binary(BinaryOp::Less, build.variable(counter), end));
        let next = build.binary(BinaryOp::Add, build.variable(counter), build.int(1));
        let (start, step) = (self.assignment(counter, zero), vec![self.assignment(counter, next)]);
        self.push(start);
        let (kind, condition, body) = (LoopKind::For, Some(test), Vec::new());
        (counter, Loop { kind, condition, step, body, hint: None, span: self.span, height: 1 })
    }

    /// `variable = expr`, for a variable that no instruction knows of.
    pub(super) fn assignment(&mut self, variable: VariableId, expr: ExprId) -> Node {
        Node::Assign(self.build().variable(variable), Counted { expr, tally: Tally::default() }, self.span)
    }

    pub(super) fn set_flag(&mut self, flag: VariableId, value: bool) -> Node {
        let value = self.build().bool(value);
        self.assignment(flag, value)
    }

    /// `if (condition) { body }`, for a condition that no instruction knows of.
    pub(super) fn when(&self, condition: ExprId, body: Vec<Node>) -> Node {
        let condition = Counted { expr: condition, tally: Tally::default() };
        Node::branch(Arm { condition, body, hint: None, span: self.span }, Vec::new())
    }

    /// GLSL's jumps leave one construct. Each that must go further than that of `header` sets a flag and breaks.
    /// Returns those jumps with their flags.
    fn route_escapes<'n>(
        &mut self,
        header: BlockId,
        bodies: impl Iterator<Item = &'n mut Vec<Node>>,
        is_loop: bool,
    ) -> Vec<(Jump, VariableId, Span)> {
        let mut escapes = Vec::<(Jump, VariableId, Span)>::new();
        for body in bodies {
            prepare_jumps(body, &mut |jump, span, nodes| {
                if *jump == Jump::Break(header) || !is_loop && matches!(jump, Jump::Continue(_)) {
                    return;
                }
                self.span = span;
                let flag =
                    escapes.iter().find(|known| known.0 == *jump).map(|known| known.1).unwrap_or_else(|| {
                        let flag = self.local(Type::BOOL, false, None);
                        escapes.push((*jump, flag, span));
                        flag
                    });
                nodes.push(self.set_flag(flag, true));
                *jump = Jump::Break(header);
            });
        }
        escapes
    }

    fn push_with_escapes(&mut self, construct: Node, escapes: Vec<(Jump, VariableId, Span)>) {
        // A loop's counter must stay next to it.
        let place = self.body.sequence.nodes.len()
            - usize::from(is_es100(&self.ast) && matches!(construct, Node::Loop(_)));
        self.push(construct);
        for (jump, flag, span) in escapes {
            self.span = span;
            let (start, is_set) = (self.set_flag(flag, false), self.build().variable(flag));
            self.body.sequence.nodes.insert(place, start);
            self.push(self.when(is_set, vec![Node::Jump(jump, span)]));
        }
    }
}
