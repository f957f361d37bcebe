//! Says on each storage block and image how it is accessed, since that is part of its type in these languages.

use shaderlens_ir::{Id, Operand};
use shaderlens_opt::{Editor, Inspect, Query, Table, change};
use spirv::{Decoration, ExecutionModel, Op, StorageClass};

use crate::support::global::drop_decorations;
use crate::support::reference::{is_reference, origin};

/// An image gets the access that the code needs. A block keeps what it declares, but cannot be write-only.
pub fn declare_access(editor: &mut Editor<'_>) {
    let is_storage_image = |id| editor.operands(editor.target_of(id)).get(5) == Some(&Operand::Literal(2));
    let mut variables = editor.variables(&[
        StorageClass::UniformConstant,
        StorageClass::Uniform,
        StorageClass::StorageBuffer,
    ]);
    variables.retain(|&id| editor.is_storage_block(id) || is_storage_image(id));
    if variables.is_empty() {
        return;
    }
    let (mut is_read, mut is_written) = (Table::default(), Table::default());
    for user in editor.code().into_iter().filter(|&id| !is_reference(editor, id)) {
        let Some(variable) = editor.argument(user, 0).map(|used| origin(editor, used)) else { continue };
        match editor[user].op {
            Op::Load | Op::ImageRead => is_read.set(variable, true),
            Op::ArrayLength | Op::ImageQuerySize | Op::ImageQuerySamples => false,
            _ => is_written.set(variable, true),
        };
    }
    for variable in variables {
        match (is_read.get(variable), is_written.get(variable)) {
            (_, is_written) if editor.is_storage_block(variable) => {
                declare_block(editor, variable, is_written)
            }
            (true, true) => {}
            (false, true) => declare(editor, variable, Decoration::NonReadable),
            (_, false)
                if editor.has(variable, None, Decoration::NonReadable)
                    && !editor.has(variable, None, Decoration::NonWritable) => {}
            (_, false) => {
                drop_decorations(editor, variable, &|each| each == Decoration::NonReadable);
                declare(editor, variable, Decoration::NonWritable);
            }
        }
    }
}

fn declare_block(editor: &mut Editor<'_>, variable: Id, is_written: bool) {
    let ty = editor.target_of(variable);
    let count = editor.part_count(ty).unwrap_or(0);
    let members_with =
        |decoration| (0..count).filter(|&member| editor.has(ty, Some(member), decoration)).count();
    let [read_only, write_only, coherent] =
        [Decoration::NonWritable, Decoration::NonReadable, Decoration::Coherent].map(members_with);
    if write_only > 0 || editor.has(variable, None, Decoration::NonReadable) {
        change!(editor, variable, "let {} be read", editor.describe(ty));
        [ty, variable]
            .into_iter()
            .for_each(|id| drop_decorations(editor, id, &|each| each == Decoration::NonReadable));
    }
    // WebGPU gives a vertex shader no block that it could write.
    if read_only == count as usize || !is_written && editor.model() == Some(ExecutionModel::Vertex) {
        declare(editor, variable, Decoration::NonWritable);
    }
    if coherent > 0 {
        declare(editor, variable, Decoration::Coherent);
    }
}

fn declare(editor: &mut Editor<'_>, variable: Id, decoration: Decoration) {
    if !editor.has(variable, None, decoration) {
        change!(editor, variable, "declared {} `{decoration:?}`", editor.describe(variable));
        editor.decorate(variable, None, decoration, None);
    }
}
