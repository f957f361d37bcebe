//! Sparse conditional constant propagation, after Wegman and Zadeck.
//!
//! Each value is taken to be constant, and each branch not to be taken, until the opposite is shown. That finds
//! constants that go round a loop, or that only a branch which is never taken would spoil.

use std::collections::VecDeque;

use shaderlens_ir::{Flow, Id, Module};
use spirv::Op;

use crate::editor::{Editor, change};
use crate::support::branches::chosen_target;
use crate::support::fold::fold_instruction;
use crate::support::inspect::Inspect;
use crate::support::table::{Lists, Table};

/// A phi with more operands than this is slow to visit.
const WIDE_PHI: usize = 32;

/// Replaces the values that are constant. Branches on them are left to `simplify-control-flow`.
pub fn propagate_constants(editor: &mut Editor<'_>) {
    let code = editor.code();
    let mut solver = Solver::default();
    for &id in &code {
        let is_computed = |&used: &Id| editor[used].op != Op::Label && !editor[used].op.is_constant();
        editor.operand_ids(id).filter(is_computed).for_each(|used| solver.users.add(used, id));
    }
    let flow = Flow::new(editor);
    flow.functions(editor)
        .into_iter()
        .flat_map(|(_, mut blocks)| blocks.next())
        .for_each(|entry| solver.enter(editor, flow[entry].label));
    while let Some(id) = solver.work.pop_front().or_else(|| solver.wide_phis.pop_front()) {
        solver.is_queued.set(id, false);
        solver.visit(editor, id);
    }
    for id in code.into_iter().filter(|&id| editor[id].ty.is_some()).collect::<Vec<_>>() {
        if let Some(constant) = solver.values.get(id).filter(|&value| value != id) {
            change!(editor, id, "{} is a constant", editor.describe(id));
            editor.replace(id, constant);
        }
    }
}

#[derive(Default)]
struct Solver {
    users: Lists,
    /// For a value: the constant that it is, or itself if it varies. For a terminator: the one label that it goes
    /// to, or itself if there are more. For a label: itself. Nothing for what has not been seen to run.
    values: Table<Option<Id>>,
    work: VecDeque<Id>,
    /// These wait until there is no other work, so that they are not read again for each of their edges.
    wide_phis: VecDeque<Id>,
    is_queued: Table<bool>,
}

impl Solver {
    fn queue(&mut self, module: &Module, id: Id) {
        if !self.is_queued.set(id, true) {
            // A first visit cannot wait, since the uses that follow count on it.
            let can_wait = self.values.get(id).is_some()
                && module.operands(id).len() > WIDE_PHI
                && module[id].op == Op::Phi;
            if can_wait { &mut self.wide_phis } else { &mut self.work }.push_back(id);
        }
    }

    /// Follows an edge into the block `label`.
    fn enter(&mut self, module: &Module, label: Id) {
        let is_new = self.values.set(label, Some(label)).is_none();
        module
            .children(label)
            .take_while(|&id| is_new || module[id].op == Op::Phi)
            .for_each(|id| self.queue(module, id));
    }

    /// What runs before a use was visited before it, so an id without a value is a global or a parameter.
    fn value(&self, id: Id) -> Id {
        self.values.get(id).unwrap_or(id)
    }

    fn visit(&mut self, module: &mut Module, id: Id) {
        let old = self.values.get(id);
        if old == Some(id) {
            return;
        }
        let found = match module[id].op {
            Op::Phi => self.meet(module, id),
            Op::BranchConditional | Op::Switch => {
                module.argument(id, 0).and_then(|tested| chosen_target(module, id, self.value(tested)))
            }
            _ => fold_instruction(module, id, &|used| self.value(used)),
        };
        let new = found.filter(|&found| old.is_none_or(|old| old == found)).unwrap_or(id);
        if self.values.set(id, Some(new)) == Some(new) {
            return;
        }
        if let (true, Some(label)) = (module[id].is_terminator(), module.parent(id)) {
            module
                .successors(label)
                .filter(|&next| new == id || new == next)
                .for_each(|next| self.enter(module, next));
        } else if old.is_some() {
            let seen = self.users.of(id).filter(|&user| self.values.get(user).is_some());
            self.work.extend(seen.filter(|&user| !self.is_queued.set(user, true)));
        }
    }

    /// The one constant that comes into `phi` along the edges that are taken.
    fn meet(&self, module: &Module, phi: Id) -> Option<Id> {
        let is_taken = |&(_, from): &(Id, Id)| {
            let terminator = module.terminator(from);
            self.values
                .get(terminator)
                .is_some_and(|target| target == terminator || Some(target) == module.parent(phi))
        };
        let mut values = module.incoming(phi).filter(is_taken).map(|(value, _)| self.value(value));
        values.next().filter(|&first| module.is_known(first) && values.all(|value| value == first))
    }
}
