//! `gen` and `fuzz`.

use std::process::Command;

use crate::Folder;

const SMALL: &str = "--kind fragment --size 3 --features branches";

fn against(folder: &Folder, line: &str, command: &str) -> (i32, String) {
    let output = folder.command(line).args(["--against", command]).output().unwrap();
    (output.status.code().unwrap_or(-1), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

#[test]
fn a_self_contained_shader_runs_as_it_is() {
    let folder = Folder::new();
    let text = folder.run("gen --seed 7 --self-contained").text();
    assert!(
        text.starts_with("#version 300 es\n") && text != folder.run("gen --seed 8 --self-contained").text()
    );
    folder.write("made.frag", text).run("run made.frag --size 8x8 -o made.png").bytes();
    folder.run("gen --seed 7 --kind compute --language 100").fails(2, "needs the language");
}

#[test]
fn a_link_brings_a_pair_its_inputs() {
    let folder = Folder::new();
    folder.run("gen --seed 3 --kind pair --link -o pair.txt").bytes();
    folder.run("run pair.txt --size 8x8 -o pair.png").bytes();
    let written = folder.run("gen --seed 3 --kind pair -o pair");
    assert!(written.status == 0 && written.stderr.contains("--link"));
    assert_eq!(folder.list("pair"), ["generated.frag", "generated.vert"]);
    assert!(folder.run("gen --seed 3 --kind pair -o /dev/stdout").stdout.starts_with(b"// generated.vert\n"));
    folder.run("gen --seed 3 --self-contained -o lone/").bytes();
    assert_eq!(folder.list("lone"), ["generated.frag"]);
}

#[test]
fn a_campaign_that_finds_nothing_leaves_nothing() {
    let folder = Folder::new();
    assert!(folder.run("fuzz --seeds 5..9 -O --size 4").text().starts_with("4 programs: 4 agreed"));
    assert!(!folder.path("findings").exists());
    std::fs::create_dir(folder.path("mine")).unwrap();
    folder.run("fuzz --seeds 0..1 --size 1 -o mine").text();
    assert!(folder.list("mine").is_empty());
    folder.run("fuzz --seeds 9..5").fails(2, "a larger one");
    folder.run("fuzz --seeds 0..1 --passes nothing").fails(2, "nothing");
    assert_eq!(against(&folder, "fuzz --seeds 0..1", "./missing {}").0, 2);
}

#[test]
fn programs_whose_blocks_are_repacked_are_not_skipped() {
    let line = "fuzz --seeds 0..6 --to wgsl --kind fragment --size 4 --features uniforms,arrays,matrices";
    assert!(Folder::new().run(line).text().starts_with("6 programs: 6 agreed"));
    // The halves of this one's `mat2` become two vectors, which are the right shape for other values.
    assert!(Folder::new().run("fuzz --seeds 48..49 --to hlsl").text().starts_with("1 programs: 1 agreed"));
}

#[test]
fn a_finding_is_blamed_and_saved_with_its_link() {
    let folder = Folder::new();
    let outcome = folder.run(&format!("fuzz --seeds 0..25 {SMALL} --passes regroup-differences --keep 1"));
    assert_eq!(outcome.status, 1, "{}", outcome.stderr);
    let group = "findings/wrong-result-after-regroup-differences";
    let [saved] = &folder.list(group)[..] else { panic!("not one finding") };
    assert_eq!(folder.list(&format!("{group}/{saved}")), ["generated.frag", "link.txt", "report.md"]);
    folder
        .run(&format!("compile {group}/{saved}/link.txt --check -o out"))
        .fails(1, "`regroup-differences` changes");
}

#[cfg(unix)]
#[test]
fn other_compilers_can_be_right_wrong_or_stuck() {
    let (folder, line) = (Folder::new(), format!("fuzz --seeds 0..2 {SMALL} --reduce-time 0.01"));
    let found = |flags: &str, command, words: &str| {
        let (status, text) = against(&folder, &format!("{line} {flags}"), command);
        assert!(
            text.contains(words) && status == i32::from(!words.contains("agreed")),
            "{command}: {status}: {text}"
        );
    };
    found("", "cat {}", "2 agreed");
    found("--to spirv", "cp {} {out}", "2 agreed");
    found("", "echo took {}", "2 agreed");
    found("", "sed s/floor/ceil/ {} > {out}", "x wrong result");
    found("--to spirv", "head -c 100 {} > {out}", "x invalid output");
    found("", "echo error: no {}; exit 3", "2 x refusal elsewhere: error no");
    found("", "test -f {} && exit 139", "2 x crash");
    found("--timeout 2 --seeds 0..1", "sleep 60 < {}", "1 x hang");
}

#[cfg(unix)]
#[test]
fn an_interrupted_campaign_goes_on() {
    let (folder, line) = (Folder::new(), format!("fuzz --seeds 0..4 {SMALL} --threads 1 --keep 1"));
    // The command refuses everything, and on its second call, which is in the first reduction, it waits.
    let command = "echo {} >> calls; if [ $(wc -l < calls) = 2 ]; then echo > waiting; sleep 60; fi; exit 1";
    assert!(Command::new("mkfifo").arg(folder.path("waiting")).status().unwrap().success());
    let mut child = folder.command(&line).args(["--against", command]).spawn().unwrap();
    folder.read("waiting");
    assert!(Command::new("sh").args(["-c", "kill $0", &child.id().to_string()]).status().unwrap().success());
    assert_eq!(child.wait().unwrap().code(), None);
    assert_eq!(folder.list("findings/interrupted").len(), 1);
    let (status, text) = against(&folder, &line, command);
    assert!(
        status == 1 && text.contains("4 x refusal") && !folder.path("findings/interrupted").exists(),
        "{text}"
    );
}
