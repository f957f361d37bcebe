//! Writes declarations on one line, as GLSL, with what the compiler added to them.

use shaderlens_ast::{Ast, FunctionId, Qualifiers};
use shaderlens_base::{Stage, Symbol};
use shaderlens_builtins::{self as builtins, Signature};
use shaderlens_types::{Precision, Storage, StructId, Type};

use crate::scope::Declared;

/// The members of a struct that are shown.
const SHOWN_FIELDS: usize = 12;

pub fn declaration(ast: &Ast, declared: Declared) -> String {
    match declared {
        Declared::Variable(id) => {
            let variable = &ast[id];
            let is_users = variable.builtin.is_none();
            let keywords = keywords(ast, &variable.qualifiers, is_users);
            keywords + &typed_name(ast, variable.qualifiers.precision, variable.ty, variable.name)
        }
        Declared::Field(id, index) => field(ast, id, index),
        Declared::Struct(id) => structure(ast, id),
        Declared::Function(id) => {
            let function = &ast[id];
            let precision = function.result_qualifiers.precision;
            typed_name(ast, precision, function.result, Some(function.name)) + &parameters(ast, id)
        }
    }
}

/// What stands after a name in a list of suggestions.
pub fn detail(ast: &Ast, declared: Declared) -> String {
    match declared {
        Declared::Variable(id) => ast.type_name(ast[id].ty),
        Declared::Field(id, index) => ast.type_name(ast.fields_of(id)[index].ty),
        Declared::Struct(_) => "struct".into(),
        Declared::Function(id) => {
            let types = ast[ast[id].parameters].iter().map(|&parameter| ast.type_name(ast[parameter].ty));
            format!("{} → {}", list(types), ast.type_name(ast[id].result))
        }
    }
}

pub fn builtin_overload(function: builtins::Function, signature: &Signature) -> String {
    format!("{} {function}{}", signature.result, list(signature.parameters.iter().map(ToString::to_string)))
}

pub fn typed_name(ast: &Ast, precision: Option<Precision>, ty: Type, name: Option<Symbol>) -> String {
    let type_name = ast.type_name(ty);
    let words = [precision.map(Precision::name), Some(&type_name), name.map(|name| &ast[name])];
    words.into_iter().flatten().collect::<Vec<_>>().join(" ")
}

fn list(items: impl Iterator<Item = String>) -> String {
    format!("({})", items.collect::<Vec<_>>().join(", "))
}

fn parameters(ast: &Ast, function: FunctionId) -> String {
    let parameters = ast[ast[function].parameters].iter();
    list(parameters.map(|&parameter| declaration(ast, Declared::Variable(parameter))))
}

/// The qualifiers other than the precision, each with a space after it.
fn keywords(ast: &Ast, qualifiers: &Qualifiers, is_users: bool) -> String {
    let has_old_words = is_users && !ast.language.version.at_least(300, 130);
    let storage = match (qualifiers.storage, ast.language.stage) {
        (Storage::Input, Stage::Vertex) if has_old_words => "attribute",
        (Storage::Input | Storage::Output, _) if has_old_words => "varying",
        (storage, _) => shaderlens_print::storage_keyword(storage),
    };
    let layout = match &ast[qualifiers.layout] {
        [] => String::new(),
        entries => format!("layout{}", list(entries.iter().map(ToString::to_string))),
    };
    let mut words = vec![layout.as_str()];
    qualifiers.flags.keywords().chain([storage]).for_each(|keyword| words.push(keyword));
    words.into_iter().filter(|word| !word.is_empty()).flat_map(|word| [word, " "]).collect()
}

fn field(ast: &Ast, id: StructId, index: usize) -> String {
    let field = &ast.fields_of(id)[index];
    keywords(ast, &field.qualifiers, false)
        + &typed_name(ast, field.qualifiers.precision, field.ty, Some(field.name))
}

fn structure(ast: &Ast, id: StructId) -> String {
    let keywords = ast[id].block.map_or("struct ".into(), |block| keywords(ast, &block.qualifiers, false));
    let count = ast[id].fields.len();
    let shown = ast.fields_of(id).iter().take(SHOWN_FIELDS);
    let fields =
        shown.map(|it| format!("    {};\n", typed_name(ast, it.qualifiers.precision, it.ty, Some(it.name))));
    let rest =
        if count > SHOWN_FIELDS { format!("    // {} more\n", count - SHOWN_FIELDS) } else { String::new() };
    format!("{keywords}{} {{\n{}{rest}}}", ast.type_name(Type::Struct(id)), fields.collect::<String>())
}
