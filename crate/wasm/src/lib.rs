//! The compiler as the page calls it. Both `wasm-core` and `wasm-full` export all of this.
//!
//! Every offset that crosses to JavaScript counts UTF-16 code units. Tables cross as one string and one typed array,
//! since an object for each row would cost more than the compile. The TypeScript types in `www/src/generated/` are
//! written from the Rust ones by the test below.

mod catalog;
mod compiler;
pub mod flow;
mod js;
mod offsets;
mod summary;
#[cfg(any(test, feature = "typescript"))]
mod typescript;

use wasm_bindgen::prelude::*;

pub use crate::compiler::{Compiler, Listing};
pub use crate::js::{clock, from_js, lacks, to_js};
pub use crate::offsets::SourceOffsets;
pub use crate::summary::Problem;
#[cfg(any(test, feature = "typescript"))]
pub use crate::typescript::Declarations;

#[wasm_bindgen(typescript_custom_section)]
const IMPORTS: &str =
    r#"import type { Catalog, Listing, Program, Summary } from "../src/generated/compiler";"#;

#[wasm_bindgen(start)]
fn start() {
    console_error_panic_hook::set_once();
}

#[test]
fn the_pages_types_are_current() {
    Declarations::default()
        .with::<catalog::Catalog>()
        .with::<flow::FlowGraph>()
        .with::<shaderlens_share::Link>()
        .with::<Listing<'_>>()
        .with::<shaderlens_driver::Reflection>()
        .with::<summary::Summary<'_>>()
        .assert_current("compiler.ts", env!("CARGO_PKG_NAME"));
}
