//! Adding, finding and removing top-level declarations.

use shaderlens_ast::{
    Ast, Block, Builder, Field, FunctionId, LayoutEntry, LayoutKey, Packing, Qualifiers, Stmt, StmtId,
    StmtKind, Variable, VariableId,
};
use shaderlens_base::{List, Span};
use shaderlens_types::{Precision, Storage, StructId, Type};

/// The variables that are declared outside functions, in order. An array that is declared again comes twice.
pub(crate) fn globals(ast: &Ast) -> impl Iterator<Item = VariableId> {
    let declared = |&item: &StmtId| match ast[item].kind {
        StmtKind::Declare { variables, .. } => &ast[variables],
        _ => &[],
    };
    ast.items.iter().flat_map(declared).copied()
}

/// Whether the application or another stage can see `variable`.
pub(crate) fn is_interface(ast: &Ast, variable: VariableId) -> bool {
    let Variable { qualifiers: Qualifiers { storage, layout, .. }, builtin, .. } = ast[variable];
    matches!(storage, Storage::Input | Storage::Output | Storage::Uniform | Storage::Buffer)
        || builtin.is_some()
        || ast.layout_has(layout, LayoutKey::ConstantId)
}

/// Adds `items` ahead of every declaration, where they can use nothing of the user's and all code can use them.
pub(crate) fn insert_first(ast: &mut Ast, items: &[StmtId]) {
    let is_preamble =
        |&&item: &&StmtId| matches!(ast[item].kind, StmtKind::Directive(_) | StmtKind::Precision(..));
    let position = ast.items.iter().take_while(is_preamble).count();
    ast.items.splice(position..position, items.iter().copied());
}

/// Functions that a pass adds, each under a key. They use nothing of the user's, and stand ahead of all that.
#[derive(Default)]
pub(crate) struct Helpers(Vec<(HelperKey, FunctionId)>);

/// A helper's purpose, and the type and precision that it is for.
pub(crate) type HelperKey = (&'static str, Type, Option<Precision>);

impl Helpers {
    /// The helper for `key`, which `make` builds the first time.
    pub fn get(
        &mut self,
        ast: &mut Ast,
        key: HelperKey,
        make: &dyn Fn(&Builder<'_>) -> FunctionId,
    ) -> FunctionId {
        let known = self.0.iter().find(|(known, _)| *known == key).map(|&(_, function)| function);
        known.unwrap_or_else(|| self.0.push_mut((key, make(&ast.build(Span::NONE)))).1)
    }

    /// Adds the definitions to the tree, in the order in which the helpers were made.
    pub fn define(self, ast: &mut Ast) {
        let build = ast.build(Span::NONE);
        let items: Vec<_> =
            self.0.iter().map(|&(_, function)| build.stmt(StmtKind::Function(function))).collect();
        insert_first(ast, &items);
    }
}

/// The definition of a struct, without variables.
pub(crate) fn define_struct(ast: &mut Ast, id: StructId, span: Span) -> StmtId {
    ast.build(span).stmt(StmtKind::Declare { defines: Some(id), variables: List::EMPTY })
}

/// Makes a block without an instance name, and returns its variable and its declaration.
pub(crate) fn new_block(
    ast: &mut Ast,
    name: &str,
    storage: Storage,
    fields: &[Field],
    span: Span,
) -> (VariableId, StmtId) {
    let (packing, key) = match storage {
        Storage::Uniform => (Packing::Std140, LayoutKey::Std140),
        _ => (Packing::Std430, LayoutKey::Std430),
    };
    let layout = ast.layouts.add([LayoutEntry { key, value: 0 }]);
    let qualifiers = Qualifiers { storage, layout, ..Qualifiers::default() };
    let name = ast.names.intern(name);
    let id = ast.add_struct(Some(name), fields, Some(Block { qualifiers, packing }), span);
    let variable = ast.variables.push(Variable {
        name: None,
        ty: Type::Struct(id),
        qualifiers,
        init: None,
        builtin: None,
        span,
    });
    let variables = ast.variable_lists.add([variable]);
    (variable, ast.build(span).stmt(StmtKind::Declare { defines: Some(id), variables }))
}

/// Takes the variables for which `test` holds out of their declarations; structs defined there stay. Returns the
/// position after what is left of the first such declaration.
pub(crate) fn undeclare(ast: &mut Ast, test: &dyn Fn(&Ast, VariableId) -> bool) -> Option<usize> {
    let mut first = None;
    let mut kept = 0;
    for index in 0..ast.items.len() {
        let item = ast.items[index];
        ast.items[kept] = item;
        kept += 1;
        let StmtKind::Declare { defines, variables } = ast[item].kind else { continue };
        let rest = retain_variables(ast, variables, &mut |ast, variable| !test(ast, variable));
        if rest.len() < variables.len() {
            ast[item].kind = StmtKind::Declare { defines, variables: rest };
            kept -= usize::from(rest.is_empty() && defines.is_none());
            first.get_or_insert(kept);
        }
    }
    ast.items.truncate(kept);
    first
}

/// Shortens `list` in place to the variables that `keep` accepts. It is asked about the last one first.
pub(crate) fn retain_variables(
    ast: &mut Ast,
    list: List<VariableId>,
    keep: &mut dyn FnMut(&Ast, VariableId) -> bool,
) -> List<VariableId> {
    let mut start = list.len();
    for index in (0..list.len()).rev() {
        let variable = ast[list][index];
        if keep(ast, variable) {
            start -= 1;
            ast[list][start] = variable;
        }
    }
    list.slice(start, list.len() - start)
}

/// The functions that are defined in the tree, with their bodies.
pub(crate) fn definitions(ast: &Ast) -> Vec<(FunctionId, StmtId)> {
    let definition = |&item: &StmtId| match ast[item].kind {
        StmtKind::Function(function) => Some((function, ast[function].body?)),
        _ => None,
    };
    ast.items.iter().filter_map(definition).collect()
}

/// Appends a declaration of its own for each variable that `stmt` declares, and one for the struct that it defines.
pub(crate) fn separate(ast: &mut Ast, stmt: StmtId, output: &mut Vec<StmtId>, each: &mut EachDeclarator<'_>) {
    let Stmt { kind: StmtKind::Declare { defines, variables }, span } = ast[stmt] else { return };
    output.extend(defines.map(|id| define_struct(ast, id, span)));
    for index in 0..variables.len() {
        let single =
            ast.build(span).stmt(StmtKind::Declare { defines: None, variables: variables.slice(index, 1) });
        each(ast, ast[variables][index], single, output);
    }
}

/// Appends the given declaration of one variable, and whatever goes around it.
pub(crate) type EachDeclarator<'a> = dyn FnMut(&mut Ast, VariableId, StmtId, &mut Vec<StmtId>) + 'a;
