//! What each pass makes of the fragment shaders in `cases/PASS.txt`.
//!
//! A case starts with `=== changes`, `=== keeps` or `=== refuses`, then perhaps `after A,B` for passes to run first,
//! or `with ID=VALUE` for a specialisation constant. Its text follows [`HEADER`], unless it is SPIR-V.

use std::fmt::Write;
use std::path::Path;

use shaderlens_base::Stage;
use shaderlens_driver::{File, Format, Host, Level, Options, PASSES, Request, Specialization, compile_with};

const HEADER: &str = "#version 320 es
#extension GL_EXT_control_flow_attributes : require
precision highp float;
precision highp int;
layout(set = 0, binding = 0) uniform highp sampler2D image;
layout(location = 0) in float x;
layout(location = 1) in vec4 v;
layout(location = 2) flat in int n;
layout(location = 0) out vec4 color;
";

#[test]
fn every_pass() {
    let for_spirv = PASSES.iter().filter(|pass| pass.targets.formats().any(|format| format == Format::Spirv));
    for pass in for_spirv.filter(|pass| pass.level() == Level::Ir && !pass.faulty) {
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/cases/{}.txt", pass.name));
        let cases = std::fs::read_to_string(path).unwrap_or_else(|_| panic!("{} has no cases", pass.name));
        assert!(
            cases.contains("=== changes") && cases.contains("=== keeps"),
            "{} lacks a kind of case",
            pass.name
        );
        let report: String = cases.split("=== ").skip(1).map(|case| run_case(pass.name, case)).collect();
        insta::with_settings!({prepend_module_to_snapshot => false, omit_expression => true}, {
            insta::assert_snapshot!(pass.name, report);
        });
    }
}

fn run_case(pass: &str, case: &str) -> String {
    let (heading, text) = case.split_once('\n').expect("a heading");
    let earlier = heading.split_once(" after ").into_iter().flat_map(|(_, names)| names.split(','));
    let given = heading.split_once(" with ").and_then(|(_, constant)| constant.split_once('='));
    let options = Options {
        format: Some(Format::Spirv),
        pipeline: Some(earlier.chain([pass]).map(str::to_owned).collect()),
        constants: given
            .iter()
            .map(|&(id, value)| Specialization { id: id.parse().unwrap(), value: value.into() })
            .collect(),
        ..Options::default()
    };
    let header = if text.starts_with("OpCapability") { "" } else { HEADER };
    let request =
        Request { files: vec![File::shader("case", format!("{header}{text}"), Stage::Fragment)], options };
    let compilation = compile_with(&request, Host { verify: true, ..Host::untimed() }).unwrap();
    let mut report = format!("=== {case}");
    if heading.starts_with("refuses") {
        assert!(compilation.has_errors(), "{pass} accepts\n{case}");
        return compilation
            .diagnostics
            .iter()
            .fold(report, |report, error| format!("{report}--- {}\n", error.message));
    }
    assert!(!compilation.has_errors(), "{pass}: {:?} in\n{case}", compilation.diagnostics);
    let shader = &compilation.shaders[0];
    let (last, step) = (shader.steps.len() - 1, shader.steps.last().unwrap());
    assert_eq!(step.changed, heading.starts_with("changes"), "{pass}: {:?} in\n{case}", step.remarks);
    if step.changed {
        write!(report, "--- diff\n{}--- remarks\n", compilation.step_diff(shader, last).unwrap().text)
            .unwrap();
    }
    for remark in &step.remarks {
        let source = compilation
            .sources
            .locate(remark.span)
            .map(|(file, range)| &compilation.sources[file].text[range]);
        let excerpt: String =
            source.and_then(|source| source.lines().next()).unwrap_or_default().chars().take(40).collect();
        writeln!(report, "{} [{excerpt}]", remark.message).unwrap();
    }
    report
}
