//! Constants.

use shaderlens_ast::{ExprId, VariableId};
use shaderlens_base::limits;
use shaderlens_eval as eval;
use shaderlens_ir::Id;
use shaderlens_types::{Flags, Scalar, Storage, Type, Value};
use spirv::Op;

use crate::lifter::{Binding, Lifter};

/// The most numbers in a constant that is written where it is used, if it has several uses or is indexed.
const INLINE_SCALARS: u64 = 16;

impl Lifter<'_> {
    /// The scalar of type `ty` that is nearest to `number`.
    pub(crate) fn number(&mut self, ty: Type, number: Value) -> ExprId {
        let value = eval::convert(number, ty.scalar().unwrap_or(Scalar::Int));
        self.literal(ty, [value])
    }

    /// The constant `id`. What is undefined is zero.
    pub(crate) fn constant(&mut self, id: Id) -> Option<ExprId> {
        let ty = self.type_of(id)?;
        self.constant_as(id, ty)
    }

    /// The same, as a `ty` if it has that shape.
    pub(crate) fn constant_as(&mut self, id: Id, ty: Type) -> Option<ExprId> {
        self.body.tally.size += 1;
        if let (Some(number), Type::Scalar(_)) = (self.module.number(id), ty) {
            return Some(self.number(ty, number));
        }
        let facts = self.ast.facts(ty);
        if facts.has_opaque || facts.has_open_size {
            return self.refuse(format!("a constant of type `{}`", self.ast.type_name(ty)));
        }
        if facts.has_reference {
            return self.zero(ty);
        }
        self.spend_numbers(facts.scalars)?;
        let mut values = Vec::with_capacity(facts.scalars as usize);
        self.push_values(Some(id), ty, &mut values)?;
        let literal = self.literal(ty, values);
        if facts.scalars <= INLINE_SCALARS || self.analysis.facts[id].uses <= 1 {
            self.body.tally.size += facts.scalars as u32 / 4;
            return Some(literal);
        }
        let variable = self.named_constant(id, "constant", literal);
        Some(self.build().variable(variable))
    }

    pub(super) fn spend_numbers(&mut self, count: u64) -> Option<()> {
        self.types.numbers += count;
        let limit = limits::CONSTANT_SCALARS;
        if self.types.numbers > limit as u64 {
            return self
                .fail(format!("the shader's constants hold more than {limit} numbers, which is the limit"));
        }
        Some(())
    }

    /// Declares a global that stands for `id` from now on. It is `const` if `value` is constant.
    pub(super) fn named_constant(&mut self, id: Id, fallback: &str, value: ExprId) -> VariableId {
        let (name, ty) =
            (self.names.global(&mut self.ast, self.module.name(id), fallback), self.ty_of(value));
        let mut qualifiers = self.qualifiers(Storage::Global, ty, self.is_relaxed(id));
        qualifiers.flags.set(Flags::CONST, self.ast[value].constness != shaderlens_ast::Constness::Runtime);
        let variable = self.add_variable(Some(name), ty, qualifiers);
        self.declare(variable, Some(value));
        self.bindings[id] = Binding::Variable(variable);
        variable
    }

    /// Appends the components of the constant `id` as a `ty`. No constant stands for zero.
    fn push_values(&self, id: Option<Id>, ty: Type, values: &mut Vec<Value>) -> Option<()> {
        let module = self.module;
        let id = id.filter(|&id| !matches!(module[id].op, Op::ConstantNull | Op::Undef));
        if let Type::Scalar(scalar) = ty {
            let value = id.map_or(Some(Value::Int(0)), |id| module.number(id))?;
            values.push(eval::convert(value, scalar));
            return Some(());
        }
        let part = |index: usize| match id.map(|id| (module[id].op, module.operands(id))) {
            Some((Op::ConstantCompositeReplicateEXT, [only])) => only.id().map(Some),
            Some((_, parts)) => parts.get(index)?.id().map(Some),
            None => Some(None),
        };
        if let Type::Struct(own) = ty {
            let mut index = 0;
            for (position, field) in (0..).zip(self.ast.fields_of(own)) {
                let is_padding = self.position(own, index as u32) != Some(position);
                self.push_values(if is_padding { None } else { part(index)? }, field.ty, values)?;
                index += usize::from(!is_padding);
            }
            return Some(());
        }
        let (element, count) = self.ast.element_of(ty)?;
        (0..count? as usize).try_for_each(|index| self.push_values(part(index)?, element, values))
    }

    pub(crate) fn zero(&mut self, ty: Type) -> Option<ExprId> {
        let facts = self.ast.facts(ty);
        if let Type::Reference(_) = ty {
            let address = self.zero(Type::Vector(Scalar::Uint, 2))?;
            return self.reference_cast(address, ty);
        }
        self.spend_numbers(facts.scalars)?;
        if !facts.has_reference {
            let mut values = Vec::new();
            self.push_values(None, ty, &mut values)?;
            return Some(self.literal(ty, values));
        }
        let parts = (0..self.part_count(ty)?).map(|index| self.zero(self.part_type(ty, index)?));
        let parts: Vec<_> = parts.collect::<Option<_>>()?;
        self.aggregate(ty, &parts)
    }
}
