//! What the page offers before anything is compiled.

use serde::Serialize;
use shaderlens_base::Stage;
use shaderlens_driver::{self as driver, Format, GlslVersion, PASSES, PRESETS, Request, VulkanVersion};
use shaderlens_share::Program;
use wasm_bindgen::prelude::*;

use crate::{from_js, to_js};

/// The compiler's release, passes and presets, and the words that each option takes.
#[wasm_bindgen(unchecked_return_type = "Catalog")]
pub fn catalog() -> Result<JsValue, JsError> {
    to_js(&Catalog::new())
}

/// The passes that can be chosen for the target of `program`.
#[wasm_bindgen(js_name = availablePasses, unchecked_return_type = "string[]")]
pub fn available_passes(
    #[wasm_bindgen(unchecked_param_type = "Program")] program: JsValue,
) -> Result<JsValue, JsError> {
    to_js(&passes_for(&from_js::<Program>(program)?.to_request()?))
}

/// The command that compiles `program` in the same way, for a POSIX shell.
#[wasm_bindgen(js_name = commandLine)]
pub fn command_line(
    #[wasm_bindgen(unchecked_param_type = "Program")] program: JsValue,
) -> Result<String, JsError> {
    Ok(from_js::<Program>(program)?.command_line()?)
}

pub fn passes_for(request: &Request) -> Vec<&'static str> {
    let target = request.target();
    let available = PASSES.iter().filter(|pass| target.is_some_and(|target| pass.targets.includes(target)));
    available.map(|pass| pass.name).collect()
}

/// The compiler's release, passes and presets, and the words that each option takes.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Catalog {
    /// The release, for `Link.compiler`.
    version: &'static str,
    /// Every pass, in the order in which they run.
    passes: Vec<PassInfo>,
    /// The words for `Options.preset`.
    presets: Vec<PresetInfo>,
    /// The stages for `File.role`, in pipeline order.
    stages: Vec<StageInfo>,
    /// The words for `Options.to`.
    formats: Vec<&'static str>,
    /// For each of those, what its files' names end with, after a dot.
    extensions: Vec<&'static str>,
    /// The words for `Options.glslVersion`.
    glsl_versions: Vec<&'static str>,
    /// The words for `Options.target`.
    targets: Vec<&'static str>,
    /// The words for `Options.fromVersion`.
    from_versions: Vec<String>,
    /// The words for `Options.dialect`.
    dialects: Vec<&'static str>,
}

/// A row of the registry.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct PassInfo {
    name: &'static str,
    #[cfg_attr(test, ts(type = r#""ast" | "ir""#))]
    level: &'static str,
    /// What it does.
    summary: &'static str,
    /// Why anyone needs it.
    reason: &'static str,
    /// The passes that must run before it.
    needs: Vec<&'static str>,
    /// The formats that it can be chosen for.
    targets: Vec<&'static str>,
    /// Whether it is meant to change what a shader computes.
    changes_results: bool,
    /// Whether it is deliberately wrong.
    faulty: bool,
}

/// A set of passes that serve one purpose.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct PresetInfo {
    name: &'static str,
    title: &'static str,
    summary: &'static str,
    passes: Vec<&'static str>,
}

/// A pipeline stage.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct StageInfo {
    /// Its usual file extension.
    name: &'static str,
    /// The words that stand before "shader".
    description: &'static str,
}

impl Catalog {
    pub fn new() -> Self {
        let preset = |preset: &driver::Preset| PresetInfo {
            name: preset.name,
            title: preset.title,
            summary: preset.summary,
            passes: preset.passes.to_vec(),
        };
        let stage = |stage: &Stage| StageInfo { name: stage.name(), description: stage.description() };
        Self {
            version: driver::VERSION,
            passes: PASSES.iter().map(PassInfo::new).collect(),
            presets: PRESETS.iter().map(preset).collect(),
            stages: Stage::ALL.iter().map(stage).collect(),
            formats: Format::ALL.iter().map(|format| format.name()).collect(),
            extensions: Format::ALL.iter().map(|format| format.extension()).collect(),
            glsl_versions: GlslVersion::ALL.iter().map(|version| version.name()).collect(),
            targets: VulkanVersion::ALL.iter().map(|version| version.name()).collect(),
            from_versions: shaderlens_share::from_versions().collect(),
            dialects: shaderlens_share::DIALECTS.to_vec(),
        }
    }
}

impl PassInfo {
    fn new(pass: &'static driver::Pass) -> Self {
        Self {
            name: pass.name,
            level: pass.level().name(),
            summary: pass.summary,
            reason: pass.reason,
            needs: pass.needs.to_vec(),
            targets: pass.targets.formats().map(|format| format.name()).collect(),
            changes_results: pass.changes_results,
            faulty: pass.faulty,
        }
    }
}
