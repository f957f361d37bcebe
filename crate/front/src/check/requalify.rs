//! `invariant a, b;` and `precise a, b;`, which qualify variables that are already declared.

use shaderlens_ast::{ExprKind, LayoutKey, StmtKind, VariableId};
use shaderlens_base::{Id, Span};
use shaderlens_types::{Flags, Type};

use super::{Checker, Name, Specifiers};

/// The variables that expressions have named. Few shaders ask, so it is brought up to date only then.
#[derive(Default)]
pub struct Mentions {
    /// By variable.
    is_mentioned: Vec<bool>,
    /// How many expressions that accounts for.
    seen: usize,
}

impl Checker<'_> {
    pub fn requalify(&mut self, specifiers: &Specifiers, names: &[Name]) -> StmtKind {
        let flags = specifiers.flags;
        if let ([name], Some(_)) = (names, specifiers.layout_value(LayoutKey::ConstantId)) {
            return self.specialize_builtin(specifiers, *name);
        }
        if flags.is_empty() || specifiers.storage.is_some() || specifiers.precision.is_some() {
            self.error(
                specifiers.span.to(names.first().map_or(Span::NONE, |name| name.span)),
                "this declaration needs both a type and a name",
            );
            return StmtKind::Error;
        }
        self.allow_only(
            specifiers,
            Flags::INVARIANT | Flags::PRECISE,
            &[],
            "a variable that is already declared",
        );
        if flags.contains(Flags::INVARIANT) && !self.at_top_level() {
            self.error(specifiers.span, "`invariant` must stand outside all functions");
        }
        let variables: Vec<_> = names.iter().filter_map(|&name| self.requalify_one(name, flags)).collect();
        if variables.is_empty() {
            StmtKind::Empty
        } else {
            StmtKind::Requalify(flags, self.ast.variable_lists.add(variables))
        }
    }

    /// Adds `flags` to what `name` stands for, and returns that if it is a variable of its own.
    fn requalify_one(&mut self, name: Name, flags: Flags) -> Option<VariableId> {
        let earlier_exprs = self.ast.exprs.len();
        let expr = self.variable(name);
        let root = self.ast.root_variable(expr)?;
        if flags.contains(Flags::INVARIANT) {
            self.check_invariant(self.ast[root].qualifiers.storage, name.span);
            if self.ast[root].builtin == Some(shaderlens_builtins::Variable::FrontFacing) {
                self.error(name.span, "`gl_FrontFacing` cannot be `invariant`");
            }
            if self.is_mentioned(root, earlier_exprs) && self.ast[root].name.is_some() {
                self.error(
                    name.span,
                    format!("`{}` must be made `invariant` before its first use", &self.ast[name.symbol]),
                );
            }
        }
        if let (ExprKind::Member(_, index), Type::Struct(block)) = (self.ast[expr].kind, self.ast[root].ty) {
            let fields = self.ast[block].fields;
            self.ast[fields][index as usize].qualifiers.flags |= flags;
            return None;
        }
        self.ast[root].qualifiers.flags |= flags;
        Some(root)
    }

    /// Whether any of the first `count` expressions names `variable`. Those after them are no uses.
    pub(super) fn is_mentioned(&mut self, variable: VariableId, count: usize) -> bool {
        let Mentions { is_mentioned, seen } = &mut self.mentions;
        is_mentioned.resize(self.ast.variables.len(), false);
        for expr in &self.ast.exprs.as_slice()[*seen..count] {
            if let ExprKind::Variable(mentioned) = expr.kind {
                is_mentioned[mentioned.index()] = true;
            }
        }
        *seen = self.ast.exprs.len();
        is_mentioned[variable.index()]
    }
}
