//! Computing a value in each predecessor of its block, and joining the results with a phi.

use serde::{Deserialize, Serialize};
use shaderlens_ir::{Id, Marks};
use shaderlens_opt::branches::end_of_code;
use shaderlens_opt::{Inspect, Operands};
use spirv::Op;

use super::{Effect, Mutate, effect, require};
use crate::proposer::Proposer;
use crate::recipe::Ref;
use crate::variant::{Fact, Variant};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PropagateInstructionUp {
    instruction: Ref,
}

impl Mutate for PropagateInstructionUp {
    fn check(&self, variant: &Variant) -> Option<Effect<'_>> {
        let id = variant.find_place(self.instruction).filter(|&id| variant.can_speculate(id))?;
        variant.plain_type_of(id)?;
        let label = variant.home(id);
        let is_first = variant.previous(id).is_none_or(|previous| variant[previous].op == Op::Phi);
        let is_at_hand = |used| variant.home(used) != label || variant[used].op == Op::Phi;
        require((is_first || variant.is_pure(id)) && variant.operand_ids(id).all(is_at_hand))?;
        let predecessors = variant.few_predecessors(label)?;
        effect(move |variant| {
            let mut incoming = Operands::new();
            for from in predecessors {
                let copy = variant.copy(id);
                for position in 0..variant.operands(id).len() {
                    let phi = variant.argument(id, position).filter(|&used| variant.home(used) == label);
                    if let Some((value, _)) =
                        phi.and_then(|phi| variant.incoming(phi).find(|pair| pair.1 == from))
                    {
                        variant.operands_mut(copy)[position] = value.into();
                    }
                }
                let previous = variant.previous(end_of_code(variant, from));
                variant.admit(from, previous, copy);
                variant.facts.add(copy, Fact::SPECULATED);
                incoming.extend([copy.into(), from.into()]);
            }
            variant.rewrite(id, Op::Phi, &incoming);
            // `NoContraction` is about arithmetic, and has gone with it.
            variant[id].marks.remove(Marks::NO_CONTRACTION);
            variant.remove(id);
            variant.insert(label, None, id);
            id
        })
    }

    fn propose(proposer: &mut Proposer<'_>) -> Option<Id> {
        proposer.sample(|proposer| {
            let id = proposer.any_code()?;
            let first = proposer.children(proposer.home(id)).find(|&id| proposer[id].op != Op::Phi)?;
            [id, first].into_iter().find_map(|id| proposer.attempt(Self { instruction: proposer.refer(id) }))
        })
    }
}
