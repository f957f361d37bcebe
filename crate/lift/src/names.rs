//! Names that are legal, and that hide nothing.

use std::fmt::Write;

use shaderlens_ast::Ast;
use shaderlens_base::{Extension, Id as _, Language, Symbol, limits};

/// Macros that a shader did not define, and words that only glslang reserves.
const ALSO_RESERVED: &[&str] = &[
    "main",
    "defined",
    "VULKAN",
    "devicecoherent",
    "queuefamilycoherent",
    "workgroupcoherent",
    "subgroupcoherent",
    "shadercallcoherent",
    "nonprivate",
    "nontemporal",
];

/// The extensions that lifting can add, and that bring keywords.
const WITH_KEYWORDS: &[Extension] = &[
    Extension::ExplicitTypes,
    Extension::NonUniformQualifier,
    Extension::Demote,
    Extension::TerminateInvocation,
    Extension::Barycentric,
    Extension::RayQuery,
];

#[derive(Clone, Copy, Default)]
struct State {
    is_taken: bool,
    is_legal: bool,
    /// The last number that was put after it, and in which function.
    suffix: (u32, u32),
}

pub(crate) struct Names {
    /// The language whose keywords are avoided.
    language: Language,
    states: Vec<State>,
    /// The local names that are visible, innermost last.
    locals: Vec<Symbol>,
    function: u32,
    text: String,
}

/// `name` without the signature that glslang adds to a function's.
pub(crate) fn unmangled(name: &str) -> &str {
    name.split('(').next().unwrap_or(name)
}

impl Names {
    pub fn new(ast: &Ast, has_origin: bool) -> Self {
        let mut language = ast.language;
        // Which extensions the shader needs is known only at the end.
        if !has_origin {
            WITH_KEYWORDS.iter().for_each(|&extension| language.extensions.enable(extension));
        }
        Self {
            language,
            states: Vec::new(),
            locals: Vec::new(),
            function: 0,
            text: String::with_capacity(64),
        }
    }

    fn state(&mut self, name: Symbol) -> &mut State {
        if name.index() >= self.states.len() {
            self.states.resize(name.index() * 2 + 32, State::default());
        }
        &mut self.states[name.index()]
    }

    pub fn is_taken(&mut self, name: Symbol) -> bool {
        self.state(name).is_taken
    }

    /// Keeps `name` from anything else.
    pub fn take(&mut self, name: Symbol) {
        self.state(name).is_taken = true;
    }

    /// The legal name that is closest to `wanted`, unless nothing of it is left.
    pub fn legal(&mut self, ast: &mut Ast, wanted: &str) -> Option<Symbol> {
        if let Some(known) = ast.names.get(wanted).filter(|&known| self.state(known).is_legal) {
            return Some(known);
        }
        let text = &mut self.text;
        text.clear();
        // There must be room for a suffix.
        for &byte in &wanted.as_bytes()[..wanted.len().min(limits::NAME_LENGTH - 16)] {
            if byte.is_ascii_alphanumeric() {
                text.push(byte.into());
            } else if !text.ends_with('_') {
                text.push('_');
            }
        }
        if text.is_empty() || text == "_" {
            return None;
        }
        if text.starts_with(|first: char| first.is_ascii_digit())
            || text.starts_with("gl_")
            || text.starts_with("GL_")
        {
            text.insert(0, '_');
        }
        if shaderlens_front::is_keyword(text, &self.language) || ALSO_RESERVED.contains(&text.as_str()) {
            text.push('_');
        }
        let name = ast.names.intern(text);
        self.state(name).is_legal = true;
        Some(name)
    }

    /// `stem` with the next number that makes it free.
    pub fn numbered(&mut self, ast: &mut Ast, stem: Symbol, separator: &str) -> Symbol {
        let (mut number, function) = self.state(stem).suffix;
        if function != self.function {
            number = 0;
        }
        loop {
            number += 1;
            self.text.clear();
            self.text.push_str(ast[stem].trim_end_matches('_'));
            // `gl_1` would be reserved.
            let separator = if self.text.eq_ignore_ascii_case("gl") { "" } else { separator };
            _ = write!(self.text, "{separator}{number}");
            let name = ast.names.intern(&self.text);
            if !self.is_taken(name) {
                self.state(stem).suffix = (number, self.function);
                return name;
            }
        }
    }

    /// A free name like `wanted`, or else like `fallback`.
    fn free(&mut self, ast: &mut Ast, wanted: Option<&str>, fallback: &str) -> Symbol {
        let name =
            wanted.and_then(|wanted| self.legal(ast, wanted)).unwrap_or_else(|| ast.names.intern(fallback));
        if self.is_taken(name) { self.numbered(ast, name, "_") } else { name }
    }

    /// Takes such a name for the whole shader.
    pub fn global(&mut self, ast: &mut Ast, wanted: Option<&str>, fallback: &str) -> Symbol {
        let name = self.free(ast, wanted, fallback);
        self.take(name);
        name
    }

    /// Takes a name like `wanted` until the scope ends. Without one it is a letter for a counter, or a temporary's.
    pub fn local(&mut self, ast: &mut Ast, wanted: Option<&str>, is_counter: bool) -> Symbol {
        let mut name = wanted.and_then(|wanted| self.legal(ast, wanted));
        if name.is_none() && is_counter {
            name = ["i", "j", "k"]
                .into_iter()
                .map(|letter| ast.names.intern(letter))
                .find(|&it| !self.is_taken(it));
        }
        let name = match name {
            Some(name) if self.is_taken(name) => self.numbered(ast, name, "_"),
            Some(name) => name,
            None => {
                let stem = ast.names.intern("t");
                self.numbered(ast, stem, "")
            }
        };
        self.take(name);
        self.locals.push(name);
        name
    }

    /// Opens a scope, and returns what [`leave`](Self::leave) needs.
    pub fn enter(&self) -> usize {
        self.locals.len()
    }

    pub fn leave(&mut self, scope: usize) {
        self.locals.drain(scope..).for_each(|name| self.states[name.index()].is_taken = false);
    }

    /// Frees the local names, and starts their numbers again.
    pub fn end_function(&mut self) {
        self.leave(0);
        self.function += 1;
    }
}
