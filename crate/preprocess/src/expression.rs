//! Evaluates the integer expressions of `#if`, `#elif` and `#line`, with stacks in place of recursion.

use shaderlens_base::{Span, Symbol};
use smallvec::SmallVec;

use crate::Punct;
use crate::directive::{Keyword, Line};
use crate::lexer::{Kind, Lexeme};
use crate::preprocessor::Preprocessor;

/// Why an operand has no value. It is an error only if `&&` and `||` do not discard that operand.
#[derive(Clone, Copy)]
enum Fault {
    Undefined(Symbol, Span),
    DivisionByZero(Span),
    ShiftOutOfRange(Span),
}

type Value = Result<i64, Fault>;

/// What waits for the operand that is being read.
#[derive(Clone, Copy)]
enum Waiting {
    Parenthesis(Span),
    Unary(Punct),
    Binary(Value, Punct, Span),
}

impl Preprocessor<'_, '_> {
    /// Whether the condition of an `#if` or `#elif` holds. A faulty one does not.
    pub fn condition(&mut self, line: Line<'_>) -> bool {
        self.with_expanded(line, true, |this, line| {
            let (value, end) = this.evaluate(line, 0)?;
            this.expect_end(line, end);
            Some(value != 0)
        })
        .unwrap_or(false)
    }

    /// The value of the longest expression from operand `at` on, and the index of the operand after it.
    pub fn evaluate(&mut self, line: Line<'_>, mut at: usize) -> Option<(i64, usize)> {
        let mut stack = SmallVec::<[Waiting; 8]>::new();
        loop {
            while let Some(prefix) = line.operands.get(at).and_then(|&operand| prefix(operand)) {
                stack.push(prefix);
                at += 1;
            }
            let mut value = self.operand(line, at)?;
            at += 1;
            loop {
                let operator = line.operands.get(at).and_then(|&operand| binary(operand));
                let level = operator.map_or(0, precedence);
                match (stack.last().copied(), operator) {
                    (Some(Waiting::Unary(unary)), _) => value = value.map(|value| apply_unary(unary, value)),
                    (Some(Waiting::Binary(left, earlier, span)), _) if precedence(earlier) >= level => {
                        value = apply_binary(left, earlier, value, span);
                    }
                    (_, Some(operator)) => {
                        stack.push(Waiting::Binary(value, operator, line.place(at)));
                        at += 1;
                        break;
                    }
                    (Some(_), None) if line.has(at, Punct::RightParen) => at += 1,
                    (Some(Waiting::Parenthesis(open) | Waiting::Binary(_, _, open)), None) => {
                        self.diagnostics
                            .error(line.place(at), "expected `)`")
                            .note_at(open, "to match this `(`");
                        return None;
                    }
                    (None, None) => return Some((value.map_err(|fault| self.report_fault(fault)).ok()?, at)),
                }
                stack.pop();
            }
        }
    }

    fn operand(&mut self, line: Line<'_>, at: usize) -> Option<Value> {
        let span = line.place(at);
        let message = match line.operands.get(at).map(|operand| operand.kind) {
            Some(Kind::Name(name) | Kind::Spent(name)) => {
                let is_zero = !self.version.is_es() && line.keyword != Keyword::Line;
                return Some(if is_zero { Ok(0) } else { Err(Fault::Undefined(name, span)) });
            }
            Some(Kind::Number(number)) => match integer(&self.names[number]) {
                Some(value) => return Some(Ok(value)),
                None => format!(
                    "`#{}` takes only integers, and `{}` is not one",
                    line.keyword, &self.names[number]
                ),
            },
            Some(kind) => {
                let mut found = String::new();
                self.spell(kind, &mut found);
                format!("expected an integer or a macro in this `#{}`, but found `{found}`", line.keyword)
            }
            None => format!("expected an integer or a macro at the end of this `#{}`", line.keyword),
        };
        self.diagnostics.error(span, message);
        None
    }

    fn report_fault(&mut self, fault: Fault) {
        match fault {
            Fault::DivisionByZero(span) => self.diagnostics.error(span, "division by zero"),
            Fault::ShiftOutOfRange(span) => self.diagnostics.error(span, "a shift must be by 0 to 63 bits"),
            Fault::Undefined(name, span) => {
                let name = &self.names[name];
                let error =
                    self.diagnostics.error(span, format!("`{name}` is not a macro, so it has no value here"));
                if self.version.is_es() {
                    error.note(format!(
                        "in GLSL ES an undefined name is not 0; `defined({name})` tests for it"
                    ));
                }
                error
            }
        };
    }
}

fn integer(spelling: &str) -> Option<i64> {
    let digits = spelling.strip_suffix(['u', 'U']).unwrap_or(spelling);
    let (digits, radix) = match digits.as_bytes() {
        [b'0', b'x' | b'X', ..] => (&digits[2..], 16),
        [b'0', ..] => (digits, 8),
        _ => (digits, 10),
    };
    u64::from_str_radix(digits, radix).ok().map(u64::cast_signed)
}

fn prefix(lexeme: Lexeme) -> Option<Waiting> {
    match lexeme.kind {
        Kind::Punct(Punct::LeftParen) => Some(Waiting::Parenthesis(lexeme.span)),
        Kind::Punct(unary @ (Punct::Plus | Punct::Minus | Punct::Tilde | Punct::Bang)) => {
            Some(Waiting::Unary(unary))
        }
        _ => None,
    }
}

fn binary(lexeme: Lexeme) -> Option<Punct> {
    match lexeme.kind {
        Kind::Punct(operator) if precedence(operator) > 0 => Some(operator),
        _ => None,
    }
}

/// How tightly a binary operator binds, or 0 for what is none.
fn precedence(operator: Punct) -> u8 {
    use Punct::*;
    match operator {
        BarBar => 1,
        AmpAmp => 2,
        Bar => 3,
        Caret => 4,
        Amp => 5,
        EqualEqual | BangEqual => 6,
        Less | Greater | LessEqual | GreaterEqual => 7,
        ShiftLeft | ShiftRight => 8,
        Plus | Minus => 9,
        Star | Slash | Percent => 10,
        _ => 0,
    }
}

fn apply_unary(operator: Punct, value: i64) -> i64 {
    match operator {
        Punct::Minus => value.wrapping_neg(),
        Punct::Tilde => !value,
        Punct::Bang => (value == 0).into(),
        _ => value,
    }
}

fn apply_binary(left: Value, operator: Punct, right: Value, span: Span) -> Value {
    use Punct::*;
    let left = left?;
    Ok(match operator {
        BarBar => (left != 0 || right? != 0).into(),
        AmpAmp => (left != 0 && right? != 0).into(),
        Bar => left | right?,
        Caret => left ^ right?,
        Amp => left & right?,
        EqualEqual => (left == right?).into(),
        BangEqual => (left != right?).into(),
        Less => (left < right?).into(),
        Greater => (left > right?).into(),
        LessEqual => (left <= right?).into(),
        GreaterEqual => (left >= right?).into(),
        ShiftLeft | ShiftRight if !(0..64).contains(&right?) => return Err(Fault::ShiftOutOfRange(span)),
        ShiftLeft => left << right?,
        ShiftRight => left >> right?,
        Plus => left.wrapping_add(right?),
        Minus => left.wrapping_sub(right?),
        Star => left.wrapping_mul(right?),
        _ if right? == 0 => return Err(Fault::DivisionByZero(span)),
        Slash => left.wrapping_div(right?),
        _ => left.wrapping_rem(right?),
    })
}
