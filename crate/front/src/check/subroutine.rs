//! Subroutines. No target but desktop GL has them, so they are read as what they amount to: a subroutine uniform is
//! a `uint`, and a subroutine type is a function that takes such a number first and calls the function that has it.

use shaderlens_ast::{Arm, Ast, ExprId, FunctionId, LayoutKey, StmtId, StmtKind, VariableId};
use shaderlens_base::{Span, Symbol, sort_by_key};
use shaderlens_types::{BinaryOp, Direction, Storage, Type};

use super::scope::Entity;
use super::{Checker, Name, Specifiers};

#[derive(Default)]
pub struct Subroutines {
    /// The function that stands for each subroutine type.
    types: Vec<FunctionId>,
    /// Each uniform with its type, in the order of their ids.
    uniforms: Vec<(VariableId, FunctionId)>,
    functions: Vec<Subroutine>,
}

struct Subroutine {
    function: FunctionId,
    types: Vec<FunctionId>,
    index: Option<u32>,
}

impl Checker<'_> {
    /// Checks the keyword at `span`, and takes from `specifiers` the layout that only subroutines have. Returns the
    /// `index`. A `location` is dropped, since subroutine uniforms count theirs apart from other uniforms.
    pub fn subroutine_keyword(&mut self, specifiers: &mut Specifiers, span: Span) -> Option<u32> {
        if self.is_vulkan() {
            self.error(span, "Vulkan's dialect has no subroutines")
                .note("choose the function with a uniform and a `switch`");
        } else if !self.at_top_level() {
            self.error(span, "`subroutine` must stand outside all functions");
        }
        specifiers.take_layout(LayoutKey::Location);
        specifiers.take_layout(LayoutKey::Index)
    }

    /// The first parameter of the function that stands for a subroutine type.
    pub fn subroutine_selector(&mut self, span: Span) -> VariableId {
        self.ast.build(span).fresh_variable("selector", Storage::Parameter(Direction::In), Type::UINT, None)
    }

    pub fn declare_subroutine_type(&mut self, function: FunctionId) {
        let Err(position) = self.subroutines.types.binary_search(&function) else {
            self.error(self.ast[function].span, "this subroutine type is declared twice");
            return;
        };
        self.subroutines.types.insert(position, function);
    }

    pub fn subroutine_type(&mut self, name: Name) -> Option<FunctionId> {
        match self.scopes.lookup(name.symbol) {
            Some(Entity::Function(id)) if self.subroutines.types.binary_search(&id).is_ok() => Some(id),
            _ => {
                self.error(
                    name.span,
                    format!("there is no subroutine type called `{}`", &self.ast[name.symbol]),
                );
                None
            }
        }
    }

    pub fn declare_subroutine(
        &mut self,
        function: FunctionId,
        mut types: Vec<FunctionId>,
        index: Option<u32>,
    ) {
        let span = self.ast[function].span;
        types.retain(|&ty| {
            let fits = self.ast[ty].result == self.ast[function].result
                && signature(&self.ast, ty).skip(1).eq(signature(&self.ast, function));
            if !fits {
                let message = format!(
                    "this function's parameters or result differ from those of the subroutine type `{}`",
                    &self.ast[self.ast[ty].name]
                );
                let declared = self.ast[ty].span;
                self.error(span, message).note_at(declared, "it is declared here");
            }
            fits
        });
        self.subroutines.functions.push(Subroutine { function, types, index });
    }

    pub fn declare_subroutine_uniforms(&mut self, declaration: StmtKind, ty: FunctionId) {
        let StmtKind::Declare { variables, .. } = declaration else { return };
        for index in 0..variables.len() {
            let variable = self.ast[variables][index];
            let message =
                format!("`{}` becomes an ordinary `uint` uniform", self.ast.variable_name(variable));
            self.warning(self.ast[variable].span, message).note(
                "set it to a function's `index`; those without one count from 0 in the order of their definitions",
            );
            self.subroutines.uniforms.push((variable, ty));
        }
    }

    /// The name of the type of `symbol`, if that is a subroutine uniform.
    #[inline]
    pub fn subroutine_uniform(&self, symbol: Symbol) -> Option<Symbol> {
        let uniforms = Some(&self.subroutines.uniforms).filter(|uniforms| !uniforms.is_empty())?;
        let Entity::Variable(variable) = self.scopes.lookup(symbol)? else { return None };
        let position = uniforms.binary_search_by_key(&variable, |&(uniform, _)| uniform).ok()?;
        Some(self.ast[uniforms[position].1].name)
    }

    /// Gives each subroutine type its body, after all the functions that it can call.
    pub(super) fn define_subroutine_types(&mut self) {
        let mut choices = self.number_subroutines();
        sort_by_key(&mut choices, |&(ty, ..)| shaderlens_base::Id::index(ty) as u64);
        for group in choices.chunk_by(|first, second| first.0 == second.0) {
            let (ty, span) = (group[0].0, self.ast[group[0].0].span);
            if self.ast[ty].body.is_some() {
                self.error(span, "this function has the name of a subroutine type");
            }
            let parameters = self.ast[self.ast[ty].parameters].to_vec();
            for &parameter in &parameters {
                self.ast[parameter].name =
                    self.ast[parameter].name.or_else(|| Some(self.ast.fresh_name("argument")));
            }
            self.flow.function = Some(ty);
            let mut arms = Vec::new();
            for &(_, function, index) in group {
                self.note_call(function, self.ast[function].span);
                let body = forward(&mut self.ast, function, &parameters[1..], span);
                let build = self.ast.build(span);
                let number = build.number(Type::UINT, index.into());
                let condition = build.binary(BinaryOp::Equal, build.variable(parameters[0]), number);
                arms.push(Arm { condition, body, hint: None });
            }
            let Some((last, others)) = arms.split_last() else { continue };
            let build = self.ast.build(span);
            let body = if others.is_empty() {
                last.body
            } else {
                build.block(&[build.chain(others, Some(last.body))])
            };
            let item = build.stmt(StmtKind::Function(ty));
            self.ast[ty].body = Some(body);
            self.ast.items.push(item);
        }
    }

    /// Each type with each of its functions and that function's number.
    fn number_subroutines(&mut self) -> Vec<(FunctionId, FunctionId, u32)> {
        let functions = std::mem::take(&mut self.subroutines.functions);
        let mut taken = rustc_hash::FxHashMap::default();
        for subroutine in &functions {
            let span = self.ast[subroutine.function].span;
            if let Some(earlier) = subroutine.index.and_then(|index| taken.insert(index, span)) {
                self.error(span, "this subroutine's `index` is already taken")
                    .note_at(earlier, "this takes it");
            }
        }
        let mut free = (0..).filter(|index| !taken.contains_key(index));
        let mut choices = Vec::new();
        for Subroutine { function, types, index } in functions {
            let index = index.or_else(|| free.next()).unwrap_or_default();
            choices.extend(types.into_iter().map(|ty| (ty, function, index)));
        }
        choices
    }
}

fn signature(ast: &Ast, function: FunctionId) -> impl Iterator<Item = (Type, Storage)> {
    ast[ast[function].parameters].iter().map(|&id| (ast[id].ty, ast[id].qualifiers.storage))
}

/// A block that calls `function` with `parameters`, and returns what it returns.
fn forward(ast: &mut Ast, function: FunctionId, parameters: &[VariableId], span: Span) -> StmtId {
    let is_void = ast[function].result == Type::Void;
    let build = ast.build(span);
    let arguments: Vec<ExprId> = parameters.iter().map(|&parameter| build.variable(parameter)).collect();
    let call = build.call(function, &arguments);
    build.block(&[if is_void { build.evaluate(call) } else { build.give(call) }])
}
