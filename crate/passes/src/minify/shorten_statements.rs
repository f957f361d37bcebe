//! Writes statements in fewer characters: no needless braces or precisions, `x += y` for `x = x + y`, and one
//! declaration for neighbours of one type.

use shaderlens_ast::{Ast, ExprId, ExprKind, StmtId, StmtKind, VariableId};
use shaderlens_types::{BinaryOp, Type};

use crate::Context;
use crate::context::remark;
use crate::support::edit::{find_exprs, find_stmts_in, rewrite_stmts};
use crate::support::items::globals;

pub(crate) fn shorten_statements(ast: &mut Ast, context: &mut Context<'_>) -> bool {
    let mut changed = drop_precisions(ast) | use_compound_assignments(ast, context);
    changed |= rewrite_stmts(ast, &mut |ast, stmt, output| {
        let StmtKind::Block(body) = ast[stmt].kind else { return false };
        let has_scope = |&child: &StmtId| {
            matches!(
                ast[child].kind,
                StmtKind::Declare { .. } | StmtKind::Precision(..) | StmtKind::Prototype(_)
            )
        };
        let is_needless = body.len() == 1 && !ast[body].iter().any(has_scope);
        if is_needless {
            remark!(context, ast[stmt].span, "removed needless braces");
            output.extend(&ast[body]);
        }
        is_needless
    });
    for stmt in find_stmts_in(ast, &ast.items, &|kind| matches!(kind, StmtKind::Block(_))) {
        if let StmtKind::Block(body) = ast[stmt].kind {
            let merged = merge_declarations(ast, context, ast[body].to_vec());
            changed |= merged.len() < body.len();
            ast[stmt].kind = StmtKind::Block(ast.stmt_lists.add(merged));
        }
    }
    let count = ast.items.len();
    ast.items = merge_declarations(ast, context, ast.items.clone());
    changed || ast.items.len() < count
}

/// Leaves it to the printer to write a precision only where the default differs, and removes the defaults of
/// opaque types that no uniform has.
fn drop_precisions(ast: &mut Ast) -> bool {
    let mut changed = false;
    let mut unwrite = |qualifiers: &mut shaderlens_ast::Qualifiers| {
        changed |= std::mem::take(&mut qualifiers.precision_is_written)
    };
    ast.variables.ids().for_each(|variable| unwrite(&mut ast[variable].qualifiers));
    ast.functions.ids().for_each(|function| unwrite(&mut ast[function].result_qualifiers));
    for id in ast.structs.ids() {
        let fields = ast[id].fields;
        ast[fields].iter_mut().for_each(|field| unwrite(&mut field.qualifiers));
    }
    let mut used: Vec<Type> = Vec::new();
    for ty in globals(ast).map(|variable| ast.innermost(ast[variable].ty)).filter(|ty| ty.is_opaque()) {
        if !used.contains(&ty) {
            used.push(ty);
        }
    }
    let count = ast.items.len();
    ast.items.retain(|&item| !matches!(ast.stmts[item].kind, StmtKind::Precision(_, ty) if ty.is_opaque() && !used.contains(&ty)));
    changed || ast.items.len() < count
}

fn use_compound_assignments(ast: &mut Ast, context: &mut Context<'_>) -> bool {
    let found = find_exprs(ast, &mut |expr| as_compound(ast, expr).is_some());
    for &expr in &found {
        remark!(context, ast[expr].span, "made a compound assignment");
        ast[expr].kind = as_compound(ast, expr).unwrap_or(ast[expr].kind);
    }
    !found.is_empty()
}

fn as_compound(ast: &Ast, expr: ExprId) -> Option<ExprKind> {
    let ExprKind::Assign(None, target, value) = ast[expr].kind else { return None };
    let ExprKind::Binary(op, left, right) = ast[value].kind else { return None };
    let is_same = matches!(ast[target].kind, ExprKind::Variable(_)) && ast[target].kind == ast[left].kind;
    let has_form = op <= BinaryOp::ShiftRight || (BinaryOp::BitAnd..=BinaryOp::BitOr).contains(&op);
    let keeps_precision = ast[value].precision == ast[target].precision;
    (is_same && has_form && keeps_precision && !ast.has_side_effects(right)).then_some(ExprKind::Assign(
        Some(op),
        target,
        right,
    ))
}

fn merge_declarations(ast: &mut Ast, context: &mut Context<'_>, stmts: Vec<StmtId>) -> Vec<StmtId> {
    let declared = |ast: &Ast, stmt: StmtId| match ast[stmt].kind {
        StmtKind::Declare { defines: None, variables } => ast[variables].to_vec(),
        _ => Vec::new(),
    };
    let can_join = |&a: &StmtId, &b: &StmtId| match (ast[a].kind, ast[b].kind) {
        (
            StmtKind::Declare { defines: None, variables: a },
            StmtKind::Declare { defines: None, variables: b },
        ) => ast[a].first().zip(ast[b].first()).is_some_and(|(&a, &b)| are_alike(ast, a, b)),
        _ => false,
    };
    let runs: Vec<_> = stmts.chunk_by(can_join).collect();
    let mut merged = Vec::new();
    for run in runs {
        if run.len() > 1 {
            let variables: Vec<_> = run.iter().flat_map(|&stmt| declared(ast, stmt)).collect();
            ast[run[0]].span = ast[run[0]].span.to(ast[run[run.len() - 1]].span);
            ast[run[0]].kind =
                StmtKind::Declare { defines: None, variables: ast.variable_lists.add(variables) };
            remark!(context, ast[run[0]].span, "made one declaration of {}", run.len());
        }
        merged.push(run[0]);
    }
    merged
}

fn are_alike(ast: &Ast, a: VariableId, b: VariableId) -> bool {
    let key = |variable: VariableId| {
        let shaderlens_ast::Variable { ty, qualifiers, builtin, .. } = ast[variable];
        let is_plain = qualifiers.layout.is_empty() && builtin.is_none();
        is_plain.then(|| (ast.innermost(ty), qualifiers.storage, qualifiers.flags, qualifiers.precision))
    };
    key(a).is_some() && key(a) == key(b)
}
