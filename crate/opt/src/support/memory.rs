//! Pointers: which variable they point into, and who else can see it.

use shaderlens_ir::{Id, Module, Operand, Section};
use spirv::{BuiltIn, Decoration, MemoryAccess, Op, StorageClass};

use super::inspect::Inspect;
use super::table::Table;

/// Who can change some memory.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Sharing {
    /// Nobody, while the shader runs.
    ReadOnly,
    /// Only this invocation, and nothing outside the shader reads it.
    Private,
    /// Others too, but only across a barrier, and only through this variable.
    Visible,
    /// The same, but any other such pointer may lead to it too, as with buffers and parameters.
    #[default]
    Aliased,
    /// Anyone at any time, so every access must happen as it is written.
    Volatile,
}

/// What is known about the module's global variables.
pub struct Memory {
    globals: Table<Sharing>,
    /// The types that have a volatile or coherent member, at any depth.
    volatile_types: Table<bool>,
    pub has_volatile_images: bool,
}

/// Whether `op` is a kind of access chain.
pub fn is_chain(op: Op) -> bool {
    matches!(op, Op::AccessChain | Op::InBoundsAccessChain)
}

/// The variable, parameter or reference that `pointer` is a part of.
#[inline]
pub fn root(module: &Module, mut pointer: Id) -> Id {
    while let (true, Some(base)) = (is_chain(module[pointer].op), module.argument(pointer, 0)) {
        pointer = base;
    }
    pointer
}

/// The type of what `pointer` points to.
pub fn pointee(module: &Module, pointer: Id) -> Option<Id> {
    Some(module.pointee(module[pointer].ty?)?.1)
}

/// How many indices at the start of the access chain `chain` are constants that are within bounds.
pub fn fixed_indices(module: &Module, chain: Id) -> usize {
    let base = module.argument(chain, 0).filter(|_| is_chain(module[chain].op));
    let mut ty = base.and_then(|base| pointee(module, base));
    let is_fixed = |&index: &Id| {
        ty = ty.zip(module.constant_index(index)).and_then(|(ty, index)| {
            module.part_type(ty, index).filter(|_| module.part_count(ty) > Some(index))
        });
        ty.is_some()
    };
    module.operand_ids(chain).skip(1).take_while(is_fixed).count()
}

fn has_decoration(module: &Module, id: Id, wanted: &[Operand]) -> bool {
    module
        .annotations(id)
        .any(|annotation| annotation.operands.iter().any(|operand| wanted.contains(operand)))
}

impl Memory {
    pub fn new(module: &Module) -> Self {
        let volatile =
            [Decoration::Volatile.into(), Decoration::Coherent.into(), BuiltIn::HelperInvocation.into()];
        let mut memory =
            Self { globals: Table::default(), volatile_types: Table::default(), has_volatile_images: false };
        for id in module.section(Section::Globals) {
            let op = module[id].op;
            if !matches!(
                op,
                Op::Variable | Op::TypeStruct | Op::TypeArray | Op::TypeRuntimeArray | Op::TypePointer
            ) {
                continue;
            }
            let is_volatile = has_decoration(module, id, &volatile)
                || module.operand_ids(id).chain(module[id].ty).any(|part| memory.volatile_types.get(part));
            match module[id].ty.and_then(|ty| module.pointee(ty)) {
                Some((StorageClass::UniformConstant, _)) => {
                    memory.has_volatile_images |= is_volatile;
                    memory.globals.set(id, Sharing::ReadOnly);
                }
                Some((class, ty)) => {
                    memory
                        .globals
                        .set(id, if is_volatile { Sharing::Volatile } else { sharing(module, class, ty) });
                }
                None if is_volatile => _ = memory.volatile_types.set(id, true),
                None => {}
            }
        }
        memory
    }

    /// Who can change the memory that the load or store `id` touches.
    pub fn access(&self, module: &Module, id: Id) -> Sharing {
        let is_special = |operand: &Operand| matches!(operand, Operand::MemoryAccess(mask) if *mask != MemoryAccess::ALIGNED);
        match module.argument(id, 0) {
            Some(pointer) if !module.operands(id).iter().any(is_special) => {
                self.of(module, root(module, pointer))
            }
            _ => Sharing::Volatile,
        }
    }

    /// Who can change the memory of a [`root`].
    pub fn of(&self, module: &Module, root: Id) -> Sharing {
        let Some((class, ty)) = module[root].ty.and_then(|ty| module.pointee(ty)) else {
            return Sharing::Volatile;
        };
        match (module[root].op, class) {
            (Op::Variable, StorageClass::Function) => Sharing::Private,
            (Op::Variable, _) => self.globals.get(root),
            (_, StorageClass::UniformConstant) => Sharing::ReadOnly,
            (_, StorageClass::Function | StorageClass::Private) => Sharing::Aliased,
            // A reference to a block is judged by the block. Of any other pointer too little is known.
            (_, StorageClass::PhysicalStorageBuffer) if module[ty].op == Op::TypeStruct => {
                if self.volatile_types.get(ty) { Sharing::Volatile } else { Sharing::Aliased }
            }
            _ => Sharing::Volatile,
        }
    }
}

fn sharing(module: &Module, class: StorageClass, mut ty: Id) -> Sharing {
    while let (Op::TypeArray | Op::TypeRuntimeArray, Some(element)) = (module[ty].op, module.argument(ty, 0))
    {
        ty = element;
    }
    let is = |decoration| module.decoration(ty, None, decoration).is_some();
    match class {
        StorageClass::Uniform if is(Decoration::BufferBlock) => Sharing::Aliased,
        StorageClass::Workgroup if is(Decoration::Block) => Sharing::Aliased,
        StorageClass::StorageBuffer => Sharing::Aliased,
        StorageClass::Uniform | StorageClass::Input | StorageClass::PushConstant => Sharing::ReadOnly,
        StorageClass::Private => Sharing::Private,
        StorageClass::Output | StorageClass::Workgroup => Sharing::Visible,
        _ => Sharing::Volatile,
    }
}
