//! Writes WGSL, with the directives that naga leaves out.

use naga::back::wgsl::{WriterFlags, write_string};
use naga::valid::ModuleInfo;
use naga::{Expression, Module, SampleLevel};
use shaderlens_foreign::Written;

use super::Outcome;

pub fn write(module: Module, info: ModuleInfo, written: &mut Written) -> Outcome {
    let text = write_string(&module, &info, WriterFlags::empty())?;
    let has = |is_wanted: fn(&Expression) -> bool| {
        let mut expressions = module.functions.iter().flat_map(|(_, function)| function.expressions.iter());
        expressions.any(|(_, expression)| is_wanted(expression))
    };
    // Other languages leave it to the author to keep control flow uniform, where WGSL wants proof.
    if has(takes_derivatives) {
        written.text.push_str("diagnostic(off, derivative_uniformity);\n");
    }
    if has(is_subgroup_result)
        || text.contains("@builtin(subgroup_")
        || text.contains("@builtin(num_subgroups")
    {
        written.text.push_str("enable subgroups;\ndiagnostic(off, subgroup_uniformity);\n");
    }
    if !written.text.is_empty() {
        written.text.push('\n');
    }
    written.text.push_str(&text);
    // The entry point is written last, under a name that may have had to change.
    let header = text.rfind("\nfn ").and_then(|start| text[start + "\nfn ".len()..].split('(').next());
    written.entry_point = header.unwrap_or_default().into();
    Ok(module)
}

fn takes_derivatives(expression: &Expression) -> bool {
    matches!(
        expression,
        Expression::Derivative { .. }
            | Expression::ImageSample { level: SampleLevel::Auto | SampleLevel::Bias(_), .. }
    )
}

fn is_subgroup_result(expression: &Expression) -> bool {
    matches!(expression, Expression::SubgroupBallotResult | Expression::SubgroupOperationResult { .. })
}
