//! In SPIR-V the instruction says whether integers are signed, and in the three languages their type does.

use std::ops::Range;

use shaderlens_ir::{Id, Module, Operand, Operation};
use shaderlens_opt::{Editor, Inspect, Kind, Query, change};
use spirv::{GlslStd450Op as Glsl, Op};

use crate::support::builder::Builder;

/// Casts the integers of each instruction to the sign that it takes them for, and its result back.
pub fn match_signedness(editor: &mut Editor<'_>) {
    for id in editor.code() {
        let (operation, arguments) = editor.operation(id);
        let skipped = editor.operands(id).len() - arguments.len();
        let Some((kind, positions)) = reading(operation, editor[id].ty.and_then(|ty| editor.kind(ty))) else {
            refuse_mixed_atomic(editor, id);
            continue;
        };
        for position in positions.map(|position| position + skipped) {
            let Some(value) = editor.argument(id, position) else { break };
            let ty = editor.type_of(value);
            if let Some(ty) = with_sign(editor, ty, kind) {
                change!(editor, id, "cast an operand of {}", editor.describe(id));
                editor.operands_mut(id)[position] = Builder::before(editor, id).bitcast(ty, value).into();
            }
        }
        let ty = editor.type_of(id);
        if let Some(ty) = with_sign(editor, ty, kind) {
            change!(editor, id, "cast the result of {}", editor.describe(id));
            let inner = editor.duplicate(id);
            editor[inner].ty = Some(ty);
            editor.move_before(id, inner);
            editor.rewrite(id, Op::Bitcast, &[inner.into()]);
        }
    }
}

/// The sign that `operation` takes its result and some of its operands for.
fn reading(operation: Operation, result: Option<Kind>) -> Option<(Kind, Range<usize>)> {
    use Op::*;
    use Operation::{Core, Glsl as Function};
    Some(match operation {
        Core(SDiv | SRem | SMod | SNegate | SConvert | ConvertSToF | ConvertFToS) => (Kind::Int, 0..2),
        Core(UDiv | UMod | UConvert | ConvertUToF | ConvertFToU) => (Kind::Uint, 0..2),
        Core(ShiftRightArithmetic | BitFieldSExtract) => (Kind::Int, 0..1),
        Core(ShiftRightLogical | BitFieldUExtract) => (Kind::Uint, 0..1),
        Core(ShiftLeftLogical | BitCount) | Function(Glsl::FindILsb) => (result?, 0..1),
        Function(
            Glsl::SAbs | Glsl::SSign | Glsl::SMin | Glsl::SMax | Glsl::SClamp | Glsl::FindSMsb | Glsl::Ldexp,
        ) => (Kind::Int, 0..3),
        Function(Glsl::UMin | Glsl::UMax | Glsl::UClamp | Glsl::FindUMsb) => (Kind::Uint, 0..3),
        Function(
            Glsl::PackUnorm4x8
            | Glsl::PackSnorm4x8
            | Glsl::PackUnorm2x16
            | Glsl::PackSnorm2x16
            | Glsl::PackHalf2x16,
        )
        | Function(Glsl::UnpackUnorm4x8 | Glsl::UnpackSnorm4x8 | Glsl::UnpackUnorm2x16)
        | Function(Glsl::UnpackSnorm2x16 | Glsl::UnpackHalf2x16) => (Kind::Uint, 0..1),
        _ => return None,
    })
}

/// The type like `ty` with the sign of `kind`, if `ty` is of integers with the other.
fn with_sign(module: &mut Module, ty: Id, kind: Kind) -> Option<Id> {
    module.kind(ty).filter(|&own| own != kind && matches!(own, Kind::Int | Kind::Uint))?;
    let (width, lanes) = (module.width(module.component_type(ty)), module.lanes(ty));
    let component =
        module.intern(Op::TypeInt, None, &[width, u32::from(kind == Kind::Int)].map(Operand::Literal));
    Some(module.vector_type(component, lanes))
}

/// Memory cannot be cast.
fn refuse_mixed_atomic(editor: &mut Editor<'_>, id: Id) {
    let wrong = match editor[id].op {
        Op::AtomicSMin | Op::AtomicSMax => Kind::Uint,
        Op::AtomicUMin | Op::AtomicUMax => Kind::Int,
        _ => return,
    };
    if editor.kind(editor.type_of(id)) == Some(wrong) {
        let span = editor[id].span;
        editor
            .diagnostics
            .error(span, "in this language an atomic minimum or maximum must have the sign of its memory");
    }
}
