//! Builds `tests/fuzz` with coverage counters, and runs libFuzzer on its targets.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};

use crate::install;
use crate::shell::{Run, cargo, command, target_folder};

const TARGETS: [&str; 6] = ["links", "recipes", "spirv-binary", "spirv-text", "preprocessor", "parser"];

/// What `cargo fuzz` would pass, less the sanitizer: it needs a nightly compiler, and safe code gains nothing by it.
const RUSTFLAGS: &str = "--cfg fuzzing -Cpasses=sancov-module -Cllvm-args=-sanitizer-coverage-level=3 \
                         -Cllvm-args=-sanitizer-coverage-inline-8bit-counters \
                         -Cllvm-args=-sanitizer-coverage-pc-table";

/// An input of this size that takes such time or memory is a finding.
const CAPS: [&str; 3] = ["-max_len=12000", "-timeout=10", "-rss_limit_mb=2048"];

/// Each target after the first finding that ends its process is started again this often at most.
const RESTARTS: usize = 10;

pub fn fuzz(arguments: &[&str]) -> Result<()> {
    let (mut targets, mut minutes) = (Vec::new(), 15);
    let mut arguments = arguments.iter();
    while let Some(&argument) = arguments.next() {
        match argument {
            "--minutes" => {
                minutes =
                    arguments.next().and_then(|it| it.parse().ok()).context("`--minutes` takes a number")?
            }
            _ if TARGETS.contains(&argument) => targets.push(argument),
            _ => bail!("there is no target `{argument}`; there are {}", TARGETS.join(", ")),
        }
    }
    install::judges()?;
    let fuzzer = build()?;
    let mut found = Vec::new();
    for target in if targets.is_empty() { &TARGETS[..] } else { &targets } {
        let folder = target_folder().join("fuzz").join(target);
        run(&fuzzer, &folder, Duration::from_secs(60 * minutes))?;
        if fs::read_dir(folder.join("findings"))?.next().is_some() {
            found.push(folder.join("findings").display().to_string());
        }
    }
    ensure!(found.is_empty(), "there are findings in {}", found.join(" and "));
    Ok(())
}

fn build() -> Result<PathBuf> {
    // With a target named, build scripts are made without the counters, which they could not link.
    let host = command("rustc").args(["--print", "host-tuple"]).read()?;
    cargo()
        .args(["build", "--package", "shaderlens-fuzz", "--profile", "sweep", "--target", &host])
        .env("RUSTFLAGS", RUSTFLAGS)
        .env("CARGO_PROFILE_SWEEP_LTO", "off")
        .run()?;
    Ok(target_folder().join(host).join("sweep/shaderlens-fuzz"))
}

/// Fuzzes the target that `folder` is named after. Its corpus is kept from run to run, and its findings are not.
fn run(fuzzer: &Path, folder: &Path, time: Duration) -> Result<()> {
    let (findings, start) = (folder.join("findings"), Instant::now());
    if findings.exists() {
        fs::remove_dir_all(&findings)?;
    }
    fs::create_dir_all(findings)?;
    fs::create_dir_all(folder.join("corpus"))?;
    for _ in 0..=RESTARTS {
        // libFuzzer takes no time at all to mean for ever.
        let left = time.saturating_sub(start.elapsed()).as_secs().max(1);
        let status = command(fuzzer)
            .current_dir(folder)
            .args(["corpus", "seeds", "-artifact_prefix=findings/", "-mutate_depth=3"])
            .args(CAPS)
            .arg(format!("-max_total_time={left}"))
            .status()?;
        if status.success() {
            return Ok(());
        }
    }
    bail!("the fuzzer stopped {RESTARTS} times; see {}", folder.display())
}
