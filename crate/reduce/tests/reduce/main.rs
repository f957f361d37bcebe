//! The reducer through its interface: text in, text out.

mod glsl;
mod machine;
mod reference;
mod spirv;

use shaderlens_driver::{File, Request, compile};
use shaderlens_interpret::Inputs;
use shaderlens_reduce::{Candidate, Reducer, Settings, Stop};

/// A little of everything, with `sqrt` deep inside.
const SHADER: &str = "#version 300 es
// A secret recipe.
precision highp float;
#define STEPS 4
#define GLOW(x) ((x) * brightness)
struct Light { vec3 tint; float reach; float unused[3]; };
uniform Light lights[2];
uniform float brightness;
in vec2 uv;
out vec4 color;
float falloff(Light light, float gap, int mode) {
    switch (mode) {
        case 0: return 1.0;
        case 1: gap = sqrt(abs(gap) + light.reach); break;
        default: gap *= 2.0;
    }
    return 1.0 / (1.0 + gap);
}
void main() {
    vec3 sum;
    sum = vec3(0.0);
    int step = 0;
    while (step < STEPS) {
        if (uv.x > 0.25) {
            sum += lights[step % 2].tint * falloff(lights[1], uv.y, step);
        } else {
            sum -= 0.1;
        }
        step++;
    }
    color = vec4(GLOW(sum), 1.0);
}
";

fn program(files: &[(&str, &str)]) -> Request {
    Request { files: files.iter().map(|&(name, text)| File::new(name, text)).collect(), ..Request::default() }
}

fn inputs() -> Inputs {
    Inputs { size: [8, 4], ..Inputs::default() }
}

/// For a test that is about results.
fn defined() -> Settings {
    Settings { inputs: Some(inputs()), ..Settings::default() }
}

/// Every file's text, under its name if there are several.
fn text(candidate: &Candidate) -> String {
    match &candidate.request.files[..] {
        [only] => only.text.to_string(),
        files => files.iter().map(|file| format!("--- {}\n{}", file.name, file.text)).collect(),
    }
}

fn is_valid(candidate: &Candidate) -> bool {
    !compile(&candidate.request).unwrap().has_errors()
}

#[track_caller]
fn reduce(request: Request, settings: Settings, mut test: impl FnMut(&Candidate) -> bool) -> Reducer {
    let mut reducer = Reducer::new(request, settings);
    assert_eq!(reducer.run(&mut test), Stop::Minimal);
    reducer
}

/// Reduces with `count` candidates tested at a time.
fn at_once(request: Request, count: usize, test: impl Fn(&Candidate) -> bool) -> Reducer {
    let mut reducer = Reducer::new(request, defined());
    while reducer.stop().is_none() {
        let verdicts: Vec<_> = reducer.candidates(count).into_iter().map(&test).collect();
        verdicts.into_iter().find(|&verdict| reducer.tell(verdict));
    }
    reducer
}

/// The least that keeps `words`, where every candidate on the way must be valid.
#[track_caller]
fn keeping(files: &[(&str, &str)], words: &[&str], settings: Settings) -> String {
    let reducer = reduce(program(files), settings, |candidate| {
        assert!(is_valid(candidate), "{}", text(candidate));
        words.iter().all(|word| text(candidate).contains(word))
    });
    text(reducer.best())
}
