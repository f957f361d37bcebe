//! Runs a user's shell command on files in a temporary folder.
//!
//! The command's text never holds a file's name. Each `{}` becomes a reference to an environment variable, quoted to
//! suit its place, so the shell takes the name as data.

use std::fmt;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

use shaderlens_driver::included_path;

use crate::failure::Failure;
use crate::{interrupt, report};

/// How soon a running command is stopped after an interrupt.
const POLL: Duration = Duration::from_millis(50);

/// The most that is read of what a command wrote, and the most of that which is kept as its messages.
const MOST_BYTES: u64 = 64 << 20;
const MESSAGE_BYTES: usize = 64 << 10;

/// A command in which `{}` stands for the shaders' paths, and `{out}` for a path that it may write.
pub struct UserCommand {
    pieces: Vec<Piece>,
    /// Whether a `{}` is in quoted text that another program may read as a script. Quoting cannot reach in there,
    /// so the files get names that mean nothing in any language.
    is_nested: bool,
    /// The time after which a run is ended.
    pub timeout: Duration,
}

enum Piece {
    Text(char),
    Shaders(Quoting),
    Output(Quoting),
}

#[derive(Clone, Copy, PartialEq)]
enum Quoting {
    Bare,
    Single,
    Double,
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
        let (pieces, is_nested) = parse(text);
        if !pieces.iter().any(|piece| matches!(piece, Piece::Shaders(_))) {
            return Err(Failure::Call("the command needs `{}` where the shader's path goes".into()));
        }
        Ok(Self { pieces, is_nested, timeout })
    }

    /// Whether it has an `{out}`.
    pub fn has_output(&self) -> bool {
        self.pieces.iter().any(|piece| matches!(piece, Piece::Output(_)))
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
            if self.is_nested && index < shaders.len() {
                path = plain(&path);
            }
            let path = within("in")?.join(path);
            path.parent().map_or(Ok(()), fs::create_dir_all)?;
            fs::write(&path, bytes)?;
            command.envs((index < shaders.len()).then(|| (variable(index), path)));
        }
        let (stdout, stderr, out) = (within("stdout")?, within("stderr")?, within("out")?);
        command.arg("-c").arg(self.script(shaders.len())).env(OUTPUT_VARIABLE, &out);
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

    fn script(&self, shaders: usize) -> String {
        let mut script = String::new();
        for piece in &self.pieces {
            let (quoting, names) = match *piece {
                Piece::Text(character) => {
                    script.push(character);
                    continue;
                }
                Piece::Shaders(quoting) => (quoting, (0..shaders).map(variable).collect()),
                Piece::Output(quoting) => (quoting, vec![OUTPUT_VARIABLE.to_owned()]),
            };
            let references: Vec<_> = names.iter().map(|name| format!("${{{name}}}")).collect();
            let joined =
                references.join(if self.is_nested && quoting != Quoting::Bare { " " } else { "\" \"" });
            script += &match quoting {
                Quoting::Bare => format!("\"{joined}\""),
                Quoting::Single => format!("'\"{joined}\"'"),
                Quoting::Double => joined,
            };
        }
        script
    }
}

const OUTPUT_VARIABLE: &str = "SHADERLENS_OUT";

fn variable(index: usize) -> String {
    format!("SHADERLENS_FILE_{}", index + 1)
}

fn is_plain(character: char) -> bool {
    character.is_ascii_alphanumeric() || matches!(character, '.' | '_' | '-' | '/' | '=')
}

fn plain(path: &Path) -> PathBuf {
    path.to_string_lossy().replace(|character| !is_plain(character), "_").into()
}

/// Follows the shell's quotes through `text`, and tells whether a `{}` shares its quotes with more than a path.
fn parse(text: &str) -> (Vec<Piece>, bool) {
    // What has been opened: the character that closes it, and where it starts.
    let mut open: Vec<(char, usize)> = Vec::new();
    let (mut pieces, mut is_nested) = (Vec::new(), false);
    let mut characters = text.char_indices();
    while let Some((at, character)) = characters.next() {
        let (closer, start) = open.last().copied().unwrap_or(('\0', 0));
        let quoting = match closer {
            '\'' => Quoting::Single,
            '"' => Quoting::Double,
            _ => Quoting::Bare,
        };
        if let Some(after) = text[at..].strip_prefix("{}") {
            let beside = text[start..at].chars().chain(after.chars().take_while(|&next| next != closer));
            is_nested |= quoting != Quoting::Bare && !beside.into_iter().all(is_plain);
            pieces.push(Piece::Shaders(quoting));
            characters.next();
            continue;
        } else if text[at..].starts_with("{out}") {
            pieces.push(Piece::Output(quoting));
            characters.nth(3);
            continue;
        }
        pieces.push(Piece::Text(character));
        match (character, quoting) {
            _ if character == closer => _ = open.pop(),
            (_, Quoting::Single) => {}
            ('\\', _) => pieces.extend(characters.next().map(|(_, escaped)| Piece::Text(escaped))),
            ('\'' | '"', Quoting::Bare) | ('`', _) => open.push((character, at + 1)),
            ('(', _) if quoting == Quoting::Bare || text[..at].ends_with('$') => open.push((')', at + 1)),
            _ => {}
        }
    }
    (pieces, is_nested)
}

/// Paths for `files` that stay inside any folder, and lie to each other as their names do.
pub fn relative_paths(files: &[(&str, &[u8])]) -> Vec<PathBuf> {
    let names: Vec<_> = files.iter().map(|(name, _)| included_path("", name).replace(':', "_")).collect();
    let climb = |name: &String| name.split('/').take_while(|&part| part == "..").count();
    let below = "_/".repeat(names.iter().map(climb).max().unwrap_or(0));
    // A name that is empty, or that only climbs, still needs a file.
    let name_of = |name: &String| {
        if name.split('/').all(|part| matches!(part, "" | "..")) { "shader" } else { name }.to_owned()
    };
    let paths = names.iter().map(|name| included_path(&below, name_of(name).trim_start_matches('/')));
    let mut paths: Vec<_> = paths.map(PathBuf::from).collect();
    let first = paths.first().and_then(|path| path.parent()).map(Path::to_owned).unwrap_or_default();
    let is_common =
        |folder: &&Path| paths.iter().all(|path| path.parent().is_some_and(|own| own.starts_with(folder)));
    let common = first.ancestors().find(is_common).map_or(0, |folder| folder.iter().count());
    paths.iter_mut().for_each(|path| *path = path.iter().skip(common).collect());
    paths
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
