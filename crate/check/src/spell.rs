//! Values as text, the way that GLSL spells them.

use shaderlens_types::{Scalar, Type, Value};

/// A scalar, vector or matrix of type `ty`. A component that is `None` is undefined.
pub fn spell(ty: Type, components: impl IntoIterator<Item = Option<Value>>) -> String {
    let scalar = ty.scalar().unwrap_or(Scalar::Float);
    let component = |value: Option<Value>| match value {
        None => "undefined".to_owned(),
        Some(Value::Bool(value)) => value.to_string(),
        Some(Value::Int(value)) => value.to_string(),
        Some(Value::Uint(value)) => format!("{value}u"),
        Some(Value::Float(value)) if scalar.bits() == 64 => format!("{value:?}"),
        Some(Value::Float(value)) => format!("{:?}", value as f32),
    };
    let list = components.into_iter().map(component).collect::<Vec<_>>().join(", ");
    if matches!(ty, Type::Scalar(_)) { list } else { format!("{ty}({list})") }
}

/// The same, for the plain numbers that inputs are given as.
pub fn spell_numbers(ty: Type, numbers: &[f64]) -> String {
    let scalar = ty.scalar().unwrap_or(Scalar::Float);
    spell(ty, numbers.iter().map(|&number| Some(shaderlens_eval::convert(Value::Float(number), scalar))))
}
