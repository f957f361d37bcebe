//! The table of macros, and `#define` and `#undef`.

use shaderlens_base::{Arena, Id, Interner, List, Pool, Span, Symbol, id, limits};
use smallvec::SmallVec;

use crate::directive::Line;
use crate::lexer::{Kind, Lexeme};
use crate::predefined::may_be_predefined;
use crate::preprocessor::Preprocessor;
use crate::{Definition, Punct};

id! {
    /// One definition of a macro.
    pub(crate) struct MacroId;
}

#[derive(Clone, Copy)]
pub(crate) struct Macro {
    pub name: Symbol,
    /// The name in the `#define`.
    pub span: Span,
    /// `None` for a macro that takes no parentheses.
    pub parameters: Option<List<Symbol>>,
    pub body: List<Lexeme>,
    /// Whether the body has a `##`.
    pub pastes: bool,
    /// Whether its expansion is being read.
    pub active: bool,
}

/// What a name means to the preprocessor.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Meaning {
    Plain,
    /// It is spelt like a predefined macro. Whether it is one is found out when it is used.
    MaybePredefined,
    /// The operator `defined`.
    Defined,
    Macro(MacroId),
}

impl Meaning {
    fn without_definition(name: &str) -> Self {
        match name {
            "defined" => Self::Defined,
            _ if may_be_predefined(name) => Self::MaybePredefined,
            _ => Self::Plain,
        }
    }
}

#[derive(Default)]
pub(crate) struct Macros {
    /// By symbol. It catches up with the interner whenever it is asked about a newer one.
    meanings: Vec<Meaning>,
    pub definitions: Arena<MacroId, Macro>,
    pub bodies: Pool<Lexeme>,
    parameters: Pool<Symbol>,
}

impl Macros {
    pub fn with_capacity(symbols: usize) -> Self {
        Self { meanings: Vec::with_capacity(symbols), ..Self::default() }
    }

    #[inline(always)]
    pub fn meaning(&mut self, name: Symbol, names: &Interner) -> Meaning {
        match self.meanings.get(name.index()) {
            Some(&meaning) => meaning,
            None => self.catch_up(name, names),
        }
    }

    #[inline(always)]
    pub fn is_plain(&mut self, name: Symbol, names: &Interner) -> bool {
        matches!(self.meaning(name, names), Meaning::Plain)
    }

    fn catch_up(&mut self, name: Symbol, names: &Interner) -> Meaning {
        for index in self.meanings.len()..=name.index() {
            self.meanings.push(Meaning::without_definition(&names[Symbol::from_index(index)]));
        }
        self.meanings[name.index()]
    }
}

impl Preprocessor<'_, '_> {
    pub fn is_defined(&mut self, name: Symbol) -> bool {
        match self.macros.meaning(name, &self.names) {
            Meaning::Macro(_) => true,
            Meaning::MaybePredefined => self.predefined(name).is_some(),
            Meaning::Plain | Meaning::Defined => false,
        }
    }

    pub fn define(&mut self, line: Line<'_>) {
        let Some(name) = self.changeable_name(line) else { return };
        let takes_arguments =
            line.has(1, Punct::LeftParen) && !self.is_spaced(line.operands[0], line.operands[1]);
        let mut parameters = SmallVec::new();
        let Some(body_start) =
            (if takes_arguments { self.parameters(line, &mut parameters) } else { Some(1) })
        else {
            return;
        };
        let body = &line.operands[body_start..];
        if let Some(paste) =
            [body.first(), body.last()].into_iter().flatten().find(|end| end.is(Punct::HashHash))
        {
            self.diagnostics.error(paste.span, "`##` needs a token on each side");
            return;
        }
        let resolve = |&Lexeme { kind, span }: &Lexeme| {
            let index = parameters.iter().position(|&parameter| kind == Kind::Name(parameter));
            Lexeme { kind: index.map_or(kind, |index| Kind::Parameter(index as u8)), span }
        };
        let definition = Macro {
            name,
            span: line.place(0),
            parameters: takes_arguments.then(|| self.macros.parameters.add(parameters.iter().copied())),
            body: self.macros.bodies.add(body.iter().map(resolve)),
            pastes: body.iter().any(|lexeme| lexeme.is(Punct::HashHash)),
            active: false,
        };
        if let Meaning::Macro(earlier) = self.macros.meaning(name, &self.names) {
            self.check_redefinition(self.macros.definitions[earlier], definition, line);
        }
        self.macros.meanings[name.index()] = Meaning::Macro(self.macros.definitions.push(definition));
        let tokens = self.tokens.len() as u32..u32::MAX;
        self.record.definitions.push(Definition { name: definition.span, line: line.span, tokens });
    }

    pub fn undefine(&mut self, line: Line<'_>) {
        let Some(name) = self.changeable_name(line) else { return };
        self.expect_end(line, 1);
        if let Meaning::Macro(id) = std::mem::replace(&mut self.macros.meanings[name.index()], Meaning::Plain)
        {
            self.record.definitions[id.index()].tokens.end = self.tokens.len() as u32;
        }
    }

    /// The name that a `#define` or `#undef` is about, unless it is reserved.
    fn changeable_name(&mut self, line: Line<'_>) -> Option<Symbol> {
        let name = self.expect_macro_name(line)?;
        let reason = match self.macros.meaning(name, &self.names) {
            Meaning::Defined => "it is an operator",
            // Source that serves two APIs often defines this itself.
            Meaning::MaybePredefined if &self.names[name] == "VULKAN" => return Some(name),
            Meaning::MaybePredefined if self.predefined(name).is_some() => "it is predefined",
            Meaning::MaybePredefined if self.names[name].starts_with("GL_") => {
                "names that start with `GL_` are reserved"
            }
            _ => return Some(name),
        };
        let message = format!("cannot `#{}` `{}`: {reason}", line.keyword, &self.names[name]);
        self.diagnostics.error(line.place(0), message);
        None
    }

    /// Reads the parameter list, and returns the index of the operand after it.
    fn parameters(&mut self, line: Line<'_>, parameters: &mut SmallVec<[Symbol; 8]>) -> Option<usize> {
        let mut at = 2;
        if line.has(at, Punct::RightParen) {
            return Some(at + 1);
        }
        let message = loop {
            match line.name(at) {
                None if line.has(at, Punct::Dot) => {
                    break "a macro cannot take a variable number of arguments".into();
                }
                None => break "expected the name of a parameter".into(),
                Some(name) if parameters.contains(&name) => {
                    break format!("this macro already has a parameter `{}`", &self.names[name]);
                }
                Some(_) if parameters.len() == limits::PARAMETERS => {
                    break format!("a macro can have at most {} parameters", limits::PARAMETERS);
                }
                Some(name) => parameters.push(name),
            }
            at += 1;
            if line.has(at, Punct::RightParen) {
                return Some(at + 1);
            }
            if !line.has(at, Punct::Comma) {
                break "expected `,` or `)` after a macro's parameter".into();
            }
            at += 1;
        };
        self.diagnostics.error(line.place(at), message);
        None
    }

    /// A macro may be defined again only with the same tokens, and white space between the same ones.
    fn check_redefinition(&mut self, old: Macro, new: Macro, line: Line<'_>) {
        let parameters = |definition: Macro| definition.parameters.map(|list| &self.macros.parameters[list]);
        let (old_body, new_body) = (&self.macros.bodies[old.body], &self.macros.bodies[new.body]);
        let spaced = |pair: &[Lexeme]| self.is_spaced(pair[0], pair[1]);
        let difference = if parameters(old) != parameters(new) {
            "other parameters"
        } else if !old_body.iter().map(|old| old.kind).eq(new_body.iter().map(|new| new.kind)) {
            "another body"
        } else if !old_body.windows(2).map(spaced).eq(new_body.windows(2).map(spaced)) {
            "other spacing in its body"
        } else {
            return;
        };
        let name = &self.names[new.name];
        self.diagnostics
            .error(new.span, format!("the macro `{name}` is already defined, with {difference}"))
            .note_at(old.span, "it was defined here")
            .fix(format!("add `#undef {name}`"), Span::at(line.span.start), format!("#undef {name}\n"));
    }
}
