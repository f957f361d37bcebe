//! Return merging: a function that is called gets one `return`, at its end, so that it can be inlined.
//!
//! The body goes into a switch with only a default case, and each `return` becomes a `break`. A break leaves only
//! one loop or switch, so a return inside those also sets a flag, which is tested after each.

use shaderlens_ir::{BlockId, Flow, Id, Marks, Module, Operand, Role, Value};
use spirv::{Op, SelectionControl, StorageClass};

use crate::editor::{Editor, Operands, change};
use crate::support::branches::{jump, redirect};
use crate::support::calls::is_pinned;
use crate::support::inspect::Inspect;
use crate::support::table::Table;

/// Gives each function but the entry points one exit.
pub fn merge_returns(editor: &mut Editor<'_>) {
    let flow = Flow::new(editor);
    let mut is_left = Table::default();
    for (function, blocks) in flow.functions(editor) {
        let returns: Vec<_> = blocks.clone().filter(|&block| editor.returns(flow[block].label)).collect();
        let has_one_exit = matches!(returns[..], [only] if flow[only].depth == 0);
        if has_one_exit
            || is_pinned(editor, function)
            || editor.entry_functions().any(|entry| entry == function)
        {
            continue;
        }
        let mut left = Vec::new();
        for &block in &returns {
            let around = std::iter::successors(Some(block), |&inner| flow.breakable_around(inner));
            left.extend(around.skip(1).take_while(|&header| !is_left.set(flow[header].label, true)));
        }
        let has_own_merge =
            |&header: &BlockId| flow[header].merge.is_some_and(|merge| flow[merge].continue_target.is_none());
        if left.iter().all(has_own_merge)
            && !blocks.into_iter().any(|block| uses_inner_value(editor, &flow, block, &is_left))
        {
            change!(
                editor,
                function,
                "gave {} one return in place of {}",
                editor.describe(function),
                returns.len()
            );
            Merger::wrap(editor, &flow, function).merge(&returns, &left);
        }
    }
}

/// Whether `block` uses a value from inside a construct that gets a new way out, on which it would be missing.
fn uses_inner_value(module: &Module, flow: &Flow, block: BlockId, is_left: &Table<bool>) -> bool {
    let crosses = |value: Id, place: Option<BlockId>| {
        let home = flow.block_of(module, value).filter(|&home| Some(home) != place);
        let mut around = std::iter::successors(home, |&inner| flow[inner].construct).skip(1);
        around.any(|header| is_left.get(flow[header].label) && flow[header].merge <= place)
    };
    module.children(flow[block].label).any(|id| match module[id].op {
        Op::Phi => module.incoming(id).any(|(value, label)| crosses(value, flow.block(label))),
        _ => module.operand_ids(id).any(|value| crosses(value, Some(block))),
    })
}

struct Merger<'a, 'b> {
    editor: &'a mut Editor<'b>,
    flow: &'a Flow,
    entry: Id,
    exit: Id,
    /// The variable for the result, unless the function has none.
    result: Option<Id>,
    /// The variable that says that the function has returned, once it is needed.
    flag: Option<Id>,
}

impl<'a, 'b> Merger<'a, 'b> {
    /// Puts the switch around the body, and the one return after it.
    fn wrap(editor: &'a mut Editor<'b>, flow: &'a Flow, function: Id) -> Self {
        let span = editor[function].span;
        let body = editor.blocks(function).next().unwrap_or(function);
        let [entry, exit] = [Role::Entry, Role::Exit].map(|role| editor.new_label(role, span));
        editor.move_before(body, entry);
        editor.append(function, exit);
        editor[body].role = Some(Role::Body);
        while let Some(variable) = editor.first(body).filter(|&id| editor[id].op == Op::Variable) {
            editor.move_to_end(entry, variable);
        }
        let uint = editor.intern(Op::TypeInt, None, &[Operand::Literal(32), Operand::Literal(0)]);
        let zero = editor.constant(uint, Value::Uint(0));
        editor.emit_last(entry, Op::SelectionMerge, &[exit.into(), SelectionControl::NONE.into()]);
        editor.emit_last(entry, Op::Switch, &[zero.into(), body.into()]);
        let end = editor.emit_last(exit, Op::Return, &[]);
        let mut merger = Self { editor, flow, entry, exit, result: None, flag: None };
        let result_type = merger.editor[function].ty.filter(|&ty| merger.editor[ty].op != Op::TypeVoid);
        if let Some(ty) = result_type {
            let result = merger.add_variable(ty, "result");
            merger.editor[result].marks = merger.editor[function].marks & Marks::RELAXED;
            let value = merger.editor.emit_before(end, Op::Load, Some(ty), &[result.into()]);
            merger.editor.rewrite(end, Op::ReturnValue, &[value.into()]);
            merger.result = Some(result);
        }
        merger
    }

    fn add_variable(&mut self, ty: Id, name: &str) -> Id {
        let editor = &mut *self.editor;
        let (pointer, span) = (editor.pointer_type(StorageClass::Function, ty), editor[self.entry].span);
        let variable = editor.create(Op::Variable, Some(pointer), &[StorageClass::Function.into()], span);
        editor.insert(self.entry, None, variable);
        editor.set_name(variable, name);
        if matches!(editor.pointee(ty), Some((StorageClass::PhysicalStorageBuffer, _))) {
            editor.decorate(variable, None, spirv::Decoration::AliasedPointer, None);
        }
        variable
    }

    /// `left` are the loops and switches that have a return inside.
    fn merge(mut self, returns: &[BlockId], left: &[BlockId]) {
        let flow = self.flow;
        // Without a test to split it, a merge block keeps its label's terminator; so all jumps are made first.
        returns.iter().for_each(|&block| self.replace_return(block));
        for &header in left {
            let Some(merge) = flow[header].merge else { continue };
            let label = flow[merge].label;
            if self.editor.first(label).is_some_and(|first| self.editor[first].op == Op::Unreachable) {
                let target = self.break_from(header, label);
                jump(self.editor, label, target);
            } else {
                self.test_flag(header, label);
            }
        }
    }

    fn replace_return(&mut self, block: BlockId) {
        let label = self.flow[block].label;
        let terminator = self.editor.terminator(label);
        if let Some((result, value)) = self.result.zip(self.editor.argument(terminator, 0)) {
            self.editor.emit_before(terminator, Op::Store, None, &[result.into(), value.into()]);
        }
        let target = self.break_from(block, label);
        if target != self.exit {
            let (flag, yes) = (self.flag(), self.editor.boolean(true));
            self.editor.emit_before(terminator, Op::Store, None, &[flag.into(), yes.into()]);
        }
        jump(self.editor, label, target);
    }

    fn flag(&mut self) -> Id {
        self.flag.unwrap_or_else(|| {
            let (no, ty) = (self.editor.boolean(false), self.editor.intern(Op::TypeBool, None, &[]));
            let flag = self.add_variable(ty, "returned");
            self.editor.set_operands(flag, &[StorageClass::Function.into(), no.into()]);
            *self.flag.insert(flag)
        })
    }

    /// Where a `break` goes from around `block`. That place is made ready for a branch from `label`.
    fn break_from(&mut self, block: BlockId, label: Id) -> Id {
        let (editor, flow) = (&mut *self.editor, self.flow);
        let merge = flow.breakable_around(block).and_then(|header| flow[header].merge);
        let target = merge.map_or(self.exit, |merge| flow[merge].label);
        for phi in editor.phis(target) {
            let mut operands = Operands::from_slice(editor.operands(phi));
            operands.extend([editor.undefined_like(phi).into(), label.into()]);
            editor.set_operands(phi, &operands);
        }
        target
    }

    /// Has the merge block `label` of `header` break again if the flag is set, and else go on in a new block.
    fn test_flag(&mut self, header: BlockId, label: Id) {
        let flag = self.flag();
        let editor = &mut *self.editor;
        let span = editor[label].span;
        let rest = editor.new_label(Role::Body, span);
        editor.move_after(label, rest);
        for id in editor.children(label).filter(|&id| editor[id].op != Op::Phi).collect::<Vec<_>>() {
            editor.move_to_end(rest, id);
        }
        for phi in editor.successors(rest).flat_map(|next| editor.phis(next)).collect::<Vec<_>>() {
            redirect(editor, phi, label, rest);
        }
        let target = self.break_from(header, label);
        let editor = &mut *self.editor;
        let branch = editor.emit_last(label, Op::BranchConditional, &[]);
        let ty = editor.intern(Op::TypeBool, None, &[]);
        let has_returned = editor.emit_before(branch, Op::Load, Some(ty), &[flag.into()]);
        editor.set_operands(branch, &[has_returned.into(), target.into(), rest.into()]);
    }
}
