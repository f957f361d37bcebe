//! The invariants of expressions.

use shaderlens_ast::{Ast, Constness, Expr, ExprId, ExprKind};
use shaderlens_base::{Dialect, Extension, Language, List, Profile, Version};
use shaderlens_builtins::Function;
use shaderlens_types::{BinaryOp, Direction, Flags, Storage, Type, UnaryOp};

use super::{Checked, Verifier, ensure};
use crate::support::effects::{direction, for_each_target};

/// Arrays that specialisation constants size are interned by expression, so equal ones can differ in id.
pub(super) fn are_same(ast: &Ast, a: Type, b: Type) -> bool {
    let counts = |ty| ast.dimensions(ty).map(|size| size.count());
    a == b || ast.innermost(a) == ast.innermost(b) && counts(a).eq(counts(b))
}

impl Verifier<'_> {
    pub(super) fn expr(&mut self, root: ExprId) -> Checked {
        let (ast, mut result) = (self.ast, Ok(()));
        ast.walk_expr(root, |expr| {
            if result.is_ok() {
                result = self.node(expr);
            }
            result.is_ok()
        });
        result
    }

    fn node(&mut self, expr: ExprId) -> Checked {
        let ast = self.ast;
        let Expr { kind, ty, span, value, constness, .. } = ast[expr];
        ensure(!std::mem::replace(&mut self.seen_exprs[expr], true), span, "an expression has two parents")?;
        let has_value = constness != Constness::Constant || value.len() as u64 == ast.facts(ty).scalars;
        ensure(has_value, span, "a constant's value does not fit its type")?;
        match kind {
            ExprKind::Variable(variable) => self.use_variable(variable, span)?,
            ExprKind::Call(function, _) => {
                ensure(self.functions[function], span, "a function is called before it is declared")?
            }
            ExprKind::Construct(_) | ExprKind::Literal(_) => self.use_type(ty, span)?,
            _ => {}
        }
        match result_type(ast, expr) {
            Some(expected) => self.same_type(ty, expected, span)?,
            None => ensure(false, span, "an operation cannot take its operands")?,
        }
        let mut is_writable = true;
        for_each_target(ast, expr, |target| is_writable &= is_place(ast, target));
        ensure(is_writable, span, "what is written to is no place")
    }
}

fn is_place(ast: &Ast, expr: ExprId) -> bool {
    match ast[expr].kind {
        ExprKind::Member(base, _) if matches!(ast[base].ty, Type::Reference(_)) => true,
        ExprKind::Index(base, _)
        | ExprKind::Member(base, _)
        | ExprKind::Swizzle(base, _)
        | ExprKind::NonUniform(base) => matches!(ast[base].ty, Type::Reference(_)) || is_place(ast, base),
        ExprKind::Variable(variable) => {
            let qualifiers = ast[variable].qualifiers;
            !qualifiers.flags.contains(Flags::CONST)
                && !matches!(qualifiers.storage, Storage::Input | Storage::Uniform)
        }
        _ => false,
    }
}

/// The type that its operands give `expr`, or `None` if it cannot take them.
fn result_type(ast: &Ast, expr: ExprId) -> Option<Type> {
    let ty = |expr: ExprId| ast[expr].ty;
    let is_integer = |ty: Type| matches!(ty, Type::Scalar(scalar) if scalar.is_integer());
    match ast[expr].kind {
        ExprKind::Error(_) => None,
        ExprKind::Literal(_) => (ast[expr].constness != Constness::Runtime).then(|| ty(expr)),
        ExprKind::String(_) => Some(Type::String),
        ExprKind::Variable(variable) => Some(ast[variable].ty),
        ExprKind::Unary(op, operand) => {
            Some(ty(operand)).filter(|&ty| (op == UnaryOp::Not) == (ty == Type::BOOL))
        }
        ExprKind::Binary(op, left, right) => operation_type(ast, op, ty(left), ty(right)),
        ExprKind::Assign(op, target, value) => {
            let stored = op.map_or(Some(ty(value)), |op| operation_type(ast, op, ty(target), ty(value)))?;
            are_same(ast, stored, ty(target)).then(|| ty(target))
        }
        ExprKind::Conditional(condition, then, otherwise) => {
            (ty(condition) == Type::BOOL && are_same(ast, ty(then), ty(otherwise))).then(|| ty(then))
        }
        ExprKind::Sequence(list) => ast[list].last().filter(|_| list.len() > 1).map(|&last| ty(last)),
        ExprKind::Index(base, index) => match ty(base) {
            Type::Reference(_) => Some(ty(base)),
            whole => ast.element_of(whole).map(|(element, _)| element),
        }
        .filter(|_| is_integer(ty(index))),
        ExprKind::Member(base, position) => match ty(base) {
            Type::Struct(id) | Type::Reference(id) => {
                ast.fields_of(id).get(position as usize).map(|field| field.ty)
            }
            _ => None,
        },
        ExprKind::Swizzle(base, swizzle) => {
            let fits = swizzle.lanes().iter().all(|&lane| usize::from(lane) < ty(base).components());
            ty(base).scalar().filter(|_| fits).map(|scalar| Type::vector(scalar, swizzle.lanes().len() as u8))
        }
        ExprKind::Length(base) => ast.element_of(ty(base)).map(|_| Type::INT),
        ExprKind::Call(function, arguments) => {
            let parameters = &ast[ast[function].parameters];
            let fits =
                |(position, (&argument, &parameter)): (usize, (&ExprId, &shaderlens_ast::VariableId))| {
                    are_same(ast, ty(argument), ast[parameter].ty)
                        || direction(ast, expr, position) != Direction::In
                };
            (arguments.len() == parameters.len()
                && ast[arguments].iter().zip(parameters).enumerate().all(fits))
            .then_some(ast[function].result)
        }
        ExprKind::Builtin { function: Function::DebugPrintfEXT, .. } => Some(Type::Void),
        ExprKind::Builtin { function, arguments, writes } => {
            builtin_type(ast, function, arguments).or((writes != 0).then(|| ty(expr)))
        }
        ExprKind::Construct(arguments) | ExprKind::InitializerList(arguments) => {
            constructs(ast, ty(expr), arguments).then(|| ty(expr))
        }
        ExprKind::Convert(operand) => ty(expr).scalar().map(|scalar| ty(operand).with_scalar(scalar)),
        ExprKind::NonUniform(operand) => Some(ty(operand)),
    }
}

fn operation_type(ast: &Ast, op: BinaryOp, left: Type, right: Type) -> Option<Type> {
    let fits = match (op, left, right) {
        (BinaryOp::And | BinaryOp::Or | BinaryOp::Xor, ..) => left == Type::BOOL && right == Type::BOOL,
        (BinaryOp::Equal | BinaryOp::NotEqual, ..) => are_same(ast, left, right),
        (BinaryOp::ShiftLeft | BinaryOp::ShiftRight, ..)
        | (_, Type::Reference(_), _)
        | (_, _, Type::Reference(_)) => true,
        _ if left.scalar().is_none() || left.scalar() != right.scalar() => false,
        (
            BinaryOp::Multiply,
            Type::Matrix(_, inner, _) | Type::Vector(_, inner),
            Type::Matrix(_, _, rows),
        )
        | (BinaryOp::Multiply, Type::Matrix(_, inner, _), Type::Vector(_, rows)) => inner == rows,
        _ => left == right || left.components() == 1 || right.components() == 1,
    };
    fits.then(|| op.result(left, right))
}

/// Passes may call what the shader's own version lacks, so the widest desktop language is asked as well.
fn builtin_type(ast: &Ast, function: Function, arguments: List<ExprId>) -> Option<Type> {
    let types: Vec<_> = ast[arguments].iter().map(|&argument| ast.innermost(ast[argument].ty)).collect();
    let widest = || {
        let version = Version { number: 460, profile: Profile::Compatibility };
        let mut language = Language { version, dialect: Dialect::Gl, ..ast.language };
        Extension::ALL.iter().for_each(|&extension| language.extensions.enable(extension));
        function.exact(&language, &types)
    };
    function.exact(&ast.language, &types).or_else(widest).map(|signature| signature.result)
}

fn constructs(ast: &Ast, ty: Type, arguments: List<ExprId>) -> bool {
    let mut types = ast[arguments].iter().map(|&argument| ast[argument].ty);
    match ty {
        Type::Struct(id) => {
            arguments.len() == ast[id].fields.len()
                && types.zip(ast.fields_of(id)).all(|(given, field)| are_same(ast, given, field.ty))
        }
        Type::Array(id) => {
            ast[id].size.count() == Some(arguments.len() as u32)
                && types.all(|given| are_same(ast, given, ast[id].element))
        }
        Type::Vector(..) | Type::Matrix(..) if arguments.len() > 1 => {
            types.map(Type::components).sum::<usize>() >= ty.components()
        }
        _ => !arguments.is_empty(),
    }
}
