//! What is left of GLSL, on the tree and as text.

use insta::assert_snapshot;
use shaderlens_driver::{Format, Options};
use shaderlens_reduce::Test;

use super::*;

const FRAGMENT: &[(&str, &str)] = &[("a.frag", SHADER)];

#[test]
fn keeps_a_call_and_nothing_around_it() {
    assert_snapshot!(keeping(FRAGMENT, &["sqrt"], defined()), @r#"
    #version 300 es

    void main() {
        sqrt(1.0);
    }
    "#);
}

#[test]
fn removes_members_parameters_and_elements() {
    assert_snapshot!(keeping(FRAGMENT, &["light.reach", "falloff(lights"], defined()), @r#"
    #version 300 es

    struct Light {
        highp float reach;
    };

    uniform Light lights;

    void falloff(Light light) {
        light.reach;
    }

    void main() {
        falloff(lights);
    }
    "#);
}

#[test]
fn shrinks_vectors_and_arrays() {
    let shader = "#version 450
        uniform vec4 first[40]; uniform mat4 second;
        void main() { gl_Position = first[1].wwww * second[2].x; }";
    assert_snapshot!(keeping(&[("a.vert", shader)], &["first", "* second"], Settings::default()), @r#"
    #version 450

    uniform float first;
    uniform float second;

    void main() {
        1.0 * second;
    }
    "#);
}

#[test]
fn replaces_expressions_by_the_values_that_they_had() {
    let shader = "#version 300 es
        precision highp float; uniform float u; out float color;
        void main() { float x = u; for (int i = 0; i < 3; i++) x = x * 2.0 + 1.0; color = x * x; }";
    let inputs = Inputs { values: [("u".into(), vec![3.0])].into(), ..inputs() };
    let settings = Settings { inputs: Some(inputs.clone()), ..Settings::default() };
    let colour = |request: &Request| {
        let job = shaderlens_reduce::Reference::new(request, &inputs)?.job().run().ok()?;
        Some(job.colours()[0][0])
    };
    let reducer = reduce(program(&[("a.frag", shader)]), settings, |it| colour(&it.request) == Some(961.0));
    assert_snapshot!(text(reducer.best()), @r#"
    #version 300 es

    out highp float color;

    void main() {
        color = 961.0;
    }
    "#);
}

const PAIR: &[(&str, &str)] = &[
    (
        "a.vert",
        "#version 300 es\nin vec4 position; out vec2 uv; void main() { uv = cos(position.xy); gl_Position = position; }",
    ),
    ("a.frag", SHADER),
];

#[test]
fn drops_or_empties_a_stage() {
    assert_snapshot!(keeping(PAIR, &["cos"], Settings::default()), @r#"
    #version 300 es

    void main() {
        cos(1.0);
    }
    "#);
    assert_snapshot!(keeping(PAIR, &["cos"], Settings { drops_stages: false, ..defined() }), @r#"
    --- a.vert
    #version 300 es

    void main() {
        cos(1.0);
    }
    --- a.frag
    #version 300 es

    void main() {}
    "#);
}

#[test]
fn keeps_preprocessor_text_that_matters() {
    assert_snapshot!(keeping(FRAGMENT, &["GLOW(sum)"], Settings::default()), @r#"
    #version 300 es
    #define GLOW(x)
    void main() {
        GLOW(sum)
    }
    "#);
    let shader = "#ifdef GL_ES\n#if 0\nnever\n#elif 1\n#pragma kept  so\n#endif\n#else\nother\n#endif\nvoid main() {}\n";
    assert_snapshot!(keeping(&[("a.vert", shader)], &["kept  so"], Settings::default()), @r#"
    #pragma kept  so
    void main() {}
    "#);
}

#[test]
fn inlines_included_files_or_reduces_them() {
    let files = [
        (
            "a.vert",
            "#version 450\n#include \"lib/wave.glsl\"\nvoid main() { gl_Position = vec4(wave(2.0)); }\n",
        ),
        ("lib/wave.glsl", "#include \"more.glsl\"\nfloat wave(float x) { return sin(x * RATE); }\n"),
        ("lib/more.glsl", "#define RATE 3.0\nconst int other = 1;\n"),
    ];
    assert_snapshot!(keeping(&files, &["sin"], Settings::default()), @r#"
    #version 450

    void main() {
        sin(1.0);
    }
    "#);
    assert_snapshot!(keeping(&files, &["sin", "#include \"lib/wave.glsl\"", "--- lib/wave"], Settings::default()), @r#"
    --- a.vert
    #version 450
    #include "lib/wave.glsl"
    void main() { }
    --- lib/wave.glsl
    void wave() { sin(1); }
    "#);
}

#[test]
fn reduces_a_shader_with_an_error() {
    let wrong = SHADER.replace("light.reach", "light.rich");
    let test = Test::Error("member called `rich`".into());
    let reducer = reduce(program(&[("a.frag", &wrong)]), Settings::default(), |it| test.holds(&it.request));
    assert_snapshot!(text(reducer.best()), @r#"
    #version 300 es
    precision highp float;
    struct Light { vec3 tint; };
    void falloff(Light light) {
        light.rich;
    }
    "#);
}

#[test]
fn offers_invalid_candidates_only_if_allowed() {
    let settings = Settings { allows_invalid: true, ..Settings::default() };
    let reducer = reduce(program(FRAGMENT), settings, |candidate| text(candidate).contains("sqrt"));
    assert_snapshot!(text(reducer.best()), @r#"
    #version 300 es
    sqrt
    "#);
}

#[test]
fn takes_any_text() {
    for wrong in [
        "",
        "}}{ é\u{feff} \"x",
        "#if\n#else",
        "#define F(",
        "/* x",
        "x = ) ; ( , ] \\",
        "#endif\n#include x",
    ] {
        for name in ["a.frag", "a.wgsl", "a.spvasm", "a.mesh"] {
            let settings = Settings { allows_invalid: true, strips_names: true, ..defined() };
            let reducer = reduce(program(&[(name, wrong)]), settings, |it| it.bytes() >= wrong.len() / 2);
            assert!(reducer.best().bytes() <= wrong.len() + 1, "{}", text(reducer.best()));
        }
    }
}

#[test]
fn strips_names_and_lists_those_that_the_test_needs() {
    let settings = Settings { strips_names: true, ..defined() };
    let reducer = reduce(program(FRAGMENT), settings, |it| {
        ["struct", "switch", "brightness", "#define"].iter().all(|word| text(it).contains(word))
    });
    assert_eq!(reducer.private_words(), ["brightness"]);
    assert_snapshot!(text(reducer.best()), @r#"
    #version 300 es
    precision highp float;
    #define brightness
    struct { vec3 v1; };
    void f1() {
        switch (1) {
        }
    }
    void main() {
    }
    "#);
}

#[test]
fn strips_wgsl_and_knows_its_own_words() {
    let shader = "@group(0) @binding(0) var textureSecret: texture_storage_2d<rgba8unorm, write>;
        @compute @workgroup_size(1) fn paint(@builtin(global_invocation_id) place: vec3u) {
            let glow = unpack4x8unorm(place.x);
            textureStore(textureSecret, place.xy, glow);
        }";
    let settings = Settings { strips_names: true, ..Settings::default() };
    let reducer = reduce(program(&[("a.wgsl", shader)]), settings, |it| {
        ["textureStore(", "let glow = unpack", "@builtin(global"].iter().all(|word| text(it).contains(word))
    });
    assert_eq!(reducer.private_words(), ["glow"], "{}", text(reducer.best()));
}

#[test]
fn any_line_ends_give_the_same_result() {
    let reduced = |end| {
        let shader = SHADER.replace('\n', end);
        keeping(&[("a.frag", &shader)], &["GLOW(sum)"], Settings::default()).replace(end, "\n")
    };
    assert_eq!([reduced("\r\n"), reduced("\r")], [reduced("\n"), reduced("\n")]);
}

#[test]
fn reduces_to_what_a_wrong_pass_needs() {
    let shader = SHADER.replace("step++;", "if (sum.x > 9.0 && ++step > 1) break;\nstep++;");
    let passes = vec!["evaluate-both-sides".into()];
    let options = Options { format: Some(Format::Spirv), passes, ..Options::default() };
    let request = Request { options, ..program(&[("a.frag", &shader)]) };
    let test = Test::for_first_wrong_pass(&request, None).unwrap();
    assert_eq!(test, Test::PassChanges("evaluate-both-sides".into()));
    assert!(!Test::PassChanges("prune-unused-functions".into()).holds(&request));
    assert_snapshot!(text(reduce(request, defined(), |it| test.holds(&it.request)).best()), @r#"
    #version 300 es

    out highp float color;

    void main() {
        color = 0.0;
        int step = 0;
        while (step < 4) {
            color -= 1.0;
            color > 1.0 && ++step > 1;
            step++;
        }
    }
    "#);
}

#[test]
fn long_chains_take_few_tests() {
    let sum = format!("{}sin(u){}", "u + ".repeat(700), " + u".repeat(700));
    let arms = "if (u < 0.5) { gl_PointSize = u; } else ".repeat(300);
    let shader = format!("uniform float u; void main() {{ {arms} if (u > 2.0) gl_Position = vec4({sum}); }}");
    let reducer = reduce(program(&[("a.vert", &shader)]), Settings::default(), |it| text(it).contains("sin"));
    assert!(reducer.tests() < 150 && reducer.best().lines() <= 5, "{} tests", reducer.tests());
}

#[test]
fn a_pass_may_change_a_result_only_on_given_values() {
    let shader = "#version 300 es
        uniform highp int key;
        out highp vec4 color;
        void main() { int count = 0; key > 0 || ++count > 0; color = vec4(key * 3 == 111111 ? count : 0); }";
    let passes = vec!["evaluate-both-sides".into()];
    let options = Options { format: Some(Format::Spirv), passes, ..Options::default() };
    let request = Request { options, ..program(&[("a.frag", shader)]) };
    let given = Inputs { values: [("key".into(), vec![37037.0])].into_iter().collect(), ..inputs() };
    let test = Test::for_first_wrong_pass(&request, Some(&given)).unwrap();
    assert_eq!(test, Test::PassChanges("evaluate-both-sides".into()));
    assert!(test.holds_on(&request, Some(&given)) && !test.holds(&request));
}
