//! The grammar of subroutine types, functions, uniforms and calls.

use shaderlens_ast::{ExprId, FunctionId, StmtKind};
use shaderlens_base::{Span, Symbol};
use shaderlens_preprocess::Punct;
use shaderlens_types::Type;

use super::Parser;
use super::specifier::TypeSpecifier;
use crate::check::{Name, Specifiers};

impl Parser<'_> {
    /// A declaration, from the keyword `subroutine` on.
    #[cold]
    pub(super) fn subroutine_declaration(&mut self, mut specifiers: Specifiers, start: Span) -> StmtKind {
        let keyword = self.bump();
        let types = self.eat(Punct::LeftParen).then(|| self.subroutine_types());
        self.more_specifiers(&mut specifiers);
        let index = self.check.subroutine_keyword(&mut specifiers, keyword);
        if specifiers.is_uniform() && types.is_none() {
            return self.ended(|parser| parser.subroutine_uniforms(&specifiers, start));
        }
        let result = self.type_specifier().ty;
        let selector = types.is_none().then(|| self.check.subroutine_selector(keyword));
        let kind = self.function(&specifiers, result, selector);
        match (kind, types) {
            (StmtKind::Prototype(function), None) => self.check.declare_subroutine_type(function),
            (StmtKind::Function(function), Some(types)) => {
                self.check.declare_subroutine(function, types, index)
            }
            (StmtKind::Function(_), None) => {
                self.check
                    .error(keyword, "a function with a body needs its types here, as in `subroutine(Type)`");
            }
            _ => {}
        }
        kind
    }

    fn subroutine_type(&mut self) -> Option<FunctionId> {
        let name = self.declared_name("a subroutine type")?;
        self.check.subroutine_type(name)
    }

    fn subroutine_types(&mut self) -> Vec<FunctionId> {
        let mut types = Vec::from_iter(self.subroutine_type());
        while self.eat(Punct::Comma) {
            types.extend(self.subroutine_type());
        }
        self.close(Punct::RightParen);
        types
    }

    fn subroutine_uniforms(&mut self, specifiers: &Specifiers, start: Span) -> StmtKind {
        let subroutine = self.subroutine_type();
        let ty = self.dimensions(subroutine.map_or(Type::Error, |_| Type::UINT));
        let kind = self.variables(specifiers, TypeSpecifier { ty, defines: None }, start);
        if let Some(subroutine) = subroutine {
            self.check.declare_subroutine_uniforms(kind, subroutine);
        }
        kind
    }

    /// An expression that starts with the uniform `name` of the subroutine type `ty`.
    #[cold]
    pub(super) fn subroutine_call(&mut self, name: Name, ty: Symbol) -> ExprId {
        self.bump();
        let mut selector = self.check.variable(name);
        while self.eat(Punct::LeftBracket) {
            selector = self.subscript(selector, name.span);
        }
        let is_array = matches!(self.check.ast[selector].ty, Type::Array(_));
        if is_array && self.at(Punct::Dot) {
            return selector;
        }
        if is_array || !self.at(Punct::LeftParen) {
            let span = self.since(name.span);
            self.syntax_error(
                span,
                "a subroutine uniform can only be called, one element at a time".to_owned(),
            );
            return self.check.error_node(&[selector], span);
        }
        self.with_arguments(name.span, |parser, arguments, span| {
            parser.check.call(Name { symbol: ty, ..name }, &[&[selector], arguments].concat(), span)
        })
    }
}
