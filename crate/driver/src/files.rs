//! What the names of a request's files mean: which are shaders, of what stage, and where `#include` leads.

use std::sync::Arc;

use shaderlens_base::Stage;
use shaderlens_preprocess::IncludeRequest;

use crate::{File, Reader, Request, Role, SourceLanguage};

/// The extensions in use besides each stage's own name.
const SHORT_EXTENSIONS: &[(&str, Stage)] = &[
    ("vs", Stage::Vertex),
    ("vsh", Stage::Vertex),
    ("tcs", Stage::TessControl),
    ("tes", Stage::TessEvaluation),
    ("gs", Stage::Geometry),
    ("gsh", Stage::Geometry),
    ("fs", Stage::Fragment),
    ("fsh", Stage::Fragment),
    ("csh", Stage::Compute),
];

/// Extensions that are known to hold something else than GLSL of a stage that we have.
const FOREIGN_EXTENSIONS: &[(&[&str], &str)] = &[
    (&["mesh", "task"], "mesh and task shaders are not supported"),
    (
        &["rgen", "rint", "rahit", "rchit", "rmiss", "rcall"],
        "ray-tracing pipeline stages are not supported; ray queries in other stages are",
    ),
    (&["hlsl", "metal", "msl"], "HLSL and MSL cannot be read; GLSL, WGSL and SPIR-V can"),
];

fn base_name(path: &str) -> &str {
    &path[path.bytes().rposition(|byte| matches!(byte, b'/' | b'\\')).map_or(0, |slash| slash + 1)..]
}

/// The extension that says what a file holds: `frag` for both `a.frag` and `a.frag.glsl`.
pub(crate) fn extension(name: &str) -> &str {
    let mut rest = base_name(name);
    while let Some(dot) = rest.bytes().rposition(|byte| byte == b'.') {
        if !rest[dot + 1..].eq_ignore_ascii_case("glsl") {
            return &rest[dot + 1..];
        }
        rest = &rest[..dot];
    }
    ""
}

/// The stage that a file's extension gives, in any letter case.
pub fn stage_of_name(name: &str) -> Option<Stage> {
    let extension = extension(name);
    let mut known =
        Stage::ALL.iter().map(|&stage| (stage.name(), stage)).chain(SHORT_EXTENSIONS.iter().copied());
    known.find(|(known, _)| known.eq_ignore_ascii_case(extension)).map(|(_, stage)| stage)
}

/// Why a file of this name is not worth reading as GLSL, if it is not.
pub(crate) fn refusal(name: &str) -> Option<&'static str> {
    let extension = extension(name);
    let is_listed = |list: &[&str]| list.iter().any(|known| known.eq_ignore_ascii_case(extension));
    FOREIGN_EXTENSIONS.iter().find(|(list, _)| is_listed(list)).map(|&(_, reason)| reason)
}

/// The positions of the files that are shaders, each with its stage if its role or its name gives one.
pub(crate) fn shaders(files: &[File]) -> Vec<(usize, Option<Stage>)> {
    let mut included: Option<Vec<&str>> = None;
    let mut is_included = |file: &File| {
        let included = included.get_or_insert_with(|| files.iter().flat_map(included_names).collect());
        included.contains(&base_name(&file.name))
    };
    let mut shaders = Vec::with_capacity(files.len());
    for (index, file) in files.iter().enumerate() {
        match (file.role, stage_of_name(&file.name)) {
            (Some(Role::Include), _) => {}
            (Some(Role::Shader(stage)), named) => shaders.push((index, stage.or(named))),
            (None, Some(named)) => shaders.push((index, Some(named))),
            (None, None) if file.language() != SourceLanguage::Glsl => shaders.push((index, None)),
            (None, None) if files.len() > 1 && file.text.contains("main") && !is_included(file) => {
                shaders.push((index, None));
            }
            (None, None) => {}
        }
    }
    if shaders.is_empty() {
        let undecided = files.iter().enumerate().filter(|(_, file)| file.role.is_none());
        let first = undecided.min_by_key(|(_, file)| files.len() > 1 && is_included(file));
        shaders.extend(first.map(|(index, _)| (index, None)));
    }
    shaders
}

/// The base names on a file's `#include` lines. Conditions and errors are ignored on purpose, so that a file does
/// not turn from a header into a shader and back while another is being edited.
fn included_names(file: &File) -> impl Iterator<Item = &str> {
    file.text.split(['\n', '\r']).filter_map(|line| {
        let rest = line.trim_start().strip_prefix('#')?.trim_start().strip_prefix("include")?;
        rest.split(['"', '<', '>']).nth(1).map(base_name)
    })
}

/// The one name of the file at `path` from `folder`: no `.`, no `..` that can be left out, and `/` between folders.
pub fn included_path(folder: &str, path: &str) -> String {
    let joined = join(folder, path);
    let mut parts: Vec<&str> = Vec::new();
    for part in joined.split(['/', '\\']).filter(|part| !matches!(*part, "" | ".")) {
        if part == ".." && parts.last().is_some_and(|last| *last != "..") {
            parts.pop();
        } else {
            parts.push(part);
        }
    }
    let root = if joined.starts_with(['/', '\\']) { "/" } else { "" };
    root.to_owned() + &parts.join("/")
}

fn join(folder: &str, path: &str) -> String {
    let is_absolute = path.starts_with(['/', '\\']) || path.as_bytes().get(1) == Some(&b':');
    if is_absolute || folder.is_empty() { path.to_owned() } else { format!("{folder}/{path}") }
}

impl Request {
    /// The name and text of the file, among the request's own, that an `#include` leads to.
    pub fn included(&self, request: IncludeRequest<'_>) -> Option<(String, Arc<str>)> {
        include(self, None, request).ok()
    }
}

/// Finds an included file. A quoted path is tried beside the file that includes it, and then like one in angle
/// brackets: in each include folder, and last among the names of the request's own files.
pub(crate) fn include(
    request: &Request,
    read: Option<&Reader<'_>>,
    include: IncludeRequest<'_>,
) -> Result<(String, Arc<str>), String> {
    let in_request = |name: &str| {
        let is_named =
            |file: &&File| base_name(&file.name) == base_name(name) && included_path("", &file.name) == name;
        request.files.iter().find(is_named).map(|file| (file.name.clone(), file.text.clone()))
    };
    let beside = &include.from[..include.from.len() - base_name(include.from).len()];
    let beside = (!include.angled).then_some(beside);
    for folder in beside.into_iter().chain(request.options.include_dirs.iter().map(String::as_str)) {
        let name = included_path(folder, include.path);
        if let Some(found) = in_request(&name) {
            return Ok(found);
        }
        // The path goes to the host as it was written, since `..` after a symbolic link is the host's to resolve.
        if let Some(read) = read
            && let Some(text) = read(&join(folder, &include.path.replace('\\', "/")))?
        {
            return Ok((name, text));
        }
    }
    in_request(&included_path("", include.path)).ok_or_else(|| {
        match (read, include.angled) {
            (None, _) => "the program has no file of that name",
            (Some(_), false) => "it is neither beside this file nor in a folder given with `-I`",
            (Some(_), true) => "it is in no folder given with `-I`",
        }
        .to_owned()
    })
}
