//! Local copies of the interface. TGSI's outputs cannot be read, and its inputs and outputs are separate registers that
//! no index reaches. So such a variable gets a local one, which is filled at the start or written out at each return.

use shaderlens_ir::{Id, Module, Operand};
use shaderlens_opt::{Editor, Inspect, Lists, Operands, Query, Table, change, is_chain, pointee, root};
use spirv::{Decoration, Op, StorageClass};

/// Makes local copies of the outputs that are read, and of the inputs and outputs that have a variable index.
pub fn copy_interface(editor: &mut Editor<'_>) {
    let mut functions = editor.section(shaderlens_ir::Section::Functions);
    let (Some(main), None) = (functions.next(), functions.next()) else { return };
    drop(functions);
    let (mut users, mut is_wanted, mut variables) = (Lists::default(), Table::default(), Vec::new());
    let code = editor.code();
    for &id in &code {
        let Some(variable) = editor.argument(id, 0).map(|pointer| root(editor, pointer)) else { continue };
        let Some(class) = interface_class(editor, variable) else { continue };
        let is_indexed =
            is_chain(editor[id].op) && editor.operand_ids(id).skip(1).any(|index| !editor.is_known(index));
        users.add(variable, id);
        if (is_indexed || class == StorageClass::Output && editor[id].op == Op::Load)
            && !is_wanted.set(variable, true)
        {
            variables.push((variable, class));
        }
    }
    let returns: Vec<_> = code.into_iter().filter(|&id| editor[id].op == Op::Return).collect();
    for (variable, class) in variables {
        let users: Vec<_> = users.of(variable).collect();
        let mut copier = Copier { editor, main, variable, class, returns: &returns, copies: Vec::new() };
        copier.redirect(&users);
    }
}

fn interface_class(module: &Module, variable: Id) -> Option<StorageClass> {
    match (module[variable].op, module.operands(variable)) {
        (
            Op::Variable,
            &[Operand::StorageClass(class @ (StorageClass::Input | StorageClass::Output)), ..],
        ) => Some(class),
        _ => None,
    }
}

struct Copier<'a, 'b> {
    editor: &'a mut Editor<'b>,
    main: Id,
    variable: Id,
    class: StorageClass,
    returns: &'a [Id],
    /// The copy of the whole variable, or of each member of its block. Only the interface may have a block's type.
    copies: Vec<(Option<u32>, Id)>,
}

impl Copier<'_, '_> {
    fn redirect(&mut self, users: &[Id]) -> Option<()> {
        let (editor, variable) = (&*self.editor, self.variable);
        let is_block = editor.decoration(pointee(editor, variable)?, None, Decoration::Block).is_some();
        let is_understood = |&user: &Id| match editor[user].op {
            Op::Load | Op::Store => !is_block || editor.argument(user, 0) != Some(variable),
            op => is_chain(op) && editor.operands(user).len() > 1,
        };
        users.iter().all(is_understood).then_some(())?;
        change!(self.editor, variable, "{} is now used through a local copy", self.editor.describe(variable));
        for &user in users {
            let mut operands = Operands::from_slice(self.editor.operands(user));
            if operands[0] == variable.into() {
                let member = if is_block { operands.remove(1).id() } else { None };
                operands[0] = self.copy(member)?.into();
                self.editor.set_operands(user, &operands);
            }
            if let Some(ty) = pointee(self.editor, user) {
                self.editor[user].ty = Some(self.editor.pointer_type(StorageClass::Function, ty));
                if let [Operand::Id(whole)] = operands[..] {
                    self.editor.replace(user, whole);
                }
            }
        }
        Some(())
    }

    /// The local variable for the member with the index `member`, or else for all.
    fn copy(&mut self, member: Option<Id>) -> Option<Id> {
        let (editor, variable) = (&mut *self.editor, self.variable);
        let number = member.and_then(|member| editor.constant_index(member));
        if let Some(&(_, known)) = self.copies.iter().find(|known| known.0 == number) {
            return Some(known);
        }
        let (whole, start) = (pointee(editor, variable)?, editor.start_of_code(self.main));
        let ty = number.map_or(Some(whole), |number| editor.part_type(whole, number))?;
        let [pointer, outer_type] =
            [StorageClass::Function, self.class].map(|class| editor.pointer_type(class, ty));
        let mut operands = Operands::from_slice(&[StorageClass::Function.into()]);
        let initial = editor.argument(variable, 1);
        operands.extend(
            initial
                .and_then(|it| number.map_or(Some(it), |at| shaderlens_opt::constant_part(editor, it, at)))
                .map(Operand::Id),
        );
        let local = editor.emit_before(start, Op::Variable, Some(pointer), &operands);
        (editor[local].span, editor[local].marks) = (editor[variable].span, editor[variable].marks);
        editor.inherit_name(local, variable);
        for &place in
            if self.class == StorageClass::Input { std::slice::from_ref(&start) } else { self.returns }
        {
            let mut add = |op, ty, operands: &[Operand]| {
                let id = editor.emit_before(place, op, ty, operands);
                (editor[id].span, editor[id].marks) = (editor[variable].span, Default::default());
                id
            };
            let outer = member
                .map_or(variable, |it| add(Op::AccessChain, Some(outer_type), &[variable.into(), it.into()]));
            let (from, to) = if self.class == StorageClass::Input { (outer, local) } else { (local, outer) };
            let value = add(Op::Load, Some(ty), &[from.into()]);
            add(Op::Store, None, &[to.into(), value.into()]);
        }
        self.copies.push((number, local));
        Some(local)
    }
}
