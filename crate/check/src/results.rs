//! What a run wrote, in the form in which it is compared.

use std::collections::BTreeMap;

use shaderlens_base::limits;
use shaderlens_eval::to_f64;
use shaderlens_interpret::{Cause, Finding, Job, Leaf, Outcome, Output, Role, Sink};
use shaderlens_types::{Type, Value};

use crate::pairing::Entry;

/// What the results in a [`Column`] belong to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Owner {
    /// Pixels, and the result is whether each was drawn.
    Coverage,
    Pixel,
    Vertex,
    /// A buffer, with one result, or an image, with one for each texel.
    Memory,
}

/// All the results of one output.
pub(crate) struct Column {
    pub owner: Owner,
    pub name: String,
    block: Option<String>,
    pub ty: Type,
    /// Result by result. What is undefined, or was not drawn, is `None`.
    components: Vec<Option<Value>>,
    /// For each result, whether it shows some work: a pixel was drawn, or memory no longer holds its first value.
    pub is_written: Vec<bool>,
}

/// All that a run wrote.
pub(crate) struct Results {
    pub columns: Vec<Column>,
    /// Whether an undefined value decided where some invocation went or stored.
    pub is_astray: bool,
    pub met_nan: bool,
    /// The first undefined behaviour, or NaN, that the run met.
    pub first_cause: Option<Cause>,
}

impl Column {
    fn new(owner: Owner, output: &Output, is_known: impl Fn(usize) -> bool) -> Self {
        let width = output.ty.components().max(1);
        let component = |(at, value)| (is_known(at / width) && !output.is_undefined(at)).then_some(value);
        let components: Vec<_> = output.values().enumerate().map(component).collect();
        let is_written = vec![true; components.len() / width];
        Self {
            owner,
            name: output.name.clone(),
            block: output.block.clone(),
            ty: output.ty,
            components,
            is_written,
        }
    }

    /// The components of one result.
    pub fn result(&self, index: usize) -> Option<&[Option<Value>]> {
        let width = self.ty.components().max(1);
        self.components.get(index * width..(index + 1) * width)
    }

    pub fn entry(&self) -> Entry<'_> {
        let kind = ["coverage", "pixel", "vertex", "memory"][self.owner as usize];
        Entry { name: &self.name, block: self.block.as_deref(), ty: self.ty, kind }
    }
}

impl Results {
    pub fn new(outcome: &Outcome, job: &Job) -> Self {
        let is_astray =
            outcome.findings.iter().any(leads_astray) || outcome.findings.len() == limits::FINDINGS;
        let met_nan = outcome.findings.iter().any(|finding| finding.cause == Cause::NotANumber);
        let mut columns = Vec::new();
        if outcome.drawn.is_empty() {
            columns
                .extend(outcome.vertices.iter().map(|output| Column::new(Owner::Vertex, output, |_| true)));
        } else {
            columns.push(coverage(outcome, is_astray));
            columns.extend(outcome.pixels.iter().map(|output| Column {
                is_written: outcome.drawn.clone(),
                ..Column::new(Owner::Pixel, output, |pixel| outcome.drawn[pixel])
            }));
        }
        let stored = job.interface().iter().filter(|leaf| matches!(leaf.role, Role::Buffer | Role::Texture));
        let leaves: BTreeMap<_, _> = stored.map(|leaf| (leaf.name.as_str(), leaf)).collect();
        for output in &outcome.buffers {
            // An invocation that went astray might have stored anywhere.
            let mut column = Column::new(Owner::Memory, output, |_| !is_astray);
            if let Some(leaf) = leaves.get(output.name.as_str()) {
                column.is_written = changes(output, &first_values(job, leaf));
            }
            columns.push(column);
        }
        Self {
            columns,
            is_astray,
            met_nan,
            first_cause: outcome.findings.first().map(|finding| finding.cause),
        }
    }
}

fn leads_astray(finding: &Finding) -> bool {
    matches!(finding.reached, Some((Sink::Branch | Sink::Index, _)))
}

/// Whether each pixel was drawn. An invocation that went astray has all its outputs undefined, even if it discarded.
fn coverage(Outcome { drawn, pixels, .. }: &Outcome, is_astray: bool) -> Column {
    let is_defined = |output: &Output, pixel: usize| {
        let width = output.ty.components();
        (pixel * width..(pixel + 1) * width).any(|component| !output.is_undefined(component))
    };
    let is_known =
        |pixel| pixels.is_empty() && !is_astray || pixels.iter().any(|output| is_defined(output, pixel));
    let component = |(pixel, &is_drawn)| is_known(pixel).then_some(Value::Bool(is_drawn));
    Column {
        owner: Owner::Coverage,
        name: String::new(),
        block: None,
        ty: Type::BOOL,
        components: drawn.iter().enumerate().map(component).collect(),
        is_written: vec![false; drawn.len()],
    }
}

/// The components that a buffer's member or an image starts with.
fn first_values(job: &Job, leaf: &Leaf) -> Vec<f64> {
    let (Type::Image(image), Some(texture)) = (leaf.ty, job.texture(leaf)) else {
        return leaf.values.clone();
    };
    let number = |&bits: &u32| match image.scalar {
        scalar if scalar.is_float() => f64::from(f32::from_bits(bits)),
        scalar if scalar.is_signed() => f64::from(bits as i32),
        _ => f64::from(bits),
    };
    texture.levels.iter().take(1).flat_map(|level| level.texels.as_flattened()).map(number).collect()
}

/// For each value of `output`, whether it is not what `first` holds. Inputs are rounded on their way in.
fn changes(output: &Output, first: &[f64]) -> Vec<bool> {
    let scalar = output.ty.scalar();
    let stored =
        |number: f64| scalar.map(|scalar| to_f64(shaderlens_eval::convert(Value::Float(number), scalar)));
    let is_changed = |(at, value)| first.get(at).and_then(|&number| stored(number)) != Some(to_f64(value));
    let changed: Vec<_> = output.values().enumerate().map(is_changed).collect();
    changed.chunks(output.ty.components().max(1)).map(|value| value.contains(&true)).collect()
}
