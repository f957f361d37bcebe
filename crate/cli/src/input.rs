//! Reads what FILE names: shaders from files or standard input, or a link.

use std::borrow::Cow;
use std::fs;
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use shaderlens_base::{Sources, limits};
use shaderlens_driver::{Host, Request, stage_of_name};
use shaderlens_mutate::Recipe;
use shaderlens_share::{File, Link, LinkError, Program, decode, holds_link, is_binary, is_link, text_of};

use crate::arguments::Source;
use crate::failure::Failure;
use crate::report;

/// The name that messages use for standard input.
pub const STANDARD_INPUT: &str = "<stdin>";

/// The most that is read from one file. UTF-16 takes two bytes for each that the limit counts.
const MOST_BYTES: u64 = 2 * limits::SOURCE_BYTES as u64 + 2;

/// A program, and where it came from.
pub struct Input {
    /// The program with the source flags applied, and all else that a link held.
    pub link: Link,
    /// Whether it came from a link, and so from someone who may not name this machine's files.
    pub is_link: bool,
    /// The files that the call named.
    paths: Vec<PathBuf>,
    /// The SPIR-V binaries that were not turned into text, each with its position among the files.
    binaries: Vec<(usize, Arc<[u8]>)>,
}

impl Input {
    /// Reads the files, a SPIR-V binary as its text.
    pub fn read(source: &Source) -> Result<Self, Failure> {
        let mut input = Self::read_keeping_binaries(source)?;
        for (index, bytes) in std::mem::take(&mut input.binaries) {
            let file = &mut input.link.program.files[index];
            *file = File {
                role: file.role.take(),
                ..File::from_bytes(&file.name, &bytes).map_err(Failure::Input)?
            };
        }
        Ok(input)
    }

    /// Reads the files. Only [`request`](Self::request) has the contents of a SPIR-V binary.
    pub fn read_keeping_binaries(source: &Source) -> Result<Self, Failure> {
        let (mut files, mut binaries) = (Vec::with_capacity(source.files.len()), Vec::new());
        let mut link = None;
        for path in &source.files {
            match read_argument(path, source)? {
                Argument::File(file, binary) => {
                    binaries.extend(binary.map(|bytes| (files.len(), bytes)));
                    files.push(file);
                }
                Argument::Link(opened) if source.files.len() == 1 => link = Some(*opened),
                Argument::Link(_) => {
                    return Err(Failure::Call("a link is a whole program, so it takes no other FILE".into()));
                }
            }
        }
        let is_link = link.is_some();
        let mut link = link
            .unwrap_or_else(|| Link { program: Program { files, ..Program::default() }, ..Link::default() });
        apply_stage(source, &mut link.program, is_link)?;
        source.apply(&mut link.program.options);
        Ok(Self { link, is_link, paths: source.files.clone(), binaries })
    }

    /// Gives the program the recipe in the file at `path`, if one is named, in place of a link's.
    pub fn read_recipe(&mut self, path: Option<&Path>) -> Result<(), Failure> {
        let Some(path) = path else { return Ok(()) };
        let (name, bytes) = read_named(path)?;
        let text = text_of(&bytes);
        Recipe::from_json(&text).map_err(|error| Failure::Input(format!("cannot use `{name}`: {error}")))?;
        self.link.program.options.recipe = Some(text);
        self.paths.push(path.to_owned());
        Ok(())
    }

    /// The files that were read for a compile of `sources`, and that no output may replace.
    pub fn paths(&self, sources: &Sources) -> Vec<PathBuf> {
        let included = sources.files().filter(|_| !self.is_link).map(|(_, file)| PathBuf::from(&file.name));
        self.paths.iter().cloned().chain(included).collect()
    }

    /// What the driver is to be asked.
    pub fn request(&self) -> Result<Request, Failure> {
        let mut request = self.link.program.to_request()?;
        for (index, bytes) in &self.binaries {
            request.files[*index].binary = Some(bytes.clone());
        }
        Ok(request)
    }

    /// Lends the file system to `#include`, unless the program came from a link.
    pub fn host(&self) -> Host<'static> {
        Host { read: if self.is_link { None } else { Some(&read_included) }, ..Host::default() }
    }
}

enum Argument {
    /// With its bytes in place of a text, if it is a SPIR-V binary.
    File(File, Option<Arc<[u8]>>),
    Link(Box<Link>),
}

/// The name for messages and the contents of a file, or of standard input.
fn read_named(path: &Path) -> Result<(Cow<'_, str>, Vec<u8>), Failure> {
    let is_standard_input = path.as_os_str() == "-";
    let name = if is_standard_input { STANDARD_INPUT.into() } else { path.to_string_lossy() };
    let bytes =
        if is_standard_input { read_bytes(io::stdin()) } else { fs::File::open(path).and_then(read_bytes) };
    let bytes = bytes.map_err(|error| {
        let failure = if error.kind() == ErrorKind::FileTooLarge { Failure::Input } else { Failure::Call };
        failure(format!("cannot read `{name}`: {}", report::describe(&error)))
    })?;
    Ok((name, bytes))
}

fn read_argument(path: &Path, source: &Source) -> Result<Argument, Failure> {
    let argument = path.to_string_lossy();
    if is_link(&argument) && !path.exists() {
        return open_link(&argument);
    }
    let (name, bytes) = read_named(path)?;
    let (text, binary) =
        if is_binary(&name, &bytes) { (String::new(), Some(bytes.into())) } else { (text_of(&bytes), None) };
    if holds_link(&text) {
        return open_link(&text);
    }
    // With no role, a file whose name gives no stage could be taken for one that is only included.
    let needs_role = source.files.len() > 1 && stage_of_name(&name).is_none();
    Ok(Argument::File(
        File { name: name.into_owned(), text, role: needs_role.then(|| "shader".into()) },
        binary,
    ))
}

fn open_link(text: &str) -> Result<Argument, Failure> {
    let link = decode(text)?;
    link.program.to_request().map_err(|error| Failure::Input(format!("{error}; {}", LinkError::Newer)))?;
    Ok(Argument::Link(Box::new(link)))
}

/// Gives the stage of `--stage` to each shader that has none.
fn apply_stage(source: &Source, program: &mut Program, is_link: bool) -> Result<(), Failure> {
    let Some(stage) = source.stage else { return Ok(()) };
    let shaders = program.to_request()?.shaders();
    if shaders.iter().all(|(_, known)| known.is_some_and(|known| known != stage)) {
        let origin = if is_link { "the link" } else { "its extension" };
        report::warning(&format!(
            "`--stage {stage}` has no effect, since each file has its stage from {origin}"
        ));
    }
    for (index, _) in shaders.into_iter().filter(|(_, known)| known.is_none()) {
        program.files[index].role = Some(stage.name().into());
    }
    Ok(())
}

fn read_included(path: &str) -> Result<Option<Arc<str>>, String> {
    use ErrorKind::{IsADirectory, NotADirectory, NotFound};
    match fs::File::open(path).and_then(read_bytes) {
        Ok(bytes) => Ok(Some(text_of(&bytes).into())),
        Err(error) if matches!(error.kind(), NotFound | NotADirectory | IsADirectory) => Ok(None),
        Err(error) => Err(report::describe(&error)),
    }
}

fn read_bytes(reader: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(16 << 10);
    if reader.take(MOST_BYTES + 1).read_to_end(&mut bytes)? as u64 > MOST_BYTES {
        let message = format!("a shader can be at most {} MB", limits::SOURCE_BYTES >> 20);
        return Err(io::Error::new(ErrorKind::FileTooLarge, message));
    }
    Ok(bytes)
}
