//! A copy of a module that is being edited, and the removal of what the edits leave unused.

use std::ops::{Deref, DerefMut};

use shaderlens_ir::spirv::{Decoration, ExecutionMode, Op};
use shaderlens_ir::{Id, Module, Operand, Section};
use shaderlens_opt::{Table, can_be_constant, update_entry_points};

use super::all;
use crate::strategy::Unused;

pub struct Draft {
    module: Module,
    /// What stays although nothing uses it, since nothing did before and no edit has released it.
    is_kept: Table<bool>,
    is_released: Table<bool>,
    replacements: Table<Option<Id>>,
    nullable: Table<bool>,
    /// Whether the edges between blocks have changed.
    pub needs_repair: bool,
}

/// What `id` needs to be in the module. An entry point does not need the variables that it lists.
fn needs(module: &Module, id: Id) -> impl Iterator<Item = Id> {
    let count = match module[id].op {
        Op::EntryPoint => 1,
        Op::TypeForwardPointer => 0,
        _ => usize::MAX,
    };
    let described = module.annotations(id).flat_map(|each| each.operands).filter_map(|operand| operand.id());
    let file = module.origin(id).line.into_iter().flat_map(|line| module.operand_ids(line));
    module.operand_ids(id).take(count).chain(module[id].ty).chain(described).chain(file)
}

/// For each instruction, whether another needs it.
pub fn used(module: &Module) -> Table<bool> {
    let mut used = Table::default();
    all(module).flat_map(|id| needs(module, id)).for_each(|id| _ = used.set(id, true));
    used
}

/// For each type, whether it has a null constant that any instruction can take.
pub fn nullable(module: &Module) -> Table<bool> {
    let mut nullable = Table::default();
    for ty in module.section(Section::Globals).filter(|&id| module[id].op.is_type()) {
        let mut parts = module.operand_ids(ty).filter(|&part| module[part].op.is_type());
        let has_null = can_be_constant(module, ty) && parts.all(|part| nullable.get(part));
        nullable.set(ty, has_null);
    }
    nullable
}

impl Draft {
    pub fn new(module: &Module) -> Self {
        let (used, nullable, mut is_kept) = (used(module), nullable(module), Table::default());
        all(module).for_each(|id| _ = is_kept.set(id, !used.get(id)));
        Self {
            module: module.clone(),
            is_kept,
            is_released: Table::default(),
            replacements: Table::default(),
            nullable,
            needs_repair: false,
        }
    }

    /// Lets `id` go unless something uses it.
    pub fn release(&mut self, id: Id) {
        self.is_kept.set(id, false);
        self.is_released.set(id, true);
    }

    /// Removes `old`, and has its uses take `new`.
    pub fn replace(&mut self, old: Id, new: Id) {
        let new = self.current(new);
        if new != old {
            self.replacements.set(old, Some(new));
            self.remove(old);
        }
    }

    fn current(&self, id: Id) -> Id {
        std::iter::successors(Some(id), |&id| self.replacements.get(id)).last().unwrap_or(id)
    }

    /// The null constant of the type of `value`, if there can be one.
    pub fn null_like(&mut self, value: Id) -> Option<Id> {
        let ty = self[value].ty.filter(|&ty| self.nullable.get(ty))?;
        Some(self.intern(Op::ConstantNull, Some(ty), &[]))
    }

    /// Has every use take what now stands for it.
    fn update_uses(&mut self) {
        for id in all(self).collect::<Vec<_>>() {
            for position in 0..self.operands(id).len() {
                if let Operand::Id(used) = self.operands(id)[position] {
                    self.operands_mut(id)[position] = self.current(used).into();
                }
            }
        }
        self.replacements = Table::default();
    }

    /// The module without what is no longer used, unless the edits have broken it.
    pub fn finish(mut self, unused: Unused) -> Option<Module> {
        if self.needs_repair {
            super::flow::repair(&mut self);
        }
        self.update_uses();
        if unused != Unused::Kept {
            self.remove_unused(unused == Unused::Removed);
        }
        update_entry_points(&mut self.module);
        self.verify().is_ok().then_some(self.module)
    }

    fn remove_unused(&mut self, also_code: bool) {
        let module = &self.module;
        let sizes =
            [ExecutionMode::LocalSize, ExecutionMode::LocalSizeId].map(|mode| Some(Operand::from(mode)));
        let modes = module.section(Section::ExecutionModes);
        let has_size = modes.filter(|&mode| sizes.contains(&module.operands(mode).get(1).copied())).count()
            == module.section(Section::EntryPoints).count();
        let is_root = |&id: &Id| {
            let is_code = module.parent(id).is_some_and(|parent| module[parent].op == Op::Label);
            // Such a constant gives the size of a workgroup, unless a mode does.
            let is_size = !has_size
                && module[id].op.is_constant()
                && module.decoration(id, None, Decoration::BuiltIn).is_some();
            let is_effect = is_code && module[id].ty.is_none_or(|ty| module[ty].op == Op::TypeVoid);
            self.is_kept.get(id)
                || is_effect
                || is_size
                || matches!(module[id].op, Op::Label | Op::FunctionParameter)
                || is_code && !also_code && module[id].op != Op::Variable && !self.is_released.get(id)
        };
        let outer = Section::ALL.into_iter().flat_map(|section| module.section(section));
        let (mut pending, mut is_live) = (outer.filter(is_root).collect::<Vec<_>>(), Table::default());
        while let Some(id) = pending.pop() {
            if !is_live.set(id, true) {
                pending.extend(needs(module, id).chain(module.children(id).filter(is_root)));
            }
        }
        let is_dead = |&id: &Id| match (module[id].op, module.operand_ids(id).next()) {
            (Op::TypeForwardPointer, Some(pointer)) => !is_live.get(pointer),
            _ => !is_live.get(id),
        };
        all(module).filter(is_dead).collect::<Vec<_>>().into_iter().for_each(|id| self.remove(id));
    }
}

impl Deref for Draft {
    type Target = Module;

    fn deref(&self) -> &Module {
        &self.module
    }
}

impl DerefMut for Draft {
    fn deref_mut(&mut self) -> &mut Module {
        &mut self.module
    }
}
