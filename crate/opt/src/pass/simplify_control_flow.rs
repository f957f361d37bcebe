//! Control-flow simplification: decided branches, unreachable and empty blocks, and needless constructs go, and
//! blocks that always follow one another are joined. What is left is still structured.

use shaderlens_ir::{Block, BlockId, Flow, Id, Module, Operand};
use spirv::{Op, SelectionControl};

use crate::editor::{Editor, Operands, change};
use crate::support::branches::{chosen_target, clear_unreachable, drop_merge, jump, put_dominators_first};
use crate::support::inspect::Inspect;

/// Each step makes work for the others. Real shaders are done after two rounds.
const ROUNDS: usize = 5;

/// A step is called for each block, with the graph as it was before the first.
type Step = fn(&mut Editor<'_>, &Flow, BlockId);

/// Simplifies the branches of every function.
pub fn simplify_control_flow(editor: &mut Editor<'_>) {
    // Phis are right again only once `remove_unreachable` has followed a step that removes edges.
    const STEPS: [Step; 6] =
        [decide_branch, remove_unreachable, dissolve, remove_unreachable, skip_empty_arms, join_followers];
    let mut flow = Flow::new(editor);
    for _ in 0..ROUNDS {
        let before_round = editor.changes;
        for step in STEPS {
            let before = editor.changes;
            flow.blocks().for_each(|block| step(editor, &flow, block));
            if editor.changes != before {
                editor.update_all_uses();
                flow = Flow::new(editor);
            }
        }
        if editor.changes == before_round {
            break;
        }
    }
    put_dominators_first(editor, &flow);
}

fn ends_with(module: &Module, block: &Block, op: Op) -> bool {
    module[module.terminator(block.label)].op == op
}

/// Whether `block` is in the construct of `header` but in none inside it, and ends with a plain branch.
fn is_tail_of(module: &Module, flow: &Flow, block: BlockId, header: BlockId) -> bool {
    flow[block].construct == Some(header)
        && flow[block].merge.is_none()
        && ends_with(module, &flow[block], Op::Branch)
}

fn decide_branch(editor: &mut Editor<'_>, flow: &Flow, block: BlockId) {
    let label = flow[block].label;
    let terminator = editor.terminator(label);
    let (op, operands) = (editor[terminator].op, editor.operands(terminator));
    let (Op::BranchConditional | Op::Switch, &[Operand::Id(tested), first, ref rest @ ..]) = (op, operands)
    else {
        return;
    };
    let only = if let [only] = flow.successors(block) { Some(flow[*only].label) } else { None };
    let Some(target) = only.or_else(|| chosen_target(editor, terminator, tested)) else {
        if let (Op::LogicalNot, Some(opposite), &[second]) =
            (editor[tested].op, editor.argument(tested, 0), rest)
        {
            change!(editor, terminator, "swapped the arms of a branch on a negation");
            editor.set_operands(terminator, &[opposite.into(), second, first]);
        }
        return;
    };
    if op == Op::Switch {
        if !rest.is_empty() {
            change!(editor, terminator, "a switch always goes to the same case");
            editor.set_operands(terminator, &[tested.into(), target.into()]);
        }
        return;
    }
    // A loop must keep its back edge, and a selection the merge block that something breaks to.
    let loses_back_edge =
        flow.successors(block).iter().any(|&next| next <= block && flow[next].label != target);
    let selection = flow[block].merge.filter(|_| flow[block].continue_target.is_none());
    let is_plain = |&from: &BlockId| from == block || is_tail_of(editor, flow, from, block);
    if !loses_back_edge && selection.is_none_or(|merge| flow.predecessors(merge).iter().all(is_plain)) {
        change!(editor, terminator, "a branch always goes the same way");
        selection.into_iter().for_each(|_| drop_merge(editor, label));
        jump(editor, label, target);
    }
}

fn remove_unreachable(editor: &mut Editor<'_>, flow: &Flow, block: BlockId) {
    if flow[block].is_reachable {
        editor.phis(flow[block].label).into_iter().for_each(|phi| drop_lost_edges(editor, flow, block, phi));
    } else {
        clear_unreachable(editor, flow, block);
    }
}

fn drop_lost_edges(editor: &mut Editor<'_>, flow: &Flow, block: BlockId, phi: Id) {
    let is_taken =
        |from: BlockId| flow[from].is_reachable && flow.predecessors(block).binary_search(&from).is_ok();
    let kept = editor.incoming(phi).filter(|&(_, from)| flow.block(from).is_some_and(is_taken));
    let mut operands: Operands = kept.flat_map(|(value, from)| [value.into(), from.into()]).collect();
    if let Some(target) = flow[block].continue_target.filter(|&target| !flow[target].is_reachable) {
        operands.extend([editor.undefined_like(phi).into(), flow[target].label.into()]);
    }
    if *operands != *editor.operands(phi) {
        change!(editor, phi, "{} no longer has values for edges that are never taken", editor.describe(phi));
        editor.set_operands(phi, &operands);
    }
}

/// A loop that never repeats, or a switch with only a default, is there only for its `break`s. With one at its
/// end it is not needed, and with one more in an `if` that `if` can take its place.
fn dissolve(editor: &mut Editor<'_>, flow: &Flow, header: BlockId) {
    let Block { label, merge: Some(merge), continue_target, .. } = flow[header] else { return };
    let terminator = editor.terminator(label);
    let body = match (editor[terminator].op, editor.operands(terminator)) {
        (Op::Switch, &[_, Operand::Id(body)]) => body,
        (Op::Branch, &[Operand::Id(body)])
            if continue_target.is_some_and(|target| !flow[target].is_reachable) =>
        {
            body
        }
        _ => return,
    };
    match *flow.predecessors(merge) {
        [] => {}
        [only] if only == header || is_tail_of(editor, flow, only, header) => {}
        [early, late] if hand_over(editor, flow, header, [early, late], flow[merge].label).is_some() => {}
        _ => return,
    }
    change!(
        editor,
        terminator,
        "removed a {} that runs once",
        if continue_target.is_some() { "loop" } else { "switch" }
    );
    drop_merge(editor, label);
    jump(editor, label, body);
}

/// Has the `if` from which `early` breaks end at `exit`, so that what followed it, up to `late`, is its other arm.
fn hand_over(
    editor: &mut Editor<'_>,
    flow: &Flow,
    outer: BlockId,
    [early, late]: [BlockId; 2],
    exit: Id,
) -> Option<()> {
    let choice =
        flow[early].construct.filter(|&choice| is_tail_of(editor, flow, early, choice) && choice != outer);
    let choice = choice.unwrap_or(early);
    let is_if =
        ends_with(editor, &flow[choice], Op::BranchConditional) && flow[choice].continue_target.is_none();
    let other_arm_ends_it = match flow[choice].merge.map(|merge| flow.predecessors(merge).len()) {
        Some(0) => is_tail_of(editor, flow, late, choice),
        Some(1) => choice != early && is_tail_of(editor, flow, late, outer),
        Some(_) => false,
        None => {
            is_tail_of(editor, flow, late, outer)
                && flow
                    .successors(choice)
                    .iter()
                    .all(|&next| flow[next].named_by.is_none_or(|by| by == outer))
        }
    };
    (is_if && flow[choice].construct == Some(outer) && other_arm_ends_it).then_some(())?;
    let label = flow[choice].label;
    match editor.merge_instruction(label) {
        Some(instruction) => editor.operands_mut(instruction)[0] = exit.into(),
        None => {
            let terminator = editor.terminator(label);
            editor.emit_before(
                terminator,
                Op::SelectionMerge,
                None,
                &[exit.into(), SelectionControl::NONE.into()],
            );
        }
    }
    Some(())
}

/// An arm of an `if` that only goes to its end is not needed. With one that only breaks, nor is the construct.
fn skip_empty_arms(editor: &mut Editor<'_>, flow: &Flow, header: BlockId) {
    let Block { label, merge: Some(merge), continue_target: None, .. } = flow[header] else { return };
    let (terminator, end) = (editor.terminator(label), flow[merge].label);
    for position in
        (1..=2).filter(|_| ends_with(editor, &flow[header], Op::BranchConditional)).collect::<Vec<_>>()
    {
        let (Some(arm), Some(other)) =
            (editor.argument(terminator, position), editor.argument(terminator, 3 - position))
        else {
            return;
        };
        let is_own = |&arm: &BlockId| flow[arm].named_by.is_none() && flow.predecessors(arm) == [header];
        let only = editor.first(arm).filter(|&first| editor[first].op == Op::Branch && arm != other);
        let (Some(arm_block), Some(target)) =
            (flow.block(arm).filter(is_own), only.and_then(|only| editor.argument(only, 0)))
        else {
            continue;
        };
        if target == end && (other != end || editor.phis(end).is_empty()) {
            change!(editor, arm, "removed an empty arm of a branch");
        } else if target != end
            && other == end
            && flow.predecessors(merge) == [header]
            && flow.successors(arm_block).iter().all(|&exit| flow[exit].named_by.is_some())
        {
            change!(editor, arm, "an `if` around a jump is now a conditional jump");
            drop_merge(editor, label);
        } else {
            continue;
        }
        editor.operands_mut(terminator)[position] = target.into();
        editor.replace(arm, label);
    }
}

/// Moves into `block` each block that is reached only from its end.
fn join_followers(editor: &mut Editor<'_>, flow: &Flow, block: BlockId) {
    let (label, mut last) = (flow[block].label, block);
    let mut is_named = flow[block].named_by.is_some();
    while let (&[next], true) =
        (flow.successors(last), editor.parent(label).is_some() && ends_with(editor, &flow[block], Op::Branch))
    {
        let follower = flow[next].label;
        let loop_merge = editor.merge_instruction(label);
        let can_end_header = flow[next].merge.is_none() && !flow.successors(next).is_empty();
        // The end of a loop's body can be its continue target, unless it has another part to play.
        let can_take_name = |header: BlockId| {
            flow[header].continue_target == Some(next)
                && flow[block].construct == Some(header)
                && !is_named
                && loop_merge.is_none()
        };
        if flow.predecessors(next).len() != 1
            || !flow[next].is_reachable
            || loop_merge.is_some() && !can_end_header
            || !flow[next].named_by.is_none_or(can_take_name)
        {
            return;
        }
        change!(editor, follower, "joined a block to the one that always comes before it");
        is_named |= flow[next].named_by.is_some();
        let branch = editor.terminator(label);
        editor.remove(branch);
        while let Some(id) = editor.first(follower) {
            match editor.argument(id, 0).filter(|_| editor[id].op == Op::Phi) {
                Some(value) => editor.replace(id, value),
                None => editor.move_to_end(label, id),
            }
        }
        let terminator = editor.terminator(label);
        loop_merge.into_iter().for_each(|instruction| editor.move_before(terminator, instruction));
        editor.replace(follower, label);
        last = next;
    }
}
