//! The symbol table: one dense row for each interned name, and a log that undoes a scope when it closes.

use shaderlens_ast::{FunctionId, VariableId};
use shaderlens_base::{Id, Language, Span, Stage, Symbol};
use shaderlens_builtins as builtins;
use shaderlens_types::{Precision, Storage, StructId, Type};

use super::{Checker, Name};
use crate::word::{self, Word};

/// What a name stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Entity {
    Variable(VariableId),
    /// A member of a block that has no instance name.
    Member(VariableId, u32),
    Struct(StructId),
    Reference(StructId),
    /// The name of one or more interface blocks. It can only be used for another block, of another storage.
    Block(StructId),
    /// The overload that was declared last.
    Function(FunctionId),
}

#[derive(Clone, Copy)]
struct Binding {
    entity: Entity,
    depth: u16,
}

#[derive(Clone, Copy, Default)]
struct Meaning {
    /// The name's class, once it has been needed.
    word: Option<Word>,
    binding: Option<Binding>,
    /// The built-in function of this name, once it has been looked for.
    function: Option<Option<builtins::Function>>,
    /// Bit `n` is set when a block of the `n`th kind of storage has this name.
    block_storages: u8,
}

/// The default precisions in force. Those of opaque types are the first `opaque` entries of a stack.
#[derive(Clone, Copy)]
pub struct DefaultPrecisions {
    pub float: Option<Precision>,
    pub int: Precision,
    opaque: usize,
}

pub struct Scopes {
    meanings: Vec<Meaning>,
    /// The names whose `word` is known.
    classified: Vec<Symbol>,
    /// The bindings that open scopes hide.
    hidden: Vec<(Symbol, Option<Binding>)>,
    /// For each open scope, the length of `hidden` and the precisions when it opened.
    open: Vec<(usize, DefaultPrecisions)>,
    pub precisions: DefaultPrecisions,
    opaque_precisions: Vec<(Type, Precision)>,
}

impl Scopes {
    pub fn new(symbols: usize, language: &Language) -> Self {
        let is_es_fragment = language.version.is_es() && language.stage == Stage::Fragment;
        let (float, int) =
            if is_es_fragment { (None, Precision::Medium) } else { (Some(Precision::High), Precision::High) };
        Self {
            meanings: vec![Meaning::default(); symbols],
            classified: Vec::with_capacity(symbols),
            hidden: Vec::with_capacity(32),
            open: Vec::with_capacity(8),
            precisions: DefaultPrecisions { float, int, opaque: 0 },
            opaque_precisions: Vec::new(),
        }
    }

    /// Makes every name be classified again, because the extensions have changed.
    pub fn forget_words(&mut self) {
        for symbol in self.classified.drain(..) {
            let meaning = &mut self.meanings[symbol.index()];
            (meaning.word, meaning.function) = (None, None);
        }
    }

    #[inline]
    pub fn lookup(&self, symbol: Symbol) -> Option<Entity> {
        self.meanings.get(symbol.index())?.binding.map(|binding| binding.entity)
    }

    /// What `symbol` stands for, if the innermost scope declares it.
    pub fn lookup_innermost(&self, symbol: Symbol) -> Option<Entity> {
        let binding = self.meanings.get(symbol.index())?.binding?;
        (usize::from(binding.depth) == self.open.len()).then_some(binding.entity)
    }

    /// Binds `symbol` in the innermost scope. A name that is not in the source needs no binding.
    #[inline]
    pub fn bind(&mut self, symbol: Symbol, entity: Entity) {
        let depth = self.open.len() as u16;
        let Some(meaning) = self.meanings.get_mut(symbol.index()) else { return };
        let previous = meaning.binding.replace(Binding { entity, depth });
        if depth > 0 {
            self.hidden.push((symbol, previous));
        }
    }

    /// Lets the innermost scope, which declares `symbol`, declare it again.
    pub fn unbind(&mut self, symbol: Symbol) {
        self.meanings[symbol.index()].binding = None;
    }

    /// Binds `symbol`, which no open scope declares, at the top level, and likewise only if it is in the source.
    pub fn bind_global(&mut self, symbol: Symbol, entity: Entity) {
        if let Some(meaning) = self.meanings.get_mut(symbol.index()) {
            meaning.binding = Some(Binding { entity, depth: 0 });
        }
    }

    /// Records a block's name, and says whether it is new among the blocks of that storage.
    pub fn add_block_name(&mut self, symbol: Symbol, storage: Storage) -> bool {
        let bit = match storage {
            Storage::Input => 1,
            Storage::Output => 2,
            Storage::Uniform => 4,
            _ => 8,
        };
        let known = &mut self.meanings[symbol.index()].block_storages;
        std::mem::replace(known, *known | bit) & bit == 0
    }

    /// Every name in scope with what it stands for.
    pub fn bound(&self) -> impl Iterator<Item = (Symbol, Entity)> {
        let entry =
            |(index, meaning): (usize, &Meaning)| Some((Symbol::from_index(index), meaning.binding?.entity));
        self.meanings.iter().enumerate().filter_map(entry)
    }

    pub fn set_opaque_precision(&mut self, ty: Type, precision: Precision) {
        self.opaque_precisions.truncate(self.precisions.opaque);
        let outer = self.open.last().map_or(0, |(_, outer)| outer.opaque);
        match self.opaque_precisions[outer..].iter_mut().find(|(known, _)| *known == ty) {
            Some(entry) => entry.1 = precision,
            None => self.opaque_precisions.push((ty, precision)),
        }
        self.precisions.opaque = self.opaque_precisions.len();
    }

    pub fn opaque_precision(&self, ty: Type) -> Option<Precision> {
        let entries = &self.opaque_precisions[..self.precisions.opaque];
        entries.iter().rev().find(|(known, _)| *known == ty).map(|&(_, precision)| precision)
    }
}

impl Checker<'_> {
    #[inline]
    pub fn open_scope(&mut self) {
        self.scopes.open.push((self.scopes.hidden.len(), self.scopes.precisions));
    }

    #[inline]
    pub fn close_scope(&mut self) {
        let scopes = &mut self.scopes;
        if let Some((hidden, precisions)) = scopes.open.pop() {
            scopes.precisions = precisions;
            for (symbol, binding) in scopes.hidden.drain(hidden..).rev() {
                scopes.meanings[symbol.index()].binding = binding;
            }
        }
    }

    #[inline]
    pub fn at_top_level(&self) -> bool {
        self.scopes.open.is_empty()
    }

    /// The class of the word `symbol` at this point of the shader.
    #[inline]
    pub fn word(&mut self, symbol: Symbol) -> Word {
        self.scopes.meanings[symbol.index()].word.unwrap_or_else(|| self.classify(symbol))
    }

    fn classify(&mut self, symbol: Symbol) -> Word {
        let word = word::classify(&self.ast[symbol], &self.language);
        self.scopes.meanings[symbol.index()].word = Some(word);
        self.scopes.classified.push(symbol);
        if let Some(layout) = builtins::BuiltinStruct::from_name(&self.ast[symbol], &self.language) {
            let id = self.builtin_struct(layout);
            self.scopes.bind_global(symbol, Entity::Struct(id));
        }
        word
    }

    /// The built-in function called `symbol`, if this language has one.
    #[inline]
    pub(super) fn builtin_function(&mut self, symbol: Symbol) -> Option<builtins::Function> {
        let find = || {
            builtins::Function::from_name(&self.ast[symbol])
                .filter(|found| found.is_available(&self.language))
        };
        *self.scopes.meanings[symbol.index()].function.get_or_insert_with(find)
    }

    /// The user's type called `symbol`.
    #[inline]
    pub fn named_type(&self, symbol: Symbol) -> Option<Type> {
        match self.scopes.lookup(symbol)? {
            Entity::Struct(id) => Some(Type::Struct(id)),
            Entity::Reference(id) => Some(Type::Reference(id)),
            _ => None,
        }
    }

    pub fn names_variable(&self, symbol: Symbol) -> bool {
        matches!(self.scopes.lookup(symbol), Some(Entity::Variable(_) | Entity::Member(..)))
    }

    /// Declares `name` in the innermost scope, unless that scope has it already.
    #[inline]
    pub(super) fn declare(&mut self, name: Name, entity: Entity) {
        self.check_spelling(name);
        match self.scopes.lookup_innermost(name.symbol) {
            Some(earlier) => self.already_declared(name, earlier),
            None => self.scopes.bind(name.symbol, entity),
        }
    }

    #[cold]
    pub(super) fn already_declared(&mut self, name: Name, earlier: Entity) {
        let message = format!("`{}` is already declared in this scope", &self.ast[name.symbol]);
        let earlier = self.declaration_span(earlier);
        self.error(name.span, message).note_at(earlier, "it was first declared here");
    }

    pub(super) fn declaration_span(&self, entity: Entity) -> Span {
        match entity {
            Entity::Variable(variable) => self.ast[variable].span,
            Entity::Member(variable, index) => match self.ast[variable].ty {
                Type::Struct(id) => self.ast.fields_of(id)[index as usize].span,
                _ => Span::NONE,
            },
            Entity::Struct(id) | Entity::Reference(id) | Entity::Block(id) => self.ast[id].span,
            Entity::Function(function) => self.ast[function].span,
        }
    }
}
