//! The commands and their flags. The doc comments here are the text of `--help`.

use std::path::PathBuf;

use clap::builder::{PossibleValue, PossibleValuesParser};
use clap::{Args, Parser};
use shaderlens_base::Stage;
use shaderlens_driver::{FORMATS, GlslVersion, PRESETS, VulkanVersion};
use shaderlens_share::{DIALECTS, Options};

/// Where `cargo xtask serve` puts the page. A release sets `SHADERLENS_SITE` when it is built.
const SITE: &str = match option_env!("SHADERLENS_SITE") {
    Some(site) => site,
    None => "http://localhost:5173/",
};

/// A GLSL compiler that you can see through.
#[derive(Parser)]
#[command(name = "shaderlens", version, args_override_self = true)]
#[command(after_help = "Exit status: 0 done, 1 the input is at fault, 2 the call is.")]
pub enum Command {
    /// Report errors and warnings, and write nothing
    Check(Check),
    /// Compile to SPIR-V, GLSL, the tree or the reflection
    Compile(Compile),
    /// List the passes and presets
    Passes {
        /// Print the passes as JSON
        #[arg(long)]
        json: bool,
    },
    /// Print a link that opens the shaders in the page
    Share(Share),
}

#[derive(Args)]
pub struct Check {
    /// Skip what only linking finds, such as a missing `main` or function body
    #[arg(long)]
    pub no_link: bool,
    #[command(flatten)]
    pub source: Source,
}

#[derive(Args)]
pub struct Compile {
    /// Write to this file, or with several shaders into this folder [default: standard output]
    #[arg(short, long, value_name = "PATH")]
    pub output: Option<PathBuf>,
    /// Show each pass that ran, with its remarks and its diff, on standard error
    #[arg(long)]
    pub trace: bool,
    /// Run the shaders before and after each pass, and fail if one changes a result that it is not meant to
    #[arg(long)]
    pub check: bool,
    #[command(flatten)]
    pub source: Source,
    #[command(flatten)]
    pub target: Target,
}

#[derive(Args)]
pub struct Share {
    /// The address of the page
    #[arg(long, value_name = "URL", default_value = SITE)]
    pub base_url: String,
    #[command(flatten)]
    pub source: Source,
    #[command(flatten)]
    pub target: Target,
}

/// The shaders, and how to read them.
#[derive(Args)]
#[command(next_help_heading = "Source")]
pub struct Source {
    /// The stages of one program, `-` for standard input, or one link
    #[arg(required = true, value_name = "FILE", help_heading = None)]
    pub files: Vec<PathBuf>,
    /// The stage of each file whose extension gives none [default: what the source uses]
    #[arg(long, value_parser = stages())]
    stage: Option<String>,
    /// The version of a source with no #version, such as 120 or 300es [default: 100]
    #[arg(long, value_name = "N")]
    from_version: Option<String>,
    /// Whose keywords and VULKAN macro apply [default: auto]
    #[arg(long, value_parser = DIALECTS)]
    dialect: Option<String>,
    /// Define a macro
    #[arg(short = 'D', value_name = "NAME[=BODY]")]
    defines: Vec<String>,
    /// Look in this folder for included files
    #[arg(short = 'I', value_name = "FOLDER")]
    include_dirs: Vec<String>,
}

/// What to make of them.
#[derive(Args)]
#[command(next_help_heading = "Target")]
pub struct Target {
    /// The output format
    #[arg(long, value_name = "FORMAT", value_parser = words(FORMATS.iter().map(|format| format.name())))]
    to: Option<String>,
    /// The GLSL version to write [default: the source's]
    #[arg(long, value_name = "VERSION", value_parser = words(GlslVersion::ALL.iter().map(|version| version.name())))]
    pub glsl_version: Option<String>,
    /// The Vulkan version to write SPIR-V for [default: the lowest that the shader needs]
    #[arg(long, value_parser = words(VulkanVersion::ALL.iter().map(|version| version.name())))]
    pub target: Option<String>,
    /// Put the source and its line numbers into SPIR-V
    #[arg(short = 'g')]
    pub debug: bool,
    /// Optimise the SPIR-V
    #[arg(short = 'O')]
    optimize: bool,
    /// Make the specialisation constant with this constant_id an ordinary one with this value
    #[arg(long = "constant", value_name = "ID=VALUE")]
    constants: Vec<String>,
    /// Add a named set of passes
    #[arg(long, value_name = "NAME", value_parser = words(PRESETS.iter().map(|preset| preset.name)))]
    preset: Option<String>,
    /// Add these passes, and what they need, to the target's own
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    passes: Option<Vec<String>>,
    /// Leave these passes out
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    skip: Option<Vec<String>>,
    /// Run these passes in this order, in place of the target's own
    #[arg(long, value_name = "A,B,A", value_delimiter = ',', conflicts_with_all = ["optimize", "preset", "passes"])]
    pipeline: Option<Vec<String>>,
}

fn words(words: impl Iterator<Item = &'static str>) -> PossibleValuesParser {
    PossibleValuesParser::new(words)
}

fn stages() -> PossibleValuesParser {
    PossibleValuesParser::new(
        Stage::ALL.iter().map(|stage| PossibleValue::new(stage.name()).alias(stage.description())),
    )
}

impl Source {
    /// The stage that `--stage` names.
    pub fn stage(&self) -> Option<Stage> {
        let word = self.stage.as_deref()?;
        Stage::ALL.iter().copied().find(|stage| [stage.name(), stage.description()].contains(&word))
    }

    /// Whether any flag was given that could change a link's output.
    pub fn changes_a_link(&self) -> bool {
        let mut options = Options::default();
        self.apply(&mut options);
        self.stage.is_some() || options != Options::default()
    }

    /// Puts the flags that were given over `options`, which are a link's or else empty.
    pub fn apply(&self, options: &mut Options) {
        replace(&mut options.from_version, &self.from_version);
        replace(&mut options.dialect, &self.dialect);
        let name = |define: &str| define.split(['=', '(']).next().map(str::to_owned);
        options.defines.retain(|old| self.defines.iter().all(|new| name(new) != name(old)));
        options.defines.extend_from_slice(&self.defines);
        options.include_dirs.extend_from_slice(&self.include_dirs);
    }
}

impl Target {
    /// Puts the flags that were given over `options`, which are a link's or else empty.
    pub fn apply(&self, options: &mut Options) {
        replace(&mut options.to, &self.to);
        replace(&mut options.glsl_version, &self.glsl_version);
        replace(&mut options.target, &self.target);
        options.debug |= self.debug;
        options.optimize = self.optimize || options.optimize && self.pipeline.is_none();
        options.constants.extend_from_slice(&self.constants);
        // The four choose the passes together, so a link's choice is kept whole or not at all.
        if self.preset.is_some() || self.passes.is_some() || self.skip.is_some() || self.pipeline.is_some() {
            options.preset.clone_from(&self.preset);
            options.passes = names(&self.passes).unwrap_or_default();
            options.skip = names(&self.skip).unwrap_or_default();
            options.pipeline = names(&self.pipeline);
        }
    }
}

fn replace(option: &mut Option<String>, flag: &Option<String>) {
    if flag.is_some() {
        option.clone_from(flag);
    }
}

/// The names in a list that may have spaces after its commas, or be empty.
fn names(list: &Option<Vec<String>>) -> Option<Vec<String>> {
    let names = list.as_ref()?.iter().map(|name| name.trim()).filter(|name| !name.is_empty());
    Some(names.map(str::to_owned).collect())
}
