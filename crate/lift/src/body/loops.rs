//! The shape of a loop: `for`, `while` or `do`.

use shaderlens_ast::{ExprId, ExprKind, LoopKind};
use shaderlens_ir::BlockId;
use shaderlens_types::Type;

use super::Node;
use super::node::{Jump, Loop, has_jump, height, prepare_jumps};
use super::structure::{Next, Open};
use crate::lifter::{Lifter, is_es100};

/// The most expressions in a step that is not the only way to write its loop.
const STEP_EXPRESSIONS: usize = 2;

impl Lifter<'_> {
    /// Where the loop of `header` goes after its body, unless it never does or goes straight back.
    fn continuing(&self, header: BlockId) -> Option<BlockId> {
        let flow = &self.analysis.flow;
        flow[header].continue_target.filter(|&target| target != header && flow[target].is_reachable)
    }

    /// At the end of a loop's body that has no `continue`, lets the continue construct go on in the same sequence.
    pub(super) fn go_on_to_continuing(&mut self) -> Next {
        let Open::Body(header) = self.body.frames.last()?.open else { return None };
        let (target, sequence) = (self.continuing(header)?, &mut self.body.sequence);
        if has_jump(&sequence.nodes, &|jump| jump == Jump::Continue(header)) {
            return None;
        }
        sequence.follow = Some(header);
        self.body.frames.last_mut()?.open =
            Open::Continuing { header, body: None, start: sequence.nodes.len() };
        Some(target)
    }

    pub(super) fn close_body(&mut self, header: BlockId, body: Vec<Node>) -> Next {
        if let Some(target) = self.continuing(header) {
            self.open_loop(Open::Continuing { header, body: Some(body), start: 0 }, Some(header));
            return Some(target);
        }
        if self.analysis.flow[header].continue_target == Some(header) {
            self.close_loop(header, Some(body), Vec::new(), 0);
        } else {
            let body = self.pruned(body);
            self.close_once(header, body);
        }
        self.after(header)
    }

    /// Ends a loop whose continue construct is `nodes` from `start` on. If no `body` is given, it is the rest.
    pub(super) fn close_loop(
        &mut self,
        header: BlockId,
        body: Option<Vec<Node>>,
        mut nodes: Vec<Node>,
        start: usize,
    ) {
        let continuing = self.pruned(nodes.split_off(start));
        let body = self.pruned(body.unwrap_or(nodes));
        let (hint, span) = self.loop_hint(header);
        self.span = span;
        let mut shape =
            Loop { kind: LoopKind::While, condition: None, step: Vec::new(), body, hint, span, height: 0 };
        if has_jump(&shape.body, &|jump| jump == Jump::Continue(header)) {
            self.keep_continues(&mut shape, header, continuing);
        } else {
            self.run_on(&mut shape, header, continuing);
        }
        if !shape.step.is_empty() {
            shape.kind = LoopKind::For;
        }
        shape.height = height(&shape.body) + 1;
        self.push(Node::Loop(Box::new(shape)));
    }

    /// Makes the loop's test of its first statement, if that only breaks.
    fn test_first(&mut self, shape: &mut Loop, header: BlockId) {
        if let Some(ends) = shape.body.first().and_then(|first| first.guard(Jump::Break(header))) {
            shape.body.remove(0);
            shape.condition = Some(self.negate(ends));
        }
    }

    fn test_last(&mut self, shape: &mut Loop, ends: ExprId) {
        (shape.kind, shape.condition) = (LoopKind::DoWhile, Some(self.negate(ends)));
    }

    /// Shapes a loop without `continue`, whose body simply runs on into `continuing`.
    fn run_on(&mut self, shape: &mut Loop, header: BlockId, mut continuing: Vec<Node>) {
        let is_lone = continuing.len() == 1 && !shape.body.is_empty();
        shape.body.append(&mut continuing);
        self.test_first(shape, header);
        match (shape.condition, shape.body.last()) {
            (Some(condition), Some(&Node::Assign(target, value, _))) => {
                let changes_by_constant = matches!(self.ast[value.expr].kind, ExprKind::Binary(_, old, change)
                    if self.are_same(old, target) && self.ast.constant(change).is_some());
                if (changes_by_constant || is_lone && value.tally.size <= 5)
                    && self.mentions(condition, target)
                {
                    shape.step.extend(shape.body.pop());
                }
            }
            (None, Some(last)) => {
                if let Some(ends) = last.guard(Jump::Break(header)) {
                    shape.body.pop();
                    self.test_last(shape, ends);
                }
            }
            _ => {}
        }
    }

    /// Whether `root` uses the variable that `place` is in.
    fn mentions(&self, root: ExprId, place: ExprId) -> bool {
        let (wanted, mut is_found) = (self.ast.root_variable(place).map(ExprKind::Variable), false);
        self.ast.walk_expr(root, |expr| {
            is_found |= Some(self.ast[expr].kind) == wanted;
            !is_found
        });
        is_found
    }

    /// Shapes a loop whose body has a `continue`, which must not skip `continuing`.
    fn keep_continues(&mut self, shape: &mut Loop, header: BlockId, mut continuing: Vec<Node>) {
        if let [only] = &continuing[..]
            && let Some(ends) = only.guard(Jump::Break(header))
        {
            return self.test_last(shape, ends);
        }
        let is_plain = continuing.iter().all(Node::is_expression);
        let most = if is_es100(&self.ast) { 1 } else { STEP_EXPRESSIONS };
        if !(is_plain && continuing.len() <= most)
            && self.without_jump(&mut shape.body, Jump::Continue(header))
        {
            return self.run_on(shape, header, continuing);
        }
        if !is_plain {
            return self.run_first(shape, continuing);
        }
        self.test_first(shape, header);
        shape.step.extend(continuing.pop());
        if is_es100(&self.ast) {
            self.repeat_at_continues(shape, continuing);
        } else {
            shape.step.splice(..0, continuing);
        }
    }

    /// WebGL 1 takes only the counter in a step, so the rest goes wherever a trip can end.
    fn repeat_at_continues(&mut self, shape: &mut Loop, rest: Vec<Node>) {
        let mut rest: Vec<_> = rest.into_iter().filter_map(|node| self.pinned(node)).collect();
        prepare_jumps(&mut shape.body, &mut |jump, _, nodes| {
            for mut copy in rest.iter().filter(|_| matches!(jump, Jump::Continue(_))).cloned() {
                match &mut copy {
                    Node::Assign(target, value, _) => {
                        (*target, value.expr) = (self.ast.copy_expr(*target), self.ast.copy_expr(value.expr));
                    }
                    Node::Evaluate(expr) => *expr = self.ast.copy_expr(*expr),
                    _ => {}
                }
                nodes.push(copy);
            }
        });
        if !super::node::leaves(&shape.body) {
            shape.body.append(&mut rest);
        }
    }

    /// The last resort: `continuing` runs at the start of every trip but the first.
    fn run_first(&mut self, shape: &mut Loop, mut continuing: Vec<Node>) {
        self.carry(&mut continuing);
        let is_repeating = self.local(Type::BOOL, false, None);
        let (start, test) = (self.set_flag(is_repeating, false), self.build().variable(is_repeating));
        self.push(start);
        let first = [self.when(test, continuing), self.set_flag(is_repeating, true)];
        shape.body.splice(..0, first);
    }
}
