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
pub static PRESETS: &[Preset] = &[Preset {
    name: "minified",
    title: "Minified",
    summary: "Makes GLSL as short as it can be while its interface stays the same.",
    passes: &["prune-unused-functions"],
    compact: true,
}];
