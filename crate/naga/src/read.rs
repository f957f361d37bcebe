//! WGSL to SPIR-V, an entry point at a time.

use naga::back::pipeline_constants::{PipelineConstantError, process_overrides};
use naga::back::{PipelineConstants, spv};
use naga::common::DiagnosticDisplay;
use naga::front::wgsl::{self, ParseError};
use naga::valid::{Capabilities, ModuleInfo, ValidationError, ValidationFlags, Validator};
use naga::{Module, ScalarKind, ShaderStage, Span, WithSpan};
use shaderlens_foreign::{
    EntryModule, EntryPoint, Label, Outline, Override, OverrideValue, Problem, Read, ReadRequest, Stage,
};

use crate::outline::outline;
use crate::problem::{self, cause, range, sentence};

pub fn read(request: &ReadRequest) -> Read {
    let module = match wgsl::parse_str(&request.text) {
        Ok(module) => module,
        Err(error) => return Read { problems: vec![parse_problem(&error)], ..Read::default() },
    };
    let info = Validator::new(ValidationFlags::all(), Capabilities::all()).validate(&module);
    let mut read = Read {
        entry_points: module.entry_points.iter().filter_map(describe_entry_point).collect(),
        overrides: module.overrides.iter().filter_map(|(_, each)| describe_override(&module, each)).collect(),
        outline: if request.outline { outline(&module, info.as_ref().ok()) } else { Outline::default() },
        ..Read::default()
    };
    let info = info.map_err(|error| validation_problem(&error));
    match info.and_then(|info| modules(request, &module, &info)) {
        Ok(modules) => read.modules = modules,
        Err(problem) => read.problems.push(problem),
    }
    read
}

fn describe_entry_point(entry: &naga::EntryPoint) -> Option<EntryPoint> {
    let stage = match entry.stage {
        ShaderStage::Vertex => Stage::Vertex,
        ShaderStage::Fragment => Stage::Fragment,
        ShaderStage::Compute => Stage::Compute,
        _ => return None,
    };
    Some(EntryPoint { name: entry.name.clone(), stage })
}

/// One without a name is an expression that naga made an override of.
fn describe_override(module: &Module, declared: &naga::Override) -> Option<Override> {
    Some(Override {
        name: declared.name.clone()?,
        id: declared.id,
        ty: DiagnosticDisplay((declared.ty, module.to_ctx())).to_string(),
        has_default: declared.init.is_some(),
    })
}

fn modules(request: &ReadRequest, module: &Module, info: &ModuleInfo) -> Result<Vec<EntryModule>, Problem> {
    let values = request.overrides.iter().map(|given| override_value(module, given));
    let values: PipelineConstants = values.collect::<Result<_, _>>()?;
    let is_chosen = |entry: &&naga::EntryPoint| request.entry.as_ref().is_none_or(|name| *name == entry.name);
    let chosen = module.entry_points.iter().filter(is_chosen);
    let modules = chosen.map(|entry| entry_module(&request.text, module, info, entry, &values));
    let modules: Vec<_> = modules.collect::<Result<_, _>>()?;
    match &request.entry {
        Some(name) if modules.is_empty() => {
            let names: Vec<_> = module.entry_points.iter().map(|entry| format!("`{}`", entry.name)).collect();
            let notes = (!names.is_empty()).then(|| format!("the file has {}", names.join(", ")));
            let message = format!("there is no entry point `{name}`");
            Err(Problem { notes: notes.into_iter().collect(), ..Problem::new(message) })
        }
        _ => Ok(modules),
    }
}

/// The key by which naga knows an override: its id if it has one.
fn key(declared: &naga::Override) -> Option<String> {
    declared.id.map(|id| id.to_string()).or_else(|| declared.name.clone())
}

fn override_value(module: &Module, given: &OverrideValue) -> Result<(String, f64), Problem> {
    let is_meant =
        |declared: &naga::Override| [key(declared), declared.name.clone()].contains(&Some(given.key.clone()));
    let Some((handle, declared)) = module.overrides.iter().find(|(_, declared)| is_meant(declared)) else {
        return Err(Problem::new(format!("no override has the name or id `{}`", given.key)));
    };
    let text = given.value.as_str();
    let value = match module.types[declared.ty].inner.scalar_kind() {
        Some(ScalarKind::Bool) if matches!(text, "true" | "1") => Some(1.0),
        Some(ScalarKind::Bool) => matches!(text, "false" | "0").then_some(0.0),
        Some(ScalarKind::Sint) => text.parse::<i32>().ok().map(f64::from),
        Some(ScalarKind::Uint) => text.parse::<u32>().ok().map(f64::from),
        _ => text.parse::<f64>().ok().filter(|&value| (value as f32).is_finite()),
    };
    key(declared).zip(value).ok_or_else(|| {
        let ty = DiagnosticDisplay((declared.ty, module.to_ctx()));
        let message = format!("override `{}` has the type `{ty}`, so it cannot be `{text}`", given.key);
        problem::at(module.overrides.get_span(handle), message)
    })
}

fn entry_module(
    text: &str,
    module: &Module,
    info: &ModuleInfo,
    entry: &naga::EntryPoint,
    values: &PipelineConstants,
) -> Result<EntryModule, Problem> {
    let place = entry.function.body.span_iter().next().map_or(Span::UNDEFINED, |(_, &span)| span);
    let Some(entry_point) = describe_entry_point(entry) else {
        let message = format!("`{}` is not a vertex, fragment or compute shader", entry.name);
        return Err(problem::at(place, message));
    };
    let (settled, info) = process_overrides(module, info, Some((entry.stage, &entry.name)), values)
        .map_err(|error| override_problem(module, &error, place))?;
    let options = spv::Options {
        lang_version: spirv_version(&settled),
        flags: spv::WriterFlags::DEBUG | spv::WriterFlags::LABEL_VARYINGS,
        force_loop_bounding: false,
        debug_info: Some(spv::DebugInfo {
            source_code: text,
            file_name: "",
            language: spirv::SourceLanguage::WGSL,
        }),
        ..spv::Options::default()
    };
    let pipeline = spv::PipelineOptions { shader_stage: entry.stage, entry_point: entry.name.clone() };
    let words = spv::write_vec(&settled, &info, &options, Some(&pipeline))
        .map_err(|error| problem::at(place, cause(&error)))?;
    Ok(EntryModule { entry_point, words })
}

/// SPIR-V 1.0, unless subgroups need 1.3.
fn spirv_version(module: &Module) -> (u8, u8) {
    use naga::BuiltIn::{NumSubgroups, SubgroupId, SubgroupInvocationId, SubgroupSize};
    use naga::Expression::{SubgroupBallotResult, SubgroupOperationResult};
    let entries = || module.entry_points.iter().map(|entry| &entry.function);
    let functions = module.functions.iter().map(|(_, function)| function).chain(entries());
    let mut expressions = functions.flat_map(|function| function.expressions.iter());
    let members = module.types.iter().flat_map(|(_, ty)| match &ty.inner {
        naga::TypeInner::Struct { members, .. } => members.as_slice(),
        _ => &[],
    });
    let arguments = entries().flat_map(|entry| &entry.arguments).map(|argument| &argument.binding);
    let has_subgroups = expressions
        .any(|(_, each)| matches!(each, SubgroupBallotResult | SubgroupOperationResult { .. }))
        || members.map(|member| &member.binding).chain(arguments).flatten().any(|binding| {
            matches!(
                binding,
                naga::Binding::BuiltIn(NumSubgroups | SubgroupId | SubgroupInvocationId | SubgroupSize)
            )
        });
    (1, if has_subgroups { 3 } else { 0 })
}

fn parse_problem(error: &ParseError) -> Problem {
    if error.notes().any(|note| note.contains("recursion limit")) {
        return Problem::new(
            "expressions, types or statements nest deeper than the 200 levels that naga reads",
        );
    }
    let labels = error.labels().filter(|(span, _)| span.is_defined());
    Problem {
        labels: labels
            .map(|(span, message)| Label { range: range(span), message: sentence(message) })
            .collect(),
        notes: error.notes().map(sentence).collect(),
        ..Problem::new(sentence(error.message()))
    }
}

/// The spans of a validation error run from the function down to the expression at fault.
fn validation_problem(error: &WithSpan<ValidationError>) -> Problem {
    let innermost = error.spans().last().map_or(Span::UNDEFINED, |&(span, _)| span);
    problem::at(innermost, cause(error.as_inner()))
}

fn override_problem(module: &Module, error: &PipelineConstantError, otherwise: Span) -> Problem {
    let declared =
        |wanted: &str| module.overrides.iter().find(|(_, each)| key(each).as_deref() == Some(wanted));
    match error {
        PipelineConstantError::ValidationError(error) => validation_problem(error),
        PipelineConstantError::MissingValue(wanted) if let Some((handle, missing)) = declared(wanted) => {
            let name = missing.name.as_deref().unwrap_or(wanted);
            let message = format!("override `{name}` has no default, so it needs a value");
            problem::at(module.overrides.get_span(handle), message)
        }
        _ => problem::at(otherwise, format!("with these values of the overrides, {}", cause(error))),
    }
}
