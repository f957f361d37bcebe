//! WGSL refuses a shader for what it can see to be out of range, even in code that never runs: a constant expression
//! that overflows, a constant divisor of zero, a constant index out of bounds. It has no infinity and no NaN to write.
//!
//! A constant that has been through a variable is out of its sight.

use shaderlens_ir::{Id, Module, Operand, Operation, Section, Value};
use shaderlens_opt::{Editor, Inspect, Query, Table, change, is_chain};
use spirv::{GlslStd450Op as Glsl, Op};

use crate::support::builder::Builder;
use crate::support::sink::sink;

/// Passes through a variable each constant that a compiler could hold against the shader.
pub fn hide_constants(editor: &mut Editor<'_>) {
    spell_as_bits(editor);
    let mut is_constant = Table::default();
    for id in editor
        .section(Section::Globals)
        .filter(|&id| editor[id].op.is_constant() || editor[id].op == Op::Undef)
    {
        is_constant.set(id, true);
    }
    for id in editor.code() {
        let (operation, arguments) = editor.operation(id);
        let skipped = editor.operands(id).len() - arguments.len();
        let is_foldable = arguments.iter().filter_map(|each| each.id()).all(|each| is_constant.get(each));
        let hidden = match editor[id].op {
            _ if editor[id].ty.is_none() || arguments.is_empty() => None,
            op if is_foldable && only_moves(op) => is_constant.set(id, true).then_some(0),
            op if is_foldable && computes(op) => Some(0),
            _ => None,
        };
        let faults = faulty_operands(editor, operation, arguments, &is_constant);
        for position in
            hidden.into_iter().chain(faults.into_iter().filter(|&position| Some(position) != hidden))
        {
            hide(editor, id, skipped + position);
        }
    }
}

/// The largest float is written with digits that round above it, which WGSL also refuses.
fn spell_as_bits(editor: &mut Editor<'_>) {
    let is_unwritable = |&id: &Id| {
        matches!(editor.number(id), Some(Value::Float(value)) if value.is_nan() || value.abs() >= f32::MAX.into())
            && editor.width(editor.type_of(id)) == 32
    };
    let constants: Vec<_> = editor.section(Section::Globals).filter(is_unwritable).collect();
    for &id in &constants {
        change!(editor, id, "made a number that has no spelling from its bits");
    }
    sink(editor, &constants, &|builder, id, words| {
        let bits = builder.uint(words.first().and_then(|word| word.word()).unwrap_or(0));
        builder.bitcast(builder.type_of(id), bits)
    });
}

/// Whether `op` gives a constant for constants, and cannot fail.
fn only_moves(op: Op) -> bool {
    use Op::*;
    matches!(
        op,
        Undef
            | VectorShuffle
            | CompositeConstruct
            | CompositeExtract
            | CompositeInsert
            | Transpose
            | Not
            | BitCount
    ) || (Any as u32..=FUnordGreaterThanEqual as u32).contains(&(op as u32))
        || matches!(
            op,
            BitwiseOr | BitwiseXor | BitwiseAnd | BitReverse | ConvertSToF | ConvertUToF | FNegate
        )
}

fn computes(op: Op) -> bool {
    matches!(op, Op::ExtInst | Op::VectorExtractDynamic | Op::VectorInsertDynamic)
        || (Op::ConvertFToU as u32..=Op::BitCount as u32).contains(&(op as u32))
}

/// The positions of the constant `arguments` that may be out of range whatever the others are.
fn faulty_operands(
    module: &Module,
    operation: Operation,
    arguments: &[Operand],
    is_constant: &Table<bool>,
) -> Vec<usize> {
    use Operation::{Core, Glsl as Function};
    let constant = |position: usize| arguments.get(position)?.id().filter(|&id| is_constant.get(id));
    // A constant whose value is not at hand counts as out of range.
    let unless = |position: usize, is_fine: &dyn Fn(f64) -> bool| {
        constant(position)
            .filter(|&id| !module.numbers(id).all(|number| number.is_some_and(is_fine)))
            .map(|_| position)
    };
    let unless_pair = |first: usize, is_fine: &dyn Fn(f64, f64) -> bool| {
        let mut pairs = module.numbers(constant(first)?).zip(module.numbers(constant(first + 1)?));
        (!pairs.all(|(low, high)| low.zip(high).is_some_and(|(low, high)| is_fine(low, high))))
            .then_some(first)
    };
    let fault = match operation {
        Core(op) if is_chain(op) => return faulty_indices(module, arguments, is_constant),
        Core(Op::SDiv | Op::UDiv | Op::SRem | Op::UMod) => unless(1, &|divisor| divisor != 0.0),
        Core(Op::ShiftLeftLogical | Op::ShiftRightLogical | Op::ShiftRightArithmetic) => {
            unless(1, &|by| (0.0..32.0).contains(&by))
        }
        Core(Op::BitFieldInsert | Op::BitFieldSExtract | Op::BitFieldUExtract) => {
            unless_pair(arguments.len().saturating_sub(2), &|offset, count| {
                offset >= 0.0 && count >= 0.0 && offset + count <= 32.0
            })
        }
        Function(Glsl::FClamp | Glsl::NClamp | Glsl::SClamp | Glsl::UClamp) => {
            unless_pair(1, &|low, high| low <= high)
        }
        Function(Glsl::SmoothStep) => unless_pair(0, &|low, high| low < high),
        Function(Glsl::Ldexp) => unless(1, &|exponent| exponent <= 128.0),
        _ => None,
    };
    fault.into_iter().collect()
}

fn faulty_indices(module: &Module, chain: &[Operand], is_constant: &Table<bool>) -> Vec<usize> {
    let mut ids = chain.iter().filter_map(|operand| operand.id()).enumerate();
    let (mut ty, mut faults) = (ids.next().map(|(_, base)| module.target_of(base)), Vec::new());
    for (position, index) in ids {
        let (value, count) = (module.constant_index(index), ty.and_then(|ty| module.part_count(ty)));
        if is_constant.get(index) && value.is_none_or(|value| value >= count.unwrap_or(i32::MAX as u32)) {
            faults.push(position);
        }
        ty = ty.and_then(|ty| module.part_type(ty, value.unwrap_or(0)));
    }
    faults
}

fn hide(editor: &mut Editor<'_>, user: Id, position: usize) {
    let Some(value) = editor.argument(user, position) else { return };
    change!(editor, user, "passed a constant operand of {} through a variable", editor.describe(user));
    let mut builder = Builder::before(editor, user);
    let variable = builder.variable(builder.type_of(value));
    builder.set_name(variable, "hidden");
    builder.store(variable, value);
    editor.operands_mut(user)[position] = builder.load(variable).into();
}
