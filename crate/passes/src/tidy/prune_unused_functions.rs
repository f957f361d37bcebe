//! Removes the functions that neither `main` nor a global's initialiser reaches.

use shaderlens_ast::{Ast, StmtKind};

use crate::Context;
use crate::context::remark;

pub(crate) fn prune_unused_functions(ast: &mut Ast, context: &mut Context<'_>) -> bool {
    // A shader without `main` is a library, all of which may be used.
    if ast.main.is_none() || ast.functions.len() == 1 {
        return false;
    }
    let reached = ast.reached_functions();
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
