//! Keeps the best program so far where `-o` says.

use std::fs;

use std::path::{Path, PathBuf};

use shaderlens_driver::{Role, SourceLanguage};
use shaderlens_reduce::Candidate;

use crate::command::relative_paths;
use crate::destination::Destination;
use crate::failure::Failure;
use crate::{output, stages, terminal};

pub struct Saver<'a> {
    destination: Destination<'a>,
    /// The files that must never be replaced.
    inputs: Vec<PathBuf>,
    /// The files of the last save.
    written: Vec<PathBuf>,
}

impl<'a> Saver<'a> {
    /// Refuses now what it can foresee, since a reduction may take long.
    pub fn new(path: Option<&'a Path>, original: &Candidate, inputs: Vec<PathBuf>) -> Result<Self, Failure> {
        let count = original.shaders().len();
        let destination = Destination::of_shaders(path, count)?;
        let is_binary = original.request.files.iter().any(|file| file.binary.is_some());
        if is_binary && (destination.is_terminal() || destination.is_stream() && count > 1) {
            return Err(Failure::Call("SPIR-V is binary: say where it goes with `-o`".into()));
        }
        let saver = Self { destination, inputs, written: Vec::new() };
        output::refuse_clashes(&saver.shader_files(original), &saver.inputs)?;
        Ok(saver)
    }

    /// Saves a new best, unless it goes to a stream, which can be written only once.
    pub fn update(&mut self, best: &Candidate) -> Result<(), Failure> {
        if self.destination.is_stream() { Ok(()) } else { self.write(best) }
    }

    pub fn finish(&mut self, best: &Candidate) -> Result<(), Failure> {
        self.write(best)?;
        if let Some(folder) = self.folder_of_includes().filter(|_| !best.included().is_empty()) {
            let place = terminal::printable(&folder.to_string_lossy());
            terminal::say(&format!("the test needs included files, so the whole program is in {place}\n"));
        }
        Ok(())
    }

    fn write(&mut self, best: &Candidate) -> Result<(), Failure> {
        let mut files = self.shader_files(best);
        if let Some(folder) = self.folder_of_includes().filter(|_| !best.included().is_empty()) {
            let all = [best.shaders(), best.included()].concat();
            for (path, (_, bytes)) in relative_paths(&all).into_iter().zip(all) {
                let path = folder.join(path);
                path.parent().map_or(Ok(()), output::make_folder)?;
                files.push((path, bytes.to_vec()));
            }
        }
        output::write(self.destination.folder(), &files, &self.inputs)?;
        let written = std::mem::replace(&mut self.written, files.into_iter().map(|(path, _)| path).collect());
        written.iter().filter(|old| !self.written.contains(old)).for_each(|old| self.remove(old));
        Ok(())
    }

    /// Removes a file that the program no longer has, and the folders that were made for it if they are empty.
    fn remove(&self, file: &Path) {
        let _ = fs::remove_file(file);
        let own = self.folder_of_includes();
        for folder in
            file.ancestors().skip(1).filter(|folder| own.as_ref().is_some_and(|own| folder.starts_with(own)))
        {
            let _ = fs::remove_dir(folder);
        }
    }

    /// Included files get a folder of their own, since beside the output they could be the originals.
    fn folder_of_includes(&self) -> Option<PathBuf> {
        match self.destination {
            Destination::Stream(_) => None,
            Destination::File(path) => Some(path.with_added_extension("files")),
            Destination::Folder(path) => Some(path.join("files")),
        }
    }

    fn shader_files(&self, best: &Candidate) -> Vec<(PathBuf, Vec<u8>)> {
        let path = match self.destination {
            Destination::Stream(path) => return vec![(path.to_owned(), joined(best))],
            Destination::File(path) => {
                return Vec::from_iter(
                    best.shaders().pop().map(|(_, bytes)| (path.to_owned(), bytes.to_vec())),
                );
            }
            Destination::Folder(path) => path,
        };
        let files = best.request.files.iter().filter(|file| file.role != Some(Role::Include));
        let named = files.zip(best.shaders()).map(|(file, shader)| {
            let mut path = path.join(&relative_paths(&[shader])[0]);
            // A link chooses the name, so it must be a shader's.
            if SourceLanguage::of_name(&file.name).is_none() {
                path.add_extension(if let Some(Role::Shader(Some(stage))) = file.role {
                    stage.name()
                } else {
                    "txt"
                });
            }
            (path, shader.1.to_vec())
        });
        named.collect()
    }
}

/// The only file, or each under a comment that names it.
fn joined(best: &Candidate) -> Vec<u8> {
    match &[best.shaders(), best.included()].concat()[..] {
        [(_, only)] => only.to_vec(),
        files => stages::titled("//", files.iter().map(|&(name, bytes)| (name.to_owned(), bytes))),
    }
}
