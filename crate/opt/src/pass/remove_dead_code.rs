//! Dead-code elimination: all is taken to be dead until an effect of the shader is found to need it.
//!
//! An instruction needs its operands and the construct that it is in. A construct needs the branches that steer
//! it, and a private variable the stores to it. So a whole loop or `if` goes when nothing in it is needed.

use shaderlens_ir::{BlockId, Flow, Id, Module, Operand, Section};
use spirv::{Op, StorageClass};

use crate::editor::{Editor, change};
use crate::support::branches::{drop_merge, jump, named_labels};
use crate::support::calls::remove_uncalled_functions;
use crate::support::effect::{Effect, effect};
use crate::support::inspect::Inspect;
use crate::support::locals::update_entry_points;
use crate::support::memory::{Memory, Sharing, root};
use crate::support::table::{Lists, Table};

/// Removes what has no effect on the shader's results.
pub fn remove_dead_code(editor: &mut Editor<'_>) {
    remove_uncalled_functions(editor);
    let flow = Flow::new(editor);
    let is_live = Liveness::find(editor, &flow);
    for block in flow.blocks() {
        let label = flow[block].label;
        if editor.parent(label).is_none() {
            continue;
        }
        if let (Some(merge), false) = (flow[block].merge, is_live.get(editor.terminator(label))) {
            skip_construct(editor, &flow, block, merge);
        }
        remove_dead(editor, label, &is_live);
    }
    remove_dead(editor, Section::Globals.id(), &is_live);
    update_entry_points(editor);
}

fn skip_construct(editor: &mut Editor<'_>, flow: &Flow, header: BlockId, merge: BlockId) {
    let terminator = editor.terminator(flow[header].label);
    let kind = if flow[header].continue_target.is_some() { "loop" } else { "selection" };
    change!(editor, terminator, "removed a {kind} that has no effect");
    flow.construct(header).skip(1).for_each(|inner| editor.remove(flow[inner].label));
    drop_merge(editor, flow[header].label);
    jump(editor, flow[header].label, flow[merge].label);
}

fn remove_dead(editor: &mut Editor<'_>, parent: Id, is_live: &Table<bool>) {
    let mut next = editor.first(parent);
    let mut globals = 0;
    while let Some(id) = next {
        next = editor.next(id);
        if is_live.get(id) || editor[id].is_terminator() {
            continue;
        }
        match editor[id].op {
            Op::Store => change!(editor, id, "removed a store that nothing reads"),
            op if op != Op::Variable && parent == Section::Globals.id() => globals += 1,
            _ => change!(editor, id, "removed {}, which nothing needs", editor.describe(id)),
        }
        editor.remove(id);
    }
    if globals > 0 {
        change!(editor, parent, "removed unused types and constants ({globals})");
    }
}

struct Liveness<'a> {
    module: &'a Module,
    flow: &'a Flow,
    /// What an instruction needs besides its operands and its construct. A header's terminator stands for the
    /// construct.
    needs: Lists,
    is_live: Table<bool>,
    work: Vec<Id>,
}

impl<'a> Liveness<'a> {
    fn find(module: &'a Module, flow: &'a Flow) -> Table<bool> {
        let mut this =
            Self { module, flow, needs: Lists::default(), is_live: Table::default(), work: Vec::new() };
        let memory = Memory::new(module);
        flow.blocks().for_each(|block| this.seed_block(&memory, block));
        this.seed_globals();
        while let Some(id) = this.work.pop() {
            this.spread(id);
        }
        this.is_live
    }

    #[inline]
    fn mark(&mut self, id: Id) {
        if !self.is_live.set(id, true) {
            self.work.push(id);
        }
    }

    fn terminator(&self, block: BlockId) -> Id {
        self.module.terminator(self.flow[block].label)
    }

    fn seed_block(&mut self, memory: &Memory, block: BlockId) {
        let (module, flow) = (self.module, self.flow);
        for id in module.children(flow[block].label) {
            match (module[id].op, module.argument(id, 0)) {
                (Op::Store, Some(pointer)) if memory.access(module, id) == Sharing::Private => {
                    self.needs.add(root(module, pointer), id);
                }
                (Op::SelectionMerge | Op::LoopMerge, _) => self.needs.add(self.terminator(block), id),
                (Op::Branch | Op::BranchConditional | Op::Switch, _) => self.seed_branch(block, id),
                (Op::Unreachable, _) => {}
                _ if effect(module, memory, id) == Effect::Writes => self.mark(id),
                _ => {}
            }
        }
    }

    fn seed_branch(&mut self, block: BlockId, branch: Id) {
        let flow = self.flow;
        match (flow[block].merge, flow[block].construct) {
            // The blocks that it names must stay until `simplify-control-flow` has removed it.
            _ if flow[block].is_detached => {
                self.mark(branch);
                let module = self.module;
                named_labels(module, flow[block].label).for_each(|label| self.mark(module.terminator(label)));
            }
            // Skipping a loop that never ends would run into `OpUnreachable`.
            (Some(merge), _) if flow[block].continue_target.is_some() && !flow[merge].is_reachable => {
                self.mark(branch)
            }
            (None, Some(header)) => self.needs.add(self.terminator(header), branch),
            (None, None) => self.mark(branch),
            _ => {}
        }
        for header in flow.successors(block).iter().filter_map(|&target| flow[target].named_by) {
            self.needs.add(self.terminator(header), branch);
        }
    }

    /// The interface stays whole, whether or not it is used.
    fn seed_globals(&mut self) {
        let module = self.module;
        for id in module.section(Section::Globals) {
            match (module[id].op, module.operands(id)) {
                (Op::Variable, [Operand::StorageClass(StorageClass::Private), ..]) => {}
                (Op::TypeForwardPointer, &[Operand::Id(pointer), ..]) => self.needs.add(pointer, id),
                (op, _)
                    if op.is_type() || op == Op::Undef || op.is_constant() && !module.is_decorated(id) => {}
                _ => self.mark(id),
            }
        }
        module.section(Section::ExecutionModes).for_each(|mode| self.mark(mode));
        for function in module.section(Section::Functions) {
            std::iter::once(function).chain(module.parameters(function)).for_each(|id| self.mark(id));
        }
    }

    fn spread(&mut self, id: Id) {
        let (module, flow) = (self.module, self.flow);
        for used in module.operand_ids(id) {
            if module[used].op != Op::Label {
                self.mark(used);
            } else if module[id].op == Op::Phi {
                self.mark(module.terminator(used));
            }
        }
        module[id].ty.into_iter().for_each(|ty| self.mark(ty));
        for annotation in module.annotations(id) {
            annotation.operands.iter().filter_map(|operand| operand.id()).for_each(|used| self.mark(used));
        }
        self.work.extend(self.needs.of(id).filter(|&needed| !self.is_live.set(needed, true)));
        if let Some(block) = flow.block_of(module, id) {
            // The header of a loop runs again with the loop, but that of a selection stands before it.
            let own = flow[block].continue_target.and(Some(block));
            own.into_iter()
                .chain(flow[block].construct)
                .for_each(|header| self.mark(self.terminator(header)));
        }
    }
}
