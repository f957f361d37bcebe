//! The values and textures of a run: a link's, and over them those of the flags.

use std::fs;
use std::sync::Arc;

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;
use shaderlens_base::{closest_name, limits};
use shaderlens_interpret::{Filter, Inputs, Job, Leaf, Role, Texture, Wrap};
use shaderlens_share::Preview;
use shaderlens_types::Type;

use crate::arguments::Run;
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
        let (leaf, full_name) = find(job.interface(), name, false)?;
        let elements =
            job.interface().iter().filter(|other| array_of(&other.name) == Some(full_name)).count();
        if leaf.name != full_name && numbers.len() > elements * leaf.ty.components() {
            return Err(Failure::Call(format!(
                "`{name}` is given {} numbers, but has only {elements} of type `{}`; `--length` sizes an array that has no size",
                numbers.len(),
                leaf.ty
            )));
        }
        inputs.values.insert(full_name.to_owned(), numbers.clone());
    }
    for choice in &preview.textures {
        let Ok((leaf, _)) = find(job.interface(), &choice.name, true) else { continue };
        let given = choice.png.as_ref().map(|text| decode(leaf, &STANDARD.decode(text).unwrap_or_default()));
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
        let (leaf, _) = find(job.interface(), name, true)?;
        let file = fs::read(path)
            .map_err(|error| Failure::Call(format!("cannot read `{path}`: {}", report::describe(&error))))?;
        let mut texture = decode(leaf, &file)
            .map_err(|reason| Failure::Input(format!("cannot read `{path}`: {reason}")))?;
        texture.filter = if arguments.nearest { Filter::Nearest } else { texture.filter };
        texture.wrap = if arguments.clamp { Wrap::Clamp } else { texture.wrap };
        inputs.textures.insert(leaf.name.clone(), Arc::new(texture));
    }
    // A uniform loses its initialiser when it moves into a block.
    for leaf in as_written(&inputs)?.interface().iter().filter(|leaf| leaf.role == Role::Uniform) {
        inputs.values.insert(leaf.name.clone(), leaf.values.clone());
    }
    Ok(inputs)
}

fn decode(leaf: &Leaf, file: &[u8]) -> Result<Texture, String> {
    let Type::Image(image) = leaf.ty else { return Err(format!("`{}` is no texture", leaf.name)) };
    Texture::from_png(image, file, limits::RUN_TEXTURE_SIDE)
}

/// `name` without its last index, if it ends with one.
fn array_of(name: &str) -> Option<&str> {
    Some(name.strip_suffix(']')?.rsplit_once('[')?.0)
}

/// The leaf that a flag names, or the first of the array that it names, with the full form of that name. The name of
/// a block can be left out.
fn find<'a>(leaves: &'a [Leaf], name: &str, is_texture: bool) -> Result<(&'a Leaf, &'a str), Failure> {
    let candidates = || leaves.iter().filter(|leaf| (leaf.role == Role::Texture) == is_texture);
    let matching = |own: fn(&Leaf) -> &str| {
        candidates().find_map(|leaf| match own(leaf) {
            own if own == name => Some((leaf, leaf.name.as_str())),
            own if !is_texture && array_of(own) == Some(name) => Some((leaf, array_of(&leaf.name)?)),
            _ => None,
        })
    };
    matching(|leaf| &leaf.name).or_else(|| matching(Leaf::member)).ok_or_else(|| {
        let what = if is_texture { "texture" } else { "uniform, buffer member or attribute" };
        let advice = match closest_name(name, &mut candidates().map(|leaf| leaf.name.as_str())) {
            Some(close) => format!("did you mean `{close}`?"),
            None => "`--inputs` lists them".to_owned(),
        };
        Failure::Call(format!("the program has no {what} `{name}`; {advice}"))
    })
}
