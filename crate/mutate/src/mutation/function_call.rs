//! A call whose result nothing needs.

use serde::{Deserialize, Serialize};
use shaderlens_ir::Id;
use spirv::{Op, StorageClass};

use super::{Effect, Mutate, effect, require};
use crate::proposer::Proposer;
use crate::recipe::Ref;
use crate::variant::{Fact, Variant};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FunctionCall {
    before: Ref,
    callee: Ref,
    /// A value for each parameter. For a pointer, it is put into a new variable.
    arguments: Vec<Ref>,
}

/// The type of the value that a call gives for `parameter`.
fn value_type(variant: &Variant, parameter: Id) -> Option<Id> {
    let ty = variant[parameter].ty?;
    let pointee = variant.pointee(ty).filter(|&(class, _)| class == StorageClass::Function);
    Some(pointee.map_or(ty, |(_, pointee)| pointee)).filter(|&ty| variant.is_plain(ty))
}

impl Mutate for FunctionCall {
    fn check(&self, variant: &Variant) -> Option<Effect<'_>> {
        let (place, callee) = (variant.find_place(self.before)?, variant.find_op(self.callee, Op::Function)?);
        let (facts, is_dead, caller) =
            (variant.facts.of(callee), variant.is_dead(place), variant.function_of(place));
        require(
            facts.contains(if is_dead { Fact::USABLE } else { Fact::LIVESAFE })
                && !facts.contains(Fact::PINNED),
        )?;
        let result =
            variant[callee].ty.filter(|&ty| variant[ty].op == Op::TypeVoid || variant.is_plain(ty))?;
        require(variant.parameters(callee).count() == self.arguments.len())?;
        let argument = |(parameter, &name)| {
            let (value, ty) = variant.find_value(name, place)?;
            let is_safe =
                is_dead || variant.facts.has(parameter, Fact::IRRELEVANT) || variant.is_defined(value);
            (is_safe && value_type(variant, parameter)? == ty).then_some((value, variant[parameter].ty?))
        };
        let arguments =
            variant.parameters(callee).zip(&self.arguments).map(argument).collect::<Option<Vec<_>>>()?;
        require(variant.can_call(caller, callee))?;
        effect(move |variant| {
            let mut operands = vec![callee];
            for (value, ty) in arguments {
                let variable =
                    (variant[ty].op == Op::TypePointer).then(|| variant.add_local(caller, ty, None));
                variable.into_iter().for_each(|variable| _ = variant.store(place, variable, value));
                operands.push(variable.unwrap_or(value));
            }
            let call = variant.compute(place, Op::FunctionCall, result, &operands);
            variant.facts.add(call, Fact::IRRELEVANT);
            call
        })
    }

    fn propose(proposer: &mut Proposer<'_>) -> Option<Id> {
        let is_callable = |facts: Fact| facts.contains(Fact::USABLE) && !facts.contains(Fact::PINNED);
        let callee = proposer
            .sample(|proposer| proposer.any(Op::Function).filter(|&id| is_callable(proposer.facts.of(id))))?;
        proposer.call(callee)
    }
}

impl Proposer<'_> {
    /// Adds a call to `callee` somewhere, and keeps its result, so that it is not plain that nothing needs it.
    pub fn call(&mut self, callee: Id) -> Option<Id> {
        let is_livesafe = self.facts.has(callee, Fact::LIVESAFE);
        let place = self.place_or_dead(if is_livesafe { 20 } else { 100 })?;
        let is_dead = self.is_dead(place);
        require((is_livesafe || is_dead) && self.function_of(place) != callee)?;
        let types = self
            .parameters(callee)
            .map(|parameter| value_type(self, parameter))
            .collect::<Option<Vec<_>>>()?;
        let arguments = types
            .into_iter()
            .map(|ty| if is_dead { self.value(place, ty) } else { self.defined_value(place, ty) });
        let arguments = arguments.collect::<Option<Vec<_>>>()?;
        let (before, callee, arguments) = (self.refer(place), self.refer(callee), self.refer_all(&arguments));
        let call = self.attempt(FunctionCall { before, callee, arguments })?;
        self.store_somewhere(place, call)
    }
}
