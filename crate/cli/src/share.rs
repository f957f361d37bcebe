//! `share`: packs shaders, the files that they include and the options into a link.

use std::path;

use shaderlens_driver::{Compilation, Format, VERSION, compile, compile_with, included_path};
use shaderlens_share::{File, Program, url};

use crate::arguments::Share;
use crate::failure::Failure;
use crate::input::{Input, STANDARD_INPUT};
use crate::{output, report};

/// Prints the link even when the shaders have errors, since those are worth showing to someone.
pub fn share(arguments: &Share) -> Result<(), Failure> {
    let mut input = Input::read(&arguments.source)?;
    input.read_recipe(arguments.recipe.path.as_deref())?;
    let host = input.host();
    let program = &mut input.link.program;
    arguments.target.apply(&mut program.options);
    program.options.to.get_or_insert_with(|| Format::Spirv.name().into());
    let mut compilation = compile_with(&program.to_request()?, host)?;
    report::diagnostics(&compilation.diagnostics, &compilation.sources);
    if !input.is_link {
        compilation = make_portable(program, &compilation)?;
    }
    (input.link.compiler, input.link.hash) = (Some(VERSION.into()), compilation.output_hash());
    output::print((url(&arguments.base_url, &input.link)? + "\n").as_bytes())
}

/// Adds the files that `local` included, takes this machine's folders out of the names, and compiles the result.
fn make_portable(program: &mut Program, local: &Compilation) -> Result<Compilation, Failure> {
    // The compiler's own sources, such as `<defines>`, have names in angle brackets.
    for (_, source) in local.sources.files().filter(|(_, source)| !source.name.starts_with('<')) {
        if program.files.iter().all(|file| file.name != source.name) {
            let (name, text) = (source.name.clone(), source.text.to_string());
            program.files.push(File { name, text, role: Some("include".into()) });
        }
    }
    let shortened = with_short_names(program);
    // An `#include` of an absolute path, or one that climbs above every file, finds its file only by the full name.
    let found_all =
        |compilation: &Compilation| compilation.sources.files().count() == local.sources.files().count();
    match compile(&shortened.to_request()?) {
        Ok(compilation) if found_all(&compilation) => {
            *program = shortened;
            Ok(compilation)
        }
        _ => Ok(compile(&program.to_request()?)?),
    }
}

/// `program` with its paths starting at the deepest folder that holds all of its files.
fn with_short_names(program: &Program) -> Program {
    let absolute = |name: &str| {
        let name = if name == STANDARD_INPUT { "stdin.glsl" } else { name };
        path::absolute(name)
            .map_or_else(|_| name.to_owned(), |path| included_path("", &path.to_string_lossy()))
    };
    let mut program = program.clone();
    let (files, folders) = (&mut program.files, &mut program.options.include_dirs);
    files.iter_mut().for_each(|file| file.name = absolute(&file.name));
    folders.iter_mut().for_each(|folder| *folder = absolute(folder).trim_end_matches('/').to_owned() + "/");
    let is_used = |folder: &String| {
        files.iter().any(|file| file.role.as_deref() == Some("include") && file.name.starts_with(folder))
    };
    folders.retain(is_used);
    let root = common_folder(files.iter().map(|file| &file.name).chain(&*folders)).len();
    files.iter_mut().for_each(|file| file.name.replace_range(..root, ""));
    for folder in folders {
        *folder = folder[root..].strip_suffix('/').unwrap_or(".").to_owned();
    }
    program
}

/// The longest start that all `paths` share and that ends with `/`.
fn common_folder<'a>(paths: impl Iterator<Item = &'a String>) -> &'a str {
    let folder = |path: &'a str| &path[..path.rfind('/').map_or(0, |slash| slash + 1)];
    let common = paths.map(|path| folder(path)).reduce(|mut common, path| {
        while !path.starts_with(common) {
            common = folder(&common[..common.len() - 1]);
        }
        common
    });
    common.unwrap_or_default()
}
