//! Specialisation constants, and the expressions on them.

use shaderlens_ast::{ArraySize, Constness, ExprId, ExprKind, LayoutKey};
use shaderlens_base::List;
use shaderlens_eval::{self as eval, Operand as Constant};
use shaderlens_ir::{Id, Operand, Operation};
use shaderlens_types::{Scalar, Type, Value};
use smallvec::SmallVec;
use spirv::Op;

use super::Decorations;
use super::stage::LOCAL_SIZES;
use crate::body::Effects;
use crate::expr::Operands;
use crate::lifter::{Binding, Lifter};

/// The most nodes in an expression that has no name and is written where it is used.
const INLINE_NODES: u32 = 12;

impl Lifter<'_> {
    pub(super) fn specialization_constant(&mut self, id: Id) -> Option<()> {
        let (decorations, ty) = (Decorations::of(self.module, id), self.type_of(id)?);
        let constant_id = decorations.value(LayoutKey::ConstantId);
        if let Some(variable) =
            constant_id.and_then(|constant_id| self.written_specialization(id, constant_id))
        {
            self.bindings[id] = Binding::Variable(variable);
            return Some(());
        }
        let is_size =
            |&(_, key): &(_, LayoutKey)| self.ast.layout_value(self.ast.input_layout, key) == constant_id;
        let axis = LOCAL_SIZES
            .iter()
            .position(is_size)
            .filter(|_| constant_id.is_some() && decorations.name.is_none());
        if let Some(axis) = axis {
            let size = self.workgroup_size()?;
            let extent = self.part(size, axis as u32)?;
            self.evaluate_constant(extent);
            self.bindings[id] = Binding::Template(extent, 2);
            return Some(());
        }
        let default = self.number(ty, self.default_of(id)?);
        let Some(constant_id) = constant_id else {
            self.bindings[id] = Binding::Template(default, 1);
            return Some(());
        };
        let variable = self.named_constant(id, &format!("constant{constant_id}"), default);
        self.ast[variable].qualifiers.layout = self.ast.layouts.add(decorations.layout);
        Some(())
    }

    /// The value of the scalar constant `id`, unless the application gives it another.
    pub(super) fn default_of(&self, id: Id) -> Option<Value> {
        match self.module[id].op {
            Op::SpecConstantTrue => Some(Value::Bool(true)),
            Op::SpecConstantFalse => Some(Value::Bool(false)),
            Op::SpecConstant => self.module.decode(self.module[id].ty?, self.module.operands(id)),
            _ => self.module.number(id),
        }
    }

    pub(super) fn specialized_operation(&mut self, id: Id) -> Option<()> {
        if let Some(variable) = self.written_constant(id) {
            self.bindings[id] = Binding::Variable(variable);
            return Some(());
        }
        let (op, operands) = match self.module.operands(id) {
            [Operand::Op(op), operands @ ..] => (*op, operands),
            operands => (Op::CompositeConstruct, operands),
        };
        let it = Operands { operation: Operation::Core(op), operands, ty: self.type_of(id)? };
        self.begin();
        let expr = match op {
            Op::VectorShuffle | Op::CompositeInsert => self.shuffle_constants(it, op)?,
            _ => self.operate(it)?,
        };
        let expr = self.without_zero(expr);
        let size = self.end(expr, Effects::NONE).tally.size + 1;
        if !self.body.sequence.nodes.is_empty() {
            return self.refuse(format!("`Op{op:?}` on specialisation constants"));
        }
        let is_constant = self.evaluate_constant(expr).is_some();
        if is_constant && size <= INLINE_NODES && self.module.name(id).is_none() {
            self.bindings[id] = Binding::Template(expr, size);
        } else {
            self.named_constant(id, "constant", expr);
        }
        Some(())
    }

    /// A specialisation constant changes its sign by adding zero.
    fn without_zero(&self, expr: ExprId) -> ExprId {
        match self.ast[expr].kind {
            ExprKind::Binary(shaderlens_types::BinaryOp::Add, left, right)
                if self.is_number(right, 0.0) && self.ty_of(left) == self.ty_of(expr) =>
            {
                left
            }
            _ => expr,
        }
    }

    /// The size that the specialisation constant `length` gives to an array.
    pub(super) fn specialized_size(&mut self, length: Id) -> Option<ArraySize> {
        if let Some(&known) = self.types.sizes.get(&length) {
            return Some(known);
        }
        // Only through a name does GLSL see that two arrays have the same size.
        let variable = match self.bindings[length] {
            Binding::Variable(variable) => variable,
            Binding::Template(expr, _) => {
                let value = self.ast.copy_expr(expr);
                self.named_constant(length, "size", value)
            }
            _ => return None,
        };
        let size = self.build().variable(variable);
        let count =
            self.evaluate_constant(size).and_then(|()| self.ast[self.ast[size].value].first()?.as_integer());
        let Some(count) = count.and_then(|count| u32::try_from(count).ok()) else {
            return self.refuse("this size of an array");
        };
        Some(*self.types.sizes.entry(length).or_insert(ArraySize::Specialized(size, count)))
    }

    /// Gives each node of `expr` its default value, if it is a constant expression. It is small, so this can recurse.
    fn evaluate_constant(&mut self, expr: ExprId) -> Option<()> {
        let (node, mut parts) = (self.ast[expr], SmallVec::<[ExprId; 4]>::new());

        if node.constness != Constness::Runtime {
            return Some(());
        }
        self.ast.for_each_operand(expr, |part| parts.push(part));
        parts.iter().try_for_each(|&part| self.evaluate_constant(part))?;
        let value = self.value_from(expr, &parts)?;
        let constness = parts.iter().map(|&part| self.ast[part].constness).min()?;
        (self.ast[expr].value, self.ast[expr].constness) = (value, constness);
        Some(())
    }

    /// The value of `expr`, from those of its operands.
    fn value_from(&mut self, expr: ExprId, parts: &[ExprId]) -> Option<List<Value>> {
        let (ast, ty, mut out) = (&self.ast, self.ty_of(expr), Vec::new());
        let operands: SmallVec<[Constant; 4]> =
            parts.iter().map(|&part| Constant { ty: ast[part].ty, values: &ast[ast[part].value] }).collect();
        let size = |ty: Type| ast.facts(ty).scalars as usize;
        let is_integral =
            |operand: &Constant| operand.ty.scalar().is_some_and(|scalar| !Scalar::is_float(scalar));
        match (ast[expr].kind, &operands[..]) {
            (ExprKind::Unary(op, _), &[operand]) if is_integral(&operand) => {
                eval::unary(op, operand, &mut out)
            }
            (ExprKind::Binary(op, ..), &[left, right]) if is_integral(&left) => {
                _ = eval::binary(op, left, right, &mut out)
            }
            (ExprKind::Conditional(..), &[condition, yes, no]) => {
                out.extend(if condition.values == [Value::Bool(true)] { yes.values } else { no.values });
            }
            (ExprKind::Swizzle(_, swizzle), &[base]) => {
                out.extend(swizzle.lanes().iter().filter_map(|&lane| base.values.get(usize::from(lane))));
            }
            (ExprKind::Index(_, index), &[base, _]) => {
                out.extend(
                    base.values.chunks(size(ty).max(1)).nth(ast.constant_integer(index)?.try_into().ok()?)?,
                );
            }
            (ExprKind::Member(_, position), &[Constant { ty: Type::Struct(id), values }]) => {
                let before = ast.fields_of(id)[..position as usize].iter().map(|field| size(field.ty)).sum();
                out.extend(values.iter().skip(before).take(size(ty)));
            }
            (ExprKind::Construct(_), _) if ty.scalar().is_some() => eval::construct(ty, &operands, &mut out),
            (ExprKind::Construct(_), _) => out.extend(operands.iter().flat_map(|operand| operand.values)),
            _ => return None,
        }
        drop(operands);
        self.spend_numbers(out.len() as u64)?;
        Some(self.ast.values.add(out))
    }
}
