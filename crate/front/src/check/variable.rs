//! Declarations of variables.

use shaderlens_ast::{Constness, ExprId, ExprKind, LayoutKey, Qualifiers, StmtKind, Variable, VariableId};
use shaderlens_base::{Extension, Profile, Requirement, Span, Stage};
use shaderlens_types::{Flags, ImageKind, Scalar, Storage, StructId, Type};

use super::layout::Target;
use super::scope::Entity;
use super::{Checker, Name, Specifiers, feature};
use crate::word::StorageWord;

impl Checker<'_> {
    pub fn declare_variable(
        &mut self,
        specifiers: &Specifiers,
        name: Name,
        ty: Type,
        init: Option<ExprId>,
    ) -> VariableId {
        let mut ty = self.check_not_void(ty, name.span);
        let mut qualifiers = self.variable_qualifiers(specifiers, ty);
        if qualifiers.storage != Storage::Local
            && init.is_none()
            && self.ast[name.symbol].starts_with("gl_")
            && let Some(builtin) = self.redeclare_builtin(name, ty, qualifiers)
        {
            return builtin;
        }
        self.declare_precision(&mut qualifiers, specifiers, ty, name.span);
        let init = match init {
            Some(init) => {
                let init = self.initialize(name, &mut ty, qualifiers, init);
                if let Type::Array(_) = ty {
                    self.supersede(name, ty, qualifiers);
                }
                Some(init)
            }
            None => {
                if let Some(earlier) = self.sized_again(name, ty, qualifiers) {
                    return earlier;
                }
                ty = self.check_uninitialized(name, ty, qualifiers);
                None
            }
        };
        let id = self.ast.variables.push(Variable {
            name: Some(name.symbol),
            ty,
            qualifiers,
            init,
            builtin: None,
            span: name.span,
        });
        self.declare(name, Entity::Variable(id));
        if qualifiers.storage != Storage::Local || ty.scalar().is_none_or(|scalar| scalar.bits() < 32) {
            self.check_storable(id);
        }
        id
    }

    #[inline]
    pub(super) fn check_not_void(&mut self, ty: Type, span: Span) -> Type {
        if ty == Type::Void {
            self.error(span, "only a function's result can be `void`");
            return Type::Error;
        }
        ty
    }

    #[inline]
    fn variable_qualifiers(&mut self, specifiers: &Specifiers, ty: Type) -> Qualifiers {
        let private = Flags::CONST | Flags::PRECISE | Flags::NONUNIFORM | Flags::MEMORY;
        self.check_memory_qualifiers(specifiers, ty);
        if !self.at_top_level() {
            self.allow_only(specifiers, private, &[], "a local variable");
            return Qualifiers { flags: specifiers.flags, ..Qualifiers::default() };
        }
        let storage = self.global_storage(specifiers);
        match storage {
            Storage::Input | Storage::Output => self.check_interface_qualifiers(specifiers, storage),
            Storage::Global => {
                self.allow_keywords(specifiers, private, &[], "a variable that is neither `in` nor `out`")
            }
            Storage::Shared => {
                self.allow_keywords(specifiers, Flags::PRECISE, StorageWord::ALL, "a `shared` variable")
            }
            Storage::Buffer => {
                _ = self.error(specifiers.span, "a `buffer` variable must be a member of a block")
            }
            _ => self.allow_keywords(
                specifiers,
                Flags::MEMORY | Flags::PRECISE | Flags::NONUNIFORM,
                StorageWord::ALL,
                "a uniform",
            ),
        }
        let layout = self.layout(specifiers, storage, Target::Variable(self.ast.innermost(ty)));
        if self.ast.layout_has(layout, LayoutKey::ConstantId)
            && (!specifiers.flags.contains(Flags::CONST) || matches!(ty, Type::Array(_)))
        {
            self.error(specifiers.span, "`constant_id` is for a `const` scalar");
        }
        Qualifiers { storage, flags: specifiers.flags, layout, ..Qualifiers::default() }
    }

    /// What the storage qualifier of a top-level declaration means in this stage.
    pub(super) fn global_storage(&mut self, specifiers: &Specifiers) -> Storage {
        let (Some(word), stage, span) = (specifiers.storage, self.language.stage, specifiers.span) else {
            return Storage::Global;
        };
        let (storage, is_allowed) = match word {
            StorageWord::Attribute => (Storage::Input, stage == Stage::Vertex),
            StorageWord::Varying if stage == Stage::Fragment => (Storage::Input, true),
            StorageWord::Varying => (Storage::Output, stage == Stage::Vertex),
            StorageWord::In => (Storage::Input, true),
            StorageWord::Out => (Storage::Output, true),
            StorageWord::InOut => (Storage::Global, false),
            StorageWord::Uniform => (Storage::Uniform, true),
            StorageWord::Buffer => (Storage::Buffer, true),
            StorageWord::Shared => (Storage::Shared, stage == Stage::Compute),
        };
        let version = self.language.version;
        match word {
            _ if !is_allowed => {
                _ = self
                    .error(span, format!("a {} shader cannot have `{word}` variables", stage.description()))
            }
            StorageWord::In | StorageWord::Out
                if !self.has_in_out() && specifiers.layout_value(LayoutKey::NumViews).is_none() =>
            {
                let older =
                    if storage == Storage::Input && stage == Stage::Vertex { "attribute" } else { "varying" };
                self.unavailable(&[feature::IN_OUT], &format!("`{word}` outside a parameter list"), span)
                    .note(format!("this version has `{older}`, and `gl_FragColor` for a fragment's colour"));
            }
            StorageWord::Attribute | StorageWord::Varying
                if version.profile == Profile::Core && version.number >= 420 =>
            {
                let newer = if storage == Storage::Input { "in" } else { "out" };
                self.error(
                    span,
                    format!("`{word}` no longer exists in `#version {version}`; write `{newer}`"),
                );
            }
            StorageWord::Varying
                if self.at_least(0, 130)
                    && specifiers.flags.intersects(Flags::INTERPOLATION)
                    && !self.language.enables(Extension::GpuShader4) =>
            {
                self.warning(
                    span,
                    "interpolation qualifiers are for `in` and `out`; some drivers refuse them on `varying`",
                );
            }
            _ => {}
        }
        storage
    }

    /// Checks an initialiser, and gives `ty` the sizes that it leaves to it.
    fn initialize(&mut self, name: Name, ty: &mut Type, qualifiers: Qualifiers, init: ExprId) -> ExprId {
        *ty = self.sized_like(*ty, init).unwrap_or(Type::Error);
        if *ty == Type::Error
            || self.ty(init) == Type::Error
            || !self.check_whole_value(*ty, "initialised", name.span)
        {
            if qualifiers.flags.contains(Flags::CONST) || self.is_unsized(*ty) {
                *ty = Type::Error;
            }
            return init;
        }
        let init = self.coerce(init, *ty, &|this| format!("`{}`", &this.ast[name.symbol]));
        self.lend_precision(init, qualifiers.precision);
        let is_const = qualifiers.flags.contains(Flags::CONST);
        let is_valid = self.ty(init) != Type::Error
            && (qualifiers.storage == Storage::Local && !is_const
                || self.check_constant_initializer(qualifiers, init));
        if is_const && !is_valid {
            *ty = Type::Error;
        }
        init
    }

    /// Checks the initialiser of a constant or of a variable outside functions.
    fn check_constant_initializer(&mut self, qualifiers: Qualifiers, init: ExprId) -> bool {
        let (constness, span) = (self.ast[init].constness, self.span(init));
        let is_const = qualifiers.flags.contains(Flags::CONST);
        let what = match qualifiers.storage {
            Storage::Input | Storage::Output | Storage::Shared | Storage::Buffer => {
                self.error(span, "only constants, uniforms and plain variables can have an initialiser");
                return false;
            }
            Storage::Uniform
                if !self.require(Requirement::new(0, 120, &[]), "an initialiser for a uniform", span) =>
            {
                return false;
            }
            _ if constness == Constness::Constant => return true,
            Storage::Uniform => "a uniform's initialiser",
            _ if self.ast.layout_has(qualifiers.layout, LayoutKey::ConstantId) => {
                "the default of a specialisation constant"
            }
            _ if constness == Constness::Specialization => return true,
            Storage::Local if self.language.meets(feature::PACK_420) => return true,
            _ if is_const => "the initialiser of a `const` variable",
            _ if !self.is_es() || self.language.enables(Extension::NonConstantGlobalInitializers) => {
                return true;
            }
            // Much Shadertoy code dates from WebGL 1.
            _ if (self.is_shadertoy || !self.at_least(300, 0)) && self.reads_only_globals(init) => {
                self.warning(span, "this initialiser is not a constant expression; WebGL 1 accepts it, but other drivers may not");
                return true;
            }
            _ => "in GLSL ES, the initialiser of a global variable",
        };
        self.not_constant(init, what);
        false
    }

    /// Whether `init` only computes with uniforms and plain global variables.
    fn reads_only_globals(&self, init: ExprId) -> bool {
        let mut is_plain = !self.ast.has_side_effects(init);
        self.ast.walk_expr(init, |expr| {
            is_plain &= !matches!(self.ast[expr].kind, ExprKind::Variable(id) if !matches!(self.ast[id].qualifiers.storage, Storage::Uniform | Storage::Global));
            is_plain
        });
        is_plain
    }

    /// On the desktop, an array without a size can be declared again with one. Gives that array.
    #[inline]
    fn sized_again(&mut self, name: Name, ty: Type, qualifiers: Qualifiers) -> Option<VariableId> {
        let Some(Entity::Variable(earlier)) = self.scopes.lookup_innermost(name.symbol) else { return None };
        let variable = self.ast[earlier];
        let sizes_it = self.is_unsized(variable.ty)
            && !self.is_unsized(ty)
            && self.fill_sizes(variable.ty, ty).is_some();
        (sizes_it
            && !self.is_es()
            && (variable.qualifiers.storage, variable.qualifiers.flags)
                == (qualifiers.storage, qualifiers.flags))
            .then(|| {
                self.resize_variable(earlier, ty, name.span);
                earlier
            })
    }

    /// Frees `name` if it is that of an array which this declaration gives a size and an initialiser. A variable
    /// has its initialiser where it is first declared, so the earlier one stays apart, under another name. That
    /// would change the meaning only if a function, or the application, knew it.
    fn supersede(&mut self, name: Name, ty: Type, qualifiers: Qualifiers) {
        let Some(earlier) = self.sized_again(name, ty, qualifiers) else { return };
        if qualifiers.storage == Storage::Local
            || qualifiers.storage == Storage::Global && !self.is_mentioned(earlier, self.ast.exprs.len())
        {
            self.ast[earlier].name = Some(self.ast.fresh_name("superseded"));
            self.scopes.unbind(name.symbol);
        }
    }

    #[inline]
    fn check_uninitialized(&mut self, name: Name, ty: Type, qualifiers: Qualifiers) -> Type {
        if qualifiers.flags.contains(Flags::CONST) {
            self.error(
                name.span,
                format!("`{}` is `const`, so it needs an initialiser", &self.ast[name.symbol]),
            );
            return Type::Error;
        }
        self.check_sized(ty, usize::from(self.may_leave_size_open(qualifiers)), name.span)
    }

    /// Whether the outermost size of an array with `qualifiers` can be left to its use or to the stage.
    #[inline]
    pub(super) fn may_leave_size_open(&self, qualifiers: Qualifiers) -> bool {
        let is_resource = matches!(qualifiers.storage, Storage::Uniform | Storage::Buffer);
        !self.is_es()
            || self.counts_vertices(qualifiers)
            || is_resource && self.language.enables(Extension::NonUniformQualifier)
    }

    /// Checks that a variable's type can have its storage.
    fn check_storable(&mut self, id: VariableId) {
        let Variable { ty, qualifiers, span, .. } = self.ast[id];
        let (facts, element) = (self.ast.facts(ty), self.ast.innermost(ty));
        let is_private = matches!(qualifiers.storage, Storage::Local | Storage::Global);
        match qualifiers.storage {
            _ if ty == Type::Error => {}
            _ if element == Type::RayQuery => {
                if !is_private {
                    self.error(span, "a ray query can only be a plain variable or a parameter");
                }
            }
            Storage::Uniform => self.check_uniform(id),
            _ if facts.has_opaque => {
                _ = self.error(
                    span,
                    format!("{} is opaque, so it can only be a uniform or a parameter", self.quoted(ty)),
                )
            }
            Storage::Input | Storage::Output => self.check_interface_variable(id),
            _ => {
                let lacking = Scalar::ALL.iter().find(|&&scalar| {
                    !self.has_arithmetic(scalar) && facts.has_scalar(|found| found == scalar)
                });
                if let Some(&scalar) = lacking {
                    self.require_arithmetic(scalar, "a plain variable of", span);
                }
            }
        }
    }

    fn check_uniform(&mut self, id: VariableId) {
        let Variable { ty, qualifiers: Qualifiers { layout, flags, .. }, span, .. } = self.ast[id];
        let image = match self.ast.innermost(ty) {
            Type::AtomicCounter => return self.place_counter(id),
            Type::Image(image) => image,
            _ => return,
        };
        let problem = match (image.kind, self.ast.layout_format(layout)) {
            (ImageKind::Subpass, _) if self.language.stage != Stage::Fragment => {
                "only a fragment shader has subpass inputs"
            }
            (ImageKind::Subpass, _) if !self.ast.layout_has(layout, LayoutKey::InputAttachmentIndex) => {
                "a subpass input needs `layout(input_attachment_index = ...)`"
            }
            (ImageKind::Storage, Some(format)) if format.scalar() != image.scalar => {
                "this image's format and its type disagree on what a texel holds"
            }
            (ImageKind::Storage, None)
                if self.is_es()
                    && !self.language.enables(Extension::ImageLoadFormatted)
                    && !(self.is_vulkan() && flags.contains(Flags::WRITEONLY)) =>
            {
                "an image needs a format, such as `layout(rgba8)`"
            }
            (ImageKind::Storage, Some(format))
                if self.is_es()
                    && !format.name().starts_with("r32")
                    && !flags.intersects(Flags::READONLY | Flags::WRITEONLY) =>
            {
                "in GLSL ES, an image must be `readonly` or `writeonly` unless its format is `r32f`, `r32i` or `r32ui`"
            }
            _ => return,
        };
        self.error(span, problem);
    }

    /// Gives an atomic counter the offset after the last one of its binding, unless it has its own.
    fn place_counter(&mut self, id: VariableId) {
        let Variable { ty, qualifiers: Qualifiers { mut layout, .. }, span, .. } = self.ast[id];
        let Some(binding) = self.ast.layout_value(layout, LayoutKey::Binding) else {
            self.error(span, "an atomic counter needs `layout(binding = ...)`");
            return;
        };
        let next = self.defaults.counter_offsets.get(&binding).copied();
        let offset = self.ast.layout_value(layout, LayoutKey::Offset).or(next).unwrap_or(0);
        if !offset.is_multiple_of(4) || self.is_unsized(ty) {
            self.error(span, "atomic counters need a known number, and an offset that is a multiple of 4");
        }
        self.defaults
            .counter_offsets
            .insert(binding, offset.saturating_add(4 * self.ast.facts(ty).scalars as u32));
        self.inherit_layout(&mut layout, LayoutKey::Offset, Some(offset));
        self.ast[id].qualifiers.layout = layout;
    }

    /// A type with no variable after it.
    pub fn empty_declaration(
        &mut self,
        specifiers: &Specifiers,
        ty: Type,
        defines: Option<StructId>,
        span: Span,
    ) -> StmtKind {
        let mut qualifiers = self.variable_qualifiers(specifiers, ty);
        if specifiers.precision.is_some() {
            self.declare_precision(&mut qualifiers, specifiers, ty, span);
        }
        if self.is_es() {
            self.check_sized(ty, 0, span);
        }
        let value = |key| self.ast.layout_value(qualifiers.layout, key);
        if let (Type::AtomicCounter, Some(binding), Some(offset)) =
            (ty, value(LayoutKey::Binding), value(LayoutKey::Offset))
        {
            self.defaults.counter_offsets.insert(binding, offset);
        }
        defines.map_or(StmtKind::Empty, |_| StmtKind::Declare { defines, variables: Default::default() })
    }
}
