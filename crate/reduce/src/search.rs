//! The order in which edits are tried.
//!
//! A strategy lists edits of the best program. They are tried in chunks: first all at once, then in halves, down to
//! one at a time. After a success they are listed afresh, and the search goes on from the same position. The
//! strategies of a phase take turns until none of them finds anything.
//!
//! A strategy that narrows makes only one sweep: its chunk is halved after a failure, until the edit at fault is
//! found, and doubled after a success.

use rustc_hash::FxHashSet;

use crate::Settings;
use crate::isolation::Isolation;
use crate::strategy::{Edits, Gain, Phase, Strategy};
use crate::study::{Size, Study};

/// After the first round most edits fail, so as few as this are tried one by one at once.
const FEW: usize = 16;

/// A place in the search.
#[derive(Clone)]
pub(crate) struct Place {
    /// It comes before the strategies, which then profit from what it has learnt.
    isolation: Option<Isolation>,
    cursor: Cursor,
}

/// A place among the strategies.
#[derive(Clone, Copy, Default)]
struct Cursor {
    phase: usize,
    strategy: usize,
    /// How many edits are made at once; `None` until the strategy has listed them.
    chunk: Option<usize>,
    position: usize,
    /// So many edits from the position on have failed together.
    suspects: usize,
    /// The edits that were made since one last failed on its own.
    streak: usize,
    is_later_round: bool,
    has_progressed: bool,
}

impl Cursor {
    fn strategy(self) -> Option<&'static Strategy> {
        Phase::ALL.get(self.phase)?.strategies().get(self.strategy)
    }

    /// Where a search that narrows goes on, once `made` edits were tested.
    fn narrowed(self, made: usize, holds: bool) -> Self {
        let (position, suspects, streak) = match (holds, made) {
            (true, _) => (self.position, self.suspects.saturating_sub(made), self.streak + made),
            (false, 1) => (self.position + 1, 0, 0),
            (false, _) => (self.position, made, self.streak),
        };
        let chunk = match (suspects, holds) {
            (0, true) => 2 * made,
            // The next that is needed may be about as far as this one was.
            (0, false) => (self.streak / 2).max(1),
            _ => suspects.div_ceil(2),
        };
        Self { position, suspects, streak, chunk: Some(chunk), ..self }
    }

    /// The start of the next round, or of the next phase if this round found nothing.
    fn after_round(self) -> Self {
        let phase = self.phase + usize::from(!self.has_progressed);
        Self { phase, is_later_round: self.has_progressed, ..Self::default() }
    }
}

/// What one step of the search gave.
pub(crate) enum Attempt {
    /// A candidate that is worth a test, and where the search goes on if it holds.
    Found(Box<Study>, Place),
    Nothing,
    Exhausted,
}

pub(crate) struct Search {
    place: Place,
    /// What the cursor's strategy lists for the best program.
    edits: Option<Edits>,
    /// The fingerprints of candidates that were less valid or less defined than the best, each with its phase.
    unfit: FxHashSet<(usize, u64)>,
}

impl Search {
    pub fn new(original: &Study) -> Self {
        let place = Place { isolation: Isolation::new(original), cursor: Cursor::default() };
        Self { place, edits: None, unfit: FxHashSet::default() }
    }

    /// What the next attempt is about.
    pub fn activity(&self) -> &'static str {
        match &self.place.isolation {
            Some(isolation) if !isolation.is_over() => "isolating instructions",
            _ => self.place.cursor.strategy().map_or("searching", |strategy| strategy.activity),
        }
    }

    /// Goes back to where the new best program was found.
    pub fn resume(&mut self, place: Place) {
        (self.place, self.edits) = (place, None);
        self.place.cursor.has_progressed = true;
    }

    /// Tries for the next candidate, and moves on as if the test failed.
    pub fn attempt(&mut self, best: &Study, settings: &Settings, is_known: &dyn Fn(u64) -> bool) -> Attempt {
        let Some(isolation) = self.place.isolation.as_mut().filter(|isolation| !isolation.is_over()) else {
            return self.edit(best, settings, is_known);
        };
        match isolation.attempt(best, settings) {
            Some((study, if_held)) if !is_known(study.candidate.fingerprint()) => {
                Attempt::Found(Box::new(study), Place { isolation: Some(if_held), cursor: self.place.cursor })
            }
            _ => Attempt::Nothing,
        }
    }

    /// Tries the next chunk of edits.
    fn edit(&mut self, best: &Study, settings: &Settings, is_known: &dyn Fn(u64) -> bool) -> Attempt {
        let Place { isolation, cursor } = &mut self.place;
        let Some(&phase) = Phase::ALL.get(cursor.phase) else { return Attempt::Exhausted };
        let Some(strategy) = cursor.strategy().filter(|_| phase.is_wanted(settings)) else {
            *cursor = cursor.after_round();
            return Attempt::Nothing;
        };
        if strategy.is_last_resort && cursor.has_progressed && cursor.chunk.is_none() {
            cursor.strategy += 1;
            return Attempt::Nothing;
        }
        let edits = self.edits.get_or_insert_with(|| strategy.list(best, settings, phase));
        let count = edits.count;
        let is_whole = strategy.is_chunked && !(cursor.is_later_round && count <= FEW);
        let chunk = *cursor.chunk.get_or_insert(if is_whole { count } else { 1 });
        if cursor.position >= count {
            (cursor.position, cursor.suspects, cursor.streak) = (0, 0, 0);
            let sweeps_again = chunk.min(count) > 1 && !strategy.narrows();
            cursor.chunk = sweeps_again.then(|| chunk.min(count).div_ceil(2));
            if cursor.chunk.is_none() {
                (cursor.strategy, self.edits) = (cursor.strategy + 1, None);
            }
            return Attempt::Nothing;
        }
        let (mut if_held, range) = (*cursor, cursor.position..count.min(cursor.position + chunk));
        if strategy.narrows() {
            (if_held, *cursor) = (cursor.narrowed(range.len(), true), cursor.narrowed(range.len(), false));
        } else {
            cursor.position += chunk;
        }
        let Some(candidate) = (edits.make)(best, range) else {
            return Attempt::Nothing;
        };
        let key = (cursor.phase, candidate.fingerprint());
        if is_known(key.1) || self.unfit.contains(&key) {
            return Attempt::Nothing;
        }
        let size = Size::of(&candidate, best.language);
        if !strategy.gain.allows(size, best.size) {
            return Attempt::Nothing;
        }
        let is_printed = strategy.gain == Gain::Printed || best.is_printed && phase != Phase::Invalid;
        let Some(study) = best.successor(candidate, size, is_printed, settings, phase) else {
            self.unfit.insert(key);
            return Attempt::Nothing;
        };
        if isolation.as_ref().is_some_and(|isolation| isolation.rules_out(&study)) {
            return Attempt::Nothing;
        }
        Attempt::Found(Box::new(study), Place { isolation: isolation.clone(), cursor: if_held })
    }
}
