//! Choosing mutations at random.
//!
//! Each kind proposes records by sampling, and its precondition sorts them out. A proposal may first add the types
//! and constants that it needs, and may follow up with records that use what it made.

use std::ops::Deref;

use shaderlens_base::limits;
use shaderlens_generate::Random;
use shaderlens_ir::{Id, Module};
use spirv::Op;

use crate::mutation::Mutation;
use crate::recipe::Ref;
use crate::variant::{Fact, MOST_FRESH, Slot, Use, Variant};
use crate::{KINDS, Kind, KnownUniform, Recipe, Record};

/// How often a sample is drawn before a proposal gives up.
const TRIES: usize = 12;

/// How many instructions in front of a place are looked at for a value.
const REACH: usize = 64;

/// How many proposals in a row may fail before the module counts as one that nothing applies to.
const MOST_FAILURES: usize = 1000;

/// What [`mutate`] may use.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// The uniforms whose values the mutations may rely on. One that fails its [check](KnownUniform::checked) is not used.
    pub uniforms: Vec<KnownUniform>,
    /// The kinds of mutation to leave out.
    pub skipped: Vec<&'static Kind>,
}

/// The recipe of `steps` records for `module` that `seed` stands for. All of them apply. There are fewer only where
/// the limits on recipes are reached, or where `options` leave nothing that applies.
pub fn mutate(module: &Module, seed: u64, steps: usize, options: &Options) -> Recipe {
    let variant = Variant::new(module.clone(), &options.uniforms);
    let steps = steps.min(limits::MUTATIONS);
    let mut proposer = Proposer {
        original_code: variant.code.len(),
        variant,
        random: Random::new(seed),
        records: Vec::with_capacity(steps),
        steps,
        donors: 0,
        skipped: &options.skipped,
    };
    // Each seed favours some kinds and neglects others, so that variants differ in more than their details.
    let weight = |kind: &Kind| kind.weight * proposer.random.pick(&[1, 2, 4, 4, 12]);
    let weights = Vec::from_iter(KINDS.iter().map(weight));
    let mut failures = 0;
    while proposer.records.len() < steps && failures < MOST_FAILURES {
        let Some(kind) = proposer.random.weighted(KINDS.len(), &|kind| weights[kind]) else { break };
        let before = proposer.records.len();
        (KINDS[kind].propose)(&mut proposer);
        failures = if proposer.records.len() == before { failures + 1 } else { 0 };
    }
    Recipe::new(module, options.uniforms.clone(), proposer.records)
}

pub(crate) struct Proposer<'a> {
    variant: Variant,
    pub random: Random,
    records: Vec<Record>,
    steps: usize,
    skipped: &'a [&'static Kind],
    /// How much of the variant's code is the base module's.
    original_code: usize,
    /// How many donors have been added.
    pub donors: u32,
}

impl Proposer<'_> {
    /// Applies `mutation` and adds its record, if it applies. Returns the instruction that it is about.
    pub fn attempt(&mut self, mutation: impl Into<Mutation>) -> Option<Id> {
        self.record(mutation.into())
    }

    fn record(&mut self, mutation: Mutation) -> Option<Id> {
        if self.records.len() == self.steps
            || self.skipped.iter().any(|kind| kind.name == mutation.kind().name)
        {
            return None;
        }
        let start = self.numbering.next();
        let subject = self.variant.apply(&mutation, start..start + MOST_FRESH)?;
        let fresh = Some(start..self.numbering.next()).filter(|fresh| !fresh.is_empty());
        self.records.push(Record { mutation, fresh: fresh.unwrap_or_default() });
        Some(subject)
    }

    /// How a record names `id`.
    pub fn refer(&self, id: Id) -> Ref {
        self.numbering.of(id)
    }

    pub fn refer_all(&self, ids: &[Id]) -> Vec<Ref> {
        ids.iter().map(|&id| self.refer(id)).collect()
    }

    pub fn refer_to_slot(&self, slot: Slot) -> Use {
        Use { instruction: self.refer(slot.user), operand: slot.position as u32 }
    }

    /// The first of a few samples that gives something.
    pub fn sample<T>(&mut self, mut draw: impl FnMut(&mut Self) -> Option<T>) -> Option<T> {
        (0..TRIES).find_map(|_| draw(self))
    }

    pub fn choose<T: Copy>(&mut self, choices: &[T]) -> Option<T> {
        choose(&mut self.random, choices)
    }

    /// An instruction with the opcode `op`.
    pub fn any(&mut self, op: Op) -> Option<Id> {
        self.sample(|Self { random, variant, .. }| {
            choose(random, variant.ever_with(op)).filter(|&id| variant[id].op == op && variant.contains(id))
        })
    }

    /// An instruction of a block. The shader's own are favoured, since donors can be many times its size.
    pub fn any_code(&mut self) -> Option<Id> {
        self.sample(|Self { random, variant, original_code, .. }| {
            let code = match random.below(4) {
                0 => &variant.code[..],
                1 => &variant.code[variant.code.len().saturating_sub(REACH)..],
                _ => &variant.code[..*original_code],
            };
            choose(random, code).filter(|&id| variant.contains(id))
        })
    }

    /// An instruction in front of which code can go.
    pub fn place(&mut self) -> Option<Id> {
        self.sample(|proposer| proposer.any_code().filter(|&id| proposer.is_place(id)))
    }

    pub fn dead_block(&mut self) -> Option<Id> {
        self.sample(|Self { random, variant, .. }| {
            choose(random, &variant.facts.dead_blocks).filter(|&label| variant.contains(label))
        })
    }

    /// A place that is in a dead block in `percent` of the cases where there is one.
    pub fn place_or_dead(&mut self, percent: u32) -> Option<Id> {
        let dead = self.random.chance(percent).then(|| self.dead_block()).flatten();
        let code = Vec::from_iter(dead.into_iter().flat_map(|label| self.children(label).take(REACH)));
        self.choose(&code).filter(|&id| self.is_place(id)).or_else(|| self.place())
    }

    /// An operand that can be replaced, and that `suits`.
    pub fn slot_that(&mut self, suits: &dyn Fn(&Variant, Slot) -> bool) -> Option<Slot> {
        self.sample(|proposer| {
            let user = proposer.any_code()?;
            let count = proposer.operands(user).len().min(REACH);
            let first = proposer.random.below(count as u32) as usize;
            let mut slots = (0..count).filter_map(|offset| proposer.slot(user, (first + offset) % count));
            slots.find(|&slot| suits(proposer, slot))
        })
    }

    pub fn any_slot(&mut self) -> Option<Slot> {
        self.slot_that(&|variant, slot| !variant.facts.has(slot.value, Fact::IRRELEVANT))
    }

    /// A place between the definition of the value in `slot` and its use.
    pub fn earlier_place(&mut self, slot: Slot) -> Id {
        let just_after = self.next(slot.value).filter(|&next| self.is_place(next));
        just_after.filter(|_| self.random.chance(40)).unwrap_or(slot.before)
    }

    /// A result that can be used in front of `place` and that `suits`: one from nearby, a parameter or a global.
    pub fn available(&mut self, place: Id, suits: &dyn Fn(&Variant, Id) -> bool) -> Option<Id> {
        let (flow, block) = self.reachable(self.home(place))?;
        let Self { random, variant, .. } = self;
        let backwards = |last| std::iter::successors(last, |&id| variant.previous(id));
        let dominators = std::iter::successors(flow[block].dominator, |&block| flow[block].dominator);
        let earlier = dominators.flat_map(|block| backwards(variant.last(flow[block].label)));
        let mut candidates = Vec::with_capacity(2 * REACH);
        candidates.extend(backwards(variant.previous(place)).chain(earlier).take(REACH));
        candidates.extend(variant.parameters(variant.function_of(place)));
        let variables = variant.ever_with(Op::Variable);
        candidates.extend(variables.last());
        for op in
            [Op::Constant, Op::ConstantComposite, Op::ConstantNull, Op::Variable, Op::Variable].repeat(3)
        {
            candidates.extend(choose(random, variant.ever_with(op)));
        }
        while !candidates.is_empty() {
            let id = candidates.swap_remove(random.below(candidates.len() as u32) as usize);
            if variant[id].ty.is_some() && suits(variant, id) && variant.is_available(id, place) {
                return Some(id);
            }
        }
        None
    }

    /// A plain value that can be used in front of `place`.
    pub fn any_value(&mut self, place: Id) -> Option<Id> {
        self.available(place, &|variant, id| variant.plain_type_of(id).is_some())
    }

    /// A value of the plain type `ty` that can be used in front of `place`. It is a new constant if none is near.
    pub fn value(&mut self, place: Id, ty: Id) -> Option<Id> {
        self.available(place, &|variant, id| variant.plain_type_of(id) == Some(ty))
            .or_else(|| self.any_constant(ty))
    }

    /// The same, and sure to be defined.
    pub fn defined_value(&mut self, place: Id, ty: Id) -> Option<Id> {
        let suits = |variant: &Variant, id| variant.plain_type_of(id) == Some(ty) && variant.is_defined(id);
        self.available(place, &suits).or_else(|| self.any_constant(ty))
    }
}

fn choose<T: Copy>(random: &mut Random, choices: &[T]) -> Option<T> {
    (!choices.is_empty()).then(|| random.pick(choices))
}

impl Deref for Proposer<'_> {
    type Target = Variant;

    fn deref(&self) -> &Variant {
        &self.variant
    }
}
