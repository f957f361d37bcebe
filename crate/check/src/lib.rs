//! The per-pass check: it runs a shader before and after each pass of a traced compile, on the same sampled inputs,
//! and gives the pass a [`Mark`]. `docs/checking.md` says what is compared and what is forgiven.

mod baseline;
mod checker;
mod compare;
mod explain;
mod mark;
mod pairing;
mod results;
mod run;
mod sample;
mod spell;
mod trial;

pub use baseline::Baseline;
pub use checker::{Checker, Progress};
pub use mark::{Count, Difference, Mark, Reason, Verdict};
pub use run::{job_like, lowered, refusal};
pub use spell::{spell, spell_numbers};
