//! What expressions read and write, and whether one can move to a later place.
//!
//! Each variable that can change has a bit. Variables share bits, which can only keep an expression where it is.

use std::ops::{BitOr, BitOrAssign};

const LOCAL_BITS: u32 = 44;
const GLOBAL_BITS: u32 = 18;

#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Effects {
    pub reads: u64,
    pub writes: u64,
}

impl Effects {
    pub const NONE: Self = Self { reads: 0, writes: 0 };
    /// Buffers, shared variables and images: all that other invocations can see, or that may have several names.
    pub const MEMORY: u64 = 1 << 62;
    /// Which invocations are running. A jump writes it, and a derivative reads it.
    pub const CONTROL: u64 = 1 << 63;
    /// All that outlasts a function.
    pub const OUTSIDE: u64 = !0 << LOCAL_BITS;
    /// What cannot be in an operand that is evaluated only sometimes.
    pub const UNCONDITIONAL: Self = Self { reads: Self::CONTROL, writes: !0 };

    pub const fn reading(bits: u64) -> Self {
        Self { reads: bits, writes: 0 }
    }

    pub const fn writing(bits: u64) -> Self {
        Self { reads: 0, writes: bits }
    }

    pub const fn changing(bits: u64) -> Self {
        Self { reads: bits, writes: bits }
    }

    pub fn intersects(self, other: Self) -> bool {
        self.reads & other.reads | self.writes & other.writes != 0
    }
}

impl BitOr for Effects {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self { reads: self.reads | other.reads, writes: self.writes | other.writes }
    }
}

impl BitOrAssign for Effects {
    fn bitor_assign(&mut self, other: Self) {
        *self = *self | other;
    }
}

/// When each bit was last read and written, in the order of the statements.
pub(crate) struct Clock {
    pub now: u32,
    last_read: [u32; 64],
    last_write: [u32; 64],
    locals: u32,
    globals: u32,
}

fn positions(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        lowest
    })
}

/// Whatever writes must not move past a jump.
fn reads_of(effects: Effects) -> u64 {
    effects.reads | if effects.writes == 0 { 0 } else { Effects::CONTROL }
}

impl Clock {
    pub fn new() -> Self {
        Self { now: 0, last_read: [0; 64], last_write: [0; 64], locals: 0, globals: 0 }
    }

    pub fn local_bit(&mut self) -> u64 {
        self.locals += 1;
        1 << (self.locals % LOCAL_BITS)
    }

    pub fn global_bit(&mut self) -> u64 {
        self.globals += 1;
        1 << (LOCAL_BITS + self.globals % GLOBAL_BITS)
    }

    /// Notes that `effects` happen now.
    #[inline]
    pub fn tick(&mut self, effects: Effects) {
        self.now += 1;
        positions(reads_of(effects)).for_each(|bit| self.last_read[bit] = self.now);
        positions(effects.writes).for_each(|bit| self.last_write[bit] = self.now);
    }

    /// Whether `effects`, which were due at `time`, can happen now instead.
    #[inline]
    pub fn can_delay(&self, effects: Effects, time: u32) -> bool {
        positions(reads_of(effects) | effects.writes).all(|bit| self.last_write[bit] <= time)
            && positions(effects.writes).all(|bit| self.last_read[bit] <= time)
    }
}
