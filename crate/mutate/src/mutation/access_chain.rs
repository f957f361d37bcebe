//! A pointer to a part of a variable.

use serde::{Deserialize, Serialize};
use shaderlens_ir::Id;
use shaderlens_opt::Inspect;
use spirv::{Op, StorageClass};

use super::{Effect, Mutate, effect, require};
use crate::proposer::Proposer;
use crate::recipe::Ref;
use crate::variant::{Access, Fact, Variant};

/// The most indices in a chain.
const MOST_INDICES: usize = 8;

/// One step into a composite.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
enum Index {
    Fixed(u32),
    /// An integer, which is replaced by zero where it is out of bounds.
    Value {
        value: Ref,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AccessChain {
    before: Ref,
    base: Ref,
    indices: Vec<Index>,
}

fn is_index(variant: &Variant, value: Id) -> bool {
    let is_integer = |ty: Id| variant[ty].op == Op::TypeInt && variant.width(ty) == 32;
    variant.plain_type_of(value).is_some_and(is_integer) && variant.is_defined(value)
}

impl Mutate for AccessChain {
    fn check(&self, variant: &Variant) -> Option<Effect<'_>> {
        let place = variant.find_place(self.before)?;
        let Access { pointer, class, mut ty, .. } = variant.find_access(self.base, place)?;
        require((1..=MOST_INDICES).contains(&self.indices.len()))?;
        // A fixed index, or else a value and its limit.
        let mut steps = Vec::<(Option<Id>, u32)>::new();
        for &index in &self.indices {
            let (step, part) = match index {
                Index::Fixed(index) => ((None, index), index),
                Index::Value { value } => {
                    let (value, _) = variant.find_value(value, place)?;
                    require(
                        is_index(variant, value)
                            && variant[ty].op != Op::TypeStruct
                            && class != StorageClass::PushConstant,
                    )?;
                    ((Some(value), variant.part_count(ty)?), 0)
                }
            };
            steps.push(step);
            ty = variant.fixed_part(ty, part)?;
        }
        effect(move |variant| {
            let mut operands = vec![pointer];
            operands.extend(steps.into_iter().map(|step| match step {
                (Some(value), count) => variant.keep_below(place, value, count),
                (None, index) => variant.declare_uint(index),
            }));
            let ty = variant.declare_pointer(class, ty);
            let chain = variant.compute(place, Op::AccessChain, ty, &operands);
            variant.facts.add(chain, Fact::IN_BOUNDS);
            chain
        })
    }

    fn propose(proposer: &mut Proposer<'_>) -> Option<Id> {
        let place = proposer.place_or_dead(20)?;
        let is_composite = |variant: &Variant, id| {
            variant.access_at(id, place).is_some_and(|access| variant.part_count(access.ty).is_some())
        };
        let base = proposer.available(place, &is_composite)?;
        let chain = proposer.chain(place, base)?;
        proposer.use_pointer(place, chain)
    }
}

impl Proposer<'_> {
    /// Adds a pointer to some part of what `base` points to.
    pub fn chain(&mut self, place: Id, base: Id) -> Option<Id> {
        let (mut ty, mut indices) = (self.access(base)?.ty, Vec::new());
        while let Some(count) = self.part_count(ty).filter(|_| indices.is_empty() || self.random.chance(75)) {
            let index = self.random.below(count);
            let is_dynamic = self[ty].op != Op::TypeStruct && self.random.chance(40);
            let value = is_dynamic.then(|| self.available(place, &is_index)).flatten();
            indices
                .push(value.map_or(Index::Fixed(index), |value| Index::Value { value: self.refer(value) }));
            ty = self.part_type(ty, index)?;
        }
        self.attempt(AccessChain { before: self.refer(place), base: self.refer(base), indices })
    }
}
