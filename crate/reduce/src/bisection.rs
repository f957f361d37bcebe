//! Finding the few things of a list that a test needs.
//!
//! The list has the likeliest first. The shortest start of it for which the test holds ends with one that is needed,
//! and the search then goes on before that one. Each test halves the weight of the lengths that are still possible.

use std::rc::Rc;

#[derive(Clone)]
pub(crate) struct Bisection {
    weights: Rc<[u32]>,
    needed: Vec<usize>,
    /// Every shorter start fails.
    low: usize,
    /// This start holds, unless it is longer than the list.
    high: usize,
}

impl Bisection {
    pub fn new(weights: Rc<[u32]>) -> Self {
        Self { needed: Vec::new(), low: 0, high: weights.len() + 1, weights }
    }

    /// The length of the start to test next, if the search is not over.
    pub fn next(&self) -> Option<usize> {
        let total: u32 = self.weights.iter().take(self.high).sum();
        let weight = |length: usize| match length.checked_sub(1) {
            None if self.needed.is_empty() => 0,
            // Most faults need very few things, so those found so far may well be all.
            None => 2 * total,
            Some(last) => self.weights.get(last).copied().unwrap_or(total / 3),
        };
        let whole: u32 = (self.low..=self.high).map(weight).sum();
        let mut within = 0;
        (self.low..self.high).min_by_key(|&length| {
            within += weight(length);
            whole.abs_diff(2 * within)
        })
    }

    /// The positions of what is tested with the start of this length.
    pub fn chosen(&self, length: usize) -> impl Iterator<Item = usize> {
        (0..length).chain(self.needed.iter().rev().copied())
    }

    pub fn tell(&mut self, length: usize, holds: bool) {
        (self.low, self.high) = if holds { (self.low, length) } else { (length + 1, self.high) };
        if self.low == self.high && self.high > 0 && self.has_held() {
            (self.low, self.high) = (0, self.high - 1);
            self.needed.push(self.high);
        }
    }

    pub fn has_held(&self) -> bool {
        self.high <= self.weights.len()
    }
}
