//! GLSL's types for SPIR-V's.

use rustc_hash::FxHashMap;
use shaderlens_ast::{ArraySize, Field, FunctionId, StmtKind};
use shaderlens_base::{Extension, List, Symbol, limits};
use shaderlens_ir::{Id, Operand};
use shaderlens_opt::Inspect;
use shaderlens_types::{Dim, Image, ImageKind, Scalar, Storage, StructId, Type};
use smallvec::SmallVec;
use spirv::{Op, StorageClass};

use super::Decorations;
use super::layout::Laid;
use crate::lifter::{Binding, Lifter};

#[derive(Default)]
pub(crate) struct Types {
    /// For a struct with padding, the position of each member that SPIR-V has.
    pub positions: FxHashMap<StructId, Vec<u32>>,
    /// The structs that were made for each name.
    structs: FxHashMap<Symbol, SmallVec<[StructId; 1]>>,
    /// The functions that have each name.
    pub overloads: FxHashMap<Symbol, SmallVec<[FunctionId; 2]>>,
    /// The size that each specialisation constant gives to arrays.
    pub(super) sizes: FxHashMap<Id, ArraySize>,
    /// The `buffer_reference` block for each type that is pointed to, and those that still lack their members.
    pub(super) references: FxHashMap<Id, StructId>,
    pub(super) unfinished: Vec<(Id, StructId)>,
    /// The names of blocks, each with where it is.
    pub(super) block_names: FxHashMap<Symbol, Storage>,
    /// The blocks in memory.
    pub(super) laid: Vec<Laid>,
    /// How many parts of structs and arrays were spelt out, and how many numbers all constants hold.
    pub parts: u64,
    pub(super) numbers: u64,
    /// How many types are being made, one inside another.
    depth: usize,
}

impl Lifter<'_> {
    /// The type of the result of `id`.
    #[inline]
    pub(crate) fn type_of(&mut self, id: Id) -> Option<Type> {
        self.ty(self.module[id].ty?)
    }

    #[inline]
    pub(crate) fn ty(&mut self, id: Id) -> Option<Type> {
        if let Binding::Type(ty) = self.bindings[id] { Some(ty) } else { self.new_type(id) }
    }

    fn new_type(&mut self, id: Id) -> Option<Type> {
        if self.types.depth > limits::TYPE_NESTING {
            let limit = limits::TYPE_NESTING;
            return self.fail(format!("types nest more than {limit} levels deep here, which is the limit"));
        }
        self.types.depth += 1;
        let ty = self.make_type(id)?;
        let facts = self.ast.facts(ty);
        if facts.scalars > limits::TYPE_SCALARS || usize::from(facts.depth) > limits::TYPE_NESTING {
            let (numbers, levels) = (limits::TYPE_SCALARS, limits::TYPE_NESTING);
            return self.fail(format!(
                "a type has more than {numbers} numbers or {levels} levels, which is the limit"
            ));
        }
        self.bindings[id] = Binding::Type(ty);
        // References may form cycles and chains of any length, so their blocks are made here and not by recursion.
        while self.types.depth == 1
            && let Some((pointee, block)) = self.types.unfinished.pop()
        {
            self.finish_reference(pointee, block)?;
        }
        self.types.depth -= 1;
        Some(ty)
    }

    fn make_type(&mut self, id: Id) -> Option<Type> {
        let module = self.module;
        if let Some(ty) = module.value_type(id) {
            if self.origin.is_none() {
                self.require_arithmetic(ty);
            }
            return Some(ty);
        }
        Some(match module[id].op {
            Op::TypeVoid => Type::Void,
            Op::TypeArray | Op::TypeRuntimeArray => {
                let element = self.ty(module.argument(id, 0)?)?;
                self.array_of(id, element)?
            }
            Op::TypeStruct => Type::Struct(self.written_struct(id).or_else(|| self.new_struct(id))?),
            Op::TypePointer => match module.pointee(id)? {
                (StorageClass::PhysicalStorageBuffer, pointee) => {
                    Type::Reference(self.reference_to(pointee)?)
                }
                _ => return self.refuse("a pointer that is used as a value"),
            },
            Op::TypeImage => Type::Image(self.image(id)?),
            Op::TypeSampledImage => {
                Type::Image(Image { kind: ImageKind::Combined, ..self.image(module.argument(id, 0)?)? })
            }
            Op::TypeSampler => Type::Sampler { shadow: false },
            op @ (Op::TypeAccelerationStructureKHR | Op::TypeRayQueryKHR) => {
                self.require(Extension::RayQuery);
                if op == Op::TypeRayQueryKHR { Type::RayQuery } else { Type::AccelerationStructure }
            }
            _ => return self.refuse(format!("this `{}`", module.op_name(id))),
        })
    }

    /// Enables what it takes to compute with `ty`.
    pub(crate) fn require_arithmetic(&mut self, ty: Type) {
        let language = self.ast.language;
        let extension = match self.ast.innermost(ty).scalar() {
            Some(Scalar::Half) => Extension::Float16,
            Some(Scalar::Int8 | Scalar::Uint8) => Extension::Int8,
            Some(Scalar::Int16 | Scalar::Uint16) => Extension::Int16,
            Some(Scalar::Int64 | Scalar::Uint64) if !language.enables(Extension::Int64Arb) => {
                Extension::Int64
            }
            _ => return,
        };
        self.require(extension);
    }

    /// The array of `element` that is as long as the array type `id`.
    pub(super) fn array_of(&mut self, id: Id, element: Type) -> Option<Type> {
        let size = match self.module.argument(id, 1) {
            None => ArraySize::Unsized,
            Some(length) if self.module.number(length).is_some() => {
                ArraySize::Fixed(self.module.constant_index(length)?)
            }
            Some(length) => self.specialized_size(length)?,
        };
        Some(self.ast.arrays.intern(element, size))
    }

    /// The type of the elements of `id`, at any depth of arrays.
    pub(super) fn innermost(&self, mut id: Id) -> Id {
        while let (Op::TypeArray | Op::TypeRuntimeArray, Some(element)) =
            (self.module[id].op, self.module.argument(id, 0))
        {
            id = element;
        }
        id
    }

    /// `innermost` with the array dimensions of `id`.
    pub(super) fn with_dimensions(&mut self, id: Id, innermost: Type) -> Option<Type> {
        let (module, last) = (self.module, self.innermost(id));
        let arrays: SmallVec<[Id; 2]> = std::iter::successors(Some(id), |&it| module.argument(it, 0))
            .take_while(|&it| it != last)
            .collect();
        if arrays.len() > limits::TYPE_NESTING {
            return self.ty(id);
        }
        arrays.iter().rev().try_fold(innermost, |element, &array| self.array_of(array, element))
    }

    /// The type `id` for the variable or parameter `user`. Whether a sampler compares depths follows from its use,
    /// since SPIR-V lets the type say anything.
    pub(crate) fn type_as_used(&mut self, id: Id, user: Id) -> Option<Type> {
        let (innermost, usage) = (self.innermost(id), self.analysis.usage[user]);
        let used = match self.ty(innermost)? {
            Type::Sampler { .. } => Type::Sampler { shadow: usage.is_compared },
            Type::Image(image) if image.kind == ImageKind::Combined => {
                let plain = self.module.argument(innermost, 0)?;
                let is_depth = self.module.operands(plain).get(2) == Some(&Operand::Literal(1));
                let can_compare = image.scalar == Scalar::Float
                    && !image.multisampled
                    && !matches!(image.dim, Dim::D3 | Dim::Buffer);
                Type::Image(Image {
                    shadow: usage.is_compared || is_depth && can_compare && !usage.is_sampled,
                    ..image
                })
            }
            _ => return self.ty(id),
        };
        self.with_dimensions(id, used)
    }

    fn image(&mut self, id: Id) -> Option<Image> {
        use Operand::Literal;
        let &[
            Operand::Id(texel),
            Operand::Dim(dim),
            _,
            Literal(arrayed),
            Literal(multisampled),
            Literal(sampled),
            ..,
        ] = self.module.operands(id)
        else {
            return None;
        };
        let scalar = self.module.value_type(texel)?.scalar()?;
        if scalar.bits() != 32 {
            return self.refuse(format!("an image whose texels are `{scalar}`"));
        }
        let kind = if sampled == 2 { ImageKind::Storage } else { ImageKind::Texture };
        let (kind, dim) = match dim {
            spirv::Dim::Dim1D => (kind, Dim::D1),
            spirv::Dim::Dim2D => (kind, Dim::D2),
            spirv::Dim::Dim3D => (kind, Dim::D3),
            spirv::Dim::DimCube => (kind, Dim::Cube),
            spirv::Dim::DimRect => (kind, Dim::Rect),
            spirv::Dim::DimBuffer => (kind, Dim::Buffer),
            spirv::Dim::DimSubpassData => (ImageKind::Subpass, Dim::D2),
            other => return self.refuse(format!("an image of `{other:?}`")),
        };
        Some(Image {
            kind,
            scalar,
            dim,
            arrayed: arrayed != 0,
            multisampled: multisampled != 0,
            shadow: false,
        })
    }

    /// The members of the struct type `id`, as they are in `storage`.
    pub(super) fn fields(&mut self, id: Id, members: &[Decorations], storage: Storage) -> Option<Vec<Field>> {
        let (mut fields, mut taken) = (Vec::with_capacity(members.len()), rustc_hash::FxHashSet::default());
        for (ty, member) in self.module.operand_ids(id).zip(members) {
            // glslang takes `.length` for the method wherever it stands.
            let wanted = member
                .name
                .map(|name| if name == "length" && self.origin.is_none() { "length_" } else { name });
            let wanted = wanted.and_then(|name| self.names.legal(&mut self.ast, name));
            let numbered = (fields.len()..).map(|number| self.ast.names.intern(&format!("member{number}")));
            let name = wanted.into_iter().chain(numbered).find(|&name| taken.insert(name));
            let ty = self.ty(ty)?;
            fields.push(self.field(name?, ty, storage, member.is_relaxed));
        }
        Some(fields)
    }

    pub(super) fn field(&self, name: Symbol, ty: Type, storage: Storage, is_relaxed: bool) -> Field {
        let qualifiers = self.qualifiers(storage, ty, is_relaxed);
        Field { name, ty, qualifiers, row_major: false, builtin: None, span: self.span }
    }

    /// Sets the members of `id`, of which GLSL wants at least one.
    pub(super) fn set_fields(&mut self, id: StructId, fields: &[Field], storage: Storage) {
        if !fields.is_empty() {
            return self.ast.set_fields(id, fields);
        }
        let name = self.ast.names.intern("unused");
        self.ast.set_fields(id, &[self.field(name, Type::FLOAT, storage, false)]);
        self.types.positions.insert(id, Vec::new());
    }

    /// Where GLSL's struct `id` has the member that SPIR-V has at `index`.
    pub(crate) fn position(&self, id: StructId, index: u32) -> Option<u32> {
        match self.types.positions.get(&id) {
            Some(positions) => positions.get(index as usize).copied(),
            None => Some(index).filter(|&index| (index as usize) < self.ast[id].fields.len()),
        }
    }

    /// SPIR-V has a struct once for each layout, and GLSL once for all. So those that are alike become one.
    fn new_struct(&mut self, id: Id) -> Option<StructId> {
        let fields = self.fields(id, &Decorations::of_members(self.module, id), Storage::Local)?;
        let wanted = self.module.name(id).and_then(|name| self.names.legal(&mut self.ast, name));
        let key = |field: &Field| (field.name, field.ty, field.qualifiers.precision);
        let is_alike =
            |&&known: &&StructId| self.ast.fields_of(known).iter().map(key).eq(fields.iter().map(key));
        let namesakes = wanted.and_then(|name| self.types.structs.get(&name));
        if let Some(&known) = namesakes.and_then(|all| all.iter().rev().take(8).find(is_alike)) {
            return Some(known);
        }
        let name = self.names.global(&mut self.ast, self.module.name(id), "Struct");
        let span = if self.module[id].span.is_none() { self.span } else { self.module[id].span };
        let made = self.ast.add_struct(Some(name), &[], None, span);
        self.set_fields(made, &fields, Storage::Local);
        wanted.into_iter().for_each(|name| self.types.structs.entry(name).or_default().push(made));
        self.define_struct(made);
        Some(made)
    }

    pub(super) fn define_struct(&mut self, id: StructId) {
        let kind = StmtKind::Declare { defines: Some(id), variables: List::EMPTY };
        self.declarations.push(self.ast.build(self.ast[id].span).stmt(kind));
    }
}
