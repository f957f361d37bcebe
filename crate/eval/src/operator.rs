//! Operators and constructors.

use shaderlens_types::{BinaryOp, Scalar, Type, UnaryOp, Value};

use crate::kernel::{float, geometry, integer};
use crate::number::from_bits;
use crate::{Operand, Undefined, convert};

/// Appends `operator` of `operand`. For `++` and `--` that is the operand's new value.
pub fn unary(operator: UnaryOp, operand: Operand, out: &mut Vec<Value>) {
    let scalar = operand.scalar();
    let one = Operand { ty: Type::Scalar(scalar), values: &[convert(Value::Int(1), scalar)] };
    out.extend(operand.values.iter().enumerate().map(|(lane, &value)| match (operator, value) {
        (UnaryOp::Plus, _) => value,
        (UnaryOp::Negate, Value::Float(value)) => Value::Float(-value),
        (UnaryOp::Negate, _) => from_bits(operand.bits(lane).wrapping_neg(), scalar),
        (UnaryOp::Not, _) => Value::Bool(value == Value::Bool(false)),
        (UnaryOp::Complement, _) => from_bits(!operand.bits(lane), scalar),
        (UnaryOp::PreIncrement | UnaryOp::PostIncrement, _) => component(BinaryOp::Add, operand, one, lane),
        (UnaryOp::PreDecrement | UnaryOp::PostDecrement, _) => {
            component(BinaryOp::Subtract, operand, one, lane)
        }
    }));
}

/// Appends `left operator right`, and tells if the specification leaves that result undefined.
///
/// The operands have the same component type, except in shifts. `==` and `!=` take any type.
pub fn binary(operator: BinaryOp, left: Operand, right: Operand, out: &mut Vec<Value>) -> Option<Undefined> {
    match (operator, left.ty, right.ty) {
        (BinaryOp::Equal, ..) => out.push(Value::Bool(left.values == right.values)),
        (BinaryOp::NotEqual, ..) => out.push(Value::Bool(left.values != right.values)),
        (BinaryOp::Multiply, Type::Matrix(_, inner, _), Type::Matrix(..) | Type::Vector(..))
        | (BinaryOp::Multiply, Type::Vector(_, inner), Type::Matrix(..)) => {
            product(left, right, inner.into(), out)
        }
        _ => {
            let mut lanes = 0..left.values.len().max(right.values.len());
            out.extend(lanes.clone().map(|lane| component(operator, left, right, lane)));
            return lanes.find_map(|lane| undefined(operator, left, right, lane));
        }
    }
    None
}

/// Appends the matrix product of `left`, which has `inner` columns, and `right`, which has that many rows.
pub(crate) fn product(left: Operand, right: Operand, inner: usize, out: &mut Vec<Value>) {
    let (rows, columns) = (left.values.len() / inner, right.values.len() / inner);
    out.extend((0..rows * columns).map(|index| {
        let factors = |k| (left.real(k * rows + index % rows), right.real(index / rows * inner + k));
        Value::from(geometry::sum_of_products(inner, factors))
    }));
}

/// One lane of an operator that is applied to each component by itself.
pub(crate) fn component(operator: BinaryOp, left: Operand, right: Operand, lane: usize) -> Value {
    let (x, y) = (left.at(lane), right.at(lane));
    match operator {
        BinaryOp::Less => Value::Bool(x < y),
        BinaryOp::Greater => Value::Bool(x > y),
        BinaryOp::LessEqual => Value::Bool(x <= y),
        BinaryOp::GreaterEqual => Value::Bool(x >= y),
        BinaryOp::Equal => Value::Bool(x == y),
        BinaryOp::NotEqual => Value::Bool(x != y),
        _ if left.scalar().is_float() => {
            let (x, y) = (left.real(lane), right.real(lane));
            Value::from(match operator {
                BinaryOp::Add => x + y,
                BinaryOp::Subtract => x - y,
                BinaryOp::Multiply => x * y,
                BinaryOp::Divide => x / y,
                _ => float::modulo(x, y),
            })
        }
        _ => from_bits(on_bits(operator, left.bits(lane), right.bits(lane), left.scalar()), left.scalar()),
    }
}

/// An arithmetic, bitwise or logical operator on integers or booleans.
fn on_bits(operator: BinaryOp, x: u64, y: u64, scalar: Scalar) -> u64 {
    match operator {
        BinaryOp::Add => x.wrapping_add(y),
        BinaryOp::Subtract => x.wrapping_sub(y),
        BinaryOp::Multiply => x.wrapping_mul(y),
        BinaryOp::Divide => integer::divide(x, y, scalar.is_signed()),
        BinaryOp::Modulo => integer::modulo(x, y, scalar.is_signed()),
        BinaryOp::ShiftLeft => integer::shift_left(x, y, scalar.bits()),
        BinaryOp::ShiftRight => integer::shift_right(x, y, scalar.bits(), scalar.is_signed()),
        BinaryOp::BitAnd | BinaryOp::And => x & y,
        BinaryOp::BitOr | BinaryOp::Or => x | y,
        _ => x ^ y,
    }
}

/// Dividing a float by zero is not among these: it is the usual way to write an infinity.
fn undefined(operator: BinaryOp, left: Operand, right: Operand, lane: usize) -> Option<Undefined> {
    let (x, y) = (left.at(lane).as_integer()?, right.at(lane).as_integer()?);
    match operator {
        BinaryOp::Divide | BinaryOp::Modulo if y == 0 => Some(Undefined::DivisionByZero),
        BinaryOp::Modulo if x < 0 || y < 0 => Some(Undefined::NegativeRemainder),
        BinaryOp::ShiftLeft | BinaryOp::ShiftRight if y < 0 => Some(Undefined::NegativeShift),
        BinaryOp::ShiftLeft | BinaryOp::ShiftRight if y >= left.scalar().bits().into() => {
            Some(Undefined::ShiftTooFar)
        }
        _ => None,
    }
}

/// Appends what the constructor of the scalar, vector or matrix type `ty` makes of `arguments`.
pub fn construct(ty: Type, arguments: &[Operand], out: &mut Vec<Value>) {
    let Some(scalar) = ty.scalar() else { return };
    let mut given = arguments.iter().flat_map(|argument| argument.values).copied();
    out.extend((0..ty.components()).map(|index| {
        let value = match (ty, arguments) {
            (Type::Matrix(.., rows), &[only]) if !matches!(only.ty, Type::Vector(..)) => {
                matrix_element(only, index as u8 / rows, index as u8 % rows)
            }
            (_, [only]) => only.at(index),
            _ => given.next().unwrap_or(Value::Int(0)),
        };
        convert(value, scalar)
    }));
}

/// An element of a matrix that is made from one scalar or one matrix.
fn matrix_element(source: Operand, column: u8, row: u8) -> Value {
    match source.ty {
        Type::Matrix(_, columns, rows) if column < columns && row < rows => {
            source.at((column * rows + row).into())
        }
        Type::Scalar(_) if column == row => source.at(0),
        _ => Value::Int((column == row).into()),
    }
}
