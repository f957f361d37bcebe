//! The outputs of a program's stages: as files of their own, or joined into one stream.

use std::path::{Path, PathBuf};

use shaderlens_driver::{Format, Request, Shader};

use crate::destination::Destination;
use crate::failure::Failure;
use crate::input::STANDARD_INPUT;
use crate::terminal::printable;

/// Where `-o` sends the outputs of `request`, if they can go there.
pub fn destination<'a>(
    path: Option<&'a Path>,
    request: &Request,
    format: Format,
) -> Result<Destination<'a>, Failure> {
    let count = request.shaders().len().max(request.options.entries.len());
    let destination = Destination::of_shaders(path, count)?;
    let refuse = |message: &str| Err(Failure::Call(message.into()));
    match format {
        Format::Spirv if count > 1 && destination.is_standard_output() => {
            refuse("each stage makes a SPIR-V file of its own, so name a folder for them with `-o`")
        }
        Format::Spirv if destination.is_terminal() => {
            refuse("SPIR-V is binary: name a file with `-o`, or read it with `--to spirv-asm`")
        }
        _ => Ok(destination),
    }
}

/// What is to be written, and where.
pub fn files(
    destination: Destination<'_>,
    request: &Request,
    shaders: &[Shader],
    format: Format,
) -> Vec<(PathBuf, Vec<u8>)> {
    let Some(folder) = destination.folder() else {
        return vec![(destination.path().to_owned(), joined(request, shaders, format))];
    };
    let file =
        |shader| (folder.join(file_name(request, shader, format)), shader.output().unwrap_or_default());
    shaders.iter().map(file).collect()
}

/// Files as one stream, each under a comment that names it.
pub fn titled<'a>(comment: &str, files: impl Iterator<Item = (String, &'a [u8])>) -> Vec<u8> {
    let with_title =
        |(name, bytes): (String, _)| [format!("{comment} {}\n", printable(&name)).as_bytes(), bytes].concat();
    Vec::from_iter(files.map(with_title)).join(&b'\n')
}

/// The output of all stages as one stream: a JSON object by file name, or each text under a comment that names it.
fn joined(request: &Request, shaders: &[Shader], format: Format) -> Vec<u8> {
    if shaders.len() == 1 || format == Format::Spirv {
        return Vec::from_iter(shaders.iter().filter_map(Shader::output)).concat();
    }
    let parts = shaders.iter().map(|shader| (stage_name(request, shader), shader.text().unwrap_or_default()));
    match format {
        Format::AstJson | Format::Reflection => {
            let members =
                parts.map(|(name, json)| format!("{}: {}", serde_json::json!(name), json.trim_end()));
            format!("{{\n{}\n}}\n", Vec::from_iter(members).join(",\n")).into_bytes()
        }
        // It has no comments, and its first line names the stage.
        Format::Tgsi => Vec::from_iter(parts.map(|(_, text)| text)).join("\n").into_bytes(),
        _ => {
            let comment = if format == Format::SpirvAsm { ";" } else { "//" };
            titled(comment, parts.map(|(name, text)| (name, text.as_bytes())))
        }
    }
}

/// What tells a stage from the others: its file's name, and its entry point if that file has several.
pub fn stage_name(request: &Request, shader: &Shader) -> String {
    let file = &request.files[shader.file].name;
    match shader.entry.as_ref().filter(|_| shader.entry_points.len() > 1) {
        Some(entry) if shader.entry_points.iter().filter(|other| other.name == *entry).count() > 1 => {
            format!("{file}.{}", shader.language.stage)
        }
        Some(entry) => format!("{file}.{}", entry.replace(['/', '\\'], "_")),
        None => file.clone(),
    }
}

/// The name of a shader's output within a folder. A link chooses the shader's, so nothing of a path may be left in it.
pub fn file_name(request: &Request, shader: &Shader, format: Format) -> String {
    let name = stage_name(request, shader).replacen(STANDARD_INPUT, "stdin", 1);
    let base = name.rsplit(['/', '\\']).next().unwrap_or_default();
    format!("{}.{}", base.replace(|it: char| it.is_control() || it == ':', "_"), format.extension())
}
