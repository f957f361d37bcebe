//! Replacing a call by a copy of the function's body.

use serde::{Deserialize, Serialize};
use shaderlens_base::limits;
use shaderlens_ir::{Id, Operand, Role};
use shaderlens_opt::{Inspect, Table};
use spirv::{Decoration, Op};

use super::{Effect, Mutate, effect, require};
use crate::proposer::Proposer;
use crate::recipe::Ref;
use crate::variant::{Fact, Variant};

/// The most instructions in a function that is inlined.
const MOST_INSTRUCTIONS: usize = 1024;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct InlineFunction {
    call: Ref,
}

impl Mutate for InlineFunction {
    fn check(&self, variant: &Variant) -> Option<Effect<'_>> {
        let call = variant.find_split(self.call).filter(|&id| variant[id].op == Op::FunctionCall)?;
        let callee = variant.argument(call, 0).filter(|&callee| callee != variant.function_of(call))?;
        let code = Vec::from_iter(variant.descendants(callee).take(MOST_INSTRUCTIONS + 1));
        require(
            code.len() <= MOST_INSTRUCTIONS
                && !code.iter().any(|&id| variant.is_foreign(id) || variant[id].op == Op::UntypedVariableKHR),
        )?;
        let exit = sole_return(variant, call, callee)?;
        require(variant.argument(exit, 0).is_none() || variant.plain_type_of(call).is_some())?;
        effect(move |variant| {
            let (head, is_dead) = (variant.home(call), variant.is_dead(call));
            let tail = variant.split(call, Role::Exit);
            let copies = copy_body(variant, call, code);
            let copy_of = |id| copies.get(id).unwrap_or(id);
            let labels = Vec::from_iter(variant.blocks(callee).map(copy_of));
            labels.iter().filter(|_| is_dead).for_each(|&label| variant.facts.add(label, Fact::DEAD));
            variant.end_with(head, Op::Branch, &[labels[0].into()]);
            hoist_variables(variant, labels[0]);
            match variant.argument(copy_of(exit), 0) {
                Some(value) => variant.rewrite(call, Op::CopyObject, &[value.into()]),
                None => variant.remove(call),
            }
            variant.end_with(variant.home(copy_of(exit)), Op::Branch, &[tail.into()]);
            callee
        })
    }

    fn propose(proposer: &mut Proposer<'_>) -> Option<Id> {
        let call = proposer.any(Op::FunctionCall)?;
        proposer.attempt(Self { call: proposer.refer(call) })
    }
}

/// The return of `callee`, if it has one only, outside all constructs, and its blocks can stand where `call` does.
fn sole_return(variant: &Variant, call: Id, callee: Id) -> Option<Id> {
    let ((outer, site), flow) = (variant.reachable(variant.home(call))?, variant.flow(callee));
    // All paths from a continue target must lead to the back edge.
    let must_come_back = outer.is_in_continue_construct(site);
    let mut exit = None;
    for block in flow.blocks() {
        let (label, depth) = (flow[block].label, flow[block].depth);
        require(((outer[site].depth + depth) as usize) < limits::NESTING)?;
        if variant.returns(label) {
            require(
                exit.replace(variant.terminator(label)).is_none() && depth == 0 && flow[block].is_reachable,
            )?;
        } else {
            require(!must_come_back || !flow.successors(block).is_empty())?;
        }
    }
    exit
}

/// Puts a copy of `code`, which is all of the callee, in front of the block of `call`. Returns what stands for each
/// original.
fn copy_body(variant: &mut Variant, call: Id, mut code: Vec<Id>) -> Table<Option<Id>> {
    let (mut copies, tail) = (Table::default(), variant.home(call));
    let head = variant.previous(tail).unwrap_or(tail);
    let mut arguments = Vec::from_iter(variant.operand_ids(call).skip(1)).into_iter();
    code.retain(|&id| {
        // A copy of a value keeps the parameter's precision.
        let argument = arguments.next();
        if let Some(argument) = argument.filter(|_| variant.plain_type_of(id).is_none()) {
            copies.set(id, Some(argument));
            return false;
        }
        let copy = variant.copy(id);
        copies.set(id, Some(copy));
        match (argument, copies.get(variant.home(id))) {
            (Some(argument), _) => {
                let (ty, branch) = (variant[id].ty, variant.terminator(head));
                variant.define(copy, Op::CopyObject, ty, &[argument.into()]);
                variant.move_before(branch, copy);
            }
            (None, Some(label)) => variant.append(label, copy),
            (None, None) => variant.move_before(tail, copy),
        }
        true
    });
    // The oldest first, so that leaving out a mutation of the callee moves few of the fresh ids.
    code.sort_by_key(|&id| variant.numbering.of(id).0.wrapping_sub(1));
    for copy in code.into_iter().filter_map(|id| copies.get(id)) {
        for operand in variant.operands_mut(copy) {
            *operand = operand.id().and_then(|used| copies.get(used)).map_or(*operand, Operand::Id);
        }
        variant.enter(copy);
    }
    copies
}

/// Moves the variables of the block `label` to its function's first. Each call starts them afresh, so an
/// initialiser becomes a store.
fn hoist_variables(variant: &mut Variant, label: Id) {
    let variables = Vec::from_iter(variant.children(label).take_while(|&id| variant[id].op == Op::Variable));
    let Some(place) = variables.last().and_then(|&last| variant.next(last)) else { return };
    let entry = variant.blocks(variant.home(label)).next().unwrap_or(label);
    for variable in variables {
        let is_written = variant.decoration(variable, None, Decoration::NonWritable).is_none();
        if let (&[class, Operand::Id(value)], true) = (variant.operands(variable), is_written) {
            variant.set_operands(variable, &[class]);
            variant.store(place, variable, value);
        }
        variant.remove(variable);
        variant.insert(entry, None, variable);
    }
}
