//! Mutations: small changes to a module that keep it valid and keep its results.
//!
//! A mutation is a [`Record`] of plain data. Its precondition reads the module and the facts that earlier records
//! have left, and is safe whatever the record says. Its effect makes no choice of its own. A record whose
//! precondition fails is skipped, so any subsequence of a [`Recipe`] gives a valid module with the same results,
//! and [`shrink`] needs to know nothing about the records that it drops.
//!
//! Users keep recipes. So what a record accepts and what it does are part of the recipe's format, while the way in
//! which [`mutate`] chooses records may change freely.

mod donor;
mod mutation;
mod proposer;
mod recipe;
mod replay;
mod shrink;
mod uniform;
mod variant;

pub use mutation::{KINDS, Kind};
pub use proposer::{Options, mutate};
pub use recipe::{Error, Recipe, Record};
pub use replay::{Replay, Step};
pub use shrink::shrink;
pub use uniform::KnownUniform;
