//! Removes debug information and whatever the entry point does not use. A module with thousands of functions also
//! has those inlined that can be.

use shaderlens_base::{Span, limits};
use shaderlens_ir::{Id, Module, Operand, Origin, Section};
use shaderlens_opt::{
    Editor, Inspect, Query, change, inline_functions, merge_returns, remove_uncalled_functions,
};
use spirv::ExecutionModel::{Fragment, GLCompute, Vertex};
use spirv::Op;

use crate::support::builder::Builder;
use crate::support::sweep::sweep;

/// Leaves only the code and the declarations that the entry point needs.
pub fn remove_unused_declarations(editor: &mut Editor<'_>) {
    let main = editor.entry_functions().next();
    let has_counterpart = matches!(editor.model(), Some(Vertex | Fragment | GLCompute));
    if let Some(span) = main.filter(|_| !has_counterpart).map(|main| editor[main].span) {
        editor
            .diagnostics
            .error(span, "only vertex, fragment and compute shaders can be written in WGSL, MSL or HLSL");
        return;
    }
    remove_debug_information(editor);
    remove_uncalled_functions(editor);
    // Well below the limit, the copies already take hundreds of megabytes.
    if copies(editor) > limits::FOREIGN_COPIES / 4 {
        merge_returns(editor);
        inline_functions(editor);
        editor.update_all_uses();
    }
    for id in editor.code() {
        match (editor[id].op, editor.argument(id, 0), editor.argument(id, 1)) {
            (Op::CopyObject, Some(value), _)
            | (Op::AccessChain | Op::InBoundsAccessChain, Some(value), None) => {
                change!(editor, id, "removed a copy");
                editor.replace(id, value);
            }
            (Op::Undef, ..) => {
                change!(editor, id, "moved an undefined value out of its function");
                let global = editor.undefined_like(id);
                editor.replace(id, global);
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
    if copies(editor) > limits::FOREIGN_COPIES {
        let (span, most) = (main.map_or(Span::NONE, |main| editor[main].span), limits::FOREIGN_COPIES);
        editor.diagnostics.error(
            span,
            format!("in this language, functions times constants and globals can be at most {most}"),
        );
    }
}

/// naga copies every constant and global into every function.
fn copies(module: &Module) -> usize {
    let globals = module.section(Section::Globals).filter(|&id| !module[id].op.is_type()).count();
    module.section(Section::Functions).count().saturating_mul(globals)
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
