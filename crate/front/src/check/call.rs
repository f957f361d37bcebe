//! Calls: choosing among the user's and the built-in overloads, and saying why none fits.

use shaderlens_ast::{ArraySize, ExprId, ExprKind, FunctionId, PrecisionSource};
use shaderlens_base::{Note, Span, sort_by_key};
use shaderlens_builtins::{self as builtins, Signature};
use shaderlens_types::{Direction, Flags, Storage, Type};
use smallvec::SmallVec;

use super::name::Role;
use super::scope::Entity;
use super::{Checker, Name};

/// How many overloads a message lists.
const OVERLOADS_SHOWN: usize = 3;

type Types = SmallVec<[Type; 8]>;

enum Callee {
    User(FunctionId),
    Builtin(builtins::Function, Signature),
}

/// An overload, in the one form in which the user's and the built-in ones are compared.
struct Candidate {
    callee: Callee,
    parameters: SmallVec<[(Type, Direction); 8]>,
}

/// Whether `first` is a better match than `second`: for no argument worse, and for some better.
fn is_better(first: &[u32], second: &[u32]) -> bool {
    first != second && first.iter().zip(second).all(|(first, second)| first <= second)
}

impl Checker<'_> {
    pub fn call(&mut self, name: Name, arguments: &[ExprId], span: Span) -> ExprId {
        let builtin = self.builtin_function(name.symbol);
        let latest = match self.scopes.lookup(name.symbol) {
            Some(Entity::Function(latest)) => Some(latest),
            None if builtin.is_some() => None,
            other => return self.not_a_function(name, other, arguments, span),
        };
        let types: Types = arguments.iter().map(|&argument| self.ty(argument)).collect();
        if let Some(function) = latest.and_then(|latest| self.exact_overload(latest, &types)) {
            return self.user_call(function, arguments, span);
        }
        if let Some((function, signature)) =
            builtin.and_then(|function| Some((function, self.exact_builtin(function, &types)?)))
        {
            return self.builtin_call(function, &signature, arguments, span);
        }
        match self.resolve(name, latest, builtin, arguments, span) {
            Some(Callee::User(function)) => self.user_call(function, arguments, span),
            Some(Callee::Builtin(function, signature)) => {
                self.builtin_call(function, &signature, arguments, span)
            }
            None => self.error_node(arguments, span),
        }
    }

    #[cold]
    fn not_a_function(
        &mut self,
        name: Name,
        entity: Option<Entity>,
        arguments: &[ExprId],
        span: Span,
    ) -> ExprId {
        if let Some(entity) = entity {
            let (message, declared) = (
                format!("`{}` is not a function here", &self.ast[name.symbol]),
                self.declaration_span(entity),
            );
            self.error(name.span, message).note_at(declared, "this declaration has taken the name");
        } else {
            self.undeclared(name, Role::Function);
        }
        self.error_node(arguments, span)
    }

    #[inline]
    fn exact_builtin(&self, function: builtins::Function, types: &[Type]) -> Option<Signature> {
        let types = if types.first() == Some(&Type::String) { &types[..1] } else { types };
        function
            .exact(&self.language, types)
            .filter(|found| found.parameters.iter().all(|parameter| parameter.array_len == 0))
    }

    /// Finds the overload that the arguments convert to best, or reports why there is none.
    fn resolve(
        &mut self,
        name: Name,
        latest: Option<FunctionId>,
        builtin: Option<builtins::Function>,
        arguments: &[ExprId],
        span: Span,
    ) -> Option<Callee> {
        if self.any_failed(arguments) || self.sink().is_full() {
            return None;
        }
        let mut candidates = self.candidates(latest, builtin);
        let ranks = |candidate: &Candidate| {
            let ranks = arguments
                .iter()
                .zip(&candidate.parameters)
                .map(|(&argument, &parameter)| self.argument_rank(argument, parameter));
            (arguments.len() == candidate.parameters.len())
                .then(|| ranks.collect::<Option<SmallVec<[u32; 8]>>>())?
        };
        let viable: Vec<_> = candidates
            .iter()
            .enumerate()
            .filter_map(|(index, candidate)| Some((index, ranks(candidate)?)))
            .collect();
        let Some(best) =
            viable.iter().reduce(|best, other| if is_better(&other.1, &best.1) { other } else { best })
        else {
            self.no_overload(name, &candidates, arguments, span);
            return None;
        };
        // Before 4.00, conversions are not ranked, so any two matches among the user's overloads are ambiguous.
        let is_ranked = builtin.is_some()
            || self.converts_scalar(shaderlens_types::Scalar::Int, shaderlens_types::Scalar::Uint);
        let is_rival = |other: &&(usize, SmallVec<[u32; 8]>)| {
            candidates[other.0].parameters != candidates[best.0].parameters
                && !(is_ranked && is_better(&best.1, &other.1))
        };
        if let Some(rival) = viable.iter().find(is_rival) {
            let message = format!("this call of `{}` is ambiguous", &self.ast[name.symbol]);
            let notes =
                [best.0, rival.0].map(|index| self.describe(name, &candidates[index], "it could mean"));
            self.error(span, message).notes.extend(notes);
            return None;
        }
        Some(candidates.swap_remove(best.0).callee)
    }

    fn candidates(
        &mut self,
        latest: Option<FunctionId>,
        builtin: Option<builtins::Function>,
    ) -> Vec<Candidate> {
        let user = |function: FunctionId| Candidate {
            callee: Callee::User(function),
            parameters: self.ast[self.ast[function].parameters]
                .iter()
                .map(|&id| (self.ast[id].ty, direction(self.ast[id].qualifiers.storage)))
                .collect(),
        };
        let mut candidates: Vec<_> =
            latest.into_iter().flat_map(|latest| self.overloads(latest)).map(user).collect();
        if let Some(function) = builtin {
            let mut signatures = Vec::new();
            function.overloads(&self.language, &mut signatures);
            for signature in signatures {
                let parameters = signature
                    .parameters
                    .iter()
                    .map(|parameter| (self.builtin_parameter_type(parameter), parameter.direction))
                    .collect();
                candidates.push(Candidate { callee: Callee::Builtin(function, signature), parameters });
            }
        }
        candidates
    }

    pub(super) fn builtin_parameter_type(&mut self, parameter: &builtins::Parameter) -> Type {
        match parameter.array_len {
            0 => parameter.ty,
            count => self.ast.arrays.intern(parameter.ty, ArraySize::Fixed(count.into())),
        }
    }

    fn argument_rank(&self, argument: ExprId, (ty, direction): (Type, Direction)) -> Option<u32> {
        match direction {
            _ if ty == Type::Error => Some(0),
            Direction::In => self.conversion(self.ty(argument), ty),
            Direction::Out => self.conversion(ty, self.ty(argument)),
            Direction::InOut => (ty == self.ty(argument)).then_some(0),
        }
    }

    /// Reports a call that no overload fits, with the overloads that come nearest.
    #[cold]
    fn no_overload(&mut self, name: Name, candidates: &[Candidate], arguments: &[ExprId], span: Span) {
        let mismatches = |candidate: &Candidate| -> Vec<(ExprId, Type)> {
            let pairs = arguments.iter().zip(&candidate.parameters);
            pairs
                .filter(|&(&argument, &parameter)| self.argument_rank(argument, parameter).is_none())
                .map(|(&argument, &(ty, _))| (argument, ty))
                .collect()
        };
        let distance = |candidate: &Candidate| {
            let cost = |(argument, ty): (ExprId, Type)| {
                let keeps_shape =
                    ty.scalar().is_some_and(|scalar| self.ty(argument).with_scalar(scalar) == ty);
                if keeps_shape { 2 - usize::from(self.ast.constant(argument).is_some()) } else { 3 }
            };
            8 * candidate.parameters.len().abs_diff(arguments.len())
                + mismatches(candidate).into_iter().map(cost).sum::<usize>()
        };
        let mut nearest: Vec<_> = candidates.iter().collect();
        sort_by_key(&mut nearest, |candidate| distance(candidate) as u64);
        nearest.dedup_by_key(|candidate| candidate.parameters.clone());
        let wishes = nearest.first().filter(|found| found.parameters.len() == arguments.len()).map_or(
            Vec::new(),
            |found| {
                let is_written = |argument| {
                    let mut pairs = arguments.iter().zip(&found.parameters);
                    pairs.any(|(&other, &(_, direction))| other == argument && direction != Direction::In)
                };
                mismatches(found).into_iter().filter(|&(argument, _)| !is_written(argument)).collect()
            },
        );
        let notes: Vec<_> = nearest
            .iter()
            .take(OVERLOADS_SHOWN)
            .map(|candidate| self.describe(name, candidate, "there is"))
            .collect();
        let types: Vec<_> =
            arguments.iter().take(16).map(|&argument| self.ast.type_name(self.ty(argument))).collect();
        let message = format!("there is no `{}({})`", &self.ast[name.symbol], types.join(", "));
        self.type_error(span, message, &wishes).notes.splice(..0, notes);
    }

    fn describe(&self, name: Name, candidate: &Candidate, lead: &str) -> Note {
        let (result, span) = match &candidate.callee {
            Callee::User(function) => (self.ast[*function].result, self.ast[*function].span),
            Callee::Builtin(_, signature) => (signature.result, Span::NONE),
        };
        let spell = |&(ty, direction): &(Type, Direction)| match direction {
            Direction::In => self.ast.type_name(ty),
            _ => format!("{direction} {}", self.ast.type_name(ty)),
        };
        let parameters: Vec<_> = candidate.parameters.iter().map(spell).collect();
        let message = format!(
            "{lead} `{} {}({})`",
            self.ast.type_name(result),
            &self.ast[name.symbol],
            parameters.join(", ")
        );
        Note { span, message }
    }

    /// Checks an argument against its parameter's direction, and converts it if it is passed in.
    #[inline]
    pub(super) fn pass(&mut self, argument: ExprId, ty: Type, direction: Direction) -> ExprId {
        if direction != Direction::Out {
            self.check_value(argument);
        }
        match (direction, ty.scalar()) {
            (Direction::In, Some(scalar)) => return self.convert_components(argument, scalar),
            (Direction::In, None) => {}
            _ => self.check_writable(argument),
        }
        argument
    }

    fn user_call(&mut self, function: FunctionId, arguments: &[ExprId], span: Span) -> ExprId {
        let parameters = self.ast[function].parameters;
        let mut passed: SmallVec<[ExprId; 8]> = SmallVec::new();
        for (index, &argument) in arguments.iter().enumerate() {
            let parameter = &self.ast[self.ast[parameters][index]];
            let (ty, qualifiers) = (parameter.ty, parameter.qualifiers);
            let argument = self.pass(argument, ty, direction(qualifiers.storage));
            self.lend_precision(argument, qualifiers.precision);
            if matches!(self.ast.innermost(ty), Type::Image(_)) {
                self.check_image_argument(argument, qualifiers.flags);
            }
            passed.push(argument);
        }
        self.note_call(function, span);
        let list = self.ast.expr_lists.add(passed);
        let call = self.node(ExprKind::Call(function, list), self.ast[function].result, span);
        self.set_precision(
            call,
            self.ast[function].result_qualifiers.precision,
            PrecisionSource::Declaration,
        );
        call
    }

    fn check_image_argument(&mut self, argument: ExprId, parameter: Flags) {
        let span = self.span(argument);
        if matches!(self.ast[argument].kind, ExprKind::Construct(_)) {
            self.error(span, "a sampler that is constructed can only be passed to a built-in function");
        }
        if let Some(lost) = (self.memory_qualifiers(argument) - Flags::RESTRICT - parameter).keywords().next()
        {
            self.error(span, format!("this image is `{lost}`, so the parameter must be too"));
        }
    }
}

pub(super) fn direction(storage: Storage) -> Direction {
    match storage {
        Storage::Parameter(direction) => direction,
        _ => Direction::In,
    }
}
