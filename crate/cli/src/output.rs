//! Writes results so that a failure leaves what was there as it was.

use std::fs::{self, File};
use std::io::{self, ErrorKind, IsTerminal, Write};
use std::path::{Path, PathBuf};

use crate::failure::Failure;
use crate::{report, terminal};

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

/// Whether `path` is a device, a pipe or an open descriptor, which is written to and never replaced.
pub fn is_stream(path: &Path) -> bool {
    path.starts_with("/dev/fd")
        || fs::metadata(path).is_ok_and(|metadata| !metadata.is_file() && !metadata.is_dir())
}

/// Writes every file beside its place, and moves them there only once all are whole. `folder` is made if it is
/// missing. None of `inputs` is ever replaced.
pub fn write(folder: Option<&Path>, files: &[(PathBuf, Vec<u8>)], inputs: &[&Path]) -> Result<(), Failure> {
    let failure = |path: &Path, error: io::Error| {
        Failure::Call(format!("cannot write `{}`: {}", path.display(), report::describe(&error)))
    };
    for (index, (path, _)) in files.iter().enumerate() {
        if files[..index].iter().any(|(other, _)| other == path) {
            return Err(failure(path, io::Error::other("two outputs have that name; rename one")));
        }
    }
    if let Some(folder) = folder {
        fs::create_dir_all(folder).map_err(|error| failure(folder, error))?;
    }
    let mut drafts = Vec::with_capacity(files.len());
    for (index, (path, bytes)) in files.iter().enumerate() {
        if is_stream(path) {
            let result =
                File::options().append(true).open(path).and_then(|mut stream| stream.write_all(bytes));
            unless_closed(result).map_err(|error| failure(path, error))?;
        } else {
            drafts.push(Draft::new(path, index, bytes, inputs).map_err(|error| failure(path, error))?);
        }
    }
    drafts.iter_mut().try_for_each(|draft| draft.commit().map_err(|error| failure(&draft.place, error)))
}

/// A file's new contents under a temporary name, which is removed unless it is committed.
struct Draft {
    temporary: Option<PathBuf>,
    place: PathBuf,
}

impl Draft {
    fn new(path: &Path, index: usize, bytes: &[u8], inputs: &[&Path]) -> io::Result<Self> {
        let existing = fs::metadata(path).ok();
        // A symbolic link stays one, and the file behind it is replaced.
        let place = if existing.is_some() { fs::canonicalize(path)? } else { path.to_owned() };
        if let Some(existing) = &existing {
            if existing.is_dir() {
                return Err(ErrorKind::IsADirectory.into());
            } else if existing.permissions().readonly() {
                return Err(io::Error::other("it is read-only"));
            } else if inputs.iter().any(|input| fs::canonicalize(input).is_ok_and(|input| input == place)) {
                return Err(io::Error::other("it is one of the inputs"));
            }
        }
        let temporary = place.with_file_name(format!(".shaderlens-{}-{index}.tmp", std::process::id()));
        let mut file = File::create_new(&temporary)?;
        let draft = Self { temporary: Some(temporary), place };
        file.write_all(bytes)?;
        if let Some(existing) = existing {
            file.set_permissions(existing.permissions())?;
        }
        Ok(draft)
    }

    fn commit(&mut self) -> io::Result<()> {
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
