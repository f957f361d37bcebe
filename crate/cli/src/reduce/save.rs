//! Keeps the best program so far where `-o` says.

use std::fs;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use shaderlens_driver::{Role, SourceLanguage};
use shaderlens_reduce::Candidate;

use crate::command::relative_paths;
use crate::failure::Failure;
use crate::{output, report, terminal};

pub struct Saver<'a> {
    /// `None` for standard output.
    path: Option<&'a Path>,
    is_folder: bool,
    /// The files that must never be replaced.
    inputs: Vec<PathBuf>,
    /// The files of the last save.
    written: Vec<PathBuf>,
}

impl<'a> Saver<'a> {
    /// Refuses now what it can foresee, since a reduction may take long.
    pub fn new(path: Option<&'a Path>, original: &Candidate, is_link: bool) -> Result<Self, Failure> {
        let path = path.filter(|path| !matches!(path.to_str(), Some("-" | "/dev/stdout")));
        let (files, is_program) = (&original.request.files, original.shaders().len() > 1);
        let is_folder = path.is_some_and(|path| {
            let is_named_so = path.is_dir() || path.to_string_lossy().ends_with(std::path::is_separator);
            !output::is_stream(path) && (is_program || is_named_so)
        });
        let is_binary = files.iter().any(|file| file.binary.is_some());
        if is_binary && !is_folder && (is_program || path.is_none() && io::stdout().is_terminal()) {
            return Err(Failure::Call("SPIR-V is binary: say where it goes with `-o`".into()));
        }
        let inputs = files.iter().filter(|_| !is_link).map(|file| PathBuf::from(&file.name)).collect();
        let saver = Self { path, is_folder, inputs, written: Vec::new() };
        let real = |path: &PathBuf| fs::canonicalize(path).ok();
        for (path, _) in saver.shader_files(original) {
            if real(&path)
                .is_some_and(|path| saver.inputs.iter().any(|input| real(input).as_ref() == Some(&path)))
            {
                return Err(Failure::Call(format!(
                    "cannot write `{}`: it is one of the inputs",
                    path.display()
                )));
            }
        }
        Ok(saver)
    }

    /// Saves a new best, unless it goes to a stream, which can be written only once.
    pub fn update(&mut self, best: &Candidate) -> Result<(), Failure> {
        if self.path.is_some_and(|path| !output::is_stream(path)) { self.write(best) } else { Ok(()) }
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
        let Some(path) = self.path else { return output::print(&joined(best)) };
        let mut files = self.shader_files(best);
        if let Some(folder) = self.folder_of_includes().filter(|_| !best.included().is_empty()) {
            let all = [best.shaders(), best.included()].concat();
            for (path, (_, bytes)) in relative_paths(&all).into_iter().zip(all) {
                let path = folder.join(path);
                path.parent().map_or(Ok(()), fs::create_dir_all).map_err(|error| {
                    Failure::Call(format!("cannot write `{}`: {}", path.display(), report::describe(&error)))
                })?;
                files.push((path, bytes.to_vec()));
            }
        }
        let inputs: Vec<_> = self.inputs.iter().map(PathBuf::as_path).collect();
        output::write(self.is_folder.then_some(path), &files, &inputs)?;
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
        let path = self.path.filter(|path| !output::is_stream(path))?;
        Some(if self.is_folder { path.join("files") } else { path.with_added_extension("files") })
    }

    fn shader_files(&self, best: &Candidate) -> Vec<(PathBuf, Vec<u8>)> {
        let Some(path) = self.path else { return Vec::new() };
        if !self.is_folder {
            let alone = best.shaders().pop().filter(|_| !output::is_stream(path));
            return vec![(path.to_owned(), alone.map_or_else(|| joined(best), |(_, bytes)| bytes.to_vec()))];
        }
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
        files => {
            let titled = |&(name, bytes): &(&str, &[u8])| {
                [format!("// {}\n", terminal::printable(name)).as_bytes(), bytes].concat()
            };
            files.iter().map(titled).collect::<Vec<_>>().join(&b'\n')
        }
    }
}
