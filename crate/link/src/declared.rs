//! The variables that a shader shows to other stages.

use shaderlens_ast::{Ast, ExprKind, LayoutKey, Qualifiers, StmtKind, VariableId};
use shaderlens_base::{Arena, Span};
use shaderlens_types::{Storage, StructId, Type};

/// A variable together with its shader.
#[derive(Clone, Copy)]
pub(crate) struct Declared<'a> {
    pub ast: &'a Ast,
    pub id: VariableId,
}

impl<'a> Declared<'a> {
    /// The user's variables of the `wanted` kinds of storage, in order and each once.
    pub fn all(ast: &'a Ast, wanted: &[Storage]) -> Vec<Self> {
        let mut seen = Arena::filled(false, ast.variables.len());
        let mut found = Vec::new();
        for &item in &ast.items {
            let StmtKind::Declare { variables, .. } = ast[item].kind else { continue };
            for &id in &ast[variables] {
                let is_wanted = ast[id].builtin.is_none() && wanted.contains(&ast[id].qualifiers.storage);
                if is_wanted && !std::mem::replace(&mut seen[id], true) {
                    found.push(Self { ast, id });
                }
            }
        }
        found
    }

    pub fn block(self) -> Option<StructId> {
        match self.ast.innermost(self.ty()) {
            Type::Struct(id) if self.ast[id].block.is_some() => Some(id),
            _ => None,
        }
    }

    /// The name that other stages know it by: for a block, the block's and not the instance's.
    pub fn name(self) -> &'a str {
        let name = self.block().map_or(self.ast[self.id].name, |block| self.ast[block].name);
        name.map_or("", |name| &self.ast[name])
    }

    /// Where [`Self::name`] is declared.
    pub fn span(self) -> Span {
        self.block().map_or(self.ast[self.id].span, |block| self.ast[block].span)
    }

    pub fn ty(self) -> Type {
        self.ast[self.id].ty
    }

    pub fn qualifiers(self) -> Qualifiers {
        self.ast[self.id].qualifiers
    }

    pub fn layout(self, key: LayoutKey) -> Option<u32> {
        self.ast.layout_value(self.qualifiers().layout, key)
    }

    /// The stage in words, to stand before "shader".
    pub fn stage(self) -> &'static str {
        self.ast.language.stage.description()
    }
}

/// Which variables a shader mentions in an expression. It is worked out when first asked, which valid programs
/// seldom do.
pub(crate) struct Uses<'a> {
    ast: &'a Ast,
    first: Option<Arena<VariableId, Option<Span>>>,
}

impl<'a> Uses<'a> {
    pub fn new(ast: &'a Ast) -> Self {
        Self { ast, first: None }
    }

    /// The first mention of `variable`.
    pub fn first(&mut self, variable: VariableId) -> Option<Span> {
        self.first.get_or_insert_with(|| {
            let mut first = Arena::filled(None, self.ast.variables.len());
            for expr in self.ast.exprs.as_slice().iter().rev() {
                if let ExprKind::Variable(mentioned) = expr.kind {
                    first[mentioned] = Some(expr.span);
                }
            }
            first
        })[variable]
    }
}
