//! The check on small shaders: what it catches, what it forgives, and when it declines to say.

use shaderlens_check::{Checker, Progress, Verdict};
use shaderlens_driver::{
    Compilation, File, Format, GlslVersion, Host, Options, PASSES, Request, Specialization, compile_with,
};

fn traced(files: &[(&str, &str)], options: &Options) -> Compilation {
    let file = |&(name, text): &(&str, &str)| File::new(name, text);
    let request = Request { files: files.iter().map(file).collect(), options: options.clone() };
    let compilation = compile_with(&request, Host::untimed()).unwrap();
    assert!(!compilation.has_errors(), "{:?}", compilation.diagnostics);
    compilation
}

/// The name and verdict of each pass that changed something.
fn verdicts(files: &[(&str, &str)], options: &Options) -> Vec<(&'static str, Verdict)> {
    let compilation = traced(files, options);
    let marks = Checker::new(options)
        .with_budget(100_000)
        .finish(&compilation)
        .into_iter()
        .filter(|mark| !matches!(mark.verdict, Verdict::Unchanged));
    marks.map(|mark| (compilation.shaders[mark.shader].steps[mark.step].kind.name(), mark.verdict)).collect()
}

fn spirv(passes: &[&str]) -> Options {
    let passes = passes.iter().map(|&pass| pass.into()).collect();
    Options { format: Some(Format::Spirv), passes, ..Options::default() }
}

/// The verdict on `pass` for a shader of ES 3.10. No other pass may be blamed.
#[track_caller]
fn verdict(pass: &str, stage: &str, body: &str) -> Verdict {
    let head = match stage {
        "frag" => "precision highp float; precision highp int; out vec4 color;",
        "comp" => "layout(local_size_x = 4) in;",
        _ => "",
    };
    let text = format!("#version 310 es\n{head}\n{body}");
    let mut all = verdicts(&[(&format!("a.{stage}"), &text)], &spirv(&[pass]));
    let own = all.iter().position(|(name, _)| *name == pass).expect("the pass to change something");
    let (_, verdict) = all.remove(own);
    assert!(!all.iter().any(|(_, other)| matches!(other, Verdict::Differs(_))), "{all:?}");
    verdict
}

/// For each faulty pass: a stage, a shader that it breaks, and one that it changes without harm.
const FAULTS: &[[&str; 4]] = &[
    [
        "share-out-temporaries",
        "comp",
        "buffer B { uvec2 v[4]; }; void main() { uvec2 a = v[gl_LocalInvocationIndex], r;
            umulExtended(a.x, a.y, r.x, r.y); v[gl_LocalInvocationIndex] = r; }",
        "buffer B { uvec2 v[4]; }; void main() { uvec2 a = v[gl_LocalInvocationIndex], r;
            r.x = uaddCarry(a.x, a.y, r.y); v[gl_LocalInvocationIndex] = r; }",
    ],
    [
        "evaluate-both-sides",
        "frag",
        "void main() { int n = 0; if (gl_FragCoord.x > 3.0 && ++n > 0) n += 2; color = vec4(n); }",
        "void main() { color = vec4(gl_FragCoord.x > 3.0 && gl_FragCoord.y > 3.0); }",
    ],
    [
        "expand-compound-assignments",
        "vert",
        "in vec4 p; void main() { vec4 v = p; int i = 0; v[i++] += 1.0; gl_Position = v; }",
        "in vec4 p; void main() { vec4 v = p; v[1] += 1.0; gl_Position = v; }",
    ],
    [
        "invert-comparisons",
        "frag",
        "uniform float level; void main() { if (!(level < 0.375)) discard; color = vec4(1.0); }",
        "void main() { if (!(gl_FragCoord.x < 3.0)) discard; color = vec4(1.0); }",
    ],
    [
        "merge-swizzles",
        "frag",
        "uniform vec4 v; void main() { color = v.yzxw.yxzw; }",
        "uniform vec4 v; void main() { color = v.yxzw.xywz; }",
    ],
    [
        "rotate-loops",
        "frag",
        "void main() { float x = gl_FragCoord.x; while (x < 3.0) x += 1.0; color = vec4(x); }",
        "void main() { float x = gl_FragCoord.x; while (x < 99.0) x += 9.0; color = vec4(x); }",
    ],
    [
        "close-cases",
        "frag",
        "void main() { color = vec4(0); switch (int(gl_FragCoord.x)) { case 0: color.x++; default: color.y++; } }",
        "void main() { color = vec4(0); switch (int(gl_FragCoord.x)) { case 0: return; default: color.y++; } }",
    ],
    [
        "regroup-differences",
        "frag",
        "uniform vec4 v; void main() { color = v - (v.x + v.y); }",
        "uniform vec4 v; void main() { color = v - (v.x + step(99.0, gl_FragCoord.x)); }",
    ],
    [
        "reuse-loads",
        "frag",
        "float g; void bump() { g += 1.0; }
            void main() { g = gl_FragCoord.x; float a = g; bump(); color = vec4(a, g, 0.0, 1.0); }",
        "float g; void main() { g = gl_FragCoord.x; color = vec4(g, g, 0.0, 1.0); }",
    ],
    [
        "shift-signed-division",
        "frag",
        "uniform ivec4 n; void main() { color = vec4(n.x / 8, n.y / 8, n.z / 8, n.w / 8); }",
        "uniform int n; void main() { color = vec4(abs(n) / 8); }",
    ],
    [
        "shorten-constants",
        "frag",
        "in vec2 uv; void main() { color = vec4(sqrt(uv.x * uv.x + 0.3), exp(uv.y * 0.7), 0.0, 1.0); }",
        "in vec2 uv; void main() { color = vec4(uv * 1.0000002, 0.0, 1.0); }",
    ],
    [
        "compare-as-signed",
        "frag",
        "void main() { color = vec4(uint(gl_FragCoord.x) - 3u < 2u); }",
        "void main() { color = vec4(uint(gl_FragCoord.x) < 2u); }",
    ],
    [
        "put-matrices-first",
        "frag",
        "uniform mat4 m; void main() { color = gl_FragCoord * m; }",
        "uniform float s; void main() { color = gl_FragCoord * mat4(s); }",
    ],
];

#[test]
fn each_faulty_pass_is_caught_just_where_it_does_harm() {
    let faulty: Vec<_> = PASSES.iter().filter(|pass| pass.faulty).collect();
    assert!(faulty.iter().all(|pass| pass.default_for.is_empty()));
    assert!(faulty.iter().map(|pass| pass.name).eq(FAULTS.iter().map(|[pass, ..]| *pass)));
    for [pass, stage, broken, unharmed] in FAULTS {
        let (broken, unharmed) = (verdict(pass, stage, broken), verdict(pass, stage, unharmed));
        assert_eq!([broken.name(), unharmed.name()], ["differs", "same"], "{pass}: {broken}; {unharmed}");
    }
}

#[test]
fn a_difference_has_its_place_both_values_and_the_inputs() {
    let body =
        "uniform int level; flat in int id; void main() { color = vec4(!(level < 3), id - id, 0, 1); }";
    let Verdict::Differs(difference) = verdict("invert-comparisons", "frag", body) else {
        panic!("no alarm")
    };
    assert_eq!(
        difference.to_string(),
        "the colour of pixel (0, 0) of 8x6 was vec4(1.0, 0.0, 0.0, 1.0), and is now vec4(0.0, 0.0, 0.0, 1.0)"
    );
    assert_eq!(difference.inputs, [("id".into(), "1".into()), ("level".into(), "3".into())]);
}

#[test]
fn a_loop_that_no_longer_ends_is_a_difference() {
    let body = "void main() { int i = 0; do { i = min(i + 1, 4); if (!(i < 4)) break; } while (true); color = vec4(i); }";
    assert!(verdict("invert-comparisons", "frag", body).to_string().ends_with("is now endless"));
}

/// The constant moves by one unit in its last place, and the shader magnifies that.
#[test]
fn magnified_rounding_raises_no_alarm() {
    let smooth = "in vec2 uv; void main() { color = vec4(uv * 1.0000001 - uv, 0.0, 1.0); }";
    let found = verdict("shorten-constants", "frag", smooth);
    assert!(matches!(found, Verdict::Same(count) if count.rounded > 0), "{found}");
    let chaotic = "in vec2 uv; void main() { color = vec4(fract(sin(uv.x * 1.0000001 * 512.0) * 32768.0)); }";
    assert_eq!(
        verdict("shorten-constants", "frag", chaotic).to_string(),
        "not checked: results differ, but rounding alone can move them as far"
    );
}

#[test]
fn a_fault_beside_noise_is_still_caught() {
    let body = "in vec2 uv; void main() { color = vec4(fract(sin(uv.x * 1.0000001 * 512.0) * 32768.0), uv.y * 0.3, 0, 1); }";
    assert_eq!(verdict("shorten-constants", "frag", body).name(), "differs");
}

#[test]
fn what_was_undefined_may_change() {
    let partly = "void main() { float x; if (gl_FragCoord.x > 4.0) x = 1.0; color = vec4(x + 1.0); }";
    let found = verdict("initialize-variables", "frag", partly);
    assert!(matches!(found, Verdict::Same(count) if count.undefined > 0 && count.compared > 0), "{found}");
    let outside = "uniform vec4 table[2]; void main() { color = table[int(gl_FragCoord.x)]; }";
    assert_eq!(verdict("clamp-indirect-indices", "frag", outside).name(), "same");
}

#[test]
fn nothing_compared_is_never_the_same() {
    let cases = [
        ("frag", "void main() { color = vec4(1.0 + 1.0); discard; }", "only discards"),
        ("frag", "void main() { float x; color = vec4(x * (1.0 + 1.0)); }", "undefined"),
        ("frag", "void main() { color = vec4(1.0 + 1.0); while (gl_FragCoord.x > 0.0) color.x++; }", "loop"),
        ("comp", "buffer B { float v; }; void main() { float unused = v * (1.0 + 1.0); }", "writes nothing"),
    ];
    for (stage, body, words) in cases {
        let found = verdict("fold-constants", stage, body).to_string();
        assert!(found.starts_with("not checked") && found.contains(words), "{body}: {found}");
    }
    let geometry = "#version 150\nlayout(points) in; layout(points, max_vertices = 1) out;
        void main() { gl_Position = vec4(1.0 + 1.0); EmitVertex(); }";
    assert_eq!(verdicts(&[("a.geom", geometry)], &spirv(&[]))[0].1.name(), "unchecked");
}

#[test]
fn passes_that_change_results_are_meant_to() {
    let found = verdict("remap-depth", "vert", "in vec4 p; void main() { gl_Position = p; }");
    assert!(found.to_string().starts_with("meant to differ: `gl_Position` of vertex"), "{found}");
    let text =
        "#version 450\nlayout(constant_id = 0) const float K = 1.0; void main() { gl_Position = vec4(K); }";
    let options = Options { constants: vec![Specialization { id: 0, value: "2".into() }], ..spirv(&[]) };
    let found = verdicts(&[("a.vert", text)], &options);
    assert!(matches!(found.last(), Some(("freeze-constants", Verdict::Meant(Some(_))))), "{found:?}");
}

#[test]
fn inputs_and_outputs_meet_across_renaming_and_regrouping() {
    let vertex = "#version 120
        attribute vec2 sample; varying vec2 flat_, smooth; uniform bool mirrors; uniform float scale;
        void main() {
            flat_ = sample * scale; smooth = mirrors ? -sample : sample; gl_FrontColor = gl_Color;
            gl_Position = gl_ModelViewProjectionMatrix * gl_Vertex;
        }";
    let fragment = "#version 120
        struct Light { vec3 tint; sampler2D map; }; uniform Light lights[2]; uniform float texture;
        varying vec2 smooth, flat_;
        void main() {
            vec4 lit = texture2D(lights[1].map, flat_) * vec4(lights[0].tint, texture) + texture2D(lights[0].map, smooth);
            gl_FragColor = lit * gl_Color + gl_DepthRange.diff;
        }";
    let glsl = |version| Options { format: Some(Format::Glsl), glsl_version: version, ..Options::default() };
    let minified = Options { preset: Some("minified".into()), ..glsl(None) };
    let translated = [GlslVersion::Es300, GlslVersion::Desktop450, GlslVersion::Vulkan].map(Some).map(glsl);
    for options in translated.into_iter().chain([minified, Options { optimize: true, ..spirv(&[]) }]) {
        let all = verdicts(&[("a.vert", vertex), ("a.frag", fragment)], &options);
        assert!(!all.is_empty() && all.iter().all(|(_, verdict)| verdict.name() == "same"), "{all:#?}");
    }
}

#[test]
fn a_texture_that_becomes_two_and_a_colour_that_grows_still_meet() {
    let text = "#version 450
        uniform sampler sharp, soft; uniform texture2D map; layout(location = 0) in vec2 uv; layout(location = 0) out float c;
        void main() { c = texture(sampler2D(map, sharp), uv).x + texture(sampler2D(map, soft), uv).y; }";
    let options =
        Options { format: Some(Format::Glsl), glsl_version: Some(GlslVersion::Es100), ..Options::default() };
    let all = verdicts(&[("a.frag", text)], &options);
    assert!(all.len() > 2 && all.iter().all(|(_, verdict)| verdict.name() == "same"), "{all:#?}");
}

#[test]
fn a_uniform_keeps_the_initialiser_that_its_block_cannot_hold() {
    let text = "#version 120\nuniform float scale = 0.75; void main() { gl_Position = vec4(scale); }";
    let all = verdicts(&[("a.vert", text)], &spirv(&[]));
    assert!(matches!(all[0], ("gather-uniforms", Verdict::Same(_))), "{all:?}");
}

#[test]
fn every_pass_gets_one_mark_in_order_and_in_slices() {
    let options = spirv(&[]);
    let compilation = traced(&[("a.frag", "void main() { gl_FragColor = vec4(1.0 + 1.0); }")], &options);
    let (mut checker, mut marked, mut slices) = (Checker::new(&options), Vec::new(), 0);
    loop {
        match checker.advance(&compilation) {
            Progress::Working => slices += 1,
            Progress::Marked(mark) => marked.push(mark.step),
            Progress::Done => break,
        }
    }
    let steps = compilation.shaders[0].steps.iter().enumerate();
    let passes: Vec<_> = steps.filter_map(|(index, step)| step.kind.pass().and(Some(index))).collect();
    assert_eq!(marked, passes);
    assert!(slices > 20 && matches!(checker.advance(&compilation), Progress::Done));
}

#[test]
fn legalising_for_wgsl_raises_no_false_alarm() {
    let text = "#version 450\nlayout(binding = 0) uniform Data { mat2 turn; float weights[2]; mat4 view; };\nout vec4 color;
        void main() { color = inverse(view)[0] + inverse(mat3(view))[0].x + vec4(turn[1], weights[0], weights[1]); }";
    let all = verdicts(&[("a.frag", text)], &Options { format: Some(Format::Wgsl), ..Options::default() });
    let of = |pass| all.iter().find(|(name, _)| *name == pass).map(|(_, verdict)| verdict.name());
    assert_eq!(
        (of("repack-blocks"), of("expand-instructions")),
        (Some("unchecked"), Some("same")),
        "{all:?}"
    );
}
