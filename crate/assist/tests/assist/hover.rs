//! What hovering says.

use shaderlens_assist::{Analysis, Hover};

use crate::{HEAD, caret_in};

fn hover_in(text: &str) -> Option<Hover> {
    let (request, file, offset) = caret_in(&[("a.frag", text)]);
    Analysis::new(&request, file)?.hover(offset)
}

/// The code, the comment, the expansion and the facts, on one line.
fn said(text: &str) -> String {
    let text = if text.starts_with("#version") { text.to_owned() } else { format!("{HEAD}{text}") };
    let Some(Hover { code, comment, expansion, facts, .. }) = hover_in(&text) else { return String::new() };
    [code].into_iter().chain(comment).chain(expansion).chain(facts).collect::<Vec<_>>().join(" / ")
}

#[test]
fn names_show_their_declarations_precisions_and_values() {
    for (text, expected) in [
        (
            "// The sun.\nuniform vec3 sun;\nvoid main() { s|un; }",
            "uniform mediump vec3 sun / The sun. / Precision: `mediump`, by default",
        ),
        ("layout(location = 1) out lowp vec4 |color;", "layout(location = 1) out lowp vec4 color"),
        ("const float |HALF = 1.0 / 2.0;", "const mediump float HALF / Constant: `0.5`"),
        (
            "void main() { |gl_FragCoord; }",
            "in highp vec4 gl_FragCoord / Precision: `highp`, as it is built in",
        ),
        (
            "struct S { highp int n[2]; } s;\nvoid main() { s.|n; }",
            "highp int[2] n / In `S` / Precision: `highp`, declared",
        ),
        ("uniform B { bool on; };\nvoid main() { |on; }", "uniform bool on / In `B`"),
        ("struct S { bool on; };\nvoid f(|S s) {}", "struct S {\n    bool on;\n}"),
        ("// Of f.\nvoid f(out bool |b) {}", "out bool b"),
        ("void f(out bool b) {}\nvoid main() { bool b; |f(b); }", "void f(out bool b)"),
        ("#version 100\nvarying lowp vec2 |uv;", "varying lowp vec2 uv"),
    ] {
        assert_eq!(said(text), expected, "{text}");
    }
}

#[test]
fn operators_literals_and_swizzles_show_their_results() {
    for (text, expected) in [
        (
            "highp float h; float m;\nvoid main() { h |* m; }",
            "highp float / Precision: `highp`, from its operands",
        ),
        (
            "lowp float l;\nvoid main() { l + |2.0; }",
            "lowp float / Precision: `lowp`, from its use / Constant: `2.0`",
        ),
        ("#version 450\nfloat x = |3;", "int / Constant: `3` / Converted to `float`"),
        ("#version 450\nvec2 v = vec3(1, 2, 3).|zx;", "vec2 / Constant: `(3.0, 1.0)`"),
        ("void main() { 1 +| 2; }", ""),
        ("#define A 1\n// |A\n", ""),
    ] {
        assert_eq!(said(text), expected, "{text}");
    }
}

#[test]
fn macros_show_their_definitions_and_what_they_become() {
    let macros = "#version 450\n#define TWO 2\n#define SQUARE(x) ((x) * (x))\nint n;\n";
    for (text, expected) in [
        (
            "int a = |SQUARE(TWO + 1);",
            "#define SQUARE(x) ((x) * (x)) / ((2 + 1) * (2 + 1)) / Type: `int` / Constant: `9`",
        ),
        ("int a = SQUARE(|TWO);", "#define TWO 2 / 2 / Type: `int` / Constant: `2`"),
        ("int a = SQUARE(|n);", "int n"),
        ("#if |TWO\n#endif", "#define TWO 2"),
        ("#undef TWO\n#define TWO 1 + 1\nint a = |TWO * 3;", "#define TWO 1 + 1 / 1 + 1"),
    ] {
        assert_eq!(said(&format!("{macros}{text}")), expected, "{text}");
    }
}

#[test]
fn a_built_in_shows_the_overload_that_is_called_and_the_others_of_this_version() {
    let hover = hover_in("void main() { |mod(gl_FragCoord.xy, 2.0); }").unwrap();
    assert_eq!(hover.code, "vec2 mod(vec2, float)");
    assert_eq!(hover.overloads.len(), 6);
    let unfinished = hover_in("void main() { |texture2D(").unwrap();
    assert_eq!((unfinished.builtin, unfinished.overloads.len()), (Some("texture"), 1));
}
