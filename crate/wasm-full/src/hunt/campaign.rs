//! The hunt for one seed of a campaign. The page hands out the seeds, and keeps what is found.

use js_sys::Function;
use serde::{Deserialize, Serialize};
use shaderlens_hunt::{self as hunt, Conclusion, Opponent, Progress, Question, Report, Symptom};
use shaderlens_share::{Link, Options, Program};
use shaderlens_wasm::{from_js, to_js};
use wasm_bindgen::prelude::*;

use super::generate::Programs;
use super::{gpu, named};
use crate::compiled::request_of;
use crate::runner::deadline;

/// All that decides what happens to a seed.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Campaign {
    programs: Programs,
    /// The steps by which each program is mutated for a second trial, or zero for none.
    mutations: usize,
    #[cfg_attr(test, ts(type = r#"import("./compiler").Options"#))]
    options: Options,
    /// Whether the GPU is tested, and not only our own passes.
    is_on_gpu: bool,
}

/// What a slice of a hunt came to. With nothing set, the hunt goes on.
#[derive(Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[serde(rename_all = "camelCase")]
pub struct HuntSlice {
    is_done: bool,
    /// Unless the hunt is done, going on reduces it.
    finding: Option<Finding>,
    /// Why nothing could be compared.
    skipped: Option<String>,
}

/// A fault with the program that shows it.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct Finding {
    seed: u64,
    /// A phrase that is the same for findings that are alike.
    group: String,
    /// The group, if that is known before the program is reduced.
    signature: Option<String>,
    /// What goes wrong, with code in backquotes.
    problem: Option<String>,
    /// The first of our steps that is at fault.
    pass: Option<String>,
    /// The command that generates the program as it was before it was reduced.
    origin: Option<String>,
    lines: usize,
    #[cfg_attr(test, ts(type = r#"import("./compiler").Link"#))]
    link: Link,
}

impl From<&hunt::Finding> for Finding {
    fn from(finding: &hunt::Finding) -> Self {
        let Report { link, problem, pass, origin, .. } = Report::of(finding, "");
        let (group, signature) = (finding.group(), finding.fault.signature());
        Self { seed: finding.seed, group, signature, problem, pass, origin, lines: finding.lines(), link }
    }
}

fn read(campaign: JsValue) -> Result<hunt::Campaign, JsValue> {
    let Campaign { programs, mutations, options, is_on_gpu } = from_js(campaign)?;
    request_of(&Program { files: Vec::new(), options: options.clone() })?;
    let opponent = if is_on_gpu { Opponent::Gpu } else { Opponent::Passes };
    Ok(hunt::Campaign { programs: programs.read()?, mutations, options, opponent })
}

/// Throws an `Error` in plain words if no program could be tried in this way.
#[wasm_bindgen(js_name = checkCampaign)]
pub fn check_campaign(
    #[wasm_bindgen(unchecked_param_type = "Campaign")] campaign: JsValue,
) -> Result<(), JsValue> {
    Ok(read(campaign)?.check().map_err(JsError::from)?)
}

/// The hunt for one seed.
#[wasm_bindgen]
pub struct Hunt(hunt::Hunt);

#[wasm_bindgen]
impl Hunt {
    /// Generates the program of `seed`.
    #[wasm_bindgen(constructor)]
    pub fn new(
        #[wasm_bindgen(unchecked_param_type = "Campaign")] campaign: JsValue,
        seed: f64,
    ) -> Result<Self, JsValue> {
        Ok(Self(hunt::Hunt::new(&read(campaign)?, seed as u64)))
    }

    /// Goes on for about `milliseconds`, or until there is news.
    #[wasm_bindgen(unchecked_return_type = "HuntSlice")]
    pub fn advance(
        &mut self,
        milliseconds: f64,
        #[wasm_bindgen(unchecked_param_type = "Draw")] draw: &Function,
    ) -> Result<JsValue, JsValue> {
        let (is_late, going_on) = (deadline(milliseconds), HuntSlice::default());
        let done = HuntSlice { is_done: true, ..HuntSlice::default() };
        let slice = loop {
            match self.0.advance() {
                Progress::Working if is_late() => break going_on,
                Progress::Working => {}
                Progress::Ask(Question::Draw(link)) => self.0.answer(gpu::ask(draw, &link)?),
                Progress::Ask(Question::Compile(_)) => self.0.answer(hunt::Answer::Accepted),
                Progress::Found(found) => break HuntSlice { finding: Some((&*found).into()), ..going_on },
                Progress::Done(Conclusion::Agreed) => break done,
                Progress::Done(Conclusion::Skipped(why)) => break HuntSlice { skipped: Some(why), ..done },
                Progress::Done(Conclusion::Found(found)) => {
                    break HuntSlice { finding: Some((&*found).into()), ..done };
                }
            }
        };
        Ok(to_js(&slice)?)
    }

    /// The finding for a seed whose earlier hunt never came back. This compiles nothing.
    #[wasm_bindgen(unchecked_return_type = "Finding")]
    pub fn lost(
        &self,
        #[wasm_bindgen(unchecked_param_type = r#""crash" | "hang""#)] symptom: &str,
        message: String,
    ) -> Result<JsValue, JsError> {
        to_js(&Finding::from(&*self.0.lost(named("symptom", symptom, Symptom::from_name)?, message)))
    }
}
