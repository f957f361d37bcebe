//! Removes debug information and whatever the entry point does not use.

use shaderlens_ir::{Id, Module, Operand, Origin, Section};
use shaderlens_opt::{Editor, Inspect, change, remove_uncalled_functions};
use spirv::{ExecutionModel, Op};

use crate::support::builder::Builder;
use crate::support::query::Query;
use crate::support::sweep::sweep;

/// Leaves only the code and the declarations that the entry point needs.
pub fn remove_unused_declarations(editor: &mut Editor<'_>) {
    let main = editor.entry_functions().next();
    if let Some((main, message)) = main.zip(refusal(editor)) {
        let span = editor[main].span;
        editor.diagnostics.error(span, message);
        return;
    }
    remove_debug_information(editor);
    remove_uncalled_functions(editor);
    for id in editor.code() {
        match (editor[id].op, editor.argument(id, 0), editor.argument(id, 1)) {
            (Op::CopyObject, Some(value), _)
            | (Op::AccessChain | Op::InBoundsAccessChain, Some(value), None) => {
                change!(editor, id, "removed a copy");
                editor.replace(id, value);
            }
            (Op::CopyMemory, Some(target), Some(source)) => {
                change!(editor, id, "made a load and a store of a copy");
                let value = Builder::before(editor, id).load(source);
                editor.rewrite(id, Op::Store, &[target.into(), value.into()]);
            }
            _ => {}
        }
    }
    let (variables, others): (Vec<_>, Vec<_>) =
        sweep(editor).into_iter().partition(|&id| editor[id].op == Op::Variable);
    for variable in variables.into_iter().rev() {
        change!(editor, variable, "removed {}, which nothing uses", editor.describe(variable));
    }
    if !others.is_empty() {
        change!(editor, Section::Globals.id(), "removed unused types and constants ({})", others.len());
    }
}

/// Why no later pass should try.
fn refusal(module: &Module) -> Option<&'static str> {
    match module.model()? {
        _ if module.is_opaque() => {
            Some("this module has instructions that cannot be translated, since they are not known")
        }
        ExecutionModel::Vertex | ExecutionModel::Fragment | ExecutionModel::GLCompute => None,
        _ => Some("only vertex, fragment and compute shaders can be written in WGSL, MSL or HLSL"),
    }
}

fn remove_debug_information(editor: &mut Editor<'_>) {
    let is_note = |set: Id| matches!(*editor.operands(set), [Operand::Text(name)] if editor[name].starts_with("NonSemantic."));
    let is_debug = |id: Id| match editor[id].op {
        Op::ExtInstImport => is_note(id),
        Op::ExtInst | Op::ExtInstWithForwardRefsKHR => editor.argument(id, 0).is_some_and(is_note),
        // Every module of ours says what its language was.
        Op::Source => editor.operands(id).len() > 2,
        op => matches!(op, Op::String | Op::SourceContinued | Op::Nop),
    };
    let all = Section::ALL.iter().flat_map(|section| editor.descendants(section.id()));
    let (debug, others): (Vec<_>, Vec<_>) = all.partition(|&id| is_debug(id));
    let Some(&first) = debug.first() else { return };
    change!(editor, first, "removed debug information ({} instructions)", debug.len());
    debug.into_iter().for_each(|id| editor.remove(id));
    for id in others {
        let origin = editor.origin(id);
        if origin.line.is_some() {
            editor.set_origin(id, Origin { line: None, ..origin });
        }
    }
}
