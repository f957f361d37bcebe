//! A copy of a tree that is being edited, and the steps that many edits share.

use std::ops::{Deref, DerefMut};

use shaderlens_ast::{Ast, Expr, ExprId, ExprKind, StmtId, StmtKind, VariableId};
use shaderlens_base::{Id, List};
use shaderlens_types::{Type, Value};

use super::body_of;
use super::usage::Usage;
use crate::strategy::Unused;

pub struct Draft {
    ast: Ast,
    /// The declarations that go if nothing uses them in the end: those that were used before, or were released.
    pub removable: Usage,
    /// The blocks that dissolve into the body around them.
    spliced: Vec<StmtId>,
}

impl Draft {
    pub fn new(ast: &Ast) -> Self {
        Self { ast: ast.clone(), removable: Usage::of(ast, None), spliced: Vec::new() }
    }

    pub fn remove(&mut self, stmt: StmtId) {
        self[stmt].kind = StmtKind::Empty;
    }

    /// Puts several statements in the place of `stmt`.
    pub fn splice(&mut self, stmt: StmtId, body: &[StmtId]) {
        self[stmt].kind = StmtKind::Block(self.stmt_lists.add(body.iter().copied()));
        self.spliced.push(stmt);
    }

    /// `stmt` under a new id, so that its place can take something else.
    pub fn moved(&mut self, stmt: StmtId) -> StmtId {
        let old = self[stmt];
        self.stmts.push(old)
    }

    /// Puts `new` in the place of `old`.
    pub fn replace(&mut self, old: ExprId, new: ExprId) {
        self[old] = self[new];
    }

    /// Makes `expr` the constant of its type whose every component is `number`.
    pub fn set_number(&mut self, expr: ExprId, number: f64) {
        let ty = self[expr].ty;
        self.replace_expr(expr, |build, _| build.number(ty, number));
    }

    pub fn set_value(&mut self, expr: ExprId, values: &[Value]) {
        self.set_number(expr, 0.0);
        self[expr].value = self.values.add(values.iter().copied());
    }

    /// `expr` as a value of type `ty`, with its components repeated or dropped. Both types must have components.
    pub fn converted(&mut self, expr: ExprId, ty: Type) -> ExprId {
        let Expr { ty: from, span, .. } = self[expr];
        let build = self.build(span);
        let wide = match from {
            Type::Vector(_, size) if from.components() < ty.components() => {
                let lanes: Vec<_> = (0..ty.components().min(4) as u8).map(|lane| lane % size).collect();
                build.swizzle(expr, &lanes)
            }
            _ => expr,
        };
        build.convert(ty, wide)
    }

    /// Has each of `places` that is a use of `variable` be a copy of `value`.
    pub fn substitute(&mut self, places: &[ExprId], variable: VariableId, value: ExprId) {
        for &place in places {
            if self[place].kind == ExprKind::Variable(variable) {
                let copy = self.copy_expr(value);
                if let ExprKind::InitializerList(operands) = self[copy].kind {
                    self[copy].kind = ExprKind::Construct(operands);
                }
                self.replace(place, copy);
            }
        }
    }

    /// Takes `variable` out of the declaration `stmt`.
    pub fn undeclare(&mut self, stmt: StmtId, variable: VariableId) {
        if let StmtKind::Declare { defines, variables } = self[stmt].kind {
            let others: Vec<_> = self[variables].iter().copied().filter(|&other| other != variable).collect();
            self[stmt].kind = StmtKind::Declare { defines, variables: self.variable_lists.add(others) };
        }
    }

    /// `list` without the expression at `position`.
    pub fn without(&mut self, list: List<ExprId>, position: usize) -> List<ExprId> {
        let mut exprs = self[list].to_vec();
        if position < exprs.len() {
            exprs.remove(position);
        }
        self.expr_lists.add(exprs)
    }

    /// The tree without what was removed.
    pub fn finish(mut self, unused: Unused) -> Ast {
        if unused == Unused::Removed {
            Usage::of(&self.ast, Some(&self.removable)).remove_others(&mut self.ast);
        }
        let mut is_spliced = vec![false; self.stmts.len()];
        self.spliced.iter().for_each(|stmt| is_spliced[stmt.index()] = true);
        let items = std::mem::take(&mut self.items);
        self.items = tidy_body(&mut self.ast, &items, &is_spliced);
        self.ast
    }
}

fn tidy_body(ast: &mut Ast, body: &[StmtId], is_spliced: &[bool]) -> Vec<StmtId> {
    let mut kept = Vec::with_capacity(body.len());
    for &stmt in body {
        tidy(ast, stmt, is_spliced);
        if is_spliced[stmt.index()] && matches!(ast[stmt].kind, StmtKind::Block(_)) {
            kept.extend(body_of(ast, stmt));
        } else if !is_nothing(ast, stmt) {
            kept.push(stmt);
        }
    }
    kept
}

fn tidy(ast: &mut Ast, stmt: StmtId, is_spliced: &[bool]) {
    let (mut children, mut kind) = (Vec::new(), ast[stmt].kind);
    ast.for_each_child(stmt, |child| children.push(child));
    let kept = tidy_body(ast, &children, is_spliced);
    match &mut kind {
        StmtKind::Block(body) | StmtKind::Switch { body, .. } => *body = ast.stmt_lists.add(kept),
        StmtKind::Loop(header) => header.init = header.init.filter(|&init| !is_nothing(ast, init)),
        _ => {}
    }
    ast[stmt].kind = kind;
}

fn is_nothing(ast: &Ast, stmt: StmtId) -> bool {
    match ast[stmt].kind {
        StmtKind::Declare { defines: None, variables } => variables.is_empty(),
        kind => matches!(kind, StmtKind::Empty),
    }
}

impl Deref for Draft {
    type Target = Ast;

    fn deref(&self) -> &Ast {
        &self.ast
    }
}

impl DerefMut for Draft {
    fn deref_mut(&mut self) -> &mut Ast {
        &mut self.ast
    }
}
