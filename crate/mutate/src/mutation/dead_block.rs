//! Blocks that never run, in which later mutations can do what they like.

use serde::{Deserialize, Serialize};
use shaderlens_ir::{Id, Role};
use shaderlens_opt::branches::put_dominators_first;
use shaderlens_opt::{Inspect, Operands};
use spirv::Op;

use super::{Effect, Mutate, effect, require};
use crate::proposer::Proposer;
use crate::recipe::Ref;
use crate::variant::{Fact, Variant};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AddDeadBlock {
    before: Ref,
    /// The constant that the branch tests.
    condition: bool,
}

impl Mutate for AddDeadBlock {
    fn check(&self, variant: &Variant) -> Option<Effect<'_>> {
        let place = variant.find_split(self.before)?;
        effect(move |variant| {
            let head = variant.home(place);
            let tail = variant.split(place, Role::IfEnd);
            let dead = variant.add_dead_block(head);
            variant.branch(dead, tail);
            let condition = variant.declare_truth(self.condition);
            variant.begin_selection(head, tail);
            variant.end_with_test(head, (condition, self.condition), tail, dead)
        })
    }

    fn propose(proposer: &mut Proposer<'_>) -> Option<Id> {
        let (place, condition) = (proposer.place()?, proposer.random.chance(50));
        let branch = proposer.attempt(Self { before: proposer.refer(place), condition })?;
        proposer.obscure_operand(branch, 0)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Exit {
    Return,
    Kill,
    Unreachable,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ReplaceBranchWithExit {
    block: Ref,
    exit: Exit,
}

impl Mutate for ReplaceBranchWithExit {
    fn check(&self, variant: &Variant) -> Option<Effect<'_>> {
        let label = variant.find(self.block).filter(|&label| variant.facts.has(label, Fact::DEAD))?;
        let ((flow, block), successor) = (variant.reachable(label)?, variant.sole_successor(label)?);
        // All paths from a continue target must lead to the back edge.
        require(!flow.is_in_continue_construct(block))?;
        let next = flow.block(successor)?;
        require(
            flow.predecessors(next)
                .iter()
                .any(|&other| other != block && other < next && flow[other].is_reachable),
        )?;
        let function = variant.home(label);
        let result = variant[function].ty.filter(|&ty| variant[ty].op != Op::TypeVoid);
        require(match self.exit {
            Exit::Return => result.is_none_or(|ty| variant.is_plain(ty)),
            Exit::Kill => variant.is_fragment_shader(),
            Exit::Unreachable => true,
        })?;
        effect(move |variant| {
            let (op, value) = match (self.exit, result) {
                (Exit::Return, Some(ty)) => (Op::ReturnValue, Some(variant.declare_zero(ty).into())),
                (Exit::Return, None) => (Op::Return, None),
                (Exit::Kill, _) => (Op::Kill, None),
                (Exit::Unreachable, _) => (Op::Unreachable, None),
            };
            for phi in variant.phis(successor) {
                let others =
                    variant.operands(phi).chunks(2).filter(|pair| pair.last() != Some(&label.into()));
                let operands = Operands::from_iter(others.flatten().copied());
                variant.set_operands(phi, &operands);
            }
            let exit = variant.end_with(label, op, value.as_slice());
            let flow = variant.flow(function);
            put_dominators_first(variant, &flow);
            exit
        })
    }

    fn propose(proposer: &mut Proposer<'_>) -> Option<Id> {
        let (label, exit) =
            (proposer.dead_block()?, proposer.random.pick(&[Exit::Return, Exit::Kill, Exit::Unreachable]));
        proposer.attempt(Self { block: proposer.refer(label), exit })
    }
}
