//! Spells out the instructions that naga lacks or gets wrong. The longer ones become calls of [routines](super::routine).

use shaderlens_ir::{Id, Operation};
use shaderlens_opt::{Editor, Inspect, Kind, Query, change};
use spirv::{GlslStd450Op as Glsl, Op};

use super::routine::{self, Routines};
use crate::support::builder::{Builder, Values};

/// Replaces each such instruction by others that compute the same.
pub fn expand_instructions(editor: &mut Editor<'_>) {
    let mut routines = Routines::default();
    for id in editor.code() {
        let (operation, arguments) = editor.operation(id);
        let (Some(ty), values) =
            (editor[id].ty, arguments.iter().filter_map(|each| each.id()).take(3).collect::<Values>())
        else {
            continue;
        };
        let mut builder = Builder::before(editor, id);
        let value = match routine::find(&builder, operation, ty, &values) {
            Some(routine) => Some(routines.call(&mut builder, routine, ty, &values)),
            None => expand(&mut builder, operation, ty, &values),
        };
        if let Some(value) = value {
            change!(editor, id, "spelt out {}", editor.describe(id));
            editor.replace(id, value);
        }
    }
}

fn expand(code: &mut Builder<'_, '_>, operation: Operation, ty: Id, values: &[Id]) -> Option<Id> {
    use Operation::{Core, Glsl as Function};
    Some(match (operation, values) {
        (Core(op @ (Op::IsNan | Op::IsInf)), &[value]) => classify(code, op, value)?,
        (Core(op @ (Op::LogicalAnd | Op::LogicalOr)), &[left, right]) if code.lanes(ty) > 1 => match op {
            Op::LogicalAnd => code.select(left, right, left),
            _ => code.select(left, left, right),
        },
        // Chromium's software WebGPU can find two false components unequal with `==`, but is right with `!=`.
        (Core(Op::LogicalEqual), &[left, right]) if code.lanes(ty) > 1 => {
            let differs = code.binary(Op::LogicalNotEqual, left, right);
            code.op(Op::LogicalNot, ty, &[differs])
        }
        (Core(Op::FOrdNotEqual), &[left, right]) => {
            let [less, greater] =
                [Op::FOrdLessThan, Op::FOrdGreaterThan].map(|op| code.compare(op, left, right));
            code.select(less, less, greater)
        }
        (Core(op), &[left, right]) if let Some(opposite) = ordered_opposite(op) => {
            let ordered = expand(code, Core(opposite), ty, values)
                .unwrap_or_else(|| code.compare(opposite, left, right));
            code.op(Op::LogicalNot, ty, &[ordered])
        }
        (Core(Op::OuterProduct), &[column, row]) => {
            let count = code.part_count(ty)?;
            let scale = |index| {
                let factor = code.extract(row, index);
                code.binary(Op::VectorTimesScalar, column, factor)
            };
            let columns: Values = (0..count).map(scale).collect();
            code.construct(ty, &columns)
        }
        (Core(Op::CopyLogical), &[value]) => copy_logically(code, ty, value),
        (Core(Op::QuantizeToF16), &[value]) => quantize(code, value),
        (Function(Glsl::ModfStruct), &[value]) => {
            let parts = routine::modf(code, value);
            code.construct(ty, &parts)
        }
        (Function(function @ (Glsl::Modf | Glsl::Frexp)), &[value, pointer]) => {
            let [result, other] = if function == Glsl::Modf {
                routine::modf(code, value)
            } else {
                routine::frexp(code, value)?
            };
            let other = code.bitcast(code.target_of(pointer), other);
            code.store(pointer, other);
            result
        }
        (Function(function), _) if code.kind(ty) == Some(Kind::Float) && code.lanes(ty) == 1 => {
            on_scalars(code, function, ty, values)?
        }
        _ => return None,
    })
}

/// The comparison that is false where `op` is true. naga takes `op` to be false for a NaN.
fn ordered_opposite(op: Op) -> Option<Op> {
    Some(match op {
        Op::FUnordEqual => Op::FOrdNotEqual,
        Op::FUnordLessThan => Op::FOrdGreaterThanEqual,
        Op::FUnordLessThanEqual => Op::FOrdGreaterThan,
        Op::FUnordGreaterThan => Op::FOrdLessThanEqual,
        Op::FUnordGreaterThanEqual => Op::FOrdLessThan,
        _ => return None,
    })
}

/// By the bits, since a compiler may take it that no number is infinite or NaN.
fn classify(code: &mut Builder<'_, '_>, op: Op, mut value: Id) -> Option<Id> {
    match code.width(code.component_type(code.type_of(value))) {
        32 => {}
        16 => {
            let wide = code.like(Kind::Float, value);
            value = code.op(Op::FConvert, wide, &[value]);
        }
        _ => return None,
    }
    let bits = code.bits_as(Kind::Uint, value);
    let magnitude = code.with(Op::BitwiseAnd, bits, 0x7fff_ffff);
    Some(code.compare_with(
        if op == Op::IsNan { Op::UGreaterThan } else { Op::IEqual },
        magnitude,
        0x7f80_0000,
    ))
}

fn copy_logically(code: &mut Builder<'_, '_>, ty: Id, value: Id) -> Id {
    let count = code.part_count(ty).filter(|_| code.type_of(value) != ty);
    let Some(count) = count else { return value };
    let copy = |index| {
        let (part, ty) = (code.extract(value, index), code.part_type(ty, index).unwrap_or(ty));
        copy_logically(code, ty, part)
    };
    let parts: Values = (0..count).map(copy).collect();
    code.op(Op::CompositeConstruct, ty, &parts)
}

fn quantize(code: &mut Builder<'_, '_>, value: Id) -> Id {
    let (ty, pair, word) =
        (code.type_of(value), code.number_type(Kind::Float, 2), code.number_type(Kind::Uint, 1));
    let lanes = code.lanes(ty);
    let round = |lane| {
        let part = code.extract(value, lane);
        let both = code.construct(pair, &[part, part]);
        let packed = code.glsl(Glsl::PackHalf2x16, word, &[both]);
        let unpacked = code.glsl(Glsl::UnpackHalf2x16, pair, &[packed]);
        code.extract(unpacked, 0)
    };
    let parts: Values = (0..lanes).map(round).collect();
    code.construct(ty, &parts)
}

/// The geometric functions take only vectors here, and give the same for one whose second component is zero.
fn on_scalars(code: &mut Builder<'_, '_>, function: Glsl, ty: Id, values: &[Id]) -> Option<Id> {
    let vectors = match function {
        Glsl::Normalize => return Some(code.glsl(Glsl::FSign, ty, values)),
        Glsl::Reflect | Glsl::Refract => 2,
        Glsl::FaceForward => 3,
        _ => return None,
    };
    let (pair, zero, mut widened) =
        (code.vector_type(ty, 2), code.filled(ty, 0.0), Values::from_slice(values));
    widened.iter_mut().take(vectors).for_each(|value| *value = code.construct(pair, &[*value, zero]));
    let result = code.glsl(function, pair, &widened);
    Some(code.extract(result, 0))
}
