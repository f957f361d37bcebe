//! Deep copies of expressions and functions.

use rustc_hash::FxHashMap;
use shaderlens_base::List;
use smallvec::SmallVec;

use crate::{Ast, Condition, ExprId, ExprKind, FunctionId, Stmt, StmtId, StmtKind, VariableId};

/// For each variable, the expression whose copies stand for it in a copied function.
pub type Substitutions = FxHashMap<VariableId, ExprId>;

impl Ast {
    /// A copy of `root` that shares no node with it.
    pub fn copy_expr(&mut self, root: ExprId) -> ExprId {
        Copier { ast: self, substitutions: Substitutions::default() }.expr(root)
    }

    /// A copy of `function` with parameters and local variables of its own, and no place yet among the items.
    /// Parameters that are among `substitutions` are left out. Structs defined in the body are shared.
    pub fn copy_function(&mut self, function: FunctionId, substitutions: Substitutions) -> FunctionId {
        let mut copy = self[function];
        let mut parameters = self[copy.parameters].to_vec();
        parameters.retain(|parameter| !substitutions.contains_key(parameter));
        let mut copier = Copier { ast: self, substitutions };
        copy.parameters = copier.declare_all(parameters);
        copy.body = copy.body.map(|body| copier.stmt(body));
        self.functions.push(copy)
    }
}

struct Copier<'a> {
    ast: &'a mut Ast,
    substitutions: Substitutions,
}

impl Copier<'_> {
    fn expr(&mut self, root: ExprId) -> ExprId {
        let mut pending = SmallVec::<[ExprId; 16]>::new();
        let root = self.node(root, &mut pending);
        while let Some(expr) = pending.pop() {
            let mut kind = self.ast[expr].kind;
            let mut copy = |operand: &mut ExprId| *operand = self.node(*operand, &mut pending);
            match &mut kind {
                ExprKind::Literal(_) | ExprKind::String(_) | ExprKind::Variable(_) => {}
                ExprKind::Unary(_, operand)
                | ExprKind::Member(operand, _)
                | ExprKind::Swizzle(operand, _)
                | ExprKind::Length(operand)
                | ExprKind::Convert(operand)
                | ExprKind::NonUniform(operand) => copy(operand),
                ExprKind::Binary(_, left, right)
                | ExprKind::Assign(_, left, right)
                | ExprKind::Index(left, right) => {
                    [left, right].into_iter().for_each(copy);
                }
                ExprKind::Conditional(condition, then, otherwise) => {
                    [condition, then, otherwise].into_iter().for_each(copy)
                }
                ExprKind::Error(list)
                | ExprKind::Sequence(list)
                | ExprKind::Call(_, list)
                | ExprKind::Builtin { arguments: list, .. }
                | ExprKind::Construct(list)
                | ExprKind::InitializerList(list) => {
                    let mut operands = SmallVec::<[ExprId; 8]>::from_slice(&self.ast[*list]);
                    operands.iter_mut().for_each(|operand| *operand = self.node(*operand, &mut pending));
                    *list = self.ast.expr_lists.add(operands);
                }
            }
            self.ast[expr].kind = kind;
        }
        root
    }

    /// Copies one node, which still has the old one's operands until it leaves `pending`.
    fn node(&mut self, expr: ExprId, pending: &mut SmallVec<[ExprId; 16]>) -> ExprId {
        let mut node = self.ast[expr];
        if let ExprKind::Variable(variable) = node.kind
            && let Some(&substitute) = self.substitutions.get(&variable)
        {
            match self.ast[substitute].kind {
                // A copied declaration: what the checker found out about the use still holds.
                kind @ ExprKind::Variable(_) if self.ast[substitute].ty == node.ty => node.kind = kind,
                _ => node = crate::Expr { span: node.span, ..self.ast[substitute] },
            }
        }
        let copy = self.ast.exprs.push(node);
        pending.push(copy);
        copy
    }

    fn declare(&mut self, variable: VariableId) -> VariableId {
        let mut copy = self.ast[variable];
        copy.init = copy.init.map(|init| self.expr(init));
        let id = self.ast.variables.push(copy);
        let reference = self.ast.build(copy.span).variable(id);
        self.substitutions.insert(variable, reference);
        id
    }

    fn declare_all(&mut self, mut variables: Vec<VariableId>) -> List<VariableId> {
        variables.iter_mut().for_each(|variable| *variable = self.declare(*variable));
        self.ast.variable_lists.add(variables)
    }

    fn stmt(&mut self, stmt: StmtId) -> StmtId {
        let Stmt { mut kind, span } = self.ast[stmt];
        match &mut kind {
            StmtKind::Expr(expr) | StmtKind::Label(Some(expr)) | StmtKind::Return(Some(expr)) => {
                *expr = self.expr(*expr)
            }
            StmtKind::Declare { variables, .. } => {
                *variables = self.declare_all(self.ast[*variables].to_vec())
            }
            StmtKind::Block(body) => *body = self.body(*body),
            StmtKind::Switch { selector, body, .. } => {
                (*selector, *body) = (self.expr(*selector), self.body(*body))
            }
            StmtKind::If { arms, otherwise } => {
                let mut copies = self.ast[*arms].to_vec();
                for arm in &mut copies {
                    (arm.condition, arm.body) = (self.expr(arm.condition), self.stmt(arm.body));
                }
                *arms = self.ast.arms.add(copies);
                *otherwise = otherwise.map(|otherwise| self.stmt(otherwise));
            }
            StmtKind::Loop(header) => {
                header.init = header.init.map(|init| self.stmt(init));
                header.condition = header.condition.map(|condition| match condition {
                    Condition::Expr(expr) => Condition::Expr(self.expr(expr)),
                    Condition::Declare(variable) => Condition::Declare(self.declare(variable)),
                });
                header.step = header.step.map(|step| self.expr(step));
                header.body = self.stmt(header.body);
            }
            // The copied variables carry the qualifier themselves.
            StmtKind::Requalify(..) => kind = StmtKind::Empty,
            _ => {}
        }
        self.ast.stmts.push(Stmt { kind, span })
    }

    fn body(&mut self, body: List<StmtId>) -> List<StmtId> {
        let mut copies = self.ast[body].to_vec();
        copies.iter_mut().for_each(|stmt| *stmt = self.stmt(*stmt));
        self.ast.stmt_lists.add(copies)
    }
}
