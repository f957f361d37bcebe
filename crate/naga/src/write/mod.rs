//! Legalised SPIR-V to WGSL, MSL or HLSL.

mod bindings;
mod hlsl;
mod links;
mod mend;
mod msl;
mod offsets;
mod wgsl;

use std::error::Error;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use naga::Module;
use naga::compact::{KeepUnused, compact};
use naga::front::spv;
use naga::valid::{Capabilities, ValidationFlags, Validator};
use shaderlens_foreign::{Language, Problem, WriteRequest, Written};

use crate::problem::cause;
use offsets::Offsets;

/// How many words naga has read, while it is reading. Neither its errors nor its panics say where they are.
#[derive(Default)]
pub struct Position(AtomicU32);

impl Position {
    /// The word that naga read last, unless it got to the end.
    pub fn word(&self) -> Option<u32> {
        self.0.load(Relaxed).checked_sub(1)
    }
}

pub fn write(request: &WriteRequest, position: &Position) -> Result<Written, Problem> {
    let (language, offsets) = (request.language, Offsets::new(&request.words));
    let mut module = parse(request, &offsets, position)?;
    mend::mend(&mut module, language);
    compact(&mut module, KeepUnused::Yes);
    mend::name_deep_expressions(&mut module);
    let info =
        Validator::new(ValidationFlags::all(), Capabilities::all()).validate(&module).map_err(|error| {
            let word = error.spans().filter_map(|&(span, _)| offsets.word(span)).last();
            Problem { word, ..refusal(language, error.as_inner()) }
        })?;
    let mut written = Written { bindings: bindings::describe(&module), ..Written::default() };
    bindings::respell_names(&mut module);
    let write = match language {
        Language::Wgsl => wgsl::write,
        Language::Msl => msl::write,
        Language::Hlsl => hlsl::write,
    };
    let module = write(module, info, &mut written).map_err(|error| refusal(language, &*error))?;
    written.map = links::find(&module, &written.text, &offsets);
    Ok(written)
}

/// The module that a writer wrote, which for MSL and HLSL has lost its overrides.
type Outcome = Result<Module, Box<dyn Error>>;

fn parse(request: &WriteRequest, offsets: &Offsets, position: &Position) -> Result<Module, Problem> {
    let options = spv::Options {
        adjust_coordinate_space: false,
        strict_capabilities: false,
        block_ctx_dump_prefix: None,
    };
    let count = request.words.len() as u32;
    let words = offsets.given(count).map(|index| {
        position.0.store((index + 1) % count, Relaxed);
        request.words[index as usize]
    });
    spv::Frontend::new(words, &options).parse().map_err(|error| {
        let language = request.language.name();
        let plain =
            unsupported(&error).map(|what| Problem::new(format!("{what} cannot be written in {language}")));
        Problem { word: position.word(), ..plain.unwrap_or_else(|| refusal(request.language, &error)) }
    })
}

/// What naga does not read, by its name where naga gives a number.
fn unsupported(error: &spv::Error) -> Option<String> {
    use spv::Error::*;
    Some(match *error {
        UnsupportedInstruction(_, spirv::Op::ImageTexelPointer) => "an atomic operation on an image".into(),
        UnsupportedInstruction(_, spirv::Op::ImageQueryLod) => "`textureQueryLod`".into(),
        UnsupportedInstruction(_, op) => format!("`Op{op:?}`"),
        UnsupportedExtInst(word) => format!("`{:?}`", spirv::GlslStd450Op::from_u32(word)?),
        UnsupportedExecutionMode(word) => format!("the mode `{:?}`", spirv::ExecutionMode::from_u32(word)?),
        UnsupportedStorageClass(word) => {
            format!("memory of the class `{:?}`", spirv::StorageClass::from_u32(word)?)
        }
        UnsupportedBuiltIn(word) => format!("the built-in `{:?}`", spirv::BuiltIn::from_u32(word)?),
        UnsupportedImageFormat(word) => format!("the format `{:?}`", spirv::ImageFormat::from_u32(word)?),
        UnsupportedImageDim(word) => match spirv::Dim::from_u32(word)? {
            spirv::Dim::DimRect => "a rectangle texture".into(),
            spirv::Dim::DimBuffer => "a buffer texture".into(),
            _ => "an input attachment".into(),
        },
        InvalidStorageImageWithoutFormat => "an image without a format".into(),
        InconsistentComparisonSampling(_) => "a texture or sampler for both shadow and other lookups".into(),
        _ => return None,
    })
}

fn refusal(language: Language, error: &dyn Error) -> Problem {
    Problem::new(format!("naga cannot write this in {}: {}", language.name(), cause(error)))
}

/// MSL and HLSL have no overrides in naga, so each takes its default.
fn without_overrides(
    module: Module,
    info: naga::valid::ModuleInfo,
) -> Result<(Module, naga::valid::ModuleInfo), Box<dyn Error>> {
    if module.overrides.is_empty() {
        return Ok((module, info));
    }
    let (module, info) =
        naga::back::pipeline_constants::process_overrides(&module, &info, None, &Default::default())?;
    Ok((module.into_owned(), info.into_owned()))
}
