//! Control flow and calls: what the IR's verifier takes for granted, because no pass would do it.

use shaderlens_base::{Arena, limits};
use shaderlens_ir::{BlockId, Flow, Id, Operand, Section};
use spirv::Op;

use super::{Validator, Verdict, require};

impl Validator<'_> {
    pub(super) fn control_flow(&mut self) {
        let module = self.module;
        let flow = Flow::new(module);
        for block in flow.blocks() {
            let terminator = module.last(flow[block].label).unwrap_or(flow[block].label);
            let place = module.merge_instruction(flow[block].label).unwrap_or(terminator);
            self.report(terminator, self.terminator(&flow, block, terminator));
            // A pass may give a way in to a merge block or a continue target that has none.
            if !flow[block].is_detached {
                self.report(place, construct(&flow, block).and_then(|()| self.loop_of(&flow, block)));
                if let Some(violation) =
                    self.errors.is_empty().then(|| flow.verify_branch(block).err()).flatten()
                {
                    self.report(terminator, Err(violation.fault.into()));
                }
            }
            if !self.errors.is_empty() {
                return;
            }
        }
        match module.verify_blocks(&flow) {
            Ok(()) if self.has_calls => self.calls(),
            Ok(()) => {}
            Err(violation) => self.report(violation.instruction, Err(violation.fault.into())),
        }
    }

    fn terminator(&self, flow: &Flow, block: BlockId, id: Id) -> Verdict {
        let module = self.module;
        let is_entry = |&target: &BlockId| flow[target].is_reachable && flow[target].dominator.is_none();
        require(!flow.successors(block).iter().any(is_entry), "branches to the first block of its function")?;
        let result = module.parent(flow[block].label).and_then(|function| module[function].ty);
        match module[id].op {
            Op::Return => {
                require(result.is_some_and(|ty| module[ty].op == Op::TypeVoid), "must return a value here")
            }
            Op::BranchConditional => {
                require(matches!(module.operands(id).len(), 3 | 5), "needs two weights or none")
            }
            Op::Switch => {
                let cases = module.operands(id)[2..].split_inclusive(|operand| operand.id().is_some());
                let value = |case: &[Operand]| {
                    case.iter().filter_map(|it| it.word()).fold(0, |all, word| all << 32 | u64::from(word))
                };
                let mut values: Vec<u64> = cases.map(value).collect();
                shaderlens_base::sort_by_key(&mut values, |&value| value);
                require(values.is_sorted_by(|left, right| left < right), "has the same case twice")?;
                require(
                    flow[block].is_switch || !flow[block].is_reachable,
                    "needs an `OpSelectionMerge` before it",
                )
            }
            _ => Ok(()),
        }
    }

    /// The rules for the loop that `block` starts or is in.
    fn loop_of(&self, flow: &Flow, block: BlockId) -> Verdict {
        if let Some(target) = flow[block].continue_target {
            let back_edges = flow
                .predecessors(block)
                .iter()
                .filter(|&&from| from >= block && Some(from) < flow[block].merge);
            let is_continuing = |from: BlockId| from >= target && flow[target].is_reachable;
            require(
                back_edges.clone().all(|&from| !flow[from].is_reachable || is_continuing(from)),
                "has a branch back to its block that does not go by its continue target",
            )?;
            require(
                back_edges.count() == 1 || !flow[target].is_reachable,
                "needs exactly one branch back to its block",
            )?;
            let into_body = flow.successors(block).iter().filter(|&&next| flow[next].named_by.is_none());
            require(into_body.count() < 2, "is followed by a selection that has no merge block")?;
        }
        let is_continuing = flow[block].enclosing_loop.is_some_and(|header| {
            flow[header].continue_target.is_some_and(|target| target != header && target <= block)
        });
        let leaves = self
            .module
            .last(flow[block].label)
            .is_some_and(|it| matches!(self.module[it].op, Op::Return | Op::ReturnValue));
        require(!(is_continuing && leaves), "is in the part of a loop that must lead back to its header")
    }

    /// Finds recursion, in a search whose stack is a list.
    fn calls(&mut self) {
        #[derive(Clone, Copy, PartialEq)]
        enum State {
            New,
            Open,
            Done,
        }
        let module = self.module;
        let mut states = Arena::filled(State::New, module.bound());
        for root in module.section(Section::Functions) {
            let mut stack = Vec::new();
            let mut next = Some(root).filter(|&root| states[root] == State::New);
            loop {
                if let Some(function) = next.take() {
                    states[function] = State::Open;
                    stack.push((
                        function,
                        module.descendants(function).filter(|&id| module[id].op == Op::FunctionCall),
                    ));
                }
                let Some((function, calls)) = stack.last_mut() else { break };
                match calls.next().and_then(|call| Some((call, module.operand_ids(call).next()?))) {
                    Some((call, callee)) if self.shapes[callee].is_entry => {
                        return self.report(call, Err("calls an entry point".into()));
                    }
                    Some((call, callee)) if states[callee] == State::Open => {
                        return self.report(call, Err(format!("makes {} recursive", self.show(callee))));
                    }
                    Some((_, callee)) => next = Some(callee).filter(|&callee| states[callee] == State::New),
                    None => {
                        states[*function] = State::Done;
                        stack.pop();
                    }
                }
            }
        }
    }
}

/// The construct that `block` starts lies wholly inside the one around it.
fn construct(flow: &Flow, block: BlockId) -> Verdict {
    let header = &flow[block];
    let Some(merge) = header.merge else { return Ok(()) };
    if header.depth >= limits::SPIRV_NESTING {
        return Err(format!("nests control flow deeper than the limit of {}", limits::SPIRV_NESTING));
    }
    let is_nested = merge > block && flow[merge].construct == header.construct;
    require(is_nested, "names a merge block that does not follow it inside the construct around it")?;
    let is_inside =
        |target: BlockId| target == block || target < merge && flow[target].construct == Some(block);
    require(
        header.continue_target.is_none_or(is_inside),
        "names a continue target that is not inside its loop",
    )
}
