//! Replaces `.length()` by a number wherever the size is known, and keeps the side effects of its operand.

use shaderlens_ast::{ArraySize, Ast, Constness, ExprId, ExprKind};
use shaderlens_types::Value;

use crate::Context;
use crate::context::remark;
use crate::support::edit::find_exprs;
use crate::support::hoist::hoist;

pub(crate) fn remove_array_length(ast: &mut Ast, context: &mut Context<'_>) -> bool {
    let has_effects = |ast: &Ast, expr| known_length(ast, expr).is_some() && ast.has_side_effects(expr);
    let hoisted = hoist(ast, &has_effects, &mut |_, _, _| {});
    let found = find_exprs(ast, &mut |expr| known_length(ast, expr).is_some() && !ast.has_side_effects(expr));
    for &expr in &found {
        let Some(length) = known_length(ast, expr) else { continue };
        remark!(context, ast[expr].span, "the length is {length}");
        ast[expr].value = ast.values.add([Value::Int(length.into())]);
        (ast[expr].kind, ast[expr].constness) = (ExprKind::Literal(None), Constness::Constant);
    }
    hoisted || !found.is_empty()
}

/// The length that `expr` asks for, unless the application or the driver decides it.
fn known_length(ast: &Ast, expr: ExprId) -> Option<u32> {
    let ExprKind::Length(base) = ast[expr].kind else { return None };
    let is_builtin =
        matches!(ast[base].kind, ExprKind::Variable(variable) if ast[variable].builtin.is_some());
    let is_fixed = matches!(ast.dimensions(ast[base].ty).next(), None | Some(ArraySize::Fixed(_)));
    ast.element_of(ast[base].ty).filter(|_| is_fixed && !is_builtin)?.1
}
