//! The interpreter on the cases that the drivers run, in each form that a shader passes through.

use shaderlens_base::{Diagnostics, Stage};
use shaderlens_driver::{Format, Options};
use shaderlens_interpret::{Arithmetic, ErrorKind, Inputs, Job, Outcome, Settings};
use shaderlens_ir::Module;
use shaderlens_judges::corpus::{self, Case};
use shaderlens_judges::interface::Interface;
use shaderlens_judges::{Picture, Scene, Shader, Suite, Verdict, gl, tools, vulkan};

use crate::{compiler, draw, khronos, lookups, optimiser, script, threejs};

/// How far a shader has come.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Form {
    /// Lowered as it was written, with OpenGL's resources.
    Source,
    Spirv,
    Optimized,
}

const FORMS: [Form; 3] = [Form::Source, Form::Spirv, Form::Optimized];

fn modules(shaders: &[Shader], form: Form) -> Verdict<Vec<Module>> {
    let options = Options { optimize: form == Form::Optimized, ..compiler::to(Format::Spirv) };
    let compilation =
        compiler::build(shaders, if form == Form::Source { Options::default() } else { options })?;
    let module = |shader: &shaderlens_driver::Shader| {
        let lowered =
            || shaderlens_lower::lower(shader.ast()?, &Default::default(), &mut Diagnostics::default());
        shader.module().cloned().or_else(lowered)
    };
    compilation.shaders.iter().map(module).collect::<Option<_>>().ok_or_else(|| "there is no module".into())
}

pub fn run_modules(
    modules: &[Module],
    scene: &Scene,
    groups: [u32; 3],
    settings: Settings,
) -> Verdict<Outcome> {
    let modules = Vec::from_iter(modules);
    let job = Job::new(&modules, &Inputs { groups, ..scene.inputs_for(&modules) }, &settings);
    job.and_then(|job| job.run()).map_err(|error| error.message)
}

/// Runs a program on a scene. Checks change how it is decoded, so it runs with and without them, to the same result.
pub fn run(shaders: &[Shader], form: Form, scene: &Scene, groups: [u32; 3]) -> Verdict<Outcome> {
    let modules = modules(shaders, form)?;
    let with = |checks| run_modules(&modules, scene, groups, Settings { checks, ..Settings::default() });
    let (plain, checked) = (with(false)?, with(true)?);
    let values = |outcome: &Outcome| {
        let outputs = [&outcome.vertices, &outcome.pixels, &outcome.buffers].into_iter().flatten();
        format!("{:?}", Vec::from_iter(outputs.flat_map(|output| output.values())))
    };
    if values(&plain) == values(&checked) { Ok(checked) } else { Err("checks change the result".into()) }
}

pub fn picture(case: &Case, form: Form, scene: &Scene) -> Verdict<Picture> {
    Ok(Picture { width: scene.width, pixels: run(&case.shaders, form, scene, [1; 3])?.colours() })
}

pub fn can_run(case: &Case) -> bool {
    case.shaders.iter().all(|shader| matches!(shader.stage, Stage::Vertex | Stage::Fragment | Stage::Compute))
}

fn in_each_form(cases: impl IntoIterator<Item = Case>, most: usize, judge: impl Fn(&Case, Form) -> Verdict) {
    Suite::new(cases.into_iter().filter(can_run)).sample(most).run(|case| {
        FORMS.into_iter().try_for_each(|form| judge(case, form).map_err(|fault| format!("{form:?}: {fault}")))
    });
}

fn khronos_cases_are_white(most: usize) {
    in_each_form(khronos::drawn(), most, |case, form| {
        khronos::is_white(case, |scene| picture(case, form, scene))
    });
}

#[test]
fn some_khronos_cases_are_white() {
    khronos_cases_are_white(200);
}

#[test]
#[ignore = "draws every case in three forms"]
fn all_khronos_cases_are_white() {
    khronos_cases_are_white(usize::MAX);
}

#[test]
fn own_programs_are_green() {
    let cases = draw::cases().filter(Case::is_valid);
    in_each_form(cases, usize::MAX, |case, form| draw::is_right(case, |scene| picture(case, form, scene)));
}

/// What the interpreter finds undefined is left out, and so is a difference that rounding can explain: where jitter
/// moves a value too. Together that is never most of a picture.
#[test]
fn threejs_draws_as_on_mesa() {
    const TOLERANCE: f32 = 1.0 / 255.0;
    let differ =
        |ours: f32, theirs: f32| ours.is_nan() || (ours - theirs).abs() > TOLERANCE * theirs.abs().max(1.0);
    in_each_form(corpus::threejs(), usize::MAX, |case, form| {
        let modules = modules(&case.shaders, form)?;
        let scene = threejs::scene(case, threejs::SEEDS[form as usize % 2]);
        let draw = |arithmetic| {
            run_modules(
                &modules,
                &scene,
                [1; 3],
                Settings { arithmetic, checks: true, ..Settings::default() },
            )
        };
        let (outcome, expected) = (draw(Arithmetic::Exact)?, gl::draw(&case.shaders, &scene)?);
        let mut picture = Picture { width: scene.width, pixels: outcome.colours() };
        let (ours, theirs) = (picture.pixels.as_flattened_mut(), expected.pixels.as_flattened());
        let mut excused = Vec::from_iter((0..ours.len()).map(|index| outcome.pixels[0].is_undefined(index)));
        for jitter in 0..8 {
            let doubted =
                Vec::from_iter((0..ours.len()).filter(|&at| !excused[at] && differ(ours[at], theirs[at])));
            if !doubted.is_empty() {
                let moved = draw(Arithmetic::Jittered(jitter))?.colours();
                doubted.into_iter().for_each(|at| excused[at] = differ(moved.as_flattened()[at], ours[at]));
            }
        }
        (0..ours.len()).filter(|&at| excused[at]).for_each(|at| ours[at] = theirs[at]);
        if excused.iter().filter(|&&is_excused| is_excused).count() > theirs.len() / 2 {
            return Err(format!("most of the picture is left out\n{:?}", outcome.findings));
        }
        let outliers = match case.name.as_str() {
            // Some of its vertices divide by zero, and Mesa's triangles then cover other pixels.
            "threejs.skinned-morphed" => 4,
            // It compares numbers that are equal but for rounding, and jitter does not tip every such tie.
            "threejs.post-fxaa" => 4,
            // As many as between the two drivers.
            "threejs.post-volume" => 20,
            _ => 0,
        };
        picture.matches(&expected, TOLERANCE, outliers)
    });
}

#[test]
fn lookups_are_as_on_mesa() {
    lookups::judge(|case, scene| picture(case, Form::Source, scene));
}

#[test]
fn compute_shaders_are_right() {
    in_each_form(corpus::own("compute"), usize::MAX, |case, form| {
        let outcome = run(&case.shaders, form, &script::scene(case), script::groups(case))?;
        has_expected_buffers(case, &outcome, &compiler::spirv(&case.shaders)?[0])
    });
}

/// Checks what a compute case expects. `module` says how its blocks are laid out.
pub fn has_expected_buffers(case: &Case, outcome: &Outcome, module: &[u32]) -> Verdict {
    let interface = Interface::of(module)?;
    let numbers = |block: &str, member: &str| {
        let names = [member.to_owned(), format!("{block}.{member}")];
        let mut inside = outcome.buffers.iter().filter(|output| output.block.as_deref() == Some(block));
        let output = inside.find(|output| names.contains(&output.name))?;
        Some(Vec::from_iter(output.values().map(shaderlens_eval::to_f64)))
    };
    script::check(case, |place, count| {
        let Some((block, offset)) = place.split_once('@') else {
            return place.split_once('.').and_then(|(block, member)| numbers(block, member));
        };
        // The interpreter keeps no bytes, so these are where the module's decorations put its values.
        let fields = interface.resources.iter().find(|resource| resource.name == block)?.fields();
        let mut bytes = vec![0; fields.iter().map(|field| field.end()).max()?.next_multiple_of(16)];
        fields.iter().try_for_each(|field| {
            numbers(block, &field.name).map(|values| field.write(&mut bytes, &values))
        })?;
        let words = tools::words(bytes.get(offset.parse().expect("an offset")..)?);
        Some(words.into_iter().take(count).map(|bits| f32::from_bits(bits).into()).collect())
    })
}

/// Their invocations part and meet in every way that structured control flow allows.
#[test]
fn random_programs_give_what_lavapipe_does() {
    in_each_form((0..12).map(optimiser::programs::program), usize::MAX, |case, form| {
        let scene = Scene::covering(1, 1).set("seed", &[-3.0]);
        let expected = vulkan::dispatch(&compiler::spirv(&case.shaders)?[0], &scene, [1; 3])?.values;
        let outputs = run(&case.shaders, form, &scene, [1; 3])?.buffers;
        assert_eq!(outputs.len(), expected.len());
        outputs.iter().try_for_each(|output| {
            let place = format!("{}.{}", output.block.as_deref().unwrap_or_default(), output.name);
            let found = Vec::from_iter(output.values().map(shaderlens_eval::to_f64));
            let wanted = expected.get(&place).or(expected.get(&output.name));
            if wanted == Some(&found) {
                Ok(())
            } else {
                Err(format!("a result differs\n{place} is {found:?}, not {wanted:?}"))
            }
        })
    });
}

/// These use every corner of the language, and are not written to be run. Each runs or is refused in words.
#[test]
fn glslang_cases_run_or_say_why_not() {
    const REASONS: [&str; 7] = [
        "buffer references",
        "ray queries",
        "several samples",
        "for each vertex",
        "16-bit numbers",
        "without invocations",
        "textures",
    ];
    Suite::new(corpus::glslang().into_iter().filter(can_run)).run(|case| {
        let Ok(modules) = modules(&case.shaders, Form::Source) else { return Ok(()) };
        let inputs = Inputs { size: [4, 4], seed: Some(1), ..Inputs::default() };
        let watch = Some(shaderlens_interpret::Invocation::Pixel([1, 1]));
        let settings = Settings { checks: true, watch, budget: 100_000, arithmetic: Arithmetic::Mediump };
        match Job::new(&Vec::from_iter(&modules), &inputs, &settings).and_then(|job| job.run()) {
            Err(error)
                if error.kind == ErrorKind::Unsupported
                    && !REASONS.iter().any(|known| error.message.ends_with(known)) =>
            {
                Err(error.message)
            }
            _ => Ok(()),
        }
    });
}
