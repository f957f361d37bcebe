//! What an instruction does besides giving its result, and so where it may be moved and when removed.

use shaderlens_ir::{Id, Module, Operation};
use spirv::{GlslStd450Op, Op};

use super::inspect::Inspect;
use super::memory::{Memory, Sharing};

/// From the least to the most restrictive. Each kind allows all that the next allows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Effect {
    /// The result depends on the operands alone, and it is harmless to compute it where the shader did not.
    None,
    /// The same, but it is costly, or a condition around it may guard it against a bad index or divisor.
    Guarded,
    /// The result also depends on neighbouring invocations, as a derivative does.
    Neighbours,
    /// The result depends on when it runs, but it can go if nothing uses it.
    Reads,
    /// It changes something, or it is not known.
    Writes,
}

pub fn effect(module: &Module, memory: &Memory, id: Id) -> Effect {
    use Op::*;
    let op = module[id].op;
    let within = |first: Op, last: Op| (first as u32..=last as u32).contains(&(op as u32));
    let guarded_unless = |is_safe: bool| if is_safe { Effect::None } else { Effect::Guarded };
    match op {
        Load => match memory.access(module, id) {
            Sharing::ReadOnly => {
                let is_number = module[id].ty.is_some_and(|ty| !is_handle(module, ty));
                guarded_unless(is_number && module.argument(id, 0).is_some_and(|at| is_in_bounds(module, at)))
            }
            Sharing::Volatile => Effect::Writes,
            _ => Effect::Reads,
        },
        AccessChain | InBoundsAccessChain => guarded_unless(is_in_bounds(module, id)),
        UDiv | SDiv | UMod | SRem | SMod => {
            let divisor = module.argument(id, 1).and_then(|divisor| module.constant_index(divisor));
            guarded_unless(divisor.is_some_and(|divisor| divisor > 0))
        }
        ExtInst => glsl_effect(module.operation(id).0),
        VectorExtractDynamic | VectorInsertDynamic | ArrayLength | ImageTexelPointer => Effect::Guarded,
        ConvertUToPtr | ConvertPtrToU | ImageSparseTexelsResident => Effect::Guarded,
        ImageSampleImplicitLod | ImageSampleDrefImplicitLod | ImageQueryLod => Effect::Neighbours,
        ImageSampleProjImplicitLod | ImageSampleProjDrefImplicitLod => Effect::Neighbours,
        ImageSparseSampleImplicitLod | ImageSparseSampleDrefImplicitLod => Effect::Neighbours,
        // A gather can have a bias, and then takes derivatives.
        ImageGather | ImageSparseGather => Effect::Neighbours,
        ImageRead | ImageSparseRead if memory.has_volatile_images => Effect::Writes,
        ImageRead | ImageSparseRead | Phi | Variable | IsHelperInvocationEXT => Effect::Reads,
        ImageWrite => Effect::Writes,
        Undef | CopyLogical => Effect::None,
        _ if within(VectorShuffle, Transpose) || within(ConvertFToU, BitCount) => Effect::None,
        _ if within(SampledImage, ImageQuerySamples) => Effect::Guarded,
        _ if within(ImageSparseSampleImplicitLod, ImageSparseDrefGather) => Effect::Guarded,
        _ if within(DPdx, FwidthCoarse) => Effect::Neighbours,
        _ if within(GroupNonUniformElect, GroupNonUniformQuadSwap) => Effect::Reads,
        _ => Effect::Writes,
    }
}

fn glsl_effect(operation: Operation) -> Effect {
    use GlslStd450Op::*;
    match operation {
        Operation::Core(_) | Operation::Glsl(Modf | Frexp) => Effect::Writes,
        Operation::Glsl(InterpolateAtCentroid | InterpolateAtSample | InterpolateAtOffset) => {
            Effect::Neighbours
        }
        Operation::Glsl(_) => Effect::None,
    }
}

fn is_handle(module: &Module, ty: Id) -> bool {
    use Op::*;
    !matches!(
        module[ty].op,
        TypeBool | TypeInt | TypeFloat | TypeVector | TypeMatrix | TypeArray | TypeStruct
    )
}

/// Whether `pointer` is a variable, or a part of one that constants choose and that is sure to be there.
fn is_in_bounds(module: &Module, pointer: Id) -> bool {
    if module[pointer].op == Op::Variable {
        return true;
    }
    let Some(base) = module.argument(pointer, 0).filter(|&base| module[base].op == Op::Variable) else {
        return false;
    };
    // An element of an array of descriptors need not be bound.
    let is_descriptor_array = module[base].ty.and_then(|ty| module.pointee(ty)).is_some_and(|(_, ty)| {
        module[ty].op == Op::TypeArray && module.decoration(base, None, spirv::Decoration::Binding).is_some()
    });
    !is_descriptor_array
        && super::memory::fixed_indices(module, pointer) + 1 == module.operands(pointer).len()
}
