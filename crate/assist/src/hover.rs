//! Says what the compiler knows of a name, a literal or an operator.

use shaderlens_ast::{Constness, ExprId, ExprKind};
use shaderlens_base::Span;
use shaderlens_builtins as builtins;
use shaderlens_preprocess::{Punct, TokenKind};
use shaderlens_print::{constant_text, precision_origin};

use crate::analysis::line_start;
use crate::scope::Declared;
use crate::target::{Meaning, Target};
use crate::{Analysis, describe};

/// The bytes of a macro's definition or expansion that are shown.
const SHOWN_BYTES: usize = 600;

/// What is known of one word or operator.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Hover {
    /// The word or operator.
    pub span: Span,
    /// Its declaration, the overload that is called, or else its type, as GLSL.
    pub code: String,
    /// The comment above its declaration.
    pub comment: Option<String>,
    /// The text that this use of a macro becomes.
    pub expansion: Option<String>,
    /// Its precision, its value and so on, each with code in backquotes.
    pub facts: Vec<String>,
    /// For a built-in function, its name in the newest versions.
    pub builtin: Option<&'static str>,
    /// For a function, the other overloads that this shader has.
    pub overloads: Vec<String>,
}

impl Analysis {
    /// What is known of the character at `offset`.
    pub fn hover(&self, offset: usize) -> Option<Hover> {
        let Target { span, meaning, expr } = self.target(offset)?;
        let ast = &self.ast;
        let mut hover = Hover { span, ..Hover::default() };
        hover.comment = meaning.and_then(|meaning| self.comment_above(self.declaration_of(meaning)?));
        match meaning {
            Some(Meaning::Declared(declared)) => self.describe_declared(declared, expr, &mut hover),
            Some(Meaning::Builtin(function)) => self.describe_builtin(function, expr, &mut hover),
            Some(Meaning::Macro(definition, invocation)) => {
                hover.code = shortened(self.sources.text(definition.line));
                hover.expansion = invocation.map(|invocation| self.expansion_text(invocation));
                // On the line of an `#if` it becomes no tokens.
                hover.expansion.take_if(|text| text.is_empty());
                hover.facts.extend(expr.map(|expr| format!("Type: `{}`", ast.type_name(ast[expr].ty))));
            }
            None => hover.code = describe::typed_name(ast, ast[expr?].precision, ast[expr?].ty, None),
        }
        if let Some(expr) = expr {
            hover.facts.extend(
                [self.precision(expr), self.value(expr), self.conversion(expr)].into_iter().flatten(),
            );
        }
        Some(hover)
    }

    fn describe_declared(&self, declared: Declared, expr: Option<ExprId>, hover: &mut Hover) {
        let ast = &self.ast;
        hover.code = describe::declaration(ast, declared);
        match declared {
            Declared::Function(id) => {
                let others =
                    ast.functions.iter().filter(|&(other, it)| other != id && it.name == ast[id].name);
                hover
                    .overloads
                    .extend(others.map(|(id, _)| describe::declaration(ast, Declared::Function(id))));
            }
            Declared::Variable(id) if expr.is_none() => {
                let is_const = ast[id].qualifiers.flags.contains(shaderlens_types::Flags::CONST);
                hover.facts.extend(ast[id].init.filter(|_| is_const).and_then(|init| self.value(init)));
            }
            Declared::Field(id, _) => {
                hover.facts.extend(ast[id].name.map(|name| format!("In `{}`", &ast[name])))
            }
            _ => {}
        }
    }

    fn describe_builtin(&self, function: builtins::Function, expr: Option<ExprId>, hover: &mut Hover) {
        let ast = &self.ast;
        let mut signatures = Vec::new();
        function.overloads(&ast.language, &mut signatures);
        if let Some(ExprKind::Builtin { arguments, .. }) = expr.map(|expr| ast[expr].kind) {
            let types = || ast[arguments].iter().map(|&argument| ast.innermost(ast[argument].ty));
            let called = signatures.iter().position(|it| it.parameters.iter().map(|it| it.ty).eq(types()));
            signatures[..called.map_or(0, |called| called + 1)].rotate_right(usize::from(called.is_some()));
        }
        let mut overloads =
            signatures.iter().map(|signature| describe::builtin_overload(function, signature));
        hover.code = overloads.next().unwrap_or_default();
        hover.overloads = overloads.collect();
        hover.builtin = Some(function.canonical().name());
    }

    fn precision(&self, id: ExprId) -> Option<String> {
        let (ast, expr) = (&self.ast, &self.ast[id]);
        let origin = match expr.kind {
            ExprKind::Variable(variable) if ast[variable].builtin.is_some() => "as it is built in",
            ExprKind::Variable(variable) if !ast[variable].qualifiers.precision_is_written => "by default",
            _ => precision_origin(expr.precision_source),
        };
        Some(format!("Precision: `{}`, {origin}", expr.precision?))
    }

    fn value(&self, id: ExprId) -> Option<String> {
        let label = match self.ast[id].constness {
            Constness::Runtime => return None,
            Constness::Specialization => "Specialisation constant, by default",
            Constness::Constant => "Constant",
        };
        Some(format!("{label}: `{}`", constant_text(&self.ast, id)))
    }

    fn conversion(&self, id: ExprId) -> Option<String> {
        let converted = self.ast.exprs.as_slice().iter().find(|expr| expr.kind == ExprKind::Convert(id))?;
        Some(format!("Converted to `{}`", self.ast.type_name(converted.ty)))
    }

    /// The `//` lines that stand right above the line of `name`, without their slashes.
    fn comment_above(&self, name: Span) -> Option<String> {
        let (file, range) = self.sources.locate(name)?;
        let text = &self.sources[file].text;
        let start = line_start(text, range.start);
        // What is in parentheses or braces on its line is not what the comment is about.
        if text[start..range.start].rsplit(')').next()?.contains(['(', '{']) {
            return None;
        }
        let above = text[..start].lines().rev().map_while(|line| line.trim_start().strip_prefix("//"));
        let mut lines: Vec<_> = above.map(|line| line.trim_start_matches('/').trim()).collect();
        lines.reverse();
        (!lines.is_empty()).then(|| shortened(&lines.join("\n")))
    }

    fn expansion_text(&self, invocation: Span) -> String {
        use Punct::{Comma, Dot, LeftBracket, LeftParen, RightBracket, RightParen, Semicolon};
        let mut text = String::new();
        let mut previous = None;
        for token in self.tokens[self.expansion_tokens(invocation)].iter().take(SHOWN_BYTES + 1) {
            let is_joined = matches!(
                (previous.replace(token.kind), token.kind),
                (None | Some(TokenKind::Punct(LeftParen | LeftBracket | Dot)), _)
                    | (Some(TokenKind::Name(_)), TokenKind::Punct(LeftParen))
                    | (
                        _,
                        TokenKind::Punct(RightParen | LeftBracket | RightBracket | Dot | Comma | Semicolon)
                    )
            );
            text.push_str(if is_joined { "" } else { " " });
            match token.kind {
                TokenKind::Name(spelling) | TokenKind::Number(spelling) => text.push_str(&self.ast[spelling]),
                TokenKind::String(inside) => text.extend(["\"", &self.ast[inside], "\""]),
                TokenKind::Punct(punct) => text.push_str(punct.name()),
                TokenKind::Invalid | TokenKind::End => {}
            }
        }
        shortened(&text)
    }
}

fn shortened(text: &str) -> String {
    let shown = &text[..text.floor_char_boundary(SHOWN_BYTES)];
    if shown.len() < text.len() { format!("{shown} …") } else { shown.to_owned() }
}
