//! Turns the text in `tables/` into the crate's enums and static tables. A fault in a table stops the build.

mod functions;
#[path = "../src/hash.rs"]
mod hash;
mod images;
mod notation;
mod variables;

use std::path::PathBuf;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=tables");
    let folder = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    let functions = fs::read_to_string("tables/functions.txt")? + &fs::read_to_string("tables/textures.txt")?;
    let variables = fs::read_to_string("tables/variables.txt")?;
    fs::write(folder.join("functions.rs"), functions::generate(&functions))?;
    fs::write(folder.join("variables.rs"), variables::generate(&variables))
}
