//! Gives a program's inputs their values by the names that people use. Errors are in plain words.

use shaderlens_base::{closest_name, limits};
use shaderlens_interpret::{Inputs, Job, Leaf, Role, Texture};
use shaderlens_types::Type;

/// Sets a uniform, a member of a buffer, an attribute or a whole array of `job`. A block's name can be left out.
pub fn set_numbers(inputs: &mut Inputs, job: &Job, name: &str, numbers: &[f64]) -> Result<(), String> {
    let (leaf, full_name) = find(job.interface(), name, false)?;
    let elements = job.interface().iter().filter(|other| array_of(&other.name) == Some(full_name)).count();
    if leaf.name != full_name && numbers.len() > elements * leaf.ty.components() {
        return Err(format!(
            "`{name}` is given {} numbers, but has only {elements} of type `{}`; `--length` sizes an array that has no size",
            numbers.len(),
            leaf.ty
        ));
    }
    inputs.values.insert(full_name.to_owned(), numbers.to_vec());
    Ok(())
}

/// The sampler or image of `job` that is called `name`.
pub fn find_texture<'a>(job: &'a Job, name: &str) -> Result<&'a Leaf, String> {
    Ok(find(job.interface(), name, true)?.0)
}

/// A texture for that sampler or image, from a PNG file.
pub fn texture_from_png(leaf: &Leaf, file: &[u8]) -> Result<Texture, String> {
    let Type::Image(image) = leaf.ty else { return Err(format!("`{}` is no texture", leaf.name)) };
    Texture::from_png(image, file, limits::RUN_TEXTURE_SIDE)
}

/// `name` without its last index, if it ends with one.
fn array_of(name: &str) -> Option<&str> {
    Some(name.strip_suffix(']')?.rsplit_once('[')?.0)
}

/// The leaf called `name`, or the first of the array that it names, with the full form of that name. The name of
/// a block can be left out.
fn find<'a>(leaves: &'a [Leaf], name: &str, is_texture: bool) -> Result<(&'a Leaf, &'a str), String> {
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
        format!("the program has no {what} `{name}`; {advice}")
    })
}
