//! Running both arms of an `if`, and selecting their results.

use serde::{Deserialize, Serialize};
use shaderlens_ir::{Flow, Id, Role, Version};
use shaderlens_opt::Inspect;
use shaderlens_opt::branches::{drop_merge, redirect};
use spirv::Op;

use super::{Effect, Mutate, effect, require};
use crate::proposer::Proposer;
use crate::recipe::Ref;
use crate::variant::{Fact, Variant};

/// The most instructions in the two arms.
const MOST_INSTRUCTIONS: usize = 64;

/// From this version on, one condition can select any composite.
const SELECTS_COMPOSITES: Version = Version(4);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FlattenConditionalBranch {
    header: Ref,
}

/// An instruction that cannot run in any case, and so keeps a condition of its own.
#[derive(Clone, Copy)]
struct Guarded {
    id: Id,
    polarity: bool,
    is_dead: bool,
}

impl Mutate for FlattenConditionalBranch {
    fn check(&self, variant: &Variant) -> Option<Effect<'_>> {
        let header = variant.find(self.header)?;
        let ((flow, block), branch) = (variant.reachable(header)?, variant.terminator(header));
        require(
            variant[variant.merge_instruction(header)?].op == Op::SelectionMerge
                && variant[branch].op == Op::BranchConditional,
        )?;
        let merge = flow[block].merge.filter(|&merge| flow.predecessors(merge).len() == 2)?;
        let (condition, end) = (variant.argument(branch, 0)?, flow[merge].label);
        let arm = |position| straight_arm(variant, &flow, variant.argument(branch, position)?, end);
        let arms = [arm(1)?, arm(2)?];
        let (mut code, mut guarded) = (Vec::new(), Vec::new());
        for (arm, polarity) in arms.iter().zip([true, false]) {
            for id in arm
                .iter()
                .flat_map(|&label| variant.children(label))
                .filter(|&id| !variant[id].is_terminator())
            {
                code.push(id);
                require(code.len() <= MOST_INSTRUCTIONS)?;
                if !variant.can_speculate(id) {
                    require(can_guard(variant, id))?;
                    guarded.push(Guarded { id, polarity, is_dead: variant.is_dead(id) });
                }
            }
        }
        let sources = arms.each_ref().map(|arm| arm.last().copied().unwrap_or(header));
        let choices = variant.phis(end).into_iter().map(|phi| Some((phi, choice(variant, phi, sources)?)));
        let choices = choices.collect::<Option<Vec<_>>>()?;
        effect(move |variant| {
            drop_merge(variant, header);
            variant.end_with(header, Op::Branch, &[end.into()]);
            for &id in &code {
                variant.move_before(branch, id);
                variant.facts.forget_synonyms(id);
                variant.facts.add(id, Fact::SPECULATED);
            }
            arms.iter().flatten().for_each(|&label| variant.remove(label));
            for (phi, values) in choices {
                select(variant, phi, condition, values);
                code.push(phi);
            }
            guarded.into_iter().for_each(|each| guard(variant, each, condition, &code));
            branch
        })
    }

    fn propose(proposer: &mut Proposer<'_>) -> Option<Id> {
        proposer.sample(|proposer| {
            let merge = proposer.any(Op::SelectionMerge)?;
            let header = proposer.home(merge);
            let has_code = |label| label != header && proposer.first(label) != proposer.last(label);
            let end = proposer.argument(merge, 0)?;
            let is_worthwhile = !proposer.phis(end).is_empty()
                || proposer.successors(header).any(|label| label != end && has_code(label));
            is_worthwhile.then(|| proposer.attempt(Self { header: proposer.refer(header) }))?
        })
    }
}

/// The blocks from `label` up to `end`, if they follow one another without a choice.
fn straight_arm(variant: &Variant, flow: &Flow, mut label: Id, end: Id) -> Option<Vec<Id>> {
    let mut blocks = Vec::new();
    while label != end {
        let block = flow.block(label)?;
        require(
            flow.predecessors(block).len() == 1
                && flow[block].named_by.is_none()
                && blocks.len() < MOST_INSTRUCTIONS,
        )?;
        blocks.push(label);
        label = variant.sole_successor(label)?;
    }
    Some(blocks)
}

fn has_value(variant: &Variant, id: Id) -> bool {
    variant[id].ty.is_some_and(|ty| variant[ty].op != Op::TypeVoid)
}

/// A phi must be able to bring its result out. What needs other invocations is left where it is.
fn can_guard(variant: &Variant, id: Id) -> bool {
    let is_movable = variant[id].op != Op::Phi && variant.is_solitary(id);
    is_movable && (!has_value(variant, id) || variant.plain_type_of(id).is_some())
}

/// The values that `phi` has from the blocks `sources`, if `OpSelect` takes their type.
fn choice(variant: &Variant, phi: Id, sources: [Id; 2]) -> Option<[Id; 2]> {
    let ty = variant.plain_type_of(phi)?;
    require(variant.version >= SELECTS_COMPOSITES || variant.part_count(variant.scalar_of(ty)).is_none())?;
    let [yes, no] = sources.map(|source| variant.incoming(phi).find(|&(_, from)| from == source));
    Some([yes?.0, no?.0])
}

fn select(variant: &mut Variant, phi: Id, mut condition: Id, [yes, no]: [Id; 2]) {
    if let (Some(size), Some(ty), true) =
        (variant.vector_size(phi), variant[phi].ty, variant.version < SELECTS_COMPOSITES)
    {
        let ty = variant.declare_bool_like(ty);
        condition = variant.compute(phi, Op::CompositeConstruct, ty, &vec![condition; size as usize]);
    }
    variant.rewrite(phi, Op::Select, &[condition.into(), yes.into(), no.into()]);
}

/// Puts one instruction into an `if`. Where that is not taken, its `users` get a zero.
fn guard(variant: &mut Variant, Guarded { id, polarity, is_dead }: Guarded, condition: Id, users: &[Id]) {
    let (head, next) = (variant.home(id), variant.next(id).unwrap_or(id));
    let tail = variant.split(next, Role::IfEnd);
    let body = variant.split(id, Role::Then);
    if is_dead {
        variant.facts.add(body, Fact::DEAD);
    }
    variant.begin_selection(head, tail);
    variant.end_with_test(head, (condition, polarity), body, tail);
    if let Some(ty) = variant[id].ty.filter(|_| has_value(variant, id)) {
        let zero = variant.declare_zero(ty);
        let phi = variant.compute(next, Op::Phi, ty, &[id, body, zero, head]);
        variant.facts.add(phi, variant.facts.of(id));
        users.iter().for_each(|&user| redirect(variant, user, id, phi));
    }
}
