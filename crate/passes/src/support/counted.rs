//! Finds the `for` loops that count between two small constants, and so are sure to end soon.

use shaderlens_ast::{Ast, Condition, ExprId, ExprKind, Loop, StmtKind, VariableId};
use shaderlens_base::Arena;
use shaderlens_types::{BinaryOp, Precision, Type, UnaryOp, Value};

use super::edit::{find_exprs_in, find_stmts_in};
use super::effects::for_each_target;

/// Up to here every whole number is exact at `mediump`, so a counter cannot stall or wrap.
const LARGEST: f64 = 1024.0;

/// The counters of such loops, each with the least and the greatest value that the loop's body can see.
pub(crate) struct Counters(Arena<VariableId, Option<(f64, f64)>>);

impl Counters {
    pub fn of(ast: &Ast) -> Self {
        let mut counters = Self(Arena::filled(None, ast.variables.len()));
        let mut writes = Arena::<VariableId, u8>::filled(0, ast.variables.len());
        let mut seen_until = 0;
        let loops = find_stmts_in(ast, &ast.items, &|kind| matches!(kind, StmtKind::Loop(_)));
        for (index, &stmt) in loops.iter().enumerate() {
            // Writes are counted once for each nest of loops.
            if index >= seen_until {
                seen_until =
                    index + find_stmts_in(ast, &[stmt], &|kind| matches!(kind, StmtKind::Loop(_))).len();
                find_exprs_in(ast, &[stmt], &mut |expr| {
                    for_each_target(ast, expr, |target| {
                        ast.root_variable(target)
                            .into_iter()
                            .for_each(|root| writes[root] = writes[root].saturating_add(1));
                    });
                    false
                });
            }
            if let StmtKind::Loop(header) = ast[stmt].kind
                && let Some(counter) = counter_of(ast, &header).filter(|&counter| writes[counter] == 1)
            {
                counters.0[counter] = range(ast, &header, counter);
            }
        }
        counters
    }

    /// The range of `variable`, if it is such a counter.
    pub fn range(&self, variable: VariableId) -> Option<(f64, f64)> {
        *self.0.get(variable)?
    }

    /// Whether `header` is that of such a loop.
    pub fn counts(&self, ast: &Ast, header: &Loop) -> bool {
        counter_of(ast, header).is_some_and(|counter| self.range(counter).is_some())
    }
}

fn counter_of(ast: &Ast, header: &Loop) -> Option<VariableId> {
    let StmtKind::Declare { variables, .. } = ast[header.init?].kind else { return None };
    ast[variables]
        .first()
        .copied()
        .filter(|&counter| matches!(ast[counter].ty, Type::INT | Type::UINT | Type::FLOAT))
}

fn number(ast: &Ast, expr: ExprId) -> Option<f64> {
    let number = match *ast.constant(expr)?.first()? {
        Value::Float(number) => number,
        other => other.as_integer()? as f64,
    };
    (number.abs() <= LARGEST).then_some(number)
}

fn range(ast: &Ast, header: &Loop, counter: VariableId) -> Option<(f64, f64)> {
    use BinaryOp::{Add, Greater, GreaterEqual, Less, LessEqual, Subtract};
    let is_counter = |expr: ExprId| ast[expr].kind == ExprKind::Variable(counter);
    if ast[counter].qualifiers.precision == Some(Precision::Low) {
        return None;
    }
    let step = match ast[header.step?].kind {
        ExprKind::Unary(UnaryOp::PreIncrement | UnaryOp::PostIncrement, target) if is_counter(target) => 1.0,
        ExprKind::Unary(UnaryOp::PreDecrement | UnaryOp::PostDecrement, target) if is_counter(target) => -1.0,
        ExprKind::Assign(Some(Add), target, step) if is_counter(target) => number(ast, step)?,
        ExprKind::Assign(Some(Subtract), target, step) if is_counter(target) => -number(ast, step)?,
        _ => return None,
    };
    let Condition::Expr(test) = header.condition? else { return None };
    let ExprKind::Binary(op, left, right) = ast[test].kind else { return None };
    let (first, bound) = (number(ast, ast[counter].init?)?, number(ast, right).filter(|_| is_counter(left))?);
    let gap = if matches!(op, Less | Greater) && ast[counter].ty != Type::FLOAT { 1.0 } else { 0.0 };
    match op {
        Less | LessEqual if step >= 1.0 => Some((first, bound - gap)),
        // An unsigned counter can wrap on its way down.
        Greater | GreaterEqual if step <= -1.0 && ast[counter].ty != Type::UINT => Some((bound + gap, first)),
        _ => None,
    }
}
