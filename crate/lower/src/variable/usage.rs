//! Which variables need memory.

use shaderlens_ast::{Ast, Constness, ExprId, ExprKind, VariableId};
use shaderlens_base::Arena;
use shaderlens_types::{Direction, Storage, Type};

#[derive(Clone, Copy, Default)]
pub(super) struct Usage {
    /// Whether anything but its initialiser changes it.
    pub is_written: bool,
    /// Whether an array or matrix in it is indexed at run time, which SPIR-V can do only in memory.
    pub is_indexed: bool,
}

/// Reads the arena straight through, which is much faster than a walk. Nodes that passes have dropped can only
/// give a variable memory that it does not need.
pub(super) fn find(ast: &Ast) -> Arena<VariableId, Usage> {
    let mut usage = Arena::filled(Usage::default(), ast.variables.len());
    let mut note = |expr: ExprId, is_written: bool| {
        if let Some(variable) = ast.root_variable(expr) {
            let usage: &mut Usage = &mut usage[variable];
            *(if is_written { &mut usage.is_written } else { &mut usage.is_indexed }) = true;
        }
    };
    for expr in ast.exprs.as_slice() {
        match expr.kind {
            ExprKind::Assign(_, target, _) => note(target, true),
            ExprKind::Unary(op, operand) if op.writes() => note(operand, true),
            ExprKind::Index(base, index)
                if ast[index].constness != Constness::Constant
                    && !matches!(ast[base].ty, Type::Vector(..)) =>
            {
                note(base, false);
            }
            ExprKind::Call(function, arguments) => {
                for (&argument, &parameter) in ast[arguments].iter().zip(&ast[ast[function].parameters]) {
                    if ast[parameter].qualifiers.storage != Storage::Parameter(Direction::In) {
                        note(argument, true);
                    }
                }
            }
            ExprKind::Builtin { writes: writes @ 1.., arguments, .. } => {
                let written = (0..u16::BITS).zip(&ast[arguments]).filter(|(bit, _)| writes >> bit & 1 != 0);
                written.for_each(|(_, &argument)| note(argument, true));
            }
            _ => {}
        }
    }
    usage
}
