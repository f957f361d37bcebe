//! Load and store forwarding, for the memory that stays memory: outputs, buffers, shared variables and arrays.
//!
//! A load takes the value that was last stored or loaded there, and a store goes if another overwrites it before
//! anything can see it. Calls, barriers, atomics and volatile accesses end all that is known.

use shaderlens_base::Arena;
use shaderlens_ir::{BlockId, Flow, Id, Module, Operand, Section};
use spirv::{ExecutionModel, Op, StorageClass};

use crate::editor::{Editor, change};
use crate::support::effect::{Effect, effect};
use crate::support::fold::can_be_constant;
use crate::support::inspect::Inspect;
use crate::support::memory::{Memory, Sharing, fixed_indices, is_chain, pointee, root};

/// How many places are remembered at once.
const MOST_FACTS: usize = 24;

/// Removes loads of known values, and stores that nothing can see.
pub fn forward_stores(editor: &mut Editor<'_>) {
    let flow = Flow::new(editor);
    let mut forwarder = Forwarder { memory: Memory::new(editor), facts: Vec::new(), has_written: false };
    let mut at_ends = Arena::<BlockId, Vec<Fact>>::default();
    let mut last_writer = None;
    for block in flow.blocks() {
        // All that can run between a block's dominator and the block lies between the two, unless it starts a loop.
        let is_undisturbed = |&dominator: &BlockId| {
            flow[block].continue_target.is_none()
                && (flow.predecessors(block).len() == 1 || last_writer <= Some(dominator))
        };
        forwarder.facts =
            flow[block].dominator.filter(is_undisturbed).map_or(Vec::new(), |from| at_ends[from].clone());
        let mut next = editor.first(flow[block].label);
        while let Some(id) = next {
            next = editor.next(id);
            forwarder.visit(editor, id);
        }
        forwarder.facts.iter_mut().for_each(|fact| fact.unseen_store = None);
        at_ends.push(std::mem::take(&mut forwarder.facts));
        last_writer = std::mem::take(&mut forwarder.has_written).then_some(block).or(last_writer);
    }
}

/// What a place is known to hold.
#[derive(Clone, Copy)]
struct Fact {
    pointer: Id,
    value: Id,
    /// The store that put it there, if that is in this block and nothing can have read it yet.
    unseen_store: Option<Id>,
}

struct Forwarder {
    memory: Memory,
    facts: Vec<Fact>,
    has_written: bool,
}

impl Forwarder {
    fn visit(&mut self, editor: &mut Editor<'_>, id: Id) {
        editor.update_uses(id);
        match (editor[id].op, editor.operands(id), effect(editor, &self.memory, id)) {
            (Op::Load, &[Operand::Id(pointer), ..], Effect::Reads) => self.load(editor, id, pointer),
            (Op::Store, &[Operand::Id(pointer), Operand::Id(value), ..], _)
                if self.memory.access(editor, id) != Sharing::Volatile =>
            {
                self.store(editor, id, pointer, value);
            }
            (Op::SelectionMerge | Op::LoopMerge, ..) => {}
            (.., Effect::Writes) if !editor[id].is_terminator() => {
                self.facts.clear();
                self.has_written = true;
            }
            // A buffer's memory can also be read as an image.
            (.., Effect::Reads | Effect::Guarded)
                if editor.argument(id, 0).is_some_and(|used| is_image(editor, used)) =>
            {
                self.facts.iter_mut().for_each(|fact| fact.unseen_store = None);
            }
            _ => {}
        }
    }

    fn known(&self, pointer: Id) -> Option<Fact> {
        self.facts.iter().find(|fact| fact.pointer == pointer).copied()
    }

    /// If `pointer` is one fixed part of a vector whose value is known: that fact, and the part's index.
    fn known_whole(&self, module: &Module, pointer: Id) -> Option<(Fact, Operand)> {
        let &[Operand::Id(base), Operand::Id(index)] = module.operands(pointer) else { return None };
        let fact = self.known(base).filter(|fact| module.vector_size(fact.value).is_some())?;
        (fixed_indices(module, pointer) == 1)
            .then_some((fact, Operand::Literal(module.constant_index(index)?)))
    }

    fn load(&mut self, editor: &mut Editor<'_>, load: Id, pointer: Id) {
        if let Some(fact) = self.known(pointer) {
            change!(editor, load, "the value in {} is known here", editor.describe(root(editor, pointer)));
            return editor.forward(load, fact.value);
        }
        if let Some((whole, index)) =
            self.known_whole(editor, pointer).filter(|(whole, _)| can_take_apart(editor, whole.value))
        {
            change!(editor, load, "the value in {} is known here", editor.describe(root(editor, pointer)));
            return editor.rewrite(load, Op::CompositeExtract, &[whole.value.into(), index]);
        }
        let memory = &self.memory;
        self.facts
            .iter_mut()
            .filter(|fact| may_overlap(editor, memory, fact.pointer, pointer))
            .for_each(|fact| fact.unseen_store = None);
        self.remember(Fact { pointer, value: load, unseen_store: None });
    }

    fn store(&mut self, editor: &mut Editor<'_>, store: Id, mut pointer: Id, mut value: Id) {
        let variable = root(editor, pointer);
        if self.known(pointer).is_some_and(|fact| fact.value == value) {
            change!(editor, store, "{} already holds this value", editor.describe(variable));
            return editor.remove(store);
        }
        if let Some((whole, index)) =
            self.known_whole(editor, pointer).filter(|(whole, _)| can_take_apart(editor, whole.value))
            && is_own(editor, variable)
        {
            change!(
                editor,
                store,
                "a store to a component of {} now stores the vector",
                editor.describe(variable)
            );
            let ty = pointee(editor, whole.pointer);
            value = editor.emit_before(
                store,
                Op::CompositeInsert,
                ty,
                &[value.into(), whole.value.into(), index],
            );
            pointer = whole.pointer;
            editor.set_operands(store, &[pointer.into(), value.into()]);
        }
        for fact in &self.facts {
            if let Some(earlier) =
                fact.unseen_store.filter(|_| fact.pointer == pointer || root(editor, fact.pointer) == pointer)
            {
                change!(
                    editor,
                    earlier,
                    "a store to {} is overwritten before it is read",
                    editor.describe(variable)
                );
                editor.remove(earlier);
            }
        }
        self.facts.retain(|fact| !may_overlap(editor, &self.memory, fact.pointer, pointer));
        self.remember(Fact { pointer, value, unseen_store: Some(store) });
        self.has_written = true;
    }

    fn remember(&mut self, fact: Fact) {
        if self.facts.len() == MOST_FACTS {
            self.facts.remove(0);
        }
        self.facts.push(fact);
    }
}

fn is_image(module: &Module, value: Id) -> bool {
    module[value].ty.is_some_and(|ty| module[ty].op == Op::TypeImage)
}

fn can_take_apart(module: &Module, vector: Id) -> bool {
    module[vector].ty.is_some_and(|ty| can_be_constant(module, ty))
}

/// Whether no other invocation writes any part of `variable`.
fn is_own(module: &Module, variable: Id) -> bool {
    use ExecutionModel::{Fragment, Geometry, TessellationEvaluation, Vertex};
    let has_own_outputs = |entry: Id| {
        matches!(
            module.operands(entry),
            [Operand::ExecutionModel(Vertex | TessellationEvaluation | Geometry | Fragment), ..]
        )
    };
    match module[variable].ty.and_then(|ty| module.pointee(ty)) {
        Some((StorageClass::Function | StorageClass::Private, _)) => true,
        Some((StorageClass::Output, _)) => module.section(Section::EntryPoints).all(has_own_outputs),
        _ => false,
    }
}

fn may_overlap(module: &Module, memory: &Memory, left: Id, right: Id) -> bool {
    let roots = [left, right].map(|pointer| root(module, pointer));
    if roots[0] != roots[1] {
        // A parameter, a copy or a choice of pointers can lead into a variable, but a buffer reference cannot.
        let is_indirect = |&root: &Id| {
            let class = module[root].ty.and_then(|ty| module.pointee(ty)).map(|(class, _)| class);
            module[root].op != Op::Variable && class != Some(StorageClass::PhysicalStorageBuffer)
        };
        return roots.iter().any(is_indirect)
            || roots.iter().all(|&root| memory.of(module, root) == Sharing::Aliased);
    }
    let are_siblings = is_chain(module[left].op)
        && is_chain(module[right].op)
        && module.argument(left, 0) == module.argument(right, 0);
    let differ = |(left, right): (Id, Id)| {
        module
            .constant_index(left)
            .zip(module.constant_index(right))
            .is_some_and(|(left, right)| left != right)
    };
    !(are_siblings && module.operand_ids(left).zip(module.operand_ids(right)).skip(1).any(differ))
}
