//! The recursive-descent parser: its cursor, and the top level of a shader.

mod declaration;
mod expr;
mod recovery;
mod specifier;
mod stmt;
mod subroutine;

use shaderlens_ast::{Ast, ExprId, Stmt, StmtId, StmtKind};
use shaderlens_base::{Diagnostics, Language, Span, limits};
use shaderlens_preprocess::{Directive, Preprocessed, Punct, Token, TokenKind};

use crate::check::Checker;
use crate::word::{Keyword, Word};

/// Builds the typed tree of `shader`. There is a tree even after errors, but only one without them is fit for
/// passes and back ends.
pub fn parse(shader: Preprocessed, diagnostics: &mut Diagnostics) -> Ast {
    let Preprocessed {
        version,
        version_span,
        stage,
        dialect,
        span,
        names,
        tokens,
        directives,
        comments,
        shadertoy,
        ..
    } = shader;
    let mut ast = Ast::new(Language { version, stage, dialect, extensions: Default::default() }, span, names);
    ast.comments = comments;
    let mut parser = Parser {
        check: Checker::new(ast, version_span, shadertoy.is_some(), &tokens, diagnostics),
        tokens: &tokens,
        position: 0,
        directives: &directives,
        directive_stmts: Vec::new(),
        depth: 0,
        state: State::Reading,
        unclosed_braces: None,
        stmts: Vec::with_capacity(64),
        exprs: Vec::with_capacity(32),
    };
    parser.shader();
    parser.check.finish(parser.stmts)
}

/// Whether the parser trusts its place in the token stream.
#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    Reading,
    /// After a syntax error, until the statement ends. Further syntax errors would only be its echoes.
    Recovering,
    /// A `}` is missing, and the parser is on its way back to the top level.
    Unwinding,
}

struct Parser<'a> {
    check: Checker<'a>,
    tokens: &'a [Token],
    position: usize,
    /// The directives that are still ahead.
    directives: &'a [Directive],
    /// Directives that wait for the top level to take them.
    directive_stmts: Vec<StmtId>,
    depth: usize,
    state: State,
    /// How many more `{` than `}` the shader has, once an error has made that worth counting.
    unclosed_braces: Option<isize>,
    /// The statements of every open list, innermost last.
    stmts: Vec<StmtId>,
    /// Likewise for arguments.
    exprs: Vec<ExprId>,
}

impl Parser<'_> {
    fn shader(&mut self) {
        loop {
            self.apply_directives();
            self.stmts.append(&mut self.directive_stmts);
            if self.at_end() {
                return;
            }
            self.state = State::Reading;
            let item = self.item();
            self.stmts.append(&mut self.directive_stmts);
            self.stmts.push(item);
        }
    }

    fn item(&mut self) -> StmtId {
        let start = self.span();
        if self.eat(Punct::Semicolon) {
            return self.stmt(StmtKind::Empty, start);
        }
        if self.can_start_item() { self.declaration() } else { self.skip_stray_item() }
    }

    /// Acts on the directives that stand before the current token.
    #[inline]
    fn apply_directives(&mut self) {
        while let [directive, rest @ ..] = self.directives
            && directive.before_token as usize <= self.position
        {
            self.directives = rest;
            let kind = StmtKind::Directive(self.check.directive(directive));
            self.directive_stmts.push(self.check.ast.stmts.push(Stmt { kind, span: directive.span }));
        }
    }

    /// Adds a statement that began at `start` and ends with the last token read.
    fn stmt(&mut self, kind: StmtKind, start: Span) -> StmtId {
        let span = self.since(start);
        self.check.ast.stmts.push(Stmt { kind, span })
    }

    /// Runs `rule` one level deeper. Past the limit the rest of the shader is given up, and `rule` sees its end.
    #[inline]
    fn nested<T>(&mut self, rule: impl FnOnce(&mut Self) -> T) -> T {
        self.depth += 1;
        if self.depth > limits::NESTING || self.check.has_given_up() {
            self.check.too_deep(self.span());
            self.position = self.tokens.len() - 1;
        }
        let result = rule(self);
        self.depth -= 1;
        result
    }

    #[inline]
    fn peek(&self) -> TokenKind {
        self.tokens[self.position].kind
    }

    /// The token `distance` ahead of the current one.
    #[inline]
    fn ahead(&self, distance: usize) -> TokenKind {
        self.tokens.get(self.position + distance).map_or(TokenKind::End, |token| token.kind)
    }

    #[inline]
    fn span(&self) -> Span {
        self.tokens[self.position].span
    }

    #[inline]
    fn previous_span(&self) -> Span {
        self.tokens[self.position.saturating_sub(1)].span
    }

    /// The range from `start` to the last token read.
    #[inline]
    fn since(&self, start: Span) -> Span {
        start.to(self.previous_span())
    }

    /// Moves past the current token, and returns its range.
    #[inline]
    fn bump(&mut self) -> Span {
        let span = self.span();
        self.position = (self.position + 1).min(self.tokens.len() - 1);
        span
    }

    #[inline]
    fn at(&self, punct: Punct) -> bool {
        matches!(self.peek(), TokenKind::Punct(found) if found == punct)
    }

    #[inline]
    fn at_end(&self) -> bool {
        matches!(self.peek(), TokenKind::End)
    }

    #[inline]
    fn eat(&mut self, punct: Punct) -> bool {
        let found = self.at(punct);
        self.position += usize::from(found);
        found
    }

    /// The class of the token `distance` ahead, if it is a word.
    #[inline]
    fn word_ahead(&mut self, distance: usize) -> Option<Word> {
        match self.ahead(distance) {
            TokenKind::Name(symbol) => Some(self.check.word(symbol)),
            _ => None,
        }
    }

    #[inline]
    fn word(&mut self) -> Option<Word> {
        self.word_ahead(0)
    }

    #[inline]
    fn eat_keyword(&mut self, keyword: Keyword) -> bool {
        let found = matches!(self.word(), Some(Word::Keyword(found)) if found == keyword);
        self.position += usize::from(found);
        found
    }
}
