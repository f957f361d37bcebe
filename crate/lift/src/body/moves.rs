//! The assignments that take the place of phis.

use rustc_hash::FxHashMap;
use shaderlens_ast::{ExprId, VariableId};
use shaderlens_ir::{BlockId, Id};
use shaderlens_opt::Inspect;
use shaderlens_types::BinaryOp;
use spirv::Op;

use super::Effects;
use crate::analysis::{ClassId, Move, Source};
use crate::lifter::Lifter;

/// A variable that an edge sets.
#[derive(Clone, Copy)]
struct Target {
    /// Its move, by position.
    own: usize,
    /// How many of the other moves have yet to read it.
    readers: usize,
    /// Where its old value is, once that had to be put aside.
    saved: Option<VariableId>,
}

impl Lifter<'_> {
    /// Makes the moves of an edge. They happen at once, so each waits for those that read its variable.
    pub(super) fn moves(&mut self, from: BlockId, to: BlockId) -> Option<()> {
        let (analysis, moves) = (self.analysis, self.analysis.moves(from, to));
        if moves.is_empty() {
            return Some(());
        }
        let written = |each: &Move| analysis.facts[each.phi].class;
        let read = |each: &Move| analysis.facts[each.source.value()?].class;
        let mut targets = FxHashMap::<ClassId, Target>::default();
        for (own, each) in moves.iter().enumerate() {
            targets.insert(written(each)?, Target { own, readers: 0, saved: None });
        }
        for class in moves.iter().filter_map(read) {
            targets.entry(class).and_modify(|target| target.readers += 1);
        }
        let is_counter = |each: &Move| analysis.facts[each.phi].step.is_some();
        let mut is_done = vec![false; moves.len()];
        // The first round leaves the cycles, and the counter so that it stands next to the loop's header.
        for is_last_round in [false, true] {
            for first in 0..moves.len() {
                let class = written(&moves[first])?;
                let is_read = targets[&class].readers > 0;
                if is_done[first] || is_counter(&moves[first]) || is_read && !is_last_round {
                    continue;
                }
                if is_read {
                    targets.get_mut(&class)?.saved = Some(self.save(class)?);
                }
                let mut next = Some(first);
                while let Some(index) = next.take().filter(|&index| !is_done[index]) {
                    let source = read(&moves[index]).and_then(|class| targets.get_mut(&class));
                    self.make_move(moves[index], source.as_ref().and_then(|source| source.saved))?;
                    is_done[index] = true;
                    if let Some(source) = source {
                        source.readers -= 1;
                        next =
                            Some(source.own).filter(|&own| source.readers == 0 && !is_counter(&moves[own]));
                    }
                }
            }
        }
        for each in moves.iter().filter(|each| is_counter(each)) {
            let source = read(each).and_then(|class| targets.get(&class));
            self.make_move(*each, source.and_then(|source| source.saved))?;
        }
        Some(())
    }

    fn save(&mut self, class: ClassId) -> Option<VariableId> {
        let variable = self.shared_variable(class)?;
        let old = self.read(variable);
        let saved = self.spill(old, None);
        self.end(saved, Effects::NONE);
        self.ast.root_variable(saved)
    }

    fn make_move(&mut self, Move { phi, source, .. }: Move, saved: Option<VariableId>) -> Option<()> {
        self.visit(phi);
        self.body.precision = None;
        let variable = self.shared_variable(self.analysis.facts[phi].class?)?;
        let value = match (source, saved) {
            (_, Some(saved)) => self.read(saved),
            (Source::Value(id), _) => self.value_as(id, self.ast[variable].ty)?,
            (Source::Decided(holds), _) => self.build().bool(holds),
            (Source::Step, _) => self.next_count(variable, self.analysis.facts[phi].step?)?,
        };
        self.set(variable, value)
    }

    fn next_count(&mut self, counter: VariableId, step: Id) -> Option<ExprId> {
        self.visit(step);
        let op = if matches!(self.module[step].op, Op::IAdd | Op::FAdd) {
            BinaryOp::Add
        } else {
            BinaryOp::Subtract
        };
        let (old, change) =
            (self.read(counter), self.value_as(self.module.argument(step, 1)?, self.ast[counter].ty)?);
        Some(self.binary(op, old, change))
    }
}
