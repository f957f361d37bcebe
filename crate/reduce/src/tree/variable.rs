//! Inlining and merging variables, and removing their qualifiers.

use rustc_hash::{FxHashMap, FxHashSet};
use shaderlens_ast::{Ast, ExprId, ExprKind, LayoutKey, Qualifiers, StmtId, StmtKind, VariableId};
use shaderlens_types::{Direction, Storage};

use super::{Draft, Offers, all_exprs, all_stmts, body_of, exprs_in, own_exprs};

/// The other variables that are tried in the place of one.
const PARTNERS: usize = 4;

/// The variables that `expr` itself writes.
pub fn written_by(ast: &Ast, expr: ExprId) -> Vec<VariableId> {
    let targets = match ast[expr].kind {
        ExprKind::Assign(_, target, _) => vec![target],
        ExprKind::Unary(op, target) if op.writes() => vec![target],
        ExprKind::Builtin { writes, arguments, .. } => {
            let written =
                (0..u16::BITS).zip(&ast[arguments]).filter(|(position, _)| writes >> position & 1 != 0);
            written.map(|(_, &argument)| argument).collect()
        }
        ExprKind::Call(function, arguments) => {
            let is_output = |id: VariableId| ast[id].qualifiers.storage != Storage::Parameter(Direction::In);
            let pairs = ast[ast[function].parameters].iter().zip(&ast[arguments]);
            pairs.filter(|&(&parameter, _)| is_output(parameter)).map(|(_, &argument)| argument).collect()
        }
        _ => Vec::new(),
    };
    targets.into_iter().filter_map(|target| ast.root_variable(target)).collect()
}

/// Each variable with the statement that declares it, the last first.
pub fn declared(ast: &Ast) -> Vec<(VariableId, StmtId)> {
    let mut all = Vec::new();
    for stmt in all_stmts(ast) {
        match ast[stmt].kind {
            StmtKind::Declare { variables, .. } => {
                all.extend(ast[variables].iter().rev().map(|&id| (id, stmt)))
            }
            StmtKind::Function(function) => {
                all.extend(ast[ast[function].parameters].iter().rev().map(|&id| (id, stmt)));
            }
            _ => {}
        }
    }
    all
}

/// Offers to put its initialiser in the place of a variable that is never written, where that copies little.
pub fn inline(ast: &Ast, offers: &mut Offers<'_>) {
    let (mut written, mut uses) = (FxHashSet::default(), FxHashMap::<_, Vec<_>>::default());
    for expr in all_exprs(ast) {
        written.extend(written_by(ast, expr));
        if let ExprKind::Variable(variable) = ast[expr].kind {
            uses.entry(variable).or_default().push(expr);
        }
    }
    for (variable, _) in declared(ast).into_iter().filter(|(variable, _)| !written.contains(variable)) {
        if let (Some(init), Some(uses)) = (ast[variable].init, uses.remove(&variable))
            && (uses.len() == 1 || exprs_in(ast, init).len() <= 5)
        {
            offers.offer(move |draft| draft.substitute(&uses, variable, init));
        }
    }
}

/// The variable that `stmt` assigns as a whole, and the assignment.
fn assignment(ast: &Ast, stmt: StmtId) -> Option<(VariableId, ExprId)> {
    let StmtKind::Expr(expr) = ast[stmt].kind else { return None };
    let ExprKind::Assign(_, target, _) = ast[expr].kind else { return None };
    let ExprKind::Variable(variable) = ast[target].kind else { return None };
    Some((variable, expr))
}

/// Makes the assignment `expr` a plain one, and gives the value that it assigns.
fn assigned_value(draft: &mut Draft, expr: ExprId) -> ExprId {
    let (ExprKind::Assign(op, target, value), span) = (draft[expr].kind, draft[expr].span) else {
        return expr;
    };
    let build = draft.build(span);
    let value = op.map_or(value, |op| build.binary(op, build.copy(target), value));
    draft[expr].kind = ExprKind::Assign(None, target, value);
    value
}

/// Offers to join an assignment with the variable's declaration, or with the statement after it.
pub fn join_assignments(ast: &Ast, offers: &mut Offers<'_>) {
    let declarations: FxHashMap<_, _> = declared(ast).into_iter().collect();
    for block in all_stmts(ast) {
        let body = body_of(ast, block);
        for (position, &stmt) in body.iter().enumerate().rev() {
            let Some((variable, expr)) = assignment(ast, stmt) else { continue };
            if let (Some(&declaration), Storage::Local | Storage::Global) =
                (declarations.get(&variable), ast[variable].qualifiers.storage)
            {
                offers.offer(move |draft| declare_at(draft, declaration, stmt, variable, expr));
            }
            if let Some(&next) = body.get(position + 1) {
                offers.offer(move |draft| forward(draft, stmt, next, variable, expr));
            }
        }
    }
}

fn declare_at(draft: &mut Draft, declaration: StmtId, stmt: StmtId, variable: VariableId, assign: ExprId) {
    let value = assigned_value(draft, assign);
    if let Some(init) = draft[variable].init {
        draft.substitute(&exprs_in(draft, value), variable, init);
    }
    draft.undeclare(declaration, variable);
    let span = draft[stmt].span;
    let declaration = draft.build(span).declare(variable, Some(value));
    draft[stmt] = draft[declaration];
}

fn forward(draft: &mut Draft, stmt: StmtId, next: StmtId, variable: VariableId, assign: ExprId) {
    let value = assigned_value(draft, assign);
    let reads = match assignment(draft, next) {
        Some((_, again)) => {
            let assigned = assigned_value(draft, again);
            exprs_in(draft, assigned)
        }
        None => own_exprs(draft, next),
    };
    draft.substitute(&reads, variable, value);
    draft.remove(stmt);
}

/// Offers to have an earlier variable of the same type do the work of a later one.
pub fn merge(ast: &Ast, offers: &mut Offers<'_>) {
    let mut all = declared(ast);
    // An output can stand for a local variable, and then needs no assignment from it.
    all.extend(
        ast.variables
            .ids()
            .filter(|&id| ast[id].builtin.is_some())
            .zip(ast.items.first().into_iter().cycle().copied()),
    );
    for (position, &(variable, stmt)) in
        all.iter().enumerate().filter(|(_, (id, _))| ast[*id].builtin.is_none())
    {
        let earlier = all[position + 1..].iter().map(|&(other, _)| other);
        let alike = earlier.filter(|&other| ast[other].ty == ast[variable].ty && ast[other].name.is_some());
        let (near, far) = (alike.clone().take(PARTNERS / 2), alike.rev().take(PARTNERS / 2));
        for partner in near.chain(far) {
            offers.offer(move |draft| merge_into(draft, stmt, variable, partner));
        }
    }
}

fn merge_into(draft: &mut Draft, declaration: StmtId, variable: VariableId, partner: VariableId) {
    let span = draft[variable].span;
    let other = draft.build(span).variable(partner);
    draft.substitute(&all_exprs(draft), variable, other);
    if let Some(init) = draft[variable].init.filter(|_| draft[variable].qualifiers.storage == Storage::Local)
    {
        draft.undeclare(declaration, variable);
        let body = [draft.moved(declaration), draft.build(span).set(other, init)];
        draft.splice(declaration, &body);
    }
}

/// Takes one qualifier away.
type Removal = Box<dyn Fn(&mut Ast, Qualifiers) -> Qualifiers>;

pub fn remove_qualifiers(ast: &Ast, offers: &mut Offers<'_>) {
    for (variable, _) in declared(ast) {
        for removal in removals(ast, ast[variable].qualifiers) {
            offers.offer(move |draft| {
                let old = draft[variable].qualifiers;
                draft[variable].qualifiers = removal(draft, old);
            });
        }
    }
    for (function, definition) in ast.functions.iter() {
        for removal in removals(ast, definition.result_qualifiers) {
            offers.offer(move |draft| {
                let old = draft[function].result_qualifiers;
                draft[function].result_qualifiers = removal(draft, old);
            });
        }
    }
    for fields in ast.structs.as_slice().iter().map(|definition| definition.fields) {
        for (position, field) in ast[fields].iter().enumerate() {
            for removal in removals(ast, field.qualifiers) {
                offers.offer(move |draft| {
                    let old = draft[fields][position].qualifiers;
                    draft[fields][position].qualifiers = removal(draft, old);
                });
            }
        }
    }
}

fn removals(ast: &Ast, qualifiers: Qualifiers) -> Vec<Removal> {
    let mut all: Vec<Removal> = Vec::new();
    // Other compilers for Vulkan do not assign these as we do.
    let is_required = |key| {
        matches!(key, LayoutKey::Location | LayoutKey::Binding | LayoutKey::PushConstant)
            && ast.language.version.at_least(310, 140)
    };
    for key in ast[qualifiers.layout].iter().map(|entry| entry.key).filter(|&key| !is_required(key)) {
        all.push(Box::new(move |ast, old| Qualifiers {
            layout: ast.layout_with(old.layout, key, None),
            ..old
        }));
    }
    for flag in qualifiers.flags.iter() {
        all.push(Box::new(move |_, old| Qualifiers { flags: old.flags - flag, ..old }));
    }
    if qualifiers.precision_is_written {
        all.push(Box::new(|_, old| Qualifiers { precision: None, ..old }));
    }
    if let Storage::Parameter(Direction::Out | Direction::InOut) = qualifiers.storage {
        all.push(Box::new(|_, old| Qualifiers { storage: Storage::Parameter(Direction::In), ..old }));
    }
    all
}
