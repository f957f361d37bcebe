//! What a GPU is forgiven, and what it is not.

use shaderlens_reduce::Reference;

use super::*;

fn reference(body: &str) -> (Reference, Vec<u8>) {
    let shader = format!("#version 300 es\nprecision highp float; out vec4 color; void main() {{ {body} }}");
    let reference = Reference::new(&program(&[("a.frag", &shader)]), &inputs()).unwrap();
    let picture = reference.job().run().unwrap().rgba8();
    (reference, picture)
}

#[test]
fn names_the_first_wrong_pixel() {
    let (reference, mut picture) = reference("color = vec4(gl_FragCoord.xy / 16.0, 0.0, 1.0);");
    picture[0] += 1;
    assert_eq!(reference.disagreement(&picture), None);
    picture[4 * (8 + 3) + 2] = 9;
    let found = reference.disagreement(&picture).unwrap().to_string();
    assert_eq!(found, "pixel (3, 1) should be [56, 24, 0, 255], but the GPU drew [56, 24, 9, 255]");
}

#[test]
fn forgives_what_is_undefined_or_at_the_mercy_of_rounding() {
    let (reference, mut picture) =
        reference("float unset; color = vec4(unset, fract(sin(gl_FragCoord.x) * 43758.5), 0.5, 1.0);");
    picture[..2].fill(200);
    assert_eq!(reference.disagreement(&picture), None);
    picture[2] = 200;
    assert!(reference.disagreement(&picture).is_some());
}

#[test]
fn there_is_none_without_a_picture() {
    for file in [("a.vert", "void main() { gl_Position = vec4(1.0); }"), ("a.frag", "wrong")] {
        assert!(Reference::new(&program(&[file]), &inputs()).is_none());
    }
}
