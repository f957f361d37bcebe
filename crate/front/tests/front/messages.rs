//! Recovery after mistakes, and the fixes that errors offer.

use std::fmt::Write;

use shaderlens_base::Stage;

use crate::{es3, messages, parse};

/// Applies the fix of the only error in `text`, checks that nothing is wrong then, and returns the result.
fn fixed(text: &str) -> String {
    let parsed = parse(text, Stage::Fragment);
    let [error] = &parsed.errors[..] else { panic!("{text}\ngave {:#?}", parsed.errors) };
    let fix = error.fix.as_ref().unwrap_or_else(|| panic!("no fix for: {}", error.message));
    let mut result = text.to_owned();
    result.replace_range(parsed.sources.locate(fix.span).unwrap().1, &fix.replacement);
    assert_eq!(messages(&result), [""; 0], "{result}");
    result
}

#[test]
fn fixes_mend_the_shader() {
    let declarations =
        "uniform sampler2D image; struct Light { vec3 colour; }; uniform Light light; float brightness;";
    for (wrong, right) in [
        ("float a = 1;", "float a = 1.0;"),
        ("float a = -2;", "float a = -2.0;"),
        ("float a = 1f;", "float a = 1.0;"),
        ("uint a = 3;", "uint a = 3u;"),
        ("int a = 3.0;", "int a = 3;"),
        ("vec3 a = 2 * light.colour;", "vec3 a = 2.0 * light.colour;"),
        ("float a = brightness > 0.0 ? 1 : brightness;", "float a = brightness > 0.0 ? 1.0 : brightness;"),
        ("pow(brightness, 2);", "pow(brightness, 2.0);"),
        ("max(light.colour, 0);", "max(light.colour, 0.0);"),
        ("brigthness = 1.0;", "brightness = 1.0;"),
        ("light.color;", "light.colour;"),
        ("normalise(light.colour);", "normalize(light.colour);"),
        ("lerp(0.0, 1.0, 0.5);", "mix(0.0, 1.0, 0.5);"),
        ("texture2D(image, vec2(0));", "texture(image, vec2(0));"),
        ("flaot a;", "float a;"),
        ("gl_Fragcoord.x;", "gl_FragCoord.x;"),
        ("float a = 1.0\nfloat b = a;", "float a = 1.0;\nfloat b = a;"),
        ("float a = sin(1.0;", "float a = sin(1.0);"),
        ("switch (1) { default: }", "switch (1) { default: break; }"),
    ] {
        assert_eq!(fixed(&es3(declarations, wrong)), es3(declarations, right));
    }
}

#[test]
fn fixes_add_what_the_top_of_the_shader_lacks() {
    assert_eq!(
        fixed("varying vec2 a, b;\nvoid main() {}"),
        "precision highp float;\nvarying vec2 a, b;\nvoid main() {}"
    );
    let body = "void main() { gl_FragColor = dFdx(gl_FragCoord); }";
    assert_eq!(fixed(body), format!("#extension GL_OES_standard_derivatives : enable\n{body}"));
    assert_eq!(fixed(&es3("varying vec2 uv;", "uv.x;")), es3("in vec2 uv;", "uv.x;"));
}

#[test]
fn each_mistake_gives_one_error() {
    let text = "#version 300 es
precision mediump float;
struct Ray { vec3 origin; vec3 direction }
uniform vec3 tint
out vec4 color;
float shade(Ray ray, float depth {
    float a = (depth + ;
    if (a > 1.0) { return unknown * 2.0 + a;
    return (float) a;
}
vec3 sky(vec3 direction) {
    else { }
    for (int i = 0; i < 3) { direction += 1; }
    return smoothstep(0.0, 1.0);
}
tint = vec3(1.0);
void main() {
    const float c = missing;
    float sized[int(c)];
    color = vec4(sky(tint), 1.0, 2.0);
}
";
    let parsed = parse(text, Stage::Fragment);
    let mut report = String::new();
    for error in &parsed.errors {
        let line = text[..parsed.sources.locate(error.span).unwrap().1.start].matches('\n').count() + 1;
        writeln!(report, "{line} «{}» {}", parsed.sources.text(error.span), error.message).unwrap();
        error.notes.iter().for_each(|note| writeln!(report, "    {}", note.message).unwrap());
    }
    insta::assert_snapshot!(report);
    assert!(parsed.ast.main.is_some());
}

const VARIED: &str = "#version 450
layout(std140, binding = 0) uniform Scene { mat4 view; vec4 lights[2]; } scene;
layout(location = 0) out vec4 color;
struct Hit { float t; int id[2]; };
const float weights[] = {0.5, 1.0e-1};
Hit trace(in vec3 p, out float d);
Hit trace(in vec3 p, out float d) {
    for (int i = 0; i < weights.length(); ++i) { d = p[i] > 0.0 ? -p.x : length(p.yz); if (d < 0.1) break; else continue; }
    do { d *= 0.5; } while (d > 1.0 && !(d == 2));
    switch (int(d)) { case 0: default: discard; }
    return Hit(d, int[](1, 2));
}
void main() { float d; color = scene.view * vec4(trace(scene.lights[1].xyz, d).t, d, 0, 1); }
";

#[test]
fn every_prefix_and_every_deletion_gives_a_tree() {
    assert_eq!(messages(VARIED), [""; 0]);
    for cut in "#version 450\n".len()..VARIED.len() {
        let prefix = &VARIED[..cut];
        let is_open = prefix.matches('{').count() > prefix.matches('}').count();
        assert!(!is_open || !messages(prefix).is_empty(), "accepted: {prefix}");
        let parsed = parse(&format!("{prefix}{}", &VARIED[cut + 1..]), Stage::Fragment);
        assert!(!parsed.ast.items.is_empty());
    }
}

#[test]
fn a_builtin_that_is_gone_is_not_taken_for_a_misspelling() {
    let errors = parse(&es3("", "gl_FragColor = vec4(1);"), Stage::Fragment).errors;
    assert_eq!(errors[0].fix, None);
}
