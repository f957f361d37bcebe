//! Gives each variable a declaration of its own.

use shaderlens_ast::{Ast, StmtId, StmtKind};

use crate::Context;
use crate::context::remark;
use crate::support::edit::rewrite_stmts;
use crate::support::items::{is_interface, separate};

pub(crate) fn separate_declarations(ast: &mut Ast, context: &mut Context<'_>) -> bool {
    let mut rewrite = |ast: &mut Ast, stmt: StmtId, output: &mut Vec<StmtId>| {
        let StmtKind::Declare { defines, variables } = ast[stmt].kind else { return false };
        // Such a struct would need a name, which another stage's copy of it might not get.
        let is_tied = |id| ast.structs[id].name.is_none() && is_interface(ast, ast[variables][0]);
        if variables.len() < 2 || defines.is_some_and(is_tied) {
            return false;
        }
        remark!(context, ast[stmt].span, "made {} declarations of one", variables.len());
        separate(ast, stmt, output, &mut |_, _, single, output| output.push(single));
        true
    };
    let mut changed = rewrite_stmts(ast, &mut rewrite);
    let mut items = Vec::new();
    for item in std::mem::take(&mut ast.items) {
        if rewrite(ast, item, &mut items) {
            changed = true;
        } else {
            items.push(item);
        }
    }
    ast.items = items;
    changed
}
