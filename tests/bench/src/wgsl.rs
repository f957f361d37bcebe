//! GLSL to WGSL beside naga alone, and how much of our time is naga's.

use naga::valid::{Capabilities, ValidationFlags, Validator};
use shaderlens_driver::{Format, Options};
use shaderlens_foreign::{Language, Translator, WriteRequest};
use shaderlens_judges::Shader;
use shaderlens_naga::Naga;

use crate::timing::{best_of, geometric_mean, geometric_means};
use crate::workload::{Workload, Workloads};
use crate::{compilers, table};

const RUNS: usize = 10;

pub fn print(workloads: &Workloads) {
    let columns = [
        "Shaders",
        "Count",
        "shaderlens",
        "Share in naga",
        "That naga alone takes",
        "shaderlens on those",
        "naga alone",
        "Ratio",
    ];
    table::heading("GLSL to WGSL (geometric means)", &columns);
    workloads.all().for_each(row);
}

fn row(workload: &Workload) {
    let measure = |shader| Some((shader, times(shader)?));
    let measured: Vec<_> = workload.shaders.iter().filter_map(measure).collect();
    let is_taken = |shader| compilers::naga_takes(shader) && naga_alone(shader).is_some();
    let both = measured.iter().filter(|(shader, _)| is_taken(shader));
    let both: Vec<_> =
        both.map(|&(shader, [ours, _])| [ours, best_of(RUNS, || naga_alone(shader))]).collect();
    let [whole, inside] = [0, 1].map(|index| geometric_mean(measured.iter().map(|(_, times)| times[index])));
    let [ours, theirs] = geometric_means(&both);
    let mut cells = vec![
        measured.len().to_string(),
        table::time(whole),
        format!("{:.0}%", 100.0 * inside / whole),
        both.len().to_string(),
    ];
    cells.extend(if both.is_empty() { Default::default() } else { table::comparison(ours, theirs) });
    table::row(workload.name, &cells);
}

/// Our time for a shader, and the part of it in which naga writes the legalised module.
fn times(shader: &Shader) -> Option<[f64; 2]> {
    let compile = || compilers::compile(shader, Options { format: Some(Format::Wgsl), ..Options::default() });
    let compilation = Some(compile()).filter(|compilation| !compilation.has_errors())?;
    let last =
        WriteRequest { words: compilation.shaders.first()?.module()?.to_words(), language: Language::Wgsl };
    Some([best_of(RUNS, compile), best_of(RUNS, || Naga.write(&last))])
}

/// It validates, as our use of it does.
fn naga_alone(shader: &Shader) -> Option<String> {
    let module = compilers::naga_parse(shader)?;
    let info = Validator::new(ValidationFlags::all(), Capabilities::all()).validate(&module).ok()?;
    naga::back::wgsl::write_string(&module, &info, naga::back::wgsl::WriterFlags::empty()).ok()
}
