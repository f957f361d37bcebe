//! Removing statements, and unwrapping branches and loops.

use std::ops::RangeBounds;

use shaderlens_ast::{Arm, Ast, Condition, ExprId, ExprKind, Loop, StmtId, StmtKind, VariableId};
use shaderlens_types::{Storage, UnaryOp};

use super::{Draft, Offers, all_stmts, body_of};

/// The earlier values that are tried as a shader's result.
const EXPOSED: usize = 24;

pub fn empty_main(ast: &Ast, offers: &mut Offers<'_>) {
    if let Some(body) = ast.main.and_then(|main| ast[main].body) {
        offers.offer(move |draft| draft[body].kind = StmtKind::Block(Default::default()));
    }
}

pub fn remove_outer(ast: &Ast, offers: &mut Offers<'_>) {
    remove(ast, offers, ..=1);
}

pub fn remove_inner(ast: &Ast, offers: &mut Offers<'_>) {
    remove(ast, offers, 2..);
}

pub fn remove_any(ast: &Ast, offers: &mut Offers<'_>) {
    remove(ast, offers, ..);
}

/// Offers to remove the statements that are inside so many pairs of braces. A declaration goes with its last use.
fn remove(ast: &Ast, offers: &mut Offers<'_>, depths: impl RangeBounds<u32>) {
    let mut pending: Vec<_> = ast.items.iter().map(|&item| (item, 0, false)).collect();
    while let Some((stmt, depth, is_in_body)) = pending.pop() {
        let is_needed = match ast[stmt].kind {
            StmtKind::Declare { .. } => true,
            StmtKind::Return(value) => value.is_some() && depth == 1,
            _ => false,
        };
        if is_in_body && !is_needed && depths.contains(&depth) {
            offers.offer(move |draft| draft.remove(stmt));
        }
        let is_body = !body_of(ast, stmt).is_empty();
        ast.for_each_child(stmt, |child| pending.push((child, depth + u32::from(is_body), is_body)));
    }
}

/// Offers to remove what is neither code nor a definition.
pub fn remove_settings(ast: &Ast, offers: &mut Offers<'_>) {
    use StmtKind::{Defaults, Directive, ForwardReference, Precision, Prototype, Requalify};
    for &item in ast.items.iter().rev() {
        let kind = ast[item].kind;
        if let Defaults(..) | Directive(_) | ForwardReference(_) | Precision(..) | Prototype(_)
        | Requalify(..) = kind
        {
            offers.offer(move |draft| draft.remove(item));
        }
    }
}

pub fn unwrap(ast: &Ast, offers: &mut Offers<'_>) {
    for stmt in all_stmts(ast) {
        match ast[stmt].kind {
            StmtKind::If { arms, otherwise } => unwrap_if(ast, offers, stmt, &ast[arms], otherwise),
            StmtKind::Loop(header) => unwrap_loop(offers, stmt, header),
            StmtKind::Switch { .. } => unwrap_switch(ast, offers, stmt),
            _ => {}
        }
        for &inner in body_of(ast, stmt).iter().rev() {
            if let StmtKind::Block(body) = ast[inner].kind {
                let body = ast[body].to_vec();
                offers.offer(move |draft| draft.splice(inner, &body));
            }
        }
    }
}

fn unwrap_if(ast: &Ast, offers: &mut Offers<'_>, stmt: StmtId, arms: &[Arm], otherwise: Option<StmtId>) {
    let mut keep = |arms: Vec<Arm>, otherwise| {
        offers.offer(move |draft| {
            draft[stmt].kind = StmtKind::If { arms: draft.arms.add(arms.iter().copied()), otherwise };
        });
    };
    // A long chain is halved first.
    if arms.len() > 1 {
        let (first, second) = arms.split_at(arms.len() / 2);
        keep(first.to_vec(), None);
        keep(second.to_vec(), otherwise);
    }
    for body in arms.iter().map(|arm| arm.body).chain(otherwise) {
        let body = body_of(ast, body).to_vec();
        offers.offer(move |draft| draft.splice(stmt, &body));
    }
    for (position, &Arm { condition, .. }) in arms.iter().enumerate() {
        offers.offer(move |draft| draft[stmt].kind = StmtKind::Expr(condition));
        offers.offer(move |draft| remove_arm(draft, stmt, position));
    }
    if otherwise.is_some() {
        offers.offer(move |draft| remove_arm(draft, stmt, usize::MAX));
    }
}

/// Removes the arm at `position`, or the `else` if there is no such arm. A lone arm gives its place to the `else`.
fn remove_arm(draft: &mut Draft, stmt: StmtId, position: usize) {
    let StmtKind::If { arms, mut otherwise } = draft[stmt].kind else { return };
    let mut arms = draft[arms].to_vec();
    match &mut arms[..] {
        arms if position >= arms.len() => otherwise = None,
        [only] => {
            let Some(body) = otherwise.take() else { return };
            draft.replace_expr(only.condition, |build, old| build.unary(UnaryOp::Not, old));
            only.body = body;
        }
        _ => _ = arms.remove(position),
    }
    draft[stmt].kind = StmtKind::If { arms: draft.arms.add(arms), otherwise };
}

fn unwrap_loop(offers: &mut Offers<'_>, stmt: StmtId, header: Loop) {
    offers.offer(move |draft| {
        remove_jumps(draft, header.body, true, true);
        let body: Vec<_> = header.init.into_iter().chain(body_of(draft, header.body).to_vec()).collect();
        draft.splice(stmt, &body);
    });
    if let Some(Condition::Expr(condition)) = header.condition {
        offers.offer(move |draft| {
            let span = draft[condition].span;
            let test = draft.build(span).evaluate(condition);
            draft.splice(stmt, &Vec::from_iter(header.init.into_iter().chain([test])));
        });
    }
    for header in
        [Loop { step: None, ..header }, Loop { condition: None, ..header }, Loop { hint: None, ..header }]
    {
        offers.offer(move |draft| draft[stmt].kind = StmtKind::Loop(header));
    }
}

fn unwrap_switch(ast: &Ast, offers: &mut Offers<'_>, stmt: StmtId) {
    let is_label = |ast: &Ast, stmt: StmtId| matches!(ast[stmt].kind, StmtKind::Label(_));
    for (position, _) in body_of(ast, stmt).iter().enumerate().filter(|&(_, &inner)| is_label(ast, inner)) {
        offers.offer(move |draft| {
            let rest = body_of(draft, stmt)[position..].iter().copied();
            let run = rest.take_while(|&inner| !matches!(draft[inner].kind, StmtKind::Break));
            let body: Vec<_> = run.filter(|&inner| !is_label(draft, inner)).collect();
            body.iter().for_each(|&inner| remove_jumps(draft, inner, true, false));
            draft.splice(stmt, &body);
        });
    }
}

/// Removes the `break`s and `continue`s that would leave `stmt`.
fn remove_jumps(draft: &mut Draft, stmt: StmtId, breaks: bool, continues: bool) {
    let breaks = match draft[stmt].kind {
        StmtKind::Break if breaks => return draft.remove(stmt),
        StmtKind::Continue if continues => return draft.remove(stmt),
        StmtKind::Loop(_) => return,
        StmtKind::Switch { .. } => false,
        _ => breaks,
    };
    let mut children = Vec::new();
    draft.for_each_child(stmt, |child| children.push(child));
    children.into_iter().for_each(|child| remove_jumps(draft, child, breaks, continues));
}

/// Offers to end `main` early, with a variable's value as its result. A wrong value then needs no way to the output.
pub fn expose(ast: &Ast, offers: &mut Offers<'_>) {
    let Some(main) = ast.main.and_then(|main| ast[main].body) else { return };
    let body = body_of(ast, main);
    let Some(target) = result_place(ast, main) else { return };
    let mut choices = Vec::new();
    for (position, &stmt) in body.iter().enumerate().take(body.len() - 1) {
        let variables = touched_variables(ast, stmt).into_iter();
        choices
            .extend(variables.filter(|&each| ast[each].ty.scalar().is_some()).map(|each| (position, each)));
    }
    for &(position, variable) in choices.iter().step_by(choices.len().div_ceil(EXPOSED).max(1)) {
        offers.offer(move |draft| {
            let mut body = body_of(draft, main)[..=position].to_vec();
            let (span, ty) = (draft[target].span, draft[target].ty);
            let value = draft.build(span).variable(variable);
            let value = draft.converted(value, ty);
            let build = draft.build(span);
            body.push(build.set(build.copy(target), value));
            draft[main].kind = StmtKind::Block(draft.stmt_lists.add(body));
        });
    }
}

/// What the last assignment to an output or a buffer in `body` writes.
fn result_place(ast: &Ast, body: StmtId) -> Option<ExprId> {
    let mut found = None;
    ast.walk_exprs_in(body, |expr| {
        if let ExprKind::Assign(_, target, _) = ast[expr].kind
            && let Some(variable) = ast.root_variable(target)
            && matches!(ast[variable].qualifiers.storage, Storage::Output | Storage::Buffer)
            && ast[target].ty.scalar().is_some()
        {
            found = Some(target);
        }
        true
    });
    found
}

/// The variables that `stmt` declares, and the shader's own that it may write.
fn touched_variables(ast: &Ast, stmt: StmtId) -> Vec<VariableId> {
    let mut found = Vec::new();
    if let StmtKind::Declare { variables, .. } = ast[stmt].kind {
        found.extend(ast[variables].iter().filter(|&&variable| ast[variable].init.is_some()));
    }
    ast.walk_exprs_in(stmt, |expr| {
        for variable in super::variable::written_by(ast, expr) {
            let is_own = matches!(ast[variable].qualifiers.storage, Storage::Local | Storage::Global);
            if is_own && !found.contains(&variable) {
                found.push(variable);
            }
        }
        true
    });
    found
}
