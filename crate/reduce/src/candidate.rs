//! A program as a test sees it.

use std::hash::{DefaultHasher, Hasher};

use shaderlens_driver::{File, Request, Role};

/// A program to test: the original, or a smaller one with the same file names and options.
#[derive(Clone, Debug)]
pub struct Candidate {
    /// The files and options. Each file has its role, and a SPIR-V binary stays one.
    pub request: Request,
}

impl From<Request> for Candidate {
    fn from(request: Request) -> Self {
        Self { request }
    }
}

impl Candidate {
    /// The names and contents of the shaders.
    pub fn shaders(&self) -> Vec<(&str, &[u8])> {
        self.files(false)
    }

    /// The names and contents of the files that they include.
    pub fn included(&self) -> Vec<(&str, &[u8])> {
        self.files(true)
    }

    fn files(&self, is_included: bool) -> Vec<(&str, &[u8])> {
        let files = self.request.files.iter().filter(|file| is_include(file) == is_included);
        files.map(|file| (file.name.as_str(), file.contents())).collect()
    }

    /// The bytes in all its files.
    pub fn bytes(&self) -> usize {
        self.request.files.iter().map(|file| file.contents().len()).sum()
    }

    /// The lines in all its files.
    pub fn lines(&self) -> usize {
        self.request.files.iter().map(|file| file.text.lines().count()).sum()
    }

    /// The same options with other files.
    pub(crate) fn with_files(&self, files: Vec<File>) -> Self {
        Request { files, options: self.request.options.clone() }.into()
    }

    pub(crate) fn fingerprint(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        for (name, contents) in self.shaders().into_iter().chain(self.included()) {
            for part in [name.as_bytes(), contents] {
                hasher.write_u64(part.len() as u64);
                hasher.write(part);
            }
        }
        hasher.finish()
    }
}

pub(crate) fn is_include(file: &File) -> bool {
    file.role == Some(Role::Include)
}
