//! The values and textures of a run: a link's, and over them those of the flags.

use std::fs;
use std::sync::Arc;

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;
use shaderlens_run::{Filter, Inputs, Job, Wrap, find_texture, set_numbers, texture_from_png};
use shaderlens_share::Preview;

use super::Run;
use crate::failure::Failure;
use crate::report;

/// `as_written` prepares the program before its passes, which has the names and initialisers that the user knows.
pub fn gather(
    arguments: &Run,
    preview: &Preview,
    as_written: &dyn Fn(&Inputs) -> Result<Job, Failure>,
) -> Result<Inputs, Failure> {
    let usual = Inputs::default();
    let mut inputs = Inputs {
        size: arguments.size.or(preview.size).unwrap_or(usual.size),
        groups: arguments.groups.unwrap_or(usual.groups),
        runtime_length: arguments.length.unwrap_or(usual.runtime_length),
        time: arguments.time.unwrap_or(preview.time),
        seed: arguments.seed,
        ..usual
    };
    let job = as_written(&inputs)?;
    inputs.values.extend(preview.values.iter().map(|value| (value.name.clone(), value.numbers.clone())));
    for (name, numbers) in &arguments.uniforms {
        set_numbers(&mut inputs, &job, name, numbers).map_err(Failure::Call)?;
    }
    for choice in &preview.textures {
        let Ok(leaf) = find_texture(&job, &choice.name) else { continue };
        let given = choice
            .png
            .as_ref()
            .map(|text| texture_from_png(leaf, &STANDARD.decode(text).unwrap_or_default()));
        let given = given.transpose().map_err(|reason| {
            Failure::Input(format!("the link's picture for `{}` cannot be read: {reason}", leaf.name))
        })?;
        if let Some(mut texture) = given.or_else(|| job.texture(leaf).map(Arc::unwrap_or_clone)) {
            texture.filter = if choice.nearest { Filter::Nearest } else { Filter::Linear };
            texture.wrap = if choice.clamp { Wrap::Clamp } else { Wrap::Repeat };
            inputs.textures.insert(leaf.name.clone(), Arc::new(texture));
        }
    }
    for (name, path) in &arguments.textures {
        let leaf = find_texture(&job, name).map_err(Failure::Call)?;
        let file = fs::read(path)
            .map_err(|error| Failure::Call(format!("cannot read `{path}`: {}", report::describe(&error))))?;
        let mut texture = texture_from_png(leaf, &file)
            .map_err(|reason| Failure::Input(format!("cannot read `{path}`: {reason}")))?;
        texture.filter = if arguments.nearest { Filter::Nearest } else { texture.filter };
        texture.wrap = if arguments.clamp { Wrap::Clamp } else { texture.wrap };
        inputs.textures.insert(leaf.name.clone(), Arc::new(texture));
    }
    Ok(inputs)
}
