//! SPIR-V from other producers is read and written back whole, stays valid under `-O`, and runs as on lavapipe.

mod content;
mod damage;

use std::cell::Cell;

use shaderlens_base::Diagnostics;
use shaderlens_driver::Format;
use shaderlens_interpret::Settings;
use shaderlens_ir::{Module, Operand, Section};
use shaderlens_judges::corpus::{self, Case};
use shaderlens_judges::foreign::{self, Build};
use shaderlens_judges::spirv_tools::{self, validate_with_scalar_layout as validate};
use shaderlens_judges::{Picture, Scene, Shader, Stage, Suite, Verdict, glslang, spirv_opt, tools, vulkan};
use shaderlens_read as read;

use crate::{compiler, compute, draw, interpreter, optimiser, script};

fn from_binary(bytes: &[u8]) -> Verdict<Module> {
    read::binary(bytes).map_err(|error| format!("{}\nat byte {}", error.message, error.offset))
}

fn from_text(text: &str) -> Verdict<Module> {
    let mut diagnostics = Diagnostics::default();
    read::text(text, 1, &mut diagnostics).ok_or_else(|| {
        let error = &diagnostics.as_slice()[0];
        format!(
            "{}\n{}",
            error.message,
            text[error.span.start as usize - 1..].lines().next().unwrap_or_default()
        )
    })
}

/// What spirv-as makes of `text`, as a module of `version`.
fn assembled(text: &str, version: u32) -> Verdict<Vec<u32>> {
    let mut module = spirv_tools::assemble(text, version)?;
    module[1] = version;
    Ok(module)
}

fn optimized(module: &[u32]) -> Verdict<Module> {
    compiler::rebuilt(module, compiler::optimized(Format::Spirv))
}

/// Every way in gives the same module, and both ways out give back what came in.
fn is_kept(module: &[u32]) -> Verdict {
    let bytes = tools::bytes(module);
    let ours = from_binary(&bytes)?;
    let written = ours.to_words();
    validate(&written)?;
    content::is_same(module, &written)?;
    content::is_same(&written, &assembled(&ours.to_listing().text, module[1])?)?;
    let swapped: Vec<_> = module.iter().flat_map(|word| word.to_be_bytes()).collect();
    let others = [
        ("the other byte order", from_binary(&swapped)),
        ("our own binary", from_binary(&ours.to_bytes())),
        ("spirv-dis's text", from_text(&spirv_tools::friendly_text(module)?)),
        ("our own text", from_text(&read::disassemble(&bytes).map_err(|error| error.message)?)),
    ];
    others.into_iter().try_for_each(|(way, other)| match other {
        Ok(other) if other.to_words() == written => Ok(()),
        Ok(other) => {
            Err(format!("{way} gives another module\n{:?}", content::is_same(&written, &other.to_words())))
        }
        Err(fault) => Err(format!("{way}: {fault}")),
    })
}

/// Judges each valid module that a case becomes. A few of glslang's debug builds and of spirv-opt's results are not
/// valid; those only have to be refused or optimised without a panic.
fn in_each_build(case: &Case, judge: impl Fn(&[u32]) -> Verdict) -> Verdict {
    Build::ALL.into_iter().try_for_each(|build| {
        let module = foreign::modules(case, build).map(|mut modules| modules.remove(0));
        match module.as_ref().map(|module| (module, validate(module))) {
            Ok((module, Ok(()))) => judge(module).map_err(|fault| format!("{fault}\nwith {build:?}")),
            _ if build == Build::Plain => Err("glslang's own module is not valid".into()),
            Ok((module, Err(_))) => optimized(module).map(drop).or(Ok(())),
            Err(_) => Ok(()),
        }
    })
}

fn stays_valid(module: &[u32]) -> Verdict {
    let words = optimized(module)?.to_words();
    validate(&words).map_err(|fault| format!("after -O: {fault}"))?;
    from_binary(&tools::bytes(&words)).map(drop).map_err(|fault| format!("after -O: {fault}"))
}

#[test]
fn some_glslang_modules_are_kept_and_optimised() {
    let judge = |module: &[u32]| is_kept(module).and_then(|()| stays_valid(module));
    Suite::new(corpus::glslang()).sample(12).run(|case| in_each_build(case, judge));
}

#[test]
#[ignore = "builds every case in four ways"]
fn all_glslang_modules_are_kept() {
    Suite::new(corpus::glslang()).run(|case| in_each_build(case, is_kept));
}

#[test]
#[ignore = "builds every case in four ways"]
fn all_glslang_modules_stay_valid_when_optimised() {
    Suite::new(corpus::glslang()).run(|case| in_each_build(case, stays_valid));
}

/// The modules in `tests/spirv`. A case's one shader is the text.
fn handwritten() -> Vec<Case> {
    let files = std::fs::read_dir(tools::root().join("tests/spirv")).expect("the folder");
    let mut paths: Vec<_> = files.map(|file| file.expect("a file").path()).collect();
    paths.sort();
    let case = |path: &std::path::PathBuf| {
        let text = std::fs::read_to_string(path).expect("a text");
        Case::new(
            path.file_stem().expect("a name").to_string_lossy(),
            vec![Shader::new(Stage::Fragment, text)],
        )
    };
    paths.iter().map(case).collect()
}

/// A module for each entry point, under the name that the drivers ask for.
fn parts(module: &Module) -> Vec<Vec<u32>> {
    let part = |index| {
        let mut part = module.clone();
        read::keep_entry_point(&mut part, index);
        let (entry, name) = (part.first(Section::EntryPoints.id()).expect("one"), part.add_text("main"));
        part.operands_mut(entry)[2] = Operand::Text(name);
        part.to_words()
    };
    (0..read::entry_points(module).len()).map(part).collect()
}

#[test]
fn handwritten_modules_are_kept_and_optimised() {
    Suite::new(handwritten()).run(|case| {
        let module = from_text(&case.shaders[0].text)?;
        let words = module.to_words();
        let theirs = assembled(&case.shaders[0].text, words[1])?;
        content::is_same(&words, &from_binary(&tools::bytes(&theirs))?.to_words())?;
        // Decoration groups are spelt out.
        let whole = if case.shaders[0].text.contains("OpDecorationGroup") { words } else { theirs };
        parts(&module)
            .iter()
            .chain([&whole])
            .try_for_each(|part| is_kept(part).and_then(|()| stays_valid(part)))
    });
}

/// Gives `judge` the modules as they are, after `-O`, and after the passes in a seeded order.
fn in_each_form(name: &str, modules: &[Vec<u32>], judge: impl Fn(&[Module]) -> Verdict) -> Verdict {
    let forms = [
        ("plain", compiler::to(Format::Spirv)),
        ("-O", compiler::optimized(Format::Spirv)),
        ("shuffled", optimiser::shuffled(name)),
    ];
    forms.into_iter().try_for_each(|(form, options)| {
        let modules = modules
            .iter()
            .map(|module| compiler::rebuilt(module, options.clone()))
            .collect::<Verdict<Vec<_>>>();
        let judge = |modules: Vec<Module>| {
            words(&modules).iter().try_for_each(|it| validate(it)).and_then(|()| judge(&modules))
        };
        modules.and_then(judge).map_err(|fault| format!("{fault}\nwhen {form}"))
    })
}

fn words(modules: &[Module]) -> Vec<Vec<u32>> {
    modules.iter().map(Module::to_words).collect()
}

fn interpreted(modules: &[Module], scene: &Scene) -> Verdict<Picture> {
    let outcome = interpreter::run_modules(modules, scene, [1; 3], Settings::default())?;
    Ok(Picture { width: scene.width, pixels: outcome.colours() })
}

#[test]
fn handwritten_modules_draw_green() {
    let cases = handwritten().into_iter().filter(|case| case.shaders[0].text.contains("It draws green."));
    Suite::new(cases).run(|case| {
        in_each_form(&case.name, &parts(&from_text(&case.shaders[0].text)?), |modules| {
            if !case.shaders[0].text.contains("lavapipe cannot read it") {
                draw::is_right(case, |scene| vulkan::draw(&words(modules), scene))?;
            }
            draw::is_right(case, |scene| interpreted(modules, scene))
        })
    });
}

#[test]
fn chosen_pointers_lead_to_their_own_buffers() -> Verdict {
    let mut module = from_text(include_str!("../spirv/variable-pointers.spvasm"))?;
    let globals: Vec<_> = module.section(Section::Globals).collect();
    globals.into_iter().for_each(|id| module[id].is_name_written = true);
    in_each_form("pointers", &[module.to_words()], |modules| {
        let outcome = interpreter::run_modules(modules, &Scene::covering(1, 1), [1; 3], Settings::default())?;
        let found: Vec<_> = outcome
            .buffers
            .iter()
            .map(|it| (it.name.as_str(), it.values().map(shaderlens_eval::to_f64).sum::<f64>()))
            .collect();
        if found == [("left", 1.0), ("right", 10.0), ("count", 11.0)] {
            Ok(())
        } else {
            Err(format!("{found:?}"))
        }
    })
}

/// Gives `judge` glslang's modules for each case that it takes, and then each form of those and of spirv-opt's.
fn through_glslang(folders: &[&str], most: usize, judge: impl Fn(&Case, &[Vec<u32>], &[Module]) -> Verdict) {
    let cases = folders.iter().flat_map(|folder| corpus::own(folder));
    let cases =
        cases.filter(|case| case.is_valid() && script::suits_peers(case) && interpreter::can_run(case));
    let taken = Cell::new(0);
    // glslang or spirv-opt make invalid modules of these.
    const INVALID: [&str; 3] = ["draw.samplers-in-structs", "draw.uniforms", "compute.guarded-indices"];
    Suite::new(cases).sample(most).known_failures(&INVALID).run(|case| {
        let shaders: Vec<_> = case.shaders.iter().map(glslang::edit_threejs).collect();
        let Ok(plain) = glslang::compile(&shaders).or_else(|_| glslang::compile_relaxed(&shaders)) else {
            return Ok(());
        };
        taken.set(taken.get() + 1);
        let shortened =
            plain.iter().map(|module| spirv_opt::optimize(module)).collect::<Verdict<Vec<_>>>()?;
        let judge = |modules: &[Module]| judge(case, &plain, modules);
        in_each_form(&case.name, &plain, judge)?;
        in_each_form(&case.name, &shortened, judge).map_err(|fault| format!("{fault}, after spirv-opt"))
    });
    eprintln!("glslang takes {}", taken.get());
    assert!(taken.get() > 0 || Suite::is_narrowed(), "glslang takes none of the cases");
}

/// glslang gets a few of the pictures wrong, so what counts is lavapipe's picture of its modules.
fn glslang_results_are_right(most: usize) {
    through_glslang(&["draw", "regressions"], most, |case, original, modules| {
        let scene = script::scene(case);
        let expected = vulkan::draw(original, &scene)?;
        vulkan::draw(&words(modules), &scene)?.matches(&expected, 0.0, 0)?;
        interpreted(modules, &scene)?
            .matches(&expected, 0.0, 0)
            .map_err(|fault| format!("interpreted: {fault}"))
    });
    through_glslang(&["compute"], most, |case, original, modules| {
        compute::is_right(case, &words(modules))?;
        let (scene, groups) = (script::scene(case), script::groups(case));
        let outcome = interpreter::run_modules(modules, &scene, groups, Settings::default())?;
        interpreter::has_expected_buffers(case, &outcome, &original[0])
    });
}

#[test]
fn some_glslang_results_are_right() {
    glslang_results_are_right(4);
}

#[test]
#[ignore = "runs every case in six forms"]
fn all_glslang_results_are_right() {
    glslang_results_are_right(usize::MAX);
}

#[test]
fn damaged_modules_are_harmless() {
    Suite::new(handwritten())
        .run(|case| damage::is_harmless(&case.name, &from_text(&case.shaders[0].text)?.to_words(), 150));
}

#[test]
#[ignore = "damages every case"]
fn damaged_glslang_modules_are_harmless() {
    Suite::new(corpus::glslang()).run(|case| {
        let small = |module: &[u32]| {
            if module.len() < 3000 { damage::is_harmless(&case.name, module, 30) } else { Ok(()) }
        };
        in_each_build(case, small)
    });
}
