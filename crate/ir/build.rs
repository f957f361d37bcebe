//! Writes the tables of `src/spelling.rs`. The `spirv` crate names its values only through `Debug`, whose code is
//! larger than the names themselves, and slow.

use std::fmt::Debug;
use std::path::Path;

/// Above the number of every opcode and enumerant.
const NUMBERS: u32 = 8192;

fn table<T: Debug>(name: &str, from_u32: fn(u32) -> Option<T>) -> String {
    let (mut runs, mut bounds, mut text) = (Vec::new(), vec![0], String::new());
    for (number, value) in (0..NUMBERS).filter_map(|number| Some((number, from_u32(number)?))) {
        if number.checked_sub(1).and_then(from_u32).is_none() {
            runs.push((number, bounds.len() - 1));
        }
        let spelt = format!("{value:?}");
        // Rust's names cannot start with a digit, so those of `Dim` have its name before them.
        text += spelt.strip_prefix(name).filter(|_| name == "Dim").unwrap_or(&spelt);
        bounds.push(text.len());
    }
    format!(
        "impl Spelt for spirv::{name} {{ const NAMES: &Names = &Names {{ runs: &{runs:?}, bounds: &{bounds:?}, text: {text:?} }}; }}\n"
    )
}

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    macro_rules! tables {
        ($($name:ident)*) => { [$(table(stringify!($name), spirv::$name::from_u32)),*].concat() };
    }
    let code = tables! {
        AddressingModel BuiltIn Capability Decoration Dim ExecutionMode ExecutionModel GlslStd450Op GroupOperation
        ImageFormat MemoryModel Op SourceLanguage StorageClass
    };
    let file = Path::new(&std::env::var_os("OUT_DIR").expect("cargo sets it")).join("spelling.rs");
    std::fs::write(file, code).expect("a writable folder");
}
