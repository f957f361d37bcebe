//! `#include`. As in glslc, it works without its extension being enabled.

use std::sync::Arc;

use shaderlens_base::{FileId, Id, Span, Symbol, limits};

use crate::directive::Line;
use crate::lexer::Kind;
use crate::preprocessor::Preprocessor;
use crate::{IncludeRequest, Punct};

/// When including a file again would add nothing.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Guard {
    Unguarded,
    Once,
    WhileDefined(Symbol),
}

#[derive(Default)]
pub(crate) struct Includes {
    /// By file.
    guards: Vec<Guard>,
    count: usize,
    /// The bytes of every file, each time that it was read.
    pub bytes: usize,
}

impl Includes {
    /// Notes that `file` is empty while the macro `name` is defined, or from now on if there is no name.
    pub fn guard(&mut self, file: FileId, name: Option<Symbol>) {
        self.guards.resize(self.guards.len().max(file.index() + 1), Guard::Unguarded);
        if self.guards[file.index()] != Guard::Once {
            self.guards[file.index()] = name.map_or(Guard::Once, Guard::WhileDefined);
        }
    }
}

impl Preprocessor<'_, '_> {
    pub fn include(&mut self, line: Line<'_>) {
        self.includes.count += 1;
        if self.includes.count > limits::INCLUDES {
            self.stop(
                line.span,
                format!("a shader can carry out at most {} `#include` lines", limits::INCLUDES),
            );
            return;
        }
        let operand = match line.name(0) {
            Some(_) => self.with_expanded(line, false, Self::include_operand),
            None => self.include_operand(line),
        };
        let Some((path, angled)) = operand else { return };
        let span = Span::new(line.place(0).start, line.span.end);
        match (self.includer)(IncludeRequest { path: &path, angled, from: &self.sources[self.file.id].name })
        {
            Ok((name, text)) => self.enter(name, text, span),
            Err(reason) => drop(self.stop(span, format!("cannot include `{path}`: {reason}"))),
        }
    }

    /// The path, and whether it is in angle brackets.
    fn include_operand(&mut self, line: Line<'_>) -> Option<(String, bool)> {
        match line.operands {
            [first, ..] if let Kind::String(path) = first.kind => {
                self.expect_end(line, 1);
                Some((self.names[path].to_owned(), false))
            }
            [open, inside @ .., close] if open.is(Punct::Less) && close.is(Punct::Greater) => {
                Some((self.spell_line(inside), true))
            }
            [first, ..] if let Kind::Stray(quote @ ('“' | '„' | '”' | '‘')) = first.kind => {
                self.report_stray(quote, first.span);
                self.stopped = true;
                None
            }
            _ => {
                self.stop(
                    line.place(0),
                    "`#include` needs a path in straight quotes or angle brackets".to_owned(),
                );
                None
            }
        }
    }

    fn enter(&mut self, name: String, text: Arc<str>, span: Span) {
        let known = self.sources.files().find(|(_, file)| file.name == name).map(|(id, _)| id);
        let id = known.unwrap_or_else(|| self.sources.add(name, text));
        match self.includes.guards.get(id.index()).copied() {
            Some(Guard::Once) => return,
            Some(Guard::WhileDefined(name)) if self.is_defined(name) => return,
            _ => {}
        }
        if self.suspended.len() < limits::INCLUDE_NESTING {
            self.charge_file(id, span);
            self.open(id);
        } else if self.suspended.iter().any(|outer| outer.id == id) {
            let message = format!("`{}` includes itself without end", self.sources[id].name);
            self.stop(span, message).note("put `#pragma once` or an `#ifndef` guard in it");
        } else {
            self.stop(
                span,
                format!("files include one another more than {} levels deep", limits::INCLUDE_NESTING),
            );
        }
    }
}
