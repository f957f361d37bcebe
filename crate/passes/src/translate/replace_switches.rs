//! Turns `switch` into `if`, for ES 1.00.
//!
//! When no case falls through or breaks early, that is one `else if` chain. Otherwise the cases stand one after
//! another in a loop of one trip, which `break` can leave, with a flag that says whether one has matched.

use shaderlens_ast::{Arm, Ast, Builder, ExprId, StmtId, StmtKind, VariableId};
use shaderlens_base::{List, Span};
use shaderlens_types::{BinaryOp, Flags, Storage, Type, UnaryOp};

use super::language::es100_target;
use crate::Context;
use crate::context::remark;
use crate::support::edit::{rewrite_stmts, set_body};
use crate::support::loops::count_up;

/// A run of labels, and the statements up to the next label.
#[derive(Default)]
struct Case {
    values: Vec<ExprId>,
    is_default: bool,
    body: Vec<StmtId>,
}

pub(crate) fn replace_switches(ast: &mut Ast, context: &mut Context<'_>) -> bool {
    es100_target(ast, context).is_some()
        && rewrite_stmts(ast, &mut |ast, stmt, output| {
            let StmtKind::Switch { selector, body, .. } = ast[stmt].kind else { return false };
            remark!(context, ast[stmt].span, "this `switch` is now made of `if` statements");
            output.push(replace(ast, selector, body, ast[stmt].span));
            true
        })
}

fn replace(ast: &mut Ast, selector: ExprId, body: List<StmtId>, span: Span) -> StmtId {
    let node = ast[selector];
    let build = ast.build(node.span);
    let chosen = build.fresh_variable("selector", Storage::Local, node.ty, node.precision);
    let mut stmts = vec![build.declare(chosen, Some(selector))];
    let mut cases = split_cases(ast, body, &mut stmts);
    if is_chain(ast, &cases) {
        cases.iter_mut().for_each(|case| remove_last_break(ast, &mut case.body));
        stmts.extend(chain(&ast.build(span), chosen, cases));
    } else {
        sequence(ast, chosen, &cases, span, &mut stmts);
    }
    ast.build(span).block(&stmts)
}

/// Splits the body at its labels. What it declares goes to `declarations`, since later cases can see that.
fn split_cases(ast: &mut Ast, body: List<StmtId>, declarations: &mut Vec<StmtId>) -> Vec<Case> {
    let mut cases: Vec<Case> = Vec::new();
    for index in 0..body.len() {
        let stmt = ast[body][index];
        let kind = ast[stmt].kind;
        if cases.last().is_none_or(|case| matches!(kind, StmtKind::Label(_)) && !case.body.is_empty()) {
            cases.push(Case::default());
        }
        let Some(case) = cases.last_mut() else { continue };
        match kind {
            StmtKind::Label(Some(value)) => case.values.push(value),
            StmtKind::Label(None) => case.is_default = true,
            StmtKind::Precision(..) => declarations.push(stmt),
            StmtKind::Declare { variables, .. } => {
                declarations.push(stmt);
                for index in 0..variables.len() {
                    let variable = ast[variables][index];
                    if !ast[variable].qualifiers.flags.contains(Flags::CONST)
                        && let Some(init) = ast[variable].init.take()
                    {
                        let build = ast.build(ast[stmt].span);
                        case.body.push(build.set(build.variable(variable), init));
                    }
                }
            }
            _ => case.body.push(stmt),
        }
    }
    cases
}

/// The last statement of `body`, looking into a block that ends it.
fn last_of(ast: &Ast, body: &[StmtId]) -> Option<StmtId> {
    match ast[*body.last()?].kind {
        StmtKind::Block(inner) => last_of(ast, &ast[inner]),
        _ => body.last().copied(),
    }
}

fn remove_last_break(ast: &mut Ast, body: &mut Vec<StmtId>) {
    let Some(&last) = body.last() else { return };
    match ast[last].kind {
        StmtKind::Break => _ = body.pop(),
        StmtKind::Block(inner) => {
            let mut inner = ast[inner].to_vec();
            remove_last_break(ast, &mut inner);
            set_body(ast, last, &inner);
        }
        _ => {}
    }
}

/// The `break` and `continue` statements in `stmt` that leave it.
fn find_jumps(ast: &Ast, stmt: StmtId, found: &mut Vec<StmtId>) {
    match ast[stmt].kind {
        StmtKind::Break | StmtKind::Continue => found.push(stmt),
        StmtKind::Loop(_) => {}
        _ => ast.for_each_child(stmt, |child| find_jumps(ast, child, found)),
    }
}

fn jumps_in(ast: &Ast, case: &Case) -> Vec<StmtId> {
    let mut found = Vec::new();
    case.body.iter().for_each(|&stmt| find_jumps(ast, stmt, &mut found));
    found
}

fn is_chain(ast: &Ast, cases: &[Case]) -> bool {
    use StmtKind::{Break, Continue, Discard, Return};
    cases.iter().enumerate().all(|(index, case)| {
        let last = last_of(ast, &case.body);
        let is_closed =
            last.is_some_and(|last| matches!(ast[last].kind, Break | Continue | Discard | Return(_)));
        let breaks_early = |jump: StmtId| matches!(ast[jump].kind, Break) && Some(jump) != last;
        (is_closed || index + 1 == cases.len()) && !jumps_in(ast, case).into_iter().any(breaks_early)
    })
}

/// Whether `selector` is one of `values`.
fn is_any(build: &Builder<'_>, selector: VariableId, values: &mut dyn Iterator<Item = ExprId>) -> ExprId {
    let tests =
        values.map(|value| build.binary(BinaryOp::Equal, build.variable(selector), build.copy(value)));
    tests.reduce(|left, right| build.binary(BinaryOp::Or, left, right)).unwrap_or_else(|| build.bool(false))
}

fn chain(build: &Builder<'_>, selector: VariableId, cases: Vec<Case>) -> Option<StmtId> {
    let (mut arms, mut otherwise) = (Vec::new(), None);
    for case in cases {
        let body = build.block(&case.body);
        if case.is_default {
            otherwise = Some(body);
        } else {
            arms.push(Arm {
                condition: is_any(build, selector, &mut case.values.into_iter()),
                body,
                hint: None,
            });
        }
    }
    if arms.is_empty() { otherwise } else { Some(build.chain(&arms, otherwise)) }
}

fn sequence(ast: &mut Ast, selector: VariableId, cases: &[Case], span: Span, stmts: &mut Vec<StmtId>) {
    let mut continues: Vec<_> = cases.iter().flat_map(|case| jumps_in(ast, case)).collect();
    continues.retain(|&jump| matches!(ast[jump].kind, StmtKind::Continue));
    let mut flag = |ast: &mut Ast, name| {
        let build = ast.build(span);
        let flag = build.fresh_variable(name, Storage::Local, Type::BOOL, None);
        stmts.push(build.declare(flag, Some(build.bool(false))));
        flag
    };
    let (matched, continued) =
        (flag(ast, "matched"), (!continues.is_empty()).then(|| flag(ast, "continued")));
    for (jump, continued) in continues.into_iter().zip(continued.iter().cycle()) {
        let build = ast.build(ast[jump].span);
        let leave = [build.set(build.variable(*continued), build.bool(true)), build.stmt(StmtKind::Break)];
        set_body(ast, jump, &leave);
    }
    let build = ast.build(span);
    let guard = |case: &Case| {
        let others =
            cases.iter().filter(|other| !other.is_default).flat_map(|other| other.values.iter().copied());
        let matches = match case.is_default {
            true => build.unary(UnaryOp::Not, is_any(&build, selector, &mut { others })),
            false => is_any(&build, selector, &mut case.values.iter().copied()),
        };
        let body = [&[build.set(build.variable(matched), build.bool(true))], &case.body[..]].concat();
        build.branch(build.binary(BinaryOp::Or, matches, build.variable(matched)), &body, &[])
    };
    let guarded: Vec<_> = cases.iter().map(guard).collect();
    let trip = build.fresh_variable("trip", Storage::Local, Type::INT, None);
    stmts.push(count_up(&build, trip, build.int(1), &guarded));
    stmts.extend(
        continued.map(|flag| build.branch(build.variable(flag), &[build.stmt(StmtKind::Continue)], &[])),
    );
}
