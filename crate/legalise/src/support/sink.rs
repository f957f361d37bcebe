//! Turns constants that cannot be written as such into code, at the start of each function that uses them.

use shaderlens_ir::{Id, Operand, Section};
use shaderlens_opt::{Editor, Inspect, Operands, Query, Table};
use spirv::Op;

use super::builder::Builder;
use super::sweep::sweep;

/// Makes the code for a constant, whose operands are given as they now are.
pub type Compute<'f> = dyn Fn(&mut Builder<'_, '_>, Id, &[Operand]) -> Id + 'f;

/// Sinks `seeds` and the composites that hold them. `compute` is asked for all but the composites.
pub fn sink(editor: &mut Editor<'_>, seeds: &[Id], compute: &Compute<'_>) {
    if seeds.is_empty() {
        return;
    }
    // The position of each sunk constant among the globals, counted from 1.
    let mut ranks = Table::<u32>::default();
    seeds.iter().for_each(|&seed| _ = ranks.set(seed, 1));
    for (id, rank) in editor.section(Section::Globals).zip(1..) {
        if editor[id].op.is_constant() && editor.operand_ids(id).chain([id]).any(|part| ranks.get(part) != 0)
        {
            ranks.set(id, rank);
        }
    }
    store_initializers(editor, &ranks);
    let mut sinker = Sinker { ranks, copies: Table::default(), compute };
    editor
        .section(Section::Functions)
        .collect::<Vec<_>>()
        .into_iter()
        .for_each(|each| sinker.sink_into(editor, each));
    sweep(editor);
}

fn store_initializers(editor: &mut Editor<'_>, ranks: &Table<u32>) {
    let all = editor.section(Section::Globals).chain(editor.descendants(Section::Functions.id()));
    for variable in all.filter(|&id| editor[id].op == Op::Variable).collect::<Vec<_>>() {
        let &[class, Operand::Id(value)] = editor.operands(variable) else { continue };
        let own = editor.parent(variable).and_then(|label| editor.parent(label));
        let function = own.or(editor.entry_functions().next());
        if let Some(function) = function.filter(|_| ranks.get(value) != 0) {
            editor.set_operands(variable, &[class]);
            Builder::before(editor, editor.start_of_code(function)).store(variable, value);
        }
    }
}

struct Sinker<'f> {
    ranks: Table<u32>,
    /// For each constant, the last function that needed it and what stands for it there.
    copies: Table<Option<(Id, Id)>>,
    compute: &'f Compute<'f>,
}

impl Sinker<'_> {
    fn sink_into(&mut self, editor: &mut Editor<'_>, function: Id) {
        let users: Vec<_> = editor.descendants(function).collect();
        let (mut needed, mut pending) = (Vec::new(), users.clone());
        while let Some(user) = pending.pop() {
            for used in editor.operand_ids(user).filter(|&used| self.ranks.get(used) != 0) {
                if self.copies.set(used, Some((function, used))).is_none_or(|(last, _)| last != function) {
                    needed.push(used);
                    pending.push(used);
                }
            }
        }
        shaderlens_base::sort_by_key(&mut needed, |&id| self.ranks.get(id).into());
        let mut builder = Builder::before(editor, editor.start_of_code(function));
        for constant in needed {
            let mut operands = Operands::from_slice(builder.operands(constant));
            self.update(&mut operands);
            let copy = match (builder[constant].op, builder[constant].ty) {
                (Op::ConstantComposite | Op::SpecConstantComposite, ty) => {
                    builder.emit(Op::CompositeConstruct, ty, &operands)
                }
                _ => (self.compute)(&mut builder, constant, &operands),
            };
            self.copies.set(constant, Some((function, copy)));
        }
        users.into_iter().for_each(|user| self.update(editor.operands_mut(user)));
    }

    fn update(&self, operands: &mut [Operand]) {
        for operand in operands {
            *operand =
                operand.id().and_then(|used| self.copies.get(used)).map_or(*operand, |(_, copy)| copy.into());
        }
    }
}
