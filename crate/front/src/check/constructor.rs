//! Constructors and initialiser lists.

use shaderlens_ast::{ArraySize, ExprId, ExprKind};
use shaderlens_base::{Extension, Span};
use shaderlens_types::{Image, ImageKind, Scalar, Type};
use smallvec::SmallVec;

use super::{Checker, feature};

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

fn is_address(ty: Type) -> bool {
    matches!(ty, Type::Scalar(Scalar::Uint64) | Type::Vector(Scalar::Uint, 2))
}

impl Checker<'_> {
    pub fn construct(&mut self, ty: Type, arguments: &[ExprId], span: Span) -> ExprId {
        if ty == Type::Error || self.any_failed(arguments) {
            return self.error_node(arguments, span);
        }
        if matches!(ty, Type::Array(_) | Type::Struct(_)) {
            return self.aggregate(ExprKind::Construct, ty, arguments, span);
        }
        arguments.iter().for_each(|&argument| self.check_value(argument));
        let problem = match (ty, arguments) {
            (_, &[argument]) if self.is_address_cast(ty, self.ty(argument), span) => None,
            (Type::Scalar(_) | Type::Vector(..) | Type::Matrix(..), _) => {
                self.numeric_problem(ty, arguments, span)
            }
            (Type::Image(image), _) if image.kind == ImageKind::Combined && self.is_vulkan() => {
                self.sampler_problem(image, arguments, span)
            }
            _ => Some((span, format!("{} cannot be constructed from this", self.quoted(ty)))),
        };
        if let Some((span, message)) = &problem {
            self.error(*span, message);
        }
        let list = self.ast.expr_lists.add(arguments.iter().copied());
        let node =
            self.node(ExprKind::Construct(list), if problem.is_some() { Type::Error } else { ty }, span);
        if let (&[argument], None) = (arguments, problem)
            && matches!(self.ty(argument), Type::Reference(_))
            && is_address(ty)
        {
            self.evaluate_address(node, argument);
        }
        node
    }

    /// Whether `to(from)` turns an address into a reference or a handle, or back.
    #[inline]
    fn is_address_cast(&mut self, to: Type, from: Type, span: Span) -> bool {
        let address = match (to, from) {
            (Type::Reference(_), Type::Reference(_)) => return true,
            (Type::AccelerationStructure, _) => return is_address(from),
            (Type::Reference(_), address) | (address, Type::Reference(_)) => address,
            _ => return false,
        };
        if matches!(address, Type::Vector(..)) && is_address(address) {
            let needs = shaderlens_base::Requirement::new(0, 0, &[Extension::BufferReferenceUvec2]);
            self.require(needs, "a conversion between a reference and `uvec2`", span);
        }
        is_address(address)
    }

    fn numeric_problem(&mut self, ty: Type, arguments: &[ExprId], span: Span) -> Option<(Span, String)> {
        let (wanted, mut given) = (ty.components(), 0);
        for &argument in arguments {
            let (part, at) = (self.ty(argument), self.span(argument));
            if part.components() == 0 {
                return Some((at, format!("`{ty}` cannot be constructed from {}", self.quoted(part))));
            } else if given >= wanted {
                return Some((
                    at,
                    format!("this argument is one too many: `{ty}` has {}", counted(wanted, "component")),
                ));
            } else if matches!((ty, part), (Type::Matrix(..), Type::Matrix(..))) {
                self.require(
                    shaderlens_base::Requirement::new(100, 120, &[]),
                    "constructing a matrix from a matrix",
                    at,
                );
                return (arguments.len() > 1).then(|| {
                    (at, "a matrix that is made from a matrix takes no other arguments".to_owned())
                });
            }
            given += part.components();
        }
        (given < wanted && given != 1 || given == 0).then(|| {
            (span, format!("`{ty}` needs {}, but these arguments give {given}", counted(wanted, "component")))
        })
    }

    fn sampler_problem(&self, image: Image, arguments: &[ExprId], span: Span) -> Option<(Span, String)> {
        let texture = Type::Image(Image { kind: ImageKind::Texture, shadow: false, ..image });
        let fits = matches!(*arguments, [first, second] if self.ty(first) == texture && matches!(self.ty(second), Type::Sampler { .. }));
        (!fits).then(|| (span, format!("`{image}` is constructed from a `{texture}` and a `sampler`")))
    }

    /// The type of part `index` of an initialiser list for `ty`.
    pub fn part_type(&self, ty: Type, index: usize) -> Option<Type> {
        match ty {
            Type::Struct(id) => self.ast.fields_of(id).get(index).map(|field| field.ty),
            _ => self.ast.element_of(ty).map(|(element, _)| element),
        }
    }

    pub fn initializer_list(&mut self, ty: Type, parts: &[ExprId], span: Span) -> ExprId {
        if ty == Type::Error || !self.require(feature::PACK_420, "an initialiser list in braces", span) {
            return self.error_node(parts, span);
        }
        self.aggregate(ExprKind::InitializerList, ty, parts, span)
    }

    /// A value that is given part by part. Sizes that `ty` lacks are taken from the parts.
    fn aggregate(
        &mut self,
        kind: fn(shaderlens_base::List<ExprId>) -> ExprKind,
        mut ty: Type,
        parts: &[ExprId],
        span: Span,
    ) -> ExprId {
        if let (Type::Array(id), Some(&first)) = (ty, parts.first()) {
            let array = self.ast[id];
            let Some(element) = self.sized_like(array.element, first) else {
                return self.error_node(parts, span);
            };
            let size = if array.size == ArraySize::Unsized {
                ArraySize::Fixed(parts.len() as u32)
            } else {
                array.size
            };
            ty = self.array_of(element, size, span);
        }
        let (wanted, noun) = match ty {
            Type::Struct(id) => (Some(self.ast[id].fields.len()), "member"),
            _ => {
                (self.ast.element_of(ty).and_then(|(_, count)| count).map(|count| count as usize), "element")
            }
        };
        if ty == Type::Error || !self.check_whole_value(ty, "constructed", span) {
            return self.error_node(parts, span);
        }
        if wanted != Some(parts.len()) {
            let has = wanted
                .map_or("is not made of parts".to_owned(), |wanted| format!("has {}", counted(wanted, noun)));
            self.error(span, format!("{} {has}, but this gives {}", self.quoted(ty), parts.len()));
            return self.error_node(parts, span);
        }
        let converted: SmallVec<[ExprId; 8]> =
            parts.iter().enumerate().map(|(index, &part)| self.part(ty, index, part)).collect();
        let ty = if self.any_failed(&converted) { Type::Error } else { ty };
        let list = self.ast.expr_lists.add(converted);
        self.node(kind(list), ty, span)
    }

    fn part(&mut self, whole: Type, index: usize, part: ExprId) -> ExprId {
        let field = match whole {
            Type::Struct(id) => Some(self.ast.fields_of(id)[index]),
            _ => None,
        };
        let place = |this: &Self| match field {
            Some(field) => format!("the member `{}`", &this.ast[field.name]),
            None => format!("an element of {}", this.quoted(whole)),
        };
        let ty = self.part_type(whole, index).unwrap_or(Type::Error);
        let part = self.coerce(part, ty, &place);
        self.lend_precision(part, field.and_then(|field| field.qualifiers.precision));
        if ty == Type::Error { self.error_node(&[part], self.span(part)) } else { part }
    }
}
