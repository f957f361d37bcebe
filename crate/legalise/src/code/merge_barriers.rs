//! The three languages have one kind of barrier, which both waits for the workgroup and orders some memory.

use shaderlens_ir::{Flow, Id, Module};
use shaderlens_opt::{Editor, Inspect, Query, change};
use spirv::{ExecutionModel, MemorySemantics, Op, Scope};

use crate::support::builder::Builder;

const MEMORIES: MemorySemantics = MemorySemantics::UNIFORM_MEMORY
    .union(MemorySemantics::WORKGROUP_MEMORY)
    .union(MemorySemantics::IMAGE_MEMORY);

/// Joins each run of barriers into one that waits.
pub fn merge_barriers(editor: &mut Editor<'_>) {
    let is_barrier = |id: Id| matches!(editor[id].op, Op::ControlBarrier | Op::MemoryBarrier);
    let barriers: Vec<_> = editor.code().into_iter().filter(|&id| is_barrier(id)).collect();
    if barriers.is_empty() {
        return;
    }
    let runs: Vec<_> = barriers.chunk_by(|&first, &second| editor.next(first) == Some(second)).collect();
    let flow = Flow::new(editor);
    for run in runs {
        let waits = run.iter().copied().filter(|&id| editor[id].op == Op::ControlBarrier);
        let scope = waits.filter_map(|id| editor.constant_index(editor.argument(id, 0)?)).min();
        if scope.is_none() && !is_reached_by_all(editor, &flow, run[0]) {
            let span = editor[run[0]].span;
            let message =
                "this language has no memory barrier that does not also wait for the whole workgroup";
            editor
                .diagnostics
                .error(span, message)
                .note("in a compute shader, put `barrier()` straight after it");
        } else if scope != Some(Scope::Subgroup as u32) {
            merge(editor, run);
        }
    }
}

/// Whether every invocation of the workgroup is sure to come to `id`, so that waiting there does no harm.
fn is_reached_by_all(module: &Module, flow: &Flow, id: Id) -> bool {
    let (Some(block), Some(main)) = (flow.block_of(module, id), module.entry_functions().next()) else {
        return false;
    };
    let mut before = module.blocks(main).filter(|&label| flow.block(label) < Some(block));
    module.model() == Some(ExecutionModel::GLCompute)
        && module.parent(flow[block].label) == Some(main)
        && flow[block].depth == 0
        && flow[block].continue_target.is_none()
        && !before.any(|label| module.returns(label))
}

fn merge(editor: &mut Editor<'_>, run: &[Id]) {
    let asked = run.iter().filter_map(|&id| editor.constant_index(editor.operand_ids(id).last()?));
    let asked = MemorySemantics::from_bits_retain(asked.fold(0, |all, own| all | own));
    let mut memories = asked & MEMORIES;
    memories.set(
        MemorySemantics::UNIFORM_MEMORY,
        asked.intersects(MemorySemantics::UNIFORM_MEMORY | MemorySemantics::ATOMIC_COUNTER_MEMORY),
    );
    // naga writes nothing for a barrier that names no memory.
    if memories.is_empty() {
        memories = MemorySemantics::WORKGROUP_MEMORY;
    }
    let semantics = memories | MemorySemantics::ACQUIRE_RELEASE;
    if run.len() > 1 || editor[run[0]].op != Op::ControlBarrier || asked != semantics {
        change!(editor, run[0], "made one barrier that waits and orders memory");
        let mut builder = Builder::before(editor, run[0]);
        let [scope, semantics] =
            [Scope::Workgroup as u32, semantics.bits()].map(|value| builder.uint(value).into());
        builder.emit(Op::ControlBarrier, None, &[scope, scope, semantics]);
        run.iter().for_each(|&id| editor.remove(id));
    }
}
