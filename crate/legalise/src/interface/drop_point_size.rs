//! Points are one pixel wide in WebGPU and Direct3D.

use shaderlens_ir::Value;
use shaderlens_opt::{Editor, Query, change};
use spirv::{BuiltIn, Decoration, Op, StorageClass};

use crate::support::global::{drop_decorations, redeclare, update_chains};

/// Makes private variables of `gl_PointSize` and of `gl_PointCoord`, which is then the middle of the point.
pub fn drop_point_size(editor: &mut Editor<'_>) {
    for variable in editor.variables(&[StorageClass::Input, StorageClass::Output]) {
        let Some(builtin @ (BuiltIn::PointSize | BuiltIn::PointCoord)) = editor.builtin(variable, None)
        else {
            continue;
        };
        let ty = editor.target_of(variable);
        if builtin == BuiltIn::PointCoord {
            let component = editor.component_type(ty);
            let half = editor.constant(component, Value::Float(0.5)).into();
            let middle = editor.intern(Op::ConstantComposite, Some(ty), &[half, half]);
            editor.set_operands(variable, &[StorageClass::Private.into(), middle.into()]);
            change!(editor, variable, "fixed {} at the middle of the point", editor.describe(variable));
        } else {
            change!(editor, variable, "made {} an ordinary variable", editor.describe(variable));
        }
        drop_decorations(editor, variable, &|each| {
            matches!(each, Decoration::BuiltIn | Decoration::Invariant)
        });
        redeclare(editor, variable, StorageClass::Private, ty);
        update_chains(editor);
    }
}
