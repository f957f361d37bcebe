//! Moves the initialisers of globals that are not constant to the start of `main`, in their order.

use shaderlens_ast::{Ast, Constness, VariableId};
use shaderlens_types::Storage;

use crate::Context;
use crate::context::remark;
use crate::support::edit::take_initializer;
use crate::support::items::globals;
use crate::support::stage::prepend_to_main;

pub(crate) fn defer_global_initializers(ast: &mut Ast, context: &mut Context<'_>) -> bool {
    let is_deferred = |&variable: &VariableId| {
        ast[variable].init.is_some_and(|init| ast[init].constness == Constness::Runtime)
            && ast[variable].qualifiers.storage == Storage::Global
    };
    let deferred: Vec<_> = globals(ast).filter(is_deferred).collect();
    if deferred.is_empty() || ast.main.is_none() {
        return false;
    }
    let mut assignments = Vec::new();
    for variable in deferred {
        let Some(assignment) = take_initializer(ast, variable) else { continue };
        let span = ast[assignment].span;
        assignments.push(ast.build(span).evaluate(assignment));
        remark!(context, span, "`{}` now gets its value in `main`", ast.variable_name(variable));
    }
    prepend_to_main(ast, &assignments);
    true
}
