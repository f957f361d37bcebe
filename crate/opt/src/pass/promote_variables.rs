//! Promotion to SSA: loads of a local variable become the value that was stored, with phis where paths join.
//!
//! This is Cytron's method. Phis go on the iterated dominance frontier of the stores, and one walk down the
//! dominator tree then knows each variable's latest value. Phis that no load needs are dropped again.

use shaderlens_base::limits;
use shaderlens_ir::{BlockId, Flow, Id, Marks, Module, Operand};
use spirv::Op;

use crate::editor::{Editor, Operands, change};
use crate::support::inspect::Inspect;
use crate::support::locals::{Locals, update_entry_points};
use crate::support::memory::{fixed_indices, is_chain, pointee, root};
use crate::support::table::{Lists, Table};

/// The most predecessors that the length of one instruction lets a phi have.
const MOST_PREDECESSORS: usize = (u16::MAX as usize - 3) / 2;

/// Turns the local variables that are indexed only by constants into values.
pub fn promote_variables(editor: &mut Editor<'_>) {
    let mut locals = Locals::new(editor);
    locals
        .variables
        .retain(|&(variable, _)| locals.accesses.of(variable).all(|access| is_promotable(editor, access)));
    if locals.variables.is_empty() {
        return;
    }
    let flow = Flow::new(editor);
    let mut promoter =
        Promoter { frontiers: frontiers(&flow), budget: limits::PHI_OPERANDS, ..Promoter::default() };
    for &(variable, _) in locals.variables.iter().rev() {
        promoter.place_phis(editor, &flow, variable, &locals.accesses.of(variable).collect::<Vec<_>>());
    }
    flow.dominator_order().into_iter().for_each(|block| promoter.rename(editor, &flow, block));
    promoter.drop_unused_phis(editor);
    for &(variable, _) in locals.variables.iter().filter(|&&(variable, _)| promoter.is_promoted.get(variable))
    {
        change!(editor, variable, "{} is now kept in values and not in memory", editor.describe(variable));
        locals
            .accesses
            .of(variable)
            .filter(|&access| is_chain(editor[access].op))
            .collect::<Vec<_>>()
            .into_iter()
            .for_each(|chain| editor.remove(chain));
        editor.remove(variable);
    }
    update_entry_points(editor);
}

fn is_promotable(module: &Module, access: Id) -> bool {
    match (module[access].op, module.argument(access, 0)) {
        // A store to one part of an array makes a whole new array, which is worse than memory.
        (Op::Store, Some(pointer)) if is_chain(module[pointer].op) => {
            pointee(module, root(module, pointer)).is_some_and(|ty| module.value_type(ty).is_some())
        }
        (Op::Load | Op::Store, _) => true,
        _ => fixed_indices(module, access) + 1 == module.operands(access).len(),
    }
}

/// For each label, those of the blocks where its dominance ends.
fn frontiers(flow: &Flow) -> Lists {
    let mut frontiers = Lists::default();
    for join in flow.blocks() {
        let label = flow[join].label;
        for &from in flow.predecessors(join).iter().filter(|&&from| flow[from].is_reachable) {
            let above = std::iter::successors(Some(from), |&block| flow[block].dominator);
            for block in above.take_while(|&block| Some(block) != flow[join].dominator) {
                if frontiers.of(flow[block].label).next() == Some(label) {
                    break;
                }
                frontiers.add(flow[block].label, label);
            }
        }
    }
    frontiers
}

/// A value that a variable has from some point of `block` on.
struct Definition {
    block: BlockId,
    value: Id,
    /// The position of the variable's definition before this one, counted from 1.
    earlier: u32,
}

#[derive(Default)]
struct Promoter {
    frontiers: Lists,
    /// What is left of [`limits::PHI_OPERANDS`].
    budget: usize,
    is_promoted: Table<bool>,
    /// For a label, the last variable that was given a phi there. For a new phi, its variable.
    variables: Table<Option<Id>>,
    phis: Vec<Id>,
    /// The values that loads were given.
    used: Vec<Id>,
    definitions: Vec<Definition>,
    /// The position of each variable's latest definition, counted from 1.
    latest: Table<u32>,
}

impl Promoter {
    fn place_phis(&mut self, editor: &mut Editor<'_>, flow: &Flow, variable: Id, accesses: &[Id]) {
        let scope = scope(editor, flow, variable, accesses);
        let is_in_scope = |block| scope.is_none_or(|scope| scope != block && flow.dominates(scope, block));
        let stores = accesses.iter().filter(|&&access| editor[access].op == Op::Store);
        let mut work: Vec<_> = stores.filter_map(|&store| editor.parent(store)).collect();
        let mut joins = Vec::new();
        while let Some(label) = work.pop() {
            for (label, join) in
                self.frontiers.of(label).filter_map(|label| Some((label, flow.block(label)?)))
            {
                if is_in_scope(join) && self.variables.set(label, Some(variable)) != Some(variable) {
                    let size = flow.predecessors(join).len();
                    let Some(left) = self.budget.checked_sub(size).filter(|_| size <= MOST_PREDECESSORS)
                    else {
                        return;
                    };
                    self.budget = left;
                    joins.push(join);
                    work.push(label);
                }
            }
        }
        self.is_promoted.set(variable, true);
        for join in joins {
            // The values are filled in from each predecessor.
            let pairs = flow.predecessors(join).iter().flat_map(|&from| [Operand::Id(flow[from].label); 2]);
            let (ty, span) = (pointee(editor, variable), editor[variable].span);
            let phi = editor.create(Op::Phi, ty, &pairs.collect::<Operands>(), span);
            editor[phi].marks = editor[variable].marks & Marks::RELAXED;
            editor.insert(flow[join].label, None, phi);
            editor.pass_name(variable, phi);
            self.variables.set(phi, Some(variable));
            self.phis.push(phi);
        }
    }

    fn rename(&mut self, editor: &mut Editor<'_>, flow: &Flow, block: BlockId) {
        let mut next = editor.first(flow[block].label);
        while let Some(id) = next {
            next = editor.next(id);
            let variable =
                || Some(root(editor, editor.argument(id, 0)?)).filter(|&root| self.is_promoted.get(root));
            match editor[id].op {
                Op::Phi => {
                    self.variables.get(id).into_iter().for_each(|variable| self.define(variable, block, id))
                }
                Op::Load | Op::Store => {
                    variable().into_iter().for_each(|variable| self.access(editor, flow, block, variable, id))
                }
                _ => {}
            }
        }
        for &join in flow.successors(block) {
            let position = flow.predecessors(join).partition_point(|&from| from < block);
            // The new phis are the first of their block.
            let mut next = editor.first(flow[join].label);
            while let Some((phi, variable)) = next.and_then(|phi| Some((phi, self.variables.get(phi)?))) {
                next = editor.next(phi);
                editor.operands_mut(phi)[position * 2] = self.value(editor, flow, block, variable).into();
            }
        }
    }

    fn access(&mut self, editor: &mut Editor<'_>, flow: &Flow, block: BlockId, variable: Id, id: Id) {
        let mut operands = path(editor, id);
        let stored = editor.argument(id, 1).map(|value| editor.current(value));
        let Some(mut stored) = stored else {
            let whole = self.read(editor, flow, block, variable);
            operands.insert(0, whole.into());
            return if operands.len() == 1 {
                editor.forward(id, whole)
            } else {
                editor.rewrite(id, Op::CompositeExtract, &operands)
            };
        };
        if !operands.is_empty() {
            operands.insert_from_slice(0, &[stored.into(), self.read(editor, flow, block, variable).into()]);
            let ty = pointee(editor, variable);
            stored = editor.emit_before(id, Op::CompositeInsert, ty, &operands);
            editor[stored].marks = editor[variable].marks & Marks::RELAXED;
        }
        editor.pass_name(variable, stored);
        editor.remove(id);
        self.define(variable, block, stored);
    }

    fn define(&mut self, variable: Id, block: BlockId, value: Id) {
        let earlier = self.latest.set(variable, self.definitions.len() as u32 + 1);
        self.definitions.push(Definition { block, value, earlier });
    }

    fn read(&mut self, editor: &mut Editor<'_>, flow: &Flow, block: BlockId, variable: Id) -> Id {
        let value = self.value(editor, flow, block, variable);
        self.used.push(value);
        value
    }

    /// What `variable` holds at this point of `block`.
    fn value(&mut self, editor: &mut Editor<'_>, flow: &Flow, block: BlockId, variable: Id) -> Id {
        while let Some(latest) = self.definitions.get((self.latest.get(variable) as usize).wrapping_sub(1)) {
            if flow.dominates(latest.block, block) {
                return latest.value;
            }
            // The walk has left that block's subtree for good.
            self.latest.set(variable, latest.earlier);
        }
        editor.argument(variable, 1).unwrap_or_else(|| {
            let ty = pointee(editor, variable);
            editor.intern(Op::Undef, ty, &[])
        })
    }

    fn drop_unused_phis(&mut self, editor: &mut Editor<'_>) {
        while let Some(value) = self.used.pop() {
            if self.variables.set(value, None).is_some() {
                self.used.extend(editor.incoming(value).map(|(value, _)| value));
            }
        }
        self.phis
            .iter()
            .filter(|&&phi| self.variables.get(phi).is_some())
            .for_each(|&phi| editor.remove(phi));
    }
}

/// The block of a store to all of `variable` that comes before every other access. No phi is needed outside the
/// blocks that it dominates.
fn scope(module: &Module, flow: &Flow, variable: Id, accesses: &[Id]) -> Option<BlockId> {
    let first = *accesses.last()?;
    let is_whole_store = module[first].op == Op::Store && module.argument(first, 0) == Some(variable);
    let home = flow.block_of(module, first).filter(|_| is_whole_store)?;
    let is_after =
        |&access: &Id| flow.block_of(module, access).is_some_and(|block| flow.dominates(home, block));
    accesses.iter().all(is_after).then_some(home)
}

/// The indices that lead from a variable to what `access` loads or stores.
fn path(module: &Module, mut access: Id) -> Operands {
    let mut path = Operands::new();
    while let Some(chain) = module.argument(access, 0).filter(|&pointer| is_chain(module[pointer].op)) {
        let indices = module.operand_ids(chain).skip(1).filter_map(|index| module.constant_index(index));
        path.insert_from_slice(0, &indices.map(Operand::Literal).collect::<Operands>());
        access = chain;
    }
    path
}
