//! The order in which edits are tried.
//!
//! A strategy lists edits of the best program. They are tried in chunks: first all at once, then in halves, down to
//! one at a time. After a success they are listed afresh, and the search goes on from the same position. The
//! strategies of a phase take turns until none of them finds anything.

use rustc_hash::FxHashSet;

use crate::Settings;
use crate::strategy::{Edits, Gain, Phase, Strategy};
use crate::study::{Size, Study};

/// After the first round most edits fail, so as few as this are tried one by one at once.
const FEW: usize = 16;

/// A place in the search.
#[derive(Clone, Copy, Default)]
pub(crate) struct Cursor {
    phase: usize,
    strategy: usize,
    /// How many edits are made at once; `None` until the strategy has listed them.
    chunk: Option<usize>,
    position: usize,
    is_later_round: bool,
    has_progressed: bool,
}

impl Cursor {
    fn strategy(self) -> Option<&'static Strategy> {
        Phase::ALL.get(self.phase)?.strategies().get(self.strategy)
    }

    pub fn activity(self) -> &'static str {
        self.strategy().map_or("searching", |strategy| strategy.activity)
    }

    /// The start of the next round, or of the next phase if this round found nothing.
    fn after_round(self) -> Self {
        let phase = self.phase + usize::from(!self.has_progressed);
        Self { phase, is_later_round: self.has_progressed, ..Self::default() }
    }
}

/// What one step of the search gave.
pub(crate) enum Attempt {
    /// A candidate that is worth a test, and the place where it was found.
    Found(Box<Study>, Cursor),
    Nothing,
    Exhausted,
}

#[derive(Default)]
pub(crate) struct Search {
    cursor: Cursor,
    /// What the cursor's strategy lists for the best program.
    edits: Option<Edits>,
    /// The fingerprints of candidates that were less valid or less defined than the best, each with its phase.
    unfit: FxHashSet<(usize, u64)>,
}

impl Search {
    pub fn cursor(&self) -> Cursor {
        self.cursor
    }

    /// Goes back to where the new best program was found.
    pub fn resume(&mut self, cursor: Cursor) {
        (self.cursor, self.edits) = (Cursor { has_progressed: true, ..cursor }, None);
    }

    /// Tries the next chunk of edits, and moves on as if the test failed.
    pub fn attempt(&mut self, best: &Study, settings: &Settings, is_known: &dyn Fn(u64) -> bool) -> Attempt {
        let cursor = &mut self.cursor;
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
            cursor.position = 0;
            cursor.chunk = Some(chunk.min(count)).filter(|&chunk| chunk > 1).map(|chunk| chunk.div_ceil(2));
            if cursor.chunk.is_none() {
                (cursor.strategy, self.edits) = (cursor.strategy + 1, None);
            }
            return Attempt::Nothing;
        }
        let found_at = *cursor;
        cursor.position += chunk;
        let Some(candidate) = (edits.make)(best, found_at.position..cursor.position.min(count)) else {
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
        Attempt::Found(Box::new(study), found_at)
    }
}
