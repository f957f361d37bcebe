//! The grammar of statements.

use shaderlens_ast::{Arm, Condition, ControlHint, ExprId, Loop, LoopKind, StmtId, StmtKind};
use shaderlens_base::{List, Span};
use shaderlens_preprocess::{Punct, TokenKind};
use shaderlens_types::Flags;
use smallvec::SmallVec;

use super::{Parser, State};
use crate::check::{Construct, Name};
use crate::word::{Keyword, Qualifier, Word};

impl Parser<'_> {
    /// `{ ... }`, in the scope that is already open.
    pub(super) fn block_in_scope(&mut self) -> StmtId {
        let start = self.span();
        let body = self.statement_list(false);
        self.stmt(StmtKind::Block(body), start)
    }

    /// The statements between braces. Only those of a `switch` can have labels among them.
    fn statement_list(&mut self, has_labels: bool) -> List<StmtId> {
        let open = self.bump();
        let first = self.stmts.len();
        self.resume();
        while !self.at(Punct::RightBrace) && !self.at_end() && self.state != State::Unwinding {
            self.apply_directives();
            let position = self.position;
            let stmt =
                self.nested(|parser| if has_labels { parser.switch_item() } else { parser.statement() });
            self.stmts.push(stmt);
            if self.position == position && self.state != State::Unwinding {
                self.bump();
            }
        }
        self.close_brace(open);
        self.resume();
        self.check.ast.stmt_lists.add(self.stmts.drain(first..))
    }

    fn switch_item(&mut self) -> StmtId {
        match self.word() {
            Some(Word::Keyword(Keyword::Case | Keyword::Default)) => self.label(),
            _ => self.statement(),
        }
    }

    fn label(&mut self) -> StmtId {
        let start = self.span();
        let is_default = self.eat_keyword(Keyword::Default);
        let value = (!is_default && self.eat_keyword(Keyword::Case)).then(|| self.expression());
        self.expect(Punct::Colon);
        self.resume();
        self.stmt(StmtKind::Label(value), start)
    }

    fn statement(&mut self) -> StmtId {
        let start = self.span();
        let hint = self.attributes();
        let kind = match self.word() {
            Some(Word::Keyword(Keyword::If)) => self.if_chain(hint),
            Some(Word::Keyword(Keyword::Switch)) => self.switch(hint),
            Some(Word::Keyword(Keyword::For)) => self.for_loop(hint),
            Some(Word::Keyword(Keyword::While)) => self.while_loop(hint),
            Some(Word::Keyword(Keyword::Do)) => self.do_loop(hint),
            Some(Word::Keyword(Keyword::Return)) => self.return_statement(),
            Some(Word::Keyword(Keyword::Break)) => self.jump(StmtKind::Break),
            Some(Word::Keyword(Keyword::Continue)) => self.jump(StmtKind::Continue),
            Some(Word::Keyword(Keyword::Discard)) => self.jump(StmtKind::Discard),
            Some(Word::Keyword(Keyword::Demote)) => self.jump(StmtKind::Demote),
            Some(Word::Keyword(Keyword::TerminateInvocation)) => self.jump(StmtKind::TerminateInvocation),
            Some(Word::Keyword(Keyword::Case | Keyword::Default)) => {
                self.check.error(start, "a label must stand directly inside a `switch`");
                return self.label();
            }
            Some(Word::Keyword(Keyword::Else)) => {
                self.bump();
                self.check
                    .error(start, "this `else` has no `if`")
                    .note("a stray `;` after an `if` or its block ends it");
                StmtKind::Error
            }
            None if self.at(Punct::LeftBrace) => return self.scoped(Self::block_in_scope),
            _ => return self.simple_statement(),
        };
        self.stmt(kind, start)
    }

    /// A declaration, an expression statement or `;`.
    fn simple_statement(&mut self) -> StmtId {
        let start = self.span();
        if self.at_declaration() {
            return self.declaration();
        }
        let kind = if self.at(Punct::Semicolon) {
            StmtKind::Empty
        } else {
            let expr = self.expression();
            self.check.discarded(expr);
            StmtKind::Expr(expr)
        };
        self.end_statement();
        self.stmt(kind, start)
    }

    /// Tells a declaration from an expression, which can start with a type too.
    fn at_declaration(&mut self) -> bool {
        let opens = |token| token == TokenKind::Punct(Punct::LeftParen);
        match self.word() {
            Some(Word::Qualifier(Qualifier::Flag(Flags::NONUNIFORM))) => !opens(self.ahead(1)),
            Some(Word::Qualifier(_) | Word::Keyword(Keyword::Struct | Keyword::Precision)) => true,
            Some(Word::Name) if !self.at_type_name() => {
                self.word_ahead(1).is_some() && self.at_unknown_type()
            }
            Some(Word::Type(_) | Word::Name) => !opens(self.ahead(self.past_brackets(1))),
            Some(Word::Reserved) => self.word_ahead(1).is_some() || self.at_missing_keyword(),
            Some(Word::Keyword(_)) | None => false,
        }
    }

    /// Whether the current word, which another follows, names no variable and so was meant as a type.
    fn at_unknown_type(&mut self) -> bool {
        matches!(self.peek(), TokenKind::Name(symbol) if !self.check.names_variable(symbol))
    }

    /// The distance to the first token from `distance` on that is not in square brackets.
    fn past_brackets(&self, mut distance: usize) -> usize {
        let mut depth = 0;
        loop {
            match self.ahead(distance) {
                TokenKind::Punct(Punct::LeftBracket) => depth += 1,
                TokenKind::Punct(Punct::RightBracket) if depth > 0 => depth -= 1,
                TokenKind::End
                | TokenKind::Punct(Punct::Semicolon | Punct::LeftBrace | Punct::RightBrace) => {
                    return distance;
                }
                _ if depth == 0 => return distance,
                _ => {}
            }
            distance += 1;
        }
    }

    #[inline]
    pub(super) fn scoped<T>(&mut self, rule: impl FnOnce(&mut Self) -> T) -> T {
        self.check.open_scope();
        let result = rule(self);
        self.check.close_scope();
        result
    }

    /// The body of an `if` or a loop, in the scope that is already open.
    fn body(&mut self, construct: Construct) -> StmtId {
        let outer = self.check.enter(construct);
        self.resume();
        let body =
            if self.at(Punct::LeftBrace) { self.block_in_scope() } else { self.nested(Self::statement) };
        self.check.leave(outer);
        body
    }

    /// `[[name, name(value)]]`, any number of times.
    #[inline]
    fn attributes(&mut self) -> Option<ControlHint> {
        let mut hint = None;
        while self.at(Punct::LeftBracket) && self.ahead(1) == self.peek() {
            self.position += 2;
            while let TokenKind::Name(symbol) = self.peek() {
                let name = Name { symbol, span: self.bump() };
                hint = self.check.attribute(name).or(hint);
                if self.eat(Punct::LeftParen) {
                    self.nested(Self::expression);
                    self.close(Punct::RightParen);
                }
                self.eat(Punct::Comma);
            }
            self.expect(Punct::RightBracket);
            self.expect(Punct::RightBracket);
        }
        hint
    }

    fn in_parentheses<T>(&mut self, rule: impl FnOnce(&mut Self) -> T) -> T {
        self.expect(Punct::LeftParen);
        let result = rule(self);
        self.close(Punct::RightParen);
        result
    }

    fn test(&mut self) -> ExprId {
        let condition = self.expression();
        self.check.condition(condition);
        condition
    }

    fn if_chain(&mut self, mut hint: Option<ControlHint>) -> StmtKind {
        let mut arms: SmallVec<[Arm; 4]> = SmallVec::new();
        let mut otherwise = None;
        while self.eat_keyword(Keyword::If) {
            let condition = self.in_parentheses(Self::test);
            let body = self.scoped(|parser| parser.body(Construct::Branch));
            arms.push(Arm { condition, body, hint: hint.filter(|hint| !is_for_loops(*hint)) });
            if !self.eat_keyword(Keyword::Else) {
                break;
            }
            let position = self.position;
            hint = self.attributes();
            if self.word() != Some(Word::Keyword(Keyword::If)) {
                self.position = position;
                otherwise = Some(self.scoped(|parser| parser.body(Construct::Branch)));
                break;
            }
        }
        StmtKind::If { arms: self.check.ast.arms.add(arms), otherwise }
    }

    fn switch(&mut self, hint: Option<ControlHint>) -> StmtKind {
        self.bump();
        let selector = self.in_parentheses(Self::expression);
        if !self.at(Punct::LeftBrace) {
            self.expect(Punct::LeftBrace);
            self.skip_statement();
            return StmtKind::Error;
        }
        let outer = self.check.enter(Construct::Switch);
        let body = self.scoped(|parser| parser.statement_list(true));
        self.check.leave(outer);
        StmtKind::Switch {
            selector: self.check.switch(selector, body),
            body,
            hint: hint.filter(|hint| !is_for_loops(*hint)),
        }
    }

    fn loop_condition(&mut self) -> Condition {
        if !self.at_declaration() {
            return Condition::Expr(self.test());
        }
        let start = self.span();
        match self.condition_variable() {
            Some(variable) => Condition::Declare(variable),
            None => Condition::Expr(self.check.error_node(&[], self.since(start))),
        }
    }

    fn for_loop(&mut self, hint: Option<ControlHint>) -> StmtKind {
        self.bump();
        self.scoped(|parser| {
            let (init, condition, step) = parser.in_parentheses(|parser| {
                let init = (!parser.eat(Punct::Semicolon)).then(|| parser.simple_statement());
                let condition = (!parser.at(Punct::Semicolon)).then(|| parser.loop_condition());
                parser.expect(Punct::Semicolon);
                let step = (!parser.at(Punct::RightParen)).then(|| parser.expression());
                (init, condition, step.inspect(|&step| parser.check.discarded(step)))
            });
            let body = parser.body(Construct::Loop);
            loop_statement(Loop { kind: LoopKind::For, init, condition, step, body, hint })
        })
    }

    fn while_loop(&mut self, hint: Option<ControlHint>) -> StmtKind {
        self.bump();
        self.scoped(|parser| {
            let condition = Some(parser.in_parentheses(Self::loop_condition));
            let body = parser.body(Construct::Loop);
            loop_statement(Loop { kind: LoopKind::While, init: None, condition, step: None, body, hint })
        })
    }

    fn do_loop(&mut self, hint: Option<ControlHint>) -> StmtKind {
        self.bump();
        let body = self.scoped(|parser| parser.body(Construct::Loop));
        if !self.eat_keyword(Keyword::While) {
            self.expected("`while` after the body of `do`");
            return StmtKind::Error;
        }
        let condition = Some(Condition::Expr(self.in_parentheses(Self::test)));
        self.end_statement();
        loop_statement(Loop { kind: LoopKind::DoWhile, init: None, condition, step: None, body, hint })
    }

    fn return_statement(&mut self) -> StmtKind {
        let keyword = self.bump();
        let value = (!self.at(Punct::Semicolon) && !self.at(Punct::RightBrace)).then(|| self.expression());
        let value = self.check.return_value(value, keyword);
        self.end_statement();
        StmtKind::Return(value)
    }

    fn jump(&mut self, kind: StmtKind) -> StmtKind {
        let keyword: Span = self.bump();
        self.check.jump(kind, keyword);
        self.end_statement();
        kind
    }
}

fn is_for_loops(hint: ControlHint) -> bool {
    matches!(hint, ControlHint::Unroll | ControlHint::DontUnroll)
}

/// An attribute that is meant for another kind of statement is ignored, as its specification says.
fn loop_statement(header: Loop) -> StmtKind {
    StmtKind::Loop(Loop { hint: header.hint.filter(|hint| is_for_loops(*hint)), ..header })
}
