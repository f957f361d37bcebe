//! Makes every loop end: an invocation has one budget of trips, and each loop breaks once that is spent.
//!
//! Loops that count between small constants are left as they are, which keeps them fit for WebGL 1 and unrolling.

use shaderlens_ast::{Ast, Loop, StmtKind};
use shaderlens_types::{BinaryOp, Precision, Storage, Type, UnaryOp};

use crate::Context;
use crate::context::remark;
use crate::support::counted::Counters;
use crate::support::edit::{find_stmts_in, unwrapped};
use crate::support::items::insert_first;

const TRIPS: u32 = 1 << 20;

/// Without `highp`, an integer may have only 16 bits.
const MEDIUM_TRIPS: u32 = (1 << 15) - 1;

pub(crate) fn guard_loops(ast: &mut Ast, context: &mut Context<'_>) -> bool {
    let counters = Counters::of(ast);
    let loops = find_stmts_in(
        ast,
        &ast.items,
        &|kind| matches!(kind, StmtKind::Loop(header) if !counters.counts(ast, &header)),
    );
    let Some(&first) = loops.first() else { return false };
    let trips = if ast.best_precision() == Precision::High { TRIPS } else { MEDIUM_TRIPS };
    let build = ast.build(ast[first].span);
    let budget = build.fresh_variable("tripsLeft", Storage::Global, Type::INT, None);
    let declaration = build.declare(budget, Some(build.int(trips)));
    insert_first(ast, &[declaration]);
    for stmt in loops {
        let StmtKind::Loop(header) = ast[stmt].kind else { continue };
        remark!(context, ast[stmt].span, "this loop now ends once the invocation has made {trips} trips");
        let mut body = unwrapped(ast, header.body);
        let build = ast.build(ast[stmt].span);
        let is_spent = build.binary(BinaryOp::Equal, build.variable(budget), build.int(0));
        let spend = build.evaluate(build.unary(UnaryOp::PostDecrement, build.variable(budget)));
        body.splice(..0, [build.branch(is_spent, &[build.stmt(StmtKind::Break)], &[]), spend]);
        let body = build.block(&body);
        ast[stmt].kind = StmtKind::Loop(Loop { body, ..header });
    }
    true
}
