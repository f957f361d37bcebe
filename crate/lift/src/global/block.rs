//! Interface blocks, and the blocks that buffer references point to.

use shaderlens_ast::{Block, Field, LayoutEntry, LayoutKey, Packing, Qualifiers, StmtKind, VariableId};
use shaderlens_base::{Extension, Symbol};
use shaderlens_ir::Id;
use shaderlens_types::{Flags, Scalar, Storage, StructId, Type};
use spirv::Op;

use super::Decorations;
use super::layout::Laid;
use crate::lifter::Lifter;

/// Moves those of `flags` that all `fields` have from them to the result.
fn hoist(fields: &mut [Field], flags: Flags) -> Flags {
    let common = fields
        .iter()
        .map(|field| field.qualifiers.flags & flags)
        .reduce(|all, own| all & own)
        .unwrap_or_default();
    fields.iter_mut().for_each(|field| field.qualifiers.flags -= common);
    common
}

impl Lifter<'_> {
    /// A block without members yet. An input block and an output block can have the same name.
    fn new_block(&mut self, wanted: Option<&str>, fallback: &str, storage: Storage) -> StructId {
        let legal = wanted.and_then(|wanted| self.names.legal(&mut self.ast, wanted));
        // A block's name hides a built-in function for good.
        let hides = |&name: &Symbol| shaderlens_builtins::Function::from_name(&self.ast[name]).is_some();
        if let Some(name) = legal.filter(hides) {
            self.names.take(name);
        }
        let opposite = if storage == Storage::Input { Storage::Output } else { Storage::Input };
        let is_shared = |name: &Symbol| {
            matches!(storage, Storage::Input | Storage::Output)
                && self.types.block_names.get(name) == Some(&opposite)
        };
        let name = match legal.filter(is_shared) {
            Some(name) => {
                self.types.block_names.remove(&name);
                name
            }
            None => {
                let name = self.names.global(&mut self.ast, wanted, fallback);
                self.types.block_names.insert(name, storage);
                name
            }
        };
        let block =
            Block { qualifiers: Qualifiers { storage, ..Qualifiers::default() }, packing: Packing::Std140 };
        self.ast.add_struct(Some(name), &[], Some(block), self.span)
    }

    /// Declares the variable of a finished block. It has no name if it needs none.
    fn instance(
        &mut self,
        block: StructId,
        ty: Type,
        name: Option<&str>,
        fallback: &str,
        has_names: bool,
    ) -> Option<VariableId> {
        let members: Vec<_> = self.ast.fields_of(block).iter().map(|field| field.name).collect();
        let is_free = name.is_none()
            && has_names
            && ty == Type::Struct(block)
            && !members.iter().any(|&it| self.names.is_taken(it));
        if is_free {
            members.into_iter().for_each(|member| self.names.take(member));
        }
        let name = (!is_free).then(|| self.names.global(&mut self.ast, name, fallback));
        let variable = self.add_variable(name, ty, self.ast[block].block?.qualifiers);
        self.require_storage(ty);
        self.declare(variable, None);
        Some(variable)
    }

    pub(super) fn varying_block(
        &mut self,
        pointee: Id,
        decorations: &Decorations,
        storage: Storage,
    ) -> Option<VariableId> {
        let inner = self.innermost(pointee);
        let members = Decorations::of_members(self.module, inner);
        let mut fields = self.fields(inner, &members, storage)?;
        for (field, member) in fields.iter_mut().zip(&members) {
            field.qualifiers.flags = self.varying_flags(member.flags | decorations.flags, storage);
            field.qualifiers.layout = self.ast.layouts.add(member.varying_layout());
        }
        let flags = hoist(&mut fields, Flags::PATCH | Flags::PER_VERTEX);
        let location = decorations.value(LayoutKey::Location).or(members.first()?.value(LayoutKey::Location));
        let block =
            self.new_block(self.module.name(inner), &format!("Varyings{}", location.unwrap_or(0)), storage);
        self.set_fields(block, &fields, storage);
        let layout = self.ast.layouts.add(decorations.varying_layout());
        self.ast[block].block.as_mut()?.qualifiers =
            Qualifiers { storage, flags, layout, ..Qualifiers::default() };
        let (ty, fallback) = (
            self.with_dimensions(pointee, Type::Struct(block))?,
            if storage == Storage::Input { "inputs" } else { "outputs" },
        );
        self.instance(
            block,
            ty,
            decorations.name,
            fallback,
            members.iter().all(|member| member.name.is_some()),
        )
    }

    /// A uniform block, a storage block or the push constants.
    pub(super) fn memory_block(
        &mut self,
        pointee: Id,
        mut own: Decorations,
        storage: Storage,
        is_pushed: bool,
    ) -> Option<VariableId> {
        let inner = Some(self.innermost(pointee)).filter(|&inner| self.module[inner].op == Op::TypeStruct)?;
        let (kind, instance) = match storage {
            _ if is_pushed => ("Constants", "constants"),
            Storage::Buffer => ("Storage", "storage"),
            _ => ("Uniforms", "uniforms"),
        };
        let fallback = match own.name.and_then(|name| self.names.legal(&mut self.ast, name)) {
            Some(name) => format!("{}_block", self.ast[name].trim_end_matches('_')),
            None => format!(
                "{kind}{}",
                own.value(LayoutKey::Binding).map(|it| it.to_string()).unwrap_or_default()
            ),
        };
        let mut members = Decorations::of_members(self.module, inner);
        // Such a struct only wraps what the source declared under the variable's name.
        if let [only @ Decorations { name: None, .. }] = &mut members[..]
            && inner == pointee
        {
            only.name = own.name.take();
        }
        let fields = self.fields(inner, &members, storage)?;
        let block = self.new_block(self.module.name(inner), &fallback, storage);
        let ty = self.with_dimensions(pointee, Type::Struct(block))?;
        let mut layout = self.descriptor_layout(ty, &own);
        if is_pushed {
            layout = vec![LayoutEntry { key: LayoutKey::PushConstant, value: 0 }];
        }
        let types = self.module.operand_ids(inner).collect();
        self.fill(block, fields, types, &members, own.flags, layout)?;
        self.instance(block, ty, own.name, instance, members.iter().all(|member| member.name.is_some()))
    }

    /// Gives a block in memory its members and its qualifiers. `types` are those of the members.
    fn fill(
        &mut self,
        block: StructId,
        mut fields: Vec<Field>,
        types: Vec<Id>,
        members: &[Decorations],
        flags: Flags,
        layout: Vec<LayoutEntry>,
    ) -> Option<()> {
        let storage = self.ast[block].block?.qualifiers.storage;
        for ((field, member), &ty) in fields.iter_mut().zip(members).zip(&types) {
            field.row_major = member.is_row_major || self.holds_row_major(ty);
            field.qualifiers.flags = (member.flags | flags)
                & if storage == Storage::Buffer { Flags::MEMORY } else { Flags::empty() };
        }
        let flags = hoist(&mut fields, Flags::MEMORY);
        self.set_fields(block, &fields, storage);
        let layout = self.ast.layouts.add(layout);
        self.ast[block].block.as_mut()?.qualifiers =
            Qualifiers { storage, flags, layout, ..Qualifiers::default() };
        self.lay_out(Laid::new(block, &types, members, self.span))
    }

    /// Makes the reference for the type `id` now, if it is one that values have, since its block may pad structs.
    pub(super) fn pointer_type(&mut self, id: Id) -> Option<()> {
        let (_, pointee) = self.module.pointee(id)?;
        if self.analysis.is_held(id) || self.has(pointee, spirv::Decoration::Block) {
            self.ty(id)?;
        }
        Some(())
    }

    /// The `buffer_reference` block for pointers to `pointee`. It is announced now, and gets its members later.
    pub(super) fn reference_to(&mut self, pointee: Id) -> Option<StructId> {
        if let Some(known) =
            self.types.references.get(&pointee).copied().or_else(|| self.written_struct(pointee))
        {
            return Some(known);
        }
        self.require(Extension::BufferReference);
        let block = self.new_block(self.module.name(pointee), "Reference", Storage::Buffer);
        self.types.references.insert(pointee, block);
        self.types.unfinished.push((pointee, block));
        self.declarations.push(self.ast.build(self.span).stmt(StmtKind::ForwardReference(block)));
        Some(block)
    }

    /// A pointer to anything but a struct gets a block with that as its one member.
    pub(super) fn finish_reference(&mut self, pointee: Id, block: StructId) -> Option<()> {
        let (fields, types, members) = if self.module[pointee].op == Op::TypeStruct {
            let members = Decorations::of_members(self.module, pointee);
            (
                self.fields(pointee, &members, Storage::Buffer)?,
                self.module.operand_ids(pointee).collect(),
                members,
            )
        } else {
            let (name, ty) = (self.ast.names.intern("value"), self.ty(pointee)?);
            (vec![self.field(name, ty, Storage::Buffer, false)], vec![pointee], vec![Decorations::default()])
        };
        // No address can be less aligned than its numbers, and no access promises more.
        let has_bytes = |&bytes: &u32| {
            let has = |facts: shaderlens_ast::TypeFacts| {
                facts.has_scalar(|it: Scalar| it.bits() == bytes * 8) || facts.has_reference && bytes == 8
            };
            fields.iter().any(|field| has(self.ast.facts(field.ty)))
        };
        let align = [8, 4, 2].into_iter().find(has_bytes).unwrap_or(1);
        let layout = [(LayoutKey::BufferReference, 0), (LayoutKey::BufferReferenceAlign, align)];
        self.fill(
            block,
            fields,
            types,
            &members,
            Flags::empty(),
            layout.map(|(key, value)| LayoutEntry { key, value }).to_vec(),
        )?;
        self.require_storage(Type::Struct(block));
        self.define_struct(block);
        Some(())
    }
}
