//! Renames whatever the application and the other stages cannot see, the most used with the shortest names.
//!
//! A function's variables reuse the names of the globals and functions that it does not mention.

use shaderlens_ast::{Ast, Condition, ExprKind, FunctionId, StmtId, StmtKind, VariableId};
use shaderlens_base::{Arena, Id, Symbol, sort_by_key};
use shaderlens_types::{StructId, Type};

use crate::Context;
use crate::context::remark;
use crate::support::edit::{find_exprs, find_exprs_in, find_stmts_in};
use crate::support::items::{definitions, globals, is_interface};

#[derive(Clone, Copy)]
enum Named {
    Variable(VariableId),
    Function(FunctionId),
    Struct(StructId),
}

pub(crate) fn shorten_names(ast: &mut Ast, context: &mut Context<'_>) -> bool {
    // A shader without `main` is a library, all of whose names may be used elsewhere.
    let Some(main) = ast.main else { return false };
    let is_public = public_structs(ast);
    let mut renamer = Renamer::new(ast, context, &is_public);
    let functions = definitions(ast);
    let mut shared: Vec<_> =
        globals(ast).filter(|&variable| !is_interface(ast, variable)).map(Named::Variable).collect();
    shared.extend(
        functions
            .iter()
            .filter(|&&(function, _)| function != main)
            .map(|&(function, _)| Named::Function(function)),
    );
    let mut struct_names = Vec::new();
    for stmt in
        find_stmts_in(ast, &ast.items, &|kind| matches!(kind, StmtKind::Declare { defines: Some(_), .. }))
    {
        if let StmtKind::Declare { defines: Some(id), .. } = ast[stmt].kind
            && !is_public[id]
        {
            renamer.rename_fields(ast, id);
            struct_names.push(Named::Struct(id));
        }
    }
    // A type can be needed anywhere, so nothing else gets its name.
    let count = struct_names.len();
    renamer.rename_all(ast, struct_names, &[]);
    renamer.names.drain(..count);
    renamer.rename_all(ast, shared, &[]);
    for (function, body) in functions {
        let own = variables_of(ast, function, body);
        own.iter().for_each(|&variable| renamer.is_local[variable] = true);
        let mentioned = renamer.outer_names(ast, body);
        renamer.rename_all(ast, own.into_iter().map(Named::Variable).collect(), &mentioned);
    }
    renamer.changed
}

/// The blocks, and the structs that the interface holds at any depth.
fn public_structs(ast: &Ast) -> Arena<StructId, bool> {
    let mut is_public = Arena::filled(false, ast.structs.len());
    let interface =
        ast.variables.ids().filter(|&variable| is_interface(ast, variable)).map(|variable| ast[variable].ty);
    let blocks = ast.structs.ids().filter(|&id| ast[id].block.is_some()).map(Type::Struct);
    let mut pending: Vec<_> = interface.chain(blocks).collect();
    while let Some(ty) = pending.pop() {
        if let Type::Struct(id) = ast.innermost(ty)
            && !std::mem::replace(&mut is_public[id], true)
        {
            pending.extend(ast.fields_of(id).iter().map(|field| field.ty));
        }
    }
    is_public
}

fn variables_of(ast: &Ast, function: FunctionId, body: StmtId) -> Vec<VariableId> {
    let mut variables = ast[ast[function].parameters].to_vec();
    for stmt in find_stmts_in(ast, &[body], &|_| true) {
        match ast[stmt].kind {
            StmtKind::Declare { variables: declared, .. } => variables.extend(&ast[declared]),
            StmtKind::Loop(shaderlens_ast::Loop {
                condition: Some(Condition::Declare(variable)), ..
            }) => variables.push(variable),
            _ => {}
        }
    }
    variables
}

/// The short name at `index`. Those of three or more characters start with a capital, as no keyword or built-in does.
fn short_name(index: usize) -> String {
    const ALPHABET: &[u8; 62] = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";
    let (first, mut rest) = match index.checked_sub(52 * 63) {
        None => (index % 52, index / 52),
        Some(beyond) => (26 + beyond % 26, 63 + beyond / 26),
    };
    let mut name = String::from(char::from(ALPHABET[first]));
    while rest > 0 {
        name.push(ALPHABET[(rest - 1) % 62].into());
        rest = (rest - 1) / 62;
    }
    name
}

struct Renamer<'a, 'b> {
    context: &'a mut Context<'b>,
    /// The short names that have been made and are not reserved, in order.
    names: Vec<Symbol>,
    /// How many have been made.
    made: usize,
    /// By symbol, whether nothing may be given that name.
    reserved: Vec<bool>,
    variable_uses: Arena<VariableId, u32>,
    function_uses: Arena<FunctionId, u32>,
    is_local: Arena<VariableId, bool>,
    changed: bool,
}

impl<'a, 'b> Renamer<'a, 'b> {
    fn new(ast: &mut Ast, context: &'a mut Context<'b>, is_public: &Arena<StructId, bool>) -> Self {
        let mut renamer = Self {
            context,
            names: Vec::new(),
            made: 0,
            reserved: Vec::new(),
            variable_uses: Arena::filled(0, ast.variables.len()),
            function_uses: Arena::filled(0, ast.functions.len()),
            is_local: Arena::filled(false, ast.variables.len()),
            changed: false,
        };
        find_exprs(ast, &mut |expr| {
            match ast[expr].kind {
                ExprKind::Variable(variable) => renamer.variable_uses[variable] += 1,
                ExprKind::Call(function, _) => renamer.function_uses[function] += 1,
                _ => {}
            }
            false
        });
        let keywords = ["do", "if", "in"].map(|keyword| ast.names.intern(keyword));
        let interface = globals(ast)
            .filter(|&variable| is_interface(ast, variable))
            .filter_map(|variable| ast[variable].name);
        let undefined = ast
            .functions
            .as_slice()
            .iter()
            .filter(|function| function.body.is_none())
            .map(|function| function.name);
        keywords.into_iter().chain(interface).chain(undefined).for_each(|name| renamer.reserve(name));
        for (id, definition) in ast.structs.iter().filter(|&(id, _)| is_public[id]) {
            let members = if definition.block.is_some() { ast.fields_of(id) } else { &[] };
            members
                .iter()
                .map(|member| member.name)
                .chain(definition.name)
                .for_each(|name| renamer.reserve(name));
        }
        renamer
    }

    fn reserve(&mut self, name: Symbol) {
        self.reserved.resize(self.reserved.len().max(name.index() + 1), false);
        self.reserved[name.index()] = true;
    }

    /// The first name from `next` on that is neither reserved nor in the sorted list `taken`.
    fn next_name(&mut self, ast: &mut Ast, next: &mut usize, taken: &[Symbol]) -> Symbol {
        loop {
            while *next == self.names.len() {
                let name = ast.names.intern(&short_name(self.made));
                self.made += 1;
                self.names.extend(Some(name).filter(|name| self.reserved.get(name.index()) != Some(&true)));
            }
            let name = self.names[*next];
            *next += 1;
            if taken.binary_search(&name).is_err() {
                return name;
            }
        }
    }

    /// The names of the globals and functions that `body` mentions, sorted.
    fn outer_names(&self, ast: &Ast, body: StmtId) -> Vec<Symbol> {
        let mut names = Vec::new();
        find_exprs_in(ast, &[body], &mut |expr| {
            names.extend(match ast[expr].kind {
                ExprKind::Variable(variable) if !self.is_local[variable] => ast[variable].name,
                ExprKind::Call(function, _) => Some(ast[function].name),
                _ => None,
            });
            false
        });
        sort_by_key(&mut names, |name| name.index() as u64);
        names
    }

    fn rename_fields(&mut self, ast: &mut Ast, id: StructId) {
        let (fields, mut next) = (ast[id].fields, 0);
        for index in 0..fields.len() {
            let name = self.next_name(ast, &mut next, &[]);
            self.changed |= std::mem::replace(&mut ast[fields][index].name, name) != name;
        }
    }

    /// Gives each of `all` a name of its own.
    fn rename_all(&mut self, ast: &mut Ast, mut all: Vec<Named>, taken: &[Symbol]) {
        sort_by_key(&mut all, |named| match *named {
            Named::Variable(variable) => (!self.variable_uses[variable]).into(),
            Named::Function(function) => (!self.function_uses[function]).into(),
            Named::Struct(_) => 0,
        });
        let mut next = 0;
        for named in all {
            let name = self.next_name(ast, &mut next, taken);
            let (old, span) = match named {
                Named::Variable(id) => (ast[id].name.replace(name), ast[id].span),
                Named::Function(id) => (Some(std::mem::replace(&mut ast[id].name, name)), ast[id].span),
                Named::Struct(id) => (ast[id].name.replace(name), ast[id].span),
            };
            if old != Some(name) {
                remark!(self.context, span, "this is now `{}`", &ast[name]);
                self.changed = true;
            }
        }
    }
}
