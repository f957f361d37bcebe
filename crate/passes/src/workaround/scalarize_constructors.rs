//! Spells out the components in constructors that make a matrix from vectors or a matrix, or a vector from a matrix.

use shaderlens_ast::{Ast, Constness, Expr, ExprId, ExprKind};
use shaderlens_types::Type;

use crate::Context;
use crate::context::remark;
use crate::support::edit::operands;
use crate::support::hoist::hoist;

pub(crate) fn scalarize_constructors(ast: &mut Ast, context: &mut Context<'_>) -> bool {
    hoist(ast, &is_mixed, &mut |ast, expr, prelude| {
        let (ty, arguments) = (ast[expr].ty, operands(ast, expr));
        remark!(context, ast[expr].span, "this `{ty}` is now made from scalars");
        let mut scalars = Vec::new();
        for argument in arguments {
            if ast[argument].ty.components() > 1 {
                prelude.simplify(ast, argument);
            }
            push_scalars(ast, ty, argument, &mut scalars);
        }
        scalars.truncate(ty.components());
        ast[expr].kind = ExprKind::Construct(ast.expr_lists.add(scalars));
    })
}

fn is_mixed(ast: &Ast, expr: ExprId) -> bool {
    let ExprKind::Construct(arguments) = ast[expr].kind else { return false };
    ast[arguments].iter().any(|&argument| {
        matches!(
            (ast[expr].ty, ast[argument].ty),
            (Type::Matrix(..), Type::Vector(..)) | (Type::Matrix(..) | Type::Vector(..), Type::Matrix(..))
        )
    })
}

/// Appends what `argument` gives to a constructor of `target`.
fn push_scalars(ast: &mut Ast, target: Type, argument: ExprId, scalars: &mut Vec<ExprId>) {
    match (target, ast[argument].ty) {
        // What the argument lacks comes from the identity matrix.
        (Type::Matrix(scalar, columns, rows), Type::Matrix(_, given_columns, given_rows)) => {
            for (column, row) in (0..columns).flat_map(|column| (0..rows).map(move |row| (column, row))) {
                scalars.push(if column < given_columns && row < given_rows {
                    component(ast, argument, column * given_rows + row)
                } else {
                    ast.build(ast[argument].span).number(Type::Scalar(scalar), u8::from(column == row).into())
                });
            }
        }
        (_, Type::Scalar(_)) => scalars.push(argument),
        (_, ty) => {
            scalars.extend((0..ty.components() as u8).map(|position| component(ast, argument, position)))
        }
    }
}

/// The component at `position`, counted by columns, of a variable or a constant.
fn component(ast: &mut Ast, whole: ExprId, position: u8) -> ExprId {
    let node = ast[whole];
    if let (Constness::Constant, Some(scalar)) = (node.constness, node.ty.scalar()) {
        let value = node.value.slice(position.into(), 1);
        return ast.exprs.push(Expr {
            kind: ExprKind::Literal(None),
            ty: Type::Scalar(scalar),
            value,
            ..node
        });
    }
    let build = ast.build(node.span);
    match node.ty {
        Type::Matrix(_, _, rows) => build
            .swizzle(build.index(build.copy(whole), build.int((position / rows).into())), &[position % rows]),
        _ => build.swizzle(build.copy(whole), &[position]),
    }
}
