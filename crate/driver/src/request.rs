//! What the driver is asked to do, and what it is lent to do it with.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use shaderlens_base::{Dialect, Stage, Version};
use shaderlens_passes::{Format, GlslVersion, Target};

use crate::Mutating;
use crate::{SourceLanguage, Specialization, VulkanVersion};

/// One program and how to compile it.
#[derive(Clone, Debug, Default)]
pub struct Request {
    /// The stages, in any order, and files that they may include.
    pub files: Vec<File>,
    /// The options.
    pub options: Options,
}

/// One file of a [`Request`].
#[derive(Clone, Debug)]
pub struct File {
    /// The name that messages show and `#include` finds, with `/` between folders.
    pub name: String,
    /// The text.
    pub text: Arc<str>,
    /// What it is for. Without a role, a file is a shader if its name gives a stage, or if it mentions `main` and
    /// no other file includes it, or if nothing else is one.
    pub role: Option<Role>,
    /// The bytes of a `.spv` file, in place of a text.
    pub binary: Option<Arc<[u8]>>,
}

impl File {
    /// A file whose name and text say what it is for.
    pub fn new(name: impl Into<String>, text: impl Into<Arc<str>>) -> Self {
        Self { name: name.into(), text: text.into(), role: None, binary: None }
    }

    /// A SPIR-V binary.
    pub fn spirv(name: impl Into<String>, bytes: impl Into<Arc<[u8]>>) -> Self {
        Self { binary: Some(bytes.into()), ..Self::new(name, Arc::<str>::default()) }
    }
    /// A shader of a known stage.
    pub fn shader(name: impl Into<String>, text: impl Into<Arc<str>>, stage: Stage) -> Self {
        Self { role: Some(Role::Shader(Some(stage))), ..Self::new(name, text) }
    }

    /// Its bytes, whether it is a binary or a text.
    pub fn contents(&self) -> &[u8] {
        self.binary.as_deref().unwrap_or(self.text.as_bytes())
    }
}

/// What a [`File`] is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// A stage of the program. Without a stage here, its name decides, or else what its text uses.
    Shader(Option<Stage>),
    /// It is only there for `#include` to find.
    Include,
}

/// How to compile. `docs/cli.md` describes each under its flag.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// What to write, or `None` only to check.
    pub format: Option<Format>,
    /// The GLSL version to write, or `None` for the source's.
    pub glsl_version: Option<GlslVersion>,
    /// The Vulkan version to write SPIR-V for, or `None` for the lowest that will do.
    pub vulkan: Option<VulkanVersion>,
    /// The version of a source without `#version`, or `None` for ES 1.00.
    pub from_version: Option<Version>,
    /// The dialect, or `None` to tell it from what the source uses.
    pub dialect: Option<Dialect>,
    /// Macros to define first, each as `NAME`, `NAME=BODY` or `NAME(a,b)=BODY`.
    pub defines: Vec<String>,
    /// Folders in which `#include` looks.
    pub include_dirs: Vec<String>,
    /// Whether SPIR-V carries the source and its line numbers.
    pub debug: bool,
    /// Whether a check leaves out what only linking finds. A program that is written out is always linked.
    pub no_link: bool,
    /// Whether each shader keeps its tree from before the passes, as [`Shader::parsed`](crate::Shader::parsed).
    pub keeps_parsed: bool,
    /// Whether the optimiser runs.
    pub optimize: bool,
    /// The specialisation constants that become ordinary ones, with their values.
    pub constants: Vec<Specialization>,
    /// Values for WGSL's overrides, by name. Those in `constants` go by their `@id`.
    pub overrides: Vec<(String, String)>,
    /// The entry points of a SPIR-V or WGSL source that are compiled, each as a stage.
    pub entries: Vec<String>,
    /// Whether the first entry point of each stage that draws is taken when none is named. Otherwise a source with
    /// several is an error, unless the output can hold them all.
    pub picks_entries: bool,
    /// The JSON of a recipe of mutations, to replay before the passes on the IR.
    pub recipe: Option<Arc<str>>,
    /// How to make a new recipe, which is then replayed in place of that one.
    pub mutating: Option<Mutating>,
    /// A named set of passes to add.
    pub preset: Option<String>,
    /// Passes to add.
    pub passes: Vec<String>,
    /// Passes to leave out.
    pub skip: Vec<String>,
    /// The passes in order, in place of the target's own.
    pub pipeline: Option<Vec<String>>,
}

impl Options {
    /// What the passes are chosen for, when the source is in `language`.
    pub(crate) fn target(&self, language: SourceLanguage) -> Option<Target> {
        let is_lifted = self.format == Some(Format::Glsl) && language != SourceLanguage::Glsl;
        let glsl_version = self.glsl_version.or(is_lifted.then_some(GlslVersion::Vulkan));
        Some(Target { format: self.format?, glsl_version })
    }
}

impl Request {
    /// What the passes are chosen for, unless the program is only checked.
    pub fn target(&self) -> Option<Target> {
        self.options.target(self.language().unwrap_or(SourceLanguage::Glsl))
    }

    /// The language of the shaders.
    pub fn language(&self) -> Result<SourceLanguage, RequestError> {
        self.language_of(&self.shaders())
    }

    pub(crate) fn language_of(
        &self,
        shaders: &[(usize, Option<Stage>)],
    ) -> Result<SourceLanguage, RequestError> {
        let mut languages = shaders.iter().map(|&(file, _)| self.files[file].language());
        let first = languages.next().unwrap_or(SourceLanguage::Glsl);
        languages.find(|&other| other != first).map_or(Ok(first), |other| {
            Err(RequestError(format!("a program is in one language, but this has {first} and {other}")))
        })
    }

    /// The positions of the files that are shaders, each with its stage if its role or its name gives one.
    pub fn shaders(&self) -> Vec<(usize, Option<Stage>)> {
        crate::files::shaders(&self.files)
    }
}

/// Why a [`Request`] makes no sense, whatever its shaders say.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RequestError(pub String);

impl fmt::Display for RequestError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for RequestError {}

/// Gives the text of the file at a path, `None` if there is no such file, or why it cannot be read.
pub type Reader<'a> = dyn Fn(&str) -> Result<Option<Arc<str>>, String> + 'a;

/// Gives the time since some fixed moment.
pub type Clock<'a> = dyn Fn() -> Duration + 'a;

/// What the caller lends to a compile.
#[derive(Clone, Copy, Default)]
pub struct Host<'a> {
    /// Reads included files that are not in the request. Without it, there are no others.
    pub read: Option<&'a Reader<'a>>,
    /// With a clock, each step is timed and kept in [`Shader::steps`](crate::Shader::steps).
    pub trace: Option<&'a Clock<'a>>,
    /// Whether the result of each step is verified, as it always is in a debug build.
    pub verify: bool,
}

impl Host<'_> {
    /// A host for a trace whose times are of no interest.
    pub fn untimed() -> Self {
        Self { trace: Some(&|| Duration::ZERO), ..Self::default() }
    }
}
