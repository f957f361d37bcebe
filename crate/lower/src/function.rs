//! The user's functions, and calls of them.
//!
//! An `in` argument is passed as a value, an `out` or `inout` one as a pointer to a variable of the caller's, and
//! an opaque one as a pointer to the resource. The type of such a pointer can depend on the argument, as it does
//! on an image's format, so a function is lowered once for each signature that it is called with.

use shaderlens_ast::{Ast, ExprId, ExprKind, FunctionId, StmtKind, VariableId};
use shaderlens_base::{Arena, id};
use shaderlens_ir::{Id, Operand, Role, Section};
use shaderlens_types::{Direction, Flags, Storage, Type};
use smallvec::SmallVec;
use spirv::{FunctionControl, Op, StorageClass};

use crate::lowerer::{Operands, Site, is_relaxed};
use crate::types::Form;
use crate::{Lowerer, Place};

id! {
    struct InstanceId;
}

/// Where each pointer argument points, and the form of what is there.
type Pointers = SmallVec<[(StorageClass, Form); 4]>;

/// A function with one signature.
struct Instance {
    function: FunctionId,
    pointers: Pointers,
    /// The `OpFunction`, which is only reserved until the body is lowered.
    id: Id,
    /// Another instance of the same function.
    other: Option<InstanceId>,
}

pub(crate) struct Functions {
    instances: Arena<InstanceId, Instance>,
    latest: Arena<FunctionId, Option<InstanceId>>,
}

impl Functions {
    pub fn new(ast: &Ast) -> Self {
        Self { instances: Arena::default(), latest: Arena::filled(None, ast.functions.len()) }
    }
}

/// The state of the function that is being lowered.
pub(crate) struct Frame {
    pub function: Id,
    pub entry: Id,
    /// The `OpVariable` after which the next one goes.
    pub last_variable: Option<Id>,
    pub block: Id,
    /// Whether `block` has yet to end.
    pub is_reachable: bool,
    /// The selections and loops around the current statement.
    pub depth: usize,
    pub break_to: Option<Id>,
    pub continue_to: Option<Id>,
    pub result_flags: Flags,
}

impl Frame {
    /// The state before the first function.
    pub fn outside() -> Self {
        Self::new(Section::Functions.id(), Section::Globals.id(), Flags::empty())
    }

    fn new(function: Id, entry: Id, result_flags: Flags) -> Self {
        Self {
            function,
            entry,
            last_variable: None,
            block: entry,
            is_reachable: true,
            depth: 0,
            break_to: None,
            continue_to: None,
            result_flags,
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Passing {
    Value,
    Resource,
    Variable(Direction),
}

fn passing(ast: &Ast, parameter: VariableId) -> Passing {
    match ast[parameter].qualifiers.storage {
        _ if ast.facts(ast[parameter].ty).has_opaque => Passing::Resource,
        Storage::Parameter(direction @ (Direction::Out | Direction::InOut)) => Passing::Variable(direction),
        _ => Passing::Value,
    }
}

impl Lowerer<'_> {
    /// Lowers `main`, and then whatever is called, without recursion. Returns the `OpFunction` of `main`.
    pub(crate) fn all_functions(&mut self, main: FunctionId) -> Id {
        let entry = self.instance(main, Pointers::new());
        let mut done = 0;
        while let Some(instance) =
            self.functions.instances.as_slice().get(done).filter(|_| self.error.is_none())
        {
            self.function(instance.function, instance.id, &instance.pointers.clone(), done == 0);
            self.check_size();
            done += 1;
        }
        entry
    }

    fn instance(&mut self, function: FunctionId, pointers: Pointers) -> Id {
        let Functions { instances, latest } = &mut self.functions;
        let mut known = std::iter::successors(latest[function], |&instance| instances[instance].other);
        if let Some(found) = known.find(|&instance| instances[instance].pointers == pointers) {
            return instances[found].id;
        }
        let id = self.module.reserve();
        latest[function] = Some(instances.push(Instance { function, pointers, id, other: latest[function] }));
        id
    }

    fn function(&mut self, function: FunctionId, id: Id, pointers: &[(StorageClass, Form)], is_entry: bool) {
        let ast = self.ast;
        let header = &ast[function];
        self.site = Site { span: header.span, ..Site::default() };
        let Some(body) = header.body else {
            self.unsupported(header.span, format!("`{}` is called, but it has no body", &ast[header.name]));
            return;
        };
        self.module.append(Section::Functions.id(), id);
        self.module[id].span = header.span;
        self.name(id, &ast[header.name]);
        self.mark_relaxed(id, is_relaxed(header.result_qualifiers.precision));
        let entry = self.label(Role::Entry);
        self.frame = Frame::new(id, entry, header.result_qualifiers.flags);

        let result = self.ty(header.result);
        let mut signature = Operands::from_slice(&[result.into()]);
        let mut pointers = pointers.iter().copied();
        for &parameter in &ast[header.parameters] {
            let pointer = if passing(ast, parameter) == Passing::Value { None } else { pointers.next() };
            signature.push(self.parameter(parameter, pointer).into());
        }
        let signature = self.module.intern(Op::TypeFunction, None, &signature);
        self.module.define(id, Op::Function, Some(result), &[FunctionControl::NONE.into(), signature.into()]);

        self.reach(entry);
        self.start(entry);
        if is_entry {
            self.globals();
        }
        self.statement(body);
        self.site.span = shaderlens_base::Span::new(ast[body].span.end.saturating_sub(1), ast[body].span.end);
        self.run_off_end(header.result, result);
        self.variables.forget_locals();
    }

    /// Global initialisers run at the start of `main`, in their order.
    fn globals(&mut self) {
        let ast = self.ast;
        for &item in &ast.items {
            if let StmtKind::Declare { .. } | StmtKind::Requalify(..) = ast[item].kind {
                self.statement(item);
            }
        }
    }

    /// A missing result is undefined in GLSL. Zero is what WebGL gives, and so what shaders rely on unawares.
    fn run_off_end(&mut self, ty: Type, type_id: Id) {
        if ty == Type::Void {
            self.terminate(Op::Return, &[]);
        } else if self.frame.is_reachable {
            let op = if self.ast.facts(ty).has_reference { Op::Undef } else { Op::ConstantNull };
            let value = self.module.intern(op, Some(type_id), &[]);
            self.terminate(Op::ReturnValue, &[value.into()]);
        }
    }

    pub(crate) fn call(&mut self, function: FunctionId, arguments: &[ExprId]) -> Id {
        let ast = self.ast;
        let parameters = &ast[ast[function].parameters];
        let mut operands = Operands::from_slice(&[Operand::Literal(0)]);
        let mut pointers = Pointers::new();
        let mut copies = Vec::new();
        for (position, (&argument, &parameter)) in arguments.iter().zip(parameters).enumerate() {
            let passing = passing(ast, parameter);
            if passing == Passing::Value {
                operands.push(self.value(argument).into());
                continue;
            }
            let mut place = self.place(argument);
            if let Passing::Variable(direction) = passing
                && !self.can_pass_itself(arguments, parameters, position)
            {
                let temporary =
                    self.temporary(ast[parameter].ty, is_relaxed(ast[parameter].qualifiers.precision));
                if direction == Direction::InOut {
                    place = self.settled(place);
                    let value = self.load(&place);
                    self.write_back(&temporary, value, place.value_type());
                }
                copies.push((std::mem::replace(&mut place, temporary.clone()), temporary));
            }
            let pointer = self.pointer(&place);
            if self.module[pointer].op == Op::AccessChain
                && ast.innermost(ast[parameter].ty) == Type::RayQuery
            {
                self.unsupported(
                    ast[argument].span,
                    "SPIR-V can pass a whole array of ray queries, but not a part of one",
                );
            }
            pointers.push((place.class, place.form));
            operands.push(pointer.into());
        }
        operands[0] = self.instance(function, pointers).into();
        let ty = self.ty(ast[function].result);
        let result = self.emit(Op::FunctionCall, ty, &operands);
        if ast[function].result_qualifiers.flags.contains(Flags::NONUNIFORM) {
            self.mark_nonuniform(result);
        }
        self.copy_back(&copies);
        result
    }

    fn copy_back(&mut self, copies: &[(Place, Place)]) {
        for (place, temporary) in copies {
            let value = self.load(temporary);
            self.write_back(place, value, temporary.value_type());
        }
    }

    /// Whether the callee can work on the argument at `position` itself, with no copy in or out: it is a whole
    /// variable that only the caller knows, just like the parameter, and no other argument gets at it.
    fn can_pass_itself(&self, arguments: &[ExprId], parameters: &[VariableId], position: usize) -> bool {
        let ast = self.ast;
        let ExprKind::Variable(variable) = ast[arguments[position]].kind else { return false };
        let (own, parameter) = (&ast[variable], &ast[parameters[position]]);
        let is_alike = matches!(own.qualifiers.storage, Storage::Local | Storage::Parameter(_))
            && own.ty == parameter.ty
            && is_relaxed(own.qualifiers.precision) == is_relaxed(parameter.qualifiers.precision);
        let interferes = |(other, (&argument, &parameter)): (usize, (&ExprId, &VariableId))| {
            let is_written =
                passing(ast, parameter) != Passing::Value && ast.root_variable(argument) == Some(variable);
            other != position && is_written || other > position && ast.has_side_effects(argument)
        };
        is_alike && !arguments.iter().zip(parameters).enumerate().any(interferes)
    }
}
