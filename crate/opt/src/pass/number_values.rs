//! Value numbering: an instruction that repeats one that dominates it is replaced by that one.

use std::hash::Hasher;

use hashbrown::HashTable;
use rustc_hash::FxHasher;
use shaderlens_base::Id as _;
use shaderlens_ir::{BlockId, Flow, Id, Module, Operand};
use spirv::Op;

use crate::editor::{Editor, change};
use crate::support::effect::{Effect, effect};
use crate::support::inspect::{Inspect, is_commutative};
use crate::support::memory::Memory;

/// Reuses values that are already computed.
pub fn number_values(editor: &mut Editor<'_>) {
    let (flow, memory) = (Flow::new(editor), Memory::new(editor));
    // The latest instruction of each form. In this order, one that does not dominate will never do so again.
    let mut known = HashTable::<Id>::with_capacity(editor.bound().min(1024));
    for block in flow.dominator_order() {
        let mut next = editor.first(flow[block].label);
        while let Some(id) = next {
            next = editor.next(id);
            editor.update_uses(id);
            if let Some(value) = only_value(editor, &flow, block, id) {
                change!(editor, id, "{} always gives the same value", editor.describe(id));
                editor.replace(id, value);
                continue;
            }
            let effect = effect(editor, &memory, id);
            if effect > Effect::Neighbours && editor[id].op != Op::Phi || editor.is_decorated(id) {
                continue;
            }
            let entry =
                known.entry(hash(editor, id), |&other| is_same(editor, id, other), |&id| hash(editor, id));
            let earlier = entry.or_insert(id).into_mut();
            if *earlier != id && can_stand_in(editor, &flow, *earlier, block, effect) {
                change!(editor, id, "{} was already computed", editor.describe(id));
                editor.replace(id, *earlier);
            } else {
                *earlier = id;
            }
        }
    }
}

/// The value of a copy, or of a phi that has one value besides itself.
fn only_value(editor: &Editor<'_>, flow: &Flow, block: BlockId, id: Id) -> Option<Id> {
    match editor[id].op {
        Op::CopyObject => editor.argument(id, 0).filter(|&value| !editor.needs_copy(id, value)),
        Op::Phi => {
            let is_taken = |label| flow.block(label).is_some_and(|from| flow[from].is_reachable);
            let incoming = editor.incoming(id).filter(|&(value, label)| value != id && is_taken(label));
            let mut values = incoming.map(|(value, _)| value);
            values.next().filter(|&first| flow[block].is_reachable && values.all(|value| value == first))
        }
        _ => None,
    }
}

fn can_stand_in(module: &Module, flow: &Flow, earlier: Id, block: BlockId, effect: Effect) -> bool {
    flow.block_of(module, earlier).is_some_and(|home| match module[earlier].op {
        _ if home == block => true,
        Op::Phi | Op::SampledImage => false,
        // Inside a construct, some neighbours that take part here may have been missing.
        _ if effect == Effect::Neighbours
            && (flow[home].depth > 0 || flow[home].continue_target.is_some()) =>
        {
            false
        }
        _ => flow.dominates(home, block),
    })
}

fn hash(module: &Module, id: Id) -> u64 {
    let number = |operand: &Operand| operand.id().map_or(operand.word().unwrap_or(0), |id| id.index() as u32);
    let mut hasher = FxHasher::default();
    hasher.write_u32(module[id].op as u32);
    match module.operands(id) {
        [left, right] if is_commutative(module[id].op) => {
            hasher.write_u32(number(left).min(number(right)));
            hasher.write_u32(number(left).max(number(right)));
        }
        operands => operands.iter().for_each(|operand| hasher.write_u32(number(operand))),
    }
    hasher.finish()
}

fn is_same(module: &Module, id: Id, other: Id) -> bool {
    let form = |id: Id| (module[id].op, module[id].ty, module[id].marks);
    let (operands, others) = (module.operands(id), module.operands(other));
    form(id) == form(other)
        && (operands == others || is_commutative(module[id].op) && operands.iter().eq(others.iter().rev()))
}
