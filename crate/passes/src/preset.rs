//! Named sets of passes.

/// A set of passes that serve one purpose.
#[derive(Debug)]
pub struct Preset {
    /// The name that `--preset` takes.
    pub name: &'static str,
    /// The name that the page shows.
    pub title: &'static str,
    /// What it is for, in a sentence.
    pub summary: &'static str,
    /// Its passes. Those that the target cannot take are left out.
    pub passes: &'static [&'static str],
    /// Whether GLSL is printed without comments and needless white space.
    pub compact: bool,
}

/// Every preset.
pub static PRESETS: &[Preset] = &[
    Preset {
        name: "webgl-hardened",
        title: "WebGL, hardened",
        summary: "What a browser does before it trusts a shader: nothing is read before it is written, no index is out of range, and every loop ends.",
        passes: &[
            "prune-unused-functions",
            "fold-constants",
            "prune-no-ops",
            "prune-empty-cases",
            "prune-unused-variables",
            "defer-global-initializers",
            "guard-loops",
            "initialize-variables",
            "initialize-outputs",
            "add-default-returns",
            "clamp-indirect-indices",
            "clamp-point-size",
            "clamp-frag-depth",
        ],
        compact: false,
    },
    Preset {
        name: "driver-workarounds",
        title: "Driver workarounds",
        summary: "Avoids the constructs that some drivers are known to get wrong.",
        passes: &[
            "prune-no-ops",
            "prune-empty-cases",
            "defer-global-initializers",
            "split-sequences",
            "remove-array-length",
            "unfold-short-circuits",
            "unfold-conditionals",
            "scalarize-constructors",
            "remove-dynamic-indexing",
            "split-swizzle-assignments",
            "add-and-true-to-loops",
            "rewrite-texel-fetch-offset",
            "emulate-builtins",
        ],
        compact: false,
    },
    Preset {
        name: "minified",
        title: "Minified",
        summary: "Makes GLSL short, while all that the application uses keeps its name.",
        passes: &[
            "prune-unused-functions",
            "fold-constants",
            "prune-no-ops",
            "prune-empty-cases",
            "prune-unused-variables",
            "prune-inactive-uniforms",
            "shorten-statements",
            "shorten-names",
        ],
        compact: true,
    },
];
