//! Compiles a program and runs it in the interpreter, on inputs that are given by name. The command line's `run`,
//! the library and the npm package all go through here.

pub mod json;
mod names;
mod program;

use shaderlens_base::{Diagnostic, Diagnostics};
use shaderlens_interpret::Finding;
pub use shaderlens_interpret::{
    Arithmetic, Error, ErrorKind, Filter, Inputs, Invocation, Job, Leaf, Mesh, Outcome, Output, Role,
    Settings, Texture, Wrap,
};

pub use crate::names::{find_texture, set_numbers, texture_from_png};
pub use crate::program::Runnable;

/// A warning for each place at which a run met undefined behaviour.
pub fn warnings(outcome: &Outcome) -> Vec<Diagnostic> {
    let mut diagnostics = Diagnostics::default();
    for &Finding { cause, span, reached, invocation } in &outcome.findings {
        let warning = diagnostics.warning(span, cause.to_string());
        match reached {
            Some((sink, at)) if at != span => warning.note_at(at, format!("the undefined value {sink} here")),
            _ => warning,
        }
        .note(match invocation {
            Invocation::Vertex(index) => format!("first seen at vertex {index}"),
            Invocation::Pixel([x, y]) => format!("first seen at pixel {x},{y}"),
            Invocation::Compute([x, y, z]) => format!("first seen at invocation {x},{y},{z}"),
        });
    }
    diagnostics.as_slice().to_vec()
}
