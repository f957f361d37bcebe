//! The expression or the statement for each instruction.

mod arithmetic;
mod atomic;
mod bits;
mod build;
mod composite;
mod convert;
mod group;
mod image;
mod lookup;
mod memory;
mod pair;
mod precision;

use shaderlens_ast::{Expr, ExprId, ExprKind};
use shaderlens_base::Extension;
use shaderlens_builtins::Function;
use shaderlens_ir::{Id, Meaning, Operand, Operation};
use shaderlens_opt::Inspect;
use shaderlens_types::{Scalar, Type};
use smallvec::SmallVec;
use spirv::{GlslStd450Op as Glsl, Op};

use crate::body::{Effects, Node};
use crate::lifter::Lifter;

type Exprs = SmallVec<[ExprId; 4]>;

/// An operation, of an instruction or of a specialisation constant.
#[derive(Clone, Copy)]
pub(crate) struct Operands<'a> {
    pub operation: Operation,
    pub operands: &'a [Operand],
    /// The type of its result.
    pub ty: Type,
}

impl Operands<'_> {
    fn id(&self, position: usize) -> Option<Id> {
        self.operands.get(position)?.id()
    }

    fn ids(&self) -> impl Iterator<Item = Id> {
        self.operands.iter().filter_map(|operand| operand.id())
    }
}

impl Lifter<'_> {
    /// Lifts an instruction that does not end its block.
    pub(crate) fn instruction(&mut self, id: Id) -> Option<()> {
        let (module, op) = (self.module, self.module[id].op);
        if matches!(op, Op::Phi | Op::Undef | Op::SelectionMerge | Op::LoopMerge) {
            return Some(());
        }
        self.visit(id);
        self.body.precision = self.precision_of(id);
        let expr = match op {
            Op::Variable => return self.local_variable(id),
            Op::Store => return self.store_instruction(id),
            Op::CopyMemory => return self.copy_memory(id),
            Op::ControlBarrier | Op::MemoryBarrier => return self.barrier(id),
            Op::DemoteToHelperInvocation => {
                self.require(Extension::Demote);
                self.body.clock.tick(Effects::writing(Effects::CONTROL));
                self.body.effects |= Effects::writing(Effects::CONTROL);
                self.push(Node::Demote(self.span));
                return Some(());
            }
            Op::VectorInsertDynamic => return self.update(id),
            Op::CompositeInsert if module.vector_size(id).is_none() => return self.update(id),
            Op::FunctionCall => self.function_call(id)?,
            Op::Load => {
                let ty = self.type_of(id)?;
                self.load_loosely(module.argument(id, 0)?, ty)?
            }
            _ => {
                let (operation, operands) = module.operation(id);
                let ty = if module[id].ty.is_some() { self.type_unless_pair(id)? } else { Type::Void };
                let operands = Operands { operation, operands, ty };
                match self.analysis.runs(id) {
                    Some(runs) => self.gather(ty, &runs)?,
                    None if pair::gives_pair(operation) => return self.pair(id, operands),
                    None if atomic::is_atomic(op) => return self.atomic(id, operands),
                    None => self.operate(operands)?,
                }
            }
        };
        self.define(id, expr)
    }

    pub(crate) fn operate(&mut self, it: Operands) -> Option<ExprId> {
        use Op::*;
        let op = match it.operation {
            Operation::Core(Bitcast) => return self.bitcast(it),
            operation if let Some(meaning) = Meaning::of(operation) => return self.arithmetic(it, meaning),
            Operation::Glsl(function) => return self.extended(it, function),
            Operation::Core(op) => op,
        };
        match op {
            CopyObject | ExpectKHR => self.value(it.id(0)?),
            CopyLogical => self.value_as(it.id(0)?, it.ty),
            CompositeExtract => self.extract(it),
            CompositeConstruct => self.compose(it),
            VectorExtractDynamic => {
                let vector = self.value(it.id(0)?)?;
                self.index(vector, it.id(1)?)
            }
            SRem | FRem => self.remainder(it),
            FOrdNotEqual | FUnordEqual => self.ordered_inequality(it, op == FUnordEqual),
            QuantizeToF16 => self.quantize(it),
            ArrayLength => self.array_length(it),
            ConvertPtrToU | ConvertUToPtr => self.bitcast(it),
            ExtInst => self.print(it),
            _ if lookup::is_lookup(op) => self.lookup(it, op, None),
            _ if (ImageRead..=ImageQuerySamples).contains(&op) => self.image_operation(it, op, None),
            _ if (GroupNonUniformElect..=GroupNonUniformQuadSwap).contains(&op) => {
                self.group_operation(it, op)
            }
            SubgroupBallotKHR | SubgroupFirstInvocationKHR | SubgroupReadInvocationKHR => {
                self.older_group_operation(it, op)
            }
            SubgroupAllKHR | SubgroupAnyKHR | SubgroupAllEqualKHR => self.older_group_operation(it, op),
            _ => self.plain_call(it, op),
        }
    }

    /// The functions of `GLSL.std.450` that the evaluator does not have.
    fn extended(&mut self, it: Operands, function: Glsl) -> Option<ExprId> {
        match function {
            Glsl::NMin | Glsl::NMax | Glsl::NClamp => self.ignoring_nan(it, function),
            Glsl::Modf | Glsl::Frexp => self.split_float(it, function == Glsl::Modf),
            Glsl::InterpolateAtCentroid => self.interpolate(it, Function::InterpolateAtCentroid, None),
            Glsl::InterpolateAtSample => self.interpolate(it, Function::InterpolateAtSample, Some(Type::INT)),
            Glsl::InterpolateAtOffset => {
                self.interpolate(it, Function::InterpolateAtOffset, Some(Type::Vector(Scalar::Float, 2)))
            }
            _ => self.refuse(format!("the function `{function:?}`")),
        }
    }

    fn interpolate(&mut self, it: Operands, function: Function, second: Option<Type>) -> Option<ExprId> {
        let input = self.place(it.id(0)?)?;
        // Most versions interpolate only whole vectors.
        let component = match self.ast[input].kind {
            ExprKind::Swizzle(whole, _) | ExprKind::Index(whole, _)
                if matches!(self.ty_of(whole), Type::Vector(..)) =>
            {
                Some(whole)
            }
            _ => None,
        };
        let mut arguments = Exprs::from_slice(&[component.unwrap_or(input)]);
        if let Some(ty) = second {
            arguments.push(self.value_as(it.id(1)?, ty)?);
        }
        self.note(Effects::reading(Effects::CONTROL));
        self.body.precision = None;
        let call = self.call(function, &arguments)?;
        if let (ExprKind::Swizzle(whole, _) | ExprKind::Index(whole, _), Some(_)) =
            (&mut self.ast[input].kind, component)
        {
            *whole = call;
            return Some(input);
        }
        Some(call)
    }

    /// An instruction that is one call with the same operands.
    fn plain_call(&mut self, it: Operands, op: Op) -> Option<ExprId> {
        let Some((function, effects)) = function_of(op) else { return self.refuse_instruction() };
        let mut arguments = Exprs::new();
        for id in it.ids() {
            arguments.push(if self.is_logical_pointer(id) { self.place(id)? } else { self.value(id)? });
        }
        // Only the signs of integers can be at odds with the function, and a ray query's choice of intersection.
        let mut overloads = Vec::new();
        if arguments.iter().any(|&argument| self.ty_of(argument).scalar().is_some_and(Scalar::is_integer)) {
            self.find_with(function.requirements().map(|(needs, _)| needs), |language| {
                function.is_available(language).then_some(())
            });
            function.overloads(&self.ast.language, &mut overloads);
        }
        for (argument, parameter) in
            arguments.iter_mut().zip(overloads.iter().flat_map(|only| &only.parameters))
        {
            *argument = self.convert(*argument, parameter.ty)?;
        }
        self.note(effects);
        self.call(function, &arguments)
    }

    fn print(&mut self, it: Operands) -> Option<ExprId> {
        let (module, set) = (self.module, self.module.instruction_set(self.at)?);
        if set != "NonSemantic.DebugPrintf" {
            return self.refuse(format!("the instructions of `{set}`"));
        }
        let &[Operand::Text(format)] = module.operands(it.id(2)?) else { return None };
        let escapes = [("\\", "\\\\"), ("\"", "\\\""), ("\n", "\\n"), ("\r", "\\r"), ("\t", "\\t")];
        let written =
            escapes.iter().fold(module[format].to_owned(), |text, (from, to)| text.replace(from, to));
        let format = Expr::new(ExprKind::String(self.ast.names.intern(&written)), Type::String, self.span);
        let mut arguments = Exprs::from_slice(&[self.ast.exprs.push(format)]);
        for id in it.ids().skip(2) {
            arguments.push(self.exact_value(id)?);
        }
        self.require(Extension::DebugPrintf);
        self.note(Effects::changing(Effects::MEMORY));
        let arguments = self.ast.expr_lists.add(arguments);
        let kind = ExprKind::Builtin { function: Function::DebugPrintfEXT, writes: 0, arguments };
        Some(self.ast.exprs.push(Expr::new(kind, Type::Void, self.span)))
    }
}

fn function_of(op: Op) -> Option<(Function, Effects)> {
    use Function::*;
    let neighbours = |function| Some((function, Effects::reading(Effects::CONTROL)));
    let emits = |function| Some((function, Effects::changing(Effects::OUTSIDE)));
    match op {
        Op::DPdx => neighbours(DFdx),
        Op::DPdy => neighbours(DFdy),
        Op::Fwidth => neighbours(Fwidth),
        Op::DPdxFine => neighbours(DFdxFine),
        Op::DPdyFine => neighbours(DFdyFine),
        Op::FwidthFine => neighbours(FwidthFine),
        Op::DPdxCoarse => neighbours(DFdxCoarse),
        Op::DPdyCoarse => neighbours(DFdyCoarse),
        Op::FwidthCoarse => neighbours(FwidthCoarse),
        Op::IsHelperInvocationEXT => neighbours(HelperInvocationEXT),
        Op::EmitVertex => emits(EmitVertex),
        Op::EndPrimitive => emits(EndPrimitive),
        Op::EmitStreamVertex => emits(EmitStreamVertex),
        Op::EndStreamPrimitive => emits(EndStreamPrimitive),
        Op::ImageSparseTexelsResident => Some((SparseTexelsResidentARB, Effects::NONE)),
        _ => {
            // The functions on ray queries have the names of their instructions.
            let name = format!("{op:?}");
            let stem = name.strip_prefix("RayQuery")?.strip_suffix("KHR")?;
            let function = Function::from_name(&format!("rayQuery{stem}EXT"))?;
            let writes = if function.has_side_effects() { Effects::MEMORY } else { 0 };
            Some((function, Effects { reads: Effects::MEMORY, writes }))
        }
    }
}
