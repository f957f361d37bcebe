//! Built-in variables: declared when first mentioned, and redeclared by the shader.

use shaderlens_ast::{
    ArraySize, Block, Constness, Expr, ExprKind, Field, LayoutKey, Packing, Qualifiers, StmtKind, Variable,
    VariableId,
};
use shaderlens_base::{Extension, Requirement, Span, Stage};
use shaderlens_builtins::{self as builtins, BuiltinType, Declaration};
use shaderlens_types::{Flags, Precision, Scalar, Storage, StructId, Type, Value};

use super::block::BlockHeader;
use super::layout::Target;
use super::scope::Entity;
use super::{Checker, Name, Specifiers};

impl Checker<'_> {
    /// Declares the built-in variable or constant called `name`, if this language has one.
    pub(super) fn builtin_variable(&mut self, name: Name) -> Option<VariableId> {
        let builtin = builtins::Variable::from_name(&self.ast[name.symbol])?;
        let declaration = builtin.declaration(&self.language)?;
        if self.unwarned != self.language && builtin.declaration(&self.unwarned).is_none() {
            self.warn_of_extension(&format!("`{builtin}`"), name.span);
        }
        if let Some(redeclared) = self.redeclared_block_of(builtin, &declaration) {
            self.error(
                name.span,
                format!("`{builtin}` is not among the members of the redeclared `gl_PerVertex`"),
            )
            .note_at(redeclared, "it is redeclared here");
        }
        Some(self.add_builtin_variable(name, builtin, &declaration))
    }

    /// The redeclaration of the output block that `builtin` belongs in, if there has been one.
    fn redeclared_block_of(&self, builtin: builtins::Variable, declaration: &Declaration) -> Option<Span> {
        self.defaults.per_vertex_output.filter(|_| {
            declaration.storage == Storage::Output
                && builtins::per_vertex_members(&self.language, Storage::Output)
                    .any(|(member, _)| member == builtin)
        })
    }

    fn add_builtin_variable(
        &mut self,
        name: Name,
        builtin: builtins::Variable,
        declaration: &Declaration,
    ) -> VariableId {
        let ty = self.builtin_type(declaration);
        let init = declaration.flags.contains(Flags::CONST).then(|| {
            let (value, constness) = self.builtin_value(builtin, declaration, name.span);
            self.leaf(Expr { value, constness, ..Expr::new(ExprKind::Literal(None), ty, name.span) })
        });
        let qualifiers = self.builtin_qualifiers(declaration);
        let variable = Variable {
            name: Some(name.symbol),
            ty,
            qualifiers,
            init,
            builtin: Some(builtin),
            span: name.span,
        };
        let id = self.ast.variables.push(variable);
        self.scopes.bind_global(name.symbol, Entity::Variable(id));
        self.size_per_vertex_array(id);
        id
    }

    fn builtin_qualifiers(&self, declaration: &Declaration) -> Qualifiers {
        let precision = declaration.precision.filter(|_| self.has_precision);
        Qualifiers {
            storage: declaration.storage,
            flags: declaration.flags,
            precision,
            ..Qualifiers::default()
        }
    }

    fn builtin_value(
        &mut self,
        builtin: builtins::Variable,
        declaration: &Declaration,
        span: Span,
    ) -> (shaderlens_base::List<Value>, Constness) {
        if builtin == builtins::Variable::WorkGroupSize {
            let (size, constness) = self.workgroup_size(span);
            return (self.ast.values.add(size.map(|extent| Value::Uint(extent.into()))), constness);
        }
        let is_unsigned =
            matches!(declaration.ty, BuiltinType::Plain(ty) if ty.scalar() == Some(Scalar::Uint));
        let value = |&value: &i32| {
            if is_unsigned { Value::Uint((value as u32).into()) } else { Value::Int(value.into()) }
        };
        (self.ast.values.add(declaration.value.iter().map(value)), Constness::Constant)
    }

    fn builtin_type(&mut self, declaration: &Declaration) -> Type {
        let element = match declaration.ty {
            BuiltinType::Plain(ty) => ty,
            BuiltinType::Struct(layout) => Type::Struct(self.builtin_struct(layout)),
            BuiltinType::PerVertex => Type::Struct(self.per_vertex_block(declaration.storage)),
        };
        match declaration.array {
            None => element,
            Some(0) => self.ast.arrays.intern(element, ArraySize::Unsized),
            Some(count) => self.ast.arrays.intern(element, ArraySize::Fixed(count)),
        }
    }

    pub(super) fn builtin_struct(&mut self, layout: &builtins::BuiltinStruct) -> StructId {
        let name = self.ast.names.intern(layout.name);
        if let Some((id, _)) = self.ast.structs.iter().find(|(_, known)| known.name == Some(name)) {
            return id;
        }
        let precision = self.has_precision.then_some(Precision::High);
        let field = |&(name, ty): &(&str, Type)| Field {
            name: self.ast.names.intern(name),
            ty,
            qualifiers: Qualifiers { precision, ..Qualifiers::default() },
            row_major: false,
            builtin: None,
            span: Span::NONE,
        };
        let fields: Vec<_> = layout.fields.iter().map(field).collect();
        self.ast.add_struct(Some(name), &fields, None, Span::NONE)
    }

    fn per_vertex_block(&mut self, storage: Storage) -> StructId {
        let language = self.language;
        let field = |(builtin, declaration): (builtins::Variable, Declaration)| Field {
            name: self.ast.names.intern(builtin.name()),
            ty: self.builtin_type(&declaration),
            qualifiers: Qualifiers { storage, ..self.builtin_qualifiers(&declaration) },
            row_major: false,
            builtin: Some(builtin),
            span: Span::NONE,
        };
        let fields: Vec<_> = builtins::per_vertex_members(&language, storage).map(field).collect();
        let block =
            Block { qualifiers: Qualifiers { storage, ..Qualifiers::default() }, packing: Packing::Std140 };
        let name = self.ast.names.intern("gl_PerVertex");
        self.ast.add_struct(Some(name), &fields, Some(block), Span::NONE)
    }

    /// Whether a built-in of type `builtin` may be declared again as `ty`: the same, or with a size where it had none.
    fn redeclares_type(&self, builtin: Type, ty: Type) -> bool {
        ty == Type::Error || self.fill_sizes(builtin, ty) == Some(ty)
    }

    /// Applies a top-level declaration of a built-in's name. Gives `None` if `name` cannot be redeclared.
    pub(super) fn redeclare_builtin(
        &mut self,
        name: Name,
        ty: Type,
        qualifiers: Qualifiers,
    ) -> Option<VariableId> {
        use builtins::Variable::*;
        let builtin = builtins::Variable::from_name(&self.ast[name.symbol])?;
        let declaration = builtin.declaration(&self.language)?;
        let needs = match builtin {
            FragCoord => Requirement::new(0, 150, &[Extension::FragmentCoordConventions]),
            FragDepth => Requirement::new(0, 420, &[Extension::ConservativeDepth]),
            Position | PointSize => Requirement::new(0, 150, &[Extension::SeparateShaderObjects]),
            ClipDistance | CullDistance | SampleMask | SampleMaskIn => Requirement::new(100, 110, &[]),
            _ if self.is_es() || !matches!(declaration.storage, Storage::Input | Storage::Output) => {
                return None;
            }
            _ => Requirement::new(0, 110, &[]),
        };
        self.require(needs, &format!("declaring `{builtin}` again"), name.span);
        if let Some(block) = self.redeclared_block_of(builtin, &declaration) {
            self.error(
                name.span,
                format!("`{builtin}` cannot be declared outside a redeclared `gl_PerVertex`"),
            )
            .note_at(block, "that is here");
        }
        let id = match self.scopes.lookup(name.symbol) {
            Some(Entity::Variable(id)) => {
                let (before, now) = (&self.ast[self.ast[id].qualifiers.layout], &self.ast[qualifiers.layout]);
                if matches!(builtin, FragCoord | FragDepth)
                    && (before.len() != now.len() || !now.iter().all(|entry| before.contains(entry)))
                {
                    let earlier = self.ast[id].span;
                    self.error(
                        name.span,
                        format!("`{builtin}` must get its layout before its first use, and keep it"),
                    )
                    .note_at(earlier, "it is first mentioned here");
                }
                id
            }
            _ => self.add_builtin_variable(name, builtin, &declaration),
        };
        let earlier = self.ast[id];
        let keeps_storage = qualifiers.storage == earlier.qualifiers.storage;
        if !keeps_storage || !self.redeclares_type(earlier.ty, ty) {
            let message = format!(
                "`{builtin}` must keep its storage qualifier and its type, {}",
                self.quoted(earlier.ty)
            );
            self.error(name.span, message);
            return Some(id);
        }
        self.check_builtin_layout(builtin, qualifiers, name.span);
        self.resize_variable(id, ty, name.span);
        let flags = earlier.qualifiers.flags | qualifiers.flags;
        self.ast[id].qualifiers = Qualifiers { flags, layout: qualifiers.layout, ..earlier.qualifiers };
        Some(id)
    }

    /// `layout(constant_id = 1) gl_MaxClipDistances;`
    pub(super) fn specialize_builtin(&mut self, specifiers: &Specifiers, name: Name) -> StmtKind {
        let what = "a built-in constant that is given an id";
        self.allow_keywords(specifiers, Flags::empty(), &[], what);
        let is_first_mention = self.scopes.lookup(name.symbol).is_none() && self.at_top_level();
        let expr = self.variable(name);
        let Some(id) = self.ast.root_variable(expr) else { return StmtKind::Error };
        if !is_first_mention || self.ast.constant(expr).is_none() {
            self.error(
                name.span,
                "without a type, `constant_id` is for a built-in constant before its first use",
            );
        }
        self.ast[id].qualifiers.layout =
            self.layout(specifiers, Storage::Global, Target::Variable(self.ty(expr)));
        StmtKind::Requalify(Flags::empty(), self.ast.variable_lists.add([id]))
    }

    fn check_builtin_layout(&mut self, builtin: builtins::Variable, qualifiers: Qualifiers, span: Span) {
        use LayoutKey::*;
        let fits = |key| match key {
            OriginUpperLeft | PixelCenterInteger => builtin == builtins::Variable::FragCoord,
            DepthAny | DepthGreater | DepthLess | DepthUnchanged => builtin == builtins::Variable::FragDepth,
            XfbBuffer | XfbOffset | XfbStride | Stream => qualifiers.storage == Storage::Output,
            _ => false,
        };
        if let Some(entry) = self.ast[qualifiers.layout].iter().find(|entry| !fits(entry.key)) {
            let message = format!("`{}` does not apply to `{builtin}`", entry.key);
            self.error(span, message);
        }
    }

    /// Finds which built-in a member of a redeclared `gl_PerVertex` is.
    pub(super) fn per_vertex_member(&mut self, field: &mut Field) {
        let (name, storage) = (&self.ast[field.name], field.qualifiers.storage);
        let found =
            builtins::per_vertex_members(&self.language, storage).find(|(member, _)| member.name() == name);
        let Some((builtin, declaration)) = found else {
            let message = format!("`{name}` is not a member of the built-in block `gl_PerVertex`");
            self.error(field.span, message);
            return;
        };
        let ty = self.builtin_type(&declaration);
        if !self.redeclares_type(ty, field.ty) {
            self.error(field.span, format!("`{builtin}` must keep its type, {}", self.quoted(ty)));
        }
        self.check_builtin_layout(builtin, field.qualifiers, field.span);
        field.builtin = Some(builtin);
    }

    /// Applies a redeclaration of `gl_PerVertex`, and returns its variable if it has an instance name.
    pub(super) fn redeclare_per_vertex(
        &mut self,
        header: &BlockHeader,
        id: StructId,
        instance: Option<Name>,
        ty: Type,
    ) -> Option<VariableId> {
        let (stage, storage, span) = (self.language.stage, header.qualifiers.storage, header.name.span);
        let builtin = match (storage, stage) {
            (Storage::Input, Stage::TessControl | Stage::TessEvaluation | Stage::Geometry) => {
                Some(builtins::Variable::In)
            }
            (Storage::Output, Stage::TessControl) => Some(builtins::Variable::Out),
            (Storage::Output, Stage::Vertex | Stage::TessEvaluation | Stage::Geometry) => None,
            _ => {
                self.error(span, format!("a {} shader has no such built-in block", stage.description()));
                return None;
            }
        };
        if instance.map(|name| &self.ast[name.symbol]) != builtin.map(|builtin| builtin.name()) {
            let wanted = builtin
                .map_or("no instance name".to_owned(), |builtin| format!("the instance name `{builtin}[]`"));
            self.error(span, format!("this `gl_PerVertex` must have {wanted}"));
            return None;
        }
        let Some(name) = instance else {
            self.redeclare_loose_outputs(header, id);
            return None;
        };
        self.check_unmentioned(name);
        if self.ast.dimensions(ty).count() > 1 {
            self.error(name.span, "an array of `gl_PerVertex` has only one dimension");
        }
        let variable = Variable {
            name: Some(name.symbol),
            ty,
            qualifiers: header.qualifiers,
            init: None,
            builtin,
            span: name.span,
        };
        let variable = self.ast.variables.push(variable);
        self.scopes.bind_global(name.symbol, Entity::Variable(variable));
        self.check_interface_variable(variable);
        Some(variable)
    }

    /// The members of a `gl_PerVertex` without an instance name are the ordinary built-in variables.
    fn redeclare_loose_outputs(&mut self, header: &BlockHeader, id: StructId) {
        self.defaults.per_vertex_output = Some(header.name.span);
        let language = self.language;
        for (member, _) in builtins::per_vertex_members(&language, Storage::Output) {
            if let Some(symbol) = self.ast.names.get(member.name()) {
                self.check_unmentioned(Name { symbol, span: header.name.span });
            }
        }
        let block_offset = self.ast.layout_value(header.qualifiers.layout, LayoutKey::XfbOffset);
        let mut next_offset = block_offset;
        for field in self.ast.fields_of(id).to_vec() {
            let name = Name { symbol: field.name, span: field.span };
            let mut qualifiers = field.qualifiers;
            qualifiers.flags |= header.qualifiers.flags;
            for key in [LayoutKey::XfbBuffer, LayoutKey::XfbStride, LayoutKey::Stream] {
                self.inherit_layout(
                    &mut qualifiers.layout,
                    key,
                    self.ast.layout_value(header.qualifiers.layout, key),
                );
            }
            next_offset = self.ast.layout_value(qualifiers.layout, LayoutKey::XfbOffset).or(next_offset);
            self.inherit_layout(&mut qualifiers.layout, LayoutKey::XfbOffset, next_offset);
            self.inherit_output_defaults(&mut qualifiers.layout, next_offset.is_some(), field.span);
            // Every member is made of floats. Only an offset on the block captures those that have none of their own.
            next_offset = block_offset
                .and(next_offset)
                .map(|offset| offset.saturating_add(4 * self.ast.facts(field.ty).scalars as u32));
            let variable = Variable {
                name: Some(name.symbol),
                ty: field.ty,
                qualifiers,
                init: None,
                builtin: field.builtin,
                span: name.span,
            };
            let variable = self.ast.variables.push(variable);
            self.scopes.bind_global(name.symbol, Entity::Variable(variable));
        }
    }

    /// Checks the final sizes of the built-in arrays that the shader sizes itself.
    pub(super) fn check_builtin_sizes(&mut self) {
        use builtins::Variable::*;
        if self.ast.arrays.iter().next().is_none() {
            return;
        }
        let blocks = self.ast.structs.ids().flat_map(|id| self.ast.fields_of(id));
        let members = blocks.map(|field| (field.builtin, field.ty, field.span));
        let loose = self
            .ast
            .variables
            .as_slice()
            .iter()
            .map(|variable| (variable.builtin, variable.ty, variable.span));
        let excess = loose.chain(members).find_map(|(builtin, ty, span)| {
            let limit = match builtin? {
                ClipDistance => MaxClipDistances,
                CullDistance => MaxCullDistances,
                TexCoord => MaxTextureCoords,
                _ => return None,
            };
            let (count, most) =
                (self.ast.element_of(ty)?.1?, limit.declaration(&self.ast.language)?.value[0]);
            let builtin = builtin.filter(|_| i64::from(count) > most.into())?;
            Some((span, format!("`{builtin}` has {count} elements here, but `{limit}` is {most}")))
        });
        if let Some((span, message)) = excess {
            self.error(if span.is_none() { self.first_token } else { span }, message);
        }
    }

    fn check_unmentioned(&mut self, name: Name) {
        if let Some(entity) = self.scopes.lookup(name.symbol) {
            let message =
                format!("`gl_PerVertex` must be redeclared before `{}` is used", &self.ast[name.symbol]);
            let earlier = self.declaration_span(entity);
            self.error(name.span, message).note_at(earlier, "it is first mentioned here");
        }
    }
}
