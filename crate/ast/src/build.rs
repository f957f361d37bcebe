//! Makes new nodes, working out their types and precisions.

use std::cell::RefCell;

use shaderlens_base::{List, Span, Symbol};
use shaderlens_builtins as builtins;
use shaderlens_types::{BinaryOp, Flags, Precision, Scalar, Storage, Type, UnaryOp, Value};

use crate::{
    Arm, Ast, Constness, Expr, ExprId, ExprKind, Function, FunctionId, PrecisionSource, Qualifiers, Stmt,
    StmtId, StmtKind, Swizzle, Variable, VariableId,
};

/// Adds nodes that all stand for one source range. Its methods take `&self`, so that calls can nest as the nodes
/// do. Operands must have the types that the operation takes, and no other parent.
///
/// Only literals and named constants are marked as constant: evaluating is the checker's job.
pub struct Builder<'a> {
    ast: RefCell<&'a mut Ast>,
    span: Span,
}

impl Ast {
    /// A builder of nodes that stand for `span`.
    pub fn build(&mut self, span: Span) -> Builder<'_> {
        Builder { ast: RefCell::new(self), span }
    }

    /// Puts a node in the place of `expr`. `make` gets a builder with its range, and the old node under a new id.
    pub fn replace_expr(&mut self, expr: ExprId, make: impl FnOnce(&Builder<'_>, ExprId) -> ExprId) {
        let old = self.exprs.push(self[expr]);
        let new = make(&self.build(self[expr].span), old);
        self[expr] = self[new];
    }

    /// A name that the shader has not used: `stem`, or that with a number. `stem` must not be a keyword.
    pub fn fresh_name(&mut self, stem: &str) -> Symbol {
        if self.names.get(stem).is_none() {
            return self.names.intern(stem);
        }
        let numbered = |number: usize| format!("{}_{number}", stem.trim_end_matches('_'));
        let is_taken = |number| self.names.get(&numbered(number)).is_some();
        // Bisection, because counting up would take quadratic time over thousands of temporaries.
        let (mut taken, mut free) = (0, 1);
        while is_taken(free) {
            (taken, free) = (free, free * 2);
        }
        while taken + 1 < free {
            let middle = taken.midpoint(free);
            *(if is_taken(middle) { &mut taken } else { &mut free }) = middle;
        }
        self.names.intern(&numbered(free))
    }

    /// The precision that `expr` brings to an operation, as against one that it takes from there.
    pub fn own_precision(&self, expr: ExprId) -> Option<Precision> {
        let is_own =
            matches!(self[expr].precision_source, PrecisionSource::Declaration | PrecisionSource::Operands);
        self[expr].precision.filter(|_| is_own)
    }

    /// The highest precision that the shader can count on: an ES 1.00 fragment shader that never says `highp` may
    /// be meant for a GPU without it.
    pub fn best_precision(&self) -> Precision {
        let language = self.language;
        let may_lack_high =
            language.version.number == 100 && language.stage == shaderlens_base::Stage::Fragment;
        let says_high = || {
            let own_structs = self.structs.as_slice().iter().filter(|definition| !definition.span.is_none());
            (self.variables.as_slice().iter().map(|variable| variable.qualifiers))
                .chain(
                    own_structs.flat_map(|definition| &self[definition.fields]).map(|field| field.qualifiers),
                )
                .chain(self.functions.as_slice().iter().map(|function| function.result_qualifiers))
                .any(|qualifiers| qualifiers.precision == Some(Precision::High))
        };
        if may_lack_high && !says_high() { Precision::Medium } else { Precision::High }
    }

    /// The qualifiers for a new variable of type `ty`. Where one is needed, it gets `precision` or else the best.
    pub fn qualifiers_for(&self, storage: Storage, ty: Type, precision: Option<Precision>) -> Qualifiers {
        let takes_precision = self.innermost(ty).takes_precision();
        let fallback = || self.language.version.is_es().then(|| self.best_precision());
        let precision = if takes_precision { precision.or_else(fallback) } else { None };
        Qualifiers { storage, precision, precision_is_written: precision.is_some(), ..Qualifiers::default() }
    }
}

/// `number` as a component of type `scalar`, which must be able to hold it.
fn component(scalar: Scalar, number: f64) -> Value {
    match scalar {
        Scalar::Bool => Value::Bool(number != 0.0),
        _ if scalar.is_float() => Value::Float(number),
        _ if scalar.is_signed() => Value::Int(number as i64),
        _ => Value::Uint(number as u64),
    }
}

fn push_components(ast: &Ast, ty: Type, number: f64, values: &mut Vec<Value>) {
    match ty {
        Type::Array(id) => {
            (0..ast[id].size.count().unwrap_or(0))
                .for_each(|_| push_components(ast, ast[id].element, number, values));
        }
        Type::Struct(id) => {
            ast.fields_of(id).iter().for_each(|field| push_components(ast, field.ty, number, values))
        }
        _ => values.extend(
            ty.scalar()
                .into_iter()
                .flat_map(|scalar| std::iter::repeat_n(component(scalar, number), ty.components())),
        ),
    }
}

/// Expressions.
impl Builder<'_> {
    /// The type of `expr`.
    pub fn ty(&self, expr: ExprId) -> Type {
        self.ast.borrow()[expr].ty
    }

    /// A deep copy of `expr`.
    pub fn copy(&self, expr: ExprId) -> ExprId {
        self.ast.borrow_mut().copy_expr(expr)
    }

    /// The constant of type `ty` whose every component is `number`.
    pub fn number(&self, ty: Type, number: f64) -> ExprId {
        let mut values = Vec::new();
        push_components(&self.ast.borrow(), ty, number, &mut values);
        let ast = &mut **self.ast.borrow_mut();
        let value = ast.values.add(values);
        ast.exprs.push(Expr {
            value,
            constness: Constness::Constant,
            precision_source: PrecisionSource::Consumer,
            ..Expr::new(ExprKind::Literal(None), ty, self.span)
        })
    }

    /// A `float` literal.
    pub fn float(&self, number: f64) -> ExprId {
        self.number(Type::FLOAT, number)
    }

    /// An `int` literal.
    pub fn int(&self, number: u32) -> ExprId {
        self.number(Type::INT, number.into())
    }

    /// `true` or `false`.
    pub fn bool(&self, value: bool) -> ExprId {
        self.number(Type::BOOL, u8::from(value).into())
    }

    /// A use of `variable`.
    pub fn variable(&self, variable: VariableId) -> ExprId {
        let Variable { ty, qualifiers, init, .. } = self.ast.borrow()[variable];
        let expr = self.declared(ExprKind::Variable(variable), ty, qualifiers.precision);
        if let Some(init) = init.filter(|_| qualifiers.flags.contains(Flags::CONST)) {
            let ast = &mut **self.ast.borrow_mut();
            (ast[expr].value, ast[expr].constness) = (ast[init].value, ast[init].constness);
            if ast.layout_has(qualifiers.layout, crate::LayoutKey::ConstantId) {
                ast[expr].constness = crate::Constness::Specialization;
            }
        }
        expr
    }

    /// `op operand`
    pub fn unary(&self, op: UnaryOp, operand: ExprId) -> ExprId {
        self.derived(ExprKind::Unary(op, operand), self.ty(operand), &[operand])
    }

    /// `left op right`
    pub fn binary(&self, op: BinaryOp, left: ExprId, right: ExprId) -> ExprId {
        let ty = op.result(self.ty(left), self.ty(right));
        self.derived(ExprKind::Binary(op, left, right), ty, &[left, right])
    }

    /// `target = value`, or `target op= value`.
    pub fn assign(&self, op: Option<BinaryOp>, target: ExprId, value: ExprId) -> ExprId {
        self.derived(ExprKind::Assign(op, target, value), self.ty(target), &[target])
    }

    /// `condition ? then : otherwise`
    pub fn conditional(&self, condition: ExprId, then: ExprId, otherwise: ExprId) -> ExprId {
        self.derived(ExprKind::Conditional(condition, then, otherwise), self.ty(then), &[then, otherwise])
    }

    /// `effects..., result`, or just `result` if there are no effects.
    pub fn sequence(&self, effects: &[ExprId], result: ExprId) -> ExprId {
        if effects.is_empty() {
            return result;
        }
        let list = self.list(&[effects, &[result]].concat());
        self.derived(ExprKind::Sequence(list), self.ty(result), &[result])
    }

    /// `base[index]`
    pub fn index(&self, base: ExprId, index: ExprId) -> ExprId {
        let element = self.ast.borrow().element_of(self.ty(base));
        self.derived(ExprKind::Index(base, index), element.map_or(Type::Error, |(ty, _)| ty), &[base])
    }

    /// The member of `base` at `position`.
    pub fn member(&self, base: ExprId, position: u32) -> ExprId {
        let kind = ExprKind::Member(base, position);
        let (Type::Struct(id) | Type::Reference(id)) = self.ty(base) else {
            return self.declared(kind, Type::Error, None);
        };
        let field = self.ast.borrow().fields_of(id)[position as usize];
        self.declared(kind, field.ty, field.qualifiers.precision)
    }

    /// The components of `base` at `lanes`.
    pub fn swizzle(&self, base: ExprId, lanes: &[u8]) -> ExprId {
        let ty = self.ty(base).scalar().map_or(Type::Error, |scalar| Type::vector(scalar, lanes.len() as u8));
        self.derived(ExprKind::Swizzle(base, Swizzle::new(lanes)), ty, &[base])
    }

    /// `base.length()`
    pub fn length(&self, base: ExprId) -> ExprId {
        self.derived(ExprKind::Length(base), Type::INT, &[])
    }

    /// `nonuniformEXT(operand)`
    pub fn non_uniform(&self, operand: ExprId) -> ExprId {
        self.derived(ExprKind::NonUniform(operand), self.ty(operand), &[operand])
    }

    /// `ty(arguments)`
    pub fn construct(&self, ty: Type, arguments: &[ExprId]) -> ExprId {
        self.derived(ExprKind::Construct(self.list(arguments)), ty, arguments)
    }

    /// `ty(operand)`, or just `operand` if it has that type.
    pub fn convert(&self, ty: Type, operand: ExprId) -> ExprId {
        if self.ty(operand) == ty { operand } else { self.construct(ty, &[operand]) }
    }

    /// A call of a built-in function that returns `ty` and writes to none of its arguments.
    pub fn builtin(&self, function: builtins::Function, ty: Type, arguments: &[ExprId]) -> ExprId {
        self.derived(
            ExprKind::Builtin { function, writes: 0, arguments: self.list(arguments) },
            ty,
            arguments,
        )
    }

    /// A call of one of the shader's functions.
    pub fn call(&self, function: FunctionId, arguments: &[ExprId]) -> ExprId {
        let Function { result, result_qualifiers, .. } = self.ast.borrow()[function];
        self.declared(ExprKind::Call(function, self.list(arguments)), result, result_qualifiers.precision)
    }

    fn list(&self, exprs: &[ExprId]) -> List<ExprId> {
        self.ast.borrow_mut().expr_lists.add(exprs.iter().copied())
    }

    fn declared(&self, kind: ExprKind, ty: Type, precision: Option<Precision>) -> ExprId {
        let expr = Expr {
            precision,
            precision_source: PrecisionSource::Declaration,
            ..Expr::new(kind, ty, self.span)
        };
        self.ast.borrow_mut().exprs.push(expr)
    }

    fn derived(&self, kind: ExprKind, ty: Type, operands: &[ExprId]) -> ExprId {
        let ast = &mut **self.ast.borrow_mut();
        let highest = operands.iter().filter_map(|&operand| ast.own_precision(operand)).max();
        let precision = highest.filter(|_| ast.innermost(ty).takes_precision());
        ast.exprs.push(Expr { precision, ..Expr::new(kind, ty, self.span) })
    }
}

/// Declarations and statements.
impl Builder<'_> {
    /// A variable called `name`, which is not yet declared.
    pub fn named_variable(
        &self,
        name: &str,
        storage: Storage,
        ty: Type,
        precision: Option<Precision>,
    ) -> VariableId {
        let ast = &mut **self.ast.borrow_mut();
        let (name, qualifiers) = (Some(ast.names.intern(name)), ast.qualifiers_for(storage, ty, precision));
        ast.variables.push(Variable { name, ty, qualifiers, init: None, builtin: None, span: self.span })
    }

    /// A variable with a fresh name made from `stem`, which is not yet declared.
    pub fn fresh_variable(
        &self,
        stem: &str,
        storage: Storage,
        ty: Type,
        precision: Option<Precision>,
    ) -> VariableId {
        let name = self.ast.borrow_mut().fresh_name(stem);
        let name = self.ast.borrow()[name].to_owned();
        self.named_variable(&name, storage, ty, precision)
    }

    /// A function with a fresh name made from `stem`. It still needs a place among the tree's items.
    pub fn function(
        &self,
        stem: &str,
        result: Type,
        precision: Option<Precision>,
        parameters: &[VariableId],
        body: &[StmtId],
    ) -> FunctionId {
        let body = Some(self.block(body));
        let ast = &mut **self.ast.borrow_mut();
        let name = ast.fresh_name(stem);
        let result_qualifiers = ast.qualifiers_for(Storage::Local, result, precision);
        let parameters = ast.variable_lists.add(parameters.iter().copied());
        ast.functions.push(Function { name, result, result_qualifiers, parameters, body, span: self.span })
    }

    /// A statement of any kind.
    pub fn stmt(&self, kind: StmtKind) -> StmtId {
        self.ast.borrow_mut().stmts.push(Stmt { kind, span: self.span })
    }

    /// `expr;`
    pub fn evaluate(&self, expr: ExprId) -> StmtId {
        self.stmt(StmtKind::Expr(expr))
    }

    /// `target = value;`
    pub fn set(&self, target: ExprId, value: ExprId) -> StmtId {
        self.evaluate(self.assign(None, target, value))
    }

    /// The declaration of `variable`, which takes `init` as its initialiser.
    pub fn declare(&self, variable: VariableId, init: Option<ExprId>) -> StmtId {
        self.ast.borrow_mut()[variable].init = init;
        let variables = self.ast.borrow_mut().variable_lists.add([variable]);
        self.stmt(StmtKind::Declare { defines: None, variables })
    }

    /// `{ body }`
    pub fn block(&self, body: &[StmtId]) -> StmtId {
        let body = self.ast.borrow_mut().stmt_lists.add(body.iter().copied());
        self.stmt(StmtKind::Block(body))
    }

    /// `if (condition) { then } else { otherwise }`, without the `else` if that is empty.
    pub fn branch(&self, condition: ExprId, then: &[StmtId], otherwise: &[StmtId]) -> StmtId {
        self.chain(
            &[Arm { condition, body: self.block(then), hint: None }],
            (!otherwise.is_empty()).then(|| self.block(otherwise)),
        )
    }

    /// An `if` with its `else if` arms and last `else`.
    pub fn chain(&self, arms: &[Arm], otherwise: Option<StmtId>) -> StmtId {
        let arms = self.ast.borrow_mut().arms.add(arms.iter().copied());
        self.stmt(StmtKind::If { arms, otherwise })
    }

    /// `return value;`
    pub fn give(&self, value: ExprId) -> StmtId {
        self.stmt(StmtKind::Return(Some(value)))
    }
}
