//! An array of textures, samplers or blocks becomes a variable for each element that is used.
//!
//! An instruction that reaches an element through an index that is not constant moves into a function, which has a
//! copy of it for each element in the cases of a switch.

use rustc_hash::FxHashMap;
use shaderlens_base::limits;
use shaderlens_ir::{Id, Module, Operand, Role, Value};
use shaderlens_opt::{Editor, Inspect, Query, Table, change, is_chain};
use spirv::{Decoration, Op, SelectionControl, StorageClass};

use crate::support::builder::{Builder, Values, add_block, add_function, operands, return_value};
use crate::support::global::{Bindings, add_variable, skip_first_index};
use crate::support::reference::{copy, is_computed, is_reference, walk};
use crate::support::sweep::sweep;

/// Gives each element of an array of resources a binding of its own.
pub fn split_resource_arrays(editor: &mut Editor<'_>) {
    let mut is_array = Table::default();
    for id in
        editor.variables(&[StorageClass::UniformConstant, StorageClass::Uniform, StorageClass::StorageBuffer])
    {
        if matches!(editor[editor.target_of(id)].op, Op::TypeArray | Op::TypeRuntimeArray) {
            is_array.set(id, true);
        }
    }
    if is_array.is_empty() {
        return;
    }
    let mut pending = editor.code();
    pending.reverse();
    while let Some(user) = pending.pop() {
        if let Some((array, index)) = varying_index(editor, &is_array, user) {
            match editor
                .part_count(editor.target_of(array))
                .filter(|&count| count <= limits::CHOSEN_RESOURCES)
            {
                Some(count) => choose_by_switch(editor, user, index, count, &mut pending),
                None => return refuse(editor, user, array),
            }
        }
    }
    sweep(editor);
    name_elements(editor, &is_array);
    sweep(editor);
}

fn refuse(editor: &mut Editor<'_>, user: Id, array: Id) {
    let (span, name) = (editor[user].span, editor.describe(array).to_string());
    let most = limits::CHOSEN_RESOURCES;
    let message = format!(
        "{name} is an array of resources, so it takes a constant index unless it has a size of up to {most}"
    );
    editor.diagnostics.error(span, message);
}

/// An array of resources that `user` reaches through an index that is not constant, and that index.
fn varying_index(module: &Module, is_array: &Table<bool>, user: Id) -> Option<(Id, Id)> {
    let mut found = None;
    let is_final = !is_reference(module, user) && module[user].op != Op::Phi;
    for used in module.operand_ids(user).filter(|_| is_final) {
        walk(module, used, &mut |part| {
            if let (true, &[Operand::Id(array), Operand::Id(index), ..]) =
                (is_chain(module[part].op), module.operands(part))
                && is_array.get(array)
                && module.constant_index(index).is_none()
            {
                found = Some((array, index));
            }
        });
    }
    found
}

/// Makes `user` a call of a new function, and adds its copies there to `copies`.
fn choose_by_switch(editor: &mut Editor<'_>, user: Id, index: Id, count: u32, copies: &mut Vec<Id>) {
    change!(editor, user, "chose among {count} resources with a switch");
    let mut passed = Values::from_slice(&[index]);
    for used in editor.operand_ids(user) {
        walk(editor, used, &mut |part| {
            passed.extend((is_computed(editor, part) && !passed.contains(&part)).then_some(part))
        });
    }
    let types: Values = passed.iter().map(|&value| editor.type_of(value)).collect();
    let result = editor[user].ty.unwrap_or_else(|| editor.intern(Op::TypeVoid, None, &[]));
    let (function, parameters) = add_function(editor, result, &types, editor[user].span);
    editor.set_name(function, "choose_resource");
    editor.set_name(parameters[0], "element");
    let (_, switch) = add_block(editor, function, Role::Entry);
    let mut cases = operands(&[parameters[0], function]);
    for element in 0..count {
        let (label, end) = add_block(editor, function, Role::Case);
        let constant = editor.constant(types[0], Value::Uint(element.into()));
        let mut substitute = |part| match passed.iter().position(|&value| value == part) {
            Some(0) => constant,
            position => position.map_or(part, |position| parameters[position]),
        };
        let value = copy(&mut Builder::before(editor, end), user, &mut substitute);
        return_value(editor, end, value);
        copies.push(value);
        // The last element is the default.
        cases[1] = label.into();
        cases.extend([Operand::Literal(element), label.into()].into_iter().filter(|_| element + 1 < count));
    }
    let (merge, _) = add_block(editor, function, Role::SwitchEnd);
    editor.emit_before(switch, Op::SelectionMerge, None, &[merge.into(), SelectionControl::NONE.into()]);
    editor.rewrite(switch, Op::Switch, &cases);
    passed.insert(0, function);
    editor.define(user, Op::FunctionCall, Some(result), &operands(&passed));
}

fn name_elements(editor: &mut Editor<'_>, is_array: &Table<bool>) {
    let (mut bindings, mut elements) = (Bindings::new(editor), FxHashMap::default());
    let mut uses = Vec::new();
    for user in editor.code() {
        let Some(array) = editor.operand_ids(user).find(|&used| is_array.get(used)) else { continue };
        let index = editor.argument(user, 1).filter(|_| is_chain(editor[user].op));
        let Some(index) = index.and_then(|index| editor.constant_index(index)) else {
            return refuse(editor, user, array);
        };
        let last = editor.part_count(editor.target_of(array)).map_or(index, |count| count.saturating_sub(1));
        uses.push((user, array, index.min(last)));
        bindings.release(editor, array);
    }
    // First elements keep the bindings of their arrays, and the order of the code must not decide the others.
    shaderlens_base::sort_by_key(&mut uses, |&(_, _, index)| index.into());
    for (chain, array, index) in uses {
        let element = *elements
            .entry((array, index))
            .or_insert_with(|| add_element(editor, &mut bindings, array, index));
        skip_first_index(editor, chain, element);
    }
}

fn add_element(editor: &mut Editor<'_>, bindings: &mut Bindings, array: Id, index: u32) -> Id {
    let (class, ty) = (editor.class_of(array).unwrap_or(StorageClass::Uniform), editor.target_of(array));
    let (ty, span) = (editor.part_type(ty, 0).unwrap_or(ty), editor[array].span);
    let name = format!("{}[{index}]", editor.name(array).unwrap_or_default());
    let element = add_variable(editor, class, ty, &name, span);
    for decoration in
        [Decoration::NonWritable, Decoration::NonReadable, Decoration::Coherent, Decoration::Volatile]
    {
        if editor.has(array, None, decoration) {
            editor.decorate(element, None, decoration, None);
        }
    }
    let (set, first) = Bindings::of(editor, array).unwrap_or_default();
    let binding =
        bindings.assign(editor, element, set, first.wrapping_add(index.wrapping_mul(Bindings::ELEMENT_STEP)));
    change!(editor, array, "bound `{name}` at {binding}");
    element
}
