//! Layout qualifiers: reading them, and where each applies.

use shaderlens_ast::{ExprId, ExprKind, Layout, LayoutEntry, LayoutKey};
use shaderlens_base::{Extension::*, Requirement, Stage, closest_name};
use shaderlens_types::{ImageFormat, ImageKind, Storage, Type};

use super::{Checker, Name, Specifiers, feature};

/// The highest `location`, `binding`, `set` and their like. Drivers stop far lower.
const HIGHEST_SLOT: u32 = 65_535;

/// What a `layout` stands before.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Target {
    /// A variable, with its type less any array dimensions.
    Variable(Type),
    Block,
    Member,
    /// Nothing: it sets defaults, or describes the stage.
    Defaults,
}

/// The keys that override `key`, or that it overrides.
pub fn rivals(key: LayoutKey) -> std::ops::RangeInclusive<LayoutKey> {
    use LayoutKey::*;
    [
        Shared..=Scalar,
        RowMajor..=ColumnMajor,
        Points..=Isolines,
        EqualSpacing..=FractionalOddSpacing,
        Cw..=Ccw,
        DepthAny..=DepthUnchanged,
    ]
    .into_iter()
    .find(|group| group.contains(&key))
    .unwrap_or(key..=key)
}

fn valid_values(key: LayoutKey) -> std::ops::RangeInclusive<u32> {
    use LayoutKey::*;
    match key {
        Component | Stream | XfbBuffer => 0..=3,
        Index => 0..=HIGHEST_SLOT,
        Vertices => 1..=super::array::MAX_PATCH_VERTICES,
        LocalSizeX | LocalSizeY | LocalSizeZ | Invocations | NumViews => 1..=HIGHEST_SLOT,
        Location | Binding | Set | InputAttachmentIndex | MaxVertices => 0..=HIGHEST_SLOT,
        _ => 0..=i32::MAX as u32,
    }
}

impl Checker<'_> {
    /// Adds `name` or `name = value` to the layout in `specifiers`.
    pub fn add_layout(&mut self, specifiers: &mut Specifiers, name: Name, value: Option<ExprId>) {
        let Some(mut entry) = self.layout_entry(name) else { return };
        let key = entry.key;
        match value {
            Some(value) if key.takes_value() => match self.layout_number(key, value) {
                Some(value) => entry.value = value,
                None => return,
            },
            None if !key.takes_value() => {}
            _ => {
                let needs = if key.takes_value() { "needs a value" } else { "takes no value" };
                self.error(name.span, format!("`{}` {needs}", &self.ast[name.symbol]));
                return;
            }
        }
        let primitives = rivals(LayoutKey::Points);
        if primitives.contains(&key)
            && let Some((earlier, _)) = specifiers
                .layout
                .iter()
                .find(|(earlier, _)| earlier.key != key && primitives.contains(&earlier.key))
        {
            self.error(name.span, format!("`{entry}` contradicts the earlier `{earlier}`"));
        }
        specifiers.layout.retain(|(earlier, _)| !rivals(key).contains(&earlier.key));
        specifiers.layout.push((entry, name.span));
    }

    fn layout_entry(&mut self, name: Name) -> Option<LayoutEntry> {
        let find = |text: &str| match LayoutKey::from_name(text) {
            Some(key) => Some(LayoutEntry { key, value: 0 }),
            None => ImageFormat::from_name(text)
                .map(|format| LayoutEntry { key: LayoutKey::Format, value: format as u32 }),
        };
        let text = &self.ast[name.symbol];
        if let Some(entry) = find(text).or_else(|| find(&text.to_ascii_lowercase()).filter(|_| !self.is_es()))
        {
            return Some(entry);
        }
        let mut known = LayoutKey::ALL
            .iter()
            .map(|key| key.name())
            .chain(ImageFormat::ALL.iter().map(|format| format.name()));
        let near = closest_name(text, &mut known);
        let error = self.error(name.span, format!("there is no layout qualifier called `{text}`"));
        if let Some(near) = near {
            error.fix(format!("use `{near}`"), name.span, near);
        }
        None
    }

    fn layout_number(&mut self, key: LayoutKey, expr: ExprId) -> Option<u32> {
        let (value, span) =
            (self.expect_constant_integer(expr, "a layout qualifier's value")?, self.span(expr));
        let range = valid_values(key);
        let Some(value) = u32::try_from(value).ok().filter(|value| range.contains(value)) else {
            self.error(
                span,
                format!("`{key}` must be from {} to {}, not {value}", range.start(), range.end()),
            );
            return None;
        };
        if matches!(key, LayoutKey::Align | LayoutKey::BufferReferenceAlign) && !value.is_power_of_two() {
            self.error(span, format!("`{key}` must be a power of two, not {value}"));
            return None;
        }
        if !matches!(self.ast[expr].kind, ExprKind::Literal(_)) && !self.is_vulkan() {
            self.require(feature::ENHANCED_LAYOUTS, "a layout value that is not a plain number", span);
        }
        Some(value)
    }

    /// The layout in `specifiers`, less what cannot apply to `target`, which is reported.
    #[inline]
    pub(super) fn layout(&mut self, specifiers: &Specifiers, storage: Storage, target: Target) -> Layout {
        if specifiers.layout.is_empty() {
            return Layout::EMPTY;
        }
        let mut kept = smallvec::SmallVec::<[LayoutEntry; 4]>::new();
        for &(entry, span) in &specifiers.layout {
            match self.layout_needs(entry, specifiers, storage, target) {
                Some(needs)
                    if self.unwarned.meets(needs)
                        || self.require(needs, &format!("`{entry}` here"), span) =>
                {
                    kept.push(entry)
                }
                Some(_) => {}
                None if target == Target::Variable(Type::Error) => {}
                None => {
                    _ = self.error(
                        span,
                        format!("`{entry}` does not apply to {}", self.describe_target(storage, target)),
                    )
                }
            }
        }
        self.ast.layouts.add(kept)
    }

    fn describe_target(&self, storage: Storage, target: Target) -> String {
        let storage = match storage {
            Storage::Input => "an `in`",
            Storage::Output => "an `out`",
            Storage::Uniform => "a `uniform`",
            Storage::Buffer => "a `buffer`",
            _ => "a plain",
        };
        let target = match target {
            Target::Variable(ty) => self.quoted(ty),
            Target::Block => "block".to_owned(),
            Target::Member => "block's member".to_owned(),
            Target::Defaults => "declaration without a variable".to_owned(),
        };
        format!(
            "{storage} {target} in a {} shader of the {} dialect",
            self.language.stage.description(),
            self.language.dialect
        )
    }

    /// What `entry` needs in order to apply to `target`, if it ever can.
    fn layout_needs(
        &self,
        entry: LayoutEntry,
        specifiers: &Specifiers,
        storage: Storage,
        target: Target,
    ) -> Option<Requirement> {
        let needs = match (storage, target) {
            (Storage::Input | Storage::Output, Target::Defaults) => {
                self.stage_layout_needs(entry.key, storage)
            }
            (Storage::Input | Storage::Output, _) => self.interface_layout_needs(entry.key, storage, target),
            (Storage::Uniform | Storage::Buffer, Target::Variable(ty)) => {
                self.uniform_layout_needs(entry, ty)
            }
            (Storage::Uniform | Storage::Buffer, _) => {
                self.block_layout_needs(entry.key, specifiers, storage, target)
            }
            (Storage::Global, Target::Variable(Type::Scalar(_))) if entry.key == LayoutKey::ConstantId => {
                self.vulkan_only()
            }
            _ => None,
        };
        // Vulkan's dialect has no other way to say these, so it has them in every version.
        let is_basic = matches!(
            entry.key,
            LayoutKey::Location | LayoutKey::Binding | LayoutKey::Offset | LayoutKey::Align
        );
        needs.map(|needs| self.vulkan_only().filter(|_| is_basic).unwrap_or(needs))
    }

    pub(super) fn vulkan_only(&self) -> Option<Requirement> {
        self.is_vulkan().then_some(Requirement::new(100, 110, &[]))
    }

    fn interface_layout_needs(
        &self,
        key: LayoutKey,
        storage: Storage,
        target: Target,
    ) -> Option<Requirement> {
        use LayoutKey::*;
        let (needs, stage) = (Requirement::new, self.language.stage);
        let is_fragment_output = (stage, storage) == (Stage::Fragment, Storage::Output);
        let faces_the_api = is_fragment_output || (stage, storage) == (Stage::Vertex, Storage::Input);
        Some(match key {
            Location if faces_the_api => needs(300, 330, &[ExplicitAttribLocation, SeparateShaderObjects]),
            Location if target == Target::Member => needs(310, 440, &[EnhancedLayouts]),
            Location => needs(310, 410, &[SeparateShaderObjects]),
            Component if target != Target::Block => feature::ENHANCED_LAYOUTS,
            Index if is_fragment_output => needs(0, 330, &[BlendFuncExtended, ExplicitAttribLocation]),
            XfbBuffer | XfbOffset | XfbStride if storage == Storage::Output && !is_fragment_output => {
                feature::ENHANCED_LAYOUTS
            }
            Stream if (stage, storage) == (Stage::Geometry, Storage::Output) => needs(0, 400, &[GpuShader5]),
            // The redeclaration of the built-in that these belong to checks the rest.
            OriginUpperLeft | PixelCenterInteger | DepthAny | DepthGreater | DepthLess | DepthUnchanged
                if stage == Stage::Fragment =>
            {
                needs(100, 110, &[])
            }
            _ => return None,
        })
    }

    fn uniform_layout_needs(&self, entry: LayoutEntry, ty: Type) -> Option<Requirement> {
        let needs = Requirement::new;
        let is_image = |kind| matches!(ty, Type::Image(image) if image.kind == kind);
        match entry.key {
            LayoutKey::Location if ty != Type::AtomicCounter => {
                Some(needs(310, 430, &[ExplicitUniformLocation]))
            }
            LayoutKey::Binding | LayoutKey::Offset if ty == Type::AtomicCounter => Some(needs(100, 110, &[])),
            LayoutKey::Binding if ty.is_opaque() => Some(needs(310, 420, &[Pack420])),
            LayoutKey::Set if ty.is_opaque() => self.vulkan_only(),
            LayoutKey::InputAttachmentIndex if is_image(ImageKind::Subpass) => self.vulkan_only(),
            LayoutKey::Format if is_image(ImageKind::Storage) => {
                Some(needs(if ImageFormat::ALL[entry.value as usize].is_basic() { 100 } else { 0 }, 110, &[]))
            }
            _ => None,
        }
    }

    fn block_layout_needs(
        &self,
        key: LayoutKey,
        specifiers: &Specifiers,
        storage: Storage,
        target: Target,
    ) -> Option<Requirement> {
        use LayoutKey::*;
        let needs = Requirement::new;
        let is_push_constant = specifiers.layout_value(PushConstant).is_some();
        let is_bound = target == Target::Block && !is_push_constant;
        match key {
            RowMajor | ColumnMajor => Some(feature::UNIFORM_BLOCKS),
            Offset if target == Target::Member => Some(feature::ENHANCED_LAYOUTS),
            Align if target != Target::Defaults => Some(feature::ENHANCED_LAYOUTS),
            _ if target == Target::Member => None,
            Shared | Packed | Std140 => Some(feature::UNIFORM_BLOCKS),
            Std430 if storage == Storage::Buffer || is_push_constant => Some(feature::UNIFORM_BLOCKS),
            Std430 if !self.is_vulkan() => None,
            Std430 | Scalar => Some(needs(0, 0, &[ScalarBlockLayout])),
            Binding if is_bound && storage == Storage::Buffer => {
                Some(needs(310, 420, &[Pack420, StorageBufferObject]))
            }
            Binding if is_bound => Some(needs(310, 420, &[Pack420])),
            Set if is_bound => self.vulkan_only(),
            PushConstant if target == Target::Block && storage == Storage::Uniform => self.vulkan_only(),
            BufferReference | BufferReferenceAlign
                if target == Target::Block && storage == Storage::Buffer =>
            {
                Some(needs(0, 0, &[shaderlens_base::Extension::BufferReference]))
            }
            _ => None,
        }
    }

    /// Adds `key = value` to `layout`, unless it has that key or there is no value.
    pub(super) fn inherit_layout(&mut self, layout: &mut Layout, key: LayoutKey, value: Option<u32>) {
        if value.is_some() && !self.ast.layout_has(*layout, key) {
            *layout = self.ast.layout_with(*layout, key, value);
        }
    }
}
