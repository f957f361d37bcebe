//! Listing, choosing and tracing passes.

use crate::Folder;

#[test]
fn every_listed_pass_can_be_chosen_for_its_targets() {
    let folder = Folder::new();
    let (listed, table) = (folder.run("passes --json").json(), folder.run("passes").text());
    assert!(!listed.as_array().unwrap().is_empty());
    for pass in listed.as_array().unwrap() {
        let name = pass["name"].as_str().unwrap();
        assert!(table.contains(name));
        assert!(pass["level"] == "ast" || pass["level"] == "ir");
        assert!(pass["changes_results"].is_boolean() && pass["faulty"].is_boolean());
        for format in pass["targets"].as_array().unwrap() {
            let outcome = folder
                .run(&format!("compile a.frag --to {} --passes {name} --trace", format.as_str().unwrap()));
            assert!(
                outcome.status == 0 && outcome.stderr.contains(name),
                "{name} {format}: {}",
                outcome.stderr
            );
        }
    }
}

#[test]
fn a_trace_shows_remarks_and_diffs_and_leaves_the_output_alone() {
    let folder = Folder::new();
    let line = "compile a.frag --to glsl --pipeline fold-constants,fold-constants";
    let traced = folder.run(&format!("{line} --trace"));
    assert_eq!(traced.stdout, folder.run(line).bytes());
    let without_time = |line: &str| match line.rsplit_once(", ") {
        Some((rest, _)) if line.starts_with("==") => format!("{rest})\n"),
        _ => format!("{line}\n"),
    };
    insta::assert_snapshot!(traced.stderr.lines().map(without_time).collect::<String>());
}

#[test]
fn a_misspelt_pass_is_the_calls_fault() {
    Folder::new()
        .run("compile a.frag --to glsl --passes fold-constant")
        .fails(2, "did you mean `fold-constants`");
}

#[test]
fn a_check_marks_each_pass_and_stops_at_a_wrong_one() {
    let folder = Folder::new();
    let sound = folder.run("compile a.vert a.frag --to spirv -O --check -o out");
    assert_eq!((sound.status, folder.list("out").len()), (0, 2), "{}", sound.stderr);
    assert!(
        sound.stderr.contains("a.frag: fold-constants: same on the sampled inputs ("),
        "{}",
        sound.stderr
    );
    folder.write("edge.frag", "uniform int level; void main() { gl_FragColor = vec4(!(level < 7)); }");
    let wrong = folder.run("compile edge.frag --to glsl --passes invert-comparisons --check");
    assert!(wrong.stderr.contains("    with level = 7\n"), "{}", wrong.stderr);
    wrong.fails(1, "`invert-comparisons` changes what edge.frag computes");
}
