//! Copies a function for each set of uniforms that its callers pass, where those cannot be passed as they are:
//! structs and arrays that hold handles, atomic counters, and storage images, whose type in SPIR-V has a format.
//!
//! The copy names the uniform directly. Indices that are not constant become parameters in its place.

use rustc_hash::FxHashMap;
use shaderlens_ast::{Ast, ExprId, ExprKind, FunctionId, StmtId, StmtKind, Substitutions, VariableId};
use shaderlens_base::{Arena, limits};
use shaderlens_types::{Direction, ImageKind, Precision, Storage, Type};

use crate::Context;
use crate::context::remark;
use crate::support::edit::find_exprs_in;
use crate::support::effects::for_each_target;
use crate::support::opaque::{Path, Step, is_non_uniform, report_indirect};

pub(crate) fn monomorphize_functions(ast: &mut Ast, context: &mut Context<'_>) -> bool {
    let is_doomed =
        |&item: &StmtId| function_of(ast, item).is_some_and(|function| needs_copies(ast, function));
    if !ast.items.iter().any(is_doomed) {
        return false;
    }
    let mut kept = Vec::new();
    for &item in &ast.items {
        if is_doomed(&item) {
            remark!(context, ast[item].span, "removed a function whose parameters the target cannot pass");
        } else {
            kept.push(item);
        }
    }
    let limit = node_count(ast) + limits::COPIED_NODES;
    let mut copies = FxHashMap::default();
    let mut index = 0;
    while let Some(&item) = kept.get(index) {
        let is_call = &mut |expr: ExprId| matches!(ast[expr].kind, ExprKind::Call(callee, _) if needs_copies(ast, callee));
        for call in find_exprs_in(ast, &[item], is_call) {
            kept.extend(redirect(ast, context, call, &mut copies));
            if node_count(ast) > limit {
                let message =
                    "too many combinations of uniforms are passed to this function to copy it for each";
                context.diagnostics.error(ast[call].span, message);
                return true;
            }
        }
        index += 1;
    }
    ast.items = callees_first(ast, &kept);
    true
}

fn node_count(ast: &Ast) -> usize {
    ast.exprs.len() + ast.stmts.len() + ast.variables.len()
}

fn function_of(ast: &Ast, item: StmtId) -> Option<FunctionId> {
    match ast[item].kind {
        StmtKind::Function(function) | StmtKind::Prototype(function) => Some(function),
        _ => None,
    }
}

fn needs_copies(ast: &Ast, function: FunctionId) -> bool {
    ast[ast[function].parameters].iter().any(|&parameter| cannot_pass(ast, ast[parameter].ty))
}

fn cannot_pass(ast: &Ast, ty: Type) -> bool {
    match ty {
        Type::Image(image) => image.kind == ImageKind::Storage,
        Type::Array(_) | Type::Struct(_) => ast.facts(ty).has_opaque && ast.innermost(ty) != Type::RayQuery,
        _ => ty == Type::AtomicCounter,
    }
}

/// A piece of the paths that one call passes. Calls with the same pieces share a copy.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Piece {
    Root(VariableId),
    Member(u32),
    Constant(u32),
    Dynamic { is_non_uniform: bool },
}

type Copies = FxHashMap<(FunctionId, Vec<Piece>), FunctionId>;

/// Makes `call` a call of the copy for its arguments, and returns that copy's item if it is new.
fn redirect(ast: &mut Ast, context: &mut Context<'_>, call: ExprId, copies: &mut Copies) -> Option<StmtId> {
    let ExprKind::Call(function, passed) = ast[call].kind else { return None };
    let (mut pieces, mut arguments) = (Vec::new(), Vec::new());
    for index in 0..passed.len() {
        let argument = ast[passed][index];
        if !cannot_pass(ast, ast[argument].ty) {
            arguments.push(argument);
        } else if let Some(path) = Path::of(ast, argument) {
            describe(ast, &path, &mut pieces, &mut arguments);
        } else {
            report_indirect(ast, argument, context);
            return None;
        }
    }
    let key = (function, pieces);
    let known = copies.get(&key).copied();
    let copy = known.unwrap_or_else(|| specialize(ast, context, function, &key.1));
    copies.insert(key, copy);
    ast[call].kind = ExprKind::Call(copy, ast.expr_lists.add(arguments));
    remark!(context, ast[call].span, "now calls `{}`, which names its uniforms itself", &ast[ast[copy].name]);
    let kind = if ast[copy].body.is_some() { StmtKind::Function(copy) } else { StmtKind::Prototype(copy) };
    let span = ast[copy].body.map_or(ast[copy].span, |body| ast[copy].span.to(ast[body].span));
    known.is_none().then(|| ast.build(span).stmt(kind))
}

/// Appends the pieces of `path`, and the indices that have to be passed.
fn describe(ast: &mut Ast, path: &Path, pieces: &mut Vec<Piece>, arguments: &mut Vec<ExprId>) {
    pieces.push(Piece::Root(path.root));
    for &step in &path.steps {
        pieces.push(match step {
            Step::Member(position) => Piece::Member(position),
            Step::Index(index) => match ast.constant_integer(index) {
                Some(value) => Piece::Constant(value as u32),
                None => {
                    arguments.push(ast.build(ast[index].span).convert(Type::INT, index));
                    Piece::Dynamic { is_non_uniform: path.is_non_uniform || is_non_uniform(ast, index) }
                }
            },
        });
    }
}

fn specialize(
    ast: &mut Ast,
    context: &mut Context<'_>,
    function: FunctionId,
    pieces: &[Piece],
) -> FunctionId {
    let mut paths = pieces.chunk_by(|_, next| !matches!(next, Piece::Root(_)));
    let mut substitutions = Substitutions::default();
    // `None` stands for the next parameter that the copy keeps.
    let mut parameters = Vec::new();
    let originals = ast[ast[function].parameters].to_vec();
    for parameter in originals {
        if cannot_pass(ast, ast[parameter].ty) {
            let path = spell_out(ast, parameter, paths.next().unwrap_or_default(), &mut parameters);
            substitutions.extend(path.map(|path| (parameter, path)));
        } else {
            parameters.push(None);
        }
    }
    refuse_writes(ast, context, function, &substitutions);
    let copy = ast.copy_function(function, substitutions);
    let kept = ast[ast[copy].parameters].to_vec();
    let mut kept = kept.into_iter();
    ast[copy].parameters =
        ast.variable_lists.add(parameters.into_iter().filter_map(|index| index.or_else(|| kept.next())));
    let stem = ast[ast[function].name].to_owned();
    ast[copy].name = ast.fresh_name(&stem);
    copy
}

/// The expression that stands for `parameter`. Appends a parameter for each index that is not constant.
fn spell_out(
    ast: &mut Ast,
    parameter: VariableId,
    path: &[Piece],
    parameters: &mut Vec<Option<VariableId>>,
) -> Option<ExprId> {
    let precision = ast.language.version.is_es().then_some(Precision::Medium);
    let build = ast.build(ast[parameter].span);
    path.iter().fold(None, |base, &piece| {
        Some(match piece {
            Piece::Root(root) => build.variable(root),
            Piece::Member(position) => build.member(base?, position),
            Piece::Constant(index) => build.index(base?, build.int(index)),
            Piece::Dynamic { is_non_uniform } => {
                let variable =
                    build.fresh_variable("index", Storage::Parameter(Direction::In), Type::INT, precision);
                parameters.push(Some(variable));
                let index = build.variable(variable);
                build.index(base?, if is_non_uniform { build.non_uniform(index) } else { index })
            }
        })
    })
}

/// A parameter is the function's own copy, but the uniform that takes its place cannot be written.
fn refuse_writes(ast: &Ast, context: &mut Context<'_>, function: FunctionId, substitutions: &Substitutions) {
    find_exprs_in(ast, ast[function].body.as_slice(), &mut |expr| {
        for_each_target(ast, expr, |target| {
            if ast.root_variable(target).is_some_and(|root| substitutions.contains_key(&root)) {
                context
                    .diagnostics
                    .error(
                        ast[target].span,
                        "for this target, a parameter that holds a sampler cannot be changed",
                    )
                    .note("copy the member to a local variable and change that");
            }
        });
        false
    });
}

/// `items` with every declaration ahead of the functions, and every function ahead of its callers.
fn callees_first(ast: &Ast, items: &[StmtId]) -> Vec<StmtId> {
    let mut sorted: Vec<_> = items.iter().copied().filter(|&item| function_of(ast, item).is_none()).collect();
    let mut unplaced = Arena::<FunctionId, Option<StmtId>>::filled(None, ast.functions.len());
    for &item in items {
        match ast[item].kind {
            StmtKind::Function(function) => unplaced[function] = Some(item),
            StmtKind::Prototype(function) if ast[function].body.is_none() => unplaced[function] = Some(item),
            _ => {}
        }
    }
    enum Task {
        Visit(FunctionId),
        Place(StmtId),
    }
    let mut tasks: Vec<_> =
        items.iter().rev().filter_map(|&item| function_of(ast, item)).map(Task::Visit).collect();
    while let Some(task) = tasks.pop() {
        match task {
            Task::Place(item) => sorted.push(item),
            Task::Visit(function) => {
                let Some(item) = unplaced[function].take() else { continue };
                tasks.push(Task::Place(item));
                find_exprs_in(ast, &[item], &mut |expr| {
                    if let ExprKind::Call(callee, _) = ast[expr].kind {
                        tasks.push(Task::Visit(callee));
                    }
                    false
                });
            }
        }
    }
    sorted
}
