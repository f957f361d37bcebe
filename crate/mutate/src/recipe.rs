//! A recipe, and its JSON.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use shaderlens_base::limits;
use shaderlens_ir::Module;

use crate::mutation::Mutation;
use crate::{Kind, KnownUniform};

/// The format that this release writes. It reads every earlier one.
const FORMAT: u32 = 1;

/// Why a recipe or a known uniform cannot be used, in words for the user.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(pub String);

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl std::error::Error for Error {}

/// How a record names an instruction: by its id in the base module's binary, or by an earlier record's fresh id.
/// The base module's instructions that have no result are numbered in order, after its last id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Ref(pub u32);

/// A SPIR-V binary, which JSON holds as base64.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Binary(pub Arc<[u8]>);

impl Binary {
    pub fn of(module: &Module) -> Self {
        Self(module.to_bytes().into())
    }
}

impl Serialize for Binary {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&STANDARD.encode(&self.0))
    }
}

impl<'de> Deserialize<'de> for Binary {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let bytes = STANDARD.decode(String::deserialize(deserializer)?);
        bytes.map(|bytes| Self(bytes.into())).map_err(|_| de::Error::custom("a module is not base64"))
    }
}

/// One mutation, with all of its choices made.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Record {
    #[serde(flatten)]
    pub(crate) mutation: Mutation,
    /// The ids that its new instructions take, in the order that they are made.
    #[serde(default, skip_serializing_if = "Range::is_empty")]
    pub(crate) fresh: Range<u32>,
}

impl Record {
    /// What kind of mutation it is.
    pub fn kind(&self) -> &'static Kind {
        self.mutation.kind()
    }
}

/// Mutations, and the module that they were made for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Recipe {
    format: u32,
    /// A hash of what the base module was compiled from. It tells a source that a later release compiles
    /// differently from a source that was changed.
    #[serde(default)]
    pub source: Option<String>,
    /// The values that uniforms must have for the results to stay the same.
    #[serde(default)]
    pub uniforms: Vec<KnownUniform>,
    /// The mutations, in order. Any of them may be taken out.
    pub records: Vec<Record>,
    base: Binary,
}

impl Recipe {
    pub(crate) fn new(base: &Module, uniforms: Vec<KnownUniform>, records: Vec<Record>) -> Self {
        Self { format: FORMAT, source: None, uniforms, records, base: Binary::of(base) }
    }

    /// Reads a recipe of this release or an earlier one.
    pub fn from_json(text: &str) -> Result<Self, Error> {
        #[derive(Deserialize)]
        struct Header {
            format: u32,
        }
        let broken = |error| Error(format!("this is not a recipe: {error}"));
        let Header { format } = serde_json::from_str(text).map_err(broken)?;
        if !(1..=FORMAT).contains(&format) {
            return Err(Error(format!(
                "the recipe has format {format}, and this release of shaderlens reads format {FORMAT}"
            )));
        }
        let recipe: Self = serde_json::from_str(text).map_err(broken)?;
        if recipe.records.len() > limits::MUTATIONS {
            return Err(Error(format!("the recipe has more than {} records", limits::MUTATIONS)));
        }
        Ok(recipe)
    }

    /// The recipe as JSON, with a line for each record.
    pub fn to_json(&self) -> String {
        let Self { format, source, uniforms, records, base } = self;
        let (source, uniforms, records, base) = (json(source), lines(uniforms), lines(records), json(base));
        format!(
            "{{\n  \"format\": {format},\n  \"source\": {source},\n  \"uniforms\": {uniforms},\n  \
             \"records\": {records},\n  \"base\": {base}\n}}\n"
        )
    }

    /// Whether `module` is the one that the recipe was made for.
    pub fn is_for(&self, module: &Module) -> bool {
        let bytes = module.to_bytes();
        // An earlier release may have written the same module in other bytes.
        *self.base.0 == *bytes || self.base().is_ok_and(|base| base.to_bytes() == bytes)
    }

    /// The module that the recipe was made for. It has no source ranges.
    pub fn base(&self) -> Result<Module, Error> {
        shaderlens_read::binary(&self.base.0)
            .map_err(|error| Error(format!("the recipe's base module is broken: {error}")))
    }
}

fn json(value: &impl Serialize) -> String {
    // Only a map whose keys are not strings could fail, and a recipe has none.
    serde_json::to_string(value).unwrap_or_default()
}

fn lines(items: &[impl Serialize]) -> String {
    if items.is_empty() {
        return "[]".into();
    }
    format!("[\n    {}\n  ]", Vec::from_iter(items.iter().map(json)).join(",\n    "))
}
