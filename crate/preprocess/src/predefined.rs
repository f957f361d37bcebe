//! The macros that exist without a `#define`. They are looked up on use, so they cost nothing at start-up.

use shaderlens_base::{Dialect, Extension, Profile, Span, Symbol};

use crate::preprocessor::Preprocessor;

#[derive(Clone, Copy)]
pub(crate) enum Predefined {
    Constant(i64),
    Line,
    File,
}

/// Whether `name` is spelt like a predefined macro.
#[inline]
pub(crate) fn may_be_predefined(name: &str) -> bool {
    matches!(name.as_bytes(), [b'G', b'L', b'_', ..] | [b'_', b'_', ..] | b"VULKAN")
}

impl Preprocessor<'_, '_> {
    pub fn predefined(&mut self, name: Symbol) -> Option<Predefined> {
        let version = self.version;
        let (exists, vulkan_only, value) = match &self.names[name] {
            "__LINE__" => return Some(Predefined::Line),
            "__FILE__" => return Some(Predefined::File),
            "__VERSION__" => (true, false, version.number.into()),
            "VULKAN" => (true, true, 100),
            "GL_ES" => (version.is_es(), false, 1),
            "GL_es_profile" => (version.at_least(300, 0), false, 1),
            "GL_FRAGMENT_PRECISION_HIGH" => (version.at_least(100, 130), false, 1),
            "GL_core_profile" => (version.at_least(0, 150), false, 1),
            "GL_compatibility_profile" => {
                (version.at_least(0, 150) && version.profile == Profile::Compatibility, false, 1)
            }
            other => {
                let (_, row) = Extension::from_name(other)?;
                (row.versions.contains(version), row.vulkan_only, 1)
            }
        };
        // Until the pass ends, only a dialect that was given counts: a macro must not appear halfway.
        let hidden = vulkan_only && self.setup.dialect != Some(Dialect::Vulkan);
        self.depends_on_dialect |= exists && hidden;
        (exists && !hidden).then_some(Predefined::Constant(value))
    }

    /// The number that a predefined macro stands for at `span`.
    pub fn predefined_value(&mut self, predefined: Predefined, span: Span) -> i64 {
        match predefined {
            Predefined::Constant(value) => value,
            Predefined::Line => self.line_number(span.end),
            Predefined::File => self.file.lines.source_string,
        }
    }
}
