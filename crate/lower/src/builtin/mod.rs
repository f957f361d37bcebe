//! Calls of built-in functions.

use shaderlens_ast::ExprId;
use shaderlens_builtins::Function;
use shaderlens_ir::Id;

use crate::Lowerer;

impl Lowerer<'_> {
    pub(crate) fn builtin_call(&mut self, call: ExprId, function: Function, _arguments: &[ExprId]) -> Id {
        self.unsupported(self.ast[call].span, format!("`{}` cannot be lowered", function.name()))
    }
}
