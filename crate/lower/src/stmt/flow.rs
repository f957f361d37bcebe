//! Blocks and branches.
//!
//! A label is an `OpNop` until something branches to it. So when its block starts, it knows whether it can be
//! reached, and code that cannot is left out.

use shaderlens_ast::ControlHint;
use shaderlens_ir::{Id, Operand, Role};
use spirv::{Op, SelectionControl};

use crate::Lowerer;

impl Lowerer<'_> {
    /// The label of a block that is yet to start.
    pub(crate) fn label(&mut self, role: Role) -> Id {
        let label = self.module.reserve();
        self.module[label].role = Some(role);
        label
    }

    /// `label` as the target of a branch.
    pub(crate) fn reach(&mut self, label: Id) -> Operand {
        self.module[label].op = Op::Label;
        label.into()
    }

    /// Adds the block `label` to the function and returns whether anything branches to it.
    pub(super) fn open(&mut self, label: Id) -> bool {
        let is_reached = std::mem::replace(&mut self.module[label].op, Op::Label) == Op::Label;
        self.module[label].span = self.site.span;
        self.module.append(self.frame.function, label);
        self.frame.block = label;
        self.frame.is_reachable = true;
        is_reached
    }

    /// Goes on in the block `label`. If nothing branches to it, it is there only because a construct names it.
    pub(crate) fn start(&mut self, label: Id) {
        if !self.open(label) {
            self.terminate(Op::Unreachable, &[]);
        }
    }

    /// Ends the current block, unless it has ended.
    pub(crate) fn terminate(&mut self, op: Op, operands: &[Operand]) {
        if std::mem::take(&mut self.frame.is_reachable) {
            self.effect(op, operands);
        }
    }

    pub(crate) fn branch(&mut self, target: Id) {
        if self.frame.is_reachable {
            let target = self.reach(target);
            self.terminate(Op::Branch, &[target]);
        }
    }

    /// Falls through into the block `label`.
    pub(crate) fn continue_at(&mut self, label: Id) {
        self.branch(label);
        self.start(label);
    }

    pub(crate) fn branch_if(&mut self, condition: Id, then: Id, otherwise: Id) {
        let operands = [condition.into(), self.reach(then), self.reach(otherwise)];
        self.terminate(Op::BranchConditional, &operands);
    }

    /// Ends the current block as the header of a selection that ends at `end`.
    pub(crate) fn select(
        &mut self,
        condition: Id,
        [then, otherwise]: [Id; 2],
        end: Id,
        hint: Option<ControlHint>,
    ) {
        self.selection_merge(end, hint);
        self.branch_if(condition, then, otherwise);
    }

    pub(super) fn selection_merge(&mut self, end: Id, hint: Option<ControlHint>) {
        let control = match hint {
            Some(ControlHint::Flatten) => SelectionControl::FLATTEN,
            Some(ControlHint::DontFlatten) => SelectionControl::DONT_FLATTEN,
            _ => SelectionControl::NONE,
        };
        self.effect(Op::SelectionMerge, &[end.into(), control.into()]);
    }
}
