//! What `-o` means, which is the same for every command.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use crate::failure::Failure;
use crate::output::{self, STANDARD_OUTPUT};

/// Where the output goes.
#[derive(Clone, Copy)]
pub enum Destination<'a> {
    /// Standard output, a device or a pipe, which can be written only once.
    Stream(&'a Path),
    File(&'a Path),
    Folder(&'a Path),
}

impl<'a> Destination<'a> {
    /// For an output that has no name of its own to go by in a folder.
    pub fn of_one(path: Option<&'a Path>) -> Self {
        match path.filter(|path| path.as_os_str() != "/dev/stdout") {
            None => Self::Stream(Path::new(STANDARD_OUTPUT)),
            Some(path) if output::is_stream(path) => Self::Stream(path),
            Some(path) => Self::File(path),
        }
    }

    /// For what is made of each of `count` shaders.
    pub fn of_shaders(path: Option<&'a Path>, count: usize) -> Result<Self, Failure> {
        let is_folder =
            |path: &Path| path.is_dir() || path.to_string_lossy().ends_with(std::path::is_separator);
        match Self::of_one(path) {
            Self::File(path) if count > 1 && path.is_file() => Err(Failure::Call(format!(
                "with several shaders `-o` names a folder, but `{}` is a file",
                path.display()
            ))),
            Self::File(path) if count > 1 || is_folder(path) => Ok(Self::Folder(path)),
            other => Ok(other),
        }
    }

    pub fn path(self) -> &'a Path {
        let (Self::Stream(path) | Self::File(path) | Self::Folder(path)) = self;
        path
    }

    pub fn folder(self) -> Option<&'a Path> {
        if let Self::Folder(folder) = self { Some(folder) } else { None }
    }

    pub fn is_stream(self) -> bool {
        matches!(self, Self::Stream(_))
    }

    pub fn is_standard_output(self) -> bool {
        self.path().as_os_str() == STANDARD_OUTPUT
    }

    pub fn is_terminal(self) -> bool {
        self.is_standard_output() && io::stdout().is_terminal()
    }

    /// Writes the only output, unless that would replace one of `inputs`.
    pub fn write(self, bytes: Vec<u8>, inputs: &[PathBuf]) -> Result<(), Failure> {
        output::write(None, &[(self.path().to_owned(), bytes)], inputs)
    }
}
