//! Replacing expressions by constants, and by what is inside them.

use shaderlens_ast::{Ast, Constness, ExprId, ExprKind, StmtKind};
use shaderlens_eval::{convert, to_f64};
use shaderlens_types::{Type, Value};

use super::{Offers, all_exprs, all_stmts};

/// The most components of a constant that is worth writing out.
const LARGEST_CONSTANT: u64 = 16;

/// The most expressions that are tried in the place of one around them.
const HOISTED: usize = 8;

/// The operators in a chain that is shortened many at a time.
const LONG_CHAIN: usize = 6;

/// The values that statements assign, return or start a variable with, unless they are constants.
fn whole_values(ast: &Ast) -> Vec<ExprId> {
    let mut values = Vec::new();
    for stmt in all_stmts(ast) {
        match ast[stmt].kind {
            StmtKind::Declare { .. } | StmtKind::Return(_) => {
                ast.for_each_expr(stmt, |value| values.push(value))
            }
            StmtKind::Expr(expr) => {
                if let ExprKind::Assign(_, _, value) = ast[expr].kind {
                    values.push(value);
                }
            }
            _ => {}
        }
    }
    values.retain(|&value| ast[value].constness != Constness::Constant && has_constants(ast, ast[value].ty));
    values
}

fn has_constants(ast: &Ast, ty: Type) -> bool {
    let facts = ast.facts(ty);
    let is_plain = !facts.has_opaque && !facts.has_reference && !facts.has_open_size;
    is_plain && facts.scalars <= LARGEST_CONSTANT && facts.has_scalar(|_| true)
}

pub fn observe_whole(ast: &Ast, offers: &mut Offers<'_>) {
    whole_values(ast).into_iter().for_each(|expr| offer_observed(ast, offers, expr));
}

pub fn replace_whole(ast: &Ast, offers: &mut Offers<'_>) {
    for expr in whole_values(ast) {
        offers.offer(move |draft| draft.set_number(expr, 1.0));
    }
}

fn offer_observed(ast: &Ast, offers: &mut Offers<'_>, expr: ExprId) {
    let known = ast.constant(expr).filter(|_| has_constants(ast, ast[expr].ty)).map(<[_]>::to_vec);
    if let Some(value) = known.or_else(|| offers.value_of(ast, expr)) {
        offers.offer(move |draft| draft.set_value(expr, &value));
    }
}

pub fn shorten_chains(ast: &Ast, offers: &mut Offers<'_>) {
    for stmt in all_stmts(ast) {
        let mut links = Vec::new();
        for expr in super::own_exprs(ast, stmt) {
            if let ExprKind::Binary(_, left, _) = ast[expr].kind
                && ast[left].ty == ast[expr].ty
            {
                links.push((expr, left));
            }
        }
        if links.len() >= LONG_CHAIN {
            links.into_iter().for_each(|(expr, left)| offers.offer(move |draft| draft.replace(expr, left)));
        }
    }
}

/// Offers every way to make one expression simpler, the largest expressions first.
pub fn simplify(ast: &Ast, offers: &mut Offers<'_>) {
    for stmt in all_stmts(ast) {
        // A variable that nothing reads may be there only for its initialiser.
        if let StmtKind::Declare { .. } | StmtKind::Switch { .. } = ast[stmt].kind {
            ast.for_each_expr(stmt, |expr| {
                offers.offer(move |draft| draft[stmt].kind = StmtKind::Expr(expr))
            });
        }
    }
    for expr in all_exprs(ast) {
        let has_constants = has_constants(ast, ast[expr].ty) && !ast.is_effect(expr)
            || matches!(ast[expr].kind, ExprKind::Call(..)) && has_constants(ast, ast[expr].ty);
        if has_constants {
            offers.offer(move |draft| draft.set_number(expr, 1.0));
        }
        hoist(ast, offers, expr);
        if has_constants {
            offers.offer(move |draft| draft.set_number(expr, 0.0));
            offer_observed(ast, offers, expr);
        }
        trim(ast, offers, expr);
    }
}

fn hoist(ast: &Ast, offers: &mut Offers<'_>, expr: ExprId) {
    let ty = ast[expr].ty;
    let mut alike = Vec::new();
    ast.walk_expr(expr, |inner| {
        let is_alike = inner != expr && ast[inner].ty == ty;
        alike.extend(is_alike.then_some(inner));
        !is_alike && alike.len() < HOISTED
    });
    alike.into_iter().for_each(|inner| offers.offer(move |draft| draft.replace(expr, inner)));
    let mut operands = Vec::new();
    ast.for_each_operand(expr, |operand| operands.push(operand));
    for operand in operands.into_iter().filter(|&operand| ast[operand].ty != ty).take(HOISTED) {
        // Much takes a scalar as well as a vector, or converts what it is given.
        offers.offer(move |draft| draft.replace(expr, operand));
        if ty.scalar().is_some() && ast[operand].ty.scalar().is_some() {
            offers.offer(move |draft| {
                let converted = draft.converted(operand, ty);
                draft.replace(expr, converted);
            });
        }
    }
}

/// Offers to take one part from `expr`.
fn trim(ast: &Ast, offers: &mut Offers<'_>, expr: ExprId) {
    match ast[expr].kind {
        ExprKind::Assign(Some(_), target, value) => {
            offers.offer(move |draft| draft[expr].kind = ExprKind::Assign(None, target, value));
        }
        ExprKind::Sequence(list) if list.len() > 2 => (0..list.len()).for_each(|position| {
            offers.offer(move |draft| draft[expr].kind = ExprKind::Sequence(draft.without(list, position)));
        }),
        // The last argument of a lookup is often optional.
        ExprKind::Builtin { function, writes, arguments }
            if function.lookup().is_some() && arguments.len() > 2 =>
        {
            let arguments = arguments.slice(0, arguments.len() - 1);
            offers.offer(move |draft| draft[expr].kind = ExprKind::Builtin { function, writes, arguments });
        }
        ExprKind::Literal(_) => round(ast, offers, expr),
        _ => {}
    }
}

/// Offers numbers with fewer digits.
fn round(ast: &Ast, offers: &mut Offers<'_>, expr: ExprId) {
    let (Some(&[value]), Type::Scalar(scalar)) = (ast.constant(expr), ast[expr].ty) else { return };
    let nearby = [1.0, 10.0, 1000.0].map(|scale| (to_f64(value) * scale).round() / scale);
    for number in [2.0].into_iter().chain(nearby.into_iter().filter(|_| scalar.is_float())) {
        offers.offer(move |draft| draft.set_value(expr, &[convert(Value::Float(number), scalar)]));
    }
}
