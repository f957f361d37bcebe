//! Vulkan lets two resources share a binding, and WGSL does not.

use rustc_hash::FxHashSet;
use shaderlens_opt::{Editor, Query, change};
use spirv::{Decoration, Op, StorageClass};

use crate::support::global::{Bindings, drop_decorations};

/// Of resources that share a binding, the first keeps it. A sampler gives way, as if it had been combined.
pub fn separate_bindings(editor: &mut Editor<'_>) {
    let all = editor.variables(&[
        StorageClass::UniformConstant,
        StorageClass::Uniform,
        StorageClass::StorageBuffer,
    ]);
    let (samplers, others): (Vec<_>, Vec<_>) =
        all.into_iter().partition(|&id| editor[editor.target_of(id)].op == Op::TypeSampler);
    let steps = others
        .into_iter()
        .map(|id| (id, 0))
        .chain(samplers.into_iter().map(|id| (id, Bindings::SAMPLER_STEP)));
    let (mut bindings, mut seen) = (Bindings::new(editor), FxHashSet::default());
    for (variable, step) in steps {
        let Some((set, binding)) = Bindings::of(editor, variable).filter(|&place| !seen.insert(place)) else {
            continue;
        };
        drop_decorations(editor, variable, &|each| {
            matches!(each, Decoration::DescriptorSet | Decoration::Binding)
        });
        let binding = bindings.assign(editor, variable, set, binding.wrapping_add(step));
        change!(editor, variable, "moved {} to the binding {binding}", editor.describe(variable));
    }
}
