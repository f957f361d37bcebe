//! Which declarations a shader uses, and removing the others.

use rustc_hash::FxHashSet;
use shaderlens_ast::{
    ArraySize, Ast, Condition, ExprId, ExprKind, FunctionId, Loop, StmtId, StmtKind, VariableId,
};
use shaderlens_types::{StructId, Type};

use super::{Offers, all_stmts};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Declared {
    Variable(VariableId),
    Function(FunctionId),
    Struct(StructId),
}

/// A set of declarations.
pub struct Usage(FxHashSet<Declared>);

/// Offers to remove each declaration that `main` does not need. One stays while another that stays uses it.
pub fn release_unused(ast: &Ast, offers: &mut Offers<'_>) {
    let used = Usage::of(ast, None);
    let mut listed = FxHashSet::default();
    for declared in all_stmts(ast).into_iter().flat_map(|stmt| declarations(ast, stmt)) {
        if !used.0.contains(&declared) && listed.insert(declared) {
            offers.offer(move |draft| _ = draft.removable.0.insert(declared));
        }
    }
}

/// What `stmt` itself declares, the last first.
fn declarations(ast: &Ast, stmt: StmtId) -> Vec<Declared> {
    match ast[stmt].kind {
        StmtKind::Declare { defines, variables } => {
            let variables = ast[variables].iter().rev().copied().map(Declared::Variable);
            // A block lives and goes with its variable.
            let is_own = |&id: &StructId| ast[id].block.is_none() || variables.len() == 0;
            variables.clone().chain(defines.filter(is_own).map(Declared::Struct)).collect()
        }
        StmtKind::Function(function) | StmtKind::Prototype(function) => vec![Declared::Function(function)],
        _ => Vec::new(),
    }
}

impl Usage {
    /// What `main` needs. With `removable`, whatever is declared and is not in that set is needed too.
    pub fn of(ast: &Ast, removable: Option<&Self>) -> Self {
        let mut walk = Walk { ast, removable, used: FxHashSet::default(), pending: Vec::new() };
        walk.pending.extend(ast.main.map(Declared::Function));
        ast.items.iter().for_each(|&item| walk.stmt(item));
        while let Some(declared) = walk.pending.pop() {
            if walk.used.insert(declared) {
                walk.declaration(declared);
            }
        }
        Self(walk.used)
    }

    /// Lets a variable that an edit has made go, if nothing uses it.
    pub fn add(&mut self, variable: VariableId) {
        self.0.insert(Declared::Variable(variable));
    }

    /// Removes the declarations that are not in this set.
    pub fn remove_others(&self, ast: &mut Ast) {
        let has = |declared| self.0.contains(&declared);
        for stmt in all_stmts(ast) {
            ast[stmt].kind = match ast[stmt].kind {
                StmtKind::Declare { defines, variables } => {
                    let mut kept = ast[variables].to_vec();
                    kept.retain(|&variable| has(Declared::Variable(variable)));
                    let defines = defines.filter(|&id| has(Declared::Struct(id)));
                    StmtKind::Declare { defines, variables: ast.variable_lists.add(kept) }
                }
                StmtKind::Function(id) | StmtKind::Prototype(id) if !has(Declared::Function(id)) => {
                    StmtKind::Empty
                }
                StmtKind::ForwardReference(id) if !has(Declared::Struct(id)) => StmtKind::Empty,
                other => other,
            };
        }
    }
}

struct Walk<'a> {
    ast: &'a Ast,
    removable: Option<&'a Usage>,
    used: FxHashSet<Declared>,
    pending: Vec<Declared>,
}

impl Walk<'_> {
    fn declaration(&mut self, declared: Declared) {
        let ast = self.ast;
        match declared {
            Declared::Variable(id) => {
                self.ty(ast[id].ty);
                ast[id].init.into_iter().for_each(|init| self.expr(init));
            }
            Declared::Function(id) => {
                self.ty(ast[id].result);
                self.pending.extend(ast[ast[id].parameters].iter().copied().map(Declared::Variable));
                ast[id].body.into_iter().for_each(|body| ast.walk_stmt(body, &mut |stmt| self.stmt(stmt)));
            }
            Declared::Struct(id) => ast.fields_of(id).iter().for_each(|field| self.ty(field.ty)),
        }
    }

    fn stmt(&mut self, stmt: StmtId) {
        let ast = self.ast;
        if let Some(removable) = self.removable {
            self.pending
                .extend(declarations(ast, stmt).into_iter().filter(|each| !removable.0.contains(each)));
        }
        match ast[stmt].kind {
            StmtKind::Declare { .. } => return,
            StmtKind::Requalify(_, variables) => {
                self.pending.extend(ast[variables].iter().copied().map(Declared::Variable));
            }
            StmtKind::Loop(Loop { condition: Some(Condition::Declare(variable)), .. }) => {
                self.pending.push(Declared::Variable(variable));
            }
            _ => {}
        }
        ast.for_each_expr(stmt, |root| self.expr(root));
    }

    fn expr(&mut self, root: ExprId) {
        let ast = self.ast;
        ast.walk_expr(root, |expr| {
            match ast[expr].kind {
                ExprKind::Variable(variable) => self.pending.push(Declared::Variable(variable)),
                ExprKind::Call(function, _) => self.pending.push(Declared::Function(function)),
                ExprKind::Construct(_) | ExprKind::Literal(_) => self.ty(ast[expr].ty),
                _ => {}
            }
            true
        });
    }

    fn ty(&mut self, ty: Type) {
        let ast = self.ast;
        for size in ast.dimensions(ty) {
            if let ArraySize::Specialized(size, _) = size {
                self.expr(size);
            }
        }
        if let Type::Struct(id) | Type::Reference(id) = ast.innermost(ty) {
            self.pending.push(Declared::Struct(id));
        }
    }
}
