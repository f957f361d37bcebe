//! Adding a function from another module.

use serde::{Deserialize, Serialize};
use shaderlens_base::Span;
use shaderlens_ir::{Id, Operand, Section};
use shaderlens_opt::{Operands, Table};
use spirv::Capability;

use super::{Effect, Mutate, effect, require};
use crate::proposer::Proposer;
use crate::recipe::Binary;
use crate::variant::{Fact, Variant};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AddFunction {
    /// Whether it is made safe to call from anywhere. Otherwise all of it is dead.
    livesafe: bool,
    /// A module that has only this function, so that a replay needs no generator.
    donor: Binary,
}

impl Mutate for AddFunction {
    fn check(&self, variant: &Variant) -> Option<Effect<'_>> {
        require(variant.has_capability(Capability::Shader))?;
        let (donor, function) = crate::donor::prepare(&self.donor, self.livesafe)?;
        effect(move |variant| {
            let copy = import(variant, &donor, function);
            variant.facts.add(copy, if self.livesafe { Fact::USABLE | Fact::LIVESAFE } else { Fact::USABLE });
            for label in Vec::from_iter(variant.blocks(copy).filter(|_| !self.livesafe)) {
                variant.facts.add(label, Fact::DEAD);
            }
            variant.show_as(copy, "donor");
            copy
        })
    }

    fn propose(proposer: &mut Proposer<'_>) -> Option<Id> {
        // Each is as large as many other mutations together.
        require(proposer.random.below(1 + proposer.donors) == 0)?;
        let livesafe = proposer.random.chance(75);
        let donor = crate::donor::generate(&mut proposer.random, livesafe)?;
        let function = proposer.attempt(Self { livesafe, donor })?;
        proposer.donors += 1;
        proposer.call(function)
    }
}

/// Copies `function` with the types and constants of `donor`.
fn import(variant: &mut Variant, donor: &Variant, function: Id) -> Id {
    let mut copies = Table::<Option<Id>>::default();
    let code = Vec::from_iter([function].into_iter().chain(donor.descendants(function)));
    for &id in &code {
        let copy = variant.create(donor[id].op, None, &[], Span::NONE);
        copies.set(id, Some(copy));
        let parent = copies.get(donor.home(id)).unwrap_or(Section::Functions.id());
        let last = variant.last(parent);
        variant.admit(parent, last, copy);
    }
    for set in donor.section(Section::Imports) {
        copies.set(set, Some(variant.import("GLSL.std.450")));
    }
    for id in donor.section(Section::Globals).chain(code) {
        let translate =
            |operand: &Operand| operand.id().and_then(|used| copies.get(used)).map_or(*operand, Operand::Id);
        let (ty, operands) = (
            donor[id].ty.and_then(|ty| copies.get(ty)),
            Operands::from_iter(donor.operands(id).iter().map(translate)),
        );
        match copies.get(id) {
            Some(copy) => variant.define(copy, donor[id].op, ty, &operands),
            None => _ = copies.set(id, Some(variant.declare(donor[id].op, ty, &operands))),
        }
    }
    copies.get(function).unwrap_or(function)
}
