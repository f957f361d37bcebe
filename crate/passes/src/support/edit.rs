//! Finding nodes, and replacing statements by any number of others.

use shaderlens_ast::{Ast, ExprId, ExprKind, Loop, StmtId, StmtKind, VariableId};
use shaderlens_base::List;
use shaderlens_types::{Flags, Type, Value};
use smallvec::SmallVec;

/// The expressions under `roots` for which `test` holds, each before those inside it.
pub(crate) fn find_exprs_in(
    ast: &Ast,
    roots: &[StmtId],
    test: &mut dyn FnMut(ExprId) -> bool,
) -> Vec<ExprId> {
    let mut found = Vec::new();
    for &root in roots {
        ast.walk_exprs_in(root, |expr| {
            if test(expr) {
                found.push(expr);
            }
            true
        });
    }
    found
}

/// The expressions in the tree for which `test` holds, each before those inside it.
pub(crate) fn find_exprs(ast: &Ast, test: &mut dyn FnMut(ExprId) -> bool) -> Vec<ExprId> {
    find_exprs_in(ast, &ast.items, test)
}

/// Every use of `variable`.
pub(crate) fn find_uses(ast: &Ast, variable: VariableId) -> Vec<ExprId> {
    find_exprs(ast, &mut |expr| ast[expr].kind == ExprKind::Variable(variable))
}

/// The statements under `roots` for which `test` holds, each before those inside it.
pub(crate) fn find_stmts_in(ast: &Ast, roots: &[StmtId], test: &dyn Fn(StmtKind) -> bool) -> Vec<StmtId> {
    let mut found = Vec::new();
    for &root in roots {
        ast.walk_stmt(root, &mut |stmt| found.extend(test(ast[stmt].kind).then_some(stmt)));
    }
    found
}

/// The direct operands of `expr`, in the order of evaluation.
pub(crate) fn operands(ast: &Ast, expr: ExprId) -> SmallVec<[ExprId; 4]> {
    let mut operands = SmallVec::new();
    ast.for_each_operand(expr, |operand| operands.push(operand));
    operands
}

/// Whether a value of type `ty` can be assigned whole.
pub(crate) fn can_copy(ast: &Ast, ty: Type) -> bool {
    let facts = ast.facts(ty);
    let is_block = matches!(ast.innermost(ty), Type::Struct(id) if ast[id].block.is_some());
    let is_unsized = ast.dimensions(ty).any(|size| size.count().is_none());
    !(facts.has_opaque
        || is_block
        || is_unsized
        || facts.has_array && !ast.language.version.at_least(300, 120))
}

/// Takes the initialiser away from `variable`, and returns an assignment that does its work.
pub(crate) fn take_initializer(ast: &mut Ast, variable: VariableId) -> Option<ExprId> {
    let init = ast[variable].init.take()?;
    ast[variable].qualifiers.flags -= Flags::CONST;
    // Braces are allowed only in a declaration.
    let mut pending = vec![init];
    while let Some(expr) = pending.pop() {
        if let ExprKind::InitializerList(operands) = ast[expr].kind {
            ast[expr].kind = ExprKind::Construct(operands);
            pending.extend(&ast[operands]);
        }
    }
    let build = ast.build(ast[variable].span.to(ast[init].span));
    Some(build.assign(None, build.variable(variable), init))
}

/// How many elements of the array `variable` the shader reaches, if every use has a constant index.
pub(crate) fn elements_used(ast: &Ast, variable: VariableId) -> Option<u32> {
    let mut indices = Vec::new();
    let uses = find_exprs(ast, &mut |expr| {
        if let ExprKind::Index(base, index) = ast[expr].kind
            && ast[base].kind == ExprKind::Variable(variable)
        {
            indices.extend(ast.constant_integer(index));
        }
        ast[expr].kind == ExprKind::Variable(variable)
    });
    (indices.len() == uses.len()).then(|| indices.into_iter().max().unwrap_or(0) as u32 + 1)
}

/// The statements of a block, or else `stmt` alone.
pub(crate) fn unwrapped(ast: &Ast, stmt: StmtId) -> Vec<StmtId> {
    match ast[stmt].kind {
        StmtKind::Block(body) => ast[body].to_vec(),
        StmtKind::Empty => Vec::new(),
        _ => vec![stmt],
    }
}

/// Gives the block `block` other statements.
pub(crate) fn set_body(ast: &mut Ast, block: StmtId, body: &[StmtId]) {
    ast[block].kind = StmtKind::Block(ast.stmt_lists.add(body.iter().copied()));
}

/// Either pushes the statements that replace the given one and returns true, or pushes none and returns false.
pub(crate) type Rewrite<'a> = dyn FnMut(&mut Ast, StmtId, &mut Vec<StmtId>) -> bool + 'a;

/// Offers every statement inside a function to `rewrite`, each after those inside it, and adds braces where
/// several statements replace one. Returns whether any was replaced.
pub(crate) fn rewrite_stmts(ast: &mut Ast, rewrite: &mut Rewrite<'_>) -> bool {
    let mut rewriter = Rewriter { rewrite, output: Vec::new(), changed: false };
    for index in 0..ast.items.len() {
        if let StmtKind::Function(function) = ast[ast.items[index]].kind
            && let Some(body) = ast[function].body
        {
            rewriter.children(ast, body);
        }
    }
    rewriter.changed
}

struct Rewriter<'a, 'b> {
    rewrite: &'a mut Rewrite<'b>,
    /// The lists under construction, the innermost last.
    output: Vec<StmtId>,
    changed: bool,
}

impl Rewriter<'_, '_> {
    /// Pushes `stmt` or what replaces it.
    fn stmt(&mut self, ast: &mut Ast, stmt: StmtId) {
        self.children(ast, stmt);
        let start = self.output.len();
        let is_moved = self.loop_init(ast, stmt);
        if (self.rewrite)(ast, stmt, &mut self.output) {
            self.changed = true;
        } else {
            self.output.push(stmt);
        }
        if is_moved {
            let block = ast.build(ast[stmt].span).block(&self.output[start..]);
            self.output.truncate(start);
            self.output.push(block);
        }
    }

    /// Rewrites a loop's first statement. If the result no longer fits the header, pushes it and returns true.
    fn loop_init(&mut self, ast: &mut Ast, stmt: StmtId) -> bool {
        let StmtKind::Loop(header @ Loop { init: Some(init), .. }) = ast[stmt].kind else { return false };
        let start = self.output.len();
        self.stmt(ast, init);
        let init = match self.output[start..] {
            [only] if matches!(ast[only].kind, StmtKind::Declare { .. } | StmtKind::Expr(_)) => {
                self.output.pop()
            }
            _ => None,
        };
        ast[stmt].kind = StmtKind::Loop(Loop { init, ..header });
        self.output.len() > start
    }

    fn children(&mut self, ast: &mut Ast, stmt: StmtId) {
        let mut kind = ast[stmt].kind;
        match &mut kind {
            StmtKind::Block(body) | StmtKind::Switch { body, .. } => *body = self.list(ast, *body),
            StmtKind::If { arms, otherwise } => {
                for index in 0..arms.len() {
                    ast[*arms][index].body = self.single(ast, ast[*arms][index].body);
                }
                *otherwise = otherwise.map(|otherwise| self.single(ast, otherwise));
            }
            StmtKind::Loop(header) => header.body = self.single(ast, header.body),
            _ => return,
        }
        ast[stmt].kind = kind;
    }

    fn list(&mut self, ast: &mut Ast, mut list: List<StmtId>) -> List<StmtId> {
        let start = self.output.len();
        for index in 0..list.len() {
            self.stmt(ast, ast[list][index]);
        }
        if self.output[start..] != ast[list] {
            list = ast.stmt_lists.add(self.output[start..].iter().copied());
        }
        self.output.truncate(start);
        list
    }

    fn single(&mut self, ast: &mut Ast, stmt: StmtId) -> StmtId {
        let start = self.output.len();
        self.stmt(ast, stmt);
        let result = match self.output[start..] {
            [only] if only == stmt || !matches!(ast[only].kind, StmtKind::Declare { .. }) => only,
            ref several => ast.build(ast[stmt].span).block(several),
        };
        self.output.truncate(start);
        result
    }
}

/// The value of `condition`, if it is a literal. Another constant may stand for one of the driver's limits.
pub(crate) fn truth(ast: &Ast, condition: ExprId) -> Option<bool> {
    matches!(ast[condition].kind, ExprKind::Literal(_))
        .then(|| ast[ast[condition].value] == [Value::Bool(true)])
}
