//! Takes samplers and other handles out of structs, and makes a uniform of each.
//!
//! The uniform is named by its path, such as `light.shadow`, so that reflection shows the name that GL would. It
//! has the dimensions of all arrays along that path.

use rustc_hash::FxHashMap;
use shaderlens_ast::{ArraySize, Ast, ExprId, Field, Qualifiers, StmtId, StmtKind, VariableId};
use shaderlens_base::limits;
use shaderlens_types::{Storage, StructId, Type};

use crate::Context;
use crate::context::remark;
use crate::support::items::undeclare;
use crate::support::opaque::{Path, Step, take_uses};

pub(crate) fn lift_struct_samplers(ast: &mut Ast, context: &mut Context<'_>) -> bool {
    if !ast.structs.as_slice().iter().any(|definition| definition.facts.has_opaque) {
        return false;
    }
    let mut lifter =
        Lifter { handles: FxHashMap::default(), members: Vec::new(), sizes: Vec::new(), items: Vec::new() };
    let mut roots = shaderlens_base::Arena::filled(false, ast.variables.len());
    for item in std::mem::take(&mut ast.items) {
        lifter.items.push(item);
        let StmtKind::Declare { variables, .. } = ast[item].kind else { continue };
        for index in 0..variables.len() {
            let root = ast[variables][index];
            let ty = ast[root].ty;
            if struct_in(ast, ty).is_some_and(|id| ast[id].facts.has_opaque)
                && !std::mem::replace(&mut roots[root], true)
            {
                let (name, qualifiers) = (ast.variable_name(root).to_owned(), ast[root].qualifiers);
                lifter.lift(ast, context, root, &name, ty, qualifiers);
            }
        }
    }
    ast.items = lifter.items;
    if lifter.handles.len() > limits::LIFTED_HANDLES {
        let message = format!("the shader's structs hold more than {} samplers", limits::LIFTED_HANDLES);
        context.diagnostics.error(ast.span, message);
        return true;
    }
    let uses = take_uses(ast, context, &|variable| roots.get(variable) == Some(&true));
    let positions = strip_structs(ast, context);
    for (expr, path) in uses {
        match lifter.handles.get(&(path.root, path.members().collect())) {
            Some(&handle) => {
                ast.replace_expr(expr, |build, _| path.index_into(build, build.variable(handle)))
            }
            None => renumber(ast, expr, &path, &positions),
        }
    }
    remove_emptied(ast);
    true
}

fn struct_in(ast: &Ast, ty: Type) -> Option<StructId> {
    if let Type::Struct(id) = ast.innermost(ty) { Some(id) } else { None }
}

fn is_emptied(ast: &Ast, ty: Type) -> bool {
    struct_in(ast, ty).is_some_and(|id| ast[id].fields.is_empty())
}

struct Lifter {
    /// The new uniform for each variable and positions of members in it.
    handles: FxHashMap<(VariableId, Vec<u32>), VariableId>,
    /// The members and the array dimensions on the way to the part that is being lifted.
    members: Vec<u32>,
    sizes: Vec<ArraySize>,
    items: Vec<StmtId>,
}

impl Lifter {
    fn lift(
        &mut self,
        ast: &mut Ast,
        context: &mut Context<'_>,
        root: VariableId,
        name: &str,
        ty: Type,
        qualifiers: Qualifiers,
    ) {
        if !ast.facts(ty).has_opaque || self.handles.len() > limits::LIFTED_HANDLES {
            return;
        }
        let depth = self.sizes.len();
        self.sizes.extend(ast.dimensions(ty));
        if let Some(id) = struct_in(ast, ty) {
            for (position, field) in (0..).zip(ast.fields_of(id).to_vec()) {
                self.members.push(position);
                self.lift(
                    ast,
                    context,
                    root,
                    &format!("{name}.{}", &ast[field.name]),
                    field.ty,
                    field.qualifiers,
                );
                self.members.pop();
            }
        } else {
            let ty =
                self.sizes.iter().rfold(ast.innermost(ty), |element, &size| ast.arrays.intern(element, size));
            let span = ast[root].span;
            let handle = ast.build(span).named_variable(name, Storage::Uniform, ty, None);
            ast[handle].qualifiers = Qualifiers { storage: Storage::Uniform, ..qualifiers };
            self.items.push(ast.build(span).declare(handle, None));
            self.handles.insert((root, self.members.clone()), handle);
            remark!(context, span, "`{name}` is now a uniform of its own");
        }
        self.sizes.truncate(depth);
    }
}

/// For each struct that lost members, the position that each old member has now.
type Positions = FxHashMap<StructId, Vec<u32>>;

fn strip_structs(ast: &mut Ast, context: &mut Context<'_>) -> Positions {
    let mut positions = Positions::default();
    for id in ast.structs.ids() {
        if ast[id].facts.has_opaque {
            let mut fields: Vec<Field> = Vec::new();
            for &field in ast.fields_of(id) {
                positions.entry(id).or_default().push(fields.len() as u32);
                let is_data = !ast.innermost(field.ty).is_opaque() && !is_emptied(ast, field.ty);
                fields.extend(is_data.then_some(field));
            }
            ast.set_fields(id, &fields);
            remark!(context, ast[id].span, "took the samplers out of `{}`", ast.type_name(Type::Struct(id)));
        }
    }
    positions
}

/// Makes `expr`, which is a path to data, follow the members to their new positions.
fn renumber(ast: &mut Ast, expr: ExprId, path: &Path, positions: &Positions) {
    ast.replace_expr(expr, |build, _| {
        path.steps.iter().fold(build.variable(path.root), |base, &step| match (step, build.ty(base)) {
            (Step::Index(index), _) => build.index(base, index),
            (Step::Member(old), Type::Struct(id)) => build.member(base, positions[&id][old as usize]),
            (Step::Member(_), _) => base,
        })
    });
}

/// Removes the structs that held nothing but handles, and their variables.
fn remove_emptied(ast: &mut Ast) {
    undeclare(ast, &|ast, variable| is_emptied(ast, ast[variable].ty));
    let defines_emptied = |ast: &Ast, stmt: StmtId| matches!(ast[stmt].kind, StmtKind::Declare { defines: Some(id), .. } if ast[id].fields.is_empty());
    ast.items = ast.items.iter().copied().filter(|&item| !defines_emptied(ast, item)).collect();
    for stmt in ast.stmts.ids() {
        if defines_emptied(ast, stmt) {
            ast[stmt].kind = StmtKind::Empty;
        }
    }
}
