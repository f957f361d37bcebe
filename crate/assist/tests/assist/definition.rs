//! Where going to a definition leads.

use shaderlens_assist::Analysis;

use crate::caret_in;

/// The file's name and its text from the definition to the end of that line.
fn definition(files: &[(&str, &str)]) -> Option<String> {
    let (request, file, offset) = caret_in(files);
    let analysis = Analysis::new(&request, file)?;
    let (file, range) = analysis.sources.locate(analysis.definition(offset)?)?;
    let source = &analysis.sources[file];
    Some(format!("{}: {}", source.name, source.text[range.start..].lines().next()?))
}

#[test]
fn it_follows_scopes_overloads_and_members() {
    for (text, expected) in [
        ("int a;\nvoid main() { int a = 1;\n{ int a = 2; }\na|; }", Some("a = 1;")),
        ("int a;\nvoid main() { int a = |a; }", Some("a;")),
        (
            "void f(int i) {}\nvoid f(bool b);\nvoid main() { |f(true); }\nvoid f(bool c) {}",
            Some("f(bool c) {}"),
        ),
        ("struct S { int m;\n} s;\nint m;\nvoid main() { s.|m; }", Some("m;")),
        ("struct S { int m; };\nvoid main() { |S s; }", Some("S { int m; };")),
        ("void f(int i) {}\nvoid main() { |f(1, 2, ", Some("f(int i) {}")),
        ("#define A 1\n#undef A\n#define A 2\nint a = |A;", Some("A 2")),
        ("void main() { |gl_FragColor = vec4(0); }", None),
        ("void mainImage(out vec4 c, vec2 p) { c = vec4(|iTime); }", None),
    ] {
        assert_eq!(definition(&[("a.frag", text)]), expected.map(|line| format!("a.frag: {line}")), "{text}");
    }
}

#[test]
fn it_crosses_files() {
    let library = ("lib/b.glsl", "// B\n#define K 1\nint f() { return K; }");
    let main = |text| definition(&[("a.frag", text), library]).unwrap();
    assert_eq!(main("#include \"lib/b.glsl\"\nint a = |f();"), "lib/b.glsl: f() { return K; }");
    assert_eq!(main("#include \"lib/b.glsl\"\nint a = |K;"), "lib/b.glsl: K 1");
    assert_eq!(main("#include \"lib/|b.glsl\"\n"), "lib/b.glsl: // B");
    let back = definition(&[("a.frag", "int early;\n#include \"b.glsl\""), ("b.glsl", "int b = |early;")]);
    assert_eq!(back.unwrap(), "a.frag: early;");
}
