//! Makes room for statements in the middle of an expression, without changing the order of side effects.
//!
//! A pass says which expressions it wants. Each statement that holds one is taken apart until statements that are
//! emitted for that expression run exactly when, and as often as, it would have been evaluated:
//! - a comma expression around it becomes statements, and `&&`, `||` and `?:` around it become `if`;
//! - operands to its left are saved in temporaries, if they have side effects or its own could change them;
//! - a loop's test or step moves into the body, and an `else if` gets room before its condition.
//!
//! A wanted expression of one of those four kinds is itself taken apart. Any other is handed to the pass with
//! operands that have no side effects left, so the pass may reorder and copy them. Constant expressions and the
//! initialisers of globals are never wanted.

mod expr;
mod facts;

use shaderlens_ast::{Arm, Ast, ExprId, Loop, StmtId, StmtKind};
use shaderlens_base::{List, Span};
use shaderlens_types::{Storage, Type};

use self::expr::Lifter;
pub(crate) use self::expr::{Prelude, temporary_for};
use self::facts::Facts;
use super::edit::{rewrite_stmts, unwrapped};
use super::{items, loops};
use crate::Context;
use crate::context::remark;

/// Whether a pass wants an expression.
pub(crate) type Wants<'a> = dyn Fn(&Ast, ExprId) -> bool + 'a;

/// Edits a wanted expression in place, and emits the statements that are to run before it.
pub(crate) type Finish<'a> = dyn FnMut(&mut Ast, ExprId, &mut Prelude<'_>) + 'a;

/// An `if` chain with more places than this to make room in is made flat, since nesting has a limit.
const NESTED_PARTS: usize = 4;

/// Takes apart every statement that holds a wanted expression, and returns whether there was one. `finish` also
/// sees those that were taken apart, after that is done.
pub(crate) fn hoist(ast: &mut Ast, wants: &Wants<'_>, finish: &mut Finish<'_>) -> bool {
    // A look through the arena is much quicker than a walk, and most shaders have nothing to offer.
    if !ast.exprs.ids().any(|expr| wants(ast, expr)) {
        return false;
    }
    let mut hoister = Hoister { wants, finish, facts: Facts::default() };
    rewrite_stmts(ast, &mut |ast, stmt, output| hoister.stmt(ast, stmt, output))
}

struct Hoister<'a, 'b> {
    wants: &'a Wants<'b>,
    finish: &'a mut Finish<'b>,
    facts: Facts,
}

impl Hoister<'_, '_> {
    fn holds_wanted(&self, ast: &Ast, root: ExprId) -> bool {
        facts::holds_wanted(ast, root, self.wants)
    }

    fn stmt(&mut self, ast: &mut Ast, stmt: StmtId, output: &mut Vec<StmtId>) -> bool {
        let mut is_wanted = false;
        ast.for_each_expr(stmt, |expr| is_wanted = is_wanted || self.holds_wanted(ast, expr));
        if !is_wanted {
            return false;
        }
        let span = ast[stmt].span;
        match ast[stmt].kind {
            StmtKind::Expr(expr) => self.lifter(ast, expr, output).discard(ast, expr),
            StmtKind::Return(Some(expr)) | StmtKind::Switch { selector: expr, .. } => {
                self.lifter(ast, expr, output).lift(ast, expr);
                output.push(stmt);
            }
            StmtKind::Declare { .. } => {
                items::separate(ast, stmt, output, &mut |ast, variable, single, output| {
                    if let Some(init) = ast[variable].init {
                        self.lifter(ast, init, output).lift(ast, init);
                    }
                    output.push(single);
                })
            }
            StmtKind::If { arms, otherwise } => self.chain(ast, arms, otherwise, span, output),
            StmtKind::Loop(header) => output.push(self.repeat(ast, header, span)),
            _ => return false,
        }
        true
    }

    fn lifter<'c>(&'c mut self, ast: &Ast, root: ExprId, output: &'c mut Vec<StmtId>) -> Lifter<'c> {
        self.facts.gather(ast, root, self.wants);
        Lifter { prelude: Prelude { output, facts: &mut self.facts }, finish: self.finish }
    }

    fn repeat(&mut self, ast: &mut Ast, header: Loop, span: Span) -> StmtId {
        let move_step = header.step.is_some_and(|step| self.holds_wanted(ast, step));
        loops::open(ast, header, span, move_step, &mut |ast, stmt, output| self.stmt(ast, stmt, output))
    }

    fn chain(
        &mut self,
        ast: &mut Ast,
        arms: List<Arm>,
        otherwise: Option<StmtId>,
        span: Span,
        output: &mut Vec<StmtId>,
    ) {
        // Each part starts at a condition that needs room, and has the statements that go there.
        let mut parts: Vec<(Vec<StmtId>, Vec<Arm>)> = Vec::new();
        for index in 0..arms.len() {
            let arm = ast[arms][index];
            let mut prelude = Vec::new();
            self.lifter(ast, arm.condition, &mut prelude).lift(ast, arm.condition);
            match parts.last_mut() {
                Some((_, arms)) if prelude.is_empty() => arms.push(arm),
                _ => parts.push((prelude, vec![arm])),
            }
        }
        if parts.len() > NESTED_PARTS {
            return flat_chain(ast, parts, otherwise, span, output);
        }
        let build = ast.build(span);
        let mut rest = Vec::new();
        for (mut stmts, arms) in parts.into_iter().rev() {
            stmts
                .push(build.chain(&arms, if rest.is_empty() { otherwise } else { Some(build.block(&rest)) }));
            rest = stmts;
        }
        output.extend(rest);
    }
}

/// Writes the parts of an `if` chain one after another, with a flag that says whether no arm has run yet.
fn flat_chain(
    ast: &mut Ast,
    parts: Vec<(Vec<StmtId>, Vec<Arm>)>,
    otherwise: Option<StmtId>,
    span: Span,
    output: &mut Vec<StmtId>,
) {
    let otherwise = otherwise.map(|otherwise| unwrapped(ast, otherwise));
    let build = ast.build(span);
    let undecided = build.fresh_variable("undecided", Storage::Local, Type::BOOL, None);
    let set = |value| build.set(build.variable(undecided), build.bool(value));
    output.push(build.declare(undecided, Some(build.bool(true))));
    for (mut stmts, arms) in parts {
        stmts.extend([set(false), build.chain(&arms, Some(build.block(&[set(true)])))]);
        output.push(build.branch(build.variable(undecided), &stmts, &[]));
    }
    output.extend(otherwise.map(|otherwise| build.branch(build.variable(undecided), &otherwise, &[])));
}

/// Hoists for a pass that needs nothing done beyond that, and makes `message` the remark on each wanted expression.
pub(crate) fn take_apart(ast: &mut Ast, context: &mut Context<'_>, wants: &Wants<'_>, message: &str) -> bool {
    hoist(ast, wants, &mut |ast, expr, _| remark!(context, ast[expr].span, "{message}"))
}
