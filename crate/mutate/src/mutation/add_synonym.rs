//! New values that equal an existing one.

use serde::{Deserialize, Serialize};
use shaderlens_ir::{Id, Role, Value};
use shaderlens_opt::Inspect;
use shaderlens_opt::branches::end_of_code;
use spirv::Op;

use super::{Effect, Mutate, effect, require};
use crate::proposer::Proposer;
use crate::recipe::Ref;
use crate::variant::{Slot, Variant};

/// An operation that gives back its operand, bit for bit.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Identity {
    Copy,
    /// Only for integers: a floating-point sum loses the sign of zero.
    AddZero,
    SubtractZero,
    MultiplyByOne,
    OrZero,
    XorZero,
    AndOnes,
    ShiftByZero,
    NegateTwice,
    InvertTwice,
    SelectEither,
}

enum Form {
    Unary(Op),
    Twice(Op),
    /// With a constant that has these bits in each component.
    Binary(Op, u64),
    Select,
}

impl Identity {
    const ALL: [Self; 11] = {
        use Identity::*;
        [
            Copy,
            AddZero,
            SubtractZero,
            MultiplyByOne,
            OrZero,
            XorZero,
            AndOnes,
            ShiftByZero,
            NegateTwice,
            InvertTwice,
            SelectEither,
        ]
    };

    fn form(self, variant: &Variant, ty: Id) -> Option<Form> {
        use Op::{TypeBool, TypeFloat, TypeInt};
        let scalar = variant.scalar_of(ty);
        let one = if variant.width(scalar) == 64 { 1f64.to_bits() } else { 1f32.to_bits().into() };
        Some(match (self, variant[scalar].op) {
            (Self::Copy, _) => Form::Unary(Op::CopyObject),
            (Self::AddZero, TypeInt) => Form::Binary(Op::IAdd, 0),
            (Self::SubtractZero, TypeInt) => Form::Binary(Op::ISub, 0),
            (Self::SubtractZero, TypeFloat) => Form::Binary(Op::FSub, 0),
            (Self::MultiplyByOne, TypeInt) => Form::Binary(Op::IMul, 1),
            (Self::MultiplyByOne, TypeFloat) => Form::Binary(Op::FMul, one),
            (Self::OrZero, TypeInt) => Form::Binary(Op::BitwiseOr, 0),
            (Self::OrZero, TypeBool) => Form::Binary(Op::LogicalOr, 0),
            (Self::XorZero, TypeInt) => Form::Binary(Op::BitwiseXor, 0),
            (Self::XorZero, TypeBool) => Form::Binary(Op::LogicalNotEqual, 0),
            (Self::AndOnes, TypeInt) => Form::Binary(Op::BitwiseAnd, u64::MAX),
            (Self::AndOnes, TypeBool) => Form::Binary(Op::LogicalAnd, 1),
            (Self::ShiftByZero, TypeInt) => Form::Binary(Op::ShiftRightArithmetic, 0),
            (Self::NegateTwice, TypeInt) => Form::Twice(Op::SNegate),
            (Self::NegateTwice, TypeFloat) => Form::Twice(Op::FNegate),
            (Self::InvertTwice, TypeInt) => Form::Twice(Op::Not),
            (Self::InvertTwice, TypeBool) => Form::Twice(Op::LogicalNot),
            (Self::SelectEither, TypeBool | TypeInt | TypeFloat) => Form::Select,
            _ => return None,
        })
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AddSynonym {
    before: Ref,
    value: Ref,
    identity: Identity,
}

impl Mutate for AddSynonym {
    fn check(&self, variant: &Variant) -> Option<Effect<'_>> {
        let place = variant.find_place(self.before)?;
        let (value, ty) = variant.find_value(self.value, place)?;
        let form = self.identity.form(variant, ty)?;
        effect(move |variant| {
            let (op, operands) = match form {
                Form::Unary(op) => (op, vec![value]),
                Form::Twice(op) => (op, vec![variant.compute(place, op, ty, &[value])]),
                Form::Binary(op, bits) => (op, vec![value, variant.declare_splat(ty, bits)]),
                Form::Select => {
                    let boolean = variant.declare_bool_like(ty);
                    (Op::Select, vec![variant.declare_splat(boolean, 1), value, value])
                }
            };
            let synonym = variant.compute(place, op, ty, &operands);
            variant.facts.add_synonym(synonym, variant.facts.origin(value));
            synonym
        })
    }

    fn propose(proposer: &mut Proposer<'_>) -> Option<Id> {
        let slot = proposer.any_slot()?;
        proposer.apply_identity(slot)
    }
}

impl Proposer<'_> {
    pub fn apply_identity(&mut self, slot: Slot) -> Option<Id> {
        let suitable = Vec::from_iter(
            Identity::ALL.into_iter().filter(|identity| identity.form(self, slot.ty).is_some()),
        );
        let (place, identity) = (self.earlier_place(slot), self.choose(&suitable)?);
        let synonym =
            self.attempt(AddSynonym { before: self.refer(place), value: self.refer(slot.value), identity })?;
        self.use_synonym(slot, synonym)?;
        self.obscure_operand(synonym, usize::from(identity != Identity::SelectEither))
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AddPhiSynonym {
    block: Ref,
    /// Values that equal one another. Each predecessor gives the first that it has at hand.
    values: Vec<Ref>,
}

impl Mutate for AddPhiSynonym {
    fn check(&self, variant: &Variant) -> Option<Effect<'_>> {
        let label = variant.find(self.block)?;
        let first = variant.find(*self.values.first()?)?;
        let (origin, ty) = (variant.facts.origin(first), variant.plain_type_of(first)?);
        // A value from the loop that this block starts would be that of the iteration before.
        require(self.values.len() <= 8 && variant.is_available(origin.value, variant.first(label)?))?;
        let mut incoming = Vec::new();
        for from in variant.few_predecessors(label)? {
            let mut at_hand =
                self.values.iter().filter_map(|&name| variant.find_value(name, end_of_code(variant, from)));
            incoming.extend([
                at_hand.find(|&(value, own)| own == ty && variant.facts.origin(value) == origin)?.0,
                from,
            ]);
        }
        effect(move |variant| {
            let phi = variant.compute(variant.first(label).unwrap_or(label), Op::Phi, ty, &incoming);
            variant.facts.add_synonym(phi, origin);
            phi
        })
    }

    fn propose(proposer: &mut Proposer<'_>) -> Option<Id> {
        let slot =
            proposer.slot_that(&|variant, slot| variant.home(slot.value) != variant.home(slot.before))?;
        let mut values = Vec::from_iter(proposer.facts.synonyms(slot.value).take(7));
        values.push(slot.value);
        let phi = proposer.attempt(Self {
            block: proposer.refer(proposer.home(slot.before)),
            values: proposer.refer_all(&values),
        })?;
        proposer.use_synonym(slot, phi)
    }
}

/// The most iterations of a loop that makes a constant.
const MOST_ITERATIONS: u32 = 32;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AddLoopSynonym {
    before: Ref,
    constant: Ref,
    iterations: u32,
    /// What each iteration takes away.
    step: u32,
}

fn integer_bits(variant: &Variant, constant: Id) -> Option<u32> {
    require(variant.width(variant.plain_type_of(constant)?) == 32)?;
    match variant.number(constant)? {
        Value::Int(value) => Some(value as u32),
        Value::Uint(value) => Some(value as u32),
        _ => None,
    }
}

impl Mutate for AddLoopSynonym {
    fn check(&self, variant: &Variant) -> Option<Effect<'_>> {
        let place = variant.find_split(self.before)?;
        let (constant, ty) = variant.find_value(self.constant, place)?;
        let start = integer_bits(variant, constant)?.wrapping_add(self.step.wrapping_mul(self.iterations));
        require((1..=MOST_ITERATIONS).contains(&self.iterations))?;
        effect(move |variant| {
            let [zero, one, limit, start, step] =
                [0, 1, self.iterations, start, self.step].map(|bits| variant.declare_scalar(ty, bits.into()));
            let (head, boolean) = (variant.home(place), variant.declare_bool());
            let tail = variant.split(place, Role::LoopEnd);
            let latch = variant.split(variant.terminator(head), Role::LoopContinue);
            let header = variant.begin_loop(head, latch, latch, tail);
            let (top, bottom) = (end_of_code(variant, header), variant.terminator(latch));
            let [count, value] =
                [(zero, Op::IAdd, one), (start, Op::ISub, step)].map(|(first, op, change)| {
                    let phi = variant.compute(top, Op::Phi, ty, &[first, head, first, latch]);
                    let next = variant.compute(bottom, op, ty, &[phi, change]);
                    variant.operands_mut(phi)[2] = next.into();
                    next
                });
            let goes_on = variant.compute(bottom, Op::ULessThan, boolean, &[count, limit]);
            variant.end_with_test(latch, (goes_on, true), header, tail);
            // Inside the loop the value is not yet the constant, so the synonym is a copy behind it.
            let synonym = variant.compute(place, Op::CopyObject, ty, &[value]);
            variant.facts.add_synonym(synonym, variant.facts.origin(constant));
            synonym
        })
    }

    fn propose(proposer: &mut Proposer<'_>) -> Option<Id> {
        let slot = proposer.slot_that(&|variant, slot| integer_bits(variant, slot.value).is_some())?;
        let (iterations, step) = (proposer.random.between(1, 5), proposer.random.between(1, 9));
        let (before, constant) = (proposer.refer(slot.before), proposer.refer(slot.value));
        let synonym = proposer.attempt(Self { before, constant, iterations, step })?;
        proposer.use_synonym(slot, synonym)
    }
}
