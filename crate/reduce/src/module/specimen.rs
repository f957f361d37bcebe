//! One instruction of each kind in a module, and modules that hold some of them and only what they need.

use std::collections::BTreeMap;

use shaderlens_base::Span;
use shaderlens_ir::spirv::{Decoration, ExecutionModel, Op, SelectionControl, StorageClass};
use shaderlens_ir::{Id, Module, Operand, Section, Value};
use shaderlens_opt::Inspect;

use super::code::{is_handle, takes_any_constant};
use super::{Draft, FIRST_TIDYING, List, code_backwards, globals, tidied, write};
use crate::Candidate;
use crate::strategy::Unused;
use crate::study::Study;

/// How far back the pointers and images that an instruction takes are followed.
const DEPTH: u32 = 8;

/// What the specimens leave to be removed from the declarations.
const TRIMMING: &[List] = &[globals::remove_members, globals::release_unused, globals::remove_capabilities];

/// What stands for the code around a specimen.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mounting {
    /// It takes null constants, and nothing uses it.
    Bare,
    /// It takes inputs and gives an output, so that an optimiser can neither fold it nor drop it.
    Wired,
}

pub struct Specimens {
    /// The module with one function, which has no blocks. The specimens are nowhere in it, but can still be read.
    frame: Module,
    function: Id,
    /// Each with the number of its kind, the rarest first.
    specimens: Vec<(Id, u32)>,
}

impl Specimens {
    pub fn new(module: &Module) -> Option<Self> {
        let [function] = module.entry_functions().collect::<Vec<_>>()[..] else { return None };
        let mut frame = tidied(module, FIRST_TIDYING)?;
        let specimens = specimens(&frame);
        let others = frame.section(Section::Functions).filter(|&other| other != function);
        others.chain(frame.blocks(function)).collect::<Vec<_>>().into_iter().for_each(|id| frame.remove(id));
        Some(Self { frame, function, specimens })
    }

    /// How likely each is to be part of a fault. What programs are full of is what compilers get right.
    pub fn weights(&self) -> impl Iterator<Item = u32> {
        self.specimens.iter().map(|&(_, count)| 1 + 1000 / (count + 1))
    }

    /// The program of `best` with the specimens at these positions as its code.
    pub(crate) fn mount(&self, chosen: &[usize], mounting: Mounting, best: &Study) -> Option<Candidate> {
        let mut draft = Draft::new(&self.frame);
        let outer = [Section::Globals, Section::Imports].into_iter().flat_map(|it| self.frame.section(it));
        outer.filter(|&id| self.frame[id].has_result()).for_each(|id| draft.release(id));
        let block = draft.push(self.function, Op::Label, None, &[], Span::NONE);
        let (function, inputs) = (self.function, Vec::new());
        let mut body = Body { draft, function, block, mounting, inputs, locations: [0; 2], end: Op::Return };
        for &position in chosen {
            body.add(self.specimens[position].0)?;
        }
        body.push(body.end, None, &[]);
        let mut files = best.candidate.request.files.clone();
        write(&tidied(&body.draft.finish(Unused::Computed)?, TRIMMING)?, files.first_mut()?);
        Some(best.candidate.with_files(files))
    }
}

/// The shortest instruction of each kind, and how many there are of the kind.
fn specimens(module: &Module) -> Vec<(Id, u32)> {
    let length = |id: Id| (module.operands(id).len(), module.vector_size(id));
    let mut kinds = BTreeMap::new();
    for id in code_backwards(module) {
        use Op::*;
        let op = module[id].op;
        if !matches!(op, Variable | SelectionMerge | Branch | Return | ReturnValue | Unreachable) {
            let number =
                module.operands(id).get(1).filter(|_| op == ExtInst).and_then(|number| number.word());
            let (shortest, count) = kinds.entry((op as u32, number)).or_insert((id, 0));
            (*shortest, *count) = (std::cmp::min_by_key(id, *shortest, |&id| length(id)), *count + 1);
        }
    }
    let mut specimens: Vec<_> = kinds.into_values().collect();
    specimens.sort_by_key(|&(_, count)| count);
    specimens
}

/// The entry function, while it is written.
struct Body {
    draft: Draft,
    function: Id,
    block: Id,
    mounting: Mounting,
    /// The value of the input for each type and position of an operand.
    inputs: Vec<((Id, usize), Id)>,
    /// The next free location of an input, and of an output.
    locations: [u32; 2],
    end: Op,
}

impl Body {
    fn push(&mut self, op: Op, ty: Option<Id>, operands: &[Operand]) -> Id {
        self.draft.push(self.block, op, ty, operands, Span::NONE)
    }

    fn label(&mut self) -> Id {
        self.draft.push(self.function, Op::Label, None, &[], Span::NONE)
    }

    /// Ends the block with a branch to `target`, and goes on in `next`.
    fn branch(&mut self, target: Id, next: Id) {
        self.push(Op::Branch, None, &[target.into()]);
        self.block = next;
    }

    fn add(&mut self, id: Id) -> Option<()> {
        match self.draft[id].op {
            Op::LoopMerge => self.add_loop(id),
            Op::BranchConditional | Op::Switch => self.add_selection(id)?,
            Op::FunctionCall => self.add_call(),
            Op::Phi => {
                let (value, from, next) = (self.draft.null_like(id)?, self.block, self.label());
                self.branch(next, next);
                self.push(Op::Phi, self.draft[id].ty, &[value.into(), from.into()]);
            }
            op if self.draft[id].is_terminator() => {
                self.end = self.draft.operands(id).is_empty().then_some(op)?
            }
            _ => {
                let copy = self.copy(id, DEPTH)?;
                if let Some(ty) = self.draft[id].ty.filter(|_| self.mounting == Mounting::Wired) {
                    let output = self.port(StorageClass::Output, ty)?;
                    self.push(Op::Store, None, &[output.into(), copy.into()]);
                }
            }
        }
        Some(())
    }

    /// The loop with nothing in it, which is left at once.
    fn add_loop(&mut self, id: Id) {
        let [header, continuing, merge] = [(); 3].map(|()| self.label());
        self.branch(header, header);
        let operands = [&[merge.into(), continuing.into()], &self.draft.operands(id)[2..]].concat();
        self.push(Op::LoopMerge, None, &operands);
        self.branch(merge, continuing);
        self.branch(header, merge);
    }

    fn add_selection(&mut self, id: Id) -> Option<()> {
        let (op, selector) = (self.draft[id].op, self.draft.null_like(self.draft.argument(id, 0)?)?);
        // From SPIR-V 1.6 on, the two arms must differ.
        let arm = (op == Op::BranchConditional && self.draft.version.0 >= 6).then(|| self.label());
        let merge = self.label();
        self.push(Op::SelectionMerge, None, &[merge.into(), SelectionControl::NONE.into()]);
        let operands = [selector, arm.unwrap_or(merge), merge].map(Operand::Id);
        self.push(op, None, &operands[..if op == Op::Switch { 2 } else { 3 }]);
        self.block = arm.unwrap_or(merge);
        if arm.is_some() {
            self.branch(merge, merge);
        }
        Some(())
    }

    /// A call of a function that is left with no parameters, result or code.
    fn add_call(&mut self) {
        let (void, operands) = (self.draft[self.function].ty, self.draft.operands(self.function).to_vec());
        let callee = self.draft.add(Section::Functions, Op::Function, void, &operands);
        let label = self.draft.push(callee, Op::Label, None, &[], Span::NONE);
        self.draft.push(label, Op::Return, None, &[], Span::NONE);
        self.push(Op::FunctionCall, void, &[callee.into()]);
    }

    fn copy(&mut self, id: Id, depth: u32) -> Option<Id> {
        let mut operands = self.draft.operands(id).to_vec();
        for (position, operand) in operands.iter_mut().enumerate() {
            if let Operand::Id(used) = operand {
                *used = self.stand_in(id, position, *used, depth)?;
            }
        }
        Some(self.push(self.draft[id].op, self.draft[id].ty, &operands))
    }

    /// What `user` takes in the place of its operand `value`.
    fn stand_in(&mut self, user: Id, position: usize, value: Id, depth: u32) -> Option<Id> {
        let Some(ty) = self.draft[value].ty else { return Some(value) };
        let (is_wired, class) =
            (self.mounting == Mounting::Wired, self.draft.pointee(ty).map(|(class, _)| class));
        if self.draft.parent(value) == Some(Section::Globals.id()) {
            let is_free = !is_wired && class.is_none() && takes_any_constant(&self.draft, user);
            // The module's own inputs and outputs could share a location with the new ones.
            let clashes = is_wired && matches!(class, Some(StorageClass::Input | StorageClass::Output));
            return (!clashes)
                .then(|| is_free.then(|| self.draft.null_like(value)).flatten().unwrap_or(value));
        }
        if class == Some(StorageClass::Function) {
            let variable =
                self.draft.create(Op::Variable, Some(ty), &[StorageClass::Function.into()], Span::NONE);
            let entry = self.draft.first(self.function)?;
            self.draft.insert(entry, None, variable);
            return Some(variable);
        }
        if !is_wired && is_handle(&self.draft, ty) {
            return Some(self.draft.intern(Op::Undef, Some(ty), &[]));
        }
        let input = if is_wired { self.input(ty, position) } else { None };
        input.or_else(|| self.draft.null_like(value)).or_else(|| {
            let is_tied = matches!(self.draft[value].op, Op::Phi | Op::FunctionParameter | Op::FunctionCall);
            if is_tied { None } else { self.copy(value, depth.checked_sub(1)?) }
        })
    }

    fn input(&mut self, ty: Id, position: usize) -> Option<Id> {
        if let Some(&(_, value)) = self.inputs.iter().find(|(key, _)| *key == (ty, position)) {
            return Some(value);
        }
        let variable = self.port(StorageClass::Input, ty)?;
        let value = self.push(Op::Load, Some(ty), &[variable.into()]);
        self.inputs.push(((ty, position), value));
        Some(value)
    }

    /// A pointer to a new input or output, if the stage can have one of this type.
    fn port(&mut self, class: StorageClass, ty: Id) -> Option<Id> {
        let draft = &mut self.draft;
        let model = *draft.operands(draft.section(Section::EntryPoints).next()?).first()?;
        let is_in = |stage: ExecutionModel| model == stage.into();
        let (is_input, is_matrix) = (class == StorageClass::Input, draft[ty].op == Op::TypeMatrix);
        let vector = if is_matrix && is_input { draft.part_type(ty, 0)? } else { ty };
        let scalar = if draft[vector].op == Op::TypeVector { draft.part_type(vector, 0)? } else { vector };
        if !matches!(draft[scalar].op, Op::TypeFloat | Op::TypeInt) || draft.width(scalar) != 32 {
            return None;
        } else if !is_in(ExecutionModel::Fragment) && !is_in(ExecutionModel::Vertex) {
            return (is_in(ExecutionModel::GLCompute) && !is_matrix).then(|| self.buffer(ty));
        }
        let (variable, location) = (declare(draft, class, ty), &mut self.locations[usize::from(!is_input)]);
        draft.decorate(variable, None, Decoration::Location, Some(Operand::Literal(*location)));
        *location += if is_matrix { draft.part_count(ty)? } else { 1 };
        if is_in(ExecutionModel::Fragment) && is_input && draft[scalar].op == Op::TypeInt {
            draft.decorate(variable, None, Decoration::Flat, None);
        }
        Some(variable)
    }

    /// A pointer to the only member of a new buffer.
    fn buffer(&mut self, ty: Id) -> Id {
        let draft = &mut self.draft;
        let (class, kind) = match draft.version.0 {
            ..3 => (StorageClass::Uniform, Decoration::BufferBlock),
            _ => (StorageClass::StorageBuffer, Decoration::Block),
        };
        let binding = |id| draft.decoration(id, None, Decoration::Binding)?.first()?.word()?.checked_add(1);
        let binding = draft.section(Section::Globals).filter_map(binding).max().unwrap_or(0);
        let block = draft.add(Section::Globals, Op::TypeStruct, None, &[ty.into()]);
        draft.decorate(block, None, kind, None);
        draft.decorate(block, Some(0), Decoration::Offset, Some(Operand::Literal(0)));
        let variable = declare(draft, class, block);
        draft.decorate(variable, None, Decoration::DescriptorSet, Some(Operand::Literal(0)));
        draft.decorate(variable, None, Decoration::Binding, Some(Operand::Literal(binding)));
        let int = draft.intern(Op::TypeInt, None, &[32, 1].map(Operand::Literal));
        let (pointer, first) = (draft.pointer_type(class, ty), draft.constant(int, Value::Int(0)));
        self.push(Op::AccessChain, Some(pointer), &[variable.into(), first.into()])
    }
}

/// Adds a global variable, which the entry point lists if it must.
fn declare(module: &mut Module, class: StorageClass, ty: Id) -> Id {
    let pointer = module.pointer_type(class, ty);
    let variable = module.add(Section::Globals, Op::Variable, Some(pointer), &[class.into()]);
    let is_listed = module.version.0 >= 4 || matches!(class, StorageClass::Input | StorageClass::Output);
    if let Some(entry) = module.first(Section::EntryPoints.id()).filter(|_| is_listed) {
        let operands = [module.operands(entry), &[variable.into()]].concat();
        module.set_operands(entry, &operands);
    }
    variable
}
