//! Defines functions for the built-in functions and operators that the target lacks.

use rustc_hash::FxHashMap;
use shaderlens_ast::{Ast, ExprId, ExprKind, FunctionId, PrecisionSource, StmtId, StmtKind};
use shaderlens_base::{Diagnostics, Language, Sources, Span, Stage, limits};
use shaderlens_builtins::has_type;

use super::emulation::Operation;
use super::import::import_function;
use super::language::{function_spelling, is_es100, is_integer_operator, target_of};
use crate::Context;
use crate::context::remark;
use crate::support::edit::{find_exprs_in, operands};
use crate::support::items::insert_first;

pub(crate) fn define_missing_builtins(ast: &mut Ast, context: &mut Context<'_>) -> bool {
    let Some(to) = target_of(ast, context) else { return false };
    let mut emulator = Emulator { to, known: FxHashMap::default(), definitions: Vec::new() };
    let items = ast.items.clone();
    for (expr, function) in emulator.replace_in(ast, &items) {
        remark!(context, ast[expr].span, "this now calls `{}`", &ast[ast[function].name]);
    }
    if emulator.definitions.is_empty() {
        return false;
    }
    insert_first(ast, &emulator.definitions);
    if let Some(span) = too_deep(ast) {
        let message =
            format!("as calls, these operators would nest more than {} levels deep", limits::NESTING);
        context.diagnostics.error(span, message);
    }
    true
}

struct Emulator {
    to: Language,
    known: FxHashMap<Operation, Option<FunctionId>>,
    /// Each after those that it calls.
    definitions: Vec<StmtId>,
}

impl Emulator {
    /// Replaces what is missing under `roots` by calls, and returns each with its function.
    fn replace_in(&mut self, ast: &mut Ast, roots: &[StmtId]) -> Vec<(ExprId, FunctionId)> {
        let is_missing = &mut |expr: ExprId| match ast[expr].kind {
            ExprKind::Builtin { .. } => function_spelling(ast, expr, &self.to).is_none(),
            _ => is_es100(&self.to) && is_integer_operator(ast, expr),
        };
        let mut replaced = Vec::new();
        for expr in find_exprs_in(ast, roots, is_missing) {
            let Some(function) = self.function_for(ast, expr) else { continue };
            let arguments = operands(ast, expr);
            ast[expr].kind = ExprKind::Call(function, ast.expr_lists.add(arguments));
            ast[expr].precision = ast[function].result_qualifiers.precision;
            ast[expr].precision_source = PrecisionSource::Declaration;
            replaced.push((expr, function));
        }
        replaced
    }

    fn function_for(&mut self, ast: &mut Ast, expr: ExprId) -> Option<FunctionId> {
        let operation = Operation::of(ast, expr)?;
        if let Some(&known) = self.known.get(&operation) {
            return known;
        }
        let has_types = operation.operands.iter().chain([&ast[expr].ty]).all(|&ty| has_type(&self.to, ty));
        let function = has_types.then(|| self.define(ast, &operation, ast[expr].span)).flatten();
        self.known.insert(operation, function);
        function
    }

    fn define(&mut self, ast: &mut Ast, operation: &Operation, span: Span) -> Option<FunctionId> {
        let mut diagnostics = Diagnostics::default();
        let library = shaderlens_front::parse_text(
            &mut Sources::default(),
            &operation.source()?,
            Stage::Vertex,
            &mut diagnostics,
        );
        // The bodies are for the types that ES has.
        let function = library.functions.ids().next().filter(|_| !diagnostics.has_errors())?;
        let name = ast.fresh_name(&operation.stem());
        let function = import_function(ast, &library, function, name, span);
        let definition = ast.build(span).stmt(StmtKind::Function(function));
        self.replace_in(ast, &[definition]);
        self.definitions.push(definition);
        Some(function)
    }
}

/// An expression that lies deeper than the limit. A chain of operators has no depth, but one of calls does.
fn too_deep(ast: &Ast) -> Option<Span> {
    let mut pending = Vec::new();
    for &item in &ast.items {
        ast.walk_stmt(item, &mut |stmt| ast.for_each_expr(stmt, |expr| pending.push((expr, 0))));
    }
    while let Some((expr, depth)) = pending.pop() {
        if depth > limits::NESTING {
            return Some(ast[expr].span);
        }
        let chained = if let ExprKind::Binary(_, left, _) = ast[expr].kind { Some(left) } else { None };
        ast.for_each_operand(expr, |operand| {
            pending.push((operand, depth + usize::from(Some(operand) != chained)))
        });
    }
    None
}
