//! Wrong on purpose: writes `a += b` as `a = a + b`, so a side effect in `a` happens twice.

use shaderlens_ast::{Ast, ExprId, ExprKind};

use crate::Context;
use crate::context::remark;
use crate::support::edit::find_exprs;

pub(crate) fn expand_compound_assignments(ast: &mut Ast, context: &mut Context<'_>) -> bool {
    let is_compound = |expr: ExprId| matches!(ast[expr].kind, ExprKind::Assign(Some(_), ..));
    // Outer ones come first, so a target is copied before what is inside it grows.
    let found = find_exprs(ast, &mut |expr| is_compound(expr) && ast[expr].ty.scalar().is_some());
    for &expr in &found {
        if let ExprKind::Assign(Some(op), target, value) = ast[expr].kind {
            remark!(context, ast[expr].span, "spelt out `{op}=`");
            ast.replace_expr(expr, |build, _| {
                build.assign(None, target, build.binary(op, build.copy(target), value))
            });
        }
    }
    !found.is_empty()
}
