//! Declaring constants, for the records that name one. If the module has the constant already, the fresh id stands
//! for that.

use serde::{Deserialize, Serialize};
use shaderlens_ir::{Id, Operand};
use shaderlens_opt::{Inspect, Operands};
use spirv::Op;

use super::{Effect, Mutate, effect, require};
use crate::proposer::Proposer;
use crate::recipe::Ref;
use crate::variant::Variant;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AddConstantScalar {
    #[serde(rename = "type")]
    ty: Ref,
    /// For a type of 64 bits, the high word.
    bits: u32,
}

/// The bits of a constant of type `ty`, from the 32 that a record holds. JSON's readers round longer numbers.
fn widen(variant: &Variant, ty: Id, bits: u32) -> u64 {
    u64::from(bits) << if variant.width(ty) == 64 { 32 } else { 0 }
}

impl Mutate for AddConstantScalar {
    fn check(&self, variant: &Variant) -> Option<Effect<'_>> {
        let ty = variant.find_plain_type(self.ty).filter(|&ty| variant.part_count(ty).is_none())?;
        effect(move |variant| variant.declare_scalar(ty, widen(variant, ty, self.bits)))
    }

    fn propose(proposer: &mut Proposer<'_>) -> Option<Id> {
        let ty = proposer.any_type()?;
        let ty = proposer.scalar_of(ty);
        let bits = match proposer[ty].op {
            Op::TypeFloat => ((proposer.random.below(65) as f32 - 32.0) / 4.0).to_bits(),
            _ => proposer.random.pick(&[0, 1, 2, 3, 7, 32, 255, i32::MAX as u32, i32::MIN as u32, u32::MAX]),
        };
        proposer.scalar(ty, bits)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AddConstantComposite {
    #[serde(rename = "type")]
    ty: Ref,
    parts: Vec<Ref>,
}

impl Mutate for AddConstantComposite {
    fn check(&self, variant: &Variant) -> Option<Effect<'_>> {
        let ty = variant.find_plain_type(self.ty)?;
        require(variant.part_count(ty)? as usize == self.parts.len())?;
        let part = |(index, &name)| {
            let part = variant.find(name).filter(|&part| variant.is_plain_constant(part))?;
            (variant[part].ty == variant.part_type(ty, index)).then_some(Operand::Id(part))
        };
        let parts = (0..).zip(&self.parts).map(part).collect::<Option<Operands>>()?;
        effect(move |variant| variant.declare(Op::ConstantComposite, Some(ty), &parts))
    }

    fn propose(proposer: &mut Proposer<'_>) -> Option<Id> {
        let ty = proposer.any_type()?;
        let count = proposer.part_count(ty).filter(|&count| count <= 8)?;
        let parts = (0..count).map(|index| proposer.any_constant(proposer.part_type(ty, index)?));
        let parts = parts.collect::<Option<Vec<_>>>()?;
        let operands = Operands::from_iter(parts.iter().map(|&part| part.into()));
        require(proposer.declared(Op::ConstantComposite, Some(ty), &operands).is_none())?;
        proposer.attempt(Self { ty: proposer.refer(ty), parts: proposer.refer_all(&parts) })
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AddConstantNull {
    #[serde(rename = "type")]
    ty: Ref,
}

impl Mutate for AddConstantNull {
    fn check(&self, variant: &Variant) -> Option<Effect<'_>> {
        let ty = variant.find_plain_type(self.ty)?;
        effect(move |variant| variant.declare(Op::ConstantNull, Some(ty), &[]))
    }

    fn propose(proposer: &mut Proposer<'_>) -> Option<Id> {
        let ty = proposer.any_type()?;
        proposer.null(ty)
    }
}

/// Each of these finds a constant, or else adds a record that declares it.
impl Proposer<'_> {
    pub fn scalar(&mut self, ty: Id, bits: u32) -> Option<Id> {
        let (op, operands) = self.scalar_form(ty, widen(self, ty, bits));
        self.declared(op, Some(ty), &operands)
            .or_else(|| self.attempt(AddConstantScalar { ty: self.refer(ty), bits }))
    }

    fn null(&mut self, ty: Id) -> Option<Id> {
        self.declared(Op::ConstantNull, Some(ty), &[])
            .or_else(|| self.attempt(AddConstantNull { ty: self.refer(ty) }))
    }

    pub fn any_constant(&mut self, ty: Id) -> Option<Id> {
        let op = match self[ty].op {
            Op::TypeBool => self.random.pick(&[Op::ConstantTrue, Op::ConstantFalse]),
            Op::TypeInt | Op::TypeFloat => Op::Constant,
            _ => Op::ConstantComposite,
        };
        let found =
            self.sample(|proposer| proposer.any(op).filter(|&id| proposer.plain_type_of(id) == Some(ty)));
        found.or_else(|| self.null(ty))
    }
}
