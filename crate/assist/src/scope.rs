//! The user's declarations that are in scope at a token.

use shaderlens_ast::{Ast, Condition, FunctionId, StmtId, StmtKind, VariableId};
use shaderlens_base::{Span, Symbol};
use shaderlens_types::{StructId, Type};

/// Something that has a name in the tree.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Declared {
    Variable(VariableId),
    /// A member, by position, of a struct or block.
    Field(StructId, usize),
    Struct(StructId),
    Function(FunctionId),
}

impl Declared {
    pub fn name(self, ast: &Ast) -> Option<Symbol> {
        match self {
            Self::Variable(id) => ast[id].name,
            Self::Field(id, index) => Some(ast.fields_of(id)[index].name),
            Self::Struct(id) => ast[id].name,
            Self::Function(id) => Some(ast[id].name),
        }
    }

    /// Its name in its declaration; for a built-in variable, the first mention.
    pub fn span(self, ast: &Ast) -> Span {
        match self {
            Self::Variable(id) => ast[id].span,
            Self::Field(id, index) => ast.fields_of(id)[index].span,
            Self::Struct(id) => ast[id].span,
            Self::Function(id) => ast[id].span,
        }
    }

    /// Everything in the tree, in or out of scope.
    pub fn all(ast: &Ast) -> impl Iterator<Item = Self> {
        let structs = ast.structs.ids().flat_map(|id| Self::fields(ast, id).chain([Self::Struct(id)]));
        structs.chain(ast.variables.ids().map(Self::Variable)).chain(ast.functions.ids().map(Self::Function))
    }

    pub fn fields(ast: &Ast, id: StructId) -> impl Iterator<Item = Self> + use<> {
        (0..ast[id].fields.len()).map(move |index| Self::Field(id, index))
    }
}

/// What is declared before `token` in the scopes around it, innermost and latest first. What is hidden is there too.
pub fn in_scope(ast: &Ast, token: Span) -> Vec<Declared> {
    let mut scope = Scope { ast, token, found: Vec::new() };
    scope.list(&ast.items);
    scope.found.reverse();
    scope.found
}

struct Scope<'a> {
    ast: &'a Ast,
    token: Span,
    found: Vec<Declared>,
}

impl Scope<'_> {
    fn list(&mut self, statements: &[StmtId]) {
        statements.iter().for_each(|&statement| self.statement(statement));
    }

    fn statement(&mut self, id: StmtId) {
        let (ast, span) = (self.ast, self.ast[id].span);
        if span.start > self.token.start {
            return;
        }
        match ast[id].kind {
            StmtKind::Declare { defines, variables } => {
                // A block's name is no type, unless it is a buffer reference, which has no variables.
                let is_type = |&id: &StructId| ast[id].block.is_none() || variables.is_empty();
                self.found.extend(defines.filter(is_type).map(Declared::Struct));
                ast[variables].iter().for_each(|&variable| self.variable(variable));
            }
            StmtKind::ForwardReference(block) => self.found.push(Declared::Struct(block)),
            StmtKind::Function(function) | StmtKind::Prototype(function) => {
                self.found.push(Declared::Function(function))
            }
            _ => {}
        }
        if span.contains(self.token) {
            self.enter(id);
        }
    }

    /// Adds what the statement around the token declares for its own inside.
    fn enter(&mut self, id: StmtId) {
        let ast = self.ast;
        match ast[id].kind {
            StmtKind::Block(body) | StmtKind::Switch { body, .. } => return self.list(&ast[body]),
            StmtKind::Function(function) => {
                ast[ast[function].parameters].iter().for_each(|&parameter| self.variable(parameter))
            }
            StmtKind::Loop(header) => {
                header.init.into_iter().for_each(|init| self.statement(init));
                if let Some(Condition::Declare(variable)) = header.condition {
                    self.variable(variable);
                }
            }
            _ => {}
        }
        ast.for_each_child(id, |child| {
            if ast[child].span.contains(self.token) {
                self.statement(child);
            }
        });
    }

    /// A variable's scope starts after its initialiser.
    fn variable(&mut self, id: VariableId) {
        let (ast, variable) = (self.ast, &self.ast[id]);
        let end = variable.init.map_or(variable.span, |init| ast[init].span).end;
        match (variable.name, variable.ty) {
            _ if end > self.token.start => {}
            (None, Type::Struct(block)) if ast[block].block.is_some() => {
                self.found.extend(Declared::fields(ast, block))
            }
            _ => self.found.push(Declared::Variable(id)),
        }
    }
}
