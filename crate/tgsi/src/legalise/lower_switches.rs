//! `switch` into `if`: the cases become a row of selections, inside a switch that has only a default.
//!
//! That switch stays because `break` needs something to leave. It usually takes no instruction. A case that falls through
//! simply ends its selection, and the next test also holds if its own did.

use shaderlens_ir::{BlockId, Flow, Id, Operand, Role};
use shaderlens_opt::{Editor, Inspect, Operands, Table, branches, change};
use spirv::{Op, SelectionControl};

/// Replaces the cases of every switch by selections.
pub fn lower_switches(editor: &mut Editor<'_>) {
    let has_cases =
        |editor: &Editor<'_>, id: Id| editor[id].op == Op::Switch && editor.operands(id).len() > 2;
    if !editor.code().into_iter().any(|id| has_cases(editor, id)) {
        return;
    }
    let (flow, mut positions) = (Flow::new(editor), Table::default());
    // From the outside in: a case may fall through from the merge block of an inner switch, which stays as it is.
    for header in flow.blocks() {
        let switch = editor.terminator(flow[header].label);
        if has_cases(editor, switch)
            && let Some(cases) = cases(editor, &flow, header, &mut positions)
        {
            change!(editor, switch, "turned a `switch` into {} tests", cases.len() - 1);
            lower(editor, flow[header].label, &cases);
        }
    }
}

/// A block that a switch goes to.
struct Case {
    label: Id,
    /// The constants that lead to it.
    values: Vec<Id>,
    is_default: bool,
    /// The blocks of the case before it that fall through to it.
    falling: Vec<Id>,
    /// The case that it falls through to.
    next: Option<usize>,
}

/// The cases in an order in which each comes just after the one that falls through to it. The default is as late as it
/// can be, since the last case needs no test.
fn cases(
    editor: &mut Editor<'_>,
    flow: &Flow,
    header: BlockId,
    positions: &mut Table<Option<(BlockId, usize)>>,
) -> Option<Vec<Case>> {
    let operands = editor.operands(editor.terminator(flow[header].label)).to_vec();
    let ty = editor[operands[0].id()?].ty?;
    let mut cases = Vec::<Case>::new();
    for target in operands[1..].split_inclusive(|operand| operand.id().is_some()) {
        let label = target.last()?.id()?;
        let position =
            positions.get(label).filter(|known| known.0 == header).map_or(cases.len(), |known| known.1);
        if positions.set(label, Some((header, position))) != Some((header, position)) {
            cases.push(Case {
                label,
                values: Vec::new(),
                is_default: target.len() == 1,
                falling: Vec::new(),
                next: None,
            });
        }
        if target.len() > 1 {
            let number = editor.decode(ty, target)?;
            cases[position].values.push(editor.constant(ty, number));
        }
    }
    for position in 0..cases.len() {
        let block = flow.block(cases[position].label)?;
        let is_inside = header < block && Some(block) < flow[header].merge;
        for &from in
            flow.predecessors(block).iter().filter(|&&from| is_inside && header < from && from < block)
        {
            cases[position].falling.push(flow[from].label);
            let above = std::iter::successors(Some(from), |&inner| flow[inner].dominator);
            let owner = above
                .take_while(|&inner| inner != header)
                .last()
                .and_then(|it| positions.get(flow[it].label));
            owner
                .into_iter()
                .filter(|owner| owner.0 == header)
                .for_each(|(_, owner)| cases[owner].next = Some(position));
        }
    }
    let mut is_fallen_to = vec![false; cases.len()];
    cases.iter().filter_map(|case| case.next).for_each(|next| is_fallen_to[next] = true);
    let run = |first: usize| std::iter::successors(Some(first), |&position| cases[position].next);
    let (late, early): (Vec<_>, Vec<_>) = (0..cases.len())
        .filter(|&position| !is_fallen_to[position])
        .partition(|&first| run(first).any(|position| position == 0));
    let order: Vec<_> = early.into_iter().chain(late).flat_map(run).collect();
    let mut cases: Vec<_> = cases.into_iter().map(Some).collect();
    order
        .into_iter()
        .map(|position| cases[position].take())
        .collect::<Option<Vec<_>>>()
        .filter(|ordered| ordered.len() == cases.len())
}

fn lower(editor: &mut Editor<'_>, header: Id, cases: &[Case]) {
    let switch = editor.terminator(header);
    let (selector, span) = (editor.operands(switch)[0], editor[switch].span);
    let tests: Vec<_> = cases.iter().map(|_| editor.new_label(Role::Case, span)).collect();
    tests.iter().rev().for_each(|&test| editor.move_after(header, test));
    editor.set_operands(switch, &[selector, tests[0].into()]);
    let boolean = Some(editor.intern(Op::TypeBool, None, &[]));
    // The last test, if its case falls through.
    let mut has_fallen = None;
    for (position, (case, &test)) in cases.iter().zip(&tests).enumerate() {
        enter_through(
            editor,
            case,
            test,
            header,
            position.checked_sub(1).map_or(header, |before| tests[before]),
        );
        let branch = editor.emit_last(test, Op::Branch, &[case.label.into()]);
        let Some(&next) = tests.get(position + 1) else { break };
        let mut add = |op, left, right: Id| editor.emit_before(branch, op, boolean, &[left, right.into()]);
        // Earlier cases have left by now, or have fallen through.
        let (values, compare, combine): (Vec<Id>, _, _) = if case.is_default {
            (
                cases[position + 1..].iter().flat_map(|later| later.values.clone()).collect(),
                Op::INotEqual,
                Op::LogicalAnd,
            )
        } else {
            (case.values.clone(), Op::IEqual, Op::LogicalOr)
        };
        let condition =
            values.into_iter().fold(has_fallen.filter(|_| !case.is_default), |all: Option<Id>, value| {
                let own = add(compare, selector, value);
                Some(all.map_or(own, |all| add(combine, all.into(), own)))
            });
        let condition = condition.unwrap_or_else(|| editor.boolean(true));
        editor.emit_before(branch, Op::SelectionMerge, None, &[next.into(), SelectionControl::NONE.into()]);
        editor.rewrite(branch, Op::BranchConditional, &[condition.into(), case.label.into(), next.into()]);
        has_fallen = case.next.map(|_| condition);
    }
}

/// Has `case` be entered only from its `test`, which the block `previous` and the falling case lead to.
fn enter_through(editor: &mut Editor<'_>, case: &Case, test: Id, header: Id, previous: Id) {
    for &from in &case.falling {
        let terminator = editor.terminator(from);
        branches::redirect(editor, terminator, case.label, test);
    }
    for phi in editor.phis(case.label) {
        if case.falling.is_empty() {
            branches::redirect(editor, phi, header, test);
            continue;
        }
        let (mut joined, mut others) = (Operands::new(), Operands::new());
        for (value, from) in editor.incoming(phi) {
            let list = if from == header || case.falling.contains(&from) { &mut joined } else { &mut others };
            list.extend([value, if from == header { previous } else { from }].map(Operand::Id));
        }
        let early = editor.duplicate(phi);
        editor.set_operands(early, &joined);
        editor.append(test, early);
        others.extend([early, test].map(Operand::Id));
        editor.set_operands(phi, &others);
    }
}
