//! Starts every local, global and `out` parameter at zero, unless it has an initialiser.

use shaderlens_ast::{Ast, Constness, StmtId, StmtKind, VariableId};
use shaderlens_types::{Direction, Storage};

use crate::Context;
use crate::context::remark;
use crate::support::edit::{rewrite_stmts, set_body, take_initializer, unwrapped};
use crate::support::items::{definitions, globals, separate};
use crate::support::stage::prepend_to_main;
use crate::support::zero::{clear, has_literal, has_zero};

pub(crate) fn initialize_variables(ast: &mut Ast, context: &mut Context<'_>) -> bool {
    let mut initializer = Initializer { context, changed: false };
    let moved = rewrite_stmts(ast, &mut declare_before_switch);
    rewrite_stmts(ast, &mut |ast, stmt, output| initializer.declaration(ast, stmt, output));
    for (function, body) in definitions(ast) {
        initializer.parameters(ast, ast[ast[function].parameters].to_vec(), body);
    }
    let mut stmts = Vec::new();
    let is_private = |&variable: &VariableId| ast[variable].qualifiers.storage == Storage::Global;
    for variable in globals(ast).filter(is_private).collect::<Vec<_>>() {
        if !initializer.give_literal(ast, variable) && ast.main.is_some() {
            initializer.clear(ast, variable, &mut stmts);
        }
    }
    if !stmts.is_empty() {
        prepend_to_main(ast, &stmts);
    }
    moved || initializer.changed
}

/// A jump to a later case passes over a declaration's initialiser, so such variables move ahead of the `switch`.
fn declare_before_switch(ast: &mut Ast, stmt: StmtId, output: &mut Vec<StmtId>) -> bool {
    let StmtKind::Switch { selector, body, hint } = ast[stmt].kind else { return false };
    let stmts = ast[body].to_vec();
    let last_label =
        stmts.iter().rposition(|&child| matches!(ast[child].kind, StmtKind::Label(_))).unwrap_or(0);
    let (mut before, mut rest) = (Vec::new(), Vec::new());
    for &child in &stmts[..last_label] {
        if !matches!(ast[child].kind, StmtKind::Declare { .. }) {
            rest.push(child);
        }
        separate(ast, child, &mut before, &mut |ast, variable, single, before| {
            before.push(single);
            let use_of = ast.build(ast[variable].span).variable(variable);
            if ast[use_of].constness == Constness::Runtime {
                rest.extend(
                    take_initializer(ast, variable).map(|init| ast.build(ast[init].span).evaluate(init)),
                );
            }
        });
    }
    if before.is_empty() {
        return false;
    }
    let body = ast.stmt_lists.add(rest.into_iter().chain(stmts[last_label..].iter().copied()));
    let build = ast.build(ast[stmt].span);
    before.push(build.stmt(StmtKind::Switch { selector, body, hint }));
    output.push(build.block(&before));
    true
}

struct Initializer<'a, 'b> {
    context: &'a mut Context<'b>,
    changed: bool,
}

impl Initializer<'_, '_> {
    fn declaration(&mut self, ast: &mut Ast, stmt: StmtId, output: &mut Vec<StmtId>) -> bool {
        let StmtKind::Declare { variables, .. } = ast[stmt].kind else { return false };
        let mut needs_statements = false;
        for index in 0..variables.len() {
            needs_statements |= !self.give_literal(ast, ast[variables][index]);
        }
        if needs_statements {
            separate(ast, stmt, output, &mut |ast, variable, single, output| {
                output.push(single);
                self.clear(ast, variable, output);
            });
        }
        needs_statements
    }

    fn parameters(&mut self, ast: &mut Ast, parameters: Vec<VariableId>, body: StmtId) {
        let mut stmts = Vec::new();
        for parameter in parameters {
            if ast[parameter].qualifiers.storage == Storage::Parameter(Direction::Out) {
                self.clear(ast, parameter, &mut stmts);
            }
        }
        if !stmts.is_empty() {
            stmts.extend(unwrapped(ast, body));
            set_body(ast, body, &stmts);
        }
    }

    /// Gives `variable` zero as its initialiser if it needs one and that is short. Returns whether it is settled.
    fn give_literal(&mut self, ast: &mut Ast, variable: VariableId) -> bool {
        let (ty, span) = (ast[variable].ty, ast[variable].span);
        if needs_zero(ast, variable) && has_literal(ast, ty) {
            ast[variable].init = Some(ast.build(span).number(ty, 0.0));
            self.note(ast, variable);
        }
        !needs_zero(ast, variable)
    }

    fn clear(&mut self, ast: &mut Ast, variable: VariableId, output: &mut Vec<StmtId>) {
        if needs_zero(ast, variable) {
            clear(ast, self.context, variable, output);
            self.note(ast, variable);
        }
    }

    fn note(&mut self, ast: &Ast, variable: VariableId) {
        remark!(self.context, ast[variable].span, "`{}` now starts at zero", ast.variable_name(variable));
        self.changed = true;
    }
}

fn needs_zero(ast: &Ast, variable: VariableId) -> bool {
    ast[variable].init.is_none() && has_zero(ast, ast[variable].ty)
}
