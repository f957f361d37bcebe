//! The optimiser's passes. Their rows, and the order of `-O`, are in the registry in `shaderlens-passes`.
//!
//! A pass is one file with one function, which is given an [`Editor`]. It takes any sound module and leaves a sound
//! one, so passes can run in any order. Each is a few sweeps over the whole module with dense side tables, and
//! none recurses on the length of its input. An instruction that a pass does not know may read and write anything.

mod editor;
mod pass;
mod support;

pub use editor::{Editor, Operands, Specialization};
pub use pass::*;
pub use support::branches;
pub use support::calls::{callees_first, remove_uncalled_functions};
pub use support::copy::Copier;
pub use support::fold::{can_be_constant, filled, part as constant_part};
pub use support::inspect::{Inspect, is_commutative};
pub use support::locals::update_entry_points;
pub use support::memory::{is_chain, pointee, root};
pub use support::query::{Kind, Query};
pub use support::table::{Lists, Table};
