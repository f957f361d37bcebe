//! Finds the module's variables and structs in the tree that it was lowered from, and keeps that tree's interface.
//!
//! Lowering gives each the name and the source of its declaration, and those two tell it from all others.

use rustc_hash::FxHashMap;
use shaderlens_ast::{ArraySize, Ast, Constness, ExprId, ExprKind, LayoutKey, StmtId, StmtKind, VariableId};
use shaderlens_base::{Arena, Span, sort_by_key};
use shaderlens_ir::Id;
use shaderlens_types::{Flags, Storage, StructId, Type};
use smallvec::SmallVec;
use spirv::{Op, StorageClass};

use crate::lifter::Lifter;

pub(crate) struct Origin {
    /// The global variables, built-in variables and parameters, by where they are declared.
    variables: FxHashMap<(u32, u32), SmallVec<[VariableId; 1]>>,
    structs: FxHashMap<(u32, u32), SmallVec<[StructId; 1]>>,
    /// The specialisation constants, by their ids.
    specialized: FxHashMap<u32, VariableId>,
    /// The constants that are computed from specialisation constants, in the order of their initialisers.
    derived: Vec<(Span, VariableId)>,
    /// Whether each struct is defined outside functions, and whether anything that is kept uses it.
    is_global: Arena<StructId, bool>,
    is_used: Arena<StructId, bool>,
}

fn key(span: Span) -> (u32, u32) {
    (span.start, span.end)
}

impl Origin {
    pub fn of(ast: &Ast) -> Self {
        let flags = Arena::filled(false, ast.structs.len());
        let (variables, structs, specialized) = Default::default();
        let mut origin = Self {
            variables,
            structs,
            specialized,
            derived: Vec::new(),
            is_global: flags.clone(),
            is_used: flags,
        };
        let mut declared = Vec::new();
        for &item in &ast.items {
            match ast[item].kind {
                StmtKind::Declare { defines, variables } => {
                    defines.into_iter().for_each(|id| origin.is_global[id] = true);
                    declared.extend_from_slice(&ast[variables]);
                }
                StmtKind::Function(function) => declared.extend_from_slice(&ast[ast[function].parameters]),
                _ => {}
            }
        }
        for variable in
            declared.into_iter().chain(ast.variables.ids().filter(|&it| ast[it].builtin.is_some()))
        {
            origin.variables.entry(key(ast[variable].span)).or_default().push(variable);
            let constant_id = ast.layout_value(ast[variable].qualifiers.layout, LayoutKey::ConstantId);
            origin.specialized.extend(constant_id.map(|constant_id| (constant_id, variable)));
            let init = ast[variable].init.filter(|&init| ast[init].constness == Constness::Specialization);
            origin
                .derived
                .extend(init.filter(|_| is_constant(ast, variable)).map(|init| (ast[init].span, variable)));
        }
        sort_by_key(&mut origin.derived, |(span, _)| span.start.into());
        for (id, definition) in ast.structs.iter() {
            origin.structs.entry(key(definition.span)).or_default().push(id);
            origin.is_global[id] |= definition.span.is_none();
        }
        origin
    }
}

fn is_constant(ast: &Ast, variable: VariableId) -> bool {
    ast[variable].qualifiers.flags.contains(Flags::CONST)
}

/// Whether the application or another stage can see `variable`.
fn is_interface(ast: &Ast, variable: VariableId) -> bool {
    let qualifiers = ast[variable].qualifiers;
    qualifiers.storage != Storage::Global || !qualifiers.layout.is_empty()
}

impl Lifter<'_> {
    /// Keeps the names of what may stay from all that is new.
    pub(super) fn reserve_names(&mut self) {
        let (ast, names) = (&self.ast, &mut self.names);
        ast.structs
            .as_slice()
            .iter()
            .filter_map(|definition| definition.name)
            .for_each(|name| names.take(name));
        for &item in &ast.items {
            let StmtKind::Declare { variables, .. } = ast[item].kind else { continue };
            for &variable in &ast[variables] {
                let is_specialized =
                    ast[variable].init.is_some_and(|init| ast[init].constness == Constness::Specialization);
                match (ast[variable].name, ast[variable].ty) {
                    (Some(name), _)
                        if is_interface(ast, variable) || is_specialized && is_constant(ast, variable) =>
                    {
                        names.take(name)
                    }
                    (None, Type::Struct(block)) => {
                        ast.fields_of(block).iter().for_each(|field| names.take(field.name))
                    }
                    _ => {}
                }
            }
        }
    }

    fn written(&self, id: Id, fits: impl Fn(Storage) -> bool) -> Option<VariableId> {
        let (ast, name) = (&self.ast, self.module.name(id));
        let is_it =
            |&it: &VariableId| ast[it].name.map(|own| &ast[own]) == name && fits(ast[it].qualifiers.storage);
        let mut namesakes =
            self.origin.as_ref()?.variables.get(&key(self.module[id].span))?.iter().copied().filter(is_it);
        // One macro can declare several blocks that have no instance name.
        let block = shaderlens_opt::pointee(self.module, id).and_then(|ty| self.module.name(ty));
        namesakes.find(|&it| name.is_some() || block.is_none_or(|block| ast.variable_name(it) == block))
    }

    /// The origin's variable for the global `OpVariable` `id`.
    pub(super) fn written_variable(&self, id: Id) -> Option<VariableId> {
        let (class, _) = self.module.pointee(self.module[id].ty?)?;
        self.written(id, |storage| match class {
            StorageClass::Input => storage == Storage::Input,
            StorageClass::Output => storage == Storage::Output,
            _ => matches!(storage, Storage::Uniform | Storage::Buffer | Storage::Shared),
        })
    }

    /// The origin's constant for `id`. One without a name is part of the workgroup's size, whatever its `constant_id`.
    pub(super) fn written_specialization(&self, id: Id, constant_id: u32) -> Option<VariableId> {
        self.module.name(id).and(self.origin.as_ref()?.specialized.get(&constant_id).copied())
    }

    pub(crate) fn written_parameter(&self, id: Id) -> Option<VariableId> {
        self.written(id, |storage| matches!(storage, Storage::Parameter(_)))
    }

    /// The origin's global constant that has the value of `id`, an operation on specialisation constants.
    pub(super) fn written_constant(&self, id: Id) -> Option<VariableId> {
        let (derived, span) = (&self.origin.as_ref()?.derived, self.module[id].span);
        let &(init, variable) =
            derived[..derived.partition_point(|(init, _)| init.start <= span.start)].last()?;
        (init.contains(span) && self.module.name(id) == Some(self.ast.variable_name(variable)))
            .then_some(variable)
    }

    /// The origin's struct for the type `id`. One from inside a function is defined again outside.
    pub(super) fn written_struct(&mut self, id: Id) -> Option<StructId> {
        let (module, ast) = (self.module, &self.ast);
        let is_it = |&it: &StructId| {
            let members = ast.fields_of(it).iter().map(|field| &ast[field.name]);
            ast[it].name.map(|name| &ast[name]) == module.name(id)
                && members.eq(module.member_names(id).map(|(_, name)| name))
        };
        let namesakes = self
            .origin
            .as_ref()
            .filter(|_| module[id].op == Op::TypeStruct)?
            .structs
            .get(&key(module[id].span))?;
        let found = namesakes.iter().copied().rfind(is_it)?;
        self.use_type(Type::Struct(found));
        Some(found)
    }

    /// Notes that the origin's structs in `ty` are needed.
    fn use_type(&mut self, ty: Type) {
        let (Type::Struct(id), Some(origin)) = (self.ast.innermost(ty), &mut self.origin) else { return };
        if origin.is_used.get(id) != Some(&false) {
            return;
        }
        origin.is_used[id] = true;
        let is_global = origin.is_global[id];
        for position in 0..self.ast[id].fields.len() {
            self.use_type(self.ast.fields_of(id)[position].ty);
        }
        if !is_global {
            self.define_struct(id);
        }
    }

    /// The origin's top-level statements, without its functions and without what only they needed.
    pub(super) fn kept_items(&mut self) -> Vec<StmtId> {
        let mut is_needed = Arena::filled(false, self.ast.variables.len());
        let sizes = self.ast.arrays.iter().filter_map(|(_, array)| match array.size {
            ArraySize::Specialized(size, _) => Some(size),
            _ => None,
        });
        sizes.collect::<Vec<_>>().into_iter().for_each(|size| self.need(size, &mut is_needed));
        let (items, mut kept, mut code) = (std::mem::take(&mut self.ast.items), Vec::new(), Vec::new());
        // A reference's block can use a struct that is defined after it.
        for id in self.ast.structs.ids().filter(|&id| self.ast[id].block.is_some()).collect::<Vec<_>>() {
            self.ast.fields_of(id).to_vec().into_iter().for_each(|field| self.use_type(field.ty));
        }
        for item in items.into_iter().rev() {
            match self.ast[item].kind {
                StmtKind::Function(_) | StmtKind::Prototype(_) => code.push(self.ast[item].span),
                StmtKind::Declare { .. } | StmtKind::Requalify(..) => {
                    kept.extend(self.kept_part(item, &mut is_needed))
                }
                _ => kept.push(item),
            }
        }
        sort_by_key(&mut code, |span| span.start.into());
        self.ast.comments.retain(|comment| {
            let before = code.partition_point(|span| span.start < comment.before).checked_sub(1);
            before.is_none_or(|before| code[before].end < comment.after.unwrap_or(comment.before))
        });
        kept.reverse();
        kept
    }

    /// The declaration `item` with only what must stay, if anything must.
    fn kept_part(&mut self, item: StmtId, is_needed: &mut Arena<VariableId, bool>) -> Option<StmtId> {
        let (StmtKind::Declare { variables, .. } | StmtKind::Requalify(_, variables)) = self.ast[item].kind
        else {
            return None;
        };
        let mut kept = Vec::new();
        for position in (0..variables.len()).rev() {
            let variable = self.ast[variables][position];
            let init = self.ast[variable].init;
            let is_specialized =
                init.is_some_and(|init| self.ast[init].constness == Constness::Specialization);
            if is_needed[variable]
                || is_interface(&self.ast, variable)
                || is_specialized && is_constant(&self.ast, variable)
            {
                self.use_type(self.ast[variable].ty);
                init.into_iter().for_each(|init| self.need(init, is_needed));
                kept.push(variable);
            }
        }
        let variables = self.ast.variable_lists.add(kept.into_iter().rev());
        let is_used = |id: &StructId| {
            self.ast[*id].block.is_some() || self.origin.as_ref().is_some_and(|origin| origin.is_used[*id])
        };
        let (kind, defines) = match self.ast[item].kind {
            StmtKind::Declare { defines, .. } => {
                (StmtKind::Declare { defines, variables }, defines.filter(is_used))
            }
            StmtKind::Requalify(flags, _) => (StmtKind::Requalify(flags, variables), None),
            _ => return None,
        };
        self.ast[item].kind = kind;
        (defines.is_some() || !variables.is_empty()).then_some(item)
    }

    /// Notes that the variables and the structs in `root` are needed.
    fn need(&mut self, root: ExprId, is_needed: &mut Arena<VariableId, bool>) {
        let mut types = Vec::new();
        self.ast.walk_expr(root, |expr| {
            match self.ast[expr].kind {
                ExprKind::Variable(variable) => is_needed[variable] = true,
                _ => types.push(self.ast[expr].ty),
            }
            true
        });
        types.into_iter().for_each(|ty| self.use_type(ty));
    }
}
