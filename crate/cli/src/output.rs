//! Writes results so that a failure leaves what was there as it was.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, ErrorKind, IsTerminal, Write};
use std::path::{Path, PathBuf};

use crate::failure::Failure;
use crate::{report, terminal};

/// The path that stands for standard output.
pub const STANDARD_OUTPUT: &str = "-";

/// The symbolic links in a row that are followed. Linux follows as many.
const MOST_LINKS: usize = 40;

/// Writes to standard output. A reader that has stopped reading, such as `head`, is no failure.
pub fn print(bytes: &[u8]) -> Result<(), Failure> {
    let mut stdout = io::stdout().lock();
    let result = if stdout.is_terminal() {
        // Comments come out as they went in, and a link's could otherwise give the terminal orders.
        let text = String::from_utf8_lossy(bytes);
        text.lines().try_for_each(|line| writeln!(stdout, "{}", terminal::printable(line)))
    } else {
        stdout.write_all(bytes)
    };
    unless_closed(result.and_then(|()| stdout.flush()))
        .map_err(|error| Failure::Call(format!("cannot write the output: {}", report::describe(&error))))
}

fn unless_closed(result: io::Result<()>) -> io::Result<()> {
    result.or_else(|error| if error.kind() == ErrorKind::BrokenPipe { Ok(()) } else { Err(error) })
}

fn failure(path: &Path, error: io::Error) -> Failure {
    Failure::Call(format!("cannot write `{}`: {}", path.display(), report::describe(&error)))
}

/// Whether `path` stands for a descriptor that is open, even if that leads to an ordinary file.
fn is_descriptor(path: &Path) -> bool {
    path.as_os_str() == STANDARD_OUTPUT || path.starts_with("/dev/fd") || path.starts_with("/proc")
}

/// Where the symbolic link at `path` leads, whether or not a file is there yet, or else `path`.
fn followed(path: &Path) -> PathBuf {
    let target = |link: &PathBuf| {
        Some(link.parent().filter(|_| !is_descriptor(link))?.join(fs::read_link(link).ok()?))
    };
    std::iter::successors(Some(path.to_owned()), target).take(MOST_LINKS).last().unwrap_or_default()
}

/// Whether `path` is a device, a pipe or an open descriptor, which is written to and never replaced.
pub fn is_stream(path: &Path) -> bool {
    is_descriptor(&followed(path))
        || fs::metadata(path).is_ok_and(|metadata| !metadata.is_file() && !metadata.is_dir())
}

/// The one name of the file at `path`, which need not exist yet.
fn identity(path: &Path) -> PathBuf {
    let path = followed(path);
    let in_its_folder = || {
        let folder = std::path::absolute(&path).ok()?.parent()?.canonicalize().ok()?;
        Some(folder.join(path.file_name()?))
    };
    path.canonicalize().ok().or_else(in_its_folder).unwrap_or(path)
}

/// Refuses outputs that would replace one of `inputs`, or one another.
pub fn refuse_clashes(files: &[(PathBuf, Vec<u8>)], inputs: &[PathBuf]) -> Result<(), Failure> {
    let inputs = BTreeSet::from_iter(inputs.iter().flat_map(|input| input.canonicalize()));
    let mut taken = BTreeSet::new();
    for (path, _) in files {
        let place = identity(path);
        if inputs.contains(&place) && !is_stream(path) {
            return Err(failure(path, io::Error::other("it is one of the inputs")));
        } else if !taken.insert(place) && (!is_stream(path) || path.as_os_str() == STANDARD_OUTPUT) {
            return Err(failure(path, io::Error::other("two outputs have that name; rename one")));
        }
    }
    Ok(())
}

/// Makes a folder, with those above it.
pub fn make_folder(folder: &Path) -> Result<(), Failure> {
    fs::create_dir_all(folder).map_err(|error| failure(folder, error))
}

/// Writes every file beside its place, and moves them there only once all are whole. `folder` is made if it is
/// missing. None of `inputs` is ever replaced.
pub fn write(folder: Option<&Path>, files: &[(PathBuf, Vec<u8>)], inputs: &[PathBuf]) -> Result<(), Failure> {
    write_by(Draft::rename, folder, files, inputs)
}

/// The same but quicker, for files that are easily made again: a power cut soon after may leave them empty.
pub fn write_quickly(
    folder: Option<&Path>,
    files: &[(PathBuf, Vec<u8>)],
    inputs: &[PathBuf],
) -> Result<(), Failure> {
    write_by(Draft::exchange, folder, files, inputs)
}

fn write_by(
    commit: fn(&mut Draft) -> io::Result<()>,
    folder: Option<&Path>,
    files: &[(PathBuf, Vec<u8>)],
    inputs: &[PathBuf],
) -> Result<(), Failure> {
    folder.map_or(Ok(()), make_folder)?;
    refuse_clashes(files, inputs)?;
    let (streams, files): (Vec<_>, Vec<_>) = files.iter().partition(|(path, _)| is_stream(path));
    let mut drafts = Vec::with_capacity(files.len());
    for (index, (path, bytes)) in files.into_iter().enumerate() {
        drafts.push(Draft::new(path, index, bytes).map_err(|error| failure(path, error))?);
    }
    streams.into_iter().try_for_each(|(path, bytes)| send(path, bytes))?;
    drafts.iter_mut().try_for_each(|draft| commit(draft).map_err(|error| failure(&draft.place, error)))
}

fn send(stream: &Path, bytes: &[u8]) -> Result<(), Failure> {
    if stream.as_os_str() == STANDARD_OUTPUT {
        return print(bytes);
    }
    let result = File::options().append(true).open(stream).and_then(|mut file| file.write_all(bytes));
    unless_closed(result).map_err(|error| failure(stream, error))
}

/// A file's new contents under a temporary name. Whatever still has that name in the end is removed.
struct Draft {
    temporary: Option<PathBuf>,
    place: PathBuf,
}

impl Draft {
    fn new(path: &Path, index: usize, bytes: &[u8]) -> io::Result<Self> {
        let existing = match fs::metadata(path) {
            Ok(existing) if existing.is_dir() => return Err(ErrorKind::IsADirectory.into()),
            Ok(existing) if existing.permissions().readonly() => {
                return Err(io::Error::other("it is read-only"));
            }
            Err(error) if error.kind() == ErrorKind::NotFound => None,
            other => Some(other?),
        };
        // A symbolic link stays one, and the file behind it is replaced.
        let place = followed(path);
        let temporary = place.with_file_name(format!(".shaderlens-{}-{index}.tmp", std::process::id()));
        let mut file = File::create_new(&temporary)?;
        let draft = Self { temporary: Some(temporary), place };
        file.write_all(bytes)?;
        if let Some(existing) = existing {
            file.set_permissions(existing.permissions())?;
        }
        Ok(draft)
    }

    /// Swaps it with the old file, which then goes in its stead. Renaming over a file has ext4 start writing to the disk,
    /// which can take longer than all the rest of a compile.
    fn exchange(&mut self) -> io::Result<()> {
        #[cfg(target_os = "linux")]
        if let Some(temporary) = &self.temporary {
            use rustix::fs::{CWD, RenameFlags, renameat_with};
            // There may be no old file, and not every file system can do this.
            if renameat_with(CWD, temporary, CWD, &self.place, RenameFlags::EXCHANGE).is_ok() {
                return Ok(());
            }
        }
        self.rename()
    }

    fn rename(&mut self) -> io::Result<()> {
        self.temporary.iter().try_for_each(|temporary| fs::rename(temporary, &self.place))?;
        self.temporary = None;
        Ok(())
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        if let Some(temporary) = &self.temporary {
            let _ = fs::remove_file(temporary);
        }
    }
}
