//! What pointers name, and loads and stores.

use shaderlens_ast::ExprId;
use shaderlens_base::Extension;
use shaderlens_ir::{Id, Marks, Operand};
use shaderlens_opt::{Inspect, is_chain, pointee};
use shaderlens_types::{Flags, Type};
use smallvec::SmallVec;
use spirv::{MemoryAccess, Op, StorageClass};

use super::Operands;
use crate::analysis::is_transparent;
use crate::body::Effects;
use crate::lifter::{Binding, Lifter};

impl Lifter<'_> {
    /// Whether `id` is a pointer, other than one that a buffer reference can hold.
    pub(crate) fn is_logical_pointer(&self, id: Id) -> bool {
        let class = self.module[id].ty.and_then(|ty| self.module.pointee(ty)).map(|(class, _)| class);
        class
            .is_some_and(|class| class != StorageClass::PhysicalStorageBuffer || is_chain(self.module[id].op))
    }

    /// What the pointer or the handle `id` names. This does not count as reading it.
    pub(crate) fn place(&mut self, id: Id) -> Option<ExprId> {
        self.place_but(id, 0)
    }

    /// The same without the last `dropped` indices.
    fn place_but(&mut self, mut id: Id, dropped: usize) -> Option<ExprId> {
        let module = self.module;
        let is_marked = |id: Id| module[id].marks.contains(Marks::NON_UNIFORM);
        let (mut indices, mut is_non_uniform) = (SmallVec::<[Id; 8]>::new(), is_marked(self.at));
        while is_transparent(module, id) {
            is_non_uniform |= is_marked(id);
            match module[id].op {
                Op::SampledImage => return self.combined(id, false),
                Op::ConvertUToAccelerationStructureKHR => {
                    let address = self.signed_value(module.argument(id, 0)?, false)?;
                    return Some(self.build().construct(Type::AccelerationStructure, &[address]));
                }
                Op::ImageTexelPointer => {
                    return self.refuse("a pointer to a texel outside an atomic operation");
                }
                op if is_chain(op) => {
                    indices.extend(module.operands(id)[1..].iter().rev().filter_map(|index| index.id()))
                }
                _ => {}
            }
            id = module.argument(id, 0)?;
        }
        indices.reverse();
        let mut indices = indices.get(..indices.len().checked_sub(dropped)?)?;
        self.body.tally.size += indices.len() as u32 + 1;
        let mut place = self.root_place(id, &mut indices)?;
        for &index in indices {
            let is_descriptors =
                matches!(self.ty_of(place), Type::Array(_)) && self.holds_descriptors(self.ty_of(place));
            place =
                if is_descriptors && (is_non_uniform || is_marked(index)) && module.number(index).is_none() {
                    self.require(Extension::NonUniformQualifier);
                    let (index, build) = (self.index_value(index)?, self.build());
                    build.index(place, build.non_uniform(index))
                } else {
                    self.index(place, index)?
                };
        }
        Some(place)
    }

    fn holds_descriptors(&self, ty: Type) -> bool {
        match self.ast.innermost(ty) {
            Type::Struct(id) => self.ast[id].block.is_some(),
            other => other.is_opaque(),
        }
    }

    /// What the variable, parameter or reference `root` names. A built-in variable may take some of the `indices`.
    fn root_place(&mut self, root: Id, indices: &mut &[Id]) -> Option<ExprId> {
        let module = self.module;
        match self.bindings[root] {
            Binding::PerVertex(_) | Binding::Builtins => self.builtin_place(root, indices),
            Binding::Variable(variable)
                if module[root].op == Op::Variable || self.is_logical_pointer(root) =>
            {
                Some(self.build().variable(variable))
            }
            _ => {
                let value = self.value(root)?;
                let is_wrapped = matches!(self.ty_of(value), Type::Reference(_))
                    && pointee(module, root).is_some_and(|ty| module[ty].op != Op::TypeStruct);
                if is_wrapped { self.part(value, 0) } else { Some(value) }
            }
        }
    }

    /// What stands in [`Effects`] for `place`, which `pointer` names.
    fn bit_through(&mut self, pointer: Id, place: ExprId) -> u64 {
        let class = self.module[pointer].ty.and_then(|ty| self.module.pointee(ty)).map(|(class, _)| class);
        if class == Some(StorageClass::PhysicalStorageBuffer) { Effects::MEMORY } else { self.bit_of(place) }
    }

    /// Whether `variable` stands for the one value that is stored in it.
    pub(crate) fn relayed(&self, variable: Id) -> Option<Id> {
        let holds_value = matches!(self.bindings[variable], Binding::Pending(_) | Binding::Template(..));
        (holds_value && self.analysis.is_local(variable)).then_some(variable)
    }

    /// The `ty` that `pointer` points to.
    pub(crate) fn load(&mut self, pointer: Id, ty: Type) -> Option<ExprId> {
        let value = self.load_loosely(pointer, ty)?;
        self.convert(value, ty)
    }

    /// The same, but in the type that it is declared with, unless that is a block's.
    pub(super) fn load_loosely(&mut self, pointer: Id, ty: Type) -> Option<ExprId> {
        if let Some(variable) = self.relayed(pointer) {
            return self.value(variable);
        }
        let place = self.place(pointer)?;
        let bit = self.bit_through(pointer, place);
        let is_volatile = self.heed_access(place).contains(Flags::VOLATILE) && bit == Effects::MEMORY;
        self.note(if is_volatile { Effects::changing(bit) } else { Effects::reading(bit) });
        if self.is_whole_block(place, ty) { self.convert(place, ty) } else { Some(place) }
    }

    /// Gives the variable of `place` the qualifiers that the access in hand asks for, and returns all that it has.
    fn heed_access(&mut self, place: ExprId) -> Flags {
        let Some(root) = self.ast.root_variable(place) else { return Flags::empty() };
        let qualifiers = &mut self.ast[root].qualifiers;
        for operand in self.module.operands(self.at) {
            if let (Operand::MemoryAccess(access), shaderlens_types::Storage::Buffer) =
                (operand, qualifiers.storage)
            {
                let is_shared = access
                    .intersects(MemoryAccess::MAKE_POINTER_AVAILABLE | MemoryAccess::MAKE_POINTER_VISIBLE);
                qualifiers
                    .flags
                    .set(Flags::COHERENT, is_shared || qualifiers.flags.contains(Flags::COHERENT));
                qualifiers.flags.set(
                    Flags::VOLATILE,
                    access.contains(MemoryAccess::VOLATILE) || qualifiers.flags.contains(Flags::VOLATILE),
                );
            }
        }
        qualifiers.flags
    }

    /// Whether `place`, in which SPIR-V sees a `ty`, is a block or an array of them, which GLSL cannot copy.
    fn is_whole_block(&self, place: ExprId, ty: Type) -> bool {
        match self.ast.innermost(self.ty_of(place)) {
            Type::Struct(id) => self.ast[id].block.is_some(),
            Type::Reference(_) => matches!(self.ast.innermost(ty), Type::Struct(_)),
            _ => false,
        }
    }

    pub(super) fn store_instruction(&mut self, id: Id) -> Option<()> {
        let (pointer, value) = (self.module.argument(id, 0)?, self.module.argument(id, 1)?);
        if let Some((lanes, run)) = self.analysis.swizzled_store(id) {
            let vector = self.place_but(pointer, 1)?;
            let target = self.swizzle(vector, &lanes)?;
            let value = self.gather(self.ty_of(target), &[run])?;
            return self.put(target, value);
        }
        if self.analysis.is_relay(pointer) {
            let value = self.value(value)?;
            let value = self.end(value, Effects::NONE);
            self.hold(pointer, value, 1);
            return Some(());
        }
        self.store(pointer, value)
    }

    pub(crate) fn store(&mut self, pointer: Id, id: Id) -> Option<()> {
        let (target, path) = (self.place(pointer)?, self.body.tally.effects);
        let (op, ty) = (self.module[id].op, self.type_of(id)?);
        self.heed_access(target);
        if op == Op::ConstantNull && self.is_bulky(ty) && self.is_path(target) {
            return self.clear(target);
        }
        if self.is_whole_block(target, ty) {
            let value = self.value(id)?;
            return self.put_parts(target, value);
        }
        let value = self.value_as(id, self.ty_of(target))?;
        if op == Op::Load
            && self.analysis.facts[id].uses == 1
            && self.pass_directly(target, path, value).is_some()
        {
            return Some(());
        }
        self.put(target, value)
    }

    fn put(&mut self, target: ExprId, value: ExprId) -> Option<()> {
        let value = self.convert(value, self.ty_of(target))?;
        self.assign(target, value);
        Some(())
    }

    /// Stores to a whole block, member by member.
    fn put_parts(&mut self, mut target: ExprId, value: ExprId) -> Option<()> {
        if let Type::Reference(_) = self.ty_of(target) {
            target = self.stable(target);
        }
        if !self.is_path(target) {
            return self.refuse("a store to a whole block that a computed index picks");
        }
        let (value, count) = (self.stable(value), self.part_count(self.ty_of(value))?);
        self.spend_parts(count)?;
        let reads = self.body.tally.effects;
        for index in 0..count {
            let (part, value) = (self.part_of_copy(target, index)?, self.part_of_copy(value, index)?);
            self.note(reads);
            if self.is_whole_block(part, self.ty_of(value)) {
                self.put_parts(part, value)?
            } else {
                self.put(part, value)?
            }
        }
        self.begin();
        Some(())
    }

    pub(super) fn copy_memory(&mut self, id: Id) -> Option<()> {
        let (to, from) = (self.module.argument(id, 0)?, self.module.argument(id, 1)?);
        self.body.barred = Effects::writing(!0);
        let (target, ty) = (self.place(to)?, self.ty(pointee(self.module, from)?)?);
        let value = self.load_loosely(from, ty)?;
        if self.is_whole_block(target, ty) { self.put_parts(target, value) } else { self.put(target, value) }
    }

    pub(super) fn array_length(&mut self, it: Operands) -> Option<ExprId> {
        let block = self.place(it.id(0)?)?;
        let array = self.part(block, it.operands.get(1)?.word()?)?;
        Some(self.build().length(array))
    }
}
