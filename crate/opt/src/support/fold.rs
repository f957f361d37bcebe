//! The constant that an operation on constants gives. The arithmetic is the evaluator's.
//!
//! What is undefined, or has a NaN in it, is left for the driver to compute, as it would be without the optimiser.

use shaderlens_eval as eval;
use shaderlens_ir::{Id, Meaning, Module, Operand, Operation};
use shaderlens_types::{Scalar, Value};
use spirv::{Capability, Op};

use super::inspect::Inspect;
use crate::editor::Operands;

/// The most parts of a composite that is spelt out to fold something.
const MOST_PARTS: u32 = 64;

/// Folds the instruction `id`, with each id among its operands taken as `value_of` says.
pub fn fold_instruction(module: &mut Module, id: Id, value_of: &dyn Fn(Id) -> Id) -> Option<Id> {
    let ty = module[id].ty.filter(|_| !module.is_decorated(id))?;
    let (operation, arguments) = module.operation(id);
    let mut constants = Operands::new();
    for &argument in arguments {
        constants.push(match argument {
            Operand::Id(used) => Some(value_of(used)).filter(|&value| module.is_known(value))?.into(),
            literal => literal,
        });
    }
    fold(module, operation, ty, &constants)
}

/// The constant of type `ty` that `operation` gives for `arguments`, whose ids are all constants.
pub fn fold(module: &mut Module, operation: Operation, ty: Id, arguments: &[Operand]) -> Option<Id> {
    use Operand::Id as Of;
    if !can_be_constant(module, ty) {
        return None;
    }
    match (operation, arguments) {
        (Operation::Core(Op::CopyObject), &[Of(value)]) => Some(value),
        (Operation::Core(Op::CompositeExtract), &[Of(whole), ref path @ ..]) => {
            path.iter().try_fold(whole, |whole, index| part(module, whole, index.word()?))
        }
        (Operation::Core(Op::CompositeInsert), &[Of(value), Of(whole), ref path @ ..]) => {
            insert(module, value, whole, path)
        }
        (Operation::Core(Op::CompositeConstruct), _) if module[ty].op != Op::TypeVector => {
            Some(module.intern(Op::ConstantComposite, Some(ty), arguments))
        }
        (Operation::Core(Op::CompositeConstruct), _) => constant(module, ty, &components(module, arguments)?),
        (Operation::Core(Op::VectorShuffle), _) => {
            let (vectors, lanes) = arguments.split_at_checked(2)?;
            let all = components(module, vectors)?;
            let picked = lanes.iter().map(|lane| all.get(lane.word()? as usize).copied());
            constant(module, ty, &picked.collect::<Option<Vec<_>>>()?)
        }
        _ => compute(module, operation, ty, arguments),
    }
}

fn compute(module: &mut Module, operation: Operation, ty: Id, arguments: &[Operand]) -> Option<Id> {
    let (meaning, result) = (Meaning::of(operation)?, module.value_type(ty)?);
    let all = components(module, arguments)?;
    let mut rest = all.as_slice();
    let mut operands = Vec::with_capacity(arguments.len());
    for argument in arguments {
        let ty = module.value_type(module[argument.id()?].ty?)?;
        operands.push(eval::Operand { ty, values: rest.split_off(..ty.components())? });
    }
    let mut values = Vec::new();
    let undefined = meaning.apply(&operands, result, &mut values).ok()?;
    let was_clamped = matches!(operation, Operation::Core(Op::ConvertFToS | Op::ConvertFToU))
        && all.iter().zip(&values).any(|(&from, &to)| !is_whole_part(from, to));
    let has_floats = || all.iter().chain(&values).any(|value| matches!(value, Value::Float(_)));
    if undefined.is_some() || was_clamped || has_floats() && has_float_controls(module) {
        return None;
    }
    constant(module, ty, &values)
}

fn is_whole_part(from: Value, to: Value) -> bool {
    matches!(from, Value::Float(from) if to.as_integer() == Some(from as i128))
}

/// Whether the module asks for its own rounding, or for signed zeros, infinities and NaNs to be kept.
pub fn has_float_controls(module: &Module) -> bool {
    use Capability::*;
    [SignedZeroInfNanPreserve, DenormFlushToZero, RoundingModeRTZ, FloatControls2]
        .into_iter()
        .any(|capability| module.has_capability(capability))
}

/// A module that only stores 8-bit and 16-bit numbers cannot have constants of them, and none has constant pointers.
pub fn can_be_constant(module: &Module, ty: Id) -> bool {
    match module.value_type(ty).and_then(|ty| ty.scalar()) {
        Some(Scalar::Half) => module.has_capability(Capability::Float16),
        Some(Scalar::Int16 | Scalar::Uint16) => module.has_capability(Capability::Int16),
        Some(Scalar::Int8 | Scalar::Uint8) => module.has_capability(Capability::Int8),
        Some(_) => true,
        None => matches!(module[ty].op, Op::TypeArray | Op::TypeStruct),
    }
}

/// The components of scalar, vector and matrix constants, end to end.
pub fn components(module: &Module, constants: &[Operand]) -> Option<Vec<Value>> {
    let mut values = Vec::with_capacity(8);
    constants.iter().try_for_each(|constant| push_components(module, constant.id()?, &mut values))?;
    Some(values)
}

fn push_components(module: &Module, constant: Id, values: &mut Vec<Value>) -> Option<()> {
    match module[constant].op {
        Op::ConstantComposite => {
            return module.operand_ids(constant).try_for_each(|part| push_components(module, part, values));
        }
        Op::ConstantNull => {
            let ty = module.value_type(module[constant].ty?)?;
            values.extend(std::iter::repeat_n(eval::convert(Value::Int(0), ty.scalar()?), ty.components()));
        }
        _ => values.push(module.number(constant).filter(is_number)?),
    }
    Some(())
}

/// The scalar, vector or matrix constant of type `ty` with the components `values`.
pub fn constant(module: &mut Module, ty: Id, values: &[Value]) -> Option<Id> {
    if let Some((count, part_type)) = module.part_count(ty).zip(module.part_type(ty, 0)) {
        let mut parts = Operands::new();
        for part in values.chunks((values.len() / count as usize).max(1)) {
            parts.push(constant(module, part_type, part)?.into());
        }
        return Some(module.intern(Op::ConstantComposite, Some(ty), &parts));
    }
    Some(module.constant(ty, values.first().copied().filter(is_number)?))
}

/// Whether `value` is anything but a NaN, whose bits would not be kept.
fn is_number(value: &Value) -> bool {
    !matches!(value, Value::Float(value) if value.is_nan())
}

/// The constant of type `ty` with `value` in every component.
pub fn filled(module: &mut Module, ty: Id, value: Value) -> Option<Id> {
    let shape = module.value_type(ty).filter(|_| can_be_constant(module, ty))?;
    constant(module, ty, &[eval::convert(value, shape.scalar()?); 16][..shape.components()])
}

/// Part `index` of a composite that is constant or undefined.
pub fn part(module: &mut Module, whole: Id, index: u32) -> Option<Id> {
    let ty = module[whole].ty?;
    let part_type = module.part_type(ty, index).filter(|&part| can_be_constant(module, part));
    match module[whole].op {
        Op::ConstantComposite => module.argument(whole, index as usize),
        Op::ConstantNull if module.value_type(part_type?).is_some() => {
            filled(module, part_type?, Value::Int(0))
        }
        op @ (Op::ConstantNull | Op::Undef) => Some(module.intern(op, Some(part_type?), &[])),
        _ => None,
    }
}

fn insert(module: &mut Module, value: Id, whole: Id, path: &[Operand]) -> Option<Id> {
    let Some((index, rest)) = path.split_first() else { return Some(value) };
    let count = module.part_count(module[whole].ty?).filter(|&count| count <= MOST_PARTS)?;
    let mut parts = Operands::new();
    for position in 0..count {
        let old = part(module, whole, position)?;
        parts.push(
            if index.word() == Some(position) { insert(module, value, old, rest)? } else { old }.into(),
        );
    }
    let ty = module[whole].ty;
    Some(module.intern(Op::ConstantComposite, ty, &parts))
}
