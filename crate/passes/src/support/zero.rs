//! Writes zero into a variable of any type.

use shaderlens_ast::{ArraySize, Ast, ExprId, StmtId, VariableId};
use shaderlens_base::limits;
use shaderlens_types::{Storage, Type};

use super::edit::can_copy;
use super::loops::count_up;
use crate::Context;

/// Values with more scalars than this are cleared piece by piece, and their arrays by loops.
const LARGEST_LITERAL: u64 = 32;

/// Whether zero is a value of `ty`.
pub(crate) fn has_zero(ast: &Ast, ty: Type) -> bool {
    let facts = ast.facts(ty);
    !facts.has_opaque && !facts.has_reference && ty != Type::Void
}

/// Whether zero of type `ty` can be written as a short literal.
pub(crate) fn has_literal(ast: &Ast, ty: Type) -> bool {
    let facts = ast.facts(ty);
    has_zero(ast, ty) && can_copy(ast, ty) && !facts.has_open_size && facts.scalars <= LARGEST_LITERAL
}

/// Appends statements that clear `variable`.
pub(crate) fn clear(
    ast: &mut Ast,
    context: &mut Context<'_>,
    variable: VariableId,
    output: &mut Vec<StmtId>,
) {
    let (span, limit) = (ast[variable].span, ast.exprs.len() + limits::COPIED_NODES);
    let place = ast.build(span).variable(variable);
    clear_place(ast, place, limit, output);
    if ast.exprs.len() > limit {
        context.diagnostics.error(span, "this has too many members to write a zero into each");
    }
}

fn clear_place(ast: &mut Ast, place: ExprId, limit: usize, output: &mut Vec<StmtId>) {
    let (ty, span) = (ast[place].ty, ast[place].span);
    match ty {
        _ if ast.exprs.len() > limit => {}
        _ if has_literal(ast, ty) => {
            let build = ast.build(span);
            output.push(build.set(place, build.number(ty, 0.0)));
        }
        Type::Struct(id) => {
            for position in 0..ast[id].fields.len() as u32 {
                let build = ast.build(span);
                let member = build.member(build.copy(place), position);
                clear_place(ast, member, limit, output);
            }
        }
        Type::Array(id) if ast[id].size != ArraySize::Unsized => {
            let size = ast[id].size;
            let build = ast.build(span);
            let index = build.fresh_variable("element", Storage::Local, Type::INT, None);
            let count = if let ArraySize::Fixed(count) = size {
                build.int(count)
            } else {
                build.length(build.copy(place))
            };
            let element = build.index(place, build.variable(index));
            let mut body = Vec::new();
            clear_place(ast, element, limit, &mut body);
            output.push(count_up(&ast.build(span), index, count, &body));
        }
        _ => {}
    }
}

/// Statements that return zero of type `ty`.
pub(crate) fn return_zero(
    ast: &mut Ast,
    context: &mut Context<'_>,
    ty: Type,
    span: shaderlens_base::Span,
) -> Vec<StmtId> {
    let is_literal = has_literal(ast, ty);
    let build = ast.build(span);
    if is_literal {
        return vec![build.give(build.number(ty, 0.0))];
    }
    let result = build.fresh_variable("zero", Storage::Local, ty, None);
    let mut stmts = vec![build.declare(result, None)];
    let exit = build.give(build.variable(result));
    clear(ast, context, result, &mut stmts);
    stmts.push(exit);
    stmts
}
