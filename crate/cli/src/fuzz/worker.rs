//! A thread that hunts one seed after another, and what such threads share.

use std::collections::BTreeMap;
use std::num::NonZeroU16;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use indicatif::ProgressBar;
use shaderlens_hunt::{Campaign, Conclusion, Finding, Hunt, Progress, Question, Symptom};
use shaderlens_reduce::Stop;

use super::against;
use super::ledger::Ledger;
use super::store::{INTERRUPTED, Store};
use crate::command::UserCommand;
use crate::failure::Failure;
use crate::{interrupt, terminal};

pub struct Shared {
    pub campaign: Campaign,
    pub command: Option<UserCommand>,
    pub keep: NonZeroU16,
    pub reduce_time: Duration,
    pub store: Store,
    pub bar: ProgressBar,
    pub ledger: Mutex<Ledger>,
    /// How many findings of each group have been reduced, or are being.
    pub claims: Mutex<BTreeMap<String, usize>>,
    pub is_stopping: AtomicBool,
}

/// What the main thread sees of a worker. A thread cannot be ended, so one that hangs is only given up on.
#[derive(Default)]
pub struct Watch {
    /// The seed, and since when our own compiler has been working on it without a pause.
    slice: Option<(u64, Instant)>,
    /// What it has found so far.
    finding: Option<Box<Finding>>,
    is_given_up: bool,
}

/// No thread panics while it holds a lock, and if one did, the counts would still be of use.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Shared {
    fn should_stop(&self) -> bool {
        interrupt::is_requested() || self.is_stopping.load(Ordering::Relaxed)
    }

    pub fn work(&self, watch: &Mutex<Watch>) -> Result<(), Failure> {
        while !self.should_stop() && !lock(watch).is_given_up {
            let Some(seed) = lock(&self.ledger).take() else { break };
            self.hunt(seed, watch)?;
        }
        Ok(())
    }

    /// Runs `work` under the main thread's eye. Its result is of no use if that has given up on it.
    fn watched<T>(seed: u64, watch: &Mutex<Watch>, work: impl FnOnce() -> T) -> Option<T> {
        lock(watch).slice = Some((seed, Instant::now()));
        let result = work();
        let mut watch = lock(watch);
        watch.slice = None;
        (!watch.is_given_up).then_some(result)
    }

    fn hunt(&self, seed: u64, watch: &Mutex<Watch>) -> Result<(), Failure> {
        let (mut hunt, mut deadline) = (Hunt::new(&self.campaign, seed), None);
        lock(watch).finding = None;
        while !self.should_stop() {
            if deadline.is_some_and(|deadline| Instant::now() >= deadline) {
                hunt.halt(Stop::Budget);
            }
            let Some(progress) = Self::watched(seed, watch, || hunt.advance()) else { return Ok(()) };
            match (progress, &self.command) {
                (Progress::Ask(Question::Compile(files)), Some(command)) => {
                    let answer = against::ask(command, &files)?;
                    if Self::watched(seed, watch, || answer.map(|answer| hunt.answer(answer))).is_none() {
                        return Ok(());
                    }
                }
                (Progress::Working | Progress::Ask(_), _) => {}
                (Progress::Found(finding), _) if self.claim(&finding) => {
                    deadline = Instant::now().checked_add(self.reduce_time);
                    lock(watch).finding = Some(finding);
                }
                (Progress::Found(finding), _) => return self.record(&finding, false),
                (Progress::Done(conclusion), _) => return self.conclude(seed, conclusion),
            }
        }
        // The seed stays open, and is tried again when the campaign goes on.
        hunt.halt(Stop::Interrupted)
            .map_or(Ok(()), |finding| self.store.save(&finding, INTERRUPTED).map(drop))
    }

    fn conclude(&self, seed: u64, conclusion: Conclusion) -> Result<(), Failure> {
        match conclusion {
            Conclusion::Agreed => lock(&self.ledger).agree(seed),
            Conclusion::Skipped(reason) => lock(&self.ledger).skip(seed, reason),
            Conclusion::Found(finding) => self.record(&finding, true)?,
        }
        Ok(())
    }

    /// Whether a new finding is to be reduced. One without a signature has to be, before its group is known.
    fn claim(&self, finding: &Finding) -> bool {
        finding.fault.signature().is_none_or(|group| {
            let saved = lock(&self.ledger).groups.get(&group).map_or(0, |group| group.saved.len());
            let mut claims = lock(&self.claims);
            let count = claims.entry(group).or_insert(saved);
            *count += 1;
            *count <= self.keep.get().into()
        })
    }

    fn record(&self, finding: &Finding, may_save: bool) -> Result<(), Failure> {
        let (group, mut ledger) = (finding.group(), lock(&self.ledger));
        let has_room =
            ledger.groups.get(&group).is_none_or(|group| group.saved.len() < self.keep.get().into());
        let saved = (may_save && has_room).then(|| self.store.save(finding, &group)).transpose()?;
        self.store.forget_interrupted(finding.seed);
        let is_saved = saved.is_some();
        if is_saved {
            let line =
                terminal::printable(&format!("seed {}: {group}, in {} lines", finding.seed, finding.lines()));
            self.bar.suspend(|| terminal::say(&(line + "\n")));
        }
        ledger.find(finding.seed, group, saved);
        if is_saved { self.store.write(&ledger) } else { Ok(()) }
    }

    /// Gives up on a worker whose slice has taken more than `timeout`, and records that. Returns whether it did.
    pub fn give_up_if_stuck(&self, watch: &Mutex<Watch>, timeout: Duration) -> Result<bool, Failure> {
        let mut watch = lock(watch);
        let Some((seed, _)) = watch.slice.filter(|(_, since)| since.elapsed() > timeout) else {
            return Ok(false);
        };
        watch.is_given_up = true;
        let message = format!("the compile had not ended after {} s", timeout.as_secs_f64());
        let lost = || Hunt::new(&self.campaign, seed).lost(Symptom::Hang, message);
        self.record(&watch.finding.take().unwrap_or_else(lost), true).map(|()| true)
    }
}
