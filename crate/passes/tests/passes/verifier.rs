//! The verifier notices each kind of damage that a faulty pass could do.

use shaderlens_ast::{Ast, ExprId, ExprKind, StmtKind};
use shaderlens_passes::verify;
use shaderlens_types::{BinaryOp, Type};

use crate::Program;

const SOURCE: &str = "#version 450
struct Pair { float a, b; };
uniform vec2 u;
float twice(float x) { return x * 2.0; }
void main() {
    float y = twice(dot(u, u.yx)) + Pair(u.x, 1.0).b;
    for (;;) { y = y > 0.0 ? y : 1.0; break; }
}";

fn complaint(damage: impl FnOnce(&mut Ast)) -> String {
    let mut ast = Program::fragment(SOURCE).shaders.remove(0);
    assert_eq!(verify(&ast), Ok(()));
    damage(&mut ast);
    verify(&ast).expect_err("the damage goes unnoticed").message
}

fn first(ast: &Ast, test: impl Fn(ExprKind) -> bool) -> ExprId {
    ast.exprs.ids().find(|&expr| test(ast[expr].kind)).expect("such an expression")
}

#[test]
fn any_wrong_type_is_noticed() {
    let ast = Program::fragment(SOURCE).shaders.remove(0);
    for &item in &ast.items {
        ast.walk_exprs_in(item, |expr| {
            complaint(|ast| ast[expr].ty = Type::UINT);
            true
        });
    }
}

#[test]
fn missing_declarations_are_noticed() {
    let without = |index| complaint(|ast| _ = ast.items.remove(index));
    assert_eq!(without(0), "a type is used before it is defined");
    assert_eq!(without(1), "a variable is used outside its scope");
    assert_eq!(without(2), "a function is called before it is declared");
}

#[test]
fn a_shared_node_is_noticed() {
    let message = complaint(|ast| {
        let product = first(ast, |kind| matches!(kind, ExprKind::Binary(..)));
        let x = first(ast, |kind| matches!(kind, ExprKind::Variable(_)));
        ast[product].kind = ExprKind::Binary(BinaryOp::Multiply, x, x);
    });
    assert_eq!(message, "an expression has two parents");
}

#[test]
fn writing_to_a_value_is_noticed() {
    let message = complaint(|ast| {
        let assignment = first(ast, |kind| matches!(kind, ExprKind::Assign(..)));
        let ExprKind::Assign(op, target, value) = ast[assignment].kind else { return };
        ast[assignment].kind = ExprKind::Assign(op, value, target);
    });
    assert_eq!(message, "what is written to is no place");
}

#[test]
fn a_stray_jump_is_noticed() {
    let message = complaint(|ast| {
        let exit = ast.stmts.ids().find(|&stmt| matches!(ast[stmt].kind, StmtKind::Return(_))).unwrap();
        ast[exit].kind = StmtKind::Break;
    });
    assert_eq!(message, "a `break` has nothing to leave");
}
