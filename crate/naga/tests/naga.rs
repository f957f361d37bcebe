//! Reading WGSL, and what becomes of a module that naga cannot take. The suites judge what is written.

use shaderlens_foreign::{Language, OverrideValue, Read, ReadRequest, Translator, WriteRequest};
use shaderlens_naga::Naga;

const TWO_STAGES: &str = "override gain: f32;
@id(7) override steps = 2u;
@vertex fn place() -> @builtin(position) vec4f { return vec4f(0.25); }
@fragment fn shade() -> @location(0) vec4f { let level = gain * f32(steps); return vec4f(level); }";

fn read(text: &str, entry: Option<&str>, overrides: &[(&str, &str)]) -> Read {
    let overrides =
        overrides.iter().map(|&(key, value)| OverrideValue { key: key.into(), value: value.into() });
    Naga.read_wgsl(&ReadRequest {
        text: text.into(),
        entry: entry.map(Into::into),
        overrides: overrides.collect(),
        outline: true,
    })
}

/// The first problem's message, and the text at its place.
fn problem<'a>(text: &'a str, entry: Option<&str>, overrides: &[(&str, &str)]) -> (String, &'a str) {
    let problem = read(text, entry, overrides).problems.remove(0);
    let range = problem.labels.first().map(|label| label.range).unwrap_or_default();
    (problem.message, &text[range.start as usize..range.end as usize])
}

#[test]
fn each_entry_point_gets_a_module_with_its_overrides() {
    let all = read(TWO_STAGES, None, &[("gain", "1.5"), ("7", "4")]);
    assert_eq!(
        all.modules.iter().map(|module| module.entry_point.name.as_str()).collect::<Vec<_>>(),
        ["place", "shade"]
    );
    assert!(all.modules[1].words.contains(&6f32.to_bits()));
    assert_eq!(read(TWO_STAGES, Some("place"), &[]).modules.len(), 1, "it does not need `gain`");
}

#[test]
fn problems_are_at_their_places() {
    assert_eq!(problem("// é\nfn f() { let a = missing; }", None, &[]).1, "missing");
    assert!(problem("fn f() -> f32 { return 1 < 2; }", None, &[]).1.contains("1 < 2"));
    let (message, place) = problem(TWO_STAGES, Some("shade"), &[]);
    assert_eq!(
        (message.as_str(), place.contains("gain")),
        ("override `gain` has no default, so it needs a value", true)
    );
    assert_eq!(
        problem(TWO_STAGES, None, &[("steps", "-1")]).0,
        "override `steps` has the type `u32`, so it cannot be `-1`"
    );
    assert_eq!(problem(TWO_STAGES, Some("main"), &[]).0, "there is no entry point `main`");
}

#[test]
fn the_outline_has_a_link_for_each_row() {
    let outline = read(TWO_STAGES, None, &[]).outline;
    assert_eq!(outline.text.lines().count(), outline.map.len());
    assert!(
        outline.text.contains("2\t\tLet\tlevel\t\t\t\t\n3\t\tBinary\t*\tf32\t\t\t\n"),
        "{}",
        outline.text
    );
}

#[test]
fn a_long_sum_needs_no_deep_stack_of_ours() {
    let text = format!(
        "@fragment fn main(@location(0) x: f32) -> @location(0) f32 {{ return x{}; }}",
        " + x".repeat(2000)
    );
    assert_eq!(read(&text, None, &[]).problems, []);
}

#[test]
fn a_panic_is_a_problem_at_its_instruction() {
    let mut words = read("@compute @workgroup_size(1) fn main() {}", None, &[]).modules.remove(0).words;
    // A switch on an id that does not exist, before the final `OpReturn` and `OpFunctionEnd`.
    let at = words.len() - 2;
    words.splice(at..at, [3 << 16 | 251, 999, 999]);
    let problem = Naga.write(&WriteRequest { words, language: Language::Wgsl }).unwrap_err();
    assert!(problem.message.starts_with("naga crashed"), "{}", problem.message);
    assert_eq!(problem.word, Some(at as u32 + 2));
}

#[test]
fn nesting_past_nagas_limit_is_named() {
    let text = format!("const deep = {}1{};", "(".repeat(300), ")".repeat(300));
    assert!(problem(&text, None, &[]).0.contains("nest deeper than the 200 levels"));
}
