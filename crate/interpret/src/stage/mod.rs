//! The pipeline around each kind of shader: what its inputs hold, and where its outputs go.

mod builtin;
mod compute;
mod fragment;
mod raster;
mod vertex;

pub use compute::{check_workgroup, dispatch};
pub use fragment::{TILE, Targets, draw};
pub use vertex::{Vertices, attributes, default_mesh};

use crate::code::Port;
use crate::lanes::{self, Mask};
use crate::machine::{Batch, World};
use crate::{Output, Sink, word};

impl Output {
    /// An output of `count` values that are zero.
    fn zeroed(name: String, port: &Port, count: usize, has_checks: bool) -> Self {
        let words = count * word::size(port.ty);
        let undefined = vec![false; if has_checks { words } else { 0 }];
        Self { name, block: None, ty: port.ty, words: vec![0; words], undefined }
    }
}

/// Copies `lanes` of `port` to the values of `output` that `position` gives.
fn collect(batch: &Batch, port: &Port, lanes: Mask, position: impl Fn(usize) -> usize, output: &mut Output) {
    let size = port.registers.len();
    for (index, register) in port.registers.clone().enumerate() {
        let words = &batch.registers[register].0;
        lanes::each(lanes).for_each(|lane| output.words[position(lane) * size + index] = words[lane]);
        if !output.undefined.is_empty() {
            let undefined = batch.undefined(register as u32, lanes) | batch.tainted;
            lanes::each(lanes).for_each(|lane| {
                output.undefined[position(lane) * size + index] = undefined >> lane & 1 != 0
            });
        }
    }
}

/// Reports what is undefined in `lanes` of the output `port`. One that the shader never mentions is no fault.
fn report(batch: &Batch, port: &Port, lanes: Mask, world: &mut World) {
    for register in port.registers.clone().filter(|_| port.is_used) {
        batch.report_undefined(register as u32, lanes, (Sink::Output, port.span), world);
    }
}
