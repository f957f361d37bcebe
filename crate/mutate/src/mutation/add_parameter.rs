//! Changing a function's parameters, and its calls with them.

use serde::{Deserialize, Serialize};
use shaderlens_base::limits;
use shaderlens_ir::Id;
use shaderlens_opt::Inspect;
use spirv::Op;

use super::{Effect, Mutate, effect, require};
use crate::proposer::Proposer;
use crate::recipe::Ref;
use crate::variant::{Fact, Variant};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AddParameter {
    function: Ref,
    /// The constant that each call passes, until a later record replaces it.
    argument: Ref,
}

impl Mutate for AddParameter {
    fn check(&self, variant: &Variant) -> Option<Effect<'_>> {
        let function =
            variant.find_op(self.function, Op::Function).filter(|&id| variant.has_free_signature(id))?;
        let argument = variant.find(self.argument).filter(|&id| variant.is_plain_constant(id))?;
        require(variant.parameters(function).count() < limits::PARAMETERS)?;
        effect(move |variant| {
            let (ty, span, last) =
                (variant[argument].ty, variant[function].span, variant.parameters(function).last());
            let parameter = variant.create(Op::FunctionParameter, ty, &[], span);
            variant.admit(function, last, parameter);
            variant.facts.add(parameter, Fact::IRRELEVANT);
            variant.show_as(parameter, "irrelevant");
            variant.update_signature(function);
            for call in variant.calls_to(function) {
                let operands = [variant.operands(call), &[argument.into()]].concat();
                variant.set_operands(call, &operands);
            }
            function
        })
    }

    fn propose(proposer: &mut Proposer<'_>) -> Option<Id> {
        let call = proposer.any(Op::FunctionCall)?;
        let function = proposer.argument(call, 0).filter(|&id| proposer.has_free_signature(id))?;
        let value = proposer.any_value(call)?;
        let argument = proposer.any_constant(proposer[value].ty?)?;
        proposer.attempt(Self { function: proposer.refer(function), argument: proposer.refer(argument) })?;
        proposer.replace_irrelevant(proposer.slot(call, proposer.operands(call).len() - 1)?)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SwapParameters {
    /// The parameter that changes places with the next.
    parameter: Ref,
}

impl Mutate for SwapParameters {
    fn check(&self, variant: &Variant) -> Option<Effect<'_>> {
        let parameter = variant.find_op(self.parameter, Op::FunctionParameter)?;
        let function = Some(variant.home(parameter)).filter(|&id| variant.has_free_signature(id))?;
        let next = variant.next(parameter).filter(|&next| variant[next].op == Op::FunctionParameter)?;
        let position = 1 + variant.parameters(function).position(|id| id == parameter)?;
        effect(move |variant| {
            variant.move_before(parameter, next);
            variant.update_signature(function);
            variant
                .calls_to(function)
                .into_iter()
                .for_each(|call| variant.operands_mut(call).swap(position, position + 1));
            function
        })
    }

    fn propose(proposer: &mut Proposer<'_>) -> Option<Id> {
        let parameter = proposer.any(Op::FunctionParameter)?;
        proposer.attempt(Self { parameter: proposer.refer(parameter) })
    }
}
