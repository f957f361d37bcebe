//! The notation that all tables share, and the Rust text that is made from it.
//!
//! `#` starts a comment line, and `\` continues a line. A line that starts with `@` says where the rows below it
//! exist, in clauses that `;` separates:
//!
//! - First the versions and extensions, any one of which will do: `es 300, gl 110-410, GpuShader4`.
//! - `and gl 430`: these versions are needed as well.
//! - The stages, when not all: `vert geom`.
//! - The dialect, when not both: `OpenGL` or `Vulkan`.
//! - `subgroup-types`: 8, 16 and 64-bit types need the subgroup extension for them.

use crate::hash;

/// The lines of a table that say something.
pub fn lines(text: &str) -> Vec<String> {
    let joined = text.replace("\\\n", " ");
    joined.lines().filter(|line| !line.is_empty() && !line.starts_with('#')).map(str::to_owned).collect()
}

/// The position of `item` in `items`, to which it is added if it is new.
pub fn intern<T: PartialEq>(items: &mut Vec<T>, item: T) -> usize {
    items.iter().position(|known| *known == item).unwrap_or_else(|| {
        items.push(item);
        items.len() - 1
    })
}

/// A static array called `name`.
pub fn table(name: &str, element: &str, rows: impl IntoIterator<Item = impl ToString>) -> String {
    let rows: Vec<String> = rows.into_iter().map(|row| row.to_string()).collect();
    format!("static {name}: [{element}; {}] = [\n{}\n];\n", rows.len(), rows.join(",\n"))
}

const STAGES: [(&str, &str); 6] = [
    ("vert", "Vertex"),
    ("tesc", "TessControl"),
    ("tese", "TessEvaluation"),
    ("geom", "Geometry"),
    ("frag", "Fragment"),
    ("comp", "Compute"),
];

/// The `Gate` for the text after an `@`. A later clause replaces an earlier one of its kind.
pub fn gate(text: &str) -> String {
    let mut clauses = text.split(';').map(str::trim);
    let (versions, extensions) = alternatives(clauses.next().unwrap_or_default());
    let mut within = "Versions::since(1, 1)".to_owned();
    let mut stages = "StageSet::ALL".to_owned();
    let (mut dialect, mut subgroup_types) = ("None", false);
    for clause in clauses {
        match clause {
            "OpenGL" => dialect = "Some(Dialect::Gl)",
            "Vulkan" => dialect = "Some(Dialect::Vulkan)",
            "subgroup-types" => subgroup_types = true,
            _ if clause.starts_with("and ") => within = alternatives(&clause[4..]).0,
            _ => stages = stage_set(clause),
        }
    }
    format!(
        "Gate {{ requirement: Requirement {{ versions: {versions}, extensions: &[{extensions}] }}, \
         within: {within}, stages: {stages}, dialect: {dialect}, subgroup_types: {subgroup_types} }}"
    )
}

fn stage_set(clause: &str) -> String {
    let variant =
        |word| STAGES.iter().find(|stage| stage.0 == word).unwrap_or_else(|| panic!("no stage {word}")).1;
    let stages: Vec<String> = clause.split(' ').map(|word| format!("Stage::{}", variant(word))).collect();
    format!("StageSet::of(&[{}])", stages.join(", "))
}

/// The `Versions` and the list of extensions in a clause.
fn alternatives(clause: &str) -> (String, String) {
    let run = |numbers: &str| match numbers.split_once('-') {
        Some((first, last)) => format!("({first}, {last})"),
        None => format!("({numbers}, u16::MAX)"),
    };
    let (mut es, mut desktop, mut extensions) = (run("0"), run("0"), Vec::new());
    for alternative in clause.split(", ") {
        match alternative.split_once(' ') {
            Some(("es", numbers)) => es = run(numbers),
            Some(("gl", numbers)) => desktop = run(numbers),
            _ => extensions.push(format!("Extension::{alternative}")),
        }
    }
    (format!("Versions {{ es: {es}, desktop: {desktop} }}"), extensions.join(", "))
}

/// Each scalar type's keyword, its prefix in `vec` names, and its variant of `Scalar`.
const SCALARS: [(&str, &str, &str); 12] = [
    ("bool", "b", "Bool"),
    ("int8_t", "i8", "Int8"),
    ("uint8_t", "u8", "Uint8"),
    ("int16_t", "i16", "Int16"),
    ("uint16_t", "u16", "Uint16"),
    ("int", "i", "Int"),
    ("uint", "u", "Uint"),
    ("int64_t", "i64", "Int64"),
    ("uint64_t", "u64", "Uint64"),
    ("float16_t", "f16", "Half"),
    ("float", "", "Float"),
    ("double", "d", "Double"),
];

/// The `Scalar` that has this keyword.
pub fn scalar(keyword: &str) -> Option<String> {
    SCALARS.iter().find(|row| row.0 == keyword).map(|row| format!("Scalar::{}", row.2))
}

/// The `Type` that has this keyword, which is not that of an image.
pub fn plain_type(keyword: &str) -> String {
    if let Some(scalar) = scalar(keyword) {
        return format!("Type::Scalar({scalar})");
    }
    if let Some((prefix, size)) = keyword.split_once("vec") {
        let row = SCALARS.iter().find(|row| row.1 == prefix).unwrap_or_else(|| panic!("no type {keyword}"));
        return format!("Type::Vector(Scalar::{}, {size})", row.2);
    }
    if let Some(size) = keyword.strip_prefix("mat") {
        let (columns, rows) = size.split_once('x').unwrap_or((size, size));
        return format!("Type::Matrix(Scalar::Float, {columns}, {rows})");
    }
    let variant = match keyword {
        "void" => "Void",
        "atomic_uint" => "AtomicCounter",
        "accelerationStructureEXT" => "AccelerationStructure",
        "rayQueryEXT" => "RayQuery",
        "string" => "String",
        _ => panic!("no type {keyword}"),
    };
    format!("Type::{variant}")
}

/// The `Precision` that has this keyword.
pub fn precision(keyword: &str) -> Option<&'static str> {
    match keyword {
        "lowp" => Some("Precision::Low"),
        "mediump" => Some("Precision::Medium"),
        "highp" => Some("Precision::High"),
        _ => None,
    }
}

/// The variant for a GLSL name: without `gl_` or other underscores, and with a capital first.
pub fn variant(name: &str) -> String {
    let letters = name.trim_start_matches("gl_").replace('_', "");
    letters[..1].to_uppercase() + &letters[1..]
}

/// The enum `kind` with a variant for each of `names`, and its `NAMES` table.
pub fn named_enum(kind: &str, documentation: &str, names: &[&str]) -> String {
    let variants: String = names.iter().map(|name| format!("/// `{name}`\n{},\n", variant(name))).collect();
    let all: String = names.iter().map(|name| format!("Self::{}, ", variant(name))).collect();
    let mut starts = vec![0];
    let mut buckets = vec![u16::MAX; hash::BUCKETS];
    assert!(names.len() * 2 <= hash::BUCKETS, "too many names for quick searches");
    for (index, name) in names.iter().enumerate() {
        starts.push(starts[index] + name.len());
        let free = hash::probes(name).find(|&bucket| buckets[bucket] == u16::MAX);
        buckets[free.expect("half of the buckets are free")] = index as u16;
    }
    format!(
        "/// {documentation}\n#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]\n\
         pub enum {kind} {{\n{variants}}}\n\
         impl {kind} {{\n/// Every variant.\npub const ALL: &'static [Self] = &[{all}];\n}}\n\
         static NAMES: Names = Names {{ text: {:?}, starts: &{starts:?}, buckets: {buckets:?} }};\n",
        names.concat()
    )
}
