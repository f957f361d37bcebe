//! The state machine: which candidates await a verdict, what a verdict changes, and why it all stopped.

use std::collections::VecDeque;
use std::fmt;

use rustc_hash::FxHashSet;
use shaderlens_interpret::Inputs;

use crate::search::{Attempt, Place, Search};
use crate::study::Study;
use crate::{Candidate, module, text};

/// The result is tested again, since a test that then fails is flaky. Each verdict was a chance to go astray, so that
/// is done once for every so many of them, within these bounds.
const TESTS_PER_CLOSING: u32 = 8;
const CLOSING_TESTS: [u32; 2] = [1, 3];

/// The edits that one call tries, so that it returns soon even if none gives a candidate.
const ATTEMPTS: usize = 64;

/// What a reduction must keep, and how far it goes.
#[derive(Clone, Debug)]
pub struct Settings {
    /// For a test about results: on these inputs a candidate has no undefined behaviour and no endless loop that the
    /// original lacks. Without them, candidates are only valid.
    pub inputs: Option<Inputs>,
    /// Whether a stage may leave the program, and not only lose its contents.
    pub drops_stages: bool,
    /// Whether, once no valid candidate is left, those that the compiler refuses are offered too.
    pub allows_invalid: bool,
    /// Whether the user's names are replaced at the end, by ones that say nothing.
    pub strips_names: bool,
    /// The number of tests after which it stops.
    pub budget: Option<u32>,
}

impl Default for Settings {
    fn default() -> Self {
        Self { inputs: None, drops_stages: true, allows_invalid: false, strips_names: false, budget: None }
    }
}

/// Why a reduction ended. It displays as a phrase.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    /// No edit gives a smaller program for which the test holds.
    Minimal,
    /// The tests or the time that were allowed are used up.
    Budget,
    /// Someone asked it to.
    Interrupted,
    /// The test does not hold for the original.
    DoesNotHold,
    /// The test gave two verdicts on one program.
    Flaky,
}

impl fmt::Display for Stop {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Minimal => "nothing more can be removed",
            Self::Budget => "the budget is used up",
            Self::Interrupted => "it was interrupted",
            Self::DoesNotHold => "the test does not hold at the start",
            Self::Flaky => "the test is flaky: it gave two verdicts on one program",
        })
    }
}

#[derive(Clone, Copy)]
enum State {
    /// The original is being tested. It gets a second chance, which tells a flaky test from a wrong one.
    Opening {
        has_failed: bool,
    },
    Searching,
    /// The result is being tested again, and must hold so many more times.
    Closing {
        left: u32,
    },
    Stopped(Stop),
}

/// A candidate that awaits its verdict.
struct Pending {
    study: Study,
    fingerprint: u64,
    /// Where the search goes on if it holds.
    place: Place,
    activity: &'static str,
}

/// A reduction in progress. It can be dropped at any time, and the same verdicts always give the same result.
pub struct Reducer {
    settings: Settings,
    state: State,
    best: Study,
    search: Search,
    pending: VecDeque<Pending>,
    /// The fingerprints of the candidates for which the test failed.
    failed: FxHashSet<u64>,
    tests: u32,
}

impl Reducer {
    /// Starts on a program, which must hold the files that it includes.
    pub fn new(original: impl Into<Candidate>, settings: Settings) -> Self {
        let best = Study::original(original.into(), &settings);
        let state = State::Opening { has_failed: false };
        let (search, (pending, failed)) = (Search::new(&best), Default::default());
        Self { settings, state, best, search, pending, failed, tests: 0 }
    }

    /// The program to test next. There is none once it has [stopped](Self::stop). Until then, none means that a
    /// slice of work found nothing, and that the caller should ask again.
    pub fn candidate(&mut self) -> Option<&Candidate> {
        self.candidates(1).pop()
    }

    /// Up to `count` programs that can be tested at once. Each is what would come next if those before it failed.
    pub fn candidates(&mut self, count: usize) -> Vec<&Candidate> {
        if let State::Searching = self.state {
            self.look_ahead(count);
        }
        match self.state {
            State::Opening { .. } | State::Closing { .. } => vec![&self.best.candidate],
            State::Searching => self.pending.iter().take(count).map(|next| &next.study.candidate).collect(),
            State::Stopped(_) => Vec::new(),
        }
    }

    fn look_ahead(&mut self, count: usize) {
        for _ in 0..ATTEMPTS * count {
            if self.pending.len() >= count {
                return;
            }
            let is_known = |seen| {
                self.failed.contains(&seen) || self.pending.iter().any(|next| next.fingerprint == seen)
            };
            let activity = self.search.activity();
            match self.search.attempt(&self.best, &self.settings, &is_known) {
                Attempt::Found(study, place) => {
                    let fingerprint = study.candidate.fingerprint();
                    self.pending.push_back(Pending { study: *study, fingerprint, place, activity });
                }
                Attempt::Nothing => {}
                Attempt::Exhausted if self.pending.is_empty() => {
                    let left = (self.tests / TESTS_PER_CLOSING).clamp(CLOSING_TESTS[0], CLOSING_TESTS[1]);
                    return self.state = State::Closing { left };
                }
                Attempt::Exhausted => return,
            }
        }
    }

    /// Gives the verdict on the first candidate that has none. Returns whether that is the new best, in which case
    /// the verdicts on those after it are no longer wanted.
    pub fn tell(&mut self, holds: bool) -> bool {
        let mut is_better = false;
        self.state = match self.state {
            State::Stopped(_) => return false,
            State::Opening { has_failed: false } if holds => State::Searching,
            State::Opening { has_failed: false } => State::Opening { has_failed: true },
            State::Opening { .. } => State::Stopped(if holds { Stop::Flaky } else { Stop::DoesNotHold }),
            State::Searching => {
                let Some(tested) = self.pending.pop_front() else { return false };
                is_better = holds;
                self.settle(tested, holds);
                State::Searching
            }
            State::Closing { .. } if !holds => State::Stopped(Stop::Flaky),
            State::Closing { left: 1 } => State::Stopped(Stop::Minimal),
            State::Closing { left } => State::Closing { left: left - 1 },
        };
        self.tests += 1;
        if self.settings.budget.is_some_and(|budget| self.tests >= budget) {
            self.halt(Stop::Budget);
        }
        is_better
    }

    fn settle(&mut self, tested: Pending, holds: bool) {
        if holds {
            self.best = tested.study;
            self.pending.clear();
            self.search.resume(tested.place);
        } else {
            self.failed.insert(tested.fingerprint);
        }
    }

    /// Stops for a reason that only the caller can know, such as an interrupt or its clock, unless it has stopped.
    pub fn halt(&mut self, reason: Stop) {
        self.state = State::Stopped(self.stop().unwrap_or(reason));
    }

    /// Goes on to the end with a test that answers at once.
    pub fn run(&mut self, test: &mut dyn FnMut(&Candidate) -> bool) -> Stop {
        loop {
            if let Some(holds) = self.candidate().map(&mut *test) {
                self.tell(holds);
            } else if let Some(stop) = self.stop() {
                return stop;
            }
        }
    }

    /// Why it stopped, once it has.
    pub fn stop(&self) -> Option<Stop> {
        if let State::Stopped(stop) = self.state { Some(stop) } else { None }
    }

    /// The last candidate for which the test held, or else the original.
    pub fn best(&self) -> &Candidate {
        &self.best.candidate
    }

    /// How many verdicts it was told.
    pub fn tests(&self) -> u32 {
        self.tests
    }

    /// What it is trying, as a phrase such as "removing statements".
    pub fn activity(&self) -> &'static str {
        match self.state {
            State::Opening { .. } => "testing the original",
            State::Searching => self.pending.front().map_or(self.search.activity(), |next| next.activity),
            State::Closing { .. } | State::Stopped(_) => "testing the result",
        }
    }

    /// The names, comments and strings of the user's that the best program still holds.
    pub fn private_words(&self) -> Vec<String> {
        let mut words = match &self.best.read[..] {
            [] => [text::private_words(&self.best), module::words::private_words(&self.best)].concat(),
            modules => modules.iter().flat_map(|(_, module)| module::debug::private_words(module)).collect(),
        };
        let mut seen = FxHashSet::default();
        words.retain(|word| seen.insert(word.clone()));
        words
    }
}
