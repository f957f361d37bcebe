//! Moves the initialisers of globals that are not constant to the start of `main`, in their order.

use shaderlens_ast::{Ast, Constness, ExprKind};
use shaderlens_types::{Flags, Storage};

use crate::Context;
use crate::context::remark;
use crate::support::items::globals;
use crate::support::stage::prepend_to_main;

pub(crate) fn defer_global_initializers(ast: &mut Ast, context: &mut Context<'_>) -> bool {
    let deferred: Vec<_> = globals(ast)
        .filter_map(|variable| Some((variable, ast[variable].init?)))
        .filter(|&(variable, init)| {
            ast[init].constness == Constness::Runtime && ast[variable].qualifiers.storage == Storage::Global
        })
        .collect();
    if deferred.is_empty() || ast.main.is_none() {
        return false;
    }
    let mut assignments = Vec::new();
    for (variable, init) in deferred {
        // Braces are allowed only in a declaration.
        let mut pending = vec![init];
        while let Some(expr) = pending.pop() {
            if let ExprKind::InitializerList(operands) = ast[expr].kind {
                ast[expr].kind = ExprKind::Construct(operands);
                pending.extend(&ast[operands]);
            }
        }
        ast[variable].init = None;
        ast[variable].qualifiers.flags -= Flags::CONST;
        let span = ast[variable].span.to(ast[init].span);
        let build = ast.build(span);
        assignments.push(build.set(build.variable(variable), init));
        remark!(context, span, "`{}` now gets its value in `main`", ast.variable_name(variable));
    }
    prepend_to_main(ast, &assignments);
    true
}
