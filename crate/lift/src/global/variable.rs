//! Global variables.

use shaderlens_ast::{ExprId, LayoutEntry, LayoutKey, Qualifiers, StmtKind, VariableId};
use shaderlens_base::{Extension, Stage, sort_by_key};
use shaderlens_ir::{Id, Operand, Section};
use shaderlens_opt::Inspect;
use shaderlens_types::{Flags, ImageFormat, ImageKind, Scalar, Storage, Type};
use spirv::{Decoration, Op, StorageClass};

use super::Decorations;
use crate::body::Effects;
use crate::lifter::{Binding, Lifter};

impl Lifter<'_> {
    /// Makes or finds a variable that is not private.
    pub(super) fn interface_variable(&mut self, id: Id) -> Option<()> {
        let module = self.module;
        let (class, pointee) = module.pointee(module[id].ty?)?;
        let (decorations, is_used) = (Decorations::of(module, id), self.analysis.facts[id].mentions > 0);
        let storage = match class {
            StorageClass::Input => Storage::Input,
            StorageClass::Output => Storage::Output,
            StorageClass::Workgroup => Storage::Shared,
            StorageClass::StorageBuffer => Storage::Buffer,
            _ if self.has(self.innermost(pointee), Decoration::BufferBlock) => Storage::Buffer,
            _ => Storage::Uniform,
        };
        let is_read_only =
            matches!(storage, Storage::Input | Storage::Uniform) && class != StorageClass::UniformConstant;
        if is_read_only && self.origin.is_none() && self.analysis.usage[id].is_written {
            return self.refuse("a write to an input or a uniform");
        }
        let is_listed =
            || module.section(Section::EntryPoints).any(|entry| module.operands(entry).contains(&id.into()));
        let variable = match (self.written_variable(id).or_else(|| self.legacy_builtin(id)), class) {
            (Some(variable), _) => variable,
            (_, StorageClass::Input | StorageClass::Output) if !is_used && !is_listed() => return Some(()),
            (_, StorageClass::Input | StorageClass::Output) => {
                self.starts.extend(module.argument(id, 1).map(|value| (id, value)));
                if self.bind_builtin(id, &decorations, storage)? {
                    return Some(());
                }
                self.varying(pointee, &decorations, storage)?
            }
            (_, StorageClass::Workgroup) if !is_used => return Some(()),
            (_, StorageClass::Workgroup) if module.argument(id, 1).is_some() => {
                return self.refuse("a shared variable with an initial value");
            }
            (_, StorageClass::Workgroup) if self.has(self.innermost(pointee), Decoration::Block) => {
                return self.refuse("shared memory with an explicit layout");
            }
            (_, StorageClass::Workgroup) => {
                let ty = self.ty(pointee)?;
                self.declare_new(
                    decorations.name,
                    "sharedData",
                    ty,
                    self.qualifiers(storage, ty, decorations.is_relaxed),
                )
            }
            (_, StorageClass::UniformConstant) => self.resource(id, pointee, decorations)?,
            (_, StorageClass::Uniform | StorageClass::StorageBuffer | StorageClass::PushConstant) => {
                self.memory_block(pointee, decorations, storage, class == StorageClass::PushConstant)?
            }
            _ => return self.refuse(format!("a variable in `{class:?}`")),
        };
        self.track(variable);
        self.bindings[id] = Binding::Variable(variable);
        Some(())
    }

    pub(super) fn has(&self, id: Id, decoration: Decoration) -> bool {
        self.module.decoration(id, None, decoration).is_some()
    }

    /// Gives an interface variable what stands for it in [`Effects`].
    pub(super) fn track(&mut self, variable: VariableId) {
        if self.slot(variable).bit != 0 {
            return;
        }
        let bit = match self.ast[variable].qualifiers.storage {
            Storage::Output if self.ast.language.stage != Stage::TessControl => self.body.clock.global_bit(),
            Storage::Output | Storage::Buffer | Storage::Shared => Effects::MEMORY,
            _ if self.ast[variable].builtin == Some(shaderlens_builtins::Variable::HelperInvocation) => {
                Effects::CONTROL
            }
            _ => 0,
        };
        self.slot(variable).bit = bit;
    }

    pub(super) fn declare(&mut self, variable: VariableId, init: Option<ExprId>) {
        let item = self.build().declare(variable, init);
        if let (StmtKind::Declare { variables, .. }, Type::Struct(id)) =
            (self.ast[item].kind, self.ast.innermost(self.ast[variable].ty))
        {
            self.ast[item].kind = StmtKind::Declare { defines: self.ast[id].block.map(|_| id), variables };
        }
        self.declarations.push(item);
    }

    fn declare_new(
        &mut self,
        name: Option<&str>,
        fallback: &str,
        ty: Type,
        qualifiers: Qualifiers,
    ) -> VariableId {
        let name = self.names.global(&mut self.ast, name, fallback);
        let variable = self.add_variable(Some(name), ty, qualifiers);
        self.declare(variable, None);
        variable
    }

    /// Those of `flags` that an input or output of this stage can have.
    pub(super) fn varying_flags(&mut self, flags: Flags, storage: Storage) -> Flags {
        if flags.contains(Flags::PER_VERTEX) {
            self.require(Extension::Barycentric);
        }
        match (self.ast.language.stage, storage) {
            (Stage::Vertex, Storage::Input) => Flags::empty(),
            (Stage::Fragment, Storage::Output) => flags & Flags::INVARIANT,
            (_, Storage::Input) => flags & (Flags::INTERPOLATION | Flags::AUXILIARY),
            _ => flags & (Flags::INTERPOLATION | Flags::AUXILIARY | Flags::INVARIANT),
        }
    }

    /// Enables what it takes to keep a `ty` in a block, an input or an output.
    pub(super) fn require_storage(&mut self, ty: Type) {
        let facts = self.ast.facts(ty);
        for (bits, extension) in [(8, Extension::Storage8), (16, Extension::Storage16)] {
            if facts.has_scalar(|scalar: Scalar| scalar.bits() == bits) {
                self.require(extension);
            }
        }
    }

    fn varying(&mut self, pointee: Id, decorations: &Decorations, storage: Storage) -> Option<VariableId> {
        if self.has(self.innermost(pointee), Decoration::Block) {
            return self.varying_block(pointee, decorations, storage);
        }
        let ty = self.ty(pointee)?;
        self.require_storage(ty);
        let mut qualifiers = self.qualifiers(storage, ty, decorations.is_relaxed);
        qualifiers.flags = self.varying_flags(decorations.flags, storage);
        qualifiers.layout = self.ast.layouts.add(decorations.varying_layout());
        // OpenGL matches stages by name, so both ends of a varying must come to the same.
        let stem = match (self.ast.language.stage, storage) {
            (Stage::Vertex, Storage::Input) => "attribute_",
            (Stage::Fragment, Storage::Output) => "color",
            _ => "varying_",
        };
        let fallback = decorations.fallback(stem, LayoutKey::Location);
        Some(self.declare_new(decorations.name, &fallback, ty, qualifiers))
    }

    /// The `set` and the `binding` of a resource of type `ty`, before its other layout qualifiers.
    pub(super) fn descriptor_layout(&mut self, ty: Type, decorations: &Decorations) -> Vec<LayoutEntry> {
        if self.ast.dimensions(ty).any(|size| size.count().is_none()) {
            self.require(Extension::NonUniformQualifier);
        }
        let mut layout = decorations.layout.to_vec();
        sort_by_key(&mut layout, |entry| (entry.key != LayoutKey::Set).into());
        layout
    }

    /// A texture, a sampler, an image or the like.
    fn resource(&mut self, id: Id, pointee: Id, decorations: Decorations) -> Option<VariableId> {
        let ty = self.type_as_used(pointee, id)?;
        let mut qualifiers = self.qualifiers(Storage::Uniform, ty, decorations.is_relaxed);
        let mut layout = self.descriptor_layout(ty, &decorations);
        let stem = match self.ast.innermost(ty) {
            Type::Image(image) if image.kind == ImageKind::Storage => {
                qualifiers.flags = decorations.flags & Flags::MEMORY;
                // `ImageFormat` lists the formats in SPIR-V's order, which has `Unknown` before them.
                match self.module.operands(self.innermost(pointee)).get(6) {
                    Some(&Operand::ImageFormat(format))
                        if (1..=ImageFormat::ALL.len()).contains(&(format as usize)) =>
                    {
                        layout.push(LayoutEntry { key: LayoutKey::Format, value: format as u32 - 1 });
                    }
                    _ if !qualifiers.flags.contains(Flags::WRITEONLY) => {
                        self.require(Extension::ImageLoadFormatted)
                    }
                    _ => {}
                }
                "image"
            }
            Type::Image(_) => "texture_",
            Type::Sampler { .. } => "sampler_",
            Type::AccelerationStructure => "scene",
            _ => return self.refuse("a uniform outside a block, in Vulkan's dialect"),
        };
        qualifiers.layout = self.ast.layouts.add(layout);
        let fallback = decorations.fallback(stem, LayoutKey::Binding);
        Some(self.declare_new(decorations.name, &fallback, ty, qualifiers))
    }

    pub(super) fn private_variable(&mut self, id: Id) -> Option<()> {
        let module = self.module;
        if self.analysis.facts[id].mentions == 0 {
            return Some(());
        }
        self.visit(id);
        let ty = self.ty(shaderlens_opt::pointee(module, id)?)?;
        if self.ast.facts(ty).has_opaque && self.ast.innermost(ty) != Type::RayQuery {
            return self.refuse("a variable that holds a texture or a sampler");
        }
        let is_written = self.analysis.usage[id].is_written;
        let init = match module.argument(id, 1).filter(|&value| module[value].op != Op::Undef) {
            Some(value)
                if module[value].op == Op::ConstantNull && self.is_bulky(ty)
                    || self.ast.facts(ty).has_reference =>
            {
                self.starts.push((id, value));
                None
            }
            Some(value) => Some(self.value_as(value, ty)?),
            None => None,
        };
        self.begin();
        if let Some(table) = init.filter(|&init| !is_written && self.literal_values(init).is_some()) {
            self.named_constant(id, "table", table);
            return Some(());
        }
        let name = self.names.global(&mut self.ast, module.name(id), "global");
        let variable =
            self.add_variable(Some(name), ty, self.qualifiers(Storage::Global, ty, self.is_relaxed(id)));
        self.declare(variable, init);
        self.slot(variable).bit = if is_written { self.body.clock.global_bit() } else { 0 };
        self.bindings[id] = Binding::Variable(variable);
        Some(())
    }
}
