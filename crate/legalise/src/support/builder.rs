//! Writing new code.

use std::ops::{Deref, DerefMut};

use shaderlens_base::Span;
use shaderlens_ir::{Id, Operand, Role, Section, Value};
use shaderlens_opt::{Editor, Kind, Operands, Query};
use smallvec::SmallVec;
use spirv::{FunctionControl, GlslStd450Op, Op, StorageClass};

pub type Values = SmallVec<[Id; 4]>;

/// Adds instructions before one that is there, with its source.
pub struct Builder<'e, 'a> {
    pub editor: &'e mut Editor<'a>,
    pub place: Id,
}

impl<'e, 'a> Builder<'e, 'a> {
    pub fn before(editor: &'e mut Editor<'a>, place: Id) -> Self {
        Self { editor, place }
    }

    pub fn emit(&mut self, op: Op, ty: Option<Id>, operands: &[Operand]) -> Id {
        let (place, span) = (self.place, self[self.place].span);
        let id = self.create(op, ty, operands, span);
        self.move_before(place, id);
        id
    }

    pub fn op(&mut self, op: Op, ty: Id, values: &[Id]) -> Id {
        self.emit(op, Some(ty), &operands(values))
    }

    /// An operation whose result has the type of `left`.
    pub fn binary(&mut self, op: Op, left: Id, right: Id) -> Id {
        self.op(op, self.type_of(left), &[left, right])
    }

    /// The same with a constant on the right.
    pub fn with(&mut self, op: Op, left: Id, right: i64) -> Id {
        let right = self.filled(self.type_of(left), right as f64);
        self.binary(op, left, right)
    }

    pub fn compare(&mut self, op: Op, left: Id, right: Id) -> Id {
        let ty = self.like(Kind::Bool, left);
        self.op(op, ty, &[left, right])
    }

    pub fn compare_with(&mut self, op: Op, left: Id, right: i64) -> Id {
        let right = self.filled(self.type_of(left), right as f64);
        self.compare(op, left, right)
    }

    pub fn select(&mut self, condition: Id, then: Id, otherwise: Id) -> Id {
        self.op(Op::Select, self.type_of(then), &[condition, then, otherwise])
    }

    pub fn glsl(&mut self, function: GlslStd450Op, ty: Id, values: &[Id]) -> Id {
        let mut all = Operands::from_slice(&[self.import("GLSL.std.450").into(), function.into()]);
        all.extend(operands(values));
        self.emit(Op::ExtInst, Some(ty), &all)
    }

    /// `value` as the type `ty`, which has as many bits.
    pub fn bitcast(&mut self, ty: Id, value: Id) -> Id {
        if self.type_of(value) == ty { value } else { self.op(Op::Bitcast, ty, &[value]) }
    }

    /// The bits of the 32-bit `value` as numbers of `kind`.
    pub fn bits_as(&mut self, kind: Kind, value: Id) -> Id {
        let ty = self.like(kind, value);
        self.bitcast(ty, value)
    }

    pub fn extract(&mut self, whole: Id, index: u32) -> Id {
        let Some(ty) = self.part_type(self.type_of(whole), index) else { return whole };
        self.emit(Op::CompositeExtract, Some(ty), &[whole.into(), Operand::Literal(index)])
    }

    /// `count` components of `vector` from `first` on.
    pub fn slice(&mut self, vector: Id, first: u32, count: u32) -> Id {
        let component = self.component_type(self.type_of(vector));
        match count {
            _ if count == self.lanes(self.type_of(vector)) => vector,
            1 => self.extract(vector, first),
            _ => {
                let (ty, mut all) = (self.vector_type(component, count), operands(&[vector, vector]));
                all.extend((first..first + count).map(Operand::Literal));
                self.emit(Op::VectorShuffle, Some(ty), &all)
            }
        }
    }

    pub fn construct(&mut self, ty: Id, parts: &[Id]) -> Id {
        match *parts {
            [only] if self.type_of(only) == ty => only,
            _ => self.op(Op::CompositeConstruct, ty, parts),
        }
    }

    pub fn load(&mut self, pointer: Id) -> Id {
        self.op(Op::Load, self.target_of(pointer), &[pointer])
    }

    pub fn store(&mut self, pointer: Id, value: Id) {
        self.emit(Op::Store, None, &[pointer.into(), value.into()]);
    }

    /// A pointer to the part of `base`, of type `ty`, that `indices` choose.
    pub fn chain(&mut self, base: Id, indices: &[Id], ty: Id) -> Id {
        let Some(class) = self.class_of(base).filter(|_| !indices.is_empty()) else { return base };
        let (ty, mut all) = (self.pointer_type(class, ty), operands(indices));
        all.insert(0, base.into());
        self.emit(Op::AccessChain, Some(ty), &all)
    }

    pub fn call(&mut self, function: Id, arguments: &[Id]) -> Id {
        let mut all = operands(arguments);
        all.insert(0, function.into());
        self.emit(Op::FunctionCall, self[function].ty, &all)
    }

    /// The type of numbers of `kind` with as many components as `value`.
    pub fn like(&mut self, kind: Kind, value: Id) -> Id {
        let lanes = self.lanes(self.type_of(value));
        self.number_type(kind, lanes)
    }

    pub fn uint(&mut self, value: u32) -> Id {
        let ty = self.number_type(Kind::Uint, 1);
        self.constant(ty, Value::Uint(value.into()))
    }

    /// The scalar or vector constant with `value` in each component.
    pub fn filled(&mut self, ty: Id, value: f64) -> Id {
        let number = match self.kind(ty) {
            Some(Kind::Bool) => Value::Bool(value != 0.0),
            Some(Kind::Int) => Value::Int(value as i64),
            Some(Kind::Uint) => Value::Uint(value as u64),
            _ => Value::Float(value),
        };
        let (component, lanes) = (self.component_type(ty), self.lanes(ty) as usize);
        let scalar = self.constant(component, number);
        match lanes {
            1 => scalar,
            _ => self.intern(Op::ConstantComposite, Some(ty), &Operands::from_elem(scalar.into(), lanes)),
        }
    }

    /// A new variable of the function that the code is in.
    pub fn variable(&mut self, ty: Id) -> Id {
        let (ty, span) = (self.pointer_type(StorageClass::Function, ty), self[self.place].span);
        let variable = self.create(Op::Variable, Some(ty), &[StorageClass::Function.into()], span);
        let function = self.parent(self.place).and_then(|label| self.parent(label));
        if let Some(entry) = function.and_then(|function| self.blocks(function).next()) {
            self.insert(entry, None, variable);
        }
        variable
    }
}

impl<'a> Deref for Builder<'_, 'a> {
    type Target = Editor<'a>;

    fn deref(&self) -> &Editor<'a> {
        self.editor
    }
}

impl<'a> DerefMut for Builder<'_, 'a> {
    fn deref_mut(&mut self) -> &mut Editor<'a> {
        self.editor
    }
}

pub fn operands(values: &[Id]) -> Operands {
    values.iter().copied().map(Operand::Id).collect()
}

/// Adds a function that has no blocks yet, and returns it with its parameters.
pub fn add_function(editor: &mut Editor<'_>, result: Id, parameters: &[Id], span: Span) -> (Id, Values) {
    let mut signature = operands(parameters);
    signature.insert(0, result.into());
    let signature = editor.intern(Op::TypeFunction, None, &signature);
    let header = [FunctionControl::NONE.into(), signature.into()];
    let function = editor.push(Section::Functions.id(), Op::Function, Some(result), &header, span);
    let add = |&ty: &Id| editor.push(function, Op::FunctionParameter, Some(ty), &[], span);
    (function, parameters.iter().map(add).collect())
}

/// Adds a block that holds only `OpUnreachable` to `function`, and returns both.
pub fn add_block(editor: &mut Editor<'_>, function: Id, role: Role) -> (Id, Id) {
    let label = editor.new_label(role, editor[function].span);
    editor.append(function, label);
    (label, editor.emit_last(label, Op::Unreachable, &[]))
}

/// Makes `terminator` return `value`, or nothing if that has no type but `void`.
pub fn return_value(editor: &mut Editor<'_>, terminator: Id, value: Id) {
    match editor[value].ty.filter(|&ty| editor[ty].op != Op::TypeVoid) {
        Some(_) => editor.define(terminator, Op::ReturnValue, None, &[value.into()]),
        None => editor.define(terminator, Op::Return, None, &[]),
    }
}
