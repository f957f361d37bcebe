//! Loads and stores that change no result.

use serde::{Deserialize, Serialize};
use shaderlens_ir::Id;
use shaderlens_opt::Inspect;
use spirv::{Op, StorageClass};

use super::add_variable::AddGlobalVariable;
use super::{Effect, Mutate, effect, require};
use crate::proposer::Proposer;
use crate::recipe::Ref;
use crate::variant::{Access, Fact, Slot, Variant};

/// The place that a record names, and a pointer to a plain value that can be used there.
fn find_pointer(variant: &Variant, before: Ref, pointer: Ref) -> Option<(Id, Access)> {
    let place = variant.find_place(before)?;
    Some((place, variant.find_access(pointer, place).filter(|access| variant.is_plain(access.ty))?))
}

fn can_load(variant: &Variant, place: Id, access: Access) -> bool {
    access.is_readable() || variant.is_dead(place)
}

fn can_store(variant: &Variant, place: Id, access: Access) -> bool {
    variant.is_writable(access)
        && (variant.is_dead(place) || variant.facts.has(access.root, Fact::IRRELEVANT_POINTEE))
}

fn can_mutate(variant: &Variant, _: Id, access: Access) -> bool {
    access.is_private() && variant.is_writable(access)
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Load {
    before: Ref,
    pointer: Ref,
}

impl Mutate for Load {
    fn check(&self, variant: &Variant) -> Option<Effect<'_>> {
        let (place, access) = find_pointer(variant, self.before, self.pointer)?;
        require(can_load(variant, place, access))?;
        effect(move |variant| {
            let load = variant.compute(place, Op::Load, access.ty, &[access.pointer]);
            if variant.facts.has(access.root, Fact::IRRELEVANT_POINTEE) {
                variant.facts.add(load, Fact::IRRELEVANT);
            }
            load
        })
    }

    fn propose(proposer: &mut Proposer<'_>) -> Option<Id> {
        let place = proposer.place_or_dead(30)?;
        let access = proposer.pointer(place, &can_load)?;
        proposer.attempt(Self { before: proposer.refer(place), pointer: proposer.refer(access.pointer) })
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Store {
    before: Ref,
    pointer: Ref,
    value: Ref,
}

impl Mutate for Store {
    fn check(&self, variant: &Variant) -> Option<Effect<'_>> {
        let (place, access) = find_pointer(variant, self.before, self.pointer)?;
        let (value, ty) = variant.find_value(self.value, place)?;
        require(ty == access.ty && can_store(variant, place, access))?;
        effect(move |variant| variant.store(place, access.pointer, value))
    }

    fn propose(proposer: &mut Proposer<'_>) -> Option<Id> {
        let place = proposer.place_or_dead(60)?;
        let access = proposer.pointer(place, &can_store)?;
        let value = proposer.value(place, access.ty)?;
        proposer.store(place, access.pointer, value)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MutatePointer {
    before: Ref,
    pointer: Ref,
    /// What is there for a moment.
    value: Ref,
}

impl Mutate for MutatePointer {
    fn check(&self, variant: &Variant) -> Option<Effect<'_>> {
        let (place, access) = find_pointer(variant, self.before, self.pointer)?;
        let (value, ty) = variant.find_value(self.value, place)?;
        require(ty == access.ty && can_mutate(variant, place, access))?;
        effect(move |variant| {
            let saved = variant.compute(place, Op::Load, ty, &[access.pointer]);
            variant.store(place, access.pointer, value);
            variant.store(place, access.pointer, saved);
            access.root
        })
    }

    fn propose(proposer: &mut Proposer<'_>) -> Option<Id> {
        let place = proposer.place()?;
        let access = proposer.pointer(place, &can_mutate)?;
        let value = proposer.value(place, access.ty)?;
        let [before, pointer, value] = [place, access.pointer, value].map(|id| proposer.refer(id));
        proposer.attempt(Self { before, pointer, value })
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PushIdThroughVariable {
    before: Ref,
    value: Ref,
    /// Whether the variable is a `Private` one, and not the function's.
    global: bool,
}

impl Mutate for PushIdThroughVariable {
    fn check(&self, variant: &Variant) -> Option<Effect<'_>> {
        let place = variant.find_place(self.before)?;
        let (value, ty) = variant.find_value(self.value, place)?;
        effect(move |variant| {
            let pointer = variant.declare_pointer(
                if self.global { StorageClass::Private } else { StorageClass::Function },
                ty,
            );
            let variable = match self.global {
                true => variant.add_global(pointer, None),
                false => variant.add_local(variant.function_of(place), pointer, None),
            };
            variant.store(place, variable, value);
            let load = variant.compute(place, Op::Load, ty, &[variable]);
            variant.facts.add_synonym(load, variant.facts.origin(value));
            load
        })
    }

    fn propose(proposer: &mut Proposer<'_>) -> Option<Id> {
        let slot = proposer.any_slot()?;
        proposer.push_through_variable(slot)
    }
}

impl Proposer<'_> {
    /// A pointer to a plain value that can be used in front of `place`, and that `suits`.
    fn pointer(&mut self, place: Id, suits: &dyn Fn(&Variant, Id, Access) -> bool) -> Option<Access> {
        let pointer = self.available(place, &|variant, id| {
            variant
                .access_at(id, place)
                .is_some_and(|access| variant.is_plain(access.ty) && suits(variant, place, access))
        })?;
        self.access(pointer)
    }

    fn store(&mut self, place: Id, pointer: Id, value: Id) -> Option<Id> {
        let [before, pointer, value] = [place, pointer, value].map(|id| self.refer(id));
        self.attempt(Store { before, pointer, value })
    }

    /// Stores through a new pointer or loads from it, perhaps from a part.
    pub fn use_pointer(&mut self, place: Id, pointer: Id) -> Option<Id> {
        let access = self.access(pointer)?;
        if self.part_count(access.ty).is_some() && (!self.is_plain(access.ty) || self.random.chance(40)) {
            let part = self.chain(place, pointer)?;
            return self.use_pointer(place, part);
        }
        if can_store(self, place, access) && self.random.chance(70) {
            let value = self.value(place, access.ty)?;
            return self.store(place, pointer, value);
        }
        self.attempt(Load { before: self.refer(place), pointer: self.refer(pointer) })
    }

    /// Stores `value` where that changes no result: in a dead block, preferably in the shader's own variables.
    pub fn store_somewhere(&mut self, place: Id, value: Id) -> Option<Id> {
        let ty = self.plain_type_of(value)?;
        let found = self
            .pointer(place, &|variant, place, access| access.ty == ty && can_store(variant, place, access));
        let pointer =
            found.map(|access| access.pointer).or_else(|| AddGlobalVariable::irrelevant(self, ty))?;
        self.store(place, pointer, value)
    }

    pub fn push_through_variable(&mut self, slot: Slot) -> Option<Id> {
        let (place, global) = (self.earlier_place(slot), self.random.chance(30));
        let load = self.attempt(PushIdThroughVariable {
            before: self.refer(place),
            value: self.refer(slot.value),
            global,
        })?;
        self.use_synonym(slot, load)
    }
}
