//! The start and the end of a shader's run, and its built-in variables.

use shaderlens_ast::{Ast, Builder, ExprId, ExprKind, Qualifiers, StmtId, StmtKind, Variable, VariableId};
use shaderlens_base::{Span, Stage};
use shaderlens_builtins::{self as builtins, BuiltinType};
use shaderlens_types::Type;

use super::edit::{find_exprs_in, find_stmts_in, set_body, unwrapped};
use super::hoist::hoist;

/// The variable for `builtin` in any of its spellings, if the shader mentions it.
pub(crate) fn mentioned(ast: &Ast, builtin: builtins::Variable) -> Option<VariableId> {
    let is_it = |variable: &Variable| variable.builtin.is_some_and(|other| other.canonical() == builtin);
    ast.variables.iter().find(|(_, variable)| is_it(variable)).map(|(id, _)| id)
}

/// The variable for `builtin`, which is added if need be. `None` unless the language has it, with a plain type.
pub(crate) fn mention(ast: &mut Ast, builtin: builtins::Variable, span: Span) -> Option<VariableId> {
    mentioned(ast, builtin).or_else(|| {
        let builtins::Declaration {
            ty: BuiltinType::Plain(ty), array: None, storage, flags, precision, ..
        } = builtin.declaration(&ast.language)?
        else {
            return None;
        };
        let name = Some(ast.names.intern(builtin.name()));
        let qualifiers = Qualifiers { storage, flags, precision, ..Qualifiers::default() };
        Some(ast.variables.push(Variable { name, ty, qualifiers, init: None, builtin: Some(builtin), span }))
    })
}

/// The built-in function that `expr` calls, in its usual spelling.
pub(crate) fn called_builtin(ast: &Ast, expr: ExprId) -> Option<builtins::Function> {
    match ast[expr].kind {
        ExprKind::Builtin { function, .. } => Some(function.canonical()),
        _ => None,
    }
}

/// Makes `stmts` the first thing that the shader does. They may use any global and any function.
pub(crate) fn prepend_to_main(ast: &mut Ast, stmts: &[StmtId]) {
    if let Some(body) = move_main_last(ast) {
        set_body(ast, body, &[stmts, &unwrapped(ast, body)].concat());
    }
}

/// Makes `stmts` the last thing that the shader does. If `main` can return early, its body moves to a function.
pub(crate) fn append_to_main(ast: &mut Ast, stmts: &[StmtId]) {
    let Some(body) = move_main_last(ast) else { return };
    let mut before = unwrapped(ast, body);
    if !find_stmts_in(ast, &[body], &|kind| matches!(kind, StmtKind::Return(_))).is_empty() {
        let build = ast.build(ast[body].span);
        let function = build.function("originalMain", Type::Void, None, &[], &before);
        before = vec![build.evaluate(build.call(function, &[]))];
        let definition = build.stmt(StmtKind::Function(function));
        ast.items.insert(ast.items.len() - 1, definition);
    }
    set_body(ast, body, &[&before, stmts].concat());
}

/// Runs what `make` builds whenever a vertex is complete: at the end of the shader, or before each `EmitVertex()`.
pub(crate) fn finish_each_vertex(ast: &mut Ast, span: Span, make: &dyn Fn(&Builder<'_>) -> StmtId) {
    use builtins::Function::{EmitStreamVertex, EmitVertex};
    if ast.language.stage == Stage::Geometry {
        let emits =
            |ast: &Ast, expr| matches!(called_builtin(ast, expr), Some(EmitVertex | EmitStreamVertex));
        hoist(ast, &emits, &mut |ast, expr, prelude| prelude.emit(make(&ast.build(ast[expr].span))));
    } else {
        let stmt = make(&ast.build(span));
        append_to_main(ast, &[stmt]);
    }
}

/// The last stage before the rasteriser, and its `builtin` output if it mentions that.
pub(crate) fn rasterized(shaders: &mut [Ast], builtin: builtins::Variable) -> Option<(&mut Ast, VariableId)> {
    let makes_vertices = |ast: &&mut Ast| {
        matches!(ast.language.stage, Stage::Vertex | Stage::TessEvaluation | Stage::Geometry)
    };
    let ast = shaders.iter_mut().rfind(makes_vertices)?;
    let variable = mentioned(ast, builtin).filter(|_| ast.main.is_some())?;
    Some((ast, variable))
}

/// Makes `main` the last item, and returns its body.
fn move_main_last(ast: &mut Ast) -> Option<StmtId> {
    let main = ast.main?;
    let position =
        ast.items.iter().rposition(|&item| matches!(ast[item].kind, StmtKind::Function(id) if id == main))?;
    let item = ast.items[position];
    let later = &ast.items[position + 1..];
    let calls_main =
        &mut |expr: ExprId| matches!(ast[expr].kind, ExprKind::Call(callee, _) if callee == main);
    if find_exprs_in(ast, later, calls_main).is_empty() {
        ast.items.remove(position);
    } else {
        ast.items[position] = ast.build(Span::NONE).stmt(StmtKind::Prototype(main));
    }
    ast.items.push(item);
    ast[main].body
}
