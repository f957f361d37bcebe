//! Reporting syntax errors, and finding a place to go on from.

use shaderlens_ast::{StmtId, StmtKind};
use shaderlens_base::{Diagnostic, Span};
use shaderlens_preprocess::{Punct, TokenKind};

use super::{Parser, State};
use crate::check::Name;
use crate::word::{Keyword, Word};

impl Parser<'_> {
    /// Reports a syntax error, unless it is the echo of an earlier one or of a token that was already refused.
    #[cold]
    pub(super) fn syntax_error(&mut self, span: Span, message: String) -> Option<&mut Diagnostic> {
        if self.state != State::Reading {
            return None;
        }
        self.state = State::Recovering;
        (self.peek() != TokenKind::Invalid).then(|| self.check.error(span, message))
    }

    fn describe_token(&self) -> String {
        match self.peek() {
            TokenKind::Name(text) | TokenKind::Number(text) => format!("`{}`", &self.check.ast[text]),
            TokenKind::Punct(punct) => format!("`{punct}`"),
            TokenKind::String(_) => "a string".to_owned(),
            TokenKind::Invalid | TokenKind::End => "the end of the shader".to_owned(),
        }
    }

    /// Reports that the current token is not `what`.
    #[cold]
    pub(super) fn expected(&mut self, what: &str) {
        let span = if self.at_end() { self.previous_span() } else { self.span() };
        self.syntax_error(span, format!("expected {what}, but found {}", self.describe_token()));
    }

    #[inline]
    pub(super) fn expect(&mut self, punct: Punct) -> bool {
        self.eat(punct) || self.missing(punct)
    }

    #[cold]
    fn missing(&mut self, punct: Punct) -> bool {
        let previous = self.previous_span();
        let message = format!("expected `{punct}` before {}", self.describe_token());
        let is_evident = self.at_likely_start() || self.at(Punct::Semicolon) || self.at(Punct::LeftBrace);
        if let Some(error) = self.syntax_error(previous, message)
            && is_evident
        {
            error.fix(format!("insert `{punct}`"), Span::at(previous.end), punct.name());
        }
        false
    }

    /// Expects a closing bracket. After an error, skips to it if it is in this
    /// statement.
    #[inline]
    pub(super) fn close(&mut self, close: Punct) {
        if !self.expect(close) {
            self.skip_to_close(close);
        }
    }

    #[cold]
    fn skip_to_close(&mut self, close: Punct) {
        let mut depth = 0;
        loop {
            match self.peek() {
                TokenKind::End
                | TokenKind::Punct(Punct::Semicolon | Punct::LeftBrace | Punct::RightBrace) => return,
                TokenKind::Punct(Punct::LeftParen | Punct::LeftBracket) => depth += 1,
                TokenKind::Punct(Punct::RightParen | Punct::RightBracket) if depth > 0 => depth -= 1,
                TokenKind::Punct(Punct::RightParen | Punct::RightBracket) => {
                    self.eat(close);
                    return;
                }
                _ => {}
            }
            self.bump();
        }
    }

    /// Expects the `}` of the `{` at `open`.
    pub(super) fn close_brace(&mut self, open: Span) {
        if !self.eat(Punct::RightBrace) {
            self.syntax_error(open, "this `{` is never closed".to_owned());
            self.state = State::Unwinding;
        }
    }

    /// Reads the name that a declaration gives. A keyword is refused, but stands in for the name.
    pub(super) fn declared_name(&mut self, what: &str) -> Option<Name> {
        let TokenKind::Name(symbol) = self.peek() else {
            self.expected(what);
            return None;
        };
        let name = Name { symbol, span: self.bump() };
        if self.check.word(symbol) != Word::Name {
            self.check.keyword_as_name(name);
        }
        Some(name)
    }

    /// Expects the `;` of a statement, and leaves the parser at the start of the next.
    #[inline]
    pub(super) fn end_statement(&mut self) {
        if !self.eat(Punct::Semicolon) {
            let only_lacks_semicolon = self.state == State::Reading && self.at_likely_start();
            self.missing(Punct::Semicolon);
            if !only_lacks_semicolon {
                self.skip_statement();
            }
        }
        self.resume();
    }

    /// Trusts the token stream again, at the boundary of a statement.
    #[inline]
    pub(super) fn resume(&mut self) {
        if self.state == State::Recovering && !self.at_end() {
            self.state = State::Reading;
        }
    }

    /// Whether the current token is more likely the start of a statement than the rest of a broken one.
    fn at_likely_start(&mut self) -> bool {
        match self.peek() {
            TokenKind::Name(_) => {
                !matches!(
                    self.ahead(1),
                    TokenKind::Punct(Punct::Semicolon | Punct::Comma | Punct::RightParen)
                ) || matches!(self.word(), Some(Word::Keyword(_)))
            }
            kind => matches!(kind, TokenKind::End | TokenKind::Punct(Punct::RightBrace)),
        }
    }

    /// Skips past the next `;` or braced group, or up to what begins a statement or closes the enclosing block.
    #[cold]
    pub(super) fn skip_statement(&mut self) {
        let mut depth = 0;
        loop {
            match self.peek() {
                TokenKind::End => return,
                TokenKind::Punct(Punct::RightBrace) if depth == 0 => return,
                TokenKind::Punct(Punct::LeftBrace) => depth += 1,
                TokenKind::Punct(Punct::RightBrace) if depth > 1 => depth -= 1,
                TokenKind::Punct(punct @ (Punct::Semicolon | Punct::RightBrace))
                    if depth == 0 || punct == Punct::RightBrace =>
                {
                    self.bump();
                    self.eat(Punct::Semicolon);
                    return;
                }
                TokenKind::Name(_) if depth == 0 && self.at_statement_keyword() => return,
                _ => {}
            }
            self.bump();
        }
    }

    fn at_statement_keyword(&mut self) -> bool {
        use Keyword::{Do, For, If, Return, Switch, While};
        matches!(self.word(), Some(Word::Keyword(Do | For | If | Return | Switch | While)))
    }

    pub(super) fn can_start_item(&mut self) -> bool {
        match self.word() {
            Some(Word::Keyword(keyword)) => {
                matches!(keyword, Keyword::Struct | Keyword::Precision | Keyword::Subroutine)
            }
            Some(Word::Name) => {
                self.at_type_name() || self.word_ahead(1).is_some() || self.at_missing_keyword()
            }
            other => other.is_some(),
        }
    }

    /// Whether the current word is undeclared here but a keyword of another version, such as `layout` in ES 1.00.
    pub(super) fn at_missing_keyword(&mut self) -> bool {
        matches!(self.peek(), TokenKind::Name(symbol) if self.check.is_missing_keyword(symbol))
    }

    /// Reports what cannot stand outside a function, and skips to the next thing that can.
    #[cold]
    pub(super) fn skip_stray_item(&mut self) -> StmtId {
        let start = self.span();
        if self.at(Punct::RightBrace) {
            self.syntax_error(start, "this `}` closes nothing".to_owned());
        } else {
            self.expected("a declaration");
        }
        loop {
            let position = self.position;
            self.skip_statement();
            if self.position == position {
                self.bump();
            }
            if self.at_end() || self.can_start_item() {
                return self.stmt(StmtKind::Error, start);
            }
        }
    }

    /// Whether the shader lacks a `}` that no error has accounted for yet. If so, this accounts for it.
    #[cold]
    pub(super) fn take_unclosed_brace(&mut self) -> bool {
        let tokens = self.tokens;
        let count =
            |brace| tokens.iter().filter(|token| token.kind == TokenKind::Punct(brace)).count() as isize;
        let unclosed =
            self.unclosed_braces.get_or_insert_with(|| count(Punct::LeftBrace) - count(Punct::RightBrace));
        *unclosed -= 1;
        *unclosed >= 0
    }
}
