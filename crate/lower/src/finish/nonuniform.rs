//! `nonuniformEXT`. Vulkan wants the decoration on the pointer or image that is accessed, so it is carried there
//! from the index that the user marked.

use shaderlens_base::{Id as _, sort_by_key};
use shaderlens_ir::{Id, Marks};
use shaderlens_types::{Dim, ImageKind, Storage, Type};
use spirv::{Capability, Op, StorageClass};

use crate::Lowerer;

impl Lowerer<'_> {
    pub(crate) fn mark_nonuniform(&mut self, id: Id) {
        self.module[id].marks |= Marks::NON_UNIFORM;
        self.pending.has_nonuniform = true;
    }

    /// Notes that the array `base` of type `ty` is indexed at run time, in case it holds descriptors.
    pub(crate) fn note_descriptor_index(&mut self, base: Id, ty: Type, class: StorageClass) {
        use Capability::*;
        if !matches!(
            class,
            StorageClass::UniformConstant | StorageClass::Uniform | StorageClass::StorageBuffer
        ) {
            return;
        }
        let (dynamic, nonuniform) = match self.ast.innermost(ty) {
            Type::Image(image) => match (image.kind, image.dim) {
                (ImageKind::Subpass, _) => {
                    (Some(InputAttachmentArrayDynamicIndexing), InputAttachmentArrayNonUniformIndexing)
                }
                (ImageKind::Storage, Dim::Buffer) => {
                    (Some(StorageTexelBufferArrayDynamicIndexing), StorageTexelBufferArrayNonUniformIndexing)
                }
                (_, Dim::Buffer) => {
                    (Some(UniformTexelBufferArrayDynamicIndexing), UniformTexelBufferArrayNonUniformIndexing)
                }
                (ImageKind::Storage, _) => (None, StorageImageArrayNonUniformIndexing),
                _ => (None, SampledImageArrayNonUniformIndexing),
            },
            Type::Sampler { .. } => (None, SampledImageArrayNonUniformIndexing),
            Type::Struct(id) => match self.ast[id].block.map(|block| block.qualifiers.storage) {
                Some(Storage::Buffer) => (None, StorageBufferArrayNonUniformIndexing),
                Some(_) => (None, UniformBufferArrayNonUniformIndexing),
                None => return,
            },
            _ => return,
        };
        dynamic.into_iter().for_each(|capability| self.require(capability));
        self.pending.indexed_descriptors.push((base, nonuniform));
    }

    pub(super) fn spread_nonuniform(&mut self) {
        self.require(Capability::ShaderNonUniform);
        let mut descriptors = std::mem::take(&mut self.pending.indexed_descriptors);
        sort_by_key(&mut descriptors, |known| known.0.index() as u64);
        for id in self.code() {
            let module = &self.module;
            let is_marked = |id: Id| module[id].marks.contains(Marks::NON_UNIFORM);
            if !(is_marked(id) || self.can_lead_to_resource(id) && module.operand_ids(id).any(is_marked)) {
                continue;
            }
            let base = module.operand_ids(id).next().filter(|_| module[id].op == Op::AccessChain);
            self.mark_nonuniform(id);
            if let Some(found) =
                base.and_then(|base| descriptors.binary_search_by_key(&base, |known| known.0).ok())
            {
                self.require(descriptors[found].1);
            }
        }
    }

    /// Whether the result of `id` is an index, a pointer or a handle.
    fn can_lead_to_resource(&self, id: Id) -> bool {
        let is_such = |ty: Id| {
            use Op::*;
            matches!(
                self.module[ty].op,
                TypeInt
                    | TypePointer
                    | TypeImage
                    | TypeSampler
                    | TypeSampledImage
                    | TypeAccelerationStructureKHR
            )
        };
        self.module[id].op != Op::FunctionCall && self.module[id].ty.is_some_and(is_such)
    }
}
