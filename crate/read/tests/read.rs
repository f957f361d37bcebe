//! What the reader says about bad modules, and the corners of good ones. The `read` suite has the outside judges.

use std::fmt::Write;

use shaderlens_base::{Diagnostics, Stage, limits};
use shaderlens_ir::{Module, Section};
use shaderlens_read as read;

const GLOBALS: &str = r#"OpCapability Shader
%glsl = OpExtInstImport "GLSL.std.450"
OpMemoryModel Logical GLSL450
OpEntryPoint Vertex %main "main"
%void = OpTypeVoid
%bool = OpTypeBool
%int = OpTypeInt 32 1
%float = OpTypeFloat 32
%vec2 = OpTypeVector %float 2
%pointer = OpTypePointer Function %float
%procedure = OpTypeFunction %void
%yes = OpConstantTrue %bool
%one = OpConstant %float 1
%two = OpConstant %int 2
%pair = OpConstantComposite %vec2 %one %one
"#;

/// A module with `code` in its entry point, or before it as far as a line of `---` follows.
fn around(code: &str) -> String {
    let (globals, body) = code.split_once("---\n").unwrap_or(("", code));
    let start =
        "%main = OpFunction %void None %procedure\n%entry = OpLabel\n%local = OpVariable %pointer Function";
    format!("{GLOBALS}{globals}{start}\n{body}OpReturn\nOpFunctionEnd\n")
}

/// The module, or each error with the text that it points at.
fn from_text(text: &str) -> Result<Module, String> {
    let mut diagnostics = Diagnostics::default();
    read::text(text, 1, &mut diagnostics).ok_or_else(|| {
        diagnostics.as_slice().iter().fold(String::new(), |report, error| {
            let fix = error.fix.as_ref().map_or(String::new(), |fix| format!(" ({})", fix.title));
            let place = &text[error.span.start as usize - 1..error.span.end as usize - 1];
            format!("{report}[{place}] {}{fix}\n", error.message)
        })
    })
}

fn sample() -> Vec<u8> {
    from_text(&around("OpStore %local %one\n")).unwrap().to_bytes()
}

#[test]
fn faults_in_text() {
    let mut report = String::new();
    for case in include_str!("faults.txt").split("=== ").skip(1) {
        let (title, code) = case.split_once('\n').unwrap();
        writeln!(report, "=== {title}\n{}", from_text(&around(code)).expect_err(title)).unwrap();
    }
    insta::assert_snapshot!(report);
}

#[test]
fn a_loop_comes_round_only_by_its_continue_target() {
    let code = "OpBranch %loop\n%loop = OpLabel\nOpLoopMerge %end %next None\nOpBranch %body\n\
                %next = OpLabel\nOpBranchConditional %yes %body %end\n%body = OpLabel\nOpBranch %loop\n%end = OpLabel\n";
    let refusal = from_text(&around(code)).map(drop).unwrap_err();
    assert!(refusal.contains("does not go by its continue target"), "{refusal}");
}

#[test]
fn what_is_written_keeps_the_order_of_sections() {
    let notes = "OpModuleProcessed \"by hand\"\nOpDecorate %glsl RelaxedPrecision\n%void =";
    let module = from_text(&around("").replacen("%void =", notes, 1)).unwrap();
    assert_eq!(read::binary(&module.to_bytes()).map(drop), Ok(()));
}

#[test]
fn faults_in_binaries() {
    let whole = sample();
    let with =
        |word: usize, value: u32| [&whole[..word * 4], &value.to_le_bytes(), &whole[word * 4 + 4..]].concat();
    let cases = [
        Vec::new(),
        whole[..12].to_vec(),
        whole[..20].to_vec(),
        whole[..30].to_vec(),
        whole[..36].to_vec(),
        whole[..84].to_vec(),
        whole[..whole.len() - 4].to_vec(),
        with(1, 0x1_0700),
        with(3, u32::MAX),
        with(3, 2),
        with(5, 17),
        with(6, 999),
    ];
    insta::assert_snapshot!(cases.map(|bytes| read::binary(&bytes).unwrap_err().to_string()).join("\n"));
}

#[test]
fn a_module_that_is_cut_anywhere_is_refused() {
    let whole = sample();
    assert!((0..whole.len()).all(|end| read::binary(&whole[..end]).is_err_and(|error| error.offset <= end)));
}

#[test]
fn numbers_have_the_bits_that_spirv_as_gives() {
    let cases = [
        ("OpTypeFloat 16", "0.3", [0x34cc].as_slice()),
        ("OpTypeFloat 16", "-0x1p-24", &[0x8001]),
        ("OpTypeFloat 16", "0x1p+16", &[0x7c00]),
        ("OpTypeFloat 64", "0x1.8p+1024", &[0, 0x7ff8_0000]),
        ("OpTypeFloat 64", "-.5e1", &[0, 0xc014_0000]),
        ("OpTypeFloat 16 BFloat16KHR", "1.5", &[0x3fc0]),
        ("OpTypeFloat 8 MXInt8EXT", "-0x1p-6", &[0xff]),
        ("OpTypeInt 16 1", "0xffff", &[u32::MAX]),
        ("OpTypeInt 16 0", "010", &[8]),
        ("OpTypeInt 64 1", "-9223372036854775808", &[0, 1 << 31]),
        ("OpTypeInt 64 0", "!1 !2", &[1, 2]),
    ];
    for (ty, number, words) in cases {
        let module = from_text(&around(&format!("%t = {ty}\n%c = OpConstant %t {number}\n---\n"))).unwrap();
        let operands = module.operands(module.last(Section::Globals.id()).unwrap());
        let found: Vec<_> =
            operands[operands.len() - words.len()..].iter().filter_map(|it| it.word()).collect();
        assert_eq!(found, words, "{number}");
    }
}

#[test]
fn listings_keep_ids_and_lead_back_to_their_lines() {
    let line = "%4000000 = OpFNegate %float %one";
    let text = around(&format!("{line} ; a comment\n%sum=OpFAdd %float\n  %4000000 %one\n"));
    let listing = from_text(&text).unwrap().to_listing();
    assert!(listing.text.contains("%sum = OpFAdd %float %4000000 %one\n"), "{}", listing.text);
    let piece =
        listing.map.iter().find(|piece| listing.text[piece.start as usize..piece.end as usize] == *line);
    let source = piece.unwrap().source;
    assert_eq!(&text[source.start as usize - 1..source.end as usize - 1], line);
}

#[test]
fn the_version_is_stated_or_else_the_newest_that_fits() {
    let version = |text: &str| from_text(text).unwrap().version.0;
    let unlisted =
        "%global = OpTypePointer Private %float\n%x = OpVariable %global Private\n---\nOpStore %x %one\n";
    assert_eq!(version(&format!("; SPIR-V\n; Version: 1.2\n{}", around(""))), 2);
    assert_eq!((version(&around("")), version(&around(unlisted))), (6, 3));
}

#[test]
fn instructions_of_a_newer_grammar_are_written_back_as_they_were() {
    let code = "!0x00047000 %float %50 %one\nOpStore %local %50\n!0x00037001 %two 7\n";
    let text = format!(
        "OpCapability !7999\n{}",
        around(code).replacen("%glsl", "OpExtension \"SPV_new\"\n%glsl", 1)
    );
    let module = from_text(&text).unwrap();
    let bytes = module.to_bytes();
    assert!(module.is_opaque() && module.to_words().windows(3).any(|it| it[0] == 0x4_7000 && it[2] == 50));
    let without_bound = |module: Module| module.to_bytes().split_off(16);
    assert_eq!(without_bound(read::binary(&bytes).unwrap()), bytes[16..]);
    assert_eq!(without_bound(from_text(&read::disassemble(&bytes).unwrap()).unwrap()), bytes[16..]);
}

#[test]
fn choosing_an_entry_point_drops_what_only_the_others_use() {
    let mut module = from_text(include_str!("../../../tests/spirv/hlsl-pair.spvasm")).unwrap();
    let stages = |module: &Module| Vec::from_iter(read::entry_points(module).into_iter().map(|it| it.stage));
    assert_eq!(stages(&module), [Some(Stage::Vertex), Some(Stage::Fragment)]);
    read::keep_entry_point(&mut module, 0);
    let text = module.to_listing().text;
    assert_eq!(stages(&module), [Some(Stage::Vertex)]);
    assert!(
        text.contains("%twice") && !["PSMain", "%texture", "OpTypeImage"].iter().any(|it| text.contains(it))
    );
}

#[test]
fn nesting_has_a_limit_and_length_has_none() {
    let nested = |depth: u32| {
        let open = |at| {
            format!(
                "OpSelectionMerge %end{at} None\nOpBranchConditional %yes %in{at} %end{at}\n%in{at} = OpLabel\n"
            )
        };
        let close = |at| format!("OpBranch %end{at}\n%end{at} = OpLabel\n");
        from_text(&around(&(0..depth).map(open).chain((0..depth).rev().map(close)).collect::<String>()))
    };
    assert!(nested(limits::SPIRV_NESTING).is_ok());
    assert!(nested(limits::SPIRV_NESTING + 1).unwrap_err().contains("deeper than the limit"));
    let function = |at: u32| {
        let call =
            if at == 0 { String::new() } else { format!("%c{at} = OpFunctionCall %void %f{}\n", at - 1) };
        format!(
            "%f{at} = OpFunction %void None %procedure\n%l{at} = OpLabel\n{call}OpReturn\nOpFunctionEnd\n"
        )
    };
    assert!(from_text(&around(&((0..10_000).rev().map(function).collect::<String>() + "---\n"))).is_ok());
    let doubled =
        (1..40).map(|at| format!("%s{at} = OpTypeStruct %s{0} %s{0}\n", at - 1)).collect::<String>();
    let error = from_text(&around(&format!("%s0 = OpTypeStruct %int\n{doubled}---\n"))).unwrap_err();
    assert!(error.contains("members at all depths"), "{error}");
}
