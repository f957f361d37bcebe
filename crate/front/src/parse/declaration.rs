//! The grammar of declarations: variables, blocks, functions, and statements that only set qualifiers.

use shaderlens_ast::{StmtId, StmtKind, VariableId};
use shaderlens_base::Span;
use shaderlens_preprocess::{Punct, TokenKind};
use shaderlens_types::Type;
use smallvec::SmallVec;

use super::specifier::TypeSpecifier;
use super::{Parser, State};
use crate::check::{Container, Name, Specifiers};
use crate::word::{Keyword, Qualifier, Word};

impl Parser<'_> {
    pub(super) fn declaration(&mut self) -> StmtId {
        let (start, position) = (self.span(), self.position);
        let kind = self.declaration_kind(start, position);
        self.stmt(kind, start)
    }

    fn declaration_kind(&mut self, start: Span, position: usize) -> StmtKind {
        if self.eat_keyword(Keyword::Precision) {
            return self.ended(Self::precision_statement);
        }
        let specifiers = self.specifiers();
        if self.word() == Some(Word::Keyword(Keyword::Subroutine)) {
            return self.subroutine_declaration(specifiers, start);
        }
        if !specifiers.is_empty() {
            match (self.word(), self.ahead(1)) {
                (None, _) if self.at(Punct::Semicolon) => {
                    return self.ended(|parser| parser.check.defaults(&specifiers));
                }
                (Some(Word::Name), TokenKind::Punct(Punct::LeftBrace)) => {
                    return self.ended(|parser| parser.block(&specifiers));
                }
                (Some(Word::Name), TokenKind::Punct(Punct::Semicolon | Punct::Comma))
                    if !self.at_type_name() || specifiers.is_reference() =>
                {
                    return self.ended(|parser| parser.qualified_names(&specifiers));
                }
                _ => {}
            }
        }
        let specifier = self.type_specifier();
        if self.ahead(1) == TokenKind::Punct(Punct::LeftParen) && self.word().is_some() {
            if !self.check.at_top_level() && self.take_unclosed_brace() {
                let message = "a `}` is missing before this function".to_owned();
                self.syntax_error(self.since(start).to(self.span()), message);
                (self.position, self.state) = (position, State::Unwinding);
                return StmtKind::Error;
            }
            if let Some(id) = specifier.defines {
                self.hoist_struct(id, start);
            }
            return self.function(&specifiers, specifier.ty, None);
        }
        self.ended(|parser| parser.variables(&specifiers, specifier, start))
    }

    /// Runs `rule`, and then expects the statement's `;`.
    pub(super) fn ended(&mut self, rule: impl FnOnce(&mut Self) -> StmtKind) -> StmtKind {
        let kind = rule(self);
        self.end_statement();
        kind
    }

    fn precision_statement(&mut self) -> StmtKind {
        let Some(Word::Qualifier(Qualifier::Precision(precision))) = self.word() else {
            self.expected("`highp`, `mediump` or `lowp`");
            return StmtKind::Error;
        };
        self.bump();
        let start = self.span();
        let ty = self.type_specifier().ty;
        self.check.default_precision_statement(precision, ty, self.since(start))
    }

    /// Names after qualifiers and no type, as in `invariant gl_Position`.
    fn qualified_names(&mut self, specifiers: &Specifiers) -> StmtKind {
        let mut names: SmallVec<[Name; 2]> = SmallVec::new();
        while let Some(name) = self.declared_name("a variable's name") {
            names.push(name);
            if !self.eat(Punct::Comma) {
                break;
            }
        }
        match names[..] {
            [name] if specifiers.is_reference() => self.check.forward_reference(specifiers, name),
            _ => self.check.requalify(specifiers, &names),
        }
    }

    pub(super) fn variables(
        &mut self,
        specifiers: &Specifiers,
        specifier: TypeSpecifier,
        start: Span,
    ) -> StmtKind {
        let TypeSpecifier { ty, defines } = specifier;
        // A struct whose `;` was forgotten would otherwise take the next declaration's type for a variable.
        let lacks_semicolon = defines.is_some() && self.word_ahead(1).is_some();
        if self.at(Punct::Semicolon) || lacks_semicolon {
            return self.check.empty_declaration(specifiers, ty, defines, self.since(start));
        }
        let mut variables: SmallVec<[VariableId; 4]> = SmallVec::new();
        while let Some(name) = self.declared_name("a variable's name") {
            let ty = self.dimensions(ty);
            let init = self.eat(Punct::Equal).then(|| self.initializer(ty));
            variables.push(self.check.declare_variable(specifiers, name, ty, init));
            if !self.eat(Punct::Comma) {
                break;
            }
        }
        StmtKind::Declare { defines, variables: self.check.ast.variable_lists.add(variables) }
    }

    /// `bool name = value` as a loop's condition.
    pub(super) fn condition_variable(&mut self) -> Option<VariableId> {
        let specifiers = self.specifiers();
        let ty = self.type_specifier().ty;
        let name = self.declared_name("a variable's name")?;
        self.expect(Punct::Equal);
        let init = self.initializer(ty);
        let variable = self.check.declare_variable(&specifiers, name, ty, Some(init));
        self.check.expect_bool(ty, name.span);
        Some(variable)
    }

    /// An interface block, from its name on.
    fn block(&mut self, specifiers: &Specifiers) -> StmtKind {
        let Some(name) = self.declared_name("the block's name") else { return StmtKind::Error };
        let header = self.check.block_header(specifiers, name);
        let fields = self.members(Container::Block(&header));
        let id = self.check.define_block(&header, &fields);
        let has_instance = self.word().is_some() && self.word_ahead(1).is_none();
        let instance = if has_instance { self.declared_name("the instance's name") } else { None };
        let ty = if instance.is_some() { self.dimensions(Type::Struct(id)) } else { Type::Struct(id) };
        self.check.declare_block(&header, id, instance, ty)
    }

    /// A prototype or a definition, from its name on. `selector` goes before the parameters that are written.
    pub(super) fn function(
        &mut self,
        specifiers: &Specifiers,
        result: Type,
        selector: Option<VariableId>,
    ) -> StmtKind {
        let Some(name) = self.declared_name("the function's name") else { return StmtKind::Error };
        self.expect(Punct::LeftParen);
        self.eat_void_list();
        let mut parameters: SmallVec<[VariableId; 8]> = SmallVec::new();
        while !self.at(Punct::RightParen) || !parameters.is_empty() {
            parameters.push(self.parameter());
            if !self.eat(Punct::Comma) {
                break;
            }
        }
        self.close(Punct::RightParen);
        if let Some(selector) = selector {
            parameters.insert(0, selector);
        }
        let is_definition = self.at(Punct::LeftBrace);
        let Some(function) =
            self.check.declare_function(specifiers, name, result, &parameters, is_definition)
        else {
            self.skip_statement();
            return StmtKind::Error;
        };
        if !is_definition {
            return self.ended(|_| StmtKind::Prototype(function));
        }
        self.check.begin_body(function);
        let body = self.block_in_scope();
        self.check.end_body(function, body, self.state == State::Reading);
        StmtKind::Function(function)
    }

    fn parameter(&mut self) -> VariableId {
        let start = self.span();
        let specifiers = self.specifiers();
        let TypeSpecifier { ty, defines } = self.type_specifier();
        if defines.is_some() {
            self.check.error(self.since(start), "a struct cannot be defined in a parameter list");
        }
        let name = self.word().and_then(|_| self.declared_name("the parameter's name"));
        let ty = self.dimensions(ty);
        self.check.parameter(&specifiers, name, ty, self.since(start))
    }
}
