//! Renames what has the name of a keyword or a built-in function of the target.
//!
//! The new name depends only on the old one, so that stages which are translated one by one still match.

use shaderlens_ast::Ast;
use shaderlens_base::{Arena, Language, Span, Stage, Symbol};
use shaderlens_builtins::Function;
use shaderlens_front::is_keyword;
use shaderlens_types::Storage;

use super::language::{target_of, widest};
use crate::Context;
use crate::context::remark;

/// Desktop GLSL 1.30 reserved these, and Mesa still does in every later version.
const ONCE_RESERVED: [&str; 4] =
    ["image1DShadow", "image2DShadow", "image1DArrayShadow", "image2DArrayShadow"];

pub(crate) fn rename_reserved(ast: &mut Ast, context: &mut Context<'_>) -> bool {
    let Some(to) = target_of(ast, context) else { return false };
    let new_names = Arena::filled(None, ast.names.len());
    let mut renamer =
        Renamer { from: ast.language, to, widest: widest(&to), context, new_names, changed: false };
    for id in ast.variables.ids() {
        let (Some(name), storage) = (ast[id].name, ast[id].qualifiers.storage) else { continue };
        let scope = match (storage, to.stage) {
            (Storage::Local | Storage::Parameter(_), _) => Scope::Inner,
            (Storage::Uniform, _) | (Storage::Input, Stage::Vertex) => Scope::Api,
            (Storage::Input | Storage::Output, _) => Scope::Stages,
            _ => Scope::Global,
        };
        ast[id].name = Some(renamer.name(ast, name, scope, ast[id].span));
    }
    for id in ast.functions.ids() {
        ast[id].name = renamer.name(ast, ast[id].name, Scope::Global, ast[id].span);
    }
    for id in ast.structs.ids() {
        let (definition, fields) = (ast[id], ast[id].fields);
        ast[id].name = definition.name.map(|name| renamer.name(ast, name, Scope::Global, definition.span));
        let scope = if definition.block.is_some() { Scope::Api } else { Scope::Inner };
        for index in 0..fields.len() {
            ast[fields][index].name =
                renamer.name(ast, ast[fields][index].name, scope, ast[fields][index].span);
        }
    }
    renamer.changed
}

/// Who sees a name.
#[derive(Clone, Copy, PartialEq)]
enum Scope {
    /// Part of the shader. Where such a name would hide a built-in function, the printer gives it another.
    Inner,
    Global,
    /// Other stages too.
    Stages,
    /// The application too.
    Api,
}

struct Renamer<'a, 'b> {
    from: Language,
    to: Language,
    widest: Language,
    context: &'a mut Context<'b>,
    new_names: Arena<Symbol, Option<Symbol>>,
    changed: bool,
}

impl Renamer<'_, '_> {
    /// The name to use in place of `name`.
    fn name(&mut self, ast: &mut Ast, name: Symbol, scope: Scope, span: Span) -> Symbol {
        let is_reserved = is_keyword(&ast[name], &self.to)
            || !self.to.version.is_es() && ONCE_RESERVED.contains(&&ast[name]);
        if !is_reserved && !self.collides_with_function(&ast[name], scope) {
            return name;
        }
        let what = if is_reserved { "reserved" } else { "a built-in function" };
        let new = *self.new_names[name].get_or_insert_with(|| ast.fresh_name(&format!("{}_", &ast[name])));
        let message = format!(
            "`{}` is {what} in `#version {}`, so it is now `{}`",
            &ast[name], self.to.version, &ast[new]
        );
        remark!(self.context, span, "{message}");
        if scope == Scope::Api {
            self.context.diagnostics.warning(span, message);
        }
        self.changed = true;
        new
    }

    fn collides_with_function(&self, name: &str, scope: Scope) -> bool {
        let Some(function) = Function::from_name(name) else { return false };
        let is_in = |language: &Language| {
            Stage::ALL.iter().any(|&stage| function.is_available(&Language { stage, ..*language }))
        };
        match scope {
            Scope::Inner => false,
            Scope::Global => is_in(&self.to) || function.lookup().is_some() && is_in(&self.widest),
            // Desktop GLSL lets a variable hide a function, which matters only for those that translation brings in.
            Scope::Stages | Scope::Api => {
                is_in(&self.to)
                    && !is_in(&self.from)
                    && (self.to.version.is_es() || function.lookup().is_some())
            }
        }
    }
}
