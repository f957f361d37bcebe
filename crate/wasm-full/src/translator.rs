//! Reaches naga's module through JavaScript, so that a trap in it is an error here.

use std::cell::RefCell;

use js_sys::Function;
use serde::Serialize;
use serde::de::DeserializeOwned;
use shaderlens_driver::Request;
use shaderlens_foreign::{Problem, Read, ReadRequest, Translator, WriteRequest, Written};
use shaderlens_wasm::lacks;
use wasm_bindgen::prelude::*;

thread_local! {
    static CALL: RefCell<Option<Function>> = const { RefCell::new(None) };
}

/// Brings naga: `call` runs the function of that name in its module, and throws if that traps.
#[wasm_bindgen(js_name = setTranslator)]
pub fn set_translator(
    #[wasm_bindgen(unchecked_param_type = r#"(name: "readWgsl" | "write", request: unknown) => unknown"#)]
    call: Function,
) {
    CALL.set(Some(call));
    shaderlens_driver::set_translator(&Remote);
}

/// Fails unless `request` can do without naga, or naga was brought.
pub fn require(request: &Request) -> Result<(), JsValue> {
    if request.lacks_translator() { Err(lacks("naga")) } else { Ok(()) }
}

struct Remote;

impl Translator for Remote {
    fn read_wgsl(&self, request: &ReadRequest) -> Read {
        call("readWgsl", request)
            .unwrap_or_else(|problem| Read { problems: vec![problem], ..Read::default() })
    }

    fn write(&self, request: &WriteRequest) -> Result<Written, Problem> {
        call("write", request)?
    }
}

fn call<T: DeserializeOwned>(name: &str, request: &impl Serialize) -> Result<T, Problem> {
    let exchange = || -> Result<T, JsValue> {
        let function = CALL.with_borrow(Clone::clone).ok_or(JsValue::UNDEFINED)?;
        let answer =
            function.call2(&JsValue::UNDEFINED, &name.into(), &serde_wasm_bindgen::to_value(request)?)?;
        Ok(serde_wasm_bindgen::from_value(answer)?)
    };
    exchange().map_err(|thrown| thrown.dyn_ref().map_or_else(|| Problem::crash(""), problem_of))
}

/// naga recurses along sums and chains of `else if`, and a browser's stack cannot be made larger as a thread's can.
fn problem_of(error: &js_sys::Error) -> Problem {
    // Firefox has a name of its own for the end of the stack.
    if error.name() == "RangeError" || error.name() == "InternalError" {
        return Problem::new(
            "this is nested too deeply, or has too long a sum or chain of `else if`, for naga in wasm",
        );
    }
    Problem::crash(&String::from(error.message()))
}
