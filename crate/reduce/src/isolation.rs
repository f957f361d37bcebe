//! The first search on SPIR-V, for a fault that needs some kinds of instruction but not what lies between them.
//!
//! It bisects over one instruction of each kind, so its tests grow with the logarithm of the number of kinds. Where a
//! fault needs more, that shows within a few tests, and the strategies take over.

use std::rc::Rc;

use crate::Settings;
use crate::bisection::Bisection;
use crate::module::contents::Contents;
use crate::module::specimen::{Mounting, Specimens};
use crate::strategy::Phase;
use crate::study::{Size, Study};

#[derive(Clone)]
pub(crate) struct Isolation {
    specimens: Rc<Specimens>,
    mounting: Mounting,
    bisection: Bisection,
    /// The specimens that are invalid or undefined on their own, once a candidate has been.
    unfit: Option<Vec<usize>>,
    /// What was in each candidate that failed.
    failed: Vec<Rc<Contents>>,
}

impl Isolation {
    pub fn new(original: &Study) -> Option<Self> {
        let [(_, module)] = &original.read[..] else { return None };
        Some(Self::start(Rc::new(Specimens::new(module)?), Mounting::Bare))
    }

    fn start(specimens: Rc<Specimens>, mounting: Mounting) -> Self {
        let bisection = Bisection::new(specimens.weights().collect());
        Self { specimens, mounting, bisection, unfit: None, failed: Vec::new() }
    }

    pub fn is_over(&self) -> bool {
        self.bisection.next().is_none()
    }

    /// Whether all that is in `study` was in a candidate that failed for want of an instruction.
    pub fn rules_out(&self, study: &Study) -> bool {
        // Until one has held, they may all have failed for want of something else, such as a name.
        let ([(_, module)], true) = (&study.read[..], self.bisection.has_held()) else { return false };
        let contents = Contents::of(module);
        self.failed.iter().any(|failed| failed.includes(&contents))
    }

    /// The next candidate, with the search as it is if that holds. This one moves on as if it failed.
    pub fn attempt(&mut self, best: &Study, settings: &Settings) -> Option<(Study, Self)> {
        let length = self.bisection.next()?;
        let is_fit = |position: &usize| !self.unfit.iter().flatten().any(|unfit| unfit == position);
        let study = self.study(&Vec::from_iter(self.bisection.chosen(length).filter(is_fit)), best, settings);
        if study.is_none() && self.unfit.is_none() {
            let is_unfit = |&position: &usize| self.study(&[position], best, settings).is_none();
            self.unfit = Some((0..self.specimens.weights().count()).filter(is_unfit).collect());
            return None;
        }
        let mut if_held = self.clone();
        if_held.bisection.tell(length, true);
        if study.as_ref().is_some_and(|study| study.candidate.fingerprint() == best.candidate.fingerprint()) {
            *self = if_held;
            return None;
        }
        let study = study.filter(|study| study.size < best.size && !self.rules_out(study));
        let modules = study.iter().flat_map(|study| &study.read);
        self.failed.extend(modules.map(|(_, module)| Rc::new(Contents::of(module))));
        self.bisection.tell(length, false);
        if self.is_over() && !self.bisection.has_held() && self.mounting == Mounting::Bare {
            *self = Self::start(self.specimens.clone(), Mounting::Wired);
        }
        Some((study?, if_held))
    }

    fn study(&self, chosen: &[usize], best: &Study, settings: &Settings) -> Option<Study> {
        let candidate = self.specimens.mount(chosen, self.mounting, best)?;
        let size = Size::of(&candidate, best.language);
        best.successor(candidate, size, true, settings, Phase::Valid)
    }
}
