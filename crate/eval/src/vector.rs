//! The built-in functions that work on whole vectors and matrices.

use shaderlens_builtins::Function;
use shaderlens_types::{Type, Value};

use crate::kernel::geometry::{self, Components};
use crate::number::Rounded;
use crate::{NotConstant, Operand, operator};

pub(crate) fn reals(operand: Operand) -> Components<Rounded> {
    (0..operand.ty.components()).map(|lane| operand.real(lane)).collect()
}

/// The rows of a matrix, or the components of a vector.
pub(crate) fn rows(operand: Operand) -> usize {
    match operand.ty {
        Type::Matrix(.., rows) | Type::Vector(_, rows) => rows.into(),
        _ => 1,
    }
}

/// Appends the result, if `function` is one of these.
pub(crate) fn call(
    function: Function,
    arguments: &[Operand],
    out: &mut Vec<Value>,
) -> Result<(), NotConstant> {
    match (function, arguments) {
        (Function::Any, [x]) => out.push(Value::Bool(x.values.contains(&Value::Bool(true)))),
        (Function::All, [x]) => out.push(Value::Bool(!x.values.contains(&Value::Bool(false)))),
        (Function::Length, &[x]) => out.push(geometry::length(&reals(x)).into()),
        (Function::Distance, &[x, y]) => out.push(geometry::distance(&reals(x), &reals(y)).into()),
        (Function::Dot, &[x, y]) => out.push(geometry::dot(&reals(x), &reals(y)).into()),
        (Function::Determinant, &[matrix]) => {
            out.push(geometry::determinant(&reals(matrix), rows(matrix)).into())
        }
        (Function::OuterProduct, &[column, row]) => operator::product(column, row, 1, out),
        (Function::Transpose, &[matrix]) => {
            let rows = rows(matrix);
            out.extend((0..rows).flat_map(|row| matrix.values.iter().skip(row).step_by(rows)));
        }
        _ => out.extend(composite(function, arguments).ok_or(NotConstant)?.into_iter().map(Value::from)),
    }
    Ok(())
}

fn composite(function: Function, arguments: &[Operand]) -> Option<Components<Rounded>> {
    Some(match (function, arguments) {
        (Function::Normalize, &[x]) => geometry::normalize(&reals(x)),
        (Function::Cross, &[x, y]) => geometry::cross(&reals(x), &reals(y)),
        (Function::Faceforward, &[normal, incident, reference]) => {
            geometry::face_forward(&reals(normal), &reals(incident), &reals(reference))
        }
        (Function::Reflect, &[incident, normal]) => geometry::reflect(&reals(incident), &reals(normal)),
        (Function::Refract, &[incident, normal, eta]) => {
            geometry::refract(&reals(incident), &reals(normal), eta.real(0))
        }
        (Function::Inverse, &[matrix]) => geometry::inverse(&reals(matrix), rows(matrix)),
        _ => return None,
    })
}
