//! Prints a tree as GLSL in the tree's own version. This is spelling only: what a version lacks is the business
//! of the translation passes.
//!
//! The text keeps the user's names, literals, comments, blank lines, and line breaks between operands. Printing
//! it again gives the same text.

mod comment;
mod declaration;
mod expr;
mod literal;
mod names;
mod precision;
mod stmt;
mod writer;

use shaderlens_ast::{Ast, StmtKind, VariableId};
use shaderlens_base::{Arena, Listing, Sources};
use shaderlens_types::Flags;

use comment::Comments;
pub use declaration::storage_keyword;
use names::Names;
use precision::DefaultPrecisions;
use writer::Writer;

/// How GLSL is printed.
#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// Leave out comments and needless white space, and spell numbers as briefly as possible.
    pub compact: bool,
}

/// Prints `ast`, whose comments are in `sources`.
pub fn glsl(ast: &Ast, sources: &Sources, options: &Options) -> Listing {
    let mut printer = Printer::new(ast, sources, options, Names::new(ast));
    printer.shader();
    // That a declaration needs another name shows only at a later use, so such a tree is printed twice.
    if printer.names.has_renamed() {
        printer = Printer::new(ast, sources, options, printer.names);
        printer.shader();
    }
    printer.out.finish()
}

struct Printer<'a> {
    ast: &'a Ast,
    sources: &'a Sources,
    out: Writer,
    names: Names<'a>,
    comments: Comments,
    precisions: DefaultPrecisions,
    /// The flags that a statement such as `invariant a;` gives, which the declaration must not repeat.
    requalified: Arena<VariableId, Flags>,
    declared: Arena<VariableId, bool>,
    /// Whether `row_major` is the default for uniform blocks, and for storage blocks.
    row_major_defaults: [bool; 2],
    /// Where in the source the last statement, member or comment began.
    last_start: u32,
    /// The levels of operands around the expression being printed.
    nesting: usize,
}

impl<'a> Printer<'a> {
    fn new(ast: &'a Ast, sources: &'a Sources, options: &Options, names: Names<'a>) -> Self {
        Self {
            ast,
            sources,
            out: Writer::new(options.compact, ast.exprs.len() + ast.stmts.len()),
            names,
            comments: if options.compact { Comments::default() } else { Comments::new(ast, sources) },
            precisions: DefaultPrecisions::new(&ast.language),
            requalified: requalified(ast),
            declared: Arena::filled(false, ast.variables.len()),
            row_major_defaults: [false; 2],
            last_start: 0,
            nesting: 0,
        }
    }

    /// Runs `print` in a scope of its own.
    fn scoped(&mut self, print: impl FnOnce(&mut Self)) {
        let (names, precisions) = (self.names.enter(), self.precisions.enter());
        print(self);
        self.names.leave(names);
        self.precisions.leave(precisions);
    }
}

fn requalified(ast: &Ast) -> Arena<VariableId, Flags> {
    let mut all = Arena::filled(Flags::empty(), ast.variables.len());
    // A scan finds that there are none far sooner than a walk.
    let has_any = ast.stmts.as_slice().iter().any(|stmt| matches!(stmt.kind, StmtKind::Requalify(..)));
    for &item in ast.items.iter().filter(|_| has_any) {
        ast.walk_stmt(item, &mut |stmt| {
            if let StmtKind::Requalify(flags, variables) = ast[stmt].kind {
                ast[variables].iter().for_each(|&variable| all[variable] |= flags);
            }
        });
    }
    all
}
