//! Removes precisions for desktop OpenGL, which ignores them, and gives `highp` to what has none for ES.

use shaderlens_ast::{Ast, PrecisionSource, Qualifiers, StmtId, StmtKind};
use shaderlens_base::{Dialect, Language, Span};
use shaderlens_builtins::has_type;
use shaderlens_types::{Precision, Type};

use super::language::{target_of, widest};
use crate::Context;
use crate::context::remark;
use crate::support::edit::rewrite_stmts;

fn has_precisions(language: &Language) -> bool {
    language.version.is_es() || language.dialect == Dialect::Vulkan
}

pub(crate) fn adapt_precision(ast: &mut Ast, context: &mut Context<'_>) -> bool {
    let Some(to) = target_of(ast, context) else { return false };
    let keeps_statements = has_precisions(&ast.language) && has_precisions(&to);
    // A type that only an extension brings stays if a variable has it, since that extension will then be added.
    let (widest, used) = (widest(&to), opaque_types(ast));
    let keeps = |ty| keeps_statements && has_type(if used.contains(&ty) { &widest } else { &to }, ty);
    let mut changed = remove_statements(ast, context, &keeps);
    if !has_precisions(&to) {
        if edit_precisions(ast, &|_| None) {
            remark!(context, Span::NONE, "removed all precisions, which mean nothing on the desktop");
            changed = true;
        }
    } else if to.version.is_es() {
        changed |= edit_precisions(ast, &|precision| precision.or(Some(Precision::High)));
    }
    if to.version.is_es() && !ast.language.version.is_es() {
        remark!(context, Span::NONE, "made `highp` the default, as it is on the desktop");
        let build = ast.build(Span::NONE);
        let state = |ty| build.stmt(StmtKind::Precision(Precision::High, ty));
        let stated =
            [Type::FLOAT, Type::INT].into_iter().chain(used.into_iter().filter(|&ty| has_type(&widest, ty)));
        let statements: Vec<_> = stated.map(state).collect();
        let position =
            ast.items.iter().take_while(|&&item| matches!(ast[item].kind, StmtKind::Directive(_))).count();
        ast.items.splice(position..position, statements);
        changed = true;
    }
    changed
}

/// The sampler and image types of the shader's variables and members.
fn opaque_types(ast: &Ast) -> Vec<Type> {
    let members = ast.structs.ids().flat_map(|id| ast.fields_of(id)).map(|field| field.ty);
    let mut found = Vec::new();
    for ty in ast.variables.as_slice().iter().map(|variable| variable.ty).chain(members) {
        found
            .extend(Some(ast.innermost(ty)).filter(|ty| matches!(ty, Type::Image(_)) && !found.contains(ty)));
    }
    found
}

fn remove_statements(ast: &mut Ast, context: &mut Context<'_>, keeps: &dyn Fn(Type) -> bool) -> bool {
    let mut changed = false;
    let mut goes = |ast: &Ast, stmt: StmtId| {
        let goes = matches!(ast[stmt].kind, StmtKind::Precision(_, ty) if !keeps(ty));
        if goes {
            remark!(context, ast[stmt].span, "removed a default precision");
        }
        changed |= goes;
        goes
    };
    ast.items = ast.items.iter().copied().filter(|&item| !goes(ast, item)).collect();
    rewrite_stmts(ast, &mut |ast, stmt, _| goes(ast, stmt));
    changed
}

/// Applies `edit` to the precision of everything that can have one. Returns whether a declaration changed.
fn edit_precisions(ast: &mut Ast, edit: &dyn Fn(Option<Precision>) -> Option<Precision>) -> bool {
    let takes_one = |ast: &Ast, ty| ast.innermost(ty).takes_precision();
    let mut changed = false;
    let mut edited = |ast: &Ast, ty, qualifiers: Qualifiers| {
        let precision = edit(qualifiers.precision).filter(|_| takes_one(ast, ty));
        changed |= precision != qualifiers.precision;
        Qualifiers {
            precision,
            precision_is_written: qualifiers.precision_is_written && precision.is_some(),
            ..qualifiers
        }
    };
    for id in ast.variables.ids() {
        ast[id].qualifiers = edited(ast, ast[id].ty, ast[id].qualifiers);
    }
    for id in ast.functions.ids() {
        ast[id].result_qualifiers = edited(ast, ast[id].result, ast[id].result_qualifiers);
    }
    for fields in ast.structs.as_slice().iter().map(|definition| definition.fields).collect::<Vec<_>>() {
        for index in 0..fields.len() {
            ast[fields][index].qualifiers = edited(ast, ast[fields][index].ty, ast[fields][index].qualifiers);
        }
    }
    for id in ast.exprs.ids() {
        if ast[id].precision.is_none() {
            ast[id].precision_source = PrecisionSource::Default;
        }
        ast[id].precision = edit(ast[id].precision).filter(|_| takes_one(ast, ast[id].ty));
    }
    changed
}
