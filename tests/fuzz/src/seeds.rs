//! The inputs that each target starts from, made out of the project's own shaders and those in `../shared`.

use std::fs;

use shaderlens_driver::{
    Compilation, File, Format, GlslVersion, Mutating, Options, PASSES, PRESETS, Request, compile,
};
use shaderlens_generate::Random;
use shaderlens_judges::{corpus, tools};
use shaderlens_share::{self as share, Link, Program};

use crate::{Target, program};

/// Bytes in a seed's source. Small inputs run faster, and an edit is likelier to hit what matters.
const LONGEST: usize = 3000;

/// One of this many conformance cases is taken, as they come in large families.
const KHRONOS_STRIDE: usize = 7;

/// The project's folders of shaders in any language.
const FOLDERS: &[&str] = &[
    "public/examples",
    "tests/bench/shaders",
    "tests/compute",
    "tests/draw",
    "tests/foreign",
    "tests/regressions",
    "tests/spirv",
    "tests/translate",
    "crate/lift/tests/cases",
    "crate/lower/tests/shaders",
];

/// What no shader of the corpora has.
const INCLUDING: &str = "//:a.frag\n#version 450\n#include \"b/c.h\"\n#include <d.h>\nvoid main() { C; }\n\
                         //:b/c.h\n#pragma once\n#include \"../d.h\"\n#define C D(__LINE__, __FILE__)\n\
                         //:d.h\n#ifndef D\n#line 7 \"e\"\n#define D(a, b) int a ## b\n#endif\n";

impl Target {
    pub(crate) fn seeds(self) -> Vec<Vec<u8>> {
        let (mut random, sources) = (Random::new(0), sources());
        let compiled = |format| {
            let options = move |index: usize| Options {
                format: Some(format),
                optimize: index % 3 == 1,
                debug: index.is_multiple_of(16),
                ..Options::default()
            };
            let compilations =
                (0..).zip(&sources).filter_map(move |(index, text)| build(text, options(index)));
            compilations.flat_map(|compilation| compilation.shaders)
        };
        match self {
            Self::Preprocessor | Self::Parser => sources.into_iter().map(Vec::from).collect(),
            Self::SpirvBinary => compiled(Format::Spirv).filter_map(|shader| shader.spirv_bytes()).collect(),
            Self::SpirvText => compiled(Format::SpirvAsm).filter_map(|it| it.text().map(Vec::from)).collect(),
            Self::Links => {
                let released = fs::read(tools::root().join("crate/share/src/codec/format-1.txt"));
                let released = released.expect("the link that the codec's tests keep");
                let whole = share::decode(&share::text_of(&released)).expect("a link that opens");
                let links = sources.iter().map(|text| link(text, &mut random)).chain([whole]);
                links.map(|link| serde_json::to_vec_pretty(&link).expect("JSON")).chain([released]).collect()
            }
            Self::Recipes => sources
                .iter()
                .step_by(3)
                .filter_map(|text| recipe(text, &mut random))
                .map(Vec::from)
                .collect(),
        }
    }
}

/// Programs, each as one text.
fn sources() -> Vec<String> {
    let cases = corpus::khronos().into_iter().step_by(KHRONOS_STRIDE).chain(corpus::glslang());
    let mut sources = Vec::from_iter(cases.map(|case| program::join(&case.shaders)));
    for entry in
        FOLDERS.iter().flat_map(|folder| fs::read_dir(tools::root().join(folder))).flatten().flatten()
    {
        let name = entry.file_name();
        let text = fs::read_to_string(entry.path()).unwrap_or_default();
        sources.push(format!("//:{}\n{text}", name.display()));
    }
    sources.push(INCLUDING.into());
    sources.retain(|text| text.len() <= LONGEST || text.contains("OpCapability"));
    sources.sort();
    sources
}

fn build(text: &str, options: Options) -> Option<Compilation> {
    compile(&Request { files: program::split(text), options }).ok().filter(|it| !it.has_errors())
}

fn recipe(text: &str, random: &mut Random) -> Option<String> {
    let mutating = Mutating { seed: random.bits(), steps: 24, ..Mutating::default() };
    let options = Options { format: Some(Format::Spirv), mutating: Some(mutating), ..Options::default() };
    Some(build(text, options)?.shaders.pop()?.replayed?.recipe.to_string())
}

/// A link to a program, with options of every kind.
fn link(text: &str, random: &mut Random) -> Link {
    let format = if random.chance(40) { Format::Glsl } else { random.pick(Format::ALL) };
    let fitting = PASSES.iter().filter(|pass| !pass.faulty && pass.targets.formats().any(|it| it == format));
    let passes = fitting.filter(|_| random.chance(4)).map(|pass| pass.name.into()).collect();
    let preset = PRESETS[random.below(PRESETS.len() as u32) as usize].name;
    let version = random.pick(GlslVersion::ALL).name();
    let options = share::Options {
        to: Some(format.name().into()),
        glsl_version: (format == Format::Glsl && random.chance(60)).then(|| version.into()),
        defines: vec!["N=2".into()],
        debug: random.chance(10),
        optimize: random.chance(30),
        constants: Vec::from_iter(text.contains("constant_id").then(|| "1=1".into())),
        preset: random.chance(20).then(|| preset.into()),
        passes,
        ..share::Options::default()
    };
    let file = |file: File| share::File { name: file.name, text: file.text.to_string(), role: None };
    let files = program::split(text).into_iter().map(file).collect();
    Link { program: Program { files, options }, ..Link::default() }
}
