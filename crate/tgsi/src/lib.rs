//! The back end for Mesa's TGSI.

mod phase;

use shaderlens_base::{Diagnostics, Listing, Span};
use shaderlens_ir::Module;

pub use phase::{Chart, ChartLine, LiveRange, PHASES, Phase, Snapshot};

/// A finished shader.
#[derive(Clone, Debug)]
pub struct Program(Listing);

impl Program {
    /// The text, with a range of source for each line that has one.
    pub fn listing(&self) -> Listing {
        self.0.clone()
    }
}

/// Is shown the program after each [`Phase`].
pub type Observer<'a> = &'a mut dyn FnMut(&'static Phase, Snapshot);

/// Compiles a module that the passes for TGSI have run on. There is no program if TGSI cannot express the shader;
/// `diagnostics` then says why.
pub fn compile(_: &Module, diagnostics: &mut Diagnostics, _: Option<Observer<'_>>) -> Option<Program> {
    diagnostics.error(Span::NONE, "this build cannot write TGSI");
    None
}
