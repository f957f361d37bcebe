//! Short questions about types and declarations.

use shaderlens_ir::{Id, Module, Operand, Section, Value};
use spirv::{BuiltIn, Decoration, ExecutionMode, ExecutionModel, Op, StorageClass};

use super::inspect::Inspect;
use super::memory::pointee;

/// A kind of 32-bit number, or a boolean.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// `bool`
    Bool,
    /// `int`
    Int,
    /// `uint`
    Uint,
    /// `float`
    Float,
}

/// Questions about types and declarations.
pub trait Query {
    /// The type of `value`.
    fn type_of(&self, value: Id) -> Id;
    /// The type of what `pointer` points to.
    fn target_of(&self, pointer: Id) -> Id;
    /// Where `pointer` points, if it is one.
    fn class_of(&self, pointer: Id) -> Option<StorageClass>;
    /// The type of a component of the vector type `ty`, or else `ty`.
    fn component_type(&self, ty: Id) -> Id;
    /// The number of components of the vector type `ty`, or else 1.
    fn lanes(&self, ty: Id) -> u32;
    /// The kind of number in the scalar or vector type `ty`, whatever its width.
    fn kind(&self, ty: Id) -> Option<Kind>;
    /// Whether `id` is a type, a constant or a global variable.
    fn is_global(&self, id: Id) -> bool;
    /// The components of a scalar or vector constant that cannot be specialised.
    fn numbers(&self, id: Id) -> impl Iterator<Item = Option<f64>>;
    /// The number that `decoration` gives to `id`, or to a member of it.
    fn setting(&self, id: Id, member: Option<u32>, decoration: Decoration) -> Option<u32>;
    /// Whether `id`, or a member of it, has `decoration`.
    fn has(&self, id: Id, member: Option<u32>, decoration: Decoration) -> bool;
    /// The built-in variable that `id`, or a member of it, is.
    fn builtin(&self, id: Id, member: Option<u32>) -> Option<BuiltIn>;
    /// The global variables in any of `classes`.
    fn variables(&self, classes: &[StorageClass]) -> Vec<Id>;
    /// Whether the variable `id` is a storage block, in either of its spellings.
    fn is_storage_block(&self, id: Id) -> bool;
    /// The stage of the entry point.
    fn model(&self) -> Option<ExecutionModel>;
    /// The instruction that declares `mode`.
    fn mode(&self, mode: ExecutionMode) -> Option<Id>;
    /// The first instruction of `function` after its variables.
    fn start_of_code(&self, function: Id) -> Id;
    /// The type of `lanes` numbers of `kind`.
    fn number_type(&mut self, kind: Kind, lanes: u32) -> Id;
    /// The type of `lanes` of `component`.
    fn vector_type(&mut self, component: Id, lanes: u32) -> Id;
}

impl Query for Module {
    fn type_of(&self, value: Id) -> Id {
        self[value].ty.unwrap_or(value)
    }

    fn target_of(&self, pointer: Id) -> Id {
        pointee(self, pointer).unwrap_or(pointer)
    }

    fn class_of(&self, pointer: Id) -> Option<StorageClass> {
        Some(self.pointee(self[pointer].ty?)?.0)
    }

    fn component_type(&self, ty: Id) -> Id {
        self.argument(ty, 0).filter(|_| self[ty].op == Op::TypeVector).unwrap_or(ty)
    }

    fn lanes(&self, ty: Id) -> u32 {
        self.part_count(ty).filter(|_| self[ty].op == Op::TypeVector).unwrap_or(1)
    }

    fn kind(&self, ty: Id) -> Option<Kind> {
        let component = self.component_type(ty);
        match (self[component].op, self.operands(component)) {
            (Op::TypeBool, _) => Some(Kind::Bool),
            (Op::TypeInt, [_, Operand::Literal(0)]) => Some(Kind::Uint),
            (Op::TypeInt, _) => Some(Kind::Int),
            (Op::TypeFloat, _) => Some(Kind::Float),
            _ => None,
        }
    }

    fn is_global(&self, id: Id) -> bool {
        self.parent(id) == Some(Section::Globals.id())
    }

    fn numbers(&self, id: Id) -> impl Iterator<Item = Option<f64>> {
        (0..self.lanes(self.type_of(id)) as usize).map(move |lane| match self[id].op {
            Op::ConstantNull | Op::Undef => Some(0.0),
            op => Some(
                match self.number(if op == Op::ConstantComposite { self.argument(id, lane)? } else { id })? {
                    Value::Bool(value) => value.into(),
                    Value::Int(value) => value as f64,
                    Value::Uint(value) => value as f64,
                    Value::Float(value) => value,
                },
            ),
        })
    }

    fn setting(&self, id: Id, member: Option<u32>, decoration: Decoration) -> Option<u32> {
        self.decoration(id, member, decoration)?.first()?.word()
    }

    fn has(&self, id: Id, member: Option<u32>, decoration: Decoration) -> bool {
        self.decoration(id, member, decoration).is_some()
    }

    fn builtin(&self, id: Id, member: Option<u32>) -> Option<BuiltIn> {
        BuiltIn::from_u32(self.setting(id, member, Decoration::BuiltIn)?)
    }

    fn variables(&self, classes: &[StorageClass]) -> Vec<Id> {
        let is_wanted = |&id: &Id| {
            self[id].op == Op::Variable && self.class_of(id).is_some_and(|class| classes.contains(&class))
        };
        self.section(Section::Globals).filter(is_wanted).collect()
    }

    fn is_storage_block(&self, id: Id) -> bool {
        self.class_of(id) == Some(StorageClass::StorageBuffer)
            || self.has(self.target_of(id), None, Decoration::BufferBlock)
    }

    fn model(&self) -> Option<ExecutionModel> {
        ExecutionModel::from_u32(self.operands(self.first(Section::EntryPoints.id())?).first()?.word()?)
    }

    fn mode(&self, mode: ExecutionMode) -> Option<Id> {
        self.section(Section::ExecutionModes).find(|&id| self.operands(id).get(1) == Some(&mode.into()))
    }

    fn start_of_code(&self, function: Id) -> Id {
        let entry = self.blocks(function).next().unwrap_or(function);
        self.children(entry).find(|&id| self[id].op != Op::Variable).unwrap_or(entry)
    }

    fn number_type(&mut self, kind: Kind, lanes: u32) -> Id {
        let [width, sign] = [32, u32::from(kind == Kind::Int)].map(Operand::Literal);
        let component = match kind {
            Kind::Bool => self.intern(Op::TypeBool, None, &[]),
            Kind::Int | Kind::Uint => self.intern(Op::TypeInt, None, &[width, sign]),
            Kind::Float => self.intern(Op::TypeFloat, None, &[width]),
        };
        self.vector_type(component, lanes)
    }

    fn vector_type(&mut self, component: Id, lanes: u32) -> Id {
        match lanes {
            1 => component,
            _ => self.intern(Op::TypeVector, None, &[component.into(), Operand::Literal(lanes)]),
        }
    }
}
