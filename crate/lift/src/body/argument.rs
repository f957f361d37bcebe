//! Passes an `out` or `inout` argument itself, where SPIR-V copies it through a variable.

use shaderlens_ast::{ExprId, ExprKind, VariableId};

use super::{Effects, Node};
use crate::lifter::Lifter;

/// The latest call of one of the shader's functions.
#[derive(Clone, Copy)]
pub(crate) struct LastCall {
    pub expr: ExprId,
    /// All that it writes, and what it writes through its arguments.
    pub writes: u64,
    pub results: u64,
}

impl Lifter<'_> {
    /// Has the last call write to `target` in place of the variable `copy`, if the store from one to the other comes
    /// straight after it. `path` is what naming the target does. Gives `None` if nothing was changed.
    pub(crate) fn pass_directly(&mut self, target: ExprId, path: Effects, copy: ExprId) -> Option<()> {
        let (stand_in, is_set) = self.stand_in(copy)?;
        let (call, written, nodes) = (self.body.last_call?, self.bit_of(target), &self.body.sequence.nodes);
        let position = nodes.iter().rposition(|node| !self.is_void(node))?;
        let ExprKind::Call(_, arguments) = self.ast[call.expr].kind else { return None };
        let argument =
            self.ast[arguments].iter().position(|&it| self.ast[it].kind == ExprKind::Variable(stand_in))?;
        // The order in which results are copied back is not defined.
        let is_clear = self.computed_by(&nodes[position]) == Some(call.expr)
            && self.ty_of(target) == self.ty_of(copy)
            && self.is_path(target)
            && path.reads & call.writes | written & call.results == 0;
        let copy_in = match (is_clear, is_set) {
            (false, _) => return None,
            (true, true) => Some(self.copy_in(position, stand_in, target)?),
            (true, false) => None,
        };
        self.ast[arguments][argument] = target;
        self.add_to_last(position, path | Effects::changing(written));
        self.body.last_call =
            Some(LastCall { writes: call.writes | written, results: call.results | written, ..call });
        copy_in.into_iter().for_each(|position| drop(self.body.sequence.nodes.remove(position)));
        self.begin();
        Some(())
    }

    /// The variable that `expr` is, if it only stands in for an argument, and whether it is set before the call.
    fn stand_in(&mut self, expr: ExprId) -> Option<(VariableId, bool)> {
        let ExprKind::Variable(variable) = self.ast[expr].kind else { return None };
        Some((variable, self.analysis.stand_in(self.slot(variable).named?)?.1))
    }

    /// The position of `stand_in = target`, if only the like for other arguments stand between it and the call.
    fn copy_in(&mut self, call: usize, stand_in: VariableId, target: ExprId) -> Option<usize> {
        for position in (0..call).rev() {
            match self.body.sequence.nodes[position] {
                Node::Assign(place, value, _) if value.tally.effects.writes == 0 => {
                    if self.stand_in(place)?.0 == stand_in {
                        return self.are_same(value.expr, target).then_some(position);
                    }
                }
                ref node if self.is_void(node) => {}
                _ => break,
            }
        }
        None
    }
}
