//! Capabilities for 8-bit and 16-bit types. Many devices can store these but not compute with them, so the
//! capabilities for arithmetic are declared only when an instruction needs them.

use shaderlens_base::Arena;
use shaderlens_ir::{Id, Operand, Section};
use shaderlens_types::Type;
use spirv::{Capability, Op, StorageClass};

use crate::Lowerer;

/// Each kind of narrow scalar, with the capability for its arithmetic. Sets of kinds are masks of positions here.
const KINDS: [(Op, u32, Capability); 3] = [
    (Op::TypeInt, 8, Capability::Int8),
    (Op::TypeInt, 16, Capability::Int16),
    (Op::TypeFloat, 16, Capability::Float16),
];

impl Lowerer<'_> {
    /// Declares what it takes to keep the narrow scalars of `ty` in `class`.
    pub(crate) fn require_narrow_storage(&mut self, ty: Type, class: StorageClass) {
        use Capability::*;
        if !self.pending.has_narrow_types {
            return;
        }
        let (of_8, of_16) = match class {
            StorageClass::StorageBuffer | StorageClass::PhysicalStorageBuffer => {
                (StorageBuffer8BitAccess, StorageBuffer16BitAccess)
            }
            StorageClass::Uniform => (UniformAndStorageBuffer8BitAccess, UniformAndStorageBuffer16BitAccess),
            StorageClass::PushConstant => (StoragePushConstant8, StoragePushConstant16),
            StorageClass::Input | StorageClass::Output => (Int8, StorageInputOutput16),
            _ => return,
        };
        for (bits, capability) in [(8, of_8), (16, of_16)] {
            if self.ast.facts(ty).has_scalar(|scalar| scalar.bits() == bits) {
                self.require(capability);
            }
        }
    }

    pub(super) fn require_narrow_arithmetic(&mut self) {
        let module = &self.module;
        // For a type, the kinds that it holds; for a value, those of its type. A pointer holds none.
        let mut held = Arena::<Id, u8>::filled(0, module.bound());
        let (mut declared, mut stored, mut computed) = (0, 0, 0);
        for id in module.section(Section::Globals).chain(module.descendants(Section::Functions.id())) {
            let (op, ty) = (module[id].op, module[id].ty);
            let in_operands = module.operand_ids(id).fold(0, |kinds, operand| kinds | held[operand]);
            held[id] = match op {
                Op::TypeInt | Op::TypeFloat => {
                    let kind = KINDS.iter().position(|kind| (kind.0, kind.1) == (op, module.width(id)));
                    kind.map_or(0, |kind| 1 << kind)
                }
                Op::TypeVector | Op::TypeMatrix | Op::TypeArray | Op::TypeRuntimeArray | Op::TypeStruct => {
                    in_operands
                }
                _ => ty.map_or(0, |ty| held[ty]),
            };
            declared |= held[id];
            let is_aggregate = |value: Id| {
                module[value].ty.is_some_and(|ty| matches!(module[ty].op, Op::TypeArray | Op::TypeStruct))
            };
            match (op, module.operands(id)) {
                (Op::TypePointer, &[Operand::StorageClass(class), _]) if is_external(class) => {
                    stored |= in_operands
                }
                (Op::TypePointer | Op::TypeFunction, _) => computed |= in_operands,
                (Op::Load, _) if !is_aggregate(id) => {}
                (Op::Store, &[_, Operand::Id(value), ..]) if !is_aggregate(value) => {}
                (Op::FConvert | Op::SConvert | Op::UConvert | Op::CopyObject, _) => {}
                _ if op.is_type() => {}
                _ => computed |= held[id] | in_operands,
            }
        }
        for (kind, (_, _, capability)) in KINDS.into_iter().enumerate() {
            if (computed | declared & !stored) >> kind & 1 != 0 {
                self.require(capability);
            }
        }
    }
}

/// Whether `class` has capabilities of its own for narrow types.
fn is_external(class: StorageClass) -> bool {
    use StorageClass::*;
    matches!(class, StorageBuffer | PhysicalStorageBuffer | Uniform | PushConstant | Input | Output)
}
