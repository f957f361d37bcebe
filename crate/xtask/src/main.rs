//! The project's tasks, run as `cargo xtask TASK`. Each installs what it lacks.

mod fuzz;
mod install;
mod package;
mod shell;
mod wasm;

use std::env::consts::EXE_SUFFIX;
use std::process::ExitCode;
use std::time::Instant;

use anyhow::{Context, Result};

use crate::shell::{Run, cargo, npm, target_folder};
use crate::wasm::Profile;

const USAGE: &str = "\
usage: cargo xtask TASK

  serve [VITE OPTION]...  build the compiler as wasm and serve the page
  build                   write the static site to dist/
  package                 pack the npm package into target/package/
  wasm [--release]        only build the compiler as wasm, into www/wasm/
  test [STEP]...          run every check, or these steps: lint, rust, browser
  test --release          the same, on the wasm as it is published; slower
  sweep [FILTER]          run the tests that `test` only samples on every case; slow
  bench [TABLE]...        measure speed and memory beside glslang and naga
  fuzz [TARGET]...        fuzz the readers, each for `--minutes N` or else 15
  judges                  only install the validator and drivers that the Rust tests call";

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let arguments: Vec<&str> = arguments.iter().map(String::as_str).collect();
    let outcome = match arguments.as_slice() {
        ["serve", options @ ..] => serve(options),
        ["build"] => build(Profile::Release),
        ["test", "--release"] => test(&[], Profile::Release),
        ["package"] => wasm::build(Profile::Release).and_then(|()| package::pack()).map(drop),
        ["wasm"] => wasm::build(Profile::Quick),
        ["wasm", "--release"] => wasm::build(Profile::Release),
        ["test", steps @ ..] if steps.iter().all(|step| STEPS.iter().any(|(name, _)| name == step)) => {
            test(steps, Profile::Quick)
        }
        ["sweep", filter @ ..] => sweep(filter),
        ["bench", tables @ ..] => bench(tables),
        ["fuzz", arguments @ ..] => fuzz::fuzz(arguments),
        ["judges"] => install::judges(),
        ["help" | "--help" | "-h"] => {
            println!("{USAGE}");
            Ok(())
        }
        _ => {
            eprintln!("{USAGE}");
            return ExitCode::from(2);
        }
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn serve(options: &[&str]) -> Result<()> {
    install::node_modules()?;
    wasm::build(Profile::Quick)?;
    npm()?.args(["run", "dev", "--"]).args(options).run()
}

fn build(profile: Profile) -> Result<()> {
    install::node_modules()?;
    wasm::build(profile)?;
    npm()?.args(["run", "build"]).run()
}

type Step = fn(Profile) -> Result<()>;

/// The steps of `test`, quickest first.
const STEPS: [(&str, Step); 3] = [("lint", |_| lint()), ("rust", |_| test_rust()), ("browser", test_browser)];

fn test(chosen: &[&str], profile: Profile) -> Result<()> {
    let mut times = Vec::new();
    for (name, step) in STEPS.iter().filter(|(name, _)| chosen.is_empty() || chosen.contains(name)) {
        let start = Instant::now();
        step(profile).with_context(|| format!("`cargo xtask test {name}` did not pass"))?;
        times.push(format!("{name} ({} s)", start.elapsed().as_secs()));
    }
    println!("passed: {}", times.join(", "));
    Ok(())
}

fn lint() -> Result<()> {
    cargo().args(["fmt", "--all", "--check"]).run()?;
    cargo().args(["clippy", "--workspace", "--all-targets", "--all-features", "--", "-D", "warnings"]).run()
}

fn test_rust() -> Result<()> {
    install::judges()?;
    // The benchmark has no tests, so it is not built.
    let tests = ["test", "--workspace", "--exclude", "shaderlens-bench", "--no-fail-fast"];
    cargo().args(tests).env("CHROMIUM", install::chromium()?).run()
}

fn sweep(filter: &[&str]) -> Result<()> {
    install::judges()?;
    let suites = ["test", "--profile", "sweep", "--package", "shaderlens-suites"];
    cargo().args(suites).args(["--", "--ignored"]).args(filter).env("CHROMIUM", install::chromium()?).run()
}

/// Checks the built page and the npm package. The linters come after the build, which generates types that they need.
fn test_browser(profile: Profile) -> Result<()> {
    let chromium = install::chromium()?;
    build(profile)?;
    npm()?.args(["run", "lint"]).run()?;
    npm()?.args(["run", "typecheck"]).run()?;
    // The browser tests compare the page with the command line.
    cargo().args(["build", "--package", "shaderlens"]).run()?;
    let binary = target_folder().join(format!("debug/shaderlens{EXE_SUFFIX}"));
    let archive = package::pack()?;
    let paths = [("CHROMIUM", chromium), ("SHADERLENS", binary), ("PACKAGE", archive)];
    npm()?.arg("test").envs(paths).env("PUBLISHED_WASM", (profile == Profile::Release).to_string()).run()
}

fn bench(tables: &[&str]) -> Result<()> {
    let wants = |table| tables.is_empty() || tables.contains(&table);
    install::glslang()?;
    if wants("lift") {
        install::spirv_cross()?;
    }
    install::peers()?;
    if ["wasm", "first-module", "interfaces", "preview"].into_iter().any(wants) {
        wasm::build(Profile::Release)?;
        package::pack()?;
    }
    if ["process", "memory", "interfaces", "reducer"].into_iter().any(wants) {
        cargo().args(["build", "--release", "--package", "shaderlens"]).run()?;
    }
    cargo()
        .args(["run", "--release", "--package", "shaderlens-bench", "--"])
        .args(tables)
        .env("GALLIUM_DRIVER", "softpipe")
        .run()
}
