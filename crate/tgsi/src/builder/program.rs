//! A finished shader, and its text.

use std::fmt::{self, Write as _};

use arrayvec::ArrayVec;
use shaderlens_base::{Listing, Span};

use super::{
    Component, Declaration, Destination, Details, File, Immediate, Mask, Opcode, Property, Register, Sampler,
    Source, Stage,
};

/// Deeper control flow is indented no further, so that the text grows only with the number of instructions.
const MOST_INDENTS: usize = 16;

/// A finished shader. It is displayed as the text that Mesa and virglrenderer read.
#[derive(Clone, Debug)]
pub struct Program {
    pub(super) stage: Stage,
    pub(super) properties: Vec<Property>,
    pub(super) declarations: Vec<Declaration>,
    pub(super) temporaries: u32,
    pub(super) immediates: Vec<Immediate>,
    pub(super) lines: Vec<(Line, Span)>,
}

#[derive(Clone, Debug)]
pub(super) enum Line {
    Instruction(Instruction),
    /// Not TGSI: what a phi gives, and the registers that it is made from on each way to it.
    Phi(Destination, Vec<Vec<Source>>),
}

#[derive(Clone, Debug)]
pub(super) struct Instruction {
    pub opcode: Opcode,
    pub destination: Option<Destination>,
    pub sources: ArrayVec<Source, 4>,
    pub sampler: Option<Sampler>,
}

impl Program {
    pub(super) fn new(stage: Stage) -> Self {
        Self {
            stage,
            properties: Vec::new(),
            declarations: Vec::new(),
            temporaries: 0,
            immediates: Vec::new(),
            lines: Vec::new(),
        }
    }

    /// The number of instructions, with the final `END`.
    pub fn instruction_count(&self) -> u32 {
        self.lines.len() as u32 + 1
    }

    /// The number of `TEMP` registers, with those of arrays.
    pub fn temporary_count(&self) -> u32 {
        self.temporaries
    }

    /// The text, with a range of source for each line that has one.
    pub fn listing(&self) -> Listing {
        let mut listing = Listing::default();
        listing.text.reserve(self.lines.len() * 48 + 256);
        let mut add = |depth: usize, text: &dyn fmt::Display, span| {
            (0..depth.min(MOST_INDENTS)).for_each(|_| listing.text.push_str("  "));
            let start = listing.offset();
            write!(listing.text, "{text}").ok();
            listing.mark(start, span);
            listing.text.push('\n');
        };
        add(0, &self.stage, Span::NONE);
        self.properties.iter().for_each(|property| add(0, &format_args!("PROPERTY {property}"), Span::NONE));
        self.declarations.iter().for_each(|declaration| add(0, declaration, declaration.span));
        for (index, immediate) in self.immediates.iter().enumerate() {
            add(0, &format_args!("IMM[{index}] {immediate}"), Span::NONE);
        }
        let mut depth = 0_usize;
        for (line, span) in &self.lines {
            let is =
                |opcodes: [Opcode; 3]| matches!(line, Line::Instruction(it) if opcodes.contains(&it.opcode));
            depth = depth.saturating_sub(is([Opcode::Else, Opcode::EndIf, Opcode::EndLoop]).into());
            add(depth, line, *span);
            depth += usize::from(is([Opcode::Uif, Opcode::Else, Opcode::BeginLoop]));
        }
        add(0, &"END", Span::NONE);
        listing
    }
}

impl fmt::Display for Program {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.listing().text)
    }
}

impl fmt::Display for Declaration {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Register { file, group, index, .. } = self.first;
        write!(f, "DCL {file}")?;
        if file == File::Constant {
            write!(f, "[{group}]")?;
        }
        match self.count {
            1 => write!(f, "[{index}]")?,
            count => write!(f, "[{index}..{}]", index.saturating_add(count - 1))?,
        }
        match self.details {
            Details::None if file == File::Temporary && group != 0 => write!(f, ", ARRAY({group})"),
            Details::None => Ok(()),
            Details::View(target, channel) => write!(f, "\nDCL SVIEW[{index}], {target}, {channel}"),
            Details::Varying { semantic, interpolation, is_invariant } => {
                write!(f, ", {semantic}")?;
                interpolation.iter().try_for_each(|interpolation| write!(f, ", {interpolation}"))?;
                f.write_str(if is_invariant { ", INVARIANT" } else { "" })
            }
        }
    }
}

impl fmt::Display for Immediate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_decimal = self.is_float && self.values.iter().all(|&bits| survives_as_decimal(bits));
        f.write_str(if is_decimal { "FLT32 {" } else { "UINT32 {" })?;
        for index in 0..4 {
            let (bits, end) =
                (self.values.get(index).copied().unwrap_or(0), if index < 3 { ", " } else { "}" });
            if is_decimal { write!(f, "{:?}{end}", f32::from_bits(bits))? } else { write!(f, "{bits}{end}")? }
        }
        Ok(())
    }
}

/// virglrenderer hands floats on to its driver with eight digits, and some need nine. Integers keep every bit.
fn survives_as_decimal(bits: u32) -> bool {
    let value = f32::from_bits(bits);
    bits == 0 || value.is_normal() && format!("{value:.7e}").parse() == Ok(value)
}

impl fmt::Display for Line {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (destination, arrivals) = match self {
            Self::Instruction(instruction) => return instruction.fmt(f),
            Self::Phi(destination, arrivals) => (destination, arrivals),
        };
        write!(f, "PHI {destination}")?;
        for sources in arrivals {
            f.write_str(if sources.is_empty() { ", undefined" } else { "," })?;
            for (index, source) in sources.iter().enumerate() {
                write!(f, "{}{source}", if index == 0 { " " } else { " & " })?;
            }
        }
        Ok(())
    }
}

impl fmt::Display for Instruction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.opcode.name())?;
        let mut separator = " ";
        if let Some(destination) = self.destination {
            f.write_str(if destination.is_saturated { "_SAT" } else { "" })?;
            f.write_str(if destination.is_precise { "_PRECISE " } else { " " })?;
            destination.fmt(f)?;
            separator = ", ";
        }
        for source in &self.sources {
            f.write_str(std::mem::replace(&mut separator, ", "))?;
            source.fmt(f)?;
        }
        let Some(Sampler { register, target, texel_offset, .. }) = self.sampler else { return Ok(()) };
        write!(f, ", {register}, {target}")?;
        texel_offset.iter().try_for_each(|Source { register, swizzle: [x, y, z, _], .. }| {
            write!(f, ", {register}.{x}{y}{z}")
        })
    }
}

impl fmt::Display for Register {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { file, group, index, address } = *self;
        f.write_str(file.name())?;
        if file == File::Constant {
            write!(f, "[{group}]")?;
        }
        let Some(address) = address else { return write!(f, "[{index}]") };
        write!(f, "[ADDR[{}].x+{index}]", address.0)?;
        if file == File::Temporary && group != 0 { write!(f, "({group})") } else { Ok(()) }
    }
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let bar = if self.is_absolute { "|" } else { "" };
        f.write_str(if self.is_negated { "-" } else { "" })?;
        f.write_str(bar)?;
        self.register.fmt(f)?;
        if self.swizzle != Self::IDENTITY {
            f.write_char('.')?;
            self.swizzle.iter().try_for_each(|component| f.write_str(component.name()))?;
        }
        f.write_str(bar)
    }
}

impl fmt::Display for Destination {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.register.fmt(f)?;
        if self.mask == Mask::all() {
            return Ok(());
        }
        f.write_char('.')?;
        let mut written = Component::ALL.iter().filter(|&&component| self.mask.contains(component.into()));
        written.try_for_each(|component| f.write_str(component.name()))
    }
}
