//! The interpreter beside Mesa's softpipe, each on one thread and with the same inputs.

use cpu_time::ProcessTime;
use serde_json::{Value, json};
use shaderlens_driver::{File, Format, Options, Request, compile};
use shaderlens_interpret::{Job, Settings};
use shaderlens_judges::corpus::{self, Case};
use shaderlens_judges::{Fill, Picture, Scene, Shader, gl};

use crate::{node, table};

const SIDE: u32 = 128;
const PIXELS: u32 = SIDE * SIDE;
const RUNS: usize = 3;

/// The best time of `work` on the processor, which other processes cannot add to.
fn processor_time<T>(work: impl Fn() -> T) -> f64 {
    let time = |_| {
        let start = ProcessTime::now();
        drop(std::hint::black_box(work()));
        start.elapsed().as_secs_f64()
    };
    (0..RUNS).map(time).fold(f64::INFINITY, f64::min)
}

fn scene_of(side: u32) -> Scene {
    let mut scene =
        Scene::covering(side, side).set("resolution", &[side.into(); 2]).set("receiveShadow", &[1.0]);
    scene.fill = Fill::Seeded(1);
    scene.set("alphaTest", &[0.0])
}

fn cases() -> Vec<Case> {
    let standard = corpus::threejs().into_iter().filter(|case| case.name.starts_with("threejs.standard"));
    corpus::own("bench/pictures").into_iter().chain(standard).collect()
}

fn file_name(shader: &Shader) -> String {
    format!("shader.{}", shader.stage)
}

pub fn print() {
    let renderer = gl::renderer();
    assert!(renderer.contains("softpipe"), "Mesa draws with {renderer}: set GALLIUM_DRIVER=softpipe");
    let columns = ["Shader", "shaderlens", "softpipe", "Ratio", "With checks", "Ratio"];
    table::heading(&format!("The interpreter on one thread, for {SIDE} x {SIDE} pixels"), &columns);
    for case in cases() {
        let files = case
            .shaders
            .iter()
            .map(|shader| File::shader(file_name(shader), shader.text.as_str(), shader.stage));
        let options = Options { format: Some(Format::Spirv), ..Options::default() };
        let compilation = compile(&Request { files: files.collect(), options }).expect("a sensible request");
        let modules: Vec<_> =
            compilation.shaders.iter().map(|shader| shader.module().expect("a module")).collect();
        let job = |inputs: &_, checks| {
            Job::new(&modules, inputs, &Settings { checks, ..Settings::default() }).expect("a job")
        };
        let scene = scene_of(SIDE);
        let inputs = scene.inputs_for(&modules);

        let ours = |checks| job(&inputs, checks).run().expect("a picture");
        let theirs = |scene: &Scene| gl::draw(&case.shaders, scene).expect("a picture");
        let outcome = ours(false);
        assert!(
            outcome.drawn.iter().filter(|&&is_drawn| is_drawn).count() > PIXELS as usize * 3 / 4,
            "{} draws little",
            case.name
        );
        let picture = Picture { width: SIDE, pixels: outcome.colours() };
        picture.matches(&theirs(&scene), 0.02, PIXELS as usize / 20).expect("the same picture from both");
        // Our time includes decoding. Theirs is without compiling, which is all that a tiny picture costs.
        let softpipe = processor_time(|| theirs(&scene)) - processor_time(|| theirs(&scene_of(2)));
        let [plain, checked] =
            [false, true].map(|checks| table::comparison(processor_time(|| ours(checks)), softpipe));
        table::row(&case.name, &[&plain[..], &[checked[0].clone(), checked[2].clone()]].concat());
    }
}

/// The page's preview, which has checks on and its own inputs. `preview.mjs` takes the times.
pub fn print_wasm() {
    let cases = cases();
    let file = |shader: &Shader| json!({ "name": file_name(shader), "text": shader.text });
    let programs: Value = cases.iter().map(|case| case.shaders.iter().map(file).collect::<Value>()).collect();
    let times = node::run("preview.mjs", &json!({ "side": SIDE, "programs": programs }));
    let times = node::items(&times).iter().filter_map(Value::as_f64);
    table::heading(
        &format!("The page's preview in wasm under Node, with checks, for {SIDE} x {SIDE} pixels"),
        &["Shader", "shaderlens"],
    );
    cases.iter().zip(times).for_each(|(case, time)| table::row(&case.name, &[table::time(time)]));
}
