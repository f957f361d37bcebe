//! Pointers that mutations can follow, and variables that they add.

use shaderlens_ir::{Id, Marks, Operand, Section, Version};
use shaderlens_opt::{Inspect, Operands, is_chain, pointee};
use spirv::{Decoration, Op, StorageClass};

use super::{Fact, Variant};
use crate::recipe::Ref;
use crate::uniform::uniform_block;

/// From this version on, an entry point lists all the global variables that it uses.
const LISTS_ALL_VARIABLES: Version = Version(4);

/// The most access chains that are followed to a variable.
const MOST_CHAINS: usize = 8;

/// A pointer that is sure to lead into a variable.
#[derive(Clone, Copy)]
pub struct Access {
    pub pointer: Id,
    /// The variable or parameter.
    pub root: Id,
    pub class: StorageClass,
    /// The type of what `pointer` leads to.
    pub ty: Id,
}

impl Access {
    /// Whether only this invocation sees the memory.
    pub fn is_private(self) -> bool {
        matches!(self.class, StorageClass::Function | StorageClass::Private)
    }

    /// Whether a load can race with no store.
    pub fn is_readable(self) -> bool {
        !matches!(self.class, StorageClass::Output | StorageClass::Workgroup)
    }
}

impl Variant {
    /// Where `pointer` leads, if it is within bounds and its variable has no rules beyond those of its class.
    pub fn access(&self, pointer: Id) -> Option<Access> {
        let (class, ty) = self.pointee(self[pointer].ty?)?;
        let mut root = pointer;
        for _ in 0..MOST_CHAINS {
            if is_chain(self[root].op)
                && (self.facts.has(root, Fact::IN_BOUNDS) || self.has_fixed_indices(root))
            {
                root = self.argument(root, 0)?;
            }
        }
        let is_ordinary = match (self[root].op, class) {
            (Op::Variable | Op::FunctionParameter, StorageClass::Function) => true,
            (Op::Variable, StorageClass::Private | StorageClass::Workgroup) => true,
            (Op::Variable, StorageClass::Uniform | StorageClass::PushConstant) => {
                uniform_block(self, root).is_some()
            }
            // The arrays and blocks between stages have elements that the pipeline may lack.
            (Op::Variable, StorageClass::Input | StorageClass::Output) => {
                pointee(self, root).and_then(|ty| self.value_type(ty)).is_some()
            }
            _ => false,
        };
        let is_volatile = self.decoration(root, None, Decoration::Volatile).is_some();
        (is_ordinary && !is_volatile && !self[pointer].marks.contains(Marks::NON_UNIFORM)).then_some(Access {
            pointer,
            root,
            class,
            ty,
        })
    }

    /// The same, if the entry points allow it to be used in front of `place`.
    pub fn access_at(&self, pointer: Id, place: Id) -> Option<Access> {
        let is_allowed = self.home(pointer) != Section::Globals.id() || self.facts.has(pointer, Fact::USABLE);
        self.access(pointer).filter(|_| is_allowed && self.is_available(pointer, place))
    }

    pub fn find_access(&self, name: Ref, place: Id) -> Option<Access> {
        self.access_at(self.find(name)?, place)
    }

    /// Whether a store through `access` is valid, wherever it stands.
    pub fn is_writable(&self, access: Access) -> bool {
        let has = |decoration| self.decoration(access.root, None, decoration).is_some();
        (access.is_private() || !access.is_readable())
            && !has(Decoration::NonWritable)
            && !has(Decoration::BuiltIn)
    }

    /// Whether all the indices of the access chain `chain` are constants that are within bounds.
    pub fn has_fixed_indices(&self, chain: Id) -> bool {
        let start = self.argument(chain, 0).and_then(|base| pointee(self, base));
        let enter = |ty, index| self.fixed_part(ty, self.constant_index(index)?);
        start.and_then(|ty| self.operand_ids(chain).skip(1).try_fold(ty, enter)).is_some()
    }

    /// Whether the operand at `position` of the access chain `chain` need not be a constant.
    pub(super) fn is_free_index(&self, chain: Id, position: usize) -> bool {
        let base = self.argument(chain, 0).and_then(|base| self.pointee(self[base].ty?));
        let Some((StorageClass::Function | StorageClass::Private, ty)) = base else { return false };
        let enter = |ty, index| self.part_type(ty, self.constant_index(index).unwrap_or(0));
        let indexed = self.operand_ids(chain).take(position).skip(1).try_fold(ty, enter);
        indexed.is_some_and(|ty| self[ty].op != Op::TypeStruct)
    }

    /// The integer `index` if it is below `count`, and otherwise zero, computed in front of `place`.
    pub fn keep_below(&mut self, place: Id, index: Id, count: u32) -> Id {
        let ty = self[index].ty.unwrap_or(index);
        let (boolean, limit, zero) =
            (self.declare_bool(), self.declare_scalar(ty, count.into()), self.declare_zero(ty));
        let is_within = self.compute(place, Op::ULessThan, boolean, &[index, limit]);
        self.compute(place, Op::Select, ty, &[is_within, index, zero])
    }

    /// Adds a variable of the pointer type `ty` to `function`.
    pub fn add_local(&mut self, function: Id, ty: Id, initializer: Option<Id>) -> Id {
        let (operands, span) = (variable_operands(StorageClass::Function, initializer), self[function].span);
        let variable = self.create(Op::Variable, Some(ty), &operands, span);
        let entry = self.blocks(function).next().unwrap_or(function);
        self.admit(entry, None, variable)
    }

    /// Adds a `Private` variable of the pointer type `ty`.
    pub fn add_global(&mut self, ty: Id, initializer: Option<Id>) -> Id {
        let operands = variable_operands(StorageClass::Private, initializer);
        let variable = self.emit_last(Section::Globals.id(), Op::Variable, Some(ty), &operands);
        self.make_usable(variable);
        variable
    }

    pub fn store(&mut self, place: Id, pointer: Id, value: Id) -> Id {
        self.emit(place, Op::Store, None, &[pointer.into(), value.into()])
    }

    /// Lets every function use the global `variable`, which must be of a class that any stage can have.
    pub fn make_usable(&mut self, variable: Id) {
        self.facts.add(variable, Fact::USABLE);
        if self.version < LISTS_ALL_VARIABLES {
            return;
        }
        for entry in Vec::from_iter(self.section(Section::EntryPoints)) {
            if !self.operands(entry).contains(&variable.into()) {
                let operands = [self.operands(entry), &[variable.into()]].concat();
                self.set_operands(entry, &operands);
            }
        }
    }
}

fn variable_operands(class: StorageClass, initializer: Option<Id>) -> Operands {
    [class.into()].into_iter().chain(initializer.map(Operand::Id)).collect()
}
