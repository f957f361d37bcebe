//! `#if` and its relatives, and the skipping of the text that they rule out.

use shaderlens_base::{Span, Symbol};

use crate::directive::{Keyword, Line};
use crate::preprocessor::Preprocessor;

/// An `#if` whose `#endif` is still to come.
pub(crate) struct Conditional {
    span: Span,
    /// Whether the remaining branches are ruled out.
    settled: bool,
    else_span: Option<Span>,
    /// The macro of an `#ifndef` that may turn out to enclose its whole file.
    guard: Option<Symbol>,
}

impl Preprocessor<'_, '_> {
    pub fn open_conditional(&mut self, line: Line<'_>) {
        let holds = if line.keyword == Keyword::If { self.condition(line) } else { self.definedness(line) };
        let starts_file = self.file.directives_seen == 1 && self.tokens.len() == self.file.first_token;
        let guard = line.name(0).filter(|_| starts_file && line.keyword == Keyword::Ifndef);
        self.conditionals.push(Conditional { span: line.span, settled: holds, else_span: None, guard });
        if !holds {
            self.skip_branch();
        }
    }

    fn definedness(&mut self, line: Line<'_>) -> bool {
        let Some(name) = self.expect_macro_name(line) else { return false };
        self.expect_end(line, 1);
        self.is_defined(name) == (line.keyword == Keyword::Ifdef)
    }

    pub fn next_branch(&mut self, line: Line<'_>) {
        let Some(settled) = self.enter_branch(line.keyword, line.span) else { return };
        if line.keyword == Keyword::Else {
            self.expect_end(line, 0);
        }
        if settled || (line.keyword == Keyword::Elif && !self.condition(line)) {
            self.skip_branch();
        } else if let Some(conditional) = self.conditionals.last_mut() {
            conditional.settled = true;
        }
    }

    /// Checks that an `#else` or `#elif` is in its place, and returns whether an earlier branch was taken.
    fn enter_branch(&mut self, keyword: Keyword, span: Span) -> Option<bool> {
        self.expect_open_conditional(keyword, span)?;
        let conditional = self.conditionals.last_mut()?;
        conditional.guard = None;
        if let Some(earlier) = conditional.else_span {
            let message = format!("`#{keyword}` cannot follow `#else`");
            self.diagnostics.error(span, message).note_at(earlier, "the `#else` is here");
        } else if keyword == Keyword::Else {
            conditional.else_span = Some(span);
        }
        Some(conditional.settled)
    }

    pub fn close_conditional(&mut self, line: Line<'_>) {
        if self.expect_open_conditional(line.keyword, line.span).is_none() {
            return;
        }
        self.expect_end(line, 0);
        let guard = self.conditionals.pop().and_then(|conditional| conditional.guard);
        if guard.is_some() && self.file.lexer.peek().is_none() {
            self.includes.guard(self.file.id, guard);
        }
    }

    fn expect_open_conditional(&mut self, keyword: Keyword, span: Span) -> Option<()> {
        if self.conditionals.len() > self.file.outer_conditionals {
            return Some(());
        }
        self.diagnostics.error(span, format!("this `#{keyword}` has no `#if` before it"));
        None
    }

    /// Moves to the directive that ends the current branch, and leaves it for the main loop to read.
    fn skip_branch(&mut self) {
        let level = self.conditionals.len();
        let start = self.file.lexer.offset();
        while let Some(hash) = self.file.lexer.skip_to_directive() {
            let (word, span) = self.file.lexer.directive_name();
            match Keyword::from_name(word) {
                Some(Keyword::If | Keyword::Ifdef | Keyword::Ifndef) => {
                    self.conditionals.push(Conditional { span, settled: true, else_span: None, guard: None });
                }
                Some(Keyword::Elif | Keyword::Else | Keyword::Endif) if self.conditionals.len() == level => {
                    self.file.lexer.rewind(hash);
                    break;
                }
                Some(Keyword::Endif) => drop(self.conditionals.pop()),
                Some(keyword @ (Keyword::Elif | Keyword::Else)) => drop(self.enter_branch(keyword, span)),
                _ => {}
            }
        }
        // A file that includes itself is in use, whatever its inner copy skips.
        if self.suspended.iter().all(|outer| outer.id != self.file.id) {
            self.record.skipped.push(Span::new(start, self.file.lexer.offset()));
        }
    }

    pub fn report_open_conditionals(&mut self) {
        let end = Span::at(self.file.lexer.offset());
        for conditional in self.conditionals.drain(self.file.outer_conditionals..) {
            let error = self.diagnostics.error(conditional.span, "this conditional has no `#endif`");
            error.fix("add `#endif` at the end of the file", end, "\n#endif\n");
        }
    }
}
