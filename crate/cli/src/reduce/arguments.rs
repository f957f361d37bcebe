//! The flags of `reduce`. The doc comments here are the text of `--help`.

use std::num::NonZero;
use std::path::PathBuf;
use std::time::Duration;

use clap::{ArgGroup, Args};

use crate::arguments::{Source, Target, seconds};

#[derive(Args)]
#[command(group = ArgGroup::new("the test").required(true))]
pub struct Reduce {
    /// The test: this shell command exits with status 0, where {} is the candidate's path
    #[arg(long, value_name = "'COMMAND {}'", group = "the test")]
    pub test: Option<String>,
    /// The test: this pass changes the result; `any` takes the first that does and should not
    #[arg(long, value_name = "PASS", group = "the test")]
    pub pass_changes: Option<String>,
    /// The test: an error or a warning holds this text
    #[arg(long, value_name = "TEXT", group = "the test", allow_hyphen_values = true)]
    pub error: Option<String>,
    /// The test: the output of `--to` holds this text
    #[arg(long, value_name = "TEXT", group = "the test", allow_hyphen_values = true)]
    pub output_contains: Option<String>,
    /// Keep the best so far in this file, or with several shaders in this folder [default: print the result]
    #[arg(short, long, value_name = "PATH")]
    pub output: Option<PathBuf>,
    /// Replace your names by ones that say nothing, and list what could not be
    #[arg(long)]
    pub strip: bool,
    /// Let candidates have new undefined behaviour, for a command that does not look at results
    #[arg(long)]
    pub allow_undefined: bool,
    /// At the end, also try candidates that do not compile, as for another compiler's crash
    #[arg(long)]
    pub allow_invalid: bool,
    /// End a command that runs longer, and count it as failed [default: ten times the first, and at least 10]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    pub timeout: Option<Duration>,
    /// Test this many candidates at once, if the command writes no file of a fixed name
    #[arg(short, long, value_name = "N", default_value = "1")]
    pub jobs: NonZero<u16>,
    /// Stop after this many tests
    #[arg(long, value_name = "N")]
    pub max_tests: Option<NonZero<u32>>,
    /// Stop after this time
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    pub max_time: Option<Duration>,
    #[command(flatten)]
    pub source: Source,
    #[command(flatten)]
    pub target: Target,
    /// Shrink this recipe of mutations, or a link's, and leave the shader as it is; {} is then the variant
    #[arg(long, value_name = "JSON")]
    pub recipe: Option<PathBuf>,
}
