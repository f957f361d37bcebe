//! Parses and checks a preprocessed shader.

use shaderlens_ast::Ast;
use shaderlens_base::{Diagnostics, Language, Sources, Stage};
use shaderlens_preprocess::{Options, Preprocessed, preprocess};

/// Builds the typed tree of `shader`. There is a tree even after errors, but only one without them is fit for
/// passes and back ends.
pub fn parse(shader: Preprocessed, _diagnostics: &mut Diagnostics) -> Ast {
    let Preprocessed { version, stage, dialect, span, names, .. } = shader;
    Ast::new(Language { version, stage, dialect, extensions: Default::default() }, span, names)
}

/// Adds `text` to `sources`, then preprocesses and parses it with default options and no included files.
pub fn parse_text(sources: &mut Sources, text: &str, stage: Stage, diagnostics: &mut Diagnostics) -> Ast {
    let file = sources.add(format!("shader.{stage}"), text);
    let options = Options { stage: Some(stage), ..Options::default() };
    let mut includer =
        |_: shaderlens_preprocess::IncludeRequest<'_>| Err("there are no other files".to_owned());
    parse(preprocess(sources, file, &options, &mut includer, diagnostics), diagnostics)
}
