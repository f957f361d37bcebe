//! The flags of `run`. The doc comments here are the text of `--help`.

use std::path::PathBuf;

use clap::Args;
use shaderlens_run::Settings;

use crate::arguments::{RecipeFlag, Source, Target, named, named_numbers};

#[derive(Args)]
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
