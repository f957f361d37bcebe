//! Random programs.

use serde::{Deserialize, Serialize};
use shaderlens_generate::{Budget, Feature, Features, Kind, Language};
use shaderlens_hunt::link_of;
use shaderlens_wasm::{from_js, to_js};
use wasm_bindgen::prelude::*;

use super::named;

/// The words and numbers that `Programs` takes.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Choices {
    kinds: Vec<&'static str>,
    languages: Vec<&'static str>,
    features: Vec<&'static str>,
    usual_size: u32,
    most_size: u32,
}

/// Which programs are generated. Each field is the flag of `gen` that has its name.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct Programs {
    kind: Option<String>,
    language: Option<String>,
    size: Option<u32>,
    without: Vec<String>,
}

impl Programs {
    pub fn read(&self) -> Result<shaderlens_hunt::Programs, JsError> {
        let Self { kind, language, size, without } = self;
        let without = without.iter().map(|word| named("feature", word, Feature::from_name));
        Ok(shaderlens_hunt::Programs {
            kind: kind.as_ref().map(|word| named("kind of program", word, Kind::from_name)).transpose()?,
            language: language
                .as_ref()
                .map(|word| named("language", word, Language::from_name))
                .transpose()?,
            size: size.unwrap_or(Budget::USUAL_SIZE),
            features: Features::ALL.without(&without.collect::<Result<Vec<_>, _>>()?),
        })
    }
}

/// What can be asked of the generator.
#[wasm_bindgen(js_name = huntChoices, unchecked_return_type = "Choices")]
pub fn choices() -> Result<JsValue, JsError> {
    to_js(&Choices {
        kinds: Kind::ALL.iter().map(|kind| kind.name()).collect(),
        languages: Language::ALL.iter().map(|language| language.name()).collect(),
        features: Feature::ALL.iter().map(|feature| feature.name()).collect(),
        usual_size: Budget::USUAL_SIZE,
        most_size: Budget::MOST.statements,
    })
}

/// The program that `gen` writes for `seed`, with its inputs.
#[wasm_bindgen(unchecked_return_type = "Link")]
pub fn generate(
    #[wasm_bindgen(unchecked_param_type = "Programs")] programs: JsValue,
    seed: f64,
) -> Result<JsValue, JsError> {
    let options = from_js::<Programs>(programs)?.read()?.options();
    to_js(&link_of(&shaderlens_generate::generate(seed as u64, &options)))
}
