//! What a finished program must keep to. virglrenderer lets several of these faults pass with only a line in its log.

use std::fmt;

use shaderlens_base::{Span, limits};

use super::{
    Bits, Declaration, Details, File, Instruction, Line, Opcode, Program, Register, Semantic, Shape,
};

/// Why a program cannot be made.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    /// The source of what is at fault, if the builder was told.
    pub span: Span,
    /// What is wrong.
    pub message: String,
}

impl Fault {
    #[cold]
    pub(crate) fn new(span: Span, message: impl Into<String>) -> Self {
        Self { span, message: message.into() }
    }

    pub(crate) fn too_many(span: Span, most: u32, what: &str) -> Self {
        Self::new(span, format!("TGSI has room for {most} {what}, and this shader needs more"))
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Fault {}

impl Program {
    pub(super) fn check(&self) -> Result<(), Fault> {
        self.declarations.iter().try_for_each(check_room)?;
        let mut open = Vec::new();
        for (line, span) in &self.lines {
            if let Line::Instruction(instruction) = line {
                let fault = nest(instruction.opcode, *span, &mut open).or_else(|| self.misuse(instruction));
                if let Some(fault) = fault {
                    return Err(Fault::new(*span, format!("`{}` {fault}", instruction.opcode.name())));
                }
                if instruction
                    .registers()
                    .any(|it| it.file == File::Immediate && it.index >= limits::TGSI_IMMEDIATES)
                {
                    return Err(Fault::too_many(*span, limits::TGSI_IMMEDIATES, "immediates"));
                }
            }
        }
        open.pop().map_or(Ok(()), |(opcode, span)| {
            Err(Fault::new(span, format!("`{}` is never ended", opcode.name())))
        })
    }

    fn misuse(&self, instruction: &Instruction) -> Option<&'static str> {
        let Instruction { opcode, destination, sources, sampler } = instruction;
        let is_modified_integer = |(source, &bits): (&super::Source, &Bits)| {
            bits == Bits::Integer && (source.is_negated || source.is_absolute)
        };
        let constants = instruction.registers().filter(|register| register.file == File::Constant);
        let written = destination.map(|destination| destination.register);
        Some(if sources.len() != opcode.sources().len() {
            "has the wrong number of sources"
        } else if destination.is_none() != (opcode.shape() == Shape::Control) {
            "is added with `control` just if it has no destination"
        } else if sampler.is_some() != (opcode.shape() == Shape::Lookup) {
            "is added with `lookup` just if it reads a texture"
        } else if destination.is_some_and(|destination| destination.mask.is_empty()) {
            "writes no component"
        } else if sources.iter().any(|source| source.register.file == File::Output) {
            "reads an output"
        } else if sources.iter().zip(opcode.sources()).any(is_modified_integer) {
            "negates an integer, or takes its absolute value, with a modifier that is for floats"
        } else if constants
            .chain(written)
            .any(|register| register.address.is_some_and(|address| address.0 != 0))
        {
            "indexes a constant or its destination by another address register than the first"
        } else if !instruction.registers().all(|register| self.declares(register)) {
            "uses a register that is not declared"
        } else {
            return None;
        })
    }

    fn declares(&self, Register { file, group, index, .. }: Register) -> bool {
        match file {
            File::Immediate => (index as usize) < self.immediates.len(),
            File::Temporary if group == 0 => index < self.temporaries,
            _ => self.declarations.iter().any(|Declaration { first, count, .. }| {
                (first.file, first.group) == (file, group) && index.wrapping_sub(first.index) < *count
            }),
        }
    }
}

impl Instruction {
    fn registers(&self) -> impl Iterator<Item = Register> {
        let written = self.destination.map(|destination| destination.register);
        self.sources.iter().map(|source| source.register).chain(written)
    }
}

fn check_room(&Declaration { first, count, details, span }: &Declaration) -> Result<(), Fault> {
    let end = first.index.saturating_add(count);
    let (needed, most, what) = match (first.file, details) {
        (_, Details::Varying { semantic: Semantic::Generic(slot), .. }) => {
            (slot.saturating_add(1), limits::TGSI_SLOTS, "varyings")
        }
        (_, Details::Varying { semantic: Semantic::Color(slot), .. }) => {
            (slot.saturating_add(1), 8, "colours")
        }
        (File::Input, Details::None) => (end, limits::TGSI_SLOTS, "attributes"),
        (File::Sampler, _) => (end, limits::TGSI_SLOTS, "samplers"),
        (File::Constant, _) if first.group >= limits::TGSI_SLOTS => {
            (u32::MAX, limits::TGSI_SLOTS, "constant buffers")
        }
        (File::Constant, _) => (end, limits::TGSI_REGISTERS, "registers in a constant buffer"),
        (File::Temporary, _) => (end, limits::TGSI_REGISTERS, "temporaries"),
        (File::Address, _) => (end, 3, "address registers"),
        _ => return Ok(()),
    };
    if needed > most { Err(Fault::too_many(span, most, what)) } else { Ok(()) }
}

/// Keeps `open`, the constructs that have yet to end, and says what is wrong with `opcode` in them.
fn nest(opcode: Opcode, span: Span, open: &mut Vec<(Opcode, Span)>) -> Option<&'static str> {
    use Opcode::*;
    let is_in_place = match opcode {
        Else => matches!(open.pop(), Some((Uif, _))),
        EndIf => matches!(open.pop(), Some((Uif | Else, _))),
        EndLoop => matches!(open.pop(), Some((BeginLoop, _))),
        Break | Continue => open.iter().rev().any(|&(construct, _)| construct == BeginLoop),
        _ => true,
    };
    if matches!(opcode, Uif | Else | BeginLoop) {
        open.push((opcode, span));
    }
    (!is_in_place).then_some("is not in the construct that it belongs to")
}
