//! Wide values: whatever loads, stores or chooses a matrix, an array or a struct does so for each of its vectors.
//!
//! Each instruction that gives such a value first becomes a construction from its parts. Extractions then take the parts
//! straight from those constructions, which nothing needs any more.

use shaderlens_base::limits;
use shaderlens_ir::{Id, Operand, Section, Value};
use shaderlens_opt::{Editor, Inspect, Kind, Operands, Query, branches, change, constant_part, pointee};
use spirv::{Op, StorageClass};

/// Splits what is wider than a register, and turns the initialisers of variables into stores.
pub fn split_wide_values(editor: &mut Editor<'_>) {
    store_initializers(editor);
    editor.code().into_iter().for_each(|id| _ = load_and_store(editor, id));
    let mut splitter = Splitter { editor, budget: limits::EXPANDED_PARTS, after_phis: None };
    for id in splitter.editor.code() {
        if splitter.editor[id].op != Op::Phi {
            splitter.after_phis = None;
        } else if splitter.after_phis.is_none() {
            let editor = &*splitter.editor;
            splitter.after_phis =
                std::iter::successors(Some(id), |&at| editor.next(at)).find(|&at| editor[at].op != Op::Phi);
        }

        if splitter.wide_type(id).is_some() {
            change!(splitter.editor, id, "split {} into registers", splitter.editor.describe(id));
        }
        if splitter.split(id).is_none() {
            let message = format!(
                "whole arrays and structs are spelt out into more than the limit of {} parts",
                limits::EXPANDED_PARTS
            );
            let span = editor[id].span;
            editor.diagnostics.error(span, message);
            return;
        }
    }
    for id in editor.code() {
        editor.update_uses(id);
        if editor[id].op == Op::CompositeExtract {
            take_part(editor, id);
        }
    }
}

fn store_initializers(editor: &mut Editor<'_>) {
    let Some(main) = editor.entry_functions().next().filter(|_| editor.entry_functions().count() == 1) else {
        return;
    };
    let start = editor.start_of_code(main);
    let locals = std::iter::successors(editor.previous(start), |&id| editor.previous(id));
    for variable in editor.section(Section::Globals).chain(locals).collect::<Vec<_>>() {
        if let (Op::Variable, &[class @ Operand::StorageClass(own), value]) =
            (editor[variable].op, editor.operands(variable))
            && own != StorageClass::UniformConstant
        {
            change!(editor, variable, "the initialiser of {} is now a store", editor.describe(variable));
            editor.set_operands(variable, &[class]);
            let store = editor.emit_before(start, Op::Store, None, &[variable.into(), value]);
            editor[store].span = editor[variable].span;
        }
    }
}

/// Spells `id` out, if it copies from one place in memory to another.
fn load_and_store(editor: &mut Editor<'_>, id: Id) -> Option<()> {
    let (Op::CopyMemory, &[to, Operand::Id(from), ..]) = (editor[id].op, editor.operands(id)) else {
        return None;
    };
    let ty = pointee(editor, from)?;
    change!(editor, id, "a copy of memory is now a load and a store");
    let value = editor.emit_before(id, Op::Load, Some(ty), &[from.into()]);
    editor.rewrite(id, Op::Store, &[to, value.into()]);
    Some(())
}

fn is_wide(editor: &Editor<'_>, ty: Id) -> bool {
    matches!(editor[ty].op, Op::TypeMatrix | Op::TypeArray | Op::TypeStruct)
}

struct Splitter<'a, 'b> {
    editor: &'a mut Editor<'b>,
    /// How many more parts may be made.
    budget: usize,
    /// While a block's phis are being split, the instruction that follows them.
    after_phis: Option<Id>,
}

impl Splitter<'_, '_> {
    /// The type that `id` is to be split by.
    fn wide_type(&self, id: Id) -> Option<Id> {
        let editor = &*self.editor;
        let ty = match editor[id].op {
            Op::Store => editor[editor.argument(id, 1)?].ty,
            Op::Load | Op::Phi | Op::Select | Op::CompositeInsert | Op::CopyObject | Op::CopyLogical => {
                editor[id].ty
            }
            _ => None,
        };
        ty.filter(|&ty| is_wide(editor, ty) && editor.part_count(ty).is_some())
    }

    /// Splits `id` down to vectors, unless the budget runs out.
    fn split(&mut self, id: Id) -> Option<()> {
        let Some(ty) = self.wide_type(id) else { return Some(()) };
        let count = self.editor.part_count(ty)?;
        self.budget = self.budget.checked_sub(count as usize)?;
        let mut parts = Operands::new();
        for index in 0..count {
            let part = self.part(id, self.editor.part_type(ty, index)?, index)?;
            parts.push(part.into());
        }
        match (self.editor[id].op, self.after_phis) {
            (Op::Store, _) => self.editor.remove(id),
            (op, after_phis) => {
                self.editor.rewrite(id, Op::CompositeConstruct, &parts);
                after_phis
                    .filter(|_| op == Op::Phi)
                    .into_iter()
                    .for_each(|place| self.editor.move_before(place, id));
            }
        }
        Some(())
    }

    /// Does what `id` does, for part `index` of type `ty`.
    fn part(&mut self, id: Id, ty: Id, index: u32) -> Option<Id> {
        let (op, mut operands) = (self.editor[id].op, Operands::from_slice(self.editor.operands(id)));
        let mut extract = |place, whole: Operand| self.extract(place, whole.id()?, index).map(Operand::Id);
        match (op, &mut operands[..]) {
            (Op::Load, _) => operands = Operands::from_slice(&[self.chain(id, ty, index)?]),
            (Op::Store, &mut [_, value, ..]) => {
                let value = extract(id, value)?;
                operands = Operands::from_slice(&[self.chain(id, ty, index)?, value]);
            }
            (Op::Select, [_, yes, no]) => {
                (*yes, *no) = (extract(id, *yes)?, extract(id, *no)?);
                if self.editor[ty].op == Op::TypeVector {
                    let size = self.editor.lanes(ty);
                    operands[0] = self.editor.widen_condition(id, operands[0], size);
                }
            }
            (Op::Phi, incoming) => {
                for [value, label] in incoming.as_chunks_mut().0 {
                    let place = branches::end_of_code(self.editor, label.id()?);
                    *value = self.extract(place, value.id()?, index)?.into();
                }
            }
            (Op::CompositeInsert, &mut [value, _, at]) if at.word() == Some(index) => return value.id(),
            (Op::CompositeInsert, [_, whole, at, ..]) if at.word() == Some(index) => {
                *whole = extract(id, *whole)?;
                operands.remove(2);
            }
            (Op::CompositeInsert, &mut [_, whole, ..]) => return extract(id, whole)?.id(),
            (_, [whole, ..]) => {
                *whole = extract(id, *whole)?;
                if self.editor[whole.id()?].ty == Some(ty) {
                    return whole.id();
                }
            }
            _ => return None,
        }
        let part = self.editor.emit_before(id, op, Some(ty).filter(|_| op != Op::Store), &operands);
        self.editor.inherit_name(part, id);
        self.split(part).map(|()| part)
    }

    fn extract(&mut self, place: Id, whole: Id, index: u32) -> Option<Id> {
        let editor = &mut *self.editor;
        let known = if editor[whole].op == Op::CompositeConstruct {
            editor.argument(whole, index as usize)
        } else {
            constant_part(editor, whole, index)
        };
        let ty = editor.part_type(editor[whole].ty?, index);
        known.or_else(|| {
            Some(editor.emit_before(
                place,
                Op::CompositeExtract,
                ty,
                &[whole.into(), Operand::Literal(index)],
            ))
        })
    }

    /// The pointer to part `index` of what the load or store `access` touches.
    fn chain(&mut self, access: Id, ty: Id, index: u32) -> Option<Operand> {
        let editor = &mut *self.editor;
        let whole = editor.argument(access, 0).filter(|&whole| pointee(editor, whole).is_some())?;
        let (class, _) = editor.pointee(editor[whole].ty?)?;
        let integer = editor.number_type(Kind::Int, 1);
        let (pointer, index) =
            (editor.pointer_type(class, ty), editor.constant(integer, Value::Int(index.into())));
        Some(editor.emit_before(access, Op::AccessChain, Some(pointer), &[whole.into(), index.into()]).into())
    }
}

/// Has the extraction `id` skip the wide constructions and constants on its path.
fn take_part(editor: &mut Editor<'_>, id: Id) {
    let mut operands = Operands::from_slice(editor.operands(id));
    while let [Operand::Id(whole), Operand::Literal(index), ..] = operands[..]
        && editor[whole].ty.is_some_and(|ty| is_wide(editor, ty))
        && let Some(part) = match editor[whole].op {
            Op::CompositeConstruct => editor.argument(whole, index as usize),
            _ => constant_part(editor, whole, index),
        }
    {
        operands.remove(1);
        operands[0] = editor.current(part).into();
    }
    if operands.len() < editor.operands(id).len() {
        change!(editor, id, "takes a part from where it was made");
        match operands[..] {
            [Operand::Id(part)] => editor.replace(id, part),
            _ => editor.set_operands(id, &operands),
        }
    }
}
