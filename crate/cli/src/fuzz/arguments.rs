//! The flags of `fuzz`. The doc comments here are the text of `--help`.

use std::num::NonZeroU16;
use std::ops::Range;
use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use shaderlens_base::limits;

use crate::arguments::{SITE, Target, seconds};
use crate::generate::ProgramFlags;

#[derive(Args)]
#[command(after_help = "Exit status: 0 nothing was found, 1 something was, 2 the call is at fault.")]
pub struct Fuzz {
    /// The seeds from A up to B, without B
    #[arg(long, value_name = "A..B", value_parser = seeds)]
    pub seeds: Range<u64>,
    /// Test this compiler. `{}` is the source, or our output if there are flags for a target; `{out}` is where it writes
    #[arg(long, value_name = "COMMAND")]
    pub against: Option<String>,
    /// Also try each program after this many mutations
    #[arg(long, value_name = "STEPS", default_value_t = 0)]
    #[arg(value_parser = clap::value_parser!(u32).range(..=limits::MUTATIONS as i64))]
    pub mutate: u32,
    /// The folder for the findings, and for what an interrupted campaign goes on from
    #[arg(short, long, value_name = "FOLDER", default_value = "findings")]
    pub output: PathBuf,
    /// How many findings of one group are reduced and saved; of the others, the seeds are kept
    #[arg(long, value_name = "N", default_value = "3")]
    pub keep: NonZeroU16,
    /// The time after which a compile counts as a hang
    #[arg(long, value_name = "SECONDS", value_parser = seconds, default_value = "30")]
    pub timeout: Duration,
    /// The time after which a reduction is ended
    #[arg(long, value_name = "SECONDS", value_parser = seconds, default_value = "300")]
    pub reduce_time: Duration,
    /// The number of threads [default: one for each core]
    #[arg(long, value_name = "N")]
    pub threads: Option<NonZeroU16>,
    /// The address of the page
    #[arg(long, value_name = "URL", default_value = SITE)]
    pub base_url: String,
    #[command(flatten)]
    pub programs: ProgramFlags,
    #[command(flatten)]
    pub target: Target,
}

fn seeds(text: &str) -> Result<Range<u64>, &'static str> {
    let bounds = text.split_once("..").and_then(|(first, end)| Some(first.parse().ok()?..end.parse().ok()?));
    bounds
        .filter(|seeds| !seeds.is_empty())
        .ok_or("it takes a whole number and a larger one, such as 0..1000")
}
