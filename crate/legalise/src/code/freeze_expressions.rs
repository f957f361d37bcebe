//! Specialisation constants stay only as scalars that code reads, which WGSL calls overrides.
//!
//! One that decides a size or an offset is frozen. What is computed from the others is computed by the functions.

use shaderlens_ir::{Id, Module, Operand, Section};
use shaderlens_opt::{Editor, Query, Table, change, freeze_chosen};
use spirv::{BuiltIn, Op};

use crate::support::sink::sink;

/// Leaves no expression of specialisation constants.
pub fn freeze_expressions(editor: &mut Editor<'_>) {
    let is_expression =
        |module: &Module, id: Id| matches!(module[id].op, Op::SpecConstantOp | Op::SpecConstantComposite);
    let is_open = |id: Id| editor[id].op.is_constant() && editor[id].op as u32 >= Op::SpecConstantTrue as u32;
    if !editor.section(Section::Globals).any(is_open) {
        return;
    }
    let is_needed = needed_now(editor);
    freeze_chosen(editor, &|id| is_needed.get(id));
    let expressions: Vec<_> =
        editor.section(Section::Globals).filter(|&id| is_expression(editor, id)).collect();
    for &id in &expressions {
        change!(editor, id, "computed {} where it is used", editor.describe(id));
    }
    sink(editor, &expressions, &|builder, id, operands| match *operands {
        [Operand::Op(op), ref rest @ ..] => builder.emit(op, builder[id].ty, rest),
        _ => id,
    });
}

/// The constants whose values the text of the shader depends on.
fn needed_now(module: &Module) -> Table<bool> {
    let mut pending = Vec::new();
    for id in [Section::ExecutionModes, Section::Globals, Section::Functions]
        .iter()
        .flat_map(|each| module.descendants(each.id()))
    {
        let operands = module.operands(id);
        let mask = operands.iter().position(|operand| matches!(operand, Operand::ImageOperands(_)));
        let first = match module[id].op {
            Op::TypeArray | Op::ExecutionModeId => 1,
            Op::ImageGather => 2,
            // An offset is the last operand that a lookup can have.
            _ if let Some(Operand::ImageOperands(mask)) = mask.map(|mask| operands[mask]) => {
                let has_offset =
                    mask.intersects(spirv::ImageOperands::CONST_OFFSET | spirv::ImageOperands::CONST_OFFSETS);
                operands.len() - usize::from(has_offset)
            }
            _ if module.is_global(id) && module.builtin(id, None) == Some(BuiltIn::WorkgroupSize) => 0,
            _ => continue,
        };
        pending.extend(operands.iter().skip(first).filter_map(|operand| operand.id()));
    }
    let mut is_needed = Table::default();
    while let Some(id) = pending.pop() {
        if module.is_global(id) && !is_needed.set(id, true) {
            pending.extend(module.operand_ids(id));
        }
    }
    is_needed
}
