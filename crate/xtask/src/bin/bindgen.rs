//! `bindgen MODULE FOLDER NAME`: writes a wasm module with its JavaScript bindings and their types.
//!
//! The generator is a library here so that the lock file keeps it at the version of the `wasm-bindgen` crate.

use anyhow::{Result, bail};

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [module, folder, name] = arguments.as_slice() else { bail!("usage: bindgen MODULE FOLDER NAME") };
    wasm_bindgen_cli_support::Bindgen::new()
        .input_path(module)
        .out_name(name)
        .web(true)?
        .typescript(true)
        // After a trap the first modules are replaced with their worker. The npm package has no worker.
        .reset_state_function(name.ends_with("full") || name.ends_with("naga"))
        .omit_default_module_path(false)
        .generate(folder)
}
