//! The built-in functions that pack, unpack and reinterpret bits. The first component has the lowest bits.

use shaderlens_builtins::Function;
use shaderlens_types::{Scalar, Type, Value};

use crate::kernel::{Real, float, integer};
use crate::number::{from_bits, to_bits, to_f64};
use crate::{NotConstant, Operand, convert};

/// Appends the result, if `function` is one of these.
pub(crate) fn call(
    function: Function,
    arguments: &[Operand],
    result: Type,
    out: &mut Vec<Value>,
) -> Result<(), NotConstant> {
    let (&[x], Some(scalar)) = (arguments, result.scalar()) else { return Err(NotConstant) };
    let lanes = 0..result.components();
    match (function.reinterprets_bits(), stored_type(function)) {
        (true, _) if x.values.len() == lanes.len() => {
            out.extend(lanes.map(|lane| from_bits(x.bits(lane), scalar)))
        }
        (true, _) if lanes.len() == 1 => {
            out.push(from_bits(join(x, x.scalar(), &|lane| x.bits(lane)), scalar))
        }
        (true, _) => out.extend(lanes.map(|lane| field(x, lane, scalar))),
        (_, Some(stored)) if lanes.len() == 1 => {
            out.push(from_bits(join(x, stored, &|lane| encode(x, lane, stored)), scalar))
        }
        (_, Some(stored)) => out.extend(lanes.map(|lane| decode(field(x, lane, stored), stored))),
        (false, None) => return Err(NotConstant),
    }
    Ok(())
}

/// The type in which `function` keeps each float.
fn stored_type(function: Function) -> Option<Scalar> {
    match function {
        Function::PackUnorm4x8 | Function::UnpackUnorm4x8 => Some(Scalar::Uint8),
        Function::PackSnorm4x8 | Function::UnpackSnorm4x8 => Some(Scalar::Int8),
        Function::PackUnorm2x16 | Function::UnpackUnorm2x16 => Some(Scalar::Uint16),
        Function::PackSnorm2x16 | Function::UnpackSnorm2x16 => Some(Scalar::Int16),
        Function::PackHalf2x16 | Function::UnpackHalf2x16 => Some(Scalar::Half),
        _ => None,
    }
}

/// One field of the width of `stored` for each component of `vector`, side by side.
fn join(vector: Operand, stored: Scalar, field: &dyn Fn(usize) -> u64) -> u64 {
    let mask = integer::low_bits(stored.bits());
    (0..vector.values.len())
        .rev()
        .fold(0, |joined: u64, lane| joined.unbounded_shl(stored.bits()) | field(lane) & mask)
}

fn field(packed: Operand, lane: usize, stored: Scalar) -> Value {
    from_bits(packed.bits(0).unbounded_shr(lane as u32 * stored.bits()), stored)
}

fn encode(vector: Operand, lane: usize, stored: Scalar) -> u64 {
    match stored {
        Scalar::Half => to_bits(vector.at(lane), stored),
        _ => float::quantize(vector.real(lane).get() as f32, stored.bits(), stored.is_signed()) as u64,
    }
}

fn decode(field: Value, stored: Scalar) -> Value {
    match stored {
        Scalar::Half => convert(field, Scalar::Float),
        _ => Value::Float(float::dequantize(to_f64(field) as i32, stored.bits(), stored.is_signed()).into()),
    }
}
