//! Turns `texelFetchOffset(s, p, lod, offset)` into `texelFetch(s, p + offset, lod)`.

use shaderlens_ast::{Ast, ExprKind};
use shaderlens_builtins::Function;
use shaderlens_types::BinaryOp;

use crate::Context;
use crate::context::remark;
use crate::support::edit::find_exprs;

pub(crate) fn rewrite_texel_fetch_offset(ast: &mut Ast, context: &mut Context<'_>) -> bool {
    let calls = find_exprs(ast, &mut |expr| {
        matches!(ast[expr].kind, ExprKind::Builtin { function: Function::TexelFetchOffset, .. })
    });
    for &call in &calls {
        let ExprKind::Builtin { arguments, writes, .. } = ast[call].kind else { continue };
        let &[_, position, .., offset] = &ast[arguments] else { continue };
        remark!(context, ast[call].span, "the offset is now added to the position");
        ast.replace_expr(position, |build, old| {
            // An array's layer has no offset.
            let ty = build.ty(old);
            let offset =
                if build.ty(offset) == ty { offset } else { build.construct(ty, &[offset, build.int(0)]) };
            build.binary(BinaryOp::Add, old, offset)
        });
        let arguments = arguments.slice(0, arguments.len() - 1);
        ast[call].kind = ExprKind::Builtin { function: Function::TexelFetch, writes, arguments };
    }
    !calls.is_empty()
}
