//! Copies a function from another tree. It must mention nothing outside itself, and no array or struct.

use shaderlens_ast::{
    Ast, Condition, Expr, ExprId, ExprKind, Function, FunctionId, StmtId, StmtKind, Variable, VariableId,
};
use shaderlens_base::{Arena, List, Span, Symbol};

/// Adds a copy of `function`, called `name`, whose nodes all stand for `span`. It has no place among the items yet.
pub(super) fn import_function(
    to: &mut Ast,
    from: &Ast,
    function: FunctionId,
    name: Symbol,
    span: Span,
) -> FunctionId {
    let mut importer = Importer { to, from, span, variables: Arena::filled(None, from.variables.len()) };
    let parameters = importer.variables(from[function].parameters);
    let body = from[function].body.map(|body| importer.stmt(body));
    to.functions.push(Function { name, parameters, body, span, ..from[function] })
}

struct Importer<'a> {
    to: &'a mut Ast,
    from: &'a Ast,
    span: Span,
    variables: Arena<VariableId, Option<VariableId>>,
}

impl Importer<'_> {
    fn symbol(&mut self, symbol: Option<Symbol>) -> Option<Symbol> {
        symbol.map(|symbol| self.to.names.intern(&self.from[symbol]))
    }

    fn variable(&mut self, id: VariableId) -> VariableId {
        self.variables[id].unwrap_or_else(|| {
            let variable = self.from[id];
            let (name, init) = (self.symbol(variable.name), variable.init.map(|init| self.expr(init)));
            *self.variables[id].insert(self.to.variables.push(Variable {
                name,
                init,
                span: self.span,
                ..variable
            }))
        })
    }

    fn variables(&mut self, list: List<VariableId>) -> List<VariableId> {
        let copies: Vec<_> = self.from[list].iter().map(|&id| self.variable(id)).collect();
        self.to.variable_lists.add(copies)
    }

    fn expr(&mut self, id: ExprId) -> ExprId {
        let from = self.from;
        let mut kind = from[id].kind;
        match &mut kind {
            ExprKind::Literal(spelling) => *spelling = self.symbol(*spelling),
            ExprKind::Variable(variable) => *variable = self.variable(*variable),
            ExprKind::Unary(_, operand) | ExprKind::Swizzle(operand, _) => *operand = self.expr(*operand),
            ExprKind::Binary(_, left, right)
            | ExprKind::Assign(_, left, right)
            | ExprKind::Index(left, right) => {
                (*left, *right) = (self.expr(*left), self.expr(*right));
            }
            ExprKind::Conditional(condition, then, otherwise) => {
                [condition, then, otherwise].into_iter().for_each(|operand| *operand = self.expr(*operand));
            }
            ExprKind::Builtin { arguments, .. } | ExprKind::Construct(arguments) => {
                let copies: Vec<_> = from[*arguments].iter().map(|&argument| self.expr(argument)).collect();
                *arguments = self.to.expr_lists.add(copies);
            }
            other => *other = ExprKind::Error(List::EMPTY),
        }
        let value = self.to.values.add(from[from[id].value].iter().copied());
        self.to.exprs.push(Expr { kind, value, span: self.span, ..from[id] })
    }

    fn stmt(&mut self, id: StmtId) -> StmtId {
        let from = self.from;
        let mut kind = from[id].kind;
        match &mut kind {
            StmtKind::Expr(expr) | StmtKind::Return(Some(expr)) => *expr = self.expr(*expr),
            StmtKind::Declare { defines: None, variables } => *variables = self.variables(*variables),
            StmtKind::Block(body) => {
                let copies: Vec<_> = from[*body].iter().map(|&stmt| self.stmt(stmt)).collect();
                *body = self.to.stmt_lists.add(copies);
            }
            StmtKind::Loop(header) => {
                header.init = header.init.map(|init| self.stmt(init));
                header.condition = header.condition.map(|condition| match condition {
                    Condition::Expr(expr) => Condition::Expr(self.expr(expr)),
                    Condition::Declare(variable) => Condition::Declare(self.variable(variable)),
                });
                header.step = header.step.map(|step| self.expr(step));
                header.body = self.stmt(header.body);
            }
            other => *other = StmtKind::Error,
        }
        self.to.build(self.span).stmt(kind)
    }
}
