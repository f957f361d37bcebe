//! Writes out implicit conversions. ES has none, and desktop versions differ in theirs and in the overloads that
//! those select.

use shaderlens_ast::{Ast, Constness, ExprId, ExprKind};
use shaderlens_types::{Storage, Type};

use super::language::target_of;
use crate::Context;
use crate::context::remark;
use crate::support::edit::find_exprs;
use crate::support::hoist::{Prelude, hoist};

pub(crate) fn explicit_conversions(ast: &mut Ast, context: &mut Context<'_>) -> bool {
    if target_of(ast, context).is_none() {
        return false;
    }
    let conversions = find_exprs(ast, &mut |expr| matches!(ast[expr].kind, ExprKind::Convert(_)));
    for &expr in &conversions {
        let ExprKind::Convert(operand) = ast[expr].kind else { continue };
        remark!(
            context,
            ast[expr].span,
            "wrote out the conversion from `{}` to `{}`",
            ast[operand].ty,
            ast[expr].ty
        );
        let is_number =
            matches!(ast[operand].kind, ExprKind::Literal(_)) && ast[expr].constness == Constness::Constant;
        ast[expr].kind = if is_number {
            ExprKind::Literal(None)
        } else {
            ExprKind::Construct(ast.expr_lists.add([operand]))
        };
    }
    let converts_on_return = |ast: &Ast, call| converted_outputs(ast, call).next().is_some();
    let has_outputs = hoist(ast, &converts_on_return, &mut |ast, call, prelude| {
        remark!(context, ast[call].span, "wrote out the conversion of what this call writes");
        convert_outputs(ast, call, prelude);
    });
    has_outputs || !conversions.is_empty()
}

/// The `out` arguments of `call` whose type differs from their parameter's, each with that type.
fn converted_outputs(ast: &Ast, call: ExprId) -> impl Iterator<Item = (ExprId, Type)> {
    let (parameters, arguments) = match ast[call].kind {
        ExprKind::Call(function, arguments) => (&ast[ast[function].parameters], &ast[arguments]),
        _ => (&[][..], &[][..]),
    };
    let pairs = arguments.iter().zip(parameters).map(|(&argument, &parameter)| (argument, ast[parameter].ty));
    pairs.filter(|&(argument, ty)| ty.scalar().is_some() && ast[argument].ty != ty)
}

fn convert_outputs(ast: &mut Ast, call: ExprId, prelude: &mut Prelude<'_>) {
    let mut copies = Vec::new();
    for (argument, ty) in converted_outputs(ast, call).collect::<Vec<_>>() {
        ast.replace_expr(argument, |build, place| {
            let result = build.fresh_variable("result", Storage::Local, ty, None);
            prelude.emit(build.declare(result, None));
            copies.push(build.set(place, build.convert(build.ty(place), build.variable(result))));
            build.variable(result)
        });
    }
    if ast[call].ty == Type::Void {
        ast.replace_expr(call, |build, call| {
            prelude.emit(build.evaluate(call));
            build.bool(false)
        });
        prelude.settle(call, true);
    } else {
        prelude.save(ast, call);
    }
    copies.into_iter().for_each(|copy| prelude.emit(copy));
}
