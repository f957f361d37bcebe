//! The ways in which a shader reaches into a variable that holds samplers or other opaque handles.

use shaderlens_ast::{Ast, Builder, ExprId, ExprKind, VariableId};
use shaderlens_types::{Flags, Type};
use smallvec::SmallVec;

use crate::Context;

/// One step into an array or a struct.
#[derive(Clone, Copy)]
pub(crate) enum Step {
    Index(ExprId),
    Member(u32),
}

/// A variable and the steps that lead to a part of it.
pub(crate) struct Path {
    pub root: VariableId,
    pub steps: SmallVec<[Step; 4]>,
    /// Whether `nonuniformEXT` stands around any part of the path itself.
    pub is_non_uniform: bool,
}

impl Path {
    /// The path that `expr` is, if it is one.
    pub fn of(ast: &Ast, mut expr: ExprId) -> Option<Self> {
        let (mut steps, mut is_non_uniform) = (SmallVec::new(), false);
        loop {
            match ast[expr].kind {
                ExprKind::Variable(root) => {
                    steps.reverse();
                    return Some(Self { root, steps, is_non_uniform });
                }
                ExprKind::Index(_, index) => steps.push(Step::Index(index)),
                ExprKind::Member(_, position) => steps.push(Step::Member(position)),
                ExprKind::NonUniform(_) => is_non_uniform = true,
                _ => return None,
            }
            expr = base_of(ast, expr)?;
        }
    }

    /// The indices, outermost first.
    pub fn indices(&self) -> impl Iterator<Item = ExprId> {
        self.steps.iter().filter_map(|step| if let Step::Index(index) = step { Some(*index) } else { None })
    }

    /// The positions of the members, outermost first.
    pub fn members(&self) -> impl Iterator<Item = u32> {
        self.steps
            .iter()
            .filter_map(|step| if let Step::Member(position) = step { Some(*position) } else { None })
    }

    /// `base` with all the indices of this path, which move to the new nodes.
    pub fn index_into(&self, build: &Builder<'_>, base: ExprId) -> ExprId {
        let element = self.indices().fold(base, |base, index| build.index(base, index));
        if self.is_non_uniform { build.non_uniform(element) } else { element }
    }
}

/// Whether `root` is or holds something that is marked `nonuniformEXT`.
pub(crate) fn is_non_uniform(ast: &Ast, root: ExprId) -> bool {
    let mut found = false;
    if ast.language.enables(shaderlens_base::Extension::NonUniformQualifier) {
        ast.walk_expr(root, |expr| {
            found |= match ast[expr].kind {
                ExprKind::Variable(variable) => ast[variable].qualifiers.flags.contains(Flags::NONUNIFORM),
                kind => matches!(kind, ExprKind::NonUniform(_)),
            };
            !found
        });
    }
    found
}

/// Whether `ty` is an array or a struct of handles. An element of an array of blocks counts as a handle.
fn is_aggregate(ast: &Ast, ty: Type) -> bool {
    match (ty, ast.innermost(ty)) {
        (Type::Array(_), Type::Struct(id)) if ast[id].block.is_some() => true,
        _ => !ty.is_opaque() && ast.facts(ty).has_opaque,
    }
}

fn base_of(ast: &Ast, expr: ExprId) -> Option<ExprId> {
    match ast[expr].kind {
        ExprKind::Index(base, _)
        | ExprKind::Member(base, _)
        | ExprKind::Length(base)
        | ExprKind::NonUniform(base) => Some(base),
        _ => None,
    }
}

/// The uses of the variables for which `is_root` holds: each is a path to one handle, or to the first part that
/// holds none. Mentions that need no handle, such as `samplers.length()`, are replaced by numbers here.
pub(crate) fn take_uses(
    ast: &mut Ast,
    context: &mut Context<'_>,
    is_root: &dyn Fn(VariableId) -> bool,
) -> Vec<(ExprId, Path)> {
    let holds_handle = |expr: ExprId| ast[expr].ty.is_opaque() || is_aggregate(ast, ast[expr].ty);
    let mut inside_path = None;
    let ends = super::edit::find_exprs(ast, &mut |expr| {
        let base = base_of(ast, expr).filter(|&base| holds_handle(base));
        std::mem::replace(&mut inside_path, base) != Some(expr) && (base.is_some() || holds_handle(expr))
    });
    let mut uses = Vec::new();
    for expr in ends.into_iter().rev() {
        let is_aggregate = is_aggregate(ast, ast[expr].ty);
        let measured = if let ExprKind::Length(base) = ast[expr].kind { Some(base) } else { None };
        match Path::of(ast, measured.unwrap_or(expr)) {
            Some(path) if !is_root(path.root) => {}
            Some(path) if is_aggregate || measured.is_some() => {
                let length = measured.and_then(|base| ast.element_of(ast[base].ty)?.1).unwrap_or(0);
                let effects: Vec<_> = path.indices().filter(|&index| ast.has_side_effects(index)).collect();
                ast.replace_expr(expr, |build, _| {
                    build.sequence(&effects, build.number(Type::INT, length.into()))
                });
            }
            Some(path) => uses.push((expr, path)),
            None if is_aggregate => report_indirect(ast, expr, context),
            None => {}
        }
    }
    uses
}

/// Reports an expression that holds handles but is no [`Path`].
pub(crate) fn report_indirect(ast: &Ast, expr: ExprId, context: &mut Context<'_>) {
    let name = ast.type_name(ast[expr].ty);
    let message =
        format!("for this target, a `{name}` must be named directly and cannot be an operator's result");
    context.diagnostics.error(ast[expr].span, message);
}
