//! Loop-invariant code motion: what a loop computes anew each time from the same operands is computed before it.

use shaderlens_ir::Flow;

use crate::editor::{Editor, change};
use crate::support::branches::end_of_code;
use crate::support::effect::{Effect, effect};
use crate::support::memory::Memory;

/// Moves harmless instructions out of as many loops as their operands allow.
pub fn hoist_invariants(editor: &mut Editor<'_>) {
    let flow = Flow::new(editor);
    if flow.blocks().all(|block| flow[block].continue_target.is_none()) {
        return;
    }
    let memory = Memory::new(editor);
    for block in flow.blocks().filter(|&block| flow[block].is_reachable) {
        let innermost = flow.loop_of(block);
        let mut next = innermost.and(editor.first(flow[block].label));
        while let Some(id) = next {
            next = editor.next(id);
            // The loop may not run at all, or not reach this instruction.
            if effect(editor, &memory, id) != Effect::None {
                continue;
            }
            let latest = editor.operand_ids(id).filter_map(|used| flow.block_of(editor, used)).max();
            let loops = std::iter::successors(innermost, |&inner| flow[inner].enclosing_loop);
            let outermost = loops.take_while(|&header| latest < Some(header)).last();
            if let Some(before) = outermost.and_then(|header| flow[header].dominator) {
                change!(editor, id, "moved {} out of a loop", editor.describe(id));
                let place = end_of_code(editor, flow[before].label);
                editor.move_before(place, id);
            }
        }
    }
}
