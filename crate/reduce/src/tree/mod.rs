//! Edits of the typed tree. An edited tree is only printed and then read again, so an edit need not keep its types.

mod draft;
pub mod expression;
pub mod function;
pub mod statement;
pub mod types;
mod usage;
pub mod variable;

use std::cell::OnceCell;

use shaderlens_ast::{Ast, ExprId, StmtId, StmtKind};
use shaderlens_base::Sources;
use shaderlens_driver::File;
use shaderlens_types::Value;

use crate::behaviour::{self, Values};
use crate::strategy::{Edits, Unused};
use crate::study::Study;
use crate::{Candidate, Settings};
use draft::Draft;
pub use usage::release_unused;

/// Offers the edits that it sees in one stage.
pub type List = fn(&Ast, &mut Offers<'_>);

struct Edit {
    /// The position of the stage's file, or `None` for every stage.
    file: Option<usize>,
    apply: Box<dyn Fn(&mut Draft)>,
}

/// The edits so far. Their order is that of the search, and a chunk of them is made from its last to its first.
pub struct Offers<'a> {
    study: &'a Study,
    settings: &'a Settings,
    values: OnceCell<Values>,
    file: usize,
    edits: Vec<Edit>,
}

impl Offers<'_> {
    fn offer(&mut self, apply: impl Fn(&mut Draft) + 'static) {
        self.edits.push(Edit { file: Some(self.file), apply: Box::new(apply) });
    }

    /// Offers an edit that goes by name, and is made in every stage so that they still link.
    fn offer_everywhere(&mut self, apply: impl Fn(&mut Draft) + 'static) {
        self.edits.push(Edit { file: None, apply: Box::new(apply) });
    }

    /// The value that `expr` had in a run, if the test is about results.
    fn value_of(&self, ast: &Ast, expr: ExprId) -> Option<Vec<Value>> {
        let inputs = self.settings.inputs.as_ref()?;
        let observe = || behaviour::values(&self.study.modules().unwrap_or_default(), inputs);
        self.values.get_or_init(observe).get(&(ast[expr].span, ast[expr].ty)).cloned()
    }
}

/// The edits of all stages. The last stage comes first, since it says what is needed of the others.
pub(crate) fn edits(study: &Study, settings: &Settings, list: List, unused: Unused) -> Edits {
    let mut offers = Offers { study, settings, values: OnceCell::new(), file: 0, edits: Vec::new() };
    for (file, ast) in study.trees().rev() {
        offers.file = file;
        list(ast, &mut offers);
    }
    Edits::new(offers.edits, move |study, chunk| {
        let mut files = study.candidate.request.files.clone();
        for (file, ast) in study.trees() {
            let mut own =
                chunk.iter().rev().filter(|edit| edit.file.is_none_or(|its| its == file)).peekable();
            if own.peek().is_some() {
                let mut draft = Draft::new(ast);
                own.for_each(|edit| (edit.apply)(&mut draft));
                files[file].text = text_of(study, file, draft.finish(unused)).into();
            }
        }
        Some(study.candidate.with_files(files))
    })
}

/// The program as its trees print, without comments, macros or included files.
pub(crate) fn print(study: &Study) -> Option<Candidate> {
    let mut trees: Vec<_> = study.trees().collect();
    trees.sort_by_key(|&(file, _)| file);
    let file = |(file, ast): (usize, &Ast)| File {
        text: text_of(study, file, ast.clone()).into(),
        ..study.candidate.request.files[file].clone()
    };
    (!trees.is_empty()).then(|| study.candidate.with_files(trees.into_iter().map(file).collect()))
}

/// Without the sources, none of the user's blank lines or line breaks are kept.
fn text_of(study: &Study, file: usize, mut ast: Ast) -> String {
    ast.comments.clear();
    let text = shaderlens_print::glsl(&ast, &Sources::default(), &Default::default()).text;
    // Compilers differ in what they take a shader without a version for, so one stays without.
    let mut shaders = study.compilation.iter().flat_map(|compilation| &compilation.shaders);
    let needs_version = shaders.any(|shader| shader.is_shadertoy)
        || crate::text::directive::has_version(&study.candidate.request.files[file].text);
    match text.split_once('\n') {
        Some((_, rest)) if !needs_version => rest.trim_start().to_owned(),
        _ => text,
    }
}

/// Every statement, from the end of the shader to its start, each before those inside it. What comes later uses what
/// comes earlier, so in this order a removal frees what is yet to be looked at.
fn all_stmts(ast: &Ast) -> Vec<StmtId> {
    let (mut pending, mut all) = (ast.items.clone(), Vec::new());
    while let Some(stmt) = pending.pop() {
        all.push(stmt);
        ast.for_each_child(stmt, |child| pending.push(child));
    }
    all
}

/// Every expression, in the order of [`all_stmts`], each before those inside it.
fn all_exprs(ast: &Ast) -> Vec<ExprId> {
    all_stmts(ast).into_iter().flat_map(|stmt| own_exprs(ast, stmt)).collect()
}

/// The expressions of `stmt` itself, each before those inside it.
fn own_exprs(ast: &Ast, stmt: StmtId) -> Vec<ExprId> {
    let mut all = Vec::new();
    ast.for_each_expr(stmt, |root| all.extend(exprs_in(ast, root)));
    all
}

fn exprs_in(ast: &Ast, root: ExprId) -> Vec<ExprId> {
    let mut all = Vec::new();
    ast.walk_expr(root, |expr| {
        all.push(expr);
        true
    });
    all
}

/// The statements in the braces of a block or a switch.
fn body_of(ast: &Ast, stmt: StmtId) -> &[StmtId] {
    match ast[stmt].kind {
        StmtKind::Block(body) | StmtKind::Switch { body, .. } => &ast[body],
        _ => &[],
    }
}
