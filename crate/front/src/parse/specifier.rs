//! The grammar of qualifiers and types.

use shaderlens_ast::{ArraySize, Field, StmtKind};
use shaderlens_base::Span;
use shaderlens_preprocess::{Punct, TokenKind};
use shaderlens_types::{StructId, Type};
use smallvec::SmallVec;

use super::{Parser, State};
use crate::check::{Container, Name, Specifiers};
use crate::word::{Keyword, Qualifier, Word};

/// A type as written.
#[derive(Clone, Copy)]
pub(super) struct TypeSpecifier {
    pub ty: Type,
    /// The struct that is defined here.
    pub defines: Option<StructId>,
}

impl Parser<'_> {
    /// Any number of qualifiers.
    pub(super) fn specifiers(&mut self) -> Specifiers {
        let mut specifiers = Specifiers::default();
        self.more_specifiers(&mut specifiers);
        specifiers
    }

    #[inline]
    pub(super) fn more_specifiers(&mut self, specifiers: &mut Specifiers) {
        while let Some(Word::Qualifier(qualifier)) = self.word() {
            let span = self.bump();
            self.check.add_qualifier(specifiers, qualifier, span);
            if qualifier == Qualifier::Layout {
                self.layout(specifiers);
            }
        }
    }

    /// The parentheses after `layout`.
    fn layout(&mut self, specifiers: &mut Specifiers) {
        self.expect(Punct::LeftParen);
        loop {
            let TokenKind::Name(symbol) = self.peek() else {
                self.expected("the name of a layout qualifier");
                break;
            };
            let name = Name { symbol, span: self.bump() };
            let value = self.eat(Punct::Equal).then(|| self.nested(Self::assignment));
            self.check.add_layout(specifiers, name, value);
            if !self.eat(Punct::Comma) {
                break;
            }
        }
        self.close(Punct::RightParen);
        specifiers.span = self.since(specifiers.span);
    }

    /// Whether the current token names one of the user's types.
    #[inline]
    pub(super) fn at_type_name(&self) -> bool {
        matches!(self.peek(), TokenKind::Name(symbol) if self.check.named_type(symbol).is_some())
    }

    /// A type's name or a struct's definition, and any array dimensions after it.
    pub(super) fn type_specifier(&mut self) -> TypeSpecifier {
        let start = self.span();
        let (mut ty, defines) = if self.eat_keyword(Keyword::Struct) {
            let id = self.nested(Self::struct_definition);
            (id.map_or(Type::Error, Type::Struct), id)
        } else {
            (self.type_name(), None)
        };
        if self.at(Punct::LeftBracket) {
            ty = self.dimensions(ty);
            self.check.array_type_specifier(self.since(start));
        }
        TypeSpecifier { ty, defines }
    }

    fn type_name(&mut self) -> Type {
        match (self.peek(), self.word()) {
            (_, Some(Word::Type(ty))) => {
                self.bump();
                ty
            }
            (TokenKind::Name(symbol), Some(Word::Name | Word::Reserved)) => {
                let name = Name { symbol, span: self.bump() };
                let ty = self.check.named_type(symbol).or_else(|| self.check.rectangle_sampler(name));
                ty.unwrap_or_else(|| self.unknown_type(name))
            }
            _ => {
                self.expected("a type");
                Type::Error
            }
        }
    }

    /// Reports `name`, which stands where a type should. If it was meant as a qualifier, reads on to the type.
    #[cold]
    fn unknown_type(&mut self, name: Name) -> Type {
        self.check.unknown_type(name);
        if self.at(Punct::LeftParen) {
            self.bump();
            self.state = State::Recovering;
            self.close(Punct::RightParen);
        }
        while let Some(Word::Qualifier(_)) = self.word() {
            self.bump();
        }
        match self.word() {
            Some(Word::Type(_)) if self.word_ahead(1).is_some() => self.type_name(),
            _ => Type::Error,
        }
    }

    /// Wraps `element` in the array dimensions that follow, if any.
    #[inline]
    pub(super) fn dimensions(&mut self, element: Type) -> Type {
        let start = self.span();
        let mut sizes: SmallVec<[Option<ArraySize>; 2]> = SmallVec::new();
        while self.eat(Punct::LeftBracket) {
            let size = (!self.at(Punct::RightBracket)).then(|| self.nested(Self::assignment));
            sizes.push(size.map_or(Some(ArraySize::Unsized), |size| self.check.array_size(size)));
            self.close(Punct::RightBracket);
        }
        sizes.iter().rev().fold(element, |element, size| match size {
            Some(size) => self.check.array_of(element, *size, self.since(start)),
            None => Type::Error,
        })
    }

    /// What follows `struct`.
    fn struct_definition(&mut self) -> Option<StructId> {
        let keyword = self.previous_span();
        let name =
            if self.at(Punct::LeftBrace) { None } else { Some(self.declared_name("the struct's name")?) };
        if !self.at(Punct::LeftBrace) {
            self.expect(Punct::LeftBrace);
            return None;
        }
        let fields = self.members(Container::Struct);
        Some(self.check.define_struct(name, &fields, keyword))
    }

    /// The members of a struct or block, in their braces.
    pub(super) fn members(&mut self, container: Container<'_>) -> Vec<Field> {
        let open = self.bump();
        let mut fields = Vec::new();
        if self.at(Punct::RightBrace) {
            self.check.error(self.since(open).to(self.span()), "a struct or block needs at least one member");
        }
        while !self.at(Punct::RightBrace) && !self.at_end() {
            let position = self.position;
            self.member_declaration(container, &mut fields);
            if self.position == position {
                self.bump();
            }
        }
        self.close_brace(open);
        fields
    }

    fn member_declaration(&mut self, container: Container<'_>, fields: &mut Vec<Field>) {
        let start = self.span();
        let specifiers = self.specifiers();
        let TypeSpecifier { ty, defines } = self.type_specifier();
        if let Some(inner) = defines {
            self.check.embedded_struct(inner, container);
            self.hoist_struct(inner, start);
        }
        while let Some(name) = self.declared_name("a member's name") {
            let ty = self.dimensions(ty);
            fields.push(self.check.member(container, &specifiers, name, ty));
            if self.at(Punct::Equal) {
                self.syntax_error(self.span(), "a member cannot have an initialiser".to_owned());
            }
            if !self.eat(Punct::Comma) {
                break;
            }
        }
        self.end_statement();
    }

    /// Gives a struct that was defined inside another construct a declaration of its own, before that construct.
    pub(super) fn hoist_struct(&mut self, id: StructId, start: Span) {
        let stmt = self.stmt(StmtKind::Declare { defines: Some(id), variables: Default::default() }, start);
        self.stmts.push(stmt);
    }
}
