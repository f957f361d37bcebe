//! What is asked of the translator for WGSL, MSL and HLSL, and what it answers.
//!
//! In the page the translator is a wasm module of its own, so all that crosses is plain data. Ranges count bytes.

use serde::{Deserialize, Serialize};

/// Reads WGSL, and writes the languages that are made from SPIR-V.
pub trait Translator {
    /// Parses and checks WGSL, and makes SPIR-V of it.
    fn read_wgsl(&self, request: &ReadRequest) -> Read;

    /// Writes a legalised SPIR-V module in another language.
    fn write(&self, request: &WriteRequest) -> Result<Written, Problem>;
}

/// A WGSL file to read.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct ReadRequest {
    /// The source.
    pub text: String,
    /// The entry point to make a module for, or `None` for a module for each.
    pub entry: Option<String>,
    /// Values for `override` declarations. The others take their defaults.
    pub overrides: Vec<OverrideValue>,
    /// Whether [`Read::outline`] is wanted.
    pub outline: bool,
}

/// A value for an `override`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct OverrideValue {
    /// Its name, or its `@id` in decimal.
    pub key: String,
    /// The value as the user wrote it, since only the override's type says how to read it.
    pub value: String,
}

/// What a WGSL file holds.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Read {
    /// All its entry points, in the order of the text.
    pub entry_points: Vec<EntryPoint>,
    /// All its overrides.
    pub overrides: Vec<Override>,
    /// Its errors. If there is one, there are no modules.
    pub problems: Vec<Problem>,
    /// The parsed module, in the rows of the tree pane, with one link for each row. It is empty unless asked for.
    pub outline: Outline,
    /// A module for each chosen entry point.
    pub modules: Vec<EntryModule>,
}

/// The stage of an [`EntryPoint`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Stage {
    /// `@vertex`
    Vertex,
    /// `@fragment`
    Fragment,
    /// `@compute`
    Compute,
}

/// A function that a pipeline can start.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct EntryPoint {
    /// Its name.
    pub name: String,
    /// Its stage.
    pub stage: Stage,
}

/// An `override` declaration.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Override {
    /// Its name.
    pub name: String,
    /// Its `@id`.
    pub id: Option<u16>,
    /// Its type, as WGSL spells it.
    pub ty: String,
    /// Whether it can do without a value.
    pub has_default: bool,
}

/// The SPIR-V for one entry point, with its overrides replaced by their values.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct EntryModule {
    /// The entry point.
    pub entry_point: EntryPoint,
    /// The module. Each `OpLine` has a line and a column of the WGSL text, both counted from 1, the column in bytes.
    pub words: Vec<u32>,
}

/// A range of bytes in a text. An empty one at 0 stands for no place.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Range {
    /// The first byte.
    pub start: u32,
    /// The byte after the last.
    pub end: u32,
}

/// Rows of tab-separated depth, role, kind, label, type, precision, the precision's origin and value.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Outline {
    /// The rows, each ended by a line break.
    pub text: String,
    /// For each row, its range in `text` and its range in the source.
    pub map: Vec<(Range, Range)>,
}

/// An error. Its message starts in lower case and has no full stop.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Problem {
    /// What is wrong.
    pub message: String,
    /// In reading: the places in the text, the one at fault first.
    pub labels: Vec<Label>,
    /// Advice that has no place.
    pub notes: Vec<String>,
    /// In writing: the index of a word of the instruction at fault, where that is known.
    pub word: Option<u32>,
}

impl Problem {
    /// A problem that has no place.
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), ..Self::default() }
    }

    /// A panic or a trap in the translator, with what it said.
    pub fn crash(reason: &str) -> Self {
        let notes = vec!["this is a fault in naga or in shaderlens; please report it".into()];
        Self { notes, ..Self::new(format!("naga crashed on this shader: {reason}")) }
    }
}

/// A place that a [`Problem`] speaks of.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Label {
    /// The place.
    pub range: Range,
    /// What is said of it, which may be nothing.
    pub message: String,
}

/// A language that is made from SPIR-V.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Language {
    /// WebGPU's.
    Wgsl,
    /// Metal's.
    Msl,
    /// Direct3D's.
    Hlsl,
}

impl Language {
    /// What messages call it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Wgsl => "WGSL",
            Self::Msl => "MSL",
            Self::Hlsl => "HLSL",
        }
    }
}

/// A module to write.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct WriteRequest {
    /// SPIR-V with one entry point, after the legalising passes.
    pub words: Vec<u32>,
    /// What to write.
    pub language: Language,
}

/// A module in another language.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Written {
    /// The source.
    pub text: String,
    /// Pieces of `text`, each with the index of a word of the instruction that it stands for. Pieces may nest, and an
    /// inner one comes before the one around it.
    pub map: Vec<(Range, u32)>,
    /// The name of the entry point in `text`.
    pub entry_point: String,
    /// What the application must bind.
    pub bindings: Vec<Binding>,
}

/// A resource of a [`Written`] shader. `docs/reflection.md` describes its JSON.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Binding {
    /// The source's name for it, followed by `[2]` for an element and `.sampler` for that half of a combined sampler.
    pub name: String,
    /// What it is.
    pub resource: Resource,
    /// Its type, as WGSL spells it.
    #[serde(rename = "type")]
    pub ty: String,
    /// Its group, which is its descriptor set.
    pub group: u32,
    /// Its binding in the group.
    pub binding: u32,
    /// Its attribute in MSL, or its register in HLSL.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub slot: Option<String>,
}

impl Binding {
    /// A buffer that the source does not have, after the `others` in group 0.
    pub fn added(name: &str, ty: &str, others: &[Self]) -> Self {
        let last = others.iter().filter(|other| other.group == 0).map(|other| other.binding).max();
        let binding = last.map_or(0, |last| last.saturating_add(1));
        Self { name: name.into(), resource: Resource::Added, ty: ty.into(), group: 0, binding, slot: None }
    }
}

/// The kind of a [`Binding`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Resource {
    /// A uniform block, or the push constants.
    UniformBuffer,
    /// A storage block that the shader may write.
    StorageBuffer,
    /// A storage block that it only reads.
    ReadOnlyStorageBuffer,
    /// A texture that is sampled or fetched from.
    Texture,
    /// An image.
    StorageTexture,
    /// A sampler, which may compare.
    Sampler,
    /// A buffer through which the application tells what the language cannot ask.
    Added,
}
