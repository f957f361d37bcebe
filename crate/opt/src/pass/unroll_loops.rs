//! Unrolling: a short loop that runs a known number of times becomes that many copies of its body.
//!
//! The number is found by running the loop's test on constants. The original blocks stay as the last test, the one
//! that fails, so the code after the loop still finds the values that it uses.

use shaderlens_base::limits;
use shaderlens_ir::{Block, BlockId, Flow, Id, Module, Operand};
use spirv::{LoopControl, Op};

use crate::editor::{Editor, change};
use crate::support::branches::{chosen_target, drop_merge, jump};
use crate::support::copy::Copier;
use crate::support::fold::fold_instruction;
use crate::support::inspect::Inspect;
use crate::support::table::Table;

/// The most instructions that one loop becomes, without and with `[[unroll]]`.
const MOST_INSTRUCTIONS: [u32; 2] = [128, 4096];

/// Each round unrolls the loops that have none inside them.
const ROUNDS: usize = 3;

/// Unrolls the loops whose only way out is a test that constants decide.
pub fn unroll_loops(editor: &mut Editor<'_>) {
    let (mut budget, mut copier, mut values) =
        (limits::UNROLLED_INSTRUCTIONS, Copier::default(), Table::default());
    for _ in 0..ROUNDS {
        let (flow, mut has_outer) = (Flow::new(editor), false);
        // Such a block may branch into a loop or use its values.
        if flow.blocks().any(|block| flow[block].is_detached) {
            return;
        }
        for header in flow.blocks() {
            let Some(simple) = SimpleLoop::at(editor, &flow, header) else { continue };
            let size = simple.labels.iter().map(|&label| editor.children(label).count() as u32).sum::<u32>();
            if let Some(trips) = simple.count_trips(editor, &mut values, simple.allowance.min(budget) / size)
            {
                budget -= trips * size;
                has_outer |= flow[header].enclosing_loop.is_some();
                change!(editor, simple.labels[0], "unrolled a loop that runs {trips} times");
                simple.unroll(editor, &mut copier, trips);
            }
        }
        if !has_outer {
            break;
        }
    }
}

/// A loop without inner loops, `continue`s or a second way out.
struct SimpleLoop {
    /// Its blocks in order. The first is the header, and the last branches back to it.
    labels: Vec<Id>,
    /// The position of the block that ends with the test.
    test: usize,
    /// The block before it.
    entry: Id,
    merge: Id,
    /// How many instructions it may become.
    allowance: u32,
}

impl SimpleLoop {
    fn at(module: &Module, flow: &Flow, header: BlockId) -> Option<Self> {
        let Block { label, merge: Some(merge), continue_target: Some(target), named_by: None, .. } =
            flow[header]
        else {
            return None;
        };
        let (&[entry, back], &[test], &[body_end]) =
            (flow.predecessors(header), flow.predecessors(merge), flow.predecessors(target))
        else {
            return None;
        };
        let is_outermost = |block: BlockId| {
            block == header || flow[block].construct == Some(header) && flow[block].merge.is_none()
        };
        let branches =
            |block: BlockId, ways: usize| is_outermost(block) && flow.successors(block).len() == ways;
        let is_simple = |block: BlockId| {
            flow[block].continue_target.is_none()
                && (flow[block].is_reachable || flow[block].construct != Some(header))
        };
        let &[_, _, Operand::LoopControl(control), ..] = module.operands(module.merge_instruction(label)?)
        else {
            return None;
        };
        let is_fit = branches(test, 2)
            && (body_end == test || branches(body_end, 1))
            && module[module.terminator(flow[entry].label)].op == Op::Branch
            && !control.contains(LoopControl::DONT_UNROLL)
            && flow.construct(header).skip(1).all(is_simple)
            && (test == header || branches(header, 1))
            && flow.construct(header).last() == Some(back);
        is_fit.then(|| Self {
            labels: flow.construct(header).map(|block| flow[block].label).collect(),
            test: flow.construct(header).take_while(|&block| block != test).count(),
            entry: flow[entry].label,
            merge: flow[merge].label,
            allowance: MOST_INSTRUCTIONS[usize::from(control.contains(LoopControl::UNROLL))],
        })
    }

    fn back(&self) -> Id {
        self.labels[self.labels.len() - 1]
    }

    /// The value that `phi` of the header has when it is entered from `from`.
    fn entering(module: &Module, phi: Id, from: Id) -> Id {
        module.incoming(phi).find(|&(_, label)| label == from).map_or(phi, |(value, _)| value)
    }

    /// How often the test passes, if constants decide that and it is at most `most`.
    fn count_trips(&self, module: &mut Module, values: &mut Table<Option<Id>>, most: u32) -> Option<u32> {
        let (phis, test) = (module.phis(self.labels[0]), module.terminator(self.labels[self.test]));
        let code: Vec<_> =
            self.labels.iter().flat_map(|&label| module.children(label)).skip(phis.len()).collect();
        let mut state: Vec<_> = phis.iter().map(|&phi| Self::entering(module, phi, self.entry)).collect();
        let mut trips = None;
        for trip in 0..=most {
            phis.iter().zip(&state).for_each(|(&phi, &value)| _ = values.set(phi, Some(value)));
            for &id in &code {
                let constant = fold_instruction(module, id, &|used| values.get(used).unwrap_or(used));
                values.set(id, constant);
            }
            let value = |id: Id| values.get(id).unwrap_or(id);
            let target =
                module.argument(test, 0).and_then(|tested| chosen_target(module, test, value(tested)));
            if target.is_none_or(|target| target == self.merge) {
                trips = target.map(|_| trip);
                break;
            }
            state = phis.iter().map(|&phi| value(Self::entering(module, phi, self.back()))).collect();
        }
        phis.into_iter().chain(code).for_each(|id| _ = values.set(id, None));
        trips
    }

    fn unroll(&self, editor: &mut Editor<'_>, copier: &mut Copier, trips: u32) {
        let (header, test, back) = (self.labels[0], self.labels[self.test], self.back());
        let phis = editor.phis(header);
        let carried: Vec<_> = phis.iter().map(|&phi| Self::entering(editor, phi, back)).collect();
        let mut state: Vec<_> = phis.iter().map(|&phi| Self::entering(editor, phi, self.entry)).collect();
        let mut previous = self.entry;
        // The pattern for the copies is a trip on which the test passes.
        let onward = editor.successors(test).find(|&next| next != self.merge).unwrap_or(header);
        drop_merge(editor, header);
        jump(editor, test, onward);
        for trip in 0..=trips {
            let is_last = trip == trips;
            copier.copy(editor, if is_last { &[] } else { &self.labels }, &[]);
            jump(editor, previous, copier.of(header));
            for (&phi, &value) in phis.iter().zip(&state) {
                editor.set_operands(copier.of(phi), &[value.into(), previous.into()]);
            }
            if !is_last {
                self.labels.iter().for_each(|&label| editor.move_before(header, copier.of(label)));
                state = carried.iter().map(|&value| copier.of(value)).collect();
                previous = copier.of(back);
            }
        }
        jump(editor, test, self.merge);
        self.labels[self.test + 1..].iter().for_each(|&label| editor.remove(label));
    }
}
