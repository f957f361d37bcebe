//! SPIR-V's grammar: what each instruction and enumerant is called, and which operands follow it.

use std::fmt;

use shaderlens_ir::Operand;
use spirv::Op;

include!(concat!(env!("OUT_DIR"), "/grammar.rs"));

/// An instruction, an enumerant, or one bit of a mask.
pub struct Member {
    /// For an instruction, without `Op`.
    pub name: &'static str,
    pub number: u32,
    pub slots: &'static [Slot],
}

/// A place for operands.
#[derive(Clone, Copy)]
pub struct Slot {
    pub kind: Kind,
    pub count: Count,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Count {
    One,
    Optional,
    Any,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    ResultType,
    Result,
    Id,
    Integer,
    Float,
    String,
    /// A number of the result's type.
    Number,
    /// An instruction of the set before it, with its operands.
    Extended,
    /// The opcode of an `OpSpecConstantOp`, with its operands.
    Operation,
    /// A number of a selector's type, and a label.
    Case,
    IdAndInteger,
    TwoIds,
    /// An enumerant or a mask, with the operands that it brings.
    Named(Family),
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::ResultType => "a result type",
            Self::Result => "a result",
            Self::Id | Self::IdAndInteger | Self::TwoIds => "an id",
            Self::Integer | Self::Float | Self::Number | Self::Case => "a number",
            Self::String => "a string",
            Self::Extended => "an extended instruction",
            Self::Operation => "an opcode",
            Self::Named(family) => return write!(f, "a value of `{family:?}`"),
        })
    }
}

/// The operands of an instruction of a set that is not known, or that is only for tools.
pub const ANY_IDS: &[Slot] = &[Slot { kind: Kind::Id, count: Count::Any }];

struct Table {
    is_mask: bool,
    /// In the order of their numbers.
    members: &'static [Member],
    /// In the order of the names, among which are aliases.
    numbers: &'static [(&'static str, u32)],
}

/// The opcode with this number, if the `spirv` crate has it.
#[inline]
pub fn op(opcode: u32) -> Option<Op> {
    CORE_OPS.get(opcode as usize).copied().unwrap_or_else(|| Op::from_u32(opcode))
}

/// The instruction that has this opcode.
#[inline]
pub fn instruction(opcode: u32) -> Option<&'static Member> {
    match CORE_POSITIONS.get(opcode as usize) {
        Some(&position) => {
            Some(&Family::Op.table().members[usize::from(position)]).filter(|it| it.number == opcode)
        }
        None => Family::Op.member(opcode),
    }
}

/// An extended instruction set.
#[derive(Clone, Copy)]
pub struct Set {
    pub family: Option<Family>,
    /// Whether it changes nothing that a shader does. Then all operands are ids, also in instructions that are new.
    pub is_non_semantic: bool,
}

impl Set {
    pub fn named(name: &str) -> Self {
        let is_non_semantic = name.starts_with("NonSemantic.");
        let stem = |name: &'_ str| name.trim_end_matches(|it: char| it == '.' || it.is_ascii_digit()).len();
        let is_it =
            |known: &str| known == name || is_non_semantic && known[..stem(known)] == name[..stem(name)];
        Self { family: SETS.iter().find(|set| is_it(set.0)).map(|set| set.1), is_non_semantic }
    }

    /// The operands of instruction `number`, unless the set is known to lack it.
    pub fn slots(self, number: u32) -> Option<&'static [Slot]> {
        match self.family.filter(|_| !self.is_non_semantic) {
            Some(family) => Some(family.member(number)?.slots),
            None => Some(ANY_IDS),
        }
    }
}

impl Member {
    /// The operands of an instruction that has a typed result, without those two.
    pub fn arguments(&self) -> Option<&'static [Slot]> {
        match self.slots {
            [Slot { kind: Kind::ResultType, .. }, _, rest @ ..] => Some(rest),
            _ => None,
        }
    }

    /// Which of an instruction's operands is its result.
    #[inline]
    pub fn result_position(&self) -> Option<usize> {
        match self.slots.first()?.kind {
            Kind::Result => Some(0),
            Kind::ResultType => Some(1),
            _ => None,
        }
    }

    /// The operands of this instruction inside an `OpSpecConstantOp`, unless it could never stand there.
    pub fn spec_arguments(&self) -> Option<&'static [Slot]> {
        self.arguments()
            .filter(|slots| slots.iter().all(|slot| matches!(slot.kind, Kind::Id | Kind::Integer)))
    }
}

macro_rules! modelled {
    (enums: $($name:ident),*; masks: $($mask:ident),*;) => {
        /// The IR's own operand for `word`, if it has one.
        #[inline]
        pub fn operand(self, word: u32) -> Option<Operand> {
            match self {
                $(Self::$name => spirv::$name::from_u32(word).map(Operand::$name),)*
                $(Self::$mask => spirv::$mask::from_bits(word).map(Operand::$mask),)*
                Self::GlslStd450 => spirv::GlslStd450Op::from_u32(word).map(Operand::GlslStd450Op),
                // As lowering writes it.
                Self::DebugPrintf => Some(Operand::Literal(word)),
                _ => None,
            }
        }

        /// rspirv's tables leave out the names that enumerants once had, but the `spirv` crate parses them.
        fn former_name(self, name: &str) -> Option<u32> {
            match self {
                $(Self::$name => name.parse::<spirv::$name>().ok().map(|value| value as u32),)*
                _ => None,
            }
        }
    };
}

impl Family {
    modelled! {
        enums: AddressingModel, BuiltIn, Capability, Decoration, Dim, ExecutionMode, ExecutionModel, GroupOperation,
            ImageFormat, MemoryModel, SourceLanguage, StorageClass;
        masks: FunctionControl, ImageOperands, LoopControl, MemoryAccess, SelectionControl;
    }

    #[inline]
    fn table(self) -> &'static Table {
        &TABLES[self as usize]
    }

    pub fn is_mask(self) -> bool {
        self.table().is_mask
    }

    pub fn member(self, number: u32) -> Option<&'static Member> {
        let members = self.table().members;
        // The low numbers have few gaps, so such a member stands at or just before its own number.
        if number < 64 {
            let nearest =
                members[..members.len().min(number as usize + 1)].iter().rfind(|it| it.number <= number);
            return nearest.filter(|member| member.number == number);
        }
        Some(&members[members.binary_search_by_key(&number, |member| member.number).ok()?])
    }

    /// The numbers of the members that `word` is made of, in the order in which their operands follow.
    #[inline]
    pub fn parts(self, word: u32) -> impl Iterator<Item = u32> {
        let is_whole = !self.is_mask() || word == 0;
        let rests = std::iter::successors(Some(word), move |&rest| {
            Some(rest & rest.wrapping_sub(1)).filter(|&rest| rest != 0 && !is_whole)
        });
        rests.map(move |rest| if is_whole { rest } else { rest & rest.wrapping_neg() })
    }

    /// The name of `word`, if every part of it has one.
    pub fn spell(self, word: u32) -> Option<String> {
        let names: Option<Vec<_>> = self.parts(word).map(|part| Some(self.member(part)?.name)).collect();
        Some(names?.join("|"))
    }

    pub fn number(self, name: &str) -> Option<u32> {
        let numbers = self.table().numbers;
        let position = numbers.binary_search_by_key(&name, |entry| entry.0).ok();
        position.map(|position| numbers[position].1).or_else(|| self.former_name(name))
    }

    pub fn names(self) -> impl Iterator<Item = &'static str> {
        self.table().members.iter().map(|member| member.name)
    }
}

/// Something that reads the operands of one instruction.
pub trait Operands {
    type Fault;

    /// Whether the instruction has no more.
    fn is_at_end(&self) -> bool;

    /// Reads one operand, or finds that it is missing.
    fn operand(&mut self, kind: Kind) -> Result<(), Self::Fault>;

    /// Fills `slots`.
    #[inline]
    fn fill(&mut self, slots: &[Slot]) -> Result<(), Self::Fault> {
        for slot in slots {
            let mut is_needed = slot.count == Count::One;
            while is_needed || !self.is_at_end() {
                self.operand(slot.kind)?;
                is_needed = false;
                if slot.count != Count::Any {
                    break;
                }
            }
            // These bring their own operands in place of the rest.
            if matches!(slot.kind, Kind::Extended | Kind::Operation) {
                break;
            }
        }
        Ok(())
    }
}
