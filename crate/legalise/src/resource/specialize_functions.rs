//! Functions stop taking resources: each gets a copy for the textures, samplers and globals that it is called with.
//!
//! The copy makes the argument again from the global. Indices that are not constant become its parameters.

use rustc_hash::FxHashMap;
use shaderlens_base::{Id as _, limits};
use shaderlens_ir::{Id, Module, Operand};
use shaderlens_opt::{Copier, Editor, Inspect, Query, Table, change, remove_uncalled_functions};
use spirv::{Op, StorageClass};

use crate::support::builder::{Builder, Values, add_function, operands};
use crate::support::reference::{is_computed, is_handle_type, remake, walk};
use crate::support::sweep::sweep;

/// Replaces each function that takes a resource by copies that name it.
pub fn specialize_functions(editor: &mut Editor<'_>) {
    let mut pending: Vec<_> = editor.entry_functions().collect();
    let (mut is_seen, mut copies, mut copier) = (Table::default(), FxHashMap::default(), Copier::default());
    let most = editor.bound() * 2 + limits::SPECIALIZED_INSTRUCTIONS;
    while let Some(function) = pending.pop() {
        for call in
            editor.descendants(function).filter(|&id| editor[id].op == Op::FunctionCall).collect::<Vec<_>>()
        {
            let mut values: Values = editor.operand_ids(call).collect();
            if values[1..].iter().any(|&argument| is_resource(editor, argument)) {
                let (key, mut passed) = describe_call(editor, &values);
                let copy =
                    *copies.entry(key).or_insert_with(|| specialize(editor, &mut copier, &values, &passed));
                change!(editor, call, "called a copy of {} that names its resources", editor.describe(copy));
                passed.insert(0, copy);
                values = passed;
                editor.set_operands(call, &operands(&values));
            }
            if editor.bound() > most {
                let span = editor[call].span;
                editor.diagnostics.error(
                    span,
                    "functions are called with too many combinations of textures to copy for each",
                );
                return;
            }
            pending.extend((!is_seen.set(values[0], true)).then_some(values[0]));
        }
    }
    if !copies.is_empty() {
        remove_uncalled_functions(editor);
        sweep(editor);
    }
}

fn is_resource(module: &Module, value: Id) -> bool {
    module.class_of(value).map_or_else(
        || is_handle_type(module, module.type_of(value)),
        |class| class != StorageClass::Function,
    )
}

/// A key that is equal for the calls that can share a copy, and the values that are left to pass.
fn describe_call(module: &Module, call: &[Id]) -> (Vec<u32>, Values) {
    let (mut key, mut passed) = (vec![call[0].index() as u32], Values::new());
    for &argument in &call[1..] {
        if !is_resource(module, argument) {
            passed.push(argument);
            continue;
        }
        walk(module, argument, &mut |part| {
            passed.extend(is_computed(module, part).then_some(part));
            // The type tells how far a chain goes.
            let identity = if module.is_global(part) { part } else { module.type_of(part) };
            key.push(identity.index() as u32);
        });
    }
    (key, passed)
}

fn specialize(editor: &mut Editor<'_>, copier: &mut Copier, call: &[Id], passed: &[Id]) -> Id {
    let (original, types): (_, Values) =
        (call[0], passed.iter().map(|&value| editor.type_of(value)).collect());
    let (function, parameters) =
        add_function(editor, editor.type_of(original), &types, editor[original].span);
    editor.inherit_name(function, original);
    // For each parameter that goes, its argument and the position of the first value that it is made from.
    let (mut substitutes, mut resources, mut position) = (Vec::new(), Vec::new(), 0);
    for (old, &argument) in editor.parameters(original).zip(&call[1..]).collect::<Vec<_>>() {
        if is_resource(editor, argument) {
            resources.push((old, argument, position));
            walk(editor, argument, &mut |part| position += usize::from(is_computed(editor, part)));
        } else {
            editor.inherit_name(parameters[position], old);
            substitutes.push((old, parameters[position]));
            position += 1;
        }
    }
    let labels: Vec<_> = editor.blocks(original).collect();
    copier.copy(editor, &labels, &substitutes);
    labels.iter().for_each(|&label| editor.append(function, copier.of(label)));
    for user in editor.descendants(function).collect::<Vec<_>>() {
        for position in 0..editor.operands(user).len() {
            let used = editor.operands(user)[position];
            if let Some(&(_, argument, first)) = resources.iter().find(|&&(old, ..)| used == Operand::Id(old))
            {
                let mut own = passed[first..].iter().zip(&parameters[first..]).peekable();
                let mut substitute = |part| {
                    own.next_if(|&(&value, _)| value == part).map_or(part, |(_, &parameter)| parameter)
                };
                editor.operands_mut(user)[position] =
                    remake(&mut Builder::before(editor, user), argument, &mut substitute).into();
            }
        }
    }
    function
}
