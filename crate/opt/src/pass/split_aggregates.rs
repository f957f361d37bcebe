//! Scalar replacement: a struct or array whose parts are chosen by constants becomes a variable for each part.

use shaderlens_base::limits;
use shaderlens_ir::{Id, Marks, Operand};
use spirv::{Decoration, Op, StorageClass};

use crate::editor::{Editor, Operands, change};
use crate::support::fold;
use crate::support::inspect::Inspect;
use crate::support::locals::{Locals, update_entry_points};
use crate::support::memory::{fixed_indices, is_chain, pointee};

/// The most parts of an aggregate that is split.
const MOST_PARTS: u32 = 128;

/// Each round takes one level of nesting apart.
const ROUNDS: usize = 8;

/// Splits the local aggregates that are accessed by parts.
pub fn split_aggregates(editor: &mut Editor<'_>) {
    let mut budget = limits::SPLIT_ACCESSES;
    for _ in 0..ROUNDS {
        let (locals, mut has_nested) = (Locals::new(editor), false);
        for &(variable, function) in &locals.variables {
            let Some(ty) = pointee(editor, variable).filter(|&ty| is_aggregate(editor, ty)) else { continue };
            let accesses: Vec<_> = locals.accesses.of(variable).collect();
            let Some((count, cost)) =
                measure(editor, variable, ty, &accesses).filter(|&(_, cost)| cost <= budget)
            else {
                continue;
            };
            budget -= cost;
            change!(editor, variable, "split {} into its parts", editor.describe(variable));
            has_nested |= editor.operand_ids(ty).any(|part| is_aggregate(editor, part));
            let entry = editor.blocks(function).next().unwrap_or(function);
            let mut split = Split { editor, variable, ty, entry, parts: vec![None; count as usize] };
            accesses.iter().rev().for_each(|&access| split.rewrite(access));
            editor.remove(variable);
        }
        editor.update_all_uses();
        if !has_nested {
            break;
        }
    }
    update_entry_points(editor);
}

fn is_aggregate(editor: &Editor<'_>, ty: Id) -> bool {
    matches!(editor[ty].op, Op::TypeStruct | Op::TypeArray)
}

/// If `variable` can be split and gains by it: its number of parts, and how many accesses its whole ones become.
fn measure(editor: &Editor<'_>, variable: Id, ty: Id, accesses: &[Id]) -> Option<(u32, u32)> {
    let count = editor.part_count(ty).filter(|&count| count <= MOST_PARTS)?;
    let (mut whole, mut partial) = (0, 0);
    for &access in accesses.iter().filter(|&&access| editor.argument(access, 0) == Some(variable)) {
        match is_chain(editor[access].op) {
            true if fixed_indices(editor, access) == 0 => return None,
            true => partial += 1,
            false => whole += 1,
        }
    }
    let has_plain_start = editor.argument(variable, 1).is_none_or(|value| match editor[value].op {
        Op::ConstantNull => (0..count)
            .filter_map(|index| editor.part_type(ty, index))
            .all(|part| fold::can_be_constant(editor, part)),
        op => op == Op::ConstantComposite,
    });
    let has_references = editor.operand_ids(ty).any(|part| editor[part].op == Op::TypePointer);
    (partial > 0 && has_plain_start && !has_references && !editor.is_decorated(variable))
        .then_some((count, count.saturating_mul(whole)))
}

struct Split<'a, 'b> {
    editor: &'a mut Editor<'b>,
    variable: Id,
    ty: Id,
    /// The block that the new variables go into.
    entry: Id,
    parts: Vec<Option<Id>>,
}

impl Split<'_, '_> {
    fn rewrite(&mut self, access: Id) {
        let is_direct = self.editor.argument(access, 0) == Some(self.variable);
        match self.editor[access].op {
            Op::Load if is_direct => self.load(access),
            Op::Store if is_direct => self.store(access),
            Op::Load | Op::Store => {}
            _ => self.chain(access, is_direct),
        }
    }

    fn load(&mut self, load: Id) {
        let mut values = Operands::new();
        for index in 0..self.parts.len() as u32 {
            let (part, ty) = self.part(index);
            values.push(self.editor.emit_before(load, Op::Load, Some(ty), &[part.into()]).into());
        }
        self.editor.rewrite(load, Op::CompositeConstruct, &values);
    }

    fn store(&mut self, store: Id) {
        let whole = self.editor.operands(store)[1];
        for index in 0..self.parts.len() as u32 {
            let (part, ty) = self.part(index);
            let value = self.editor.emit_before(
                store,
                Op::CompositeExtract,
                Some(ty),
                &[whole, Operand::Literal(index)],
            );
            self.editor.emit_before(store, Op::Store, None, &[part.into(), value.into()]);
        }
        self.editor.remove(store);
    }

    fn chain(&mut self, chain: Id, is_direct: bool) {
        // The parts of a private global are variables of the function that has it to itself.
        let editor = &mut *self.editor;
        editor[chain].ty = pointee(editor, chain).map(|ty| editor.pointer_type(StorageClass::Function, ty));
        let index = editor.argument(chain, 1).and_then(|index| editor.constant_index(index));
        let Some(index) = index.filter(|_| is_direct) else { return };
        let mut operands = Operands::from_slice(&editor.operands(chain)[1..]);
        let (part, _) = self.part(index);
        if operands.len() == 1 {
            self.editor.replace(chain, part);
        } else {
            operands[0] = part.into();
            self.editor.set_operands(chain, &operands);
        }
    }

    /// The variable for part `index`, which is made at its first use, and the type that it holds.
    fn part(&mut self, index: u32) -> (Id, Id) {
        let (editor, variable) = (&mut *self.editor, self.variable);
        let ty = editor.part_type(self.ty, index).unwrap_or(self.ty);
        if let Some(part) = self.parts[index as usize] {
            return (part, ty);
        }
        let mut operands = Operands::from_slice(&[StorageClass::Function.into()]);
        operands.extend(
            editor.argument(variable, 1).and_then(|start| fold::part(editor, start, index)).map(Operand::Id),
        );
        let (pointer, span) = (editor.pointer_type(StorageClass::Function, ty), editor[variable].span);
        let part = editor.create(Op::Variable, Some(pointer), &operands, span);
        editor.insert(self.entry, None, part);
        let is_relaxed = editor.decoration(self.ty, Some(index), Decoration::RelaxedPrecision).is_some();
        editor[part].marks =
            editor[variable].marks | if is_relaxed { Marks::RELAXED } else { Marks::empty() };
        let member = editor.member_names(self.ty).find(|&(member, _)| member == index);
        let name = editor.name(variable).map(|whole| match member {
            Some((_, member)) => format!("{whole}.{member}"),
            None => format!("{whole}[{index}]"),
        });
        name.into_iter().for_each(|name| editor.set_name(part, &name));
        self.parts[index as usize] = Some(part);
        (part, ty)
    }
}
