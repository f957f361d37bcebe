//! If-conversion: when both arms of an `if` are short and harmless, both run, and `OpSelect` picks the results.

use shaderlens_ir::{BlockId, Flow, Id, Module, Operand, Version};
use spirv::{Op, SelectionControl};

use crate::editor::{Editor, change};
use crate::support::branches::{drop_merge, end_of_code, jump, named_labels};
use crate::support::effect::{Effect, effect};
use crate::support::inspect::Inspect;
use crate::support::memory::Memory;
use crate::support::table::Table;

/// The most that an arm may cost, without and with `[[flatten]]`.
const MOST_COST: [u32; 2] = [8, 256];

/// From this version on, one condition can select vectors and matrices.
const SELECTS_COMPOSITES: Version = Version(4);

/// Replaces short `if`s by selections of values.
pub fn convert_ifs(editor: &mut Editor<'_>) {
    let (flow, memory) = (Flow::new(editor), Memory::new(editor));
    let is_pinned = named_by_detached(editor, &flow);
    // From the last, so that an inner `if` is straight code by the time that the outer one is measured.
    for header in flow.blocks().rev().filter(|&header| flow[header].is_reachable) {
        convert(editor, &flow, &memory, &is_pinned, header);
    }
}

/// The labels that detached blocks branch to or name as headers. They must stay for as long as those do.
fn named_by_detached(module: &Module, flow: &Flow) -> Table<bool> {
    let mut is_named = Table::default();
    for block in flow.blocks().filter(|&block| flow[block].is_detached) {
        named_labels(module, flow[block].label).for_each(|label| _ = is_named.set(label, true));
    }
    is_named
}

fn convert(
    editor: &mut Editor<'_>,
    flow: &Flow,
    memory: &Memory,
    is_pinned: &Table<bool>,
    header: BlockId,
) -> Option<()> {
    let (label, merge) = (flow[header].label, flow[header].merge?);
    let (terminator, end) = (editor.terminator(label), flow[merge].label);
    let &[_, Operand::SelectionControl(control)] = editor.operands(editor.merge_instruction(label)?) else {
        return None;
    };
    let &[condition, Operand::Id(yes), Operand::Id(no), ..] = editor.operands(terminator) else {
        return None;
    };
    if control.contains(SelectionControl::DONT_FLATTEN) || flow.predecessors(merge).len() != 2 {
        return None;
    }
    let budget = MOST_COST[usize::from(control.contains(SelectionControl::FLATTEN))];
    let arms =
        [arm(editor, flow, memory, header, yes, budget)?, arm(editor, flow, memory, header, no, budget)?];
    if arms.iter().flatten().any(|&label| is_pinned.get(label)) {
        return None;
    }
    let phis = editor.phis(end);
    let ends = arms.each_ref().map(|arm| arm.last().copied().unwrap_or(label));
    let choices: Vec<_> = phis.iter().map(|&phi| choice(editor, phi, ends)).collect::<Option<_>>()?;
    change!(editor, terminator, "replaced a branch by selecting values ({})", phis.len());
    let place = end_of_code(editor, label);
    for &block in arms.iter().flatten() {
        while let Some(id) = editor.first(block).filter(|&id| editor[id].op != Op::Branch) {
            editor.move_before(place, id);
        }
        editor.remove(block);
    }
    drop_merge(editor, label);
    jump(editor, label, end);
    for (phi, [yes, no]) in phis.into_iter().zip(choices) {
        let condition = widened(editor, condition, phi);
        editor.rewrite(phi, Op::Select, &[condition, yes.into(), no.into()]);
    }
    Some(())
}

/// The blocks from `label` to the end of the selection, if they are straight code that can run in any case.
fn arm(
    module: &Module,
    flow: &Flow,
    memory: &Memory,
    header: BlockId,
    mut label: Id,
    mut budget: u32,
) -> Option<Vec<Id>> {
    let mut blocks = Vec::new();
    while flow.block(label) != flow[header].merge {
        flow.block(label)
            .filter(|&block| header < block && Some(block) < flow[header].merge && blocks.len() < 64)?;
        blocks.push(label);
        for id in module.children(label) {
            match module[id].op {
                Op::Branch => label = module.argument(id, 0)?,
                op if effect(module, memory, id) == Effect::None => budget = budget.checked_sub(cost(op))?,
                _ => return None,
            }
        }
    }
    Some(blocks)
}

fn cost(op: Op) -> u32 {
    match op {
        Op::MatrixTimesMatrix | Op::MatrixTimesVector | Op::VectorTimesMatrix => 4,
        Op::ExtInst | Op::FDiv | Op::FMod => 2,
        _ => 1,
    }
}

/// The values that `phi` has from the blocks `ends`, if `OpSelect` takes their type.
fn choice(module: &Module, phi: Id, ends: [Id; 2]) -> Option<[Id; 2]> {
    let ty = module[phi].ty.filter(|&ty| module.value_type(ty).is_some())?;
    let [yes, no] =
        ends.map(|end| module.incoming(phi).find(|&(_, from)| from == end).map(|(value, _)| value));
    (module[ty].op != Op::TypeMatrix || module.version >= SELECTS_COMPOSITES).then_some([yes?, no?])
}

/// `condition` as the selection that replaces `phi` takes it.
fn widened(editor: &mut Editor<'_>, condition: Operand, phi: Id) -> Operand {
    let Some(size) = editor.vector_size(phi).filter(|_| editor.version < SELECTS_COMPOSITES) else {
        return condition;
    };
    editor.widen_condition(phi, condition, size)
}
