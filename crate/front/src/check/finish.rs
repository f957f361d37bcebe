//! The rules that need the whole shader.

use shaderlens_ast::{Ast, LayoutKey, StmtId};
use shaderlens_base::{Extension, Stage};
use shaderlens_types::Storage;

use super::Checker;

impl Checker<'_> {
    /// Completes the tree, whose top-level statements are `items`.
    pub fn finish(mut self, items: Vec<StmtId>) -> Ast {
        self.ast.items = items;
        self.check_stage_exists();
        self.close_arrays();
        self.check_builtin_sizes();
        self.define_subroutine_types();
        self.check_recursion();
        self.check_references_defined();
        self.spread_xfb_strides();
        if self.language.stage == Stage::Fragment {
            self.check_fragment_outputs();
        }
        if !self.diagnostics.has_errors() {
            self.check_overlaps();
        }
        self.ast
    }

    fn check_references_defined(&mut self) {
        for item in 0..self.ast.items.len() {
            if let shaderlens_ast::StmtKind::ForwardReference(id) = self.ast[self.ast.items[item]].kind
                && self.ast[id].fields.is_empty()
            {
                self.error(self.ast[id].span, "this block is announced but never defined");
            }
        }
    }

    /// Writes each transform feedback buffer's stride on the outputs that it captures.
    fn spread_xfb_strides(&mut self) {
        if self.defaults.xfb_strides.is_empty() {
            return;
        }
        for id in self.ast.variables.ids() {
            let mut layout = self.ast[id].qualifiers.layout;
            let buffer = self.ast.layout_value(layout, LayoutKey::XfbBuffer);
            self.inherit_layout(
                &mut layout,
                LayoutKey::XfbStride,
                buffer.and_then(|buffer| self.defaults.xfb_strides.get(&buffer).copied()),
            );
            self.ast[id].qualifiers.layout = layout;
        }
    }

    fn check_fragment_outputs(&mut self) {
        let variables = self.ast.variables.as_slice().iter();
        let outputs: smallvec::SmallVec<[_; 2]> = variables
            .filter(|variable| variable.qualifiers.storage == Storage::Output && variable.builtin.is_none())
            .map(|variable| {
                (variable.span, self.ast.layout_has(variable.qualifiers.layout, LayoutKey::Location))
            })
            .collect();
        let (color, data) = (self.access.frag_color, self.access.frag_data);
        if let (Some(color), Some(data)) = (color, data) {
            self.error(color.max(data), "a shader can write `gl_FragColor` or `gl_FragData`, but not both")
                .note_at(color.min(data), "the other is written here");
        } else if let (Some(builtin), Some(own)) = (color.or(data), self.access.own_output) {
            self.error(builtin, "a shader that writes its own outputs cannot also write this built-in one")
                .note_at(own, "its own is written here");
        }
        if self.is_es() && outputs.len() > 1 && !self.ast.language.enables(Extension::BlendFuncExtended) {
            for (span, _) in outputs.into_iter().filter(|&(_, is_located)| !is_located) {
                self.error(span, "with more than one output, each needs `layout(location = ...)`");
            }
        }
    }
}
