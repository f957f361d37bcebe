//! Reads SPIR-V from any producer, as a binary or as text, into the IR.

use std::fmt;

use shaderlens_base::{Diagnostics, Span, Stage};
use shaderlens_ir::{Module, spirv};

/// Why a binary cannot be read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    /// The byte at which the fault lies.
    pub offset: usize,
    /// What is wrong.
    pub message: String,
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "at byte {}: {}", self.offset, self.message)
    }
}

impl std::error::Error for Error {}

/// A shader in a module.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct EntryPoint {
    /// The name that an application asks for.
    pub name: String,
    /// Its stage, unless GLSL's six have none for it.
    pub stage: Option<Stage>,
}

/// Whether `bytes` start with SPIR-V's magic number, in either byte order.
pub fn is_binary(bytes: &[u8]) -> bool {
    bytes.starts_with(&spirv::MAGIC_NUMBER.to_le_bytes())
        || bytes.starts_with(&spirv::MAGIC_NUMBER.to_be_bytes())
}

/// Reads and validates a binary.
pub fn binary(_bytes: &[u8]) -> Result<Module, Error> {
    Err(Error { offset: 0, message: "SPIR-V cannot be read yet".into() })
}

/// Reads and validates assembly text that lies at `start` in the compile's sources.
pub fn text(_text: &str, start: u32, diagnostics: &mut Diagnostics) -> Option<Module> {
    diagnostics.error(Span::at(start), "SPIR-V cannot be read yet");
    None
}

/// A binary as text that [`text`] reads to the same module.
pub fn disassemble(bytes: &[u8]) -> Result<String, Error> {
    binary(bytes).map(|module| module.to_listing().text)
}

/// The module's entry points, in order.
pub fn entry_points(_module: &Module) -> Vec<EntryPoint> {
    Vec::new()
}

/// Drops every entry point but the one at `index`, and what only they use.
pub fn keep_entry_point(_module: &mut Module, _index: usize) {}
