//! Inlining calls, and removing parameters and results.

use shaderlens_ast::{Ast, ExprId, ExprKind, FunctionId, StmtId, StmtKind, Substitutions};
use shaderlens_types::{Direction, Flags, Storage, Type};

use super::variable::written_by;
use super::{Draft, Offers, all_exprs, all_stmts, body_of, own_exprs};

/// The functions that have a body, apart from `main`, the last first.
fn definitions(ast: &Ast) -> impl Iterator<Item = FunctionId> {
    ast.items.iter().rev().filter_map(|&item| match ast[item].kind {
        StmtKind::Function(function) if ast.main != Some(function) => Some(function),
        _ => None,
    })
}

/// A parameter that is used becomes a local variable, which starts as one.
pub fn remove_parameters(ast: &Ast, offers: &mut Offers<'_>) {
    for function in definitions(ast) {
        for &parameter in &ast[ast[function].parameters] {
            offers.offer(move |draft| {
                let mut parameters = draft[draft[function].parameters].to_vec();
                let Some(position) = parameters.iter().position(|&other| other == parameter) else { return };
                parameters.remove(position);
                draft[function].parameters = draft.variable_lists.add(parameters);
                for call in all_exprs(draft) {
                    if let ExprKind::Call(callee, arguments) = draft[call].kind
                        && callee == function
                    {
                        draft[call].kind = ExprKind::Call(callee, draft.without(arguments, position));
                    }
                }
                let (Some(body), local) = (draft[function].body, draft[parameter]) else { return };
                let is_small = draft.facts(local.ty).scalars <= 64;
                let init = is_small.then(|| draft.build(local.span).number(local.ty, 1.0));
                let statements = [&[declare_local(draft, parameter, init)], body_of(draft, body)].concat();
                draft[body].kind = StmtKind::Block(draft.stmt_lists.add(statements));
            });
        }
    }
}

fn declare_local(draft: &mut Draft, parameter: shaderlens_ast::VariableId, init: Option<ExprId>) -> StmtId {
    let qualifiers = &mut draft[parameter].qualifiers;
    (qualifiers.storage, qualifiers.flags) = (Storage::Local, Flags::empty());
    draft.removable.add(parameter);
    let span = draft[parameter].span;
    draft.build(span).declare(parameter, init)
}

/// Offers to make a function `void`, with or without the expressions that it returned.
pub fn remove_results(ast: &Ast, offers: &mut Offers<'_>) {
    for function in definitions(ast).filter(|&function| ast[function].result != Type::Void) {
        for keeps_values in [false, true] {
            offers.offer(move |draft| {
                let Some(body) = draft[function].body else { return };
                draft[function].result = Type::Void;
                let (mut inside, last) = (Vec::new(), body_of(draft, body).last().copied());
                draft.walk_stmt(body, &mut |stmt| inside.push(stmt));
                for stmt in inside {
                    let StmtKind::Return(Some(value)) = draft[stmt].kind else { continue };
                    let span = draft[stmt].span;
                    let build = draft.build(span);
                    let effect = keeps_values.then(|| build.evaluate(value));
                    let exit = (Some(stmt) != last).then(|| build.stmt(StmtKind::Return(None)));
                    draft.splice(stmt, &Vec::from_iter(effect.into_iter().chain(exit)));
                }
            });
        }
    }
}

pub fn inline_calls(ast: &Ast, offers: &mut Offers<'_>) {
    for stmt in all_stmts(ast) {
        for call in own_exprs(ast, stmt) {
            if let ExprKind::Call(function, _) = ast[call].kind
                && ast[function].body.is_some()
            {
                offers.offer(move |draft| inline(draft, stmt, call, true));
                offers.offer(move |draft| inline(draft, stmt, call, false));
            }
        }
    }
}

/// Puts the callee's body before `stmt`, and what it last returns in the place of `call`. With `substitutes`, an
/// argument stands for its parameter unless the body writes that.
fn inline(draft: &mut Draft, stmt: StmtId, call: ExprId, substitutes: bool) {
    let ExprKind::Call(function, arguments) = draft[call].kind else { return };
    let mut written = Vec::new();
    draft[function].body.into_iter().for_each(|body| {
        draft.walk_exprs_in(body, |expr| {
            written.extend(written_by(draft, expr));
            true
        });
    });
    let (mut substitutions, mut values) = (Substitutions::default(), Vec::new());
    for (&parameter, &argument) in draft[draft[function].parameters].iter().zip(&draft[arguments]) {
        let is_value = draft[parameter].qualifiers.storage == Storage::Parameter(Direction::In)
            && !draft.facts(draft[parameter].ty).has_opaque;
        if is_value && (!substitutes || written.contains(&parameter)) {
            values.push(argument);
        } else {
            substitutions.insert(parameter, argument);
        }
    }
    let copy = draft.copy_function(function, substitutions);
    let parameters = draft[draft[copy].parameters].to_vec();
    let locals = parameters.into_iter().zip(values);
    let mut body: Vec<_> = locals.map(|(local, value)| declare_local(draft, local, Some(value))).collect();
    body.extend(draft[copy].body.iter().flat_map(|&own| body_of(draft, own)));
    if let Some(StmtKind::Return(value)) = body.last().map(|&last| draft[last].kind) {
        body.pop();
        value.into_iter().for_each(|value| draft.replace(call, value));
    }
    if draft[function].result != Type::Void {
        body.push(draft.moved(stmt));
    }
    draft.splice(stmt, &body);
}
