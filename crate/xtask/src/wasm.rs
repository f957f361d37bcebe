//! Builds the compiler as a wasm module, with its bindings, into `www/wasm/`.

use std::path::Path;

use anyhow::Result;

use crate::install::{self, WASM_TARGET};
use crate::shell::{Run, cargo, command, root, target_folder};

const MODULE_NAME: &str = "shaderlens_core";

/// How hard to optimise.
#[derive(Clone, Copy, PartialEq)]
pub enum Profile {
    /// Quick to rebuild, for working on the project.
    Quick,
    /// Small and fast, for publishing.
    Release,
}

pub fn build(profile: Profile) -> Result<()> {
    let name = if profile == Profile::Release { "wasm-release" } else { "wasm-quick" };
    install::wasm_cargo()?
        .args(["build", "--package", "shaderlens-wasm", "--lib", "--target", WASM_TARGET, "--profile", name])
        .run()?;

    let folder = root().join("www/wasm");
    cargo()
        .args(["run", "--quiet", "--package", "xtask", "--features", "bindgen", "--bin", "bindgen", "--"])
        .arg(target_folder().join(WASM_TARGET).join(name).join("shaderlens_wasm.wasm"))
        .arg(&folder)
        .arg(MODULE_NAME)
        .run()?;
    if profile == Profile::Release {
        optimise(&folder.join(format!("{MODULE_NAME}_bg.wasm")))?;
    }
    Ok(())
}

fn optimise(module: &Path) -> Result<()> {
    install::node_modules()?;
    // wasm-opt learns which wasm features it may use from the section that rustc leaves in the module.
    command("node")
        .args(["node_modules/binaryen/bin/wasm-opt", "-O2", "--strip-debug", "--strip-producers"])
        .arg(module)
        .arg("-o")
        .arg(module)
        .run()
}
