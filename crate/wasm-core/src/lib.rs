//! The page's first module: the compiler for [plain](shaderlens_driver::compile_plain) requests, and no more.

use shaderlens_driver::compile_plain;
use shaderlens_wasm::{Compiler, lacks};
use wasm_bindgen::prelude::*;

/// A compiler that has compiled nothing yet. For what only the full module can do it throws an error named `Lacks`.
#[wasm_bindgen(js_name = newCompiler)]
pub fn new_compiler() -> Compiler {
    Compiler::new(|request, host| {
        compile_plain(request, host).map_err(JsError::from)?.ok_or_else(|| lacks("full"))
    })
}
