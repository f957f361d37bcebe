//! What completion offers, mostly in text that does not compile.

use shaderlens_assist::{Suggestion, complete};

use crate::{HEAD, caret_in};

fn suggestions(files: &[(&str, &str)]) -> Vec<Suggestion> {
    let (request, file, offset) = caret_in(files);
    complete(&request, file, offset).suggestions
}

/// The user's own names, nearest first.
fn users(text: &str) -> String {
    let all = suggestions(&[("a.frag", &format!("{HEAD}{text}"))]);
    all.iter().filter(|it| it.is_users).map(|it| it.label.as_str()).collect::<Vec<_>>().join(" ")
}

fn offers(name: &str, text: &str, word: &str) -> bool {
    suggestions(&[(name, text)]).iter().any(|suggestion| suggestion.label == word)
}

#[test]
fn names_are_those_in_scope() {
    for (text, expected) in [
        ("int a; void f(int p) { int b; { int c; } |; int d; } int e;", "b p f a"),
        ("void f() { for (int i = 0; i < |", "i f"),
        ("void f() { for (int i = 0; i < 2; i++) {} wh| }", "f"),
        ("void f() { int a = 1\n if (a > ) { int b; vec2(b, |\n", "b a f"),
        ("void f() { int a, b = a + |; }", "a f"),
        ("void f(int n) { switch (n) { case 0: int a; default: | } }", "a n f"),
        ("void f() { if (true) { int a; } else { | } }", "f"),
        ("struct S { int m; }; uniform B { int n; }; uniform C { int o; } c; |", "c n S"),
        ("#define A 1\n#define B 2\n#undef A\nint a = |\n#define C 3\n", "B"),
        ("#define F(x) x\nvoid f(int p) { F(|); }", "F p f"),
        ("#include \"missing\"\nint a; void f() { | }", "f a"),
        ("#define A 1\nint a;\n#if defined(|\n#define B\n#endif", "A"),
    ] {
        assert_eq!(users(text), expected, "{text}");
    }
    let shadowed = suggestions(&[("a.frag", "int a; void f() { bool a; |")]);
    assert_eq!(
        shadowed.iter().filter(|it| it.label == "a").map(|it| &it.detail).collect::<Vec<_>>(),
        ["bool"]
    );
}

#[test]
fn members_and_swizzles_follow_the_type() {
    let start = "struct S { vec2 at; int n; }; S s[2]; S f() { return s[0]; }\nvoid main() { ";
    for (text, expected) in [
        ("s[1].|", "at n"),
        ("float x = 1.0 + f().a|t.x; }", "at n"),
        ("max(0.0, (s[0].at * 2.0).| }", "x y xy"),
        ("if (gl_FragCoord.xyz.|) {} }", "x y z xy yz xyz"),
        ("missing.|", ""),
    ] {
        assert_eq!(users(&format!("{start}{text}")), expected, "{text}");
    }
    assert!(offers("a.frag", &format!("{HEAD}{start}s.|"), "length"));
    assert!(offers("a.geom", "#version 450\nlayout(points) in;\nvoid main() { gl_in[0].|", "gl_Position"));
}

#[test]
fn the_languages_own_words_are_those_of_this_version_and_stage() {
    let extension = "#extension GL_OES_standard_derivatives : enable\n|";
    for (name, text, has, lacks) in [
        (
            "a.frag",
            "|",
            "texture2D gl_FragColor varying samplerCube discard",
            "texture dFdx switch uint goto",
        ),
        ("a.frag", extension, "dFdx", "gl_Position"),
        (
            "a.vert",
            "#version 300 es\n|",
            "texture gl_VertexID flat usampler2DArray mat2x3",
            "dFdx varying double",
        ),
        ("a.comp", "#version 450\nlayout(std140, |) uniform", "binding rgba8", "float"),
        ("a.frag", "#|", "define ifdef", "float"),
        ("a.frag", "#extension GL_|", "GL_EXT_frag_depth", "GL_EXT_ray_query"),
        ("a.frag", "#extension all : |", "warn", "define"),
        ("a.glsl", "void mainImage(out vec4 c, vec2 p) { | }", "iTime p", "main shadertoy_output"),
    ] {
        has.split(' ').for_each(|word| assert!(offers(name, text, word), "{text} lacks {word}"));
        lacks.split(' ').for_each(|word| assert!(!offers(name, text, word), "{text} has {word}"));
    }
}

#[test]
fn nothing_is_offered_where_no_known_word_can_stand() {
    for text in [
        "// s|",
        "/* a\n s| */",
        "float x = 1.|",
        "float x = 1.0e|",
        "vec3 p|",
        "struct S { int m; }; S |",
        "#define N|",
    ] {
        assert_eq!(suggestions(&[("a.frag", text)]), [], "{text}");
    }
}

#[test]
fn an_included_file_sees_what_comes_before_it() {
    let all =
        suggestions(&[("a.frag", "int early;\n#include \"b.glsl\"\nint late;"), ("b.glsl", "int b = |")]);
    assert_eq!(all.iter().filter(|it| it.is_users).map(|it| &it.label).collect::<Vec<_>>(), ["early"]);
}
