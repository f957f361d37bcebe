//! What the page draws beside a TGSI listing.

use serde::Serialize;
use shaderlens_share::SourceRange;
use shaderlens_wasm::{Compiler, to_js};
use wasm_bindgen::prelude::*;

/// Patterns, register pressure and live ranges. Lines count from 0.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Chart {
    /// For each line, the pattern that chose its instruction. It is empty for a declaration.
    patterns: Vec<&'static str>,
    /// For each line, the components of temporaries that are live after it.
    pressures: Vec<u32>,
    /// By their first line.
    ranges: Vec<LiveRange>,
}

/// The lines over which some components of a temporary hold a value.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct LiveRange {
    first: u32,
    last: u32,
    register: u32,
    /// A bit for each, with `x` lowest.
    components: u8,
    /// The variable that it stands for, if any.
    name: String,
    source: Option<SourceRange>,
}

/// The chart after a step, if that is one of the TGSI back end's.
#[wasm_bindgen(unchecked_return_type = "Chart | undefined")]
pub fn chart(compiler: &Compiler, shader: usize, step: usize) -> Result<JsValue, JsError> {
    let chart = compiler.shader(shader).and_then(|shader| shader.steps.get(step)?.chart());
    to_js(&chart.zip(compiler.last()).map(|(chart, (_, offsets))| {
        let range = |range: &shaderlens_driver::LiveRange| LiveRange {
            first: range.first_line,
            last: range.last_line,
            register: range.register,
            components: range.components,
            name: range.name.clone(),
            source: offsets.range(range.source),
        };
        Chart {
            patterns: chart.lines.iter().map(|line| line.pattern.unwrap_or_default()).collect(),
            pressures: chart.lines.iter().map(|line| line.pressure).collect(),
            ranges: chart.ranges.iter().map(range).collect(),
        }
    }))
}
