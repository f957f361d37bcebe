//! Function declarations, their overloads, and the ban on recursion.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;
use shaderlens_ast::{Function, FunctionId, Qualifiers, StmtId, Variable, VariableId};
use shaderlens_base::{Arena, Span, Symbol, limits};
use shaderlens_types::{Direction, Flags, Storage, Type};
use smallvec::SmallVec;

use super::call::direction;
use super::scope::Entity;
use super::{Checker, Name, Specifiers, statement};
use crate::word::StorageWord;

#[derive(Default)]
pub struct Functions {
    /// For each function, the overload that was declared before it.
    previous: Arena<FunctionId, Option<FunctionId>>,
    /// The overloads that are not the latest of their name, by a hash of their name and parameter types.
    earlier: HashTable<(u64, FunctionId)>,
    /// Each call, as its caller, its callee and its range. The calls of one caller are together.
    calls: Vec<(FunctionId, FunctionId, Span)>,
    /// Whether any function was called before its body was complete. Without that there can be no cycle.
    has_forward_call: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Visit {
    New,
    Open,
    Done,
}

fn signature_hash(name: Symbol, types: &[Type]) -> u64 {
    FxBuildHasher.hash_one((name, types))
}

impl Checker<'_> {
    /// `latest` and the overloads declared before it.
    pub(super) fn overloads(&self, latest: FunctionId) -> impl Iterator<Item = FunctionId> {
        std::iter::successors(Some(latest), |&function| self.functions.previous[function])
    }

    fn parameter_types(&self, function: FunctionId) -> impl Iterator<Item = Type> {
        self.ast[self.ast[function].parameters].iter().map(|&id| self.ast[id].ty)
    }

    /// The overload of `latest` whose parameters have exactly `types`.
    #[inline]
    pub(super) fn exact_overload(&self, latest: FunctionId, types: &[Type]) -> Option<FunctionId> {
        let name = self.ast[latest].name;
        let fits = |function: FunctionId| {
            self.ast[function].name == name && self.parameter_types(function).eq(types.iter().copied())
        };
        if fits(latest) {
            return Some(latest);
        }
        self.functions
            .earlier
            .find(signature_hash(name, types), |&(_, function)| fits(function))
            .map(|&(_, function)| function)
    }

    pub fn parameter(
        &mut self,
        specifiers: &Specifiers,
        name: Option<Name>,
        ty: Type,
        whole: Span,
    ) -> VariableId {
        let span = name.map_or(whole, |name| name.span);
        let direction = match specifiers.storage {
            Some(StorageWord::Out) => Direction::Out,
            Some(StorageWord::InOut) => Direction::InOut,
            _ => Direction::In,
        };
        let allowed = Flags::CONST | Flags::PRECISE | Flags::NONUNIFORM | Flags::MEMORY;
        self.allow_only(
            specifiers,
            allowed,
            &[StorageWord::In, StorageWord::Out, StorageWord::InOut],
            "a parameter",
        );
        self.check_memory_qualifiers(specifiers, ty);
        let ty = self.check_sized(ty, 0, span);
        let ty = self.check_not_void(ty, span);
        if direction != Direction::In {
            if specifiers.flags.contains(Flags::CONST) {
                self.error(specifiers.span, format!("a `const` parameter cannot be `{direction}`"));
            }
            if self.ast.facts(ty).has_opaque && self.ast.innermost(ty) != Type::RayQuery {
                self.error(
                    span,
                    format!("{} is opaque, so it cannot be an `{direction}` parameter", self.quoted(ty)),
                );
            }
        }
        let mut qualifiers = Qualifiers {
            storage: Storage::Parameter(direction),
            flags: specifiers.flags,
            ..Qualifiers::default()
        };
        self.declare_precision(&mut qualifiers, specifiers, ty, span);
        self.ast.variables.push(Variable {
            name: name.map(|name| name.symbol),
            ty,
            qualifiers,
            init: None,
            builtin: None,
            span,
        })
    }

    /// Declares a function or finds its earlier declaration. Gives `None` if its body cannot be checked here.
    pub fn declare_function(
        &mut self,
        specifiers: &Specifiers,
        name: Name,
        result: Type,
        parameters: &[VariableId],
        is_definition: bool,
    ) -> Option<FunctionId> {
        if !self.at_top_level() && (is_definition || self.at_least(100, 120)) {
            self.error(name.span, "a function cannot be declared inside another function");
            return None;
        }
        let function = self.function_header(specifiers, name, result, parameters);
        let types: SmallVec<[Type; 8]> = parameters.iter().map(|&id| self.ast[id].ty).collect();
        let latest = match self.scopes.lookup(name.symbol) {
            Some(Entity::Function(latest)) => Some(latest),
            Some(other) => {
                self.already_declared(name, other);
                return Some(self.add_function(function, None));
            }
            None => None,
        };
        if let Some(earlier) = latest
            .and_then(|latest| self.exact_overload(latest, &types))
            .filter(|_| !types.contains(&Type::Error))
        {
            return Some(self.redeclare_function(earlier, function, is_definition));
        }
        self.check_spelling(name);
        self.check_against_builtins(name, &types);
        let id = self.add_function(function, latest);
        self.scopes.bind_global(name.symbol, Entity::Function(id));
        Some(id)
    }

    fn add_function(&mut self, function: Function, previous: Option<FunctionId>) -> FunctionId {
        if let Some(previous) = previous {
            let hash = signature_hash(function.name, &self.parameter_types(previous).collect::<Vec<_>>());
            self.functions.earlier.insert_unique(hash, (hash, previous), |&(hash, _)| hash);
        }
        self.functions.previous.push(previous);
        self.ast.functions.push(function)
    }

    fn function_header(
        &mut self,
        specifiers: &Specifiers,
        name: Name,
        result: Type,
        parameters: &[VariableId],
    ) -> Function {
        self.allow_only(specifiers, Flags::PRECISE | Flags::NONUNIFORM, &[], "a function's result");
        let mut result = self.check_sized(result, 0, name.span);
        if !matches!(result, Type::Void | Type::Error)
            && !self.check_whole_value(result, "returned", name.span)
        {
            result = Type::Error;
        }
        if parameters.len() > limits::PARAMETERS {
            self.error(
                name.span,
                format!("this function has more than {} parameters, which is the limit", limits::PARAMETERS),
            );
        }
        if &self.ast[name.symbol] == "main"
            && (!parameters.is_empty() || !matches!(result, Type::Void | Type::Error))
        {
            self.error(name.span, "`main` must be declared as `void main()`");
        }
        let mut result_qualifiers = Qualifiers { flags: specifiers.flags, ..Qualifiers::default() };
        self.declare_precision(&mut result_qualifiers, specifiers, result, name.span);
        let parameters = self.ast.variable_lists.add(parameters.iter().copied());
        Function { name: name.symbol, result, result_qualifiers, parameters, body: None, span: name.span }
    }

    fn check_against_builtins(&mut self, name: Name, types: &[Type]) {
        let Some(builtin) = self.builtin_function(name.symbol) else { return };
        let replaces = builtin.exact(&self.language, types).is_some();
        if self.at_least(300, 0) || self.is_es() && replaces {
            let doing = if replaces { "declared again" } else { "overloaded" };
            self.error(
                name.span,
                format!("`{builtin}` is a built-in function, and GLSL ES does not let it be {doing}"),
            );
        } else if replaces && self.at_least(0, 130) {
            self.warning(
                name.span,
                format!("this replaces the built-in function `{builtin}`, which not every driver allows"),
            );
        }
    }

    /// Checks a second declaration against the first. A definition's parameters replace a prototype's.
    fn redeclare_function(&mut self, id: FunctionId, function: Function, is_definition: bool) -> FunctionId {
        let earlier = self.ast[id];
        let is_es = self.is_es();
        let facets = |qualifiers: Qualifiers| {
            (
                direction(qualifiers.storage),
                qualifiers.flags - Flags::PRECISE,
                qualifiers.precision.filter(|_| is_es),
            )
        };
        let parameter_facets = |function: Function| {
            self.ast[function.parameters].iter().map(|&id| facets(self.ast[id].qualifiers))
        };
        let problem = if earlier.result != function.result
            && earlier.result != Type::Error
            && function.result != Type::Error
        {
            Some("is already declared with these parameters and another return type")
        } else if is_definition && earlier.body.is_some() {
            Some("is already defined with these parameters")
        } else if !parameter_facets(earlier).eq(parameter_facets(function))
            || facets(earlier.result_qualifiers) != facets(function.result_qualifiers)
        {
            Some("is already declared with these parameter types and other qualifiers")
        } else if !is_definition && earlier.body.is_none() && is_es && !self.at_least(300, 0) {
            Some("already has a prototype, and GLSL ES 1.00 allows only one")
        } else {
            None
        };
        if let Some(problem) = problem {
            let message = format!("`{}` {problem}", &self.ast[function.name]);
            self.error(function.span, message).note_at(earlier.span, "the earlier declaration is here");
            return self.add_function(function, None);
        }
        if is_definition {
            self.ast[id] = function;
        }
        id
    }

    pub fn begin_body(&mut self, function: FunctionId) {
        self.flow = statement::Flow::default();
        self.flow.function = Some(function);
        self.open_scope();
        let parameters = self.ast[function].parameters;
        for index in 0..parameters.len() {
            let id = self.ast[parameters][index];
            if let Some(symbol) = self.ast[id].name {
                self.declare(Name { symbol, span: self.ast[id].span }, Entity::Variable(id));
            }
        }
        if self.body_has_own_scope() {
            self.open_scope();
        }
    }

    /// Whether a function's outermost variables can hide its parameters.
    fn body_has_own_scope(&self) -> bool {
        self.language.version.number == 100
    }

    /// Ends a function. `is_whole` says that no part of its body was lost to a missing brace.
    pub fn end_body(&mut self, id: FunctionId, body: StmtId, is_whole: bool) {
        if self.body_has_own_scope() {
            self.close_scope();
        }
        self.close_scope();
        self.ast[id].body = Some(body);
        let function = self.ast[id];
        if is_whole && !self.flow.has_returned && !matches!(function.result, Type::Void | Type::Error) {
            let message = format!(
                "`{}` must return {}, but has no `return`",
                &self.ast[function.name],
                self.quoted(function.result)
            );
            self.error(function.span, message);
        }
        if &self.ast[function.name] == "main" {
            self.ast.main = Some(id);
        }
        self.flow.function = None;
    }

    pub(super) fn note_call(&mut self, callee: FunctionId, span: Span) {
        self.functions.has_forward_call |= self.ast[callee].body.is_none();
        if let Some(caller) = self.flow.function {
            self.functions.calls.push((caller, callee, span));
        }
    }

    /// Reports each call that closes a cycle, by a depth-first search with its own stack.
    pub(super) fn check_recursion(&mut self) {
        if !self.functions.has_forward_call {
            return;
        }
        let calls = std::mem::take(&mut self.functions.calls);
        let mut next_call: Arena<FunctionId, usize> = Arena::filled(calls.len(), self.ast.functions.len());
        for (index, &(caller, ..)) in calls.iter().enumerate().rev() {
            next_call[caller] = index;
        }
        let mut visits: Arena<FunctionId, Visit> = Arena::filled(Visit::New, self.ast.functions.len());
        let mut path: Vec<FunctionId> = self.ast.functions.ids().rev().collect();
        while let Some(&function) = path.last() {
            let Some(&(_, callee, span)) = calls.get(next_call[function]).filter(|call| call.0 == function)
            else {
                visits[function] = Visit::Done;
                path.pop();
                continue;
            };
            visits[function] = Visit::Open;
            next_call[function] += 1;
            match visits[callee] {
                Visit::New => path.push(callee),
                Visit::Open => {
                    let message = format!(
                        "this call makes `{}` call itself, and GLSL has no recursion",
                        &self.ast[self.ast[callee].name]
                    );
                    self.error(span, message);
                }
                Visit::Done => {}
            }
        }
    }
}
