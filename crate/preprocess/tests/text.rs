//! Source text in; tokens and messages out.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use shaderlens_base::{Diagnostic, Diagnostics, Dialect, Sources, Span, Stage, limits};
use shaderlens_preprocess::{IncludeRequest, Options, Preprocessed, TokenKind, preprocess};

const FILES: [(&str, &str); 7] = [
    ("plain.h", "plain __LINE__"),
    ("lib/once.h", "#pragma once\nonce"),
    ("guarded.h", "// A guard.\n#ifndef GUARD\n#define GUARD\n#include \"guarded.h\"\nguarded\n#endif\n"),
    ("half.h", "#ifndef HALF\n#define HALF\n#endif\nhalf"),
    ("cycle.h", "#include \"cycle.h\""),
    ("open.h", "#if 1\n"),
    ("version.h", "#version 450\n"),
];

struct Run {
    source: String,
    sources: Sources,
    shader: Preprocessed,
    diagnostics: Vec<Diagnostic>,
}

fn run_with(source: &str, options: Options<'_>) -> Run {
    let mut sources = Sources::default();
    let file = sources.add("main", source);
    let mut diagnostics = Diagnostics::default();
    let mut includer = |request: IncludeRequest<'_>| {
        let (name, text) = FILES.into_iter().find(|file| file.0 == request.path).ok_or("no such file")?;
        Ok((name.to_owned(), text.into()))
    };
    let shader = preprocess(&mut sources, file, &options, &mut includer, &mut diagnostics);
    Run { source: source.to_owned(), sources, shader, diagnostics: diagnostics.into_sorted() }
}

fn run(source: &str) -> Run {
    run_with(source, Options { stage: Some(Stage::Fragment), ..Options::default() })
}

impl Run {
    fn tokens(&self) -> String {
        let names = &self.shader.names;
        let spellings = self.shader.tokens.iter().filter_map(|token| match token.kind {
            TokenKind::Name(symbol) | TokenKind::Number(symbol) => Some(names[symbol].to_owned()),
            TokenKind::String(symbol) => Some(format!("\"{}\"", &names[symbol])),
            TokenKind::Punct(punct) => Some(punct.to_string()),
            TokenKind::Invalid => Some("<invalid>".to_owned()),
            TokenKind::End => None,
        });
        spellings.collect::<Vec<_>>().join(" ")
    }

    fn messages(&self) -> Vec<String> {
        self.diagnostics.iter().map(|found| format!("{}: {}", found.severity, found.message)).collect()
    }

    fn texts(&self, spans: impl IntoIterator<Item = Span>) -> Vec<&str> {
        spans.into_iter().map(|span| self.sources.text(span)).collect()
    }

    fn listing(&self) -> String {
        self.shader.listing(&self.sources).text
    }
}

#[track_caller]
fn gives(source: &str, tokens: &str) {
    let run = run(source);
    assert_eq!((run.tokens().as_str(), run.messages()), (tokens, vec![]), "{source}");
}

/// The source gives exactly one message, which starts with `message`.
#[track_caller]
fn says(source: &str, message: &str) -> Run {
    let run = run(source);
    let messages = run.messages();
    assert!(matches!(&messages[..], [only] if only.starts_with(message)), "{messages:?}");
    run
}

/// As [`says`], and the message's fix gives `mended`, which is then free of messages.
#[track_caller]
fn mends(source: &str, message: &str, mended: &str) {
    let faulty = says(source, message);
    let fix = faulty.diagnostics[0].fix.as_ref().expect("a fix");
    let mut text = faulty.source.clone();
    text.replace_range(faulty.sources.locate(fix.span).expect("a place").1, &fix.replacement);
    assert_eq!((text.as_str(), run(&text).messages()), (mended, vec![]));
}

#[test]
fn tokens_are_the_longest_that_fit() {
    gives("a+++b<<=c^^d", "a ++ + b <<= c ^^ d");
    gives("1.e-3f .5 0xe+1 1.0.xx 1e+x 2u", "1.e-3f .5 0xe + 1 1.0 . xx 1e + x 2u");
    gives(r#"f("a \" // b")"#, r#"f ( "a \" // b" )"#);
    gives("a/*/ é */b// ü\rc\r\nd", "a b c d");
    gives("\u{feff}#version 300 es\r\n/* */ # /* */ define A /*\n*/ 1\nA", "1");
    says("a /* b", "error: this comment is never closed");
}

#[test]
fn line_continuations_join_anything() {
    let run =
        run("#version 300 es\nfl\\\noat +\\\r\n= \\\nx\\\n;// a \\\n b\n#def\\\nine F\\\n(a) a\nF(__LINE__)");
    assert_eq!((run.tokens().as_str(), run.messages()), ("float += x ; 11", vec![]));
    let spans = run.shader.tokens[..4].iter().map(|token| token.span);
    assert_eq!(run.texts(spans), ["fl\\\noat", "+\\\r\n=", "x", ";"]);
    assert_eq!(
        says("#version 330\na\\\nb", "warning: `#version 330` has no line continuation").tokens(),
        "ab"
    );
    gives("#version 330\n#extension GL_ARB_shading_language_420pack : enable\na\\\nb", "ab");
    gives("#version 330\n/* a \\\n b \\\n */ c", "c");
    says("#version 330\n/* a \\\n */ b\\\nc", "warning: `#version 330` has no line continuation");
    says("#version 450\na \\ \nb", "error: `\\` joins lines only when");
}

#[test]
fn characters_from_documents_are_named_and_mended() {
    mends("a\u{a0}b\n\u{a0}\u{a0}c\u{200b};", "error: this is a no-break space (U+00A0)", "a b\n  c;");
    mends("a – b", "error: `–` is a dash (U+2013)", "a - b");
    mends("a；", "error: `；` is a full-width character", "a;");
    says("a “", "error: `“` is a curly quote");
    says("цвет", "error: `ц` (U+0446) is not ASCII");
    says("1.#INF", "error: `#` can stand only at the start of a line");
    says("#define S(a) #a\nS(x)", "error: GLSL has no `#` operator");
    gives("#if 0\n“ it's \u{a0} \"\n#endif\n#define UNUSED @\n#pragma ¤\na", "a");
}

#[test]
fn macros_are_rescanned_but_never_within_themselves() {
    gives("#define x (x + 1)\n#define T(e) e\n#define F(e) T(e)\nF(x)", "( x + 1 )");
    gives("#define a b\n#define b a\na b", "a b");
    gives("#define f(a) a*g\n#define g(a) f(a)\nf(2)(9)", "2 * 9 * g");
    gives("#define f(a) [a]\n#define g f\ng /* */\n(f(1)) f;", "[ [ 1 ] ] f ;");
    gives("#define f(a) [a]\n#define open f(open\nopen)", "[ open ]");
    gives("#define f(a, b) b a\n#define pair 1, 2\nf((x, y), pair) f(,)", "1 , 2 ( x , y )");
    gives("#define f() 1\n#define g (a) a\nf() g", "1 ( a ) a");
    gives("#define f(a, b) a b\nf(1,\n#if defined(f)\n2\n#else\n3\n#endif\n)", "1 2");
    says("#define f(a, b)\nf(1)", "error: the macro `f` takes 2 arguments, but is given 1");
    says("#define f(a)\nf((1)", "error: the arguments of the macro `f` have no closing `)`");
}

#[test]
fn pasting_comes_before_expansion() {
    let cat =
        "#version 330\n#define CAT(a, b) a ## b\n#define X(a, b) CAT(a, b)\n#define N 3\n#define vec3 V\n";
    gives(
        &format!("{cat}CAT(vec, N) X(vec, N) CAT(, N) CAT(a,) CAT(,) CAT(a b, c d) CAT(+, =)"),
        "vecN V 3 a a bc d +=",
    );
    gives("#version 330\n#define T(a, b, c) x a ## b ## c\nT(1,,3) T(,,3) T(1,2,3)", "x 13 x 3 x 123");
    says(&format!("{cat}CAT(a, +)"), "error: pasting `a` and `+` does not give one token");
    says("#version 300 es\n#define C(a) a ## 1\nC(x)", "error: GLSL ES has no `##`");
    says("#version 330\n#define C(a) a ##", "error: `##` needs a token on each side");
}

#[test]
fn definitions_are_checked() {
    gives("#define F(a) (a  + 1)\n#define F( a )(a /**/+ 1)\n#undef NONE\n#define a__b\nF(2)", "( 2 + 1 )");
    mends(
        "#define A 1\n#define A 2",
        "error: the macro `A` is already defined",
        "#define A 1\n#undef A\n#define A 2",
    );
    says("#define A a+b\n#define A a +b", "error: the macro `A` is already defined, with other spacing");
    says("#define GL_MINE", "error: cannot `#define` `GL_MINE`");
    says("#undef __LINE__", "error: cannot `#undef` `__LINE__`: it is predefined");
    says("#define F(a, a)", "error: this macro already has a parameter `a`");
    says("#define F(...)", "error: a macro cannot take a variable number");
    mends("#defien A", "error: there is no directive `#defien`", "#define A");
}

#[test]
fn the_callers_macros_come_first() {
    let defines = ["A", "B=2 + 3", "F(x)=[x]", "E="].map(String::from);
    let options = Options { stage: Some(Stage::Vertex), defines: &defines, ..Options::default() };
    let run = run_with("#version 300 es\nA F(B) E", options);
    assert_eq!((run.tokens().as_str(), run.messages()), ("1 [ 2 + 3 ]", vec![]));
}

#[test]
fn conditions_follow_c() {
    let true_ones = [
        "1 + 2 * 3 == 7 && (1 + 2) * 3 == 9",
        "10 - 4 - 3 == 3 && -7 / 2 == -3 && 7 % 4 == 3",
        "1 << 2 + 1 == 8 && (6 & 3 | 8 ^ 1) == 11 && -8 >> 1 == -4",
        "010 == 8 && 0x1F == 31 && 3u == 3 && ~0 == -1 && !!5 == 1",
        "1 || 1 / 0 || UNDEFINED",
        "!(0 && UNDEFINED) && defined GL_ES && !defined(X) && __VERSION__ <= 100",
    ];
    for condition in true_ones {
        gives(&format!("#if {condition}\nyes\n#else\nno\n#endif"), "yes");
    }
    gives("#version 110\n#if UNDEFINED == 0\nyes\n#endif", "yes");
    says("#if UNDEFINED\n#endif", "error: `UNDEFINED` is not a macro");
    says("#if 1 % 0\n#endif", "error: division by zero");
    says("#if 1 << 64\n#endif", "error: a shift must be");
    says("#if 1.5\n#endif", "error: `#if` takes only integers");
    says("#if (1\n#endif", "error: expected `)`");
    says("#if 1)\n#endif", "error: unexpected text");
}

#[test]
fn one_branch_is_taken() {
    gives("#if 0\na\n#elif 1\nb\n#elif 1 / 0\nc\n#else\nd\n#endif", "b");
    gives(
        "#if 0\n#if junk\n#else\n#endif junk\n/*\n#endif\n*/ x #endif\n// #endif\n#junk\n/**/#else\nb\n#endif",
        "b",
    );
    mends("#ifdef A", "error: this conditional has no `#endif`", "#ifdef A\n#endif\n");
    says("#if 0\n#if 1\n#else\n#else\n#endif\n#endif", "error: `#else` cannot follow `#else`");
    says("#endif", "error: this `#endif` has no `#if`");
    says("#error needs  A/**/B", "error: #error needs A B");
}

#[test]
fn lines_are_numbered_by_version() {
    gives("__LINE__\r\n__LINE__\r__LINE__\n#line 10 + 1 7\n__LINE__ __FILE__", "1 2 3 11 7");
    gives("#version 150\n#line 10\n__LINE__", "11");
    gives("#version 330\n#line 10 \"a.h\"\n__LINE__", "10");
    gives("#define F(a) __LINE__ a\nF(__LINE__\n)", "3 2");
    says("#line -1", "error: the numbers of `#line`");
}

#[test]
fn a_faulty_version_is_the_only_error() {
    let first_line = "error: `#version 300 es` must be on the very first line, but a";
    mends("\n  #version 300 es\nx", first_line, "#version 300 es\nx");
    mends("// Hi.\n#version 300 es\nx", first_line, "#version 300 es\n// Hi.\nx");
    assert_eq!(run("\n#version 300 es\n__VERSION__").tokens(), "300");
    gives("// Hi.\n\n#version 450 compatibility\nGL_compatibility_profile GL_ES", "1 GL_ES");
    mends("#define A\n#version 450", "error: `#version` must come before", "#version 450\n#define A");
    mends("#version 300", "error: version 300 is GLSL ES", "#version 300 es");
    mends("#version 300es", "error: there is no GLSL version `300es`", "#version 300 es");
    mends("#version 4.5", "error: there is no GLSL version", "#version 450");
    mends("#version 330 es", "error: version 330 has no profile `es`", "#version 330");
    mends("#version 100 es", "error: version 100 takes no profile", "#version 100");
    says("#include \"version.h\"", "error: `#version` must be in the shader itself");
}

#[test]
fn extensions_depend_on_the_version() {
    gives("GL_EXT_frag_depth GL_ARB_gpu_shader5 GL_none", "1 GL_ARB_gpu_shader5 GL_none");
    assert_eq!(
        says("#extension GL_X_y : require\na", "error: the extension `GL_X_y` is not supported").tokens(),
        ""
    );
    assert_eq!(says("#extension GL_X_y : enable\na", "warning: the extension `GL_X_y`").tokens(), "a");
    mends(
        "#version 300 es\n#extension GL_EXT_frag_depth : enable",
        "warning: the extension",
        "#version 300 es\n",
    );
    says("#extension all : enable", "error: `#extension all` takes only");
    let mesh = "#version 460\n#extension GL_EXT_mesh_shader : enable\n";
    says(
        &format!("{mesh}SetMeshOutputsEXT(3, 1);"),
        "error: mesh, task and ray-tracing pipeline shaders are not",
    );
    says(&format!("{mesh}a"), "warning: the extension");
}

#[test]
fn a_late_extension_is_refused_where_drivers_refuse_it() {
    says("a;\n#extension all : warn", "warning: `#extension` should come before");
    says("a {\n#extension all : warn\n}", "error: `#extension` must come before");
    says("#version 300 es\na;\n#extension all : warn", "error: `#extension` must come before");
    says("#version 450\na;\n#extension all : warn", "warning: `#extension` should come before");
}

#[test]
fn files_are_included() {
    gives("\n#include \"plain.h\"\n#define P \"plain.h\"\n#include P\n__LINE__", "plain 1 plain 1 5");
    gives("#include <lib/once.h>\n#include \"lib/once.h\"", "once");
    gives("#include <half.h>\n#include <half.h>", "half half");
    gives(
        "#include <guarded.h>\n#include <guarded.h>\n#undef GUARD\n#include <guarded.h>",
        "guarded guarded",
    );
    says("#include \"cycle.h\"", "error: `cycle.h` includes itself without end");
    says("#include \"open.h\"", "error: this conditional has no `#endif`");
    assert_eq!(says("a\n#include \"gone.h\"", "error: cannot include `gone.h`: no such file").tokens(), "");
}

#[test]
fn length_is_not_depth() {
    gives(&format!("#if 0{} == 50000\nyes\n#endif", " + 1".repeat(50_000)), "yes");
    gives(&format!("#if {}1{}\nyes\n#endif", "-(".repeat(50_000), ")".repeat(50_000)), "yes");
    gives(&format!("{}yes\n{}", "#if 1\n".repeat(20_000), "#endif\n".repeat(20_000)), "yes");
    let chain: String = (0..20_000).map(|n| format!("#define M{n} M{}\n", n + 1)).collect();
    gives(&format!("{chain}M0"), "M20000");
}

#[test]
fn limits_are_refused_by_name() {
    let nested = |depth| format!("#define F(a) a\n{}x{}", "F(".repeat(depth), ")".repeat(depth));
    gives(&nested(limits::MACRO_NESTING), "x");
    says(&nested(limits::MACRO_NESTING + 1), "error: macro arguments are nested more than");
    let doubling: String = (0..64).map(|n| format!("#define M{n} M{0} M{0}\n", n + 1)).collect();
    says(&format!("{doubling}#define M64\nM0"), "error: macros expand to more than");
    let pasting =
        format!("#version 450\n#define P(a) a##a\n#define Q(a) P(a)\n{}x{}", "Q(".repeat(64), ")".repeat(64));
    says(&pasting, "error: macros expand to more than");
    says(&"#include <plain.h>\n".repeat(limits::INCLUDES + 1), "error: a shader can carry out at most");
    says(&" ".repeat(limits::SOURCE_BYTES + 1), "error: the shader and the files it includes are larger");
}

#[test]
fn the_stage_is_told_from_the_code() {
    let cases = [
        ("gl_Position = p;", Stage::Vertex, false),
        ("#define UNUSED gl_Position\n#if 0\ngl_Position\n#endif\ndiscard;", Stage::Fragment, false),
        ("layout(vertices = 3) out; gl_Position", Stage::TessControl, false),
        ("int vertices = 3; gl_Position", Stage::Vertex, false),
        ("gl_Position = gl_TessCoord * gl_TessLevelOuter;", Stage::TessEvaluation, false),
        ("gl_Position; EmitVertex();", Stage::Geometry, false),
        ("layout(local_size_x = 1) in;", Stage::Compute, false),
        ("#pragma shader_stage( vertex )", Stage::Vertex, false),
        ("out vec4 color;", Stage::Fragment, true),
        ("gl_Position gl_FragColor", Stage::Vertex, true),
    ];
    for (source, stage, in_doubt) in cases {
        let Run { shader, diagnostics, .. } = run_with(source, Options::default());
        assert_eq!((shader.stage, diagnostics.len()), (stage, in_doubt.into()), "{source}");
    }
}

#[test]
fn the_dialect_is_told_from_the_code() {
    let cases = [
        ("layout(binding = (1), set = 0) uniform", Dialect::Vulkan),
        ("int set; layout(binding = set) uniform", Dialect::Gl),
        ("gl_VertexIndex", Dialect::Vulkan),
        ("uniform utexture2DArray t;", Dialect::Vulkan),
        ("uniform sampler2D sampler; texture2D(sampler, p);", Dialect::Gl),
        ("struct sampler { int a; }; uniform sampler s;", Dialect::Gl),
        ("#extension GL_EXT_buffer_reference : require", Dialect::Vulkan),
        ("#ifdef VULKAN\ngl_VertexIndex\n#endif", Dialect::Gl),
    ];
    for (source, dialect) in cases {
        assert_eq!(run(&format!("#version 450\n{source}")).shader.dialect, dialect, "{source}");
    }
    assert_eq!(run("#version 300 es\ngl_VertexIndex").shader.dialect, Dialect::Gl);
    gives("#version 450\n#ifndef VULKAN\n#error\n#endif\nVULKAN gl_VertexIndex", "100 gl_VertexIndex");
}

#[test]
fn shadertoy_code_is_wrapped() {
    let run = run_with(
        "void mainImage() {\n#if HW_PERFORMANCE\nat(__LINE__, __VERSION__)\n#endif\n}",
        Options::default(),
    );
    assert_eq!((run.shader.stage, run.messages()), (Stage::Fragment, vec![]));
    assert!(
        run.tokens()
            .contains("out vec4 shadertoy_output ; void mainImage ( ) { at ( 3 , 300 ) } void main ( )")
    );
    assert!(self::run("#define mainImage(o, u) o++").tokens().contains("shadertoy_color ++ ;"));
    assert_eq!(
        self::run("uniform float iTime; void mainImage() { return iTime; }")
            .tokens()
            .matches("float iTime ;")
            .count(),
        1
    );
    gives("mainImage main", "mainImage main");
}

#[test]
fn errors_in_the_shadertoy_epilogue_move_to_the_users_code() {
    let run = run("void mainImage() { {}");
    let moved = |word: &str| {
        let mut spans = run.shader.tokens.iter().rev().map(|token| token.span);
        let span = spans.find(|&span| run.sources.text(span) == word).expect("a token of the epilogue");
        let mut diagnostic = Diagnostics::default().error(span, "wrong").clone();
        run.shader.record.explain(&mut diagnostic, &run.sources);
        diagnostic.span
    };
    assert_eq!([moved("mainImage"), moved("main")], [Span::new(6, 15), Span::new(21, 22)]);
}

#[test]
fn a_shadertoy_channel_gets_the_type_that_its_use_needs() {
    let cases = [
        ("texture(iChannel1, p.xy / iResolution.xy)", "sampler2D"),
        ("texture(iChannel1, vec2(dot(p, p), p.z), 1.0)", "sampler2D"),
        ("texture(iChannel1, uv * length(p) + s.size)", "sampler2D"),
        ("texture(iChannel1, reflect(p, normal(uv)))", "samplerCube"),
        ("textureLod(iChannel1, -q, 0.0)", "samplerCube"),
        ("texture(iChannel1, s.direction)", "samplerCube"),
        ("texture(iChannel1, (p + 0.5) / 32.0)", "sampler3D"),
        ("texelFetch(iChannel1, ivec3(p), 0)", "sampler3D"),
        ("triplanar(iChannel1, p)", "sampler2D"),
        ("sky(p, iChannel1)", "samplerCube"),
    ];
    for (call, ty) in cases {
        let source = format!(
            "struct S {{ vec3 direction; float size; }}; vec3 normal(vec2 uv); vec4 triplanar(sampler2D t, vec3 p);
            vec4 sky(vec3 p, in samplerCube t); void mainImage(vec2 uv) {{ vec3 p = f(1, 2), q; S s; {call}; }}"
        );
        assert!(run(&source).tokens().contains(&format!("{ty} iChannel1 ;")), "{call}");
    }
}

#[test]
fn the_record_holds_what_the_user_wrote() {
    let run = run("#define A B\n#define B 1\n#define F(x) (x)\nF(A + y)\n#if 0\nno\n#endif");
    let record = &run.shader.record;
    assert_eq!(run.texts(record.expansions.iter().map(|expansion| expansion.span)), ["F(A + y)", "A"]);
    assert_eq!(run.texts(record.skipped.iter().copied()), ["\nno\n"]);
    let spans = run.shader.tokens.iter().map(|token| token.span);
    assert_eq!(run.texts(spans), ["F(A + y)", "A", "+", "y", "F(A + y)", ""]);
    let mut diagnostic = Diagnostics::default().error(run.shader.tokens[1].span, "wrong").clone();
    record.explain(&mut diagnostic, &run.sources);
    assert_eq!(diagnostic.notes[0].message, "in the expansion of the macro `A`");
}

#[test]
fn comments_know_their_neighbours() {
    let run = run("a // one\n/* two */ b\n#define C // three\n");
    let places = run
        .shader
        .comments
        .iter()
        .map(|comment| (run.sources.text(comment.span), comment.after, comment.before));
    assert_eq!(places.collect::<Vec<_>>(), [("// one", Some(2), 20), ("/* two */", None, 20)]);
}

#[test]
fn the_listing_keeps_lines_and_tokens_apart() {
    let source = "#define NEG -x\n#define SAT(a) clamp(a, 0., 1.)\n#pragma debug(on)\nvoid f() { // Hi.\n    y = -NEG;\n\n\n\tz=SAT(y*2.);\n}";
    let expected =
        "#version 100\n#pragma debug(on)\nvoid f() {\n    y = - - x;\n\n\tz=clamp(y * 2., 0., 1.);\n}\n";
    assert_eq!(run(source).listing(), expected);
}

const PIECES: [&str; 44] = [
    "\n#define ",
    "\n#define F(a,b) ",
    "\n#define A ",
    "\n#undef ",
    "\n#if ",
    "\n#ifdef ",
    "\n#elif ",
    "\n#else\n",
    "\n#endif\n",
    "\n#line ",
    "\n#pragma ",
    "\n#include <guarded.h>\n",
    "\n#version 450\n",
    "\n",
    "\r",
    " ",
    "\\\n",
    "\\",
    "F(",
    "F",
    "A",
    "a",
    "b",
    "defined",
    "__LINE__",
    "mainImage",
    "texture(iChannel0,",
    "(",
    ")",
    ",",
    "##",
    "#",
    "-",
    "+",
    "=",
    "1",
    "1e",
    ".",
    "/",
    "*",
    "\"",
    "é",
    "\u{a0}",
    ";",
];

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_text_gives_errors_or_a_listing_with_the_same_tokens(
        pieces in prop::collection::vec(prop::sample::select(&PIECES[..]), 0..24),
    ) {
        let first = run(&format!("#version 450\n{}", pieces.concat()));
        let listing = first.listing();
        if first.messages().iter().all(|message| message.starts_with("warning")) {
            prop_assert_eq!(run(&listing).tokens(), first.tokens());
        }
    }
}
