//! Campaigns: for each seed a program is generated, perhaps mutated, compiled, run and compared. What goes wrong is
//! blamed on a pass, reduced, and given a link and a report. `docs/finding-bugs.md` is the manual.
//!
//! A [`Hunt`] is a state machine for one seed, since what is tested may be another process or a GPU. It has no I/O,
//! no threads and no clock, so the command line and the page both drive it.

mod campaign;
mod case;
mod fault;
mod hunt;
mod report;
mod trial;
mod variant;

pub use campaign::{Campaign, Opponent, Programs};
pub use case::link_of;
pub use fault::{Fault, Finding, Symptom};
pub use hunt::{Conclusion, Hunt, Progress};
pub use report::Report;
pub use trial::{Answer, Question};
