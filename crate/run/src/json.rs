//! A run's inputs and outputs as JSON.

use serde_json::{Map, Value as Json, json};
use shaderlens_interpret::{Leaf, Outcome, Output};
use shaderlens_types::{Scalar, Type, Value};

/// A line for each input.
pub fn interface(leaves: &[Leaf]) -> String {
    let line = |leaf: &Leaf| {
        let mut entry = json!({ "name": leaf.name, "role": leaf.role.name(), "type": leaf.ty.to_string() });
        if !leaf.values.is_empty() {
            let is_float = leaf.ty.scalar().is_some_and(Scalar::is_float);
            let value =
                |&number: &f64| Some(if is_float { Value::Float(number) } else { Value::Int(number as i64) });
            entry["value"] = components(leaf.ty, leaf.values.iter().map(value));
        }
        format!("\n  {entry}")
    };
    format!("[{}\n]\n", Vec::from_iter(leaves.iter().map(line)).join(","))
}

/// The buffers, nested as they are declared, and a list for each output of the vertices or else the pixels.
pub fn outcome(outcome: &Outcome) -> String {
    let mut buffers = json!({});
    for output in &outcome.buffers {
        let mut all = values(output);
        let path = match &output.block {
            Some(block) if !output.name.starts_with(&format!("{block}.")) => {
                format!("{block}.{}", output.name)
            }
            _ => output.name.clone(),
        };
        *path.split(['.', '[']).fold(&mut buffers, descend) =
            if all.len() == 1 { all.remove(0) } else { all.into() };
    }
    let lists = |outputs: &[Output]| {
        Map::from_iter(outputs.iter().map(|output| (output.name.clone(), values(output).into())))
    };
    let mut whole = json!({ "buffers": buffers });
    if !outcome.drawn.is_empty() {
        (whole["pixels"], whole["drawn"]) = (lists(&outcome.pixels).into(), json!(outcome.drawn));
    } else if !outcome.vertices.is_empty() {
        whole["vertices"] = lists(&outcome.vertices).into();
    }
    format!("{whole}\n")
}

/// The member, or for `3]` the element, of `parent`, which is made if it is missing.
fn descend<'a>(parent: &'a mut Json, step: &str) -> &'a mut Json {
    let Some(index) = step.strip_suffix(']').and_then(|index| index.parse::<usize>().ok()) else {
        if !parent.is_object() {
            *parent = json!({});
        }
        return &mut parent[step];
    };
    let mut elements = if let Json::Array(elements) = parent.take() { elements } else { Vec::new() };
    elements.resize(elements.len().max(index + 1), Json::Null);
    *parent = elements.into();
    &mut parent[index]
}

fn values(output: &Output) -> Vec<Json> {
    let known: Vec<_> = output
        .values()
        .enumerate()
        .map(|(index, value)| (!output.is_undefined(index)).then_some(value))
        .collect();
    known.chunks(output.ty.components()).map(|value| components(output.ty, value.iter().copied())).collect()
}

/// A scalar, or a list of components column by column. What is undefined is `null`.
pub fn components(ty: Type, values: impl Iterator<Item = Option<Value>>) -> Json {
    let scalar = |value: Option<Value>| match value {
        None => Json::Null,
        Some(Value::Bool(value)) => value.into(),
        Some(Value::Int(value)) => value.into(),
        Some(Value::Uint(value)) => value.into(),
        Some(Value::Float(value)) if !value.is_finite() => value.to_string().into(),
        Some(Value::Float(value)) if ty.scalar() == Some(Scalar::Double) => value.into(),
        // The digits that tell a 32-bit number from its neighbours, and not all those of its exact value.
        Some(Value::Float(value)) => (value as f32).to_string().parse().unwrap_or(value).into(),
    };
    let mut all: Vec<Json> = values.map(scalar).collect();
    if all.len() == 1 { all.remove(0) } else { all.into() }
}
