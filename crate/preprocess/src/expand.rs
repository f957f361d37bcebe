//! Macro expansion, by the rules of C++.
//!
//! An expansion is pushed on a stack of pending tokens, last token first, and read again from there. Its macro
//! is *active* until the marker under those tokens is reached; the name of an active macro is spent for good.
//! Arguments are gathered and expanded on a second stack, so no expansion allocates.

use std::ops::Range;

use shaderlens_base::{Span, Symbol, limits};
use smallvec::SmallVec;

use crate::define::{Macro, MacroId, Meaning};
use crate::directive::Line;
use crate::lexer::{Kind, Lexeme};
use crate::preprocessor::Preprocessor;
use crate::scan::{Shape, first_token};
use crate::{Expansion, Punct, Token, TokenKind};

/// The bytes of text that count as one more token towards [`limits::EXPANSION_TOKENS`].
const TOKEN_BYTES: usize = 32;

#[derive(Default)]
pub(crate) struct Expander {
    pending: Vec<Lexeme>,
    scratch: Vec<Lexeme>,
    /// While an argument or a directive is expanded by itself: the height of `pending` at which it ends.
    floor: Option<usize>,
    /// Whether `defined` is an operator.
    in_condition: bool,
    active_macros: usize,
    nesting: usize,
    /// What counts towards [`limits::EXPANSION_TOKENS`].
    pub work: usize,
}

/// Where an argument lies in the scratch stack.
struct Argument {
    written: Range<usize>,
    expanded: Option<Range<usize>>,
}

type Arguments = SmallVec<[Argument; 4]>;

impl Preprocessor<'_, '_> {
    /// Expands a name that was read from the file, with as much of the file as it takes for arguments.
    pub fn expand_and_emit(&mut self, name: Lexeme) {
        self.expander.pending.push(name);
        while let Some(lexeme) = self.next_expanded() {
            self.emit(lexeme);
        }
    }

    /// Calls `read` with the directive after macro expansion, unless that failed.
    pub fn with_expanded<T>(
        &mut self,
        line: Line<'_>,
        in_condition: bool,
        read: impl FnOnce(&mut Self, Line<'_>) -> Option<T>,
    ) -> Option<T> {
        let (start, errors) = (self.expander.scratch.len(), self.diagnostics.error_count());
        self.expander.scratch.extend_from_slice(line.operands);
        self.expander.in_condition = in_condition;
        let expanded = self.expand_alone(start..start + line.operands.len());
        self.expander.in_condition = false;
        let scratch = std::mem::take(&mut self.expander.scratch);
        let sound = self.diagnostics.error_count() == errors;
        let result = if sound { read(self, Line { operands: &scratch[expanded], ..line }) } else { None };
        self.expander.scratch = scratch;
        self.expander.scratch.truncate(start);
        result
    }

    /// Expands a part of the scratch stack as if nothing followed it, and puts the result on top.
    fn expand_alone(&mut self, tokens: Range<usize>) -> Range<usize> {
        let Expander { pending, scratch, floor, .. } = &mut self.expander;
        let outer_floor = floor.replace(pending.len());
        pending.extend(scratch[tokens].iter().rev());
        let start = scratch.len();
        while let Some(lexeme) = self.next_expanded() {
            self.expander.scratch.push(lexeme);
        }
        self.expander.floor = outer_floor;
        start..self.expander.scratch.len()
    }

    fn next_expanded(&mut self) -> Option<Lexeme> {
        while !self.stopped {
            let lexeme = self.next_pending()?;
            let Kind::Name(name) = lexeme.kind else { return Some(lexeme) };
            let number = match self.macros.meaning(name, &self.names) {
                Meaning::Macro(id) if self.invoke(id, lexeme.span) => continue,
                Meaning::Defined if self.expander.in_condition => self.defined_operator(lexeme.span).into(),
                Meaning::MaybePredefined => match self.predefined(name) {
                    Some(predefined) => self.predefined_value(predefined, lexeme.span),
                    None => return Some(lexeme),
                },
                _ => return Some(lexeme),
            };
            self.charge(1, lexeme.span);
            let spelling = match number {
                0 => self.names.intern("0"),
                1 => self.names.intern("1"),
                _ => self.names.intern(&number.to_string()),
            };
            return Some(Lexeme { kind: Kind::Number(spelling), ..lexeme });
        }
        None
    }

    /// The next pending token, which stays pending. The expansions that end before it are closed.
    fn peek_pending(&mut self) -> Option<Lexeme> {
        let expander = &mut self.expander;
        loop {
            let &top = expander.pending[expander.floor.unwrap_or(0)..].last()?;
            let Kind::EndOfMacro(id) = top.kind else { return Some(top) };
            self.macros.definitions[id].active = false;
            expander.active_macros -= 1;
            expander.pending.pop();
        }
    }

    fn next_pending(&mut self) -> Option<Lexeme> {
        let mut lexeme = self.peek_pending()?;
        self.expander.pending.pop();
        if let Kind::Name(name) = lexeme.kind
            && let Meaning::Macro(id) = self.macros.meaning(name, &self.names)
            && self.macros.definitions[id].active
        {
            lexeme.kind = Kind::Spent(name);
        }
        Some(lexeme)
    }

    /// The next token without expansion, from the file if none is pending. Directives on the way are obeyed.
    fn next_unexpanded(&mut self) -> Option<Lexeme> {
        let pending = self.next_pending();
        if pending.is_some() || self.expander.floor.is_some() {
            return pending;
        }
        while !self.stopped {
            let lexeme = self.file.lexer.next(&mut self.names);
            match lexeme.kind {
                Kind::End => break,
                Kind::Comment => self.comment(lexeme.span),
                Kind::Punct(Punct::Hash) if self.file.lexer.hash_starts_line() => self.directive(lexeme.span),
                _ => return Some(lexeme),
            }
        }
        None
    }

    fn next_is_parenthesis(&mut self) -> bool {
        match self.peek_pending() {
            Some(next) => next.is(Punct::LeftParen),
            None => self.expander.floor.is_none() && self.file.lexer.peek() == Some(b'('),
        }
    }

    fn defined_operator(&mut self, span: Span) -> bool {
        let parenthesised = self.next_is_parenthesis() && self.next_pending().is_some();
        let Some(Kind::Name(name) | Kind::Spent(name)) = self.next_pending().map(|operand| operand.kind)
        else {
            self.diagnostics.error(span, "`defined` needs the name of a macro");
            return false;
        };
        if parenthesised && !self.next_pending().is_some_and(|close| close.is(Punct::RightParen)) {
            self.diagnostics.error(span, format!("expected `)` after `defined({}`", &self.names[name]));
        }
        self.is_defined(name)
    }

    /// Replaces the invocation whose name was just read. Returns false if the name lacks its parenthesis.
    fn invoke(&mut self, id: MacroId, name_span: Span) -> bool {
        let definition = self.macros.definitions[id];
        let is_written = self.expander.active_macros == 0;
        let start = self.expander.scratch.len();
        let mut arguments = Arguments::new();
        let span = match definition.parameters {
            None => Some(name_span),
            Some(_) if !self.next_is_parenthesis() => return false,
            Some(parameters) => {
                self.gather_arguments(definition, parameters.len(), name_span, &mut arguments)
            }
        };
        if let Some(span) = span {
            if is_written {
                self.record.expansions.push(Expansion { span, definition: definition.span });
            }
            let expansion = self.substitute(definition, span, &mut arguments);
            self.charge_long_tokens(expansion.clone());
            let Expander { pending, scratch, active_macros, .. } = &mut self.expander;
            pending.push(Lexeme { kind: Kind::EndOfMacro(id), span });
            pending.extend(scratch[expansion].iter().rev());
            *active_macros += 1;
            self.macros.definitions[id].active = true;
        } else if self.expander.floor.is_none() {
            self.tokens.push(Token { kind: TokenKind::Invalid, span: name_span });
        }
        self.charge(1 + self.expander.scratch.len() - start, name_span);
        self.expander.scratch.truncate(start);
        true
    }

    /// Reads from `(` to `)`, and returns the range of the whole invocation if the arguments fit the macro.
    fn gather_arguments(
        &mut self,
        definition: Macro,
        wanted: usize,
        name: Span,
        arguments: &mut Arguments,
    ) -> Option<Span> {
        self.next_unexpanded();
        let (mut start, mut depth) = (self.expander.scratch.len(), 0);
        let close = loop {
            let Some(lexeme) = self.next_unexpanded() else {
                if !self.stopped {
                    let message = format!(
                        "the arguments of the macro `{}` have no closing `)`",
                        &self.names[definition.name]
                    );
                    self.stop(name, message);
                }
                return None;
            };
            match lexeme.kind {
                Kind::Punct(punct @ (Punct::Comma | Punct::RightParen)) if depth == 0 => {
                    let end = self.expander.scratch.len();
                    arguments.push(Argument { written: start..end, expanded: None });
                    start = end;
                    if punct == Punct::RightParen {
                        break lexeme.span;
                    }
                    continue;
                }
                Kind::Punct(Punct::LeftParen) => depth += 1,
                Kind::Punct(Punct::RightParen) => depth -= 1,
                _ => {}
            }
            self.expander.scratch.push(lexeme);
        };
        let given = if wanted != 1 && matches!(&arguments[..], [only] if only.written.is_empty()) {
            0
        } else {
            arguments.len()
        };
        if given != wanted {
            let (macro_name, plural) = (&self.names[definition.name], if wanted == 1 { "" } else { "s" });
            let message =
                format!("the macro `{macro_name}` takes {wanted} argument{plural}, but is given {given}");
            self.diagnostics.error(name.to(close), message).note_at(definition.span, "it is defined here");
            return None;
        }
        Some(name.to(close))
    }

    /// Puts the macro's body, with the arguments in place, on top of the scratch stack.
    fn substitute(&mut self, definition: Macro, span: Span, arguments: &mut [Argument]) -> Range<usize> {
        let length = definition.body.len();
        let is_paste = |this: &Self, at: usize| {
            definition.pastes && at < length && this.macros.bodies[definition.body][at].is(Punct::HashHash)
        };
        let is_pasted = |this: &Self, at: usize| is_paste(this, at + 1) || is_paste(this, at.wrapping_sub(1));
        for at in 0..length {
            if let Kind::Parameter(index) = self.macros.bodies[definition.body][at].kind
                && !is_pasted(self, at)
            {
                self.expand_argument(&mut arguments[index as usize], span);
            }
        }
        let start = self.expander.scratch.len();
        // Where the left operand of a `##` starts; an empty argument leaves nothing to paste.
        let mut operand_start = start;
        for at in 0..length {
            let end = self.expander.scratch.len();
            if self.stopped || self.expander.work + (end - start) > limits::EXPANSION_TOKENS {
                break;
            }
            match self.macros.bodies[definition.body][at].kind {
                Kind::Punct(Punct::HashHash) => continue,
                Kind::Parameter(index) => {
                    let Argument { written, expanded } = &arguments[index as usize];
                    let tokens = expanded.as_ref().filter(|_| !is_pasted(self, at)).unwrap_or(written);
                    self.expander.scratch.extend_from_within(tokens.clone());
                }
                kind => self.expander.scratch.push(Lexeme { kind, span }),
            }
            if !is_paste(self, at.wrapping_sub(1)) {
                operand_start = end;
            } else if operand_start < end && end < self.expander.scratch.len() {
                self.paste(end, span);
            }
        }
        self.expander.work += length;
        start..self.expander.scratch.len()
    }

    fn expand_argument(&mut self, argument: &mut Argument, span: Span) {
        if argument.expanded.is_some() || self.stopped {
            return;
        }
        if self.expander.nesting == limits::MACRO_NESTING {
            self.stop(
                span,
                format!("macro arguments are nested more than {} levels deep", limits::MACRO_NESTING),
            );
            return;
        }
        self.charge(argument.written.len(), span);
        self.expander.nesting += 1;
        argument.expanded = Some(self.expand_alone(argument.written.clone()));
        self.expander.nesting -= 1;
    }

    /// Joins the token at `right` in the scratch stack to the one before it.
    fn paste(&mut self, right: usize, span: Span) {
        if self.version.is_es() {
            self.diagnostics.error(span, "GLSL ES has no `##` operator");
        } else if self.version.number < 130 {
            self.diagnostics.warning(span, "`##` needs `#version 130`, though most drivers accept it");
        }
        let mut text = String::new();
        self.spell(self.expander.scratch[right - 1].kind, &mut text);
        let seam = text.len();
        self.spell(self.expander.scratch[right].kind, &mut text);
        self.charge(text.len() / 4, span);
        let mut symbol = || -> Symbol { self.names.intern(&text) };
        let kind = match first_token(&text) {
            (Shape::Name, length) if length == text.len() => Kind::Name(symbol()),
            (Shape::Number, length) if length == text.len() => Kind::Number(symbol()),
            (Shape::Punct(punct), length) if length == text.len() => Kind::Punct(punct),
            _ => {
                let (left, right) = text.split_at(seam);
                self.diagnostics
                    .error(span, format!("pasting `{left}` and `{right}` does not give one token"));
                return;
            }
        };
        self.expander.scratch.remove(right);
        self.expander.scratch[right - 1] = Lexeme { kind, span };
    }

    /// Whoever reads a token again pays for its whole text, so a long one counts as several.
    fn charge_long_tokens(&mut self, tokens: Range<usize>) {
        for lexeme in &self.expander.scratch[tokens] {
            if let Kind::Name(text) | Kind::Spent(text) | Kind::Number(text) | Kind::String(text) =
                lexeme.kind
            {
                let work = self.expander.work + self.names[text].len() / TOKEN_BYTES;
                self.expander.work = work.min(limits::EXPANSION_TOKENS + 1);
            }
        }
    }

    fn charge(&mut self, tokens: usize, span: Span) {
        self.expander.work += tokens;
        if self.expander.work > limits::EXPANSION_TOKENS && !self.stopped {
            self.stop(
                span,
                format!("macros expand to more than the limit of {} tokens", limits::EXPANSION_TOKENS),
            );
        }
    }
}
