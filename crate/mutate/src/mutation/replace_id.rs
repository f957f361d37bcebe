//! Giving an instruction another operand.

use serde::{Deserialize, Serialize};
use shaderlens_ir::{Id, Value};
use shaderlens_opt::is_chain;

use super::{Effect, Mutate, effect, require};
use crate::proposer::Proposer;
use crate::recipe::Ref;
use crate::variant::{Slot, Use, Variant};

/// How many of a value's synonyms are looked at.
const MOST_SYNONYMS: usize = 8;

/// The operand and its replacement, if that is another value of its type which can be used there.
fn find_both(variant: &Variant, at: Use, replacement: Ref) -> Option<(Slot, Id)> {
    let slot = variant.find_slot(at)?;
    let (value, ty) = variant.find_value(replacement, slot.before)?;
    // SPIR-V forbids a constant index that is negative, even where it is never used.
    let is_negative = matches!(variant.number(value), Some(Value::Int(..0)));
    (ty == slot.ty && value != slot.value && !(is_negative && is_chain(variant[slot.user].op)))
        .then_some((slot, value))
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ReplaceIdWithSynonym {
    #[serde(flatten)]
    at: Use,
    synonym: Ref,
}

impl Mutate for ReplaceIdWithSynonym {
    fn check(&self, variant: &Variant) -> Option<Effect<'_>> {
        let (slot, synonym) = find_both(variant, self.at, self.synonym)?;
        require(variant.facts.origin(synonym) == variant.facts.origin(slot.value))?;
        effect(move |variant| variant.fill(slot, synonym))
    }

    fn propose(proposer: &mut Proposer<'_>) -> Option<Id> {
        // The value that a synonym was made from would only undo the mutation that made it.
        let others =
            |variant: &Variant, slot: Slot| {
                let others = variant.facts.synonyms(slot.value).take(MOST_SYNONYMS);
                let is_made = |id| variant.facts.origin(id).value != id;
                Vec::from_iter(others.filter(|&id| {
                    is_made(id) && variant.contains(id) && variant.is_available(id, slot.before)
                }))
            };
        let slot = proposer.slot_that(&|variant, slot| !others(variant, slot).is_empty())?;
        let synonym = proposer.choose(&others(proposer, slot))?;
        proposer.use_synonym(slot, synonym)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ReplaceIrrelevantId {
    #[serde(flatten)]
    at: Use,
    value: Ref,
}

impl Mutate for ReplaceIrrelevantId {
    fn check(&self, variant: &Variant) -> Option<Effect<'_>> {
        let (slot, value) = find_both(variant, self.at, self.value)?;
        require(variant.is_irrelevant(slot))?;
        effect(move |variant| variant.fill(slot, value))
    }

    fn propose(proposer: &mut Proposer<'_>) -> Option<Id> {
        let slot = proposer.slot_that(&Variant::is_irrelevant)?;
        proposer.replace_irrelevant(slot)
    }
}

impl Proposer<'_> {
    pub fn use_synonym(&mut self, slot: Slot, synonym: Id) -> Option<Id> {
        self.attempt(ReplaceIdWithSynonym { at: self.refer_to_slot(slot), synonym: self.refer(synonym) })
    }

    pub fn replace_irrelevant(&mut self, slot: Slot) -> Option<Id> {
        let value = self.available(slot.before, &|variant, id| {
            id != slot.value && variant.plain_type_of(id) == Some(slot.ty)
        })?;
        self.attempt(ReplaceIrrelevantId { at: self.refer_to_slot(slot), value: self.refer(value) })
    }
}
