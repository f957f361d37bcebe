//! The registry is consistent, and the user's choices become the right steps or a clear error.

use shaderlens_passes::{Format, GlslVersion, PASSES, PRESETS, Pass, Plan, Selection, Target, plan};

use crate::{GLSL, Program};

const SPIRV: Target = Target { format: Format::Spirv, glsl_version: None };

fn names(list: &str) -> Vec<String> {
    list.split_whitespace().map(str::to_owned).collect()
}

fn steps(plan: &Plan) -> Vec<&str> {
    plan.steps.iter().filter(|step| step.skipped_despite.is_none()).map(|step| step.pass.name).collect()
}

fn adding(target: Target, passes: &str, skip: &str) -> Result<Plan, String> {
    plan(target, &Selection { passes: &names(passes), skip: &names(skip), ..Selection::default() })
        .map_err(|error| error.0)
}

fn following(target: Target, pipeline: &str) -> Plan {
    plan(target, &Selection { pipeline: Some(&names(pipeline)), ..Selection::default() }).unwrap()
}

#[test]
fn rows_are_consistent() {
    for (index, pass) in PASSES.iter().enumerate() {
        assert!(std::ptr::eq(Pass::named(pass.name).unwrap(), pass), "{} has two rows", pass.name);
        assert!(pass.summary.ends_with('.') && pass.reason.ends_with('.'), "{}", pass.name);
        assert!(
            pass.targets.contains(pass.default_for) && pass.default_for.contains(pass.required_for),
            "{}",
            pass.name
        );
        assert!(pass.default_for.is_empty() || !pass.changes_results, "{} must be asked for", pass.name);
        for need in pass.needs {
            let need = PASSES[..index].iter().find(|earlier| earlier.name == *need).expect("an earlier pass");
            assert!(
                need.targets.contains(pass.targets) && need.default_for.contains(pass.default_for),
                "{}",
                pass.name
            );
        }
    }
    for name in PRESETS.iter().flat_map(|preset| preset.passes) {
        assert!(Pass::named(name).is_some(), "there is no {name}");
    }
}

#[test]
fn added_passes_bring_their_needs_and_run_in_order() {
    let plan = adding(GLSL, "split-sequences fold-constants", "").unwrap();
    assert_eq!(
        steps(&plan),
        ["fold-constants", "defer-global-initializers", "split-sequences", "record-constant-precision"]
    );
}

#[test]
fn precision_is_recorded_for_es_and_not_for_desktop() {
    let records = |version| {
        let plan = adding(Target { glsl_version: Some(version), ..GLSL }, "", "").unwrap();
        steps(&plan).contains(&"record-constant-precision")
    };
    assert!(records(GlslVersion::Es300) && !records(GlslVersion::Desktop450));
}

#[test]
fn a_pipeline_is_followed_exactly() {
    let pipeline = "prune-no-ops fold-constants prune-no-ops";
    assert_eq!(steps(&following(GLSL, pipeline)), names(pipeline));
}

#[test]
fn a_pipeline_still_ends_in_what_the_target_requires() {
    let plan = following(SPIRV, "assign-bindings guard-loops");
    assert_eq!(steps(&plan)[..2], ["assign-bindings", "guard-loops"]);
    assert_eq!(steps(&plan).last(), Some(&"assign-bindings"));
}

#[test]
fn skipping_a_required_pass_fails_only_where_it_has_work() {
    let errors = |source| {
        let mut program = Program::fragment(source);
        for step in adding(SPIRV, "", "gather-uniforms fold-constants").unwrap().steps {
            program.step(step, SPIRV);
        }
        program.diagnostics.as_slice().iter().map(|error| error.message.clone()).collect::<Vec<_>>()
    };
    assert_eq!(errors("void main() { gl_FragColor = vec4(1.0); }"), [""; 0]);
    assert_eq!(
        errors("uniform mediump vec4 tint; void main() { gl_FragColor = tint; }"),
        ["`gather-uniforms` is skipped, but the target needs it for this shader"]
    );
}

#[test]
fn senseless_choices_are_explained() {
    let error = |passes, skip| adding(GLSL, passes, skip).unwrap_err();
    assert_eq!(
        error("fold-constnats", ""),
        "there is no pass `fold-constnats`; did you mean `fold-constants`?"
    );
    assert_eq!(error("", "flip"), "there is no pass `flip`; did you mean `flip-y`?");
    assert_eq!(error("flip-y", "flip-y"), "`flip-y` is both chosen and skipped");
    assert!(
        error("gather-uniforms", "")
            .starts_with("`gather-uniforms` is not for this glsl output; it is for spirv")
    );
    let preset = plan(GLSL, &Selection { preset: Some("tiny"), ..Selection::default() }).unwrap_err();
    assert_eq!(
        preset.0,
        "there is no preset `tiny`; the presets are webgl-hardened, driver-workarounds, minified"
    );
}
