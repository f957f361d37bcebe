//! Rewrites the conveniences of later or looser versions in the plain forms that every version has.

use shaderlens_ast::{Ast, Constness, ExprId, ExprKind, FunctionId, StmtKind};
use shaderlens_base::{Arena, Dialect, Language, Span};
use shaderlens_builtins::Variable as Builtin;
use shaderlens_types::{Flags, Storage, Type};

use super::language::{is_es100, target_of};
use crate::Context;
use crate::context::remark;
use crate::support::edit::{find_exprs, find_stmts_in};

pub(crate) fn simplify_syntax(ast: &mut Ast, context: &mut Context<'_>) -> bool {
    let Some(to) = target_of(ast, context) else { return false };
    let mut changes = Vec::new();
    if !to.version.at_least(0, 420) {
        for expr in find_exprs(ast, &mut |_| true).into_iter().rev() {
            changes.extend(simplify_expr(ast, expr, &to).map(|what| (ast[expr].span, what)));
        }
        remove_runtime_const(ast, &mut changes);
    }
    if ast.language.version.is_es() && !to.version.is_es() {
        index_sample_masks(ast, &mut changes);
    }
    if to.dialect == Dialect::Gl {
        remove_hints(ast, &mut changes);
    }
    move_prototypes(ast, &to, &mut changes);
    for &(span, what) in &changes {
        remark!(context, span, "{what}");
    }
    !changes.is_empty()
}

type Changes = Vec<(Span, &'static str)>;

fn simplify_expr(ast: &mut Ast, expr: ExprId, to: &Language) -> Option<&'static str> {
    match ast[expr].kind {
        ExprKind::InitializerList(operands) => {
            ast[expr].kind = ExprKind::Construct(operands);
            Some("an initialiser list is now a constructor")
        }
        ExprKind::Swizzle(base, _) if matches!(ast[base].ty, Type::Scalar(_)) => {
            if ast[expr].ty == ast[base].ty {
                ast[expr] = ast[base];
            } else {
                ast[expr].kind = ExprKind::Construct(ast.expr_lists.add([base]));
            }
            Some("removed the swizzle of a scalar")
        }
        // The constant ones are folded already.
        ExprKind::Length(base) if is_es100(to) || !matches!(ast[base].ty, Type::Array(_)) => {
            let length = ast.element_of(ast[base].ty)?.1?;
            ast.replace_expr(expr, |build, _| build.sequence(&[base], build.int(length)));
            Some("`.length()` is now a number")
        }
        _ => None,
    }
}

/// The sample masks have one element in ES. On the desktop they have no size, and so no length or variable index.
fn index_sample_masks(ast: &mut Ast, changes: &mut Changes) {
    let is_mask = |base: ExprId| matches!(ast[base].kind, ExprKind::Variable(id) if matches!(ast[id].builtin, Some(Builtin::SampleMask | Builtin::SampleMaskIn)));
    let mut known = Vec::new();
    find_exprs(ast, &mut |expr| {
        known.extend(match ast[expr].kind {
            ExprKind::Length(base) if is_mask(base) => Some((expr, 1)),
            ExprKind::Index(base, index)
                if is_mask(base) && ast.constant(index).is_none() && !ast.has_side_effects(index) =>
            {
                Some((index, 0))
            }
            _ => None,
        });
        false
    });
    for (expr, number) in known {
        ast.replace_expr(expr, |build, _| build.int(number));
        changes.push((ast[expr].span, "a sample mask has one element, so this is now a number"));
    }
}

fn remove_runtime_const(ast: &mut Ast, changes: &mut Changes) {
    for variable in ast.variables.ids() {
        let (qualifiers, init) = (ast[variable].qualifiers, ast[variable].init);
        if qualifiers.storage == Storage::Local
            && qualifiers.flags.contains(Flags::CONST)
            && init.is_some_and(|init| ast[init].constness == Constness::Runtime)
        {
            ast[variable].qualifiers.flags -= Flags::CONST;
            changes.push((
                ast[variable].span,
                "removed `const`, since the initialiser is no constant expression",
            ));
        }
    }
}

fn remove_hints(ast: &mut Ast, changes: &mut Changes) {
    for stmt in find_stmts_in(ast, &ast.items, &|_| true) {
        let had_hint = match &mut ast.stmts[stmt].kind {
            StmtKind::Switch { hint, .. } => hint.take().is_some(),
            StmtKind::Loop(header) => header.hint.take().is_some(),
            StmtKind::If { arms, .. } => {
                ast.arms[*arms].iter_mut().filter_map(|arm| arm.hint.take()).count() > 0
            }
            _ => false,
        };
        changes.extend(had_hint.then_some((ast[stmt].span, "removed a hint that only Vulkan takes")));
    }
}

/// Only desktop 1.10 has prototypes inside functions, and ES 1.00 allows none for a function that is known.
fn move_prototypes(ast: &mut Ast, to: &Language, changes: &mut Changes) {
    let mut is_known = Arena::<FunctionId, bool>::filled(false, ast.functions.len());
    for item in std::mem::take(&mut ast.items) {
        match ast[item].kind {
            StmtKind::Prototype(function)
                if std::mem::replace(&mut is_known[function], true) && is_es100(to) =>
            {
                changes.push((ast[item].span, "removed a second prototype"));
                continue;
            }
            StmtKind::Function(function) => {
                is_known[function] = true;
                for local in find_stmts_in(ast, &[item], &|kind| matches!(kind, StmtKind::Prototype(_))) {
                    changes.push((ast[local].span, "moved a prototype out of its function"));
                    if let StmtKind::Prototype(declared) = ast[local].kind
                        && !std::mem::replace(&mut is_known[declared], true)
                    {
                        ast.items.push(ast.stmts.push(ast[local]));
                    }
                    ast[local].kind = StmtKind::Empty;
                }
            }
            _ => {}
        }
        ast.items.push(item);
    }
}
