//! Gives built-in functions and variables the names that they have in the target.

use shaderlens_ast::{Ast, ExprId, ExprKind};
use shaderlens_base::Language;
use shaderlens_builtins::Function;
use shaderlens_types::{Scalar, Type};

use super::language::{function_spelling, target_of, variable_spelling, widest};
use crate::Context;
use crate::context::remark;
use crate::support::edit::find_exprs;

pub(crate) fn respell_builtins(ast: &mut Ast, context: &mut Context<'_>) -> bool {
    let Some(to) = target_of(ast, context) else { return false };
    // A spelling that needs no further extension comes first.
    let languages = [to, widest(&to)];
    let mut changed = false;
    for call in find_exprs(ast, &mut |expr| matches!(ast[expr].kind, ExprKind::Builtin { .. })) {
        changed |= respell_call(ast, context, call, &languages);
    }
    for variable in ast.variables.ids() {
        let Some(old) = ast[variable].builtin else { continue };
        if let Some(new) = languages.iter().find_map(|language| variable_spelling(old, language))
            && new != old
        {
            remark!(context, ast[variable].span, "`{old}` is now `{new}`");
            ast[variable].name = Some(ast.names.intern(new.name()));
            ast[variable].builtin = Some(new);
            changed = true;
        }
    }
    changed
}

fn respell_call(ast: &mut Ast, context: &mut Context<'_>, call: ExprId, languages: &[Language]) -> bool {
    let ExprKind::Builtin { function: old, writes, arguments } = ast[call].kind else { return false };
    let spelling = languages.iter().find_map(|language| function_spelling(ast, call, language));
    let Some(new) = spelling.filter(|&new| new != old) else { return false };
    remark!(context, ast[call].span, "`{old}` is now `{new}`");
    ast[call].kind = ExprKind::Builtin { function: new, writes, arguments };
    if compares_into_vector(ast, call, old) {
        ast[call].ty = Type::FLOAT;
        ast.replace_expr(call, |build, depth| {
            build.construct(
                Type::VEC4,
                &[build.construct(Type::Vector(Scalar::Float, 3), &[depth]), build.float(1.0)],
            )
        });
    }
    true
}

/// Whether `call` was `shadow2D` or its kin, which give their result as a luminance.
fn compares_into_vector(ast: &Ast, call: ExprId, function: Function) -> bool {
    function.name().starts_with("shadow") && ast[call].ty == Type::VEC4
}
