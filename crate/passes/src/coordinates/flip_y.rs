//! Turns the picture upside down, while the fragment shader sees the coordinates and derivatives that it saw before.
//!
//! The application sets the new uniform `framebufferHeight`, and swaps the winding of front faces.

use shaderlens_ast::{Ast, Builder, ExprId, ExprKind, LayoutKey, StmtId, VariableId};
use shaderlens_base::Stage;
use shaderlens_builtins::{Function, Variable as Builtin};
use shaderlens_types::{BinaryOp, Storage, Type, UnaryOp};

use crate::Context;
use crate::context::remark;
use crate::support::edit::{find_exprs, find_uses, operands};
use crate::support::items::insert_first;
use crate::support::stage::{called_builtin, finish_each_vertex, mentioned, prepend_to_main, rasterized};

pub(crate) fn flip_y(shaders: &mut [Ast], context: &mut Context<'_>) -> bool {
    let mut changed = false;
    if let Some((ast, position)) = rasterized(shaders, Builtin::Position) {
        remark!(context, ast[position].span, "y is now negated");
        finish_each_vertex(ast, ast[position].span, &|build| {
            build.set(y_of(build, position), build.unary(UnaryOp::Negate, y_of(build, position)))
        });
        changed = true;
    }
    if let Some(ast) =
        shaders.last_mut().filter(|ast| ast.language.stage == Stage::Fragment && ast.main.is_some())
    {
        changed |= flip_inputs(ast, context) | flip_calls(ast, context);
    }
    changed
}

fn y_of(build: &Builder<'_>, variable: VariableId) -> ExprId {
    build.swizzle(build.variable(variable), &[1])
}

fn flip_inputs(ast: &mut Ast, context: &mut Context<'_>) -> bool {
    let inputs = [
        (Builtin::FragCoord, "flippedFragCoord"),
        (Builtin::PointCoord, "flippedPointCoord"),
        (Builtin::SamplePosition, "flippedSamplePosition"),
    ];
    let (mut declarations, mut stmts) = (Vec::new(), Vec::new());
    for (builtin, stem) in inputs {
        let Some(input) = mentioned(ast, builtin) else { continue };
        let (uses, variable) = (find_uses(ast, input), ast[input]);
        if uses.is_empty() {
            continue;
        }
        remark!(context, variable.span, "`{builtin}` is now flipped back");
        let top = match builtin {
            Builtin::FragCoord => top_of_framebuffer(ast, input, &mut declarations),
            _ => ast.build(variable.span).float(1.0),
        };
        let build = ast.build(variable.span);
        let flipped = build.fresh_variable(stem, Storage::Global, variable.ty, variable.qualifiers.precision);
        declarations.push(build.declare(flipped, None));
        stmts.push(build.set(build.variable(flipped), build.variable(input)));
        stmts.push(
            build.set(y_of(&build, flipped), build.binary(BinaryOp::Subtract, top, y_of(&build, input))),
        );
        uses.into_iter().for_each(|expr| ast[expr].kind = ExprKind::Variable(flipped));
    }
    if !stmts.is_empty() {
        insert_first(ast, &declarations);
        prepend_to_main(ast, &stmts);
    }
    !stmts.is_empty()
}

/// What the y of the first and the last row add up to.
fn top_of_framebuffer(ast: &mut Ast, coordinate: VariableId, declarations: &mut Vec<StmtId>) -> ExprId {
    let is_whole = ast.layout_has(ast[coordinate].qualifiers.layout, LayoutKey::PixelCenterInteger);
    let build = ast.build(ast[coordinate].span);
    let height = build.fresh_variable("framebufferHeight", Storage::Uniform, Type::FLOAT, None);
    declarations.push(build.declare(height, None));
    let height = build.variable(height);
    if is_whole { build.binary(BinaryOp::Subtract, height, build.float(1.0)) } else { height }
}

fn flip_calls(ast: &mut Ast, context: &mut Context<'_>) -> bool {
    use Function::{DFdy, DFdyCoarse, DFdyFine, InterpolateAtOffset};
    let calls = find_exprs(ast, &mut |expr| {
        matches!(called_builtin(ast, expr), Some(DFdy | DFdyCoarse | DFdyFine | InterpolateAtOffset))
            && ast.constant(expr).is_none()
    });
    for &call in calls.iter().rev() {
        remark!(context, ast[call].span, "negated y here");
        match operands(ast, call)[..] {
            [_, offset] => ast.replace_expr(offset, |build, old| {
                let signs = build.construct(build.ty(old), &[build.float(1.0), build.float(-1.0)]);
                build.binary(BinaryOp::Multiply, old, signs)
            }),
            _ => ast.replace_expr(call, |build, old| build.unary(UnaryOp::Negate, old)),
        }
    }
    !calls.is_empty()
}
