//! Structs, and the members of structs and blocks.

use shaderlens_ast::{Field, Qualifiers};
use shaderlens_base::{Span, Symbol, limits};
use shaderlens_types::{Flags, StructId, Type};

use super::block::BlockHeader;
use super::scope::Entity;
use super::{Checker, Name, Specifiers};

/// Up to this many members are searched one by one. No built-in struct has more.
const SEARCHED_MEMBERS: usize = 32;

/// What a member belongs to.
#[derive(Clone, Copy)]
pub enum Container<'a> {
    Struct,
    Block(&'a BlockHeader),
}

impl Checker<'_> {
    pub fn member(
        &mut self,
        container: Container<'_>,
        specifiers: &Specifiers,
        name: Name,
        ty: Type,
    ) -> Field {
        let ty = self.check_not_void(ty, name.span);
        let mut field = Field {
            name: name.symbol,
            ty,
            qualifiers: Qualifiers::default(),
            row_major: false,
            builtin: None,
            span: name.span,
        };
        match container {
            Container::Struct => {
                self.check_spelling(name);
                self.allow_only(specifiers, Flags::empty(), &[], "a struct's member");
                field.ty = self.check_sized(ty, 0, name.span);
            }
            Container::Block(header) => self.block_member(header, specifiers, &mut field),
        }
        if self.ast.innermost(ty) == Type::RayQuery {
            self.error(name.span, "a ray query can only be a plain variable or a parameter");
        }
        match field.builtin.and_then(|builtin| builtin.declaration(&self.language)) {
            Some(builtin) if specifiers.precision.is_none() => {
                field.qualifiers.precision = builtin.precision.filter(|_| self.has_precision)
            }
            _ => self.declare_precision(&mut field.qualifiers, specifiers, field.ty, name.span),
        }
        field
    }

    /// Checks a struct that is defined among the members of `container`.
    pub fn embedded_struct(&mut self, inner: StructId, container: Container<'_>) {
        if self.at_least(100, 120) || matches!(container, Container::Block(_)) {
            self.error(
                self.ast[inner].span,
                "a struct cannot be defined inside a struct or block; define it first",
            );
        }
    }

    pub fn define_struct(&mut self, name: Option<Name>, fields: &[Field], keyword: Span) -> StructId {
        let span = name.map_or(keyword, |name| name.span);
        let id = self.ast.add_struct(name.map(|name| name.symbol), fields, None, span);
        self.check_members(id);
        if let Some(name) = name {
            self.declare(name, Entity::Struct(id));
        }
        id
    }

    /// Checks the members of a struct or block against each other and against the limits.
    pub(super) fn check_members(&mut self, id: StructId) {
        let (fields, span) = (self.ast[id].fields, self.ast[id].span);
        if fields.len() > limits::STRUCT_MEMBERS {
            self.error(
                span,
                format!("this has more than {} members, which is the limit", limits::STRUCT_MEMBERS),
            );
        }
        self.check_type_size(Type::Struct(id), span);
        for index in 0..fields.len() as u32 {
            let Field { name, span, .. } = self.ast[fields][index as usize];
            if fields.len() > SEARCHED_MEMBERS {
                self.member_positions.entry((id, name)).or_insert(index);
            }
            if let Some(first) = self.member_position(id, name).filter(|&first| first != index) {
                let earlier = self.ast[fields][first as usize].span;
                self.error(span, format!("there is already a member called `{}`", &self.ast[name]))
                    .note_at(earlier, "it is declared here");
            }
        }
    }

    /// The position of the first member of `id` that is called `name`.
    #[inline]
    pub(super) fn member_position(&self, id: StructId, name: Symbol) -> Option<u32> {
        let fields = self.ast.fields_of(id);
        if fields.len() > SEARCHED_MEMBERS {
            return self.member_positions.get(&(id, name)).copied();
        }
        fields.iter().position(|field| field.name == name).map(|index| index as u32)
    }
}
