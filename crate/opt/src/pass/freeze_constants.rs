//! Freezing: specialisation constants become ordinary ones, and so does all that is computed from them alone.
//!
//! Each is changed where it stands, because types such as arrays refer to it and must come after it.

use shaderlens_eval::convert;
use shaderlens_ir::{Id, Operand, Operation, Section};
use shaderlens_types::{Scalar, Value};
use spirv::{Decoration, Op};

use crate::editor::{Editor, Operands, change};
use crate::support::fold::{components, constant, fold};
use crate::support::inspect::Inspect;
use crate::support::query::Query;
use crate::support::table::Table;

/// Fixes the specialisation constants that are given values. When none is, it fixes all at their defaults.
pub fn freeze_constants(editor: &mut Editor<'_>) {
    let is_all = editor.specializations.is_empty();
    freeze_chosen(editor, &|_| is_all);
}

/// Fixes the specialisation constants that are given values, and at their defaults those that are chosen.
pub fn freeze_chosen(editor: &mut Editor<'_>, is_chosen: &dyn Fn(Id) -> bool) {
    let mut is_passed = Table::default();
    for id in editor.section(Section::Globals).collect::<Vec<_>>() {
        let is_settled = editor.operand_ids(id).all(|part| editor.is_known(part));
        match editor[id].op {
            Op::SpecConstantTrue | Op::SpecConstantFalse | Op::SpecConstant => {
                freeze(editor, id, is_chosen(id))
            }
            Op::SpecConstantComposite if is_settled => editor[id].op = Op::ConstantComposite,
            Op::SpecConstantOp if is_settled => settle(editor, id, &mut is_passed),
            Op::TypeArray => check_length(editor, id),
            _ => {}
        }
        is_passed.set(id, true);
    }
}

fn freeze(editor: &mut Editor<'_>, id: Id, is_chosen: bool) {
    let number = editor.setting(id, None, Decoration::SpecId);
    let specializations = editor.specializations;
    let given = specializations.iter().rfind(|given| Some(given.id) == number);
    if given.is_none() && !is_chosen {
        return;
    }
    editor[id].op = match editor[id].op {
        Op::SpecConstantTrue => Op::ConstantTrue,
        Op::SpecConstantFalse => Op::ConstantFalse,
        _ => Op::Constant,
    };
    let name = editor.name(id).map(str::to_owned);
    editor.clear_annotations(id);
    name.into_iter().for_each(|name| editor.set_name(id, &name));
    change!(
        editor,
        id,
        "froze {} at {}",
        editor.describe(id),
        given.map_or("its default", |given| &given.value)
    );
    let Some((given, ty)) = given.zip(editor[id].ty) else { return };
    let scalar = editor.value_type(ty).and_then(|ty| ty.scalar()).unwrap_or(Scalar::Int);
    match parse(&given.value, scalar).and_then(|value| constant(editor, ty, &[value])) {
        Some(value) => take_form(editor, id, value),
        None => {
            let message =
                format!("constant {} has the type `{scalar}`, so it cannot be `{}`", given.id, given.value);
            let span = editor[id].span;
            editor.diagnostics.error(span, message);
        }
    }
}

/// Reads `text` as a value that `scalar` can hold.
fn parse(text: &str, scalar: Scalar) -> Option<Value> {
    let value = match text {
        "true" | "1" if scalar == Scalar::Bool => Value::Bool(true),
        "false" | "0" if scalar == Scalar::Bool => Value::Bool(false),
        _ if scalar.is_float() => Value::Float(text.parse().ok()?),
        _ if scalar.is_signed() => Value::Int(text.parse().ok()?),
        _ => Value::Uint(text.parse().ok()?),
    };
    match convert(value, scalar) {
        Value::Float(rounded) => rounded.is_finite().then_some(Value::Float(rounded)),
        held => (held == value).then_some(held),
    }
}

fn settle(editor: &mut Editor<'_>, id: Id, is_passed: &mut Table<bool>) {
    let (&[Operand::Op(op), ref arguments @ ..], Some(ty)) = (editor.operands(id), editor[id].ty) else {
        return;
    };
    let arguments = Operands::from_slice(arguments);
    let Some(value) = fold(editor, Operation::Core(op), ty, &arguments) else { return };
    // New constants are added last, and the components of a new vector must come before it.
    for part in editor.operand_ids(value).collect::<Vec<_>>() {
        if !is_passed.set(part, true) {
            editor.move_before(id, part);
        }
    }
    take_form(editor, id, value);
    change!(editor, id, "computed `Op{op:?}` of frozen constants");
}

fn take_form(editor: &mut Editor<'_>, id: Id, value: Id) {
    let (op, operands) = (editor[value].op, Operands::from_slice(editor.operands(value)));
    editor.rewrite(id, op, &operands);
}

fn check_length(editor: &mut Editor<'_>, array: Id) {
    let Some(length) = editor.argument(array, 1) else { return };
    let value = components(editor, &[length.into()]).and_then(|values| values.first()?.as_integer());
    if value.is_some_and(|value| value < 1) {
        let span = editor[length].span;
        editor
            .diagnostics
            .error(span, "with the constants that are given, this length of an array is not positive");
    }
}
