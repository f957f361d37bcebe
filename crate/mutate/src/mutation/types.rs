//! Declaring types, for the records that name one. If the module has the type already, the fresh id stands for that.

use serde::{Deserialize, Serialize};
use shaderlens_ir::{Id, Operand};
use shaderlens_opt::{Inspect, Operands};
use spirv::{Op, StorageClass};

use super::{Effect, Mutate, effect, require};
use crate::proposer::Proposer;
use crate::recipe::Ref;
use crate::variant::Variant;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Scalar {
    Bool,
    Int,
    Uint,
    Float,
}

impl Scalar {
    fn form(self) -> (Op, &'static [Operand]) {
        use Operand::Literal;
        match self {
            Self::Bool => (Op::TypeBool, &[]),
            Self::Int => (Op::TypeInt, &[Literal(32), Literal(1)]),
            Self::Uint => (Op::TypeInt, &[Literal(32), Literal(0)]),
            Self::Float => (Op::TypeFloat, &[Literal(32)]),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AddTypeScalar {
    scalar: Scalar,
}

impl Mutate for AddTypeScalar {
    fn check(&self, _: &Variant) -> Option<Effect<'_>> {
        let (op, operands) = self.scalar.form();
        effect(move |variant| variant.declare(op, None, operands))
    }

    fn propose(proposer: &mut Proposer<'_>) -> Option<Id> {
        let is_missing =
            |scalar: &Scalar| proposer.declared(scalar.form().0, None, scalar.form().1).is_none();
        let missing = Vec::from_iter(
            [Scalar::Bool, Scalar::Int, Scalar::Uint, Scalar::Float].into_iter().filter(is_missing),
        );
        let scalar = proposer.choose(&missing)?;
        proposer.attempt(Self { scalar })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Composite {
    Vector,
    Matrix,
    Array,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AddTypeComposite {
    composite: Composite,
    part: Ref,
    count: u32,
}

impl Mutate for AddTypeComposite {
    fn check(&self, variant: &Variant) -> Option<Effect<'_>> {
        let part = variant.find_plain_type(self.part)?;
        let is_column =
            variant[part].op == Op::TypeVector && variant[variant.scalar_of(part)].op == Op::TypeFloat;
        let (op, suits) = match self.composite {
            Composite::Vector => (Op::TypeVector, variant.part_count(part).is_none()),
            Composite::Matrix => (Op::TypeMatrix, is_column),
            Composite::Array => (Op::TypeArray, true),
        };
        require(op == Op::TypeArray || (2..=4).contains(&self.count))?;
        require(suits && variant.would_be_plain(&[part], self.count))?;
        effect(move |variant| {
            let count = match op {
                Op::TypeArray => variant.declare_uint(self.count).into(),
                _ => Operand::Literal(self.count),
            };
            variant.declare(op, None, &[part.into(), count])
        })
    }

    fn propose(proposer: &mut Proposer<'_>) -> Option<Id> {
        let (part, count) = (proposer.any_type()?, proposer.random.between(2, 4));
        proposer.composite_type(part, count)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AddTypeStruct {
    members: Vec<Ref>,
}

impl Mutate for AddTypeStruct {
    fn check(&self, variant: &Variant) -> Option<Effect<'_>> {
        let members = self.members.iter().map(|&member| variant.find(member)).collect::<Option<Vec<_>>>()?;
        require(variant.would_be_plain(&members, 1))?;
        let members = Operands::from_iter(members.into_iter().map(Operand::Id));
        effect(move |variant| variant.declare(Op::TypeStruct, None, &members))
    }

    fn propose(proposer: &mut Proposer<'_>) -> Option<Id> {
        let member = proposer.any_type()?;
        proposer.struct_type(member)
    }
}

/// The classes of memory that only one invocation sees.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Class {
    Function,
    Private,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AddTypePointer {
    class: Class,
    pointee: Ref,
}

impl Mutate for AddTypePointer {
    fn check(&self, variant: &Variant) -> Option<Effect<'_>> {
        let pointee = variant.find_plain_type(self.pointee)?;
        let class =
            if self.class == Class::Function { StorageClass::Function } else { StorageClass::Private };
        effect(move |variant| variant.declare_pointer(class, pointee))
    }

    fn propose(proposer: &mut Proposer<'_>) -> Option<Id> {
        let pointee = proposer.any_type()?;
        proposer.pointer_to(StorageClass::Function, pointee)
    }
}

/// Each of these finds a type, or else adds a record that declares it.
impl Proposer<'_> {
    /// A plain type.
    pub fn any_type(&mut self) -> Option<Id> {
        use Op::*;
        let found = self.sample(|proposer| {
            let op = proposer
                .random
                .pick(&[TypeBool, TypeInt, TypeFloat, TypeVector, TypeMatrix, TypeArray, TypeStruct]);
            proposer.any(op).filter(|&ty| proposer.is_plain(ty))
        });
        found.or_else(|| AddTypeScalar::propose(self))
    }

    /// A vector, matrix or array of `count` parts of type `part`.
    pub fn composite_type(&mut self, part: Id, count: u32) -> Option<Id> {
        let (composite, op) = match (self[part].op, self[self.scalar_of(part)].op) {
            _ if self.random.chance(25) => (Composite::Array, Op::TypeArray),
            (Op::TypeBool | Op::TypeInt | Op::TypeFloat, _) => (Composite::Vector, Op::TypeVector),
            (Op::TypeVector, Op::TypeFloat) => (Composite::Matrix, Op::TypeMatrix),
            _ => (Composite::Array, Op::TypeArray),
        };
        let is_it = |&ty: &Id| {
            self.is_plain(ty) && self.part_type(ty, 0) == Some(part) && self.part_count(ty) == Some(count)
        };
        let found = self.all(op).find(is_it);
        found.or_else(|| self.attempt(AddTypeComposite { composite, part: self.refer(part), count }))
    }

    /// A struct that has a member of type `member`, among others.
    pub fn struct_type(&mut self, member: Id) -> Option<Id> {
        let mut members = vec![member];
        for _ in 0..self.random.below(4) {
            members.push(self.any_type()?);
        }
        self.random.shuffle(&mut members);
        let operands = Operands::from_iter(members.iter().map(|&member| member.into()));
        let found = self.declared(Op::TypeStruct, None, &operands);
        found.or_else(|| self.attempt(AddTypeStruct { members: self.refer_all(&members) }))
    }

    pub fn pointer_to(&mut self, class: StorageClass, pointee: Id) -> Option<Id> {
        let found = self.declared(Op::TypePointer, None, &[class.into(), pointee.into()]);
        let class = if class == StorageClass::Function { Class::Function } else { Class::Private };
        found.or_else(|| self.attempt(AddTypePointer { class, pointee: self.refer(pointee) }))
    }
}
