//! Undefined behaviour and endless loops, which a candidate must not bring in, and the values that expressions had.

use rustc_hash::FxHashMap;
use shaderlens_ast::{Ast, Condition, ExprId, ExprKind, Loop, StmtId, StmtKind, VariableId};
use shaderlens_base::Span;
use shaderlens_eval::to_f64;
use shaderlens_interpret::{Cause, Inputs, Invocation, Job, Observation, Outcome, Settings};
use shaderlens_ir::Module;
use shaderlens_types::{Type, Value};

/// What a run met.
pub(crate) struct Behaviour {
    /// The cause of each place's undefined behaviour.
    causes: Vec<Cause>,
    steps: u64,
}

impl Behaviour {
    /// There is none if the program cannot run, or takes far longer than the `earlier` one.
    pub fn of(modules: &[Module], inputs: &Inputs, earlier: Option<&Self>) -> Option<Self> {
        let usual = Settings::default();
        let budget = earlier.map_or(usual.budget, |earlier| usual.budget.min(4 * earlier.steps + 20_000));
        let Outcome { findings, steps, .. } =
            run(modules, inputs, &Settings { checks: true, budget, ..usual })?;
        let causes =
            findings.iter().map(|finding| finding.cause).filter(|&cause| cause != Cause::Consequence);
        Some(Self { causes: causes.collect(), steps })
    }

    pub fn is_as_defined_as(&self, earlier: &Self) -> bool {
        let count = |causes: &[Cause], cause| causes.iter().filter(|&&other| other == cause).count();
        self.causes.iter().all(|&cause| count(&self.causes, cause) <= count(&earlier.causes, cause))
    }
}

fn run(modules: &[Module], inputs: &Inputs, settings: &Settings) -> Option<Outcome> {
    Job::new(&Vec::from_iter(modules), inputs, settings).ok()?.run().ok()
}

/// The first value that each expression had in one invocation of each stage, by its source.
pub(crate) type Values = FxHashMap<(Span, Type), Vec<Value>>;

pub(crate) fn values(modules: &[Module], inputs: &Inputs) -> Values {
    let middle = inputs.size.map(|side| side / 2);
    let mut values = Values::default();
    for watched in [Invocation::Vertex(0), Invocation::Pixel(middle), Invocation::Compute([0; 3])] {
        let settings = Settings { checks: true, watch: Some(watched), ..Settings::default() };
        let observations = run(modules, inputs, &settings).unwrap_or_default().observations;
        for Observation { span, ty, values: seen, undefined, .. } in observations {
            if undefined.is_none() && seen.iter().all(|&value| to_f64(value).is_finite()) {
                values.entry((span, ty)).or_insert(seen);
            }
        }
    }
    values
}

/// The loops that evidently cannot end once they repeat. This also finds those that no run reaches.
pub(crate) fn endless_loops(ast: &Ast) -> usize {
    let mut count = 0;
    for &item in &ast.items {
        ast.walk_stmt(item, &mut |stmt| {
            if let StmtKind::Loop(header) = ast[stmt].kind {
                count += usize::from(!may_leave(ast, header.body, true) && !may_fail(ast, header));
            }
        });
    }
    count
}

fn may_leave(ast: &Ast, stmt: StmtId, by_break: bool) -> bool {
    let mut found = match ast[stmt].kind {
        StmtKind::Break => by_break,
        StmtKind::Return(_) | StmtKind::Discard | StmtKind::TerminateInvocation => true,
        _ => false,
    };
    let by_break = by_break && !matches!(ast[stmt].kind, StmtKind::Loop(_) | StmtKind::Switch { .. });
    ast.for_each_child(stmt, |child| found = found || may_leave(ast, child, by_break));
    found
}

/// Whether the loop's test can come to be false: it is now, it has effects, or the loop may write what it reads.
fn may_fail(ast: &Ast, header: Loop) -> bool {
    let condition = match header.condition {
        Some(Condition::Expr(condition)) => condition,
        other => return other.is_some(),
    };
    if let Some(value) = ast.constant(condition) {
        return value == [Value::Bool(false)];
    }
    let mut read: Vec<VariableId> = Vec::new();
    ast.walk_expr(condition, |expr| {
        read.extend(ast.root_variable(expr));
        true
    });
    let mut found = ast.has_side_effects(condition);
    let mut look = |expr: ExprId| {
        found |= match ast[expr].kind {
            ExprKind::Assign(_, target, _) | ExprKind::Unary(_, target) if ast.is_effect(expr) => {
                ast.root_variable(target).is_none_or(|variable| read.contains(&variable))
            }
            _ => ast.is_effect(expr),
        };
        !found
    };
    header.step.into_iter().for_each(|step| ast.walk_expr(step, &mut look));
    ast.walk_exprs_in(header.body, &mut look);
    found
}
