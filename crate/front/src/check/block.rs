//! Interface blocks.

use shaderlens_ast::{Block, Field, Layout, LayoutKey, Packing, Qualifiers, StmtKind, Variable};
use shaderlens_base::{Extension, Requirement, Span};
use shaderlens_types::{Flags, Storage, StructId, Type};

use super::layout::Target;
use super::scope::Entity;
use super::{Checker, Name, Specifiers, feature};
use crate::word::StorageWord;

/// What stands before a block's members.
pub struct BlockHeader {
    pub(super) name: Name,
    pub(super) qualifiers: Qualifiers,
    word: Option<StorageWord>,
    packing: Packing,
    row_major: bool,
    /// Whether this redeclares `gl_PerVertex`.
    is_builtin: bool,
    /// The type of a `buffer_reference` block, which its own members can name.
    reference: Option<StructId>,
}

impl Checker<'_> {
    pub fn block_header(&mut self, specifiers: &Specifiers, name: Name) -> BlockHeader {
        if !self.at_top_level() {
            self.error(name.span, "a block cannot be declared inside a function");
        }
        let storage = self.global_storage(specifiers);
        self.check_block_storage(specifiers, storage);
        if specifiers.precision.is_some() {
            self.error(specifiers.span, "a block cannot have a precision qualifier; its members can");
        }
        let layout = self.layout(specifiers, storage, Target::Block);
        let (packing, row_major) = self.block_rules(layout, storage);
        if self.ast.layout_has(layout, LayoutKey::PushConstant)
            && let Some(earlier) = self.defaults.push_constants.replace(name.span)
        {
            self.error(name.span, "a shader can have only one `push_constant` block")
                .note_at(earlier, "the first is here");
        }
        self.access.has_write_only |= specifiers.flags.contains(Flags::WRITEONLY);
        let flags = if storage == Storage::Uniform { Flags::empty() } else { specifiers.flags };
        BlockHeader {
            name,
            qualifiers: Qualifiers { storage, flags, layout, ..Qualifiers::default() },
            word: specifiers.storage,
            packing,
            row_major,
            is_builtin: &self.ast[name.symbol] == "gl_PerVertex",
            reference: self
                .ast
                .layout_has(layout, LayoutKey::BufferReference)
                .then(|| self.reference_type(name)),
        }
    }

    fn check_block_storage(&mut self, specifiers: &Specifiers, storage: Storage) {
        let span = specifiers.span;
        match specifiers.storage {
            Some(StorageWord::Uniform) => {
                self.require(feature::UNIFORM_BLOCKS, "a uniform block", span);
                self.allow_keywords(specifiers, Flags::READONLY, StorageWord::ALL, "a uniform block");
                if specifiers.flags.contains(Flags::READONLY) {
                    self.warning(span, "a uniform block is read-only anyway, and not every compiler accepts `readonly` on one");
                }
            }
            Some(StorageWord::Buffer) => {
                self.allow_keywords(specifiers, Flags::MEMORY, StorageWord::ALL, "a storage block")
            }
            Some(StorageWord::In | StorageWord::Out) if self.is_varying(storage) => {
                self.require(feature::IO_BLOCKS, "a block of inputs or outputs", span);
                self.check_interface_qualifiers(specifiers, storage);
            }
            Some(StorageWord::In | StorageWord::Out) => {
                _ = self.error(span, format!("{} cannot be a block", self.describe_interface(storage)))
            }
            _ => _ = self.error(span, "a block must be `uniform`, `buffer`, `in` or `out`"),
        }
    }

    /// The type that a `buffer_reference` block called `name` defines, which may have been announced earlier.
    fn reference_type(&mut self, name: Name) -> StructId {
        if let Some(Entity::Reference(id)) = self.scopes.lookup(name.symbol)
            && self.ast[id].fields.is_empty()
        {
            return id;
        }
        let block = Block {
            qualifiers: Qualifiers { storage: Storage::Buffer, ..Qualifiers::default() },
            packing: Packing::Std430,
        };
        let id = self.ast.add_struct(Some(name.symbol), &[], Some(block), name.span);
        self.declare(name, Entity::Reference(id));
        id
    }

    /// `layout(buffer_reference) buffer Name;`
    pub fn forward_reference(&mut self, specifiers: &Specifiers, name: Name) -> StmtKind {
        self.require(
            Requirement::new(0, 0, &[Extension::BufferReference]),
            "`buffer_reference`",
            specifiers.span,
        );
        if specifiers.storage != Some(StorageWord::Buffer) || !self.at_top_level() {
            self.error(specifiers.span, "`buffer_reference` is for `buffer` blocks outside functions");
        }
        match self.scopes.lookup(name.symbol) {
            Some(Entity::Reference(_)) => StmtKind::Empty,
            _ => StmtKind::ForwardReference(self.reference_type(name)),
        }
    }

    pub(super) fn block_member(&mut self, header: &BlockHeader, specifiers: &Specifiers, field: &mut Field) {
        let storage = header.qualifiers.storage;
        let words = header.word.as_slice();
        match storage {
            Storage::Input | Storage::Output => {
                self.allow_keywords(specifiers, Flags::all(), words, "this block's member");
                self.check_interface_qualifiers(specifiers, storage);
            }
            Storage::Buffer => self.allow_keywords(
                specifiers,
                Flags::MEMORY | Flags::PRECISE,
                words,
                "a storage block's member",
            ),
            _ => self.allow_keywords(specifiers, Flags::PRECISE, words, "a uniform block's member"),
        }
        let layout = self.layout(specifiers, storage, Target::Member);
        field.qualifiers = Qualifiers { storage, flags: specifiers.flags, layout, ..Qualifiers::default() };
        self.check_member_layout(header, layout, field.span);
        field.row_major = self.ast.layout_has(layout, LayoutKey::RowMajor)
            || header.row_major && !self.ast.layout_has(layout, LayoutKey::ColumnMajor);
        self.access.has_write_only |= specifiers.flags.contains(Flags::WRITEONLY);
        let may_be_open = !self.is_es() || storage == Storage::Buffer || header.is_builtin;
        field.ty = self.check_sized(field.ty, usize::from(may_be_open), field.span);
        if header.is_builtin {
            return self.per_vertex_member(field);
        }
        self.check_spelling(Name { symbol: field.name, span: field.span });
        if self.ast.facts(field.ty).has_opaque {
            self.error(
                field.span,
                format!("{} is opaque, so it cannot be in a block", self.quoted(field.ty)),
            );
        } else if matches!(storage, Storage::Input | Storage::Output) {
            self.check_interface_member(field, header.qualifiers);
        }
    }

    /// Checks a member's `layout` against that of its block.
    fn check_member_layout(&mut self, header: &BlockHeader, layout: Layout, span: Span) {
        let block = header.qualifiers.layout;
        for (key, default) in
            [(LayoutKey::XfbBuffer, self.defaults.xfb_buffer), (LayoutKey::Stream, self.defaults.stream)]
        {
            let shared = self.ast.layout_value(block, key).or(default).unwrap_or(0);
            if self.ast.layout_value(layout, key).is_some_and(|own| own != shared) {
                self.error(span, format!("a member's `{key}` must be that of its block, which is {shared}"));
            }
        }
        let has = |layout, key| self.ast.layout_has(layout, key);
        if (has(block, LayoutKey::Shared) || has(block, LayoutKey::Packed))
            && (has(layout, LayoutKey::Offset)
                || has(layout, LayoutKey::Align)
                || has(block, LayoutKey::Align))
        {
            self.error(
                span,
                "`offset` and `align` are not for `shared` and `packed` blocks, which the driver lays out",
            );
        }
    }

    pub fn define_block(&mut self, header: &BlockHeader, fields: &[Field]) -> StructId {
        let BlockHeader { name, qualifiers, packing, .. } = *header;
        let id =
            header.reference.unwrap_or_else(|| self.ast.add_struct(Some(name.symbol), &[], None, name.span));
        (self.ast[id].block, self.ast[id].span) = (Some(Block { qualifiers, packing }), name.span);
        self.ast.set_fields(id, fields);
        self.check_members(id);
        if header.reference.is_none() {
            self.declare_block_name(header, id);
        }
        if let Some(open) = fields
            .iter()
            .rev()
            .skip(1)
            .find(|field| self.is_es() && !header.is_builtin && self.is_unsized(field.ty))
        {
            self.error(open.span, "only the last member of a storage block can be an array without a size");
        }
        let is_located = |field: &Field| self.ast.layout_has(field.qualifiers.layout, LayoutKey::Location);
        if !self.ast.layout_has(qualifiers.layout, LayoutKey::Location)
            && fields.iter().any(is_located)
            && !fields.iter().all(is_located)
        {
            self.error(name.span, "a block without a `location` needs one on all its members, or on none");
        }
        id
    }

    fn declare_block_name(&mut self, header: &BlockHeader, id: StructId) {
        let name = header.name;
        let is_new = self.scopes.add_block_name(name.symbol, header.qualifiers.storage);
        match self.scopes.lookup(name.symbol) {
            Some(Entity::Block(_)) if is_new => {}
            None if header.is_builtin => self.scopes.bind_global(name.symbol, Entity::Block(id)),
            _ => self.declare(name, Entity::Block(id)),
        }
    }

    /// Declares the variable of the block `id`, whose type with the instance's dimensions is `ty`.
    pub fn declare_block(
        &mut self,
        header: &BlockHeader,
        id: StructId,
        instance: Option<Name>,
        ty: Type,
    ) -> StmtKind {
        let variable = if header.is_builtin {
            self.redeclare_per_vertex(header, id, instance, ty)
        } else if header.reference.is_some() && instance.is_none() {
            None
        } else {
            Some(self.block_variable(header, id, instance, ty))
        };
        StmtKind::Declare { defines: Some(id), variables: self.ast.variable_lists.add(variable) }
    }

    fn block_variable(
        &mut self,
        header: &BlockHeader,
        id: StructId,
        instance: Option<Name>,
        ty: Type,
    ) -> shaderlens_ast::VariableId {
        let (qualifiers, span) = (header.qualifiers, instance.unwrap_or(header.name).span);
        let ty = self.check_sized(ty, usize::from(self.may_leave_size_open(qualifiers)), span);
        let dimensions = self.ast.dimensions(ty).count();
        if dimensions > 0 && self.ast.layout_has(qualifiers.layout, LayoutKey::PushConstant) {
            self.error(span, "a `push_constant` block cannot be an array");
        } else if self.is_es() && dimensions > 1 + usize::from(self.counts_vertices(qualifiers)) {
            self.error(span, "GLSL ES has no arrays of arrays of blocks");
        } else if dimensions > usize::from(self.counts_vertices(qualifiers))
            && self
                .ast
                .fields_of(id)
                .iter()
                .any(|field| self.ast.layout_has(field.qualifiers.layout, LayoutKey::Location))
        {
            self.error(
                span,
                "the members of an array of blocks cannot have locations, since each element needs its own",
            );
        }
        let variable = self.ast.variables.push(Variable {
            name: instance.map(|name| name.symbol),
            ty,
            qualifiers,
            init: None,
            builtin: None,
            span,
        });
        match instance {
            Some(name) => self.declare(name, Entity::Variable(variable)),
            None => self.declare_members(variable, id),
        }
        if matches!(qualifiers.storage, Storage::Input | Storage::Output) && ty != Type::Error {
            self.check_interface_variable(variable);
        }
        variable
    }

    fn declare_members(&mut self, variable: shaderlens_ast::VariableId, id: StructId) {
        for index in 0..self.ast[id].fields.len() {
            let field = self.ast.fields_of(id)[index];
            match self.scopes.lookup_innermost(field.name) {
                Some(Entity::Member(earlier, _)) if earlier == variable => {}
                Some(earlier) => {
                    self.already_declared(Name { symbol: field.name, span: field.span }, earlier)
                }
                None => self.scopes.bind(field.name, Entity::Member(variable, index as u32)),
            }
        }
    }
}
