//! The front end, from text to tree and diagnostics.

mod limits;
mod messages;
mod rules;
mod values;

use shaderlens_ast::Ast;
use shaderlens_base::{Diagnostic, Diagnostics, Severity, Sources, Stage};

struct Parsed {
    ast: Ast,
    sources: Sources,
    errors: Vec<Diagnostic>,
}

fn parse(text: &str, stage: Stage) -> Parsed {
    let (mut sources, mut diagnostics) = (Sources::default(), Diagnostics::default());
    let ast = shaderlens_front::parse_text(&mut sources, text, stage, &mut diagnostics);
    let errors =
        diagnostics.into_sorted().into_iter().filter(|found| found.severity == Severity::Error).collect();
    Parsed { ast, sources, errors }
}

/// An ES 3.00 fragment shader with these declarations and this body of `main`.
fn es3(declarations: &str, body: &str) -> String {
    format!("#version 300 es\nprecision mediump float;\n{declarations}\nvoid main() {{\n{body}\n}}\n")
}

fn messages(text: &str) -> Vec<String> {
    parse(text, Stage::Fragment).errors.into_iter().map(|error| error.message).collect()
}
