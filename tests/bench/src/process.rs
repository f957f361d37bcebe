//! The two command lines as whole processes, from a file to a file: their time and their peak memory.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use shaderlens_driver::Format;
use shaderlens_judges::{Shader, tools};

use crate::timing::{best_of, geometric_means};
use crate::workload::{Workloads, present};
use crate::{compilers, table};

/// Makes this program run a command and print its peak memory. A child starts with its parent's peak as its own,
/// so the parent must be a fresh process and not the benchmark.
pub const PEAK_MEMORY_FLAG: &str = "--peak-memory-of";

const RUNS: usize = 3;

/// glslang takes a tenth of a second to start.
const MOST_SHADERS: usize = 64;

/// Measures our command and then glslang's on one shader.
fn measure_both(shader: &Shader, is_gl: bool, measure: impl Fn(&dyn Fn() -> Command) -> f64) -> [f64; 2] {
    let folder = tempfile::tempdir().expect("a temporary folder");
    let (input, output) =
        (folder.path().join(format!("shader.{}", shader.stage)), folder.path().join("shader.spv"));
    fs::write(&input, &shader.text).expect("a temporary file");
    let with_files = |mut command: Command, options: &[&str]| {
        command.args(options).arg(&input).arg("-o").arg(&output);
        command
    };
    let options: &[&str] = if is_gl { &["-V", "--aml", "--amb", "-R"] } else { &["-V", "--aml", "--amb"] };
    [
        measure(&|| with_files(shaderlens(), &["compile", "--to", "spirv"])),
        measure(&|| with_files(tools::program("glslang"), options)),
    ]
}

/// Our command, which is built beside this program.
pub fn shaderlens() -> Command {
    Command::new(
        own_path().with_file_name(Path::new("shaderlens").with_extension(env::consts::EXE_EXTENSION)),
    )
}

pub fn own_path() -> std::path::PathBuf {
    env::current_exe().expect("this program's path")
}

pub fn run(command: &mut Command) -> Vec<u8> {
    tools::run(command).unwrap_or_else(|message| panic!("{command:?} failed: {message}"))
}

pub fn print_times(workloads: &Workloads) {
    table::heading("A whole process (geometric means)", &["Shaders", "shaderlens", "glslang", "Ratio"]);
    let (known, [_, transitions, ..]) =
        ([&workloads.threejs, &workloads.largest, &workloads.ordinary], &workloads.unseen);
    for workload in present(known).chain([transitions]) {
        let time =
            |shader| measure_both(shader, workload.is_gl, |command| best_of(RUNS, || run(&mut command())));
        let is_sound = |shader: &&Shader| compilers::shaderlens(shader, Format::Spirv).is_some();
        let times: Vec<_> = workload.shaders.iter().filter(is_sound).take(MOST_SHADERS).map(time).collect();
        let [ours, theirs] = geometric_means(&times);
        table::row(workload.name, &table::comparison(ours, theirs));
    }
}

pub fn print_memory(workloads: &Workloads) {
    table::heading("Peak resident memory of a whole process", &["Shaders", "shaderlens", "glslang"]);
    let peak = |command: &dyn Fn() -> Command| {
        let command = command();
        let printed = run(Command::new(own_path())
            .arg(PEAK_MEMORY_FLAG)
            .arg(command.get_program())
            .args(command.get_args()));
        String::from_utf8_lossy(&printed).trim().parse().expect("a number of bytes")
    };
    for workload in present([&workloads.largest, &workloads.ordinary]) {
        let peaks: Vec<_> =
            workload.shaders.iter().map(|shader| measure_both(shader, workload.is_gl, peak)).collect();
        let highest = |column: usize| peaks.iter().map(|row| row[column]).fold(0.0, f64::max);
        table::row(workload.name, &[0, 1].map(|column| format!("{:.1} MB", highest(column) / 1e6)));
    }
}

pub fn report_peak_memory(command: &[String]) {
    run(Command::new(&command[0]).args(&command[1..]));
    println!("{}", peak_bytes_of_children());
}

#[cfg(unix)]
fn peak_bytes_of_children() -> f64 {
    use nix::sys::resource::{UsageWho, getrusage};
    let unit = if cfg!(target_os = "macos") { 1.0 } else { 1024.0 };
    getrusage(UsageWho::RUSAGE_CHILDREN).expect("resource usage").max_rss() as f64 * unit
}

#[cfg(not(unix))]
fn peak_bytes_of_children() -> f64 {
    f64::NAN
}

/// The processor's seconds that all finished children took, with their own children.
#[cfg(unix)]
pub fn time_of_children() -> f64 {
    use nix::sys::resource::{UsageWho, getrusage};
    use nix::sys::time::TimeValLike;
    let usage = getrusage(UsageWho::RUSAGE_CHILDREN).expect("resource usage");
    (usage.user_time() + usage.system_time()).num_microseconds() as f64 / 1e6
}

#[cfg(not(unix))]
pub fn time_of_children() -> f64 {
    f64::NAN
}
