//! Loading from and storing to places.

use shaderlens_ir::{Id, Marks, Operand};
use shaderlens_types::{Flags, Scalar, Type};
use spirv::{MemoryAccess, Op, StorageClass};

use super::Place;
use crate::Lowerer;
use crate::lowerer::Operands;
use crate::types::Form;

impl Lowerer<'_> {
    /// The value in `place`.
    pub(crate) fn load(&mut self, place: &Place) -> Id {
        let is_laid = matches!(place.form, Form::Laid(_));
        if is_laid && self.is_bulky(place.ty) {
            return self.load_bulky(place);
        }
        let mut value = if place.is_pointer { self.load_stored(place) } else { self.extract_stored(place) };
        if is_laid {
            value = self.change_form(value, place.ty, place.form, Form::Plain);
        }
        match place.swizzle {
            Some(swizzle) => self.shuffle(value, place.ty, swizzle.lanes()),
            None => value,
        }
    }

    fn load_stored(&mut self, place: &Place) -> Id {
        let ty = self.stored_type(place.ty, place.form);
        let pointer = self.chain(place, ty);
        let value = match self.alignment(place) {
            None => self.append(Op::Load, Some(ty), &[pointer.into()]),
            Some([mask, bytes]) => self.append(Op::Load, Some(ty), &[pointer.into(), mask, bytes]),
        };
        self.mark_relaxed(value, place.relaxed);
        if place.flags.contains(Flags::NONUNIFORM) {
            self.mark_nonuniform(value);
        }
        value
    }

    fn extract_stored(&mut self, place: &Place) -> Id {
        let mut value = place.base;
        if !place.indices.is_empty() {
            let ty = self.stored_type(place.ty, place.form);
            value = self.extract_as(ty, value, &place.indices);
        }
        if place.flags.contains(Flags::NONUNIFORM) {
            value = self.nonuniform(value);
        }
        value
    }

    /// Puts `value` into `place`.
    pub(crate) fn store(&mut self, place: &Place, mut value: Id) {
        if place.flags.contains(Flags::PRECISE) {
            self.pending.precise.push(value);
        }
        if let Some(swizzle) = place.swizzle {
            return self.store_lanes(&Place { swizzle: None, ..place.clone() }, swizzle.lanes(), value);
        }
        if let Form::Laid(_) = place.form {
            if self.is_bulky(place.ty) {
                return self.copy(place, &Place::value(value, place.ty));
            }
            value = self.change_form(value, place.ty, Form::Plain, place.form);
        }
        let pointer = self.pointer(place);
        match self.alignment(place) {
            None => self.effect(Op::Store, &[pointer.into(), value.into()]),
            Some([mask, bytes]) => self.effect(Op::Store, &[pointer.into(), value.into(), mask, bytes]),
        };
    }

    /// Puts the components of `value` into `lanes` of the vector in `place`.
    fn store_lanes(&mut self, place: &Place, lanes: &[u8], value: Id) {
        let size = place.ty.components() as u32;
        let is_whole = lanes.len() as u32 == size;
        // Another invocation may write the other components of anything else.
        if !is_whole && !matches!(place.class, StorageClass::Function | StorageClass::Private) {
            let scalar = self.part_type(place.ty, 0);
            for (position, &lane) in (0..).zip(lanes) {
                let component = self.extract(scalar, value, &[position]);
                let part = self.part(place, Operand::Literal(lane.into()));
                self.store(&part, component);
            }
            return;
        }
        let place = self.settled(place.clone());
        let old = if is_whole { value } else { self.load(&place) };
        let source = |lane: u32| lanes.iter().position(|&written| u32::from(written) == lane);
        let mut operands = Operands::from_slice(&[old.into(), value.into()]);
        operands
            .extend((0..size).map(|lane| Operand::Literal(source(lane).map_or(lane, |at| size + at as u32))));
        let ty = self.ty(place.ty);
        let merged = self.append(Op::VectorShuffle, Some(ty), &operands);
        self.mark_relaxed(merged, place.relaxed);
        self.store(&place, merged);
    }

    /// Puts the result of an `out` operand, which has the type `from`, into `place`.
    pub(crate) fn write_back(&mut self, place: &Place, mut value: Id, from: Type) {
        if let Some(scalar) = place.value_type().scalar() {
            let relaxed = std::mem::replace(&mut self.site.relaxed, place.relaxed);
            value = self.convert(value, from, scalar);
            self.site.relaxed = relaxed;
        }
        self.store(place, value);
    }

    /// A pointer to `place`, or to the vector that it is a swizzle of.
    pub(crate) fn pointer(&mut self, place: &Place) -> Id {
        if !place.is_pointer {
            let mut spilled = place.clone();
            self.spill(&mut spilled);
            return spilled.base;
        }
        if place.indices.is_empty() {
            return place.base;
        }
        let ty = self.stored_type(place.ty, place.form);
        self.chain(place, ty)
    }

    /// Lets `read` make a value from a pointer to `place` and the type there, and applies the swizzle to that.
    pub(crate) fn through_pointer(
        &mut self,
        place: &Place,
        read: impl FnOnce(&mut Self, Id, Type) -> Id,
    ) -> Id {
        let pointer = self.pointer(place);
        let value = read(self, pointer, place.ty);
        place.swizzle.map_or(value, |swizzle| self.shuffle(value, place.ty, swizzle.lanes()))
    }

    /// The same place, with its access chain emitted so that several accesses can share it.
    pub(crate) fn settled(&mut self, mut place: Place) -> Place {
        if place.is_pointer {
            place.base = self.pointer(&place);
            place.indices.clear();
        }
        place
    }

    /// Moves a value into memory, where it can be indexed at run time.
    pub(super) fn spill(&mut self, place: &mut Place) {
        if place.is_pointer {
            return;
        }
        if self.ast.facts(place.ty).has_opaque {
            let message = "SPIR-V cannot keep a constructed handle in a variable, so only a built-in function takes one";
            self.unsupported(self.site.span, message);
        }
        let value = self.extract_stored(place);
        let (base, class) = if self.is_constant(value) {
            (self.constant_table(value, place.ty), StorageClass::Private)
        } else {
            let temporary = self.temporary(place.ty, place.relaxed);
            self.effect(Op::Store, &[temporary.base.into(), value.into()]);
            (temporary.base, temporary.class)
        };
        *place = Place::memory(base, class, place.ty, Form::Plain).relaxed(place.relaxed);
    }

    /// The pointer to `place`, which holds the SPIR-V type `ty`.
    #[inline]
    fn chain(&mut self, place: &Place, ty: Id) -> Id {
        if place.indices.is_empty() {
            return place.base;
        }
        let mut operands = Operands::from_slice(&[place.base.into()]);
        for &index in &place.indices {
            operands.push(index.word().map_or(index, |literal| self.int(literal as i32).into()));
        }
        let ty = self.module.pointer_type(place.class, ty);
        let pointer = self.append(Op::AccessChain, Some(ty), &operands);
        if place.flags.contains(Flags::NONUNIFORM) && !matches!(place.class, StorageClass::Function) {
            self.mark_nonuniform(pointer);
        }
        pointer
    }

    /// The memory operands that an access through a reference must have.
    #[inline]
    fn alignment(&self, place: &Place) -> Option<[Operand; 2]> {
        if place.class != StorageClass::PhysicalStorageBuffer {
            return None;
        }
        // Vulkan takes every access to be aligned to its largest scalar, and refuses a smaller claim.
        let facts = self.ast.facts(place.ty);
        let has_bytes = |&bytes: &u32| facts.has_scalar(|scalar: Scalar| scalar.bits() == bytes * 8);
        let largest =
            if facts.has_reference { 8 } else { [8, 4, 2].into_iter().find(has_bytes).unwrap_or(1) };
        let bytes = place.offsets & place.offsets.wrapping_neg();
        Some([MemoryAccess::ALIGNED.into(), Operand::Literal(bytes.max(largest))])
    }

    /// `value`, said to differ between invocations.
    pub(crate) fn nonuniform(&mut self, mut value: Id) -> Id {
        // Other uses may share a value, but a combined sampler has only one.
        if self.module[value].op != Op::SampledImage && !self.module[value].marks.contains(Marks::NON_UNIFORM)
        {
            value = self.append(Op::CopyObject, self.module[value].ty, &[value.into()]);
        }
        self.mark_nonuniform(value);
        value
    }

    /// The length of the runtime array in `place`, which is the last member of a block.
    pub(crate) fn runtime_length(&mut self, place: &Place) -> Id {
        let ty = self.ty(Type::UINT);
        let mut block = place.clone();
        let (Some(member), Form::Laid(_)) = (block.indices.pop(), place.form) else {
            return self.unsupported(self.site.span, "the length of this array is not known to the shader");
        };
        let base_type = self.module[block.base].ty.and_then(|pointer| self.module.pointee(pointer));
        let step = |outer: Option<Id>, _: &Operand| self.module.part_type(outer?, 0);
        let block_type = block.indices.iter().fold(base_type.map(|(_, pointee)| pointee), step);
        let pointer = self.chain(&block, block_type.unwrap_or(ty));
        let length = self.append(Op::ArrayLength, Some(ty), &[pointer.into(), member]);
        self.convert(length, Type::UINT, Scalar::Int)
    }
}
