//! Gives the entry point what the three languages ask of one.

use shaderlens_ir::{Operand, Section};
use shaderlens_opt::{Editor, Inspect, Kind, Operands, Query, change};
use spirv::{BuiltIn, Decoration, ExecutionMode, ExecutionModel, Op, StorageClass};

use crate::support::global::{add_variable, drop_decorations};

/// Completes the outputs of a vertex or fragment shader, or states the size of a workgroup in numbers.
pub fn adapt_entry_point(editor: &mut Editor<'_>) {
    match editor.model() {
        Some(ExecutionModel::Vertex) => {
            add_position(editor);
            make_integers_flat(editor);
        }
        Some(ExecutionModel::Fragment) => pair_blend_sources(editor),
        _ => state_workgroup_size(editor),
    }
}

fn add_position(editor: &mut Editor<'_>) {
    let is_position = |id| {
        [editor.builtin(id, None), editor.builtin(editor.target_of(id), Some(0))]
            .contains(&Some(BuiltIn::Position))
    };
    let Some(main) = editor.entry_functions().next() else { return };
    if !editor.variables(&[StorageClass::Output]).into_iter().any(is_position) {
        let (ty, span) = (editor.number_type(Kind::Float, 4), editor[main].span);
        let position = add_variable(editor, StorageClass::Output, ty, "gl_Position", span);
        editor.decorate(position, None, Decoration::BuiltIn, Some(BuiltIn::Position.into()));
        change!(editor, position, "added a position, which the shader does not write");
    }
}

/// GLSL asks that only of the fragment shader's side.
fn make_integers_flat(editor: &mut Editor<'_>) {
    for id in editor.variables(&[StorageClass::Output]) {
        let is_integer = matches!(editor.kind(editor.target_of(id)), Some(Kind::Int | Kind::Uint));
        if is_integer && editor.has(id, None, Decoration::Location) && !editor.has(id, None, Decoration::Flat)
        {
            change!(editor, id, "made {} flat", editor.describe(id));
            drop_decorations(editor, id, &|each| {
                matches!(each, Decoration::NoPerspective | Decoration::Centroid | Decoration::Sample)
            });
            editor.decorate(id, None, Decoration::Flat, None);
        }
    }
}

/// Either both outputs have an index, or none has.
fn pair_blend_sources(editor: &mut Editor<'_>) {
    let outputs = editor.variables(&[StorageClass::Output]);
    let is_dual = outputs.iter().any(|&id| editor.setting(id, None, Decoration::Index) == Some(1));
    for id in outputs {
        if editor.has(id, None, Decoration::Location) && editor.has(id, None, Decoration::Index) != is_dual {
            change!(
                editor,
                id,
                "{} the index 0 of {}",
                if is_dual { "stated" } else { "dropped" },
                editor.describe(id)
            );
            match is_dual {
                true => editor.decorate(id, None, Decoration::Index, Some(Operand::Literal(0))),
                false => drop_decorations(editor, id, &|decoration| decoration == Decoration::Index),
            }
        }
    }
}

/// The built-in constant overrules the execution mode.
fn state_workgroup_size(editor: &mut Editor<'_>) {
    let constant =
        editor.section(Section::Globals).find(|&id| editor.builtin(id, None) == Some(BuiltIn::WorkgroupSize));
    let by_ids = editor.mode(ExecutionMode::LocalSizeId);
    let (Some(source), Some(main)) = (constant.or(by_ids), editor.entry_functions().next()) else { return };
    let mut operands = Operands::from_slice(&[main.into(), ExecutionMode::LocalSize.into()]);
    operands.extend(
        editor.operand_ids(source).filter_map(|size| editor.constant_index(size)).map(Operand::Literal),
    );
    change!(editor, main, "stated the size of the workgroup in numbers");
    by_ids.into_iter().chain(editor.mode(ExecutionMode::LocalSize)).for_each(|mode| editor.remove(mode));
    editor.add(Section::ExecutionModes, Op::ExecutionMode, None, &operands);
    constant
        .into_iter()
        .for_each(|id| drop_decorations(editor, id, &|decoration| decoration == Decoration::BuiltIn));
}
