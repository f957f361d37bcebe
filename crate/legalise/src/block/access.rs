//! Loads and stores in a block that has a new [`Shape`].

use shaderlens_ir::{Id, Module};
use shaderlens_opt::{Inspect, Kind, Query};
use smallvec::SmallVec;
use spirv::Op;

use super::shape::{Form, Layout, ROW, Shape, WORD};
use crate::support::builder::{Builder, Values};

/// A part of a block.
#[derive(Clone)]
pub struct Place<'s> {
    variable: Id,
    is_uniform: bool,
    /// The part as the code knows it.
    layout: Layout,
    /// The shape that it is, or lies in.
    shape: &'s Shape,
    /// The way to it in the new type, or to the words that it lies in.
    indices: Values,
    /// Its offset in those words: a constant, and indices that each count steps of so many bytes.
    bytes: u32,
    steps: SmallVec<[(Id, u32); 2]>,
}

impl<'s> Place<'s> {
    /// All of `variable`, which had the type `ty`.
    pub fn whole(builder: &mut Builder<'_, '_>, variable: Id, ty: Id, mut shape: &'s Shape) -> Self {
        let (mut indices, is_uniform) = (Values::new(), !builder.is_storage_block(variable));
        if let Form::Wrapped(words) = &shape.form {
            indices.push(builder.uint(0));
            shape = words;
        }
        Self {
            variable,
            is_uniform,
            layout: Layout::of(ty),
            shape,
            indices,
            bytes: 0,
            steps: SmallVec::new(),
        }
    }

    pub fn part(mut self, builder: &mut Builder<'_, '_>, index: Id) -> Self {
        let constant = builder.constant_index(index);
        let (layout, offset, step) = if builder[self.layout.ty].op == Op::TypeStruct {
            let (member, offset) = self.layout.member(builder, constant.unwrap_or(0));
            (member, offset, 0)
        } else {
            let (element, step) = self.layout.element(builder);
            (element, constant.unwrap_or(0).wrapping_mul(step), step)
        };
        match &self.shape.form {
            Form::Words(_) => {
                self.bytes = self.bytes.wrapping_add(offset);
                self.steps.extend(constant.is_none().then_some((index, step)));
            }
            Form::Struct(members)
                if let Some((position, shape)) = members.get(constant.unwrap_or(0) as usize) =>
            {
                self.indices.push(builder.uint(*position));
                self.shape = shape;
            }
            form => {
                self.indices.push(index);
                self.shape = if let Form::Array(element) = form { element } else { self.shape };
            }
        }
        Self { layout, ..self }
    }

    fn parts(&self, module: &Module) -> std::ops::Range<u32> {
        0..module.part_count(self.layout.ty).unwrap_or(0)
    }

    fn nth(&self, builder: &mut Builder<'_, '_>, index: u32) -> Self {
        let index = builder.uint(index);
        self.clone().part(builder, index)
    }

    /// A pointer to it, if it is still there as a value of its own type.
    pub fn pointer(&self, builder: &mut Builder<'_, '_>) -> Option<Id> {
        match self.shape.form {
            Form::Same => Some(builder.chain(self.variable, &self.indices, self.layout.ty)),
            Form::Words(scalar) if scalar == self.layout.ty => Some(self.word(builder, scalar)),
            _ => None,
        }
    }

    /// Gives `None` once the module has grown to `most` instructions.
    pub fn load(&self, builder: &mut Builder<'_, '_>, most: usize) -> Option<Id> {
        if let Some(pointer) = self.pointer(builder) {
            return Some(builder.load(pointer));
        }
        if let Form::Words(scalar) = self.shape.form
            && let Some(bits) = self.load_together(builder, scalar)
        {
            return Some(builder.bitcast(self.layout.ty, bits));
        }
        let all = self.parts(builder);
        let load =
            |index| if builder.bound() < most { self.nth(builder, index).load(builder, most) } else { None };
        let parts: Values = all.map(load).collect::<Option<_>>()?;
        Some(builder.construct(self.layout.ty, &parts))
    }

    /// Loads a scalar, or a vector that is known to lie in one row of a uniform block.
    fn load_together(&self, builder: &mut Builder<'_, '_>, scalar: Id) -> Option<Id> {
        let (lanes, first) =
            (builder.kind(self.layout.ty).map(|_| builder.lanes(self.layout.ty))?, self.bytes % ROW / WORD);
        if lanes == 1 {
            let word = self.word(builder, scalar);
            return Some(builder.load(word));
        }
        if !self.is_uniform
            || !self.steps_by_rows()
            || self.layout.row_step.is_some()
            || first + lanes > ROW / WORD
        {
            return None;
        }
        let (mut indices, ty) = (self.indices.clone(), builder.vector_type(scalar, ROW / WORD));
        indices.push(self.offset(builder, ROW));
        let row = builder.chain(self.variable, &indices, ty);
        let row = builder.load(row);
        Some(builder.slice(row, first, lanes))
    }

    /// Gives `None` once the module has grown to `most` instructions.
    pub fn store(&self, builder: &mut Builder<'_, '_>, value: Id, most: usize) -> Option<()> {
        match (self.pointer(builder), &self.shape.form) {
            (Some(pointer), _) => builder.store(pointer, value),
            (None, &Form::Words(scalar)) if builder.part_count(self.layout.ty).is_none() => {
                let (word, bits) = (self.word(builder, scalar), builder.bitcast(scalar, value));
                builder.store(word, bits);
            }
            _ => {
                for index in self.parts(builder) {
                    let part = (builder.bound() < most).then(|| builder.extract(value, index))?;
                    self.nth(builder, index).store(builder, part, most)?;
                }
            }
        }
        Some(())
    }

    /// The number of elements of this runtime array.
    pub fn length(&self, builder: &mut Builder<'_, '_>) -> Option<Id> {
        let (member, ty) =
            (builder.constant_index(*self.indices.first()?)?, builder.number_type(Kind::Uint, 1));
        let length = builder.emit(
            Op::ArrayLength,
            Some(ty),
            &[self.variable.into(), shaderlens_ir::Operand::Literal(member)],
        );
        let Form::Words(_) = self.shape.form else { return Some(length) };
        let words =
            if self.bytes == 0 { length } else { builder.with(Op::ISub, length, (self.bytes / WORD).into()) };
        Some(builder.with(Op::UDiv, words, (self.layout.element(builder).1 / WORD).into()))
    }

    fn steps_by_rows(&self) -> bool {
        self.steps.iter().all(|(_, step)| step.is_multiple_of(ROW))
    }

    /// A pointer to its first word.
    fn word(&self, builder: &mut Builder<'_, '_>, scalar: Id) -> Id {
        let mut indices = self.indices.clone();
        if self.is_uniform && self.steps_by_rows() {
            indices.extend([self.offset(builder, ROW), builder.uint(self.bytes % ROW / WORD)]);
        } else if self.is_uniform {
            let word = self.offset(builder, WORD);
            let word = builder.bits_as(Kind::Uint, word);
            indices.extend([Op::UDiv, Op::UMod].map(|op| builder.with(op, word, (ROW / WORD).into())));
        } else {
            indices.push(self.offset(builder, WORD));
        }
        builder.chain(self.variable, &indices, scalar)
    }

    /// Its offset in whole `unit`s.
    fn offset(&self, builder: &mut Builder<'_, '_>, unit: u32) -> Id {
        let mut sum = (self.bytes >= unit).then(|| builder.uint(self.bytes / unit));
        for &(index, step) in &self.steps {
            let term = if step == unit { index } else { builder.with(Op::IMul, index, (step / unit).into()) };
            sum = Some(sum.map_or(term, |sum| builder.binary(Op::IAdd, term, sum)));
        }
        sum.unwrap_or_else(|| builder.uint(0))
    }
}
