//! Filtering within one level.

use super::{Level, Wrap, cube};
use crate::kernel::floor;

pub type Texel = [f32; 4];

/// One level of a texture, as one lookup sees it.
pub struct Surface<'a> {
    pub level: &'a Level,
    pub wrap: Wrap,
    /// The layer, or the first layer of a cube.
    pub layer: u32,
    /// The face, if it is a cube.
    pub face: Option<usize>,
    /// The depth to compare with.
    pub reference: Option<f32>,
    pub offset: [i32; 3],
}

#[inline(always)]
pub fn blend(from: Texel, to: Texel, share: f32) -> Texel {
    std::array::from_fn(|channel| from[channel] + (to[channel] - from[channel]) * share)
}

impl Surface<'_> {
    #[inline(always)]
    fn wrapped(&self, index: i32, axis: usize) -> u32 {
        let size = self.level.size[axis];
        match self.wrap {
            _ if (index as u32) < size => index as u32,
            Wrap::Repeat if size.is_power_of_two() => index as u32 & (size - 1),
            Wrap::Repeat => index.rem_euclid(size as i32) as u32,
            Wrap::Clamp if index < 0 => 0,
            Wrap::Clamp => size - 1,
        }
    }

    #[inline(always)]
    fn read(&self, at: [u32; 3]) -> Texel {
        let texel = self.level.texel(at).map(f32::from_bits);
        self.reference.map_or(texel, |reference| [f32::from(reference <= texel[0]); 4])
    }

    /// The texel at or before `place`, which counts texels, and how far past its start that is.
    #[inline(always)]
    fn locate(&self, place: f32, axis: usize) -> (i32, f32) {
        let start = floor(place);
        ((start as i32).wrapping_add(self.offset[axis]), place - start)
    }

    /// The texel at `place`. Its bits are left alone, as they may be an integer's.
    pub fn nearest(&self, place: [f32; 3], is_volume: bool) -> Texel {
        let index = |axis: usize| self.wrapped(self.locate(place[axis], axis).0, axis);
        let layer = if is_volume { index(2) } else { self.layer + self.face.unwrap_or(0) as u32 };
        self.read([index(0), index(1), layer])
    }

    /// The four texels around `place` row by row, and where it lies between them.
    #[inline(always)]
    pub fn footprint(&self, place: [f32; 3], layer: u32) -> ([Texel; 4], [f32; 2]) {
        let ((x, across), (y, up)) = (self.locate(place[0] - 0.5, 0), self.locate(place[1] - 0.5, 1));
        if let Some(face) = self.face {
            return (self.around_edges(face, [x, y]), [across, up]);
        }
        let (left, right) = (self.wrapped(x, 0), self.wrapped(x.wrapping_add(1), 0));
        let (below, above) = (self.wrapped(y, 1), self.wrapped(y.wrapping_add(1), 1));
        let texels = [
            self.read([left, below, layer]),
            self.read([right, below, layer]),
            self.read([left, above, layer]),
            self.read([right, above, layer]),
        ];
        (texels, [across, up])
    }

    /// The texel that a cube lacks at a corner is the average of the three that meet there.
    fn around_edges(&self, face: usize, [x, y]: [i32; 2]) -> [Texel; 4] {
        let texels = [[0, 0], [1, 0], [0, 1], [1, 1]].map(|[right, up]| {
            let found =
                cube::neighbour(face, [x.wrapping_add(right), y.wrapping_add(up)], self.level.size[0]);
            found.map(|[x, y, face]| self.read([x, y, self.layer + face]))
        });
        let average = |channel| texels.iter().flatten().map(|texel| texel[channel]).sum::<f32>() / 3.0;
        texels.map(|texel| texel.unwrap_or_else(|| std::array::from_fn(average)))
    }

    #[inline(always)]
    fn bilinear(&self, place: [f32; 3], layer: u32) -> Texel {
        let ([first, second, third, fourth], [across, up]) = self.footprint(place, layer);
        blend(blend(first, second, across), blend(third, fourth, across), up)
    }

    /// The blend of the texels around `place`.
    #[inline]
    pub fn linear(&self, place: [f32; 3], is_volume: bool) -> Texel {
        if !is_volume {
            return self.bilinear(place, self.layer);
        }
        let (z, share) = self.locate(place[2] - 0.5, 2);
        let [near, far] = [z, z.wrapping_add(1)].map(|z| self.bilinear(place, self.wrapped(z, 2)));
        blend(near, far, share)
    }
}
