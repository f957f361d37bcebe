//! The grammar of expressions.

use shaderlens_ast::ExprId;
use shaderlens_base::Span;
use shaderlens_preprocess::{Punct, TokenKind};
use shaderlens_types::{BinaryOp, Flags, Type, UnaryOp};
use smallvec::SmallVec;

use super::Parser;
use crate::check::Name;
use crate::word::{Keyword, Qualifier, Word};

fn binary_operator(token: TokenKind) -> Option<BinaryOp> {
    let TokenKind::Punct(punct) = token else { return None };
    Some(match punct {
        Punct::Star => BinaryOp::Multiply,
        Punct::Slash => BinaryOp::Divide,
        Punct::Percent => BinaryOp::Modulo,
        Punct::Plus => BinaryOp::Add,
        Punct::Minus => BinaryOp::Subtract,
        Punct::ShiftLeft => BinaryOp::ShiftLeft,
        Punct::ShiftRight => BinaryOp::ShiftRight,
        Punct::Less => BinaryOp::Less,
        Punct::Greater => BinaryOp::Greater,
        Punct::LessEqual => BinaryOp::LessEqual,
        Punct::GreaterEqual => BinaryOp::GreaterEqual,
        Punct::EqualEqual => BinaryOp::Equal,
        Punct::BangEqual => BinaryOp::NotEqual,
        Punct::Amp => BinaryOp::BitAnd,
        Punct::Caret => BinaryOp::BitXor,
        Punct::Bar => BinaryOp::BitOr,
        Punct::AmpAmp => BinaryOp::And,
        Punct::CaretCaret => BinaryOp::Xor,
        Punct::BarBar => BinaryOp::Or,
        _ => return None,
    })
}

/// For an assignment operator, the operator that it applies first, if any.
fn assignment_operator(token: TokenKind) -> Option<Option<BinaryOp>> {
    let TokenKind::Punct(punct) = token else { return None };
    Some(Some(match punct {
        Punct::Equal => return Some(None),
        Punct::StarEqual => BinaryOp::Multiply,
        Punct::SlashEqual => BinaryOp::Divide,
        Punct::PercentEqual => BinaryOp::Modulo,
        Punct::PlusEqual => BinaryOp::Add,
        Punct::MinusEqual => BinaryOp::Subtract,
        Punct::ShiftLeftEqual => BinaryOp::ShiftLeft,
        Punct::ShiftRightEqual => BinaryOp::ShiftRight,
        Punct::AmpEqual => BinaryOp::BitAnd,
        Punct::CaretEqual => BinaryOp::BitXor,
        Punct::BarEqual => BinaryOp::BitOr,
        _ => return None,
    }))
}

fn prefix_operator(token: TokenKind) -> Option<UnaryOp> {
    let TokenKind::Punct(punct) = token else { return None };
    Some(match punct {
        Punct::Plus => UnaryOp::Plus,
        Punct::Minus => UnaryOp::Negate,
        Punct::Bang => UnaryOp::Not,
        Punct::Tilde => UnaryOp::Complement,
        Punct::PlusPlus => UnaryOp::PreIncrement,
        Punct::MinusMinus => UnaryOp::PreDecrement,
        _ => return None,
    })
}

impl Parser<'_> {
    /// An expression, commas included.
    pub(super) fn expression(&mut self) -> ExprId {
        let start = self.span();
        let first = self.assignment();
        if !self.at(Punct::Comma) {
            return first;
        }
        let mut operands = vec![first];
        while self.eat(Punct::Comma) {
            operands.push(self.assignment());
        }
        self.check.sequence(&operands, self.since(start))
    }

    /// An expression without commas.
    pub(super) fn assignment(&mut self) -> ExprId {
        let start = self.span();
        let left = self.binary();
        if self.eat(Punct::Question) {
            let then = self.nested(Self::expression);
            self.expect(Punct::Colon);
            let otherwise = self.nested(Self::assignment);
            return self.check.conditional(left, then, otherwise, self.since(start));
        }
        let Some(op) = assignment_operator(self.peek()) else { return left };
        self.bump();
        let value = self.nested(Self::assignment);
        self.check.assign(op, left, value, self.since(start))
    }

    /// Binary operators of every precedence. Pending operators wait on a stack, so that they cost no recursion.
    fn binary(&mut self) -> ExprId {
        let mut pending: SmallVec<[(Span, ExprId, BinaryOp); 4]> = SmallVec::new();
        loop {
            let mut start = self.span();
            let mut operand = self.unary();
            let next = binary_operator(self.peek());
            while let Some(&(left_start, left, op)) = pending.last()
                && next.is_none_or(|next| next.precedence() <= op.precedence())
            {
                pending.pop();
                start = left_start;
                operand = self.check.binary(op, left, operand, self.since(start));
            }
            let Some(op) = next else { return operand };
            self.bump();
            pending.push((start, operand, op));
        }
    }

    fn unary(&mut self) -> ExprId {
        let start = self.span();
        if let Some(op) = prefix_operator(self.peek()) {
            self.bump();
            let operand = self.nested(Self::unary);
            return self.check.unary(op, operand, self.since(start));
        }
        let mut operand = self.primary();
        while let TokenKind::Punct(
            punct @ (Punct::Dot | Punct::LeftBracket | Punct::PlusPlus | Punct::MinusMinus),
        ) = self.peek()
        {
            self.bump();
            operand = match punct {
                Punct::Dot => self.selection(operand, start),
                Punct::PlusPlus => self.check.unary(UnaryOp::PostIncrement, operand, self.since(start)),
                Punct::MinusMinus => self.check.unary(UnaryOp::PostDecrement, operand, self.since(start)),
                _ => self.subscript(operand, start),
            };
        }
        operand
    }

    /// What follows a `[`.
    #[inline]
    pub(super) fn subscript(&mut self, base: ExprId, start: Span) -> ExprId {
        let index = self.nested(Self::expression);
        self.close(Punct::RightBracket);
        self.check.index(base, index, self.since(start))
    }

    /// What follows a `.`: a member, a swizzle or a method call.
    fn selection(&mut self, base: ExprId, start: Span) -> ExprId {
        let TokenKind::Name(symbol) = self.peek() else {
            self.expected("a member's name or a swizzle");
            return self.check.error_node(&[base], self.since(start));
        };
        let name = Name { symbol, span: self.bump() };
        if !self.at(Punct::LeftParen) {
            return self.check.select(base, name, self.since(start));
        }
        self.with_arguments(start, |parser, arguments, span| parser.check.method(base, name, arguments, span))
    }

    fn primary(&mut self) -> ExprId {
        let start = self.span();
        match self.peek() {
            TokenKind::Name(symbol) => self.word_expression(Name { symbol, span: start }),
            TokenKind::Number(spelling) => {
                self.bump();
                self.check.number(spelling, start)
            }
            TokenKind::String(text) => {
                self.bump();
                self.check.string(text, start)
            }
            TokenKind::Punct(Punct::LeftParen) => self.parenthesized(),
            _ => self.missing_expression(),
        }
    }

    fn parenthesized(&mut self) -> ExprId {
        let start = self.bump();
        if self.ahead(1) == TokenKind::Punct(Punct::RightParen)
            && let Some(Word::Type(ty)) = self.word()
        {
            self.position += 2;
            let cast = self.since(start);
            let operand = self.nested(Self::unary);
            self.check.error(cast, format!("GLSL has no casts; convert with a constructor, as in `{ty}(x)`"));
            return self.check.error_node(&[operand], self.since(start));
        }
        let inner = self.nested(Self::expression);
        self.close(Punct::RightParen);
        inner
    }

    #[cold]
    fn missing_expression(&mut self) -> ExprId {
        self.expected("an expression");
        let span =
            if self.peek() == TokenKind::Invalid { self.bump() } else { Span::at(self.previous_span().end) };
        self.check.error_node(&[], span)
    }

    /// An expression that starts with the word `name`.
    fn word_expression(&mut self, name: Name) -> ExprId {
        let is_call = self.ahead(1) == TokenKind::Punct(Punct::LeftParen);
        match self.check.word(name.symbol) {
            Word::Name if self.check.named_type(name.symbol).is_some() => self.constructor(),
            Word::Type(_) => self.constructor(),
            Word::Name if let Some(ty) = self.check.subroutine_uniform(name.symbol) => {
                self.subroutine_call(name, ty)
            }
            Word::Name | Word::Reserved => {
                self.bump();
                if !is_call {
                    return self.check.variable(name);
                }
                self.with_arguments(name.span, |parser, arguments, span| {
                    parser.check.call(name, arguments, span)
                })
            }
            Word::Keyword(keyword @ (Keyword::True | Keyword::False)) => {
                self.bump();
                self.check.boolean(keyword == Keyword::True, name.span)
            }
            Word::Qualifier(Qualifier::Flag(Flags::NONUNIFORM)) if is_call => {
                self.bump();
                self.with_arguments(name.span, |parser, arguments, span| {
                    parser.check.non_uniform(arguments, span)
                })
            }
            Word::Keyword(_) | Word::Qualifier(_) => self.missing_expression(),
        }
    }

    fn constructor(&mut self) -> ExprId {
        let start = self.span();
        let ty = self.type_specifier().ty;
        if !self.at(Punct::LeftParen) {
            let span = self.since(start);
            let message = format!("`{}` is a type, and a value is needed here", self.check.ast.type_name(ty));
            self.syntax_error(span, message);
            return self.check.error_node(&[], span);
        }
        self.with_arguments(start, |parser, arguments, span| parser.check.construct(ty, arguments, span))
    }

    /// Reads arguments in parentheses, and hands them to `build` with the range of the whole call.
    #[inline]
    pub(super) fn with_arguments(
        &mut self,
        start: Span,
        build: impl FnOnce(&mut Self, &[ExprId], Span) -> ExprId,
    ) -> ExprId {
        let first = self.exprs.len();
        let is_whole = self.arguments();
        let mut all = std::mem::take(&mut self.exprs);
        let span = self.since(start);
        let call = if is_whole {
            build(self, &all[first..], span)
        } else {
            self.check.error_node(&all[first..], span)
        };
        all.truncate(first);
        self.exprs = all;
        call
    }

    /// Pushes the arguments in parentheses on `exprs`, and says whether their list was well formed.
    fn arguments(&mut self) -> bool {
        self.bump();
        self.eat_void_list();
        if !self.at(Punct::RightParen) {
            loop {
                let argument = self.nested(Self::assignment);
                self.exprs.push(argument);
                if !self.eat(Punct::Comma) {
                    break;
                }
            }
        }
        let is_whole = self.at(Punct::RightParen);
        self.close(Punct::RightParen);
        is_whole
    }

    /// Skips the `void` of `(void)`.
    pub(super) fn eat_void_list(&mut self) {
        if self.ahead(1) == TokenKind::Punct(Punct::RightParen) && self.word() == Some(Word::Type(Type::Void))
        {
            self.bump();
        }
    }

    /// What follows the `=` in a declaration of type `ty`.
    pub(super) fn initializer(&mut self, ty: Type) -> ExprId {
        let start = self.span();
        if !self.eat(Punct::LeftBrace) {
            return self.assignment();
        }
        let mut parts = Vec::new();
        loop {
            let part_type = self.check.part_type(ty, parts.len()).unwrap_or(Type::Error);
            parts.push(self.nested(|parser| parser.initializer(part_type)));
            if !self.eat(Punct::Comma) || self.at(Punct::RightBrace) {
                break;
            }
        }
        self.expect(Punct::RightBrace);
        self.check.initializer_list(ty, &parts, self.since(start))
    }
}
