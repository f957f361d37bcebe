//! What the page is told about every compile. All that can be long is asked for separately.

use serde::Serialize;
use shaderlens_base::{Diagnostic, Listing, Remark};
use shaderlens_driver::{
    Compilation, EntryPoint, FREEZE, Level, Override, Pass, Request, Shader, Step, StepKind,
};
use shaderlens_share::SourceRange;

use crate::SourceOffsets;

/// The outcome of a compile.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[serde(rename_all = "camelCase")]
pub struct Summary<'a> {
    /// Whether there were errors, and so no output.
    failed: bool,
    /// Errors and warnings, in source order.
    problems: Vec<Problem<'a>>,
    /// The stages, in pipeline order. The files that are not here are only included.
    shaders: Vec<ShaderSummary>,
    /// The passes that can be chosen for this target.
    available_passes: Vec<&'static str>,
    /// The hash of the output, for `Link.hash`.
    hash: Option<String>,
}

/// An error or a warning.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct Problem<'a> {
    #[cfg_attr(test, ts(type = r#""error" | "warning""#))]
    severity: &'static str,
    /// What is wrong, with code in backquotes.
    message: &'a str,
    range: Option<SourceRange>,
    notes: Vec<Note<'a>>,
    fix: Option<Fix<'a>>,
}

/// A second place, or advice.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct Note<'a> {
    message: &'a str,
    range: Option<SourceRange>,
}

/// An edit that probably mends a problem.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Fix<'a> {
    title: &'a str,
    range: SourceRange,
    replacement: &'a str,
}

/// One stage.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[serde(rename_all = "camelCase")]
pub struct ShaderSummary {
    /// The position of its file in the program.
    file: u32,
    /// What that file is written in.
    #[cfg_attr(test, ts(type = r#""GLSL" | "SPIR-V" | "WGSL""#))]
    source: &'static str,
    /// For SPIR-V and WGSL, the entry point that it is.
    entry: Option<String>,
    /// All the entry points of its file, unless that is GLSL.
    entry_points: Vec<EntryPointInfo>,
    /// The overrides of its file, if that is WGSL.
    overrides: Vec<OverrideInfo>,
    /// The stage, as in `Catalog.stages`.
    stage: &'static str,
    /// Whether only its text gave the stage. When that leaves doubt, a problem says so.
    stage_is_guessed: bool,
    /// What follows `#version`.
    version: String,
    #[cfg_attr(test, ts(type = r#""gl" | "vulkan""#))]
    dialect: &'static str,
    is_shadertoy: bool,
    /// The Vulkan version that its SPIR-V needs, as in `Catalog.targets`.
    target: Option<&'static str>,
    /// The text that conditional directives leave out, as three numbers for each range: file, from and to.
    inactive: Vec<u32>,
    /// `parse` or `read`, the passes, and `lower` or `lift` wherever the level changes. After an error the rest are missing.
    steps: Vec<StepSummary>,
}

/// A word for `Options.entries`.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct EntryPointInfo {
    name: String,
    stage: Option<&'static str>,
}

/// An `override` of WGSL, which `Options.constants` can give a value.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct OverrideInfo {
    name: String,
    r#type: String,
    has_default: bool,
}

/// One thing that was done to one shader.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[serde(rename_all = "camelCase")]
pub struct StepSummary {
    name: &'static str,
    #[cfg_attr(test, ts(type = r#""ast" | "ir""#))]
    level: &'static str,
    /// For a pass, why it runs, such as "the target needs it".
    cause: Option<String>,
    /// For a phase of the TGSI back end, what it does and why.
    phase: Option<[&'static str; 2]>,
    /// For a record of a recipe, what its kind of mutation does. One that changed nothing was skipped.
    mutation: Option<&'static str>,
    changed: bool,
    milliseconds: f64,
    /// The nodes or instructions before it, unless it makes the first of its level.
    size_before: Option<u32>,
    size_after: u32,
    remark_count: u32,
}

impl<'a> Summary<'a> {
    pub fn new(request: &Request, compilation: &'a Compilation, offsets: &SourceOffsets) -> Self {
        Self {
            failed: compilation.has_errors(),
            problems: compilation.diagnostics.iter().map(|problem| Problem::new(problem, offsets)).collect(),
            shaders: compilation
                .shaders
                .iter()
                .map(|shader| ShaderSummary::new(shader, request, offsets))
                .collect(),
            available_passes: crate::catalog::passes_for(request),
            hash: compilation.output_hash(),
        }
    }
}

impl<'a> Problem<'a> {
    /// `diagnostic`, placed in the files of its request.
    pub fn new(diagnostic: &'a Diagnostic, offsets: &SourceOffsets) -> Self {
        let notes = diagnostic.notes.iter();
        Self {
            severity: diagnostic.severity.name(),
            message: &diagnostic.message,
            range: offsets.range(diagnostic.span),
            notes: notes
                .map(|note| Note { message: &note.message, range: offsets.range(note.span) })
                .collect(),
            fix: diagnostic.fix.as_ref().and_then(|fix| {
                Some(Fix {
                    title: &fix.title,
                    range: offsets.range(fix.span)?,
                    replacement: &fix.replacement,
                })
            }),
        }
    }
}

impl ShaderSummary {
    fn new(shader: &Shader, request: &Request, offsets: &SourceOffsets) -> Self {
        let inactive = shader.inactive.iter().filter_map(|&span| offsets.range(span));
        let entry = |entry: &EntryPoint| EntryPointInfo {
            name: entry.name.clone(),
            stage: entry.stage.map(|stage| stage.name()),
        };
        let overridable = |it: &Override| OverrideInfo {
            name: it.name.clone(),
            r#type: it.ty.clone(),
            has_default: it.has_default,
        };
        Self {
            file: shader.file as u32,
            source: shader.source.name(),
            entry: shader.entry.clone(),
            entry_points: shader.entry_points.iter().map(entry).collect(),
            overrides: shader.overrides.iter().map(overridable).collect(),
            stage: shader.language.stage.name(),
            stage_is_guessed: shader.stage_is_guessed,
            version: shader.language.version.to_string(),
            dialect: shader.language.dialect.name(),
            is_shadertoy: shader.is_shadertoy,
            target: shader.vulkan.map(|version| version.name()),
            inactive: inactive.flat_map(|range| [range.file, range.from, range.to]).collect(),
            steps: (0..shader.steps.len())
                .map(|index| StepSummary::new(&shader.steps, index, request))
                .collect(),
        }
    }
}

impl StepSummary {
    fn new(steps: &[Step], index: usize, request: &Request) -> Self {
        let step = &steps[index];
        let pass = step.kind.pass();
        Self {
            name: step.kind.name(),
            level: step.kind.level().name(),
            cause: pass.and_then(|pass| cause(pass, &steps[index + 1..], request)),
            phase: if let StepKind::Machine(phase) = step.kind {
                Some([phase.summary, phase.reason])
            } else {
                None
            },
            mutation: if let StepKind::Mutation(kind) = step.kind { Some(kind.summary) } else { None },
            changed: step.changed,
            milliseconds: step.time.as_secs_f64() * 1e3,
            size_before: steps[..index].last().filter(|_| step.kind.is_edit()).map(|before| before.size),
            size_after: step.size,
            remark_count: step.remarks.len() as u32,
        }
    }
}

fn cause(pass: &Pass, later: &[Step], request: &Request) -> Option<String> {
    let (target, options) = (request.target()?, &request.options);
    let mut chosen = options.passes.iter().chain(options.pipeline.iter().flatten());
    let mut later = later.iter().filter_map(|step| step.kind.pass());
    Some(if pass.required_for.includes(target) {
        "the target needs it".into()
    } else if chosen.any(|name| name == pass.name) {
        "it was chosen".into()
    } else if pass.name == FREEZE {
        "`--constant` needs it".into()
    } else if options.optimize && pass.level() == Level::Ir {
        "it comes with `-O`".into()
    } else if let Some(dependant) = later.find(|other| other.needs.contains(&pass.name)) {
        format!("`{}` needs it", dependant.name)
    } else if pass.default_for.includes(target) {
        "it is one of the target's own".into()
    } else {
        format!("it comes with the preset `{}`", options.preset.as_ref()?)
    })
}

/// A line for each remark.
pub fn remark_lines(remarks: &[Remark]) -> Listing {
    let mut listing = Listing::default();
    for remark in remarks {
        let start = listing.offset();
        listing.text.push_str(&remark.message.replace('\n', " "));
        listing.mark(start, remark.span);
        listing.text.push('\n');
    }
    listing
}
