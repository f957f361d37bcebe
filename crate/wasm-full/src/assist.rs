//! The editor's questions. A `file` is a position in the program's files, and an `offset` counts UTF-16 code units
//! in its text.

use serde::Serialize;
use shaderlens_assist::Analysis;
use shaderlens_driver::Request;
use shaderlens_share::{Program, SourceRange};
use shaderlens_wasm::{SourceOffsets, from_js, to_js};
use wasm_bindgen::prelude::*;

#[wasm_bindgen(typescript_custom_section)]
const IMPORTS: &str =
    r#"import type { Hover, SourceRange as Place, Suggestion } from "../src/generated/assist";"#;

/// What the compiler knows of one word or operator.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
struct Hover {
    range: SourceRange,
    /// Its declaration, the overload that is called, or else its type, as GLSL.
    code: String,
    /// The comment above its declaration.
    comment: Option<String>,
    /// The text that this use of a macro becomes.
    expansion: Option<String>,
    /// Its precision, its value and so on, each with code in backquotes.
    facts: Vec<String>,
    /// For a built-in function, its name in the newest versions.
    builtin: Option<&'static str>,
    /// For a function, the other overloads that this shader has.
    overloads: Vec<String>,
    definition: Option<SourceRange>,
}

/// A word that could stand at the caret.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
struct Suggestion {
    label: String,
    #[cfg_attr(test, ts(type = r#""variable" | "member" | "function" | "type" | "macro" | "keyword""#))]
    kind: &'static str,
    /// Its type or its parameters, if it has any.
    detail: String,
    /// Whether it is likelier than the language's own words.
    is_users: bool,
}

/// The request for `program`, and the byte that `offset` stands for.
fn place(program: JsValue, file: usize, offset: usize) -> Result<(Request, usize), JsError> {
    let request = from_js::<Program>(program)?.to_request()?;
    let byte = byte_offset(request.files.get(file).map_or("", |file| &file.text), offset);
    Ok((request, byte))
}

fn byte_offset(text: &str, offset: usize) -> usize {
    let mut units = 0;
    let is_past = |&(_, character): &(usize, char)| {
        units += character.len_utf16();
        units > offset
    };
    text.char_indices().find(is_past).map_or(text.len(), |(byte, _)| byte)
}

/// What is known of the character at `offset`.
#[wasm_bindgen(unchecked_return_type = "Hover | undefined")]
pub fn hover(
    #[wasm_bindgen(unchecked_param_type = "Program")] program: JsValue,
    file: usize,
    offset: usize,
) -> Result<JsValue, JsError> {
    let (request, offset) = place(program, file, offset)?;
    to_js(&Analysis::new(&request, file).and_then(|analysis| {
        let shaderlens_assist::Hover { span, code, comment, expansion, facts, builtin, overloads } =
            analysis.hover(offset)?;
        let offsets = SourceOffsets::new(&request, &analysis.sources);
        let definition = analysis.definition(offset).and_then(|name| offsets.range(name));
        Some(Hover {
            range: offsets.range(span)?,
            code,
            comment,
            expansion,
            facts,
            builtin,
            overloads,
            definition,
        })
    }))
}

/// The name in the declaration of what `offset` touches, or the start of the file that an `#include` there names.
#[wasm_bindgen(unchecked_return_type = "Place | undefined")]
pub fn definition(
    #[wasm_bindgen(unchecked_param_type = "Program")] program: JsValue,
    file: usize,
    offset: usize,
) -> Result<JsValue, JsError> {
    let (request, offset) = place(program, file, offset)?;
    to_js(&Analysis::new(&request, file).and_then(|analysis| {
        SourceOffsets::new(&request, &analysis.sources).range(analysis.definition(offset)?)
    }))
}

/// What could stand in place of the word that `offset` touches, nearest first.
#[wasm_bindgen(unchecked_return_type = "Suggestion[]")]
pub fn complete(
    #[wasm_bindgen(unchecked_param_type = "Program")] program: JsValue,
    file: usize,
    offset: usize,
) -> Result<JsValue, JsError> {
    let (request, offset) = place(program, file, offset)?;
    let suggestions = shaderlens_assist::complete(&request, file, offset).suggestions.into_iter();
    let plain = |shaderlens_assist::Suggestion { label, kind, detail, is_users }| Suggestion {
        label,
        kind: kind.name(),
        detail,
        is_users,
    };
    to_js(&suggestions.map(plain).collect::<Vec<_>>())
}

#[test]
fn offsets_count_utf16() {
    assert_eq!([0, 1, 2, 3, 4, 5, 9].map(|offset| byte_offset("aé😀b", offset)), [0, 1, 3, 3, 7, 8, 8]);
}

#[test]
fn the_editors_types_are_current() {
    let declarations = shaderlens_wasm::Declarations::default().with::<Hover>().with::<Suggestion>();
    declarations.assert_current("assist.ts", env!("CARGO_PKG_NAME"));
}
