//! The verifier, which says which pass broke a module. spirv-val remains the judge of all else.
//!
//! In a sound module:
//!
//! 1. Every id that an instruction mentions is in the module and has a result.
//! 2. A global comes after the globals that it uses, forward pointers and debug information apart.
//! 3. A block is its phis (the entry block: its variables), other instructions, a merge instruction if it is a
//!    header, and one terminator. It stands after its dominator.
//! 4. A phi has one value for each predecessor of its block.
//! 5. A definition dominates its uses, and an `OpSampledImage` is in the block that uses it.
//! 6. Control flow is structured. A block ends at most one construct, only a loop's continue construct branches
//!    backwards, a branch leaves a construct only as `break`, `continue` or its end, and a branch with two other
//!    targets has a merge instruction.
//! 7. Types agree in phis, selects, loads, stores, calls and returns.

use shaderlens_base::{Arena, Id as _};
use smallvec::SmallVec;
use spirv::Op;

use crate::{BlockId, Flow, Id, Module, Section};

/// A broken invariant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Violation {
    /// The instruction at fault.
    pub instruction: Id,
    /// What is wrong with it, as the rest of a sentence.
    pub fault: &'static str,
}

type Verdict = Result<(), Violation>;

fn require(holds: bool, instruction: Id, fault: &'static str) -> Verdict {
    if holds { Ok(()) } else { Err(Violation { instruction, fault }) }
}

impl Module {
    /// Checks the invariants that every pass must keep.
    pub fn verify(&self) -> Result<(), Violation> {
        self.verify_with(&Flow::new(self))
    }

    /// The same, for who has the module's graph at hand.
    pub fn verify_with(&self, flow: &Flow) -> Result<(), Violation> {
        let all = || Section::ALL.into_iter().flat_map(|section| self.descendants(section.id()));
        let mut positions = Arena::filled(0, self.bound());
        all().zip(1..).for_each(|(id, position)| positions[id] = position);
        all().try_for_each(|id| self.verify_mentions(id, &positions))?;
        Verifier { module: self, flow, positions: Some(positions) }.blocks()
    }

    /// Checks all but the first two invariants, in a module whose ids are in the order in which they are written.
    pub fn verify_blocks(&self, flow: &Flow) -> Result<(), Violation> {
        Verifier { module: self, flow, positions: None }.blocks()
    }

    fn verify_mentions(&self, id: Id, positions: &Arena<Id, u32>) -> Verdict {
        let is_global = self.parent(id) == Some(Section::Globals.id());
        self.operand_ids(id).chain(self[id].ty).try_for_each(|used| {
            require(positions[used] != 0 && self[used].has_result(), id, "uses what is not in the module")?;
            let may_be_later = matches!(self[used].op, Op::TypePointer | Op::TypeUntypedPointerKHR)
                || matches!(self[id].op, Op::ExtInst | Op::ExtInstWithForwardRefsKHR);
            let is_early = is_global && positions[used] >= positions[id] && !may_be_later;
            require(!is_early, id, "comes before a global that it uses")
        })
    }
}

struct Verifier<'a> {
    module: &'a Module,
    flow: &'a Flow,
    /// Where each instruction is written, from 1, unless its id tells.
    positions: Option<Arena<Id, u32>>,
}

impl Verifier<'_> {
    fn blocks(&self) -> Verdict {
        self.flow.blocks().try_for_each(|block| self.block(block))
    }

    #[inline]
    fn position(&self, id: Id) -> u32 {
        self.positions.as_ref().map_or(id.index() as u32, |positions| positions[id])
    }
    fn block(&self, block: BlockId) -> Verdict {
        let (module, flow) = (self.module, self.flow);
        let label = flow[block].label;
        require(module.first(label).is_some(), label, "is an empty block")?;
        let dominator = flow[block].dominator.map_or(0, |dominator| self.position(flow[dominator].label));
        require(dominator < self.position(label), label, "stands before its dominator")?;
        for id in module.children(label) {
            require(self.is_in_place(block, id), id, "is out of place in its block")?;
            require(self.has_right_types(id), id, "has operands of the wrong type")?;
            if module[id].op == Op::Phi {
                self.phi(block, id)?;
            } else {
                let reaches = |used| self.reaches(used, block, self.position(id));
                require(module.operand_ids(id).all(reaches), id, "uses a value that does not reach it")?;
            }
        }
        if flow[block].is_reachable { flow.verify_branch(block) } else { Ok(()) }
    }

    fn is_in_place(&self, block: BlockId, id: Id) -> bool {
        let module = self.module;
        let op = module[id].op;
        let follows_its_like = || module.previous(id).is_none_or(|previous| module[previous].op == op);
        match op {
            Op::Phi => follows_its_like() && module.next(id).is_some(),
            Op::Variable => follows_its_like() && self.flow.predecessors(block).is_empty(),
            Op::SelectionMerge | Op::LoopMerge => module.next(id).is_some_and(|next| match module[next].op {
                Op::Branch => op == Op::LoopMerge,
                Op::Switch => op == Op::SelectionMerge,
                other => other == Op::BranchConditional,
            }),
            _ => module[id].is_terminator() == module.next(id).is_none(),
        }
    }

    fn phi(&self, block: BlockId, phi: Id) -> Verdict {
        let predecessors = self.flow.predecessors(block);
        let mut is_missing = SmallVec::<[bool; 16]>::from_elem(true, predecessors.len());
        for pair in self.module.operands(phi).chunks(2) {
            let from = pair.get(1).and_then(|label| self.flow.block(label.id()?));
            let position = from.and_then(|from| predecessors.binary_search(&from).ok());
            let is_new = position.is_some_and(|position| std::mem::take(&mut is_missing[position]));
            require(is_new, phi, "names a block twice, or one that does not branch to it")?;
            let reaches =
                pair[0].id().zip(from).is_some_and(|(value, from)| self.reaches(value, from, u32::MAX));
            require(reaches, phi, "uses a value that does not reach its predecessor")?;
        }
        require(!is_missing.contains(&true), phi, "lacks a value for a predecessor")
    }

    /// Whether `used` can be used at `position` in `block`.
    fn reaches(&self, used: Id, block: BlockId, position: u32) -> bool {
        let (module, flow) = (self.module, self.flow);
        match flow.block_of(module, used) {
            Some(home) if home == block => self.position(used) < position,
            Some(_) if module[used].op == Op::SampledImage => false,
            Some(home) => flow.dominates(home, block) || !flow[block].is_reachable,
            None if matches!(module[used].op, Op::Label | Op::FunctionParameter) => {
                module.parent(used) == module.parent(flow[block].label)
            }
            None => true,
        }
    }

    fn has_right_types(&self, id: Id) -> bool {
        let module = self.module;
        let ty = module[id].ty;
        let mut types = module.operand_ids(id).map(|used| module[used].ty);
        let pointee = |pointer: Option<Option<Id>>| Some(module.pointee(pointer??)?.1);
        let is_untyped = |pointer: Option<Id>| {
            pointer.and_then(|it| module[it].ty).is_some_and(|ty| module[ty].op == Op::TypeUntypedPointerKHR)
        };
        match module[id].op {
            Op::Phi => types.step_by(2).all(|value| value == ty),
            Op::Select => types.skip(1).all(|value| value == ty),
            Op::Load | Op::Store if is_untyped(module.operand_ids(id).next()) => true,
            Op::Load => pointee(types.next()) == ty,
            Op::Store => pointee(types.next()) == types.next().flatten(),
            Op::FunctionCall => module.operand_ids(id).next().is_some_and(|callee| {
                types.next() == Some(ty) && types.eq(module.parameters(callee).map(|each| module[each].ty))
            }),
            Op::ReturnValue => {
                let function = module.parent(id).and_then(|label| module.parent(label));
                types.next() == function.map(|function| module[function].ty)
            }
            _ => true,
        }
    }
}

impl Flow {
    /// Checks that the branch which ends `block` is a structured one.
    pub fn verify_branch(&self, block: BlockId) -> Result<(), Violation> {
        let label = self[block].label;
        let mut named = self[block].merge.into_iter().chain(self[block].continue_target);
        require(
            named.all(|named| named == block || self[named].named_by == Some(block)),
            label,
            "shares its merge block",
        )?;
        let own = self[block].merge.and(Some(block)).or(self[block].construct);
        let own_loop = self.loop_of(block);
        let mut onward = 0;
        for &target in self.successors(block) {
            if target <= block {
                let is_back_edge = own_loop == Some(target) && self[target].continue_target <= Some(block);
                require(is_back_edge, label, "branches backwards, but not as a loop does")?;
            } else if let Some(header) = self[target].named_by {
                let is_exit = [own, own_loop, self.breakable_around(block)].contains(&Some(header));
                require(is_exit, label, "leaves more constructs than `break` can")?;
            } else {
                require(self[target].construct == own, label, "branches into another construct")?;
                onward += 1;
            }
        }
        require(onward < 2 || self[block].merge.is_some(), label, "is a selection without a merge block")
    }
}

impl Violation {
    /// The fault in words, with the instruction's opcode and id.
    pub fn describe(self, module: &Module) -> String {
        format!(
            "{} %{} {}",
            module.op_name(self.instruction),
            module.shown_number(self.instruction),
            self.fault
        )
    }
}
