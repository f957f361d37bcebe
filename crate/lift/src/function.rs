//! Functions, their parameters and variables, and calls.

use shaderlens_ast::{ExprId, Function, FunctionId, StmtKind, VariableId};
use shaderlens_base::{Id as _, Symbol};
use shaderlens_builtins as builtins;
use shaderlens_ir::{BlockId, Id};
use shaderlens_opt::{Inspect, pointee};
use shaderlens_types::{Direction, Flags, ImageKind, Storage, Type};
use smallvec::SmallVec;
use spirv::{Op, StorageClass};

use crate::body::{Effects, LastCall, Node};
use crate::lifter::{Binding, Lifter};
use crate::names::unmangled;

impl Lifter<'_> {
    /// Lifts the function `id`, whose first block has the number `entry`.
    pub(crate) fn function(&mut self, id: Id, entry: usize) -> Option<()> {
        let module = self.module;
        self.visit(id);
        let span = self.span;
        if module.blocks(id).next().is_none() {
            return self.refuse("a call of a function that has no body");
        }
        let mut parameters = SmallVec::<[VariableId; 8]>::new();
        for parameter in module.parameters(id) {
            self.visit(parameter);
            parameters.extend(self.parameter(parameter)?);
        }
        let (result, is_main) = (self.type_of(id)?, module.entry_functions().any(|entry| entry == id));
        (self.body.effects, self.body.precision) = (Effects::NONE, None);
        for (variable, value) in if is_main { std::mem::take(&mut self.starts) } else { Vec::new() } {
            self.visit(variable);
            self.store(variable, value)?;
        }
        let mut nodes = self.statements(BlockId::from_index(entry))?;
        self.span = span;
        self.end_body(id, result, &mut nodes)?;

        let name = if is_main { self.ast.names.intern("main") } else { self.function_name(id, &parameters) };
        parameters.iter().for_each(|&parameter| self.name_local(parameter));
        let body = Some(self.write_body(nodes, span));
        self.names.end_function();
        let result_qualifiers = self.qualifiers(Storage::Local, result, self.is_relaxed(id));
        let parameters = self.ast.variable_lists.add(parameters);
        let function =
            self.ast.functions.push(Function { name, result, result_qualifiers, parameters, body, span });
        let Effects { reads, writes } = self.body.effects;
        let effects = Effects { reads: reads & Effects::OUTSIDE, writes: writes & Effects::OUTSIDE };
        self.bindings[id] = Binding::Function(function, effects);
        if !is_main {
            self.types.overloads.entry(name).or_default().push(function);
        }
        self.functions.push(self.ast.build(span).stmt(StmtKind::Function(function)));
        self.ast.main = is_main.then_some(function);
        Some(())
    }

    /// Drops a last `return;`. A function with a result must have some `return`, even if it never ends.
    fn end_body(&mut self, function: Id, result: Type, nodes: &mut Vec<Node>) -> Option<()> {
        let module = self.module;
        let returns =
            |label: Id| module.returns(label) && self.analysis.facts[module.terminator(label)].is_live;
        if result == Type::Void {
            nodes.pop_if(|last| matches!(last, Node::Leave(StmtKind::Return(None), _)));
        } else if !module.blocks(function).any(returns) {
            nodes.push(Node::Leave(StmtKind::Return(Some(self.zero(result)?)), self.span));
        }
        Some(())
    }

    /// The user's name, which other functions may share if their parameters differ.
    fn function_name(&mut self, id: Id, parameters: &[VariableId]) -> Symbol {
        let wanted = self.module.name(id).map(unmangled);
        if let Some(name) = wanted.and_then(|wanted| self.names.legal(&mut self.ast, wanted)) {
            let ast = &self.ast;
            let is_alike = |&other: &FunctionId| {
                let types =
                    |list: &[VariableId]| list.iter().map(|&it| ast[it].ty).collect::<SmallVec<[_; 8]>>();
                types(&ast[ast[other].parameters]) == types(parameters)
            };
            match self.types.overloads.get(&name) {
                Some(others) if others.len() < 64 && !others.iter().any(is_alike) => return name,
                None if self.origin.is_none() && builtins::Function::from_name(&ast[name]).is_some() => {
                    self.names.take(name)
                }
                _ => {}
            }
        }
        self.names.global(&mut self.ast, wanted, "function")
    }

    /// The variable for the parameter `id`, unless the function can use a global variable in its place.
    fn parameter(&mut self, id: Id) -> Option<Option<VariableId>> {
        let (module, analysis) = (self.module, self.analysis);
        let pointer = module.pointee(module[id].ty?).filter(|_| self.is_logical_pointer(id));
        let written = self.written_parameter(id);
        let ty = match written {
            Some(written) if self.ast.facts(self.ast[written].ty).has_opaque => self.ast[written].ty,
            _ => self.type_as_used(pointer.map_or(module[id].ty?, |(_, ty)| ty), id)?,
        };
        let is_opaque = self.ast.facts(ty).has_opaque;
        // A copy would not do for what others can see, and a parameter cannot have an image's format.
        let is_shared = !is_opaque && pointer.is_some_and(|(class, _)| class != StorageClass::Function);
        let is_image =
            matches!(ty, Type::Image(image) if image.kind == ImageKind::Storage) && written.is_none();
        if let Some(global) = analysis.only_argument(id).filter(|_| is_shared || is_image) {
            self.bindings[id] = self.bindings[global];
            return Some(None);
        }
        if is_shared && pointer.is_some_and(|(class, _)| class != StorageClass::Private) {
            return self.refuse(
                "a parameter that points into one of several buffers or shared variables; `-O` inlines it",
            );
        }
        let direction = match written.map(|written| self.ast[written].qualifiers.storage) {
            _ if pointer.is_none() || is_opaque => Direction::In,
            Some(Storage::Parameter(direction)) => direction,
            _ => analysis.direction(id),
        };
        let mut qualifiers = self.qualifiers(Storage::Parameter(direction), ty, self.is_relaxed(id));
        match written {
            Some(written) if is_opaque => qualifiers = self.ast[written].qualifiers,
            _ => {
                qualifiers.flags =
                    analysis.usage[id].memory & if is_image { Flags::MEMORY } else { Flags::empty() }
            }
        }
        self.require_arithmetic(ty);
        let variable = self.add_variable(None, ty, qualifiers);
        let bit =
            if pointer.is_some() && analysis.usage[id].is_written { self.body.clock.local_bit() } else { 0 };
        let slot = self.slot(variable);
        (slot.named, slot.bit) = (Some(id), bit);
        self.bindings[id] = Binding::Variable(variable);
        Some(Some(variable))
    }

    /// Makes the variable for the `OpVariable` `id` of a function.
    pub(crate) fn local_variable(&mut self, id: Id) -> Option<()> {
        if self.analysis.is_relay(id) {
            return Some(());
        }
        let ty = self.ty(pointee(self.module, id)?)?;
        if self.ast.facts(ty).has_opaque && self.ast.innermost(ty) != Type::RayQuery {
            return self.refuse("a variable that holds a texture or a sampler; `-O` removes most");
        }
        let (variable, bit) = (self.local(ty, self.is_relaxed(id), Some(id)), self.body.clock.local_bit());
        let result = self.analysis.reader(id).map(|_| id);
        let slot = self.slot(variable);
        (slot.bit, slot.result, slot.is_carried) = (bit, result, true);
        self.bindings[id] = Binding::Variable(variable);
        match self.module.argument(id, 1).filter(|&value| self.module[value].op != Op::Undef) {
            Some(value) if self.module[value].op == Op::ConstantNull && self.is_bulky(ty) => {
                self.store(id, value)?
            }
            Some(value) => self.ast[variable].init = Some(self.value_as(value, ty)?),
            None => {}
        }
        self.begin();
        Some(())
    }

    pub(crate) fn function_call(&mut self, id: Id) -> Option<ExprId> {
        let (module, callee) = (self.module, self.module.argument(id, 0)?);
        let Binding::Function(function, effects) = self.bindings[callee] else {
            return self.refuse("recursion");
        };
        let pairs = || module.operand_ids(id).skip(1).zip(module.parameters(callee));
        // An argument must not change a variable that an earlier one has already been copied from.
        if pairs().any(|(argument, _)| self.is_logical_pointer(argument) && self.relayed(argument).is_none())
        {
            self.body.barred = Effects::writing(!0);
        }
        let (mut arguments, mut results) = (SmallVec::<[ExprId; 8]>::new(), 0);
        for (argument, parameter) in pairs() {
            let Binding::Variable(parameter) = self.bindings[parameter] else { continue };
            let (Storage::Parameter(direction), ty) =
                (self.ast[parameter].qualifiers.storage, self.ast[parameter].ty)
            else {
                continue;
            };
            let is_written = direction != Direction::In || self.ast.innermost(ty) == Type::RayQuery;
            arguments.push(match (self.is_logical_pointer(argument), is_written) {
                (false, _) => self.value_as(argument, ty)?,
                (true, false) => self.load(argument, ty)?,
                (true, true) => {
                    let place = self.place(argument)?;
                    results |= self.bit_of(place);
                    place
                }
            });
        }
        self.note(effects | Effects::changing(results));
        let expected = self.ast[function].parameters;
        let expr = (arguments.len() == expected.len()).then(|| self.build().call(function, &arguments))?;
        self.body.last_call = Some(LastCall { expr, writes: self.body.tally.effects.writes, results });
        Some(expr)
    }
}
