//! The functions that deal with the pipeline around a shader: derivatives, interpolation, primitives and printing.

use shaderlens_builtins::Function;
use shaderlens_ir::{Id, Operand};
use shaderlens_types::Scalar;
use spirv::{Capability, GlslStd450Op as Glsl, Op};

use super::Call;
use crate::lowerer::with_ids;
use crate::{Lowerer, Target};

impl Lowerer<'_> {
    pub(super) fn stage_call(&mut self, call: Call) -> Option<Id> {
        Some(match call.function {
            Function::DFdx => self.derivative(call, Op::DPdx),
            Function::DFdy => self.derivative(call, Op::DPdy),
            Function::Fwidth => self.derivative(call, Op::Fwidth),
            Function::DFdxFine => self.derivative(call, Op::DPdxFine),
            Function::DFdyFine => self.derivative(call, Op::DPdyFine),
            Function::FwidthFine => self.derivative(call, Op::FwidthFine),
            Function::DFdxCoarse => self.derivative(call, Op::DPdxCoarse),
            Function::DFdyCoarse => self.derivative(call, Op::DPdyCoarse),
            Function::FwidthCoarse => self.derivative(call, Op::FwidthCoarse),
            Function::InterpolateAtCentroid => self.interpolate(call, Glsl::InterpolateAtCentroid),
            Function::InterpolateAtSample => self.interpolate(call, Glsl::InterpolateAtSample),
            Function::InterpolateAtOffset => self.interpolate(call, Glsl::InterpolateAtOffset),
            Function::HelperInvocationEXT => {
                self.require(Capability::DemoteToHelperInvocation);
                self.op(Op::IsHelperInvocationEXT, call.result, &[])
            }
            Function::EmitVertex => self.effect(Op::EmitVertex, &[]),
            Function::EndPrimitive => self.effect(Op::EndPrimitive, &[]),
            Function::EmitStreamVertex => self.on_stream(call, Op::EmitStreamVertex),
            Function::EndStreamPrimitive => self.on_stream(call, Op::EndStreamPrimitive),
            Function::Ftransform => self.fixed_transform(),
            Function::DebugPrintfEXT => self.print(call),
            _ => return None,
        })
    }

    fn derivative(&mut self, call: Call, op: Op) -> Id {
        if !matches!(op, Op::DPdx | Op::DPdy | Op::Fwidth) {
            self.require(Capability::DerivativeControl);
        }
        // SPIR-V has derivatives of 32-bit numbers only.
        let wide = call.result.with_scalar(Scalar::Float);
        let value = self.value(call.arguments[0]);
        let value = self.convert(value, call.result, Scalar::Float);
        let slope = self.op(op, wide, &[value]);
        self.convert(slope, wide, call.result.scalar().unwrap_or(Scalar::Float))
    }

    fn interpolate(&mut self, call: Call, instruction: Glsl) -> Id {
        self.require(Capability::InterpolationFunction);
        if call.result.scalar() == Some(Scalar::Half) {
            self.require_extension("SPV_AMD_gpu_shader_half_float", None);
        }
        let input = self.place(call.arguments[0]);
        let mut operands = self.values(&call.arguments[1..]);
        self.through_pointer(&input, |this, pointer, ty| {
            operands.insert(0, pointer);
            this.glsl(instruction, ty, &operands)
        })
    }

    fn on_stream(&mut self, call: Call, op: Op) -> Id {
        self.require(Capability::GeometryStreams);
        let stream = self.value(call.arguments[0]);
        self.effect(op, &[stream.into()])
    }

    fn print(&mut self, call: Call) -> Id {
        /// The only instruction of its set.
        const DEBUG_PRINTF: Operand = Operand::Literal(1);
        self.require_extension("SPV_KHR_non_semantic_info", Some(Target::Vulkan13));
        let set = self.module.import("NonSemantic.DebugPrintf");
        let operands = with_ids(&[set.into(), DEBUG_PRINTF], &self.values(call.arguments));
        self.check_length(operands.len());
        let void = self.ty(call.result);
        self.emit(Op::ExtInst, void, &operands)
    }
}
