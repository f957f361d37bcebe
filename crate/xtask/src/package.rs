//! Packs the npm package, from `www/package/` and the wasm modules that are already built.

use std::fs;
use std::path::PathBuf;

use anyhow::Result;

use crate::install;
use crate::shell::{Run, command, npm, root, target_folder};

/// What goes in as it is: from the project's root, and to the package's.
const COPIED: &[(&str, &str)] = &[
    ("www/package/package.json", "package.json"),
    ("docs/npm.md", "README.md"),
    ("LICENSE-APACHE", "LICENSE-APACHE"),
    ("LICENSE-MIT", "LICENSE-MIT"),
];

/// Returns the archive's path.
pub fn pack() -> Result<PathBuf> {
    install::node_modules()?;
    let (folder, contents) = (target_folder().join("package"), target_folder().join("package/contents"));
    if folder.exists() {
        fs::remove_dir_all(&folder)?;
    }
    fs::create_dir_all(contents.join("wasm"))?;
    let tsc = ["node_modules/typescript/bin/tsc", "--project", "www/package", "--outDir"];
    command("node").args(tsc).arg(&contents).run()?;
    for (from, to) in COPIED {
        fs::copy(root().join(from), contents.join(to))?;
    }
    for module in ["full", "naga"] {
        for file in [".js", "_bg.wasm"].map(|end| format!("wasm/shaderlens_{module}{end}")) {
            fs::copy(root().join("www").join(&file), contents.join(file))?;
        }
    }
    let version = format!("version={}", env!("CARGO_PKG_VERSION"));
    npm()?.args(["pkg", "set", &version]).current_dir(&contents).run()?;
    let name = npm()?.args(["pack", "--silent", "--pack-destination", ".."]).current_dir(&contents).read()?;
    println!("{}", folder.join(&name).display());
    Ok(folder.join(name))
}
