//! Addresses, loads, stores and atomic operations.

use shaderlens_ir::{Id, Operand};
use spirv::{Op, StorageClass};

use super::{Call, Decoder, Slot, Slots, ZERO};
use crate::code::{Action, Space};
use crate::{Cause, kernel};

pub fn space_of(class: StorageClass) -> Space {
    match class {
        StorageClass::Function | StorageClass::Private | StorageClass::Input | StorageClass::Output => {
            Space::Registers
        }
        StorageClass::Workgroup => Space::Workgroup,
        _ => Space::Resources,
    }
}

impl Decoder<'_> {
    pub(super) fn memory(&mut self, call: Call, op: Op) -> Option<Slots> {
        let pointer = call.at(0);
        let (class, pointee) = self.module.pointee(self.type_of(pointer)?)?;
        let (space, words) = (space_of(class), self.sizes.words(pointee));
        Some(match op {
            Op::AccessChain | Op::InBoundsAccessChain => vec![self.access(call, pointee)],
            Op::ArrayLength => vec![Slot::Constant(self.inputs.runtime_length)],
            Op::Load | Op::AtomicLoad => {
                let value = self.load(pointer)?;
                self.shorten(self.numeric(call.ty), value)
            }
            Op::CopyMemory => {
                self.check_size(words).ok()?;
                let (address, value) = (self.word(pointer), self.load(call.at(1))?);
                self.store(space, address, &value);
                Slots::new()
            }
            Op::Store | Op::AtomicStore => {
                let stored = call.at(if op == Op::Store { 1 } else { 3 });
                let (address, value) = (self.word(pointer), self.value(stored));
                self.record(call.id, Some(pointee), &value);
                self.store(space, address, &value);
                Slots::new()
            }
            Op::AtomicIIncrement | Op::AtomicIDecrement => {
                let op = if op == Op::AtomicIIncrement { Op::AtomicIAdd } else { Op::AtomicISub };
                let arguments = [self.word(pointer), Slot::Constant(1), ZERO];
                self.step(Action::Atomic(space, op), words, &arguments[..=words.min(2) as usize])
            }
            Op::AtomicExchange
            | Op::AtomicCompareExchange
            | Op::AtomicIAdd
            | Op::AtomicISub
            | Op::AtomicSMin
            | Op::AtomicUMin
            | Op::AtomicSMax
            | Op::AtomicUMax
            | Op::AtomicAnd
            | Op::AtomicOr
            | Op::AtomicXor => {
                let values = call.from(if op == Op::AtomicCompareExchange { 4 } else { 3 });
                let arguments: Slots =
                    [&pointer].into_iter().chain(values).flat_map(|&value| self.value(value)).collect();
                self.step(Action::Atomic(space, op), words, &arguments)
            }
            _ => return None,
        })
    }

    fn access(&mut self, call: Call, mut ty: Id) -> Slot {
        let mut address = self.word(call.at(0));
        for &index in call.from(1) {
            let index = self.word(index);
            let (part, start) = self.sizes.part(self.module, ty, index.known().unwrap_or(0));
            let offset = if self.module[ty].op == Op::TypeStruct {
                Slot::Constant(start)
            } else {
                let [length, stride] = [self.sizes.parts(ty), self.sizes.words(part)].map(Slot::Constant);
                let offset = self.apply(kernel::OFFSET, &[index, length, stride]);
                let is_outside = self.apply(kernel::UINT_GREATER_EQUAL, &[index, length]);
                self.undefine(Cause::IndexOutOfRange, is_outside, &[offset])[0]
            };
            (address, ty) = (self.advance(address, offset), part);
        }
        address
    }

    pub(super) fn advance(&mut self, address: Slot, offset: Slot) -> Slot {
        if offset == ZERO { address } else { self.apply(kernel::ADVANCE, &[address, offset]) }
    }

    pub(super) fn load(&mut self, pointer: Operand) -> Option<Slots> {
        let (class, pointee) = self.module.pointee(self.type_of(pointer)?)?;
        let (address, words) = (self.word(pointer), self.sizes.words(pointee));
        let variable = self.uses.root(self.module, pointer.id()?);
        Some(match (space_of(class), address) {
            (Space::Registers, Slot::Constant(first)) if first != u32::MAX => {
                self.snapshot(&(first..first + words).map(Slot::Fixed).collect::<Slots>())
            }
            (Space::Resources, _) if variable.is_some_and(|variable| !self.is_buffer(variable)) => {
                self.load_constant(address, words)
            }
            (space, _) => self.step(Action::Load(space), words, &[address]),
        })
    }

    /// Loads words of the resources that never change.
    pub(super) fn load_constant(&mut self, address: Slot, words: u32) -> Slots {
        let rest = address.known().and_then(|first| self.resources.memory.get(first as usize..));
        match rest.and_then(|rest| rest.get(..words as usize)) {
            Some(known) => known.iter().copied().map(Slot::Constant).collect(),
            None => self.step(Action::Load(Space::Resources), words, &[address]),
        }
    }

    pub(super) fn store(&mut self, space: Space, address: Slot, value: &[Slot]) {
        match (space, address) {
            (Space::Registers, Slot::Constant(first)) if first != u32::MAX => self.assign(first, value),
            _ => drop(self.step(Action::Store(space), 0, &[&[address], value].concat())),
        }
    }
}
