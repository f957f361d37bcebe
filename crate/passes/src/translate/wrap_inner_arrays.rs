//! Turns an array of arrays into an array of structs that each hold one array, for ES 1.00 and 3.00.
//!
//! In a `std140` block both lie the same. Arrays of samplers and of blocks stay as they are.

use shaderlens_ast::{Array, Ast, Expr, ExprId, ExprKind, Field, StmtId, StmtKind};
use shaderlens_base::{Arena, Span};
use shaderlens_types::{ArrayId, Precision, Storage, StructId, Type};

use super::language::target_of;
use crate::Context;
use crate::context::remark;
use crate::support::edit::{find_exprs, operands, rewrite_stmts};
use crate::support::items::{define_struct, insert_first};

pub(crate) fn wrap_inner_arrays(ast: &mut Ast, context: &mut Context<'_>) -> bool {
    if target_of(ast, context).is_none_or(|to| to.version.at_least(310, 330)) {
        return false;
    }
    let mut wrapper = Wrapper {
        structs: Arena::filled(None, ast.arrays.iter().count()),
        first: Vec::new(),
        after: Arena::filled(Vec::new(), ast.structs.len()),
    };
    let exprs = find_exprs(ast, &mut |expr| matches!(ast[expr].ty, Type::Array(_)));
    wrapper.declarations(ast, context);
    // Operands first, so that each node still has its old type when its turn comes.
    exprs.into_iter().rev().for_each(|expr| wrapper.expr(ast, expr));
    let changed = wrapper.structs.as_slice().iter().any(Option::is_some);
    if changed {
        wrapper.define(ast);
    }
    changed
}

struct Wrapper {
    /// The struct that holds each inner array.
    structs: Arena<ArrayId, Option<StructId>>,
    /// The definitions that need none of the user's structs, and those that go after each of these.
    first: Vec<StmtId>,
    after: Arena<StructId, Vec<StmtId>>,
}

impl Wrapper {
    fn declarations(&mut self, ast: &mut Ast, context: &mut Context<'_>) {
        let mut retype = |ast: &mut Ast, ty, span: Span| {
            let new = self.ty(ast, ty);
            if new != ty {
                remark!(context, span, "`{}` is now `{}`", ast.type_name(ty), ast.type_name(new));
            }
            new
        };
        for id in ast.structs.ids() {
            let mut fields = ast.fields_of(id).to_vec();
            fields.iter_mut().for_each(|field| field.ty = retype(ast, field.ty, field.span));
            ast.set_fields(id, &fields);
        }
        for id in ast.variables.ids() {
            ast[id].ty = retype(ast, ast[id].ty, ast[id].span);
        }
        for id in ast.functions.ids() {
            ast[id].result = retype(ast, ast[id].result, ast[id].span);
        }
    }

    /// What stands for `ty`, which is one of the tree's old types.
    fn ty(&mut self, ast: &mut Ast, ty: Type) -> Type {
        let Type::Array(id) = ty else { return ty };
        match (ast[id], ast.innermost(ty)) {
            (_, Type::Struct(id)) if ast[id].block.is_some() => ty,
            (Array { element: Type::Array(inner), size }, _) if !ast.facts(ty).has_opaque => {
                let element = Type::Struct(self.holder(ast, inner));
                ast.arrays.intern(element, size)
            }
            _ => ty,
        }
    }

    fn holder(&mut self, ast: &mut Ast, inner: ArrayId) -> StructId {
        if let Some(known) = self.structs[inner] {
            return known;
        }
        let (ty, leaf) = (self.ty(ast, Type::Array(inner)), ast.innermost(Type::Array(inner)));
        // Arrays of any precision can be assigned to each other, so one struct must serve them all.
        let qualifiers = ast.qualifiers_for(Storage::Local, ty, Some(Precision::High));
        let name = ast.names.intern("items");
        let field = Field { name, ty, qualifiers, row_major: false, builtin: None, span: Span::NONE };
        let stem = format!("Array_{}", ast.type_name(Type::Array(inner)).replace('[', "x").replace(']', ""));
        let name = ast.fresh_name(&stem);
        let id = ast.add_struct(Some(name), &[field], None, Span::NONE);
        let definition = define_struct(ast, id, Span::NONE);
        match leaf {
            Type::Struct(user) => self.after[user].push(definition),
            _ => self.first.push(definition),
        }
        *self.structs[inner].insert(id)
    }

    fn expr(&mut self, ast: &mut Ast, expr: ExprId) {
        let old = ast[expr];
        let ty = self.ty(ast, old.ty);
        ast[expr].ty = ty;
        let holder_in = |ast: &Ast, outer| ast.element_of(outer).map_or(Type::Error, |(element, _)| element);
        match old.kind {
            ExprKind::Index(base, _) if holder_in(ast, ast[base].ty) != old.ty => {
                let holder =
                    ast.exprs.push(Expr { ty: holder_in(ast, ast[base].ty), precision: None, ..old });
                ast[expr].kind = ExprKind::Member(holder, 0);
            }
            ExprKind::Construct(_) if ty != old.ty => {
                for argument in operands(ast, expr) {
                    let inner = ast.exprs.push(ast[argument]);
                    let kind = ExprKind::Construct(ast.expr_lists.add([inner]));
                    ast[argument] = Expr { kind, ty: holder_in(ast, ty), precision: None, ..ast[inner] };
                }
            }
            _ => {}
        }
    }

    fn define(mut self, ast: &mut Ast) {
        let mut place = |ast: &mut Ast, stmt: StmtId, output: &mut Vec<StmtId>| {
            let StmtKind::Declare { defines: Some(id), variables } = ast[stmt].kind else { return false };
            if self.after[id].is_empty() {
                return false;
            }
            output.push(define_struct(ast, id, ast[stmt].span));
            output.append(&mut self.after[id]);
            ast[stmt].kind = StmtKind::Declare { defines: None, variables };
            output.extend((!variables.is_empty()).then_some(stmt));
            true
        };
        let mut items = Vec::new();
        for index in 0..ast.items.len() {
            let item = ast.items[index];
            if !place(ast, item, &mut items) {
                items.push(item);
            }
        }
        ast.items = items;
        rewrite_stmts(ast, &mut place);
        insert_first(ast, &self.first);
    }
}
