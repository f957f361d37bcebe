//! A static set of names that can be searched without any start-up work.

use crate::hash;

/// Names, each known by its position. They share one string, which spares a pointer for each.
pub(crate) struct Names {
    pub text: &'static str,
    /// Where each name starts in `text`, and where the last one ends.
    pub starts: &'static [u16],
    /// Positions of names, by hash. A free bucket holds `u16::MAX`.
    pub buckets: [u16; hash::BUCKETS],
}

impl Names {
    pub fn get(&self, index: usize) -> &'static str {
        &self.text[self.starts[index].into()..self.starts[index + 1].into()]
    }

    pub fn find(&self, name: &str) -> Option<usize> {
        let candidates = hash::probes(name).map(|bucket| self.buckets[bucket]);
        candidates
            .take_while(|&index| index != u16::MAX)
            .map(usize::from)
            .find(|&index| self.get(index) == name)
    }
}
