//! How diagnostics look.

use crate::Folder;

#[test]
fn a_diagnostic_shows_its_line_notes_and_fix() {
    let source = "#define SIZE 1\n#define SIZE 2\nvoid main() {\n\t/* é */ float level = 1;\n}\n";
    let check =
        |line_end| Folder::new().write("m.vert", source.replace('\n', line_end)).run("check m.vert").stderr;
    insta::assert_snapshot!(check("\n"));
    assert_eq!([check("\r\n"), check("\r")], [check("\n"), check("\n")]);
}

#[test]
fn each_commands_help_starts_with_its_summary() {
    let folder = Folder::new();
    let help = folder.run("--help").text();
    let listed = help.lines().skip_while(|&line| line != "Commands:").skip(1);
    let commands = Vec::from_iter(listed.map_while(|line| line.trim().split_once(' ')));
    assert!(commands.len() > 10, "{help}");
    for (name, summary) in commands.into_iter().filter(|&(name, _)| name != "help") {
        assert_eq!(folder.run(&format!("{name} -h")).text().lines().next(), Some(summary.trim()));
    }
}

#[test]
fn a_long_line_is_shown_only_around_the_fault() {
    let source =
        format!("void main() {{ float x = 1.0{} @ {}; }}", " + 1.0".repeat(9000), "+ 2.0 ".repeat(9000));
    let outcome = Folder::new().pipe(&source, "check - --stage vert");
    assert!(outcome.stderr.starts_with("<stdin>:1:54029: error: "), "{}", outcome.stderr);
    assert!(outcome.stderr.len() < 1000);
}

#[test]
fn a_long_name_is_shortened() {
    let outcome = Folder::new().pipe(&format!("#error {}", "é".repeat(50_000)), "check - --stage vert");
    assert!(outcome.status == 1 && outcome.stderr.len() < 2000);
}

#[test]
fn control_characters_never_reach_the_terminal() {
    let folder = Folder::new();
    let hidden = "\x1b[2J \u{9b}2J \x07 \u{202e}";
    let error = folder.pipe(&format!("#error {hidden}\n"), "check - --stage vert").stderr;
    let source = format!("void main() {{ gl_Position = vec4(1.0 + 2.0); /* {hidden} */ }}");
    let trace = folder.pipe(&source, "compile - --stage vert --to spirv --trace").stderr;
    for shown in [error, trace] {
        assert!(shown.contains("␛[2J"), "{shown}");
        assert!(!shown.contains(['\x1b', '\u{9b}', '\x07', '\u{202e}']));
    }
}

#[test]
fn an_error_at_the_very_end_has_a_place() {
    for (source, place) in [("void main() {", "1:"), ("void main() {\r\n", ""), ("/*", "1:1")] {
        Folder::new().pipe(source, "check - --stage vert").fails(1, &format!("<stdin>:{place}"));
    }
}
