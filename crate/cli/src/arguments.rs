//! The commands and their flags. The doc comments here are the text of `--help`.

use std::path::PathBuf;
use std::time::Duration;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser};
use shaderlens_base::Stage;
use shaderlens_driver::{Format, GlslVersion, PRESETS, VulkanVersion};

use shaderlens_share::{DIALECTS, Options};

/// Where `cargo xtask serve` puts the page. A release sets `SHADERLENS_SITE` when it is built.
pub const SITE: &str = match option_env!("SHADERLENS_SITE") {
    Some(site) => site,
    None => "http://localhost:5173/",
};

/// A GLSL compiler that you can see through.
#[derive(Parser)]
#[command(name = "shaderlens", version, args_override_self = true)]
// Only the flags of the command that runs are built. A doc comment on a struct of flags would then replace its summary.
#[command(defer = true)]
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
    Run(Box<crate::run::Run>),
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

// The shaders, and how to read them.
#[derive(Args)]
#[command(next_help_heading = "Source")]
pub struct Source {
    /// The stages of one program, `-` for standard input, or one link
    #[arg(required = true, value_name = "FILE", help_heading = None)]
    pub files: Vec<PathBuf>,
    /// The stage of each file whose extension gives none [default: what the source uses]
    #[arg(long, value_parser = stages())]
    pub stage: Option<Stage>,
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

// What to make of them.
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

// Apart from `Target`, since `mutate` writes the file that this flag names.
#[derive(Args)]
#[command(next_help_heading = "Target")]
pub struct RecipeFlag {
    /// Replay this recipe of mutations before the passes on the IR
    #[arg(long = "recipe", value_name = "JSON")]
    pub path: Option<PathBuf>,
}

fn words(words: impl Iterator<Item = &'static str>) -> PossibleValuesParser {
    PossibleValuesParser::new(words)
}

/// Takes one of `all` by its name.
pub fn choice<T: Copy + Send + Sync>(
    all: &'static [T],
    name: fn(T) -> &'static str,
) -> impl TypedValueParser<Value = T> {
    let named =
        move |word: String| all.iter().copied().find(|&it| name(it) == word).ok_or("there is no such choice");
    words(all.iter().map(|&it| name(it))).try_map(named)
}

pub fn seconds(text: &str) -> Result<Duration, &'static str> {
    let time = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    time.filter(|time| !time.is_zero()).ok_or("it takes a number of seconds above zero")
}

pub fn named(text: &str) -> Result<(String, String), String> {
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

/// Takes a stage by its extension or by its description.
pub fn stages() -> impl TypedValueParser<Value = Stage> {
    let words = Stage::ALL.iter().map(|stage| PossibleValue::new(stage.name()).alias(stage.description()));
    PossibleValuesParser::new(words).try_map(|word| {
        let is_named = |stage: &Stage| [stage.name(), stage.description()].contains(&word.as_str());
        Stage::ALL.iter().copied().find(is_named).ok_or("there is no such stage")
    })
}

impl Source {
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
