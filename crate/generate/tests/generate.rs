//! What the generator promises, as far as the interpreter can tell. `SEEDS=n` tries more seeds.

use std::collections::BTreeSet;

use shaderlens_base::Stage;
use shaderlens_driver::{File, Format, Request, compile};
use shaderlens_eval::to_f64;
use shaderlens_generate::{
    Budget, Feature, Features, Kind, Language, Options, Program, Random, Shader, donor, generate,
};
use shaderlens_interpret::{Arithmetic, Inputs, Job, Outcome, Settings};
use shaderlens_ir::Module;

fn seeds(usual: u64) -> std::ops::Range<u64> {
    0..std::env::var("SEEDS").map_or(usual, |count| count.parse().expect("a number of seeds"))
}

fn modules(shaders: &[Shader]) -> Result<Vec<Module>, String> {
    let file = |shader: &Shader| File::shader(shader.file_name(), shader.text.as_str(), shader.stage);
    let mut request = Request { files: shaders.iter().map(file).collect(), ..Request::default() };
    request.options.format = Some(Format::Spirv);
    let compilation = compile(&request).expect("a sensible request");
    let modules = compilation.shaders.iter().map(|shader| shader.module().cloned()).collect::<Option<_>>();
    modules.ok_or_else(|| format!("{:?}", compilation.diagnostics))
}

fn run(modules: &[Module], inputs: &Inputs, arithmetic: Arithmetic) -> Outcome {
    let settings = Settings { arithmetic, checks: true, ..Settings::default() };
    Job::new(&Vec::from_iter(modules), inputs, &settings).and_then(|job| job.run()).expect("a run that ends")
}

/// Every number that a run leaves, with whether it is a float.
fn results(outcome: &Outcome) -> Vec<(f64, bool)> {
    let colours = outcome.colours().into_iter().flatten().map(|channel| (f64::from(channel), true));
    let drawn = outcome.drawn.iter().map(|&is_drawn| (f64::from(is_drawn), false));
    let written = outcome.buffers.iter().filter(|output| output.block.as_deref() == Some("Results"));
    let stored = written.flat_map(|output| {
        output
            .values()
            .map(|value| (to_f64(value), output.ty.scalar().is_some_and(|scalar| scalar.is_float())))
    });
    colours.chain(drawn).chain(stored).collect()
}

fn keeps_promises(program: &Program) -> Result<(), String> {
    let (modules, inputs) = (modules(&program.shaders)?, program.inputs());
    let exact = run(&modules, &inputs, Arithmetic::Exact);
    if let Some(finding) = exact.findings.first() {
        return Err(format!("{finding:?}"));
    }
    let (expected, tolerance) = (results(&exact), program.tolerance);
    if let Some((stray, _)) =
        expected.iter().find(|&&(it, is_float)| is_float && !(-tolerance..=1.0 + tolerance).contains(&it))
    {
        return Err(format!("{stray} is no colour"));
    }
    for arithmetic in [Arithmetic::Mediump, Arithmetic::Jittered(1), Arithmetic::Jittered(2)] {
        let other = run(&modules, &inputs, arithmetic);
        let is_close = |((a, is_float), (b, _)): &((f64, bool), (f64, bool))| {
            (a - b).abs() <= f64::from(*is_float) * tolerance
        };
        if let Some(((a, _), (b, _))) = expected.iter().copied().zip(results(&other)).find(|it| !is_close(it))
        {
            return Err(format!("{a} becomes {b} with {arithmetic:?}"));
        }
    }
    Ok(())
}

fn all_keep_promises(cases: impl Iterator<Item = (u64, Options)>) {
    let fault = |(seed, options): (u64, Options)| {
        let program = generate(seed, &options);
        let text: String = program.shaders.iter().map(|shader| shader.text.as_str()).collect();
        keeps_promises(&program)
            .err()
            .map(|fault| (text, format!("seed {seed}, {} in {}: {fault}\n", options.kind, options.language)))
    };
    let mut faults: Vec<_> = cases.filter_map(fault).collect();
    faults.sort_by_key(|(text, _)| text.len());
    let list: String = faults.iter().take(10).map(|(_, fault)| fault.as_str()).collect();
    assert!(faults.is_empty(), "{} programs fail:\n{list}\n{}", faults.len(), faults[0].0);
}

fn mixed(seed: u64) -> Options {
    let kind = Kind::ALL[(seed % 3) as usize];
    Options { language: Language::ALL[(seed % 5) as usize], ..Options::new(kind) }
}

#[test]
fn programs_are_defined_and_no_rounding_changes_them() {
    all_keep_promises(seeds(150).map(|seed| (seed, mixed(seed))));
}

#[test]
fn any_budget_and_any_features_will_do() {
    all_keep_promises(seeds(48).map(|seed| {
        let feature = Feature::ALL[seed as usize % Feature::ALL.len()];
        let features = if seed % 7 < 3 { Features::NONE.with(&[feature]) } else { Features::ALL };
        let none = Budget {
            statements: 3,
            nesting: 0,
            depth: 0,
            scalars: 0,
            uniform_scalars: 0,
            inputs: 0,
            samplers: 0,
        };
        let budgets = [0, 1, 5, 80].map(Budget::of_size);
        let budget = [none, Budget { statements: 10, ..Budget::MOST }]
            .into_iter()
            .chain(budgets)
            .nth(seed as usize / 3 % 6);
        (seed, Options { features, budget: budget.expect("six budgets"), ..mixed(seed) })
    }));
}

#[test]
fn donors_are_defined() {
    for seed in seeds(20) {
        let text = donor(seed, 8);
        assert!(!["uniform", "const ", "discard"].iter().any(|word| text.contains(word)), "{text}");
        let program = Program {
            shaders: vec![Shader { stage: Stage::Fragment, text }],
            tolerance: 1e-6,
            ..Program::default()
        };
        keeps_promises(&program)
            .unwrap_or_else(|fault| panic!("seed {seed}: {fault}\n{}", program.shaders[0].text));
    }
}

fn text_of(seeds: std::ops::Range<u64>, options: &Options) -> String {
    seeds.flat_map(|seed| generate(seed, options).shaders).map(|shader| shader.text).collect()
}

#[test]
fn each_feature_shows_unless_it_is_left_out() {
    let signs: [(_, &[_]); Feature::ALL.len()] = [
        (Feature::Branches, &[" ? ", " else "]),
        (Feature::Loops, &["for (", "while (", "do {"]),
        (Feature::Switches, &["switch (", "default:"]),
        (Feature::Exits, &["continue;", "return;"]),
        (Feature::Discard, &["discard;"]),
        (Feature::Functions, &["inout ", "(out ", "void f"]),
        (Feature::Globals, &["const "]),
        (Feature::Structs, &["struct ", ".m1"]),
        (Feature::Arrays, &["[2]("]),
        (Feature::Matrices, &["mat2", "mat3x2"]),
        (Feature::Unsigned, &["uvec3"]),
        (Feature::Bits, &[" << ", " ^ ", "~", "umulExtended("]),
        (Feature::Division, &[" / ", " % "]),
        (Feature::Effects, &["++ & "]),
        (Feature::Builtins, &["clamp(", "mix(", "dot(", "modf("]),
        (Feature::Transcendentals, &["sin(", "pow(", "smoothstep("]),
        (Feature::Precision, &["mediump ", "lowp "]),
        (Feature::Uniforms, &["uniform float", "readonly buffer"]),
        (Feature::Textures, &["texture(", "textureLod(", "texelFetch(", "samplerCube"]),
        (Feature::Workgroups, &["barrier()", "atomicAdd("]),
    ];
    let text = |count, features| {
        [Kind::Pair, Kind::Compute]
            .map(|kind| text_of(0..count, &Options { features, ..Options::new(kind) }))
            .concat()
    };
    let all = text(200, Features::ALL);
    for (feature, signs) in signs {
        let without = text(10, Features::ALL.without(&[feature]));
        for sign in signs {
            assert!(all.contains(sign), "no program has `{sign}`");
            assert!(!without.contains(sign), "`{sign}` shows without {feature}");
        }
    }
}

/// A change of the generator may change this number, since links hold text. A change of machine may not.
#[test]
fn a_seed_gives_the_same_program() {
    let programs = (0..15).map(|seed| generate(seed, &mixed(seed)));
    let hash = format!("{:?}", Vec::from_iter(programs))
        .bytes()
        .fold(0, |hash, byte| Random::new(hash ^ u64::from(byte)).bits());
    assert_eq!(hash, 1_143_398_113_877_949_168);
}

#[test]
fn self_contained_shaders_take_nothing() {
    let text = text_of(0..50, &Options::self_contained());
    assert_eq!(text.matches("#version 300 es\n").count(), 50);
    assert!(!["uniform", "mediump", "lowp", "\nin ", "sampler"].iter().any(|word| text.contains(word)));
}

#[test]
fn pictures_vary_over_pixels_and_seeds() {
    let picture = |seed| {
        let program =
            generate(seed, &if seed % 2 == 0 { Options::self_contained() } else { Options::new(Kind::Pair) });
        run(&modules(&program.shaders).unwrap(), &program.inputs(), Arithmetic::Exact).rgba8()
    };
    let pictures: BTreeSet<_> = seeds(60).map(picture).collect();
    let is_rich = |picture: &&Vec<u8>| BTreeSet::from_iter(picture.chunks(4)).len() >= 16;
    let (rich, count) = (pictures.iter().filter(is_rich).count(), seeds(60).count());
    println!(
        "{rich} of {count} pictures have at least 16 colours in 64 pixels, and {} differ",
        pictures.len()
    );
    assert!(pictures.len() == count && rich * 100 >= count * 85);
}

/// Takes out one assignment at a time, and sees whether the picture changes or becomes undefined.
#[test]
fn most_assignments_reach_the_picture() {
    let (mut felt, mut count) = (0, 0);
    for seed in seeds(10) {
        let text = generate(seed, &Options::self_contained()).shaders.remove(0).text;
        let outcome = |text: String| {
            let modules = modules(&[Shader { stage: Stage::Fragment, text }]).ok()?;
            let outcome = run(&modules, &Inputs { size: [16, 16], ..Inputs::default() }, Arithmetic::Exact);
            Some((outcome.findings.is_empty(), outcome.colours()))
        };
        let (lines, whole) = (Vec::from_iter(text.lines()), outcome(text.clone()));
        for (position, line) in lines.iter().enumerate() {
            let words: Vec<_> = line.split_whitespace().take(2).collect();
            if line.ends_with(';')
                && matches!(words[..], [first, second] if second.ends_with('=') && !first.starts_with('i'))
            {
                count += 1;
                felt += usize::from(
                    outcome([&lines[..position], &[";"], &lines[position + 1..]].concat().join("\n"))
                        != whole,
                );
            }
        }
    }
    println!("{felt} of {count} assignments are felt");
    assert!(felt * 100 >= count * 60, "only {felt} of {count}");
}
