//! The optimiser's passes. Their rows, and the order of `-O`, are in the registry in `shaderlens-passes`.
//!
//! A pass is one file with one function, which is given an [`Editor`]. It takes any sound module and leaves a sound
//! one, so passes can run in any order. Each is a few sweeps over the whole module with dense side tables, and
//! none recurses on the length of its input. An instruction that a pass does not know may read and write anything.

mod editor;
mod pass;
mod support;

pub use editor::{Editor, Specialization};
pub use pass::*;
