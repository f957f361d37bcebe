//! Putting values together, and taking them apart.

use shaderlens_ast::{ArraySize, ExprId, ExprKind};
use shaderlens_ir::{Id, Operand};
use shaderlens_opt::Inspect;
use shaderlens_types::{Scalar, StructId, Type};
use spirv::Op;

use super::{Exprs, Operands};
use crate::analysis::Run;
use crate::lifter::{Binding, Lifter};

impl Lifter<'_> {
    /// How many parts SPIR-V sees in `ty`, which counts no padding.
    pub(crate) fn part_count(&self, ty: Type) -> Option<u32> {
        match ty {
            Type::Struct(id) | Type::Reference(id) => {
                Some(self.types.positions.get(&id).map_or(self.ast[id].fields.len(), Vec::len) as u32)
            }
            _ => self.ast.element_of(ty)?.1,
        }
    }

    /// A component, column, element or member of `whole`.
    pub(crate) fn part(&mut self, whole: ExprId, index: u32) -> Option<ExprId> {
        match self.ty_of(whole) {
            Type::Struct(id) | Type::Reference(id) => {
                let position = self.position(id, index)?;
                Some(self.build().member(whole, position))
            }
            // An index out of range is undefined when it runs, but as a constant it would not compile.
            Type::Vector(_, size) => self.swizzle(whole, &[index.min(u32::from(size) - 1) as u8]),
            ty => {
                let last =
                    self.ast.element_of(ty)?.1.map_or(i32::MAX as u32, |count| count.saturating_sub(1));
                let is_open =
                    self.ast.dimensions(ty).next().is_some_and(|size| !matches!(size, ArraySize::Fixed(_)));
                let build = self.build();
                Some(build.index(
                    whole,
                    build.int(if is_open { index.min(i32::MAX as u32) } else { index.min(last) }),
                ))
            }
        }
    }

    pub(crate) fn part_of_copy(&mut self, whole: ExprId, index: u32) -> Option<ExprId> {
        let copy = self.ast.copy_expr(whole);
        self.part(copy, index)
    }

    /// The part of `whole` that the value `index` picks.
    pub(crate) fn index(&mut self, whole: ExprId, index: Id) -> Option<ExprId> {
        if self.module.number(index).is_some() {
            return self.part(whole, self.module.constant_index(index).unwrap_or(0));
        }
        let index = self.index_value(index)?;
        if let Some(known) = self.ast.constant_integer(index) {
            return self.part(whole, known.try_into().unwrap_or(0));
        }
        self.ast.element_of(self.ty_of(whole))?;
        Some(self.build().index(whole, index))
    }

    /// The value of `id` as an `int` or a `uint`, whichever needs no cast.
    pub(crate) fn index_value(&mut self, id: Id) -> Option<ExprId> {
        let index = self.value(id)?;
        let is_index = |expr: ExprId| matches!(self.ty_of(expr), Type::INT | Type::UINT);
        Some(match self.ast[index].kind {
            _ if !is_index(index) => self.cast(index, Scalar::Int),
            ExprKind::Construct(list)
                if let [uncast] = self.ast[list]
                    && is_index(uncast) =>
            {
                uncast
            }
            _ => index,
        })
    }

    pub(super) fn extract(&mut self, it: Operands) -> Option<ExprId> {
        let (whole, mut indices) = (it.id(0)?, it.operands[1..].iter().filter_map(|index| index.word()));
        let first = match self.bindings[whole] {
            Binding::Pair(first, second) => self.read(if indices.next()? == 0 { first } else { second }),
            _ => self.value(whole)?,
        };
        indices.try_fold(first, |whole, index| self.part(whole, index))
    }

    /// The vector of type `ty` whose components come from `runs`.
    pub(crate) fn gather(&mut self, ty: Type, runs: &[Run]) -> Option<ExprId> {
        let (scalar, mut parts) = (ty.scalar()?, Exprs::new());
        for Run { source, lanes } in runs {
            let source = match *source {
                Some(source) => self.value(source)?,
                None => self.zero(Type::Scalar(scalar))?,
            };
            let part = self.swizzle(source, lanes)?;
            // A swizzle of a `bvec` from a block is what its use wants, so the cast is left to that.
            parts.push(if runs.len() == 1 { part } else { self.cast(part, scalar) });
        }
        self.vector(scalar, &parts)
    }

    pub(super) fn compose(&mut self, it: Operands) -> Option<ExprId> {
        let mut parts = Vec::with_capacity(it.operands.len());
        for (index, id) in (0..).zip(it.ids()) {
            let ty = self.part_type(it.ty, index)?;
            parts.push(self.value_as(id, ty)?);
        }
        self.aggregate(it.ty, &parts)
    }

    pub(crate) fn part_type(&self, ty: Type, index: u32) -> Option<Type> {
        match ty {
            Type::Struct(id) | Type::Reference(id) => {
                Some(self.ast.fields_of(id)[self.position(id, index)? as usize].ty)
            }
            _ => Some(self.ast.element_of(ty)?.0),
        }
    }

    /// The value of type `ty` that has `parts`, and zeros for any padding.
    pub(crate) fn aggregate(&mut self, ty: Type, parts: &[ExprId]) -> Option<ExprId> {
        self.part_count(ty).filter(|&count| count as usize == parts.len())?;
        let mut arguments = Vec::with_capacity(parts.len());
        for (index, &part) in (0..).zip(parts) {
            if let Type::Struct(id) = ty {
                self.pad(id, self.position(id, index)? as usize, &mut arguments)?;
            }
            arguments.push(self.convert(part, self.part_type(ty, index)?)?);
        }
        match ty {
            Type::Vector(scalar, _) => return self.vector(scalar, &arguments),
            Type::Struct(id) => self.pad(id, self.ast[id].fields.len(), &mut arguments)?,
            _ => self.protect_literals(&mut arguments),
        }
        Some(self.build().construct(ty, &arguments))
    }

    /// Adds zeros to the `arguments` of a struct's constructor until there are `count`.
    fn pad(&mut self, id: StructId, count: usize, arguments: &mut Vec<ExprId>) -> Option<()> {
        while arguments.len() < count {
            arguments.push(self.zero(self.ast.fields_of(id)[arguments.len()].ty)?);
        }
        Some(())
    }

    /// A copy of a composite with one part changed. It is made in place if the original is not needed any more.
    pub(super) fn update(&mut self, id: Id) -> Option<()> {
        let (module, facts) = (self.module, &self.analysis.facts);
        let (old, new, path) = match (module[id].op, module.operands(id)) {
            (Op::CompositeInsert, &[Operand::Id(new), Operand::Id(old), ref path @ ..]) => (old, new, path),
            (_, &[Operand::Id(old), Operand::Id(new), ref path @ ..]) => (old, new, path),
            _ => return None,
        };
        let variable = self.shared_variable(facts[id].class?)?;
        if facts[old].class != facts[id].class && module[old].op != Op::Undef {
            let value = self.value_as(old, self.ast[variable].ty)?;
            self.set(variable, value)?;
        }
        let whole = self.build().variable(variable);
        let target = path.iter().try_fold(whole, |whole, &index| match index {
            Operand::Id(index) => self.index(whole, index),
            literal => self.part(whole, literal.word()?),
        })?;
        let value = self.value_as(new, self.ty_of(target))?;
        self.assign(target, value);
        Some(())
    }

    /// A specialisation constant that picks the components of vectors.
    pub(crate) fn shuffle_constants(&mut self, it: Operands, op: Op) -> Option<ExprId> {
        let (first, second) = (it.id(0)?, it.id(1)?);
        let mut parts = Vec::new();
        for lane in 0..self.part_count(it.ty)? {
            let (source, index) = match (op, self.module.vector_size(first)) {
                (Op::VectorShuffle, Some(size)) => match it.operands.get(2 + lane as usize)?.word()? {
                    index if index < size => (first, Some(index)),
                    index => (second, Some(index - size)),
                },
                _ if it.operands.len() != 3 => {
                    return self.refuse("a specialisation constant that changes a nested part");
                }
                _ if it.operands[2].word() == Some(lane) => (first, None),
                _ => (second, Some(lane)),
            };
            self.spend_parts(1)?;
            let whole = self.value(source)?;
            parts.push(index.map_or(Some(whole), |index| self.part(whole, index))?);
        }
        self.aggregate(it.ty, &parts)
    }
}
