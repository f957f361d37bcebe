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
use spirv::MAGIC_NUMBER;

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
    bytes.starts_with(&MAGIC_NUMBER.to_le_bytes()) || bytes.starts_with(&MAGIC_NUMBER.to_be_bytes())
}

/// Reads and validates a binary.
pub fn binary(bytes: &[u8]) -> Result<Module, Error> {
    words(&split(bytes)?)
}

/// Reads and validates a module that another compiler has just written.
pub fn words(words: &[u32]) -> Result<Module, Error> {
    validate::validate(decode::decode(words, None)?).map_err(|mut errors| errors.swap_remove(0))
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
    Ok(decode::decode(&split(bytes)?, None)?.module.to_listing().text)
}

fn too_large() -> String {
    format!("the module is larger than the limit of {} MiB", limits::SOURCE_BYTES >> 20)
}

/// The words of a binary, in the machine's byte order.
fn split(bytes: &[u8]) -> Result<Vec<u32>, Error> {
    if !is_binary(bytes) {
        return Err(Error::at_word(
            0,
            "this is not a SPIR-V binary: it does not start with the magic number",
        ));
    }
    if bytes.len() > limits::SOURCE_BYTES {
        return Err(Error::at_word(limits::SOURCE_BYTES / 4, too_large()));
    }
    let (whole, []) = bytes.as_chunks() else {
        return Err(Error::at_word(bytes.len() / 4, "the module is cut off in the middle of a word"));
    };
    let mut words: Vec<_> = whole.iter().copied().map(u32::from_le_bytes).collect();
    if words[0] != MAGIC_NUMBER {
        words.iter_mut().for_each(|word| *word = word.swap_bytes());
    }
    Ok(words)
}
