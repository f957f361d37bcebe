//! Constant arguments for which the specification leaves a built-in's result undefined.

use shaderlens_ast::{Ast, ExprId};
use shaderlens_base::{Diagnostics, Span};
use shaderlens_builtins::Function;
use shaderlens_types::Value;

/// The positions of two arguments, a test of one component of each, and what to say when it holds.
type Rule = ([usize; 2], fn(f64, f64) -> bool, &'static str);

fn rules(function: Function) -> &'static [Rule] {
    use Function::*;
    match function {
        Sqrt => &[([0, 0], |x, _| x < 0.0, "its argument is negative")],
        Inversesqrt | Log | Log2 => &[([0, 0], |x, _| x <= 0.0, "its argument is zero or negative")],
        Pow => &[
            ([0, 0], |x, _| x < 0.0, "its base is negative"),
            ([0, 1], |x, y| x == 0.0 && y <= 0.0, "its base is zero and its exponent is not positive"),
        ],
        Asin | Acos => &[([0, 0], |x, _| x.abs() > 1.0, "its argument is not between -1 and 1")],
        Acosh => &[([0, 0], |x, _| x < 1.0, "its argument is less than 1")],
        Atanh => &[([0, 0], |x, _| x.abs() >= 1.0, "its argument is not strictly between -1 and 1")],
        Atan => &[([0, 1], |y, x| y == 0.0 && x == 0.0, "both its arguments are zero")],
        Mod => &[([1, 1], |y, _| y == 0.0, "it divides by zero")],
        Clamp => &[([1, 2], |low, high| low > high, "its lower bound is above its upper bound")],
        Smoothstep => &[([0, 1], |low, high| low >= high, "its first edge is not below its second")],
        BitfieldExtract => &[
            ([1, 1], |offset, _| offset < 0.0, "its offset is negative"),
            ([2, 2], |bits, _| bits < 0.0, "its number of bits is negative"),
        ],
        BitfieldInsert => &[
            ([2, 2], |offset, _| offset < 0.0, "its offset is negative"),
            ([3, 3], |bits, _| bits < 0.0, "its number of bits is negative"),
        ],
        _ => &[],
    }
}

pub(crate) fn check(
    ast: &Ast,
    function: Function,
    arguments: &[ExprId],
    span: Span,
    diagnostics: &mut Diagnostics,
) {
    let constant = |position: usize| ast.constant(*arguments.get(position)?);
    let is_broken = |&&([first, second], test, _): &&Rule| {
        let (Some(first), Some(second)) = (constant(first), constant(second)) else { return false };
        // A scalar stands for each component of a vector beside it.
        let components = first.iter().cycle().zip(second.iter().cycle()).take(first.len().max(second.len()));
        components.into_iter().any(|(&first, &second)| test(number(first), number(second)))
    };
    let reason = rules(function).iter().find(is_broken).map(|rule| rule.2);
    if let Some(reason) = reason.or_else(|| whole_operand_fault(ast, function, arguments)) {
        let message = format!("the result of this `{}` is undefined, because {reason}", function.name());
        diagnostics.warning(span, message).note("it differs between GPUs");
    }
}

/// The faults that no single component shows.
fn whole_operand_fault(ast: &Ast, function: Function, arguments: &[ExprId]) -> Option<&'static str> {
    match (function, arguments) {
        (Function::Normalize, &[vector]) => ast
            .constant(vector)?
            .iter()
            .all(|&component| number(component) == 0.0)
            .then_some("its argument has no length"),
        (Function::BitfieldExtract | Function::BitfieldInsert, &[value, .., offset, bits]) => {
            let end = ast.constant_integer(offset)? + ast.constant_integer(bits)?;
            (end > ast[value].ty.scalar()?.bits().into()).then_some("its field ends past the last bit")
        }
        _ => None,
    }
}

fn number(value: Value) -> f64 {
    match value {
        Value::Bool(value) => u8::from(value).into(),
        Value::Int(value) => value as f64,
        Value::Uint(value) => value as f64,
        Value::Float(value) => value,
    }
}
