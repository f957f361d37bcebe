//! A program of several files as one text, which is what a fuzzer can edit: a line `//:NAME` starts each file.

use shaderlens_driver::File;
use shaderlens_judges::Shader;

const MARK: &str = "//:";

/// The text that stands for these stages.
pub fn join(shaders: &[Shader]) -> String {
    shaders.iter().map(|shader| format!("{MARK}a.{}\n{}\n", shader.stage, shader.text)).collect()
}

/// The files that `text` stands for. What comes before the first mark is a file of no known stage.
pub fn split(text: &str) -> Vec<File> {
    let mut parts = text.split(MARK);
    let first = parts.next().filter(|first| !first.is_empty()).map(|first| File::new("a.glsl", first));
    let named = parts.filter_map(|part| part.split_once('\n')).map(|(name, text)| File::new(name, text));
    first.into_iter().chain(named).collect()
}
