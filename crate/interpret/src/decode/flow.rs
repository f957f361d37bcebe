//! Functions, blocks and branches.
//!
//! Lanes that take another way wait at a later block, while the steps in between may overwrite their lanes of any
//! register. That is harmless, as they need none of those values, with two exceptions: what a loop computes for
//! use after it, and phis. Both are written with a mask.

use shaderlens_base::{Arena, Id as _};
use shaderlens_ir::{BlockId, Flow, Id, Module, Operand, Section};
use spirv::{Op, Scope};

use super::{Call, Decoder, Slot, Slots, ZERO};
use crate::code::{Action, Block, Exit, Loop};
use crate::{Error, kernel};

/// Until all blocks are made, exits name labels: first one for each block of the flow graph, and then others.
pub struct Labels {
    /// The block at each label.
    blocks: Vec<u32>,
    /// For a function, the label after its last block.
    ends: Arena<Id, Option<u32>>,
    /// For the header of a loop, its place among the program's loops.
    loops: Arena<BlockId, Option<u32>>,
    /// The loop that the block at hand is in.
    inside: Option<u32>,
}

impl Labels {
    pub fn new(module: &Module, flow: &Flow) -> Self {
        let count = flow.blocks().len();
        let (ends, loops) = (Arena::filled(None, module.bound()), Arena::filled(None, count));
        Self { blocks: vec![0; count], ends, loops, inside: None }
    }

    fn add(&mut self) -> u32 {
        self.blocks.push(0);
        self.blocks.len() as u32 - 1
    }

    fn end_of(&mut self, function: Id) -> u32 {
        let end = self.ends[function].unwrap_or_else(|| self.add());
        *self.ends[function].insert(end)
    }
}

impl Decoder<'_> {
    /// Ends the block that initialises the globals with a call of `main`, and decodes all functions.
    pub(super) fn functions(&mut self, main: Id) -> Result<(), Error> {
        let (module, flow) = (self.module, self.flow);
        self.span = module[main].span;
        self.enter(main);
        self.end_block(Exit::Return, ZERO);
        let mut blocks = flow.blocks().filter(|&block| flow[block].is_reachable).peekable();
        for function in module.section(Section::Functions) {
            self.check_size(module[function].ty.map_or(0, |ty| self.sizes.words(ty)))?;
            for parameter in module.parameters(function) {
                self.check_size(module[parameter].ty.map_or(0, |ty| self.sizes.words(ty)))?;
                let home = self.home(parameter);
                self.span = module[parameter].span;
                self.record(parameter, module[parameter].ty, &home);
                self.values[parameter] = self.slots.add(home);
            }
            while let Some(block) =
                blocks.next_if(|&block| module.parent(flow[block].label) == Some(function))
            {
                self.block(block, function)?;
            }
            let end = self.labels.end_of(function);
            self.place(end);
        }
        let resolve = |label: u32| self.labels.blocks[label as usize];
        for block in &mut self.program.blocks {
            block.exit = match block.exit {
                Exit::Jump(target) => Exit::Jump(resolve(target)),
                Exit::Repeat(header) => Exit::Repeat(resolve(header)),
                Exit::Branch { yes, no } => Exit::Branch { yes: resolve(yes), no: resolve(no) },
                Exit::Call { start, end } => Exit::Call { start: resolve(start), end: resolve(end) },
                other => other,
            };
        }
        Ok(())
    }

    /// Puts `label` at the block that is being made.
    fn place(&mut self, label: u32) {
        self.labels.blocks[label as usize] = self.program.blocks.len() as u32;
    }

    fn end_block(&mut self, exit: Exit, condition: Slot) {
        let start = self.program.blocks.last().map_or(0, |last| last.steps.end);
        let (steps, inside) = (start..self.program.steps.len() as u32, self.labels.inside);
        self.program.blocks.push(Block { steps, cost: 0, exit, condition: 0, span: self.span, inside });
        self.conditions.push(condition);
    }

    fn block(&mut self, block: BlockId, function: Id) -> Result<(), Error> {
        let (module, flow) = (self.module, self.flow);
        let label = flow[block].label;
        self.place(block.index() as u32);
        if let Some(merge) = flow[block].continue_target.and(module.merge_instruction(label)) {
            let inside = flow[block].enclosing_loop.and_then(|outer| self.labels.loops[outer]);
            self.labels.loops[block] = Some(self.program.loops.len() as u32);
            let header = self.program.blocks.len() as u32;
            self.program.loops.push(Loop { header, span: module[merge].span, inside });
        }
        self.labels.inside = flow.loop_of(block).and_then(|header| self.labels.loops[header]);
        if flow[block].dominator.is_none() {
            module.parameters(function).for_each(|parameter| self.forget_if_out(parameter));
        }
        for id in module.children(label) {
            if module[id].is_terminator() {
                self.terminator(id, block, function)?;
            } else {
                self.instruction(id)?;
            }
        }
        Ok(())
    }

    fn terminator(&mut self, id: Id, block: BlockId, function: Id) -> Result<(), Error> {
        self.span = self.module[id].span;
        match (self.module[id].op, self.module.operands(id)) {
            (Op::Branch, &[target]) => self.follow_edge(block, target)?,
            (Op::BranchConditional, &[condition, yes, no, ..]) => {
                let condition = self.word(condition);
                self.branch(block, condition, [yes, no])?;
            }
            (Op::Switch, &[selector, default, ref cases @ ..]) => {
                let selector = self.value(selector);
                for case in cases.chunks_exact(selector.len() + 1) {
                    let literal: Slots = case[..selector.len()].iter().map(|&word| self.word(word)).collect();
                    let equal = self.apply_each(kernel::INTEGER_EQUAL, &[&selector, &literal]);
                    let condition = self.reduce(kernel::AND, &equal);
                    let [yes, no] = [(); 2].map(|()| self.labels.add());
                    self.end_block(Exit::Branch { yes, no }, condition);
                    self.place(yes);
                    self.follow_edge(block, case[selector.len()])?;
                    self.place(no);
                }
                self.follow_edge(block, default)?;
            }
            (Op::ReturnValue, &[value]) => {
                let (value, home) = (self.value(value), self.first_of_home(function));
                self.assign(home, &value);
                self.end_block(Exit::Return, ZERO);
            }
            (Op::Kill | Op::TerminateInvocation, _) => self.end_block(Exit::Kill, ZERO),
            (Op::Return | Op::Unreachable, _) => self.end_block(Exit::Return, ZERO),
            _ => return Err(Error::unsupported(&format!("`{}`", self.module.op_name(id)), self.span)),
        }
        Ok(())
    }

    /// An edge that has phis to write or goes backwards gets a block of its own. One that goes backwards comes last,
    /// so that no lane is left waiting inside the loop.
    fn branch(&mut self, from: BlockId, condition: Slot, targets: [Operand; 2]) -> Result<(), Error> {
        let (module, flow) = (self.module, self.flow);
        let mut edges = targets.map(|target| {
            let block = target.id().and_then(|label| flow.block(label)).unwrap_or(from);
            let is_plain = block > from && phis(module, flow[block].label).next().is_none();
            (target, block, if is_plain { block.index() as u32 } else { self.labels.add() })
        });
        self.end_block(Exit::Branch { yes: edges[0].2, no: edges[1].2 }, condition);
        if edges[0].1 <= from {
            edges.reverse();
        }
        for (target, block, label) in edges {
            if label != block.index() as u32 {
                self.place(label);
                self.follow_edge(from, target)?;
            }
        }
        Ok(())
    }

    /// Writes the phis of `target`, all at once, and ends the block by going there.
    fn follow_edge(&mut self, from: BlockId, target: Operand) -> Result<(), Error> {
        let (module, flow, span) = (self.module, self.flow, self.span);
        let target = target.id().and_then(|label| flow.block(label)).unwrap_or(from);
        let mut writes = Vec::new();
        for phi in phis(module, flow[target].label) {
            if let Some(value) = self.phi_values.get(phi, flow[from].label) {
                self.span = module[phi].span;
                let value = self.value(value.into());
                self.check_size(value.len() as u32)?;
                writes.push((self.first_of_home(phi), self.snapshot(&value)));
            }
        }
        writes.iter().for_each(|(home, value)| self.assign(*home, value));
        self.span = span;
        let label = target.index() as u32;
        self.end_block(if target > from { Exit::Jump(label) } else { Exit::Repeat(label) }, ZERO);
        Ok(())
    }

    fn first_of_home(&mut self, id: Id) -> u32 {
        let words = self.module[id].ty.map_or(0, |ty| self.sizes.words(ty));
        let first = self.homes[id].unwrap_or_else(|| self.reserve(words));
        *self.homes[id].insert(first)
    }

    /// The registers of a phi, a parameter or a function's result. Without recursion, one set is enough.
    pub(super) fn home(&mut self, id: Id) -> Slots {
        let (first, words) =
            (self.first_of_home(id), self.module[id].ty.map_or(0, |ty| self.sizes.words(ty)));
        (first..first + words).map(Slot::Fixed).collect()
    }

    /// `value` in registers that later rounds of its loop leave alone in the lanes that have left it.
    pub(super) fn keep_for_finished_lanes(&mut self, value: &[Slot]) -> Slots {
        let keep = |&word: &Slot| {
            if word.known().is_some() {
                return word;
            }
            let register = self.reserve(1);
            self.assign(register, &[word]);
            Slot::Fixed(register)
        };
        value.iter().map(keep).collect()
    }

    pub(super) fn call(&mut self, call: Call) -> Result<Slots, Error> {
        let function = call.at(0).id().filter(|&function| self.module.blocks(function).next().is_some());
        let function =
            function.ok_or_else(|| Error::unsupported("calls of imported functions", self.span))?;
        for (parameter, &argument) in self.module.parameters(function).zip(call.from(1)) {
            let value = self.value(argument);
            for (register, word) in self.home(parameter).into_iter().zip(value) {
                self.step_into(Action::Copy, &[register], &[word]);
            }
        }
        self.enter(function);
        let result = self.home(function);
        Ok(self.snapshot(&result))
    }

    fn enter(&mut self, function: Id) {
        let end = self.labels.end_of(function);
        let start = self.module.blocks(function).next().and_then(|label| self.flow.block(label));
        self.end_block(Exit::Call { start: start.map_or(end, |block| block.index() as u32), end }, ZERO);
    }

    /// The lanes of a subgroup always run together, so only a wider barrier has to wait.
    pub(super) fn barrier(&mut self, call: Call) -> Slots {
        if self.word(call.at(0)) != Slot::Constant(Scope::Subgroup as u32) {
            self.end_block(Exit::Barrier, ZERO);
        }
        Slots::new()
    }
}

fn phis(module: &Module, label: Id) -> impl Iterator<Item = Id> {
    module.children(label).take_while(|&id| module[id].op == Op::Phi)
}
