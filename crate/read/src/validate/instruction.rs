//! Any instruction but a type or a function: which ids it can use, and their types.

use shaderlens_base::limits;
use shaderlens_ir::{Id, Operand, Operation};
use spirv::{GlslStd450Op, Op, StorageClass};

use super::signature::{signature, within};
use super::types::{Class, Shape};
use super::want::Context;
use super::{Validator, Verdict, require};

/// Opcodes from here on belong to extensions, and may take types, functions and strings.
const FIRST_EXTENSION: u32 = 4096;

/// What an instruction does, and to what. For `OpSpecConstantOp` and `OpExtInst` that is the inner operation.
#[derive(Clone, Copy)]
pub struct Call<'a> {
    pub operation: Operation,
    pub result: Option<Id>,
    pub operands: &'a [Operand],
}

impl Call<'_> {
    pub fn ids(&self) -> impl Iterator<Item = Id> {
        self.operands.iter().filter_map(|operand| operand.id())
    }
}

impl Validator<'_> {
    /// Checks `id`, which is in `function` or else global.
    pub(super) fn instruction(&mut self, id: Id, function: Option<Id>) {
        let module = self.module;
        match module[id].op {
            // Decoding has seen to all that these can get wrong.
            Op::Constant | Op::Return => return,
            op => self.has_calls |= op == Op::FunctionCall,
        }
        if let Err(fault) = self.uses(id, function) {
            return self.report(id, Err(fault));
        }
        let (operation, operands) = match module.operation(id) {
            (_, [Operand::Opcode(..), ..]) => return,
            (_, [Operand::Op(op), operands @ ..]) => (Operation::Core(*op), operands),
            other => other,
        };
        let call = Call { operation, result: module[id].ty, operands };
        let verdict =
            self.values(id, call).and_then(|()| self.types(call)).and_then(|()| self.relations(id, call));
        if verdict.is_err() && self.is_unmodelled(id, call) {
            self.unmodelled.push(id);
        } else {
            self.report(id, verdict);
        }
    }

    /// Whether the rules that `id` breaks are not meant for it, as those of `OpFAdd` are not for cooperative matrices.
    fn is_unmodelled(&self, id: Id, call: Call<'_>) -> bool {
        let op = self.module[id].op;
        let is_new = matches!(call.operation, Operation::Core(op) if op as u32 >= FIRST_EXTENSION);
        let shapes_flow =
            within(op, Op::Phi, Op::Unreachable) || matches!(op, Op::Variable | Op::FunctionCall);
        !shapes_flow
            && (is_new && signature(call.operation).is_empty()
                || call.ids().chain([id]).any(|value| self.shape_of(value).is_exotic))
    }

    /// What holds of the ids in every instruction, whether it is modelled or not.
    fn uses(&self, id: Id, function: Option<Id>) -> Verdict {
        let module = self.module;
        let op = module[id].op;
        if let Some(ty) = module[id].ty {
            if !(module[ty].op.is_type() && ty < id) {
                return Err(format!("needs a type that is defined before it, and {} is none", self.show(ty)));
            }
            if u64::from(self.shapes[ty].scalars) > limits::TYPE_SCALARS {
                return Err(format!(
                    "has a result with more than the limit of {} scalars",
                    limits::TYPE_SCALARS
                ));
            }
        }
        let may_look_ahead = op == Op::Phi || function.is_none() && module.instruction_set(id).is_some();
        for (position, used) in module.operand_ids(id).enumerate() {
            let (parent, is_label) = (module.parent(used), module[used].op == Op::Label);
            let home = match module[used].op {
                Op::Label | Op::FunctionParameter => parent,
                _ => parent.and_then(|label| module.parent(label)),
            };
            let fault = match is_label {
                _ if parent.is_none() => "is a decoration group",
                _ if !module[used].has_result() => "has no result that can be used",
                _ if home.is_some() && home != function => "belongs to another function",
                true if !takes_label(op, position) => "is a label",
                false if takes_label(op, position) => "is not a label",
                false
                    if used >= id
                        && !may_look_ahead
                        && (module[used].op != Op::Function || function.is_none()) =>
                {
                    "is not defined before it"
                }
                _ => continue,
            };
            return Err(format!("uses {}, which {fault}", self.show(used)));
        }
        Ok(())
    }

    /// The result and the operands are data, apart from labels, a callee, and what other instruction sets take.
    fn values(&self, id: Id, call: Call<'_>) -> Verdict {
        let module = self.module;
        let is_other_set =
            matches!(call.operation, Operation::Core(Op::ExtInst | Op::ExtInstWithForwardRefsKHR));
        let is_call = call.operation == Operation::Core(Op::FunctionCall);
        if self.is_global(id) {
            self.global(id, call)?;
        }
        if is_other_set {
            return Ok(());
        }
        require(
            is_call || call.result.is_none_or(|ty| self.is_data_type(ty)),
            "needs a type of data for its result",
        )?;
        for used in call.ids().skip(usize::from(is_call)).filter(|&used| module[used].op != Op::Label) {
            if module[used].op == Op::Function || module[used].ty.is_none_or(|ty| !self.is_data_type(ty)) {
                return Err(format!("uses {}, which is not a value", self.show(used)));
            }
        }
        Ok(())
    }

    fn global(&self, id: Id, call: Call<'_>) -> Verdict {
        use Op::*;
        let module = self.module;
        let is_constant = |used: Id| module[used].op.is_constant() || module[used].op == Undef;
        match (module[id].op, call.operation) {
            (ExtInst | ExtInstWithForwardRefsKHR, _) => require(
                module.is_debug_info(id)
                    || module.instruction_set(id).is_some_and(|it| it.starts_with("NonSemantic.")),
                "of this set must be inside a function",
            ),
            (SpecConstantOp, Operation::Core(op))
                if !within(op, ConvertFToU, BitCount)
                    && !matches!(op, VectorShuffle | CompositeExtract | CompositeInsert) =>
            {
                Err(format!("cannot compute `Op{op:?}`"))
            }
            (op, _) => {
                require(!op.is_constant() || call.ids().all(is_constant), "can be made only of constants")
            }
        }
    }

    fn types(&self, call: Call<'_>) -> Verdict {
        let module = self.module;
        let Some((&result, operands)) = signature(call.operation).split_first() else { return Ok(()) };
        let context =
            Context { result: call.result, first: call.ids().next().and_then(|first| module[first].ty) };
        if call.result.is_some_and(|ty| !self.satisfies(ty, result, context)) {
            return Err(format!("needs a result that is {}", result.describe()));
        }
        for (used, &want) in call.ids().zip(operands) {
            if module[used].ty.is_some_and(|ty| !self.satisfies(ty, want, context)) {
                return Err(format!("needs {} to be {}", self.show(used), want.describe()));
            }
        }
        Ok(())
    }

    /// The rules that tie operands to each other. Those of phis, calls and returns are the verifier's.
    fn relations(&self, id: Id, call: Call<'_>) -> Verdict {
        let module = self.module;
        let mut ids = call.ids();
        let [first, second] = [(); 2].map(|()| ids.next());
        let type_of = |value: Option<Id>| module[value?].ty;
        let pointee = |pointer: Option<Id>| Some(module.pointee(type_of(pointer)?)?.1);
        let shape = |ty: Option<Id>| ty.map_or_else(Shape::default, |ty| self.shapes[ty]);
        let shapes = || [call.result, type_of(first), type_of(second)].map(shape);
        let op = match call.operation {
            Operation::Core(op) => op,
            Operation::Glsl(function) => return self.glsl(function, call, shapes(), shape(pointee(second))),
        };
        match op {
            Op::Store => {
                require(pointee(first) == type_of(second), "stores a value of another type than it points to")
            }
            Op::AtomicStore => {
                require(pointee(first) == type_of(call.ids().last()), "stores a value of another type")
            }
            Op::CopyMemory => require(pointee(first) == pointee(second), "needs pointers to the same type"),
            Op::Variable => self.variable(id, first),
            Op::FunctionCall => {
                require(first.is_some_and(|it| module[it].op == Op::Function), "needs a function")
            }
            Op::SDot | Op::UDot | Op::SUDot => {
                let [_, left, right] = shapes();
                let is_fit = (left.rows, left.width) == (right.rows, right.width)
                    && (left.rows > 1 || left.width == 32);
                require(is_fit, "needs two vectors of one size, or two words of packed bytes")
            }
            Op::Phi => require(first.is_some(), "has no values"),
            Op::Select => {
                let [result, condition, _] = shapes();
                let fits = condition.rows == 1 || (result.rows, result.columns) == (condition.rows, 1);
                require(fits, "needs one condition, or one for each component")
            }
            Op::Bitcast => {
                let bits = |ty: Option<Id>| match (ty.and_then(|ty| module.pointee(ty)), shape(ty)) {
                    (Some((class, _)), _) => (class == StorageClass::PhysicalStorageBuffer).then_some(64),
                    (_, it) => {
                        (it.width != 0 && it.columns == 1).then_some(u32::from(it.width) * u32::from(it.rows))
                    }
                };
                let fits = bits(call.result).is_some() && bits(call.result) == bits(type_of(first));
                require(fits, "needs numbers or buffer references with as many bits as its result")
            }
            Op::IAddCarry | Op::ISubBorrow | Op::UMulExtended | Op::SMulExtended => require(
                self.pair(call.result) == Some([type_of(first); 2]),
                "needs two of its operands' type as its result",
            ),
            _ if within(op, Op::VectorTimesMatrix, Op::Dot) || op == Op::Transpose => require(
                fits_product(op, shapes()),
                "has operands whose sizes or components do not fit its result",
            ),
            _ => self.composite(op, call).and_then(|()| self.image(op, call)),
        }
    }

    fn glsl(
        &self,
        function: GlslStd450Op,
        call: Call<'_>,
        [result, first, _]: [Shape; 3],
        written: Shape,
    ) -> Verdict {
        use GlslStd450Op::*;
        let is_exponent = |shape: Shape| shape.class == Class::Int && shape.rows == first.rows;
        let argument = call.ids().next().and_then(|first| self.module[first].ty);
        let fits = match function {
            Determinant | Length | Distance => call.result == first.scalar,
            Cross => result.rows == 3,
            Frexp => is_exponent(written),
            ModfStruct => self.pair(call.result) == Some([argument; 2]),
            FrexpStruct => self.pair(call.result).is_some_and(|[fraction, exponent]| {
                fraction == argument && exponent.is_some_and(|ty| is_exponent(self.shapes[ty]))
            }),
            _ => true,
        };
        require(fits, "has a result that does not fit its operands")
    }

    /// The members of the struct `ty`, if it has two.
    pub(super) fn pair(&self, ty: Option<Id>) -> Option<[Option<Id>; 2]> {
        <[Operand; 2]>::try_from(self.module.operands(ty?)).ok().map(|members| members.map(Operand::id))
    }

    fn variable(&self, id: Id, initial: Option<Id>) -> Verdict {
        let module = self.module;
        let Some((class, ty)) = module[id].ty.and_then(|ty| module.pointee(ty)) else { return Ok(()) };
        require(module.operands(id)[0] == class.into(), "has another storage class than its type")?;
        let is_placed_well = (class == StorageClass::Function) != self.is_global(id);
        require(is_placed_well, "must have the class `Function` inside a function, and another outside")?;
        let is_fit = |value: Id| self.is_global(value) && module[value].ty == Some(ty);
        require(initial.is_none_or(is_fit), "needs a constant of its own type as its first value")
    }
}

fn takes_label(op: Op, position: usize) -> bool {
    match op {
        Op::Branch | Op::SelectionMerge | Op::LoopMerge => true,
        Op::BranchConditional | Op::Switch => position > 0,
        Op::Phi => position % 2 == 1,
        _ => false,
    }
}

fn fits_product(op: Op, [result, left, right]: [Shape; 3]) -> bool {
    let size = (result.rows, result.columns);
    let sizes_fit = match op {
        Op::Transpose => return size == (left.columns, left.rows) && result.scalar == left.scalar,
        Op::VectorTimesMatrix => left.rows == right.rows && size == (right.columns, 1),
        Op::OuterProduct => size == (left.rows, right.rows),
        Op::Dot => true,
        _ => left.columns == right.rows && size == (left.rows, right.columns),
    };
    sizes_fit && left.scalar == result.scalar && right.scalar == result.scalar
}
