//! Indexing, members, swizzles and `.length()`.

use shaderlens_ast::{ArraySize, Constness, ExprId, ExprKind, PrecisionSource, Swizzle};
use shaderlens_base::{Extension, Span, Stage, closest_name};
use shaderlens_types::{ImageKind, Storage, StructId, Type};

use super::{Checker, Name, feature};

impl Checker<'_> {
    pub fn index(&mut self, base: ExprId, index: ExprId, span: Span) -> ExprId {
        self.check_value(index);
        let ty = self.indexed_type(base, index, span).unwrap_or(Type::Error);
        self.node(ExprKind::Index(base, index), ty, span)
    }

    fn indexed_type(&mut self, base: ExprId, index: ExprId, span: Span) -> Option<Type> {
        let (ty, index_span) = (self.ty(base), self.span(index));
        match self.ty(index) {
            Type::Scalar(scalar) if scalar.is_integer() => {}
            Type::Error => return None,
            other => {
                self.type_error(
                    index_span,
                    format!("an index must be an integer, not {}", self.quoted(other)),
                    &[(index, Type::INT)],
                );
                return None;
            }
        }
        let Some((element, count)) = self.ast.element_of(ty) else {
            match ty {
                Type::Error => {}
                Type::Reference(_) => {
                    self.check_reference_arithmetic(ty, span);
                    return Some(ty);
                }
                _ => {
                    _ = self.error(
                        span,
                        format!(
                            "{} cannot be indexed: it is not an array, a matrix or a vector",
                            self.quoted(ty)
                        ),
                    )
                }
            }
            return None;
        };
        let is_specialized =
            matches!(ty, Type::Array(id) if matches!(self.ast[id].size, ArraySize::Specialized(..)));
        match (self.ast.constant_integer(index), count.filter(|_| !is_specialized)) {
            (Some(value), count) if value < 0 || value >= count.unwrap_or(i32::MAX as u32).into() => {
                self.error(index_span, format!("the index {value} is out of range for {}", self.quoted(ty)));
                return None;
            }
            (Some(value), _) if count.is_none() => self.note_index(base, value as u32, index_span),
            (None, _) if matches!(ty, Type::Array(_)) => {
                self.check_dynamic_index(base, index, count.is_none())
            }
            _ => {}
        }
        Some(element)
    }

    /// Checks an array index that is not a constant expression.
    fn check_dynamic_index(&mut self, base: ExprId, index: ExprId, is_unsized: bool) {
        let span = self.span(index);
        if is_unsized {
            self.note_dynamic_index(base, span);
        }
        let Some(root) = self.ast.root_variable(base) else { return };
        let (storage, element) = (self.ast[root].qualifiers.storage, self.ast.innermost(self.ty(base)));
        let is_block = matches!(element, Type::Struct(id) if self.ast[id].block.is_some());
        let is_image = matches!(element, Type::Image(image) if image.kind == ImageKind::Storage);
        let is_relaxed = self.is_vulkan() || self.ast[index].constness == Constness::Specialization;
        if storage == Storage::Output
            && self.language.stage == Stage::Fragment
            && self.at_least(300, 0)
            && self.ast[root].builtin.is_none()
        {
            self.not_constant(index, "the index of a fragment output");
        } else if is_relaxed || self.language.enables(Extension::NonUniformQualifier) {
        } else if self.is_es() && (is_image || is_block && storage == Storage::Buffer) {
            self.not_constant(index, "an index among images or storage blocks");
        } else if is_block && storage == Storage::Uniform {
            self.require(feature::GPU_SHADER_5, "an index among uniform blocks that is not constant", span);
        } else if matches!(element, Type::Image(_)) && !is_image && self.at_least(300, 130) {
            self.require(feature::GPU_SHADER_5, "an index among samplers that is not constant", span);
        }
    }

    /// `base.name`
    pub fn select(&mut self, base: ExprId, name: Name, span: Span) -> ExprId {
        let found = match self.ty(base) {
            Type::Struct(id) | Type::Reference(id) => {
                self.find_member(id, name).map(|index| self.member_node(base, index, span))
            }
            Type::Vector(..) | Type::Scalar(_) => self.swizzle(base, name, span),
            Type::Error => None,
            other => {
                let message = format!(
                    "{} has no members, so `.{}` does not apply",
                    self.quoted(other),
                    &self.ast[name.symbol]
                );
                let is_length = &self.ast[name.symbol] == "length" && self.ast.element_of(other).is_some();
                let error = self.error(name.span, message);
                if is_length {
                    error.fix("call `length()`", Span::at(name.span.end), "()");
                }
                None
            }
        };
        found.unwrap_or_else(|| self.error_node(&[base], span))
    }

    fn find_member(&mut self, id: StructId, name: Name) -> Option<u32> {
        if let Some(index) = self.member_position(id, name.symbol) {
            return Some(index);
        }
        let fields = if self.diagnostics.is_full() { &[] } else { self.ast.fields_of(id) };
        let text = &self.ast[name.symbol];
        let near =
            closest_name(text, &mut fields.iter().map(|field| &self.ast[field.name])).map(str::to_owned);
        let error =
            self.error(name.span, format!("{} has no member called `{text}`", self.quoted(Type::Struct(id))));
        if let Some(near) = near {
            error.fix(format!("use `{near}`"), name.span, near);
        }
        None
    }

    pub(super) fn member_node(&mut self, base: ExprId, index: u32, span: Span) -> ExprId {
        let (Type::Struct(id) | Type::Reference(id)) = self.ty(base) else {
            return self.error_node(&[base], span);
        };
        let field = self.ast.fields_of(id)[index as usize];
        let member = self.node(ExprKind::Member(base, index), field.ty, span);
        self.set_precision(member, field.qualifiers.precision, PrecisionSource::Declaration);
        member
    }

    fn swizzle(&mut self, base: ExprId, name: Name, span: Span) -> Option<ExprId> {
        let (ty, letters) = (self.ty(base), &self.ast[name.symbol]);
        let Some(swizzle) = Swizzle::parse(letters) else {
            let message = format!(
                "`{letters}` is not a swizzle: it takes one to four letters of `xyzw`, of `rgba` or of `stpq`"
            );
            self.error(name.span, message);
            return None;
        };
        if let Some(lane) = swizzle.lanes().iter().position(|&lane| usize::from(lane) >= ty.components()) {
            let message = format!("{} has no component `{}`", self.quoted(ty), &letters[lane..=lane]);
            self.error(name.span, message);
            return None;
        }
        if matches!(ty, Type::Scalar(_)) {
            self.require(feature::PACK_420, "a swizzle of a scalar", span);
        }
        Some(self.node(
            ExprKind::Swizzle(base, swizzle),
            Type::vector(ty.scalar()?, swizzle.lanes().len() as u8),
            span,
        ))
    }

    /// `base.name(arguments)`
    pub fn method(&mut self, base: ExprId, name: Name, arguments: &[ExprId], span: Span) -> ExprId {
        let ty = self.ty(base);
        let is_valid = match ty {
            Type::Error => false,
            _ if &self.ast[name.symbol] != "length" || !arguments.is_empty() => {
                self.error(name.span, "the only method is `.length()`, and it takes no arguments");
                false
            }
            Type::Array(_) => {
                self.require(feature::ARRAY_VALUES, "`.length()`", span) && self.check_has_length(base, span)
            }
            Type::Vector(..) | Type::Matrix(..) => {
                self.require(feature::PACK_420, "`.length()` of a vector or matrix", span)
            }
            _ => {
                self.error(span, format!("{} has no `.length()`", self.quoted(ty)));
                false
            }
        };
        let length = self.node(ExprKind::Length(base), if is_valid { Type::INT } else { Type::Error }, span);
        if is_valid {
            self.evaluate_length(length, base);
        }
        length
    }

    /// `nonuniformEXT(arguments)`
    pub fn non_uniform(&mut self, arguments: &[ExprId], span: Span) -> ExprId {
        let &[operand] = arguments else {
            self.error(span, "`nonuniformEXT` takes one argument");
            return self.error_node(arguments, span);
        };
        if matches!(self.ty(operand), Type::Void | Type::String) {
            self.error(span, "`nonuniformEXT` takes a value");
            return self.error_node(arguments, span);
        }
        self.node(ExprKind::NonUniform(operand), self.ty(operand), span)
    }
}
