//! Moves a loop's test and step into its body, where statements can be put before them.

use shaderlens_ast::{Ast, Builder, Condition, ExprId, Loop, LoopKind, StmtId, StmtKind, VariableId};
use shaderlens_base::Span;
use shaderlens_types::{BinaryOp, Storage, Type, UnaryOp};

use super::edit::{Rewrite, take_initializer, unwrapped};

/// The expression that a loop tests.
pub(crate) fn test_of(ast: &Ast, header: &Loop) -> Option<ExprId> {
    match header.condition? {
        Condition::Expr(expr) => Some(expr),
        Condition::Declare(variable) => ast[variable].init,
    }
}

/// Whether `stmt`, which is or stands in a loop's body, holds a `continue` of that loop.
fn continues(ast: &Ast, stmt: StmtId) -> bool {
    let mut found = matches!(ast[stmt].kind, StmtKind::Continue);
    if !matches!(ast[stmt].kind, StmtKind::Loop(_)) {
        ast.for_each_child(stmt, |child| found = found || continues(ast, child));
    }
    found
}

/// Returns a loop that does what `header` says but has no test in its header, and no step either if `move_step`
/// is set. The statements that take their place are offered to `rewrite`.
pub(crate) fn open(
    ast: &mut Ast,
    header: Loop,
    span: Span,
    move_step: bool,
    rewrite: &mut Rewrite<'_>,
) -> StmtId {
    let mut before: Vec<_> = header.init.into_iter().collect();
    let exit = exit_unless(ast, &header, &mut before);
    let step = header.step.filter(|_| move_step).map(|step| ast.build(ast[step].span).evaluate(step));
    let mut expand = |ast: &mut Ast, stmt: Option<StmtId>| {
        let mut stmts = Vec::new();
        if let Some(stmt) = stmt.filter(|&stmt| !rewrite(ast, stmt, &mut stmts)) {
            stmts.push(stmt);
        }
        stmts
    };
    let (first, last) = if header.kind == LoopKind::DoWhile { (None, exit) } else { (exit, step) };
    let (mut first, mut last) = (expand(ast, first), expand(ast, last));

    // A `continue` would skip the end of the body, so that part moves to the start of every trip but the first.
    if !last.is_empty() && continues(ast, header.body) {
        let build = ast.build(span);
        let started = build.fresh_variable("started", Storage::Local, Type::BOOL, None);
        before.push(build.declare(started, Some(build.bool(false))));
        let resume = build.branch(build.variable(started), &std::mem::take(&mut last), &[]);
        first.splice(..0, [resume, build.set(build.variable(started), build.bool(true))]);
    }
    let body = [first, unwrapped(ast, header.body), last].concat();
    let build = ast.build(span);
    let init = before.pop_if(|&mut only| Some(only) == header.init);
    let step = header.step.filter(|_| !move_step);
    let body = build.block(&body);
    let opened =
        build.stmt(StmtKind::Loop(Loop { kind: LoopKind::For, init, condition: None, step, body, ..header }));
    if before.is_empty() { opened } else { build.block(&[&before[..], &[opened]].concat()) }
}

/// `if (!test) break;`. A variable that the test declares is declared in `before`, since the step can read it.
fn exit_unless(ast: &mut Ast, header: &Loop, before: &mut Vec<StmtId>) -> Option<StmtId> {
    let mut test = test_of(ast, header)?;
    if let Some(Condition::Declare(variable)) = header.condition {
        test = take_initializer(ast, variable)?;
        before.push(ast.build(ast[variable].span).declare(variable, None));
    }
    let build = ast.build(ast[test].span);
    Some(build.branch(build.unary(UnaryOp::Not, test), &[build.stmt(StmtKind::Break)], &[]))
}

/// `for (int counter = 0; counter < count; counter++) body`, which is the only form that WebGL 1 takes.
pub(crate) fn count_up(build: &Builder<'_>, counter: VariableId, count: ExprId, body: &[StmtId]) -> StmtId {
    build.stmt(StmtKind::Loop(Loop {
        kind: LoopKind::For,
        init: Some(build.declare(counter, Some(build.int(0)))),
        condition: Some(Condition::Expr(build.binary(BinaryOp::Less, build.variable(counter), count))),
        step: Some(build.unary(UnaryOp::PostIncrement, build.variable(counter))),
        body: build.block(body),
        hint: None,
    }))
}
