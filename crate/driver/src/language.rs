//! Tells which language a file is in.

use shaderlens_base::named_enum;

use crate::File;
use crate::files::{extension, stage_of_name};

named_enum! {
    /// What a source is written in.
    pub enum SourceLanguage {
        Glsl = "GLSL",
        Spirv = "SPIR-V",
        Wgsl = "WGSL",
    }
}

impl SourceLanguage {
    /// The language that a file's extension gives, in any letter case.
    pub fn of_name(name: &str) -> Option<Self> {
        let extension = extension(name);
        let is = |known: &str| known.eq_ignore_ascii_case(extension);
        match () {
            () if is("spv") || is("spvasm") => Some(Self::Spirv),
            () if is("wgsl") => Some(Self::Wgsl),
            () => stage_of_name(name).map(|_| Self::Glsl),
        }
    }

    /// The language that a text is in, by how its lines start.
    pub fn of_text(text: &str) -> Self {
        let mut is_in_comment = false;
        for line in text.trim_start_matches('\u{feff}').split(['\n', '\r']).map(str::trim_start) {
            let starts = |words: &[&str]| words.iter().any(|word| line.starts_with(word));
            if is_in_comment || line.starts_with("/*") {
                is_in_comment = !line.contains("*/");
            } else if starts(&["; SPIR-V", "OpCapability ", "OpMemoryModel "]) {
                return Self::Spirv;
            } else if starts(&["@", "fn ", "var<", "override ", "enable ", "alias "]) {
                return Self::Wgsl;
            } else if starts(&["#", "void ", "precision ", "layout", "uniform "]) {
                break;
            }
        }
        Self::Glsl
    }
}

impl File {
    /// The language that its extension gives, or else its text.
    pub fn language(&self) -> SourceLanguage {
        let by_content = self.binary.as_ref().map(|_| SourceLanguage::Spirv);
        by_content
            .or_else(|| SourceLanguage::of_name(&self.name))
            .unwrap_or_else(|| SourceLanguage::of_text(&self.text))
    }
}
