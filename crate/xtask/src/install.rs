//! Finds the tools that the tasks need, and installs those that are missing.
//!
//! conda-forge's packages go into `.tools/` and npm's into `node_modules/`. Only what neither offers comes from
//! the system's packages.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX, EXE_SUFFIX};
use std::fs;
use std::io::IsTerminal;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail};
use which::which;

use crate::shell::{Run, cargo, command, npm, root};

pub const WASM_TARGET: &str = "wasm32-unknown-unknown";

/// conda-forge has no wasm standard library for the project's oldest Rust, 1.95.
const CONDA_RUST: &[&str] = &["rust=1.96.0", "rust-std-wasm32-unknown-unknown=1.96.0"];
const CONDA_JUDGES: &[&str] = &["glslang=16", "spirv-tools", "mesa-lavapipe"];
const NPM_PEERS: &[&str] = &["@webgpu/glslang@0.0.15", "babylonjs@9.39.0", "gl-transitions@1.71.0"];

/// Installs the page's packages, unless they are newer than the files that list them.
pub fn node_modules() -> Result<()> {
    let modified = |path| fs::metadata(root().join(path)).and_then(|file| file.modified()).ok();
    let listed = modified("package.json").max(modified("package-lock.json"));
    if modified("node_modules/.package-lock.json") >= listed {
        return Ok(());
    }
    npm()?.args(["ci", "--no-audit", "--no-fund"]).run()
}

/// A cargo that can build for wasm: the user's own if it has the target, else conda-forge's, else the user's
/// after rustup has added the target. rustup comes last because it hangs where it cannot download.
pub fn wasm_cargo() -> Result<Command> {
    let libraries = command("rustc").args(["--print", "target-libdir", "--target", WASM_TARGET]).read()?;
    if Path::new(&libraries).exists() {
        return Ok(cargo());
    }
    let Some(prefix) = conda_prefix("rust-wasm", CONDA_RUST)? else {
        command("rustup").args(["target", "add", WASM_TARGET]).run().with_context(|| {
            format!("Rust's {WASM_TARGET} target is missing, and adding it needs rustup, micromamba or conda")
        })?;
        return Ok(cargo());
    };
    let mut cargo = cargo();
    cargo.env("RUSTC", prefix.join(format!("bin/rustc{EXE_SUFFIX}")));
    Ok(cargo)
}

/// Installs spirv-val, glslang, Mesa's software drivers for Vulkan and GL, and virglrenderer.
pub fn judges() -> Result<()> {
    let mut missing = Vec::new();
    if conda_prefix("judges", CONDA_JUDGES)?.is_none() {
        missing.extend(which("spirv-val").is_err().then_some("spirv-tools"));
        missing.extend(which("glslangValidator").is_err().then_some("glslang-tools"));
        missing.extend((!has_library("vulkan_lvp")).then_some("mesa-vulkan-drivers"));
    }
    if !has_library("EGL") || !has_library("EGL_mesa") {
        missing.extend(["libegl1", "libegl-mesa0", "libgl1-mesa-dri"]);
    }
    missing.extend((!has_library("virglrenderer")).then_some("libvirglrenderer1"));
    system_packages(&missing)
}

/// Installs glslang 16 with its library, which distributions do not have yet.
pub fn glslang() -> Result<()> {
    conda_prefix("judges", CONDA_JUDGES)?
        .map(drop)
        .context("the benchmark takes glslang 16 from conda-forge: install micromamba or conda")
}

/// Installs what only the benchmark takes from npm: a peer, and other people's shaders.
pub fn peers() -> Result<()> {
    install_once("peers", NPM_PEERS, |prefix| {
        let quietly = ["install", "--no-audit", "--no-fund", "--ignore-scripts", "--prefix"];
        npm()?.args(quietly).arg(prefix).args(NPM_PEERS).run().map(|()| true)
    })
    .map(drop)
}

/// Installs the library of SPIRV-Cross, which conda-forge does not have.
pub fn spirv_cross() -> Result<()> {
    if has_library("spirv-cross-c-shared") { Ok(()) } else { system_packages(&["libspirv-cross-c-shared0"]) }
}

/// The browser for the page's tests: the one that `CHROMIUM` names, or one that is installed, or the system's
/// package.
pub fn chromium() -> Result<PathBuf> {
    const NAMES: &[&str] = &[
        "chromium",
        "google-chrome",
        "chromium-browser",
        "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
        r"C:\Program Files\Google\Chrome\Application\chrome.exe",
    ];
    if let Some(setting) = std::env::var_os("CHROMIUM") {
        return which(&setting).with_context(|| format!("CHROMIUM is {setting:?}, which is not a program"));
    }
    if let Some(found) = NAMES.iter().find_map(|name| which(name).ok()) {
        return Ok(found);
    }
    system_packages(&["chromium"]).context("no Chromium found; if there is one, set CHROMIUM to its path")?;
    Ok(which("chromium")?)
}

/// The folder under `.tools/` that holds `packages`, or `None` if they are not there and there is no conda.
fn conda_prefix(name: &str, packages: &[&str]) -> Result<Option<PathBuf>> {
    install_once(name, packages, |prefix| {
        let Some(conda) = ["micromamba", "mamba", "conda"].iter().find_map(|name| which(name).ok()) else {
            return Ok(false);
        };
        if prefix.exists() {
            fs::remove_dir_all(prefix).with_context(|| format!("cannot replace {}", prefix.display()))?;
        }
        let create =
            ["create", "--yes", "--quiet", "--override-channels", "--channel", "conda-forge", "--prefix"];
        command(conda).args(create).arg(prefix).args(packages).run().map(|()| true)
    })
}

/// The folder `name` under `.tools/`. Unless it has `packages`, `install` puts them there, or says that it cannot.
fn install_once(
    name: &str,
    packages: &[&str],
    install: impl Fn(&Path) -> Result<bool>,
) -> Result<Option<PathBuf>> {
    let prefix = root().join(".tools").join(name);
    // Written last, so that an install that was interrupted, or made for another list, is done again.
    let (receipt, list) = (prefix.join("packages.txt"), packages.join("\n"));
    if !fs::read_to_string(&receipt).is_ok_and(|installed| installed == list) {
        if !install(&prefix)? {
            return Ok(None);
        }
        fs::write(receipt, list)?;
    }
    Ok(Some(prefix))
}

/// Whether the system's dynamic loader knows a library.
fn has_library(name: &str) -> bool {
    let known = command("/sbin/ldconfig").arg("-p").read();
    known.is_ok_and(|list| list.contains(&format!("{DLL_PREFIX}{name}{DLL_SUFFIX}")))
}

/// Installs Debian packages, through sudo for anyone but root, or says what to install by other means.
fn system_packages(packages: &[&str]) -> Result<()> {
    if packages.is_empty() {
        return Ok(());
    }
    let list = packages.join(" ");
    if which("apt-get").is_err() {
        bail!("this needs what Debian packages as `{list}`: install your system's equivalents");
    }
    let is_root = command("id").arg("-u").read()? == "0";
    let apt = || {
        let mut apt = command(if is_root { "env" } else { "sudo" });
        if !is_root && !std::io::stdin().is_terminal() {
            apt.arg("--non-interactive");
        }
        apt.args(["DEBIAN_FRONTEND=noninteractive", "apt-get", "--quiet", "--yes"]);
        apt
    };
    apt()
        .arg("update")
        .run()
        .and_then(|()| apt().args(["install", "--no-install-recommends"]).args(packages).run())
        .with_context(|| format!("cannot install system packages; as root, run `apt-get install {list}`"))
}
