//! Random choices that are the same on every machine.

use shaderlens_base::split_mix;

/// SplitMix64. No draw depends on the width of `usize`.
#[derive(Clone, Debug)]
pub struct Random(u64);

impl Random {
    /// The choices that follow from `seed`.
    pub fn new(seed: u64) -> Self {
        Self(seed)
    }

    /// 64 random bits.
    pub fn bits(&mut self) -> u64 {
        split_mix(&mut self.0)
    }

    /// A number below `limit`, or zero if that is zero.
    pub fn below(&mut self, limit: u32) -> u32 {
        (((self.bits() >> 32) * u64::from(limit)) >> 32) as u32
    }

    /// A number from `low` to `high`, both included.
    pub fn between(&mut self, low: u32, high: u32) -> u32 {
        low + self.below(high.saturating_sub(low) + 1)
    }

    /// A number from 0 up to 1.
    pub fn fraction(&mut self) -> f64 {
        (self.bits() >> 11) as f64 / (1u64 << 53) as f64
    }

    /// True in `percent` of a hundred calls.
    pub fn chance(&mut self, percent: u32) -> bool {
        self.below(100) < percent
    }

    /// One of `choices`, of which there must be some.
    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len() as u32) as usize]
    }

    /// A position below `count`, each as often as its weight says. None if all weights are zero.
    pub fn weighted(&mut self, count: usize, weight: &dyn Fn(usize) -> u32) -> Option<usize> {
        let mut left = self.below((0..count).map(weight).sum());
        (0..count).find(|&position| left.checked_sub(weight(position)).map(|rest| left = rest).is_none())
    }

    /// Puts `items` into a random order.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last as u32 + 1) as usize);
        }
    }
}
