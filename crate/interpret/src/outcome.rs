//! What a run gives.

use std::fmt;

use shaderlens_base::{Span, limits, named_enum};
use shaderlens_eval::Undefined;
use shaderlens_ir::Id;
use shaderlens_types::{Type, Value};

use crate::{Invocation, word};

/// Why a program has no [`Outcome`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    /// The kind of reason.
    pub kind: ErrorKind,
    /// The reason in words.
    pub message: String,
    /// The part of the source that it is about, if there is one.
    pub span: Span,
}

/// The kinds of [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    /// The program needs something that the interpreter lacks.
    Unsupported,
    /// It needs more memory than the limits allow.
    TooLarge,
    /// It used up its budget of steps. The span is the loop's.
    Endless,
    /// A value or a texture does not suit the input that it was given for.
    Input,
}

impl Error {
    pub(crate) fn unsupported(what: &str, span: Span) -> Self {
        Self { kind: ErrorKind::Unsupported, message: format!("the interpreter does not run {what}"), span }
    }

    pub(crate) fn too_large(what: &str, span: Span) -> Self {
        let message =
            format!("{what} would take more than the interpreter's {} MiB", limits::RUN_BYTES >> 20);
        Self { kind: ErrorKind::TooLarge, message, span }
    }

    pub(crate) fn input(message: String) -> Self {
        Self { kind: ErrorKind::Input, message, span: Span::NONE }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

/// Why a value is undefined, or suspect.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    /// An output was never written.
    Unwritten,
    /// A variable was read before it was written.
    Uninitialised,
    /// An `out` parameter was not written, or was read before that.
    OutParameter,
    /// An index is outside its array, vector or matrix.
    IndexOutOfRange,
    /// A texel is outside its texture.
    TexelOutOfRange,
    /// A derivative needs a neighbouring pixel that went another way, or was discarded.
    DivergentDerivative,
    /// A subgroup operation reads from an invocation that takes no part in it.
    InactiveInvocation,
    /// A floating-point number is too large or too small for the integer that it becomes.
    ConversionOutOfRange,
    /// An operation got operands for which it promises no result.
    Domain(Undefined),
    /// Invocations that run together stored different values at one address.
    Race,
    /// It follows from undefined behaviour that is reported for itself.
    Consequence,
    /// The first NaN of the run. It is not undefined, but seldom meant.
    NotANumber,
}

impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Unwritten => "this output is not written, so it is undefined",
            Self::Uninitialised => "this is read before it has a value",
            Self::OutParameter => "this `out` parameter is undefined until its function writes it",
            Self::IndexOutOfRange => "the index is out of range",
            Self::TexelOutOfRange => "the texel is outside the texture",
            Self::DivergentDerivative => {
                "a derivative is undefined where neighbouring pixels go different ways"
            }
            Self::InactiveInvocation => "this reads from an invocation that is not active",
            Self::ConversionOutOfRange => "the number does not fit the integer type",
            Self::Domain(undefined) => undefined.name(),
            Self::Race => "several invocations write different values to one place",
            Self::Consequence => "this follows from earlier undefined behaviour",
            Self::NotANumber => "the first NaN arises here",
        })
    }
}

named_enum! {
    /// Where an undefined value starts to matter.
    pub enum Sink {
        /// : from there on, all that the invocation does is undefined.
        Branch = "decides a branch",
        Index = "is used as an index",
        Memory = "is stored in memory",
        Output = "reaches an output",
    }
}

/// Undefined behaviour that a run met. Each place and cause is reported once.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Finding {
    /// What is wrong.
    pub cause: Cause,
    /// Where it arose.
    pub span: Span,
    /// Where the undefined value came to matter. What is only suspect is reported where it arises, and has none.
    pub reached: Option<(Sink, Span)>,
    /// The first invocation in which it happened.
    pub invocation: Invocation,
}

/// The value that an instruction gave, or stored, in the watched invocation.
#[derive(Clone, Debug, PartialEq)]
pub struct Observation {
    /// The instruction, in the module of the watched stage.
    pub id: Id,
    /// Its source.
    pub span: Span,
    /// The type of the value: a scalar, a vector or a matrix.
    pub ty: Type,
    /// The components.
    pub values: Vec<Value>,
    /// Why some component is undefined, if checks are on and one is.
    pub undefined: Option<Cause>,
}

/// Something that a program writes: one value for each pixel, vertex or texel, or a single one in a buffer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Output {
    /// A name that all forms of the shader share. Colours are `location 0` and so on, whatever the source calls them.
    pub name: String,
    /// The block that holds it, as in [`Leaf::block`](crate::Leaf::block).
    pub block: Option<String>,
    /// The type of each value: a scalar, a vector or a matrix.
    pub ty: Type,
    pub(crate) words: Vec<u32>,
    /// A flag for each word; empty if checks are off.
    pub(crate) undefined: Vec<bool>,
}

impl Output {
    /// The components of all its values, one after another.
    pub fn values(&self) -> impl ExactSizeIterator<Item = Value> {
        word::decode_all(&self.words, self.ty)
    }

    /// Whether the component at this position of [`values`](Self::values) is known to be undefined.
    pub fn is_undefined(&self, component: usize) -> bool {
        self.undefined.get(component * word::count(word::scalar(self.ty))).is_some_and(|&flag| flag)
    }

    /// Each value as a colour, with what it lacks taken from (0, 0, 0, 1).
    fn colours(&self) -> impl Iterator<Item = [f32; 4]> {
        self.words.chunks(word::size(self.ty)).map(|words| {
            let mut colour = [0.0, 0.0, 0.0, 1.0];
            for (channel, value) in colour.iter_mut().zip(word::decode_all(words, self.ty)) {
                *channel = word::number(value) as f32;
            }
            colour
        })
    }
}

/// All that a run leaves behind.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Outcome {
    /// The outputs of the vertex shader, vertex by vertex.
    pub vertices: Vec<Output>,
    /// The outputs of the fragment shader, row by row from `gl_FragCoord.y` = 0.5. Pixels not drawn are zero.
    pub pixels: Vec<Output>,
    /// For each pixel, whether a fragment covered it and was not discarded.
    pub drawn: Vec<bool>,
    /// The members of storage blocks, the atomic counters and the storage images, at the end.
    pub buffers: Vec<Output>,
    /// The undefined behaviour that was met, if checks are on.
    pub findings: Vec<Finding>,
    /// The values in the watched invocation, in the order that it computed them.
    pub observations: Vec<Observation>,
    /// The steps that were taken, as [`Settings::budget`](crate::Settings::budget) counts them.
    pub steps: u64,
}

impl Outcome {
    /// The colours at the lowest location, as the shader wrote them. Pixels that were not drawn are all zero.
    pub fn colours(&self) -> Vec<[f32; 4]> {
        let mut colours = vec![[0.0; 4]; self.drawn.len()];
        let written = self.pixels.iter().filter(|output| output.name.starts_with("location")).take(1);
        for ((colour, value), &is_drawn) in
            colours.iter_mut().zip(written.flat_map(Output::colours)).zip(&self.drawn)
        {
            if is_drawn {
                *colour = value;
            }
        }
        colours
    }

    /// Those colours as an 8-bit target would hold them, in the same order of rows. Integers stay as they are.
    pub fn rgba8(&self) -> Vec<u8> {
        let is_integer = self.pixels.first().is_some_and(|output| word::scalar(output.ty).is_integer());
        let scale = if is_integer { 1.0 } else { 255.0 };
        self.colours().as_flattened().iter().map(|channel| (channel * scale + 0.5) as u8).collect()
    }

    /// Adds the outcome of the [parts](crate::Job::run_parts) that follow this one's.
    pub fn append(&mut self, mut next: Self) {
        for (own, mut more) in self.pixels.iter_mut().zip(next.pixels) {
            own.words.append(&mut more.words);
            own.undefined.append(&mut more.undefined);
        }
        self.drawn.append(&mut next.drawn);
        next.findings.into_iter().for_each(|finding| self.report(finding));
        self.observations.append(&mut next.observations);
        self.steps += next.steps;
    }

    pub(crate) fn report(&mut self, finding: Finding) {
        let is_same = |known: &Finding| {
            known.cause == finding.cause && (known.span == finding.span || known.cause == Cause::NotANumber)
        };
        if self.findings.len() < limits::FINDINGS && !self.findings.iter().any(is_same) {
            self.findings.push(finding);
        }
    }
}
