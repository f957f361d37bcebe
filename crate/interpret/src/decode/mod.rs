//! Turns a module into a [`Program`].
//!
//! Each value becomes a list of [`Slot`]s, one for each word, so building and taking apart composites costs nothing
//! at run time. Uniforms are known by now, and an operation on known words is done here, once. A pointer is one
//! word: its address.

mod allocate;
mod arithmetic;
mod composite;
mod derived;
mod domain;
mod emit;
mod flow;
mod geometry;
mod group;
mod image;
mod memory;
mod parts;
mod texture;
mod types;
mod uses;
mod variable;

use shaderlens_base::{Arena, List, Pool, Span, limits};
use shaderlens_ir::{Flow, Id, Marks, Module, Operand, Operation, PhiValues, Section};
use shaderlens_types::{Scalar, Type};
use spirv::{BuiltIn, Capability, Decoration, ExecutionMode, ExecutionModel, Op};

pub use self::allocate::check_registers;
use self::flow::Labels;
use self::types::Sizes;
use self::uses::Uses;
use crate::code::{Action, Program};
use crate::resources::Resources;
use crate::{Cause, Error, ErrorKind, Inputs, Settings, word};

/// Where one word of a value is, before registers are allocated.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Slot {
    /// It is this in every lane.
    Constant(u32),
    /// In this register, which can be written many times.
    Fixed(u32),
    /// It is the result of one step.
    Temporary(u32),
}

const ZERO: Slot = Slot::Constant(0);
const TRUE: Slot = Slot::Constant(u32::MAX);

impl Slot {
    const fn float(number: f32) -> Self {
        Self::Constant(number.to_bits())
    }

    fn known(self) -> Option<u32> {
        match self {
            Self::Constant(word) => Some(word),
            _ => None,
        }
    }
}

/// The words of a value.
type Slots = Vec<Slot>;

struct Decoder<'a> {
    module: &'a Module,
    flow: &'a Flow,
    inputs: &'a Inputs,
    settings: &'a Settings,
    resources: &'a mut Resources,
    uses: Uses,
    phi_values: PhiValues,
    sizes: Sizes,
    values: Arena<Id, List<Slot>>,
    slots: Pool<Slot>,
    /// The first register of each phi, parameter and function result.
    homes: Arena<Id, Option<u32>>,
    labels: Labels,
    /// The program so far. Its steps point into `operands`, and its registers are the fixed ones.
    program: Program,
    operands: Vec<Slot>,
    /// The condition of each block.
    conditions: Vec<Slot>,
    temporaries: u32,
    /// The source and the marks of the instruction at hand.
    span: Span,
    marks: Marks,
}

/// Decodes the first entry point of a valid module, and binds its uniforms, buffers and textures in `resources`.
pub fn decode(
    module: &Module,
    inputs: &Inputs,
    settings: &Settings,
    resources: &mut Resources,
) -> Result<Program, Error> {
    let (model, main) = entry_point(module)?;
    let flow = Flow::new(module);
    let mut decoder = Decoder {
        module,
        flow: &flow,
        inputs,
        settings,
        resources,
        uses: Uses::new(module, &flow),
        phi_values: PhiValues::new(module, Section::Functions.id()),
        sizes: Sizes::new(module),
        values: Arena::filled(List::EMPTY, module.bound()),
        slots: Pool::default(),
        homes: Arena::filled(None, module.bound()),
        labels: Labels::new(module, &flow),
        program: Program::new(model),
        operands: Vec::new(),
        conditions: Vec::new(),
        temporaries: 0,
        span: Span::NONE,
        marks: Marks::empty(),
    };
    module.section(Section::Globals).try_for_each(|id| decoder.instruction(id))?;
    decoder.execution_modes();
    decoder.functions(main)?;
    decoder.allocate()
}

fn entry_point(module: &Module) -> Result<(ExecutionModel, Id), Error> {
    let entry = module.section(Section::EntryPoints).next();
    let Some(&[Operand::ExecutionModel(model), Operand::Id(main), ..]) = entry.map(|id| module.operands(id))
    else {
        return Err(Error::unsupported("a module without an entry point", Span::NONE));
    };
    let lacking = match model {
        _ if module.has_capability(Capability::PhysicalStorageBufferAddresses) => "buffer references",
        _ if module.has_capability(Capability::RayQueryKHR) => "ray queries",
        ExecutionModel::Vertex | ExecutionModel::Fragment | ExecutionModel::GLCompute => {
            return Ok((model, main));
        }
        ExecutionModel::TessellationControl | ExecutionModel::TessellationEvaluation => {
            "tessellation shaders"
        }
        ExecutionModel::Geometry => "geometry shaders",
        _ => "mesh or ray-tracing shaders",
    };
    Err(Error::unsupported(lacking, module[main].span))
}

impl Decoder<'_> {
    fn execution_modes(&mut self) {
        let module = self.module;
        let size = |this: &Self, words: &[Slot]| {
            [0, 1, 2].map(|axis| {
                words.get(axis).and_then(|word| word.known()).unwrap_or(this.program.workgroup_size[axis])
            })
        };
        for id in module.section(Section::ExecutionModes) {
            let [_, Operand::ExecutionMode(mode), values @ ..] = module.operands(id) else { continue };
            self.program.has_integer_centres |= *mode == ExecutionMode::PixelCenterInteger;
            if matches!(mode, ExecutionMode::LocalSize | ExecutionMode::LocalSizeId) {
                let words: Slots = values.iter().map(|&value| self.word(value)).collect();
                self.program.workgroup_size = size(self, &words);
            }
        }
        let builtin = [BuiltIn::WorkgroupSize.into()];
        let is_size = |&id: &Id| module.decoration(id, None, Decoration::BuiltIn) == Some(&builtin);
        if let Some(constant) = module.section(Section::Globals).find(is_size) {
            self.program.workgroup_size = size(self, &self.slots[self.values[constant]]);
        }
    }

    /// Decodes any instruction that does not end a block.
    fn instruction(&mut self, id: Id) -> Result<(), Error> {
        let instruction = &self.module[id];
        (self.span, self.marks) = (instruction.span, instruction.marks);
        if instruction.op.is_type() {
            return self.declare_type(id);
        }
        if instruction.op != Op::Variable {
            self.check_size(instruction.ty.map_or(0, |ty| self.sizes.words(ty)))?;
        }
        let mut value = match self.module.operation(id) {
            (_, [Operand::Op(op), operands @ ..]) => self.operation(id, Operation::Core(*op), operands),
            (operation, operands) => self.operation(id, operation, operands),
        }?;
        if self.uses.leaves_loop(id) && instruction.op != Op::Phi {
            value = self.keep_for_finished_lanes(&value);
        }
        if self.flow.block_of(self.module, id).is_some() {
            self.record(id, instruction.ty, &value);
        }
        self.values[id] = self.slots.add(value);
        Ok(())
    }

    /// Fails unless there is room for a step on each of `words` more words.
    fn check_size(&self, words: u32) -> Result<(), Error> {
        let taken = self.program.steps.len().max(self.slots.total_len() / 4).max(self.operands.len() / 8);
        if taken.saturating_add(words as usize) <= limits::RUN_STEPS {
            return Ok(());
        }
        let message = format!("the shader has more than the interpreter's {} steps", limits::RUN_STEPS);
        Err(Error { kind: ErrorKind::TooLarge, message, span: self.span })
    }

    fn operation(&mut self, id: Id, operation: Operation, operands: &[Operand]) -> Result<Slots, Error> {
        let call = Call { id, ty: self.module[id].ty, operands };
        let Operation::Core(op) = operation else { return self.arithmetic(call, operation) };
        Ok(match op {
            Op::Variable => vec![self.variable(id)?],
            Op::Phi => self.home(id),
            Op::FunctionCall => self.call(call)?,
            Op::ControlBarrier => self.barrier(call),
            Op::DemoteToHelperInvocation => self.step(Action::Demote, 0, &[]),
            Op::IsHelperInvocationEXT => self.step(Action::Helpers, 1, &[]),
            Op::SelectionMerge | Op::LoopMerge | Op::MemoryBarrier | Op::Nop | Op::AssumeTrueKHR => {
                Slots::new()
            }
            // The instructions of other sets that give nothing only print or describe.
            Op::ExtInst | Op::ExtInstWithForwardRefsKHR
                if call.ty.is_some_and(|ty| self.module[ty].op == Op::TypeVoid) =>
            {
                Slots::new()
            }
            _ => {
                let families = [
                    Self::composite,
                    Self::memory,
                    Self::derivative,
                    Self::image,
                    Self::texture,
                    Self::group,
                ];
                match families.into_iter().find_map(|family| family(self, call, op)) {
                    Some(value) => value,
                    None => self.arithmetic(call, operation)?,
                }
            }
        })
    }

    /// The words of an operand. A literal is one word.
    fn value(&mut self, operand: Operand) -> Slots {
        let Operand::Id(id) = operand else {
            return operand.word().map(Slot::Constant).into_iter().collect();
        };
        let value = self.slots[self.values[id]].to_vec();
        if self.module[id].op == Op::Undef {
            self.undefine(Cause::Uninitialised, TRUE, &value)
        } else {
            value
        }
    }

    /// The first word of an operand.
    fn word(&mut self, operand: Operand) -> Slot {
        self.value(operand).first().copied().unwrap_or(ZERO)
    }

    /// The type of an operand.
    fn type_of(&self, operand: Operand) -> Option<Id> {
        self.module[operand.id()?].ty
    }

    /// `ty` as a scalar, vector or matrix type.
    fn numeric(&self, ty: Option<Id>) -> Type {
        ty.and_then(|ty| self.module.value_type(ty)).unwrap_or(Type::Void)
    }

    fn record(&mut self, id: Id, ty: Option<Id>, value: &[Slot]) {
        if self.settings.watch.is_some() && self.numeric(ty) != Type::Void {
            self.step(Action::Record(id, self.numeric(ty)), 0, value);
        }
    }

    /// Reports the first NaN in `value`, if it has the type `ty` and checks are on.
    fn look_for_nan(&mut self, ty: Type, value: &[Slot]) {
        if self.settings.checks && word::scalar(ty) == Scalar::Float {
            let may_be_nan = |word: &&Slot| word.known().is_none_or(|word| f32::from_bits(word).is_nan());
            value.iter().filter(may_be_nan).for_each(|&word| self.warn(Cause::NotANumber, word));
        }
    }
}

/// An instruction with its type and operands. For a function of `GLSL.std.450`, those are only its arguments.
#[derive(Clone, Copy)]
struct Call<'a> {
    id: Id,
    ty: Option<Id>,
    operands: &'a [Operand],
}

impl Call<'_> {
    fn at(self, position: usize) -> Operand {
        self.operands.get(position).copied().unwrap_or(Operand::Literal(0))
    }

    fn from(&self, position: usize) -> &[Operand] {
        self.operands.get(position..).unwrap_or_default()
    }
}
