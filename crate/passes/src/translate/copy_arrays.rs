//! Handles arrays element by element, for ES 1.00 and desktop 1.10, where an array can only be indexed or passed to a
//! function.
//!
//! First every array value gets a variable, so that all that is left are initialisers, assignments that are
//! statements, and comparisons. Those are then spelt out. The same goes for structs that hold arrays.

use shaderlens_ast::{Ast, Constness, Expr, ExprId, ExprKind, FunctionId, StmtId, StmtKind, VariableId};
use shaderlens_base::{Arena, List};
use shaderlens_types::{BinaryOp, Direction, Flags, Storage, Type};

use super::language::target_of;
use crate::Context;
use crate::context::remark;
use crate::normalize::defer_global_initializers;
use crate::support::edit::{find_exprs, find_stmts_in, rewrite_stmts, set_body};
use crate::support::hoist::{Prelude, hoist};

/// A larger value is not spelt out, and so is reported as something that the target lacks.
const MOST_SCALARS: u64 = 4096;

pub(crate) fn copy_arrays(ast: &mut Ast, context: &mut Context<'_>) -> bool {
    let own = (!ast.is_as_written).then_some(ast.language);
    let lacks_copies = target_of(ast, context).or(own).is_some_and(|to| !to.version.at_least(300, 120));
    if !lacks_copies || ast.arrays.iter().next().is_none() {
        return false;
    }
    let mut changed =
        forget_constants(ast) | defer_global_initializers(ast, context) | return_through_parameters(ast);
    let direct = direct_constructors(ast);
    let wants = |ast: &Ast, expr: ExprId| match ast[expr].kind {
        ExprKind::Binary(_, left, _) => is_spelt_out(ast, ast[left].ty),
        ExprKind::Construct(_) => is_spelt_out(ast, ast[expr].ty) && direct.get(expr) != Some(&true),
        ExprKind::Assign(..) | ExprKind::Call(..) | ExprKind::Conditional(..) => {
            is_spelt_out(ast, ast[expr].ty)
        }
        ExprKind::Sequence(list) => ast[list].iter().any(|&operand| is_spelt_out(ast, ast[operand].ty)),
        _ => false,
    };
    changed |= hoist(ast, &wants, &mut |ast, expr, prelude| {
        remark!(context, ast[expr].span, "took apart an operation on whole arrays");
        name_value(ast, expr, prelude);
    });
    changed
        | rewrite_stmts(ast, &mut |ast, stmt, output| {
            let is_spelt_out = spell_out(ast, stmt, output);
            if is_spelt_out {
                remark!(context, ast[stmt].span, "an array is now set element by element");
            }
            is_spelt_out
        })
}

fn is_spelt_out(ast: &Ast, ty: Type) -> bool {
    let facts = ast.facts(ty);
    facts.has_array
        && !facts.has_opaque
        && facts.scalars <= MOST_SCALARS
        && ast.dimensions(ty).all(|size| size.count().is_some())
}

/// Makes constant arrays ordinary ones. The constant expressions that use them are folded already.
fn forget_constants(ast: &mut Ast) -> bool {
    let mut pending = find_exprs(ast, &mut |expr| {
        ast[expr].constness != Constness::Runtime && is_spelt_out(ast, ast[expr].ty)
    });
    let changed = !pending.is_empty();
    while let Some(expr) = pending.pop() {
        if let ExprKind::Literal(_) = ast[expr].kind {
            let parts = parts(ast, expr);
            pending.extend(parts.iter().filter(|&&part| is_spelt_out(ast, ast[part].ty)));
            ast[expr].kind = ExprKind::Construct(ast.expr_lists.add(parts));
        }
        (ast[expr].constness, ast[expr].value) = (Constness::Runtime, List::EMPTY);
    }
    for variable in ast.variables.ids() {
        if ast[variable].init.is_some() && is_spelt_out(ast, ast[variable].ty) {
            ast[variable].qualifiers.flags -= Flags::CONST;
        }
    }
    changed
}

/// Gives each function that returns an array a last `out` parameter for it. Its calls follow in [`name_value`].
fn return_through_parameters(ast: &mut Ast) -> bool {
    let functions: Vec<FunctionId> =
        ast.functions.ids().filter(|&id| is_spelt_out(ast, ast[id].result)).collect();
    for &id in &functions {
        let function = ast[id];
        let (storage, precision) = (Storage::Parameter(Direction::Out), function.result_qualifiers.precision);
        let result = ast.build(function.span).fresh_variable("result", storage, function.result, precision);
        ast[id].parameters = ast.variable_lists.add([&ast[function.parameters], &[result]].concat());
        (ast[id].result, ast[id].result_qualifiers) = (Type::Void, Default::default());
        for stmt in find_stmts_in(ast, function.body.as_slice(), &|kind| matches!(kind, StmtKind::Return(_)))
        {
            let StmtKind::Return(Some(value)) = ast[stmt].kind else { continue };
            let build = ast.build(ast[stmt].span);
            let body = [build.set(build.variable(result), value), build.stmt(StmtKind::Return(None))];
            set_body(ast, stmt, &body);
        }
    }
    !functions.is_empty()
}

/// Marks the constructors that can be spelt out straight into their variable, as they cannot read it.
fn direct_constructors(ast: &Ast) -> Arena<ExprId, bool> {
    let mut direct = Arena::filled(false, ast.exprs.len());
    for expr in find_exprs(ast, &mut |expr| is_spelt_out(ast, ast[expr].ty)) {
        if let ExprKind::Assign(_, target, value) = ast[expr].kind {
            let (root, mut reads_target) = (ast.root_variable(target).map(ExprKind::Variable), false);
            ast.walk_expr(value, |inner| {
                reads_target |= Some(ast[inner].kind) == root;
                !reads_target
            });
            direct[value] = !reads_target && !ast.has_side_effects(value);
        }
    }
    for init in ast.variables.as_slice().iter().filter_map(|variable| variable.init) {
        direct[init] = is_spelt_out(ast, ast[init].ty) && !ast.has_side_effects(init);
    }
    direct
}

/// Replaces an operation on arrays, whose operands have no side effects, by what ES 1.00 can have in its place.
fn name_value(ast: &mut Ast, expr: ExprId, prelude: &mut Prelude<'_>) {
    let Expr { kind, ty, precision, span, .. } = ast[expr];
    match kind {
        ExprKind::Construct(_) => _ = prelude.save(ast, expr),
        ExprKind::Assign(_, target, _) => ast.replace_expr(expr, |build, assignment| {
            prelude.emit(build.evaluate(assignment));
            build.copy(target)
        }),
        ExprKind::Call(function, arguments) => {
            let arguments = ast[arguments].to_vec();
            ast.replace_expr(expr, |build, _| {
                let result = build.fresh_variable("result", Storage::Local, ty, precision);
                prelude.emit(build.declare(result, None));
                prelude.emit(
                    build.evaluate(
                        build.call(function, &[&arguments[..], &[build.variable(result)]].concat()),
                    ),
                );
                build.variable(result)
            });
        }
        ExprKind::Binary(op, left, right) => {
            let (pairs, join) =
                (leaves(ast, left, right), if op == BinaryOp::Equal { BinaryOp::And } else { BinaryOp::Or });
            let build = ast.build(span);
            let tests = pairs.into_iter().map(|(left, right)| build.binary(op, left, right));
            if let Some(all) = tests.reduce(|left, right| build.binary(join, left, right)) {
                ast[expr] = ast[all];
            }
        }
        _ => {}
    }
    if matches!(kind, ExprKind::Assign(..) | ExprKind::Call(..)) {
        prelude.settle(expr, matches!(kind, ExprKind::Call(..)));
    }
}

fn spell_out(ast: &mut Ast, stmt: StmtId, output: &mut Vec<StmtId>) -> bool {
    let span = ast[stmt].span;
    let assign = |ast: &mut Ast, target, value, output: &mut Vec<StmtId>| {
        let pairs = leaves(ast, target, value);
        let build = ast.build(span);
        output.extend(pairs.into_iter().map(|(target, value)| build.set(target, value)));
    };
    let has_array_value =
        |&variable: &VariableId| ast[variable].init.is_some() && is_spelt_out(ast, ast[variable].ty);
    match ast[stmt].kind {
        StmtKind::Expr(expr) => match ast[expr].kind {
            ExprKind::Assign(_, target, value) if is_spelt_out(ast, ast[expr].ty) => {
                assign(ast, target, value, output)
            }
            _ => return false,
        },
        StmtKind::Declare { mut defines, variables } if ast[variables].iter().any(has_array_value) => {
            for index in 0..variables.len() {
                let variable = ast[variables][index];
                let init = if is_spelt_out(ast, ast[variable].ty) { ast[variable].init.take() } else { None };
                let build = ast.build(span);
                output.push(build.stmt(StmtKind::Declare {
                    defines: defines.take(),
                    variables: variables.slice(index, 1),
                }));
                let target = build.variable(variable);
                init.into_iter().for_each(|init| assign(ast, target, init, output));
            }
        }
        _ => return false,
    }
    true
}

/// The corresponding parts of two values of one type, down to those that hold no array.
fn leaves(ast: &mut Ast, left: ExprId, right: ExprId) -> Vec<(ExprId, ExprId)> {
    if !ast.facts(ast[left].ty).has_array {
        return vec![(left, right)];
    }
    let pairs = parts(ast, left).into_iter().zip(parts(ast, right));
    pairs.flat_map(|(left, right)| leaves(ast, left, right)).collect()
}

/// The elements or members of a value that has no side effects.
fn parts(ast: &mut Ast, whole: ExprId) -> Vec<ExprId> {
    let node = ast[whole];
    let types: Vec<Type> = match (node.kind, node.ty) {
        (ExprKind::Construct(operands), _) => return ast[operands].to_vec(),
        (_, Type::Struct(id)) => ast.fields_of(id).iter().map(|field| field.ty).collect(),
        (_, Type::Array(id)) => vec![ast[id].element; ast[id].size.count().unwrap_or(0) as usize],
        _ => Vec::new(),
    };
    let mut offset = 0;
    let part = |(position, ty): (u32, Type)| {
        if let ExprKind::Literal(_) = node.kind {
            let count = ast.facts(ty).scalars as usize;
            offset += count;
            return ast.exprs.push(Expr { ty, value: node.value.slice(offset - count, count), ..node });
        }
        let build = ast.build(node.span);
        match node.ty {
            Type::Struct(_) => build.member(build.copy(whole), position),
            _ => build.index(build.copy(whole), build.int(position)),
        }
    };
    (0..).zip(types).map(part).collect()
}
