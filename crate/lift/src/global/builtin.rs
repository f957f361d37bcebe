//! Built-in variables.

use shaderlens_ast::{
    ArraySize, Ast, Block, Constness, ExprId, Field, LayoutEntry, LayoutKey, Packing, Qualifiers, StmtId,
    StmtKind, Variable, VariableId,
};
use shaderlens_base::{List, Span, Stage};
use shaderlens_builtins::{self as builtins, BuiltinType, Declaration, Variable as Builtin};
use shaderlens_ir::Id;
use shaderlens_opt::pointee;
use shaderlens_types::{BinaryOp, Flags, Scalar, Storage, StructId, Type, Value};
use spirv::{BuiltIn, ExecutionMode, Op};

use super::Decorations;
use super::stage::LOCAL_SIZES;
use crate::lifter::{Binding, Lifter};

/// The built-in variables of the tree.
pub(crate) struct Builtins {
    variables: Vec<VariableId>,
    /// How many of the first come from the origin, which redeclares those that need it.
    written: usize,
}

impl Builtins {
    pub fn of(ast: &Ast) -> Self {
        let variables: Vec<_> =
            ast.variables.ids().filter(|&variable| ast[variable].builtin.is_some()).collect();
        Self { written: variables.len(), variables }
    }
}

fn translate(builtin: BuiltIn, stage: Stage, storage: Storage) -> Option<Builtin> {
    macro_rules! by_name {
        ($($name:ident)*; $($own:ident => $glsl:ident,)*) => {
            match builtin {
                BuiltIn::PrimitiveId if (stage, storage) == (Stage::Geometry, Storage::Input) => Builtin::PrimitiveIDIn,
                BuiltIn::SampleMask if storage == Storage::Input => Builtin::SampleMaskIn,
                $(BuiltIn::$name => Builtin::$name,)*
                $(BuiltIn::$own => Builtin::$glsl,)*
                _ => return None,
            }
        };
    }
    Some(by_name! {
        Position PointSize ClipDistance CullDistance VertexIndex InstanceIndex BaseVertex BaseInstance Layer ViewportIndex
        TessLevelOuter TessLevelInner TessCoord FragCoord FragDepth FrontFacing PointCoord HelperInvocation SamplePosition
        SampleMask LocalInvocationIndex ViewIndex DeviceIndex NumSubgroups SubgroupSize
        SubgroupEqMask SubgroupGeMask SubgroupGtMask SubgroupLeMask SubgroupLtMask;
        DrawIndex => DrawID,
        PrimitiveId => PrimitiveID,
        PatchVertices => PatchVerticesIn,
        InvocationId => InvocationID,
        SampleId => SampleID,
        FragStencilRefEXT => FragStencilRefARB,
        BaryCoordKHR => BaryCoordEXT,
        BaryCoordNoPerspKHR => BaryCoordNoPerspEXT,
        NumWorkgroups => NumWorkGroups,
        WorkgroupId => WorkGroupID,
        LocalInvocationId => LocalInvocationID,
        GlobalInvocationId => GlobalInvocationID,
        ShadingRateKHR => ShadingRateEXT,
        PrimitiveShadingRateKHR => PrimitiveShadingRateEXT,
        SubgroupId => SubgroupID,
        SubgroupLocalInvocationId => SubgroupInvocationID,
    })
}

impl Lifter<'_> {
    fn builtin_named(&mut self, builtin: BuiltIn, storage: Storage) -> Option<Builtin> {
        translate(builtin, self.ast.language.stage, storage)
            .or_else(|| self.refuse(format!("the built-in variable `{builtin:?}`")))
    }

    /// Binds the input or output `id` if it is built in, and tells whether it is.
    pub(super) fn bind_builtin(
        &mut self,
        id: Id,
        decorations: &Decorations,
        storage: Storage,
    ) -> Option<bool> {
        let (module, ty) = (self.module, pointee(self.module, id)?);
        let inner = self.innermost(ty);
        if module[inner].op == Op::TypeStruct
            && module.decoration(inner, Some(0), spirv::Decoration::BuiltIn).is_some()
        {
            self.bindings[id] = Binding::Builtins;
            // What transform feedback captures takes its room even if it is never written.
            for (member, own) in (0..)
                .zip(Decorations::of_members(module, inner))
                .filter(|(_, own)| own.offset.is_some() && inner == ty)
            {
                let builtin = self.builtin_named(own.builtin?, storage)?;
                self.member_variable(id, builtin, member, own)?;
            }
            return Some(true);
        }
        // Lowering names the members of `gl_in` that SPIR-V lacks.
        let named = decorations
            .name
            .and_then(|name| Builtin::from_name(name.split_once('.')?.1))
            .filter(|_| self.origin.is_some());
        if decorations.builtin.is_none() && named.is_none() {
            return Some(false);
        }
        if self.analysis.facts[id].mentions == 0
            && decorations.offset.is_none()
            && module.operands(id).len() == 1
        {
            return Some(true);
        }
        let builtin = named.or_else(|| self.builtin_named(decorations.builtin?, storage))?;
        let is_arrayed =
            Qualifiers { storage, ..Qualifiers::default() }.counts_vertices(self.ast.language.stage);
        self.bindings[id] = match self.computed_builtin(builtin) {
            Some(expr) => Binding::Template(expr, 3),
            None if is_arrayed && builtin.is_per_vertex_member() => Binding::PerVertex(builtin),
            None => Binding::Variable(self.checked_variable(id, builtin, ty, decorations)?),
        };
        Some(true)
    }

    /// The built-in variable that SPIR-V lacks and that lowering made `id` for, though the origin does not mention it.
    pub(super) fn legacy_builtin(&mut self, id: Id) -> Option<VariableId> {
        let builtin =
            Builtin::from_name(self.module.name(id)?).filter(|it| it.is_legacy() && self.origin.is_some())?;
        self.known_builtin(builtin).or_else(|| self.new_builtin(builtin, None))
    }

    fn known_builtin(&self, builtin: Builtin) -> Option<VariableId> {
        let is_it =
            |&variable: &VariableId| self.ast[variable].builtin.is_some_and(|own| own.canonical() == builtin);
        self.builtins.variables.iter().copied().find(is_it)
    }

    /// What lowering made one of the origin's built-in variables from, in terms of that variable.
    fn computed_builtin(&mut self, builtin: Builtin) -> Option<ExprId> {
        let written = self.known_builtin(match builtin {
            Builtin::InstanceIndex => Builtin::InstanceID,
            Builtin::ViewIndex => Builtin::ViewIDOVR,
            Builtin::SubgroupEqMask => Builtin::SubGroupEqMaskARB,
            Builtin::SubgroupGeMask => Builtin::SubGroupGeMaskARB,
            Builtin::SubgroupGtMask => Builtin::SubGroupGtMaskARB,
            Builtin::SubgroupLeMask => Builtin::SubGroupLeMaskARB,
            Builtin::SubgroupLtMask => Builtin::SubGroupLtMaskARB,
            _ => return None,
        })?;
        let written = self.build().variable(written);
        match builtin {
            Builtin::ViewIndex => Some(self.cast(written, Scalar::Int)),
            Builtin::InstanceIndex => {
                let first = self
                    .known_builtin(Builtin::BaseInstance)
                    .or_else(|| self.new_builtin(Builtin::BaseInstance, None))?;
                let build = self.build();
                Some(build.binary(BinaryOp::Add, written, build.variable(first)))
            }
            _ => self.wide_mask(written),
        }
    }

    /// As [`Self::builtin_variable`], for what the module keeps in `root`. Only Vulkan's rules, which the reader
    /// does not check, give a built-in its direction and its type.
    fn checked_variable(
        &mut self,
        root: Id,
        builtin: Builtin,
        ty: Id,
        decorations: &Decorations,
    ) -> Option<VariableId> {
        let variable = self.builtin_variable(builtin, ty, decorations)?;
        let is_output = self.module.pointee(self.module[root].ty?)?.0 == spirv::StorageClass::Output;
        if is_output != (self.ast[variable].qualifiers.storage == Storage::Output) {
            return self.refuse(format!("`{builtin}` as an {}", if is_output { "output" } else { "input" }));
        }
        self.check_builtin_type(builtin, self.ast[variable].ty, ty).map(|()| variable)
    }

    /// The module's type may differ from GLSL's only in its signedness.
    fn check_builtin_type(&mut self, builtin: Builtin, own: Type, ty: Id) -> Option<()> {
        if self.origin.is_some() {
            return Some(());
        }
        let found = self.ty(ty)?;
        let shape = |ty: Type| {
            let element = self.ast.innermost(ty);
            let signed =
                element.scalar().filter(|it| it.is_integer()).map(|it| Scalar::integer(it.bits(), true));
            let facts = self.ast.facts(ty);
            (signed.map_or(element, |it| element.with_scalar(it)), facts.scalars, facts.depth)
        };
        if shape(own) != shape(found) {
            return self.refuse(format!("`{builtin}` with the type `{}`", self.ast.type_name(found)));
        }
        Some(())
    }

    /// The variable for `builtin`, which the module declares with the type `ty` and with `decorations`.
    fn builtin_variable(
        &mut self,
        builtin: Builtin,
        ty: Id,
        decorations: &Decorations,
    ) -> Option<VariableId> {
        if let Some(known) = self.known_builtin(builtin) {
            return Some(known);
        }
        let variable = self.new_builtin(builtin, Some(ty))?;
        let mut layout: Vec<_> =
            decorations.varying_layout().filter(|entry| entry.key != LayoutKey::Location).collect();
        let modes: &[_] = match builtin {
            Builtin::FragCoord => &[(ExecutionMode::PixelCenterInteger, LayoutKey::PixelCenterInteger)],
            Builtin::FragDepth => &[
                (ExecutionMode::DepthGreater, LayoutKey::DepthGreater),
                (ExecutionMode::DepthLess, LayoutKey::DepthLess),
                (ExecutionMode::DepthUnchanged, LayoutKey::DepthUnchanged),
            ],
            _ => &[],
        };
        // A buffer means nothing without an offset in it.
        layout.retain(|entry| {
            builtin.is_per_vertex_member()
                && (decorations.offset.is_some() || entry.key == LayoutKey::Stream && entry.value > 0)
        });
        layout.extend(
            modes
                .iter()
                .filter(|(mode, _)| self.mode(*mode).is_some())
                .map(|&(_, key)| LayoutEntry { key, value: 0 }),
        );
        self.ast[variable].qualifiers.layout = self.ast.layouts.add(layout);
        if self.ast[variable].qualifiers.storage == Storage::Output {
            self.ast[variable].qualifiers.flags |= decorations.flags & Flags::INVARIANT;
        }
        Some(variable)
    }

    /// The type of `declaration`. An array that use must size is as long as the module's type `ty`.
    fn builtin_type(&mut self, declaration: &Declaration, ty: Option<Id>) -> Option<Type> {
        let element = match declaration.ty {
            BuiltinType::Plain(ty) => ty,
            _ => Type::Struct(self.per_vertex_block(declaration.storage)?),
        };
        Some(match (declaration.array, ty) {
            (None, _) => element,
            (Some(0), Some(ty)) => self.array_of(ty, element)?,
            (Some(0), None) => self.ast.arrays.intern(element, ArraySize::Unsized),
            (Some(count), _) => self.ast.arrays.intern(element, ArraySize::Fixed(count)),
        })
    }

    fn new_builtin(&mut self, builtin: Builtin, ty: Option<Id>) -> Option<VariableId> {
        let spellings = || Builtin::ALL.iter().copied().filter(move |other| other.canonical() == builtin);
        let language = self.ast.language;
        let found = builtin.declaration(&language).map(|declaration| (builtin, declaration)).or_else(|| {
            let requirements = spellings().flat_map(Builtin::requirements).map(|(needs, _)| needs);
            self.find_with(requirements, |language| {
                spellings().find_map(|it| Some((it, it.declaration(language)?)))
            })
        });
        let Some((spelling, declaration)) = found else {
            return self.refuse(format!("`{builtin}` in a {} shader", language.stage.description()));
        };
        let (name, ty) = (Some(self.ast.names.intern(spelling.name())), self.builtin_type(&declaration, ty)?);
        let (qualifiers, span) = (builtin_qualifiers(&declaration), self.span);
        let variable = self.ast.variables.push(Variable {
            name,
            ty,
            qualifiers,
            init: None,
            builtin: Some(spelling),
            span,
        });
        self.builtins.variables.push(variable);
        self.track(variable);
        Some(variable)
    }

    fn per_vertex_block(&mut self, storage: Storage) -> Option<StructId> {
        let mut fields = Vec::new();
        for (builtin, declaration) in builtins::per_vertex_members(&self.ast.language.clone(), storage) {
            let (name, ty) = (self.ast.names.intern(builtin.name()), self.builtin_type(&declaration, None)?);
            let qualifiers = builtin_qualifiers(&declaration);
            fields.push(Field {
                name,
                ty,
                qualifiers,
                row_major: false,
                builtin: Some(builtin),
                span: Span::NONE,
            });
        }
        Some(self.add_per_vertex_block(&fields, Qualifiers { storage, ..Qualifiers::default() }))
    }

    fn add_per_vertex_block(&mut self, fields: &[Field], qualifiers: Qualifiers) -> StructId {
        let name = self.ast.names.intern("gl_PerVertex");
        self.ast.add_struct(
            Some(name),
            fields,
            Some(Block { qualifiers, packing: Packing::Std140 }),
            Span::NONE,
        )
    }

    /// `gl_WorkGroupSize`, where a specialisation constant gives part of it.
    pub(super) fn workgroup_size(&mut self) -> Option<ExprId> {
        let variable = self
            .known_builtin(Builtin::WorkGroupSize)
            .or_else(|| self.new_builtin(Builtin::WorkGroupSize, None))?;
        if self.ast[variable].init.is_none() {
            let extents =
                LOCAL_SIZES.map(|(key, _)| self.ast.layout_value(self.ast.input_layout, key).unwrap_or(1));
            let default =
                self.literal(self.ast[variable].ty, extents.map(|extent| Value::Uint(extent.into())));
            (self.ast[default].constness, self.ast[variable].init) =
                (Constness::Specialization, Some(default));
        }
        Some(self.build().variable(variable))
    }

    /// The variable for `member` of the struct of built-ins in `root`, which has the decorations `own`.
    fn member_variable(
        &mut self,
        root: Id,
        builtin: Builtin,
        member: u32,
        mut own: Decorations,
    ) -> Option<VariableId> {
        let ty = self.module.part_type(pointee(self.module, root)?, member)?;
        let outer = Decorations::of(self.module, root);
        own.layout.extend(outer.layout);
        own.flags |= outer.flags;
        self.checked_variable(root, builtin, ty, &own)
    }

    /// What `root`, which holds built-in variables, names with the first of `indices`.
    pub(crate) fn builtin_place(&mut self, root: Id, indices: &mut &[Id]) -> Option<ExprId> {
        let module = self.module;
        let (class, ty) = module.pointee(module[root].ty?)?;
        let storage = if class == spirv::StorageClass::Input { Storage::Input } else { Storage::Output };
        let mut next = |this: &mut Self| {
            indices
                .split_off_first()
                .copied()
                .or_else(|| this.refuse("built-in variables that are used as one whole"))
        };
        let (vertex, inner) = match module[ty].op {
            Op::TypeStruct => (None, ty),
            _ => (Some(next(self)?), module.part_type(ty, 0)?),
        };
        let (builtin, member_type, flags) = match self.bindings[root] {
            Binding::PerVertex(builtin) => (builtin, inner, Decorations::of(module, root).flags),
            _ => {
                let member = module.constant_index(next(self)?)?;
                let own = Decorations::of_members(module, inner).into_iter().nth(member as usize)?;
                let builtin = self.builtin_named(own.builtin?, storage)?;
                if vertex.is_none() {
                    let variable = self.member_variable(root, builtin, member, own)?;
                    return Some(self.build().variable(variable));
                }
                (builtin, module.part_type(inner, member)?, own.flags)
            }
        };
        let array = if storage == Storage::Input { Builtin::In } else { Builtin::Out };
        let array = self.known_builtin(array).or_else(|| self.new_builtin(array, Some(ty)))?;
        self.track(array);
        let position = self.per_vertex_member(array, builtin, member_type, flags)?;
        let array = self.build().variable(array);
        let element = self.index(array, vertex?)?;
        Some(self.build().member(element, position))
    }

    /// The position of `builtin` in the elements of `array`. It takes its size from the module's type `ty`.
    fn per_vertex_member(
        &mut self,
        array: VariableId,
        builtin: Builtin,
        ty: Id,
        flags: Flags,
    ) -> Option<u32> {
        let Type::Struct(block) = self.ast.innermost(self.ast[array].ty) else { return None };
        let mut fields = self.ast.fields_of(block).to_vec();
        let Some(position) = fields.iter().position(|field| field.builtin == Some(builtin)) else {
            return self.refuse(format!("`{builtin}` for each vertex"));
        };
        let (field, before) = (&mut fields[position], self.ast.fields_of(block)[position]);
        if self.origin.is_none() {
            if let Some((element, None)) = self.ast.element_of(field.ty) {
                field.ty = self.array_of(ty, element)?;
            }
            field.qualifiers.flags |= self.varying_flags(flags, field.qualifiers.storage) & Flags::INVARIANT;
        }
        self.check_builtin_type(builtin, field.ty, ty)?;
        if (field.ty, field.qualifiers.flags) != (before.ty, before.qualifiers.flags) {
            self.ast.set_fields(block, &fields);
        }
        Some(position as u32)
    }

    /// Adds the redeclarations that give built-in variables their sizes and qualifiers.
    pub(super) fn redeclare_builtins(&mut self, items: &mut Vec<StmtId>) {
        let mut new = self.builtins.variables.split_off(self.builtins.written);
        let is_member = |ast: &Ast, it: VariableId| {
            ast[it].qualifiers.storage == Storage::Output
                && ast[it].builtin.is_some_and(Builtin::is_per_vertex_member)
        };
        // Only in their block can these be captured.
        if new.iter().any(|&it| is_member(&self.ast, it) && !self.ast[it].qualifiers.layout.is_empty()) {
            let mut members: Vec<_> =
                new.extract_if(.., |it| is_member(&self.ast, *it)).map(|it| self.ast[it]).collect();
            shaderlens_base::sort_by_key(&mut members, |member| {
                member.builtin.map_or(0, |builtin| builtin as u64)
            });
            items.push(self.redeclared_outputs(&members));
        }
        for variable in new {
            let Variable { ty, qualifiers, builtin, span, .. } = self.ast[variable];
            let variables = self.ast.variable_lists.add([variable]);
            let kind = match (self.ast.innermost(ty), builtin) {
                (Type::Struct(id), _) if self.ast.fields_of(id).iter().any(|field| self.differs(field)) => {
                    StmtKind::Declare { defines: Some(id), variables }
                }
                (_, Some(Builtin::ClipDistance | Builtin::CullDistance)) => {
                    StmtKind::Declare { defines: None, variables }
                }
                _ if !qualifiers.layout.is_empty() => StmtKind::Declare { defines: None, variables },
                _ if qualifiers.flags.contains(Flags::INVARIANT) => {
                    StmtKind::Requalify(Flags::INVARIANT, variables)
                }
                _ => continue,
            };
            items.push(self.ast.build(span).stmt(kind));
        }
    }

    /// Whether a member of `gl_PerVertex` was given a size or a qualifier.
    fn differs(&self, field: &Field) -> bool {
        self.ast.dimensions(field.ty).any(|size| size.count().is_some())
            || field.qualifiers.flags.contains(Flags::INVARIANT)
    }

    fn redeclared_outputs(&mut self, members: &[Variable]) -> StmtId {
        let (mut fields, mut shared) = (Vec::new(), List::EMPTY);
        for &Variable { name, ty, mut qualifiers, builtin, span, .. } in members {
            for key in [LayoutKey::XfbBuffer, LayoutKey::XfbStride, LayoutKey::Stream] {
                if let Some(value) = self.ast.layout_value(qualifiers.layout, key) {
                    shared = self.ast.layout_with(shared, key, Some(value));
                    qualifiers.layout = self.ast.layout_with(qualifiers.layout, key, None);
                }
            }
            fields.extend(name.map(|name| Field { name, ty, qualifiers, row_major: false, builtin, span }));
        }
        let block = self.add_per_vertex_block(
            &fields,
            Qualifiers { storage: Storage::Output, layout: shared, ..Qualifiers::default() },
        );
        self.build().stmt(StmtKind::Declare { defines: Some(block), variables: List::EMPTY })
    }
}

fn builtin_qualifiers(declaration: &Declaration) -> Qualifiers {
    let &Declaration { storage, flags, precision, .. } = declaration;
    Qualifiers { storage, flags, precision, ..Qualifiers::default() }
}
