//! What each pass makes of the programs in `cases/PASS.txt`.
//!
//! A program starts with `=== changes`, `=== keeps` or `=== refuses`, then perhaps `to VERSION` and
//! `after OTHER-PASS`. Each of its stages starts with a line such as `--- frag`.

use std::fmt::Write;
use std::path::Path;

use shaderlens_base::Stage;
use shaderlens_passes::{GlslVersion, Level, PASSES, Pass};

use crate::Program;

#[test]
fn every_pass() {
    for pass in PASSES.iter().filter(|pass| pass.level() == Level::Ast) {
        let path =
            Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/passes/cases/{}.txt", pass.name));
        let cases = std::fs::read_to_string(path).unwrap_or_else(|_| panic!("{} has no cases", pass.name));
        assert!(
            cases.contains("=== changes") && cases.contains("=== keeps"),
            "{} lacks a kind of case",
            pass.name
        );
        let report: String = cases.split("=== ").skip(1).map(|case| run_case(pass, case)).collect();
        insta::with_settings!({prepend_module_to_snapshot => false, omit_expression => true}, {
            insta::assert_snapshot!(pass.name, report);
        });
    }
}

fn run_case(pass: &Pass, case: &str) -> String {
    let mut parts = case.split("\n--- ");
    let heading = parts.next().expect("a heading");
    let stages = parts.filter_map(|part| part.split_once('\n'));
    let mut program =
        Program::new(stages.map(|(stage, text)| (Stage::from_name(stage).expect("a stage"), text)));
    program.version = heading.split(' ').find_map(GlslVersion::from_name);
    if let Some((_, earlier)) = heading.split_once(" after ") {
        assert!(program.run(earlier));
        program.remarks.clear();
    }
    let before = program.texts();
    let changed = program.run(pass.name);
    let mut report = format!("=== {heading}\n{}", before.concat());
    assert_eq!(program.diagnostics.has_errors(), heading.starts_with("refuses"), "{}: {case}", pass.name);
    if heading.starts_with("changes") {
        assert!(changed && !program.remarks.is_empty(), "{} says nothing of\n{case}", pass.name);
        write!(report, "--- becomes\n{}--- remarks\n", program.texts().concat()).unwrap();
        program.remarks.iter().for_each(|remark| writeln!(report, "{}", remark.message).unwrap());
        reads_back(pass, &program);
    } else if heading.starts_with("keeps") {
        assert_eq!((changed, program.texts()), (false, before), "{}", pass.name);
    }
    for diagnostic in program.diagnostics.as_slice() {
        writeln!(report, "{}: {}", diagnostic.severity, diagnostic.message).unwrap();
    }
    report + "\n"
}

fn reads_back(pass: &Pass, program: &Program) {
    if pass.targets.includes(crate::GLSL) || pass.name == "set-version" {
        for ast in &program.shaders {
            Program::new([(ast.language.stage, program.text(ast).as_str())]);
        }
    }
}
