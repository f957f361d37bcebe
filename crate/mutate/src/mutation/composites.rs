//! Putting values into composites and taking them out again. The facts follow each part, so what comes out is a
//! synonym of what went in.

use serde::{Deserialize, Serialize};
use shaderlens_ir::{Id, Operand};
use shaderlens_opt::{Inspect, Operands};
use spirv::Op;

use super::{Effect, Mutate, effect, require};
use crate::proposer::Proposer;
use crate::recipe::Ref;
use crate::variant::{Datum, Slot, Variant};

/// The most parts of a composite whose parts are followed.
const MOST_PARTS: u32 = 16;

fn part_count(variant: &Variant, ty: Id) -> Option<u32> {
    variant.part_count(ty).filter(|&count| count <= MOST_PARTS && variant.has_exact_parts(ty))
}

/// Makes a composite whose parts equal `parts`. If those are all the parts of another, in order, it equals that.
fn compose(
    variant: &mut Variant,
    place: Id,
    (op, ty): (Op, Id),
    operands: &[Operand],
    parts: Vec<Datum>,
) -> Id {
    let composite = variant.emit(place, op, Some(ty), operands);
    let whole = parts.first().map(|first| first.value).filter(|&whole| variant[whole].ty == Some(ty));
    match whole
        .filter(|&value| (0..).zip(&parts).all(|(part, &datum)| datum == Datum { value, part: Some(part) }))
    {
        Some(whole) => variant.facts.add_synonym(composite, variant.facts.origin(whole)),
        None => variant.facts.add_parts(composite, parts),
    }
    composite
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CompositeConstruct {
    before: Ref,
    #[serde(rename = "type")]
    ty: Ref,
    parts: Vec<Ref>,
}

impl Mutate for CompositeConstruct {
    fn check(&self, variant: &Variant) -> Option<Effect<'_>> {
        let (place, ty) = (variant.find_place(self.before)?, variant.find_plain_type(self.ty)?);
        require(part_count(variant, ty)? as usize == self.parts.len())?;
        let part = |(index, &name)| {
            variant.find_value(name, place).filter(|&(_, own)| variant.part_type(ty, index) == Some(own))
        };
        let values = (0..).zip(&self.parts).map(part).collect::<Option<Vec<_>>>()?;
        let operands = Operands::from_iter(values.iter().map(|&(value, _)| value.into()));
        let parts = values.iter().map(|&(value, _)| variant.facts.origin(value)).collect();
        effect(move |variant| compose(variant, place, (Op::CompositeConstruct, ty), &operands, parts))
    }

    fn propose(proposer: &mut Proposer<'_>) -> Option<Id> {
        let slot = proposer.any_slot()?;
        let (place, count) = (proposer.earlier_place(slot), proposer.random.between(2, 4));
        let ty = if proposer.random.chance(15) {
            proposer.struct_type(slot.ty)?
        } else {
            proposer.composite_type(slot.ty, count)?
        };
        let (index, count) = (index_for(proposer, ty, slot.ty)?, proposer.part_count(ty)?);
        let part = |own| {
            if own == index { Some(slot.value) } else { proposer.value(place, proposer.part_type(ty, own)?) }
        };
        let parts = (0..count).map(part).collect::<Option<Vec<_>>>()?;
        let record =
            Self { before: proposer.refer(place), ty: proposer.refer(ty), parts: proposer.refer_all(&parts) };
        let composite = proposer.attempt(record)?;
        take_back(proposer, slot, composite, index)
    }
}

/// One of the parts of `ty` that have the type `part`.
fn index_for(proposer: &mut Proposer<'_>, ty: Id, part: Id) -> Option<u32> {
    let indices = Vec::from_iter(
        (0..part_count(proposer, ty)?).filter(|&index| proposer.part_type(ty, index) == Some(part)),
    );
    proposer.choose(&indices)
}

/// Has `slot` take its value from part `index` of `composite`.
fn take_back(proposer: &mut Proposer<'_>, slot: Slot, composite: Id, index: u32) -> Option<Id> {
    let (before, composite) = (proposer.refer(slot.before), proposer.refer(composite));
    let part = proposer.attempt(CompositeExtract { before, composite, index })?;
    proposer.use_synonym(slot, part)
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CompositeExtract {
    before: Ref,
    composite: Ref,
    index: u32,
}

impl Mutate for CompositeExtract {
    fn check(&self, variant: &Variant) -> Option<Effect<'_>> {
        let place = variant.find_place(self.before)?;
        let (composite, ty) = variant.find_value(self.composite, place)?;
        let ty = variant.fixed_part(ty, self.index)?;
        effect(move |variant| {
            let part = variant.emit(
                place,
                Op::CompositeExtract,
                Some(ty),
                &[composite.into(), Operand::Literal(self.index)],
            );
            variant.facts.add_synonym(part, variant.facts.origin_of_part(composite, self.index));
            part
        })
    }

    fn propose(proposer: &mut Proposer<'_>) -> Option<Id> {
        let place = proposer.place()?;
        let count = |variant: &Variant, id| variant.part_count(variant.plain_type_of(id)?);
        let composite = proposer.available(place, &|variant, id| count(variant, id).is_some())?;
        let count = count(proposer, composite)?;
        let index = proposer.random.below(count);
        proposer.attempt(Self { before: proposer.refer(place), composite: proposer.refer(composite), index })
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CompositeInsert {
    before: Ref,
    composite: Ref,
    index: u32,
    value: Ref,
}

impl Mutate for CompositeInsert {
    fn check(&self, variant: &Variant) -> Option<Effect<'_>> {
        let place = variant.find_place(self.before)?;
        let ((composite, ty), (value, part)) =
            (variant.find_value(self.composite, place)?, variant.find_value(self.value, place)?);
        require(variant.fixed_part(ty, self.index)? == part)?;
        let origin = |index| {
            if index == self.index {
                variant.facts.origin(value)
            } else {
                variant.facts.origin_of_part(composite, index)
            }
        };
        let parts = (0..part_count(variant, ty)?).map(origin).collect();
        let operands = [value.into(), composite.into(), Operand::Literal(self.index)];
        effect(move |variant| compose(variant, place, (Op::CompositeInsert, ty), &operands, parts))
    }

    fn propose(proposer: &mut Proposer<'_>) -> Option<Id> {
        let slot = proposer.any_slot()?;
        let place = proposer.earlier_place(slot);
        let holds_it = |variant: &Variant, id| {
            variant.plain_type_of(id).is_some_and(|ty| variant.part_type(ty, 0) == Some(slot.ty))
        };
        let composite = proposer.available(place, &holds_it)?;
        let index = index_for(proposer, proposer[composite].ty?, slot.ty)?;
        let [before, composite, value] = [place, composite, slot.value].map(|id| proposer.refer(id));
        let changed = proposer.attempt(Self { before, composite, index, value })?;
        take_back(proposer, slot, changed, index)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct VectorShuffle {
    before: Ref,
    vectors: [Ref; 2],
    components: Vec<u32>,
}

impl Mutate for VectorShuffle {
    fn check(&self, variant: &Variant) -> Option<Effect<'_>> {
        let place = variant.find_place(self.before)?;
        let ((first, ty), (second, other)) =
            (variant.find_value(self.vectors[0], place)?, variant.find_value(self.vectors[1], place)?);
        let (scalar, sizes) =
            (variant.scalar_of(ty), [variant.vector_size(first)?, variant.vector_size(second)?]);
        require(scalar == variant.scalar_of(other) && (2..=4).contains(&self.components.len()))?;
        let origin = |&component: &u32| match component.checked_sub(sizes[0]) {
            None => Some(variant.facts.origin_of_part(first, component)),
            Some(component) => {
                (component < sizes[1]).then(|| variant.facts.origin_of_part(second, component))
            }
        };
        let parts = self.components.iter().map(origin).collect::<Option<Vec<_>>>()?;
        effect(move |variant| {
            let ty =
                variant.declare(Op::TypeVector, None, &[scalar.into(), Operand::Literal(parts.len() as u32)]);
            let mut operands = Operands::from_slice(&[first.into(), second.into()]);
            operands.extend(self.components.iter().map(|&component| Operand::Literal(component)));
            compose(variant, place, (Op::VectorShuffle, ty), &operands, parts)
        })
    }

    /// Scatters a vector among the components of another, and gathers it again.
    fn propose(proposer: &mut Proposer<'_>) -> Option<Id> {
        let slot = proposer.slot_that(&|variant, slot| variant[slot.ty].op == Op::TypeVector)?;
        let (place, size) = (proposer.earlier_place(slot), proposer.part_count(slot.ty)?);
        let other = proposer.value(place, slot.ty)?;
        let mut scattered = Vec::from_iter(0..proposer.random.between(size, 4));
        proposer.random.shuffle(&mut scattered);
        let position =
            |component| scattered.iter().position(|&other| other == component).map(|at| size + at as u32);
        let gathered = (0..size).map(position).collect::<Option<Vec<_>>>()?;
        let mut shuffle = |place, vectors: [Id; 2], components| {
            proposer.attempt(Self {
                before: proposer.refer(place),
                vectors: vectors.map(|id| proposer.refer(id)),
                components,
            })
        };
        let mixed = shuffle(place, [slot.value, other], scattered)?;
        let restored = shuffle(slot.before, [other, mixed], gathered)?;
        proposer.use_synonym(slot, restored)
    }
}
