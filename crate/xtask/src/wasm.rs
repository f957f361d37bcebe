//! Builds the compiler as wasm modules, with their bindings, into `www/wasm/`.

use std::path::Path;

use anyhow::Result;

use crate::install::{self, WASM_TARGET};
use crate::shell::{Run, cargo, command, root, target_folder};

/// Each module's package and its name on the page. The page starts with the first, and loads the rest on demand.
const MODULES: [(&str, &str); 2] =
    [("shaderlens-wasm", "shaderlens_core"), ("shaderlens-wasm-run", "shaderlens_run")];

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
    // One command, so that the modules share their libraries and are linked side by side.
    install::wasm_cargo()?
        .args(["build", "--lib", "--target", WASM_TARGET, "--profile", name])
        .args(MODULES.iter().flat_map(|(package, _)| ["--package", package]))
        .run()?;

    let (built, folder) = (target_folder().join(WASM_TARGET).join(name), root().join("www/wasm"));
    for (package, module) in MODULES {
        cargo()
            .args(["run", "--quiet", "--package", "xtask", "--features", "bindgen", "--bin", "bindgen", "--"])
            .arg(built.join(format!("{}.wasm", package.replace('-', "_"))))
            .arg(&folder)
            .arg(module)
            .run()?;
    }
    // wasm-opt gains little for its time, so only the module that every visitor waits for gets it.
    if profile == Profile::Release {
        optimise(&folder.join(format!("{}_bg.wasm", MODULES[0].1)))?;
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
