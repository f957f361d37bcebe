//! Reads SPIR-V from any producer, as a binary or as text, into the IR.
//!
//! Text is assembled to words, words are decoded into a module, and the module is validated. What comes out is as
//! sound as what lowering makes, so nothing after this has to distrust it.

mod assemble;
mod decode;
mod entry;
mod grammar;
mod validate;

use std::fmt;

use shaderlens_base::{Diagnostics, Span, limits};
use shaderlens_ir::Module;

pub use self::entry::{EntryPoint, entry_points, keep_entry_point};

/// Why a binary cannot be read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    /// The byte at which the fault lies.
    pub offset: usize,
    /// What is wrong.
    pub message: String,
}

impl Error {
    #[cold]
    fn at_word(word: usize, message: impl Into<String>) -> Self {
        Self { offset: word * 4, message: message.into() }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "at byte {}: {}", self.offset, self.message)
    }
}

impl std::error::Error for Error {}

/// Whether `bytes` start with SPIR-V's magic number, in either byte order.
pub fn is_binary(bytes: &[u8]) -> bool {
    word_reader(bytes).is_some()
}

/// Reads and validates a binary.
pub fn binary(bytes: &[u8]) -> Result<Module, Error> {
    let decoded = decode::decode(&words(bytes)?, None)?;
    validate::validate(decoded).map_err(|mut errors| errors.swap_remove(0))
}

/// Reads and validates assembly text that lies at `start` in the compile's sources.
pub fn text(text: &str, start: u32, diagnostics: &mut Diagnostics) -> Option<Module> {
    if text.len() > limits::SOURCE_BYTES {
        diagnostics.error(Span::at(start), too_large());
        return None;
    }
    let assembly = assemble::assemble(text, start, diagnostics)?;
    let decoded = decode::decode(&assembly.words, Some(&assembly)).map_err(|error| vec![error]);
    match decoded.and_then(validate::validate) {
        Ok(mut module) => {
            if !assembly.has_version {
                assemble::choose_version(&mut module);
            }
            Some(module)
        }
        Err(errors) => {
            errors
                .into_iter()
                .for_each(|error| _ = diagnostics.error(assembly.span(error.offset / 4), error.message));
            None
        }
    }
}

/// A binary as text that [`text`] reads to the same module. It is not validated, so its faults can be shown in
/// that text.
pub fn disassemble(bytes: &[u8]) -> Result<String, Error> {
    Ok(decode::decode(&words(bytes)?, None)?.module.to_listing().text)
}

fn too_large() -> String {
    format!("the module is larger than the limit of {} MiB", limits::SOURCE_BYTES >> 20)
}

fn word_reader(bytes: &[u8]) -> Option<fn([u8; 4]) -> u32> {
    let first = *bytes.first_chunk()?;
    [u32::from_le_bytes as fn(_) -> _, u32::from_be_bytes]
        .into_iter()
        .find(|read| read(first) == spirv::MAGIC_NUMBER)
}

fn words(bytes: &[u8]) -> Result<Vec<u32>, Error> {
    let Some(read) = word_reader(bytes) else {
        return Err(Error::at_word(
            0,
            "this is not a SPIR-V binary: it does not start with the magic number",
        ));
    };
    if bytes.len() > limits::SOURCE_BYTES {
        return Err(Error::at_word(limits::SOURCE_BYTES / 4, too_large()));
    }
    match bytes.as_chunks() {
        (whole, []) => Ok(whole.iter().copied().map(read).collect()),
        (whole, _) => Err(Error::at_word(whole.len(), "the module is cut off in the middle of a word")),
    }
}
