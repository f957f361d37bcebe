//! Blocks: where code can go, splitting, and new branches.

use std::rc::Rc;

use shaderlens_base::limits;
use shaderlens_ir::{BlockId, Flow, Id, Operand, Operation, Role};
use shaderlens_opt::Inspect;
use shaderlens_opt::branches::redirect;
use spirv::{LoopControl, Op, SelectionControl};

use super::{Fact, Variant};
use crate::recipe::Ref;

/// How many functions' graphs are kept.
const KEPT_FLOWS: usize = 16;

/// The most predecessors of a block that gets a new phi.
const MOST_PREDECESSORS: usize = 16;

impl Variant {
    pub fn flow(&self, function: Id) -> Rc<Flow> {
        let mut flows = self.flows.borrow_mut();
        if let Some((_, flow)) = flows.iter().find(|(known, _)| *known == function) {
            return flow.clone();
        }
        if flows.len() == KEPT_FLOWS {
            flows.remove(0);
        }
        let flow = Rc::new(Flow::of_function(self, function));
        flows.push((function, flow.clone()));
        flow
    }

    /// To be called when a block or an edge of `function` has come or gone.
    pub fn forget_flow(&mut self, function: Id) {
        self.flows.get_mut().retain(|(known, _)| *known != function);
    }

    /// The block `label` in its function's graph, if some path leads to it.
    pub fn reachable(&self, label: Id) -> Option<(Rc<Flow>, BlockId)> {
        let flow = self.flow(self.parent(label).filter(|_| self[label].op == Op::Label)?);
        let block = flow.block(label).filter(|&block| flow[block].is_reachable)?;
        Some((flow, block))
    }

    pub fn dominates(&self, outer: Id, inner: Id) -> bool {
        self.reachable(inner)
            .is_some_and(|(flow, inner)| flow.block(outer).is_some_and(|outer| flow.dominates(outer, inner)))
    }

    /// Whether code can go in front of `id`, in a block that some path leads to.
    pub fn is_place(&self, id: Id) -> bool {
        let follows_merge =
            self.previous(id).is_some_and(|id| matches!(self[id].op, Op::SelectionMerge | Op::LoopMerge));
        !matches!(self[id].op, Op::Phi | Op::Variable | Op::UntypedVariableKHR)
            && !follows_merge
            && self.reachable(self.home(id)).is_some()
    }

    pub fn find_place(&self, name: Ref) -> Option<Id> {
        self.find(name).filter(|&id| self.is_place(id))
    }

    /// Whether `id` is in a block that never runs.
    pub fn is_dead(&self, id: Id) -> bool {
        self.facts.has(self.home(id), Fact::DEAD)
    }

    /// Whether `id` is of an instruction set that mutations do not know, such as debug information.
    pub fn is_foreign(&self, id: Id) -> bool {
        self.operation(id).0 == Operation::Core(Op::ExtInst)
    }

    /// The instruction that a record names, if its block can be split in front of it and a construct put there.
    pub fn find_split(&self, name: Ref) -> Option<Id> {
        let place = self.find_place(name)?;
        let (flow, block) = self.reachable(self.home(place))?;
        // A loop's header must stay the target of its back edge, with its merge instruction.
        if flow[block].continue_target.is_some() || flow[block].depth as usize >= limits::NESTING {
            return None;
        }
        // Debug information says in a function's first block which function it is.
        let must_stay =
            |id: Id| flow[block].dominator.is_none() && self.is_foreign(id) && self.names_a_function(id);
        let is_cut_off = |used: Id| self[used].op == Op::SampledImage && self.is_available(used, place);
        let mut tail = std::iter::successors(Some(place), |&id| self.next(id));
        tail.all(|id| !must_stay(id) && !self.operand_ids(id).any(is_cut_off)).then_some(place)
    }

    fn names_a_function(&self, id: Id) -> bool {
        self.operand_ids(id).any(|used| self[used].op == Op::Function)
    }

    /// Adds an empty block behind the block `previous`. It is dead if that is.
    pub fn add_block(&mut self, previous: Id, role: Role) -> Id {
        let (function, span) = (self.home(previous), self[previous].span);
        let label = self.create(Op::Label, None, &[], span);
        self[label].role = Some(role);
        self.facts.add(label, self.facts.of(previous));
        self.forget_flow(function);
        self.admit(function, Some(previous), label)
    }

    pub fn add_dead_block(&mut self, previous: Id) -> Id {
        let label = self.add_block(previous, Role::Else);
        self.facts.add(label, Fact::DEAD);
        self.show_as(label, "dead");
        label
    }

    /// Moves `place` and what follows it to a new block, which the old one branches to. Returns the new label.
    pub fn split(&mut self, place: Id, role: Role) -> Id {
        let (head, span) = (self.home(place), self.span_near(place));
        let tail = self.add_block(head, role);
        let mut next = Some(place);
        while let Some(id) = next {
            next = self.next(id);
            self.remove(id);
            self.append(tail, id);
        }
        let branch = self.branch(head, tail);
        (self[tail].span, self[branch].span) = (span, span);
        self.hand_over_edges(head, tail);
        tail
    }

    /// Tells the successors of `new` that the edges which came from `old` now come from it.
    pub fn hand_over_edges(&mut self, old: Id, new: Id) {
        for successor in Vec::from_iter(self.successors(new)) {
            self.phis(successor).into_iter().for_each(|phi| redirect(self, phi, old, new));
        }
    }

    /// Ends the unfinished block `label` with a branch to `target`.
    pub fn branch(&mut self, label: Id, target: Id) -> Id {
        self.emit_last(label, Op::Branch, None, &[target.into()])
    }

    /// Gives the block `label` another terminator, and returns that.
    pub fn end_with(&mut self, label: Id, op: Op, operands: &[Operand]) -> Id {
        let terminator = self.terminator(label);
        self.rewrite(terminator, op, operands);
        self.forget_flow(self.home(label));
        terminator
    }

    /// Has `label` go to `taken` if `condition` is `polarity`, and otherwise to `other`.
    pub fn end_with_test(
        &mut self,
        label: Id,
        (condition, polarity): (Id, bool),
        taken: Id,
        other: Id,
    ) -> Id {
        let (yes, no) = if polarity { (taken, other) } else { (other, taken) };
        self.end_with(label, Op::BranchConditional, &[condition.into(), yes.into(), no.into()])
    }

    /// Makes `header` the header of a selection that ends at `merge`.
    pub fn begin_selection(&mut self, header: Id, merge: Id) {
        let operands = [merge.into(), SelectionControl::NONE.into()];
        self.emit(self.terminator(header), Op::SelectionMerge, None, &operands);
    }

    /// Puts a loop between the block `head` and the block `body`, which it branches to. The loop's last block,
    /// `latch`, is to go back to the header that is returned, or on to `merge`.
    pub fn begin_loop(&mut self, head: Id, body: Id, latch: Id, merge: Id) -> Id {
        let header = self.add_block(head, Role::Loop);
        self.emit_last(header, Op::LoopMerge, None, &[merge.into(), latch.into(), LoopControl::NONE.into()]);
        self.branch(header, body);
        self.end_with(head, Op::Branch, &[header.into()]);
        header
    }

    /// The target of the block `label`, if it is no header and ends with a plain branch.
    pub fn sole_successor(&self, label: Id) -> Option<Id> {
        let terminator = self.terminator(label);
        let is_plain = self[terminator].op == Op::Branch && self.merge_instruction(label).is_none();
        self.argument(terminator, 0).filter(|_| is_plain)
    }

    /// Whether the block `start` or a later one uses a value that `is_sought`.
    pub fn is_used_from(&self, flow: &Flow, start: BlockId, is_sought: &dyn Fn(Id) -> bool) -> bool {
        flow.blocks().any(|block| {
            let code = self.children(flow[block].label);
            code.take_while(|&id| block >= start || self[id].op == Op::Phi).any(|id| match self[id].op {
                Op::Phi => {
                    self.incoming(id).any(|(value, from)| flow.block(from) >= Some(start) && is_sought(value))
                }
                _ => self.operand_ids(id).any(is_sought),
            })
        })
    }

    /// The blocks that branch to `label`, if there are some but not many, and a path leads to each.
    pub fn few_predecessors(&self, label: Id) -> Option<Vec<Id>> {
        let (flow, block) = self.reachable(label)?;
        let all =
            Some(flow.predecessors(block)).filter(|all| (1..=MOST_PREDECESSORS).contains(&all.len()))?;
        all.iter().map(|&from| flow[from].is_reachable.then_some(flow[from].label)).collect()
    }

    /// Whether [`add_edge`](Self::add_edge) has values for the phis of `label`.
    pub fn has_plain_phis(&self, label: Id) -> bool {
        self.phis(label).into_iter().all(|phi| self[phi].ty.is_some_and(|ty| self.is_plain(ty)))
    }

    /// Gives the phis of `to` a zero for a new edge from `from`.
    pub fn add_edge(&mut self, from: Id, to: Id) {
        for phi in self.phis(to) {
            let Some(ty) = self[phi].ty else { continue };
            let zero = self.declare_zero(ty);
            let operands = [self.operands(phi), &[zero.into(), from.into()]].concat();
            self.set_operands(phi, &operands);
        }
    }
}
