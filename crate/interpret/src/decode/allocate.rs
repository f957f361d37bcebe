//! Gives each slot a register, and drops the steps that are not needed.
//!
//! A value that lives within one block takes a register that was just freed, and so is still in the cache.

use rustc_hash::FxHashMap;
use shaderlens_base::{Span, limits};

use super::{Decoder, Slot};
use crate::Error;
use crate::code::{Action, Program, Step};
use crate::lanes::Lanes;

/// What a step that goes lane by lane takes from the budget, where a kernel takes 1.
const SLOW_COST: u32 = 50;

#[derive(Clone, Copy, Default)]
struct Temporary {
    /// The block and the step of its last use. An exit counts as the step after its block.
    last_use: Option<(usize, usize)>,
    is_local: bool,
    register: Option<u32>,
}

struct Allocator {
    temporaries: Vec<Temporary>,
    constants: FxHashMap<u32, u32>,
    free: Vec<u32>,
    program: Program,
}

impl Decoder<'_> {
    pub(super) fn allocate(mut self) -> Result<Program, Error> {
        check_registers(self.program.registers, 1)?;
        let (temporaries, is_needed) = self.find_last_uses();
        let (steps, mut blocks) =
            (std::mem::take(&mut self.program.steps), std::mem::take(&mut self.program.blocks));
        let mut allocator = Allocator {
            temporaries,
            constants: FxHashMap::default(),
            free: Vec::new(),
            program: self.program,
        };
        for (number, block) in blocks.iter_mut().enumerate() {
            let (old, start) =
                (block.steps.start as usize..block.steps.end as usize, allocator.program.steps.len());
            for index in old.clone().filter(|&index| is_needed[index]) {
                allocator.step(steps[index], &self.operands, (number, index));
            }
            block.condition = allocator.register(self.conditions[number]);
            allocator.release(self.conditions[number], (number, old.end));
            block.steps = start as u32..allocator.program.steps.len() as u32;
            block.cost = allocator.program.steps[start..].iter().map(cost).fold(1, u32::saturating_add);
        }
        check_registers(allocator.program.registers, 1)?;
        Ok(Program { blocks, ..allocator.program })
    }

    /// The fixed registers in which checks look for reads before writes. It is the copy that knows where such a read is.
    fn find_unwritten(&self) -> Vec<bool> {
        let mut registers = vec![false; self.program.registers];
        for step in self.program.steps.iter().filter(|_| self.settings.checks) {
            if let (Action::Undefine(_), &[Slot::Fixed(register)]) =
                (step.action, &self.operands[step.results()])
            {
                registers[register as usize] = true;
            }
        }
        registers
    }

    /// Goes backwards, and also tells which steps are needed. A copy of a variable is not, if the variable stays
    /// the same for as long as the copy is used.
    fn find_last_uses(&self) -> (Vec<Temporary>, Vec<bool>) {
        let Program { steps, blocks, registers, .. } = &self.program;
        let mut temporaries = vec![Temporary::default(); self.temporaries as usize];
        let mut is_needed = vec![false; steps.len()];
        let (mut next_writes, mut next_store) = (vec![usize::MAX; *registers], usize::MAX);
        let may_be_unwritten = self.find_unwritten();
        let note_use = |temporaries: &mut [Temporary], slot: Slot, at| {
            if let Slot::Temporary(number) = slot {
                temporaries[number as usize].last_use.get_or_insert(at);
            }
        };
        for (number, block) in blocks.iter().enumerate().rev() {
            note_use(&mut temporaries, self.conditions[number], (number, block.steps.end as usize));
            for index in block.steps.clone().rev().map(|index| index as usize) {
                let step = &steps[index];
                let (results, arguments) = (&self.operands[step.results()], &self.operands[step.arguments()]);
                let mut is_used = results.is_empty() || matches!(step.action, Action::Atomic(..));
                for &result in results {
                    match result {
                        Slot::Fixed(register) => (next_writes[register as usize], is_used) = (index, true),
                        Slot::Temporary(own) => {
                            let own = &mut temporaries[own as usize];
                            own.is_local = own.last_use.is_none_or(|(block, _)| block == number);
                            is_used |= own.last_use.is_some();
                        }
                        Slot::Constant(_) => {}
                    }
                }
                if let (Action::Copy, &[Slot::Temporary(copy)], &[Slot::Fixed(source)]) =
                    (step.action, results, arguments)
                    && !may_be_unwritten[source as usize]
                {
                    let (copy, changes) =
                        (&mut temporaries[copy as usize], next_writes[source as usize].min(next_store));
                    if copy.is_local && copy.last_use.is_some_and(|(_, last)| last < changes) {
                        *copy = Temporary { register: Some(source), ..Temporary::default() };
                        continue;
                    }
                }
                if matches!(step.action, Action::Store(_)) {
                    next_store = index;
                }
                is_needed[index] = is_used;
                if is_used {
                    arguments
                        .iter()
                        .for_each(|&argument| note_use(&mut temporaries, argument, (number, index)));
                }
            }
        }
        (temporaries, is_needed)
    }
}

impl Allocator {
    fn step(&mut self, step: Step, slots: &[Slot], at: (usize, usize)) {
        let (own, first_result) =
            (&slots[step.results().start..step.arguments().end], self.program.operands.len() as u32);
        for &slot in own {
            let register = self.register(slot);
            self.program.operands.push(register);
        }
        own.iter().for_each(|&slot| self.release(slot, at));
        let (first_argument, end) =
            (first_result + step.results().len() as u32, self.program.operands.len() as u32);
        self.program.steps.push(Step { first_result, first_argument, end, ..step });
    }

    fn register(&mut self, slot: Slot) -> u32 {
        let Program { registers, constants, .. } = &mut self.program;
        let mut add = || std::mem::replace(registers, *registers + 1) as u32;
        match slot {
            Slot::Fixed(register) => register,
            Slot::Constant(word) => *self.constants.entry(word).or_insert_with(|| {
                let register = add();
                constants.push((register, word));
                register
            }),
            Slot::Temporary(number) => {
                let Temporary { register, is_local, .. } = &mut self.temporaries[number as usize];
                *register.get_or_insert_with(|| self.free.pop_if(|_| *is_local).unwrap_or_else(add))
            }
        }
    }

    /// Frees the register of `slot`, unless it is used after `at`.
    fn release(&mut self, slot: Slot, at: (usize, usize)) {
        if let Slot::Temporary(number) = slot {
            let temporary = &mut self.temporaries[number as usize];
            if temporary.is_local && temporary.last_use <= Some(at) {
                self.free.extend(temporary.register.take());
            }
        }
    }
}

fn cost(step: &Step) -> u32 {
    match step.action {
        Action::Lookup(_) | Action::Atomic(..) | Action::Shuffle => SLOW_COST,
        Action::Evaluate(_) | Action::Scan(..) => SLOW_COST * SLOW_COST,
        Action::Load(_) | Action::Store(_) => (step.end - step.first_result) * 4,
        _ => 1,
    }
}

/// Fails unless there is room for `sets` times so many registers.
pub fn check_registers(registers: usize, sets: usize) -> Result<(), Error> {
    match registers.saturating_mul(sets) <= limits::RUN_BYTES / size_of::<Lanes>() {
        true => Ok(()),
        false => Err(Error::too_large("the shader's variables", Span::NONE)),
    }
}
