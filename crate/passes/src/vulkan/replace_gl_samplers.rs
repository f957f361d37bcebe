//! Turns rectangle and external samplers into 2D ones. A rectangle's coordinates count texels, so its lookups are
//! divided by its size.

use shaderlens_ast::{Array, Ast, ExprId, ExprKind, StmtKind};
use shaderlens_builtins::{Function, Lookup};
use shaderlens_types::{BinaryOp, Dim, Image, ImageKind, Scalar, Type};

use crate::Context;
use crate::context::remark;
use crate::support::edit::{find_exprs, operands};
use crate::support::hoist::hoist;

pub(crate) fn replace_gl_samplers(ast: &mut Ast, context: &mut Context<'_>) -> bool {
    let is_gl_only =
        |ty| matches!(ast.innermost(ty), Type::Image(Image { dim: Dim::Rect | Dim::External, .. }));
    if !ast.variables.as_slice().iter().any(|variable| is_gl_only(variable.ty)) {
        return false;
    }
    // A lookup will name its sampler more than once.
    hoist(
        ast,
        &|ast, expr| rectangle_of(ast, expr).is_some_and(|sampler| ast.has_side_effects(sampler)),
        &mut |_, _, _| {},
    );
    let lookups = find_exprs(ast, &mut |expr| rectangle_of(ast, expr).is_some());
    for expr in ast.exprs.ids() {
        ast[expr].ty = as_2d(ast, ast[expr].ty);
    }
    for variable in ast.variables.ids() {
        let ty = as_2d(ast, ast[variable].ty);
        if std::mem::replace(&mut ast[variable].ty, ty) != ty {
            remark!(
                context,
                ast[variable].span,
                "`{}` is now a `{}`",
                ast.variable_name(variable),
                ast.type_name(ty)
            );
        }
    }
    for stmt in ast.stmts.ids() {
        if let StmtKind::Precision(precision, ty) = ast[stmt].kind {
            ast[stmt].kind = StmtKind::Precision(precision, as_2d(ast, ty));
        }
    }
    for lookup in lookups.into_iter().rev() {
        remark!(context, ast[lookup].span, "now reads a 2D texture");
        adapt(ast, lookup);
    }
    true
}

fn as_2d(ast: &mut Ast, ty: Type) -> Type {
    match ty {
        Type::Image(image @ Image { dim: Dim::Rect | Dim::External, .. }) => {
            Type::Image(Image { dim: Dim::D2, ..image })
        }
        Type::Array(id) if ast.facts(ty).has_opaque => {
            let Array { element, size } = ast[id];
            let element = as_2d(ast, element);
            ast.arrays.intern(element, size)
        }
        _ => ty,
    }
}

/// The rectangle texture that the built-in call `expr` reads. Storage images take the same arguments in 2D.
fn rectangle_of(ast: &Ast, expr: ExprId) -> Option<ExprId> {
    let ExprKind::Builtin { arguments, .. } = ast[expr].kind else { return None };
    let &first = ast[arguments].first()?;
    matches!(ast[first].ty, Type::Image(Image { dim: Dim::Rect, kind, .. }) if kind != ImageKind::Storage)
        .then_some(first)
}

fn adapt(ast: &mut Ast, call: ExprId) {
    let ExprKind::Builtin { function, mut writes, .. } = ast[call].kind else { return };
    let mut arguments = operands(ast, call);
    let build = ast.build(ast[call].span);
    match function.lookup() {
        Some(lookup) if !lookup.contains(Lookup::FETCH) => {
            let scaled = if lookup.contains(Lookup::GRAD) { 1..4 } else { 1..2 };
            for position in scaled {
                let size = [build.copy(arguments[0]), build.int(0)];
                let mut divisor =
                    vec![build.builtin(Function::TextureSize, Type::Vector(Scalar::Int, 2), &size)];
                let ty = build.ty(arguments[position]);
                divisor.extend((2..ty.components()).map(|_| build.float(1.0)));
                arguments[position] =
                    build.binary(BinaryOp::Divide, arguments[position], build.construct(ty, &divisor));
            }
        }
        // Fetches and the size query need a level of detail, after the position if they have one.
        _ => {
            arguments.insert(arguments.len().min(2), build.int(0));
            writes <<= 1;
        }
    }
    let function = Function::from_name(&function.name().replace("Rect", "")).unwrap_or(function.canonical());
    ast[call].kind = ExprKind::Builtin { function, writes, arguments: ast.expr_lists.add(arguments) };
}
