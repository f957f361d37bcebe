//! Replaces a constant expression by its value where the target lacks something in it.

use shaderlens_ast::{Ast, Constness, ExprId, ExprKind};
use shaderlens_base::Language;
use shaderlens_types::{Type, Value};

use super::language::{function_spelling, has_values_of, is_es100, is_integer_operator, target_of, widest};
use crate::Context;
use crate::context::remark;

pub(crate) fn fold_missing_constants(ast: &mut Ast, context: &mut Context<'_>) -> bool {
    let Some(to) = target_of(ast, context) else { return false };
    let widest = widest(&to);
    let mut found = Vec::new();
    for &item in &ast.items {
        ast.walk_exprs_in(item, |expr| {
            let folds = ast[expr].constness == Constness::Constant
                && has_values_of(ast, &widest, ast[expr].ty)
                && is_missing(ast, expr, &to);
            found.extend(folds.then_some(expr));
            !folds
        });
    }
    for &expr in &found {
        remark!(context, ast[expr].span, "replaced a constant that the target cannot compute by its value");
        ast[expr].kind = ExprKind::Literal(None);
    }
    !found.is_empty()
}

/// Whether `to` lacks the operation of `expr`, or takes it for no constant or for another.
fn is_missing(ast: &Ast, expr: ExprId, to: &Language) -> bool {
    let mut has_operands = true;
    ast.for_each_operand(expr, |operand| has_operands &= has_values_of(ast, to, ast[operand].ty));
    match ast[expr].kind {
        _ if !has_operands && has_values_of(ast, to, ast[expr].ty) => true,
        ExprKind::Builtin { .. } => function_spelling(ast, expr, to).is_none(),
        ExprKind::Sequence(_) => true,
        ExprKind::Length(base) => !matches!(ast[base].ty, Type::Array(_)) && !to.version.at_least(0, 420),
        // The number of draw buffers depends on the version.
        ExprKind::Variable(variable) => ast[variable].builtin.is_some_and(|builtin| {
            let value = |language| builtin.declaration(language).map(|declaration| declaration.value);
            value(to) != value(&ast.language)
        }),
        // ES 1.00 has no `f` suffix, and no literal that sets the sign bit.
        ExprKind::Literal(Some(spelling)) => {
            is_es100(to)
                && match ast[ast[expr].value] {
                    [Value::Float(_)] => ast[spelling].ends_with(['f', 'F']),
                    [Value::Int(value)] => value < 0,
                    _ => false,
                }
        }
        _ => is_es100(to) && is_integer_operator(ast, expr),
    }
}
