//! Runs the built command as a user would, in a folder of its own.

mod fuzz;
mod input;
#[cfg(target_os = "linux")]
mod limits;
mod links;
mod messages;
mod mutate;
mod output;
mod passes;
mod reduce;
mod run;
mod saved;

use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::{fs, thread};

const VERTEX: &str =
    "#version 300 es\nout vec2 uv;\nvoid main() { uv = vec2(0.5); gl_Position = vec4(1.0); }\n";
const FRAGMENT: &str = "#version 300 es
precision mediump float;
in vec2 uv;
out vec4 color;
void main() {
    // half way
    color = vec4(uv, 1.0 / 2.0, 1.0);
}
";
const WRONG: &str = "void main() { gl_FragColor = vec4(missing); }\n";

/// A temporary folder that holds `a.vert`, `a.frag` and `wrong.frag`.
struct Folder(tempfile::TempDir);

/// What a command did.
struct Outcome {
    status: i32,
    stdout: Vec<u8>,
    stderr: String,
}

impl Folder {
    fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        folder.write("a.vert", VERTEX).write("a.frag", FRAGMENT).write("wrong.frag", WRONG);
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
        self
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    fn list(&self, name: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path(name)).unwrap();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// The command with the words of `line` as its arguments.
    fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_shaderlens"));
        command.args(line.split_whitespace()).current_dir(self.0.path());
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    fn run(&self, line: &str) -> Outcome {
        self.pipe("", line)
    }

    fn pipe(&self, input: &str, line: &str) -> Outcome {
        let mut child = self.command(line).spawn().unwrap();
        let mut stdin = child.stdin.take().unwrap();
        let output = thread::scope(|scope| {
            scope.spawn(move || stdin.write_all(input.as_bytes()));
            child.wait_with_output().unwrap()
        });
        let stderr = String::from_utf8(output.stderr).unwrap();
        Outcome { status: output.status.code().unwrap(), stdout: output.stdout, stderr }
    }
}

impl Outcome {
    /// The output of a command that must have succeeded without a word.
    #[track_caller]
    fn bytes(self) -> Vec<u8> {
        assert_eq!((self.status, self.stderr.as_str()), (0, ""));
        self.stdout
    }

    #[track_caller]
    fn text(self) -> String {
        String::from_utf8(self.bytes()).unwrap()
    }

    #[track_caller]
    fn json(self) -> serde_json::Value {
        serde_json::from_slice(&self.bytes()).unwrap()
    }

    #[track_caller]
    fn fails(self, status: i32, words: &str) {
        assert!(self.stderr.contains(words), "no {words:?} in:\n{}", self.stderr);
        assert_eq!((self.status, self.stdout.len()), (status, 0), "{}", self.stderr);
    }
}
