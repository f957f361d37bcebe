//! Constants and specialisation constants.

use rustc_hash::FxHashMap;
use shaderlens_ir::{Id, Operand};
use shaderlens_types::{Scalar, Type, Value};
use spirv::{Decoration, Op};

use crate::lowerer::{Operands, with_ids};
use crate::{Lowerer, Target};

#[derive(Default)]
pub(crate) struct Constants {
    /// The small `int`s, which most indices are.
    indices: [Option<Id>; 16],
    /// Arrays and structs by the address of their components, so that a large one is read only once.
    aggregates: FxHashMap<(*const Value, Type), Id>,
    pub workgroup_size: Option<Id>,
}

fn is_zero(value: &Value) -> bool {
    match *value {
        Value::Float(value) => value.to_bits() == 0,
        other => matches!(other, Value::Bool(false) | Value::Int(0) | Value::Uint(0)),
    }
}

impl<'a> Lowerer<'a> {
    fn scalar(&mut self, scalar: Scalar, number: Value) -> Id {
        let ty = self.ty(Type::Scalar(scalar));
        self.module.constant(ty, number)
    }

    pub(crate) fn int(&mut self, value: i32) -> Id {
        if let Some(&Some(known)) = self.constants.indices.get(value as usize) {
            return known;
        }
        let id = self.scalar(Scalar::Int, Value::Int(value.into()));
        if let Some(slot) = self.constants.indices.get_mut(value as usize) {
            *slot = Some(id);
        }
        id
    }

    pub(crate) fn uint(&mut self, value: u32) -> Id {
        self.scalar(Scalar::Uint, Value::Uint(value.into()))
    }

    pub(crate) fn float(&mut self, value: f32) -> Id {
        self.scalar(Scalar::Float, Value::Float(value.into()))
    }

    /// The scalar or vector of type `ty` with `value` in each component.
    pub(crate) fn filled(&mut self, ty: Type, value: i8) -> Id {
        let value = match ty.scalar().unwrap_or(Scalar::Int) {
            Scalar::Bool => Value::Bool(value != 0),
            scalar if scalar.is_float() => Value::Float(value.into()),
            scalar if scalar.is_signed() => Value::Int(value.into()),
            scalar => Value::Uint(i64::from(value) as u64 & u64::MAX >> (64 - scalar.bits())),
        };
        self.constant(ty, &[value; 16][..ty.components()])
    }

    /// The constant whose components the tree holds as `values`.
    pub(crate) fn tree_constant(&mut self, ty: Type, values: &'a [Value]) -> Id {
        if !matches!(ty, Type::Array(_) | Type::Struct(_)) {
            return self.constant(ty, values);
        }
        let key = (values.as_ptr(), ty);
        self.constants.aggregates.get(&key).copied().unwrap_or_else(|| {
            let id = self.constant(ty, values);
            self.constants.aggregates.insert(key, id);
            id
        })
    }

    /// The constant of type `ty` with the components `values`.
    pub(crate) fn constant(&mut self, ty: Type, mut values: &[Value]) -> Id {
        if let (Type::Scalar(scalar), &[value]) = (ty, values) {
            return self.scalar(scalar, value);
        }
        let type_id = self.ty(ty);
        if values.len() > 16 && values.iter().all(is_zero) {
            return self.module.intern(Op::ConstantNull, Some(type_id), &[]);
        }
        let mut parts = Operands::new();
        for index in 0..self.part_count(ty) {
            let part_type = self.part_type(ty, index);
            let Some(part) = values.split_off(..self.ast.facts(part_type).scalars as usize) else { break };
            parts.push(self.constant(part_type, part).into());
        }
        self.composite_constant(Op::ConstantComposite, type_id, &parts)
    }

    /// Interns a composite constant, which is blamed on its first use if it is too long for SPIR-V.
    pub(crate) fn composite_constant(&mut self, op: Op, ty: Id, parts: &[Operand]) -> Id {
        self.check_length(parts.len());
        self.module.intern(op, Some(ty), parts)
    }

    pub(crate) fn spec_constant(&mut self, ty: Type, default: Value, constant_id: u32) -> Id {
        let ty = self.ty(ty);
        let id = self.module.add_spec_constant(ty, default);
        self.module.decorate(id, None, Decoration::SpecId, Some(Operand::Literal(constant_id)));
        self.module[id].span = self.site.span;
        id
    }

    /// Whether `id` is a constant, which may be one that can be specialised.
    pub(crate) fn is_constant(&self, id: Id) -> bool {
        self.module[id].op.is_constant()
    }

    /// The operation as a specialisation constant, if SPIR-V can express it as one.
    pub(crate) fn specialized(&mut self, op: Op, ty: Id, operands: &[Operand]) -> Option<Id> {
        if !operands.iter().filter_map(|operand| operand.id()).all(|id| self.is_constant(id)) {
            return None;
        }
        let operation = match op {
            // Adding zero changes only the signedness, which is all that a constant expression asks of a cast.
            Op::Bitcast => {
                let zero = self.module.intern(Op::ConstantNull, Some(ty), &[]);
                with_ids(&[Op::IAdd.into(), operands[0]], &[zero])
            }
            Op::UConvert if self.target < Target::Vulkan12 => return None,
            _ if is_specializable(op) => std::iter::once(op.into()).chain(operands.iter().copied()).collect(),
            _ => return None,
        };
        let id = self.module.intern(Op::SpecConstantOp, Some(ty), &operation);
        self.module[id].span = self.site.span;
        Some(id)
    }
}

fn is_specializable(op: Op) -> bool {
    use Op::*;
    matches!(op, SConvert | UConvert | FConvert | SNegate | IAdd | ISub | IMul | UDiv | SDiv | UMod | SMod)
        || matches!(op, VectorShuffle | CompositeExtract)
        || (LogicalEqual..=SLessThanEqual).contains(&op)
        || (ShiftRightLogical..=Not).contains(&op)
}
