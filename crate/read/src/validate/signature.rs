//! What each instruction asks of its result and of the ids among its operands, as far as that is one wish for each.

use shaderlens_ir::Operation;
use spirv::{GlslStd450Op, Op};

use super::types::Class::{Bool, Float, Int};
use super::want::Want::{self, *};

/// The wish for the result, and then those for the first operands.
pub type Signature = &'static [Want];

const POINTER: Want = Declared(Op::TypePointer, "a pointer");
const STRUCT: Want = Declared(Op::TypeStruct, "a struct");
const IMAGE: Want = Declared(Op::TypeImage, "an image");
const COMBINED: Want = Declared(Op::TypeSampledImage, "a sampled image");
const INDEX: Want = Scalar(Int);
const CONDITION: Want = Scalar(Bool);
const WORD: Want = Exactly(Int, 32, 1);
const BALLOT: Want = Exactly(Int, 32, 4);

#[inline]
pub fn signature(operation: Operation) -> Signature {
    match operation {
        Operation::Core(op) => core(op),
        Operation::Glsl(function) => glsl(function),
    }
}

#[inline]
fn core(op: Op) -> Signature {
    use Op::*;
    match op {
        FNegate | FAdd | FSub | FMul | FDiv | FRem | FMod | QuantizeToF16 => &[Some(Float), Same, Same],
        DPdx | DPdy | Fwidth | DPdxFine | DPdyFine | FwidthFine | DPdxCoarse | DPdyCoarse | FwidthCoarse => {
            &[Some(Float), Same]
        }
        SNegate | Not | BitReverse | IAdd | ISub | IMul | UDiv | SDiv | UMod | SRem | SMod => {
            &[Some(Int), Like, Like]
        }
        BitwiseOr | BitwiseXor | BitwiseAnd => &[Some(Int), Like, Like],
        ShiftRightLogical | ShiftRightArithmetic | ShiftLeftLogical => &[Some(Int), Like, AsMany(Int)],
        BitFieldInsert => &[Some(Int), Like, Like, INDEX, INDEX],
        BitFieldSExtract | BitFieldUExtract => &[Some(Int), Like, INDEX, INDEX],
        BitCount | UConvert | SConvert => &[Some(Int), AsMany(Int)],
        IAddCarry | ISubBorrow | UMulExtended | SMulExtended => &[STRUCT, Some(Int), LikeFirst],
        ConvertFToU | ConvertFToS => &[Some(Int), AsMany(Float)],
        ConvertSToF | ConvertUToF => &[Some(Float), AsMany(Int)],
        FConvert => &[Some(Float), AsMany(Float)],
        ConvertPtrToU => &[INDEX, POINTER],
        ConvertUToPtr => &[POINTER, INDEX],
        LogicalEqual | LogicalNotEqual | LogicalOr | LogicalAnd | LogicalNot => &[Some(Bool), Same, Same],
        Op::Any | All => &[CONDITION, Vector(Bool)],
        IsNan | IsInf => &[Some(Bool), AsMany(Float)],
        _ if within(op, IEqual, SLessThanEqual) => &[Some(Bool), AsMany(Int), LikeFirst],
        _ if within(op, FOrdEqual, FUnordGreaterThanEqual) => &[Some(Bool), AsMany(Float), LikeFirst],
        Select => &[Want::Any, Some(Bool), Same, Same],
        VectorTimesScalar => &[Vector(Float), Same, Component],
        MatrixTimesScalar => &[Matrix, Same, Component],
        VectorTimesMatrix => &[Vector(Float), Vector(Float), Matrix],
        MatrixTimesVector => &[Vector(Float), Matrix, Vector(Float)],
        MatrixTimesMatrix | Transpose => &[Matrix, Matrix, Matrix],
        OuterProduct => &[Matrix, Vector(Float), Vector(Float)],
        SDot | UDot | SUDot => &[INDEX, Some(Int), Some(Int)],
        ExpectKHR => &[Plain, Same, Same],
        Dot => &[Scalar(Float), Vector(Float), LikeFirst],
        VectorExtractDynamic => &[Plain, AnyVector, INDEX],
        VectorInsertDynamic => &[AnyVector, Same, Component, INDEX],
        VectorShuffle => &[AnyVector, AnyVector, AnyVector],
        CompositeInsert => &[Want::Any, Want::Any, Same],
        CopyObject => &[Want::Any, Same],
        ConstantTrue | ConstantFalse | SpecConstantTrue | SpecConstantFalse | IsHelperInvocationEXT => {
            &[CONDITION]
        }
        Variable => &[POINTER],
        Load => &[Want::Any, PointerToSame],
        Store => &[Want::Any, POINTER],
        CopyMemory => &[Want::Any, POINTER, POINTER],
        AccessChain | InBoundsAccessChain | PtrAccessChain => &[POINTER, POINTER],
        ArrayLength => &[INDEX, POINTER],
        BranchConditional => &[Want::Any, CONDITION],
        Switch | EmitStreamVertex | EndStreamPrimitive => &[Want::Any, INDEX],
        ControlBarrier | MemoryBarrier => &[Want::Any, WORD, WORD, WORD],
        AtomicStore => &[Want::Any, POINTER, WORD, WORD, Plain],
        AtomicCompareExchange => &[INDEX, PointerToSame, WORD, WORD, WORD, Same, Same],
        AtomicLoad | AtomicExchange | AtomicFAddEXT | AtomicFMinEXT | AtomicFMaxEXT => {
            &[Plain, PointerToSame, WORD, WORD, Same]
        }
        _ if within(op, AtomicIIncrement, AtomicXor) => &[INDEX, PointerToSame, WORD, WORD, Same],
        _ if within(op, GroupNonUniformElect, GroupNonUniformQuadSwap) => group(op),
        _ => image(op),
    }
}

fn group(op: Op) -> Signature {
    use Op::*;
    match op {
        GroupNonUniformElect | GroupNonUniformAll | GroupNonUniformAny => &[CONDITION, WORD, CONDITION],
        GroupNonUniformAllEqual => &[CONDITION, WORD, Plain],
        GroupNonUniformBallot => &[BALLOT, WORD, CONDITION],
        GroupNonUniformInverseBallot | GroupNonUniformBallotBitExtract => &[CONDITION, WORD, BALLOT, INDEX],
        _ if within(op, GroupNonUniformBallotBitCount, GroupNonUniformBallotFindMSB) => {
            &[INDEX, WORD, BALLOT]
        }
        GroupNonUniformFAdd | GroupNonUniformFMul | GroupNonUniformFMin | GroupNonUniformFMax => {
            &[Some(Float), WORD, Same, Some(Int)]
        }
        _ if within(op, GroupNonUniformIAdd, GroupNonUniformBitwiseXor) => {
            &[Some(Int), WORD, Same, Some(Int)]
        }
        _ if within(op, GroupNonUniformLogicalAnd, GroupNonUniformLogicalXor) => {
            &[Some(Bool), WORD, Same, Some(Int)]
        }
        _ => &[Plain, WORD, Same, INDEX],
    }
}

fn image(op: Op) -> Signature {
    use Op::*;
    match op {
        SampledImage => &[COMBINED, IMAGE, Declared(TypeSampler, "a sampler")],
        Image => &[IMAGE, COMBINED],
        ImageTexelPointer => &[POINTER, POINTER, Some(Int), INDEX],
        ImageSampleImplicitLod
        | ImageSampleExplicitLod
        | ImageSampleProjImplicitLod
        | ImageSampleProjExplicitLod => &[AnyVector, COMBINED, Some(Float)],
        _ if within(op, ImageSampleDrefImplicitLod, ImageSampleProjDrefExplicitLod) => {
            &[Plain, COMBINED, Some(Float), Scalar(Float)]
        }
        ImageGather => &[AnyVector, COMBINED, Some(Float), INDEX],
        ImageDrefGather => &[AnyVector, COMBINED, Some(Float), Scalar(Float)],
        ImageFetch | ImageRead => &[Plain, IMAGE, Some(Int)],
        ImageWrite => &[Want::Any, IMAGE, Some(Int), Plain],
        ImageQuerySizeLod | ImageQuerySize => &[Some(Int), IMAGE, INDEX],
        ImageQueryLevels | ImageQuerySamples => &[INDEX, IMAGE],
        ImageQueryLod => &[Vector(Float), COMBINED, Some(Float)],
        ImageSparseFetch | ImageSparseRead => &[STRUCT, IMAGE, Some(Int)],
        _ if within(op, ImageSparseSampleImplicitLod, ImageSparseDrefGather) => {
            &[STRUCT, COMBINED, Some(Float)]
        }
        ImageSparseTexelsResident => &[CONDITION, INDEX],
        _ => &[],
    }
}

fn glsl(function: GlslStd450Op) -> Signature {
    use GlslStd450Op::*;
    match function {
        SAbs | SSign | UMin | SMin | UMax | SMax | UClamp | SClamp | IMix => &[Some(Int), Like, Like, Like],
        FindILsb | FindSMsb | FindUMsb => &[Some(Int), Like],
        Determinant => &[Scalar(Float), SquareMatrix],
        MatrixInverse => &[SquareMatrix, Same],
        Modf => &[Some(Float), Same, PointerToSame],
        Frexp => &[Some(Float), Same, POINTER],
        ModfStruct | FrexpStruct => &[STRUCT, Some(Float)],
        Ldexp => &[Some(Float), Same, AsMany(Int)],
        PackSnorm4x8 | PackUnorm4x8 => &[WORD, Exactly(Float, 32, 4)],
        PackSnorm2x16 | PackUnorm2x16 | PackHalf2x16 => &[WORD, Exactly(Float, 32, 2)],
        PackDouble2x32 => &[Exactly(Float, 64, 1), Exactly(Int, 32, 2)],
        UnpackSnorm4x8 | UnpackUnorm4x8 => &[Exactly(Float, 32, 4), WORD],
        UnpackSnorm2x16 | UnpackUnorm2x16 | UnpackHalf2x16 => &[Exactly(Float, 32, 2), WORD],
        UnpackDouble2x32 => &[Exactly(Int, 32, 2), Exactly(Float, 64, 1)],
        Length | Distance => &[Scalar(Float), Some(Float), LikeFirst],
        Refract => &[Some(Float), Same, Same, Scalar(Float)],
        InterpolateAtCentroid | InterpolateAtSample => &[Some(Float), PointerToSame, INDEX],
        InterpolateAtOffset => &[Some(Float), PointerToSame, Vector(Float)],
        _ => &[Some(Float), Same, Same, Same],
    }
}

/// Whether `op` is among the opcodes from `first` to `last`.
#[inline]
pub fn within(op: Op, first: Op, last: Op) -> bool {
    (first as u32..=last as u32).contains(&(op as u32))
}
