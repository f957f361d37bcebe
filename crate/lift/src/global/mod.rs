//! All that stands outside functions.

mod block;
mod builtin;
mod constant;
mod decorations;
mod layout;
mod origin;
mod specialization;
mod stage;
mod types;
mod variable;

use shaderlens_ast::{Directive, StmtKind};
use shaderlens_base::Span;
use shaderlens_ir::{Operand, Section};
use spirv::{Op, StorageClass};

pub(crate) use self::builtin::Builtins;
pub(crate) use self::decorations::Decorations;
pub(crate) use self::origin::Origin;
pub(crate) use self::stage::empty_shader;
pub(crate) use self::types::Types;
use crate::lifter::Lifter;

impl Lifter<'_> {
    /// Makes or finds the specialisation constants and the global variables. Other types and constants are made when
    /// they are first used.
    pub(crate) fn globals(&mut self) -> Option<()> {
        let module = self.module;
        if self.origin.is_some() {
            self.reserve_names();
        } else {
            self.stage_layouts()?;
        }
        let mut private = Vec::new();
        for id in module.section(Section::Globals) {
            self.visit(id);
            match (module[id].op, module.operands(id).first()) {
                (Op::Variable, Some(Operand::StorageClass(StorageClass::Private))) => private.push(id),
                (Op::Variable, _) => self.interface_variable(id)?,
                (Op::TypePointer, Some(Operand::StorageClass(StorageClass::PhysicalStorageBuffer))) => {
                    self.pointer_type(id)?;
                }
                (Op::SpecConstant | Op::SpecConstantTrue | Op::SpecConstantFalse, _) => {
                    self.specialization_constant(id)?
                }
                (Op::SpecConstantOp | Op::SpecConstantComposite, _) => self.specialized_operation(id)?,
                _ => {}
            }
        }
        // Values of a struct can be made only when its padding is settled.
        self.check_padded_blocks()?;
        private.into_iter().try_for_each(|id| self.private_variable(id))
    }

    /// Puts the top-level statements in order.
    pub(crate) fn assemble(&mut self) {
        let mut items = Vec::with_capacity(self.declarations.len() + self.functions.len() + 8);
        let version = self.ast.language.version;
        for name in self.extensions.iter().filter_map(|extension| extension.name_in(version)) {
            let (name, behavior) = (self.ast.names.intern(name), self.ast.names.intern("require"));
            items.push(
                self.ast.build(Span::NONE).stmt(StmtKind::Directive(Directive::Extension { name, behavior })),
            );
        }
        items.extend(if self.origin.is_some() {
            self.kept_items()
        } else {
            std::mem::take(&mut self.ast.items)
        });
        self.redeclare_builtins(&mut items);
        items.append(&mut self.declarations);
        items.extend_from_slice(&self.functions);
        self.ast.items = items;
    }
}
