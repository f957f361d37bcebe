//! Links the command at a fixed address on Linux, as GCC's and Go's compilers are.
//!
//! Otherwise the loader relocates some 30,000 pointers in naga's and SPIR-V's tables at every start, and copies each
//! page that holds one. That takes longer than most compiles. Libraries, the heap and the stack still move.

use std::env;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let target = |key: &str| env::var(format!("CARGO_CFG_TARGET_{key}")).unwrap_or_default();
    if target("OS") == "linux" && target("ENV") == "gnu" && !target("FEATURE").contains("crt-static") {
        println!("cargo::rustc-link-arg-bins=-no-pie");
    }
}
