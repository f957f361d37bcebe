//! Groups: four slots of live ranges that must lie in one register, in some order.
//!
//! Coalescing puts one group into another, and allocation puts a group into a register, which is a group whose slots
//! are tied to the components. So both ask the one question that [`Group::fit`] answers.

use shaderlens_base::Arena;
use smallvec::SmallVec;

use crate::builder::Shape;
use crate::liveness::{Ranges, Segment};
use crate::machine::{Machine, Temporary, first, mask_of, positions};

/// The slot or component that each of four goes to.
pub type Permutation = [usize; 4];

pub const IDENTITY: Permutation = [0, 1, 2, 3];

#[derive(Clone, Default)]
pub struct Slot {
    /// In order, and apart from one another.
    pub segments: SmallVec<[Segment; 1]>,
    /// The component that it must be, as for the channel of a texture.
    component: Option<usize>,
}

impl Slot {
    fn is_free(&self) -> bool {
        self.segments.is_empty() && self.component.is_none()
    }

    /// The positions of the segments that overlap `segment`.
    fn overlapping(&self, segment: &Segment) -> std::ops::Range<usize> {
        let start = self.segments.partition_point(|own| own.end <= segment.start);
        start..start + self.segments[start..].partition_point(|own| own.start < segment.end)
    }

    fn admits(&self, other: &Self) -> bool {
        let agrees = |segment: &Segment| {
            self.segments[self.overlapping(segment)].iter().all(|own| own.value == segment.value)
        };
        self.component.zip(other.component).is_none_or(|(own, theirs)| own == theirs)
            && other.segments.iter().all(agrees)
    }

    fn absorb(&mut self, other: &Self) {
        self.component = self.component.or(other.component);
        for mut segment in other.segments.iter().copied() {
            let overlapping = self.overlapping(&segment);
            for own in self.segments.drain(overlapping.clone()) {
                (segment.start, segment.end) = (segment.start.min(own.start), segment.end.max(own.end));
            }
            self.segments.insert(overlapping.start, segment);
        }
    }
}

#[derive(Clone, Default)]
pub struct Group {
    pub slots: [Slot; 4],
}

impl Group {
    /// A register that holds nothing yet.
    pub fn register() -> Self {
        Self { slots: IDENTITY.map(|component| Slot { component: Some(component), ..Slot::default() }) }
    }

    /// The number of slots in use.
    pub fn width(&self) -> usize {
        self.slots.iter().filter(|slot| !slot.segments.is_empty()).count()
    }

    /// The first point at which anything in it is live.
    pub fn start(&self) -> u32 {
        self.slots.iter().filter_map(|slot| Some(slot.segments.first()?.start)).min().unwrap_or(0)
    }

    /// The number of its segments.
    pub fn size(&self) -> usize {
        self.slots.iter().map(|slot| slot.segments.len()).sum()
    }

    /// A slot of this group for each of `other`'s, from the mask that `allowed` has for it, such that nothing that is
    /// live gets overwritten.
    pub fn fit(&self, other: &Self, mut allowed: [u8; 4]) -> Option<Permutation> {
        for (slot, allowed) in other.slots.iter().zip(&mut allowed).filter(|(slot, _)| !slot.is_free()) {
            // Two slots cannot be tied to one component.
            let rival = slot
                .component
                .and_then(|_| self.slots.iter().position(|own| own.component == slot.component));
            *allowed &= rival.map_or(first(4), |rival| 1 << rival);
            *allowed = mask_of(positions(*allowed).filter(|&own| self.slots[own].admits(slot)));
            if *allowed == 0 {
                return None;
            }
        }
        let mut chosen = IDENTITY;
        choose(&allowed, first(4), &mut chosen).then_some(chosen)
    }

    pub fn absorb(&mut self, other: &Self, permutation: Permutation) {
        other.slots.iter().zip(permutation).for_each(|(slot, own)| self.slots[own].absorb(slot));
    }
}

/// Picks a different one of the positions `free` from each mask of `allowed`.
fn choose(allowed: &[u8], free: u8, chosen: &mut [usize]) -> bool {
    let Some((mask, rest)) = allowed.split_first() else { return true };
    positions(mask & free).any(|position| {
        chosen[0] = position;
        choose(rest, free & !(1 << position), &mut chosen[1..])
    })
}

/// The group of every temporary: a forest, whose roots hold the groups.
pub struct Groups {
    groups: Arena<Temporary, Group>,
    /// For a temporary whose group went into another, that one and where the slots went.
    parents: Arena<Temporary, Option<(Temporary, Permutation)>>,
}

impl Groups {
    /// Each temporary by itself.
    pub fn new(machine: &Machine, ranges: &Ranges) -> Self {
        let count = machine.temporaries.len();
        let mut groups = Arena::<Temporary, _>::filled(Group::default(), count);
        for &(variable, segment) in ranges {
            groups[variable.temporary()].slots[variable.component()].segments.push(segment);
        }
        let lookups = machine.code.iter().filter(|instruction| instruction.shape() == Some(Shape::Lookup));
        for channel in lookups.flat_map(|lookup| lookup.written()) {
            groups[channel.temporary()].slots[channel.component()].component = Some(channel.component());
        }
        Self { groups, parents: Arena::filled(None, count) }
    }

    /// The temporary that holds the group of `temporary`, and the slot there of each of its components. The smaller of
    /// two groups goes into the larger, so the way is short.
    pub fn find(&self, mut temporary: Temporary) -> (Temporary, Permutation) {
        let mut slots = IDENTITY;
        while let Some((parent, permutation)) = self.parents[temporary] {
            (temporary, slots) = (parent, slots.map(|slot| permutation[slot]));
        }
        (temporary, slots)
    }

    /// The groups in which something is live, each with the temporary that holds it.
    pub fn roots(&self) -> impl Iterator<Item = (Temporary, &Group)> {
        self.groups.iter().filter(|(_, group)| group.width() > 0)
    }

    /// Makes one group of two, if that can be done with the two slots of each of `pairs` as one.
    pub fn unite(&mut self, mut roots: [Temporary; 2], pairs: &[[usize; 2]]) -> bool {
        let smaller = usize::from(self.groups[roots[1]].size() < self.groups[roots[0]].size());
        roots.swap(0, smaller);
        let ([from, into], mut allowed) = (roots, [first(4); 4]);
        pairs.iter().for_each(|pair| allowed[pair[smaller]] &= 1 << pair[1 - smaller]);
        let Some(permutation) = self.groups[into].fit(&self.groups[from], allowed) else { return false };
        let absorbed = std::mem::take(&mut self.groups[from]);
        self.groups[into].absorb(&absorbed, permutation);
        self.parents[from] = Some((into, permutation));
        true
    }
}
