//! What mutations know about every run of the module, and a compiler cannot easily see.
//!
//! A fact is only ever made by the effect that makes it true, so a record cannot claim one. The exception is the
//! known uniforms, which are the user's promise.

use rustc_hash::FxHashMap;
use shaderlens_ir::Id;
use shaderlens_opt::{Lists, Table};

use crate::uniform::KnownScalar;

bitflags::bitflags! {
    #[derive(Clone, Copy, Default)]
    pub struct Fact: u8 {
        /// This block never runs.
        const DEAD = 1 << 0;
        /// Each use of this value could take any other, even an undefined one, and no result would change.
        const IRRELEVANT = 1 << 1;
        /// What this variable holds changes no result.
        const IRRELEVANT_POINTEE = 1 << 2;
        /// For any defined arguments this function ends, does nothing undefined and changes no result.
        const LIVESAFE = 1 << 3;
        /// The indices of this access chain are within bounds.
        const IN_BOUNDS = 1 << 4;
        /// This instruction also runs where it first did not, and there its operands may be undefined.
        const SPECULATED = 1 << 5;
        /// Any function may use this global variable or call this function, as far as the entry points go.
        const USABLE = 1 << 6;
        /// Something other than a call names this function.
        const PINNED = 1 << 7;
    }
}

/// A value, or one part of a composite value.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Datum {
    pub value: Id,
    pub part: Option<u32>,
}

/// A synonym is always made from what it equals. So each has one origin, and equal origins mean equal values.
#[derive(Default)]
pub struct Facts {
    marks: Table<Fact>,
    origins: Table<Option<Datum>>,
    /// The origins of the parts of the composites that mutations have put together.
    parts: FxHashMap<Id, Vec<Datum>>,
    /// For each value, those whose origin is or was that value or a part of it.
    derived: Lists,
    pub dead_blocks: Vec<Id>,
    pub uniforms: Vec<KnownScalar>,
}

impl Facts {
    pub fn new(uniforms: Vec<KnownScalar>) -> Self {
        Self { uniforms, ..Self::default() }
    }

    pub fn of(&self, id: Id) -> Fact {
        self.marks.get(id)
    }

    pub fn has(&self, id: Id, fact: Fact) -> bool {
        self.of(id).contains(fact)
    }

    pub fn add(&mut self, id: Id, fact: Fact) {
        if (fact - self.of(id)).contains(Fact::DEAD) {
            self.dead_blocks.push(id);
        }
        self.marks.set(id, self.of(id) | fact);
    }

    pub fn origin(&self, value: Id) -> Datum {
        self.origins.get(value).unwrap_or(Datum { value, part: None })
    }

    pub fn origin_of_part(&self, composite: Id, part: u32) -> Datum {
        let Datum { value, part: None } = self.origin(composite) else {
            return Datum { value: composite, part: Some(part) };
        };
        let known = self.parts.get(&value).and_then(|parts| parts.get(part as usize));
        known.copied().unwrap_or(Datum { value, part: Some(part) })
    }

    /// Records that the new `value` equals `origin`, unless that is irrelevant: then the two can come apart.
    pub fn add_synonym(&mut self, value: Id, origin: Datum) {
        if !self.has(origin.value, Fact::IRRELEVANT) {
            self.origins.set(value, Some(origin));
            self.derived.add(origin.value, value);
        }
    }

    /// Records what the parts of the new `composite` equal.
    pub fn add_parts(&mut self, composite: Id, mut parts: Vec<Datum>) {
        for (part, origin) in (0..).zip(&mut parts) {
            if self.has(origin.value, Fact::IRRELEVANT) {
                *origin = Datum { value: composite, part: Some(part) };
            }
        }
        self.parts.insert(composite, parts);
    }

    /// Drops what is known about what `value` equals.
    pub fn forget_synonyms(&mut self, value: Id) {
        self.origins.set(value, None);
        self.parts.remove(&value);
    }

    /// The other values that equal `value`, the newest first.
    pub fn synonyms(&self, value: Id) -> impl Iterator<Item = Id> {
        let origin = self.origin(value);
        let related = self.derived.of(origin.value).chain([origin.value]);
        related.filter(move |&other| other != value && self.origin(other) == origin)
    }
}
