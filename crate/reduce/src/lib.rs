//! The reducer, which shrinks a program for as long as a test holds. `docs/reducing.md` is its manual.
//!
//! A [`Reducer`] is a state machine, since a test may be another process or a GPU: it offers a [`Candidate`], and is
//! told the verdict. Tests are what costs time, so a candidate is offered only once it is known to be new, smaller,
//! as valid as the best so far, and no more undefined. Edits can therefore be bold: the compiler refuses those that
//! make no sense.
//!
//! GLSL is edited as a tree and SPIR-V as a module, if the test still holds once they are printed. Otherwise, and
//! where the compiler refuses the program, the edits are on the text as it was written.

mod behaviour;
mod bisection;
mod candidate;
mod isolation;
mod module;
mod reducer;
mod reference;
mod search;
mod strategy;
mod study;
mod test;
mod text;
mod tree;

pub use candidate::Candidate;
pub use reducer::{Reducer, Settings, Stop};
pub use reference::{Disagreement, Reference};
pub use test::Test;
