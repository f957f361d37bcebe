//! What phis ask of the edges that lead to them, and the shapes of control flow that GLSL has a form for.

use shaderlens_base::Id as _;
use shaderlens_ir::{BlockId, Id, Marks, Operand};
use shaderlens_opt::Inspect;
use spirv::Op;

use super::Analysis;

/// What a phi gets along one edge.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Source {
    Value(Id),
    /// The condition that chose the edge, whose value is known there.
    Decided(bool),
    /// The next value of a loop's counter.
    Step,
}

impl Source {
    pub fn value(self) -> Option<Id> {
        match self {
            Self::Value(id) => Some(id),
            _ => None,
        }
    }
}

/// An assignment to a phi's variable. All those of an edge happen at once.
#[derive(Clone, Copy)]
pub(crate) struct Move {
    /// The edge. Those from the header of a switch to itself stand for the moment before it branches.
    pub from: BlockId,
    pub to: BlockId,
    pub phi: Id,
    pub source: Source,
}

pub(super) fn edge_key(from: BlockId, to: BlockId) -> u64 {
    (from.index() as u64) << 32 | to.index() as u64
}

impl Analysis<'_> {
    /// The moves along the edge between two blocks.
    pub fn moves(&self, from: BlockId, to: BlockId) -> &[Move] {
        let key = edge_key(from, to);
        let rest = &self.moves[self.moves.partition_point(|each| edge_key(each.from, each.to) < key)..];
        &rest[..rest.iter().take_while(|each| edge_key(each.from, each.to) == key).count()]
    }

    pub(super) fn add_moves(&mut self, phi: Id) {
        let module = self.module;
        let Some(to) = self.flow.block_of(module, phi) else { return };
        for (value, label) in module.incoming(phi) {
            let Some(from) = self.flow.block(label).filter(|&from| self.flow[from].is_reachable) else {
                continue;
            };
            let source = match self.decided(value, from, to) {
                _ if from >= to && self.facts[phi].step.is_some() => Source::Step,
                _ if module[value].op == Op::Undef => continue,
                Some(holds) => Source::Decided(holds),
                None => Source::Value(value),
            };
            self.moves.push(Move { from, to, phi, source });
        }
    }

    /// What `value` is on an edge, if it serves only to choose that edge and to go along it, as in `&&` and `||`.
    fn decided(&self, value: Id, from: BlockId, to: BlockId) -> Option<bool> {
        let (module, branch) = (self.module, self.terminator(from));
        let (Op::BranchConditional, &[Operand::Id(condition), yes, no, ..]) =
            (module[branch].op, module.operands(branch))
        else {
            return None;
        };
        let is_negated =
            module[condition].op == Op::LogicalNot && module.argument(condition, 0) == Some(value);
        let is_decided = (condition == value || is_negated) && yes != no && self.facts[value].mentions == 2;
        is_decided.then(|| (yes.id() == Some(self.flow[to].label)) != is_negated)
    }

    /// The block with which the loop of `header` decides, before anything else, whether to make another trip.
    pub(super) fn test_of(&self, header: BlockId) -> Option<BlockId> {
        let (flow, merge) = (&self.flow, self.flow[header].merge?);
        let test = match *flow.successors(header) {
            [next] if flow[next].merge.is_none() && flow.predecessors(next).len() == 1 => next,
            _ => header,
        };
        let successors = flow.successors(test);
        (flow[header].continue_target.is_some() && successors.len() == 2 && successors.contains(&merge))
            .then_some(test)
    }

    pub(super) fn find_counters(&mut self, blocks: &[BlockId]) {
        for &header in blocks {
            if let Some((phi, step)) = self.counter_of(header) {
                self.facts[phi].step = Some(step);
            }
        }
    }

    /// The phi that the loop's test compares and that each trip changes by a constant, and that change.
    fn counter_of(&self, header: BlockId) -> Option<(Id, Id)> {
        let (module, flow) = (self.module, &self.flow);
        let test = self.test_of(header)?;
        let comparison = module.argument(self.terminator(test), 0)?;
        let is_own_phi = |&id: &Id| module[id].op == Op::Phi && module.parent(id) == Some(flow[header].label);
        let phi = module.operand_ids(comparison).find(is_own_phi)?;
        let (step, _) = module.incoming(phi).find(|&(_, label)| flow.block(label) >= Some(header))?;
        let (Op::IAdd | Op::ISub | Op::FAdd | Op::FSub, &[Operand::Id(old), Operand::Id(change)]) =
            (module[step].op, module.operands(step))
        else {
            return None;
        };
        let leaves_by_test = |exit: Id| module.incoming(exit).any(|each| each == (phi, flow[test].label));
        let is_counter = (Op::IEqual..=Op::FUnordGreaterThanEqual).contains(&module[comparison].op)
            && old == phi
            && module.number(change).is_some()
            && !module[step].marks.contains(Marks::NO_CONTRACTION)
            && !flow.successors(test).contains(&header)
            && module.incoming(phi).all(|(value, _)| module[value].op != Op::Undef)
            && !module.phis(flow[flow[header].merge?].label).into_iter().any(leaves_by_test);
        is_counter.then_some((phi, step))
    }

    pub(super) fn find_joins(&mut self, blocks: &[BlockId]) {
        for &block in blocks {
            let flow = &self.flow;
            let forward =
                flow.predecessors(block).iter().filter(|&&from| from < block && flow[from].is_reachable);
            if let Some(dominator) = flow[block].dominator
                && flow[block].named_by.is_none()
                && !flow[dominator].is_switch
                && forward.count() > 1
            {
                self.joins[dominator].get_or_insert(block);
            }
        }
    }
}
