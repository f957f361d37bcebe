//! One instruction.

use shaderlens_base::{List, Span, id, named_enum};
use spirv::{Decoration, Op};

use crate::annotation::AnnotationId;
use crate::{Operand, Text};

id! {
    /// An [`Instruction`], and its result if it has one.
    pub struct Id;
}

bitflags::bitflags! {
    /// The decorations that are common on values.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Marks: u8 {
        /// `RelaxedPrecision`
        const RELAXED = 1 << 0;
        /// `NoContraction`
        const NO_CONTRACTION = 1 << 1;
        /// `NonUniform`
        const NON_UNIFORM = 1 << 2;
        /// An `out` parameter, whose memory is undefined when its function starts. SPIR-V has no word for that.
        const OUT_ONLY = 1 << 3;
    }
}

impl Marks {
    /// In the order of their bits.
    const DECORATIONS: [Decoration; 3] =
        [Decoration::RelaxedPrecision, Decoration::NoContraction, Decoration::NonUniform];

    /// The mark that stands for `decoration`.
    #[inline]
    pub fn of(decoration: Decoration) -> Option<Self> {
        Self::from_bits(1 << Self::DECORATIONS.iter().position(|&known| known == decoration)?)
    }

    /// The decoration that each mark stands for.
    pub fn decorations(self) -> impl Iterator<Item = Decoration> {
        Self::DECORATIONS
            .into_iter()
            .enumerate()
            .filter_map(move |(bit, decoration)| (self.bits() >> bit & 1 != 0).then_some(decoration))
    }
}

named_enum! {
    /// What a block was made for. It only names the label in listings.
    pub enum Role {
        Entry = "entry",
        Then = "if_then",
        Else = "if_else",
        IfEnd = "if_end",
        Loop = "loop",
        LoopTest = "loop_test",
        LoopBody = "loop_body",
        LoopContinue = "loop_continue",
        LoopEnd = "loop_end",
        Case = "case",
        Default = "default",
        SwitchEnd = "switch_end",
        Right = "logic_right",
        LogicEnd = "logic_end",
        Body = "body",
        Exit = "exit",
    }
}

/// An instruction. Its operands, name, decorations and neighbours are reached through the module.
#[derive(Clone, Copy, Debug)]
pub struct Instruction {
    /// The opcode.
    pub op: Op,
    /// The type of its result, if it has one.
    pub ty: Option<Id>,
    /// The source that it stands for.
    pub span: Span,
    /// The common decorations of its result.
    pub marks: Marks,
    /// For a label, what its block was made for.
    pub role: Option<Role>,
    /// Whether its name, if it has one, is written as an `OpName`. Otherwise only listings show it.
    pub is_name_written: bool,
    pub(crate) operands: List<Operand>,
    pub(crate) name: Option<Text>,
    /// The last entry of a ring, so that both ends are at hand.
    pub(crate) last_annotation: Option<AnnotationId>,
    pub(crate) parent: Option<Id>,
    pub(crate) previous: Option<Id>,
    pub(crate) next: Option<Id>,
    pub(crate) first: Option<Id>,
    pub(crate) last: Option<Id>,
}

impl Instruction {
    #[inline]
    pub(crate) const fn new(op: Op, ty: Option<Id>, operands: List<Operand>, span: Span) -> Self {
        Self {
            op,
            ty,
            span,
            marks: Marks::empty(),
            role: None,
            is_name_written: true,
            operands,
            name: None,
            last_annotation: None,
            parent: None,
            previous: None,
            next: None,
            first: None,
            last: None,
        }
    }

    /// Whether other instructions can refer to this one.
    #[inline]
    pub fn has_result(&self) -> bool {
        self.ty.is_some()
            || matches!(self.op, Op::Label | Op::String | Op::ExtInstImport | Op::DecorationGroup)
            || self.op.is_type() && self.op != Op::TypeForwardPointer
    }

    /// Whether this instruction ends a block.
    #[inline]
    pub fn is_terminator(&self) -> bool {
        matches!(
            self.op,
            Op::Branch
                | Op::BranchConditional
                | Op::Switch
                | Op::Return
                | Op::ReturnValue
                | Op::Kill
                | Op::TerminateInvocation
                | Op::Unreachable
                | Op::IgnoreIntersectionKHR
                | Op::TerminateRayKHR
                | Op::EmitMeshTasksEXT
        )
    }
}
