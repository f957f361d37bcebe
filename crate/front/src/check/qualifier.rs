//! The qualifiers before a declaration: collecting them, their order, and where each can stand.

use shaderlens_ast::{LayoutEntry, LayoutKey};
use shaderlens_base::{Extension, Span};
use shaderlens_types::{Flags, ImageKind, Precision, Type};

use super::{Checker, feature};
use crate::word::{Qualifier, StorageWord};

/// The qualifiers of a declaration as they were written.
#[derive(Default)]
pub struct Specifiers {
    /// All of them together; [`Span::NONE`] if there are none.
    pub span: Span,
    pub(super) storage: Option<StorageWord>,
    pub(super) flags: Flags,
    pub(super) precision: Option<Precision>,
    pub(super) layout: Vec<(LayoutEntry, Span)>,
    has_layout: bool,
    /// The furthest place in the fixed order that a qualifier has had.
    place: u8,
}

impl Specifiers {
    pub fn is_empty(&self) -> bool {
        self.span.is_none()
    }

    pub(super) fn layout_value(&self, key: LayoutKey) -> Option<u32> {
        self.layout.iter().find(|(entry, _)| entry.key == key).map(|(entry, _)| entry.value)
    }

    /// Removes `key` from the layout, and returns its value.
    pub(super) fn take_layout(&mut self, key: LayoutKey) -> Option<u32> {
        let value = self.layout_value(key)?;
        self.layout.retain(|(entry, _)| entry.key != key);
        self.has_layout = !self.layout.is_empty();
        Some(value)
    }

    pub fn is_uniform(&self) -> bool {
        self.storage == Some(StorageWord::Uniform)
    }

    /// Whether they declare the type of a buffer reference.
    pub fn is_reference(&self) -> bool {
        self.layout_value(LayoutKey::BufferReference).is_some()
    }
}

/// Where a qualifier stands in the order that versions before ES 3.10 and 4.20 demand.
fn place(qualifier: Qualifier) -> u8 {
    match qualifier {
        Qualifier::Flag(Flags::PRECISE) => 0,
        Qualifier::Flag(Flags::INVARIANT) => 1,
        Qualifier::Flag(flag) if flag.intersects(Flags::INTERPOLATION) => 2,
        Qualifier::Flag(_) | Qualifier::Layout => 3,
        Qualifier::Storage(_) => 4,
        Qualifier::Precision(_) => 5,
    }
}

impl Checker<'_> {
    pub fn add_qualifier(&mut self, specifiers: &mut Specifiers, qualifier: Qualifier, span: Span) {
        specifiers.span = specifiers.span.to(span);
        if place(qualifier) < specifiers.place && !self.language.meets(feature::FREE_QUALIFIER_ORDER) {
            self.unavailable(&[feature::FREE_QUALIFIER_ORDER], "this order of qualifiers", span).note(
                "the fixed order is `invariant`, interpolation, `const` or `centroid`, storage, precision",
            );
        }
        // Drivers take `layout` before or after the interpolation qualifiers.
        if qualifier != Qualifier::Layout {
            specifiers.place = specifiers.place.max(place(qualifier));
        }
        let repeated = match qualifier {
            // `GL_EXT_gpu_shader4` spells a fragment shader's outputs `varying out`.
            Qualifier::Storage(StorageWord::Out)
                if specifiers.storage == Some(StorageWord::Varying)
                    && self.language.enables(Extension::GpuShader4) =>
            {
                specifiers.storage = Some(StorageWord::Out);
                None
            }
            Qualifier::Storage(word) => specifiers.storage.replace(word).map(|_| "storage"),
            Qualifier::Precision(precision) => specifiers.precision.replace(precision).map(|_| "precision"),
            Qualifier::Layout => {
                if std::mem::replace(&mut specifiers.has_layout, true) {
                    self.require(feature::FREE_QUALIFIER_ORDER, "a second `layout`", span);
                }
                None
            }
            Qualifier::Flag(flag) => {
                let earlier = specifiers.flags;
                specifiers.flags |= flag;
                let groups = [
                    (Flags::INTERPOLATION, "interpolation"),
                    (Flags::AUXILIARY, "`centroid`, `sample` or `patch`"),
                    (flag, "such"),
                ];
                groups
                    .into_iter()
                    .find(|&(group, _)| group.contains(flag) && earlier.intersects(group))
                    .map(|(_, kind)| kind)
            }
        };
        if let Some(kind) = repeated {
            self.error(span, format!("a declaration can have only one {kind} qualifier"));
        }
    }

    /// Refuses the keywords in `specifiers` other than `flags` and `storages`, and any layout, on `what`.
    #[inline]
    pub(super) fn allow_only(
        &mut self,
        specifiers: &Specifiers,
        flags: Flags,
        storages: &[StorageWord],
        what: &str,
    ) {
        if !specifiers.is_empty() {
            self.allow_keywords(specifiers, flags, storages, what);
            if specifiers.has_layout {
                self.error(specifiers.span, format!("{what} cannot have a `layout`"));
            }
        }
    }

    /// Refuses the keywords in `specifiers` other than `flags` and `storages` on `what`.
    pub(super) fn allow_keywords(
        &mut self,
        specifiers: &Specifiers,
        flags: Flags,
        storages: &[StorageWord],
        what: &str,
    ) {
        let storage = specifiers.storage.filter(|word| !storages.contains(word)).map(StorageWord::name);
        if let Some(word) = storage.or_else(|| (specifiers.flags - flags).keywords().next()) {
            self.error(specifiers.span, format!("{what} cannot be `{word}`"));
        }
    }

    /// Outside storage blocks, memory qualifiers are for images and references.
    #[inline]
    pub(super) fn check_memory_qualifiers(&mut self, specifiers: &Specifiers, ty: Type) {
        if let Some(word) = (specifiers.flags & Flags::MEMORY).keywords().next() {
            match self.ast.innermost(ty) {
                Type::Image(image) if image.kind == ImageKind::Storage => {}
                Type::Reference(_) | Type::Error => {}
                _ => _ = self.error(specifiers.span, format!("`{word}` is for images and storage blocks")),
            }
        }
    }
}
