//! Shaders in; warnings out. In each source, `@` stands before every place that must get a warning.

use shaderlens_base::{Diagnostic, Diagnostics, Sources, Stage};
use shaderlens_front::parse_text;
use shaderlens_lint::lint;

fn warnings(text: &str, stage: Stage) -> Vec<Diagnostic> {
    let mut diagnostics = Diagnostics::default();
    let ast = parse_text(&mut Sources::default(), text, stage, &mut diagnostics);
    assert!(!diagnostics.has_errors(), "{:?}", diagnostics.as_slice());
    let mut diagnostics = Diagnostics::default();
    lint(&ast, &mut diagnostics);
    diagnostics.into_sorted()
}

/// Checks the places of the warnings, and returns their words.
#[track_caller]
fn shader(marked: &str) -> Vec<String> {
    let marked = format!(
        "#version 450\nuniform bool c, d; uniform int n; uniform float u; void use(float a) {{}} {marked}"
    );
    let mut text = marked.replace('@', "");
    let found = warnings(&text, Stage::Fragment);
    found.iter().rev().for_each(|warning| text.insert(warning.span.start as usize - 1, '@'));
    assert_eq!(text, marked);
    found.into_iter().map(|warning| warning.message).collect()
}

#[track_caller]
fn body(marked: &str) -> Vec<String> {
    shader(&format!("void main() {{ {marked} }}"))
}

#[test]
fn a_read_before_any_write_is_reported_once() {
    assert_eq!(body("float x; use(@x); use(x);"), ["`x` is read before it is written"]);
    body("float x, y = 1.0; x = y; use(x);");
    body("float x; @x += 1.0; float y; y = @y * 2.0; int i; @i++;");
    body("float x; if (c) x = 1.0; else use(@x);");
    body("float x; if (c) { x = 1.0; return; } use(@x);");
    body("float x; for (;;) if (c) { x = 1.0; break; } use(x);");
    body("float a[3]; use(float(a.length())); int i; a[@i] = 1.0;");
    body("float x; if (false) use(x); use(true ? 1.0 : x); return; use(x);");
}

#[test]
fn parts_are_told_apart() {
    assert_eq!(
        body("vec3 v; v.xy = vec2(u); use(v.y); use(length(@v));"),
        ["`v` is read before all of it is written"]
    );
    body("vec3 v; v.xy = vec2(u); v[2] = u; use(length(v));");
    body("vec3 v; v[n] = u; use(v.z);");
    body("vec4 v; for (int i = 0; i < 3; i++) { v[i] = u; use(v[i]); } use(v.z); use(@v.w);");
    body("vec4 v; for (int i = 0; i < 3; i++) { v[i + 1] = u; } use(v.w);");
    body("struct S { float a, b; } s; s.a = u; S t = s; use(s.a); use(@s.b);");
    body("float a[40]; a[0] = u; use(a[n]); use(@a[1]);");
}

#[test]
fn a_write_in_some_branches_leaves_doubt() {
    assert_eq!(body("float x; if (c) x = 1.0; use(@x);"), ["`x` may be read before it is written"]);
    body("float x; if (c) x = 1.0; else if (d) x = 2.0; else x = 3.0; use(x);");
    body("float x; if (c) x = 1.0; else discard; use(x);");
    body("float x; if (c) { if (d) x = 1.0; else x = 2.0; } else x = 3.0; use(x);");
    body("float x; if (true) x = 1.0; use(x);");
    body("float x; if (c) x = 1.0; if (c) use(x); use(c ? x : 0.0);");
    body("float x; if (c) x = 1.0; if (!c) x = 2.0; use(x);");
    body("float x; if (c) x = 1.0; if (!c) return; use(x);");
    body("float x; switch (n) { case 0: x = 1.0; break; default: x = 2.0; } use(x);");
}

#[test]
fn a_later_write_in_a_loop_may_come_first() {
    body("float last; for (int i = 0; i < n; i++) { if (i > 0) use(last); last = u; }");
    body("float x; for (int i = 0; i < n; i++) { if (i == 0) x = u; else use(x); use(x); }");
    body("float x; for (int i = 0; i < n; i++) x = u; use(x);");
    body("float last; for (int i = 0; i < n; i++) { use(@last); last = u; }");
    body("float sum; while (c) if (d) sum = @sum + u;");
    body("float x; while (c) if (d) use(@x); x = u;");
    body("while (c) { float x; if (d) use(@x); x = u; }");
    body("for (int i; @i < n; i++) {}");
}

#[test]
fn parameters_carry_values_as_their_direction_says() {
    assert_eq!(
        shader("void f(out vec4 o) { @o *= 0.0; }"),
        ["the `out` parameter `o` is read before it is written"]
    );
    shader("void set(out float o) { o = u; } void main() { float x, w; set(x); use(modf(x, w)); use(w); }");
    shader("void set(inout float o) { o = u; use(o); } void main() { float x; set(x); use(x); }");
    shader("void add(inout float o) { o += u; } void main() { float x; add(@x); }");
}

#[test]
fn globals_and_outputs_may_be_written_by_any_function() {
    shader("float g; void f() { use(g); } void main() { g = u; f(); }");
    shader("float g; void f(); void main() { f(); use(g); } void f() { g = u; }");
    shader("float g; void f() { if (c) { g = u; return; } } void main() { f(); use(g); }");
    shader("float g; void f() { @g += u; } void main() { f(); }");
    assert_eq!(
        shader("out vec4 o; void main() { @o += u; }"),
        ["the output `o` is read before it is written"]
    );
}

#[test]
fn every_path_must_return() {
    assert_eq!(
        shader("float @f() { if (c) return u; }"),
        ["`f` can reach its end without returning a value"]
    );
    shader("float f() { if (c) return u; else if (d) discard; else { return u; } }");
    shader("float f() { for (;;) { if (c) return u; switch (n) { default: break; } } }");
    shader("float @f() { while (true) { if (c) return u; if (d) break; } }");
    shader("float @f() { while (c) return u; }");
    shader("float f() { do { return u; } while (c); }");
    shader("float @f() { do { if (d) continue; return u; } while (c); }");
    shader("float f() { switch (n) { case 0: case 1: use(u); default: return u; } }");
    shader("float @f() { switch (n) { case 0: return u; } }");
    shader("float @f() { switch (n) { case 0: break; default: return u; } }");
}

#[test]
fn constant_arguments_must_be_in_the_domain() {
    body("const float k = @sqrt(-1.0); use(@pow(-2.0, u) + @smoothstep(1.0, 0.0, u) + @clamp(u, 1.0, 0.0));");
    body("use(sqrt(0.0) + pow(u, -2.0) + smoothstep(0.0, 1.0, u) + acos(1.0)); if (false) use(log(0.0));");
}

#[test]
fn long_chains_need_no_stack() {
    body(&format!("float x; use(@x{});", " + u".repeat(100_000)));
    body(&format!("float x; {} x = u; use(x);", "if (c) x = u; else ".repeat(5_000)));
}
