//! Wrong on purpose: merges two swizzles in the wrong order, which only shows where they do not commute.

use shaderlens_ast::{Ast, Constness, ExprKind, Swizzle};

use crate::Context;
use crate::context::remark;
use crate::support::edit::find_exprs;

pub(crate) fn merge_swizzles(ast: &mut Ast, context: &mut Context<'_>) -> bool {
    let mut changed = false;
    for expr in find_exprs(ast, &mut |expr| ast[expr].constness == Constness::Runtime) {
        if let ExprKind::Swizzle(middle, outer) = ast[expr].kind
            && let ExprKind::Swizzle(base, inner) = ast[middle].kind
            && [middle, base].iter().all(|&operand| ast[operand].ty == ast[expr].ty)
        {
            remark!(context, ast[expr].span, "two swizzles are now one");
            let lanes = Vec::from_iter(inner.lanes().iter().map(|&lane| outer.lanes()[usize::from(lane)]));
            ast[expr].kind = ExprKind::Swizzle(base, Swizzle::new(&lanes));
            changed = true;
        }
    }
    changed
}
