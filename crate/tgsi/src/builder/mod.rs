//! The builder, through which all TGSI is made.

mod check;
mod declaration;
mod opcode;
mod operand;
mod program;

use arrayvec::ArrayVec;
use shaderlens_base::{Span, limits};

pub use self::check::Fault;
pub use self::declaration::{Channel, Interpolation, Property, Semantic, Stage, TextureTarget};
use self::declaration::{Declaration, Details, Immediate};
pub use self::opcode::Opcode;
pub(crate) use self::opcode::{Bits, Shape};
pub use self::operand::{Address, Component, Destination, Mask, Sampler, Source};
pub(crate) use self::operand::{File, Register};
pub use self::program::Program;
use self::program::{Instruction, Line};

/// Makes a [`Program`]. Declarations and instructions can be given in any order, and declaring something twice gives
/// the same register. Nothing fails before [`finish`](Self::finish).
///
/// ```
/// use shaderlens_tgsi::{Builder, Channel, Interpolation, Opcode, Semantic, Stage, TextureTarget};
///
/// let mut builder = Builder::new(Stage::Fragment);
/// let place = builder.input(Semantic::Generic(0), Interpolation::Perspective);
/// let picture = builder.sampler(0, TextureTarget::Flat, Channel::Float);
/// let (tint, floor) = (builder.constants(0, 1), builder.floats(&[0.25]));
/// let (texel, color) = (builder.temporary(), builder.output(Semantic::Color(0)));
/// builder.lookup(Opcode::Tex, texel, &[place], picture);
/// builder.emit(Opcode::Mad, color.saturate(), &[texel.source(), tint, floor]);
///
/// assert_eq!(builder.finish()?.to_string(), "\
/// FRAG
/// DCL IN[0], GENERIC[0], PERSPECTIVE
/// DCL OUT[0], COLOR[0]
/// DCL SAMP[0]
/// DCL SVIEW[0], 2D, FLOAT
/// DCL CONST[0][0]
/// DCL TEMP[0]
/// IMM[0] FLT32 {0.25, 0.0, 0.0, 0.0}
/// TEX TEMP[0], IN[0], SAMP[0], 2D
/// MAD_SAT OUT[0], TEMP[0], CONST[0][0], IMM[0].xxxx
/// END
/// ");
/// # Ok::<(), shaderlens_tgsi::Fault>(())
/// ```
#[derive(Clone, Debug)]
pub struct Builder {
    program: Program,
    /// The temporaries that were released, the lowest last.
    released: Vec<u32>,
    arrays: u32,
    span: Span,
}

impl Builder {
    /// A builder for an empty shader. A vertex shader's first output is its position, as virglrenderer expects.
    pub fn new(stage: Stage) -> Self {
        let mut builder =
            Self { program: Program::new(stage), released: Vec::new(), arrays: 0, span: Span::NONE };
        if stage == Stage::Vertex {
            builder.output(Semantic::Position);
        }
        builder
    }

    /// The shader, unless something was asked for that TGSI does not allow.
    ///
    /// ```
    /// use shaderlens_tgsi::{Builder, Opcode, Stage};
    ///
    /// let mut builder = Builder::new(Stage::Vertex);
    /// builder.control(Opcode::BeginLoop, &[]);
    /// assert_eq!(builder.finish().unwrap_err().to_string(), "`BGNLOOP` is never ended");
    /// ```
    pub fn finish(self) -> Result<Program, Fault> {
        let program = self.finish_unchecked();
        program.check().map(|()| program)
    }

    /// For showing a shader that is not yet within TGSI's limits.
    pub(crate) fn finish_unchecked(mut self) -> Program {
        let order = |each: &Declaration| {
            let Register { file, group, index, .. } = each.first;
            (file as u64) << 32 | u64::from(if file == File::Constant { group } else { index })
        };
        shaderlens_base::sort_by_key(&mut self.program.declarations, order);
        self.program
    }

    /// Says which source the declarations and instructions that follow stand for, in [`Program::listing`].
    pub fn set_source(&mut self, span: Span) {
        self.span = span;
    }

    /// Gives the shader a property.
    pub fn property(&mut self, property: Property) {
        if !self.program.properties.contains(&property) {
            self.program.properties.push(property);
        }
    }

    /// The input of a vertex shader that the vertex element `index` feeds.
    pub fn attribute(&mut self, index: u32) -> Source {
        Source::new(self.declare(Register::new(File::Input, index), 1, Details::None))
    }

    /// An input of a fragment shader.
    pub fn input(&mut self, semantic: Semantic, interpolation: Interpolation) -> Source {
        Source::new(self.varying(File::Input, semantic, Some(interpolation), false))
    }

    /// [`Semantic::VertexId`] or [`Semantic::InstanceId`].
    pub fn system_value(&mut self, semantic: Semantic) -> Source {
        Source::new(self.varying(File::SystemValue, semantic, None, false))
    }

    /// An output, which can be written but not read.
    pub fn output(&mut self, semantic: Semantic) -> Destination {
        Destination::new(self.varying(File::Output, semantic, None, false))
    }

    /// An output that is the same in every shader that computes it the same way.
    pub fn invariant_output(&mut self, semantic: Semantic) -> Destination {
        Destination::new(self.varying(File::Output, semantic, None, true))
    }

    /// The first register of a constant buffer that has at least `count`. [`Source::offset`] gives the others.
    ///
    /// ```
    /// use shaderlens_tgsi::{Builder, Component, Opcode, Semantic, Stage};
    ///
    /// let mut builder = Builder::new(Stage::Vertex);
    /// let (palette, choice, address) = (builder.constants(1, 16), builder.attribute(0), builder.address(0));
    /// let color = builder.output(Semantic::Generic(0));
    /// builder.emit(Opcode::Uarl, address.into(), &[choice.splat(Component::X)]);
    /// builder.emit(Opcode::Mov, color, &[palette.offset(8).indexed(address)]);
    /// assert!(builder.finish()?.to_string().contains("MOV OUT[1], CONST[1][ADDR[0].x+8]"));
    /// # Ok::<(), shaderlens_tgsi::Fault>(())
    /// ```
    pub fn constants(&mut self, buffer: u32, count: u32) -> Source {
        let first = Register { group: buffer, ..Register::new(File::Constant, 0) };
        Source::new(self.declare(first, count.max(1), Details::None))
    }

    /// The texture and sampler of a unit.
    pub fn sampler(&mut self, unit: u32, target: TextureTarget, channel: Channel) -> Sampler {
        let register = self.declare(Register::new(File::Sampler, unit), 1, Details::View(target, channel));
        Sampler { register, target, channel, texel_offset: None }
    }

    /// The address register `index`, which is 0, 1 or 2. virglrenderer indexes constants and destinations by the first,
    /// whichever is named, so [`finish`](Self::finish) allows no other there.
    pub fn address(&mut self, index: u8) -> Address {
        self.declare(Register::new(File::Address, 0), u32::from(index) + 1, Details::None);
        Address(index)
    }

    /// A temporary that is not in use: the lowest that was released, or else a new one.
    ///
    /// ```
    /// use shaderlens_tgsi::{Builder, Stage};
    ///
    /// let mut builder = Builder::new(Stage::Vertex);
    /// let (first, second) = (builder.temporary(), builder.temporary());
    /// builder.release(second);
    /// builder.release(first);
    /// assert_eq!([builder.temporary(), builder.temporary()], [first, second]);
    /// ```
    pub fn temporary(&mut self) -> Destination {
        let index = self.released.pop().unwrap_or_else(|| self.add_temporaries(0, 1).index);
        Destination::new(Register::new(File::Temporary, index))
    }

    /// Lets [`temporary`](Self::temporary) give `temporary` out again. Other registers are left as they are.
    pub fn release(&mut self, temporary: Destination) {
        if let Register { file: File::Temporary, group: 0, index, .. } = temporary.register
            && let Err(place) = self.released.binary_search_by(|other| index.cmp(other))
        {
            self.released.insert(place, index);
        }
    }

    /// The first of `count` new temporaries that can be indexed.
    pub fn temporary_array(&mut self, count: u32) -> Destination {
        self.arrays += 1;
        Destination::new(self.add_temporaries(self.arrays, count.max(1)))
    }

    /// An immediate with up to four floats, of which the last is repeated. Values are pooled.
    ///
    /// ```
    /// use shaderlens_tgsi::{Builder, Stage};
    ///
    /// let mut builder = Builder::new(Stage::Vertex);
    /// assert_eq!(builder.floats(&[0.5, 2.0]).to_string(), "IMM[0].xyyy");
    /// assert_eq!(builder.floats(&[2.0, 3.0, 0.5]).to_string(), "IMM[0].yzxx");
    /// assert_eq!(builder.floats(&[4.0, 5.0]).to_string(), "IMM[1].xyyy");
    /// ```
    pub fn floats(&mut self, values: &[f32]) -> Source {
        self.immediate(true, padded(values).map(f32::to_bits))
    }

    /// An immediate with up to four integers, of which the last is repeated. Values are pooled.
    pub fn integers(&mut self, values: &[u32]) -> Source {
        self.immediate(false, padded(values))
    }

    /// Adds an instruction that computes something.
    pub fn emit(&mut self, opcode: Opcode, destination: Destination, sources: &[Source]) {
        self.add(opcode, Some(destination), sources, None);
    }

    /// Adds an instruction that reads a texture.
    pub fn lookup(&mut self, opcode: Opcode, destination: Destination, sources: &[Source], sampler: Sampler) {
        self.add(opcode, Some(destination), sources, Some(sampler));
    }

    /// Adds an instruction that has no destination, such as [`Opcode::Uif`] or [`Opcode::Kill`].
    pub fn control(&mut self, opcode: Opcode, sources: &[Source]) {
        self.add(opcode, None, sources, None);
    }

    /// Adds a line that shows a phi, to a program that is only for showing.
    pub(crate) fn phi(&mut self, destination: Destination, arrivals: Vec<Vec<Source>>) {
        self.program.lines.push((Line::Phi(destination, arrivals), self.span));
    }

    /// The number of instructions so far.
    pub(crate) fn position(&self) -> u32 {
        self.program.lines.len() as u32
    }

    pub(crate) fn immediate(&mut self, is_float: bool, values: [u32; 4]) -> Source {
        let pool = &mut self.program.immediates;
        let is_new = |known: &Immediate, at: usize| {
            !known.values.contains(&values[at]) && !values[..at].contains(&values[at])
        };
        let lacking = |known: &Immediate| (0..4).filter(|&at| is_new(known, at)).count();
        // Past the limit the program is lost anyway, and searching would only delay the error.
        let find = |fits: &dyn Fn(&Immediate) -> bool| {
            let searched = if pool.len() > limits::TGSI_IMMEDIATES as usize { &[] } else { pool.as_slice() };
            searched.iter().position(|known| known.is_float == is_float && fits(known))
        };
        let index = find(&|known| lacking(known) == 0)
            .or_else(|| find(&|known| lacking(known) <= known.values.remaining_capacity()))
            .unwrap_or(pool.len());
        if index == pool.len() {
            pool.push(Immediate { is_float, values: ArrayVec::new() });
        }
        let known = &mut pool[index].values;
        let swizzle = values.map(|value| {
            Component::ALL[known.iter().position(|&own| own == value).unwrap_or_else(|| {
                known.push(value);
                known.len() - 1
            })]
        });
        Source::new(Register::new(File::Immediate, index as u32)).swizzle(swizzle)
    }

    fn add(
        &mut self,
        opcode: Opcode,
        destination: Option<Destination>,
        sources: &[Source],
        sampler: Option<Sampler>,
    ) {
        // virglrenderer computes a scalar opcode for each component, where Mesa reads only `x`. This suits both.
        let is_scalar = opcode.shape() == Shape::Scalar;
        let spelt = |source: &Source| if is_scalar { source.splat(Component::X) } else { *source };
        // No opcode takes four, so a fourth is kept only to be reported.
        let sources = sources.iter().take(4).map(spelt).collect();
        let instruction = Instruction { opcode, destination, sources, sampler };
        self.program.lines.push((Line::Instruction(instruction), self.span));
    }

    fn declare(&mut self, first: Register, count: u32, details: Details) -> Register {
        match self.program.declarations.iter_mut().find(|known| known.first == first) {
            Some(known) => known.count = known.count.max(count),
            None => self.program.declarations.push(Declaration { first, count, details, span: self.span }),
        }
        first
    }

    fn varying(
        &mut self,
        file: File,
        semantic: Semantic,
        interpolation: Option<Interpolation>,
        is_invariant: bool,
    ) -> Register {
        let mut index = 0;
        for known in self.program.declarations.iter_mut().filter(|known| known.first.file == file) {
            if let Details::Varying { semantic: own, is_invariant: was_invariant, .. } = &mut known.details
                && *own == semantic
            {
                *was_invariant |= is_invariant;
                known.span = if known.span.is_none() { self.span } else { known.span };
                return known.first;
            }
            index += 1;
        }
        self.declare(
            Register::new(file, index),
            1,
            Details::Varying { semantic, interpolation, is_invariant },
        )
    }

    fn add_temporaries(&mut self, array: u32, count: u32) -> Register {
        let program = &mut self.program;
        let first = Register { group: array, ..Register::new(File::Temporary, program.temporaries) };
        program.temporaries = program.temporaries.saturating_add(count);
        match program.declarations.iter_mut().rfind(|known| known.first.file == File::Temporary) {
            Some(last) if last.first.group == array => last.count += count,
            _ => {
                let span = if array == 0 { Span::NONE } else { self.span };
                program.declarations.push(Declaration { first, count, details: Details::None, span });
            }
        }
        first
    }
}

fn padded<T: Copy + Default>(values: &[T]) -> [T; 4] {
    std::array::from_fn(|index| values.get(index).or(values.last()).copied().unwrap_or_default())
}
