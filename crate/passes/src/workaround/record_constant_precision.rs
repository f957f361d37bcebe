//! Gives a folded constant its precision back, where an operation would otherwise run at a lower one.
//!
//! A literal has no precision in GLSL's text, but one that a pass made remembers the precision of what it replaced.
//! If no other operand brings as much, it becomes a named, qualified constant. Only operands from which an
//! operation takes its precision count, so nothing happens in plain assignments, initialisers, indices, labels, the
//! arguments of the user's functions, or texture coordinates.

use std::borrow::Cow;

use rustc_hash::FxHashMap;
use shaderlens_ast::{Ast, Constness, ExprId, ExprKind, VariableId};
use shaderlens_base::Arena;
use shaderlens_builtins::ResultPrecision;
use shaderlens_types::{BinaryOp, Flags, Precision, Scalar, Storage, Type, Value};
use smallvec::SmallVec;

use crate::Context;
use crate::context::remark;
use crate::support::edit::{find_exprs, operands};
use crate::support::items::insert_first;

pub(crate) fn record_constant_precision(ast: &mut Ast, context: &mut Context<'_>) -> bool {
    if !ast.exprs.ids().any(|expr| has_lost_precision(ast, expr)) {
        return false;
    }
    let mut constants = FxHashMap::<(Type, Precision, Vec<u64>), VariableId>::default();
    let mut declarations = Vec::new();
    for literal in literals_to_name(ast).into_iter().rev() {
        let node = ast[literal];
        let Some(precision) = node.precision else { continue };
        let key = (node.ty, precision, ast[node.value].iter().map(bits).collect());
        let constant = *constants.entry(key).or_insert_with(|| {
            let stem = format!("{precision}Constant");
            let constant =
                ast.build(node.span).fresh_variable(&stem, Storage::Global, node.ty, Some(precision));
            ast[constant].qualifiers.flags |= Flags::CONST;
            let init = ast.exprs.push(node);
            declarations.push(ast.build(node.span).declare(constant, Some(init)));
            constant
        });
        remark!(context, node.span, "named this constant, so that its operation stays `{precision}`");
        ast.replace_expr(literal, |build, _| build.variable(constant));
    }
    insert_first(ast, &declarations);
    !declarations.is_empty()
}

/// `ast` with the precisions that a reader of its text works out: lower, wherever this pass has work left to do.
pub fn with_printed_precision(ast: &Ast) -> Cow<'_, Ast> {
    if !ast.exprs.ids().any(|expr| has_lost_precision(ast, expr)) {
        return Cow::Borrowed(ast);
    }
    let mut printed = ast.clone();
    for expr in find_exprs(ast, &mut |_| true).into_iter().rev() {
        let mut sources = operands(ast, expr);
        keep_precision_sources(ast, expr, &mut sources);
        let highest = |tree: &Ast| sources.iter().map(|&operand| tree.own_precision(operand)).max().flatten();
        if has_lost_precision(ast, expr) {
            printed[expr].precision = None;
        } else if ast.own_precision(expr).is_some() && highest(&printed) < highest(ast) {
            printed[expr].precision = highest(&printed);
        }
    }
    Cow::Owned(printed)
}

fn bits(value: &Value) -> u64 {
    match *value {
        Value::Float(number) => number.to_bits(),
        other => other.as_integer().unwrap_or(0) as u64,
    }
}

fn has_lost_precision(ast: &Ast, expr: ExprId) -> bool {
    ast[expr].kind == ExprKind::Literal(None) && ast.own_precision(expr).is_some()
}

/// The literals on which the precision of a run-time operation depends, the last first.
fn literals_to_name(ast: &Ast) -> Vec<ExprId> {
    // For a constant expression that will have less precision in print than it had, the literal that restores it.
    let mut cure = Arena::<ExprId, Option<ExprId>>::filled(None, ast.exprs.len());
    let mut literals = Vec::new();
    for expr in find_exprs(ast, &mut |_| true).into_iter().rev() {
        if has_lost_precision(ast, expr) {
            cure[expr] = Some(expr);
            continue;
        }
        let mut sources = operands(ast, expr);
        if sources.iter().all(|&operand| cure[operand].is_none()) {
            continue;
        }
        keep_precision_sources(ast, expr, &mut sources);
        let highest = sources.iter().map(|&operand| ast.own_precision(operand)).max().flatten();
        sources.retain(|operand| ast.own_precision(*operand) == highest);
        if sources.iter().all(|&operand| cure[operand].is_some()) {
            let literal = sources.first().and_then(|&operand| cure[operand]);
            if ast[expr].constness == Constness::Runtime {
                literals.extend(literal);
            } else {
                cure[expr] = literal;
            }
        }
    }
    literals
}

/// Cuts the operands of `expr` down to those from which it takes its precision.
fn keep_precision_sources(ast: &Ast, expr: ExprId, operands: &mut SmallVec<[ExprId; 4]>) {
    use BinaryOp::{ShiftLeft, ShiftRight};
    let ty = ast.innermost(ast[expr].ty);
    match ast[expr].kind {
        ExprKind::Assign(None, ..) | ExprKind::Call(..) | ExprKind::Member(..) | ExprKind::Length(_) => {
            operands.clear()
        }
        ExprKind::Construct(_) | ExprKind::InitializerList(_)
            if ty.scalar().is_none_or(|scalar| scalar == Scalar::Bool) =>
        {
            operands.clear()
        }
        ExprKind::Index(..)
        | ExprKind::Binary(ShiftLeft | ShiftRight, ..)
        | ExprKind::Assign(Some(ShiftLeft | ShiftRight), ..) => {
            operands.truncate(1);
        }
        ExprKind::Sequence(_) => drop(operands.drain(..operands.len() - 1)),
        ExprKind::Builtin { function, .. } => {
            let types: Vec<_> = operands.iter().map(|&operand| ast.innermost(ast[operand].ty)).collect();
            let mask = match function.exact(&ast.language, &types).map(|signature| signature.precision) {
                Some(ResultPrecision::Arguments(mask)) => mask,
                _ => 0,
            };
            let mut positions = 0..8;
            operands.retain(|_| positions.next().is_some_and(|position| mask >> position & 1 != 0));
        }
        _ => {}
    }
}
