//! Lowering, on trees that no pass has touched.

use shaderlens_base::{Diagnostics, Sources, Stage};
use shaderlens_ir::Module;
use shaderlens_judges::{Suite, Verdict, corpus, spirv_tools};
use shaderlens_lower::{Options, Target, lower};

fn compile(text: &str, stage: Stage, target: Option<Target>) -> Verdict<(Module, Sources)> {
    let (mut sources, mut diagnostics) = (Sources::default(), Diagnostics::default());
    let ast = shaderlens_front::parse_text(&mut sources, text, stage, &mut diagnostics);
    let module =
        if diagnostics.has_errors() { None } else { lower(&ast, &Options { target }, &mut diagnostics) };
    match module {
        Some(module) => Ok((module, sources)),
        None => Err(diagnostics.as_slice().iter().map(|diagnostic| diagnostic.message.as_str()).collect()),
    }
}

/// Checks that spirv-val takes the binary, and that spirv-as makes the same binary from the text.
fn judge(module: &Module) -> Verdict {
    let words = module.to_words();
    spirv_tools::validate(&words)?;
    spirv_tools::round_trips(&module.to_listing().text, &words)
}

fn compute(globals: &str, body: &str, target: Option<Target>) -> Verdict<(Module, Sources)> {
    let text = format!(
        "#version 450\n{globals}\nlayout(local_size_x = 1) in;\n\
         layout(binding = 0) buffer Data {{ int x; }};\nvoid main() {{\n{body}\n}}\n"
    );
    compile(&text, Stage::Compute, target)
}

fn refusal(globals: &str, body: &str, target: Option<Target>) -> String {
    compute(globals, body, target).map(drop).expect_err("a refusal")
}

fn repeat(count: usize, piece: impl Fn(usize) -> String) -> String {
    (1..=count).map(piece).collect()
}

#[test]
fn hard_cases_are_as_recorded_and_valid_for_every_target() {
    let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/shaders");
    for entry in folder.read_dir().expect("the folder of shaders") {
        let path = entry.expect("a shader").path();
        let name = path.file_name().and_then(|name| name.to_str()).expect("a plain name");
        let stage = name.rsplit('.').next().and_then(Stage::from_name).expect("a stage");
        let text = std::fs::read_to_string(&path).expect("a readable shader");
        for &target in Target::ALL {
            let verdict = compile(&text, stage, Some(target)).and_then(|(mut module, sources)| {
                if target == Target::Vulkan10 {
                    insta::assert_snapshot!(name, module.to_listing().text, name);
                }
                judge(&module)?;
                module.add_debug_info(&sources);
                judge(&module)
            });
            assert_eq!(verdict, Ok(()), "{name} for {target}");
        }
    }
}

#[test]
fn gl_resources_stay_as_written() {
    let text = "struct Light { vec4 tint; sampler2D shadow; };\nuniform Light light;\nuniform bool dim;\n\
                vec4 base = gl_Color;\nvec4 shade(Light lit) { return texture2D(lit.shadow, base.xy) * lit.tint; }\n\
                void main() { if (dim) gl_FragColor = shade(light); }";
    let (module, _) = compile(&format!("#version 110\n{text}"), Stage::Fragment, None).unwrap();
    insta::assert_snapshot!(module.to_listing().text);
}

#[test]
fn any_checked_tree_is_lowered() {
    let cases =
        corpus::khronos().into_iter().step_by(5).chain(corpus::threejs()).filter(|case| case.is_valid());
    Suite::new(cases.chain(corpus::own("draw")).chain(corpus::own("compute"))).run(|case| {
        case.shaders.iter().try_for_each(|shader| {
            let (module, _) = compile(&shader.text, shader.stage, None)?;
            let words = module.to_words();
            spirv_tools::round_trips(&module.to_listing().text, &words)
        })
    });
}

#[test]
fn the_target_is_the_oldest_that_serves() {
    let chosen = |globals, body| Target::of(compute(globals, body, None).unwrap().0.version);
    let subgroups = "#extension GL_KHR_shader_subgroup_basic : require";
    assert_eq!(chosen(subgroups, "x = 1;"), Target::Vulkan10);
    assert_eq!(chosen(subgroups, "x = int(gl_SubgroupSize);"), Target::Vulkan11);
    assert_eq!(
        refusal(subgroups, "x = int(gl_SubgroupSize);", Some(Target::Vulkan10)),
        "this needs the target `vulkan1.1` or later, but the target is `vulkan1.0`"
    );
}

#[test]
fn instructions_point_at_their_source() {
    let (mut module, sources) = compute("", "x = 7;\nx = (x + 1) * 3;", None).unwrap();
    module.add_debug_info(&sources);
    let listing = module.to_listing();
    let source_of = |opcode: &str| {
        let holds = |mapping: &&shaderlens_base::Mapping| {
            listing.text[mapping.start as usize..mapping.end as usize].contains(opcode)
        };
        listing.map.iter().find(holds).map(|mapping| sources.text(mapping.source))
    };
    assert_eq!(source_of("OpIAdd"), Some("x + 1"));
    assert_eq!(source_of("OpStore"), Some("x = 7"));
    let lines = listing.text.lines().filter(|line| line.contains("OpLine"));
    let numbers: Vec<_> = lines.filter_map(|line| line.split_whitespace().nth(2)).collect();
    assert_eq!(numbers, ["5", "6", "7", "8"]);
}

#[test]
fn a_long_source_is_embedded_in_pieces() {
    let (mut module, sources) = compute(&format!("// {}", "é\"".repeat(100_000)), "x = 1;", None).unwrap();
    module.add_debug_info(&sources);
    assert!(module.to_listing().text.contains("OpSourceContinued"));
    assert_eq!(spirv_tools::validate(&module.to_words()), Ok(()));
}

#[test]
fn names_outlast_the_removal_of_their_namesakes() {
    let (mut module, _) = compute("", "{ int a = x + 1; } { int a = x + 2; x = a; }", None).unwrap();
    let before = module.to_listing().text;
    let named = |&id: &_| module.name(id) == Some("a");
    let first = module.descendants(shaderlens_ir::Section::Functions.id()).find(named).unwrap();
    module.remove(first);
    let kept: Vec<_> = before.lines().filter(|line| !line.contains("%a ")).collect();
    assert_eq!(kept.len() + 2, before.lines().count());
    assert_eq!(module.to_listing().text.lines().collect::<Vec<_>>(), kept);
    assert_eq!(judge(&module), Ok(()));
}

#[test]
fn chains_inside_chains_keep_within_the_depth_of_control_flow() {
    let chain = repeat(6, |n| format!("if (x == {n}) x = 0; else "));
    let body = format!("{}x = 1;{}", format!("{chain}{{").repeat(100), "}".repeat(100));
    let (module, _) = compute("", &body, None).unwrap();
    let mut open = Vec::new();
    let mut deepest = 0;
    for id in module.descendants(shaderlens_ir::Section::Functions.id()) {
        if module[id].op == shaderlens_ir::spirv::Op::SelectionMerge {
            open.extend(module.operand_ids(id));
            deepest = deepest.max(open.len());
        }
        open.pop_if(|merge| *merge == id);
    }
    assert!(deepest < 300, "{deepest} levels for 600 arms");
    assert_eq!(spirv_tools::validate(&module.to_words()), Ok(()));
}

#[test]
fn huge_arrays_take_loops() {
    let globals = "struct Big { bvec2 cells[1000][1000]; };\n\
                   layout(std140, binding = 1) buffer A { Big a; };\nlayout(std430, binding = 2) buffer B { Big b; };";
    let (module, _) = compute(globals, "Big own = a; b = own; a = b; x = int(a == b);", None).unwrap();
    assert!(module.code_size() < 400, "{} instructions", module.code_size());
    assert_eq!(judge(&module), Ok(()));
}

#[test]
fn an_element_of_an_array_of_ray_queries_cannot_be_passed() {
    let text = "#version 460\n#extension GL_EXT_ray_query : require\nlayout(local_size_x = 1) in;\n\
                void stop(rayQueryEXT query) { rayQueryTerminateEXT(query); }\n\
                void main() { rayQueryEXT both[2]; stop(both[1]); }";
    assert_eq!(
        compile(text, Stage::Compute, None).map(drop),
        Err("SPIR-V can pass a whole array of ray queries, but not a part of one".into())
    );
}

#[test]
fn what_vulkan_forbids_is_refused() {
    for (extension, code, words) in [
        (
            "buffer_reference",
            "layout(buffer_reference) buffer R { int a; }; flat in R r; void main() {}",
            "cannot hold a reference",
        ),
        (
            "shader_image_load_formatted",
            "uniform iimage2D m; void f(iimage2D q) { imageAtomicAdd(q, ivec2(0), 1); } void main() { f(m); }",
            "whose format is `r32i` or `r32ui`",
        ),
        (
            "ray_query",
            "void f(accelerationStructureEXT a) {} void main() { f(accelerationStructureEXT(uvec2(0))); }",
            "cannot keep a constructed handle",
        ),
        (
            "nonuniform_qualifier",
            "uniform texture2D t; uniform sampler s; void f(sampler2D q) {} void main() { f(nonuniformEXT(sampler2D(t, s))); }",
            "cannot keep a constructed handle",
        ),
    ] {
        let text = format!("#version 460\n#extension GL_EXT_{extension} : require\n{code}");
        let refusal = compile(&text, Stage::Fragment, None).map(drop).expect_err(code);
        assert!(refusal.contains(words), "{refusal}");
    }
}

#[test]
fn a_string_ends_at_a_zero() {
    let printf = "#version 450\n#extension GL_EXT_debug_printf : require\nvoid main() { debugPrintfEXT(\"a\0bcde\"); }";
    let (module, _) = compile(printf, Stage::Fragment, None).unwrap();
    assert!(module.to_listing().text.contains("OpString \"a\"\n"));
    assert_eq!(judge(&module), Ok(()));
}

#[test]
fn what_outgrows_spirv_is_refused() {
    let doubling = repeat(24, |n| format!("struct S{n} {{ S{} a, b; }};\n", n - 1));
    assert_eq!(
        refusal(&format!("struct S0 {{ int a; }};\n{doubling}"), "S24 a, b; x = int(a == b);", None),
        "copying or comparing structs this large takes more than 262144 steps, which is the limit"
    );
    assert_eq!(
        refusal("", &format!("x = int[](0{})[x];", ", 1".repeat(70_000)), None),
        "this needs 70001 operands in one instruction, but the limit for SPIR-V is 65532"
    );
    assert_eq!(
        refusal(&repeat(66_000, |n| format!("shared int g{n};")), "", None),
        "the shader has 66001 global variables, but the limit for SPIR-V is 65530"
    );
}
