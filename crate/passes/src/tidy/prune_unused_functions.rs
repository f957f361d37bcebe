//! Removes the functions that neither `main` nor a global's initialiser reaches.

use shaderlens_ast::{Ast, ExprKind, StmtKind};
use shaderlens_base::Arena;

use crate::Context;
use crate::context::remark;

pub(crate) fn prune_unused_functions(ast: &mut Ast, context: &mut Context<'_>) -> bool {
    // A shader without `main` is a library, all of which may be used.
    let Some(main) = ast.main.filter(|_| ast.functions.len() > 1) else { return false };
    let mut reached = Arena::filled(false, ast.functions.len());
    reached[main] = true;
    let mut pending: Vec<_> = ast[main].body.into_iter().collect();
    pending.extend(ast.items.iter().filter(|&&item| matches!(ast[item].kind, StmtKind::Declare { .. })));
    while let Some(stmt) = pending.pop() {
        ast.walk_exprs_in(stmt, |expr| {
            if let ExprKind::Call(callee, _) = ast[expr].kind
                && !std::mem::replace(&mut reached[callee], true)
            {
                pending.extend(ast[callee].body);
            }
            true
        });
    }

    let mut items = std::mem::take(&mut ast.items);
    let count = items.len();
    items.retain(|&item| match ast[item].kind {
        StmtKind::Function(function) | StmtKind::Prototype(function) if !reached[function] => {
            remark!(context, ast[item].span, "removed `{}`, which is never called", &ast[ast[function].name]);
            false
        }
        _ => true,
    });
    ast.items = items;
    ast.items.len() < count
}
