//! The variables that one run of one function has to itself.

use shaderlens_ir::{Id, Module, Operand, Section};
use spirv::{Op, StorageClass};

use super::inspect::Inspect;
use super::memory::{is_chain, root};
use super::table::{Lists, Table};
use crate::editor::Operands;

/// The variables of functions, and the private globals that only an entry function uses, as far as they are only
/// loaded, stored and indexed.
pub struct Locals {
    /// Each variable with its function.
    pub variables: Vec<(Id, Id)>,
    /// The loads, stores and access chains that lead into each, the last first.
    pub accesses: Lists,
}

impl Locals {
    pub fn new(module: &Module) -> Self {
        let mut locals = Self { variables: Vec::new(), accesses: Lists::default() };
        let (mut homes, mut escapes) = (Table::default(), Table::default());
        named_by_globals(module).for_each(|id| _ = escapes.set(id, true));
        for function in module.section(Section::Functions) {
            let is_entry = module.entry_functions().any(|entry| entry == function);
            for user in module.blocks(function).flat_map(|label| module.children(label)) {
                for (position, used) in module.operand_ids(user).enumerate() {
                    let Some((variable, class)) = private_root(module, used) else { continue };
                    let home = homes.set(variable, Some(function));
                    if home.is_none() {
                        locals.variables.push((variable, function));
                    }
                    let is_shared = class == StorageClass::Private && !is_entry
                        || home.is_some_and(|home| home != function);
                    if is_shared || position != 0 || !is_plain_access(module, user) {
                        escapes.set(variable, true);
                    }
                    locals.accesses.add(variable, user);
                }
            }
        }
        locals.variables.retain(|&(variable, _)| !escapes.get(variable));
        locals
    }
}

/// What global instructions use, such as the variables that debug information describes. Types and constants are
/// made only of types and constants, and are passed over.
pub fn named_by_globals(module: &Module) -> impl Iterator<Item = Id> {
    let others =
        module.section(Section::Globals).filter(|&id| !module[id].op.is_type() && !module.is_known(id));
    others.flat_map(|id| module.operand_ids(id))
}

#[inline]
fn private_root(module: &Module, pointer: Id) -> Option<(Id, StorageClass)> {
    let variable = Some(root(module, pointer)).filter(|&root| module[root].op == Op::Variable)?;
    match *module.operands(variable).first()? {
        Operand::StorageClass(class @ (StorageClass::Function | StorageClass::Private)) => {
            Some((variable, class))
        }
        _ => None,
    }
}

fn is_plain_access(module: &Module, id: Id) -> bool {
    match module[id].op {
        Op::Load => module.operands(id).len() == 1,
        Op::Store => module.operands(id).len() == 2,
        op => is_chain(op) && module.operands(id).len() > 1,
    }
}

/// Takes the variables that were removed off the lists of the entry points.
pub fn update_entry_points(module: &mut Module) {
    for entry in module.section(Section::EntryPoints).collect::<Vec<_>>() {
        let is_there = |operand: &&Operand| operand.id().is_none_or(|id| module.parent(id).is_some());
        let operands: Operands = module.operands(entry).iter().filter(is_there).copied().collect();
        module.set_operands(entry, &operands);
    }
}
