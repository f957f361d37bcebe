//! Files as people save them give what clean ones give, and characters from a document are named.

use crate::{FRAGMENT, Folder};

const WGSL: &str =
    "@fragment\nfn main() -> @location(0) vec4f {\n    // half way\n    return vec4f(0.5);\n}\n";

/// `text`, which has the comment `half way`, in each form.
fn forms(text: &str) -> Vec<(&'static str, Vec<u8>)> {
    let marked = format!("\u{feff}{text}");
    let (before, after) = text.split_once("half way").unwrap();
    let commented = |comment: &[u8]| [before.as_bytes(), comment, after.as_bytes()].concat();
    vec![
        ("byte-order mark", marked.clone().into()),
        ("UTF-16LE", marked.replace('\n', "\r\n").encode_utf16().flat_map(u16::to_le_bytes).collect()),
        ("UTF-16BE", marked.encode_utf16().flat_map(u16::to_be_bytes).collect()),
        ("CRLF", text.replace('\n', "\r\n").into()),
        ("CR", text.replace('\n', "\r").into()),
        ("no last line break", text.trim_end().into()),
        ("Latin-1", commented(b"caf\xe9")),
        // Both end in the byte of a backslash, and the second also holds a character of UTF-8.
        ("Shift-JIS", commented(b"\x95\x5c")),
        ("Shift-JIS that looks like UTF-8", commented(b"\x89\xc2\x94\x5c")),
    ]
}

#[test]
fn every_form_of_every_language_gives_the_same_module() {
    let folder = Folder::new();
    let assembly = folder.run("compile a.frag --to spirv-asm").text().replacen(
        "OpCapability",
        "; half way\nOpCapability",
        1,
    );
    for (name, text) in [("b.frag", FRAGMENT), ("b.spvasm", &assembly), ("b.wgsl", WGSL)] {
        let compile =
            |name: &str, bytes: &[u8]| folder.write(name, bytes).run(&format!("compile {name} --to spirv"));
        let expected = compile(name, text.as_bytes()).bytes();
        for (form, bytes) in forms(text) {
            let outcome = compile(&name.to_uppercase(), &bytes);
            assert!(
                outcome.stderr.is_empty() && outcome.stdout == expected,
                "{name}, {form}: {}",
                outcome.stderr
            );
        }
    }
}

#[test]
fn line_ends_make_no_difference_to_a_text_output() {
    let text = "#version 300 es\nprecision highp float;\n\n/* Two\n   lines. */\nout vec4 c;\n\n\
                void main() {\n    c = vec4(1.0) +\n        gl_FragCoord; // half way\n\n    c.x = 0.0;\n}\n";
    let folder = Folder::new();
    for format in ["glsl", "preprocessed"] {
        let compile = |end| {
            folder
                .write("b.frag", text.replace('\n', end))
                .run(&format!("compile b.frag --to {format}"))
                .text()
        };
        ["\r", "\r\n"].into_iter().for_each(|end| assert_eq!(compile(end), compile("\n"), "{end:?}"));
    }
}

#[test]
fn so_does_every_form_of_an_included_file_and_of_standard_input() {
    let folder = Folder::new();
    let expected = folder.run("compile a.frag --to spirv").bytes();
    let (version, rest) = FRAGMENT.split_once('\n').unwrap();
    folder.write("b.frag", format!("{version}\n#include \"rest.h\""));
    for (form, bytes) in forms(rest) {
        assert!(folder.write("rest.h", bytes).run("compile b.frag --to spirv").bytes() == expected, "{form}");
    }
    let marked = format!("\u{feff}{}", FRAGMENT.replace('\n', "\r\n"));
    assert_eq!(folder.pipe(&marked, "compile - --stage frag --to spirv").bytes(), expected);
}

#[test]
fn what_cannot_be_read_is_named_with_its_fix() {
    let folder = Folder::new();
    let unmarked: Vec<u8> = FRAGMENT.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for (bytes, cause, fix) in [
        (FRAGMENT.replace("    ", "\u{a0}\u{a0}").into(), "a no-break space (U+00A0)", "use ordinary spaces"),
        (FRAGMENT.replace("// half way", "#include “a.h”").into(), "a curly quote (U+201C)", "write `\"`"),
        (unmarked, "a zero byte", "save it as UTF-8"),
    ] {
        let outcome = folder.write("b.frag", bytes).run("check b.frag");
        assert!(outcome.stderr.contains(fix), "{}", outcome.stderr);
        assert_eq!(outcome.stderr.matches("error:").count(), 1, "{}", outcome.stderr);
        outcome.fails(1, cause);
    }
}

#[test]
fn so_it_is_in_the_other_languages() {
    let folder = Folder::new();
    let assembly = folder.run("compile a.frag --to spirv-asm").text();
    for (name, text, cause, fix) in [
        ("b.wgsl", WGSL.replace("    ", "\u{a0}"), "a no-break space (U+00A0)", "use ordinary spaces"),
        ("b.spvasm", assembly.replace("  ", "\u{a0}"), "a no-break space (U+00A0)", "use ordinary spaces"),
        ("b.spvasm", assembly.replace("\"main\"", "“main”"), "a curly quote (U+201C)", "write `\"`"),
    ] {
        let outcome = folder.write(name, text).run(&format!("check {name}"));
        assert!(outcome.stderr.contains(fix), "{}", outcome.stderr);
        outcome.fails(1, cause);
    }
}
