//! Decides about the results that differ on one sample. Each step takes at most one more run of the earlier shader.

use shaderlens_eval::to_f64;
use shaderlens_interpret::{Arithmetic, Observation, Settings};

use crate::compare::{Suspect, compare};
use crate::results::Results;
use crate::run::Run;
use crate::{Count, Difference, explain};

/// Jittered runs before an alarm. A result on the edge of a `floor` or a branch falls one way in about half of them.
const JITTERS: u32 = 20;

/// Invocations that are searched for an infinity or a NaN. If all hold one, the other differences are taken to.
const WATCHES: u32 = 8;

/// The comparison of two runs.
pub(crate) struct Trial {
    pub after: Run,
    count: Count,
    suspects: Vec<Suspect>,
    /// Whether the pass may assume that all numbers are finite, as Vulkan lets the optimiser.
    assumes_finite: bool,
    jitters: u32,
    watches: u32,
}

impl Trial {
    pub fn new(before: &Run, after: Run, assumes_finite: bool) -> Self {
        let (count, suspects) = compare(&before.results, &after.results);
        Self { after, count, suspects, assumes_finite, jitters: 0, watches: 0 }
    }

    /// Takes one step, and gives the conclusion once there is one.
    pub fn advance(&mut self, before: &Run) -> Option<Result<Count, Difference>> {
        if self.suspects.is_empty() {
            return Some(Ok(self.count));
        }
        if self.jitters < JITTERS {
            self.jitter(before);
            return None;
        }
        self.watch(before).map(Err)
    }

    fn jitter(&mut self, before: &Run) {
        self.jitters += 1;
        let settings = Settings { arithmetic: Arithmetic::Jittered(self.jitters), ..before.settings };
        match before.again(&settings) {
            Ok(outcome) => {
                let results = Results::new(&outcome, &before.job);
                self.suspects.iter_mut().for_each(|suspect| suspect.widen(&results));
                self.forgive(Suspect::is_explained);
            }
            // Rounding decides whether a loop ends. That explains nothing, and more such runs would be slow.
            Err(_) => self.jitters += JITTERS / 4,
        }
    }

    /// Looks at the invocation behind the first suspect, and gives the difference unless that excuses it.
    fn watch(&mut self, before: &Run) -> Option<Difference> {
        let invocation = explain::invocation(before, &self.suspects[0]);
        let watched = invocation.map(|_| before.again(&Settings { watch: invocation, ..before.settings }));
        let observations =
            watched.and_then(Result::ok).map(|outcome| outcome.observations).unwrap_or_default();
        let is_wild = |seen: &Observation| seen.values.iter().any(|&value| !to_f64(value).is_finite());
        let is_excused =
            if invocation.is_some() { observations.iter().any(is_wild) } else { before.results.met_nan };
        if !(self.assumes_finite && is_excused) {
            return Some(explain::difference([before, &self.after], &self.suspects[0], &observations));
        }
        self.watches += 1;
        let is_last = self.watches == WATCHES;
        self.forgive(|suspect| is_last || explain::invocation(before, suspect) == invocation);
        None
    }

    fn forgive(&mut self, is_forgiven: impl Fn(&Suspect) -> bool) {
        for suspect in self.suspects.extract_if(.., |suspect| is_forgiven(suspect)) {
            self.count.rounded += 1;
            self.count.unstable += usize::from(suspect.is_gross());
        }
    }
}
