//! Mutates a program for a second trial. The variant is a program of its own, in SPIR-V.

use shaderlens_driver::{File, Format, Mutating, Options, Request, Shader, compile};
use shaderlens_mutate::{KnownUniform, Recipe, shrink};

use crate::Opponent;
use crate::case::Case;
use crate::trial::{self, Trouble, guarded};

/// The plain compile of `files` with a recipe.
fn with_recipe(files: &[File], recipe: Option<&str>) -> Request {
    let options =
        Options { format: Some(Format::Spirv), recipe: recipe.map(Into::into), ..Options::default() };
    Request { files: files.to_vec(), options }
}

/// The variant of `files` that `seed` stands for, and its recipe.
pub(crate) fn variant(case: &Case, files: &[File], seed: u64, steps: usize) -> Option<(Vec<File>, String)> {
    let mut request = with_recipe(files, None);
    let plain = compile(&request).ok()?;
    let mutated = plain.shaders.get((seed % plain.shaders.len().max(1) as u64) as usize)?;
    let known = |(name, values): &(String, Vec<f64>)| {
        // A mutation relies on the very bits, and so only on numbers that every precision holds.
        let is_plain = values.iter().all(|value| value.abs() <= 16.0 && (value * 64.0).fract() == 0.0);
        let uniform = is_plain.then(|| KnownUniform { name: name.clone(), values: values.clone() })?;
        uniform.checked(mutated.module()?).ok()
    };
    let uniforms = case.program.values.iter().filter_map(known).collect();
    let options = shaderlens_mutate::Options { uniforms, ..Default::default() };
    request.options.mutating = Some(Mutating { seed, steps, stage: Some(mutated.language.stage), options });
    let compilation = compile(&request).ok()?;
    let recipe = compilation.shaders.iter().find_map(|shader| shader.replayed.as_ref())?.recipe.to_string();
    let file = |shader: &Shader| {
        Some(File::spirv(format!("{}.spv", files[shader.file].name), shader.spirv_bytes()?))
    };
    Some((compilation.shaders.iter().map(file).collect::<Option<_>>().unwrap_or_default(), recipe))
}

/// Whether the mutations themselves keep the program valid and its results.
pub(crate) fn try_recipe(case: &Case, files: &[File], recipe: &str) -> Result<(), Trouble> {
    guarded(|| trial::begin(case, &with_recipe(files, Some(recipe)), Opponent::Passes)).map(drop)
}

/// The least of `recipe` that is still at fault.
pub(crate) fn shrunk(case: &Case, files: &[File], recipe: &str) -> Option<String> {
    let mut is_at_fault =
        |recipe: &Recipe| Some(matches!(try_recipe(case, files, &recipe.to_json()), Err(Trouble::Fault(_))));
    Some(shrink(&Recipe::from_json(recipe).ok()?, &mut is_at_fault).to_json())
}
