//! What a module that was read has beyond one that was lowered: its own ids and lines, and instructions and
//! enumerants that nothing here knows.
//!
//! An instruction that the IR cannot model is *wrapped*: its first operand is an [`Operand::Opcode`], which the
//! writers put in place of its `op`. That is then a [`StandIn`], so no pass takes it for anything that it knows.

use std::fmt;

use shaderlens_base::Id as _;
use spirv::Op;

use crate::spelling::Spelt;
use crate::{Id, Module, Operand, Operation, Section, Text};

/// Where an instruction stood in the module that was read. It is the default for all others.
#[derive(Clone, Copy, Debug, Default)]
pub struct Origin {
    /// The number of its result, or 0.
    pub number: u32,
    /// What assembly text called its result, unless that was a number.
    pub label: Option<Text>,
    /// The `OpLine` or `OpNoLine` in force. These have no place in the module, so passes never meet one.
    pub line: Option<Id>,
    /// Whether it is a global that is written after the functions, since it may speak of them.
    pub is_trailing: bool,
}

/// The name of an enumerant, mask or opcode that came with the module.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Spelling(u16);

/// All that the IR knows of a wrapped instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StandIn {
    /// It declares a type.
    Type,
    /// It is a constant, whose value is not known.
    Constant,
    /// It ends the invocation.
    Terminator,
    /// It may do anything.
    Other,
}

impl StandIn {
    /// An opcode of this kind that no pass looks into.
    pub const fn op(self) -> Op {
        match self {
            Self::Type => Op::TypeOpaque,
            Self::Constant => Op::ConstantSampler,
            Self::Terminator => Op::TerminateRayKHR,
            Self::Other => Op::AsmCallINTEL,
        }
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Foreign {
    origins: Vec<Origin>,
    spellings: Vec<Text>,
    /// Above the number of every origin.
    bound: u32,
    is_opaque: bool,
}

impl Module {
    /// Where `id` stood in the module that was read.
    #[inline]
    pub fn origin(&self, id: Id) -> Origin {
        self.foreign.origins.get(id.index()).copied().unwrap_or_default()
    }

    /// Records where `id` stood.
    #[inline]
    pub fn set_origin(&mut self, id: Id, origin: Origin) {
        if self.foreign.origins.len() <= id.index() {
            self.foreign.origins.resize(self.bound(), Origin::default());
        }
        self.foreign.origins[id.index()] = origin;
        self.foreign.bound = self.foreign.bound.max(origin.number + 1);
    }

    /// The number under which listings show `id`: the one that it was read with, or else one that is free.
    pub fn shown_number(&self, id: Id) -> u32 {
        match self.origin(id).number {
            0 => self.foreign.bound + id.index() as u32,
            number => number,
        }
    }

    /// Whether the module has words of which nobody knows if they are ids. Then anything may be in use, so it
    /// must not be changed, and ids are written with the numbers that they were read with.
    pub fn is_opaque(&self) -> bool {
        self.foreign.is_opaque
    }

    /// Makes the module [opaque](Self::is_opaque). Any number below `bound` may be an id.
    pub fn make_opaque(&mut self, bound: u32) {
        self.foreign.is_opaque = true;
        self.foreign.bound = self.foreign.bound.max(bound);
    }

    /// Stores a name for [`Operand::Named`] or [`Operand::Opcode`], unless there are 65,536 already.
    pub fn add_spelling(&mut self, name: &str) -> Option<Spelling> {
        let spelling = Spelling(self.foreign.spellings.len().try_into().ok()?);
        let text = self.add_text(name);
        self.foreign.spellings.push(text);
        Some(spelling)
    }

    /// The name that was stored.
    pub fn spelling(&self, spelling: Spelling) -> &str {
        &self[self.foreign.spellings[usize::from(spelling.0)]]
    }

    /// The opcode of `id` as SPIR-V spells it, such as `OpFAdd`, also if it is wrapped.
    pub fn op_name(&self, id: Id) -> impl fmt::Display {
        fmt::from_fn(move |f| match self.operands(id).first() {
            Some(&Operand::Opcode(_, Some(name))) => write!(f, "Op{}", self.spelling(name)),
            Some(&Operand::Opcode(opcode, None)) => write!(f, "opcode {opcode}"),
            _ => f.write_str("Op").and_then(|()| f.write_str(Op::NAMES.of(self[id].op as u32))),
        })
    }

    /// The name of the extended instruction set that `id` is from, if it is from one.
    pub fn instruction_set(&self, id: Id) -> Option<&str> {
        let is_extended = matches!(self[id].op, Op::ExtInst | Op::ExtInstWithForwardRefsKHR);
        match *self.operands(self.operands(id).first().filter(|_| is_extended)?.id()?) {
            [Operand::Text(name)] => Some(&self[name]),
            _ => None,
        }
    }

    /// Whether `id` only describes the source for a debugger, as `DebugDeclare` does.
    #[inline]
    pub fn is_debug_info(&self, id: Id) -> bool {
        matches!(self[id].op, Op::ExtInst | Op::ExtInstWithForwardRefsKHR)
            && matches!(self.operation(id).0, Operation::Core(_))
            && self.instruction_set(id).is_some_and(|set| set.contains("DebugInfo"))
    }

    /// What is written in the place of `section`, without what that holds.
    pub(crate) fn written(&self, section: Section) -> impl Iterator<Item = Id> {
        let has_trailing = section == Section::Functions && !self.foreign.origins.is_empty();
        let globals = self.section(Section::Globals).take(if has_trailing { usize::MAX } else { 0 });
        let own = self.section(section).filter(|&id| !self.origin(id).is_trailing);
        own.chain(globals.filter(|&id| self.origin(id).is_trailing))
    }
}

/// Tells a writer where lines go.
#[derive(Default)]
pub(crate) struct Lines {
    current: Option<Id>,
}

impl Lines {
    /// The `OpLine` or `OpNoLine` to write before `id`. What passes made goes on with the line before it.
    #[inline]
    pub fn before(&mut self, module: &Module, id: Id) -> Option<Id> {
        let line = module.origin(id).line?;
        let follows_merge = module
            .previous(id)
            .is_some_and(|previous| matches!(module[previous].op, Op::SelectionMerge | Op::LoopMerge));
        (!follows_merge && self.current.replace(line) != Some(line)).then_some(line)
    }

    /// A line ends with its block.
    #[inline]
    pub fn after(&mut self, module: &Module, id: Id) {
        if self.current.is_some() && module[id].is_terminator() {
            self.current = None;
        }
    }
}
