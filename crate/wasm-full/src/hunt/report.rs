//! "Report a bug".

use serde::Deserialize;
use shaderlens_hunt::Report;
use shaderlens_wasm::from_js;
use wasm_bindgen::prelude::*;

/// What a report says beside its program.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct Facts {
    /// The address of the page.
    site: String,
    problem: Option<String>,
    /// The first pass at fault.
    pass: Option<String>,
    gpu: Option<String>,
    /// The browser.
    platform: Option<String>,
    /// The command that generates the program as it was before it was reduced.
    origin: Option<String>,
}

/// The report as Markdown.
#[wasm_bindgen]
pub fn report(
    #[wasm_bindgen(unchecked_param_type = "Link")] link: JsValue,
    #[wasm_bindgen(unchecked_param_type = "Facts")] facts: JsValue,
) -> Result<String, JsError> {
    let Facts { site, problem, pass, gpu, platform, origin } = from_js(facts)?;
    Ok(Report { link: from_js(link)?, site, problem, pass, gpu, platform, origin, against: None }.to_string())
}
