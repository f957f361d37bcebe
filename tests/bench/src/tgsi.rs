//! `--to tgsi` beside the TGSI that Mesa makes for softpipe. Both link the two stages, and drop unused varyings.

use std::process::Command;

use shaderlens_driver::{Compilation, File, Format, Options, Request, compile};
use shaderlens_judges::corpus::{self, Case};
use shaderlens_judges::{Shader, gl};

use crate::table;
use crate::timing::{best_of, time};

/// Mesa writes its dump to standard error, as its environment says, so that takes a process of its own.
pub const DUMP_FLAG: &str = "--link-threejs";

const RUNS: usize = 5;
const LINKED: &str = "linked in ";

/// Links each program, and says so after whatever Mesa has printed.
pub fn link_all() {
    let renderer = gl::renderer();
    assert!(renderer.contains("softpipe"), "Mesa compiles for {renderer}");
    for case in corpus::threejs() {
        eprintln!("{LINKED}{}", time(|| gl::link(&case.shaders).expect("Mesa links three.js")));
    }
}

/// What Mesa prints with `debug`, for each program, and the seconds that it took.
fn on_softpipe(debug: &str) -> Vec<(String, f64)> {
    let output = Command::new(std::env::current_exe().expect("the benchmark's path"))
        .arg(DUMP_FLAG)
        .envs([
            ("GALLIUM_DRIVER", "softpipe"),
            ("SOFTPIPE_DEBUG", debug),
            ("MESA_SHADER_CACHE_DISABLE", "true"),
        ])
        .output()
        .expect("the benchmark runs itself");
    let text = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{text}");
    let (mut programs, mut dump) = (Vec::new(), String::new());
    for line in text.split_inclusive('\n') {
        match line.strip_prefix(LINKED) {
            Some(seconds) => {
                programs.push((std::mem::take(&mut dump), seconds.trim().parse().expect("seconds")))
            }
            None => dump.push_str(line),
        }
    }
    programs
}

/// The instructions and the temporaries of the last shader of `stage` in `text`. Mesa's own shaders come earlier.
fn count(text: &str, stage: &str) -> [usize; 2] {
    let lines: Vec<_> =
        text.lines().map(|line| line.trim_start_matches(|it: char| " :0123456789".contains(it))).collect();
    let shader = &lines[lines.iter().rposition(|&line| line == stage).expect("a shader of each stage") + 1..];
    let shader = &shader[..=shader.iter().position(|&line| line == "END").expect("an end")];
    let is_instruction = |line: &&&str| !["DCL", "IMM", "PROPERTY"].iter().any(|word| line.starts_with(word));
    let last_temporary =
        |line: &&str| line.strip_prefix("DCL TEMP[")?.split(']').next()?.rsplit('.').next()?.parse().ok();
    [
        shader.iter().filter(is_instruction).count(),
        shader.iter().filter_map(last_temporary).max().map_or(0, |last: usize| last + 1),
    ]
}

fn print_row(name: &str, programs: &[(String, f64)]) {
    let counts: Vec<_> =
        programs.iter().flat_map(|(text, _)| ["VERT", "FRAG"].map(|stage| count(text, stage))).collect();
    let [instructions, temporaries] =
        [0, 1].map(|column| counts.iter().map(|count| count[column]).sum::<usize>().to_string());
    table::row(
        name,
        &[instructions, temporaries, table::time(programs.iter().map(|program| program.1).sum())],
    );
}

fn ours(case: &Case, optimize: bool) -> (String, f64) {
    let file = |shader: &Shader| File::shader(shader.stage.name(), shader.text.as_str(), shader.stage);
    let options = Options { format: Some(Format::Tgsi), optimize, ..Options::default() };
    let request = Request { files: case.shaders.iter().map(file).collect(), options };
    let Compilation { shaders, .. } = compile(&request).expect("a sensible request");
    (shaders.iter().map(|shader| shader.text().expect("TGSI")).collect(), best_of(RUNS, || compile(&request)))
}

pub fn print() {
    let cases = corpus::threejs();
    if cases.is_empty() {
        return;
    }
    let title = format!("TGSI for the {} three.js programs (in total)", cases.len());
    table::heading(&title, &["Compiler", "Instructions", "Temporaries", "Time"]);
    for (name, optimize) in [("shaderlens", false), ("shaderlens -O", true)] {
        print_row(name, &cases.iter().map(|case| ours(case, optimize)).collect::<Vec<_>>());
    }
    // Printing takes time, so Mesa is timed without it.
    let timed = on_softpipe("use_tgsi,vs,fs").into_iter().zip(on_softpipe("use_tgsi"));
    print_row(
        "Mesa, for softpipe",
        &timed.map(|((dump, _), (_, seconds))| (dump, seconds)).collect::<Vec<_>>(),
    );
}
