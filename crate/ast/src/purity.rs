//! Whether evaluating an expression can change anything.

use crate::{Ast, ExprId, ExprKind};

impl Ast {
    /// Whether `expr` itself, apart from its operands, may write something. Any call of the user's may.
    pub fn is_effect(&self, expr: ExprId) -> bool {
        match self[expr].kind {
            ExprKind::Assign(..) | ExprKind::Call(..) => true,
            ExprKind::Unary(op, _) => op.writes(),
            ExprKind::Builtin { function, writes, .. } => writes != 0 || function.has_side_effects(),
            _ => false,
        }
    }

    /// Whether `root` or anything inside it [is an effect](Self::is_effect).
    pub fn has_side_effects(&self, root: ExprId) -> bool {
        let mut found = false;
        self.walk_expr(root, |expr| {
            found = found || self.is_effect(expr);
            !found
        });
        found
    }
}
