//! Prints declarations: variables, structs, blocks and functions, with their types and qualifiers.

use std::fmt::Write;

use shaderlens_ast::{
    ArraySize, Field, Function, FunctionId, Layout, LayoutEntry, LayoutKey, Qualifiers, StmtId, StmtKind,
    Variable, VariableId,
};
use shaderlens_base::{Extension, Span, Stage};
use shaderlens_types::{Direction, Flags, Storage, StructId, Type};

use super::Printer;
use super::expr::Level;
use super::names::Entity;
use crate::number::write_integer;

impl Printer<'_> {
    /// Prints a declaration, or several if a pass has given its variables different qualifiers.
    pub(super) fn declaration(&mut self, defines: Option<StructId>, variables: &[VariableId], span: Span) {
        let ast = self.ast;
        let mut previous = None;
        let is_used =
            |id| variables.first().is_some_and(|&first| ast.innermost(ast[first].ty) == Type::Struct(id));
        let lone_definition = defines.filter(|&id| !is_used(id));
        if let Some(id) = lone_definition {
            if let Some(block) = ast[id].block {
                self.qualifiers(&block.qualifiers, Type::Void);
            }
            self.definition(id, ast[id].block.map(|block| block.qualifiers), span);
        }
        let indent = self.out.indent;
        for &variable in variables {
            // An array that is declared again with its size had that size from the start.
            if self.declared[variable] {
                continue;
            }
            match previous {
                Some(previous) if self.share_specifier(previous, variable) => {
                    let end = ast[previous].init.map_or(ast[previous].span, |init| ast[init].span).end;
                    self.before_item(1, end, ast[variable].span, indent);
                }
                None if lone_definition.is_none() => self.specifier(variable, defines, span),
                _ => {
                    self.out.text(";");
                    self.out.indent = indent;
                    self.out.line();
                    self.specifier(variable, None, span);
                }
            }
            self.declarator(variable);
            previous = Some(variable);
        }
        self.out.indent = indent;
        self.out.text(";");
    }

    /// Prints a parameter, or the variable in a loop's condition.
    pub(super) fn lone_variable(&mut self, variable: VariableId) {
        self.specifier(variable, None, Span::NONE);
        self.declarator(variable);
    }

    fn share_specifier(&self, first: VariableId, second: VariableId) -> bool {
        let ast = self.ast;
        let key = |id: VariableId| {
            let (element, qualifiers) = (ast.innermost(ast[id].ty), self.written_qualifiers(id));
            let precision = self.precisions.to_write(element, &qualifiers);
            (element, qualifiers.storage, qualifiers.flags, &ast[qualifiers.layout], precision)
        };
        key(first) == key(second)
    }

    fn written_qualifiers(&self, variable: VariableId) -> Qualifiers {
        let qualifiers = self.ast[variable].qualifiers;
        Qualifiers { flags: qualifiers.flags - self.requalified[variable], ..qualifiers }
    }

    /// Prints what stands before the name of `variable`.
    fn specifier(&mut self, variable: VariableId, defines: Option<StructId>, span: Span) {
        let ast = self.ast;
        let (element, qualifiers) = (ast.innermost(ast[variable].ty), self.written_qualifiers(variable));
        self.qualifiers(&qualifiers, element);
        match element {
            Type::Struct(id) if defines == Some(id) || ast[id].block.is_some() => {
                self.definition(id, Some(qualifiers), span);
            }
            _ => self.type_name(element),
        }
        if ast[variable].name.is_some() {
            self.out.space();
        }
    }

    fn declarator(&mut self, id: VariableId) {
        let (ast, Variable { name, mut ty, init, span, .. }) = (self.ast, self.ast[id]);
        self.declared[id] = true;
        if name.is_some() {
            self.declared_name(Entity::Variable(id), span);
        }
        if let Type::Array(array) = ty
            && self.is_sized_by_driver(id)
        {
            self.out.text("[]");
            ty = ast[array].element;
        }
        self.dimensions(ty);
        if let Some(init) = init {
            self.out.infix("=");
            self.converted(init, Level::ASSIGNMENT);
        }
        match ty {
            Type::Struct(block) if name.is_none() && ast[block].block.is_some() => {
                (0..ast[block].fields.len() as u32)
                    .for_each(|index| self.names.declare(Entity::Member(block, index)));
            }
            _ => self.names.declare(Entity::Variable(id)),
        }
    }

    /// Whether the variable's outermost size must be left open: `gl_MaxPatchVertices` differs between drivers.
    fn is_sized_by_driver(&self, variable: VariableId) -> bool {
        let ast = self.ast;
        let is_patch_input = matches!(ast.language.stage, Stage::TessControl | Stage::TessEvaluation)
            && ast[variable].qualifiers.storage == Storage::Input;
        ast.is_per_vertex(variable) && (is_patch_input || ast[variable].builtin.is_some())
    }

    fn declared_name(&mut self, entity: Entity, span: Span) {
        let start = self.out.offset();
        self.out.word(self.names.text(entity));
        self.out.mark(start, span);
    }

    /// Prints a struct or block with its members, in the statement at `span`.
    fn definition(&mut self, id: StructId, qualifiers: Option<Qualifiers>, span: Span) {
        let (ast, definition) = (self.ast, self.ast[id]);
        self.names.legalize(Entity::Struct(id));
        let block = qualifiers.filter(|_| definition.block.is_some());
        if block.is_none() {
            self.out.word("struct");
        }
        if !self.names.text(Entity::Struct(id)).is_empty() {
            self.declared_name(Entity::Struct(id), definition.span);
        }
        self.out.space();
        let fields = ast.fields_of(id);
        let first = fields.first().map(|field| field.span).filter(|&first| span.contains(first));
        let header_end = first.map_or(0, |first| self.member_extent(first).start);
        self.open_brace(span.start, header_end);
        let is_row_major = block.map(|block| self.is_row_major(&block));
        for (index, field) in (0..).zip(fields) {
            self.member(Entity::Member(id, index), field, is_row_major);
        }
        if let Some(last) = fields.last().filter(|last| span.contains(last.span)) {
            self.leading_comments(last.span.end..=span.end);
        }
        self.out.close_brace();
        if block.is_none_or(|block| ast.layout_has(block.layout, LayoutKey::BufferReference)) {
            self.names.declare(Entity::Struct(id));
        }
    }

    fn is_row_major(&self, block: &Qualifiers) -> bool {
        let default = self.row_major_defaults[usize::from(block.storage == Storage::Buffer)];
        self.matrix_order(block.layout).unwrap_or(default)
    }

    /// Whether `layout` says `row_major`, if it says that or `column_major`.
    fn matrix_order(&self, layout: Layout) -> Option<bool> {
        let has = |key| self.ast.layout_has(layout, key);
        (has(LayoutKey::RowMajor) || has(LayoutKey::ColumnMajor)).then(|| has(LayoutKey::RowMajor))
    }

    /// Prints a member. `block_is_row_major` is `None` in a struct.
    fn member(&mut self, entity: Entity, field: &Field, block_is_row_major: Option<bool>) {
        let (ast, extent) = (self.ast, self.member_extent(field.span));
        self.start_line(extent.start);
        let (start, element, layout) = (self.out.offset(), ast.innermost(field.ty), field.qualifiers.layout);
        let order = block_is_row_major.map(|default| self.matrix_order(layout).unwrap_or(default));
        let key = if field.row_major { LayoutKey::RowMajor } else { LayoutKey::ColumnMajor };
        let needs_order =
            ast.facts(element).has_matrix && order.is_some_and(|order| order != field.row_major);
        self.layout(layout, needs_order.then_some(LayoutEntry { key, value: 0 }));
        self.keywords(&Qualifiers { storage: Storage::Local, ..field.qualifiers }, element);
        self.type_name(element);
        self.out.space();
        self.out.word(self.names.text(entity));
        self.dimensions(field.ty);
        self.out.text(";");
        self.out.mark(start, field.span);
        self.remaining_comments(extent.start + 1..=extent.end);
    }

    pub(super) fn function(&mut self, id: FunctionId, body: Option<StmtId>, span: Span) {
        let (ast, Function { result, result_qualifiers, parameters, span: name, .. }) =
            (self.ast, self.ast[id]);
        self.keywords(&result_qualifiers, ast.innermost(result));
        self.type_name(result);
        self.out.space();
        self.names.declare(Entity::Function(id));
        // A prototype shows the definition's parameters, whose comments and line breaks are not its own.
        let is_own = span.contains(name);
        self.declared_name(Entity::Function(id), if is_own { name } else { span });
        self.scoped(|printer| {
            printer.parameters(&ast[parameters], if is_own { name.end } else { 0 });
            let Some(body) = body else { return printer.out.text(";") };
            let statements = match ast[body].kind {
                StmtKind::Block(statements) => &ast[statements],
                _ => std::slice::from_ref(&body),
            };
            printer.out.space();
            // Only in ES 1.00 may a local hide a parameter.
            if ast.language.version.at_least(300, 110) {
                printer.body_in_braces(span.start, statements, body);
            } else {
                printer.scoped(|printer| printer.body_in_braces(span.start, statements, body));
            }
        });
    }

    /// Prints a parameter list that began at `start`, or at 0 if its place is not to be followed.
    fn parameters(&mut self, parameters: &[VariableId], start: u32) {
        let (indent, mut end) = (self.out.indent, start);
        self.out.text("(");
        for (index, &parameter) in parameters.iter().enumerate() {
            let span = self.ast[parameter].span;
            self.before_item(index, if start == 0 { 0 } else { end }, span, indent);
            self.lone_variable(parameter);
            end = span.end;
        }
        self.out.indent = indent;
        self.out.text(")");
    }

    /// Prints `invariant a, b;`, or without flags `layout(constant_id = 1) gl_MaxClipDistances;`.
    pub(super) fn requalification(&mut self, flags: Flags, variables: &[VariableId]) {
        flags.keywords().for_each(|keyword| self.out.word(keyword));
        for (index, &variable) in variables.iter().enumerate() {
            if index > 0 {
                self.out.comma();
            } else if flags.is_empty() {
                self.layout(self.ast[variable].qualifiers.layout, None);
            }
            self.out.word(self.names.mention(Entity::Variable(variable)));
        }
        self.out.text(";");
    }

    pub(super) fn defaults(&mut self, storage: Storage, layout: Layout) {
        if let (Storage::Uniform | Storage::Buffer, Some(order)) = (storage, self.matrix_order(layout)) {
            self.row_major_defaults[usize::from(storage == Storage::Buffer)] = order;
        }
        self.layout(layout, None);
        self.out.word(storage_keyword(storage));
        self.out.text(";");
    }

    pub(super) fn forward_reference(&mut self, block: StructId) {
        self.out.keyword("layout(buffer_reference)");
        self.out.word("buffer");
        self.names.declare(Entity::Struct(block));
        self.out.word(self.names.text(Entity::Struct(block)));
        self.out.text(";");
    }

    /// Prints the qualifiers of a declaration whose elements have type `element`, in an order all versions take.
    fn qualifiers(&mut self, qualifiers: &Qualifiers, element: Type) {
        self.layout(qualifiers.layout, None);
        self.keywords(qualifiers, element);
    }

    fn keywords(&mut self, qualifiers: &Qualifiers, element: Type) {
        qualifiers.flags.keywords().for_each(|keyword| self.out.word(keyword));
        let language = &self.ast.language;
        let storage = match (qualifiers.storage, language.stage) {
            (storage, _) if language.version.at_least(300, 130) => storage_keyword(storage),
            // A layout qualifier comes from an extension, which brings `in` and `out` with it.
            (storage, _) if !qualifiers.layout.is_empty() && !language.version.is_es() => {
                storage_keyword(storage)
            }
            (Storage::Input, Stage::Vertex) => "attribute",
            (Storage::Output, Stage::Vertex) | (Storage::Input, Stage::Fragment) => "varying",
            (Storage::Output, _) if language.enables(Extension::GpuShader4) => "varying out",
            (storage, _) => storage_keyword(storage),
        };
        if !storage.is_empty() {
            self.out.word(storage);
        }
        if let Some(precision) = self.precisions.to_write(element, qualifiers) {
            self.out.word(precision.name());
        }
    }

    fn layout(&mut self, layout: Layout, extra: Option<LayoutEntry>) {
        if layout.is_empty() && extra.is_none() {
            return;
        }
        self.out.word("layout(");
        for (index, entry) in self.ast[layout].iter().chain(&extra).enumerate() {
            if index > 0 {
                self.out.comma();
            }
            if entry.key.takes_value() {
                self.out.word(entry.key.name());
                self.out.infix("=");
                write_integer(self.out.before_word(), entry.value.into());
            } else {
                _ = write!(self.out.before_word(), "{entry}");
            }
        }
        self.out.text(")");
        self.out.space();
    }

    /// Prints a type with its array sizes.
    pub(super) fn type_name(&mut self, ty: Type) {
        match self.ast.innermost(ty) {
            Type::Struct(id) | Type::Reference(id) => self.out.word(self.names.mention(Entity::Struct(id))),
            Type::Scalar(scalar) => self.out.word(scalar.name()),
            Type::Vector(scalar, size) => {
                let text = self.out.before_word();
                text.extend([scalar.prefix(), "vec"]);
                write_integer(text, size.into());
            }
            other => _ = write!(self.out.before_word(), "{other}"),
        }
        self.dimensions(ty);
    }

    fn dimensions(&mut self, ty: Type) {
        for size in self.ast.dimensions(ty) {
            self.out.text("[");
            match size {
                ArraySize::Fixed(count) => write_integer(self.out.before_word(), count.into()),
                ArraySize::Specialized(count, _) => self.expr(count, Level::CONDITIONAL),
                ArraySize::Unsized => {}
            }
            self.out.text("]");
        }
    }
}

/// The keyword of today's versions; empty where none is written.
pub fn storage_keyword(storage: Storage) -> &'static str {
    match storage {
        Storage::Local | Storage::Global | Storage::Parameter(Direction::In) => "",
        Storage::Parameter(direction) => direction.name(),
        Storage::Input => "in",
        Storage::Output => "out",
        Storage::Uniform => "uniform",
        Storage::Buffer => "buffer",
        Storage::Shared => "shared",
    }
}
