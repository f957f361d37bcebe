//! `check` and `compile`.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::time::Instant;

use shaderlens_driver::{Compilation, Format, Host, Request, Shader, compile_with};

use crate::arguments::{Check, Compile, Target};
use crate::failure::Failure;
use crate::input::{Input, STANDARD_INPUT};
use crate::{marks, output, report, trace};

pub fn check(arguments: &Check) -> Result<(), Failure> {
    let input = Input::read_keeping_binaries(&arguments.source)?;
    let mut request = input.request()?;
    (request.options.format, request.options.no_link) = (None, arguments.no_link);
    report_diagnostics(&compile_with(&request, input.host())?)
}

pub fn compile(arguments: &Compile) -> Result<(), Failure> {
    let mut input = Input::read_keeping_binaries(&arguments.source)?;
    let shared = input.link.hash.take().map(|hash| (hash, input.link.program.options.clone()));
    arguments.target.apply(&mut input.link.program.options);
    input.read_recipe(arguments.recipe.path.as_deref())?;
    let request = input.request()?;
    let format = request.options.format.ok_or_else(|| {
        let formats: Vec<_> = Format::ALL.iter().map(|format| format.name()).collect();
        Failure::Call(format!("`--to FORMAT` is missing; the formats are {}", formats.join(", ")))
    })?;
    warn_of_idle_flags(&arguments.target, format);
    let format = if arguments.reflect { Format::Reflection } else { format };
    let destination = Destination::new(arguments.output.as_deref(), &request, format)?;

    let start = Instant::now();
    let clock = || start.elapsed();
    let is_traced = arguments.trace || arguments.check;
    let host = Host { trace: if is_traced { Some(&clock) } else { None }, ..input.host() };
    let mut compilation = compile_with(&request, host)?;
    if arguments.trace {
        trace::show(&request, &compilation);
    }
    report_diagnostics(&compilation)?;
    if arguments.check {
        marks::show(&request, &compilation)?;
    }
    if let Some((hash, options)) = shared
        && options == input.link.program.options
        && !arguments.source.changes_a_link()
        && Some(hash) != compilation.output_hash()
    {
        let release = input.link.compiler.as_deref().unwrap_or("unknown");
        report::warning(&format!(
            "the output differs from what the link's sender saw, with release {release}"
        ));
    }
    if arguments.reflect && !compilation.shaders.iter_mut().all(Shader::show_reflection) {
        return Err(Failure::Call("this output has no reflection for `--reflect` to write".into()));
    }
    let inputs = input_paths(&input, &compilation, arguments.recipe.path.as_deref());
    destination.write(&request, &compilation.shaders, format, Vec::new(), &inputs)
}

/// The files that a compile read, which no output may replace.
pub fn input_paths<'a>(
    input: &Input,
    compilation: &'a Compilation,
    recipe: Option<&'a Path>,
) -> Vec<&'a Path> {
    let sources = compilation.sources.files().filter(|_| !input.is_link);
    sources.map(|(_, source)| Path::new(&source.name)).chain(recipe).collect()
}

pub fn report_diagnostics(compilation: &Compilation) -> Result<(), Failure> {
    report::diagnostics(&compilation.diagnostics, &compilation.sources);
    if compilation.has_errors() { Err(Failure::Shaders) } else { Ok(()) }
}

pub fn warn_of_idle_flags(flags: &Target, format: Format) {
    let is_spirv = matches!(format, Format::Spirv | Format::SpirvAsm);
    let idle = [
        ("--glsl-version", flags.glsl_version.is_some() && format != Format::Glsl),
        ("--target", flags.target.is_some() && !is_spirv),
        ("-g", flags.debug && !is_spirv),
    ];
    for (flag, _) in idle.into_iter().filter(|&(_, is_idle)| is_idle) {
        report::warning(&format!("`{flag}` has no effect with `--to {format}`"));
    }
}

/// Where the output goes.
pub enum Destination<'a> {
    StandardOutput,
    File(&'a Path),
    Folder(&'a Path),
}

impl<'a> Destination<'a> {
    pub fn new(path: Option<&'a Path>, request: &Request, format: Format) -> Result<Self, Failure> {
        let is_program = request.shaders().len().max(request.options.entries.len()) > 1;
        let refuse = |message: &str| Err(Failure::Call(message.into()));
        match path.filter(|path| !matches!(path.to_str(), Some("-" | "/dev/stdout"))) {
            None if format == Format::Spirv && is_program => {
                refuse("each stage makes a SPIR-V file of its own, so name a folder for them with `-o`")
            }
            None if format == Format::Spirv && io::stdout().is_terminal() => {
                refuse("SPIR-V is binary: name a file with `-o`, or read it with `--to spirv-asm`")
            }
            None => Ok(Self::StandardOutput),
            Some(path) if output::is_stream(path) => Ok(Self::File(path)),
            Some(path) if is_program && path.is_file() => refuse(&format!(
                "with several shaders `-o` names a folder, but `{}` is a file",
                path.display()
            )),
            Some(path)
                if is_program
                    || path.is_dir()
                    || path.to_string_lossy().ends_with(std::path::is_separator) =>
            {
                Ok(Self::Folder(path))
            }
            Some(path) => Ok(Self::File(path)),
        }
    }

    /// Writes the shaders' outputs and the files `beside` them: all, or none.
    pub fn write(
        self,
        request: &Request,
        shaders: &[Shader],
        format: Format,
        mut beside: Vec<(PathBuf, Vec<u8>)>,
        inputs: &[&Path],
    ) -> Result<(), Failure> {
        match self {
            Self::StandardOutput => {
                output::write(None, &beside, inputs)?;
                output::print(&joined(request, shaders, format))
            }
            Self::File(path) => {
                beside.push((path.to_owned(), joined(request, shaders, format)));
                output::write(None, &beside, inputs)
            }
            Self::Folder(folder) => {
                let path = |shader: &Shader| folder.join(file_name(&stage_name(request, shader), format));
                beside.extend(shaders.iter().map(|shader| (path(shader), bytes(shader))));
                output::write(Some(folder), &beside, inputs)
            }
        }
    }
}

pub fn bytes(shader: &Shader) -> Vec<u8> {
    shader.text().map(|text| text.into()).or_else(|| shader.spirv_bytes()).unwrap_or_default()
}

/// The output of all stages as one stream: a JSON object by file name, or each text under a comment that names it.
fn joined(request: &Request, shaders: &[Shader], format: Format) -> Vec<u8> {
    if shaders.len() == 1 || format == Format::Spirv {
        return shaders.iter().map(bytes).collect::<Vec<_>>().concat();
    }
    let parts = shaders.iter().map(|shader| (stage_name(request, shader), shader.text().unwrap_or_default()));
    let text = if matches!(format, Format::AstJson | Format::Reflection) {
        let members = parts.map(|(name, json)| format!("{}: {}", serde_json::json!(name), json.trim_end()));
        format!("{{\n{}\n}}\n", members.collect::<Vec<_>>().join(",\n"))
    } else if format == Format::Tgsi {
        // It has no comments, and its first line names the stage.
        parts.map(|(_, text)| text).collect::<Vec<_>>().join("\n")
    } else {
        let comment = if format == Format::SpirvAsm { ";" } else { "//" };
        let texts =
            parts.map(|(name, text)| format!("{comment} {}\n{text}", crate::terminal::printable(&name)));
        texts.collect::<Vec<_>>().join("\n")
    };
    text.into_bytes()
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

/// The name of a shader's output within a folder. A link chooses `shader`, so nothing of a path may be left in it.
pub fn file_name(shader: &str, format: Format) -> String {
    let base =
        if shader == STANDARD_INPUT { "stdin" } else { shader.rsplit(['/', '\\']).next().unwrap_or(shader) };
    format!("{}.{}", base.replace(|c: char| c.is_control() || c == ':', "_"), format.extension())
}
