//! What a link holds. These types are format 1 of `docs/links.md`, and every later release must read them.
//!
//! So they use none of the compiler's types: choices are the words that the command line takes. A field may be
//! added if leaving it out means what older links meant, and none may be renamed, removed or given a new default.
//! Whatever changes the output belongs in [`Program`], which refuses fields that it does not know. Whatever does
//! not, such as a note or a preview's inputs, goes beside it, where an older release passes over it.

use serde::{Deserialize, Serialize};

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// The whole state of the page.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Link {
    /// What is compiled, and how.
    pub program: Program,
    /// What the sender was looking at.
    #[serde(default, skip_serializing_if = "is_default")]
    pub view: View,
    /// What the preview runs the program on.
    #[serde(default, skip_serializing_if = "is_default")]
    pub preview: Preview,
    /// What the sender wants to say, as plain text.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
    /// The release that made the link.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub compiler: Option<String>,
    /// The hash of the output that the sender saw.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hash: Option<String>,
}

/// Files and the options to compile them with.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(deny_unknown_fields)]
pub struct Program {
    /// The stages, and the files that they include.
    pub files: Vec<File>,
    /// The options.
    pub options: Options,
}

/// One file of a [`Program`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(deny_unknown_fields)]
pub struct File {
    /// The name that messages show and `#include` finds, with `/` between folders.
    pub name: String,
    /// The text. For SPIR-V it is assembly, even if the name ends in `.spv`.
    pub text: String,
    /// A stage such as `frag`, `shader` for one whose stage is to be found out, or `include`. Without it, the name
    /// and the text decide.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub role: Option<String>,
}

/// The options of a [`Program`], each named after its flag and spelt as on the command line.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Options {
    /// The output format. Without one, the program is only checked.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub to: Option<String>,
    /// The GLSL version to write.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub glsl_version: Option<String>,
    /// The Vulkan version to write SPIR-V for.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub target: Option<String>,
    /// The version of a source without `#version`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub from_version: Option<String>,
    /// `auto`, `gl` or `vulkan`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub dialect: Option<String>,
    /// Macros, each `NAME` or `NAME=BODY`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub defines: Vec<String>,
    /// Folders in which `#include` looks, among the program's own files.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub include_dirs: Vec<String>,
    /// Whether SPIR-V carries the source and its line numbers.
    #[serde(default, skip_serializing_if = "is_default")]
    pub debug: bool,
    /// Whether the optimiser runs.
    #[serde(default, skip_serializing_if = "is_default")]
    pub optimize: bool,
    /// Values for specialisation constants, each `ID=VALUE`. An override of WGSL may go by its name.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub constants: Vec<String>,
    /// The entry points of a SPIR-V or WGSL source that are compiled.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub entries: Vec<String>,
    /// The JSON of a recipe of mutations, which has a format number of its own.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub recipe: Option<String>,
    /// A named set of passes to add.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub preset: Option<String>,
    /// Passes to add.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub passes: Vec<String>,
    /// Passes to leave out.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub skip: Vec<String>,
    /// The passes in order, in place of the target's own.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pipeline: Option<Vec<String>>,
}

/// What is chosen in the page. Nothing here is sure to exist in the program, so a reader falls back on its defaults.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct View {
    /// The index of the file in the editor.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub file: Option<u32>,
    /// The name of the chosen step. An index would mean another step once a release adds a pass.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub step: Option<String>,
    /// How many steps of that name come before the chosen one.
    #[serde(default, skip_serializing_if = "is_default")]
    pub repeat: u32,
    /// The selected source.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub selection: Option<SourceRange>,
    /// What the output pane shows, such as `result` or `diff`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub output: Option<String>,
    /// What the panel below the panes shows, such as `problems` or `reflection`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub panel: Option<String>,
    /// What the pane beside the source shows: `tree` or `flow`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub structure: Option<String>,
    /// The entry point that is shown, of a file that has several.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub entry: Option<String>,
    /// The options whose output is shown beside the program's own.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub compared: Option<Options>,
}

/// What a program is run on. An input that is not named here gets a value from its name and type, and a name that
/// the program lacks is passed over.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Preview {
    /// The width and height of the picture. Without them both are 256.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub size: Option<[u32; 2]>,
    /// The time in seconds, for uniforms such as `iTime`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub time: f64,
    /// Whether the interpreter computes `mediump` and `lowp` in 16 bits.
    #[serde(default, skip_serializing_if = "is_default")]
    pub mediump: bool,
    /// The uniforms that are set.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub values: Vec<PreviewValue>,
    /// The textures that are set.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub textures: Vec<PreviewTexture>,
    /// The column and row of the pixel whose values are shown. Rows count from the bottom.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pixel: Option<[u32; 2]>,
}

/// The value of a uniform in a [`Preview`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct PreviewValue {
    /// Its name as OpenGL spells it, such as `lights[2].color`.
    pub name: String,
    /// Finite numbers, column by column. True is 1.
    pub numbers: Vec<f64>,
}

/// A texture in a [`Preview`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct PreviewTexture {
    /// The sampler's name as OpenGL spells it.
    pub name: String,
    /// A PNG file in base64, whose bottom row has `t` = 0. Without one, only the sampler's state is set.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub png: Option<String>,
    /// Whether the nearest texel is taken, and not a blend.
    #[serde(default, skip_serializing_if = "is_default")]
    pub nearest: bool,
    /// Whether the edges go on for ever, where the texture would repeat.
    #[serde(default, skip_serializing_if = "is_default")]
    pub clamp: bool,
}

/// A half-open range of UTF-16 code units in one file.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct SourceRange {
    /// The file's index in the program.
    pub file: u32,
    /// The first unit.
    pub from: u32,
    /// The unit after the last.
    pub to: u32,
}
