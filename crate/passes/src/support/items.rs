//! Adding, finding and removing top-level declarations.

use shaderlens_ast::{
    Ast, Block, Field, LayoutEntry, LayoutKey, Packing, Qualifiers, StmtId, StmtKind, Variable, VariableId,
};
use shaderlens_base::{List, Span};
use shaderlens_types::{Storage, StructId, Type};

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
