//! Atomic operations and barriers.

use shaderlens_base::Stage;
use shaderlens_builtins::Function;
use shaderlens_ir::Id;
use shaderlens_types::{Scalar, Type};
use spirv::{Capability, MemorySemantics, Op, Scope, StorageClass};

use super::{Call, Values};
use crate::Lowerer;

const BUFFERS: MemorySemantics = MemorySemantics::UNIFORM_MEMORY;
const SHARED: MemorySemantics = MemorySemantics::WORKGROUP_MEMORY;
const IMAGES: MemorySemantics = MemorySemantics::IMAGE_MEMORY;
const EVERYTHING: MemorySemantics = BUFFERS.union(SHARED).union(IMAGES);

impl Lowerer<'_> {
    pub(super) fn memory_call(&mut self, call: Call) -> Option<Id> {
        if let Some(op) = atomic_instruction(call) {
            return Some(self.atomic_call(call, op));
        }
        let (waits_for, scope, memory) = match call.function {
            // With the GLSL450 memory model, waiting in this stage also makes the outputs visible.
            Function::Barrier if self.stage() == Stage::TessControl => {
                (Some(Scope::Workgroup), Scope::Invocation, MemorySemantics::empty())
            }
            Function::Barrier => (Some(Scope::Workgroup), Scope::Workgroup, SHARED),
            Function::MemoryBarrier => (None, Scope::Device, EVERYTHING),
            // Vulkan keeps counters in buffers.
            Function::MemoryBarrierBuffer | Function::MemoryBarrierAtomicCounter => {
                (None, Scope::Device, BUFFERS)
            }
            Function::MemoryBarrierShared => (None, Scope::Device, SHARED),
            Function::MemoryBarrierImage => (None, Scope::Device, IMAGES),
            Function::GroupMemoryBarrier => (None, Scope::Workgroup, EVERYTHING),
            Function::SubgroupBarrier => (Some(Scope::Subgroup), Scope::Subgroup, EVERYTHING),
            Function::SubgroupMemoryBarrier => (None, Scope::Subgroup, EVERYTHING),
            Function::SubgroupMemoryBarrierBuffer => (None, Scope::Subgroup, BUFFERS),
            Function::SubgroupMemoryBarrierShared => (None, Scope::Subgroup, SHARED),
            Function::SubgroupMemoryBarrierImage => (None, Scope::Subgroup, IMAGES),
            _ => return None,
        };
        Some(self.barrier(waits_for, scope, memory))
    }

    /// Orders accesses to `memory` as `scope` sees them, and waits for the invocations of `waits_for`.
    fn barrier(&mut self, waits_for: Option<Scope>, scope: Scope, mut memory: MemorySemantics) -> Id {
        if scope == Scope::Subgroup {
            self.require(Capability::GroupNonUniform);
        }
        memory.set(MemorySemantics::ACQUIRE_RELEASE, !memory.is_empty());
        let (scope, memory) = (self.uint(scope as u32).into(), self.uint(memory.bits()).into());
        match waits_for {
            Some(group) => {
                let group = self.uint(group as u32).into();
                self.effect(Op::ControlBarrier, &[group, scope, memory])
            }
            None => self.effect(Op::MemoryBarrier, &[scope, memory]),
        }
    }

    fn atomic_call(&mut self, call: Call, op: Op) -> Id {
        let place = self.place(call.arguments[0]);
        let values = self.values(&call.arguments[1..]);
        let scope = if place.class == StorageClass::Workgroup { Scope::Workgroup } else { Scope::Device };
        let pointer = self.pointer(&place);
        let old = self.atomic(op, call.result, pointer, scope, &values);
        if op != Op::AtomicIDecrement {
            return old;
        }
        // Alone among these functions, `atomicCounterDecrement` gives the new value.
        let one = self.uint(1);
        self.op(Op::ISub, call.result, &[old, one])
    }

    /// An atomic operation that orders no other access. `values` are in GLSL's order.
    pub(super) fn atomic(&mut self, op: Op, ty: Type, pointer: Id, scope: Scope, values: &[Id]) -> Id {
        if matches!(ty, Type::Scalar(Scalar::Int64 | Scalar::Uint64)) {
            self.require(Capability::Int64Atomics);
        }
        let (scope, relaxed) = (self.uint(scope as u32), self.uint(MemorySemantics::empty().bits()));
        let mut operands = Values::from_slice(&[pointer, scope, relaxed]);
        if op == Op::AtomicCompareExchange {
            operands.push(relaxed);
        }
        operands.extend(values.iter().rev().copied());
        self.op(op, ty, &operands)
    }
}

/// The instruction for an atomic function on memory, an image or a counter.
pub(super) fn atomic_instruction(call: Call) -> Option<Op> {
    use Function::*;
    let is_signed = call.result.scalar().is_some_and(Scalar::is_signed);
    Some(match call.function {
        AtomicAdd | ImageAtomicAdd | AtomicCounterAdd => Op::AtomicIAdd,
        AtomicMin | ImageAtomicMin if is_signed => Op::AtomicSMin,
        AtomicMin | ImageAtomicMin | AtomicCounterMin => Op::AtomicUMin,
        AtomicMax | ImageAtomicMax if is_signed => Op::AtomicSMax,
        AtomicMax | ImageAtomicMax | AtomicCounterMax => Op::AtomicUMax,
        AtomicAnd | ImageAtomicAnd | AtomicCounterAnd => Op::AtomicAnd,
        AtomicOr | ImageAtomicOr | AtomicCounterOr => Op::AtomicOr,
        AtomicXor | ImageAtomicXor | AtomicCounterXor => Op::AtomicXor,
        AtomicExchange | ImageAtomicExchange | AtomicCounterExchange => Op::AtomicExchange,
        AtomicCompSwap | ImageAtomicCompSwap | AtomicCounterCompSwap => Op::AtomicCompareExchange,
        AtomicCounterSubtract => Op::AtomicISub,
        AtomicCounterIncrement => Op::AtomicIIncrement,
        AtomicCounterDecrement => Op::AtomicIDecrement,
        AtomicCounter => Op::AtomicLoad,
        _ => return None,
    })
}
