//! Suggests what could be typed at the caret.
//!
//! The word at the caret is replaced by a marker, and the parser gets the tokens up to that. GLSL declares before use,
//! so what follows cannot matter, however broken it is; and the statements that are still open are the caret's scopes.

use std::collections::BTreeSet;

use shaderlens_ast::{ExprKind, LayoutKey};
use shaderlens_base::{Span, named_enum};
use shaderlens_builtins::{self as builtins, BuiltinType};
use shaderlens_driver::Request;
use shaderlens_preprocess::{Punct, Token, TokenKind};
use shaderlens_types::{ImageFormat, Type};

use crate::analysis::{Reading, line_start, position, word_around};
use crate::scope::{Declared, in_scope};
use crate::{Analysis, describe, directive};

/// No shader has this name, and it is no swizzle.
const MARKER: &str = "shaderlens__caret";

named_enum! {
    /// What a [`Suggestion`] names.
    pub enum SuggestionKind {
        Variable = "variable",
        Member = "member",
        Function = "function",
        Type = "type",
        Macro = "macro",
        Keyword = "keyword",
    }
}

/// A word that could stand at the caret.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Suggestion {
    /// The word.
    pub label: String,
    /// What it names.
    pub kind: SuggestionKind,
    /// Its type or its parameters, if it has any.
    pub detail: String,
    /// Whether the user declared it, which makes it likelier than the language's own words.
    pub is_users: bool,
}

/// Suggestions in order of nearness, with one for each word. Choosing those that fit what is typed is the editor's job.
#[derive(Clone, Debug, Default)]
pub struct Completions {
    /// The suggestions.
    pub suggestions: Vec<Suggestion>,
    labels: BTreeSet<String>,
}

impl Completions {
    /// Adds a suggestion, unless a nearer one hides it.
    fn add(&mut self, label: &str, kind: SuggestionKind, detail: String, is_users: bool) {
        if self.labels.insert(label.to_owned()) {
            self.suggestions.push(Suggestion { label: label.to_owned(), kind, detail, is_users });
        }
    }

    pub(crate) fn add_keywords<'a>(&mut self, words: impl IntoIterator<Item = &'a str>) {
        words.into_iter().for_each(|word| self.add(word, SuggestionKind::Keyword, String::new(), false));
    }
}

/// What could stand in place of the word that the caret at `offset` is in or touches.
pub fn complete(request: &Request, file: usize, offset: usize) -> Completions {
    let mut completions = Completions::default();
    let Some(text) = request.files.get(file).map(|file| &file.text) else { return completions };
    let word = word_around(text, offset);
    let line = &text[line_start(text, word.start)..word.start];
    if line.contains("//") || text[word.clone()].starts_with(|first: char| first.is_ascii_digit()) {
        return completions;
    }
    let mut marked = request.clone();
    marked.files[file].text = [&text[..word.start], MARKER, &text[word.end..]].concat().into();
    let Some(analysis) = Reading::new(&marked, file).and_then(|reading| read_to_caret(reading, word.start))
    else {
        return completions;
    };
    let mut completer =
        Completer { analysis: &analysis, caret: analysis.tokens.len() - 2, out: &mut completions };
    match line.trim_start().strip_prefix('#').map(directive::expected_after) {
        Some(directive::Expected::Macro) => completer.macros(word.start),
        Some(directive::Expected::Code) | None => completer.code(word.start),
        Some(words) => words.suggest(&analysis.ast.language, &mut completions),
    }
    completions
}

/// Parses up to the marker, which becomes the last token. Where the preprocessor dropped it, as in a macro that is
/// not used, it goes at the shader's end. There is nothing to complete in a comment, a string or a number.
fn read_to_caret(mut reading: Reading, offset: usize) -> Option<Analysis> {
    let start = reading.file.start + offset as u32;
    let caret = Span::new(start, start + MARKER.len() as u32);
    let shader = &mut reading.shader;
    let marker = TokenKind::Name(shader.names.intern(MARKER));
    let is_literal = |token: &Token| match token.kind {
        TokenKind::Number(text) | TokenKind::String(text) => shader.names[text].contains(MARKER),
        _ => false,
    };
    if shader.comments.iter().any(|comment| comment.span.contains(caret))
        || shader.tokens.iter().any(is_literal)
    {
        return None;
    }
    let index =
        shader.tokens.iter().position(|token| token.kind == marker).unwrap_or(shader.tokens.len() - 1);
    shader.tokens.truncate(index);
    shader.tokens.extend([marker, TokenKind::End].map(|kind| Token { kind, span: caret }));
    shader.directives.retain(|directive| directive.before_token as usize <= index);
    Some(reading.parse())
}

struct Completer<'a> {
    analysis: &'a Analysis,
    /// The index of the marker among the tokens.
    caret: usize,
    out: &'a mut Completions,
}

impl Completer<'_> {
    fn code(&mut self, offset: usize) {
        let Analysis { ast, tokens, .. } = self.analysis;
        if tokens[..self.caret].last().is_some_and(|token| token.kind == TokenKind::Punct(Punct::Dot)) {
            return self.members();
        }
        if self.is_in_layout() {
            let keys = LayoutKey::ALL.iter().filter(|&&key| key != LayoutKey::Format).map(|key| key.name());
            return self.out.add_keywords(keys.chain(ImageFormat::ALL.iter().map(|format| format.name())));
        }
        let (scope, words) = (in_scope(ast, position(self.caret)), shaderlens_front::words(&ast.language));
        // After a type comes a new name.
        if let Some(previous) = self.caret.checked_sub(1).and_then(|index| self.analysis.word(index)) {
            let declared = scope.iter().find(|it| it.name(ast).is_some_and(|name| &ast[name] == previous));
            if matches!(declared, Some(Declared::Struct(_))) || words.types.iter().any(|ty| ty == previous) {
                return;
            }
        }
        self.macros(offset);
        scope.into_iter().for_each(|declared| self.declared(declared));
        self.builtins();
        words.types.iter().for_each(|name| self.out.add(name, SuggestionKind::Type, String::new(), false));
        self.out.add_keywords(words.keywords);
    }

    /// Whether the caret is where a name goes in `layout(...)`.
    fn is_in_layout(&self) -> bool {
        use Punct::{Comma, LeftParen, RightParen, Semicolon};
        let before = &self.analysis.tokens[..self.caret];
        let is_bracket =
            |token: &Token| matches!(token.kind, TokenKind::Punct(LeftParen | RightParen | Semicolon));
        let Some(open) = before.iter().rposition(is_bracket) else { return false };
        before[open].kind == TokenKind::Punct(LeftParen)
            && open.checked_sub(1).and_then(|index| self.analysis.word(index)) == Some("layout")
            && matches!(before[before.len() - 1].kind, TokenKind::Punct(LeftParen | Comma))
    }

    fn declared(&mut self, declared: Declared) {
        let Analysis { ast, sources, shadertoy, .. } = self.analysis;
        let Some(name) = declared.name(ast).map(|name| &ast[name]) else { return };
        let kind = match declared {
            Declared::Variable(_) => SuggestionKind::Variable,
            Declared::Field(..) => SuggestionKind::Member,
            Declared::Struct(_) => SuggestionKind::Type,
            Declared::Function(_) => SuggestionKind::Function,
        };
        let is_plumbing = shadertoy.is_some_and(|[_, epilogue]| {
            let place = self.analysis.source_of(declared.span(ast));
            name == "shadertoy_output" || sources[epilogue].span().contains(place)
        });
        if !is_plumbing {
            self.out.add(name, kind, describe::detail(ast, declared), true);
        }
    }

    fn macros(&mut self, offset: usize) {
        let Analysis { record, sources, file, .. } = self.analysis;
        let caret = self.analysis.span(offset..offset);
        for definition in record.definitions.iter().rev() {
            let is_later = file.contains(definition.line) && definition.line.end > caret.start;
            if definition.tokens.contains(&(self.caret as u32)) && !is_later {
                let rest = sources.text(Span::new(definition.name.end, definition.line.end)).trim();
                let detail = rest.lines().next().unwrap_or_default().chars().take(40).collect();
                self.out.add(sources.text(definition.name), SuggestionKind::Macro, detail, true);
            }
        }
    }

    fn builtins(&mut self) {
        let language = &self.analysis.ast.language;
        for function in builtins::Function::ALL.iter().filter(|function| function.is_available(language)) {
            self.out.add(function.name(), SuggestionKind::Function, String::new(), false);
        }
        for variable in builtins::Variable::ALL {
            let Some(declaration) = variable.declaration(language) else { continue };
            let ty = match declaration.ty {
                BuiltinType::Plain(ty) => ty.to_string(),
                BuiltinType::Struct(layout) => layout.name.to_owned(),
                BuiltinType::PerVertex => "gl_PerVertex".to_owned(),
            };
            let detail = if declaration.array.is_some() { ty + "[]" } else { ty };
            self.out.add(variable.name(), SuggestionKind::Variable, detail, false);
        }
    }

    /// The marker is no member of anything, so the checker has left an error around the base.
    fn members(&mut self) {
        let ast = &self.analysis.ast;
        let base = ast.exprs.as_slice().iter().find_map(|expr| match expr.kind {
            ExprKind::Error(operands) if expr.span.end == position(self.caret).end => ast[operands].first(),
            _ => None,
        });
        match base.map(|&base| ast[base].ty) {
            Some(Type::Struct(id) | Type::Reference(id)) => {
                Declared::fields(ast, id).for_each(|field| self.declared(field))
            }
            Some(Type::Vector(scalar, size)) => {
                for letters in ["xyzw", "rgba", "stpq"] {
                    // Each component and each run of them. Other orders are quicker typed than chosen.
                    for length in 1..=size {
                        for start in 0..=size - length {
                            let label = &letters[start.into()..(start + length).into()];
                            let detail = Type::vector(scalar, length).to_string();
                            self.out.add(label, SuggestionKind::Member, detail, letters == "xyzw");
                        }
                    }
                }
            }
            Some(Type::Array(_)) if ast.language.version.at_least(300, 120) => {
                self.out.add("length", SuggestionKind::Function, "() → int".into(), false)
            }
            _ => {}
        }
    }
}
