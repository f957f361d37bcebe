//! A shader as the machine runs it: blocks of steps on registers that each hold one word for 64 invocations.

use std::ops::Range;

use shaderlens_base::Span;
use shaderlens_ir::Id;
use shaderlens_types::Type;
use spirv::{BuiltIn, ExecutionModel, GroupOperation, Op};

use crate::Cause;
use crate::evaluation::Evaluation;
use crate::kernel;
use crate::texture::Lookup;

/// Where an address points.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Space {
    /// To a register, of which each invocation has its own lane.
    Registers,
    /// To a word that a workgroup shares.
    Workgroup,
    /// To a word of a uniform, a buffer or an image.
    Resources,
}

/// What a [`Step`] does. Unless it says otherwise, it may write the lanes that are not running too.
#[derive(Clone, Copy)]
pub enum Action {
    /// Computes one register from three.
    Kernel(kernel::Loop),
    /// Takes the second argument where the first is true, and else the third.
    Select,
    /// Copies one register.
    Copy,
    /// Copies the lanes that are running.
    Assign,
    /// Reads the words from an address on.
    Load(Space),
    /// Writes the other arguments from the address in the first on.
    Store(Space),
    /// Changes the scalar at an address, lane after lane, and gives what it was.
    Atomic(Space, Op),
    /// Gives the change of a register across each quad.
    Derive(Derivative),
    /// Reads a texture.
    Lookup(Lookup),
    /// Has the evaluator compute this entry of [`Program::evaluations`], lane by lane.
    Evaluate(u32),
    /// Combines running lanes with such an entry. The arguments are the value, the identity and the cluster's size.
    Scan(u32, GroupOperation),
    /// Gives the running lanes in which the argument is true, as two words.
    Ballot,
    /// Gives the first argument in the lane that the second names.
    Shuffle,
    /// Gives the lanes that only run for the sake of derivatives.
    Helpers,
    /// Makes the running lanes such helpers.
    Demote,
    /// Copies the second argument, which is undefined where the first is true.
    Undefine(Cause),
    /// Reports the lanes in which the argument is true, or for [`Cause::NotANumber`] in which it is that.
    Warn(Cause),
    /// Records the value of an instruction in the watched lane.
    Record(Id, Type),
}

/// A kind of derivative.
#[derive(Clone, Copy)]
pub struct Derivative {
    pub is_vertical: bool,
    /// Whether the whole quad takes it from its first row or column.
    pub is_coarse: bool,
    /// Whether the register has its value in lanes that are not running too, as an input does.
    pub is_everywhere: bool,
}

/// One action on registers, which are its results and then its arguments in [`Program::operands`]. No result is
/// also an argument.
#[derive(Clone, Copy)]
pub struct Step {
    pub action: Action,
    pub first_result: u32,
    pub first_argument: u32,
    pub end: u32,
    pub span: Span,
}

impl Step {
    #[inline]
    pub fn results(&self) -> Range<usize> {
        self.first_result as usize..self.first_argument as usize
    }

    #[inline]
    pub fn arguments(&self) -> Range<usize> {
        self.first_argument as usize..self.end as usize
    }
}

/// Where the lanes go at the end of a [`Block`]. Blocks are named by their position.
#[derive(Clone, Copy)]
pub enum Exit {
    /// To a later block.
    Jump(u32),
    /// Back to the start of a loop.
    Repeat(u32),
    /// To one of two later blocks, by [`Block::condition`].
    Branch { yes: u32, no: u32 },
    /// Through the blocks of a function, and then to the next block.
    Call { start: u32, end: u32 },
    /// To the next block, once the whole workgroup is here.
    Barrier,
    /// Out of the function.
    Return,
    /// Nowhere: they are discarded.
    Kill,
}

/// Steps that run together. The blocks of a loop are neighbours, and only [`Exit::Repeat`] goes backwards.
#[derive(Clone)]
pub struct Block {
    pub steps: Range<u32>,
    /// What it takes from the budget.
    pub cost: u32,
    pub exit: Exit,
    /// The register that decides a branch.
    pub condition: u32,
    /// The source of its exit.
    pub span: Span,
    /// The innermost loop that it is in, in [`Program::loops`].
    pub inside: Option<u32>,
}

/// A loop, as far as an endless one must be named.
#[derive(Clone, Copy)]
pub struct Loop {
    pub header: u32,
    pub span: Span,
    pub inside: Option<u32>,
}

/// How a varying changes across a triangle.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Interpolation {
    #[default]
    Smooth,
    NoPerspective,
    Flat,
}

/// What decorations say about an input or an output.
#[derive(Clone, Copy, Default)]
pub struct Qualifiers {
    pub builtin: Option<BuiltIn>,
    pub location: Option<u32>,
    pub component: u32,
    /// The input of dual-source blending that it goes to.
    pub index: u32,
    pub interpolation: Interpolation,
}

/// A scalar, vector or matrix that a stage takes or gives.
#[derive(Clone)]
pub struct Port {
    pub name: String,
    pub ty: Type,
    /// The registers of its words.
    pub registers: Range<usize>,
    pub qualifiers: Qualifiers,
    /// Whether any instruction mentions its variable.
    pub is_used: bool,
    pub span: Span,
}

/// One stage.
pub struct Program {
    pub model: ExecutionModel,
    pub steps: Vec<Step>,
    pub operands: Vec<u32>,
    /// The first block starts the shader, and the second ends it.
    pub blocks: Vec<Block>,
    pub loops: Vec<Loop>,
    pub evaluations: Vec<Evaluation>,
    /// The number of registers.
    pub registers: usize,
    /// The registers that never change, each with its word.
    pub constants: Vec<(u32, u32)>,
    pub inputs: Vec<Port>,
    pub outputs: Vec<Port>,
    /// The words that a workgroup shares, with the source of each variable.
    pub shared: Vec<(Range<usize>, Span)>,
    pub workgroup_size: [u32; 3],
    /// Whether `gl_FragCoord` counts from the middle of the first pixel.
    pub has_integer_centres: bool,
}

impl Program {
    pub fn new(model: ExecutionModel) -> Self {
        Self {
            model,
            steps: Vec::new(),
            operands: Vec::new(),
            blocks: Vec::new(),
            loops: Vec::new(),
            evaluations: Vec::new(),
            registers: 0,
            constants: Vec::new(),
            inputs: Vec::new(),
            outputs: Vec::new(),
            shared: Vec::new(),
            workgroup_size: [1; 3],
            has_integer_centres: false,
        }
    }
}
