//! Wrong on purpose: writes `a && b` as `all(bvec2(a, b))`, so the side effects of `b` always happen.

use shaderlens_ast::{Ast, Constness, ExprKind};
use shaderlens_builtins::Function;
use shaderlens_types::{BinaryOp, Scalar, Type};

use crate::Context;
use crate::context::remark;
use crate::support::edit::find_exprs;

pub(crate) fn evaluate_both_sides(ast: &mut Ast, context: &mut Context<'_>) -> bool {
    let mut changed = false;
    for expr in find_exprs(ast, &mut |expr| ast[expr].constness == Constness::Runtime) {
        // Rewriting every link of a long chain would nest its calls without limit.
        if let ExprKind::Binary(op @ (BinaryOp::And | BinaryOp::Or), left, right) = ast[expr].kind
            && !matches!(ast[left].kind, ExprKind::Binary(inner, ..) if inner.short_circuits())
        {
            let function = if op == BinaryOp::And { Function::All } else { Function::Any };
            remark!(context, ast[expr].span, "`{op}` is now `{function}`");
            ast.replace_expr(expr, |build, _| {
                let both = build.construct(Type::vector(Scalar::Bool, 2), &[left, right]);
                build.builtin(function, Type::BOOL, &[both])
            });
            changed = true;
        }
    }
    changed
}
