//! Turns the bytes of a file on disk into a [`File`], in the same way for the page and the command line.

use shaderlens_driver::SourceLanguage;

use crate::File;

/// Reads UTF-8, or the UTF-16 that a byte-order mark announces. Bytes that are neither become U+FFFD.
pub fn text_of(bytes: &[u8]) -> String {
    encoding_rs::UTF_8.decode(bytes).0.into_owned()
}

/// Whether a file is to be read as a SPIR-V binary. A `.spv` that is no assembly counts, so that its damage is named.
pub fn is_binary(name: &str, bytes: &[u8]) -> bool {
    shaderlens_read::is_binary(bytes)
        || name.to_ascii_lowercase().ends_with(".spv")
            && SourceLanguage::of_text(&text_of(bytes)) != SourceLanguage::Spirv
}

impl File {
    /// The file that holds `bytes`, a SPIR-V binary as assembly, or else what is wrong with that binary.
    pub fn from_bytes(name: &str, bytes: &[u8]) -> Result<Self, String> {
        if !is_binary(name, bytes) {
            return Ok(Self { name: name.into(), text: text_of(bytes), role: None });
        }
        let text = shaderlens_read::disassemble(bytes).map_err(|error| format!("{name}: {error}"))?;
        let is_misnamed = SourceLanguage::of_name(name).is_some_and(|named| named != SourceLanguage::Spirv);
        Ok(Self { name: if is_misnamed { format!("{name}.spv") } else { name.into() }, text, role: None })
    }
}
