//! The comments in the project's own shaders that say how to run them and what must come out.
//!
//! - `// set NAME = 1 2 3` gives an input its value.
//! - `// groups 2 1 1` is the size of a dispatch.
//! - `// to 100 330` names the versions that a program must be translated to.
//! - `// spirv only: REASON` says why Mesa's GL or glslang cannot judge a program's GLSL.
//! - `// expect PLACE = 1 2 3` gives the numbers that must be at a place, which the suite defines.

use shaderlens_judges::corpus::Case;
use shaderlens_judges::{Scene, Verdict};

/// The side of the square that is drawn.
const SIDE: u32 = 4;

fn lines<'a>(case: &'a Case, prefix: &'a str) -> impl Iterator<Item = &'a str> {
    case.shaders
        .iter()
        .flat_map(|shader| shader.text.lines())
        .filter_map(move |line| line.strip_prefix(prefix))
}

fn numbers<T: std::str::FromStr>(text: &str) -> Vec<T> {
    text.split_whitespace()
        .map(|word| word.parse().unwrap_or_else(|_| panic!("`{word}` is no number")))
        .collect()
}

fn assignment(line: &str) -> (&str, Vec<f64>) {
    let (name, values) = line.split_once(" = ").unwrap_or_else(|| panic!("`{line}` has no ` = `"));
    (name, numbers(values))
}

pub fn scene(case: &Case) -> Scene {
    let set = |scene: Scene, (name, values): (&str, Vec<f64>)| scene.set(name, &values);
    lines(case, "// set ").map(assignment).fold(Scene::covering(SIDE, SIDE), set)
}

pub fn suits_peers(case: &Case) -> bool {
    lines(case, "// spirv only: ").next().is_none()
}

pub fn targets(case: &Case) -> impl Iterator<Item = &str> {
    lines(case, "// to ").flat_map(str::split_whitespace)
}

pub fn groups(case: &Case) -> [u32; 3] {
    lines(case, "// groups ").next().map_or([1; 3], |line| numbers(line).try_into().expect("three numbers"))
}

pub fn expectations(case: &Case) -> Vec<(&str, Vec<f64>)> {
    lines(case, "// expect ").map(assignment).collect()
}

/// Checks every expectation against what `read` finds at its place, given the number of values wanted.
pub fn check(case: &Case, read: impl Fn(&str, usize) -> Option<Vec<f64>>) -> Verdict {
    let expectations = expectations(case);
    assert!(!expectations.is_empty(), "{} expects nothing", case.name);
    let fault = |(place, expected): &(&str, Vec<f64>)| match read(place, expected.len()) {
        Some(found) if found == *expected => None,
        Some(found) => Some(format!("{place} is {found:?}, not {expected:?}")),
        None => Some(format!("there is no {place}")),
    };
    let faults: Vec<_> = expectations.iter().filter_map(fault).collect();
    if faults.is_empty() { Ok(()) } else { Err(faults.join("\n")) }
}
