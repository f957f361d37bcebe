//! New variables. Live code may store anything to one whose contents are irrelevant.

use serde::{Deserialize, Serialize};
use shaderlens_ir::Id;
use spirv::{Op, StorageClass};

use super::{Effect, Mutate, effect};
use crate::proposer::Proposer;
use crate::recipe::Ref;
use crate::variant::{Fact, Variant};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AddLocalVariable {
    /// A pointer type of the class `Function`.
    #[serde(rename = "type")]
    ty: Ref,
    function: Ref,
    /// A constant of the type that it points to.
    initializer: Ref,
    #[serde(default)]
    irrelevant: bool,
}

impl Mutate for AddLocalVariable {
    fn check(&self, variant: &Variant) -> Option<Effect<'_>> {
        let (ty, initializer) = find_parts(variant, StorageClass::Function, self.ty, self.initializer)?;
        let function = variant.find_op(self.function, Op::Function)?;
        variant.blocks(function).next()?;
        effect(move |variant| {
            let variable = variant.add_local(function, ty, Some(initializer));
            finish(variant, variable, self.irrelevant)
        })
    }

    fn propose(proposer: &mut Proposer<'_>) -> Option<Id> {
        let (place, pointee) = (proposer.place()?, proposer.any_type()?);
        let (ty, initializer) = propose_parts(proposer, StorageClass::Function, pointee)?;
        let (function, irrelevant) =
            (proposer.refer(proposer.function_of(place)), proposer.random.chance(85));
        let variable = proposer.attempt(Self { ty, function, initializer, irrelevant })?;
        proposer.use_pointer(place, variable)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AddGlobalVariable {
    /// A pointer type of the class `Private`.
    #[serde(rename = "type")]
    ty: Ref,
    initializer: Ref,
    #[serde(default)]
    irrelevant: bool,
}

impl Mutate for AddGlobalVariable {
    fn check(&self, variant: &Variant) -> Option<Effect<'_>> {
        let (ty, initializer) = find_parts(variant, StorageClass::Private, self.ty, self.initializer)?;
        effect(move |variant| {
            let variable = variant.add_global(ty, Some(initializer));
            finish(variant, variable, self.irrelevant)
        })
    }

    fn propose(proposer: &mut Proposer<'_>) -> Option<Id> {
        let pointee = proposer.any_type()?;
        let (ty, initializer) = propose_parts(proposer, StorageClass::Private, pointee)?;
        let irrelevant = proposer.random.chance(85);
        let variable = proposer.attempt(Self { ty, initializer, irrelevant })?;
        let place = proposer.place()?;
        proposer.use_pointer(place, variable)
    }
}

impl AddGlobalVariable {
    /// Adds an irrelevant variable that holds a `pointee`.
    pub fn irrelevant(proposer: &mut Proposer<'_>, pointee: Id) -> Option<Id> {
        let (ty, initializer) = propose_parts(proposer, StorageClass::Private, pointee)?;
        proposer.attempt(Self { ty, initializer, irrelevant: true })
    }
}

fn find_parts(variant: &Variant, class: StorageClass, ty: Ref, initializer: Ref) -> Option<(Id, Id)> {
    let ty = variant.find_op(ty, Op::TypePointer)?;
    let initializer = variant.find(initializer).filter(|&id| variant.is_plain_constant(id))?;
    let is_undecorated = variant.annotations(ty).all(|each| each.is_name());
    (is_undecorated && variant.pointee(ty)? == (class, variant[initializer].ty?)).then_some((ty, initializer))
}

fn propose_parts(proposer: &mut Proposer<'_>, class: StorageClass, pointee: Id) -> Option<(Ref, Ref)> {
    let (ty, initializer) = (proposer.pointer_to(class, pointee)?, proposer.any_constant(pointee)?);
    Some((proposer.refer(ty), proposer.refer(initializer)))
}

fn finish(variant: &mut Variant, variable: Id, is_irrelevant: bool) -> Id {
    if is_irrelevant {
        variant.facts.add(variable, Fact::IRRELEVANT_POINTEE);
    }
    variant.show_as(variable, if is_irrelevant { "irrelevant" } else { "added" });
    variable
}
