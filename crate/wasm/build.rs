//! Sizes the module's stack.

/// The deepest input that `limits::NESTING` allows must fit. The linker's default is 1 MB.
const STACK_BYTES: usize = 4 << 20;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    if std::env::var("CARGO_CFG_TARGET_ARCH").is_ok_and(|architecture| architecture == "wasm32") {
        println!("cargo::rustc-link-arg=-zstack-size={STACK_BYTES}");
    }
}
