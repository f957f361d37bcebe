//! Variables: what each stands for, and making those that need memory.

mod builtin;
mod decoration;
mod feedback;
mod usage;

use rustc_hash::FxHashMap;
use shaderlens_ast::{Ast, Constness, ExprId, LayoutKey, Qualifiers, Variable, VariableId};
use shaderlens_base::Arena;
use shaderlens_interface::Rules;
use shaderlens_ir::{Id, Section};
use shaderlens_types::{Flags, Storage, Type};
use spirv::{Capability, Op, StorageClass};

use self::builtin::Builtins;
use self::usage::Usage;
use crate::lowerer::is_relaxed;
use crate::types::Form;
use crate::{Lowerer, Place, Target};

/// What a variable stands for.
#[derive(Clone, Copy)]
enum Binding {
    /// Nothing yet: it gets its memory when it is first used.
    None,
    /// The one value that it ever has.
    Value(Id),
    /// A pointer to its memory.
    Memory(Id, StorageClass, Form),
}

pub(crate) struct Variables {
    bindings: Arena<VariableId, Binding>,
    usage: Arena<VariableId, Usage>,
    /// The variables that have memory in the current function.
    locals: Vec<VariableId>,
    /// Every global `OpVariable`, with its storage class.
    pub globals: Vec<(Id, StorageClass)>,
    /// The outputs that transform feedback captures, each with its `OpVariable`.
    captured: Vec<(VariableId, Id)>,
    /// The variable that holds each constant that is indexed at run time.
    tables: FxHashMap<Id, Id>,
    builtins: Builtins,
}

impl Variables {
    pub fn new(ast: &Ast) -> Self {
        Self {
            bindings: Arena::filled(Binding::None, ast.variables.len()),
            usage: usage::find(ast),
            locals: Vec::new(),
            globals: Vec::with_capacity(16),
            captured: Vec::new(),
            tables: FxHashMap::default(),
            builtins: Builtins::default(),
        }
    }

    /// The variable through which the shader uses `builtin`, if it does.
    pub fn declaration_of(&self, ast: &Ast, builtin: shaderlens_builtins::Variable) -> Option<VariableId> {
        self.builtins.iter().find(|known| known.0 == builtin)?;
        ast.variables
            .ids()
            .find(|&variable| ast[variable].builtin.is_some_and(|own| own.canonical() == builtin))
    }

    /// A function can be lowered more than once, and needs new variables each time.
    pub fn forget_locals(&mut self) {
        self.locals.drain(..).for_each(|variable| self.bindings[variable] = Binding::None);
    }
}

fn is_local(storage: Storage) -> bool {
    matches!(storage, Storage::Local | Storage::Parameter(_))
}

impl Lowerer<'_> {
    /// Runs the declaration of `variable`.
    pub(crate) fn declare(&mut self, variable: VariableId) {
        let Variable { qualifiers, init, builtin, ty, .. } = self.ast[variable];
        let is_const = qualifiers.flags.contains(Flags::CONST);
        match (qualifiers.storage, init) {
            _ if builtin.is_some() && !is_const => {}
            (Storage::Local | Storage::Global, None) => {}
            (Storage::Local | Storage::Global, Some(init)) => {
                let constant_id = self.ast.layout_value(qualifiers.layout, LayoutKey::ConstantId);
                let value = match (constant_id, &self.ast[self.ast[init].value]) {
                    (Some(constant_id), &[default]) => self.spec_constant(ty, default, constant_id),
                    // Each use of a constant has its value.
                    _ if is_const && self.ast[init].constness == Constness::Constant => return,
                    _ => self.value(init),
                };
                self.initialize(variable, value);
            }
            // What the stage shows to the outside is there whether or not it is used.
            _ => drop(self.bound_place(variable)),
        }
    }

    /// Makes `variable` usable where its declaration is jumped over.
    pub(crate) fn declare_for_later_cases(&mut self, variable: VariableId) {
        let Variable { qualifiers, init, .. } = self.ast[variable];
        if qualifiers.flags.contains(Flags::CONST)
            && init.is_some_and(|init| self.ast[init].constness != Constness::Runtime)
        {
            self.declare(variable);
        } else {
            self.variables.usage[variable].is_written = true;
        }
    }

    /// Gives `variable` its first value, which takes its place unless it needs memory.
    fn initialize(&mut self, variable: VariableId, value: Id) {
        let ast = self.ast;
        let Variable { qualifiers, name, ty, .. } = ast[variable];
        let (usage, op) = (self.variables.usage[variable], self.module[value].op);
        let needs_memory = usage.is_written
            || qualifiers.flags.contains(Flags::NONUNIFORM)
            || !op.is_constant() && (usage.is_indexed || !is_local(qualifiers.storage));
        if needs_memory {
            if op.is_constant() && !is_local(qualifiers.storage) {
                let id = self.global(variable, Some(value));
                self.variables.bindings[variable] = Binding::Memory(id, StorageClass::Private, Form::Plain);
            } else {
                let place = self.bound_place(variable);
                self.store(&place, value);
            }
            return;
        }
        self.variables.bindings[variable] = Binding::Value(value);
        if qualifiers.flags.contains(Flags::PRECISE) {
            self.pending.precise.push(value);
        }
        // Plain numbers are shared with all other uses, and read best as what they are.
        let is_shared =
            self.module.number(value).is_some() || op == Op::ConstantComposite && ty.scalar().is_some();
        if let Some(name) = name.filter(|_| !is_shared && self.module.name(value).is_none()) {
            self.name(value, &ast[name]);
        }
    }

    /// Adds a parameter to the current function and returns its type. It is a pointer if `pointer` says where to.
    pub(crate) fn parameter(&mut self, parameter: VariableId, pointer: Option<(StorageClass, Form)>) -> Id {
        let Variable { ty, span, qualifiers, .. } = self.ast[parameter];
        let type_id = match pointer {
            Some((class, form)) => self.pointer_type(class, ty, form),
            None => self.ty(ty),
        };
        let id = self.module.push(self.frame.function, Op::FunctionParameter, Some(type_id), &[], span);
        self.describe(id, parameter);
        match pointer {
            Some((class, form)) => {
                self.decorate_aliasing(id, ty, qualifiers.flags, true);
                let is_out = qualifiers.storage == Storage::Parameter(shaderlens_types::Direction::Out);
                self.module[id].marks.set(shaderlens_ir::Marks::OUT_ONLY, is_out);
                self.variables.bindings[parameter] = Binding::Memory(id, class, form);
            }
            None => {
                self.decorate_aliasing(id, ty, qualifiers.flags, false);
                self.initialize(parameter, id);
            }
        }
        type_id
    }

    /// The value of the expression `expr`, which is `variable`.
    pub(crate) fn variable_value(&mut self, expr: ExprId, variable: VariableId) -> Id {
        if let Binding::Value(value) = self.variables.bindings[variable] {
            return value;
        }
        let place = self.variable_place(expr, variable);
        self.load(&place)
    }

    /// The place of the expression `expr`, which is `variable`.
    pub(crate) fn variable_place(&mut self, expr: ExprId, variable: VariableId) -> Place {
        let node = &self.ast[expr];
        if node.constness == Constness::Constant {
            return Place::value(self.value(expr), node.ty).qualified(&self.ast[variable].qualifiers);
        }
        self.bound_place(variable)
    }

    pub(crate) fn bound_place(&mut self, variable: VariableId) -> Place {
        let Variable { ty, ref qualifiers, .. } = self.ast[variable];
        match self.variables.bindings[variable] {
            Binding::Value(value) => Place::value(value, ty),
            Binding::Memory(pointer, class, form) => Place::memory(pointer, class, ty, form),
            Binding::None => self.bind(variable),
        }
        .qualified(qualifiers)
    }

    /// Makes what `variable` stands for, at its first use.
    #[inline(never)]
    fn bind(&mut self, variable: VariableId) -> Place {
        let Variable { ty, qualifiers, builtin, init, .. } = self.ast[variable];
        if let Some(place) = builtin.and_then(|builtin| self.computed_builtin(variable, builtin)) {
            return place;
        }
        let known = init.filter(|&init| self.ast[init].constness == Constness::Constant);
        // A constant has no binding of its own, but a pass may have made a use of it that lacks the value.
        if let Some(init) = known.filter(|_| qualifiers.flags.contains(Flags::CONST)) {
            return Place::value(self.value(init), ty);
        }
        let (class, form) = self.storage_of(variable);
        let id = if class == StorageClass::Function {
            let id = self.local(ty, qualifiers.flags);
            self.describe(id, variable);
            self.variables.locals.push(variable);
            id
        } else {
            let default =
                known.filter(|_| qualifiers.storage == Storage::Uniform).map(|init| self.value(init));
            self.global(variable, default)
        };
        self.variables.bindings[variable] = Binding::Memory(id, class, form);
        Place::memory(id, class, ty, form)
    }

    fn storage_of(&self, variable: VariableId) -> (StorageClass, Form) {
        let ast = self.ast;
        let Variable { ty, qualifiers: Qualifiers { storage, layout, .. }, builtin, .. } = ast[variable];
        let block = match ast.innermost(ty) {
            Type::Struct(id) if ast[id].block.is_some() => Some((id, Form::Laid(Rules::of_block(ast, id)))),
            _ => None,
        };
        match (storage, block) {
            (Storage::Local | Storage::Parameter(_), _) => (StorageClass::Function, Form::Plain),
            // The members of `gl_in` and `gl_out` are variables of their own.
            (Storage::Input | Storage::Output, Some(_)) if builtin.is_some() => {
                (StorageClass::Private, Form::Plain)
            }
            (Storage::Global, _) => (StorageClass::Private, Form::Plain),
            (Storage::Input, _) => (StorageClass::Input, Form::Plain),
            (Storage::Output, _) => (StorageClass::Output, Form::Plain),
            (Storage::Shared, _) => (StorageClass::Workgroup, Form::Plain),
            (_, Some((_, form))) if ast.layout_has(layout, LayoutKey::PushConstant) => {
                (StorageClass::PushConstant, form)
            }
            (Storage::Buffer, Some((id, form))) if !self.is_buffer_block(id) => {
                (StorageClass::StorageBuffer, form)
            }
            (_, Some((_, form))) => (StorageClass::Uniform, form),
            _ if ast.innermost(ty) == Type::AtomicCounter => (StorageClass::AtomicCounter, Form::Plain),
            _ => (StorageClass::UniformConstant, ast.layout_format(layout).map_or(Form::Plain, Form::Format)),
        }
    }

    fn global(&mut self, variable: VariableId, initial: Option<Id>) -> Id {
        let Variable { ty, qualifiers, builtin, span, .. } = self.ast[variable];
        let outer = std::mem::replace(&mut self.site.span, span);
        let (class, form) = self.storage_of(variable);
        let id = match builtin {
            Some(builtin) => self.builtin_variable(builtin, ty, class, qualifiers.flags),
            None => self.global_of(class, ty, form, initial),
        };
        self.describe(id, variable);
        match class {
            StorageClass::Private => self.decorate_aliasing(id, ty, qualifiers.flags, true),
            StorageClass::Input | StorageClass::Output => self.decorate_varying(id, variable),
            StorageClass::Workgroup => {}
            _ => self.decorate_resource(id, variable),
        }
        match class {
            StorageClass::AtomicCounter => self.require(Capability::AtomicStorage),
            StorageClass::StorageBuffer => {
                self.require_extension("SPV_KHR_storage_buffer_storage_class", Some(Target::Vulkan11));
            }
            _ => {}
        }
        self.site.span = outer;
        id
    }

    fn global_of(&mut self, class: StorageClass, ty: Type, form: Form, initial: Option<Id>) -> Id {
        let pointer = self.pointer_type(class, ty, form);
        let id = match initial {
            Some(value) => {
                self.module.add(Section::Globals, Op::Variable, Some(pointer), &[class.into(), value.into()])
            }
            None => self.module.add(Section::Globals, Op::Variable, Some(pointer), &[class.into()]),
        };
        self.module[id].span = self.site.span;
        self.variables.globals.push((id, class));
        self.require_narrow_storage(ty, class);
        id
    }

    fn local(&mut self, ty: Type, flags: Flags) -> Id {
        let class = StorageClass::Function;
        let pointer = self.pointer_type(class, ty, Form::Plain);
        let id = self.module.create(Op::Variable, Some(pointer), &[class.into()], self.site.span);
        self.module.insert(self.frame.entry, self.frame.last_variable.replace(id), id);
        self.decorate_aliasing(id, ty, flags, true);
        id
    }

    /// A new variable in the current function.
    pub(crate) fn temporary(&mut self, ty: Type, relaxed: bool) -> Place {
        let id = self.local(ty, Flags::empty());
        self.mark_relaxed(id, relaxed);
        Place::memory(id, StorageClass::Function, ty, Form::Plain).relaxed(relaxed)
    }

    /// The variable that holds the constant `value`, and is never written.
    pub(crate) fn constant_table(&mut self, value: Id, ty: Type) -> Id {
        self.variables.tables.get(&value).copied().unwrap_or_else(|| {
            let table = self.global_of(StorageClass::Private, ty, Form::Plain, Some(value));
            self.variables.tables.insert(value, table);
            table
        })
    }

    fn pointer_type(&mut self, class: StorageClass, ty: Type, form: Form) -> Id {
        let pointee = self.stored_type(ty, form);
        self.module.pointer_type(class, pointee)
    }

    /// Gives `id` the name, source and precision of `variable`.
    fn describe(&mut self, id: Id, variable: VariableId) {
        let Variable { name, span, qualifiers, .. } = self.ast[variable];
        if let Some(name) = name {
            self.name(id, &self.ast[name]);
        }
        self.module[id].span = span;
        self.mark_relaxed(id, is_relaxed(qualifiers.precision));
    }
}
