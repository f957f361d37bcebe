//! Replaces constant expressions by their values, and settles `?:`, `&&` and `||` that a constant decides.
//!
//! Arrays and structs keep their names, since spelling one out at each use would only make the shader longer. A
//! new literal keeps the precision of what it replaces, which record-constant-precision relies on.

use shaderlens_ast::{Ast, Constness, Expr, ExprId, ExprKind, VariableId};
use shaderlens_base::Arena;
use shaderlens_types::{BinaryOp, Type, UnaryOp, Value};

use crate::context::remark;
use crate::support::edit::truth;
use crate::{Context, Targets};

pub(crate) fn fold_constants(ast: &mut Ast, context: &mut Context<'_>) -> bool {
    let limits = DeviceLimits::of(ast, context);
    let mut found = Vec::new();
    for &item in &ast.items {
        ast.walk_exprs_in(item, |expr| match ast[expr] {
            Expr { constness: Constness::Constant, ty, .. } if ty.scalar().is_some() => {
                if is_plain(ast, expr) {
                    return false;
                }
                let folds = has_literal(ast, expr) && !limits.affect(ast, expr);
                found.extend(folds.then_some(expr));
                !folds
            }
            Expr {
                kind: ExprKind::Conditional(..) | ExprKind::Binary(BinaryOp::And | BinaryOp::Or, ..),
                ..
            } => {
                found.push(expr);
                true
            }
            _ => true,
        });
    }
    let mut changed = false;
    for &expr in found.iter().rev() {
        if ast[expr].constness == Constness::Constant && ast[expr].ty.scalar().is_some() {
            ast[expr].kind = ExprKind::Literal(None);
            remark!(context, ast[expr].span, "replaced a constant `{}` by its value", ast[expr].ty);
            changed = true;
        } else if let Some(result) = settled(ast, expr) {
            remark!(context, ast[expr].span, "removed what a constant condition rules out");
            ast[expr] = result;
            changed = true;
        }
    }
    changed
}

/// Whether `expr` is already written as one writes a value.
fn is_plain(ast: &Ast, expr: ExprId) -> bool {
    let is_number = |expr: ExprId| match ast[expr].kind {
        ExprKind::Unary(UnaryOp::Negate, operand) => matches!(ast[operand].kind, ExprKind::Literal(_)),
        kind => matches!(kind, ExprKind::Literal(_)),
    };
    match ast[expr].kind {
        ExprKind::Convert(operand) => is_number(operand),
        ExprKind::Construct(arguments) | ExprKind::InitializerList(arguments) => {
            ast[expr].ty.components() > 1
                && ast[arguments]
                    .iter()
                    .all(|&argument| is_number(argument) && matches!(ast[argument].ty, Type::Scalar(_)))
        }
        _ => is_number(expr),
    }
}

/// GLSL has no literal for an infinity or a NaN.
fn has_literal(ast: &Ast, expr: ExprId) -> bool {
    ast[ast[expr].value].iter().all(|value| !matches!(value, Value::Float(number) if !number.is_finite()))
}

/// What `expr` comes to, if a literal operand decides that.
fn settled(ast: &Ast, expr: ExprId) -> Option<Expr> {
    let truth = |operand| truth(ast, operand);
    match ast[expr].kind {
        ExprKind::Conditional(condition, then, otherwise) => {
            let arm = if truth(condition)? { then } else { otherwise };
            let Expr { precision, precision_source, .. } = ast[expr];
            match ast[arm].kind {
                ExprKind::Literal(_) => Some(Expr { precision, precision_source, ..ast[arm] }),
                // The other arm may be what makes the result precise.
                _ => (ast.own_precision(arm) == ast.own_precision(expr)).then_some(ast[arm]),
            }
        }
        ExprKind::Binary(op, left, right) => {
            let neutral = op == BinaryOp::And;
            match (truth(left), truth(right)) {
                (Some(value), _) => Some(ast[if value == neutral { right } else { left }]),
                (None, Some(value)) if value == neutral => Some(ast[left]),
                _ => None,
            }
        }
        _ => None,
    }
}

/// The constants that come from `gl_MaxDrawBuffers` and its like. In GLSL output those are the driver's to fill in.
struct DeviceLimits(Arena<VariableId, bool>);

impl DeviceLimits {
    fn of(ast: &Ast, context: &Context<'_>) -> Self {
        let mut limits = Self(Arena::default());
        let is_limit =
            |variable: &shaderlens_ast::Variable| variable.builtin.is_some() && variable.init.is_some();
        if Targets::GLSL.includes(context.target) && ast.variables.as_slice().iter().any(is_limit) {
            limits.0 = Arena::filled(false, ast.variables.len());
            ast.variables.iter().for_each(|(id, variable)| limits.0[id] = is_limit(variable));
            for (id, variable) in ast.variables.iter() {
                let init = variable.init.filter(|&init| ast[init].constness == Constness::Constant);
                limits.0[id] |= init.is_some_and(|init| limits.affect(ast, init));
            }
        }
        limits
    }

    fn affect(&self, ast: &Ast, root: ExprId) -> bool {
        let mut found = false;
        if !self.0.is_empty() {
            // The last operand first, which is the short side of a chain.
            let mut pending = vec![root];
            while let Some(expr) = pending.pop().filter(|_| !found) {
                found = matches!(ast[expr].kind, ExprKind::Variable(variable) if self.0[variable]);
                ast.for_each_operand(expr, |operand| pending.push(operand));
            }
        }
        found
    }
}
