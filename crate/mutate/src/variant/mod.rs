//! A module that is being mutated, with all that preconditions ask about it and the edits that effects are made of.
//!
//! The whole module is read once, at the start. From then on each edit keeps the tables up to date, and only the
//! control-flow graph is made again: for one function, when its branches have changed and someone asks.

mod blocks;
mod calls;
mod facts;
mod memory;
mod numbering;
mod types;
mod values;

use std::cell::RefCell;
use std::ops::{Deref, DerefMut, Range};
use std::rc::Rc;

use rustc_hash::FxHashMap;
use shaderlens_base::{Span, limits};
use shaderlens_ir::{Flow, Id, Module, Operand, Section};
use shaderlens_opt::Operands;
use spirv::Op;

pub use self::facts::{Datum, Fact, Facts};
pub use self::memory::Access;
pub use self::numbering::{MOST_FRESH, Numbering};
use self::types::Declarations;
pub use self::values::{Slot, Use, is_total};
use crate::KnownUniform;
use crate::mutation::Mutation;
use crate::recipe::Ref;

pub struct Variant {
    module: Module,
    pub facts: Facts,
    pub numbering: Numbering,
    declarations: Declarations,
    /// The instructions of blocks, the base module's first. Some may have been removed since.
    pub code: Vec<Id>,
    /// Every instruction under each opcode that it has ever had.
    by_op: FxHashMap<Op, Vec<Id>>,
    /// The graphs of the functions that were last asked about.
    flows: RefCell<Vec<(Id, Rc<Flow>)>>,
    largest_bound: usize,
}

impl Variant {
    pub fn new(module: Module, uniforms: &[KnownUniform]) -> Self {
        let all = Vec::from_iter(
            module.section(Section::Globals).chain(module.descendants(Section::Functions.id())),
        );
        let mut variant = Self {
            facts: Facts::new(uniforms.iter().flat_map(|known| known.scalars(&module)).collect()),
            numbering: Numbering::new(&module),
            declarations: Declarations::default(),
            code: Vec::with_capacity(all.len() * 2),
            by_op: FxHashMap::default(),
            flows: RefCell::default(),
            largest_bound: module.bound() + limits::MUTATED_INSTRUCTIONS,
            module,
        };
        all.into_iter().for_each(|id| variant.list(id));
        variant.find_what_entry_points_use();
        variant
    }

    pub fn into_module(self) -> Module {
        self.module
    }

    /// Applies `mutation` if its precondition holds, and returns the instruction that it is about.
    pub fn apply(&mut self, mutation: &Mutation, fresh: Range<u32>) -> Option<Id> {
        // An opaque module has words that nothing here can read, and those may name anything.
        if self.is_opaque() || self.bound() > self.largest_bound || !self.numbering.are_fresh(&fresh) {
            return None;
        }
        let effect = mutation.check(self)?;
        self.numbering.fresh = fresh;
        Some(effect(self))
    }

    /// The instruction that a record names, if it is in the module.
    pub fn find(&self, name: Ref) -> Option<Id> {
        self.numbering.id(name).filter(|&id| self.contains(id))
    }

    /// The same, if it also has the opcode `op`.
    pub fn find_op(&self, name: Ref, op: Op) -> Option<Id> {
        self.find(name).filter(|&id| self[id].op == op)
    }

    /// The instructions that have or had the opcode `op`, in the module or out of it.
    pub fn ever_with(&self, op: Op) -> &[Id] {
        self.by_op.get(&op).map_or(&[], Vec::as_slice)
    }

    /// The module's instructions that have the opcode `op`.
    pub fn all(&self, op: Op) -> impl Iterator<Item = Id> {
        self.ever_with(op).iter().copied().filter(move |&id| self[id].op == op && self.contains(id))
    }

    /// Enters an instruction that has its place into the tables.
    fn list(&mut self, id: Id) {
        self.by_op.entry(self.module[id].op).or_default().push(id);
        match self.parent(id) {
            Some(parent) if parent == Section::Globals.id() => self.declarations.add(&self.module, id),
            Some(parent) if self[parent].op == Op::Label => self.code.push(id),
            _ => {}
        }
    }

    /// Puts the new instruction `id` into `parent`, after `previous` or else first, and gives it a fresh id.
    pub fn admit(&mut self, parent: Id, previous: Option<Id>, id: Id) -> Id {
        self.insert(parent, previous, id);
        self.enter(id);
        id
    }

    /// Gives the new instruction `id`, which has its place, a fresh id.
    pub fn enter(&mut self, id: Id) {
        self.numbering.name_fresh(id);
        self.list(id);
    }

    /// Makes an instruction at the end of `parent`.
    pub fn emit_last(&mut self, parent: Id, op: Op, ty: Option<Id>, operands: &[Operand]) -> Id {
        let (span, last) = (self[parent].span, self.last(parent));
        let id = self.create(op, ty, operands, span);
        self.admit(parent, last, id)
    }

    /// Makes an instruction in front of `place`, with its source. It has no precision mark, so it rounds nothing.
    pub fn emit(&mut self, place: Id, op: Op, ty: Option<Id>, operands: &[Operand]) -> Id {
        let (span, previous) = (self[place].span, self.previous(place));
        let id = self.create(op, ty, operands, span);
        self.admit(self.home(place), previous, id)
    }

    /// The same for an operation on values.
    pub fn compute(&mut self, place: Id, op: Op, ty: Id, values: &[Id]) -> Id {
        self.emit(place, op, Some(ty), &Operands::from_iter(values.iter().map(|&value| value.into())))
    }

    /// A copy of `id` that has no place yet.
    pub fn copy(&mut self, id: Id) -> Id {
        let copy = self.duplicate(id);
        self[copy].is_name_written = self[id].is_name_written;
        self.facts.add(copy, self.facts.of(id));
        copy
    }

    /// Makes `id` another instruction with the same type, name and marks.
    pub fn rewrite(&mut self, id: Id, op: Op, operands: &[Operand]) {
        if self[id].op != op && !self.ever_with(op).contains(&id) {
            self.by_op.entry(op).or_default().push(id);
        }
        let ty = self[id].ty;
        self.define(id, op, ty, operands);
    }

    pub fn move_before(&mut self, place: Id, id: Id) {
        self.remove(id);
        let (parent, previous) = (self.home(place), self.previous(place));
        self.insert(parent, previous, id);
    }

    /// Names `id` in listings only, which tells a reader what mutations have added.
    pub fn show_as(&mut self, id: Id, name: &str) {
        self.set_name(id, name);
        self[id].is_name_written = false;
    }

    /// The block, function or section that holds `id`, which must be in the module.
    pub fn home(&self, id: Id) -> Id {
        self.parent(id).unwrap_or(id)
    }

    /// The function whose block holds `id`.
    pub fn function_of(&self, id: Id) -> Id {
        self.home(self.home(id))
    }

    /// The source of `id`, or else that of what holds it.
    pub fn span_near(&self, id: Id) -> Span {
        let mut spans = std::iter::successors(Some(id), |&id| self.parent(id)).map(|id| self[id].span);
        spans.find(|span| !span.is_none()).unwrap_or(Span::NONE)
    }
}

impl Deref for Variant {
    type Target = Module;

    fn deref(&self) -> &Module {
        &self.module
    }
}

impl DerefMut for Variant {
    fn deref_mut(&mut self) -> &mut Module {
        &mut self.module
    }
}
