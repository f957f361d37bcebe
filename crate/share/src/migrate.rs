//! Brings a link from an earlier release up to date.

use crate::Link;

/// Each name that a released pass no longer has, with the passes that do its work today. Rows are never removed.
const RENAMED_PASSES: &[(&str, &[&str])] = &[];

/// Rewrites what `link` names in words that today's compiler does not have.
pub(crate) fn migrate(link: &mut Link) {
    rename_passes(link, RENAMED_PASSES);
}

fn rename_passes(link: &mut Link, renamed: &[(&str, &[&str])]) {
    let successors = |name: String| match renamed.iter().find(|(old, _)| *old == name) {
        Some((_, new)) => new.iter().map(|&name| name.to_owned()).collect(),
        None => vec![name],
    };
    for options in [&mut link.program.options].into_iter().chain(&mut link.view.compared) {
        for names in [&mut options.passes, &mut options.skip].into_iter().chain(&mut options.pipeline) {
            *names = names.drain(..).flat_map(successors).collect();
        }
    }
    link.view.step = link.view.step.take().and_then(|step| successors(step).pop());
}

#[cfg(test)]
mod tests {
    use shaderlens_driver::{PASSES, Pass};

    use super::*;

    #[test]
    fn passes_are_renamed_split_and_dropped() {
        let names = |text: &str| text.split(',').map(str::to_owned).collect::<Vec<_>>();
        let mut link = Link::default();
        link.program.options.passes = names("old,kept");
        link.program.options.skip = names("gone,old");
        link.program.options.pipeline = Some(names("both,kept,both"));
        link.view.step = Some("both".into());
        rename_passes(&mut link, &[("old", &["new"]), ("both", &["first", "second"]), ("gone", &[])]);
        assert_eq!(link.program.options.passes, names("new,kept"));
        assert_eq!(link.program.options.skip, names("new"));
        assert_eq!(link.program.options.pipeline, Some(names("first,second,kept,first,second")));
        assert_eq!(link.view.step.as_deref(), Some("second"));
    }

    /// Every pass that a release has had. Renaming one fails until `RENAMED_PASSES` has its row.
    const RELEASED_PASSES: &[&str] = &[
        "prune-unused-functions",
        "fold-constants",
        "prune-unused-variables",
        "defer-global-initializers",
        "prune-no-ops",
        "prune-empty-cases",
        "prune-inactive-uniforms",
        "guard-loops",
        "separate-declarations",
        "simplify-loop-conditions",
        "split-sequences",
        "remove-array-length",
        "initialize-variables",
        "initialize-outputs",
        "add-default-returns",
        "clamp-indirect-indices",
        "clamp-point-size",
        "clamp-frag-depth",
        "flip-y",
        "remap-depth",
        "unfold-short-circuits",
        "unfold-conditionals",
        "scalarize-constructors",
        "remove-dynamic-indexing",
        "split-swizzle-assignments",
        "add-and-true-to-loops",
        "rewrite-texel-fetch-offset",
        "emulate-builtins",
        "record-constant-precision",
        "shorten-statements",
        "shorten-names",
        "replace-legacy-builtins",
        "replace-frag-color",
        "monomorphize-functions",
        "lift-struct-samplers",
        "replace-atomic-counters",
        "flatten-opaque-arrays",
        "replace-gl-samplers",
        "gather-uniforms",
        "assign-locations",
        "assign-bindings",
        "freeze-specialization",
        "combine-samplers",
        "flatten-descriptor-sets",
        "pad-blocks",
        "adapt-qualifiers",
        "dissolve-blocks",
        "use-frag-color",
        "explicit-conversions",
        "fold-missing-constants",
        "respell-builtins",
        "define-missing-builtins",
        "simplify-syntax",
        "wrap-inner-arrays",
        "replace-switches",
        "copy-arrays",
        "select-samplers",
        "rename-reserved",
        "adapt-precision",
        "set-version",
        "freeze-constants",
        "merge-returns",
        "inline-functions",
        "split-aggregates",
        "promote-variables",
        "propagate-constants",
        "unroll-loops",
        "simplify-composites",
        "simplify-algebra",
        "reduce-strength",
        "number-values",
        "forward-stores",
        "convert-ifs",
        "hoist-invariants",
        "remove-dead-components",
        "remove-dead-code",
        "simplify-control-flow",
        "remove-repeated-names",
        "remove-debug-info",
        "share-out-temporaries",
        "evaluate-both-sides",
        "expand-compound-assignments",
        "invert-comparisons",
        "reuse-loads",
        "shift-signed-division",
        "shorten-constants",
        "merge-swizzles",
        "rotate-loops",
        "close-cases",
        "regroup-differences",
        "compare-as-signed",
        "put-matrices-first",
        "prune-unused-varyings",
        "freeze-remaining-constants",
        "inline-everything",
        "select-components",
        "split-matrices",
        "expand-builtins",
        "copy-interface",
        "split-wide-values",
        "lower-switches",
        "remove-unused-declarations",
        "freeze-expressions",
        "specialize-functions",
        "split-resource-arrays",
        "separate-bindings",
        "split-samplers",
        "declare-access",
        "bind-push-constants",
        "repack-blocks",
        "flatten-interface",
        "drop-point-size",
        "adapt-entry-point",
        "adapt-lookups",
        "match-signedness",
        "expand-instructions",
        "merge-barriers",
        "hide-constants",
        "leave-ssa",
        "remove-fall-through",
        "relay-breaks",
        "stop-after-discard",
        "complete-exits",
        "check-wgsl",
    ];

    #[test]
    fn every_pass_is_on_record() {
        let missing: Vec<_> =
            PASSES.iter().map(|pass| pass.name).filter(|name| !RELEASED_PASSES.contains(name)).collect();
        assert_eq!(missing, [""; 0], "add these to RELEASED_PASSES");
    }

    #[test]
    fn every_released_pass_still_has_a_meaning() {
        let mut link = Link::default();
        link.program.options.passes = RELEASED_PASSES.iter().map(|&name| name.to_owned()).collect();
        migrate(&mut link);
        for name in &link.program.options.passes {
            assert!(Pass::named(name).is_some(), "links that name `{name}` would not open");
        }
    }
}
