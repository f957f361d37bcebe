//! Where the driver finds naga. In wasm that is a module of its own, which the host has to bring.

use std::sync::OnceLock;

use shaderlens_foreign::Translator;
use shaderlens_passes::Format;

use crate::{Request, SourceLanguage};

static BROUGHT: OnceLock<&'static (dyn Translator + Sync)> = OnceLock::new();

/// Gives every later compile its translator for WGSL, MSL and HLSL. Only the first call counts.
pub fn set_translator(translator: &'static (dyn Translator + Sync)) {
    BROUGHT.get_or_init(|| translator);
}

pub(crate) fn translator() -> Option<&'static (dyn Translator + Sync)> {
    #[cfg(not(any(target_family = "wasm", fuzzing)))]
    set_translator(&shaderlens_naga::Naga);
    BROUGHT.get().copied()
}

impl Request {
    /// Whether it reads or writes one of the translator's languages, and there is none yet.
    pub fn lacks_translator(&self) -> bool {
        let is_wgsl = |&(file, _): &(usize, _)| self.files[file].language() == SourceLanguage::Wgsl;
        translator().is_none()
            && (matches!(self.options.format, Some(Format::Wgsl | Format::Msl | Format::Hlsl))
                || self.shaders().iter().any(is_wgsl))
    }
}
