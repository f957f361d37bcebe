//! Builds the compiler as wasm modules, with their bindings, into `www/wasm/`.

use std::path::Path;

use anyhow::Result;

use crate::install::{self, WASM_TARGET};
use crate::shell::{Run, cargo, command, root, target_folder};

/// The modules that the page can start with. Each is the package `shaderlens-wasm-NAME`, and `shaderlens_NAME` there.
const FIRST: [&str; 2] = ["core", "link"];
/// The modules that load on demand.
const LATER: [&str; 2] = ["full", "naga"];

/// How hard to optimise.
#[derive(Clone, Copy, PartialEq)]
pub enum Profile {
    /// Quick to rebuild, for working on the project.
    Quick,
    /// Small and fast, for publishing.
    Release,
}

pub fn build(profile: Profile) -> Result<()> {
    if profile == Profile::Quick {
        return build_modules("wasm-quick", [FIRST, LATER].as_flattened());
    }
    build_modules("wasm-small", &FIRST)?;
    build_modules("wasm-release", &LATER)?;
    // wasm-opt gains little for its time, so only the modules that a visitor waits for get it.
    FIRST.iter().try_for_each(|name| optimise(&root().join(format!("www/wasm/shaderlens_{name}_bg.wasm"))))
}

fn build_modules(profile: &str, modules: &[&str]) -> Result<()> {
    // One command, so that the modules share their libraries and are linked side by side.
    install::wasm_cargo()?
        .args(["build", "--lib", "--target", WASM_TARGET, "--profile", profile])
        .args(modules.iter().map(|module| format!("--package=shaderlens-wasm-{module}")))
        .run()?;
    for module in modules {
        cargo()
            .args(["run", "--quiet", "--package", "xtask", "--features", "bindgen", "--bin", "bindgen", "--"])
            .arg(target_folder().join(format!("{WASM_TARGET}/{profile}/shaderlens_wasm_{module}.wasm")))
            .arg(root().join("www/wasm"))
            .arg(format!("shaderlens_{module}"))
            .run()?;
    }
    Ok(())
}

fn optimise(module: &Path) -> Result<()> {
    install::node_modules()?;
    // wasm-opt learns which wasm features it may use from the section that rustc leaves in the module.
    command("node")
        .arg("node_modules/binaryen/bin/wasm-opt")
        // What counts is the size after gzip, which does best on small functions that stand beside their like.
        .args(["--one-caller-inline-max-function-size=60", "-Oz", "-Oz", "--reorder-functions-by-name"])
        .args(["--strip-debug", "--strip-producers"])
        .arg(module)
        .arg("-o")
        .arg(module)
        .run()
}
