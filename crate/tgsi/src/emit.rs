//! Hands the code to the builder, with its temporaries in their registers and its indices in address registers.

use arrayvec::ArrayVec;
use shaderlens_base::Arena;

use crate::allocate::Allocation;
use crate::builder::{Address, Bits, Builder, Component, Destination, Mask, Opcode, Register, Shape, Source};
use crate::group::IDENTITY;
use crate::machine::{Action, Arrival, Index, Instruction, Machine, Operand, Phi, Place, positions};

/// The address registers.
const FOR_OPERANDS: u8 = 0;
const FOR_SAMPLERS: u8 = 1;

/// A program that is ready to be finished.
pub struct Emitted {
    pub builder: Builder,
    /// For each instruction of the code, how many of the builder's come before it.
    pub positions: Vec<u32>,
    /// The index of the allocation's first register. Arrays come before it.
    pub first_register: u32,
}

pub fn emit(machine: &Machine, allocation: &Allocation) -> Emitted {
    let mut builder = machine.interface.clone();
    let registers: Vec<_> = (0..allocation.registers).map(|_| builder.temporary().register).collect();
    let first_register = registers.first().map_or(0, |register| register.index);
    let mut arrivals = Arena::<Phi, Vec<&Arrival>>::filled(Vec::new(), machine.phis.len());
    machine.arrivals.iter().for_each(|arrival| arrivals[arrival.phi].push(arrival));
    let mut emitter = Emitter { machine, allocation, builder, registers, addresses: [None; 2] };
    let mut positions = Vec::with_capacity(machine.code.len());
    for instruction in &machine.code {
        emitter.builder.set_source(instruction.span);
        match instruction.action {
            Action::Run(opcode) => emitter.instruction(opcode, instruction.clone()),
            Action::Phi(phi) => emitter.phi(instruction, &arrivals[phi]),
            Action::Forget | Action::Removed => {}
        }
        let is_emitted = matches!(instruction.action, Action::Run(_) | Action::Phi(_));
        positions.push(emitter.builder.position() - u32::from(is_emitted));
    }
    Emitted { builder: emitter.builder, positions, first_register }
}

struct Emitter<'a> {
    machine: &'a Machine,
    allocation: &'a Allocation,
    builder: Builder,
    registers: Vec<Register>,
    /// What each address register was loaded from, while that still holds the same.
    addresses: [Option<Source>; 2],
}

impl Emitter<'_> {
    fn instruction(&mut self, opcode: Opcode, mut instruction: Instruction) {
        if let Place::Temporary(temporary) = instruction.destination {
            let (_, components) = self.allocation.homes[temporary];
            instruction.permute(|position| components[position]);
        }
        let destination = self.destination(&instruction);
        let read = |(operand, &bits)| self.source(operand, bits);
        let sources: ArrayVec<_, 3> = instruction.sources.iter().zip(opcode.sources()).map(read).collect();
        match (destination, instruction.texture) {
            (None, _) => self.builder.control(opcode, &sources),
            (Some(destination), None) => self.builder.emit(opcode, destination, &sources),
            (Some(destination), Some(texture)) => {
                let mut sampler = texture.sampler;
                sampler.register.address = texture.index.map(|index| self.address(index, FOR_SAMPLERS));
                sampler.texel_offset = texture.texel_offset.map(|texels| self.builder.integers(&texels));
                self.builder.lookup(opcode, destination, &sources, sampler);
            }
        }
        let is_overwritten = |loaded: &mut Source| {
            destination.is_some_and(|to| {
                to.register == loaded.register && to.mask.contains(loaded.swizzle[0].into())
            })
        };
        for address in &mut self.addresses {
            address.take_if(|loaded| opcode.shape() == Shape::Control || is_overwritten(loaded));
        }
    }

    fn phi(&mut self, instruction: &Instruction, arrivals: &[&Arrival]) {
        let Some(destination) = self.destination(instruction) else { return };
        let mut sources = |arrival: &&Arrival| {
            let operands = Operand::covering(arrival.lanes, instruction.mask);
            operands.map(|operand| self.source(&operand, Bits::Untyped)).collect()
        };
        let arrivals = arrivals.iter().map(&mut sources).collect();
        self.builder.phi(destination, arrivals);
    }

    fn destination(&mut self, instruction: &Instruction) -> Option<Destination> {
        let register = match instruction.destination {
            Place::Undefined | Place::Immediate => return None,
            Place::Temporary(temporary) => self.registers[self.allocation.homes[temporary].0],
            Place::Fixed(register, index) => {
                Register { address: index.map(|it| self.address(it, FOR_OPERANDS)), ..register }
            }
        };
        let Instruction { mask, is_saturated, is_precise, .. } = *instruction;
        Some(Destination { register, mask: Mask::from_bits_retain(mask), is_saturated, is_precise })
    }

    fn source(&mut self, operand: &Operand, bits: Bits) -> Source {
        let picks = filled(operand);
        let (register, components) = match operand.origin.place {
            Place::Undefined | Place::Immediate => {
                // How a value is declared only decides how it is shown.
                let looks_like_float = |&bits: &u32| bits == 0 || f32::from_bits(bits).is_normal();
                let is_float =
                    bits == Bits::Float || bits == Bits::Untyped && picks.iter().all(looks_like_float);
                return self.builder.immediate(is_float, picks);
            }
            Place::Temporary(temporary) => {
                let (register, components) = self.allocation.homes[temporary];
                (self.registers[register], components)
            }
            Place::Fixed(register, index) => (
                Register { address: index.map(|index| self.address(index, FOR_OPERANDS)), ..register },
                IDENTITY,
            ),
        };
        let mut swizzle = picks.map(|pick| Component::ALL[components[pick as usize]]);
        let is_in_place = positions(operand.reads).all(|position| swizzle[position] as usize == position);
        if is_in_place && operand.reads.count_ones() > 1 {
            swizzle = Source::IDENTITY;
        }
        Source {
            register,
            swizzle,
            is_negated: operand.origin.is_negated,
            is_absolute: operand.origin.is_absolute,
        }
    }

    /// Has the address register `slot` hold `index`.
    fn address(&mut self, index: Index, slot: u8) -> Address {
        let wanted = self.source(&Operand::new(&[self.machine.indices[index]; 4], 1), Bits::Integer);
        let address = self.builder.address(slot);
        if self.addresses[usize::from(slot)].replace(wanted) != Some(wanted) {
            self.builder.emit(Opcode::Uarl, address.into(), &[wanted]);
        }
        address
    }
}

/// The picks of `operand`, where each position that is not read repeats one that is.
fn filled(operand: &Operand) -> [u32; 4] {
    let mut last = positions(operand.reads).next().unwrap_or(0);
    IDENTITY.map(|position| {
        if operand.reads >> position & 1 != 0 {
            last = position;
        }
        operand.picks[last]
    })
}
