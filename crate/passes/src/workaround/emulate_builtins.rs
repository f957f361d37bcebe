//! Replaces `abs` on integers, `isnan` and the two-argument `atan` by functions that use simpler operations.

use std::f32::consts::PI;

use shaderlens_ast::{Ast, Builder, Constness, ExprId, ExprKind, FunctionId, StmtId, VariableId};
use shaderlens_builtins::Function;
use shaderlens_types::{BinaryOp, Direction, Precision, Scalar, Storage, Type};

use crate::context::remark;
use crate::support::edit::{find_exprs, operands};
use crate::support::items::Helpers;
use crate::{Context, GlslVersion};

/// A built-in function on one type of component, and how to compute it for scalars.
struct Emulation {
    function: Function,
    scalar: Scalar,
    name: &'static str,
    parameters: &'static [&'static str],
    body: fn(&Builder<'_>, &[VariableId]) -> Vec<StmtId>,
}

const EMULATIONS: &[Emulation] = &[
    Emulation {
        function: Function::Abs,
        scalar: Scalar::Int,
        name: "emulatedAbs",
        parameters: &["x"],
        body: abs,
    },
    Emulation {
        function: Function::Isnan,
        scalar: Scalar::Float,
        name: "emulatedIsnan",
        parameters: &["x"],
        body: isnan,
    },
    Emulation {
        function: Function::Atan,
        scalar: Scalar::Float,
        name: "emulatedAtan",
        parameters: &["y", "x"],
        body: atan,
    },
];

pub(crate) fn emulate_builtins(ast: &mut Ast, context: &mut Context<'_>) -> bool {
    let has_bits = Function::FloatBitsToUint.is_available(&ast.language)
        && context.target.glsl_version != Some(GlslVersion::Es100);
    let is_possible = |emulation: &Emulation| has_bits || emulation.function != Function::Isnan;
    let calls = find_exprs(ast, &mut |expr| emulation_of(ast, expr).is_some_and(is_possible));
    let mut helpers = Helpers::default();
    for &call in &calls {
        let Some(emulation) = emulation_of(ast, call) else { continue };
        remark!(context, ast[call].span, "`{}` is now computed by a function", emulation.function);
        let arguments = operands(ast, call);
        let precision = arguments.iter().filter_map(|&argument| ast[argument].precision).max();
        // All 32 bits must reach the test for NaN.
        let precision =
            precision.map(|own| if emulation.function == Function::Isnan { Precision::High } else { own });
        let helper = emulation.helper(ast, &mut helpers, ast[arguments[0]].ty, ast[call].ty, precision);
        ast.replace_expr(call, |build, _| build.call(helper, &arguments));
    }
    helpers.define(ast);
    !calls.is_empty()
}

fn emulation_of(ast: &Ast, expr: ExprId) -> Option<&'static Emulation> {
    let ExprKind::Builtin { function, arguments, .. } = ast[expr].kind else { return None };
    EMULATIONS.iter().find(|emulation| {
        emulation.function == function
            && emulation.parameters.len() == arguments.len()
            && ast[ast[arguments][0]].ty.scalar() == Some(emulation.scalar)
            && ast[expr].constness == Constness::Runtime
    })
}

impl Emulation {
    /// The function for arguments of type `ty`. That for a vector calls the scalar one on each component.
    fn helper(
        &self,
        ast: &mut Ast,
        helpers: &mut Helpers,
        ty: Type,
        result: Type,
        precision: Option<Precision>,
    ) -> FunctionId {
        let each = ast.element_of(ty).zip(ast.element_of(result));
        let scalar = each.map(|((ty, _), (result, _))| self.helper(ast, helpers, ty, result, precision));
        helpers.get(ast, (self.name, ty, precision), &|build| {
            let parameter =
                |name: &&str| build.named_variable(name, Storage::Parameter(Direction::In), ty, precision);
            let parameters: Vec<_> = self.parameters.iter().map(parameter).collect();
            let body = scalar.map_or_else(
                || (self.body)(build, &parameters),
                |scalar| vec![build.give(by_component(build, scalar, &parameters, result))],
            );
            build.function(self.name, result, precision, &parameters, &body)
        })
    }
}

fn by_component(build: &Builder<'_>, scalar: FunctionId, parameters: &[VariableId], result: Type) -> ExprId {
    let component = |lane| {
        let arguments: Vec<_> =
            parameters.iter().map(|&vector| build.swizzle(build.variable(vector), &[lane])).collect();
        build.call(scalar, &arguments)
    };
    build.construct(result, &(0..result.components() as u8).map(component).collect::<Vec<_>>())
}

fn against_zero(build: &Builder<'_>, variable: VariableId, op: BinaryOp) -> ExprId {
    build.binary(op, build.variable(variable), build.float(0.0))
}

fn abs(build: &Builder<'_>, parameters: &[VariableId]) -> Vec<StmtId> {
    let x = || build.variable(parameters[0]);
    vec![build.give(build.binary(BinaryOp::Multiply, x(), build.builtin(Function::Sign, Type::INT, &[x()])))]
}

/// By its bits, since drivers optimise comparisons as if there were no NaN.
fn isnan(build: &Builder<'_>, parameters: &[VariableId]) -> Vec<StmtId> {
    let bits = build.builtin(Function::FloatBitsToUint, Type::UINT, &[build.variable(parameters[0])]);
    let magnitude = build.binary(BinaryOp::BitAnd, bits, build.number(Type::UINT, i32::MAX.into()));
    let infinity = build.number(Type::UINT, f32::INFINITY.to_bits().into());
    vec![build.give(build.binary(BinaryOp::Greater, magnitude, infinity))]
}

fn atan(build: &Builder<'_>, parameters: &[VariableId]) -> Vec<StmtId> {
    let (y, x) = (parameters[0], parameters[1]);
    let of_one = |function, argument| build.builtin(function, Type::FLOAT, &[argument]);
    let angle =
        || of_one(Function::Atan, build.binary(BinaryOp::Divide, build.variable(y), build.variable(x)));
    let half_turn = build.conditional(
        against_zero(build, y, BinaryOp::Less),
        build.float((-PI).into()),
        build.float(PI.into()),
    );
    let quarter_turn = build.binary(
        BinaryOp::Multiply,
        build.float((PI / 2.0).into()),
        of_one(Function::Sign, build.variable(y)),
    );
    vec![
        build.branch(against_zero(build, x, BinaryOp::Greater), &[build.give(angle())], &[]),
        build.branch(
            against_zero(build, x, BinaryOp::Less),
            &[build.give(build.binary(BinaryOp::Add, angle(), half_turn))],
            &[],
        ),
        build.give(quarter_turn),
    ]
}
