//! Runs a fragment shader over the tiles of a picture. There is no depth test and no blending: the last fragment
//! of each pixel stays.

use std::ops::Range;

use shaderlens_base::{Span, limits};
use shaderlens_types::Scalar;
use spirv::BuiltIn;

use super::raster::{self, CENTRES, Primitive, Tile};
use super::{Vertices, builtin, collect, report};
use crate::code::{Interpolation, Port, Program};
use crate::lanes::{self, LANES, Lanes, Mask};
use crate::machine::{Batch, Origin, Place, World};
use crate::{Cause, Error, Inputs, Invocation, Output, word};

/// The side of a tile.
pub const TILE: u32 = 8;

/// The outputs of a fragment shader, each with a name that does not depend on how it was declared.
pub struct Targets(Vec<(String, Port)>);

impl Targets {
    pub fn new(program: &Program, [width, height]: [u32; 2]) -> Result<Self, Error> {
        let words: usize = program.outputs.iter().map(|port| port.registers.len()).sum();
        if (words + 1).saturating_mul(width as usize).saturating_mul(height as usize) > limits::RUN_BYTES / 4
        {
            return Err(Error::too_large("the picture", Span::NONE));
        }
        let taken: Vec<u32> = program.outputs.iter().filter_map(|port| port.qualifiers.location).collect();
        let mut free = (0..).filter(|location| !taken.contains(location));
        let mut targets = Vec::new();
        for port in &program.outputs {
            let element =
                port.name.strip_prefix("gl_FragData[").and_then(|rest| rest.strip_suffix(']')?.parse().ok());
            let location = match port.qualifiers.location {
                _ if port.qualifiers.builtin.is_some() => None,
                None if port.name == "gl_FragColor" => Some(0),
                written => written.or(element).or_else(|| free.next()),
            };
            let mut name =
                location.map_or_else(|| port.name.clone(), |location| format!("location {location}"));
            for (what, number) in [("index", port.qualifiers.index), ("component", port.qualifiers.component)]
            {
                if number != 0 {
                    name += &format!(", {what} {number}");
                }
            }
            if port.is_used {
                targets.push((location, name, port.clone()));
            }
        }
        shaderlens_base::sort_by_key(&mut targets, |target| target.0.map_or(u64::MAX, u64::from));
        Ok(Self(targets.into_iter().map(|(_, name, port)| (name, port)).collect()))
    }
}

/// Draws the `rows` of the picture, which start with a row of tiles.
pub fn draw(
    (program, targets): (&Program, &Targets),
    vertices: &Vertices,
    inputs: &Inputs,
    rows: Range<u32>,
    world: &mut World,
) -> Result<(), Error> {
    let (settings, width) = (world.settings, inputs.size[0]);
    let count = width as usize * rows.len();
    let mut outputs: Vec<Output> = targets
        .0
        .iter()
        .map(|(name, port)| Output::zeroed(name.clone(), port, count, settings.checks))
        .collect();
    let mut drawn = vec![false; count];
    let primitives = raster::primitives(vertices, inputs.size);
    let used = program.inputs.iter().filter(|port| port.is_used);
    let sources: Vec<_> = used.map(|port| (port, vertices.feeding(port))).collect();
    let offsets: [usize; LANES] =
        std::array::from_fn(|lane| (lanes::position(lane)[1] * width + lanes::position(lane)[0]) as usize);
    let mut batch = Batch::new(program, settings);

    let tiles = rows
        .clone()
        .step_by(TILE as usize)
        .flat_map(|y| (0..width).step_by(TILE as usize).map(move |x| [x, y]));
    let is_wanted = |tile: &[u32; 2]| match settings.watch {
        Some(Invocation::Pixel(pixel)) => pixel.map(|at| at / TILE * TILE) == *tile,
        _ => true,
    };
    for tile @ [x, y] in tiles.filter(is_wanted) {
        let (inside, first) =
            (corner([width - x, rows.end - y]), (y - rows.start) as usize * width as usize + x as usize);
        let position = |lane: usize| first + offsets[lane];
        for primitive in &primitives {
            let covered = primitive.coverage(tile.map(f64::from)) & inside;
            if covered == 0 {
                continue;
            }
            batch.start(Place::Tile(tile), covered, lanes::quads(covered) & !covered, settings);
            let mut fragments = Fragments { program, primitive, tile, covered, weights: [None; 2] };
            sources.iter().for_each(|&(port, source)| fragments.fill(&mut batch, port, source, inputs));
            batch.tainted = if primitive.is_undefined { covered } else { 0 };
            while !batch.run(world)? {}

            let survivors = batch.survivors();
            lanes::each(survivors).for_each(|lane| drawn[position(lane)] = true);
            for ((_, port), output) in targets.0.iter().zip(&mut outputs) {
                // The elements of `gl_FragData` beyond those that are written are nobody's fault.
                if !port.name.starts_with("gl_FragData") || port.name.ends_with("[0]") {
                    report(&batch, port, survivors, world);
                }
                collect(&batch, port, survivors, position, output);
                for lane in lanes::each(covered & !survivors & batch.tainted) {
                    let size = port.registers.len();
                    output
                        .undefined
                        .iter_mut()
                        .skip(position(lane) * size)
                        .take(size)
                        .for_each(|flag| *flag = true);
                }
            }
        }
    }
    (world.outcome.pixels, world.outcome.drawn) = (outputs, drawn);
    Ok(())
}

/// The lanes in so many of a tile's first columns and rows.
fn corner([columns, rows]: [u32; 2]) -> Mask {
    if columns >= TILE && rows >= TILE {
        return Mask::MAX;
    }
    let is_inside = |&lane: &usize| lanes::position(lane)[0] < columns && lanes::position(lane)[1] < rows;
    (0..LANES).filter(is_inside).fold(0, |mask, lane| mask | 1 << lane)
}

/// What one primitive covers of one tile.
struct Fragments<'a> {
    program: &'a Program,
    primitive: &'a Primitive,
    tile: [u32; 2],
    covered: Mask,
    /// Without and with perspective, once they have been needed.
    weights: [Option<[Tile; 2]>; 2],
}

impl Fragments<'_> {
    fn weights(&mut self, has_perspective: bool) -> &[Tile; 2] {
        let weights = || self.primitive.weights(self.tile.map(f64::from), has_perspective);
        self.weights[usize::from(has_perspective)].get_or_insert_with(weights)
    }

    /// Writes the input `port`, which the vertices' output `source` feeds if there is one.
    fn fill(&mut self, batch: &mut Batch, port: &Port, source: Option<&Output>, inputs: &Inputs) {
        let (origin, registers) = (self.tile.map(f64::from), &mut batch.registers[port.registers.clone()]);
        let mut write = |values: &[Tile]| {
            registers.iter_mut().zip(values).for_each(|(register, tile)| register.0 = tile.map(f32::to_bits))
        };
        match port.qualifiers.builtin {
            Some(BuiltIn::FragCoord) => {
                let shift = if self.program.has_integer_centres { 0.5 } else { 0.0 };
                let [x, y] =
                    [0, 1].map(|axis| CENTRES[axis].map(|centre| self.tile[axis] as f32 + centre - shift));
                let [z, w] = self.primitive.depths(origin);
                write(&[x, y, z, w]);
            }
            Some(BuiltIn::PointCoord) => write(&self.primitive.point_coordinates(origin)),
            Some(which @ (BuiltIn::BaryCoordKHR | BuiltIn::BaryCoordNoPerspKHR)) => {
                let [second, third] = *self.weights(which == BuiltIn::BaryCoordKHR);
                write(&[std::array::from_fn(|lane| 1.0 - second[lane] - third[lane]), second, third]);
            }
            Some(BuiltIn::FrontFacing) => {
                registers[0].set_to_mask(if self.primitive.is_front { Mask::MAX } else { 0 })
            }
            Some(BuiltIn::HelperInvocation) => registers[0].set_to_mask(!self.covered),
            Some(BuiltIn::PrimitiveId) => registers[0] = Lanes::splat(self.primitive.number),
            Some(which) if source.is_none() => builtin::fill(batch, port, which, inputs),
            _ => self.interpolate(batch, port, source),
        }
    }

    fn interpolate(&mut self, batch: &mut Batch, port: &Port, source: Option<&Output>) {
        let is_flat =
            port.qualifiers.interpolation == Interpolation::Flat || !word::scalar(port.ty).is_float();
        let corners = self.primitive.vertices;
        for (index, register) in port.registers.clone().enumerate() {
            let source = source.filter(|source| index < word::size(source.ty));
            let places =
                source.map(|source| (source, corners.map(|vertex| vertex * word::size(source.ty) + index)));
            let words = places.map_or([0; 3], |(source, places)| places.map(|place| source.words[place]));
            let lanes = &mut batch.registers[register].0;
            if is_flat || words == [words[2]; 3] {
                *lanes = [words[2]; LANES];
            } else {
                let weights = self.weights(port.qualifiers.interpolation == Interpolation::Smooth);
                match word::scalar(port.ty) {
                    Scalar::Float => *lanes = blend(words.map(f32::from_bits), weights).map(f32::to_bits),
                    scalar => {
                        let number =
                            |word| word::number(shaderlens_eval::from_bits(u64::from(word), scalar)) as f32;
                        let numbers = blend(words.map(number), weights).map(f64::from);
                        lanes
                            .iter_mut()
                            .zip(word::encode_all(&numbers, port.ty))
                            .for_each(|(lane, word)| *lane = word);
                    }
                }
            }
            if let Some(shadow) = &mut batch.shadow {
                shadow.clear(register as u32, Mask::MAX);
                let cause = match places {
                    None => Cause::Unwritten,
                    Some((source, places))
                        if places.iter().any(|&place| source.undefined.get(place) == Some(&true)) =>
                    {
                        Cause::Consequence
                    }
                    Some(_) => continue,
                };
                shadow.mark(register as u32, Mask::MAX, Origin { cause, span: port.span });
            }
        }
    }
}

fn blend([first, second, third]: [f32; 3], weights: &[Tile; 2]) -> Tile {
    std::array::from_fn(|lane| {
        first + (second - first) * weights[0][lane] + (third - first) * weights[1][lane]
    })
}
