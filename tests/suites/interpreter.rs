//! The interpreter on the cases that the drivers run, in each form that a shader passes through.

use shaderlens_base::{Diagnostics, Stage};
use shaderlens_driver::{Format, Options};
use shaderlens_interpret::{Arithmetic, ErrorKind, Inputs, Job, Outcome, Settings};
use shaderlens_ir::Module;
use shaderlens_judges::corpus::{self, Case};
use shaderlens_judges::interface::Interface;
use shaderlens_judges::{Picture, Scene, Shader, Suite, Verdict, tools};

use crate::{compiler, draw, khronos, lookups, scene, script, threejs};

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

/// Runs a program on a scene. Checks change how it is decoded, so it runs with and without them, to the same result.
pub fn run(shaders: &[Shader], form: Form, scene: &Scene, groups: [u32; 3]) -> Verdict<Outcome> {
    let modules = modules(shaders, form)?;
    let job = |inputs: &Inputs, checks| {
        Job::new(&Vec::from_iter(&modules), inputs, &Settings { checks, ..Settings::default() })
    };
    let both = || {
        let inputs =
            Inputs { groups, ..scene::inputs(scene, job(&scene::inputs(scene, &[]), false)?.interface()) };
        Ok((job(&inputs, false)?.run()?, job(&inputs, true)?.run()?))
    };
    let (plain, checked) = both().map_err(|error: shaderlens_interpret::Error| error.message)?;
    let values = |outcome: &Outcome| {
        let outputs = [&outcome.vertices, &outcome.pixels, &outcome.buffers].into_iter().flatten();
        format!("{:?}", Vec::from_iter(outputs.flat_map(|output| output.values())))
    };
    if values(&plain) == values(&checked) { Ok(checked) } else { Err("checks change the result".into()) }
}

fn picture(case: &Case, form: Form, scene: &Scene) -> Verdict<Picture> {
    Ok(Picture { width: scene.width, pixels: run(&case.shaders, form, scene, [1; 3])?.colours() })
}

fn can_run(case: &Case) -> bool {
    case.shaders.iter().all(|shader| matches!(shader.stage, Stage::Vertex | Stage::Fragment | Stage::Compute))
}

fn in_each_form(cases: impl IntoIterator<Item = Case>, judge: impl Fn(&Case, Form) -> Verdict + Sync) {
    Suite::new(cases.into_iter().filter(can_run)).run(|case| {
        FORMS.into_iter().try_for_each(|form| judge(case, form).map_err(|fault| format!("{form:?}: {fault}")))
    });
}

#[test]
fn khronos_cases_are_white() {
    in_each_form(khronos::drawn(), |case, form| khronos::is_white(case, |scene| picture(case, form, scene)));
}

#[test]
fn own_programs_are_green() {
    let cases = ["draw", "regressions"].into_iter().flat_map(corpus::own).filter(Case::is_valid);
    in_each_form(cases, |case, form| draw::is_right(case, |scene| picture(case, form, scene)));
}

#[test]
fn threejs_draws_as_on_mesa() {
    in_each_form(corpus::threejs(), |case, form| {
        threejs::draws_as_source(case, |scene| picture(case, form, scene))
    });
}

#[test]
fn lookups_are_as_on_mesa() {
    lookups::judge(|case, scene| picture(case, Form::Source, scene));
}

#[test]
fn compute_shaders_are_right() {
    in_each_form(corpus::own("compute"), |case, form| {
        let outcome = run(&case.shaders, form, &script::scene(case), script::groups(case))?;
        let interface = Interface::of(&compiler::spirv(&case.shaders)?[0])?;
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
