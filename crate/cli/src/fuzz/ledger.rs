//! How far a campaign is and what it has found, as it is kept between runs.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use serde::{Deserialize, Serialize};

/// The format of the file. One of another format is not gone on from.
pub const FORMAT: u32 = 1;

/// The most seeds that are listed for one group, and the most reasons for skipping that are told apart.
const MOST_LISTED: usize = 100;

#[derive(Serialize, Deserialize)]
pub struct Ledger {
    pub format: u32,
    /// All that decides what happens to a seed, for people to read.
    pub settings: serde_json::Value,
    pub seeds: Range<u64>,
    /// The first seed that was never started.
    next: u64,
    /// Those before it that have not ended. A finding's seed stays here until it is saved.
    open: BTreeSet<u64>,
    pub agreed: u64,
    /// How many programs were skipped, for each reason.
    pub skipped: BTreeMap<String, u64>,
    /// The findings, under the phrase that those alike share.
    pub groups: BTreeMap<String, Group>,
    /// Those of the open seeds that no thread of this run has taken.
    #[serde(skip)]
    waiting: Vec<u64>,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Group {
    pub count: u64,
    /// The first of their seeds.
    pub seeds: Vec<u64>,
    pub saved: Vec<Saved>,
}

#[derive(Serialize, Deserialize)]
pub struct Saved {
    pub lines: usize,
    /// Its folder, inside the campaign's.
    pub folder: String,
}

impl Ledger {
    pub fn new(settings: serde_json::Value, seeds: Range<u64>) -> Self {
        let (open, skipped, groups, waiting) = Default::default();
        Self { format: FORMAT, settings, next: seeds.start, seeds, open, agreed: 0, skipped, groups, waiting }
    }

    /// Reads a file, from which the seeds that were open then come first.
    pub fn read(bytes: &[u8]) -> Result<Self, String> {
        let mut ledger: Self = serde_json::from_slice(bytes).map_err(|error| error.to_string())?;
        let is_started = |seed: &u64| (ledger.seeds.start..ledger.next).contains(seed);
        if ledger.format != FORMAT {
            return Err(format!("it has format {}, and this release reads format {FORMAT}", ledger.format));
        } else if !(ledger.seeds.start..=ledger.seeds.end).contains(&ledger.next)
            || !ledger.open.iter().all(is_started)
        {
            return Err("it names seeds outside its range".into());
        }
        ledger.waiting = ledger.open.iter().rev().copied().collect();
        Ok(ledger)
    }

    /// The number of seeds that have ended.
    pub fn done(&self) -> u64 {
        self.next - self.seeds.start - self.open.len() as u64
    }

    pub fn is_finished(&self) -> bool {
        self.next == self.seeds.end && self.open.is_empty()
    }

    pub fn found(&self) -> u64 {
        self.groups.values().map(|group| group.count).sum()
    }

    /// The next seed to try.
    pub fn take(&mut self) -> Option<u64> {
        self.waiting.pop().or_else(|| {
            let seed = (self.next < self.seeds.end).then_some(self.next)?;
            self.next += 1;
            self.open.insert(seed);
            Some(seed)
        })
    }

    pub fn agree(&mut self, seed: u64) {
        self.agreed += u64::from(self.open.remove(&seed));
    }

    pub fn skip(&mut self, seed: u64, reason: String) {
        let has_room = self.skipped.len() < MOST_LISTED || self.skipped.contains_key(&reason);
        *self.skipped.entry(if has_room { reason } else { "other reasons".into() }).or_default() +=
            u64::from(self.open.remove(&seed));
    }

    pub fn find(&mut self, seed: u64, group: String, saved: Option<Saved>) {
        self.open.remove(&seed);
        let group = self.groups.entry(group).or_default();
        group.count += 1;
        group.seeds.extend((group.seeds.len() < MOST_LISTED).then_some(seed));
        group.saved.extend(saved);
    }
}

#[test]
fn format_1_is_gone_on_from() {
    let text = r#"{"format":1,"settings":{},"seeds":{"start":10,"end":16},"next":15,"open":[11,14],"agreed":1,
        "skipped":{"no integers":1},"groups":{"hang":{"count":1,"seeds":[12],"saved":[{"lines":9,"folder":"hang/seed-12-0a1b2c"}]}}}"#;
    let mut ledger = Ledger::read(text.as_bytes()).unwrap();
    assert_eq!((ledger.done(), ledger.found()), (3, 1));
    assert_eq!(Vec::from_iter(std::iter::from_fn(|| ledger.take())), [11, 14, 15]);
    assert!(Ledger::read(text.replace("[11,14]", "[9]").as_bytes()).is_err());
}
