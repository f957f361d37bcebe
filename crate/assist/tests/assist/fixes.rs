//! The commonest mistakes have fixes, and taking them leaves a shader that compiles.

use shaderlens_base::Severity;

use crate::{HEAD, caret_in};

/// Takes the first error's fix until there are no errors.
fn mended(text: &str) -> String {
    let mut text = text.to_owned();
    for _ in 0..4 {
        let compilation =
            shaderlens_driver::compile(&caret_in(&[("a.frag", &text), ("b.glsl", "")]).0).unwrap();
        let Some(error) = compilation.diagnostics.iter().find(|it| it.severity == Severity::Error) else {
            return text;
        };
        let fix = error.fix.as_ref().unwrap_or_else(|| panic!("no fix for \"{}\" in\n{text}", error.message));
        text.replace_range(compilation.sources.locate(fix.span).unwrap().1, &fix.replacement);
    }
    panic!("the fixes do not end in\n{text}")
}

#[test]
fn in_statements() {
    let shader = |body| {
        format!(
            "{HEAD}struct S {{ float gain; }} s;\nfloat f(float x) {{ return x; }}\nvoid main() {{ {body} }}"
        )
    };
    for (wrong, right) in [
        ("float level; levle = 1.0;", "float level; level = 1.0;"),
        ("s.gian = smoothstpe(0., 1., .5);", "s.gain = smoothstep(0., 1., .5);"),
        ("flaot x;", "float x;"),
        ("float x = 1.0\nx = 2.0\n", "float x = 1.0;\nx = 2.0;\n"),
        ("float x = f(1.0;", "float x = f(1.0);"),
        ("float x = 1;", "float x = 1.0;"),
        ("float x = s.gain * 2;", "float x = s.gain * 2.0;"),
        ("s.gain += 1; if (s.gain > 0) {}", "s.gain += 1.0; if (s.gain > 0.0) {}"),
        ("f(1); pow(s.gain, 2);", "f(1.0); pow(s.gain, 2.0);"),
        ("clamp(s.gain, 0, 1);", "clamp(s.gain, 0.0, 1.0);"),
        ("int i; float x = i;", "int i; float x = float(i);"),
        ("int i; s.gain *= i; f(i);", "int i; s.gain *= float(i); f(float(i));"),
        ("int i; i += s.gain > 0. ? 1 : 0; i += 2.0;", "int i; i += s.gain > 0. ? 1 : 0; i += 2;"),
        ("int i; float x; i += x;", "int i; float x; i += int(x);"),
        ("float\u{a0}x\u{a0}= −1.0;", "float x = -1.0;"),
    ] {
        assert_eq!(mended(&shader(wrong)), shader(right));
    }
}

#[test]
fn in_whole_shaders() {
    for (wrong, added) in [
        ("uniform float x;\nvoid main() {}", "float;\nuniform float x;"),
        ("#version 300 es\nuniform sampler3D volume;\nvoid main() {}", " sampler3D;\nuniform"),
        ("void main() { dFdx(gl_FragCoord.x); }", "#extension GL_OES_standard_derivatives : enable\n"),
        ("#include “b.glsl”\nvoid main() {}", "#include \"b.glsl\"\n"),
        ("struct S { int m; }\nvoid main() {}", "};\nvoid"),
        (
            "#version 450\n#extension GL_EXT_debug_printf : enable\nvoid main() { debugPrintfEXT(“a”); }",
            "(\"a\")",
        ),
    ] {
        let text = mended(wrong);
        assert!(text.contains(added), "{text}");
    }
}
