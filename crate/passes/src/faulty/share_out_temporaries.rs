//! Wrong on purpose: passes swizzled `out` operands through temporaries, but makes only one for each type, so two
//! operands of one call get the same value.

use shaderlens_ast::{Ast, ExprId, ExprKind, StmtId, VariableId};
use shaderlens_types::{Direction, Storage, Type};

use crate::Context;
use crate::context::remark;
use crate::support::edit::{find_exprs, operands};
use crate::support::items::insert_first;

pub(crate) fn share_out_temporaries(ast: &mut Ast, context: &mut Context<'_>) -> bool {
    let mut temporaries = Temporaries::default();
    // Inner calls come first, since an outer one moves its operands.
    for call in find_exprs(ast, &mut |expr| !swizzled_outputs(ast, expr).is_empty()).into_iter().rev() {
        let mut copies = Vec::new();
        for operand in swizzled_outputs(ast, call) {
            remark!(context, ast[operand].span, "this now goes through a temporary");
            let temporary = temporaries.shared(ast, operand);
            ast.replace_expr(operand, |build, swizzle| {
                copies.push(build.assign(None, swizzle, build.variable(temporary)));
                build.variable(temporary)
            });
        }
        let result = (ast[call].ty != Type::Void).then(|| temporaries.fresh(ast, call));
        ast.replace_expr(call, |build, call| match result {
            Some(result) => {
                copies.insert(0, build.assign(None, build.variable(result), call));
                build.sequence(&copies, build.variable(result))
            }
            None => {
                copies.insert(0, call);
                build.sequence(&copies[..copies.len() - 1], copies[copies.len() - 1])
            }
        });
    }
    insert_first(ast, &temporaries.declarations);
    !temporaries.declarations.is_empty()
}

/// The swizzles that `call` passes as `out` operands, if a temporary can also hold its result.
fn swizzled_outputs(ast: &Ast, call: ExprId) -> Vec<ExprId> {
    let is_out = |position: usize| match ast[call].kind {
        ExprKind::Call(function, _) => {
            let parameter = ast[ast[function].parameters][position];
            ast[parameter].qualifiers.storage == Storage::Parameter(Direction::Out)
        }
        // A built-in writes its first operand only if that is an atomic's memory, which cannot be copied.
        ExprKind::Builtin { writes, .. } => (1..16).contains(&position) && writes >> position & 1 != 0,
        _ => false,
    };
    let has_plain_result = ast[call].ty == Type::Void || ast[call].ty.scalar().is_some();
    let is_wanted = |&(position, operand): &(usize, ExprId)| {
        has_plain_result && is_out(position) && matches!(ast[operand].kind, ExprKind::Swizzle(..))
    };
    operands(ast, call).into_iter().enumerate().filter(is_wanted).map(|(_, operand)| operand).collect()
}

/// The globals that the pass adds.
#[derive(Default)]
struct Temporaries {
    shared: Vec<VariableId>,
    declarations: Vec<StmtId>,
}

impl Temporaries {
    /// A new one with the type of `expr`.
    fn fresh(&mut self, ast: &mut Ast, expr: ExprId) -> VariableId {
        let build = ast.build(ast[expr].span);
        let variable = build.fresh_variable("temporary", Storage::Global, build.ty(expr), None);
        self.declarations.push(build.declare(variable, None));
        variable
    }

    /// The only one for operands with the type of `expr`. This is the fault.
    fn shared(&mut self, ast: &mut Ast, expr: ExprId) -> VariableId {
        self.shared.iter().copied().find(|&known| ast[known].ty == ast[expr].ty).unwrap_or_else(|| {
            let variable = self.fresh(ast, expr);
            self.shared.push(variable);
            variable
        })
    }
}
