//! Each kind of compile through the library, the command line and the npm package, on a small and a large shader.

use std::fs;

use serde_json::json;
use shaderlens_driver::{File, Format, Options, Request, compile};
use shaderlens_judges::{Shader, Stage};

use crate::timing::best_of;
use crate::workload::{Workloads, present};
use crate::{compilers, process, table, wasm};

const RUNS: usize = 10;

/// The language read, the format written, and whether `-O` runs.
const WORK: &[(Format, Format, bool)] = &[
    (Format::Glsl, Format::Preprocessed, false),
    (Format::Glsl, Format::AstJson, false),
    (Format::Glsl, Format::Reflection, false),
    (Format::Glsl, Format::Spirv, false),
    (Format::Glsl, Format::Spirv, true),
    (Format::Glsl, Format::SpirvAsm, false),
    (Format::Glsl, Format::Glsl, false),
    (Format::Glsl, Format::Glsl, true),
    (Format::Glsl, Format::Wgsl, false),
    (Format::Glsl, Format::Msl, false),
    (Format::Glsl, Format::Hlsl, false),
    (Format::Glsl, Format::Tgsi, false),
    (Format::SpirvAsm, Format::Glsl, false),
    (Format::Wgsl, Format::Spirv, false),
];

/// One row's work on one shader.
struct Job {
    name: String,
    text: String,
    format: Format,
    optimize: bool,
}

impl Job {
    fn new(shader: &Shader, (from, format, optimize): (Format, Format, bool)) -> Self {
        let (extension, text) = match from {
            Format::Glsl => (shader.stage.to_string(), shader.text.clone()),
            _ => {
                let made = compilers::compile(shader, Options { format: Some(from), ..Options::default() });
                (from.extension().to_owned(), made.shaders[0].text().expect("a text").to_owned())
            }
        };
        Self { name: format!("shader.{extension}"), text, format, optimize }
    }

    fn in_library(&self) -> f64 {
        best_of(RUNS, || {
            let options =
                Options { format: Some(self.format), optimize: self.optimize, ..Options::default() };
            let files = vec![File::new(self.name.as_str(), self.text.as_str())];
            assert!(compile(&Request { files, options }).is_ok_and(|compilation| !compilation.has_errors()));
        })
    }

    fn as_command(&self) -> f64 {
        let folder = tempfile::tempdir().expect("a temporary folder");
        fs::write(folder.path().join(&self.name), &self.text).expect("a temporary file");
        let mut command = process::shaderlens();
        command.current_dir(&folder).args([
            "compile",
            &self.name,
            "--to",
            self.format.name(),
            "-o",
            "output",
        ]);
        command.args(self.optimize.then_some("-O"));
        best_of(RUNS, || process::run(&mut command))
    }

    fn for_wasm(&self) -> serde_json::Value {
        let options = json!({ "to": self.format.name(), "optimize": self.optimize });
        wasm::job("package", &self.name, &self.text, options)
    }
}

pub fn print(workloads: &Workloads) {
    let small = workloads.ordinary.shaders.iter().find(|shader| shader.stage == Stage::Fragment);
    let large = present([&workloads.largest]).map(|workload| &workload.shaders[0]);
    for shader in small.into_iter().chain(large) {
        let title = format!("Each interface, on a shader of {} bytes", shader.text.len());
        table::heading(&title, &["Work", "Library", "Command line", "wasm"]);
        let jobs: Vec<_> = WORK.iter().map(|&work| Job::new(shader, work)).collect();
        for ((job, in_wasm), (from, ..)) in
            jobs.iter().zip(wasm::times(jobs.iter().map(Job::for_wasm))).zip(WORK)
        {
            let name = format!("{from} to {}{}", job.format, if job.optimize { ", -O" } else { "" });
            table::row(
                &name,
                &[job.in_library(), job.as_command(), in_wasm.expect("an output")].map(table::time),
            );
        }
    }
}
