//! Changes the version, and has the front end and the linker judge the result.
//!
//! Each shader is printed and read again as the target. An error that an extension would mend adds that extension.
//! Any other is something that the target cannot express, and is reported where the printed text came from.

use shaderlens_ast::{Ast, Directive, ExprKind, StmtKind};
use shaderlens_base::{
    Diagnostic, Diagnostics, Dialect, Extension, FileId, Language, Listing, Severity, Sources, Span,
};
use shaderlens_preprocess::{IncludeRequest, preprocess};
use shaderlens_types::Type;

use super::language::{carried_over, enable, is_usable, target_of};
use crate::context::remark;
use crate::support::edit::find_exprs;
use crate::{Context, tidy};

pub(crate) fn set_version(shaders: &mut [Ast], context: &mut Context<'_>) -> bool {
    if shaders.iter().all(|ast| target_of(ast, context).is_none()) {
        return false;
    }
    let mut sources = Sources::default();
    let (mut texts, mut trees, mut errors) = (Vec::new(), Vec::new(), Diagnostics::default());
    for ast in shaders.iter_mut() {
        if let Some(to) = target_of(ast, context) {
            switch_language(ast, context, to);
        }
        let reading = read_mended(ast, context, &mut sources);
        reading.diagnostics.into_sorted().into_iter().for_each(|diagnostic| _ = errors.push(diagnostic));
        texts.push((reading.file, reading.listing));
        trees.push(reading.tree);
    }
    if !errors.has_errors() && trees.len() > 1 {
        shaderlens_link::link(&trees, &mut errors);
    }
    let mut reported = Span::NONE;
    for error in errors.as_slice().iter().filter(|diagnostic| diagnostic.severity == Severity::Error) {
        let (shader, span) = origin(error, &sources, &texts);
        let (ast, version) = (&shaders[shader], shaders[shader].language.version);
        let span = span.unwrap_or(Span::at(ast.span.start));
        // Further errors in one statement mostly follow from the first.
        if !std::mem::replace(&mut reported, span).contains(span) {
            let message = format!("this cannot be translated to `#version {version}`: {}", error.message);
            let reported = context.diagnostics.error(span, message);
            if offered_extension(error, Dialect::Vulkan)
                .is_some_and(|offered| !is_usable(offered, &ast.language))
            {
                reported.note("that extension is not one that drivers for this target have");
            }
        }
    }
    true
}

/// Gives `ast` the language `to`, with the directives that carry over at its top, where every version takes them.
fn switch_language(ast: &mut Ast, context: &mut Context<'_>, to: Language) {
    remark!(context, Span::at(ast.span.start), "the shader is now `#version {}`", to.version);
    let (mut kept, mut others) = (Vec::new(), Vec::new());
    for &item in &ast.items {
        match ast[item].kind {
            _ if carried_over(ast, item, &to).is_some() => kept.push(item),
            StmtKind::Directive(Directive::Extension { name, .. }) => {
                remark!(context, ast[item].span, "removed `#extension {}`", &ast[name]);
            }
            _ => others.push(item),
        }
    }
    ast.items = [kept, others].concat();
    ast.language = to;
}

/// A shader's text in the target, and what the front end makes of it.
struct Reading {
    file: FileId,
    listing: Listing,
    tree: Ast,
    diagnostics: Diagnostics,
}

fn read(ast: &Ast, sources: &mut Sources) -> Reading {
    let mut listing =
        shaderlens_print::glsl(ast, &Sources::default(), &shaderlens_print::Options { compact: true });
    let file = sources.add("", std::mem::take(&mut listing.text));
    let Language { stage, dialect, .. } = ast.language;
    let options =
        shaderlens_preprocess::Options { stage: Some(stage), dialect: Some(dialect), ..Default::default() };
    let mut diagnostics = Diagnostics::default();
    let tokens = preprocess(
        sources,
        file,
        &options,
        &mut |_: IncludeRequest<'_>| Err(String::new()),
        &mut diagnostics,
    );
    Reading { file, listing, tree: shaderlens_front::parse(tokens, &mut diagnostics), diagnostics }
}

/// Reads `ast` until neither extensions nor leaving out unused code would mend more of its errors.
fn read_mended(ast: &mut Ast, context: &mut Context<'_>, sources: &mut Sources) -> Reading {
    loop {
        let reading = read(ast, sources);
        if !reading.diagnostics.has_errors() {
            return reading;
        }
        let mut wanted = member_extensions(ast);
        wanted.extend(
            reading
                .diagnostics
                .as_slice()
                .iter()
                .filter_map(|error| offered_extension(error, ast.language.dialect)),
        );
        let mut is_mended = false;
        for extension in wanted {
            if !ast.language.enables(extension)
                && is_usable(extension, &ast.language)
                && let Some(name) = enable(ast, extension, ast.language.version)
            {
                remark!(context, Span::at(ast.span.start), "added `#extension {name}`");
                is_mended = true;
            }
        }
        if !is_mended
            && !(tidy::prune_unused_functions(ast, context) | tidy::prune_unused_variables(ast, context))
        {
            return reading;
        }
    }
}

/// The extension that the fix of `diagnostic` enables, or its counterpart in OpenGL.
fn offered_extension(diagnostic: &Diagnostic, dialect: Dialect) -> Option<Extension> {
    let mut words = diagnostic.fix.as_ref()?.replacement.split_whitespace();
    Some(match (words.find_map(Extension::from_name)?.0, dialect) {
        (Extension::Int64, Dialect::Gl) => Extension::Int64Arb,
        (Extension::Float64, Dialect::Gl) => Extension::Fp64,
        (extension, _) => extension,
    })
}

/// The extensions that would add the members of `gl_in` and `gl_out` that are used. No fix names those.
fn member_extensions(ast: &Ast) -> Vec<Extension> {
    let mut found = Vec::new();
    find_exprs(ast, &mut |expr| {
        if let ExprKind::Member(base, position) = ast[expr].kind
            && let Type::Struct(id) = ast[base].ty
            && let Some(builtin) = ast.fields_of(id)[position as usize].builtin
        {
            let ways = builtin.requirements().filter(|(_, stages)| stages.contains(ast.language.stage));
            found.extend(
                ways.filter(|&(needs, _)| !ast.language.meets(needs)).flat_map(|(needs, _)| needs.extensions),
            );
        }
        false
    });
    found
}

/// The shader that `error` is about, and the source of the smallest piece of text that holds it.
fn origin(error: &Diagnostic, sources: &Sources, texts: &[(FileId, Listing)]) -> (usize, Option<Span>) {
    let Some((file, range)) = sources.locate(error.span) else { return (0, None) };
    let shader = texts.iter().position(|&(known, _)| known == file).unwrap_or(0);
    let holds = |mapping: &&shaderlens_base::Mapping| {
        mapping.start as usize <= range.start && range.end <= mapping.end as usize
    };
    (shader, texts[shader].1.map.iter().find(holds).map(|mapping| mapping.source))
}
