//! Calls of built-in functions, and those functions that work on each component by itself.

use shaderlens_builtins::Function;
use shaderlens_types::{BinaryOp, Scalar, Type, Value};

use crate::kernel::{Real, float, integer};
use crate::number::from_bits;
use crate::operator::component;
use crate::{Operand, Undefined, convert, domain, packing, vector};

/// The function cannot be in a constant expression.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NotConstant;

/// Appends what `function` gives for `arguments`, which have the types of the overload that returns `result`, and
/// tells if the specification leaves that undefined. Nothing is appended for a function that is never constant.
pub fn call(
    function: Function,
    arguments: &[Operand],
    result: Type,
    out: &mut Vec<Value>,
) -> Result<Option<Undefined>, NotConstant> {
    let function = function.canonical();
    let is_whole = |operand: &Operand| operand.values.len() == operand.ty.components().max(1);
    let scalar = result.scalar().filter(|_| arguments.iter().all(is_whole)).ok_or(NotConstant)?;
    if let Some(first) = on_lane(function, arguments, scalar, 0) {
        out.push(first);
        out.extend((1..result.components()).filter_map(|lane| on_lane(function, arguments, scalar, lane)));
    } else {
        vector::call(function, arguments, out)
            .or_else(|NotConstant| packing::call(function, arguments, result, out))?;
    }
    Ok(domain::check(function, &|index| arguments.get(index).copied()))
}

/// One component of the result, if `function` works component by component.
fn on_lane(function: Function, arguments: &[Operand], result: Scalar, lane: usize) -> Option<Value> {
    use Function::*;
    let compare = |operator, x, y| component(operator, x, y, lane);
    Some(match (function, arguments) {
        (Min, [x, y]) => float::min(x.at(lane), y.at(lane)),
        (Max, [x, y]) => float::max(x.at(lane), y.at(lane)),
        (Clamp, [x, low, high]) => float::clamp(x.at(lane), low.at(lane), high.at(lane)),
        (Mix, [x, y, choice]) if choice.scalar() == Scalar::Bool => {
            if choice.bits(lane) == 0 { x } else { y }.at(lane)
        }
        (LessThan, &[x, y]) => compare(BinaryOp::Less, x, y),
        (LessThanEqual, &[x, y]) => compare(BinaryOp::LessEqual, x, y),
        (GreaterThan, &[x, y]) => compare(BinaryOp::Greater, x, y),
        (GreaterThanEqual, &[x, y]) => compare(BinaryOp::GreaterEqual, x, y),
        (Equal, &[x, y]) => compare(BinaryOp::Equal, x, y),
        (NotEqual, &[x, y]) => compare(BinaryOp::NotEqual, x, y),
        (Not, [x]) => Value::Bool(x.bits(lane) == 0),
        (Isnan, [x]) => Value::Bool(x.real(lane).get().is_nan()),
        (Isinf, [x]) => Value::Bool(x.real(lane).get().is_infinite()),
        // A constant is the same in every fragment.
        (
            DFdx | DFdy | Fwidth | DFdxFine | DFdyFine | FwidthFine | DFdxCoarse | DFdyCoarse | FwidthCoarse,
            _,
        ) => convert(Value::Int(0), result),
        _ if result.is_float() => on_float_lane(function, arguments, lane)?,
        _ => from_bits(on_integer_lane(function, arguments, lane)?, result),
    })
}

fn on_float_lane(function: Function, arguments: &[Operand], lane: usize) -> Option<Value> {
    let x = arguments.first()?.real(lane);
    let result = match (function, &arguments[1..]) {
        (_, []) => x.map(float::elementary(function)?),
        (Function::Atan, [y]) => float::atan2(x, y.real(lane)),
        (Function::Pow, [y]) => float::pow(x, y.real(lane)),
        (Function::Mod, [y]) => float::modulo(x, y.real(lane)),
        (Function::Step, [y]) => float::step(x, y.real(lane)),
        (Function::MatrixCompMult, [y]) => x * y.real(lane),
        (Function::Ldexp, [exponent]) => float::ldexp(x, exponent.bits(lane) as i32),
        (Function::Mix, [y, z]) => float::mix(x, y.real(lane), z.real(lane)),
        (Function::Smoothstep, [y, z]) => float::smoothstep(x, y.real(lane), z.real(lane)),
        (Function::Fma, [y, z]) => x * y.real(lane) + z.real(lane),
        _ => return None,
    };
    Some(result.into())
}

fn on_integer_lane(function: Function, arguments: &[Operand], lane: usize) -> Option<u64> {
    let (first, others) = arguments.split_first()?;
    let (x, width, signed) = (first.bits(lane), first.scalar().bits(), first.scalar().is_signed());
    let word = |operand: &Operand| operand.bits(0) as u32;
    Some(match (function, others) {
        (Function::Abs, []) => (x as i64).unsigned_abs(),
        (Function::Sign, []) => (x as i64).signum() as u64,
        (Function::BitfieldExtract, [offset, count]) => {
            integer::extract_bits(x, word(offset), word(count), signed)
        }
        (Function::BitfieldInsert, [field, offset, count]) => {
            integer::insert_bits(x, field.bits(lane), word(offset), word(count))
        }
        (Function::BitfieldReverse, []) => integer::reverse_bits(x, width),
        (Function::BitCount, []) => integer::count_bits(x, width),
        (Function::FindLSB, []) => integer::lowest_bit(x) as u64,
        (Function::FindMSB, []) => integer::highest_bit(x, signed) as u64,
        _ => return None,
    })
}
