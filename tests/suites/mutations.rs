//! Variants are valid and give the results of the module that they were made from, whatever is done to the recipe.

mod subject;

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::io::Write;

use shaderlens_driver::{Format, Options, VulkanVersion};
use shaderlens_generate::{Kind, Language, Random, generate};
use shaderlens_interpret::Inputs;
use shaderlens_ir::Module;
use shaderlens_judges::corpus::{self, Case};
use shaderlens_judges::foreign::{self, Build};
use shaderlens_judges::{Scene, Shader, Suite, Verdict, tools, vulkan};
use shaderlens_mutate::{KINDS, Recipe, Replay, mutate};

use self::subject::{Subject, optimized};
use crate::{compiler, compute, draw, khronos, script, threejs};

const STEPS: usize = 200;

/// The side of the pictures that the interpreter draws.
const SIDE: u32 = 8;

/// How many variants were judged, and how often each kind of mutation was applied in them.
#[derive(Default)]
struct Tally {
    variants: Cell<usize>,
    run: Cell<usize>,
    kinds: RefCell<BTreeMap<&'static str, usize>>,
}

impl Tally {
    /// Judges `count` variants of a program.
    fn judge(&self, subject: &Subject, count: usize) -> Verdict {
        (0..count).try_for_each(|_| {
            let seed = self.variants.replace(self.variants.get() + 1) as u64;
            let (stage, recipe) = recipe(subject, seed);
            recipe
                .records
                .iter()
                .for_each(|record| *self.kinds.borrow_mut().entry(record.kind().name).or_default() += 1);
            self.run.set(self.run.get() + usize::from(subject.runs()));
            judge(subject, stage, &recipe, seed).map_err(|fault| format!("{fault}\nwith seed {seed}"))
        })
    }

    /// Gives the number of variants that were run.
    fn conclude(self) -> usize {
        let (kinds, variants, run) = (self.kinds.into_inner(), self.variants.get(), self.run.get());
        writeln!(std::io::stderr(), "{variants} variants, of which {run} were run: {kinds:?}").ok();
        let unused =
            Vec::from_iter(KINDS.iter().map(|kind| kind.name).filter(|name| !kinds.contains_key(name)));
        assert!(unused.is_empty() || Suite::is_narrowed(), "never applied: {unused:?}");
        run
    }
}

/// A recipe for one of the stages, and the position of that stage.
fn recipe(subject: &Subject, seed: u64) -> (usize, Recipe) {
    let mut random = Random::new(seed);
    let last = subject.modules.len() - 1;
    let stage = if random.chance(70) { last } else { random.below(last as u32 + 1) as usize };
    let uniforms = if random.chance(75) { subject.known_uniforms(stage, &mut random) } else { Vec::new() };
    let options = shaderlens_mutate::Options { uniforms, skipped: Vec::new() };
    (stage, mutate(&subject.modules[stage], seed, STEPS, &options))
}

fn replay(recipe: &Recipe, module: Module) -> Verdict<(Module, usize)> {
    Ok(Replay::new(recipe, module).map_err(|error| error.0)?.finish())
}

/// Every variant is validated and run. Each also gets one of the further checks, in turn.
fn judge(subject: &Subject, stage: usize, recipe: &Recipe, seed: u64) -> Verdict {
    let variant_of = |recipe: &Recipe| replay(recipe, subject.modules[stage].clone());
    let is_sound = |recipe: &Recipe| subject.accepts(stage, &variant_of(recipe)?.0, true);
    let sound = |recipe: &Recipe| is_sound(recipe).map_err(|fault| blame(recipe, fault, &is_sound));
    let (variant, skipped) = variant_of(recipe)?;
    if (recipe.records.len(), skipped) != (STEPS, 0) {
        return Err(format!("of {} records, {skipped} are skipped", recipe.records.len()));
    }
    subject.accepts(stage, &variant, true).map_err(|fault| blame(recipe, fault, &is_sound))?;
    let mut random = Random::new(seed);
    match random.below(8) {
        0 | 1 => {
            let is_optimized_well =
                |recipe: &Recipe| subject.accepts(stage, &optimized(&variant_of(recipe)?.0)?, false);
            is_optimized_well(recipe)
                .map_err(|fault| format!("after -O: {}", blame(recipe, fault, &is_optimized_well)))
        }
        2 => {
            let (mut part, share) = (recipe.clone(), random.pick(&[30, 70, 90, 97]));
            part.records.retain(|_| random.chance(share));
            sound(&part).map_err(|fault| format!("a subsequence: {fault}"))
        }
        3 => sound(&garbled(recipe, &mut random)?).map_err(|fault| format!("a garbled recipe: {fault}")),
        4 => {
            let stored = Recipe::from_json(&recipe.to_json()).map_err(|error| error.0)?;
            let again = replay(&stored, stored.base().map_err(|error| error.0)?)?.0;
            if again.to_words() == variant.to_words() {
                Ok(())
            } else {
                Err("the stored recipe gives another module".into())
            }
        }
        _ => Ok(()),
    }
}

/// Adds to a fault the few records that it takes.
fn blame(recipe: &Recipe, fault: String, judge: &dyn Fn(&Recipe) -> Verdict) -> String {
    let least = shaderlens_mutate::shrink(recipe, &mut |candidate| Some(judge(candidate).is_err()));
    let kinds = Vec::from_iter(least.records.iter().map(|record| record.kind().name));
    let folder = tools::root().join("target/mutations");
    let path = folder.join(format!("{}.json", kinds.last().unwrap_or(&"none")));
    std::fs::create_dir_all(folder).and_then(|()| std::fs::write(&path, least.to_json())).expect("a file");
    format!("{}\nshrunk to {kinds:?} in {}", judge(&least).err().unwrap_or(fault), path.display())
}

/// `recipe` with some of the numbers and truths in its records changed.
fn garbled(recipe: &Recipe, random: &mut Random) -> Verdict<Recipe> {
    fn garble(value: &mut serde_json::Value, random: &mut Random) {
        use serde_json::Value;
        match value {
            Value::Array(items) => items.iter_mut().for_each(|item| garble(item, random)),
            Value::Object(fields) => fields
                .iter_mut()
                .filter(|(name, _)| *name != "hint")
                .for_each(|(_, field)| garble(field, random)),
            Value::Bool(truth) => *truth ^= random.chance(10),
            Value::Number(number) if random.chance(8) => {
                let old = number.as_u64().unwrap_or(0) as u32;
                let others = [
                    old.wrapping_add(1),
                    old.saturating_sub(1),
                    old.saturating_sub(random.below(20)),
                    random.below(old),
                    u32::MAX,
                ];
                *number = random.pick(&others).into();
            }
            _ => {}
        }
    }
    let mut json = serde_json::to_value(recipe).map_err(|error| error.to_string())?;
    garble(&mut json["records"], random);
    Recipe::from_json(&json.to_string()).map_err(|error| error.0)
}

/// Our modules for a program. The version of SPIR-V goes by its name.
fn lowered(case: &Case) -> Verdict<Vec<Module>> {
    let build = |vulkan| compiler::build(&case.shaders, Options { vulkan, ..compiler::to(Format::Spirv) });
    let compilation = build(case.pick(VulkanVersion::ALL)).or_else(|_| build(None))?;
    Ok(compiler::ir(&compilation))
}

fn subject_in(case: &Case, scene: &Scene) -> Verdict<Subject> {
    let modules = lowered(case)?;
    let inputs = Inputs { groups: script::groups(case), ..scene.inputs_for(&Vec::from_iter(&modules)) };
    Subject::new(modules, inputs)
}

fn generated(seed: u64) -> shaderlens_generate::Program {
    let mut options = shaderlens_generate::Options::new(Kind::ALL[seed as usize % Kind::ALL.len()]);
    if seed.is_multiple_of(2) {
        options.language = Language::Vulkan;
    }
    generate(seed, &options)
}

fn generated_case(seed: u64) -> Case {
    let shaders = generated(seed).shaders.into_iter().map(|shader| Shader::new(shader.stage, shader.text));
    Case::new(format!("generated.{seed}"), shaders.collect())
}

fn own_cases() -> impl Iterator<Item = Case> {
    draw::cases().chain(corpus::own("compute")).filter(Case::is_valid)
}

/// `sizes` has, for each source of programs, the most that are taken and the variants of each.
fn sweep(sizes: [(usize, usize); 5]) -> usize {
    let (tally, [of_generated, of_own, of_khronos, of_threejs, of_foreign]) = (Tally::default(), sizes);
    Suite::new((0..of_generated.0 as u64).map(generated_case)).run(|case| {
        let seed = case.name["generated.".len()..].parse().expect("a seed");
        tally.judge(&Subject::new(lowered(case)?, generated(seed).inputs())?, of_generated.1)
    });
    let in_scene = |case: &Case, scene: Scene, count| tally.judge(&subject_in(case, &scene)?, count);
    Suite::new(own_cases()).sample(of_own.0).run(|case| in_scene(case, script::scene(case), of_own.1));
    Suite::new(khronos::drawn())
        .sample(of_khronos.0)
        .run(|case| in_scene(case, Scene::covering(SIDE, 1), of_khronos.1));
    Suite::new(corpus::threejs()).sample(of_threejs.0).run(|case| {
        let mut scene = threejs::scene(case, 1);
        (scene.width, scene.height) = (SIDE, SIDE);
        in_scene(case, scene, of_threejs.1)
    });
    Suite::new(corpus::glslang()).sample(of_foreign.0).run(|case| {
        let build = Build::ALL[case.shaders[0].text.len() % Build::ALL.len()];
        let read = |words: &Vec<u32>| {
            shaderlens_read::binary(&tools::bytes(words)).ok().filter(|module| !module.is_opaque())
        };
        let modules = foreign::modules(case, build)
            .ok()
            .and_then(|all| all.iter().map(read).collect::<Option<Vec<_>>>());
        let inputs = Inputs { size: [4, 4], seed: Some(1), ..Inputs::default() };
        // What glslang or spirv-val refuses is no base for a variant.
        let subject = modules.and_then(|modules| Subject::new(modules, inputs).ok());
        subject.map_or(Ok(()), |subject| tally.judge(&subject, of_foreign.1))
    });
    tally.conclude()
}

#[test]
fn some_variants_keep_their_results() {
    assert!(sweep([(18, 2), (16, 1), (8, 1), (2, 1), (8, 1)]) > 0);
}

#[test]
#[ignore = "makes more than 10,000 variants"]
fn all_variants_keep_their_results() {
    sweep([(1500, 4), (usize::MAX, 20), (3000, 1), (usize::MAX, 10), (usize::MAX, 2)]);
}

/// The driver shares nothing with the interpreter. These cases say themselves what must come out.
fn on_lavapipe(most: usize, variants: u64) {
    Suite::new(own_cases()).sample(most).run(|case| {
        let subject = subject_in(case, &script::scene(case))?;
        (0..variants).try_for_each(|round| {
            let seed = round * 1000 + case.shaders[0].text.len() as u64;
            let (stage, recipe) = recipe(&subject, seed);
            let variant = replay(&recipe, subject.modules[stage].clone())?.0;
            let mut words = Vec::from_iter(subject.modules.iter().map(Module::to_words));
            words[stage] = if round % 2 == 0 { variant } else { optimized(&variant)? }.to_words();
            let verdict = match case.name.starts_with("compute.") {
                true => compute::is_right(case, &words),
                false => draw::is_right(case, |scene| vulkan::draw(&words, scene)),
            };
            verdict.map_err(|fault| format!("{fault}\nwith seed {seed}"))
        })
    });
}

#[test]
fn some_variants_are_right_on_lavapipe() {
    on_lavapipe(6, 2);
}

#[test]
#[ignore = "runs several variants of every case"]
fn all_variants_are_right_on_lavapipe() {
    on_lavapipe(usize::MAX, 4);
}
