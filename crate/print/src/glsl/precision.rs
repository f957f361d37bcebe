//! Follows the `precision` statements of the text being printed, to tell when a declaration needs a qualifier.

use shaderlens_ast::Qualifiers;
use shaderlens_base::{Language, Stage};
use shaderlens_types::{Dim, Image, ImageKind, Precision, Scalar, Type};

pub struct DefaultPrecisions {
    is_es: bool,
    /// The defaults of all open scopes, the innermost last.
    defaults: Vec<(Type, Precision)>,
    scope_start: usize,
}

impl DefaultPrecisions {
    pub fn new(language: &Language) -> Self {
        let is_es = language.version.is_es();
        let mut defaults = Vec::new();
        if is_es {
            let sampler = |dim| (Type::Image(Image::new(ImageKind::Combined, dim)), Precision::Low);
            defaults.extend([Dim::D2, Dim::Cube, Dim::External].map(sampler));
            defaults.push((Type::AtomicCounter, Precision::High));
            match language.stage {
                Stage::Fragment => defaults.push((Type::INT, Precision::Medium)),
                _ => defaults.extend([(Type::INT, Precision::High), (Type::FLOAT, Precision::High)]),
            }
        }
        Self { is_es, defaults, scope_start: 0 }
    }

    /// Opens a scope, and returns what [`leave`](Self::leave) needs.
    pub fn enter(&mut self) -> usize {
        std::mem::replace(&mut self.scope_start, self.defaults.len())
    }

    pub fn leave(&mut self, outer_start: usize) {
        self.defaults.truncate(std::mem::replace(&mut self.scope_start, outer_start));
    }

    pub fn set(&mut self, ty: Type, precision: Precision) {
        match self.defaults[self.scope_start..].iter_mut().find(|(known, _)| *known == ty) {
            Some((_, default)) => *default = precision,
            None => self.defaults.push((ty, precision)),
        }
    }

    /// The qualifier to write on a declaration whose elements have type `ty`.
    pub fn to_write(&self, ty: Type, qualifiers: &Qualifiers) -> Option<Precision> {
        let key = match ty.scalar() {
            _ if !ty.takes_precision() => return None,
            Some(Scalar::Float) => Type::FLOAT,
            Some(_) => Type::INT,
            None => ty,
        };
        let stated = self.defaults.iter().rfind(|(known, _)| *known == key).map(|&(_, precision)| precision);
        let default = stated.or((!self.is_es).then_some(Precision::High));
        qualifiers
            .precision
            .filter(|&precision| qualifiers.precision_is_written || Some(precision) != default)
    }
}
