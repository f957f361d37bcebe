//! A component that is chosen at run time: an address register picks only whole registers, so this takes comparisons.

use shaderlens_ir::{Id, Operand, Value};
use shaderlens_opt::{Editor, Inspect, Operands, Table, change, is_chain, pointee};
use spirv::Op;

use super::term::{Term, replace_with};

/// Replaces variable indices into vectors by selections.
pub fn select_components(editor: &mut Editor<'_>) {
    // For a pointer to such a component, the pointer to its vector.
    let (mut vectors, mut is_kept, mut chains) = (Table::default(), Table::default(), Vec::new());
    for id in editor.code() {
        editor.update_uses(id);
        let through = editor.argument(id, 0).and_then(|chain| Some((chain, vectors.get(chain)?)));
        match (editor[id].op, through) {
            (Op::Load | Op::Store, Some((chain, vector))) => access_whole(editor, id, chain, vector),
            (Op::VectorExtractDynamic | Op::VectorInsertDynamic, _) => select(editor, id),
            (op, _) if is_chain(op) => {
                let vector = vector_pointer(editor, id);
                vectors.set(id, vector);
                chains.extend(vector.map(|_| id));
            }
            _ => editor
                .operand_ids(id)
                .filter(|&used| vectors.get(used).is_some())
                .for_each(|used| _ = is_kept.set(used, true)),
        }
    }
    chains.into_iter().filter(|&chain| !is_kept.get(chain)).for_each(|chain| editor.remove(chain));
}

/// If `chain` ends with a variable index into a vector, a pointer to that vector.
fn vector_pointer(editor: &mut Editor<'_>, chain: Id) -> Option<Id> {
    let (&Operand::Id(last), shorter @ [Operand::Id(base), path @ ..]) =
        editor.operands(chain).split_last()?
    else {
        return None;
    };
    let step = |ty, index: &Operand| editor.part_type(ty, editor.constant_index(index.id()?).unwrap_or(0));
    let ty = path.iter().try_fold(pointee(editor, *base)?, step)?;
    if editor.is_known(last) || editor[ty].op != Op::TypeVector {
        return None;
    }
    let (shorter, base, class) = (Operands::from_slice(shorter), *base, editor.pointee(editor[chain].ty?)?.0);
    change!(editor, chain, "accesses a whole vector of {} in place of one component", editor.describe(base));
    let pointer = editor.pointer_type(class, ty);
    Some(if shorter.len() == 1 {
        base
    } else {
        editor.emit_before(chain, Op::AccessChain, Some(pointer), &shorter)
    })
}

fn access_whole(editor: &mut Editor<'_>, access: Id, chain: Id, pointer: Id) {
    let (ty, index) = (pointee(editor, pointer), editor.operands(chain)[editor.operands(chain).len() - 1]);
    let vector = editor.emit_before(access, Op::Load, ty, &[pointer.into()]);
    if editor[access].op == Op::Load {
        editor.rewrite(access, Op::VectorExtractDynamic, &[vector.into(), index]);
        return select(editor, access);
    }
    let value = editor.operands(access)[1];
    let changed = editor.emit_before(access, Op::VectorInsertDynamic, ty, &[vector.into(), value, index]);
    editor.set_operands(access, &[pointer.into(), changed.into()]);
    select(editor, changed);
}

fn select(editor: &mut Editor<'_>, id: Id) {
    change!(editor, id, "a variable index into a vector is now a selection");
    replace_with(editor, id, |arguments| {
        let (vector, index) = (arguments[0], arguments[arguments.len() - 1]);
        let numbers = index.constants(&[0, 1, 2, 3].map(Value::Uint)[..vector.size().min(4) as usize]);
        let is_chosen = numbers.compare(Op::IEqual, index);
        match *arguments {
            [_, value, _] => is_chosen.select(value.widened(vector.size()), vector),
            _ => (1..vector.size()).fold(vector.part(0), |other: Term<'_, '_>, at| {
                is_chosen.part(at).select(vector.part(at), other)
            }),
        }
    });
}
