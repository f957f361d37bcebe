//! Removes declarations that nothing uses.
//!
//! A use always follows its declaration, so one walk from the end of the shader to its start also removes what
//! only removed declarations used.

use shaderlens_ast::{ArraySize, Ast, Condition, ExprId, ExprKind, FunctionId, StmtId, StmtKind, VariableId};
use shaderlens_base::{Arena, List};
use shaderlens_types::{StructId, Type};

use super::items::retain_variables;
use crate::Context;
use crate::context::remark;

/// Removes each unused variable for which `may_remove` holds, and each unused struct. The side effects of
/// initialisers stay.
pub(crate) fn remove_unused(
    ast: &mut Ast,
    context: &mut Context<'_>,
    may_remove: fn(&Ast, VariableId) -> bool,
) -> bool {
    let mut remover = Remover {
        context,
        may_remove,
        variables: Arena::filled(false, ast.variables.len()),
        structs: Arena::filled(false, ast.structs.len()),
        changed: false,
    };
    for (_, array) in ast.arrays.iter() {
        if let ArraySize::Specialized(size, _) = array.size {
            remover.use_expr(ast, size);
        }
    }
    let mut items = std::mem::take(&mut ast.items);
    items.reverse();
    items.retain(|&item| remover.keeps(ast, item, false));
    items.reverse();
    ast.items = items;
    remover.changed
}

struct Remover<'a, 'b> {
    context: &'a mut Context<'b>,
    may_remove: fn(&Ast, VariableId) -> bool,
    /// What the statements that were seen and kept use.
    variables: Arena<VariableId, bool>,
    structs: Arena<StructId, bool>,
    changed: bool,
}

impl Remover<'_, '_> {
    /// Prunes inside `stmt`, and returns whether anything is left of it.
    fn keeps(&mut self, ast: &mut Ast, stmt: StmtId, is_local: bool) -> bool {
        let mut kind = ast[stmt].kind;
        match &mut kind {
            StmtKind::Declare { defines, variables } => {
                return self.declaration(ast, stmt, *defines, *variables, is_local);
            }
            StmtKind::Block(body) | StmtKind::Switch { body, .. } => {
                *body = self.body(ast, *body, matches!(ast[stmt].kind, StmtKind::Switch { .. }));
            }
            StmtKind::If { arms, otherwise } => {
                (0..arms.len()).for_each(|index| self.child(ast, ast[*arms][index].body));
                otherwise.iter().for_each(|&otherwise| self.child(ast, otherwise));
            }
            StmtKind::Loop(header) => {
                self.child(ast, header.body);
                ast.for_each_expr(stmt, |expr| self.use_expr(ast, expr));
                if let Some(Condition::Declare(variable)) = header.condition {
                    self.use_type(ast, ast[variable].ty);
                }
                header.init = header.init.filter(|&init| self.keeps(ast, init, true));
                ast[stmt].kind = kind;
                return true;
            }
            StmtKind::Function(function) => {
                ast[*function].body.into_iter().for_each(|body| self.child(ast, body));
                self.use_signature(ast, *function);
            }
            StmtKind::Prototype(function) => self.use_signature(ast, *function),
            StmtKind::Requalify(_, variables) => {
                ast[*variables].iter().for_each(|&variable| self.variables[variable] = true)
            }
            _ => {}
        }
        ast[stmt].kind = kind;
        ast.for_each_expr(stmt, |expr| self.use_expr(ast, expr));
        true
    }

    fn child(&mut self, ast: &mut Ast, stmt: StmtId) {
        if !self.keeps(ast, stmt, true) {
            ast[stmt].kind = StmtKind::Empty;
        }
    }

    fn body(&mut self, ast: &mut Ast, body: List<StmtId>, is_switch: bool) -> List<StmtId> {
        let mut start = body.len();
        for index in (0..body.len()).rev() {
            let stmt = ast[body][index];
            if !self.keeps(ast, stmt, true) {
                // A `switch` cannot end in a label.
                if !is_switch || start < body.len() {
                    continue;
                }
                ast[stmt].kind = StmtKind::Break;
            }
            start -= 1;
            ast[body][start] = stmt;
        }
        body.slice(start, body.len() - start)
    }

    fn declaration(
        &mut self,
        ast: &mut Ast,
        stmt: StmtId,
        mut defines: Option<StructId>,
        declared: List<VariableId>,
        is_local: bool,
    ) -> bool {
        if let (&[variable], None, true) = (&ast[declared], defines, is_local)
            && let Some(init) = ast[variable].init
            && self.is_unused(ast, variable)
            && ast.has_side_effects(init)
            && !matches!(ast[init].kind, ExprKind::InitializerList(_))
        {
            self.removed(ast, variable);
            self.use_expr(ast, init);
            ast[stmt].kind = StmtKind::Expr(init);
            return true;
        }
        let variables =
            retain_variables(ast, declared, &mut |ast, variable| self.keeps_variable(ast, variable));
        if let Some(id) = defines {
            if self.structs[id] || ast[id].block.is_some() {
                ast.fields_of(id).iter().for_each(|field| self.use_type(ast, field.ty));
            } else {
                let ty = Type::Struct(id);
                remark!(self.context, ast[id].span, "removed the unused struct `{}`", ast.type_name(ty));
                (defines, self.changed) = (None, true);
            }
        }
        ast[stmt].kind = StmtKind::Declare { defines, variables };
        let is_left = defines.is_some() || !variables.is_empty();
        self.changed |= !is_left;
        is_left
    }

    fn is_unused(&self, ast: &Ast, variable: VariableId) -> bool {
        !self.variables[variable] && (self.may_remove)(ast, variable)
    }

    fn keeps_variable(&mut self, ast: &Ast, variable: VariableId) -> bool {
        let init = ast[variable].init;
        if self.is_unused(ast, variable) && !init.is_some_and(|init| ast.has_side_effects(init)) {
            self.removed(ast, variable);
            return false;
        }
        self.use_type(ast, ast[variable].ty);
        init.into_iter().for_each(|init| self.use_expr(ast, init));
        true
    }

    fn removed(&mut self, ast: &Ast, variable: VariableId) {
        remark!(
            self.context,
            ast[variable].span,
            "removed `{}`, which is never used",
            ast.variable_name(variable)
        );
        self.changed = true;
    }

    fn use_signature(&mut self, ast: &Ast, function: FunctionId) {
        self.use_type(ast, ast[function].result);
        ast[ast[function].parameters].iter().for_each(|&parameter| self.use_type(ast, ast[parameter].ty));
    }

    fn use_type(&mut self, ast: &Ast, ty: Type) {
        if let Type::Struct(id) = ast.innermost(ty) {
            self.structs[id] = true;
        }
    }

    fn use_expr(&mut self, ast: &Ast, root: ExprId) {
        ast.walk_expr(root, |expr| {
            match ast[expr].kind {
                ExprKind::Variable(variable) => self.variables[variable] = true,
                ExprKind::Construct(_) | ExprKind::Literal(_) => self.use_type(ast, ast[expr].ty),
                _ => {}
            }
            true
        });
    }
}
