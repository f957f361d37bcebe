//! What a draw leaves in its target, and the questions that tests ask of it.

use crate::Verdict;

/// RGBA pixels exactly as the shader wrote them, first row in memory first. Pixels it did not write are zero.
#[derive(Clone, Debug, PartialEq)]
pub struct Picture {
    /// The number of pixels in a row.
    pub width: u32,
    /// The pixels.
    pub pixels: Vec<[f32; 4]>,
}

impl Picture {
    /// Opaque white.
    pub const WHITE: [f32; 4] = [1.0; 4];
    /// Opaque green.
    pub const GREEN: [f32; 4] = [0.0, 1.0, 0.0, 1.0];

    /// Checks that every pixel would be `colour` in an 8-bit target.
    pub fn is_all(&self, colour: [f32; 4]) -> Verdict {
        match self.pixels.iter().position(|&pixel| to_bytes(pixel) != to_bytes(colour)) {
            None => Ok(()),
            Some(index) => {
                Err(format!("a pixel has the wrong colour\n{}, not {colour:?}", self.describe(index)))
            }
        }
    }

    /// The number of different colours that an 8-bit target would hold.
    pub fn colours(&self) -> usize {
        self.pixels.iter().copied().map(to_bytes).collect::<std::collections::BTreeSet<_>>().len()
    }

    /// Checks that all but `outliers` pixels are within `tolerance` of `expected`'s. Above 1 it is relative.
    pub fn matches(&self, expected: &Self, tolerance: f32, outliers: usize) -> Verdict {
        assert_eq!((self.width, self.pixels.len()), (expected.width, expected.pixels.len()));
        let is_close = |(&a, &b): (&f32, &f32)| {
            a == b || (a.is_nan() && b.is_nan()) || ((a - b) / b.abs().max(1.0)).abs() <= tolerance
        };
        let differs = |&index: &usize| !self.pixels[index].iter().zip(&expected.pixels[index]).all(is_close);
        let different: Vec<usize> = (0..self.pixels.len()).filter(differs).collect();
        if different.len() <= outliers {
            return Ok(());
        }
        let (count, first) = (different.len(), different[0]);
        Err(format!("{count} pixels differ\n{}, not {:?}", self.describe(first), expected.pixels[first]))
    }

    fn describe(&self, index: usize) -> String {
        format!("({}, {}) is {:?}", index as u32 % self.width, index as u32 / self.width, self.pixels[index])
    }
}

fn to_bytes(pixel: [f32; 4]) -> [Option<u8>; 4] {
    pixel.map(|channel| (!channel.is_nan()).then(|| (channel * 255.0).round() as u8))
}
