//! A combined sampler becomes a texture, which keeps its binding, and a sampler.

use shaderlens_ir::Id;
use shaderlens_opt::{Editor, Inspect, Query, Table, change};
use spirv::{Op, StorageClass};

use crate::support::builder::Builder;
use crate::support::global::{Bindings, add_variable, redeclare};

/// Splits each combined sampler, and joins its halves again at each lookup.
pub fn split_samplers(editor: &mut Editor<'_>) {
    // For each variable, the type that it had.
    let mut combined = Table::<Option<Id>>::default();
    for variable in editor.variables(&[StorageClass::UniformConstant]) {
        let ty = editor.target_of(variable);
        if let Some(image) = editor.argument(ty, 0).filter(|_| editor[ty].op == Op::TypeSampledImage) {
            change!(editor, variable, "made {} a texture", editor.describe(variable));
            redeclare(editor, variable, StorageClass::UniformConstant, image);
            combined.set(variable, Some(ty));
        }
    }
    if combined.is_empty() {
        return;
    }
    let (mut bindings, mut samplers) = (Bindings::new(editor), Table::<Option<Id>>::default());
    for user in editor.code() {
        let Some(used) = editor.argument(user, 0) else { continue };
        if editor[user].op == Op::Load && combined.get(used).is_some() {
            editor[user].ty = Some(editor.target_of(used));
        }
        let variable = editor.argument(used, 0).filter(|_| editor[used].op == Op::Load);
        let Some((variable, ty)) = variable.and_then(|variable| Some((variable, combined.get(variable)?)))
        else {
            continue;
        };
        if editor[user].op == Op::Image {
            editor.replace(user, used);
            continue;
        }
        let sampler = samplers.get(variable).unwrap_or_else(|| add_sampler(editor, &mut bindings, variable));
        samplers.set(variable, Some(sampler));
        let mut builder = Builder::before(editor, user);
        let sampler = builder.load(sampler);
        editor.operands_mut(user)[0] = builder.op(Op::SampledImage, ty, &[used, sampler]).into();
    }
}

fn add_sampler(editor: &mut Editor<'_>, bindings: &mut Bindings, texture: Id) -> Id {
    let (ty, span) = (editor.intern(Op::TypeSampler, None, &[]), editor[texture].span);
    let name = format!("{}.sampler", editor.name(texture).unwrap_or_default());
    let sampler = add_variable(editor, StorageClass::UniformConstant, ty, &name, span);
    let (set, binding) = Bindings::of(editor, texture).unwrap_or_default();
    let binding = bindings.assign(editor, sampler, set, binding.wrapping_add(Bindings::SAMPLER_STEP));
    change!(editor, texture, "bound `{name}` at {binding}");
    sampler
}
