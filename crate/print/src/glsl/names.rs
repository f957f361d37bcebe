//! Follows the scopes of the text being printed, and renames a declaration that would hide what a name means.
//!
//! The tree refers to declarations by id, so a pass can move or make one without thinking of what it hides.

use rustc_hash::FxHashMap;
use shaderlens_ast::{Ast, ExprId, FunctionId, VariableId};
use shaderlens_base::{Arena, Interner, Symbol};
use shaderlens_types::{Storage, StructId};

/// Something that a name can mean.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Entity {
    Variable(VariableId),
    /// A member of a block without an instance name.
    Member(StructId, u32),
    Struct(StructId),
    Function(FunctionId),
}

#[derive(Clone, Copy)]
struct Binding {
    entity: Entity,
    name: Symbol,
    /// The position of the binding that the name had before.
    outer: Option<u32>,
}

pub struct Names<'a> {
    ast: &'a Ast,
    bindings: Vec<Binding>,
    /// The position of each name's innermost binding.
    innermost: Arena<Symbol, Option<u32>>,
    /// The position of the innermost scope's first binding.
    scope_start: u32,
    /// The new names, which are symbols of `made`.
    renamed: FxHashMap<Entity, Symbol>,
    made: Interner,
    last_suffix: u32,
}

impl<'a> Names<'a> {
    pub fn new(ast: &'a Ast) -> Self {
        let innermost = Arena::filled(None, ast.names.len());
        Self {
            ast,
            bindings: Vec::with_capacity(16),
            innermost,
            scope_start: 0,
            renamed: FxHashMap::default(),
            made: Interner::default(),
            last_suffix: 0,
        }
    }

    pub fn has_renamed(&self) -> bool {
        !self.renamed.is_empty()
    }

    /// Opens a scope, and returns what [`leave`](Self::leave) needs.
    pub fn enter(&mut self) -> u32 {
        std::mem::replace(&mut self.scope_start, self.bindings.len() as u32)
    }

    pub fn leave(&mut self, outer_start: u32) {
        for binding in self.bindings.drain(self.scope_start as usize..).rev() {
            self.innermost[binding.name] = binding.outer;
        }
        self.scope_start = outer_start;
    }

    /// The name to print for `entity`; empty if it has none.
    pub fn text(&self, entity: Entity) -> &str {
        match self.renamed.get(&entity) {
            Some(&name) => &self.made[name],
            None => self.symbol(entity).map_or("", |name| &self.ast[name]),
        }
    }

    /// Brings `entity` into the innermost scope. Of two there with one name, the API's keeps it.
    pub fn declare(&mut self, entity: Entity) {
        self.legalize(entity);
        let Some(name) = self.symbol(entity).filter(|_| !self.renamed.contains_key(&entity)) else { return };
        let mut next = self.innermost[name];
        while let Some(position) = next.filter(|&position| position >= self.scope_start) {
            let Binding { entity: other, outer, .. } = self.bindings[position as usize];
            match (entity, other) {
                _ if entity == other => return,
                (Entity::Function(_), Entity::Function(_)) => break,
                _ if self.renamed.contains_key(&other) => {}
                _ if self.is_interface(entity) && !self.is_interface(other) => self.rename(other),
                _ => return self.rename(entity),
            }
            next = outer;
        }
        let outer = self.innermost[name].replace(self.bindings.len() as u32);
        self.bindings.push(Binding { entity, name, outer });
    }

    /// Renames `entity` if a pass gave it a name that is only for the API, such as `light.shadow` or `gl_Vertex`.
    pub fn legalize(&mut self, entity: Entity) {
        let name = self.symbol(entity).map_or("", |name| &self.ast[name]);
        let is_builtin = || match entity {
            Entity::Variable(id) => self.ast[id].builtin.is_some(),
            _ => name == "gl_PerVertex",
        };
        if name.starts_with("gl_") && !is_builtin() || name.as_bytes().contains(&b'.') {
            self.rename(entity);
        }
    }

    /// Notes a use of `entity` here, and returns the name to print.
    pub fn mention(&mut self, entity: Entity) -> &str {
        let Some(name) = self.symbol(entity) else {
            self.rename(entity);
            return self.text(entity);
        };
        let is_meant =
            |other| matches!((entity, other), (Entity::Function(_), Entity::Function(_))) || other == entity;
        let position = self.meanings(name).position(is_meant);
        if let Some(hiding @ 1..) = position
            && !self.renamed.contains_key(&entity)
        {
            let hiding: Vec<_> = self.meanings(name).take(hiding).collect();
            hiding.into_iter().for_each(|other| self.rename(other));
        }
        self.text(entity)
    }

    /// Notes a call of the built-in function `name`, which anything but a different overload would hide.
    pub fn mention_builtin(&mut self, name: &str, arguments: &[ExprId]) {
        let ast = self.ast;
        let Some(name) = ast.names.get(name) else { return };
        let hides = |other: &Entity| match *other {
            Entity::Function(function) if ast.language.version.at_least(100, 120) => {
                let parameters = ast[ast[function].parameters].iter().map(|&parameter| ast[parameter].ty);
                parameters.eq(arguments.iter().map(|&argument| ast[argument].ty))
            }
            _ => true,
        };
        let hiding: Vec<_> = self.meanings(name).filter(hides).collect();
        hiding.into_iter().for_each(|other| self.rename(other));
    }

    /// What `name` has been declared as in the open scopes, innermost first.
    fn meanings(&self, name: Symbol) -> impl Iterator<Item = Entity> {
        let binding = |position: Option<u32>| position.map(|position| self.bindings[position as usize]);
        std::iter::successors(binding(self.innermost[name]), move |inner| binding(inner.outer))
            .map(|binding| binding.entity)
    }

    fn symbol(&self, entity: Entity) -> Option<Symbol> {
        match entity {
            Entity::Variable(id) => self.ast[id].name,
            Entity::Member(id, index) => self.ast.fields_of(id).get(index as usize).map(|field| field.name),
            Entity::Struct(id) => self.ast[id].name,
            Entity::Function(id) => Some(self.ast[id].name),
        }
    }

    fn is_interface(&self, entity: Entity) -> bool {
        match entity {
            Entity::Variable(id) => matches!(
                self.ast[id].qualifiers.storage,
                Storage::Input | Storage::Output | Storage::Uniform | Storage::Buffer
            ),
            Entity::Member(..) => true,
            Entity::Struct(_) => false,
            Entity::Function(id) => self.ast.main == Some(id),
        }
    }

    /// Gives `entity` a name that nothing else has.
    #[cold]
    fn rename(&mut self, entity: Entity) {
        if self.renamed.contains_key(&entity) {
            return;
        }
        let old = self.symbol(entity).map_or("Anonymous", |name| &self.ast[name]);
        let words: Vec<_> = old
            .strip_prefix("gl_")
            .unwrap_or(old)
            .split('.')
            .map(|word| word.trim_end_matches('_'))
            .collect();
        let stem = words.join("_");
        // `gl` and the suffix would make a reserved name.
        let separator = if stem == "gl" { "" } else { "_" };
        // Without its prefix or underscores, a name could be a keyword. Those of built-ins start with a capital.
        let is_safe = words.len() > 1 || stem.starts_with(char::is_uppercase);
        let mut name = if is_safe { stem.clone() } else { old.to_owned() };
        while self.ast.names.get(&name).is_some() || self.made.get(&name).is_some() {
            self.last_suffix += 1;
            name = format!("{stem}{separator}{}", self.last_suffix);
        }
        self.renamed.insert(entity, self.made.intern(&name));
    }
}
