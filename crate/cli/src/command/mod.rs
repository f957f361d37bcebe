//! Runs a user's shell command on files in a temporary folder.

mod layout;
mod script;

use std::fmt;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

pub use self::layout::relative_paths;
use self::script::{OUTPUT_VARIABLE, Script, plain, variable};
use crate::failure::Failure;
use crate::{interrupt, report};

/// How soon a running command is stopped after an interrupt.
const POLL: Duration = Duration::from_millis(50);

/// The most that is read of what a command wrote, and the most of that which is kept as its messages.
const MOST_BYTES: u64 = 64 << 20;
const MESSAGE_BYTES: usize = 64 << 10;

/// A command in which `{}` stands for the shaders' paths, and `{out}` for a path that it may write.
pub struct UserCommand {
    script: Script,
    /// The time after which a run is ended.
    pub timeout: Duration,
}

/// What a run did.
pub struct Ran {
    pub end: End,
    /// The start of its standard error, and then of its standard output.
    pub output: String,
    /// What it wrote to `{out}` if the command has that, and otherwise its standard output.
    pub product: Option<Vec<u8>>,
}

/// How a run ended. It displays as the rest of a sentence about the command.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum End {
    /// The shell gives 128 and the signal's number for a program that crashed under it.
    Status(i32),
    Signal(i32),
    TimedOut,
    Interrupted,
}

impl fmt::Display for End {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Status(status) => write!(f, "exited with status {status}"),
            Self::Signal(signal) => write!(f, "was ended by signal {signal}"),
            Self::TimedOut => f.write_str("ran out of time"),
            Self::Interrupted => f.write_str("was interrupted"),
        }
    }
}

impl UserCommand {
    pub fn new(text: &str, timeout: Duration) -> Result<Self, Failure> {
        let script = Script::new(text);
        if !script.has_shaders() {
            return Err(Failure::Call("the command needs `{}` where the shader's path goes".into()));
        }
        Ok(Self { script, timeout })
    }

    /// Whether it has an `{out}`.
    pub fn has_output(&self) -> bool {
        self.script.has_output()
    }

    /// Runs it in the current folder, on files of these names and contents.
    pub fn run(&self, shaders: &[(&str, &[u8])], included: &[(&str, &[u8])]) -> Result<Ran, Failure> {
        self.try_run(shaders, included)
            .map_err(|error| Failure::Call(format!("cannot run the command: {}", report::describe(&error))))
    }

    fn try_run(&self, shaders: &[(&str, &[u8])], included: &[(&str, &[u8])]) -> io::Result<Ran> {
        let folder = tempfile::Builder::new().prefix("shaderlens-").tempdir()?;
        let within = |name: &str| std::path::absolute(folder.path().join(name));
        let files = [shaders, included].concat();
        let mut command = Command::new("sh");
        for (index, (mut path, (_, bytes))) in relative_paths(&files).into_iter().zip(&files).enumerate() {
            if self.script.is_nested && index < shaders.len() {
                path = plain(&path);
            }
            let path = within("in")?.join(path);
            path.parent().map_or(Ok(()), fs::create_dir_all)?;
            fs::write(&path, bytes)?;
            command.envs((index < shaders.len()).then(|| (variable(index), path)));
        }
        let (stdout, stderr, out) = (within("stdout")?, within("stderr")?, within("out")?);
        command.arg("-c").arg(self.script.text(shaders.len())).env(OUTPUT_VARIABLE, &out);
        // Files, since a pipe would stay open in whatever the command leaves running.
        command.stdin(Stdio::null()).stdout(File::create(&stdout)?).stderr(File::create(&stderr)?);
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        let end = wait(command.spawn()?, self.timeout)?;
        let (stdout, stderr) = (read(&stdout)?, read(&stderr)?);
        let start =
            |bytes: &[u8]| String::from_utf8_lossy(&bytes[..bytes.len().min(MESSAGE_BYTES)]).into_owned();
        let output = start(&stderr) + &start(&stdout);

        Ok(Ran { end, output, product: if self.has_output() { read(&out).ok() } else { Some(stdout) } })
    }
}

fn read(path: &Path) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)?.take(MOST_BYTES).read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn wait(mut child: Child, timeout: Duration) -> io::Result<End> {
    let (start, id, (sender, receiver)) = (Instant::now(), child.id(), mpsc::channel());
    thread::Builder::new().spawn(move || sender.send(child.wait()))?;
    let end = loop {
        if let Ok(status) = receiver.recv_timeout(POLL.min(timeout)) {
            return status.map(end_of);
        } else if interrupt::is_requested() {
            break End::Interrupted;
        } else if start.elapsed() >= timeout {
            break End::TimedOut;
        }
    };
    kill_with_children(id);
    let _ = receiver.recv();
    Ok(end)
}

#[cfg(unix)]
fn end_of(status: ExitStatus) -> End {
    let signal = std::os::unix::process::ExitStatusExt::signal(&status);
    status.code().map_or(End::Signal(signal.unwrap_or(0)), End::Status)
}

#[cfg(not(unix))]
fn end_of(status: ExitStatus) -> End {
    End::Status(status.code().unwrap_or(1))
}

/// It fails only if the command has ended by itself.
#[cfg(unix)]
fn kill_with_children(id: u32) {
    use rustix::process::{Pid, Signal, kill_process_group};
    let _ = Pid::from_raw(id as i32).map(|group| kill_process_group(group, Signal::KILL));
}

#[cfg(not(unix))]
fn kill_with_children(id: u32) {
    let _ = Command::new("taskkill").args(["/F", "/T", "/PID", &id.to_string()]).output();
}
