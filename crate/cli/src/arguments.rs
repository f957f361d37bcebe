//! The commands and their flags. The doc comments here are the text of `--help`.

use std::path::PathBuf;

use clap::builder::{PossibleValue, PossibleValuesParser};
use clap::{Args, Parser};
use shaderlens_base::Stage;
use shaderlens_driver::{Format, GlslVersion, PRESETS, VulkanVersion};
use shaderlens_interpret::Settings;
use shaderlens_share::{DIALECTS, Options};

/// Where `cargo xtask serve` puts the page. A release sets `SHADERLENS_SITE` when it is built.
pub const SITE: &str = match option_env!("SHADERLENS_SITE") {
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
    /// Compile GLSL, WGSL or SPIR-V to SPIR-V, GLSL, WGSL, MSL, HLSL or TGSI
    Compile(Compile),
    /// Print the script that makes a shell complete these commands
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
    /// List the passes and presets
    Passes {
        /// Print the passes as JSON
        #[arg(long)]
        json: bool,
    },
    /// Run the shaders, and write their picture as PNG or their buffers as JSON
    Run(Box<Run>),
    /// Write a random program that has no undefined behaviour
    Gen(Box<crate::generate::Generate>),
    /// Make a variant of a shader that gives the same results, and the recipe for it
    Mutate(Box<crate::mutate::Mutate>),
    /// Make the variant that a recipe describes
    Replay(Box<crate::mutate::Replay>),
    /// Shrink a shader, or its recipe, for as long as a test holds
    Reduce(Box<crate::reduce::Reduce>),
    /// Try random programs on our passes or on another compiler, and reduce what goes wrong
    Fuzz(Box<crate::fuzz::Fuzz>),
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
    /// Write the output's reflection in its place, with the bindings of WGSL, MSL, HLSL or TGSI
    #[arg(long)]
    pub reflect: bool,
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
    #[command(flatten)]
    pub recipe: RecipeFlag,
}

#[derive(Args)]
#[command(args_override_self = true)]
pub struct Run {
    /// Write to this file; one that ends in .json gets JSON [default: standard output]
    #[arg(short, long, value_name = "PATH")]
    pub output: Option<PathBuf>,
    /// Write the pixels as JSON, with all their bits
    #[arg(long)]
    pub json: bool,
    /// List what the shaders take, with the values that they would get, and do not run them
    #[arg(long)]
    pub inputs: bool,
    /// List the values that one pixel, vertex or compute invocation computes
    #[arg(long, value_name = "X,Y", value_parser = position)]
    pub watch: Option<[u32; 3]>,
    /// The size of the picture [default: 256x256]
    #[arg(long, value_name = "WxH", value_parser = size)]
    pub size: Option<[u32; 2]>,
    /// The number of workgroups [default: 1x1x1]
    #[arg(long, value_name = "XxYxZ", value_parser = groups)]
    pub groups: Option<[u32; 3]>,
    /// The number of elements in each array that has no size [default: 64]
    #[arg(long, value_name = "N")]
    pub length: Option<u32>,
    /// Set a uniform, a member of a buffer, an attribute or a whole array, as in tint=1,0.5,0
    #[arg(long = "uniform", value_name = "NAME=VALUE", value_parser = named_numbers)]
    pub uniforms: Vec<(String, Vec<f64>)>,
    /// Give a sampler or an image this picture
    #[arg(long = "texture", value_name = "NAME=PNG", value_parser = named)]
    pub textures: Vec<(String, String)>,
    /// Take the nearest texel of those pictures, and not a blend
    #[arg(long)]
    pub nearest: bool,
    /// Let the edges of those pictures go on, where they would repeat
    #[arg(long)]
    pub clamp: bool,
    /// The time in seconds, for uniforms such as iTime [default: 0]
    #[arg(long, value_name = "SECONDS", allow_negative_numbers = true)]
    pub time: Option<f64>,
    /// Give random values to all that is not set
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// Compute mediump and lowp in 16 bits, as a phone does
    #[arg(long)]
    pub mediump: bool,
    /// Do not look for undefined behaviour, which is faster
    #[arg(long)]
    pub unchecked: bool,
    /// The steps after which 64 invocations count as endless
    #[arg(long, value_name = "N", default_value_t = Settings::default().budget)]
    pub budget: u64,
    /// The number of threads [default: one for each core]
    #[arg(long, value_name = "N")]
    pub threads: Option<u32>,
    #[command(flatten)]
    pub source: Source,
    #[command(flatten)]
    pub target: Target,
    #[command(flatten)]
    pub recipe: RecipeFlag,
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
    #[command(flatten)]
    pub recipe: RecipeFlag,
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
    /// The entry point of a SPIR-V or WGSL file; several become the stages of a program
    #[arg(long = "entry", value_name = "NAME")]
    entries: Vec<String>,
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
    #[arg(long, value_name = "FORMAT", value_parser = words(Format::ALL.iter().map(|format| format.name())))]
    to: Option<String>,
    /// The GLSL version to write [default: the source's, or vulkan]
    #[arg(long, value_name = "VERSION", value_parser = words(GlslVersion::ALL.iter().map(|version| version.name())))]
    pub glsl_version: Option<String>,
    /// The Vulkan version to write SPIR-V for [default: the lowest that the shader needs]
    #[arg(long, value_parser = words(VulkanVersion::ALL.iter().map(|version| version.name())))]
    pub target: Option<String>,
    /// Put the source and its line numbers into SPIR-V
    #[arg(short = 'g')]
    pub debug: bool,
    /// Optimise
    #[arg(short = 'O')]
    optimize: bool,
    /// Fix the specialisation constant with this id, or the override with this name, at this value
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

/// Apart from [`Target`], since `mutate` writes the file that this flag names.
#[derive(Args)]
#[command(next_help_heading = "Target")]
pub struct RecipeFlag {
    /// Replay this recipe of mutations before the passes on the IR
    #[arg(long = "recipe", value_name = "JSON")]
    pub path: Option<PathBuf>,
}

pub fn words(words: impl Iterator<Item = &'static str>) -> PossibleValuesParser {
    PossibleValuesParser::new(words)
}

/// Up to three whole numbers, where `missing` stands for those left out.
fn triple(text: &str, separators: &[char], missing: u32) -> Option<[u32; 3]> {
    let numbers: Vec<u32> =
        text.split(separators).map(|part| part.trim().parse().ok()).collect::<Option<_>>()?;
    (numbers.len() <= 3).then(|| [0, 1, 2].map(|axis| numbers.get(axis).copied().unwrap_or(missing)))
}

fn size(text: &str) -> Result<[u32; 2], &'static str> {
    match triple(text, &['x', 'X'], 0) {
        Some([width, height, 0]) if width > 0 && height > 0 => Ok([width, height]),
        _ => Err("it takes a width and a height above zero, such as 640x360"),
    }
}

fn groups(text: &str) -> Result<[u32; 3], &'static str> {
    triple(text, &['x', 'X', ','], 1).ok_or("it takes up to three whole numbers, such as 8x8")
}

fn position(text: &str) -> Result<[u32; 3], &'static str> {
    triple(text, &[','], 0).ok_or("it takes up to three whole numbers, such as 10,20")
}

fn named(text: &str) -> Result<(String, String), String> {
    let (name, value) = text.split_once('=').ok_or("it needs a name, `=` and a value")?;
    Ok((name.trim().to_owned(), value.to_owned()))
}

/// Commas or spaces part the numbers, which may stand in brackets or in a constructor such as `vec2(1, 2)`.
pub fn named_numbers(text: &str) -> Result<(String, Vec<f64>), String> {
    let (name, value) = named(text)?;
    let list = value.split_once('(').map_or(value.as_str(), |(_, arguments)| arguments);
    let number = |word: &str| match word {
        "true" | "false" => Ok(f64::from(word == "true")),
        _ => word.parse().map_err(|_| format!("`{word}` is not a number")),
    };
    let words = list.split([',', ' ', '[', ']', ')']).filter(|word| !word.is_empty());
    Ok((name, words.map(number).collect::<Result<_, _>>()?))
}

pub fn stages() -> PossibleValuesParser {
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
        if !self.entries.is_empty() {
            options.entries.clone_from(&self.entries);
        }
        let name = |define: &str| define.split(['=', '(']).next().map(str::to_owned);
        options.defines.retain(|old| self.defines.iter().all(|new| name(new) != name(old)));
        options.defines.extend_from_slice(&self.defines);
        options.include_dirs.extend_from_slice(&self.include_dirs);
    }
}

impl Target {
    /// Whether a flag asks for passes or changes them.
    pub fn chooses_passes(&self) -> bool {
        let lists = [&self.passes, &self.skip, &self.pipeline];
        self.optimize
            || !self.constants.is_empty()
            || self.preset.is_some()
            || lists.iter().any(|list| list.is_some())
    }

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
