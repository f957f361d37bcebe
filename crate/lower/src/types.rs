//! SPIR-V's types for GLSL's. One GLSL type has a different SPIR-V type for each [`Form`].

use rustc_hash::FxHashMap;
use shaderlens_ast::{Array, ArraySize, Ast, Field, LayoutKey};
use shaderlens_base::{Arena, Extension};
use shaderlens_interface::{Layouts, Rules, matrix_stride};
use shaderlens_ir::{Id, Operand, Section};
use shaderlens_types::{ArrayId, Dim, Image, ImageFormat, ImageKind, Scalar, Storage, StructId, Type};
use spirv::{Capability, Decoration, Op, StorageClass};

use crate::lowerer::{Operands, is_relaxed};
use crate::{Lowerer, Target};

/// How a value is stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Form {
    /// As expressions compute it.
    Plain,
    /// In a uniform or buffer block: with offsets and strides, and with `uint` in place of `bool`.
    Laid(Rules),
    /// As a storage image of this format.
    Format(ImageFormat),
}

impl Form {
    /// The form of a member of the struct `id`, which has this form.
    pub fn of_member(self, ast: &Ast, id: StructId, field: &Field) -> Self {
        match self {
            Self::Laid(rules) if ast[id].block.is_some() => {
                Self::Laid(Rules { row_major: field.row_major, ..rules })
            }
            Self::Laid(_) => self,
            _ => ast.layout_format(field.qualifiers.layout).map_or(Self::Plain, Self::Format),
        }
    }
}

pub(crate) struct Types {
    /// Scalars, vectors and matrices, by component type and then shape.
    numeric: [[Option<Id>; 16]; Scalar::ALL.len()],
    plain_structs: Arena<StructId, Option<Id>>,
    others: FxHashMap<(Type, Form), Id>,
    /// Arrays that have a stride, by their operands and that stride.
    strided: FxHashMap<(Id, Option<Id>, u64), Id>,
    /// References that are declared ahead, and still wait for their blocks.
    forward: Vec<(Id, StructId)>,
    pub layouts: Layouts,
}

impl Types {
    pub fn new(ast: &Ast) -> Self {
        Self {
            numeric: Default::default(),
            plain_structs: Arena::filled(None, ast.structs.len()),
            others: FxHashMap::default(),
            strided: FxHashMap::default(),
            forward: Vec::new(),
            layouts: Layouts::default(),
        }
    }
}

impl Lowerer<'_> {
    /// The type of values of `ty`.
    #[inline]
    pub(crate) fn ty(&mut self, ty: Type) -> Id {
        self.stored_type(ty, Form::Plain)
    }

    /// The type of `ty` in `form`.
    pub(crate) fn stored_type(&mut self, ty: Type, form: Form) -> Id {
        let id = self.any_type(ty, form);
        if !self.types.forward.is_empty() {
            self.define_references();
        }
        id
    }

    /// The struct that operations with two results return.
    pub(crate) fn pair_type(&mut self, first: Type, second: Type) -> Id {
        let members = [self.ty(first).into(), self.ty(second).into()];
        self.module.intern(Op::TypeStruct, None, &members)
    }

    /// The number of components, columns, elements or members of `ty`.
    pub(crate) fn part_count(&self, ty: Type) -> u32 {
        match ty {
            Type::Struct(id) => self.ast[id].fields.len() as u32,
            _ => self.ast.element_of(ty).and_then(|(_, count)| count).unwrap_or(0),
        }
    }

    pub(crate) fn part_type(&self, ty: Type, index: u32) -> Type {
        match ty {
            Type::Struct(id) => self.ast.fields_of(id)[index as usize].ty,
            _ => self.ast.element_of(ty).map_or(ty, |(element, _)| element),
        }
    }

    /// References may form cycles and chains of any length, so their blocks are made here and not by recursion.
    fn define_references(&mut self) {
        while let Some((pointer, block)) = self.types.forward.pop() {
            let class = StorageClass::PhysicalStorageBuffer;
            let pointee = self.any_type(Type::Struct(block), Form::Laid(Rules::of_block(self.ast, block)));
            self.module.define(pointer, Op::TypePointer, None, &[class.into(), pointee.into()]);
            self.module.append(Section::Globals.id(), pointer);
            self.require_narrow_storage(Type::Struct(block), class);
        }
    }

    #[inline]
    fn any_type(&mut self, ty: Type, form: Form) -> Id {
        let (scalar, shape) = match ty {
            Type::Scalar(scalar) => (scalar, 0),
            Type::Vector(scalar, size) => (scalar, size - 1),
            Type::Matrix(scalar, columns, rows) => (scalar, (columns - 1) * 4 + rows - 1),
            _ => return self.other_type(ty, form),
        };
        let scalar = if scalar == Scalar::Bool && form != Form::Plain { Scalar::Uint } else { scalar };
        self.types.numeric[scalar as usize][usize::from(shape % 16)].unwrap_or_else(|| {
            let id = self.numeric_type(ty, scalar);
            *self.types.numeric[scalar as usize][usize::from(shape % 16)].insert(id)
        })
    }

    /// Makes the type with the shape of `ty` and the components `scalar`.
    #[inline(never)]
    fn numeric_type(&mut self, ty: Type, scalar: Scalar) -> Id {
        let (op, part, count) = match ty {
            Type::Vector(_, size) => (Op::TypeVector, Type::Scalar(scalar), size),
            Type::Matrix(_, columns, rows) => (Op::TypeMatrix, Type::Vector(scalar, rows), columns),
            _ => return self.scalar_type(scalar),
        };
        let part = self.any_type(part, Form::Plain);
        self.module.intern(op, None, &[part.into(), Operand::Literal(count.into())])
    }

    fn scalar_type(&mut self, scalar: Scalar) -> Id {
        match scalar {
            Scalar::Double => self.require(Capability::Float64),
            Scalar::Int64 | Scalar::Uint64 => self.require(Capability::Int64),
            _ => self.pending.has_narrow_types |= scalar.bits() < 32,
        }
        let operands = [Operand::Literal(scalar.bits()), Operand::Literal(scalar.is_signed().into())];
        match scalar {
            Scalar::Bool => self.module.intern(Op::TypeBool, None, &[]),
            _ if scalar.is_float() => self.module.intern(Op::TypeFloat, None, &operands[..1]),
            _ => self.module.intern(Op::TypeInt, None, &operands),
        }
    }

    #[inline(never)]
    fn other_type(&mut self, ty: Type, form: Form) -> Id {
        let form = match (ty, form) {
            (Type::Void | Type::Error | Type::String, _) => {
                return self.module.intern(Op::TypeVoid, None, &[]);
            }
            (Type::Struct(id), Form::Plain | Form::Format(_)) => {
                return self.types.plain_structs[id].unwrap_or_else(|| {
                    let made = self.struct_type(id, Form::Plain);
                    *self.types.plain_structs[id].insert(made)
                });
            }
            (Type::Struct(id), Form::Laid(rules)) if !self.ast[id].facts.has_matrix => {
                Form::Laid(Rules::new(rules.packing))
            }
            (Type::Reference(_), _) => Form::Plain,
            _ => form,
        };
        if let Some(&known) = self.types.others.get(&(ty, form)) {
            return known;
        }
        let id = match ty {
            Type::Array(id) => self.array_type(id, form),
            Type::Struct(id) => self.struct_type(id, form),
            Type::Reference(block) => self.reference_type(block),
            Type::Image(image) => self.image_type(image, form),
            Type::Sampler { .. } => self.module.intern(Op::TypeSampler, None, &[]),
            Type::AtomicCounter => self.any_type(Type::UINT, Form::Plain),
            _ => {
                self.require(Capability::RayQueryKHR);
                let op =
                    if ty == Type::RayQuery { Op::TypeRayQueryKHR } else { Op::TypeAccelerationStructureKHR };
                self.module.intern(op, None, &[])
            }
        };
        self.types.others.insert((ty, form), id);
        id
    }

    fn reference_type(&mut self, block: StructId) -> Id {
        self.require(Capability::PhysicalStorageBufferAddresses);
        let pointer = self.module.reserve();
        let operands = [pointer.into(), StorageClass::PhysicalStorageBuffer.into()];
        self.module.add(Section::Globals, Op::TypeForwardPointer, None, &operands);
        self.types.forward.push((pointer, block));
        pointer
    }

    fn array_type(&mut self, id: ArrayId, form: Form) -> Id {
        let ast = self.ast;
        let Array { element, size } = ast[id];
        let holds_descriptors = match ast.innermost(element) {
            Type::Struct(block) => ast[block].block.is_some() && form != Form::Plain,
            innermost => innermost.is_opaque(),
        };
        let rules = match form {
            Form::Laid(rules) if !holds_descriptors => Some(rules),
            _ => None,
        };
        let element = self.any_type(element, form);
        let length = match size {
            ArraySize::Fixed(count) => Some(self.uint(count)),
            ArraySize::Specialized(expr, _) => Some(self.array_length(expr)),
            ArraySize::Unsized if rules.is_some() => None,
            ArraySize::Unsized
                if holds_descriptors && ast.language.enables(Extension::NonUniformQualifier) =>
            {
                self.require(Capability::RuntimeDescriptorArray);
                None
            }
            // It would have been sized by its use if it had any.
            ArraySize::Unsized => Some(self.uint(1)),
        };
        let op = if length.is_some() { Op::TypeArray } else { Op::TypeRuntimeArray };
        let operands: Operands = std::iter::once(element).chain(length).map(Operand::Id).collect();
        let Some(rules) = rules else { return self.module.intern(op, None, &operands) };
        let stride = self.types.layouts.array_stride(ast, id, rules);
        self.types.strided.get(&(element, length, stride)).copied().unwrap_or_else(|| {
            let array = self.module.add(Section::Globals, op, None, &operands);
            self.decorate_bytes(array, None, Decoration::ArrayStride, stride);
            self.types.strided.insert((element, length, stride), array);
            array
        })
    }

    fn array_length(&mut self, expr: shaderlens_ast::ExprId) -> Id {
        let length = self.value(expr);
        if self.is_constant(length) {
            return length;
        }
        self.unsupported(
            self.ast[expr].span,
            "SPIR-V cannot compute this array size from specialization constants",
        )
    }

    fn struct_type(&mut self, id: StructId, form: Form) -> Id {
        let ast = self.ast;
        let fields = ast.fields_of(id);
        let members: Operands = fields
            .iter()
            .map(|field| self.any_type(field.ty, form.of_member(ast, id, field)).into())
            .collect();
        let made = self.module.add(Section::Globals, Op::TypeStruct, None, &members);
        self.module[made].span = ast[id].span;
        if let Some(name) = ast[id].name {
            self.name(made, &ast[name]);
        }
        if ast[id].block.is_some() {
            let decoration =
                if self.is_buffer_block(id) { Decoration::BufferBlock } else { Decoration::Block };
            self.module.decorate(made, None, decoration, None);
        }
        for (member, field) in (0..).zip(fields) {
            self.name_member(made, member, &ast[field.name]);
            if is_relaxed(field.qualifiers.precision) {
                self.module.decorate(made, Some(member), Decoration::RelaxedPrecision, None);
            }
            if let Form::Laid(rules) = form {
                self.place_member(made, id, member, rules);
            }
        }
        made
    }

    /// Whether `id` is a storage block as Vulkan 1.0 has them, among the uniforms. No reference can point to one.
    pub(crate) fn is_buffer_block(&self, id: StructId) -> bool {
        self.target < Target::Vulkan11
            && self.ast[id].block.is_some_and(|block| {
                block.qualifiers.storage == Storage::Buffer
                    && !self.ast.layout_has(block.qualifiers.layout, LayoutKey::BufferReference)
            })
    }

    /// Says where one member of `made`, which is the struct `id` under `rules`, lies in memory.
    fn place_member(&mut self, made: Id, id: StructId, member: u32, rules: Rules) {
        let ast = self.ast;
        let field = &ast.fields_of(id)[member as usize];
        let placement = self.types.layouts.members(ast, id, rules)[member as usize];
        self.decorate_bytes(made, Some(member), Decoration::Offset, placement.offset);
        if let Some(stride) = matrix_stride(ast, field.ty, placement.rules) {
            let order = if placement.rules.row_major { Decoration::RowMajor } else { Decoration::ColMajor };
            self.module.decorate(made, Some(member), order, None);
            self.decorate_bytes(made, Some(member), Decoration::MatrixStride, stride);
        }
        if let Some(block) = ast[id].block {
            self.decorate_memory(made, Some(member), block.qualifiers.flags | field.qualifiers.flags);
        }
    }

    pub(crate) fn decorate_bytes(&mut self, id: Id, member: Option<u32>, decoration: Decoration, bytes: u64) {
        match bytes.try_into() {
            Ok(bytes) => self.module.decorate(id, member, decoration, Some(Operand::Literal(bytes))),
            Err(_) => drop(self.unsupported(self.site.span, "offsets in SPIR-V must be below 4 GiB")),
        }
    }

    /// A texel buffer has no sampler in Vulkan, so `samplerBuffer` is a plain image.
    fn image_type(&mut self, image: Image, form: Form) -> Id {
        let format = match form {
            Form::Format(format) => Some(format),
            _ => None,
        };
        if let Some(capability) = shape_capability(image) {
            self.require(capability);
        }
        if image.kind == ImageKind::Storage && image.multisampled && image.arrayed {
            self.require(Capability::ImageMSArray);
        }
        if format.is_some_and(|format| !format.is_basic()) {
            self.require(Capability::StorageImageExtendedFormats);
        }
        let dim = match image.dim {
            _ if image.kind == ImageKind::Subpass => spirv::Dim::DimSubpassData,
            Dim::D1 => spirv::Dim::Dim1D,
            Dim::D2 | Dim::External => spirv::Dim::Dim2D,
            Dim::D3 => spirv::Dim::Dim3D,
            Dim::Cube => spirv::Dim::DimCube,
            Dim::Rect => spirv::Dim::DimRect,
            Dim::Buffer => spirv::Dim::DimBuffer,
        };
        // `ImageFormat` lists the formats in SPIR-V's order, which has `Unknown` before them.
        let format = format.and_then(|format| spirv::ImageFormat::from_u32(format as u32 + 1));
        let operands = [
            self.any_type(Type::Scalar(image.scalar), Form::Plain).into(),
            dim.into(),
            Operand::Literal(image.shadow.into()),
            Operand::Literal(image.arrayed.into()),
            Operand::Literal(image.multisampled.into()),
            Operand::Literal(if matches!(image.kind, ImageKind::Combined | ImageKind::Texture) {
                1
            } else {
                2
            }),
            format.unwrap_or(spirv::ImageFormat::Unknown).into(),
        ];
        let id = self.module.intern(Op::TypeImage, None, &operands);
        if image.kind == ImageKind::Combined && image.dim != Dim::Buffer {
            return self.module.intern(Op::TypeSampledImage, None, &[id.into()]);
        }
        id
    }
}

fn shape_capability(image: Image) -> Option<Capability> {
    use Capability::*;
    let is_storage = image.kind == ImageKind::Storage;
    let (sampled, storage) = match image.dim {
        _ if image.kind == ImageKind::Subpass => return Some(InputAttachment),
        _ if image.multisampled => return is_storage.then_some(StorageImageMultisample),
        Dim::D1 => (Sampled1D, Image1D),
        Dim::Cube if image.arrayed => (SampledCubeArray, ImageCubeArray),
        Dim::Rect => (SampledRect, ImageRect),
        Dim::Buffer => (SampledBuffer, ImageBuffer),
        _ => return None,
    };
    Some(if is_storage { storage } else { sampled })
}
