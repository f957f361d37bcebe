//! SPIR-V that other compilers made. glslang is slow to start, so its modules are kept in `target/foreign`.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::PathBuf;

use crate::corpus::Case;
use crate::{Verdict, glslang, spirv_opt, tools};

/// How a case becomes SPIR-V.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Build {
    /// glslang alone.
    Plain,
    /// glslang, then `spirv-opt -O`.
    Optimized,
    /// glslang with `-g`: the source's text, and `OpLine`.
    Lines,
    /// glslang with `-gVS`: `NonSemantic.Shader.DebugInfo.100`.
    DebugInfo,
}

impl Build {
    /// Every way.
    pub const ALL: [Self; 4] = [Self::Plain, Self::Optimized, Self::Lines, Self::DebugInfo];
}

/// A module for each of the case's shaders. Nobody has validated them.
pub fn modules(case: &Case, build: Build) -> Verdict<Vec<Vec<u32>>> {
    let paths = paths(case, build);
    if let Ok(files) = paths.iter().map(fs::read).collect::<Result<Vec<_>, _>>() {
        return Ok(files.iter().map(|file| tools::words(file)).collect());
    }
    let compile = |options| glslang::compile_with(&case.shaders, &case.vulkan, options);
    let made = match build {
        Build::Plain => compile(&[]),
        Build::Lines => compile(&["-g"]),
        Build::DebugInfo => compile(&["-gVS"]),
        Build::Optimized => {
            modules(case, Build::Plain)?.iter().map(|each| spirv_opt::optimize(each)).collect()
        }
    }?;
    for (path, module) in paths.iter().zip(&made) {
        // Another test may be reading, so the file appears whole.
        fs::create_dir_all(folder()).expect("the folder of foreign modules");
        let file = tempfile::NamedTempFile::new_in(folder()).expect("a temporary file");
        fs::write(&file, tools::bytes(module)).expect("a temporary file");
        file.persist(path).expect("a foreign module's file");
    }
    Ok(made)
}

fn folder() -> PathBuf {
    tools::root().join("target/foreign")
}

fn paths(case: &Case, build: Build) -> Vec<PathBuf> {
    let mut hasher = DefaultHasher::new();
    case.vulkan.hash(&mut hasher);
    case.shaders.iter().for_each(|shader| shader.text.hash(&mut hasher));
    let stem = format!("{}.{build:?}.{:08x}", case.name.replace('/', "."), hasher.finish() as u32);
    case.shaders.iter().map(|shader| folder().join(format!("{stem}.{}.spv", shader.stage))).collect()
}
