//! Shows the tree node by node, in three forms that share one walk.

mod walk;

use std::fmt::Write;

use shaderlens_ast::{Ast, ExprId, PrecisionSource};
use shaderlens_base::{Listing, Mapping, Sources};
use shaderlens_types::{Scalar, Type, Value};

use crate::number::write_float;
use walk::{Row, walk};

/// The components of a constant that are shown. Every mention of a constant array has its value, so showing all
/// would take quadratic space.
const SHOWN_COMPONENTS: usize = 16;

/// The tree for people: one node on each line, indented by depth.
pub fn tree(ast: &Ast) -> Listing {
    let mut listing = Listing::default();
    walk(ast, &mut |row| {
        (0..row.depth).for_each(|_| listing.text.push_str("  "));
        let (start, text) = (listing.offset(), &mut listing.text);
        if !row.role.is_empty() {
            let _ = write!(text, "{}: ", row.role);
        }
        text.push_str(row.kind);
        if !row.label.is_empty() || !row.qualifiers.is_empty() {
            text.push(' ');
            write_label(text, row);
        }
        if let Some(ty) = row.ty {
            text.push_str(" : ");
            write_type(text, ast, ty);
        }
        if let Some((precision, source)) = row.precision {
            let _ = write!(text, ", {precision} ({})", precision_origin(source));
        }
        if !row.value.is_empty() {
            text.push_str(if row.is_specializable { " = by default " } else { " = " });
            write_value(text, ast, row);
        }
        listing.mark(start, row.span);
        listing.text.push('\n');
    });
    listing
}

/// The tree for the page. Each node has one line and one mapping, whose source may be empty. Tabs separate its
/// depth, role, kind, label, type, precision, the precision's origin and its constant value.
pub fn tree_rows(ast: &Ast) -> Listing {
    let mut listing = Listing::default();
    walk(ast, &mut |row| {
        let (start, text) = (listing.offset(), &mut listing.text);
        let _ = write!(text, "{}\t{}\t{}\t", row.depth, row.role, row.kind);
        write_label(text, row);
        text.push('\t');
        if let Some(ty) = row.ty {
            write_type(text, ast, ty);
        }
        let (precision, origin) =
            row.precision.map_or(("", ""), |(level, source)| (level.name(), precision_origin(source)));
        ["\t", precision, "\t", origin, "\t"].into_iter().for_each(|part| text.push_str(part));
        write_value(text, ast, row);
        listing.map.push(Mapping { start, end: listing.offset(), source: row.span });
        listing.text.push('\n');
    });
    listing
}

/// The tree for programs: nested JSON objects, one on each line. `docs/reflection.md` lists their keys.
pub fn tree_json(ast: &Ast, sources: &Sources) -> Listing {
    let mut listing = Listing::default();
    let mut open = None;
    walk(ast, &mut |row| {
        match open.replace(row.depth) {
            Some(previous) if previous < row.depth => listing.text.push_str(", \"children\": [\n"),
            Some(previous) => close_objects(&mut listing.text, previous - row.depth, ",\n"),
            None => {}
        }
        (0..row.depth).for_each(|_| listing.text.push_str("  "));
        let start = listing.offset();
        write_json_keys(&mut listing.text, ast, sources, row);
        listing.mark(start, row.span);
    });
    close_objects(&mut listing.text, open.unwrap_or(0), "\n");
    listing
}

/// Closes the open object and `parents` around it.
fn close_objects(text: &mut String, parents: usize, then: &str) {
    text.push('}');
    (0..parents).for_each(|_| text.push_str("]}"));
    text.push_str(then);
}

fn write_json_keys(text: &mut String, ast: &Ast, sources: &Sources, row: &Row<'_>) {
    let _ = write!(text, "{{\"kind\": \"{}\"", row.kind);
    let ty = row.ty.map_or(String::new(), |ty| ast.type_name(ty));
    let (precision, origin) =
        row.precision.map_or(("", ""), |(level, source)| (level.name(), precision_origin(source)));
    let place = sources.locate(row.span);
    let is_in_main_file = row.depth > 0 && ast.span.contains(row.span);
    let file = place.as_ref().filter(|_| !is_in_main_file).map_or("", |(file, _)| &sources[*file].name);
    let strings = [
        ("role", row.role),
        ("label", &row.label),
        ("qualifiers", &row.qualifiers),
        ("type", &ty),
        ("precision", precision),
        ("precisionOrigin", origin),
        ("file", file),
    ];
    for (key, value) in strings.into_iter().filter(|(_, value)| !value.is_empty()) {
        let _ = write!(text, ", \"{key}\": {}", serde_json::to_string(value).unwrap_or_default());
    }
    if let Some((_, range)) = place {
        let _ = write!(text, ", \"range\": [{}, {}]", range.start, range.end);
    }
    if !row.value.is_empty() && (row.value.len() <= SHOWN_COMPONENTS || row.kind == "Literal") {
        text.push_str(if row.is_specializable { ", \"default\": [" } else { ", \"value\": [" });
        write_components(text, ast, row, row.value, "\"");
        text.push(']');
    }
}

/// The value of a constant expression, as the tree shows it.
pub fn constant_text(ast: &Ast, expr: ExprId) -> String {
    let mut text = String::new();
    write_value(
        &mut text,
        ast,
        &Row { ty: Some(ast[expr].ty), value: &ast[ast[expr].value], ..Row::default() },
    );
    text
}

/// Where a precision came from, in words that follow it.
pub fn precision_origin(source: PrecisionSource) -> &'static str {
    match source {
        PrecisionSource::Declaration => "declared",
        PrecisionSource::Operands => "from its operands",
        PrecisionSource::Consumer => "from its use",
        PrecisionSource::Default => "by default",
    }
}

fn write_label(text: &mut String, row: &Row<'_>) {
    text.push_str(&row.qualifiers);
    if !row.qualifiers.is_empty() && !row.label.is_empty() {
        text.push(' ');
    }
    // A string literal can hold a tab.
    text.extend(row.label.chars().map(|letter| if letter.is_control() { ' ' } else { letter }));
}

fn write_type(text: &mut String, ast: &Ast, ty: Type) {
    match ty {
        Type::Array(_) | Type::Struct(_) | Type::Reference(_) => text.push_str(&ast.type_name(ty)),
        _ => _ = write!(text, "{ty}"),
    }
}

fn write_value(text: &mut String, ast: &Ast, row: &Row<'_>) {
    let shown = &row.value[..row.value.len().min(SHOWN_COMPONENTS)];
    if shown.len() > 1 {
        text.push('(');
    }
    write_components(text, ast, row, shown, "");
    if shown.len() > 1 {
        text.push_str(if shown.len() < row.value.len() { ", ...)" } else { ")" });
    }
}

/// Writes `values` with commas between, and `quote` around those that have no digits.
fn write_components(text: &mut String, ast: &Ast, row: &Row<'_>, values: &[Value], quote: &str) {
    let has_double = row.ty.is_some_and(|ty| ast.facts(ty).has_scalar(|scalar| scalar == Scalar::Double));
    for (index, value) in values.iter().enumerate() {
        if index > 0 {
            text.push_str(", ");
        }
        match *value {
            Value::Bool(value) => _ = write!(text, "{value}"),
            Value::Int(value) => _ = write!(text, "{value}"),
            Value::Uint(value) => _ = write!(text, "{value}"),
            Value::Float(value) if !value.is_finite() => _ = write!(text, "{quote}{value}{quote}"),
            Value::Float(value) => {
                write_float(text, value, if has_double { Scalar::Double } else { Scalar::Float })
            }
        }
    }
}
