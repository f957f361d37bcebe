//! Atomic operations and barriers.

use shaderlens_base::Stage;
use shaderlens_builtins::Function;
use shaderlens_ir::{Id, Operation};
use shaderlens_opt::Inspect;
use shaderlens_types::{BinaryOp, Scalar, Type, UnaryOp};
use smallvec::SmallVec;
use spirv::{MemorySemantics, Op, Scope};

use super::{Exprs, Operands};
use crate::body::Effects;
use crate::lifter::Lifter;

const BUFFERS: MemorySemantics = MemorySemantics::UNIFORM_MEMORY;
const SHARED: MemorySemantics = MemorySemantics::WORKGROUP_MEMORY;
const IMAGES: MemorySemantics = MemorySemantics::IMAGE_MEMORY;
const EVERYTHING: MemorySemantics = BUFFERS.union(SHARED).union(IMAGES);

pub(super) fn is_atomic(op: Op) -> bool {
    (Op::AtomicLoad..=Op::AtomicXor).contains(&op)
}

/// The functions for `op` on memory, on an image and on a counter.
fn functions(op: Op) -> [Function; 3] {
    use Function::*;
    match op {
        Op::AtomicLoad => [AtomicAdd, ImageAtomicAdd, AtomicCounter],
        Op::AtomicIIncrement => [AtomicAdd, ImageAtomicAdd, AtomicCounterIncrement],
        Op::AtomicIDecrement => [AtomicAdd, ImageAtomicAdd, AtomicCounterDecrement],
        Op::AtomicIAdd => [AtomicAdd, ImageAtomicAdd, AtomicCounterAdd],
        Op::AtomicISub => [AtomicAdd, ImageAtomicAdd, AtomicCounterSubtract],
        Op::AtomicSMin | Op::AtomicUMin => [AtomicMin, ImageAtomicMin, AtomicCounterMin],
        Op::AtomicSMax | Op::AtomicUMax => [AtomicMax, ImageAtomicMax, AtomicCounterMax],
        Op::AtomicAnd => [AtomicAnd, ImageAtomicAnd, AtomicCounterAnd],
        Op::AtomicOr => [AtomicOr, ImageAtomicOr, AtomicCounterOr],
        Op::AtomicXor => [AtomicXor, ImageAtomicXor, AtomicCounterXor],
        Op::AtomicStore | Op::AtomicExchange => [AtomicExchange, ImageAtomicExchange, AtomicCounterExchange],
        _ => [AtomicCompSwap, ImageAtomicCompSwap, AtomicCounterCompSwap],
    }
}

impl Lifter<'_> {
    pub(super) fn atomic(&mut self, id: Id, it: Operands) -> Option<()> {
        let (Operation::Core(op), module, pointer) = (it.operation, self.module, it.id(0)?) else {
            return None;
        };
        // GLSL's atomic functions order nothing else.
        let ordered = self.ordered_memory(it.id(2)?)?;
        self.order_memory(Scope::Device, ordered)?;
        self.body.barred = Effects::writing(!0);
        let is_texel = module[pointer].op == Op::ImageTexelPointer;
        let mut arguments = Exprs::from_slice(&[self.place(if is_texel {
            module.argument(pointer, 0)?
        } else {
            pointer
        })?]);
        let (family, scalar) = match self.ty_of(arguments[0]) {
            Type::Scalar(scalar) => (0, scalar),
            Type::Image(image) => {
                self.add_position(
                    image,
                    module.argument(pointer, 1),
                    module.argument(pointer, 2),
                    &mut arguments,
                )?;
                (1, image.scalar)
            }
            _ => (2, Scalar::Uint),
        };
        let wants_signed = matches!(op, Op::AtomicSMin | Op::AtomicSMax);
        if (wants_signed || matches!(op, Op::AtomicUMin | Op::AtomicUMax))
            && wants_signed != scalar.is_signed()
        {
            return self.refuse(format!("`Op{op:?}` on memory of type `{scalar}`"));
        }
        let (ty, first_value) = (Type::Scalar(scalar), if it.operands.len() == 6 { 4 } else { 3 });
        for position in (first_value..it.operands.len()).rev() {
            let value = self.value_as(it.id(position)?, ty)?;
            let is_subtracted = op == Op::AtomicISub && family != 2;
            arguments.push(if is_subtracted { self.build().unary(UnaryOp::Negate, value) } else { value });
        }
        if it.operands.len() == first_value && family != 2 {
            let change = i64::from(op == Op::AtomicIIncrement) - i64::from(op == Op::AtomicIDecrement);
            arguments.push(self.number(ty, shaderlens_ir::Value::Int(change)));
        }
        self.note(Effects::changing(Effects::MEMORY));
        let mut old = self.call(functions(op)[family], &arguments)?;
        // Alone among these functions, `atomicCounterDecrement` gives the new value.
        if op == Op::AtomicIDecrement && family == 2 && self.analysis.facts[id].uses > 0 {
            let build = self.build();
            old = build.binary(BinaryOp::Add, old, build.number(ty, 1.0));
        }
        self.define(id, old)?;
        self.order_memory(Scope::Device, ordered)
    }

    /// The kinds of memory that the constant `semantics` orders.
    fn ordered_memory(&mut self, semantics: Id) -> Option<MemorySemantics> {
        let all = MemorySemantics::from_bits_truncate(self.fixed_operand(semantics)?);
        let orders = MemorySemantics::ACQUIRE
            | MemorySemantics::RELEASE
            | MemorySemantics::ACQUIRE_RELEASE
            | MemorySemantics::SEQUENTIALLY_CONSISTENT;
        let counters = if all.contains(MemorySemantics::ATOMIC_COUNTER_MEMORY) {
            BUFFERS
        } else {
            MemorySemantics::empty()
        };
        Some(if all.intersects(orders) { all & EVERYTHING | counters } else { MemorySemantics::empty() })
    }

    /// The value of a scope or of semantics.
    pub(super) fn fixed_operand(&mut self, id: Id) -> Option<u32> {
        self.module
            .constant_index(id)
            .or_else(|| self.refuse("a scope or an order of memory that is not constant"))
    }

    pub(super) fn barrier(&mut self, id: Id) -> Option<()> {
        let module = self.module;
        let first = usize::from(module[id].op == Op::ControlBarrier);
        let scope = Scope::from_u32(self.fixed_operand(module.argument(id, first)?)?)?;
        let memory = self.ordered_memory(module.argument(id, first + 1)?)?;
        if first == 0 {
            return self.order_memory(scope, memory);
        }
        match Scope::from_u32(self.fixed_operand(module.argument(id, 0)?)?)? {
            Scope::Subgroup => {
                self.order_memory(
                    scope,
                    if scope == Scope::Subgroup { MemorySemantics::empty() } else { memory },
                )?;
                self.synchronize(Function::SubgroupBarrier)
            }
            // It orders shared memory by itself.
            Scope::Workgroup => {
                self.order_memory(scope, memory - SHARED)?;
                self.synchronize(Function::Barrier)
            }
            other => self.refuse(format!("a barrier that waits for the scope `{other:?}`")),
        }
    }

    /// Adds the barriers that order at least `memory`, for at least `scope`.
    fn order_memory(&mut self, scope: Scope, memory: MemorySemantics) -> Option<()> {
        use Function::*;
        let is_compute = self.ast.language.stage == Stage::Compute;
        let each = match scope {
            Scope::Subgroup => {
                [SubgroupMemoryBarrierBuffer, SubgroupMemoryBarrierImage, SubgroupMemoryBarrierShared]
            }
            _ => [MemoryBarrierBuffer, MemoryBarrierImage, MemoryBarrierShared],
        };
        let mut functions = SmallVec::<[Function; 4]>::new();
        match scope {
            Scope::Invocation => {}
            Scope::Subgroup if memory == EVERYTHING => functions.push(SubgroupMemoryBarrier),
            Scope::Workgroup if is_compute && memory == EVERYTHING => functions.push(GroupMemoryBarrier),
            _ if memory == EVERYTHING => functions.push(MemoryBarrier),
            _ => {
                let kinds =
                    [BUFFERS, IMAGES, SHARED].into_iter().zip(each).take(if is_compute { 3 } else { 2 });
                functions
                    .extend(kinds.filter(|(kind, _)| memory.contains(*kind)).map(|(_, function)| function));
                // Lowering does not tell counters from buffers.
                let has_counters = self.module.has_capability(spirv::Capability::AtomicStorage);
                functions
                    .extend((has_counters && memory.contains(BUFFERS)).then_some(MemoryBarrierAtomicCounter));
            }
        }
        functions.into_iter().try_for_each(|function| self.synchronize(function))
    }

    fn synchronize(&mut self, function: Function) -> Option<()> {
        let call = self.call(function, &[])?;
        self.note(Effects::changing(Effects::MEMORY));
        self.evaluate(call);
        Some(())
    }
}
