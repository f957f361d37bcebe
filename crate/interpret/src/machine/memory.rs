//! Loads, stores and atomic operations at addresses that are only known at run time.
//!
//! An address that is nowhere reads as zero, and what is written there is lost.

use spirv::Op;

use super::{Batch, Origin, World};
use crate::code::{Space, Step};
use crate::lanes::{self, Lanes, Mask};
use crate::{Cause, Sink};

impl Batch<'_> {
    /// The address that all running lanes have in `register`, if they agree, and it is defined and somewhere.
    fn common_address(&mut self, register: u32) -> Option<u32> {
        self.expand();
        let common = self.registers[register as usize].common(self.active, &self.expanded);
        common.filter(|&address| address != u32::MAX && self.undefined(register, self.active) == 0)
    }

    /// The lanes of `mask` whose address is somewhere, each with it.
    fn addresses(&self, register: u32, mask: Mask) -> impl Iterator<Item = (usize, usize)> + use<> {
        let addresses = self.registers[register as usize];
        lanes::each(mask)
            .filter(move |&lane| addresses.0[lane] != u32::MAX)
            .map(move |lane| (lane, addresses.0[lane] as usize))
    }

    pub(super) fn load(&mut self, space: Space, step: &Step, world: &mut World) {
        let operands = &self.program.operands;
        let (results, address) = (&operands[step.results()], operands[step.first_argument as usize]);
        if let Some(first) = self.common_address(address) {
            for (source, &result) in (first..).zip(results) {
                if space == Space::Registers {
                    self.copy(result, source);
                    self.copy_origins(result, source, step);
                } else {
                    self.registers[result as usize] = Lanes::splat(world.read(source as usize));
                    if let (Some(shadow), Some(Some(origin))) =
                        (&mut self.shadow, world.origins.get(source as usize))
                    {
                        shadow.mark(result, self.active, origin.read_at(step.span));
                    }
                }
            }
            return;
        }
        self.report_undefined(address, self.active, (Sink::Index, step.span), world);
        results.iter().for_each(|&result| self.registers[result as usize] = Lanes::splat(0));
        for (lane, first) in self.addresses(address, self.active) {
            for (source, &result) in (first..).zip(results) {
                let (word, origin) = match space {
                    Space::Registers => (self.registers[source].0[lane], self.origin(source as u32, lane)),
                    _ => (world.read(source), world.origins.get(source).copied().flatten()),
                };
                self.registers[result as usize].0[lane] = word;
                if let Some(origin) = origin {
                    self.set_origin(result, lane, Some(origin.read_at(step.span)));
                }
            }
        }
    }

    pub(super) fn store(&mut self, space: Space, step: &Step, world: &mut World) {
        let Some((&address, values)) = self.program.operands[step.arguments()].split_first() else { return };
        self.tainted |= self.report_undefined(address, self.active, (Sink::Index, step.span), world);
        if space != Space::Registers {
            let (mut earlier, mut highest) = (0, None);
            for (lane, first) in self.addresses(address, self.active & !self.helpers) {
                // Addresses mostly rise from lane to lane, and then no earlier lane can have this one.
                let rivals = if self.shadow.is_some() && Some(first) <= highest { earlier } else { 0 };
                for (target, &value) in (first..).zip(values) {
                    let words = &self.registers[value as usize].0;
                    let is_race = self
                        .addresses(address, rivals)
                        .any(|(rival, at)| at == first && words[rival] != words[lane]);
                    let race = is_race.then_some(Origin { cause: Cause::Race, span: step.span });
                    let origin = self.origin_in_memory(space, &[value], lane, step, world).or(race);
                    world.write(target, words[lane], origin);
                }
                (earlier, highest) = (earlier | 1 << lane, highest.max(Some(first)));
            }
        } else if let Some(first) = self.common_address(address) {
            for (target, &value) in (first..).zip(values) {
                self.assign(target, value);
                self.copy_origins(target, value, step);
            }
        } else {
            for (lane, first) in self.addresses(address, self.active) {
                for (target, &value) in (first..).zip(values) {
                    self.registers[target].0[lane] = self.registers[value as usize].0[lane];
                    self.set_origin(target as u32, lane, self.origin(value, lane));
                }
            }
        }
    }

    /// Why what a lane writes to memory from `values` is undefined. That is reported if it outlives the shader.
    fn origin_in_memory(
        &self,
        space: Space,
        values: &[u32],
        lane: usize,
        step: &Step,
        world: &mut World,
    ) -> Option<Origin> {
        self.shadow.as_ref()?;
        for &value in values.iter().filter(|_| space == Space::Resources) {
            self.report_undefined(value, 1 << lane, (Sink::Memory, step.span), world);
        }
        let tainted =
            (self.tainted >> lane & 1 != 0).then_some(Origin { cause: Cause::Consequence, span: step.span });
        self.first_origin(values, lane).or(tainted)
    }

    pub(super) fn atomic(&mut self, space: Space, op: Op, step: &Step, world: &mut World) {
        let operands = &self.program.operands;
        let (results, Some((&address, values))) =
            (&operands[step.results()], operands[step.arguments()].split_first())
        else {
            return;
        };
        self.tainted |= self.report_undefined(address, self.active, (Sink::Index, step.span), world);
        results.iter().for_each(|&result| self.registers[result as usize] = Lanes::splat(0));
        let join = |words: &[u32]| words.iter().rfold(0, |bits, &word| bits << 32 | u64::from(word));
        for (lane, first) in self.addresses(address, self.active & !self.helpers) {
            let old: Vec<u32> = (first..first + results.len()).map(|address| world.read(address)).collect();
            let given = self.words(values, lane);
            let (operand, expected) = given.split_at(old.len().min(given.len()));
            let new = change(op, join(&old), join(operand), join(expected), 32 * old.len() as u32);
            let before = world.origins.get(first).copied().flatten().map(|origin| origin.read_at(step.span));
            let after = self
                .origin_in_memory(space, values, lane, step, world)
                .or(before.filter(|_| op != Op::AtomicExchange));
            self.set_words(results, lane, &old);
            for (index, &result) in results.iter().enumerate() {
                world.write(first + index, (new >> (32 * index)) as u32, after);
                self.set_origin(result, lane, before);
            }
        }
    }
}

/// What an atomic operation makes of `old`, which has so many `bits`.
fn change(op: Op, old: u64, operand: u64, expected: u64, bits: u32) -> u64 {
    let signed = |&number: &u64| number.unbounded_shl(64 - bits) as i64;
    match op {
        Op::AtomicIAdd => old.wrapping_add(operand),
        Op::AtomicISub => old.wrapping_sub(operand),
        Op::AtomicSMin => std::cmp::min_by_key(old, operand, signed),
        Op::AtomicSMax => std::cmp::max_by_key(old, operand, signed),
        Op::AtomicUMin => old.min(operand),
        Op::AtomicUMax => old.max(operand),
        Op::AtomicAnd => old & operand,
        Op::AtomicOr => old | operand,
        Op::AtomicXor => old ^ operand,
        Op::AtomicCompareExchange if old != expected => old,
        _ => operand,
    }
}

impl World<'_> {
    fn read(&self, address: usize) -> u32 {
        self.memory.get(address).copied().unwrap_or(0)
    }

    pub fn write(&mut self, address: usize, word: u32, origin: Option<Origin>) {
        self.memory.get_mut(address).into_iter().for_each(|old| *old = word);
        self.origins.get_mut(address).into_iter().for_each(|old| *old = origin);
    }
}
