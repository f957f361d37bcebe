//! Reads the tables of functions.
//!
//! A row is `names (parameters) -> result`, and stands for many overloads:
//!
//! - `T = float double` lists the scalar types that `T` stands for in the rows below, where the language has them.
//! - `gen<T>` is a scalar or vector, `vec<T>` a vector and `mat<T>` a square matrix, all of one size in an overload.
//!   `matCxR<T>` has that many columns, and `vecR<T>` as many components as it has rows.
//! - `gsampler{2D 3D}` is each of those types, with texels of type `T`. [`Image::expand`] lists the words for the
//!   types that follow from it.
//! - `bias` is an optional `float` that only fragment shaders have. `?` makes another last parameter optional.
//! - Before a parameter stand `out` or `inout` and its `ArgumentRule`. `~` marks one whose precision does not count
//!   towards the result's. Before a result stands its precision, if that is fixed.
//! - In a name, `*` is the sampler's shape, as in `texture2DLod` and `shadow2DLod`. `!` marks a side effect that the
//!   signature does not show. `old=new` gives the usual name, where dropping `*`, `ARB` and `EXT` does not.

use crate::images::Image;
use crate::notation::{self, intern, table, variant};

struct Function {
    name: String,
    /// The name of the function that it may be another spelling of.
    usual_name: String,
    has_side_effects: bool,
    rows: Vec<String>,
}

#[derive(Default)]
struct Tables {
    functions: Vec<Function>,
    gates: Vec<String>,
    slots: Vec<String>,
    /// Runs of indices into `slots`.
    lists: Vec<usize>,
    /// The last `@` line.
    condition: String,
    /// The last `T =` line, as a `ScalarSet`.
    scalars: String,
}

/// The Rust text for the tables in `text`.
pub fn generate(text: &str) -> String {
    let mut tables = Tables::default();
    for line in notation::lines(text) {
        if let Some(condition) = line.strip_prefix("@ ") {
            tables.condition = condition.to_owned();
        } else if let Some(keywords) = line.strip_prefix("T = ") {
            let scalar = |keyword| notation::scalar(keyword).unwrap_or_else(|| panic!("no scalar {keyword}"));
            let scalars: Vec<String> = keywords.split(' ').map(scalar).collect();
            tables.scalars = format!("ScalarSet::of(&[{}])", scalars.join(", "));
        } else {
            expand_braces(&line).iter().for_each(|row| tables.read_row(row));
        }
    }
    tables.write()
}

fn expand_braces(line: &str) -> Vec<String> {
    let Some((before, rest)) = line.split_once('{') else { return vec![line.to_owned()] };
    let (choices, after) = rest.split_once('}').unwrap_or_else(|| panic!("no closing brace in {line}"));
    choices.split(' ').map(|choice| format!("{before}{choice}{after}")).collect()
}

fn last_word(text: &str) -> &str {
    text.rsplit(' ').next().unwrap_or(text)
}

impl Tables {
    fn read_row(&mut self, row: &str) {
        let [names, parameters, result] = row.split(['(', ')']).map(str::trim).collect::<Vec<_>>()[..] else {
            panic!("no parameter list in {row}");
        };
        let parameters: Vec<&str> = parameters.split(',').map(str::trim).collect();
        let image = Image::parse(last_word(parameters[0]));
        let expand =
            |text: &str| image.as_ref().map_or_else(|| vec![text.to_owned()], |image| image.expand(text));
        let result = expand(result.strip_prefix("-> ").unwrap_or("void")).remove(0);

        let mut lists = vec![Vec::new()];
        for parameter in parameters {
            let mut choices = expand(parameter.trim_end_matches('?'));
            if parameter == "bias" || parameter.ends_with('?') {
                choices.insert(0, String::new());
            }
            let extend = |list: &Vec<String>, choice: &String| {
                list.iter().chain([choice]).filter(|text| !text.is_empty()).cloned().collect()
            };
            lists = lists.iter().flat_map(|list| choices.iter().map(|choice| extend(list, choice))).collect();
        }
        for list in lists {
            let writes =
                |text: &String| ["out ", "inout ", "ImageAtomic "].iter().any(|word| text.starts_with(word));
            let has_side_effects = result == "void" || list.iter().any(writes);
            let row = self.overload(&list, &result, image.as_ref());
            for name in names.split_whitespace() {
                let function = self.function(name, image.as_ref());
                function.has_side_effects |= has_side_effects;
                function.rows.push(row.clone());
            }
        }
    }

    fn function(&mut self, written: &str, image: Option<&Image>) -> &mut Function {
        let plain = written.trim_end_matches('!');
        let stem = plain.trim_end_matches("ARB").trim_end_matches("EXT").replace('*', "");
        let (name, usual_name) = plain.split_once('=').unwrap_or((plain, &stem));
        let name = match image.filter(|_| name.contains('*')) {
            Some(image) if image.is("Shadow") => {
                name.replace("texture", "shadow").replace('*', image.shape.trim_end_matches("Shadow"))
            }
            Some(image) => name.replace('*', &image.shape),
            None => name.to_owned(),
        };
        let index = self.functions.iter().position(|function| function.name == name).unwrap_or_else(|| {
            let (usual_name, has_side_effects) = (usual_name.to_owned(), plain != written);
            self.functions.push(Function { name, usual_name, has_side_effects, rows: Vec::new() });
            self.functions.len() - 1
        });
        &mut self.functions[index]
    }

    /// The `Row` for one list of parameters.
    fn overload(&mut self, parameters: &[String], result: &str, image: Option<&Image>) -> String {
        let stage = if parameters.last().is_some_and(|last| last == "bias") { "; frag" } else { "" };
        let gate = intern(&mut self.gates, notation::gate(&format!("{}{stage}", self.condition)));
        let slots: Vec<usize> = parameters.iter().map(|text| intern(&mut self.slots, slot(text))).collect();
        let count = slots.len();
        let first = (0..self.lists.len()).find(|&start| self.lists[start..].starts_with(&slots));
        let first = first.unwrap_or_else(|| {
            self.lists.extend(slots);
            self.lists.len() - count
        });

        let mentions_t = |text: &String| text.ends_with("<T>") || last_word(text) == "T";
        let generic = image.is_some_and(|image| image.generic) || parameters.iter().any(mentions_t);
        let scalars = if generic { &self.scalars } else { "ScalarSet::of(&[Scalar::Float])" };
        let counts = |index: usize| match image {
            Some(_) => index == 0,
            None => !parameters[index].contains('~') && !parameters[index].starts_with("out "),
        };
        let precision = match result.split(' ').next().and_then(notation::precision) {
            Some(fixed) => format!("Fixed({fixed})"),
            None => format!("Arguments({})", (0..count).filter(|&i| counts(i)).map(|i| 1 << i).sum::<u32>()),
        };
        let result = intern(&mut self.slots, slot(last_word(result)));
        format!(
            "Row {{ first: {first}, count: {count}, result: {result}, gate: {gate}, scalars: {scalars}, \
             precision: ResultPrecision::{precision} }}"
        )
    }

    fn write(&self) -> String {
        let names: Vec<&str> = self.functions.iter().map(|function| function.name.as_str()).collect();
        let mut end = 0;
        let facts = self.functions.iter().map(|function| {
            let is_alias = names.contains(&function.usual_name.as_str());
            let canonical = if is_alias { &function.usual_name } else { &function.name };
            let start = end;
            end += function.rows.len();
            format!(
                "Facts {{ rows: ({start}, {end}), canonical: Function::{}, lookup: {}, has_side_effects: {} }}",
                variant(canonical),
                lookup(canonical),
                function.has_side_effects
            )
        });
        [
            notation::named_enum("Function", "A built-in function, with all its overloads.", &names),
            table("FACTS", "Facts", facts),
            table("ROWS", "Row", self.functions.iter().flat_map(|function| &function.rows)),
            table("LISTS", "u8", &self.lists),
            table("SLOTS", "Slot", &self.slots),
            table("GATES", "Gate", &self.gates),
        ]
        .concat()
    }
}

/// The `Slot` for a parameter or result.
fn slot(text: &str) -> String {
    let (mut direction, mut rule) = ("In", "Any");
    for word in text.split(' ').rev().skip(1) {
        match word {
            "out" => direction = "Out",
            "inout" => direction = "InOut",
            _ => rule = word,
        }
    }
    let ty = last_word(text).trim_start_matches('~');
    let (ty, array_len) = ty.trim_end_matches(']').split_once('[').unwrap_or((ty, "0"));
    format!(
        "Slot {{ pattern: {}, direction: Direction::{direction}, array_len: {array_len}, \
         rule: ArgumentRule::{rule} }}",
        pattern(ty)
    )
}

fn pattern(ty: &str) -> String {
    if let Some(image) = Image::parse(ty) {
        return image.pattern();
    }
    let (shape, scalar) = match ty.trim_end_matches('>').split_once('<') {
        Some(parts) => parts,
        None if ty == "T" => ("vec1", "T"),
        None => return format!("Pattern::Fixed({})", notation::plain_type(&ty.replace("bias", "float"))),
    };
    let shape = match shape {
        "gen" => "Any",
        "vec" => "Vector",
        "vecR" => "Column",
        "mat" => "Square",
        "matCxR" => "Matrix",
        "matRxC" => "Transposed",
        sized => &format!("Size({})", sized.trim_start_matches("vec")),
    };
    let scalar = notation::scalar(scalar).map_or("None".to_owned(), |scalar| format!("Some({scalar})"));
    format!("Pattern::Generic({scalar}, Shape::{shape})")
}

/// The `Lookup` flags of the function whose usual name is `name`. Texture functions spell out their variant.
fn lookup(name: &str) -> String {
    let name = name.to_uppercase();
    let is_lookup = (name.contains("TEXTURE") || name.contains("TEXELFETCH"))
        && !["SIZE", "QUERY", "SAMPLES"].iter().any(|query| name.contains(query));
    if !is_lookup {
        return "None".to_owned();
    }
    let words = ["PROJ", "LOD", "GRAD", "OFFSET", "OFFSETS", "FETCH", "GATHER", "SPARSE", "CLAMP"];
    let flags =
        words.iter().filter(|word| name.contains(**word)).map(|word| format!(".union(Lookup::{word})"));
    format!("Some(Lookup::empty(){})", flags.collect::<String>())
}
