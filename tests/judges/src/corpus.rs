//! The shaders that the suites run on.
//!
//! The Khronos, glslang and three.js corpora belong to other people and lie in `../shared`, beside the project.
//! Without that folder their functions say that they skip, and give no cases.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::{Shader, Stage, tools};

/// The version of Vulkan that glslang compiles for, unless a case needs another.
pub(crate) const USUAL_VULKAN: &str = "1.1";

/// What must become of a case.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Expect {
    /// Drawn over `width` x 1 pixels, every pixel is opaque white.
    White {
        /// The number of pixels.
        width: u32,
    },
    /// It compiles and links.
    Builds,
    /// At least one of its shaders does not compile.
    CompileFails,
    /// Its shaders compile, and do not link.
    LinkFails,
    /// It is refused at either point.
    CompileOrLinkFails,
}

/// One program of a corpus.
#[derive(Clone, Debug)]
pub struct Case {
    /// Unique among all corpora.
    pub name: String,
    /// The stages, in pipeline order.
    pub shaders: Vec<Shader>,
    /// What must become of it.
    pub expect: Expect,
    /// The extensions that it names; only glslang's cases say.
    pub extensions: Vec<String>,
    /// The version of Vulkan that glslang needs for it, such as `1.1`.
    pub vulkan: String,
}

impl Case {
    /// A program that must build.
    pub fn new(name: impl Into<String>, shaders: Vec<Shader>) -> Self {
        let (extensions, vulkan) = (Vec::new(), USUAL_VULKAN.into());
        Self { name: name.into(), shaders, expect: Expect::Builds, extensions, vulkan }
    }

    /// Whether the program is correct GLSL.
    pub fn is_valid(&self) -> bool {
        matches!(self.expect, Expect::White { .. } | Expect::Builds)
    }

    /// Whether it is one of Khronos's cases for ES 1.00 or 3.00.
    pub fn is_webgl(&self) -> bool {
        self.name.starts_with("es2.") || self.name.starts_with("es3.")
    }

    /// One of `choices`, which its name decides.
    pub fn pick<T: Copy>(&self, choices: &[T]) -> Option<T> {
        choices.get(self.name.bytes().map(usize::from).sum::<usize>() % choices.len().max(1)).copied()
    }
}

/// The 7,530 cases from the Khronos conformance suite.
pub fn khronos() -> Vec<Case> {
    let Some(folder) = shared("conformance") else { return Vec::new() };
    ["es2", "es3", "es31", "es32", "gl45"].iter().flat_map(|suite| read_cases(&folder, suite)).collect()
}

/// The 620 valid shaders from glslang's tests.
pub fn glslang() -> Vec<Case> {
    shared("conformance").map_or_else(Vec::new, |folder| read_cases(&folder, "glslang"))
}

/// The 31 programs that three.js gives to WebGL 2.
pub fn threejs() -> Vec<Case> {
    shared("threejs").map_or_else(Vec::new, |folder| read_programs(&folder))
}

/// The project's own programs in `tests/FOLDER`. Files that differ only in their extension form one program, and
/// one named `NAME.reject.EXTENSION` must not compile.
pub fn own(folder: &str) -> Vec<Case> {
    read_programs(&tools::root().join("tests").join(folder))
}

fn shared_folder() -> PathBuf {
    tools::root().join("../shared")
}

/// Whether the corpora of other people are there.
pub(crate) fn has_shared() -> bool {
    ["conformance", "threejs"].iter().all(|name| shared_folder().join(name).exists())
}

fn shared(name: &str) -> Option<PathBuf> {
    let folder = shared_folder().join(name);
    if !folder.exists() {
        // The test runner hides what `eprintln!` prints in a test that passes.
        let thread = std::thread::current();
        let user = thread.name().unwrap_or("a suite");
        writeln!(std::io::stderr(), "SKIPPED: {user} needs ../shared/{name}, which is absent").ok();
        return None;
    }
    Some(folder)
}

fn read(path: &Path) -> String {
    fs::read_to_string(path).unwrap_or_else(|error| panic!("cannot read {}: {error}", path.display()))
}

fn read_cases(folder: &Path, suite: &str) -> Vec<Case> {
    let parse = |line| serde_json::from_str(line).ok().and_then(|json| case_from_json(&json));
    let lines = read(&folder.join(format!("{suite}.jsonl")));
    lines.lines().map(|line| parse(line).unwrap_or_else(|| panic!("not a case: {line}"))).collect()
}

fn case_from_json(json: &Value) -> Option<Case> {
    let expect = match json["expect"].as_str()? {
        "pass" => Expect::White { width: json["width"].as_u64()?.try_into().ok()? },
        "builds" => Expect::Builds,
        "compile_fail" => Expect::CompileFails,
        "link_fail" => Expect::LinkFails,
        "compile_or_link_fail" => Expect::CompileOrLinkFails,
        _ => return None,
    };
    let shader = |&stage: &Stage| Some(Shader::new(stage, json["shaders"][stage.name()].as_str()?));
    let extensions = json["extensions"].as_array().into_iter().flatten();
    Some(Case {
        name: json["name"].as_str()?.to_owned(),
        shaders: Stage::ALL.iter().filter_map(shader).collect(),
        expect,
        extensions: extensions.map(|name| name.as_str().map(str::to_owned)).collect::<Option<_>>()?,
        vulkan: json["vulkan"].as_str().unwrap_or(USUAL_VULKAN).to_owned(),
    })
}

fn read_programs(folder: &Path) -> Vec<Case> {
    let entries =
        fs::read_dir(folder).unwrap_or_else(|error| panic!("cannot list {}: {error}", folder.display()));
    let mut files: Vec<(String, Stage, PathBuf)> = entries
        .filter_map(|entry| {
            let path = entry.expect("a folder's entry").path();
            let stage = Stage::from_name(path.extension()?.to_str()?)?;
            Some((path.file_stem()?.to_str()?.to_owned(), stage, path))
        })
        .collect();
    files.sort_by_key(|(name, stage, _)| (name.clone(), *stage as u8));
    assert!(!files.is_empty(), "{} holds no shader", folder.display());

    let corpus = folder.file_name().unwrap_or_default().to_string_lossy();
    let program = |files: &[(String, Stage, PathBuf)]| {
        let name = &files[0].0;
        let shaders = files.iter().map(|(_, stage, path)| Shader::new(*stage, read(path))).collect();
        let expect = if name.ends_with(".reject") { Expect::CompileFails } else { Expect::Builds };
        Case { expect, ..Case::new(format!("{corpus}.{name}"), shaders) }
    };
    files.chunk_by(|a, b| a.0 == b.0).map(program).collect()
}
