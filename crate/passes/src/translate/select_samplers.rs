//! Replaces a variable index into an array of samplers by a choice among constant ones.
//!
//! ES 1.00 lets a loop's counter choose a sampler, and ES 3.20 and desktop 4.00 any uniform value. The versions
//! between them take only constants.

use shaderlens_ast::{Arm, Ast, ExprId, ExprKind, StmtId, VariableId};
use shaderlens_types::{BinaryOp, Storage, Type};

use super::language::{is_es100, target_of};
use crate::Context;
use crate::context::remark;
use crate::support::edit::operands;
use crate::support::hoist::hoist;

/// The most copies that are made of one call.
const MOST_CHOICES: u32 = 256;

pub(crate) fn select_samplers(ast: &mut Ast, context: &mut Context<'_>) -> bool {
    if target_of(ast, context).is_none_or(|to| is_es100(&to) || to.version.at_least(320, 400)) {
        return false;
    }
    let wants = |ast: &Ast, call: ExprId| {
        let counts = variable_indices(ast, call).into_iter().map(|(_, count)| count);
        counts.reduce(u32::saturating_mul).is_some_and(|choices| choices <= MOST_CHOICES)
    };
    hoist(ast, &wants, &mut |ast, call, prelude| {
        let node = ast[call];
        remark!(context, node.span, "the sampler is now chosen by `if`");
        let build = ast.build(node.span);
        let result = (node.ty != Type::Void)
            .then(|| build.fresh_variable("result", Storage::Local, node.ty, node.precision));
        result.into_iter().for_each(|result| prelude.emit(build.declare(result, None)));
        let original = ast.exprs.push(node);
        prelude.emit(choose(ast, original, result));
        ast.replace_expr(call, |build, _| {
            result.map_or_else(|| build.bool(false), |result| build.variable(result))
        });
        prelude.settle(call, true);
    })
}

/// The indices in the sampler arguments of `call` that are not constant, each with the length of its array.
fn variable_indices(ast: &Ast, call: ExprId) -> Vec<(ExprId, u32)> {
    let mut found = Vec::new();
    if !matches!(ast[call].kind, ExprKind::Call(..) | ExprKind::Builtin { .. }) {
        return found;
    }
    for mut part in
        operands(ast, call).into_iter().filter(|&argument| matches!(ast[argument].ty, Type::Image(_)))
    {
        while let ExprKind::Index(base, _) | ExprKind::Member(base, _) = ast[part].kind {
            if let ExprKind::Index(_, index) = ast[part].kind
                && ast.constant(index).is_none()
            {
                found.extend(ast.element_of(ast[base].ty).and_then(|(_, count)| Some((index, count?))));
            }
            part = base;
        }
    }
    found
}

/// A statement that makes the call with the indices that hold, and stores what it gives in `result`.
fn choose(ast: &mut Ast, call: ExprId, result: Option<VariableId>) -> StmtId {
    let span = ast[call].span;
    let Some(&(index, count)) = variable_indices(ast, call).first() else {
        let build = ast.build(span);
        return result.map_or_else(|| build.evaluate(call), |result| build.set(build.variable(result), call));
    };
    let (variable, ty) = (ast.exprs.push(ast[index]), ast[index].ty);
    let mut arms = Vec::new();
    for element in 0..count {
        ast.replace_expr(index, |build, _| build.number(ty, element.into()));
        let copy = ast.copy_expr(call);
        let body = choose(ast, copy, result);
        let build = ast.build(span);
        let condition = build.binary(BinaryOp::Equal, build.copy(variable), build.copy(index));
        arms.push(Arm { condition, body, hint: None });
    }
    // The last element needs no test.
    match arms.pop() {
        Some(last) if arms.is_empty() => last.body,
        last => ast.build(span).chain(&arms, last.map(|last| last.body)),
    }
}
