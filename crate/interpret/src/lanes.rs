//! Registers of 64 lanes, and masks with a bit for each lane.
//!
//! In a fragment shader the lanes are a tile of 8 by 8 pixels, and each four in a row are a quad of 2 by 2.

/// The number of invocations that run together.
pub const LANES: usize = 64;

/// A set of lanes.
pub type Mask = u64;

/// One word for each lane.
#[derive(Clone, Copy, PartialEq)]
#[repr(align(64))]
pub struct Lanes(pub [u32; LANES]);

/// The bit of each lane within its half of a mask. A table vectorises where a shift by the index would not.
const BITS: [u32; 32] = {
    let (mut bits, mut lane) = ([0; 32], 0);
    while lane < 32 {
        bits[lane] = 1 << lane;
        lane += 1;
    }
    bits
};

impl Lanes {
    /// The same word in each lane.
    pub const fn splat(word: u32) -> Self {
        Self([word; LANES])
    }

    /// Makes the lanes of `mask` true, and the others false.
    pub fn set_to_mask(&mut self, mask: Mask) {
        for (half, bits) in self.0.as_chunks_mut::<32>().0.iter_mut().zip([mask as u32, (mask >> 32) as u32])
        {
            for (word, bit) in half.iter_mut().zip(BITS) {
                *word = if bits & bit == bit { u32::MAX } else { 0 };
            }
        }
    }

    /// The lanes that are true.
    pub fn mask(&self) -> Mask {
        let half = |words: &[u32; 32]| words.iter().zip(BITS).fold(0, |mask, (word, bit)| mask | word & bit);
        self.0.as_chunks().0.iter().rfold(0, |mask, words| mask << 32 | Mask::from(half(words)))
    }

    /// The lanes that hold a NaN. It is quick to find that there are none.
    #[inline(never)]
    pub fn nans(&self) -> Mask {
        let flag = |word: u32| if f32::from_bits(word).is_nan() { u32::MAX } else { 0 };
        if self.0.iter().fold(0, |any, &word| any | flag(word)) == 0 {
            0
        } else {
            Self(self.0.map(flag)).mask()
        }
    }

    /// The word that all lanes of `mask` hold, if they agree. `expanded` is true in at least those lanes.
    pub fn common(&self, mask: Mask, expanded: &Self) -> Option<u32> {
        let first = self.0[mask.trailing_zeros() as usize % LANES];
        let differences =
            self.0.iter().zip(&expanded.0).fold(0, |all, (word, is_in)| all | (word ^ first) & is_in);
        (differences == 0).then_some(first)
    }

    /// Takes the words of `source` where `mask` is true.
    #[inline(never)]
    pub fn blend(&mut self, source: &Self, mask: &Self) {
        for lane in 0..LANES {
            self.0[lane] ^= (self.0[lane] ^ source.0[lane]) & mask.0[lane];
        }
    }
}

/// The lanes of `mask`, from the lowest.
pub fn each(mut mask: Mask) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (mask != 0).then_some(mask.trailing_zeros() as usize % LANES);
        mask &= mask.wrapping_sub(1);
        lane
    })
}

/// The first `count` lanes.
pub fn first(count: usize) -> Mask {
    !Mask::MAX.unbounded_shl(count.min(LANES) as u32)
}

/// The quads that have a lane in `mask`.
pub fn quads(mask: Mask) -> Mask {
    ((mask | mask >> 1 | mask >> 2 | mask >> 3) & 0x1111_1111_1111_1111) * 0xf
}

/// The column and row of a lane within its tile.
pub const fn position(lane: usize) -> [u32; 2] {
    let lane = lane as u32;
    [lane & 1 | lane >> 1 & 6, lane >> 1 & 1 | lane >> 3 & 6]
}
