//! What the page is given, short of crossing to JavaScript.

use shaderlens_generate::{Kind, Options as Generating, generate};
use shaderlens_hunt::{Answer, link_of};
use shaderlens_mutate::Recipe;
use shaderlens_share::{File, Link, Options, Preview, PreviewValue, Program};

use super::mutate::{Mutation, recipe};
use super::reduce::{Goal, Reduction, ReductionSlice, TestKind};
use crate::compiled::Compiled;
use crate::scene::Setup;
use crate::texture::Pictures;
use crate::types::Scene;

const SHADER: &str = "#version 300 es
precision highp float;
uniform float gain;
out vec4 color;
void main() {
    color = vec4(gain);
    color.g = sin(gain);
}
";

fn link() -> Link {
    let files = vec![File { name: "a.frag".into(), text: SHADER.into(), role: None }];
    let options = Options { to: Some("spirv".into()), ..Options::default() };
    let preview = Preview { size: Some([2, 2]), ..Preview::default() };
    Link { program: Program { files, options }, preview, ..Link::default() }
}

fn value(name: &str, number: f64) -> PreviewValue {
    PreviewValue { name: name.into(), numbers: vec![number] }
}

fn mutated(values: Vec<PreviewValue>) -> Link {
    let (mut link, mutation) = (link(), Mutation { seed: 1, steps: 12, stage: "frag".into(), values });
    link.program.options.recipe = Some(recipe(link.program.to_request().unwrap(), &mutation).unwrap());
    link
}

fn scene(link: &Link) -> Scene {
    let compiled = Compiled::new(link.program.to_request().unwrap()).unwrap();
    Setup::new(&compiled, &link.preview, &mut Pictures::default()).ok().unwrap().scene
}

/// Reduces in the smallest slices.
fn reduce(link: Link, test: TestKind, text: &str, draw: &mut dyn FnMut(&Link) -> Answer) -> ReductionSlice {
    let (request, goal) =
        (link.program.to_request().unwrap(), Goal { test, text: text.into(), strips_names: false });
    let mut reduction = Reduction::start(link, request, goal).unwrap();
    std::iter::repeat_with(|| reduction.slice(&|| true, draw)).find(|slice| slice.stop.is_some()).unwrap()
}

#[test]
fn a_generated_pairs_attributes_reach_the_scene() {
    let links = (0..8).map(|seed| link_of(&generate(seed, &Generating::new(Kind::Pair))));
    let mut compared = 0;
    for link in links {
        for attribute in scene(&link).attributes {
            let Some(given) = link.preview.values.iter().find(|value| value.name == attribute.name) else {
                continue;
            };
            let single = |number: &f64| *number as f32;
            assert!(attribute.values.iter().map(single).eq(given.numbers.iter().map(single)));
            compared += 1;
        }
    }
    assert!(compared > 0);
}

#[test]
fn the_preview_keeps_to_the_uniforms_that_a_recipe_knows() {
    let mut link = mutated(vec![value("gain", 0.25), value("absent", 1.0)]);
    link.preview.values = vec![value("gain", 0.75)];
    assert_eq!(scene(&link).uniforms[0].values, [0.25]);
}

#[test]
fn a_recipe_shrinks_across_slices() {
    let shrunk = |text| reduce(mutated(Vec::new()), TestKind::Output, text, &mut |_| Answer::Accepted);
    let records = |end: &ReductionSlice| {
        Recipe::from_json(end.best.options.recipe.as_ref().unwrap()).unwrap().records.len()
    };
    let (always, never) = (shrunk("Sin"), shrunk("no such text"));
    assert_eq!((always.has_held, records(&always)), (true, 0));
    assert_eq!((never.has_held, records(&never)), (false, 12));
}

#[test]
fn a_gpu_that_is_wrong_about_one_function_leaves_that() {
    let mut draw = |link: &Link| {
        assert_eq!(link.program.options.to, None);
        let is_wrong = link.program.files[0].text.contains("sin(");
        if is_wrong { Answer::Drawn([7, 7, 7, 7].repeat(4)) } else { Answer::Accepted }
    };
    let end = reduce(link(), TestKind::Gpu, "", &mut draw);
    let text = &end.best.files[0].text;
    assert!(end.has_held && text.contains("sin(") && text.len() < SHADER.len(), "{text}");
}

#[test]
fn the_pages_types_are_current() {
    shaderlens_wasm::Declarations::default()
        .with::<super::campaign::Campaign>()
        .with::<super::campaign::HuntSlice>()
        .with::<super::generate::Choices>()
        .with::<super::report::Facts>()
        .with::<Goal>()
        .with::<Mutation>()
        .with::<ReductionSlice>()
        .assert_current("hunt.ts", env!("CARGO_PKG_NAME"));
}
