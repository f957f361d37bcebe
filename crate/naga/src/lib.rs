//! The translator for WGSL, MSL and HLSL. No other crate knows naga, and this one knows nothing of our compiler.
//!
//! naga's defaults flip y, clamp depth and invent bindings. All of that is turned off here.

mod guard;
mod operands;
mod outline;
mod problem;
mod read;
mod write;

use shaderlens_foreign::{Problem, Read, ReadRequest, Translator, WriteRequest, Written};

/// naga as a [`Translator`].
#[derive(Clone, Copy, Debug, Default)]
pub struct Naga;

impl Translator for Naga {
    fn read_wgsl(&self, request: &ReadRequest) -> Read {
        guard::run(request.text.len(), || read::read(request))
            .unwrap_or_else(|problem| Read { problems: vec![problem], ..Read::default() })
    }

    fn write(&self, request: &WriteRequest) -> Result<Written, Problem> {
        let position = write::Position::default();
        guard::run(request.words.len(), || write::write(request, &position))
            .map_err(|problem| Problem { word: position.word(), ..problem })?
    }
}
