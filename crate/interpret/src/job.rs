//! A program made ready to run on its inputs.

use std::ops::Range;

use shaderlens_base::Span;
use shaderlens_ir::Module;

use crate::{Error, ErrorKind, Inputs, Leaf, Outcome, Settings};

/// A program made ready to run on its inputs. Threads can share it.
pub struct Job {
    leaves: Vec<Leaf>,
}

impl Job {
    /// Prepares a vertex, fragment or compute shader, or a vertex and then a fragment shader.
    pub fn new(_modules: &[&Module], _inputs: &Inputs, _settings: &Settings) -> Result<Self, Error> {
        let message = "the interpreter runs no stage yet".to_owned();
        Err(Error { kind: ErrorKind::Unsupported, message, span: Span::NONE })
    }

    /// All that the program takes, in the order of its declarations.
    pub fn interface(&self) -> &[Leaf] {
        &self.leaves
    }

    /// The number of parts that can run independently: bands of a picture, or else 1.
    pub fn parts(&self) -> u32 {
        1
    }

    /// Runs some of the parts. [`Outcome::append`] joins the outcomes of neighbouring ranges.
    pub fn run_parts(&self, _parts: Range<u32>) -> Result<Outcome, Error> {
        Ok(Outcome::default())
    }

    /// Runs the whole program.
    pub fn run(&self) -> Result<Outcome, Error> {
        self.run_parts(0..self.parts())
    }
}
