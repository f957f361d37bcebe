//! Reads a directive's line and hands it to the code for that directive.

use shaderlens_base::{Span, Stage, Symbol, closest_name, named_enum};

use crate::lexer::{Kind, Lexeme, separates};
use crate::preprocessor::Preprocessor;
use crate::{Directive, DirectiveKind, Punct};

named_enum! {
    /// The word after `#`, the most frequent first.
    pub enum Keyword {
        Endif = "endif",
        Ifdef = "ifdef",
        If = "if",
        Define = "define",
        Else = "else",
        Elif = "elif",
        Ifndef = "ifndef",
        Undef = "undef",
        Version = "version",
        Extension = "extension",
        Pragma = "pragma",
        Include = "include",
        Line = "line",
        Error = "error",
    }
}

/// One directive.
#[derive(Clone, Copy)]
pub(crate) struct Line<'l> {
    pub keyword: Keyword,
    /// From the `#` to the last token.
    pub span: Span,
    /// The tokens after the keyword.
    pub operands: &'l [Lexeme],
}

impl Line<'_> {
    /// The operand at `index`, or the end of the line if there is none.
    pub fn place(&self, index: usize) -> Span {
        self.operands.get(index).map_or(Span::at(self.span.end), |operand| operand.span)
    }

    pub fn name(&self, index: usize) -> Option<Symbol> {
        match self.operands.get(index)?.kind {
            Kind::Name(name) => Some(name),
            _ => None,
        }
    }

    pub fn has(&self, index: usize, punct: Punct) -> bool {
        self.operands.get(index).is_some_and(|operand| operand.is(punct))
    }
}

impl Preprocessor<'_, '_> {
    /// Carries out the directive whose `#` was just read.
    pub fn directive(&mut self, hash: Span) {
        self.file.directives_seen += 1;
        let (word, word_span) = self.file.lexer.directive_name();
        let keyword = Keyword::from_name(word);
        let mut operands = std::mem::take(&mut self.line);
        operands.clear();
        self.file.lexer.read_line(&mut self.names, &mut operands);
        let span = hash.to(operands.last().map_or(word_span, |last| last.span));
        match keyword {
            Some(keyword) => self.obey(Line { keyword, span, operands: &operands }),
            None if word_span.start == word_span.end && operands.is_empty() => {}
            None => self.unknown_directive(span, word_span),
        }
        self.line = operands;
    }

    fn obey(&mut self, line: Line<'_>) {
        match line.keyword {
            Keyword::If | Keyword::Ifdef | Keyword::Ifndef => self.open_conditional(line),
            Keyword::Elif | Keyword::Else => self.next_branch(line),
            Keyword::Endif => self.close_conditional(line),
            Keyword::Define => self.define(line),
            Keyword::Undef => self.undefine(line),
            Keyword::Version => self.version(line),
            Keyword::Extension => self.extension(line),
            Keyword::Pragma => self.pragma(line),
            Keyword::Include => self.include(line),
            Keyword::Line => self.renumber(line),
            Keyword::Error => {
                let message = format!("#error {}", self.spell_line(line.operands));
                self.diagnostics.error(line.span, message.trim_end());
            }
        }
    }

    fn unknown_directive(&mut self, line: Span, word_span: Span) {
        let word = self.sources.text(word_span);
        if word.is_empty() {
            self.diagnostics.error(line, "expected the name of a directive after `#`");
            return;
        }
        let known = &mut Keyword::ALL.iter().map(|keyword| keyword.name());
        let meant = if word == "elseif" { Some("elif") } else { closest_name(word, known) };
        let error = self.diagnostics.error(word_span, format!("there is no directive `#{word}`"));
        if let Some(meant) = meant {
            error.fix(format!("write `#{meant}`"), word_span, meant);
        }
    }

    fn pragma(&mut self, line: Line<'_>) {
        let text = self.spell_line(line.operands);
        if text == "once" {
            return self.includes.guard(self.file.id, None);
        }
        if let Some(stage) = text.replace(' ', "").strip_prefix("shader_stage(").and_then(stage_of_pragma) {
            self.setup.stage.get_or_insert(stage);
        }
        let kind = DirectiveKind::Pragma(self.names.intern(&text));
        self.keep_directive(kind, line.span);
    }

    pub fn keep_directive(&mut self, kind: DirectiveKind, span: Span) {
        self.directives.push(Directive { kind, span, before_token: self.tokens.len() as u32 });
    }

    /// Reports the operands from `index` on, if there are any.
    pub fn expect_end(&mut self, line: Line<'_>, index: usize) {
        if index < line.operands.len() {
            let extra = Span::new(line.place(index).start, line.span.end);
            let message = format!("unexpected text at the end of this `#{}`", line.keyword);
            self.diagnostics.error(extra, message).fix("remove it", extra, "");
        }
    }

    /// The first operand, which must be the name of a macro.
    pub fn expect_macro_name(&mut self, line: Line<'_>) -> Option<Symbol> {
        let name = line.name(0);
        if name.is_none() {
            self.diagnostics.error(line.place(0), format!("`#{}` needs the name of a macro", line.keyword));
        }
        name
    }

    /// Whether white space or a comment stands between two neighbours on a directive's line.
    pub fn is_spaced(&self, left: Lexeme, right: Lexeme) -> bool {
        left.span.end != right.span.start
            && separates(self.sources.text(Span::new(left.span.end, right.span.start)))
    }

    /// The tokens as they were written, with one space wherever the source has any.
    pub fn spell_line(&self, operands: &[Lexeme]) -> String {
        let mut text = String::new();
        for (index, &operand) in operands.iter().enumerate() {
            if index > 0 && self.is_spaced(operands[index - 1], operand) {
                text.push(' ');
            }
            match operand.kind {
                Kind::Stray(_) => text.push_str(self.sources.text(operand.span)),
                kind => self.spell(kind, &mut text),
            }
        }
        text
    }

    /// Adds the spelling of a token to `text`.
    pub fn spell(&self, kind: Kind, text: &mut String) {
        match kind {
            Kind::Name(symbol) | Kind::Spent(symbol) | Kind::Number(symbol) => {
                text.push_str(&self.names[symbol])
            }
            Kind::String(symbol) => text.extend(["\"", &self.names[symbol], "\""]),
            Kind::Punct(punct) => text.push_str(punct.name()),
            Kind::Stray(character) => text.push(character),
            Kind::Comment | Kind::End | Kind::Parameter(_) | Kind::EndOfMacro(_) => {}
        }
    }
}

/// The stage that glslc's `#pragma shader_stage(NAME)` names, from the text after the parenthesis.
fn stage_of_pragma(rest: &str) -> Option<Stage> {
    let names = ["vertex)", "tesscontrol)", "tesseval)", "geometry)", "fragment)", "compute)"];
    Some(Stage::ALL[names.iter().position(|&name| name == rest)?])
}
