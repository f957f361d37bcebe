//! `reduce`, and the running of a user's command.

use std::time::Duration;

use super::*;

const SHADER: &str = "#version 300 es
precision highp float;
uniform float secret;
out vec4 color;
void main() {
    float unused = 2.0;
    color = vec4(sin(secret), cos(secret), secret * 0.7, 1.0);
}
";
const REDUCED: &str = "#version 300 es\n\nvoid main() {\n    sin(1.0);\n}\n";

fn folder() -> Folder {
    let folder = Folder::new();
    folder.write("b.frag", SHADER);
    folder
}

/// `reduce` with the words of `line`, and then with `more` as they are.
fn reduce(folder: &Folder, line: &str, more: &[&str]) -> Outcome {
    let output = folder.command(&format!("reduce {line}")).args(more).output().unwrap();
    let stderr = String::from_utf8(output.stderr).unwrap();
    Outcome { status: output.status.code().unwrap(), stdout: output.stdout, stderr }
}

impl Outcome {
    /// What a reduction printed, which must have stopped for this reason.
    #[track_caller]
    fn stopped(self, reason: &str) -> String {
        assert!(
            self.status == 0 && self.stderr.contains(&format!("stopped because {reason}")),
            "{}",
            self.stderr
        );
        String::from_utf8_lossy(&self.stdout).into_owned()
    }

    #[track_caller]
    fn minimal(self) -> String {
        self.stopped("nothing more can be removed")
    }
}

#[test]
fn a_command_is_the_test() {
    let folder = folder();
    for jobs in [1, 3] {
        reduce(&folder, &format!("b.frag -o small.frag -j {jobs} --test"), &["grep -q sin {}"]).minimal();
        assert_eq!(folder.read("small.frag"), REDUCED.as_bytes());
    }
    assert_eq!(folder.read("b.frag"), SHADER.as_bytes());
    assert_eq!(folder.list(""), ["a.frag", "a.vert", "b.frag", "small.frag", "wrong.frag"]);
}

#[test]
#[cfg(unix)]
fn names_reach_the_command_as_data() {
    let folder = folder();
    for name in
        ["a b.frag", "it's \"so\".frag", "$(touch hit)`touch hit`;touch hit;.frag", "-n*.frag", "{}\n.frag"]
    {
        folder.write(name, SHADER).write("name", name);
        let is_same = r#"f() { [ $# = 1 ] && [ "${1##*/}" = "$(cat name)" ] && grep -q sin "$1"; }; f"#;
        let plain = ["{}", "'{}'", "\"{}\"", "\"$(printf %s {})\""].map(|path| format!("{is_same} {path}"));
        let nested = ["sh -c 'grep -q sin {}'", "sh -c \"grep -q sin '{}'\""].map(String::from);
        for test in plain.iter().chain(&nested) {
            reduce(&folder, "--max-tests 3 --test", &[test, "--", name]).stopped("the budget is used up");
            assert!(!folder.path("hit").exists(), "{name} {test}");
        }
    }
}

#[test]
fn several_stages_go_to_a_folder() {
    let folder = folder();
    reduce(&folder, "a.vert a.frag -o out --test", &["[ $(ls {} | wc -l) = 2 ] && grep -q 0.5 {}"]).minimal();
    assert_eq!(folder.list("out"), ["a.frag", "a.vert"]);
    reduce(&folder, "a.vert a.frag -o alone --to glsl --output-contains 0.5", &[]).minimal();
    assert_eq!(folder.list("alone"), ["a.vert"]);
}

#[test]
fn included_files_are_reduced_and_never_replaced() {
    let folder = folder();
    let library = "float wave() { return sin(2.0); }\nfloat other() { return 1.0; }\n";
    folder.write("lib/wave.glsl", library);
    folder.write("src/c.vert", "#version 450\n#include \"../lib/wave.glsl\"\nvoid main() { wave(); }\n");
    reduce(&folder, "src/c.vert -o src/flat.vert --to glsl --output-contains sin", &[]).minimal();
    assert_eq!(folder.list("src"), ["c.vert", "flat.vert"]);
    let test = "grep -q include {} && grep -q sin $(dirname {})/../lib/wave.glsl";
    reduce(&folder, "src/c.vert -o d.vert --test", &[test]).minimal();
    assert!(folder.read("d.vert.files/lib/wave.glsl").len() < library.len() / 2 + 5);
    reduce(&folder, "src/c.vert -o lib/wave.glsl --test", &["true {}"]).fails(2, "one of the inputs");
    assert_eq!(folder.read("lib/wave.glsl"), library.as_bytes());
}

#[test]
fn built_in_tests() {
    let folder = folder();
    assert_eq!(
        reduce(&folder, "b.frag --to spirv --output-contains Sin", &[]).minimal().matches("sin(").count(),
        1
    );
    assert!(reduce(&folder, "wrong.frag --error missing", &[]).minimal().contains("missing"));
    for line in ["--pass-changes shorten-constants", "--passes shorten-constants --pass-changes any"] {
        let reduced = reduce(&folder, &format!("b.frag --strip {line}"), &[]).minimal();
        assert!(
            reduced.contains("0.7") && !reduced.contains("cos") && !reduced.contains("color"),
            "{reduced}"
        );
    }
    let outcome = reduce(&folder, "b.frag --strip --to glsl --output-contains secret", &[]);
    assert!(outcome.stderr.contains("could not be stripped: `secret`"), "{}", outcome.stderr);
}

#[test]
fn takes_a_link_standard_input_and_a_binary() {
    let folder = folder();
    let link = folder.run("share b.frag --to glsl").text();
    assert_eq!(reduce(&folder, &format!("{link} --output-contains sin"), &[]).minimal(), REDUCED);
    assert_eq!(
        folder.pipe(SHADER, "reduce - --stage frag --to glsl --output-contains sin").minimal(),
        REDUCED
    );
    folder.run("compile b.frag --to spirv -o b.spv").bytes();
    reduce(&folder, "b.spv -o small.spv --to spirv --output-contains Sin", &[]).minimal();
    assert!(folder.read("small.spv").len() < folder.read("b.spv").len() / 2);
    assert!(folder.run("compile small.spv --to spirv-asm").text().contains("Sin"));
}

#[test]
fn a_test_that_is_of_no_use_leaves_the_output_alone() {
    let folder = folder();
    folder.write("out.frag", "old");
    let fails =
        |more: &[&str], status, words| reduce(&folder, "b.frag -o out.frag", more).fails(status, words);
    fails(
        &["--test", "echo why; exit 3 # {}"],
        1,
        "why\nerror: the test does not hold at the start: the command exited with status 3",
    );
    fails(&["--test", "true {}; sleep 60", "--timeout", "0.1"], 1, "ran out of time");
    fails(&["--test", "true {}; mkdir once"], 1, "the test is flaky");
    fails(&["--error", "absent"], 1, "no message holds `absent`");
    fails(&["--pass-changes", "shorten-constant"], 2, "did you mean `shorten-constants`?");
    fails(&["--output-contains", "sin"], 2, "needs `--to FORMAT`");
    fails(&["--test", "true"], 2, "needs `{}`");
    fails(&[], 2, "required");
    assert_eq!(folder.read("out.frag"), b"old");
    reduce(&folder, "b.frag -o ./b.frag --test", &["true {}"]).fails(2, "one of the inputs");
}

#[test]
#[cfg(unix)]
fn an_interrupt_loses_nothing() {
    use std::os::unix::process::ExitStatusExt;
    let folder = folder();
    let test = "grep -q sin {} && { grep -q cos {} || { touch waiting; sleep 600; }; }";
    let mut command = folder.command("reduce b.frag -o out.frag --timeout 600 --test");
    let child = command.arg(test).spawn().unwrap();
    while !folder.path("waiting").exists() {
        thread::sleep(Duration::from_millis(10));
    }
    assert!(
        Command::new("sh").args(["-c", &format!("kill -TERM {}", child.id())]).status().unwrap().success()
    );
    let output = child.wait_with_output().unwrap();
    assert!(String::from_utf8(output.stderr).unwrap().contains("stopped because it was interrupted"));
    assert_eq!(output.status.signal(), Some(15));
    let saved = String::from_utf8(folder.read("out.frag")).unwrap();
    assert!(saved.contains("sin") && saved.contains("cos") && !saved.contains("unused"), "{saved}");
}
