//! Reads the table of variables and constants.
//!
//! A row is `qualifiers type names`, with `= values` for constants. Of a name's rows, the first that applies counts.
//!
//! - The precision is `highp` unless one is written.
//! - `member` marks a member of `gl_PerVertex`, and `legacy` a variable that SPIR-V has no built-in for.
//! - An array's size is a number, a constant's name, or nothing when use or redeclaration decides it.
//! - `old=new` gives the usual name of a variable that has several.
//! - `struct Name: type fields, type fields` declares a struct.

use crate::notation::{self, intern, table, variant};

struct Variable<'a> {
    name: &'a str,
    canonical: &'a str,
    is_legacy: bool,
    rows: Vec<Row<'a>>,
}

#[derive(Clone)]
struct Row<'a> {
    gate: usize,
    qualifiers: Vec<&'a str>,
    ty: &'a str,
    values: &'a str,
}

/// The Rust text for the table in `text`.
pub fn generate(text: &str) -> String {
    let lines = notation::lines(text);
    let (mut variables, mut gates, mut gate, mut structs) = (Vec::new(), Vec::new(), 0, String::new());
    for line in &lines {
        if let Some(condition) = line.strip_prefix("@ ") {
            gate = intern(&mut gates, notation::gate(condition));
        } else if let Some(declaration) = line.strip_prefix("struct ") {
            structs += &struct_type(declaration);
        } else {
            read_row(line, gate, &mut variables);
        }
    }

    let names: Vec<&str> = variables.iter().map(|variable| variable.name).collect();
    let mut end = 0;
    let facts = variables.iter().map(|Variable { canonical, is_legacy, rows, .. }| {
        let start = end;
        end += rows.len();
        let canonical = variant(canonical);
        format!(
            "Facts {{ rows: ({start}, {end}), canonical: Variable::{canonical}, is_legacy: {is_legacy} }}"
        )
    });
    let rows = variables.iter().flat_map(|variable| &variable.rows).map(|row| row.write(&variables));
    [
        notation::named_enum("Variable", "A built-in variable or constant.", &names),
        table("FACTS", "Facts", facts),
        table("ROWS", "Row", rows),
        table("GATES", "Gate", gates),
        structs,
    ]
    .concat()
}

fn read_row<'a>(line: &'a str, gate: usize, variables: &mut Vec<Variable<'a>>) {
    let (declaration, values) = line.split_once(" = ").unwrap_or((line, ""));
    let words: Vec<&str> = declaration.split(' ').collect();
    let is_qualifier = |word: &str| {
        ["legacy", "member", "flat", "patch", "in", "out", "uniform", "const"].contains(&word)
            || notation::precision(word).is_some()
    };
    let count = words.iter().take_while(|word| is_qualifier(word)).count();
    let row = Row { gate, qualifiers: words[..count].to_vec(), ty: words[count], values };
    for &written in &words[count + 1..] {
        let (name, canonical) = written.split_once('=').unwrap_or((written, written));
        match variables.iter_mut().find(|variable| variable.name == name) {
            Some(variable) => variable.rows.push(row.clone()),
            None => variables.push(Variable {
                name,
                canonical,
                is_legacy: row.has("legacy"),
                rows: vec![row.clone()],
            }),
        }
    }
}

fn struct_type(declaration: &str) -> String {
    let (name, groups) = declaration.split_once(": ").unwrap_or_else(|| panic!("no fields in {declaration}"));
    let mut fields = String::new();
    for group in groups.split(',') {
        let mut words = group.split_whitespace();
        let ty = notation::plain_type(words.next().unwrap_or_default());
        fields.extend(words.map(|field| format!("({field:?}, {ty}), ")));
    }
    let constant = variant(name).to_uppercase();
    format!("static {constant}: BuiltinStruct = BuiltinStruct {{ name: {name:?}, fields: &[{fields}] }};\n")
}

impl Row<'_> {
    fn has(&self, qualifier: &str) -> bool {
        self.qualifiers.contains(&qualifier)
    }

    /// What the first of the qualifiers in `choices` that this row has stands for.
    fn choose(&self, choices: &[(&str, &'static str)], otherwise: &'static str) -> &'static str {
        choices.iter().find(|choice| self.has(choice.0)).map_or(otherwise, |choice| choice.1)
    }

    fn write(&self, variables: &[Variable]) -> String {
        let (element, array) = match self.ty.trim_end_matches(']').split_once('[') {
            None => (self.ty, "None".to_owned()),
            Some((element, "")) => (element, "Some(0)".to_owned()),
            Some((element, size)) => {
                let constant = variables.iter().find(|variable| variable.name == size);
                (element, format!("Some({})", constant.map_or(size, |constant| constant.rows[0].values)))
            }
        };
        let ty = match element {
            "gl_PerVertex" => "PerVertex".to_owned(),
            _ if element.starts_with("gl_") => format!("Struct(&{})", variant(element).to_uppercase()),
            _ => format!("Plain({})", notation::plain_type(element)),
        };
        let storage = self.choose(&[("in", "Input"), ("out", "Output"), ("uniform", "Uniform")], "Global");
        let flags = self.choose(&[("const", "CONST"), ("flat", "FLAT"), ("patch", "PATCH")], "empty()");
        let precision = self.qualifiers.iter().find_map(|word| notation::precision(word));
        format!(
            "Row {{ gate: {}, is_member: {}, declaration: Declaration {{ ty: BuiltinType::{ty}, array: {array}, \
             storage: Storage::{storage}, flags: Flags::{flags}, precision: Some({}), value: &[{}] }} }}",
            self.gate,
            self.has("member"),
            precision.unwrap_or("Precision::High"),
            self.values.replace(' ', ", ")
        )
    }
}
