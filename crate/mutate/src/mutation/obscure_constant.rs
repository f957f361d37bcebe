//! Hiding a constant from the compiler, so that it cannot tell which code is dead.

use std::cmp::Ordering;

use serde::{Deserialize, Serialize};
use shaderlens_ir::{Id, Operand, Value};
use shaderlens_opt::Inspect;
use spirv::{Op, StorageClass};

use super::{Effect, Mutate, effect, require};
use crate::proposer::Proposer;
use crate::recipe::Ref;
use crate::uniform::KnownScalar;
use crate::variant::{Fact, Slot, Use, Variant};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ReplaceConstantWithUniform {
    #[serde(flatten)]
    at: Use,
    /// Its position among the numbers of the recipe's uniforms that can stand for a constant.
    uniform: u32,
}

fn has_value(variant: &Variant, known: &KnownScalar, slot: Slot) -> bool {
    let is_equal = match (variant[slot.value].op, variant.operands(slot.value)) {
        (Op::Constant, &[Operand::Literal(bits)]) => bits == known.bits,
        (Op::ConstantNull, _) => known.bits == 0,
        _ => false,
    };
    is_equal && known.ty == slot.ty
}

impl Mutate for ReplaceConstantWithUniform {
    fn check(&self, variant: &Variant) -> Option<Effect<'_>> {
        let (slot, known) = (variant.find_slot(self.at)?, variant.facts.uniforms.get(self.uniform as usize)?);
        require(has_value(variant, known, slot))?;
        let KnownScalar { variable, indices, ty, .. } = known.clone();
        let (class, _) = variant.pointee(variant[variable].ty?)?;
        // An entry point may use only one block of push constants.
        require(class != StorageClass::PushConstant || variant.facts.has(variable, Fact::USABLE))?;
        effect(move |variant| {
            variant.make_usable(variable);
            let mut pointer = variable;
            if !indices.is_empty() {
                let mut operands = vec![variable];
                operands.extend(indices.into_iter().map(|index| variant.declare_uint(index)));
                let pointer_type = variant.declare_pointer(class, ty);
                pointer = variant.compute(slot.before, Op::AccessChain, pointer_type, &operands);
            }
            let load = variant.compute(slot.before, Op::Load, ty, &[pointer]);
            variant.facts.add_synonym(load, variant.facts.origin(slot.value));
            variant.fill(slot, load)
        })
    }

    fn propose(proposer: &mut Proposer<'_>) -> Option<Id> {
        require(!proposer.facts.uniforms.is_empty())?;
        let is_known = |variant: &Variant, slot| {
            variant.facts.uniforms.iter().any(|known| has_value(variant, known, slot))
        };
        let slot = proposer.slot_that(&is_known)?;
        proposer.load_uniform(slot)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Comparison {
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Equal,
    NotEqual,
}

impl Comparison {
    const ALL: [Self; 6] =
        [Self::Less, Self::LessOrEqual, Self::Greater, Self::GreaterOrEqual, Self::Equal, Self::NotEqual];

    /// The opcode that compares two constants, and what it gives.
    fn of(self, variant: &Variant, left: Id, right: Id) -> Option<(Op, bool)> {
        use Op::*;
        // A device may take a tiny number for zero, and need not have infinities and NaNs.
        let is_ordinary = |value: f64| value == 0.0 || (value as f32).is_normal();
        let (column, order) = match (variant.number(left)?, variant.number(right)?) {
            (Value::Int(left), Value::Int(right)) => (0, left.cmp(&right)),
            (Value::Uint(left), Value::Uint(right)) => (1, left.cmp(&right)),
            (Value::Float(left), Value::Float(right)) if is_ordinary(left) && is_ordinary(right) => {
                (2, left.partial_cmp(&right)?)
            }
            _ => return None,
        };
        let (ops, holds): ([Op; 3], fn(Ordering) -> bool) = match self {
            Self::Less => ([SLessThan, ULessThan, FOrdLessThan], Ordering::is_lt),
            Self::LessOrEqual => ([SLessThanEqual, ULessThanEqual, FOrdLessThanEqual], Ordering::is_le),
            Self::Greater => ([SGreaterThan, UGreaterThan, FOrdGreaterThan], Ordering::is_gt),
            Self::GreaterOrEqual => {
                ([SGreaterThanEqual, UGreaterThanEqual, FOrdGreaterThanEqual], Ordering::is_ge)
            }
            Self::Equal => ([IEqual, IEqual, FOrdEqual], Ordering::is_eq),
            Self::NotEqual => ([INotEqual, INotEqual, FUnordNotEqual], Ordering::is_ne),
        };
        Some((ops[column], holds(order)))
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ReplaceBooleanWithComparison {
    #[serde(flatten)]
    at: Use,
    left: Ref,
    comparison: Comparison,
    right: Ref,
}

fn truth(variant: &Variant, slot: Slot) -> Option<bool> {
    match variant.number(slot.value)? {
        Value::Bool(value) => Some(value),
        _ => None,
    }
}

impl Mutate for ReplaceBooleanWithComparison {
    fn check(&self, variant: &Variant) -> Option<Effect<'_>> {
        let slot = variant.find_slot(self.at)?;
        let ((left, ty), (right, other)) =
            (variant.find_value(self.left, slot.before)?, variant.find_value(self.right, slot.before)?);
        let (op, value) = self.comparison.of(variant, left, right)?;
        require(ty == other && value == truth(variant, slot)?)?;
        effect(move |variant| {
            let comparison = variant.compute(slot.before, op, slot.ty, &[left, right]);
            variant.facts.add_synonym(comparison, variant.facts.origin(slot.value));
            variant.fill(slot, comparison);
            comparison
        })
    }

    fn propose(proposer: &mut Proposer<'_>) -> Option<Id> {
        let slot = proposer.slot_that(&|variant, slot| truth(variant, slot).is_some())?;
        proposer.compare_constants(slot)
    }
}

impl Proposer<'_> {
    /// Perhaps hides the operand at `position` of the new instruction `user`, if it is a constant.
    pub fn obscure_operand(&mut self, user: Id, position: usize) -> Option<Id> {
        let slot = self.slot(user, position).filter(|slot| self.is_known(slot.value))?;
        match self.random.below(10) {
            0 => self.push_through_variable(slot),
            1 => self.apply_identity(slot),
            // Without a uniform to load, a comparison hides little.
            2.. if self.facts.uniforms.is_empty() && self.random.chance(70) => None,
            _ if truth(self, slot).is_some() => self.compare_constants(slot),
            _ => self.load_uniform(slot),
        }
    }

    fn load_uniform(&mut self, slot: Slot) -> Option<Id> {
        let equal = (0..).zip(&self.facts.uniforms).filter(|(_, known)| has_value(self, known, slot));
        let equal = Vec::from_iter(equal.map(|(position, _)| position));
        let uniform = self.choose(&equal)?;
        self.attempt(ReplaceConstantWithUniform { at: self.refer_to_slot(slot), uniform })
    }

    /// The value of a known uniform is compared where there is one, and then replaced by that uniform.
    fn compare_constants(&mut self, slot: Slot) -> Option<Id> {
        let position = self.random.below(self.facts.uniforms.len() as u32);
        let known = self.facts.uniforms.get(position as usize).map(|known| (known.ty, known.bits));
        let left = match known {
            Some((ty, bits)) => self.scalar(ty, bits)?,
            None => self.any(Op::Constant)?,
        };
        let right = self.any_constant(self.plain_type_of(left)?)?;
        let is_right = |comparison: &Comparison| {
            comparison.of(self, left, right).map(|(_, value)| value) == truth(self, slot)
        };
        let comparison = self.choose(&Vec::from_iter(Comparison::ALL.into_iter().filter(is_right)))?;
        let (at, left, right) = (self.refer_to_slot(slot), self.refer(left), self.refer(right));
        let compared = self.attempt(ReplaceBooleanWithComparison { at, left, comparison, right })?;
        self.load_uniform(self.slot(compared, 0)?)
    }
}
