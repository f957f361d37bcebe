//! The interpreter, which runs vertex, fragment and compute shaders in the intermediate representation.
//!
//! A [`Job`] binds a program's [`Inputs`] by name, and decodes each stage once into steps on registers of 64 lanes.
//! A step is a plain loop over the lanes, which the compiler vectorises, so its dispatch is paid once for 64
//! invocations. The stages around the machine make vertices, rasterise tiles and start workgroups.

mod code;
mod decode;
mod defaults;
mod evaluation;
mod inputs;
mod job;
mod kernel;
mod lanes;
mod machine;
mod outcome;
mod picture;
mod resources;
mod stage;
mod texture;
mod word;

pub use inputs::{Arithmetic, Inputs, Invocation, Leaf, Mesh, Role, Settings};
pub use job::Job;
pub use outcome::{Cause, Error, ErrorKind, Finding, Observation, Outcome, Output, Sink};
pub use texture::{Filter, Level, Texture, Wrap};
