//! Phis become variables, and so do the values that are used outside the scope that would declare them.
//!
//! A loop's continue construct counts as outside its body: in MSL and HLSL it is written at the top of the loop, and
//! naga would compute the value again there, from variables that have since changed.

use shaderlens_ir::{BlockId, Flow, Id, Operand};
use shaderlens_opt::branches::end_of_code;
use shaderlens_opt::{Editor, Inspect, Query, Table, change};
use spirv::Op;

use crate::support::builder::Builder;
use crate::support::reference::is_reference;

/// Leaves no phi, and no value that is used beyond its scope.
pub fn leave_ssa(editor: &mut Editor<'_>) {
    let (flow, code) = (Flow::new(editor), editor.code());
    let phis: Vec<_> = code.iter().copied().filter(|&id| editor[id].op == Op::Phi).collect();
    let mut leaver = Leaver { flow, joined: Table::default(), kept: Table::default() };
    for &phi in &phis {
        change!(editor, phi, "made a variable of {}", editor.describe(phi));
        leaver.joined.set(phi, Some(variable_for(editor, phi)));
    }
    // All loads come before all the stores for phis, so that phis that swap take the old values.
    code.into_iter().for_each(|user| leaver.reach_operands(editor, user));
    for phi in phis {
        let Some(variable) = leaver.joined.get(phi) else { continue };
        for (value, from) in editor.incoming(phi).collect::<Vec<_>>() {
            if editor[value].op != Op::Undef {
                Builder::before(editor, end_of_code(editor, from)).store(variable, value);
            }
        }
        editor.rewrite(phi, Op::Load, &[variable.into()]);
    }
    leaver.flow.blocks().for_each(|header| keep_last_test(editor, &leaver.flow, header));
}

fn variable_for(editor: &mut Editor<'_>, value: Id) -> Id {
    let ty = editor.type_of(value);
    let variable = Builder::before(editor, value).variable(ty);
    editor.inherit_name(variable, value);
    variable
}

struct Leaver {
    flow: Flow,
    /// The variable that each phi's predecessors store to.
    joined: Table<Option<Id>>,
    /// The variable that keeps each value for later scopes.
    kept: Table<Option<Id>>,
}

impl Leaver {
    fn reach_operands(&mut self, editor: &mut Editor<'_>, user: Id) {
        for position in 0..editor.operands(user).len() {
            let Operand::Id(value) = editor.operands(user)[position] else { continue };
            let Some(home) = self.flow.block_of(editor, value) else { continue };
            let from = editor.argument(user, position + 1).filter(|_| editor[user].op == Op::Phi);
            let Some(label) = from.or(editor.parent(user)) else { continue };
            let Some(block) = self.flow.block(label).filter(|&block| self.is_out_of_scope(home, block))
            else {
                continue;
            };
            let place = if from.is_some() || editor[user].is_terminator() {
                end_of_code(editor, label)
            } else {
                user
            };
            let here = if is_reference(editor, value) {
                change!(editor, user, "made {} again where it is used", editor.describe(value));
                let copy = editor.duplicate(value);
                editor.move_before(place, copy);
                self.reach_operands(editor, copy);
                copy
            } else {
                let variable = self.variable(editor, value, home, block);
                Builder::before(editor, place).load(variable)
            };
            editor.operands_mut(user)[position] = here.into();
        }
    }

    /// Whether what `home` declares has gone out of scope at `block`.
    fn is_out_of_scope(&self, home: BlockId, block: BlockId) -> bool {
        let own_loop = self.flow[home].continue_target.map(|_| home);
        let Some(header) = own_loop.or(self.flow[home].construct).map(|header| self.flow[header]) else {
            return false;
        };
        header.continue_target.filter(|&next| home < next).or(header.merge).is_some_and(|end| block >= end)
    }

    /// The variable that has `value`, which is made in `home`, at `block`.
    fn variable(&mut self, editor: &mut Editor<'_>, value: Id, home: BlockId, block: BlockId) -> Id {
        // A loop that ends at its last test has already stored the values for the next round.
        let flow = &self.flow;
        let may_leave = |&from: &BlockId| from >= home && flow.successors(from).len() > 1;
        let is_overwritten =
            flow[home].merge <= Some(block) && flow.predecessors(home).last().is_some_and(may_leave);
        if let Some(variable) = self.joined.get(value).filter(|_| !is_overwritten).or(self.kept.get(value)) {
            return variable;
        }
        change!(editor, value, "kept {} in a variable beyond its scope", editor.describe(value));
        let variable = variable_for(editor, value);
        let store = editor.emit_before(value, Op::Store, None, &[variable.into(), value.into()]);
        editor.move_after(value, store);
        self.kept.set(value, Some(variable));
        variable
    }
}

/// naga also computes the test at the end of a loop again, after the stores that come before it.
fn keep_last_test(editor: &mut Editor<'_>, flow: &Flow, header: BlockId) {
    let (Some(next), Some(&last)) = (flow[header].continue_target, flow.predecessors(header).last()) else {
        return;
    };
    let branch = editor.terminator(flow[last].label);
    let condition =
        editor.argument(branch, 0).filter(|_| editor[branch].op == Op::BranchConditional && last >= next);
    let Some(condition) = condition.filter(|&condition| !editor.is_global(condition)) else { return };
    let is_pure = |id: Id| id == branch || editor[id].ty.is_some() && editor[id].op != Op::FunctionCall;
    if next != last || !editor.children(flow[last].label).all(is_pure) {
        change!(editor, branch, "kept the test at the end of a loop in a variable");
        let mut builder = Builder::before(editor, end_of_code(editor, flow[last].label));
        let variable = builder.variable(builder.type_of(condition));
        builder.set_name(variable, "goes_on");
        builder.store(variable, condition);
        editor.operands_mut(branch)[0] = builder.load(variable).into();
    }
}
