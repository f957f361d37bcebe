//! Turning a selection of values into control flow.

use serde::{Deserialize, Serialize};
use shaderlens_ir::{Id, Operand, Role};
use shaderlens_opt::Inspect;
use spirv::Op;

use super::{Effect, Mutate, effect, require};
use crate::proposer::Proposer;
use crate::recipe::Ref;
use crate::variant::{Fact, Variant};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ReplaceSelectWithBranch {
    select: Ref,
}

impl Mutate for ReplaceSelectWithBranch {
    fn check(&self, variant: &Variant) -> Option<Effect<'_>> {
        let select = variant.find_split(self.select).filter(|&id| variant[id].op == Op::Select)?;
        let &[Operand::Id(condition), yes, no] = variant.operands(select) else { return None };
        variant.plain_type_of(select)?;
        // To select by an undefined value is harmless, but to branch on one is not.
        require(
            variant[variant[condition].ty?].op == Op::TypeBool
                && !variant.facts.has(select, Fact::SPECULATED),
        )?;
        // Invocations that part need not meet again before a subgroup operation.
        require(variant.known_constant(condition).is_some() || !variant.has_subgroup_operations())?;
        effect(move |variant| {
            let head = variant.home(select);
            let tail = variant.split(select, Role::IfEnd);
            let taken = variant.split(variant.terminator(head), Role::Then);
            variant.begin_selection(head, tail);
            variant.end_with_test(head, (condition, true), taken, tail);
            variant.rewrite(select, Op::Phi, &[yes, taken.into(), no, head.into()]);
            select
        })
    }

    fn propose(proposer: &mut Proposer<'_>) -> Option<Id> {
        proposer.sample(|proposer| {
            let select = proposer.any(Op::Select)?;
            proposer.attempt(Self { select: proposer.refer(select) })
        })
    }
}
