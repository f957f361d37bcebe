//! One invocation's lookup: choosing the level, and what each kind of query gives.

use shaderlens_types::{Dim, Image};

use super::sample::{Surface, Texel, blend};
use super::{Filter, Texture, Wrap, cube};
use crate::kernel::floor;
use crate::lanes::Lanes;

/// What is asked of a texture.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Query {
    /// The filtered texel.
    Sample,
    /// This channel of the four texels that filtering would blend.
    Gather(u8),
    /// The texel at integer coordinates, in the level that is given.
    Fetch,
    /// The level that sampling would read, and the one that it would like to.
    Level,
    /// The width, the height and the depth or layers of the level that is given, and the number of levels.
    Size,
}

/// A query of a texture of some type.
#[derive(Clone, Copy)]
pub struct Lookup {
    pub query: Query,
    /// The type. It is a shadow type just when the lookup compares.
    pub image: Image,
    pub has_gradients: bool,
}

/// The arguments of every lookup. Those that it lacks are zero.
#[derive(Clone, Copy)]
pub struct Arguments<T> {
    pub texture: T,
    pub coordinates: [T; 3],
    pub layer: T,
    pub reference: T,
    /// The level, or with gradients what is added to it.
    pub level: T,
    pub least_level: T,
    pub offset: [T; 3],
    pub gradients: [[T; 3]; 2],
}

impl<T: Copy> Arguments<T> {
    /// The arguments that `argument` gives for each position in [`to_array`](Self::to_array).
    #[inline(always)]
    pub fn from_fn(argument: impl Fn(usize) -> T) -> Self {
        let three = |first| [argument(first), argument(first + 1), argument(first + 2)];
        Self {
            texture: argument(0),
            coordinates: three(1),
            layer: argument(4),
            reference: argument(5),
            level: argument(6),
            least_level: argument(7),
            offset: three(8),
            gradients: [three(11), three(14)],
        }
    }

    pub fn to_array(self) -> Vec<T> {
        let single = [self.layer, self.reference, self.level, self.least_level];
        [&[self.texture][..], &self.coordinates, &single, &self.offset, self.gradients.as_flattened()]
            .concat()
    }
}

impl Arguments<&Lanes> {
    /// Those of one invocation.
    #[inline(always)]
    pub fn lane(&self, lane: usize) -> Arguments<u32> {
        let three = |[x, y, z]: [&Lanes; 3]| [x.0[lane], y.0[lane], z.0[lane]];
        Arguments {
            texture: self.texture.0[lane],
            coordinates: three(self.coordinates),
            layer: self.layer.0[lane],
            reference: self.reference.0[lane],
            level: self.level.0[lane],
            least_level: self.least_level.0[lane],
            offset: three(self.offset),
            gradients: [three(self.gradients[0]), three(self.gradients[1])],
        }
    }
}

impl Lookup {
    /// The four words of the result, unless the texel or the level does not exist.
    #[inline(always)]
    pub fn apply(self, texture: &Texture, arguments: &Arguments<u32>) -> Option<[u32; 4]> {
        match self.query {
            Query::Fetch => {
                let level = texture.levels.get(arguments.level as usize)?;
                let mut at =
                    [0, 1, 2].map(|axis| arguments.coordinates[axis].wrapping_add(arguments.offset[axis]));
                at[2] = at[2].wrapping_add(arguments.layer);
                (0..3).all(|axis| at[axis] < level.size[axis]).then(|| level.texel(at))
            }
            Query::Size => {
                let [width, height, depth] = texture.levels.get(arguments.level as usize)?.size;
                Some([width, height, depth, texture.levels.len() as u32])
            }
            _ => Some(self.filter(texture, arguments)?.map(f32::to_bits)),
        }
    }

    #[inline(always)]
    fn filter(self, texture: &Texture, arguments: &Arguments<u32>) -> Option<Texel> {
        let Image { dim, shadow, scalar, .. } = self.image;
        let base = texture.levels.first()?;
        let mut place = arguments.coordinates.map(f32::from_bits);
        let mut gradients = arguments.gradients.map(|gradient| gradient.map(f32::from_bits));
        let face = (dim == Dim::Cube).then(|| cube::face(place));
        if let Some(face) = face {
            gradients = gradients.map(|gradient| cube::project_gradient(face, place, gradient));
            place = cube::project(face, place);
        }
        if dim == Dim::Rect {
            let normalise = |texels: [f32; 3]| [0, 1, 2].map(|axis| texels[axis] / base.size[axis] as f32);
            (place, gradients) = (normalise(place), gradients.map(normalise));
        }
        let mut wanted = f32::from_bits(arguments.level);
        if self.has_gradients {
            wanted += level_of(gradients, base.size);
        }
        let last = texture.levels.len() - 1;
        let level = wanted.max(f32::from_bits(arguments.least_level)).min(last as f32).max(0.0);

        let layer = self.layer(f32::from_bits(arguments.layer), base.size[2]);
        let surface = |level: usize| {
            let level = &texture.levels[level.min(last)];
            let scale = level.size.map(|side| side as f32);
            let surface = Surface {
                level,
                wrap: if dim == Dim::Cube { Wrap::Clamp } else { texture.wrap },
                layer,
                face,
                reference: shadow.then_some(f32::from_bits(arguments.reference)),
                offset: arguments.offset.map(|offset| offset as i32),
            };
            (surface, [place[0] * scale[0], place[1] * scale[1], place[2] * scale[2]])
        };
        let is_linear = texture.filter == Filter::Linear && scalar.is_float();
        let level = if is_linear { level } else { -floor(0.5 - level) };
        Some(match self.query {
            Query::Level => [level, wanted, 0.0, 0.0],
            Query::Gather(channel) => {
                let (surface, place) = surface(0);
                let texels = surface.footprint(place, layer).0;
                [2, 3, 1, 0].map(|corner| texels[corner][usize::from(channel) % 4])
            }
            _ if is_linear => {
                let linear = |level| {
                    let (surface, place) = surface(level);
                    surface.linear(place, dim == Dim::D3)
                };
                let (lower, share) = (level as usize, level - floor(level));
                if share == 0.0 { linear(lower) } else { blend(linear(lower), linear(lower + 1), share) }
            }
            _ => {
                let (surface, place) = surface(level as usize);
                surface.nearest(place, dim == Dim::D3)
            }
        })
    }

    /// The first layer of the element of an array that `coordinate` names.
    #[inline(always)]
    fn layer(self, coordinate: f32, layers: u32) -> u32 {
        let each = if self.image.dim == Dim::Cube { 6 } else { 1 };
        if self.image.arrayed {
            ((coordinate + 0.5) as u32).min((layers / each).saturating_sub(1)) * each
        } else {
            0
        }
    }
}

/// The level at which the longer of the gradients spans one texel.
#[inline(always)]
fn level_of(gradients: [[f32; 3]; 2], size: [u32; 3]) -> f32 {
    let [across, up] = gradients.map(|gradient| {
        let [x, y, z] = [0, 1, 2].map(|axis| gradient[axis] * size[axis] as f32);
        x * x + y * y + z * z
    });
    // The bits of a float are its logarithm, linear between powers of two. As in Mesa, that is close enough: Vulkan
    // asks for a sixteenth of a level.
    (across.max(up).to_bits() as i32).wrapping_sub(1f32.to_bits() as i32) as f32 / (1 << 24) as f32
}
