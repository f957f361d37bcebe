//! Cases that fall into one another become one case, in which each but the last is under an `if`.
//!
//! Nothing is copied: `case 1: a(); case 2: b();` becomes `case 1, 2: if (selector == 1) { a(); } b();`.

use shaderlens_ir::{BlockId, Flow, Id, Operand, Role};
use shaderlens_opt::branches::{put_dominators_first, redirect};
use shaderlens_opt::{Editor, Inspect, Operands, Query, Table, change};
use spirv::{Op, SelectionControl};

use crate::support::builder::Builder;

/// Leaves no case that runs into the next, and no value that leads to the default. There must be no phis.
pub fn remove_fall_through(editor: &mut Editor<'_>) {
    let has_switch = |editor: &Editor<'_>, label| editor[editor.terminator(label)].op == Op::Switch;
    if !editor.code().into_iter().any(|id| editor[id].op == Op::Switch) {
        return;
    }
    let flow = Flow::new(editor);
    for header in flow.blocks() {
        if has_switch(editor, flow[header].label) && flow[header].is_reachable {
            let switch = editor.terminator(flow[header].label);
            chains(&flow, header).iter().for_each(|chain| join(editor, &flow, header, chain));
            drop_default_values(editor, switch);
        }
    }
    // A case may have stood before the one that falls into it, and that now dominates it.
    let flow = Flow::new(editor);
    put_dominators_first(editor, &flow);
}

/// The runs of two or more cases in which each falls into the next.
fn chains(flow: &Flow, header: BlockId) -> Vec<Vec<BlockId>> {
    let mut cases: Vec<_> =
        flow.successors(header).iter().copied().filter(|&case| Some(case) != flow[header].merge).collect();
    cases.sort_unstable();
    // For the label of each case, its position among the chains, counted from 1.
    let (mut chains, mut positions) = (Vec::<Vec<BlockId>>::new(), Table::<u32>::default());
    for case in cases {
        let from = entrances(flow, header, case).next();
        let mut dominators = std::iter::successors(from, |&block| flow[block].dominator);
        let before = dominators.find(|&block| flow[block].dominator == Some(header));
        let position =
            before.map(|before| positions.get(flow[before].label)).filter(|&position| position != 0);
        match position {
            Some(position) => chains[position as usize - 1].push(case),
            None => chains.push(vec![case]),
        }
        positions.set(flow[case].label, position.unwrap_or(chains.len() as u32));
    }
    chains.retain(|chain| chain.len() > 1);
    chains
}

/// The blocks that fall into `case`.
fn entrances(flow: &Flow, header: BlockId, case: BlockId) -> impl Iterator<Item = BlockId> {
    flow.predecessors(case)
        .iter()
        .copied()
        .filter(move |&from| from != header && from < case && flow[from].is_reachable)
}

/// The values of `switch`, each as its literal words and then its label.
fn values(switch: &[Operand]) -> impl Iterator<Item = &[Operand]> {
    switch[2..].split_inclusive(|operand| operand.id().is_some())
}

fn join(editor: &mut Editor<'_>, flow: &Flow, header: BlockId, chain: &[BlockId]) {
    let switch = editor.terminator(flow[header].label);
    let mut operands = Operands::from_slice(editor.operands(switch));
    change!(editor, flow[chain[0]].label, "joined {} cases that fall into one another", chain.len());
    let labels: Vec<_> = chain.iter().map(|&case| flow[case].label).collect();
    // The values that lead to each case of the chain.
    let (mut places, mut own) = (Table::<Option<u32>>::default(), vec![Vec::new(); chain.len()]);
    labels.iter().zip(0..).for_each(|(&label, place)| _ = places.set(label, Some(place)));
    let place_of = |operand: &Operand| Some(places.get(operand.id()?)? as usize);
    for (label, words) in values(&operands).filter_map(|value| value.split_last()) {
        place_of(label).into_iter().for_each(|place| own[place].push(Operands::from_slice(words)));
    }
    let (Some(selector), default) = (operands[0].id(), place_of(&operands[1])) else { return };
    // The test before each case, and for the last, the case itself.
    let mut guards: Vec<_> =
        labels[1..].iter().map(|&label| editor.new_label(Role::Case, editor[label].span)).collect();
    guards.push(labels[chain.len() - 1]);
    let mut is_entered = None;
    for (place, pair) in guards.windows(2).enumerate() {
        editor.move_before(labels[place], pair[0]);
        let branch = editor.emit_last(pair[0], Op::BranchConditional, &[]);
        let mut builder = Builder::before(editor, branch);
        let condition = match default {
            Some(default) if default == place => {
                let is_later = matches_any(&mut builder, selector, None, own[place + 1..].iter().flatten());
                builder.op(Op::LogicalNot, builder.type_of(is_later), &[is_later])
            }
            _ => matches_any(&mut builder, selector, is_entered, own[place].iter()),
        };
        is_entered = Some(condition);
        builder.emit(Op::SelectionMerge, None, &[pair[1].into(), SelectionControl::NONE.into()]);
        editor.set_operands(branch, &[condition.into(), labels[place].into(), pair[1].into()]);
        for from in entrances(flow, header, chain[place + 1]) {
            let exit = editor.terminator(flow[from].label);
            redirect(editor, exit, labels[place + 1], pair[1]);
        }
    }
    operands
        .iter_mut()
        .filter(|operand| place_of(operand).is_some())
        .for_each(|label| *label = guards[0].into());
    editor.set_operands(switch, &operands);
}

/// Whether `selector` is one of `values`, or `known` holds.
fn matches_any<'v>(
    builder: &mut Builder<'_, '_>,
    selector: Id,
    mut known: Option<Id>,
    values: impl Iterator<Item = &'v Operands>,
) -> Id {
    let ty = builder.type_of(selector);
    for words in values {
        let value = builder.intern(Op::Constant, Some(ty), words);
        let is_equal = builder.compare(Op::IEqual, selector, value);
        known = Some(known.map_or(is_equal, |known| builder.binary(Op::LogicalOr, known, is_equal)));
    }
    known.unwrap_or_else(|| builder.boolean(false))
}

/// naga would give such a value an empty case, which falls into whatever comes next.
fn drop_default_values(editor: &mut Editor<'_>, switch: Id) {
    let old = editor.operands(switch);
    let others = values(old).filter(|value| value.last() != Some(&old[1])).flatten();
    let new: Operands = old[..2].iter().chain(others).copied().collect();
    if new.len() != old.len() {
        change!(editor, switch, "left to `default` the values that share its case");
        editor.set_operands(switch, &new);
    }
}
