//! What must hold for any input at all, besides that nothing panics.

use shaderlens_base::Span;
use shaderlens_driver::{Compilation, File, Format, Host, Options, Request, compile_with};
use shaderlens_judges::{Verdict, spirv_tools, tools};
use shaderlens_mutate::{Recipe, Replay};
use shaderlens_share::{decode, encode, pack, text_of};

use crate::{Target, program};

impl Target {
    /// Gives `input` to the reader, and uses whatever it accepts.
    pub fn check(self, input: &[u8]) -> Verdict {
        match self {
            Self::Preprocessor => preprocessor(&text_of(input)),
            Self::Parser => parser(&text_of(input)),
            Self::SpirvBinary => spirv(File::spirv("a.spv", input)),
            Self::SpirvText => spirv(File::new("a.spvasm", text_of(input))),
            // No edit of a link gets past its checksum, so JSON is made into one.
            Self::Links if input.starts_with(b"{") => link(&pack(input)),
            Self::Links => link(&text_of(input)),
            Self::Recipes => recipe(&text_of(input)),
        }
    }
}

fn to(format: Format) -> Options {
    Options { format: Some(format), ..Options::default() }
}

/// Compiles a request, unless it makes no sense. Every message must be fit to show, and none may be a verifier's.
fn compile(request: &Request, host: Host<'_>) -> Verdict<Option<Compilation>> {
    let Ok(compilation) = compile_with(request, Host { verify: true, ..host }) else { return Ok(None) };
    let is_in_text = |span: Span| {
        let place = compilation.sources.locate(span);
        place.is_none_or(|(file, range)| compilation.sources[file].text.get(range).is_some())
    };
    for diagnostic in &compilation.diagnostics {
        let message = &diagnostic.message;
        let others = diagnostic.notes.iter().map(|note| note.span);
        if !others.chain(diagnostic.fix.iter().map(|fix| fix.span)).chain([diagnostic.span]).all(is_in_text) {
            return Err(format!("a range cuts through a character: {message}"));
        }
        if diagnostic.notes.iter().any(|note| note.message.contains("a fault in shaderlens")) {
            return Err(message.clone());
        }
    }
    Ok(Some(compilation))
}

fn build(files: Vec<File>, options: Options) -> Verdict<Option<Compilation>> {
    compile(&Request { files, options }, Host::default())
}

fn modules(compilation: &Option<Compilation>) -> impl Iterator<Item = &[u32]> {
    compilation.iter().flat_map(|compilation| &compilation.shaders).filter_map(|shader| shader.spirv())
}

fn preprocessor(text: &str) -> Verdict {
    build(program::split(text), to(Format::Preprocessed)).map(drop)
}

/// What is accepted is valid SPIR-V, and what is not still has a tree to show.
fn parser(text: &str) -> Verdict {
    let compilation = build(program::split(text), to(Format::Spirv))?;
    for shader in compilation.iter().filter(|it| it.has_errors()).flat_map(|it| &it.shaders) {
        shader.ast().map(shaderlens_print::tree_rows);
    }
    let is_scalar = text.contains("GL_EXT_scalar_block_layout");
    let validate = if is_scalar { spirv_tools::validate_with_scalar_layout } else { spirv_tools::validate };
    let is_glsl = |it: &Compilation| it.shaders.iter().all(|shader| shader.ast().is_some());
    modules(&compilation.filter(is_glsl)).try_for_each(validate)
}

/// What is accepted can be read again as we write it, can be optimised, and is lifted or refused.
fn spirv(file: File) -> Verdict {
    let written = build(vec![file.clone()], to(Format::SpirvAsm))?;
    let Some(words) = modules(&written).next() else { return Ok(()) };
    // What an unknown instruction means is a guess, which the written module's other bound can change.
    let is_opaque = written.iter().flat_map(|it| it.shaders[0].module()).any(|module| module.is_opaque());
    let again = build(vec![File::spirv("b.spv", tools::bytes(words))], Options::default())?;
    if let Some(refusal) = again.filter(|again| again.has_errors() && !is_opaque) {
        return Err(format!("our own binary is refused: {}", refusal.diagnostics[0].message));
    }
    build(vec![file.clone()], Options { picks_entries: true, ..to(Format::Glsl) })?;
    let optimized = build(vec![file], Options { optimize: true, ..to(Format::Spirv) })?;
    modules(&optimized).try_for_each(|after| stays_valid(|| words.to_vec(), after))
}

fn stays_valid(before: impl FnOnce() -> Vec<u32>, after: &[u32]) -> Verdict {
    spirv_tools::validate(after)
        .or_else(|fault| spirv_tools::validate(&before()).map_or(Ok(()), |()| Err(fault)))
}

/// A link that opens can be shared again, and the page can show its program at the last step.
fn link(text: &str) -> Verdict {
    let Ok(link) = decode(text) else { return Ok(()) };
    if encode(&link).and_then(|again| decode(&again)).map(|again| again.program).as_ref() != Ok(&link.program)
    {
        return Err("a link that is shared again opens as another".into());
    }
    let (Ok(request), Ok(_)) = (link.program.to_request(), link.program.command_line()) else {
        return Ok(());
    };
    let host = Host::untimed();
    let Some(compilation) = compile(&request, host)? else { return Ok(()) };
    for shader in &compilation.shaders {
        let last = shader.steps.len().saturating_sub(1);
        compilation.step_text(shader, last);
        compilation.tree_rows(shader, last);
        shader.reflection();
    }
    Ok(())
}

/// A recipe that is read can be written, and whatever its records say, a valid module stays valid.
fn recipe(text: &str) -> Verdict {
    let Ok(recipe) = Recipe::from_json(text) else { return Ok(()) };
    Recipe::from_json(&recipe.to_json()).map_err(|error| format!("our own recipe is refused: {error}"))?;
    let Ok(base) = recipe.base() else { return Ok(()) };
    let (variant, _) = Replay::new(&recipe, base.clone()).map_err(|error| error.0)?.finish();
    variant.verify().map_err(|fault| fault.describe(&variant))?;
    stays_valid(|| base.to_words(), &variant.to_words())
}
