//! Finds what a place in the text stands for, and where that was declared.

use std::ops::Range;

use shaderlens_ast::{ExprId, ExprKind};
use shaderlens_base::Span;
use shaderlens_builtins as builtins;
use shaderlens_preprocess::{Definition, Punct, TokenKind};
use shaderlens_types::Type;

use crate::Analysis;
use crate::analysis::{line_start, position, word_around};
use crate::scope::{Declared, in_scope};

/// What a name means.
#[derive(Clone, Copy)]
pub enum Meaning<'a> {
    Declared(Declared),
    Builtin(builtins::Function),
    /// With the text of the use, where the macro is expanded.
    Macro(&'a Definition, Option<Span>),
}

/// What is at a place.
pub struct Target<'a> {
    /// The word or operator, in the source.
    pub span: Span,
    pub meaning: Option<Meaning<'a>>,
    /// The expression that it names, calls or is the operator of.
    pub expr: Option<ExprId>,
}

impl Analysis {
    /// The name in the declaration of what `offset` is in or touches, or the start of the file that an `#include`
    /// there names. What the user did not write has none.
    pub fn definition(&self, offset: usize) -> Option<Span> {
        let span = self.included_at(offset).or_else(|| {
            let word = word_around(self.text(), offset);
            self.declaration_of(self.target(word.start).filter(|_| !word.is_empty())?.meaning?)
        })?;
        let (file, _) = self.sources.locate(span)?;
        (!self.sources[file].name.starts_with('<')).then_some(span)
    }

    pub(crate) fn declaration_of(&self, meaning: Meaning<'_>) -> Option<Span> {
        let span = match meaning {
            Meaning::Declared(Declared::Variable(id)) if self.ast[id].builtin.is_some() => Span::NONE,
            Meaning::Declared(Declared::Field(id, _)) if self.ast[id].span.is_none() => Span::NONE,
            Meaning::Declared(declared) => self.source_of(declared.span(&self.ast)),
            Meaning::Builtin(_) => Span::NONE,
            Meaning::Macro(definition, _) => definition.name,
        };
        (!span.is_none()).then_some(span)
    }

    fn included_at(&self, offset: usize) -> Option<Span> {
        let text = self.text();
        let line = text[line_start(text, offset.min(text.len()))..].lines().next()?;
        let operand = line.trim_start().strip_prefix('#')?.trim_start().strip_prefix("include")?;
        let path = operand.split(['"', '<', '>']).nth(1)?;
        let name = &self.inclusions.iter().find(|inclusion| inclusion.path == path)?.name;
        self.sources.files().find(|(_, file)| file.name == *name).map(|(_, file)| Span::at(file.start))
    }

    /// What the character at `offset` is part of.
    pub(crate) fn target(&self, offset: usize) -> Option<Target<'_>> {
        if self.text().as_bytes().get(offset)?.is_ascii_whitespace() {
            return None;
        }
        let (character, word) = (self.span(offset..offset + 1), word_around(self.text(), offset));
        let word = if word.contains(&offset) { self.span(word) } else { character };
        if let Some(target) = self.macro_use(word) {
            return Some(target);
        }
        // A token from a macro's body has the range of the whole invocation, and is not what is written there.
        let is_invocation = |span| self.record.expansions.iter().any(|expansion| expansion.span == span);
        let covers = |span: Span| span.contains(character) && !is_invocation(span);
        match self.tokens.iter().position(|token| covers(token.span)) {
            Some(index) => self.token_target(index),
            None => self.macro_mention(word),
        }
    }

    fn macro_use(&self, word: Span) -> Option<Target<'_>> {
        let expansion = self.record.expansions.iter().find(|expansion| expansion.span.start == word.start)?;
        let definition = self.record.definitions.iter().find(|known| known.name == expansion.definition)?;
        let expr = self.expr_over(self.expansion_tokens(expansion.span));
        Some(Target { span: word, meaning: Some(Meaning::Macro(definition, Some(expansion.span))), expr })
    }

    /// A macro's name where nothing is expanded, as on a directive's line.
    fn macro_mention(&self, word: Span) -> Option<Target<'_>> {
        let comments = &self.ast.comments;
        let name = self.sources.text(word);
        let namesakes = self.record.definitions.iter().filter(|known| self.sources.text(known.name) == name);
        let is_earlier = |known: &&Definition| !self.file.contains(known.name) || known.name <= word;
        let definition = namesakes.clone().rfind(is_earlier).or(namesakes.clone().next())?;
        let target = Target { span: word, meaning: Some(Meaning::Macro(definition, None)), expr: None };
        comments.iter().all(|comment| !comment.span.contains(word)).then_some(target)
    }

    /// The tokens that the use of a macro became. One in an argument that is used twice has the first of its runs.
    pub(crate) fn expansion_tokens(&self, invocation: Span) -> Range<usize> {
        let start = self.tokens.iter().take_while(|token| !invocation.contains(token.span)).count();
        let inside = self.tokens[start..].iter().take_while(|token| invocation.contains(token.span));
        start..start + inside.filter(|token| token.kind != TokenKind::End).count()
    }

    /// The expression that is made of just these tokens, apart from parentheses around it.
    fn expr_over(&self, tokens: Range<usize>) -> Option<ExprId> {
        let are_all = |range: Range<usize>, punct| {
            self.tokens[range].iter().all(|token| token.kind == TokenKind::Punct(punct))
        };
        self.written_exprs().rfind(|&id| {
            let own = self.tokens_of(self.ast[id].span);
            (tokens.start <= own.start && own.end <= tokens.end && !own.is_empty())
                && are_all(tokens.start..own.start, Punct::LeftParen)
                && are_all(own.end..tokens.end, Punct::RightParen)
        })
    }

    /// The expressions that the user wrote, each after its operands.
    fn written_exprs(&self) -> impl DoubleEndedIterator<Item = ExprId> {
        self.ast.exprs.ids().filter(|&id| !matches!(self.ast[id].kind, ExprKind::Convert(_)))
    }

    fn token_target(&self, index: usize) -> Option<Target<'_>> {
        use Punct::{Comma, LeftBrace, LeftParen, RightBrace, RightParen, Semicolon};
        let (ast, token) = (&self.ast, self.tokens[index]);
        if let TokenKind::Punct(LeftParen | RightParen | LeftBrace | RightBrace | Comma | Semicolon) =
            token.kind
        {
            return None;
        }
        // Of a nameless block and its member, which share their token, the member is the later.
        let around = self.written_exprs().rev().filter(|&id| ast[id].span.contains(position(index)));
        let expr = around.min_by_key(|&id| ast[id].span.end - ast[id].span.start);
        let meaning = self.word(index).and_then(|word| self.meaning(word, index, expr));
        let expr = expr.filter(|&id| ast[id].ty != Type::Error);
        (meaning.is_some() || expr.is_some()).then_some(Target { span: token.span, meaning, expr })
    }

    fn meaning(&self, word: &str, index: usize, expr: Option<ExprId>) -> Option<Meaning<'_>> {
        let ast = &self.ast;
        let is_named = |declared: &Declared| declared.name(ast).is_some_and(|name| &ast[name] == word);
        let resolved = match expr.map(|id| ast[id].kind) {
            Some(ExprKind::Builtin { function, .. }) => return Some(Meaning::Builtin(function)),
            Some(ExprKind::Variable(variable)) => Some(Declared::Variable(variable)),
            Some(ExprKind::Call(function, _)) => Some(Declared::Function(function)),
            Some(ExprKind::Member(base, member)) => match ast[base].ty {
                Type::Struct(id) | Type::Reference(id) => Some(Declared::Field(id, member as usize)),
                _ => None,
            },
            _ => None,
        };
        let declared_here = || Declared::all(ast).filter(is_named).find(|it| it.span(ast) == position(index));
        if let Some(declared) = resolved.filter(is_named).or_else(declared_here) {
            return Some(Meaning::Declared(declared));
        }
        if index > 0 && self.tokens[index - 1].kind == TokenKind::Punct(Punct::Dot) {
            return None;
        }
        // What is left are the names of types, and names in what has errors.
        in_scope(ast, position(index)).into_iter().find(is_named).map(Meaning::Declared).or_else(|| {
            let function = builtins::Function::from_name(word)?;
            function.is_available(&ast.language).then_some(Meaning::Builtin(function))
        })
    }
}
