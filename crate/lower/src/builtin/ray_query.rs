//! Ray queries. Each function is one instruction, which takes the query by its pointer.

use shaderlens_ast::ExprId;
use shaderlens_builtins::Function;
use shaderlens_ir::Id;
use shaderlens_types::{Scalar, Type, Value};
use spirv::Op;

use super::{Call, Values};
use crate::Lowerer;
use crate::lowerer::with_ids;

impl Lowerer<'_> {
    pub(super) fn ray_query_call(&mut self, call: Call) -> Option<Id> {
        let op = instruction(call.function)?;
        let query = self.place(call.arguments[0]);
        let mut values = Values::from_slice(&[self.pointer(&query)]);
        for &argument in &call.arguments[1..] {
            let is_choice = self.ast[argument].ty == Type::BOOL;
            values.push(if is_choice { self.intersection(argument) } else { self.value(argument) });
        }
        Some(match call.result {
            Type::Void => self.effect(op, &with_ids(&[], &values)),
            result => self.op(op, result, &values),
        })
    }

    /// GLSL chooses the committed intersection over the candidate by a constant `bool`, and SPIR-V by a number.
    fn intersection(&mut self, committed: ExprId) -> Id {
        if let Some(&[Value::Bool(committed)]) = self.ast.constant(committed) {
            return self.uint(committed.into());
        }
        let flag = self.value(committed);
        let outer = std::mem::replace(&mut self.site.specializing, true);
        let number = self.convert(flag, Type::BOOL, Scalar::Uint);
        self.site.specializing = outer;
        number
    }
}

fn instruction(function: Function) -> Option<Op> {
    use Function::*;
    Some(match function {
        RayQueryInitializeEXT => Op::RayQueryInitializeKHR,
        RayQueryProceedEXT => Op::RayQueryProceedKHR,
        RayQueryTerminateEXT => Op::RayQueryTerminateKHR,
        RayQueryGenerateIntersectionEXT => Op::RayQueryGenerateIntersectionKHR,
        RayQueryConfirmIntersectionEXT => Op::RayQueryConfirmIntersectionKHR,
        RayQueryGetRayTMinEXT => Op::RayQueryGetRayTMinKHR,
        RayQueryGetRayFlagsEXT => Op::RayQueryGetRayFlagsKHR,
        RayQueryGetWorldRayOriginEXT => Op::RayQueryGetWorldRayOriginKHR,
        RayQueryGetWorldRayDirectionEXT => Op::RayQueryGetWorldRayDirectionKHR,
        RayQueryGetIntersectionTypeEXT => Op::RayQueryGetIntersectionTypeKHR,
        RayQueryGetIntersectionTEXT => Op::RayQueryGetIntersectionTKHR,
        RayQueryGetIntersectionInstanceCustomIndexEXT => Op::RayQueryGetIntersectionInstanceCustomIndexKHR,
        RayQueryGetIntersectionInstanceIdEXT => Op::RayQueryGetIntersectionInstanceIdKHR,
        RayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetEXT => {
            Op::RayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetKHR
        }
        RayQueryGetIntersectionGeometryIndexEXT => Op::RayQueryGetIntersectionGeometryIndexKHR,
        RayQueryGetIntersectionPrimitiveIndexEXT => Op::RayQueryGetIntersectionPrimitiveIndexKHR,
        RayQueryGetIntersectionBarycentricsEXT => Op::RayQueryGetIntersectionBarycentricsKHR,
        RayQueryGetIntersectionFrontFaceEXT => Op::RayQueryGetIntersectionFrontFaceKHR,
        RayQueryGetIntersectionCandidateAABBOpaqueEXT => Op::RayQueryGetIntersectionCandidateAABBOpaqueKHR,
        RayQueryGetIntersectionObjectRayDirectionEXT => Op::RayQueryGetIntersectionObjectRayDirectionKHR,
        RayQueryGetIntersectionObjectRayOriginEXT => Op::RayQueryGetIntersectionObjectRayOriginKHR,
        RayQueryGetIntersectionObjectToWorldEXT => Op::RayQueryGetIntersectionObjectToWorldKHR,
        RayQueryGetIntersectionWorldToObjectEXT => Op::RayQueryGetIntersectionWorldToObjectKHR,
        _ => return None,
    })
}
