//! Which functions a shader can run.

use shaderlens_base::Arena;

use crate::{Ast, ExprKind, FunctionId, StmtKind};

impl Ast {
    /// For each function, whether it is `main` or is called, directly or not, by `main` or a global's initialiser.
    pub fn reached_functions(&self) -> Arena<FunctionId, bool> {
        let mut reached = Arena::filled(false, self.functions.len());
        let mut pending = self.items.clone();
        pending.retain(|&item| matches!(self[item].kind, StmtKind::Declare { .. }));
        if let Some(main) = self.main {
            reached[main] = true;
            pending.extend(self[main].body);
        }
        while let Some(stmt) = pending.pop() {
            self.walk_exprs_in(stmt, |expr| {
                if let ExprKind::Call(callee, _) = self[expr].kind
                    && !std::mem::replace(&mut reached[callee], true)
                {
                    pending.extend(self[callee].body);
                }
                true
            });
        }
        reached
    }
}
