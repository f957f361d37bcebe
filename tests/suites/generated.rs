//! Generated programs: they keep their results through our compiler, real drivers agree with the interpreter on them,
//! and they expose every pass that is wrong on purpose. Cases are named `seed N.`

use shaderlens_check::Baseline;
use shaderlens_driver::{Format, GlslVersion, Options, PASSES};
use shaderlens_eval::to_f64;
use shaderlens_generate::{Language, Program, generate};
use shaderlens_hunt::{Campaign, Conclusion, Hunt, Progress, Symptom};
use shaderlens_interpret::{Job, Mesh, Settings};
use shaderlens_ir::Module;
use shaderlens_judges::corpus::Case;
use shaderlens_judges::{Fill, Picture, Scene, Shader, Stage, Suite, Verdict, gl, spirv_tools, vulkan};

use crate::{compiler, passes};

fn on_seeds(count: u64, check: impl Fn(u64) -> Verdict) {
    let cases = (0..count).map(|seed| Case::new(format!("seed {seed}."), Vec::new()));
    Suite::new(cases)
        .run(|case| check(case.name.trim_matches(|it: char| !it.is_ascii_digit()).parse().unwrap()));
}

/// A program of the kind and the language that a campaign gives this seed.
fn program(seed: u64) -> (Program, Vec<Shader>, Language) {
    let options = Campaign::default().programs_of(seed).options();
    let program = generate(seed, &options);
    let shaders = program.shaders.iter().map(|shader| Shader::new(shader.stage, &shader.text)).collect();
    (program, shaders, options.language)
}

fn spirv(optimize: bool) -> Options {
    Options { optimize, ..compiler::to(Format::Spirv) }
}

fn modules(shaders: &[Shader], options: Options) -> Verdict<Vec<Module>> {
    Ok(compiler::ir(&compiler::build(shaders, options)?))
}

fn optimising_keeps_results(seed: u64) -> Verdict {
    let (program, shaders, _) = program(seed);
    let plain =
        Baseline::new(modules(&shaders, spirv(false))?, &program.inputs()).map_err(|error| error.message)?;
    plain.undefined().map_or(Ok(()), |cause| Err(cause.to_string()))?;
    let difference = plain.difference(modules(&shaders, spirv(true))?).map_err(|error| error.message)?;
    difference.map_or(Ok(()), |difference| Err(format!("-O changes a result\n{difference}")))
}

#[test]
fn some_agree_when_optimised() {
    on_seeds(40, optimising_keeps_results);
}

#[test]
#[ignore = "takes minutes"]
fn all_agree_when_optimised() {
    on_seeds(100_000, optimising_keeps_results);
}

fn lifting_keeps_results(seed: u64) -> Verdict {
    let (program, shaders, _) = program(seed);
    let plain =
        Baseline::new(modules(&shaders, spirv(false))?, &program.inputs()).map_err(|error| error.message)?;

    let lifted = compiler::texts(&compiler::build(&shaders, compiler::optimized(Format::Glsl))?)?;
    let difference = plain.difference(modules(&lifted, spirv(false))?).map_err(|error| error.message)?;
    difference.map_or(Ok(()), |difference| Err(format!("-O --to glsl changes a result\n{difference}")))
}

#[test]
fn some_agree_when_lifted() {
    on_seeds(20, lifting_keeps_results);
}

#[test]
#[ignore = "takes minutes"]
fn many_agree_when_lifted() {
    on_seeds(5000, lifting_keeps_results);
}

/// The drivers have textures of their own, which are as good for these programs.
pub fn scene_of(program: &Program) -> Scene {
    let mut scene = Scene::covering(Program::SIZE[0], Program::SIZE[1]);
    scene.fill = Fill::Seeded(1);
    if program.shaders.len() > 1 {
        scene.vertices = Mesh::grid().positions;
    }
    program.values.iter().fold(scene, |scene, (name, numbers)| scene.set(name, numbers))
}

/// Mesa 22.3's GL miscompiles a `do` loop of seed 309, and crashes on some later ones.
const GL_SEEDS: u64 = 300;

/// Mesa's GL gets the source of every other early program that it can take, and lavapipe our optimised SPIR-V of the
/// rest.
fn driver_agrees(seed: u64) -> Verdict {
    let (program, shaders, language) = program(seed);
    let (scene, plain) = (scene_of(&program), modules(&shaders, spirv(false))?);
    let stages = Vec::from_iter(&plain);
    let job = Job::new(&stages, &scene.inputs_for(&stages), &Settings::default());
    let expected = job.and_then(|job| job.run()).map_err(|error| error.message)?;
    let optimised = || compiler::modules(&compiler::build(&shaders, spirv(true))?);
    if shaders[0].stage != Stage::Compute {
        let is_gl = seed < GL_SEEDS && seed % 2 == 1 && language != Language::Vulkan;
        let picture = if is_gl { gl::draw(&shaders, &scene) } else { vulkan::draw(&optimised()?, &scene) }?;
        let expected = Picture { width: scene.width, pixels: expected.colours() };
        let driver = if is_gl { "GL" } else { "Vulkan" };
        return picture
            .matches(&expected, program.tolerance as f32, 0)
            .map_err(|message| format!("{driver}: {message}"));
    }
    let storage = vulkan::dispatch(&optimised()?[0], &scene, [1; 3])?;
    let results = Vec::from_iter(expected.buffers.iter().filter(|it| it.block.as_deref() == Some("Results")));
    assert!(!results.is_empty());
    for output in results {
        let (ours, theirs) = (
            Vec::from_iter(output.values().map(to_f64)),
            &storage.values[&format!("Results.{}", output.name)],
        );
        let is_close = |(ours, theirs): (&f64, &f64)| (ours - theirs).abs() <= program.tolerance;
        if ours.len() != theirs.len() || !ours.iter().zip(theirs).all(is_close) {
            return Err(format!("a buffer differs\n{} is {theirs:?}, not {ours:?}", output.name));
        }
    }
    Ok(())
}

#[test]
fn some_agree_with_drivers() {
    on_seeds(24, driver_agrees);
}

#[test]
#[ignore = "takes minutes"]
fn many_agree_with_drivers() {
    on_seeds(10_000, driver_agrees);
}

#[test]
fn some_are_valid_spirv() {
    on_seeds(12, |seed| {
        let modules = compiler::modules(&compiler::build(&program(seed).1, spirv(seed % 2 == 0))?)?;
        modules.iter().try_for_each(|module| spirv_tools::validate(module))
    });
}

fn hunt(campaign: &Campaign, seed: u64) -> Conclusion {
    Hunt::new(campaign, seed)
        .run(&mut |question| panic!("our own passes are asked nothing, but: {question:?}"))
}

/// The other ways through the compiler, in turn.
fn route(seed: u64) -> Campaign {
    let mut campaign = Campaign::default();
    let (options, format) = (&mut campaign.options, if seed % 5 < 2 { Format::Spirv } else { Format::Glsl });
    options.to = Some(format.name().into());
    match seed % 5 {
        0 => (options.optimize, campaign.mutations) = (true, 40),
        1 | 2 => options.passes = passes::keeping_results(format),
        3 => options.optimize = true,
        _ => {
            options.glsl_version =
                Some(GlslVersion::ALL[(seed / 5) as usize % GlslVersion::ALL.len()].name().into())
        }
    }
    campaign
}

fn route_keeps_results(seed: u64) -> Verdict {
    let campaign = route(seed);
    match hunt(&campaign, seed) {
        Conclusion::Agreed => Ok(()),
        Conclusion::Skipped(_) if campaign.options.glsl_version.is_some() => Ok(()),
        Conclusion::Skipped(reason) => Err(format!("skipped: {reason}")),
        Conclusion::Found(finding) => {
            let text: String = finding.link.program.files.iter().map(|file| file.text.as_str()).collect();
            Err(format!("{}\n{}\n{text}", finding.group(), finding.fault))
        }
    }
}

#[test]
fn some_agree_by_other_routes() {
    on_seeds(20, route_keeps_results);
}

#[test]
#[ignore = "takes minutes"]
fn many_agree_by_other_routes() {
    on_seeds(10_000, route_keeps_results);
}

/// The first finding of a plain campaign from `start` on must be blamed on `pass`, and be short once it is reduced.
fn is_exposed(pass: &str, start: u64, is_reduced: bool) -> Verdict {
    const SEEDS: u64 = 1000;
    let mut campaign = Campaign::default();
    campaign.options.passes = vec![pass.into()];
    let found = |seed| {
        let mut hunt = Hunt::new(&campaign, seed);
        loop {
            match hunt.advance() {
                Progress::Found(finding) if !is_reduced => return Some(finding),
                Progress::Done(Conclusion::Found(finding)) => return Some(finding),
                Progress::Done(_) => return None,
                _ => {}
            }
        }
    };
    let finding =
        (start..start + SEEDS).find_map(found).ok_or(format!("nothing is found\nfrom seed {start}"))?;
    println!("{pass}: seed {}, {} lines", finding.seed, finding.lines());
    if finding.fault.symptom != Symptom::WrongResult || finding.fault.pass.as_deref() != Some(pass) {
        return Err(format!("the wrong blame\nseed {}: {}", finding.seed, finding.fault));
    }
    let text: String = finding.link.program.files.iter().map(|file| file.text.as_str()).collect();
    if is_reduced && finding.lines() > 15 {
        Err(format!("too long\nseed {}:\n{text}", finding.seed))
    } else {
        Ok(())
    }
}

fn faulty_passes() -> Suite<'static> {
    let cases =
        Vec::from_iter(PASSES.iter().filter(|pass| pass.faulty).map(|pass| Case::new(pass.name, Vec::new())));
    assert!(cases.len() >= 12);
    Suite::new(cases)
}

#[test]
fn each_faulty_pass_is_found_and_blamed() {
    faulty_passes().run(|case| {
        is_exposed(&case.name, 0, ["share-out-temporaries", "reuse-loads"].contains(&&*case.name))
    });
}

#[test]
#[ignore = "takes a minute"]
fn each_faulty_pass_is_reduced_from_several_seeds() {
    faulty_passes().run(|case| (0..3).try_for_each(|start| is_exposed(&case.name, start * 1_000_000, true)));
}
