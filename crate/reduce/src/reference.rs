//! The interpreter's side of the test "this GPU disagrees with the interpreter".

use std::fmt;

use shaderlens_driver::Request;
use shaderlens_interpret::{Arithmetic, Inputs, Job, Outcome, Settings};
use shaderlens_ir::Module;

use crate::study::Study;

/// The steps of an 8-bit channel by which any GPU may be off.
const TOLERANCE: f32 = 2.0;

/// The runs with other rounding that come before an alarm.
const JITTERS: u32 = 12;

/// The picture that a program should draw.
pub struct Reference {
    modules: Vec<Module>,
    inputs: Inputs,
    job: Job,
    outcome: Outcome,
}

/// A pixel that neither rounding nor undefined behaviour explains.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Disagreement {
    /// Its column and row, as `gl_FragCoord` counts them.
    pub pixel: [u32; 2],
    /// The interpreter's colour.
    pub expected: [u8; 4],
    /// The GPU's.
    pub found: [u8; 4],
}

impl fmt::Display for Disagreement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { pixel: [x, y], expected, found } = self;
        write!(f, "pixel ({x}, {y}) should be {expected:?}, but the GPU drew {found:?}")
    }
}

/// A channel that differs, and the least and the greatest value that the interpreter gave it.
struct Suspect {
    channel: usize,
    range: [f32; 2],
}

impl Reference {
    /// Runs the program as it is written. There is no reference if it cannot run, or draws no picture.
    pub fn new(request: &Request, inputs: &Inputs) -> Option<Self> {
        let modules = Study::original(request.clone().into(), &crate::Settings::default()).modules()?;
        let settings = Settings { checks: true, ..Settings::default() };
        let job = Job::new(&Vec::from_iter(&modules), inputs, &settings).ok()?;
        let outcome = job.run().ok().filter(|outcome| !outcome.drawn.is_empty())?;
        Some(Self { modules, inputs: inputs.clone(), job, outcome })
    }

    /// The values, textures and mesh that the GPU must be given.
    pub fn job(&self) -> &Job {
        &self.job
    }

    /// The first pixel of `picture` that is wrong. The picture is 8-bit RGBA of the inputs' size, with the row of
    /// `gl_FragCoord.y` = 0.5 first, drawn over zeros.
    pub fn disagreement(&self, picture: &[u8]) -> Option<Disagreement> {
        let is_off = |&Suspect { channel, range: [low, high] }: &Suspect| {
            let slack = TOLERANCE + 2.0 * (high - low);
            !(low - slack..=high + slack).contains(&picture[channel].into())
        };
        let exact = channels(&self.outcome);
        let known = exact.iter().zip(0..picture.len()).filter(|(_, channel)| !self.is_on_edge(channel / 4));
        let suspects = known.filter_map(|(value, channel)| Some(Suspect { channel, range: [(*value)?; 2] }));
        let mut suspects: Vec<_> = suspects.filter(is_off).collect();
        for arithmetic in (1..=JITTERS).map(Arithmetic::Jittered).chain([Arithmetic::Mediump]) {
            suspects.first()?;
            let Some(other) = self.run(arithmetic).as_ref().map(channels) else { continue };
            suspects.retain_mut(|suspect| {
                let Some(value) = other[suspect.channel] else { return false };
                suspect.range = [suspect.range[0].min(value), suspect.range[1].max(value)];
                is_off(suspect)
            });
        }
        let (index, width) = (suspects.first()?.channel / 4, self.inputs.size[0]);
        let colour = |picture: &[u8]| picture.as_chunks().0.get(index).copied();
        let pixel = [index as u32 % width, index as u32 / width];
        Some(Disagreement { pixel, expected: colour(&self.outcome.rgba8())?, found: colour(picture)? })
    }

    fn run(&self, arithmetic: Arithmetic) -> Option<Outcome> {
        let settings = Settings { arithmetic, checks: true, ..Settings::default() };
        Job::new(&Vec::from_iter(&self.modules), &self.inputs, &settings).ok()?.run().ok()
    }

    /// Whether a triangle may end at this pixel, where rasterisers need not agree.
    fn is_on_edge(&self, pixel: usize) -> bool {
        let (drawn, width) = (&self.outcome.drawn, self.inputs.size[0] as usize);
        let neighbours = [pixel.wrapping_sub(1), pixel + 1, pixel.wrapping_sub(width), pixel + width];
        self.modules.len() > 1 && neighbours.iter().any(|&other| drawn.get(other) == Some(&!drawn[pixel]))
    }
}

/// Each channel of each pixel from 0 to 255, unless it is undefined.
fn channels(outcome: &Outcome) -> Vec<Option<f32>> {
    let output = outcome.pixels.iter().find(|output| output.name.starts_with("location"));
    let width = output.map_or(0, |output| output.ty.components());
    let is_integer = output.and_then(|output| output.ty.scalar()).is_some_and(|scalar| scalar.is_integer());
    let channel = |(at, &value): (usize, &f32)| {
        let (pixel, lane) = (at / 4, at % 4);
        let is_defined =
            lane < width && output.is_some_and(|output| !output.is_undefined(pixel * width + lane));
        (is_defined && !is_integer && !value.is_nan()).then(|| value.clamp(0.0, 1.0) * 255.0)
    };
    outcome.colours().as_flattened().iter().enumerate().map(channel).collect()
}
