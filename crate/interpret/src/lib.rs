//! The interpreter, which runs vertex, fragment and compute shaders in the intermediate representation.

mod inputs;
mod job;
mod outcome;
mod texture;
mod word;

pub use inputs::{Arithmetic, Inputs, Invocation, Leaf, Mesh, Role, Settings};
pub use job::Job;
pub use outcome::{Cause, Error, ErrorKind, Finding, Observation, Outcome, Output, Sink};
pub use texture::{Filter, Level, Texture, Wrap};
