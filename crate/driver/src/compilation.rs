//! What a compile gives.

use shaderlens_ast::Ast;
use shaderlens_base::{Diagnostic, Language, Listing, Sources, Span};
use shaderlens_foreign::Binding;
use shaderlens_interface::Reflection;
use shaderlens_ir::Module;

use crate::{EntryPoint, Override, Replayed, SourceLanguage, Step, VulkanVersion};

/// The part of a compile that found errors.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    /// A shader is wrong in itself.
    Compile,
    /// Each shader is right, but together they are no program.
    Link,
    /// The program is right, but the target cannot express it.
    Output,
}

/// The result of a [`Request`](crate::Request). There are trees and diagnostics even after errors.
#[derive(Debug)]
pub struct Compilation {
    /// Every file that was read, under the name that the request or `#include` gave it.
    pub sources: Sources,
    /// Errors and warnings, in source order.
    pub diagnostics: Vec<Diagnostic>,
    /// Where the compile stopped, if it found errors.
    pub failure: Option<Phase>,
    /// The stages, in pipeline order.
    pub shaders: Vec<Shader>,
}

/// One stage of a [`Compilation`].
#[derive(Debug)]
pub struct Shader {
    /// The position of its file in the request.
    pub file: usize,
    /// What that file is written in.
    pub source: SourceLanguage,
    /// For SPIR-V and WGSL, the entry point that it is, unless it is a module with all of the file's.
    pub entry: Option<String>,
    /// All the entry points of that file, unless it is GLSL.
    pub entry_points: Vec<EntryPoint>,
    /// The overrides that the file declares, if it is WGSL.
    pub overrides: Vec<Override>,
    /// The version, stage and dialect that it was read as.
    pub language: Language,
    /// Whether only its text gave the stage.
    pub stage_is_guessed: bool,
    /// Whether it was read as Shadertoy code.
    pub is_shadertoy: bool,
    /// The text that conditional directives leave out.
    pub inactive: Vec<Span>,
    /// The Vulkan version that its SPIR-V needs.
    pub vulkan: Option<VulkanVersion>,
    /// For WGSL, MSL and HLSL output, the name of its entry point there.
    pub written_entry: Option<String>,
    /// For those, what the application must bind.
    pub bindings: Option<Vec<Binding>>,
    /// What was done to it, in order, if the compile was traced.
    pub steps: Vec<Step>,
    /// What a recipe of mutations did to it, if it is the stage that the request's recipe is for.
    pub replayed: Option<Replayed>,
    /// Its tree as it was written, if the request asked for that and the program links.
    pub parsed: Option<Ast>,
    pub(crate) ast: Option<Ast>,
    pub(crate) module: Option<Module>,
    pub(crate) spirv: Option<Vec<u32>>,
    pub(crate) text: Option<Listing>,
    pub(crate) tgsi: Option<shaderlens_tgsi::Program>,
    /// Whether the output is GLSL.
    pub(crate) is_printed: bool,
    /// For WGSL, naga's module in the rows of a tree.
    pub(crate) outline: Option<Listing>,
    /// For a source that has no tree, how to get one. A plain compile must not mention that function.
    pub(crate) lift: Option<fn(&Module) -> Option<Ast>>,
}

impl Compilation {
    /// Whether there were errors, and so no output.
    pub fn has_errors(&self) -> bool {
        self.failure.is_some()
    }

    /// A short text that is the same for two compiles just when their outputs are, unless there is no output.
    pub fn output_hash(&self) -> Option<String> {
        let mut hash = LastingHash::default();
        for shader in &self.shaders {
            match shader.spirv() {
                Some(words) => words.iter().for_each(|word| hash.add(&word.to_le_bytes())),
                None => hash.add(shader.text()?.as_bytes()),
            }
        }
        (!self.has_errors()).then(|| hash.finish())
    }
}

/// FNV-1a, because links and recipes hold the result and so the function can never change.
pub(crate) struct LastingHash(u64);

impl Default for LastingHash {
    fn default() -> Self {
        Self(0xcbf2_9ce4_8422_2325)
    }
}

impl LastingHash {
    pub fn add(&mut self, bytes: &[u8]) {
        self.0 =
            bytes.iter().fold(self.0, |hash, &byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3));
    }

    pub fn finish(self) -> String {
        format!("{:016x}", self.0)
    }
}

impl Shader {
    pub(crate) fn new(file: usize, language: Language) -> Self {
        Self {
            file,
            source: SourceLanguage::Glsl,
            entry: None,
            entry_points: Vec::new(),
            overrides: Vec::new(),
            language,
            stage_is_guessed: false,
            is_shadertoy: false,
            inactive: Vec::new(),
            vulkan: None,
            written_entry: None,
            bindings: None,
            steps: Vec::new(),
            replayed: None,
            parsed: None,
            ast: None,
            module: None,
            spirv: None,
            text: None,
            tgsi: None,
            is_printed: false,
            outline: None,
            lift: None,
        }
    }

    /// The SPIR-V, if the format is `spirv` or `spirv-asm`.
    pub fn spirv(&self) -> Option<&[u32]> {
        self.spirv.as_deref()
    }

    /// The module after the last pass on the IR, if the compile got there.
    pub fn module(&self) -> Option<&Module> {
        self.module.as_ref()
    }

    /// The bytes of a `.spv` file.
    pub fn spirv_bytes(&self) -> Option<Vec<u8>> {
        self.spirv().map(|words| words.iter().flat_map(|word| word.to_le_bytes()).collect())
    }

    /// The bytes of the output's file, in any format.
    pub fn output(&self) -> Option<Vec<u8>> {
        self.text().map(Vec::from).or_else(|| self.spirv_bytes())
    }

    /// The output, if the format is a text.
    pub fn text(&self) -> Option<&str> {
        self.listing().map(|listing| listing.text.as_str())
    }

    /// That text with its map to the source.
    pub fn listing(&self) -> Option<&Listing> {
        self.text.as_ref()
    }

    /// The tree after the last pass that ran.
    pub fn ast(&self) -> Option<&Ast> {
        self.ast.as_ref()
    }

    /// What that tree shows to the API, or else the tree that the module lifts to.
    pub fn reflection(&self) -> Option<Reflection> {
        let declared = match self.ast() {
            Some(tree) => shaderlens_interface::reflect(tree),
            None => shaderlens_interface::reflect(&self.lift?(self.module()?)?),
        };
        Some(Reflection {
            entry_point: self.written_entry.clone(),
            bindings: self.bindings.clone(),
            ..declared
        })
    }

    /// Makes the reflection the output, in place of what was written. Returns whether there is one.
    pub fn show_reflection(&mut self) -> bool {
        #[derive(serde::Serialize)]
        struct Shown {
            #[serde(flatten)]
            reflection: Reflection,
            #[serde(skip_serializing_if = "Option::is_none")]
            tgsi: Option<shaderlens_tgsi::Bindings>,
        }
        let shown = self.reflection().map(|reflection| Shown { reflection, tgsi: self.tgsi_bindings() });
        let json = shown.and_then(|shown| serde_json::to_string_pretty(&shown).ok());
        (self.spirv, self.text) = (None, json.map(|json| Listing { text: json + "\n", map: Vec::new() }));
        self.text.is_some()
    }
}
