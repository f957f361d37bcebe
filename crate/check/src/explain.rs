//! Puts a difference into words: where it is, both values, and the inputs.

use std::fmt::Write;

use shaderlens_interpret::{Invocation, Leaf, Observation, Role};
use shaderlens_ir::spirv::{Op, StorageClass};
use shaderlens_ir::{Id, Module};
use shaderlens_types::Value;

use crate::compare::Suspect;
use crate::results::{Column, Owner};
use crate::run::Run;
use crate::{Difference, spell, spell_numbers};

/// The inputs that are listed. A buffer can have thousands.
const MOST_INPUTS: usize = 256;

/// The invocation that wrote `suspect`. Any may have written to memory.
pub(crate) fn invocation(run: &Run, suspect: &Suspect) -> Option<Invocation> {
    let (index, width) = (suspect.index as u32, run.inputs.size[0]);
    match run.results.columns[suspect.column.0].owner {
        Owner::Coverage | Owner::Pixel => Some(Invocation::Pixel([index % width, index / width])),
        Owner::Vertex => Some(Invocation::Vertex(index)),
        Owner::Memory => None,
    }
}

/// `observations` are those of the suspect's invocation in the earlier run.
pub(crate) fn difference(
    [before, after]: [&Run; 2],
    suspect: &Suspect,
    observations: &[Observation],
) -> Difference {
    let column = &before.results.columns[suspect.column.0];
    let (name, [width, height]) = (&column.name, before.inputs.size);
    let place = match invocation(before, suspect) {
        Some(Invocation::Pixel([x, y])) => {
            let pixel = format!("pixel ({x}, {y}) of {width}x{height}");
            match column.owner {
                Owner::Coverage => pixel,
                _ if name == "location 0" => format!("the colour of {pixel}"),
                _ => format!("`{name}` of {pixel}"),
            }
        }
        Some(_) => format!("`{name}` of vertex {}", suspect.index),
        None if column.is_written.len() > 1 => format!("texel {} of `{name}`", suspect.index),
        None => format!("`{name}`"),
    };
    let mut inputs =
        before.modules.last().map(|module| stage_inputs(module, observations)).unwrap_or_default();
    inputs.extend(shared_inputs(before));
    let later = suspect.column.1.map(|position| &after.results.columns[position]);
    Difference {
        place,
        before: value(Some(column), suspect.index),
        after: value(later, suspect.index),
        inputs,
    }
}

/// The difference that a pass made by keeping the shader from ending.
pub(crate) fn endless(before: &Run) -> Difference {
    Difference {
        place: "the run".into(),
        before: format!("over after {} steps", before.steps),
        after: "endless".into(),
        inputs: shared_inputs(before).collect(),
    }
}

fn value(column: Option<&Column>, index: usize) -> String {
    match column.and_then(|column| Some((column, column.result(index)?))) {
        None => "missing".into(),
        Some((column, [Some(is_drawn)])) if column.owner == Owner::Coverage => {
            if *is_drawn == Value::Bool(true) { "drawn" } else { "not drawn" }.into()
        }
        Some((_, result)) if result.iter().all(Option::is_none) => "undefined".into(),
        Some((column, result)) => spell(column.ty, result.iter().copied()),
    }
}

/// The inputs that are the same for all invocations: uniforms and textures, and then buffers.
fn shared_inputs(run: &Run) -> impl Iterator<Item = (String, String)> {
    let with_role = |role| run.job.interface().iter().filter(move |leaf| leaf.role == role);
    let value = |leaf: &Leaf| match leaf.role {
        Role::Texture => format!("a generated {}", leaf.ty),
        _ => spell_numbers(leaf.ty, &leaf.values),
    };
    let leaves = [Role::Uniform, Role::Texture, Role::Buffer].into_iter().flat_map(with_role);
    leaves.take(MOST_INPUTS).map(move |leaf| (leaf.name.clone(), value(leaf)))
}

/// The inputs of the stage that an invocation read, each once.
fn stage_inputs(module: &Module, observations: &[Observation]) -> Vec<(String, String)> {
    let mut inputs = Vec::new();
    for seen in observations.iter().filter(|seen| module[seen.id].op == Op::Load) {
        if let Some(name) = module.operand_ids(seen.id).next().and_then(|pointer| input_name(module, pointer))
            && let input = (name, spell(seen.ty, seen.values.iter().copied().map(Some)))
            && inputs.len() < MOST_INPUTS
            && !inputs.contains(&input)
        {
            inputs.push(input);
        }
    }
    inputs
}

/// The name of what `pointer` points to, if that is an input of the stage or a part of one.
fn input_name(module: &Module, pointer: Id) -> Option<String> {
    module.pointee(module[pointer].ty?).filter(|&(class, _)| class == StorageClass::Input)?;
    let mut operands = module.operand_ids(pointer);
    let variable = if module[pointer].op == Op::AccessChain { operands.next()? } else { pointer };
    let mut name = module.name(variable)?.to_owned();
    for index in operands {
        let _ = match module.constant_index(index) {
            Some(index) => write!(name, "[{index}]"),
            None => write!(name, "[...]"),
        };
    }
    Some(name)
}
