//! What hoisting needs to know about each node of one whole expression.

use rustc_hash::FxHashSet;
use shaderlens_ast::{Ast, Constness, ExprId, ExprKind, VariableId};
use shaderlens_base::Id;
use shaderlens_builtins::Function;
use shaderlens_types::{Storage, Type};

use super::Wants;
use crate::support::effects::for_each_target;

bitflags::bitflags! {
    /// What holds for a node together with everything inside it.
    #[derive(Clone, Copy, Default)]
    pub(super) struct Fact: u8 {
        /// Something in it is wanted.
        const HOLDS_WANTED = 1 << 0;
        /// It had a side effect, which may have moved to a statement since.
        const HAD_EFFECT = 1 << 1;
        /// It still has a side effect.
        const HAS_EFFECT = 1 << 2;
        /// It reads something that a side effect elsewhere in the whole expression may change.
        const UNSTABLE = 1 << 3;
        /// The node itself is wanted. Parents do not inherit this.
        const WANTED = 1 << 4;
    }
}

#[derive(Default)]
pub(super) struct Facts {
    nodes: Vec<Fact>,
    /// The variables that the whole expression writes by name.
    written: FxHashSet<VariableId>,
}

pub(super) fn holds_wanted(ast: &Ast, root: ExprId, wants: &Wants<'_>) -> bool {
    let mut found = false;
    ast.walk_expr(root, |expr| {
        let is_open = !found && ast[expr].constness == Constness::Runtime;
        found |= is_open && wants(ast, expr);
        is_open
    });
    found
}

impl Facts {
    /// Works out the facts of every node in `root`.
    pub fn gather(&mut self, ast: &Ast, root: ExprId, wants: &Wants<'_>) {
        self.written = FxHashSet::default();
        let mut nodes = Vec::new();
        ast.walk_expr(root, |expr| {
            let is_open = ast[expr].constness == Constness::Runtime;
            nodes.extend(is_open.then_some(expr));
            for_each_target(ast, expr, |target| self.written.extend(ast.root_variable(target)));
            is_open
        });
        for &expr in nodes.iter().rev() {
            let mut fact = self.present(ast, expr);
            ast.for_each_operand(expr, |operand| fact |= self.get(operand) - Fact::WANTED);
            if fact.contains(Fact::HAS_EFFECT) {
                fact |= Fact::HAD_EFFECT;
            }
            if wants(ast, expr) {
                fact |= Fact::WANTED | Fact::HOLDS_WANTED;
            }
            self.set(expr, fact);
        }
    }

    pub fn get(&self, expr: ExprId) -> Fact {
        self.nodes.get(expr.index()).copied().unwrap_or_default()
    }

    pub fn has(&self, expr: ExprId, any: Fact) -> bool {
        self.get(expr).intersects(any)
    }

    pub fn set(&mut self, expr: ExprId, fact: Fact) {
        if expr.index() >= self.nodes.len() {
            self.nodes.resize(expr.index() + 1, Fact::empty());
        }
        self.nodes[expr.index()] = fact;
    }

    /// Brings the facts of `expr` up to date after parts of it have moved to statements.
    pub fn refresh(&mut self, ast: &Ast, expr: ExprId) {
        self.set(expr, self.present(ast, expr) | self.get(expr) & Fact::HAD_EFFECT);
    }

    /// The facts of what `expr` is now, given those of its operands.
    fn present(&self, ast: &Ast, expr: ExprId) -> Fact {
        let mut fact = Fact::empty();
        fact.set(Fact::HAS_EFFECT, ast.is_effect(expr));
        fact.set(Fact::UNSTABLE, self.reads_unstable(ast, expr));
        ast.for_each_operand(expr, |operand| fact |= self.get(operand) & (Fact::HAS_EFFECT | Fact::UNSTABLE));
        fact
    }

    fn reads_unstable(&self, ast: &Ast, expr: ExprId) -> bool {
        match ast[expr].kind {
            ExprKind::Variable(variable) => match ast[variable].qualifiers.storage {
                Storage::Local | Storage::Parameter(_) if ast[expr].ty != Type::RayQuery => {
                    self.written.contains(&variable)
                }
                Storage::Input | Storage::Uniform => false,
                _ => ast[expr].constness == Constness::Runtime,
            },
            ExprKind::Member(base, _) => matches!(ast[base].ty, Type::Reference(_)),
            ExprKind::Builtin { function, .. } => matches!(
                function,
                Function::ImageLoad
                    | Function::SparseImageLoadARB
                    | Function::AtomicCounter
                    | Function::HelperInvocationEXT
            ),
            _ => false,
        }
    }
}
